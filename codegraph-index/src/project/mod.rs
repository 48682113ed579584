//! All files' facts at one moment, behind the one interface that records what is asked of them.

mod exports;
mod family;
mod lookups;
mod paths;
mod reads;
mod test_paths;

use std::{
    any::Any,
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use codegraph_core::NodeKey;
pub(crate) use exports::{ExportIndex, ExportRow};
pub(crate) use family::{Family, Prelude, Preludes};
use fixedbitset::FixedBitSet;
pub(crate) use lookups::{Decls, Lookups};
use paths::caseless_hash;
pub(crate) use paths::{extension, file_name, folder, folders_up, join, plain_path, shared_folders};
pub(crate) use reads::{Read, Reads, Spelled};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
pub(crate) use test_paths::is_test_path;

use crate::{
    facts::{DeclId, Facts, Name},
    inputs::{FactCache, FactsKey},
};

/// A file's rank by path. The ids past the last file stand for the preludes, one for each family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(pub u32);

/// A declaration of any file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct DeclRef {
    pub file: FileId,
    pub id: DeclId,
}

impl DeclRef {
    /// Another declaration of the same file.
    pub fn sibling(self, id: DeclId) -> Self {
        Self { id, ..self }
    }
}

impl FileId {
    pub fn decl(self, id: DeclId) -> DeclRef {
        DeclRef { file: self, id }
    }

    pub fn root(self) -> DeclRef {
        self.decl(DeclId::FILE)
    }
}

/// A file that has facts.
pub(crate) struct SourceFile<'p> {
    pub path: &'p str,
    /// The path by which imports know it, if its extension is not in lower case.
    plain_path: Option<Box<str>>,
    pub family: Family,
    is_manifest: bool,
    pub key: FactsKey,
    node: NodeKey,
    /// Its number in the stored exports, if they hold for it.
    stored: Option<u32>,
    facts: OnceLock<Box<Facts>>,
    includes: OnceLock<Box<[FileId]>>,
}

impl<'p> SourceFile<'p> {
    pub fn new(path: &'p str, family: Family, is_manifest: bool, key: FactsKey, facts: Option<&Facts>) -> Self {
        let facts = facts.cloned().map(Box::new).map_or_else(OnceLock::new, OnceLock::from);
        let (plain_path, node) = (plain_path(path).map(Into::into), NodeKey::of_file(path));
        Self { path, plain_path, family, is_manifest, key, node, stored: None, facts, includes: OnceLock::new() }
    }

    fn plain_path(&self) -> &str {
        self.plain_path.as_deref().unwrap_or(self.path)
    }
}

/// By the hash of the name in lower case.
type FilesByName = FxHashMap<u64, SmallVec<[FileId; 4]>>;

