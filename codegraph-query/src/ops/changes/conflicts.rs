//! Two branches that each work, and break together.

use std::fmt;

use codegraph_index::Verdict;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    broken::{Breach, BrokenCall, is_exact, rows, unchecked, uses_in},
    compare::{Change, ChangeKind, Comparison},
};
use crate::{
    Answer, Error, Label, Query, Relation, Scope,
    conventions::family,
    graph::{Direction, Node},
    paging::Paging,
    text::{counted, put},
};

/// Asks for the calls that one ref has added, since the two parted, to what the other has removed, renamed or re-signed.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Conflicts {
    /// A branch, tag or commit.
    pub ours: String,
    /// The one to be merged with it.
    pub theirs: String,
    /// Most rows; 50 by default.
    pub limit: Option<usize>,
    /// Rows to skip.
    pub offset: Option<usize>,
}

impl Conflicts {
    /// Asks about merging two refs.
    pub fn between(ours: impl Into<String>, theirs: impl Into<String>) -> Self {
        Self { ours: ours.into(), theirs: theirs.into(), ..Self::default() }
    }
}

/// The states that were compared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sides {
    /// One ref.
    pub ours: String,
    /// The other.
    pub theirs: String,
    /// The commit at which they parted.
    pub merge_base: String,
}

/// A call that would be broken after the merge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Conflict {
    /// The call, with what the other ref did to its target.
    #[serde(flatten)]
    pub call: BrokenCall,
    /// The ref that added the call, and whose line is given.
    pub added_in: String,
}

impl Query for Conflicts {
    type Answer = Answer<Conflict, Sides>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let paging = Paging::new(self.limit, 50, self.offset)?;
        let (ours, theirs) = (scope.committed(&self.ours)?, scope.committed(&self.theirs)?);
        let merge_base = scope.project.workspace.merge_base(&ours.view, &theirs.view)?;
        let base = scope.committed(&merge_base)?;
        let (to_ours, to_theirs) = (Comparison::new(&base, &ours)?, Comparison::new(&base, &theirs)?);
        let found = clashes(&to_ours, &to_theirs).zip(clashes(&to_theirs, &to_ours));
        let unchecked = Vec::from_iter(found.is_none().then(|| unchecked([&ours, &theirs])).transpose()?);
        let mut rows = found.map(|(one, other)| [one, other].concat()).unwrap_or_default();
        rows.sort_by(|a, b| (&a.added_in, &a.call).cmp(&(&b.added_in, &b.call)));
        let mut notices = [to_ours.notices, to_theirs.notices, unchecked].concat();
        notices.dedup();
        let about = Sides { ours: self.ours.clone(), theirs: self.theirs.clone(), merge_base };
        Ok(paging.answer(&ours, about, notices, &rows, Conflict::clone))
    }
}

/// The uses that `adding` makes anew of what `breaking` has changed; nothing if they cannot be checked.
fn clashes<'g>(adding: &Comparison<'g>, breaking: &Comparison<'g>) -> Option<Vec<Conflict>> {
    let kept = FxHashMap::from_iter(breaking.breaking().filter_map(|(change, old)| {
        // Both sides may have made the same change.
        let kept = adding.heir(old).filter(|kept| (kept.id(), kept.signature()) == (old.id(), old.signature()))?;
        Some((kept, change))
    }));
    if kept.is_empty() {
        return Some(Vec::new());
    }
    let (before, after) = (uses_in(adding.old, &adding.paths)?, uses_in(adding.new, &adding.paths)?);
    let (mut old_lines, mut new_lines) = (adding.old.lines(), adding.new.lines());
    let earlier =
        FxHashSet::from_iter(before.values().flat_map(|file| &file.uses).map(|was| {
            (adding.heir(was.user), was.spelling, old_lines.line(was.user.file(), was.line).trim().to_owned())
        }));
    let added = after.values().flat_map(|file| &file.uses).filter_map(|at| {
        let change = *at.targets.iter().find_map(|target| kept.get(target))?;
        let text = new_lines.line(at.user.file(), at.line).trim().to_owned();
        (!earlier.contains(&(Some(at.user), at.spelling, text))).then(|| (at, change, successors(breaking, change)))
    });
    let added = Vec::from_iter(added);
    let calls = added.iter().flat_map(|(at, _, left)| left.iter().filter_map(|&it| Some((it, at.arguments.as_ref()?))));
    let workspace = &breaking.new.project.workspace;
    let mut verdicts = workspace.verdicts(&breaking.new.view, &Vec::from_iter(calls))?.into_iter();

    let breaches = added.iter().filter_map(|&(at, change, ref left)| {
        let verdict = verdicts.by_ref().take(at.arguments.as_ref().map_or(0, |_| left.len())).min().unwrap_or_default();
        let old = change.old?;
        let is_certain = match change.kind {
            _ if !left.is_empty() && verdict > at.verdict => verdict == Verdict::Refused,
            // Another overload takes as many arguments, but their types cannot be checked across states.
            ChangeKind::Removed if !left.is_empty() && at.relation == Relation::Calls => false,
            _ if !left.is_empty() => return None,
            // It may still be exported from its old place, or inherited.
            ChangeKind::Moved => old.label() == Label::File,
            // A twin for another platform may take the call over.
            _ if family(old) == "c" && old.is_public() && twins(breaking, old).next().is_some() => return None,
            _ => old.overrides(Direction::Outgoing).is_empty() && !old.overrides_library(),
        };
        Some(Breach { at, change, inferred: !is_certain || !is_exact(at) })
    });
    let rows = rows(adding.new, breaches.collect());
    Some(rows.into_iter().map(|call| Conflict { call, added_in: adding.new.branch().into() }).collect())
}

/// What has the qualified name of `old` in the new state.
fn twins<'g>(breaking: &Comparison<'g>, old: Node<'g>) -> impl Iterator<Item = Node<'g>> {
    breaking
        .new
        .graph()
        .nodes_named(old.name())
        .into_iter()
        .filter(move |it| it.qualified_name() == old.qualified_name())
}

/// What stands in the place of the changed symbol after `change`.
fn successors<'g>(breaking: &Comparison<'g>, change: &Change<'g>) -> Vec<Node<'g>> {
    let old = change.old.unwrap_or(change.node);
    twins(breaking, old).filter(|it| it.path() == old.path() || Some(*it) == change.current()).collect()
}

impl fmt::Display for Answer<Conflict, Sides> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Sides { ours, theirs, merge_base } = &self.about;
        put!(f, "{} between {ours} and {theirs}, which parted at {merge_base:.10}", counted(self.total, "conflict"))?;
        for Conflict { call, added_in } in &self.result {
            put!(f, "{added_in} adds {}:{}: {}", call.file, call.line, call.text)?;
            put!(f, "  but in {} {}", if added_in == ours { theirs } else { ours }, call.cause())?;
        }
        self.write_end(f)
    }
}
