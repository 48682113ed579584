//! The shape that every list shares: a page of rows, their total, and what the reader should know.

use std::fmt;

use serde::Serialize;

use crate::text::put;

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