/// The facts of a whole tree. Those of unchanged files are loaded when first read.
pub(crate) struct Project<'p> {
    /// Sorted by path.
    files: Vec<SourceFile<'p>>,
    by_path: FxHashMap<&'p str, FileId>,
    by_plain_path: FxHashMap<Box<str>, FileId>,
    by_file_name: OnceLock<FilesByName>,
    by_folder_name: OnceLock<FxHashMap<u64, Vec<String>>>,
    cache: &'p dyn FactCache,
    preludes: Preludes,
    stored_exports: &'p ExportIndex,
    /// For each file that `stored_exports` numbers, its id here, unless its facts have changed.
    stored_files: Vec<Option<FileId>>,
    /// The exports of all other files.
    fresh_exports: ExportIndex,
    lost_facts: AtomicBool,
    /// See [`Lookups::resolver`].
    resolver: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl<'p> Project<'p> {
    /// `stored` gives the path and facts of each file that `stored_exports` numbers.
    pub fn new(
        files: Vec<SourceFile<'p>>,
        cache: &'p dyn FactCache,
        preludes: Preludes,
        stored_exports: &'p ExportIndex,
        stored: impl Iterator<Item = (&'p str, FactsKey)> + Send,
    ) -> Self {
        let numbered = || files.iter().zip((0..).map(FileId));
        let by_plain_path = numbered().filter_map(|(file, id)| Some((file.plain_path.clone()?, id))).collect();
        let mut rest = numbered().peekable();
        let unchanged = |(path, key)| {
            while rest.next_if(|(file, _)| file.path < path).is_some() {}
            rest.next_if(|(file, _)| file.path == path && file.key == key).map(|(_, id)| id)
        };
        let (by_path, stored_files) =
            rayon::join(|| numbered().map(|(file, id)| (file.path, id)).collect(), || stored.map(unchanged).collect());
        let mut project = Self {
            files,
            by_path,
            by_plain_path,
            by_file_name: OnceLock::new(),
            by_folder_name: OnceLock::new(),
            cache,
            preludes,
            stored_exports,
            stored_files,
            fresh_exports: ExportIndex::default(),
            lost_facts: AtomicBool::new(false),
            resolver: OnceLock::new(),
        };
        project.index_fresh_files();
        project
    }

    /// Gives files other facts. What has been loaded or worked out for the others is kept.
    pub fn replace(&mut self, files: Vec<SourceFile<'p>>) {
        let mut is_new = FixedBitSet::with_capacity(self.files.len());
        for file in files {
            if let Some(FileId(id)) = self.find(file.path) {
                is_new.set(id as usize, self.files[id as usize].key != file.key);
                self.files[id as usize] = file;
            }
        }
        self.stored_files.iter_mut().for_each(|stored| _ = stored.take_if(|id| is_new.contains(id.0 as usize)));
        self.index_fresh_files();
    }

    fn index_fresh_files(&mut self) {
        for (id, number) in self.stored_files.iter().zip(0..).filter_map(|(id, number)| Some(((*id)?, number))) {
            self.files[id.0 as usize].stored = Some(number);
        }
        let fresh = || self.ids().filter(|id| self.files[id.0 as usize].stored.is_none());
        let mut rows = Vec::with_capacity(fresh().map(|id| self.facts(id).exports().len()).sum());
        rows.extend(fresh().flat_map(|id| self.export_rows(id)));
        self.fresh_exports = ExportIndex::new(rows);
    }

    pub fn ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    pub fn file(&self, id: FileId) -> Option<&SourceFile<'p>> {
        self.files.get(id.0 as usize)
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        self.by_path.get(path).or_else(|| self.by_plain_path.get(path)).copied()
    }

    /// The files that lie in `folder` itself.
    fn files_in(&self, folder: &str) -> impl Iterator<Item = FileId> + use<'_, 'p> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let mut next = self.files.partition_point(|file| *file.path < *prefix);
        std::iter::from_fn(move || {
            loop {
                let path = self.files.get(next)?.path;
                let Some(slash) = path.strip_prefix(&prefix)?.find('/') else {
                    next += 1;
                    return Some(FileId(next as u32 - 1));
                };
                let below = &path[..=prefix.len() + slash];
                next += self.files[next..].partition_point(|file| file.path.starts_with(below));
            }
        })
    }

    /// Whether any file lies under `folder`.
    pub fn has_folder(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        let next = self.files.partition_point(|file| *file.path < *prefix);
        self.files.get(next).is_some_and(|file| file.path.starts_with(&prefix))
    }

    #[inline]
    pub fn facts(&self, id: FileId) -> &Facts {
        match self.file(id) {
            Some(file) => file.facts.get_or_init(|| {
                load_facts(self.cache, &file.key).map(Box::new).unwrap_or_else(|| {
                    self.lost_facts.store(true, Ordering::Relaxed);
                    Box::default()
                })
            }),
            None => &(self.preludes)(id.0 as usize - self.files.len()).facts,
        }
    }

    /// Whether the cache lacked facts that were read, which makes every result since worthless.
    pub fn has_lost_facts(&self) -> bool {
        self.lost_facts.load(Ordering::Relaxed)
    }

    /// One index of every file's exports, numbered by [`FileId`].
    pub fn all_exports(&self) -> ExportIndex {
        if self.stored_files.is_empty() {
            return self.fresh_exports.clone();
        }
        let kept =
            self.stored_exports.rows().filter_map(|row| Some(ExportRow { file: self.stored_file(row)?.0, ..row }));
        ExportIndex::new(kept.chain(self.fresh_exports.rows()).collect())
    }

    fn stored_file(&self, row: ExportRow) -> Option<FileId> {
        self.stored_files.get(row.file as usize).copied().flatten()
    }

    fn export_rows(&self, id: FileId) -> impl Iterator<Item = ExportRow> {
        let family = self.files[id.0 as usize].family;
        self.facts(id).exports().map(move |export| ExportRow::new(family, export, id.0))
    }

    fn folders_named(&self, name: &str) -> &[String] {
        let by_name = self.by_folder_name.get_or_init(|| {
            let (mut by_name, mut seen) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
            for file in &self.files {
                let new = folders_up(folder(file.path)).take_while(|&path| seen.insert(path));
                new.for_each(|path| by_name.entry(Name::new(file_name(path)).hash).or_default().push(path.into()));
            }
            by_name
        });
        by_name.get(&Name::new(name).hash).map_or(&[], Vec::as_slice)
    }

    fn files_named(&self, name: &str) -> &[FileId] {
        self.by_file_name().get(&caseless_hash(name)).map_or(&[], SmallVec::as_slice)
    }

    /// It is made when first asked for.
    pub fn by_file_name(&self) -> &FilesByName {
        self.by_file_name.get_or_init(|| {
            let mut by_name = FilesByName::with_capacity_and_hasher(self.files.len(), Default::default());
            for (file, id) in self.files.iter().zip(self.ids()) {
                by_name.entry(caseless_hash(file_name(file.path))).or_default().push(id);
            }
            by_name
        })
    }
}

pub(crate) fn load_facts(cache: &dyn FactCache, key: &FactsKey) -> Option<Facts> {
    Facts::from_stored(&cache.get(key)?)
}
