//! The answer to a query, and its text.

use std::fmt;

use serde::Serialize;

use super::Value;
use crate::{
    Answer, Harmless,
    paging::TEXT_BUDGET,
    text::{counted, put},
};

/// A column is padded to at most this many characters, so that one long cell does not widen every row.
const WIDEST_PADDED: usize = 64;

/// The rows of a query, each with one value for each column.
pub type Table = Answer<Vec<Value>, Columns>;

/// What stands beside the rows of a query.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Columns {
    /// Their names, as `RETURN` gives them.
    pub columns: Vec<String>,
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        put!(f, "{}  [{}]", counted(self.total, "row"), self.branch)?;
        let mut lines = vec![Vec::from_iter(self.about.columns.iter().map(cell))];
        lines.extend(self.result.iter().map(|row| row.iter().map(cell).collect()));
        let width = |column: usize| {
            let widths = lines.iter().filter_map(|line| line.get(column)).map(|cell| cell.chars().count());
            widths.max().unwrap_or(0).min(WIDEST_PADDED)
        };
        let widths = Vec::from_iter((0..self.about.columns.len()).map(width));
        for line in lines.iter().filter(|_| !self.result.is_empty()) {
            let cells = line.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}"));
            writeln!(f, "{}", Vec::from_iter(cells).join("  ").trim_end())?;
        }
        self.write_end(f)
    }
}

fn cell(value: &impl fmt::Display) -> String {
    let text = Harmless(value).to_string();
    match text.len() {
        0 => "\"\"".into(),
        1..=TEXT_BUDGET => text,
        _ => format!("{}…", &text[..text.floor_char_boundary(TEXT_BUDGET)]),
    }
}
