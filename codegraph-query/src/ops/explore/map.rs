//! The lie of a project or folder: its languages, entry points, and main folders with their key symbols.

use std::{cmp::Reverse, collections::BTreeMap, fmt};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::{
    Error, Label, Relation, Scope,
    conventions::is_entry_point,
    graph::{
        Direction::{Incoming, Outgoing},
        Node,
    },
    symbol::short_name,
    text::{common_folder, counted, optional, put},
};

/// How many symbols stand for a folder when there are enough folders to fill the map.
const KEY_SYMBOLS: usize = 5;
/// How many entry points, imported files and test folders are named.
const NAMED: usize = 4;

/// An overview of a project or of one folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Map {
    /// The project's name, or the folder's path.
    pub name: String,
    /// How many files each language has.
    pub languages: BTreeMap<String, usize>,
    /// Where programs start, as `path:line`.
    pub entry_points: Vec<String>,
    /// How many those are.
    pub entry_points_total: usize,
    /// The files that most other production files import.
    pub most_imported: Vec<String>,
    /// The largest folders of production code, by path. No file counts in two.
    pub folders: Vec<Folder>,
    /// How many production files lie outside those.
    pub other_files: usize,
    /// How many files are tests.
    pub test_files: usize,
    /// The folders that hold most of them.
    pub test_folders: Vec<String>,
    /// How many calls have no known target.
    pub unresolved_calls: usize,
}

/// A folder on a map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Folder {
    /// Its path, which ends in `/` unless it is the root.
    pub path: String,
    /// How many production files it has, at any depth, apart from those of folders with a row of their own.
    pub files: usize,
    /// The types that most other files use, then the functions.
    pub key_symbols: Vec<String>,
}

/// What maps of any size are drawn from.
pub(super) struct Survey<'g> {
    base: Map,
    /// By path.
    files: Vec<Surveyed<'g>>,
}

struct Surveyed<'g> {
    path: &'g str,
    symbols: usize,
    /// Its most used symbols, each behind its weight.
    key: Vec<(Reverse<usize>, Node<'g>)>,
}

impl<'g> Survey<'g> {
    pub fn new(scope: &'g Scope, folder: &str) -> Result<Self, Error> {
        let inside = scope.graph().files().filter(|file| file.path().starts_with(folder));
        let (tests, production) = inside.filter_map(|file| file.node()).partition::<Vec<_>, _>(|file| file.is_test());
        let mut base =
            Map { name: if folder.is_empty() { scope.project.name() } else { folder }.into(), ..Map::default() };
        for file in tests.iter().chain(&production).map(|node| node.file()) {
            *base.languages.entry(file.language().into()).or_default() += 1;
            base.unresolved_calls += file.unresolved_calls().len();
        }
        // Tests are all that there is to map in a folder of them.
        let (tests, production) = if production.is_empty() { (production, tests) } else { (tests, production) };

        let starts =
            production.par_iter().flat_map_iter(|file| file.file().nodes().filter(|&node| is_entry_point(node)));
        let mut starts: Vec<_> = starts.collect();
        starts.sort_by_key(|node| node.path().matches('/').count());
        base.entry_points_total = starts.len();
        base.entry_points =
            starts.iter().take(NAMED).map(|node| format!("{}:{}", node.path(), node.name_line())).collect();

        let mut imported: Vec<_> = production.par_iter().map(|&file| (Reverse(users(&[file])), file)).collect();
        imported.sort_unstable();
        let imported = imported.iter().take(NAMED).filter(|(Reverse(users), _)| *users > 0);
        base.most_imported = imported.map(|(_, file)| file.path().into()).collect();

        let shared = common_folder(tests.iter().map(|file| file.path()));
        let is_all_tests = !production.iter().any(|file| file.path().starts_with(shared));
        let mut homes = BTreeMap::<_, usize>::new();
        for file in &tests {
            *homes
                .entry(if is_all_tests { shared } else { next_folder(file.path(), shared).unwrap_or(shared) })
                .or_default() += 1;
        }
        let mut homes = Vec::from_iter(homes);
        homes.sort_by_key(|&(_, files)| Reverse(files));
        (base.test_files, base.test_folders) =
            (tests.len(), homes.iter().take(NAMED).map(|&(path, _)| path.into()).collect());

        let files = production.par_iter().filter(|_| !scope.is_cancelled()).map(|&file| Surveyed::new(file)).collect();
        scope.control().check()?;
        Ok(Self { base, files })
    }

