//! Which unchanged files a change reaches, going by what they have read.

use codegraph_core::{Direction, Graph, Relation};
use rustc_hash::{FxHashMap, FxHashSet};

use super::tables::Record;
use crate::{
    facts::{DeclId, Expr, Facts, Flags, Name, interface, mix},
    project::{Read, Spelled, file_name, folder, folders_up},
};

/// The reads whose answers may have changed.
#[derive(Default)]
pub(super) struct Impact {
    /// Those that count wherever they were made.
    global: Vec<Read>,
    /// For each changed file, the names that mean something else in it now.
    by_file: Vec<(Read, Vec<Read>)>,
}

/// The keys whose values differ between two maps, or that only one has.
fn differing(before: &FxHashMap<u64, u64>, after: &FxHashMap<u64, u64>) -> Vec<u64> {
    before.keys().chain(after.keys()).copied().filter(|key| before.get(key) != after.get(key)).collect()
}

/// For each key, a hash of the values that come with it, in order.
fn digest_by_key(pairs: impl Iterator<Item = (u64, u64)>) -> FxHashMap<u64, u64> {
    let mut digests = FxHashMap::<u64, u64>::default();
    pairs.for_each(|(key, value)| {
        _ = digests.entry(key).and_modify(|digest| *digest = mix(*digest, value)).or_insert(value)
    });
    digests
}

impl Impact {
    /// Notes that the file at `path` had the facts `before`, and now has `after`.
    pub fn add_edit(&mut self, path: &str, before: &Facts, after: &Facts) {
        let exports = |facts: &Facts| {
            digest_by_key(facts.exports().map(|export| (export.key, facts.decl(export.decl).identity.into())))
        };
        self.global.extend(differing(&exports(before), &exports(after)).into_iter().map(Read::export));
        let mut names: Vec<_> = differing(&interface(before), &interface(after)).into_iter().map(Read::name).collect();
        names.sort_unstable();
        self.by_file.extend((!names.is_empty()).then_some((Read::file(path), names)));
    }

    /// Notes that a file has come or gone. `is_settled` says of a folder whether it was there before and still is.
    pub fn add_path(&mut self, path: &str, is_settled: impl Fn(&str) -> bool) {
        self.global.extend([Read::listing(folder(path)), Read::stem(file_name(path))]);
        self.global.extend(file_name(path).starts_with("index.").then(|| Read::stem(file_name(folder(path)))));
        let folders = folders_up(folder(path)).take_while(|folder| !folder.is_empty() && !is_settled(folder));
        self.global
            .extend([path].into_iter().chain(folders).flat_map(|path| [Read::path(path), Read::path(file_name(path))]));
    }

    pub fn add_manifests(&mut self) {
        self.global.push(Read::MANIFESTS);
    }

    pub fn reaches(&mut self) -> impl Fn(&Record<'_>) -> bool + Sync {
        self.global.sort_unstable();
        self.global.dedup();
        |record| {
            record.has_any(&self.global)
                || self.by_file.iter().any(|(file, names)| record.has_read(*file) && record.has_any(names))
        }
    }
}

/// What a change does to the preprocessing of other files.
#[derive(Default)]
pub(super) struct MacroImpact<'b> {
    /// The hashes of the macros that may expand differently.
    names: Vec<u64>,
    /// The files that may include other files than they did.
    pub rewired: Vec<&'b str>,
}

impl<'b> MacroImpact<'b> {
    pub fn add_edit(&mut self, path: &'b str, before: &Facts, after: &Facts) {
        let macros = |facts: &Facts| {
            let expandable = facts.decls().filter(|(_, decl)| decl.is(Flags::EXPANDABLE));
            digest_by_key(expandable.map(|(_, decl)| {
                let text = Name::new(facts.text(decl).signature).hash;
                (facts.name_hash(decl.name), mix(text, { decl.flags }.bits().into()))
            }))
        };
        let includes = |facts: &Facts| -> Vec<_> {
            let written = |include| {
                if let Expr::Module(path, style) = facts.expr(facts.decl(include).value) {
                    Some((facts.name_hash(path), style))
                } else {
                    None
                }
            };
            facts.members(DeclId::FILE, Name::INCLUDE).map(written).collect()
        };
        self.names.extend(differing(&macros(before), &macros(after)));
        self.rewired.extend((includes(before) != includes(after)).then_some(path));
    }

    pub fn changes_text_of(&self, record: &Record<'_>) -> bool {
        !record.spelled.is_empty() && self.names.iter().any(|&name| Spelled::may_contain(record.spelled, name))
    }

    /// The rewired files, and all that included one of them in `graph`, however indirectly.
    pub fn includers(&self, graph: &'b Graph) -> FxHashSet<&'b str> {
        let mut seen: FxHashSet<&str> = self.rewired.iter().copied().collect();
        let mut todo: Vec<_> = seen.iter().filter_map(|path| graph.file(path)?.node()).collect();
        while let Some(header) = todo.pop() {
            let includes =
                header.edges_unordered(Direction::Incoming).filter(|edge| edge.relation == Relation::Imports);
            todo.extend(includes.map(|edge| edge.source).filter(|includer| seen.insert(includer.path())));
        }
        seen
    }
}
