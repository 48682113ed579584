//! Pairs the symbols of two graphs, and tells how each differs.

use std::{collections::BTreeSet, fmt, hash::Hash, sync::Arc};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Serialize, Serializer};

use crate::{
    Error, Label, Origin, Relation, Scope,
    conventions::is_in_name,
    graph::{Coverage, Direction, Edge, File, Node, SymbolId},
    symbol::short_name,
    text::{by_name, counted},
};

/// How a symbol differs between two states. Where several apply, the first here is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ChangeKind {
    /// It is gone.
    Removed,
    /// It has another name, and the same text otherwise.
    Renamed,
    /// It stands in another file or type.
    Moved,
    /// It is declared differently.
    Signature,
    /// Its text differs. For a type or file, the text outside its members.
    Body,
    /// It is new.
    Added,
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl Serialize for ChangeKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        by_name(self, serializer)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Change<'g> {
    pub kind: ChangeKind,
    /// The symbol as it is now, or as it was if it is gone.
    pub node: Node<'g>,
    pub old: Option<Node<'g>>,
}

impl<'g> Change<'g> {
    pub fn current(&self) -> Option<Node<'g>> {
        (self.kind != ChangeKind::Removed).then_some(self.node)
    }
}

pub(super) struct Comparison<'g> {
    pub old: &'g Scope,
    pub new: &'g Scope,
    /// The source files that differ.
    pub paths: BTreeSet<&'g str>,
    /// By path and line.
    pub changes: Vec<Change<'g>>,
    pub notices: Vec<String>,
    /// For each old symbol of those files, what became of it.
    heirs: FxHashMap<Node<'g>, Option<Node<'g>>>,
}

/// A symbol with its text, less blank lines and its own indentation.
struct Written<'g> {
    node: Node<'g>,
    whole: String,
    /// Without the members of a type or file.
    own: String,
}

impl Written<'_> {
    /// The words of its text, less its name in as many places as `times`.
    fn without_name(&self, mut times: usize) -> String {
        let words = self.whole.split_inclusive(|c| !is_in_name(c));
        String::from_iter(words.map(|word| match word.strip_prefix(self.node.name()) {
            Some(rest) if times > 0 && !rest.starts_with(is_in_name) => {
                times -= 1;
                rest
            }
            _ => word,
        }))
    }
}

impl<'g> Comparison<'g> {
    pub fn new(old: &'g Scope, new: &'g Scope) -> Result<Self, Error> {
        let differing = |own: &'g Scope, other: &'g Scope| {
            let differs =
                |file: &File<'_>| other.graph().file(file.path()).is_none_or(|twin| twin.content() != file.content());
            own.graph().files().filter(differs).map(File::path)
        };
        let paths = BTreeSet::from_iter(differing(old, new).chain(differing(new, old)));
        let (mut before, mut after, mut textless) = (Vec::new(), Vec::new(), 0);
        for path in &paths {
            new.control().check()?;
            let sides = [old, new].map(|scope| scope.graph().file(path).map(|file| (file, text_of(scope, file))));
            // A file that was skipped has not lost its symbols.
            if sides.iter().flatten().any(|(file, _)| file.coverage() == Coverage::Skipped) {
                continue;
            }
            let has_text = sides.iter().flatten().all(|(_, text)| text.is_some());
            textless += usize::from(!has_text);
            for (side, all) in sides.into_iter().zip([&mut before, &mut after]) {
                all.extend(
                    side.into_iter().flat_map(|(file, text)| written(file, text.as_deref().filter(|_| has_text))),
                );
            }
        }
        let mut notices = Vec::from_iter(
            old.gaps()
                .filter(|gaps| Some(gaps) != new.gaps().as_ref())
                .map(|gaps| format!("In {}: {gaps}", old.branch())),
        );
        if textless > 0 {
            notices.push(format!(
                "The indexed text of {} is gone, so bodies there are compared only by length and edges",
                counted(textless, "file")
            ));
        }

        let mut pairs = Vec::new();
        let (b, a, p) = (&mut before, &mut after, &mut pairs);
        pair(b, a, p, |w| (w.node.path(), w.node.qualified_name(), w.node.label(), w.whole.clone()));
        pair(b, a, p, |w| w.node.id());
        pair(b, a, p, |w| (w.node.path(), w.node.qualified_name(), w.node.label()));
        pair(b, a, p, |w| (short_name(w.node), w.node.label(), w.whole.clone()));
        pair(b, a, p, |w| {
            (if w.node.label() == Label::File { "" } else { w.node.name() }, w.node.label(), w.whole.clone())
        });
        // A function may spell its own name again, to call itself or by chance.
        for times in [1, usize::MAX] {
            pair(b, a, p, |w| (w.node.path(), w.node.label(), w.without_name(times)));
        }
        pair(b, a, p, |w| (short_name(w.node), w.node.label(), w.node.signature()));

        let mut heirs = FxHashMap::from_iter(pairs.iter().map(|(old, new)| (old.node, Some(new.node))));
        heirs.extend(before.iter().map(|old| (old.node, None)));
        let paired = pairs
            .iter()
            .filter_map(|(old, new)| Some(Change { kind: kind(old, new)?, node: new.node, old: Some(old.node) }));
        let removed =
            before.iter().map(|old| Change { kind: ChangeKind::Removed, node: old.node, old: Some(old.node) });
        let added = after.iter().map(|new| Change { kind: ChangeKind::Added, node: new.node, old: None });
        let mut changes = Vec::from_iter(paired.chain(removed).chain(added));
        changes.sort_by_key(|change| {
            (change.node.path(), change.node.name_line(), change.node.label(), change.kind, change.node.id())
        });
        Ok(Self { old, new, paths, changes, notices, heirs })
    }

