//! Symbols by the words of their names, docs and paths.

mod scan;
mod terms;

use std::{cmp::Reverse, fmt};

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::links::called_name;
use crate::{
    Answer, Error, Label, Query, Scope, Symbol,
    graph::{Direction::Incoming, Node},
    paging::Paging,
    params::trimmed,
    text::{counted, excerpt, optional, put, summary},
};

/// How many of the best matches are ranked again by how much they are used.
const RERANKED: usize = 200;

/// Asks for the symbols and files whose names, docs or paths hold some words, best first.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    /// Words or identifiers, such as `parse config` or `ConfigParser`.
    pub query: Option<String>,
    /// The start of a name, in place of `query`.
    pub prefix: Option<String>,
    /// Most rows; 20 by default.
    pub limit: Option<usize>,
    /// Rows to skip.
    pub offset: Option<usize>,
}

impl Search {
    /// Asks for `query`, with the defaults.
    pub fn new(query: impl Into<String>) -> Self {
        Self { query: Some(query.into()), ..Self::default() }
    }
}

/// What was searched for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Searched {
    /// The words, or the prefix.
    pub query: String,
}

/// A symbol that a search found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// The symbol.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// The id of its file.
    pub file_id: u64,
    /// Higher is better. It compares only within one search.
    pub score: f64,
    /// Its declaration on one line.
    pub snippet: String,
    /// The start of its documentation, on one line.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub doc: String,
}

impl Query for Search {
    type Answer = Answer<Hit, Searched>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let paging = Paging::new(self.limit, 20, self.offset)?;
        let mut notices = Vec::new();
        let (text, matches) = match (&self.query, &self.prefix) {
            (Some(query), None) => {
                let query = trimmed("query", query)?;
                let scan::Matches { scored, mistyped } = scan::matches(scope.graph(), query);
                let mistyped = mistyped.iter().map(|term| format!("Nothing has `{term}`, so near spellings count"));
                notices.extend(mistyped);
                (query, scored)
            }
            (None, Some(prefix)) => {
                let prefix = trimmed("prefix", prefix)?;
                let share = |node: Node<'_>| 0.6 + 0.4 * prefix.len() as f64 / node.name().len().max(1) as f64;
                (prefix, scope.graph().nodes_with_prefix(prefix).map(|node| (share(node), node)).collect())
            }
            _ => return Err(Error::Invalid("give either `query` or `prefix`".into())),
        };
        scope.control().check()?;
        let ranked = rank(text, matches);
        Ok(paging.answer(scope, Searched { query: text.into() }, notices, &ranked, |&(Reverse(score), node)| Hit {
            doc: summary(node.doc(), 80),
            symbol: node.into(),
            file_id: node.file().node().unwrap_or(node).id().0,
            score: f64::from(score) / 1000.0,
            snippet: excerpt(
                if node.signature().is_empty() { node.qualified_name() } else { node.signature() },
                "",
                160,
            ),
        }))
    }
}

/// Orders matches by how well they fit, what kind of symbol they are and how much they are used. Scores are in
/// thousandths.
fn rank<'g>(query: &str, matches: Vec<(f64, Node<'g>)>) -> Vec<(Reverse<u32>, Node<'g>)> {
    let is_lower_case = !query.contains(char::is_uppercase);
    let weight = |node: Node<'_>| {
        let kind = match node.label() {
            label if label.is_type() => 1.0,
            Label::Function => 0.98,
            Label::Method => 0.94,
            Label::Macro | Label::Variable | Label::File => 0.85,
            _ => 0.8,
        };
        // A query in lower case says nothing of case.
        let is_spelt_out = query.ends_with(node.name()) && node.qualified_name().ends_with(query)
            || is_lower_case && query.eq_ignore_ascii_case(node.name());
        kind * if is_spelt_out { 1.25 } else { 1.0 } * if node.is_test() { 0.6 } else { 1.0 }
    };
    let scored = matches.into_iter().map(|(fit, node)| (Reverse((1000.0 * fit * weight(node)) as u32), node));
    let mut ranked = Vec::from_iter(scored);
    ranked.sort_unstable();
    // A namespace has a node in each file that opens it, and constructors would repeat their class.
    let mut modules = FxHashSet::default();
    ranked.retain(|&(_, node)| match node.label() {
        Label::Module => modules.insert(node.qualified_name()),
        Label::Constructor => node.name() != called_name(node),
        _ => true,
    });

    let best = ranked.len().min(RERANKED);
    for (Reverse(score), node) in &mut ranked[..best] {
        *score += *score * (node.edges_unordered(Incoming).take(128).count().max(1).ilog2()) / 40;
    }
    ranked[..best].sort_unstable();
    ranked
}

impl fmt::Display for Answer<Hit, Searched> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        put!(f, "{} for `{}`  [{}]", counted(self.total, "result"), self.about.query, self.branch)?;
        for Hit { symbol, doc, .. } in &self.result {
            put!(f, "{} {symbol}{}", symbol.label, optional("  ", Some(doc).filter(|doc| !doc.is_empty())))?;
        }
        self.write_end(f)
    }
}
