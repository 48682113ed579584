//! The only way in which work on one file sees the others. Every question is recorded, misses too.

use std::{any::Any, cell::OnceCell, cmp::Reverse};

use codegraph_core::NodeKey;
use fixedbitset::FixedBitSet;
use smallvec::SmallVec;

use super::{DeclRef, Family, FileId, Project, Read, Reads, SourceFile, file_name, shared_folders};
use crate::facts::{Decl, DeclId, Expr, Facts, Name, Shelf};

pub(crate) type Decls = SmallVec<[DeclRef; 4]>;

/// The project as one file sees it.
pub(crate) struct Lookups<'p> {
    project: &'p Project<'p>,
    /// The file that is being worked on.
    pub home: FileId,
    pub family: Family,
    reads: Reads,
    read_files: FixedBitSet,
    /// One declaration is mostly read several times in a row.
    last_read: DeclRef,
    included: OnceCell<Included>,
}

struct Included {
    files: FixedBitSet,
    count: usize,
}

impl<'p> Lookups<'p> {
    pub fn new(project: &'p Project<'p>, home: FileId) -> Self {
        let family = project.files[home.0 as usize].family;
        let read_files = FixedBitSet::with_capacity(project.files.len());
        Self {
            project,
            home,
            family,
            reads: Reads::default(),
            read_files,
            last_read: home.root(),
            included: OnceCell::new(),
        }
    }

    pub fn into_reads(mut self) -> Reads {
        self.read_files.ones().for_each(|file| self.reads.record(Read::file(self.project.files[file].path)));
        self.reads
    }

    #[inline]
    fn record_name(&mut self, file: FileId, hash: u64) {
        if file != self.home && !self.is_prelude(file) {
            self.read_files.insert(file.0 as usize);
            self.reads.record(Read::name(hash));
        }
    }