    /// What became of a node of the old graph.
    pub fn heir(&self, old: Node<'g>) -> Option<Node<'g>> {
        self.heirs.get(&old).copied().unwrap_or_else(|| self.new.graph().node_with_id(old.id()))
    }

    /// The edges that only the old graph has, then those that only the new one has. Lines and `DEFINES` do not count.
    pub fn edges(&self) -> [Vec<Edge<'g>>; 2] {
        let moved = self.changes.iter().filter_map(|change| Some((change.old?.id(), change.current()?.id())));
        let moved = FxHashMap::from_iter(moved);
        let patched = self.old.view.has_base_of(&self.new.view).then(|| self.patched_sources(&moved));
        let keyed = |scope: &'g Scope, is_old: bool| {
            let id = |node: Node<'_>| Some(node.id()).map(|id| *moved.get(&id).filter(|_| is_old).unwrap_or(&id));
            // Only the working tree has the answers of language servers, and they are no change.
            let view = scope.view.without_lsp();
            let sources = match &patched {
                Some(ids) => Vec::from_iter(ids.iter().filter_map(|&id| view.graph().node_with_id(id))),
                None => view.graph().nodes().collect(),
            };
            let edges = sources.into_par_iter().flat_map_iter(|node| node.edges_unordered(Direction::Outgoing));
            let edges = edges.filter(|edge| edge.relation != Relation::Defines);
            let mut keys: Vec<_> = edges
                .map(|e| ((id(e.source), e.relation, id(e.target)), e.line, e.source.index(), e.target.index()))
                .collect();
            keys.par_sort_unstable();
            keys.dedup_by_key(|key| key.0);
            keys
        };
        let keys = [keyed(self.old, true), keyed(self.new, false)];
        [(self.old, 0), (self.new, 1)].map(|(scope, side)| {
            let only = keys[side]
                .par_iter()
                .filter(|key| keys[1 - side].binary_search_by_key(&key.0, |other| other.0).is_err());
            let edges = only.filter_map(|&((_, relation, _), line, source, target)| {
                let mut edges = scope.graph().node(source).edges_unordered(Direction::Outgoing);
                edges.find(|edge| (edge.relation, edge.line, edge.target.index()) == (relation, line, target))
            });
            let mut edges: Vec<_> = edges.collect();
            edges.sort_unstable();
            edges
        })
    }

