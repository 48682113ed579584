//! Which rows of a list are given.

use std::fmt::Display;

use serde::Serialize;

use crate::{Answer, Error, MAX_LIMIT, Scope, params::capped};

/// What an answer may take when no `limit` was given, in bytes of text and of JSON.
pub(crate) const TEXT_BUDGET: usize = 8_000;
pub(crate) const JSON_BUDGET: usize = 14_000;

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

/// How many bytes an answer takes as text, and as JSON.
pub(crate) fn sizes(answer: &(impl Display + Serialize)) -> (usize, usize) {
    (answer.to_string().len(), serde_json::to_vec(answer).map_or(0, |json| json.len()))
}
