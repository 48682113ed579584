//! What a [`Workspace`](crate::Workspace) is asked, and what it answers.

use std::{sync::Arc, time::Duration};

use crate::{LspReport, Origin, View};

/// What to index, and how.
#[derive(Clone, Debug, Default)]
pub struct IndexOptions {
    /// A git ref, or a label to store the working tree under. `None` is the working tree.
    pub branch: Option<String>,
    /// Parses and links every file again, and forgets what language servers answered.
    pub full: bool,
    /// Patterns in git's ignore syntax. They stay with the graph; `None` keeps those that it has.
    pub ignore: Option<Vec<String>>,
    /// Then asks the installed language servers about the calls that are unresolved or inferred, and keeps their
    /// answers. It is for the working tree of a trusted project, since a server may run the project's build scripts.
    pub lsp: bool,
}

/// What indexing did.
#[derive(Clone, Debug)]
pub struct IndexReport {
    /// The graph that it left.
    pub view: Arc<View>,
    /// Whether it started from a stored graph, this branch's or another's.
    pub incremental: bool,
    /// The files that are new, gone or different since the graph that it started from, sorted.
    pub changed: Vec<String>,
    /// Pairs of an old and a new path, sorted.
    pub renamed: Vec<(String, String)>,
    /// How many files had to be parsed.
    pub parsed: usize,
    /// What the language servers did, if they were to be asked.
    pub lsp: Option<LspReport>,
}

/// A graph as it lies in the store.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StoredGraph {
    /// Its branch or label.
    pub branch: String,
    /// What was read to make it.
    pub origin: Origin,
    /// How many nodes it has.
    pub nodes: usize,
    /// How many edges it has.
    pub edges: usize,
}

/// What garbage collection may drop, beside the graphs of deleted branches and facts that no graph uses.
#[derive(Clone, Debug)]
pub struct GcOptions {
    /// Graphs unused for this long go, except the checked-out one and labels. 30 days by default.
    pub ttl: Duration,
    /// Graphs that go whatever their age. A label goes in no other way.
    pub branches: Vec<String>,
}

impl Default for GcOptions {
    fn default() -> Self {
        Self { ttl: Duration::from_secs(30 * 24 * 60 * 60), branches: Vec::new() }
    }
}

/// What garbage collection dropped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GcReport {
    /// The branches whose graphs went, sorted.
    pub dropped: Vec<String>,
    /// How many files' cached facts went.
    pub facts_dropped: usize,
    /// How much smaller the store is.
    pub bytes_freed: u64,
}
