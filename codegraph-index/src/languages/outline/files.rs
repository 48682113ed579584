//! Which file an import means, and which files' names a file sees through its imports.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{
    Traits,
    linker::{Linker, Meaning},
};
use crate::{
    facts::{DeclKind, Expr, Flags, Name},
    languages::Language,
    project::{Decls, FileId, file_name, folder, folders_up, join},
};

/// The part of an import's text that is a path. Whatever precedes it is computed, as in `"$(dirname $0)/lib.sh"`.
fn literal_path(written: &str) -> (&str, bool) {
    const QUOTES: [char; 4] = ['"', '\'', '<', '>'];
    let text = written.trim().trim_end_matches(')').trim_matches(QUOTES);
    match text.rfind(|c| QUOTES.contains(&c) || "$)}".contains(c)) {
        None => (text, false),
        Some(last) if text[last..].starts_with('$') => {
            (text[last..].split_once('/').map_or("", |(_, rest)| rest), true)
        }
        Some(last) => (text[last + 1..].trim_start_matches('/'), true),
    }
}

impl<'p> Linker<'p> {
    /// The file that `from` imports as `written`, in whatever language.
    pub fn file_at(&mut self, from: FileId, written: Name<'p>) -> Option<FileId> {
        if let Some(&known) = self.imported_files.get(&(from, written.hash)) {
            return known;
        }
        let found = self.find_file(from, written.text());
        self.imported_files.insert((from, written.hash), found);
        found
    }

    /// The same, if its names can be used.
    pub fn imported_file(&mut self, from: FileId, written: Name<'p>) -> Option<FileId> {
        self.file_at(from, written).filter(|&file| self.is_own_language(file))
    }

    fn is_own_language(&mut self, file: FileId) -> bool {
        // This records the read.
        self.project.decl(file.root());
        Language::of_code(self.project.facts(file).language).name == self.outline.language.name
    }

    fn find_file(&mut self, from: FileId, written: &str) -> Option<FileId> {
        let (outline, (path, is_computed)) = (self.outline, literal_path(written));
        // `package:name/path` lies in that package's `lib`, and `//folder:name` is a Bazel label.
        let (package, path) = match path.strip_prefix("package:").and_then(|rest| rest.split_once('/')) {
            Some((package, rest)) => (Some(package), format!("lib/{rest}")),
            None if path.starts_with("//") || path.starts_with(':') => {
                (None, path.replace(':', "/").trim_start_matches('/').into())
            }
            None if outline.has(Traits::DOTTED_FILES) => (None, path.replace('.', "/")),
            None => (None, path.into()),
        };
        if path.is_empty() || path.starts_with('/') || path.contains(':') {
            return None;
        }
        let name = file_name(&path);
        let extensions =
            outline.language.extensions.iter().filter(|_| !name.contains('.') || name.starts_with(char::is_uppercase));
        let partial = format!("{}_{name}", &path[..path.len() - name.len()]);
        let completed =
            extensions.flat_map(|extension| [format!("{path}.{extension}"), format!("{partial}.{extension}")]);
        let index = (!outline.index_file.is_empty()).then(|| format!("{path}/{}", outline.index_file));
        let spellings = Vec::from_iter(completed.chain(index).chain([path.clone()]));
        if let Some(found) = package.and_then(|package| self.ending_in(from, &format!("{package}/{path}"))) {
            return Some(found);
        }
        let places = folders_up(folder(self.project.path(from)))
            .flat_map(|base| spellings.iter().filter_map(move |it| join(base, it)));
        let is_anywhere = package.is_none() && (is_computed || !path.starts_with('.'));
        let found = places.into_iter().find_map(|place| self.project.file_at(&place).filter(|&file| file != from));
        found.or_else(|| {
            spellings
                .iter()
                .filter(|_| is_anywhere)
                .find_map(|it| self.ending_in(from, it.trim_start_matches(['.', '/'])))
        })
    }

    /// The file nearest to `from` whose path ends in `tail`, if one is nearer than all others.
    fn ending_in(&mut self, from: FileId, tail: &str) -> Option<FileId> {
        let named = self.project.files_named(file_name(tail));
        self.spend(named.len() / 16)?;
        let has_tail = |file: &&FileId| {
            self.project.path(**file).strip_suffix(tail).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        let mut found: Decls =
            named.iter().filter(has_tail).filter(|&&file| file != from).map(|file| file.root()).collect();
        self.project.keep_nearest(&mut found, from);
        if let [only] = found[..] { Some(only.file) } else { None }
    }

    /// The file that is the module `name`, where files are modules.
    pub fn file_module(&mut self, from: FileId, name: Name<'p>) -> Option<Meaning<'p>> {
        let (outline, name) = (self.outline, name.text());
        let first =
            name.get(..1).filter(|_| outline.has(Traits::FILE_MODULES) && name.starts_with(char::is_uppercase))?;
        let stems = [name.to_owned(), first.to_ascii_lowercase() + &name[1..]];
        let extension = outline.language.extensions.first()?;
        stems
            .iter()
            .find_map(|stem| self.ending_in(from, &format!("{stem}.{extension}")))
            .map(|file| Meaning::Type(file.root()))
    }

    /// The files that `file` opens or includes, and those that they pass on.
    pub fn files_seen_by(&mut self, file: FileId) -> Rc<FxHashSet<FileId>> {
        if let Some(known) = self.seen_files.get(&file) {
            return known.clone();
        }
        let (mut seen, mut todo) = (FxHashSet::default(), vec![(file, true)]);
        while let Some((next, shares_imports)) = todo.pop() {
            self.spend(1);
            let facts = self.project.facts(next);
            for import in self.project.members(next.root(), Name::WILDCARD) {
                let decl = self.project.decl(import);
                let is_followed = decl.kind() == DeclKind::Import && (shares_imports || !decl.is(Flags::PRIVATE));
                let Expr::Module(path, _) = facts.expr(decl.value) else { continue };
                let found = is_followed.then(|| self.imported_file(next, facts.name(path))).flatten();
                // A part of a library sees all that the library does.
                todo.extend(found.filter(|&found| seen.insert(found)).map(|found| (found, decl.is(Flags::OVERRIDING))));
            }
        }
        self.seen_files.entry(file).or_insert(seen.into()).clone()
    }
}