    /// The map with at most `rows` folders. Each row in turn goes to the folder with the most symbols that have none.
    pub fn map(&self, rows: usize) -> Map {
        let symbols = |files: &[&Surveyed<'_>]| files.iter().map(|file| file.symbols).sum::<usize>();
        let mut groups = vec![("", Vec::from_iter(&self.files))];
        while groups.len() <= rows {
            let splits =
                groups.iter().enumerate().filter_map(|(at, (path, files))| Some((largest_part(path, files)?, at)));
            let Some(((_, Reverse(part)), at)) = splits.max() else { break };
            let (moved, left) = groups[at].1.iter().partition::<Vec<_>, _>(|file| file.path.starts_with(part));
            // What little is left of a folder is not worth a row while there are larger folders to split.
            let is_scrap = left.len() <= 3 && symbols(&left) * 50 < symbols(&moved);
            groups[at].1 = if is_scrap { Vec::new() } else { left };
            groups.push((part, moved));
            groups.retain(|(_, files)| !files.is_empty());
        }
        // The last split may have made one row too many.
        groups.sort_by_key(|(_, files)| Reverse(symbols(files)));
        groups.truncate(rows);
        let other_files = self.files.len() - groups.iter().map(|(_, files)| files.len()).sum::<usize>();
        let named = KEY_SYMBOLS * (rows / groups.len().max(1)).clamp(1, 6);
        let folder = |(_, files): (_, Vec<&Surveyed<'g>>)| {
            let mut key = Vec::from_iter(files.iter().flat_map(|file| &file.key));
            key.sort_unstable();
            let mut seen = FxHashSet::default();
            let names = key.iter().map(|(_, node)| short_name(*node)).filter(|&name| seen.insert(name));
            let path = common_folder(files.iter().map(|file| file.path)).into();
            Folder { path, files: files.len(), key_symbols: names.take(named).map(Into::into).collect() }
        };
        let mut folders = Vec::from_iter(groups.into_iter().filter(|(_, files)| !files.is_empty()).map(folder));
        folders.sort_by(|a, b| a.path.cmp(&b.path));
        Map { folders, other_files, ..self.base.clone() }
    }
}

impl<'g> Surveyed<'g> {
    fn new(file: Node<'g>) -> Self {
        let weigh = |node: Node<'g>| match node.label() {
            // An alias, or a bare declaration, names a type but does not say what the folder does.
            Label::TypeAlias => None,
            label if label.is_type() && node.end_line() > node.start_line() => {
                let members = node.direct_steps(Outgoing, &[Relation::Defines]);
                Some(4 * users(&Vec::from_iter(members.iter().map(|step| step.to).chain([node]))) + 3)
            }
            Label::Function if node.is_public() => Some(users(&[node])),
            _ => None,
        };
        let mut key = Vec::from_iter(file.file().nodes().filter_map(|node| Some((Reverse(weigh(node)?), node))));
        key.sort_unstable();
        key.truncate(KEY_SYMBOLS);
        let symbols = file.file().nodes().filter(|node| node.label().is_type() || node.label().is_function()).count();
        Self { path: file.path(), symbols, key }
    }
}

/// How many other production files use any of `nodes`.
fn users(nodes: &[Node<'_>]) -> usize {
    let mut files = FxHashSet::default();
    for node in nodes {
        node.visit_edges(
            Incoming,
            |relation| relation != Relation::Defines,
            |edge| {
                files.extend(edge.source.file().node().filter(|_| !edge.source.is_test()));
            },
        );
    }
    files.len() - usize::from(nodes.last().and_then(|node| node.file().node()).is_some_and(|own| files.contains(&own)))
}

/// The folder just below `path` that holds the most symbols of `files`, with their number.
fn largest_part<'g>(path: &str, files: &[&Surveyed<'g>]) -> Option<(usize, Reverse<&'g str>)> {
    let part = |file: &Surveyed<'g>| next_folder(file.path, path);
    let parts = files.chunk_by(|a, b| part(a) == part(b));
    parts.filter_map(|run| Some((run.iter().map(|file| file.symbols).sum(), Reverse(part(run[0])?)))).max()
}

/// The start of `path` up to the end of its first folder below `folder`.
fn next_folder<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    path[folder.len()..].find('/').map(|slash| &path[..=folder.len() + slash])
}

impl Map {
    pub(super) fn write(&self, f: &mut fmt::Formatter<'_>, branch: &str) -> fmt::Result {
        let mut languages = Vec::from_iter(&self.languages);
        languages.sort_by_key(|&(_, files)| Reverse(files));
        let languages = Vec::from_iter(languages.iter().map(|(language, files)| format!("{files} {language}")));
        let (files, unresolved) = (self.languages.values().sum(), counted(self.unresolved_calls, "unresolved call"));
        let languages = if files == 0 { String::new() } else { format!(" ({})", languages.join(", ")) };
        put!(f, "{}: {}{languages}; {unresolved}  [{branch}]", self.name, counted(files, "file"))?;

        let shared = common_folder(self.folders.iter().map(|folder| folder.path.as_str()));
        let shared = if self.folders.len() > 1 { shared } else { "" };
        let shown = |path: &str| if path.is_empty() { "./".to_owned() } else { path.to_owned() };
        let more = self.entry_points_total.saturating_sub(self.entry_points.len());
        match self.entry_points_total {
            0 => put!(f, "Entry points: no main function")?,
            _ => put!(
                f,
                "Entry points: {}{}",
                self.entry_points.join(", "),
                optional(" and ", (more > 0).then(|| format!("{more} more")))
            )?,
        }
        if !self.folders.is_empty() {
            put!(
                f,
                "Folders{}, with files and key symbols:",
                optional(" in ", Some(shared).filter(|path| !path.is_empty()))
            )?;
        }
        for Folder { path, files, key_symbols } in &self.folders {
            let key = optional(": ", (!key_symbols.is_empty()).then(|| key_symbols.join(", ")));
            put!(f, "  {} {files}{key}", shown(&path[shared.len()..]))?;
        }
        if self.other_files > 0 {
            put!(f, "  and {} elsewhere", counted(self.other_files, "file"))?;
        }
        if !self.most_imported.is_empty() {
            let files = self.most_imported.iter().map(|path| path.strip_prefix(shared).unwrap_or(path));
            put!(f, "Most imported: {}", Vec::from_iter(files).join(", "))?;
        }
        if self.test_files > 0 {
            let folders = Vec::from_iter(self.test_folders.iter().map(|path| shown(path)));
            put!(f, "Tests: {}, mostly in {}", counted(self.test_files, "file"), folders.join(", "))?;
        }
        Ok(())
    }
}