    /// The only nodes whose edges can differ, if both graphs have one base.
    fn patched_sources(&self, moved: &FxHashMap<SymbolId, SymbolId>) -> FxHashSet<SymbolId> {
        let mut ids =
            FxHashSet::from_iter([self.old, self.new].into_iter().flat_map(|it| it.graph().patched_sources()));
        for (&old, &new) in moved.iter().filter(|(old, new)| old != new) {
            let users =
                self.old.graph().node_with_id(old).into_iter().flat_map(|it| it.edges_unordered(Direction::Incoming));
            ids.extend(users.map(|edge| edge.source.id()).chain([old, new]));
        }
        ids
    }
}

/// The text of `file`. A label outlives its files, but its commit may still hold them.
pub(super) fn text_of(scope: &Scope, file: File<'_>) -> Option<Arc<str>> {
    scope.source(file).or_else(|| {
        let commit = (scope.view.origin() == Origin::Label).then(|| scope.view.commit())??;
        let committed = scope.committed(&commit).ok()?;
        committed.source(committed.graph().file(file.path()).filter(|twin| twin.content() == file.content())?)
    })
}

fn written<'g>(file: File<'g>, text: Option<&str>) -> Vec<Written<'g>> {
    let nodes = Vec::from_iter(file.nodes().filter(|node| node.label() != Label::Module));
    let Some(text) = text else { return nodes.into_iter().map(outline).collect() };
    let lines = Vec::from_iter(text.lines().map(str::trim_end));
    let span = |node: Node<'_>| node.start_line().saturating_sub(1) as usize..lines.len().min(node.end_line() as usize);
    let mut innermost = vec![0; lines.len()];
    for (position, &node) in nodes.iter().enumerate() {
        innermost.get_mut(span(node)).unwrap_or_default().fill(position);
    }
    let describe = |(position, &node): (usize, &Node<'g>)| {
        let first = lines.get(span(node).start).copied().unwrap_or_default();
        let indent = &first[..first.len() - first.trim_start().len()];
        let join = |wanted: &dyn Fn(usize) -> bool| {
            let kept = span(node).filter(|&at| wanted(at) && !lines[at].is_empty());
            String::from_iter(kept.flat_map(|at| [lines[at].strip_prefix(indent).unwrap_or(lines[at]), "\n"]))
        };
        let has_members = node.label().is_type() || node.label() == Label::File;
        Written { node, whole: join(&|_| true), own: join(&|at| !has_members || innermost[at] == position) }
    };
    nodes.iter().enumerate().map(describe).collect()
}

/// What stands in for text that is gone.
fn outline(node: Node<'_>) -> Written<'_> {
    let edges = node.edges_unordered(Direction::Outgoing).filter(|edge| edge.relation != Relation::Defines);
    let used = BTreeSet::from_iter(edges.map(|edge| edge.target.name()));
    let length = node.label().is_function().then(|| node.end_line().saturating_sub(node.start_line()));
    let own = format!("{length:?} {used:?}");
    Written { node, whole: format!("{} {own}", node.signature()), own }
}

/// Moves to `pairs` the symbols whose `key` just one on each side has.
fn pair<'g, K: Hash + Eq>(
    before: &mut Vec<Written<'g>>,
    after: &mut Vec<Written<'g>>,
    pairs: &mut Vec<(Written<'g>, Written<'g>)>,
    key: impl Fn(&Written<'g>) -> K,
) {
    let mut groups = FxHashMap::<K, [Vec<Written<'g>>; 2]>::default();
    for (side, all) in [&mut *before, &mut *after].into_iter().enumerate() {
        all.drain(..).for_each(|written| groups.entry(key(&written)).or_default()[side].push(written));
    }
    for [old, new] in groups.into_values() {
        if (old.len(), new.len()) == (1, 1) {
            pairs.extend(old.into_iter().zip(new));
        } else {
            before.extend(old);
            after.extend(new);
        }
    }
}

fn kind(old: &Written<'_>, new: &Written<'_>) -> Option<ChangeKind> {
    let (was, is) = (old.node, new.node);
    if was.name() != is.name() {
        Some(ChangeKind::Renamed)
    } else if (was.path(), was.qualified_name()) != (is.path(), is.qualified_name()) {
        Some(ChangeKind::Moved)
    } else if was.signature().replace([' ', ','], "") != is.signature().replace([' ', ','], "") {
        Some(ChangeKind::Signature)
    } else {
        (old.own != new.own).then_some(ChangeKind::Body)
    }
}
