//! Two branches that each work, and break together.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    broken::{BrokenCall, Texts, calls_at},
    compare::{ChangeKind, Comparison},
};
use crate::{
    Answer, Error, Query, Resolution, Scope,
    answer::Paging,
    graph::Direction,
    select::owner,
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
        let mut rows = [clashes(&to_ours, &to_theirs), clashes(&to_theirs, &to_ours)].concat();
        rows.sort_by(|a, b| (&a.added_in, &a.call).cmp(&(&b.added_in, &b.call)));
        let mut notices = [to_ours.notices, to_theirs.notices].concat();
        notices.dedup();
        let about = Sides { ours: self.ours.clone(), theirs: self.theirs.clone(), merge_base };
        Ok(paging.answer(&ours, about, notices, &rows, Conflict::clone))
    }
}

/// The calls that `adding` makes anew of what `breaking` has changed.
fn clashes<'g>(adding: &Comparison<'g>, breaking: &Comparison<'g>) -> Vec<Conflict> {
    let (mut before, mut after, mut found) = (Texts::of(adding.old), Texts::of(adding.new), Vec::new());
    for (change, old) in breaking.breaking() {
        // Both sides may have made the same change.
        let Some(kept) = adding.heir(old).filter(|kept| (kept.id(), kept.signature()) == (old.id(), old.signature()))
        else {
            continue;
        };
        let earlier = calls_at(old, Direction::Incoming);
        let earlier = Vec::from_iter(
            earlier
                .iter()
                .map(|edge| (adding.heir(edge.source), before.line(edge.source.file(), edge.line).to_owned())),
        );
        for edge in calls_at(kept, Direction::Incoming).iter().filter(|edge| adding.paths.contains(edge.source.path()))
        {
            let text = after.line(edge.source.file(), edge.line).to_owned();
            if earlier.contains(&(Some(edge.source), text.clone())) {
                continue;
            }
            let new = change.node;
            let is_certain = match change.kind {
                ChangeKind::Signature if !after.is_refused(edge, new) || breaking.has_defaults_elsewhere(new) => {
                    continue;
                }
                ChangeKind::Signature => !after.is_refused(edge, old),
                ChangeKind::Moved if new.qualified_name() == old.qualified_name() => continue,
                // It may still be exported from its old place, or inherited.
                ChangeKind::Moved => false,
                _ => {
                    let overloads = breaking.new.graph().nodes_named(old.name()).into_iter();
                    let mut overloads = overloads.filter(|&other| owner(other) == owner(old));
                    old.overrides(Direction::Outgoing).is_empty()
                        && overloads.all(|other| after.is_refused(edge, other))
                }
            };
            let inferred = !is_certain || edge.resolution == Resolution::Inferred;
            let call = BrokenCall::new(change, edge.source.path(), edge.line, &text, inferred);
            found.push(Conflict { call, added_in: adding.new.branch().into() });
        }
    }
    found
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
