//! Symbols by the words of their names.

use std::{cmp::Reverse, fmt};

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::links::called_name;
use crate::{
    Answer, Error, Label, Query, Scope, Symbol,
    answer::Paging,
    graph::{Direction::Incoming, Node},
    params::trimmed,
    select::{letters, owner},
    text::{counted, excerpt, put},
};

const MAX_TERMS: usize = 16;
/// How many of the best matches are ranked again by how much they are used.
const RERANKED: usize = 200;

/// Asks for the symbols and files whose names hold some words, best first.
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
}

impl Query for Search {
    type Answer = Answer<Hit, Searched>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let paging = Paging::new(self.limit, 20, self.offset)?;
        let (text, matches) = match (&self.query, &self.prefix) {
            (Some(query), None) => {
                let query = trimmed("query", query)?;
                let terms = Terms::new(query);
                (query, Vec::from_iter(scope.graph().nodes().filter_map(|node| Some((terms.score(node)?, node)))))
            }
            (None, Some(prefix)) => {
                let prefix = trimmed("prefix", prefix)?;
                let share = |node: Node<'_>| 600 + 400 * prefix.len() / node.name().len().max(1);
                (prefix, scope.graph().nodes_with_prefix(prefix).map(|node| (share(node), node)).collect())
            }
            _ => return Err(Error::Invalid("give either `query` or `prefix`".into())),
        };
        scope.control().check()?;
        let ranked = rank(matches);
        Ok(paging.answer(scope, Searched { query: text.into() }, Vec::new(), &ranked, |&(Reverse(score), node)| Hit {
            symbol: node.into(),
            file_id: node.file().node().unwrap_or(node).id().0,
            score: score as f64 / 1000.0,
            snippet: excerpt(
                if node.signature().is_empty() { node.qualified_name() } else { node.signature() },
                "",
                160,
            ),
        }))
    }
}

/// Orders matches by their score, in thousandths, and by what kind of symbol they are.
fn rank(matches: Vec<(usize, Node<'_>)>) -> Vec<(Reverse<usize>, Node<'_>)> {
    let weight = |node: Node<'_>| {
        let kind = match node.label() {
            label if label.is_type() => 100,
            Label::Function | Label::Method => 96,
            Label::Macro | Label::Variable | Label::File => 88,
            _ => 82,
        };
        if node.is_test() { kind * 6 / 10 } else { kind }
    };
    let mut ranked =
        Vec::from_iter(matches.into_iter().map(|(score, node)| (Reverse(score * weight(node) / 100), node)));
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
        *score += 12 * (node.edges_unordered(Incoming).take(255).count() + 1).ilog2() as usize;
    }
    ranked[..best].sort_unstable();
    ranked
}

/// The words of a query, each with its set of letters.
struct Terms<'a> {
    query: &'a str,
    terms: Vec<(&'a str, u32)>,
}

impl<'a> Terms<'a> {
    fn new(query: &'a str) -> Self {
        Self { query, terms: words(query).take(MAX_TERMS).map(|word| (word, letters(word))).collect() }
    }

    /// In thousandths. The name must hold a term, and at least half of the terms must be in it, its owner or its path.
    fn score(&self, node: Node<'_>) -> Option<usize> {
        let name = node.name();
        let present = letters(name);
        let in_name = |&(term, letters): &(&str, u32)| letters & !present == 0 && contains(name, term);
        if !self.terms.iter().any(in_name) {
            return (name == self.query).then_some(1000);
        }
        let (mut points, mut found, mut covered) = (0, 0, 0);
        for entry @ &(term, _) in &self.terms {
            let own = if in_name(entry) { fit(name, term) } else { 0 };
            covered += if own > 0 { term.len() } else { 0 };
            let best = match own {
                0 if contains(owner(node), term) => 60,
                0 if contains(node.path(), term) => 40,
                own => own,
            };
            points += best;
            found += usize::from(best > 0);
        }
        if covered == 0 || found * 2 < self.terms.len() {
            return None;
        }
        let length = name.bytes().filter(|&byte| byte != b'_').count().max(1);
        let is_spelt_out =
            name == self.query || self.query.ends_with(name) && node.qualified_name().ends_with(self.query);
        let whole = if is_spelt_out { 300 } else { 0 };
        Some(7 * points / self.terms.len() + 300 * covered.min(length) / length + whole)
    }
}

/// How well `term`, which is somewhere in `name`, fits its words, out of 100.
fn fit(name: &str, term: &str) -> usize {
    let of_word = |word: &str| {
        let start = word.as_ptr().addr() - name.as_ptr().addr();
        let is_there = name.get(start..start + term.len()).is_some_and(|part| part.eq_ignore_ascii_case(term));
        // `hashmap` covers two words of `HashMap`.
        is_there.then_some(if term.len() >= word.len() { 100 } else { 70 })
    };
    words(name).filter_map(of_word).max().unwrap_or(if term.len() >= 3 { 40 } else { 0 })
}

/// Whether `text` holds `term`, which is not empty, ignoring ASCII case.
fn contains(text: &str, term: &str) -> bool {
    text.as_bytes().windows(term.len()).any(|part| part.eq_ignore_ascii_case(term.as_bytes()))
}

/// The words of `snake_case`, `camelCase` and `HTTPServer`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let bytes = rest.as_bytes();
            let starts_word = |&at: &usize| {
                bytes[at].is_ascii_uppercase()
                    && (!bytes[at - 1].is_ascii_uppercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
            };
            let word;
            (word, rest) = rest.split_at((1..bytes.len()).find(starts_word).unwrap_or(bytes.len()));
            (!word.is_empty()).then_some(word)
        })
    })
}

impl fmt::Display for Answer<Hit, Searched> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        put!(f, "{} for `{}`  [{}]", counted(self.total, "result"), self.about.query, self.branch)?;
        self.result.iter().try_for_each(|hit| put!(f, "{} {}", hit.symbol.label, hit.symbol))?;
        self.write_end(f)
    }
}
