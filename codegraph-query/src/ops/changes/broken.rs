//! The uses that a change leaves without a target that takes them.

use std::collections::{BTreeMap, BTreeSet};

use codegraph_index::{Binding, Use, Verdict, build::FileUses};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::compare::{Change, ChangeKind, Comparison};
use crate::{
    Error, Label, Origin, Relation, Resolution, Scope,
    conventions::family,
    graph::{Coverage, Direction, Node},
    ops::links::called_name,
    project::Lines,
    symbol::short_name,
    text::{by_name, excerpt, optional},
};

/// The notice for a comparison with `sides` for which [`uses_in`] gives nothing. Without a label that is an error, so
/// that no gate passes unchecked.
pub(super) fn unchecked(sides: [&Scope; 2]) -> Result<String, Error> {
    match sides.iter().any(|side| side.view.origin() == Origin::Label) {
        true => Ok("Calls were not checked: the label has no facts, as when another version stored it".into()),
        false => {
            Err(Error::Invalid("the index has lost facts; `cgraph index --full` restores those of a branch".into()))
        }
    }
}

/// A call whose target is gone or no longer takes its arguments, or another use of something that is gone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct BrokenCall {
    /// Whether this is only likely.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inferred: bool,
    /// The path of the call.
    pub file: String,
    /// Its line.
    pub line: u32,
    /// The text of that line.
    pub text: String,
    /// The name that its target had.
    pub name: String,
    /// `CALLS`, `IMPORTS` or `REFERENCES`.
    #[serde(serialize_with = "by_name")]
    pub relation: Relation,
    /// What happened to the target.
    pub change: ChangeKind,
    /// The target's new name, place or signature.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
}

impl BrokenCall {
    fn new<'g>(lines: &mut Lines<'g>, Breach { at, change, inferred }: Breach<'_, 'g>) -> Self {
        let name = change.old.unwrap_or(change.node).name();
        let now = change.current().map(|new| match change.kind {
            ChangeKind::Renamed => short_name(new).into(),
            ChangeKind::Moved => crate::Symbol::from(new).to_string(),
            _ => excerpt(new.signature(), "", 160),
        });
        Self {
            inferred,
            file: at.user.path().into(),
            line: at.line,
            text: lines.excerpt(at.user.file(), at.line, name),
            relation: at.relation,
            name: name.into(),
            change: change.kind,
            now,
        }
    }

    /// What happened to its target, in words.
    pub(super) fn cause(&self) -> String {
        let verb = if self.change == ChangeKind::Signature { "re-signed".into() } else { self.change.to_string() };
        let mark = if self.inferred { " [inferred]" } else { "" };
        format!("{} was {verb}{}{mark}", self.name, optional(", now ", self.now.as_ref()))
    }
}

/// A use, with the change that breaks it.
#[derive(Clone, Copy)]
pub(super) struct Breach<'a, 'g> {
    pub at: &'a Use<'g>,
    pub change: &'a Change<'g>,
    pub inferred: bool,
}

/// One row for each line and name of `scope`, the certain ones first.
pub(super) fn rows<'g>(scope: &'g Scope, mut breaches: Vec<Breach<'_, 'g>>) -> Vec<BrokenCall> {
    // An import says nothing new where a use of what it brings is listed.
    let used = breaches.iter().filter(|breach| breach.at.relation != Relation::Imports);
    let used = FxHashSet::from_iter(used.flat_map(|Breach { at, change, .. }| {
        [change.old, change.old.and_then(|old| old.file().node())].map(|old| (at.user.path(), old))
    }));
    breaches.retain(|it| it.at.relation != Relation::Imports || !used.contains(&(it.at.user.path(), it.change.old)));
    let mut lines = scope.lines();
    let mut rows = Vec::from_iter(breaches.into_iter().map(|breach| BrokenCall::new(&mut lines, breach)));
    rows.sort();
    let mut seen = FxHashSet::default();
    rows.retain(|row| seen.insert((row.file.clone(), row.line, row.name.clone())));
    rows
}

/// The uses in those of `paths` that `scope` has.
pub(super) fn uses_in<'g>(scope: &'g Scope, paths: &BTreeSet<&str>) -> Option<BTreeMap<&'g str, FileUses<'g>>> {
    let files = Vec::from_iter(paths.iter().filter_map(|path| scope.graph().file(path)));
    let uses = scope.project.workspace.uses(&scope.view, &files)?;
    Some(files.iter().map(|file| file.path()).zip(uses).collect())
}

/// The files that use `node` or import its file.
fn users(node: Node<'_>) -> impl Iterator<Item = &str> {
    let edges = [node].into_iter().chain(node.file().node()).flat_map(|it| it.edges_unordered(Direction::Incoming));
    edges.filter(|edge| edge.relation != Relation::Defines).map(|edge| edge.source.path())
}

