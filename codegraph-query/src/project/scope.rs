//! One graph at one moment, and the questions that can be put to it.

use std::{fmt::Display, sync::Arc};

use codegraph_index::View;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{
    Control, Error, Project,
    graph::{Coverage, File, Graph},
    text::{counted, excerpt},
};

/// A question about one graph.
pub trait Query {
    /// Its answer, which serialises to JSON and displays as compact text.
    type Answer: Serialize + Display;

    /// Answers from `scope`.
    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error>;
}

/// One branch of a project at one moment. Later edits do not change it.
#[derive(Clone)]
pub struct Scope {
    pub(crate) project: Project,
    pub(crate) view: Arc<View>,
}

impl Scope {
    /// Answers `query` without looking for changes.
    pub fn query<Q: Query>(&self, query: &Q) -> Result<Q::Answer, Error> {
        self.control().check()?;
        query.answer(self)
    }

    /// The graph itself, for walks of your own and for petgraph's algorithms.
    pub fn graph(&self) -> &Graph {
        self.view.graph()
    }

    /// The branch or label that was read.
    pub fn branch(&self) -> &str {
        self.view.branch()
    }

    /// The text of `file` as it was indexed, unless that is gone.
    pub fn source(&self, file: File<'_>) -> Option<Arc<str>> {
        self.view.source(file)
    }

    /// The same project at a label, or at the commit of a ref, even if that is checked out.
    pub(crate) fn committed(&self, name: &str) -> Result<Self, Error> {
        Ok(Self { view: self.project.workspace.committed_view(name, self.control())?, project: self.project.clone() })
    }

    pub(crate) fn control(&self) -> &Control {
        &self.project.control
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.control().check().is_err()
    }

    /// The paths that are not wholly in the graph, each with the reason. A folder's path ends in `/`.
    pub(crate) fn problems(&self) -> impl Iterator<Item = (Coverage, &str, &str)> {
        let folders = self.view.unreadable_folders().map(|path| (Coverage::Skipped, path, "the folder cannot be read"));
        let files = self.graph().files().filter(|file| file.coverage() != Coverage::Whole);
        folders.chain(files.map(|file| (file.coverage(), file.path(), file.problem())))
    }

    /// A notice of those paths, since any answer may lack what they hold.
    pub(crate) fn gaps(&self) -> Option<String> {
        self.view.gaps(|| self.describe_gaps()).map(Into::into)
    }

    fn describe_gaps(&self) -> Option<String> {
        let problems = Vec::from_iter(self.problems());
        let part = |coverage, state| {
            let has_folders = problems.iter().any(|problem| problem.0 == coverage && problem.1.ends_with('/'));
            let noun = if has_folders { "path" } else { "file" };
            let mut paths = problems.iter().filter(|problem| problem.0 == coverage).map(|problem| problem.1);
            let first = paths.next()?;
            Some(match paths.count() {
                0 => format!("{first} {state}"),
                others => format!("{} {state}", counted(others + 1, noun)),
            })
        };
        let parts = [part(Coverage::Skipped, "skipped"), part(Coverage::Partial, "partly parsed")];
        let parts = Vec::from_iter(parts.into_iter().flatten());
        (!parts.is_empty()).then(|| format!("Gaps: {} (`cgraph info` says why)", parts.join(", ")))
    }

    pub(crate) fn lines(&self) -> Lines<'_> {
        Lines { scope: self, files: FxHashMap::default() }
    }
}

/// The source lines of one answer. Each file is read once.
pub(crate) struct Lines<'s> {
    scope: &'s Scope,
    files: FxHashMap<&'s str, Text>,
}

struct Text {
    source: Arc<str>,
    /// Where the lines start, as far as they have been asked for.
    starts: Vec<usize>,
}

impl<'s> Lines<'s> {
    /// A line as it is written; empty when the indexed text is gone.
    pub fn line(&mut self, file: File<'s>, number: u32) -> &str {
        let read = || Text { source: self.scope.source(file).unwrap_or_default(), starts: vec![0] };
        let Text { source, starts } = self.files.entry(file.path()).or_insert_with(read);
        let (number, known) = (number as usize, starts.last().copied().unwrap_or_default());
        let breaks = memchr::memchr_iter(b'\n', &source.as_bytes()[known..]);
        starts.extend(breaks.take(number.saturating_sub(starts.len())).map(|at| known + at + 1));
        let start = starts.get(number.wrapping_sub(1));
        start.and_then(|&start| source[start..].lines().next()).unwrap_or_default()
    }

    /// A line without its indentation, cut around `focus` if it is long.
    pub fn excerpt(&mut self, file: File<'s>, number: u32, focus: &str) -> String {
        excerpt(self.line(file, number), focus, 120)
    }
}
