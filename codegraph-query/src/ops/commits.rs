//! A project's commits, and the names of its states.

use std::fmt;

use codegraph_index::LoggedCommit;
use serde::{Deserialize, Serialize};

use crate::{Answer, Error, IndexError, MAX_LIMIT, Project, Query, Scope, paging::Paging, text::put};

/// Asks for the commits that lead to a state, newest first.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Commits {
    /// Most rows; 500 by default.
    pub limit: Option<usize>,
    /// Rows to skip.
    pub offset: Option<usize>,
}

/// One commit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Commit {
    /// Its id.
    pub hash: String,
    /// When it was written, in seconds since 1970.
    pub date: i64,
    /// Its author's name.
    pub author: String,
    /// Its whole message.
    pub message: String,
}

impl Query for Commits {
    type Answer = Answer<Commit, ()>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let Paging { offset, limit, .. } = Paging::new(self.limit, MAX_LIMIT, self.offset)?;
        let ((total, commits), notices) = match scope.project.workspace.commits(&scope.view, offset, limit) {
            Err(cause @ (IndexError::NoCommit | IndexError::NoRepository)) => {
                (Default::default(), vec![format!("No history: {cause}")])
            }
            listed => (listed?, Vec::new()),
        };
        let row = |LoggedCommit { id, time, author, message }| Commit { hash: id, date: time, author, message };
        let next_offset = Some(offset.saturating_add(commits.len())).filter(|&next| next < total);
        let (result, truncated) = (commits.into_iter().map(row).collect(), next_offset.is_some());
        Ok(Answer { about: (), result, total, truncated, next_offset, branch: scope.branch().into(), notices, offset })
    }
}

impl fmt::Display for Answer<Commit, ()> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Commit { hash, author, message, .. } in &self.result {
            put!(f, "{hash:.12} {author}: {}", message.lines().next().unwrap_or_default())?;
        }
        self.write_end(f)
    }
}

/// The names that a project's branch can take.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Branches {
    /// The project's name.
    pub project: String,
    /// The branch of the working tree.
    pub current: String,
    /// The one that this project is on.
    pub branch: String,
    /// The local branches.
    pub branches: Vec<String>,
    /// The 100 newest tags.
    pub tags: Vec<String>,
    /// The stored labels.
    pub labels: Vec<String>,
}

impl Project {
    /// The names of its states. Nothing is indexed.
    pub fn branches(&self) -> Result<Branches, Error> {
        let codegraph_index::Refs { current, branches, tags, labels } = self.workspace.refs()?;
        let branch = self.branch.clone().unwrap_or_else(|| current.clone());
        Ok(Branches { project: self.name().into(), current, branch, branches, tags, labels })
    }
}