impl<'g> Comparison<'g> {
    /// The changes after which a use may no longer work, each with the symbol as it was.
    pub fn breaking(&self) -> impl Iterator<Item = (&Change<'g>, Node<'g>)> {
        let breaking = self.changes.iter().filter(|change| change.kind < ChangeKind::Body);
        breaking.filter_map(|change| Some((change, change.old?)))
    }

    /// The uses in the new state that a change has broken; nothing if they cannot be checked.
    pub fn broken_calls(&self) -> Option<Vec<BrokenCall>> {
        let by_old = FxHashMap::from_iter(self.breaking().map(|(change, old)| (old, change)));
        let by_new = FxHashMap::from_iter(self.breaking().filter_map(|(change, _)| Some((change.current()?, change))));
        let gone = self.breaking().filter(|(change, _)| change.kind != ChangeKind::Signature);
        let by_name = FxHashMap::from_iter(gone.map(|(change, old)| ((family(old), called_name(old)), change)));
        let mut paths = BTreeSet::from_iter(by_old.keys().chain(by_new.keys()).flat_map(|&node| users(node)));
        paths.extend(self.paths.iter().filter(|_| !by_old.is_empty()));
        let (before, after) = (uses_in(self.old, &paths)?, uses_in(self.new, &paths)?);

        let mut earlier = FxHashMap::<_, Vec<_>>::default();
        for was in before.values().flat_map(|file| &file.uses) {
            earlier.entry((self.heir(was.user), was.relation, was.spelling)).or_default().push(was);
        }
        let mut breaches = Vec::new();
        for (path, file) in &after {
            let known = before.get(path).map_or(&[][..], |was| &was.blanket_imports);
            let imports_more = file.blanket_imports.iter().any(|import| !known.contains(import));
            breaches.extend(file.uses.iter().filter_map(|at| {
                let alike = earlier.get(&(Some(at.user), at.relation, at.spelling)).map_or(&[][..], Vec::as_slice);
                let reached = |was: &&'_ Use<'g>| was.targets.iter().find_map(|target| by_old.get(target).copied());
                let (change, is_certain) = match alike.iter().find_map(|was| Some((*was, reached(was)?))) {
                    Some(_) if at.binding == Binding::Unknown && !self.new.graph().nodes_named(&at.name).is_empty() => {
                        return None;
                    }
                    Some((was, change)) => (change, worsened(was, at, change, imports_more)?),
                    None if at.verdict == Verdict::Refused => {
                        (*at.targets.iter().find_map(|target| by_new.get(target))?, is_exact(at))
                    }
                    None if alike.is_empty() && at.binding == Binding::Absent => {
                        (*by_name.get(&(family(at.user), at.name.as_str()))?, true)
                    }
                    None => return None,
                };
                Some(Breach { at, change, inferred: !is_certain || self.may_be_unparsed(change) })
            }));
        }
        Some(rows(self.new, breaches))
    }

    /// Whether a symbol may only seem gone, because its file is no longer understood.
    fn may_be_unparsed(&self, change: &Change<'g>) -> bool {
        let is_partial =
            |scope: &Scope| scope.graph().file(change.node.path()).map(|it| it.coverage()) == Some(Coverage::Partial);
        change.kind == ChangeKind::Removed && is_partial(self.new) && !is_partial(self.old)
    }
}

pub(super) fn is_exact(at: &Use<'_>) -> bool {
    at.binding == Binding::Found(Resolution::Exact)
}

/// If the use that `was` no longer works as it `is`, whether that is certain.
fn worsened(was: &Use<'_>, is: &Use<'_>, change: &Change<'_>, imports_more: bool) -> Option<bool> {
    let old = change.old?;
    let is_certain = match is.binding {
        Binding::Found(_) if is.verdict > was.verdict => is.verdict == Verdict::Refused && is_exact(is),
        // A library's base class, or an annotation, may supply a constructor.
        Binding::Found(_) => {
            let lacks_constructor = old.label() == Label::Constructor
                && !is.targets.is_empty()
                && is.targets.iter().all(|target| target.label().is_type() && !target.is_decorated())
                && is.arguments.as_ref().is_some_and(|arguments| !arguments.is_empty());
            lacks_constructor.then_some(false)?
        }
        Binding::Absent => true,
        Binding::Foreign if is.import.is_some() && is.import != was.import => return None,
        Binding::Foreign => !imports_more,
        Binding::MaybeInherited if old.overrides_library() => return None,
        Binding::MaybeInherited => false,
        // A receiver that has lost its type is reported where that type is named.
        Binding::Unknown if is_exact(was) => return None,
        Binding::Unknown => false,
    };
    Some(is_certain && is_exact(was))
}
