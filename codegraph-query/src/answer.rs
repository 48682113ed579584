//! The shape that every list shares: a page of rows, their total, and what the reader should know.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::{Error, MAX_LIMIT, Scope, params::capped, text::put};

/// What an answer may take when no `limit` was given, in bytes of text and of JSON.
pub(crate) const TEXT_BUDGET: usize = 8_000;
pub(crate) const JSON_BUDGET: usize = 14_000;

/// One page of rows, with what else the operation has to say in `about`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer<Row, About> {
    /// The fields that stand beside `result` in JSON.
    #[serde(flatten)]
    pub about: About,
    /// The rows of this page.
    pub result: Vec<Row>,
    /// How many rows all pages have.
    pub total: usize,
    /// Whether rows follow this page, or a limit on the work may have lost some.
    pub truncated: bool,
    /// The `offset` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// The branch that was read.
    pub branch: String,
    /// What may be missing from the answer, and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
    #[serde(skip)]
    pub(crate) offset: usize,
}

/// Which rows are asked for.
#[derive(Clone, Copy)]
pub(crate) struct Paging {
    pub offset: usize,
    pub limit: usize,
    /// No limit was given, so the page also keeps within the size budgets.
    pub is_default: bool,
}

impl Paging {
    pub fn new(limit: Option<usize>, default: usize, offset: Option<usize>) -> Result<Self, Error> {
        let rows = capped("limit", limit.unwrap_or(default), MAX_LIMIT)?;
        Ok(Self { offset: offset.unwrap_or(0), limit: rows, is_default: limit.is_none() })
    }

    /// The page of `all`. Only its own items are turned into rows.
    pub fn answer<Item, Row: Serialize, About: Serialize>(
        self,
        scope: &Scope,
        about: About,
        notices: Vec<String>,
        all: &[Item],
        row: impl FnMut(&Item) -> Row,
    ) -> Answer<Row, About>
    where
        Answer<Row, About>: Display,
    {
        let mut answer = Answer {
            about,
            result: all.iter().skip(self.offset).take(self.limit).map(row).collect(),
            total: all.len(),
            truncated: false,
            next_offset: None,
            branch: scope.branch().into(),
            notices: notices.into_iter().chain(scope.gaps()).collect(),
            offset: self.offset,
        };
        loop {
            let rows = answer.result.len();
            answer.next_offset = Some(self.offset.saturating_add(rows)).filter(|&next| next < all.len());
            answer.truncated = answer.next_offset.is_some();
            if !self.is_default || rows <= 1 {
                return answer;
            }
            let (text, json) = sizes(&answer);
            if text < TEXT_BUDGET && json < JSON_BUDGET {
                return answer;
            }
            answer.result.truncate((rows * TEXT_BUDGET / text).min(rows * JSON_BUDGET / json).clamp(1, rows - 1));
        }
    }
}

impl<Row, About> Answer<Row, About> {
    /// The last lines of every answer's text: where the page stands, and the notices.
    pub(crate) fn write_end(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_end_after(f, self.result.len())
    }

    /// The same, for a text that shows only the first `rows` of the page.
    pub(crate) fn write_end_after(&self, f: &mut impl fmt::Write, rows: usize) -> fmt::Result {
        let (first, last) = (self.offset.saturating_add(1), self.offset.saturating_add(rows));
        match Some(last).filter(|&next| next < self.total) {
            Some(next) => put!(f, "Rows {first}-{last} of {}; offset {next} gives the next", self.total)?,
            None if self.offset == 0 => {}
            None if self.result.is_empty() => put!(f, "Offset {} is past all {} rows", self.offset, self.total)?,
            None => put!(f, "Rows {first}-{last} of {}", self.total)?,
        }
        self.notices.iter().try_for_each(|notice| put!(f, "{notice}"))
    }
}

/// How many bytes an answer takes as text, and as JSON.
pub(crate) fn sizes(answer: &(impl Display + Serialize)) -> (usize, usize) {
    (answer.to_string().len(), serde_json::to_vec(answer).map_or(0, |json| json.len()))
}
