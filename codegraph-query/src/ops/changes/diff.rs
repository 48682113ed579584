//! What differs between two states, by symbol and by edge.

use std::{collections::BTreeMap, fmt};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::compare::{Change, ChangeKind, Comparison};
use crate::{
    Answer, Error, Query, Relation, Scope, Symbol,
    paging::Paging,
    symbol::short_name,
    text::{by_name, counted, optional, put},
};

/// Asks what changed between two refs or labels. A ref means its commit, even if it is checked out.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Diff {
    /// The earlier ref or label.
    pub base: String,
    /// The later one; the working tree by default.
    pub head: Option<String>,
    /// Most rows, and most edges; 50 and 20 by default.
    pub limit: Option<usize>,
    /// Rows and edges to skip.
    pub offset: Option<usize>,
}

impl Diff {
    /// Asks what changed since `base`.
    pub fn since(base: impl Into<String>) -> Self {
        Self { base: base.into(), ..Self::default() }
    }
}

/// What stands beside a list of changed symbols.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DiffSummary {
    /// The earlier state. The answer's `branch` is the later one.
    pub base: String,
    /// How many symbols of all pages changed in each way.
    pub counts: BTreeMap<ChangeKind, usize>,
    /// A page of the edges that only one state has.
    pub edges: Vec<EdgeChange>,
    /// How many there are.
    pub edges_total: usize,
}

/// A symbol that differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Changed {
    /// The symbol as it is now, or as it was if it is gone.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// How it differs.
    pub change: ChangeKind,
    /// Its earlier name, place or signature, if that is what differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
}

/// An edge that only one state has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EdgeChange {
    /// `Added` or `Removed`.
    pub change: ChangeKind,
    /// Its relation.
    #[serde(serialize_with = "by_name")]
    pub relation: Relation,
    /// The short name of the user.
    pub source: String,
    /// The short name of what is used.
    pub target: String,
    /// The user's path.
    pub file: String,
    /// The line of its first use, in the state that has it.
    pub line: u32,
}

impl Changed {
    pub(super) fn new(change: &Change<'_>) -> Self {
        let was = change.old.and_then(|old| match change.kind {
            ChangeKind::Renamed => Some(old.name().into()),
            ChangeKind::Moved => Some(Symbol::from(old).to_string()),
            ChangeKind::Signature => Some(old.signature().into()),
            _ => None,
        });
        Self { symbol: change.node.into(), change: change.kind, was }
    }
}

impl Query for Diff {
    type Answer = Answer<Changed, DiffSummary>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let paging = Paging::new(self.limit, 50, self.offset)?;
        let old = scope.committed(&self.base)?;
        let new = self.head.as_deref().map_or_else(|| Ok(scope.clone()), |head| scope.committed(head))?;
        let comparison = Comparison::new(&old, &new)?;
        let [removed, added] = comparison.edges();
        let edges = removed
            .iter()
            .map(|edge| (ChangeKind::Removed, edge))
            .chain(added.iter().map(|edge| (ChangeKind::Added, edge)));
        let edges = edges.skip(paging.offset).take(if paging.is_default { 20 } else { paging.limit });
        let edges = edges.map(|(change, edge)| EdgeChange {
            change,
            relation: edge.relation,
            source: short_name(edge.source).into(),
            target: short_name(edge.target).into(),
            file: edge.source.path().into(),
            line: edge.line,
        });
        let mut counts = BTreeMap::new();
        comparison.changes.iter().for_each(|change| *counts.entry(change.kind).or_default() += 1);
        let about = DiffSummary {
            base: self.base.clone(),
            counts,
            edges: edges.collect(),
            edges_total: removed.len() + added.len(),
        };
        Ok(paging.answer(&new, about, comparison.notices.clone(), &comparison.changes, Changed::new))
    }
}

impl fmt::Display for Answer<Changed, DiffSummary> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let about = &self.about;
        let counts = Vec::from_iter(about.counts.iter().map(|(kind, count)| format!("{count} {kind}")));
        let counts = optional(": ", (self.total > 0).then(|| counts.join(", ")));
        put!(f, "{} changed from {} to {}{counts}", counted(self.total, "symbol"), about.base, self.branch)?;
        for file in self.result.chunk_by(|a, b| a.symbol.file == b.symbol.file) {
            put!(f, "{}", file[0].symbol.file)?;
            for Changed { symbol, change, was } in file {
                put!(f, "  {} {}: {change}{}", symbol.line, symbol.title(), optional(", was ", was.as_ref()))?;
            }
        }
        if about.edges_total > 0 {
            let shown = (about.edges.len() < about.edges_total).then(|| format!("{} shown", about.edges.len()));
            put!(f, "{} changed{}", counted(about.edges_total, "edge"), optional("; ", shown))?;
        }
        for EdgeChange { change, relation, source, target, file, line } in &about.edges {
            let sign = if *change == ChangeKind::Added { '+' } else { '-' };
            put!(f, "  {sign} {source} {} {target}  {file}:{line}", relation.as_str().to_ascii_lowercase())?;
        }
        self.write_end(f)
    }
}
