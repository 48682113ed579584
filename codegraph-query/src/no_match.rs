//! The result of a selector that names no symbol, or several.

use std::fmt;

use serde::Serialize;

use crate::{
    Answer, Symbol,
    text::{counted, put},
};

/// A selector that names no symbol, or several. In JSON it has the shape of an empty list.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NoMatch {
    /// What was asked for.
    pub selector: String,
    /// The first of the symbols that it could mean.
    pub candidates: Vec<Candidate>,
    /// How many it could mean.
    pub candidates_total: usize,
    /// When it means none: selectors of symbols with near names, the nearest first.
    pub suggestions: Vec<String>,
    /// The branch that was read, and the notices.
    #[serde(flatten)]
    pub empty: Answer<(), ()>,
}

/// A symbol with a selector that names it alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The symbol.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// The selector.
    pub selector: String,
}

impl NoMatch {
    /// For use inside an answer that has the notices itself.
    pub(crate) fn without_notices(mut self) -> Self {
        self.empty.notices.clear();
        self
    }

    /// A copy with at most `rows` candidates or suggestions.
    pub(crate) fn cut_to(&self, rows: usize) -> Self {
        let mut cut = self.clone();
        cut.candidates.truncate(rows);
        cut.suggestions.truncate(rows);
        cut
    }
}

impl fmt::Display for Answer<(), ()> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_end(f)
    }
}

impl fmt::Display for NoMatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (selector, branch) = (&self.selector, &self.empty.branch);
        match self.candidates_total {
            0 => put!(f, "No symbol or file matches `{selector}`  [{branch}]")?,
            total => {
                put!(f, "`{selector}` matches {}; ask again with one of these  [{branch}]", counted(total, "symbol"))?
            }
        }
        for Candidate { symbol, selector } in &self.candidates {
            put!(f, "  {selector}  {} {}:{}", symbol.label, symbol.file, symbol.line)?;
        }
        if !self.suggestions.is_empty() {
            put!(f, "Near names:")?;
        }
        self.suggestions.iter().try_for_each(|name| put!(f, "  {name}"))?;
        self.empty.fmt(f)
    }
}