    /// The facts of `file`, to read the expressions and lists of a declaration that came from [`Self::decl`].
    #[inline]
    pub fn facts(&self, file: FileId) -> &'p Facts {
        self.project.facts(file)
    }

    #[inline]
    pub fn decl(&mut self, decl: DeclRef) -> Decl {
        let facts = self.facts(decl.file);
        let row = facts.decl(decl.id);
        if decl.file != self.home && std::mem::replace(&mut self.last_read, decl) != decl {
            self.record_name(decl.file, facts.name_hash(row.name));
        }
        row
    }

    pub fn name(&mut self, decl: DeclRef) -> Name<'p> {
        let name = self.decl(decl).name;
        self.facts(decl.file).name(name)
    }

    /// The declaration around `decl`, unless it is a file.
    pub fn parent(&mut self, decl: DeclRef) -> Option<DeclRef> {
        let parent = self.decl(decl).parent;
        (parent < decl.id).then(|| decl.sibling(parent))
    }

    /// What `parent` itself declares as `name`.
    #[inline]
    pub fn members(&mut self, parent: DeclRef, name: Name<'_>) -> Decls {
        self.record_name(parent.file, name.hash);
        self.facts(parent.file).members(parent.id, name).map(|id| parent.sibling(id)).collect()
    }

    /// All that `parent` declares, in order.
    pub fn children(&mut self, parent: DeclRef) -> Vec<DeclRef> {
        let facts = self.facts(parent.file);
        self.record_name(parent.file, facts.children_key(parent.id));
        facts.children(parent.id).into_iter().map(|id| parent.sibling(id)).collect()
    }

    /// Everything in the project that is filed as `name` on `shelf`, by path.
    #[inline]
    pub fn exported(&mut self, shelf: Shelf, name: Name<'_>) -> Decls {
        self.exported_up_to(usize::MAX, shelf, name)
    }

    /// Like [`Self::exported`], but where there are more than `most` it returns only some number over `most`.
    #[inline]
    pub fn exported_up_to(&mut self, most: usize, shelf: Shelf, name: Name<'_>) -> Decls {
        let mut found = Decls::from_iter(self.filed(shelf, name).take(most.saturating_add(1)));
        found.sort_unstable();
        found
    }

    /// Those of [`Self::exported`] that `file` has.
    pub fn exported_by(
        &mut self,
        file: FileId,
        shelf: Shelf,
        name: Name<'_>,
    ) -> impl Iterator<Item = DeclRef> + use<'p> {
        let (project, key) = (self.project, shelf.key(name));
        self.reads.record(Read::export(key));
        let rows = match project.file(file).and_then(|file| file.stored) {
            Some(number) => project.stored_exports.get_in(self.family, key, number),
            None => project.fresh_exports.get_in(self.family, key, file.0),
        };
        rows.map(move |row| file.decl(row.decl))
    }

    /// Those of [`Self::exported`] that are in `own`, or in a file that [`Self::is_included`].
    pub fn exported_within(&mut self, own: FileId, shelf: Shelf, name: Name<'_>, resolve: IncludeResolver) -> Decls {
        /// About what it costs to ask one file, in rows that are passed over.
        const ROWS_PER_FILE: usize = 16;
        let all = self.filed(shelf, name);
        let count = all.size_hint().1.unwrap_or(usize::MAX);
        let mut found = Decls::new();
        if count > ROWS_PER_FILE && count > ROWS_PER_FILE * self.included(resolve).count {
            let mut files = Vec::from_iter(self.included(resolve).files.ones().map(|file| FileId(file as u32)));
            files.extend((!self.is_included(own, resolve)).then_some(own));
            files.into_iter().for_each(|file| found.extend(self.exported_by(file, shelf, name)));
        } else {
            all.filter(|decl| decl.file == own || self.is_included(decl.file, resolve))
                .for_each(|decl| found.push(decl));
        }
        found.sort_unstable();
        found
    }

    #[inline]
    fn filed(&mut self, shelf: Shelf, name: Name<'_>) -> impl Iterator<Item = DeclRef> + use<'p> {
        let (project, key) = (self.project, shelf.key(name));
        self.reads.record(Read::export(key));
        let stored = project.stored_exports.get(self.family, key);
        let stored = stored.filter_map(|row| Some(project.stored_file(row)?.decl(row.decl)));
        stored.chain(project.fresh_exports.get(self.family, key).map(|row| FileId(row.file).decl(row.decl)))
    }

    /// Like [`Self::exported`], for an answer that must be sought again when any manifest changes.
    pub fn in_manifests(&mut self, shelf: Shelf, name: Name<'_>) -> Decls {
        self.reads.record(Read::MANIFESTS);
        self.exported(shelf, name)
    }

    /// The file that describes this language's library.
    pub fn prelude(&self) -> FileId {
        self.prelude_of(self.family)
    }

    fn prelude_of(&self, family: Family) -> FileId {
        FileId(self.project.files.len() as u32 + family as u32)
    }

    #[inline]
    pub fn is_prelude(&self, file: FileId) -> bool {
        file.0 as usize >= self.project.files.len()
    }

    /// What the prelude files as `name` on `shelf`.
    pub fn in_prelude(&self, shelf: Shelf, name: Name<'_>) -> Decls {
        self.in_prelude_of(self.family, shelf, name)
    }

    pub fn in_prelude_of(&self, family: Family, shelf: Shelf, name: Name<'_>) -> Decls {
        let rows = (self.project.preludes)(family as usize).exports.get(family, shelf.key(name));
        rows.map(|row| self.prelude_of(family).decl(row.decl)).collect()
    }

    /// The path of `file`, with its extension in lower case; empty for a prelude.
    pub fn path(&self, file: FileId) -> &'p str {
        self.project.file(file).map_or("", SourceFile::plain_path)
    }

    /// The path of `file` as the graph has it.
    pub fn written_path(&self, file: FileId) -> &'p str {
        self.project.file(file).map_or("", |file| file.path)
    }

    /// The key of the node that `decl` becomes, unless it is in a prelude.
    pub fn node(&mut self, decl: DeclRef) -> Option<NodeKey> {
        let file = self.project.file(decl.file)?.node;
        Some(if decl.id == DeclId::FILE { file } else { file.symbol(self.decl(decl).identity) })
    }

    pub fn file_at(&mut self, path: &str) -> Option<FileId> {
        self.reads.record(Read::path(path));
        self.project.find(path)
    }

    pub fn has_folder(&mut self, folder: &str) -> bool {
        self.reads.record(Read::path(folder));
        self.project.has_folder(folder)
    }

    /// A library's resolver of imports, made once from this family's paths and manifests, to look for a file whose
    /// stem, or whose folder's name if it is an index, is `stem`.
    ///
    /// What it reads cannot be recorded. Instead the answer counts as resting on every manifest and on such files.
    pub fn resolver<T: Any + Send + Sync>(
        &mut self,
        stem: &str,
        make: impl FnOnce(&mut dyn Iterator<Item = (&'p str, Option<&'p Facts>)>) -> T,
    ) -> Option<&'p T> {
        [Read::MANIFESTS, Read::stem(stem)].into_iter().for_each(|read| self.reads.record(read));
        let (project, family) = (self.project, self.family);
        let files = project.ids().zip(&project.files).filter(|(_, file)| file.family == family);
        let mut files = files.map(|(id, file)| (file.plain_path(), file.is_manifest.then(|| project.facts(id))));
        project.resolver.get_or_init(|| Box::new(make(&mut files))).downcast_ref()
    }

    pub fn files_in(&mut self, folder: &str) -> impl Iterator<Item = FileId> + use<'p> {
        self.reads.record(Read::listing(folder));
        self.project.files_in(folder)
    }

    /// The folders, at any depth, with this name.
    pub fn folders_named(&mut self, name: &str) -> &'p [String] {
        self.reads.record(Read::path(name));
        self.project.folders_named(name)
    }

    /// The files, in any folder, with this name in any case.
    pub fn files_named(&mut self, name: &str) -> &'p [FileId] {
        self.reads.record(Read::path(name));
        self.project.files_named(name)
    }

    /// Keeps those of `decls` whose files share the most folders with `file`.
    pub fn keep_nearest(&self, decls: &mut Decls, file: FileId) {
        if decls.len() > 1 {
            let best = decls.iter().map(|&decl| self.nearness(decl, file)).max();
            decls.retain(|&mut decl| Some(self.nearness(decl, file)) == best);
        }
    }

    /// Whether `decl` is in `file`, and how many folders their files share.
    pub fn nearness(&self, decl: DeclRef, file: FileId) -> (bool, usize) {
        (decl.file == file, shared_folders(self.path(decl.file), self.path(file)))
    }

    /// Of those `decls` that several files declare with the same names and parameters, keeps the highest in `rank`.
    pub fn keep_best_twins<R: Ord>(&mut self, decls: &mut Decls, rank: impl Fn(&mut Self, DeclRef) -> R) {
        if decls.len() > 1 {
            let ranked = decls.iter().map(|&decl| (self.decl(decl).identity, Reverse(rank(self, decl)), decl));
            let mut ranked = Vec::from_iter(ranked);
            ranked.sort_unstable();
            let twins = ranked.chunk_by(|first, second| first.0 == second.0);
            *decls = twins.flat_map(|all| all.iter().take_while(|it| it.1 == all[0].1)).map(|it| it.2).collect();
            decls.sort_unstable();
        }
    }

    /// The files that `file` includes by text, as `resolve` finds them.
    ///
    /// This is not recorded. Instead, a change to any file's includes redoes all that include it, however indirectly.
    fn includes(&self, file: FileId, resolve: IncludeResolver) -> &'p [FileId] {
        let Some(source) = self.project.file(file) else { return &[] };
        source.includes.get_or_init(|| {
            let (mut lookups, facts) = (Lookups::new(self.project, file), self.facts(file));
            let targets =
                lookups.members(file.root(), Name::INCLUDE).into_iter().map(|include| facts.decl(include.id).value);
            let resolved = targets.filter_map(|target| match facts.expr(target) {
                Expr::Module(path, style) => resolve(&mut lookups, file, facts.name(path).text(), style),
                _ => None,
            });
            resolved.collect()
        })
    }

    /// Whether `file` is the home file or is included by it, however indirectly.
    #[inline]
    pub fn is_included(&self, file: FileId, resolve: IncludeResolver) -> bool {
        self.included(resolve).files.contains(file.0 as usize)
    }

    #[inline]
    fn included(&self, resolve: IncludeResolver) -> &Included {
        self.included.get_or_init(|| self.all_included(resolve))
    }

    fn all_included(&self, resolve: IncludeResolver) -> Included {
        let (mut seen, mut todo) = (FixedBitSet::with_capacity(self.project.files.len()), vec![self.home]);
        seen.insert(self.home.0 as usize);
        while let Some(next) = todo.pop() {
            todo.extend(self.includes(next, resolve).iter().filter(|header| !seen.put(header.0 as usize)));
        }
        Included { count: seen.count_ones(..), files: seen }
    }

    /// Whether `file` itself includes `header`.
    pub fn includes_directly(&mut self, file: FileId, header: FileId, resolve: IncludeResolver) -> bool {
        self.record_name(file, Name::INCLUDE.hash);
        let [includer, included] = [file, header].map(|file| Read::path(file_name(self.path(file))));
        [includer, included, Read::MANIFESTS].into_iter().for_each(|read| self.reads.record(read));
        self.includes(file, resolve).contains(&header)
    }
}

/// Finds the file that an include means, given the includer and the path and style of its [`Expr::Module`].
pub(crate) type IncludeResolver = fn(&mut Lookups<'_>, FileId, &str, u32) -> Option<FileId>;
