//! The folders that a compilation database tells the compiler to search for headers.
//!
//! Its paths may come from a checkout elsewhere, so an entry is matched to a file by the end of its path, and what
//! stands before that is taken as the project's root.

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::preprocess::ANGLED;
use crate::{
    facts::{Builder, Expr, Facts, Name, Shelf, Space},
    project::{FileId, Lookups, file_name, join},
};

/// Where each entry is filed, under the name of its source file.
const SOURCES: Shelf = Shelf::Space(Space::GLOBAL.child(Name::constant("#sources")));
/// Where each folder that any entry searches is filed, under its name.
const FOLDERS: Shelf = Shelf::Space(Space::GLOBAL.child(Name::constant("#folders")));
/// In the order in which a compiler searches their folders. A folder's style is the position of its flag.
const FLAGS: [&str; 3] = ["-iquote", "-I", "-isystem"];
const QUOTED_ONLY: u32 = 0;

#[derive(Deserialize)]
struct Entry {
    directory: String,
    file: String,
    arguments: Option<Vec<String>>,
    #[serde(default)]
    command: String,
}

fn has_drive(path: &str) -> bool {
    path.as_bytes().get(1) == Some(&b':')
}

/// `path` as seen from `directory`, with no `/` at its start.
fn locate(directory: &str, path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || has_drive(path) { join("", path) } else { join(&join("", directory)?, path) }
}

/// The folders that `entry` searches, in order, each after its style.
fn folders(entry: &mut Entry) -> Vec<(u32, String)> {
    let arguments = entry.arguments.take().unwrap_or_else(|| {
        // On Windows a backslash separates folders.
        let command = entry.command.replace('\\', if has_drive(&entry.directory) { "/" } else { "\\" });
        shlex::Shlex::new(&command).collect()
    });
    let (mut arguments, mut folders) = (arguments.iter(), Vec::new());
    while let Some(argument) = arguments.next() {
        let flagged = (0..).zip(FLAGS).find_map(|(style, flag)| Some((style, argument.strip_prefix(flag)?)));
        let Some((style, attached)) = flagged else { continue };
        let path = if attached.is_empty() { arguments.next().map(String::as_str) } else { Some(attached) };
        folders.extend(path.and_then(|path| locate(&entry.directory, path)).map(|folder| (style, folder)));
    }
    folders.sort_by_key(|&(style, _)| style);
    folders
}

/// A database declares each source file, with its folders as a list, and each of those folders.
pub(super) fn read_manifest(text: &str) -> Facts {
    let (mut facts, mut known) = (Builder::new(0, 1), FxHashMap::default());
    let entries: Vec<Entry> = match serde_json::from_str(text) {
        Ok(entries) => entries,
        Err(error) => return Facts::broken_at(error.line()),
    };
    for mut entry in entries {
        let Some(path) = locate(&entry.directory, &entry.file) else { continue };
        let searched = folders(&mut entry).into_iter().map(|folder| {
            *known.entry(folder).or_insert_with_key(|(style, folder)| {
                let name = facts.name(folder);
                let module = facts.add(Expr::Module(name, *style));
                let decl = facts.import(folder, module, 1);
                facts.export(FOLDERS, Name::new(file_name(folder)), decl);
                module
            })
        });
        let searched: Vec<_> = searched.collect();
        let source = facts.import(&path, Default::default(), 1);
        facts[source].list = facts.list(&searched);
        facts.export(SOURCES, Name::new(file_name(&path)), source);
    }
    facts.finish(false)
}

/// What stands before `ending` in `path`, if it ends in those very parts.
fn before<'p>(path: &'p str, ending: &str) -> Option<&'p str> {
    path.strip_suffix(ending).filter(|root| root.is_empty() || root.ends_with('/'))
}

/// The header that the flags of the source file `from` lead to.
pub(super) fn search(project: &mut Lookups<'_>, from: FileId, written: &str, style: u32) -> Option<FileId> {
    let path = project.written_path(from);
    let (entries, namesakes) =
        (project.in_manifests(SOURCES, Name::new(file_name(path))), project.files_named(file_name(path)));
    let own = entries.into_iter().filter_map(|entry| {
        let compiled = project.name(entry).text();
        let fits_better = |other: &str| other.len() > path.len() && before(compiled, other).is_some();
        let root = before(compiled, path)?;
        (!namesakes.iter().any(|&other| fits_better(project.written_path(other)))).then_some((root, entry))
    });
    let (root, entry) = own.min_by_key(|(root, _)| root.len())?;
    let facts = project.facts(entry.file);
    facts.list(project.decl(entry).list).find_map(|folder| match facts.expr(folder) {
        Expr::Module(folder, reach) if style != ANGLED || reach != QUOTED_ONLY => {
            project.file_at(join(facts.name(folder).text(), written)?.strip_prefix(root)?)
        }
        _ => None,
    })
}

/// Whether any source file is compiled with `folder` among those searched.
pub(super) fn is_searched(project: &mut Lookups<'_>, folder: &str) -> bool {
    let known = project.in_manifests(FOLDERS, Name::new(file_name(folder)));
    known.into_iter().any(|known| before(project.name(known).text(), folder).is_some())
}
