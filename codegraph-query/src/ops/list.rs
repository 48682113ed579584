//! The graphs that are stored.

use std::fmt;

use serde::Serialize;

use super::info::{graph_name, origin_name};
use crate::{
    Project,
    text::{counted, put},
};

/// Stored graphs, as they were last written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GraphList {
    /// The graphs, by project and branch.
    pub result: Vec<ListedGraph>,
    /// How many there are.
    pub total: usize,
    /// Always false.
    pub truncated: bool,
    /// The projects that could not be read, and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
}

/// One stored graph.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct ListedGraph {
    /// The project's name.
    pub project: String,
    /// The project's folder, or the address of the server that has the graph.
    pub root: String,
    /// The branch or label.
    pub branch: String,
    /// `code:{project}:{branch}`.
    pub graph: String,
    /// What was read: `working_tree`, `git_ref` or `label`. On a server, `remote`.
    pub origin: &'static str,
    /// On a server, the commit that was pushed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// How many nodes it has.
    pub num_nodes: usize,
    /// How many edges it has.
    pub num_edges: usize,
}

impl GraphList {
    /// The graphs of every project that this user has indexed.
    pub fn all() -> Self {
        let known = codegraph_index::known_projects();
        Self::of(&Vec::from_iter(
            known.iter().filter_map(|known| Project::from_local_directory(&known.root, None).ok()),
        ))
    }

    /// The graphs of `projects`.
    pub fn of(projects: &[Project]) -> Self {
        let mut list = Self::default();
        for project in projects {
            match project.workspace.graphs() {
                Ok(graphs) => list.result.extend(graphs.into_iter().map(|graph| ListedGraph {
                    project: project.name().into(),
                    root: project.root().display().to_string(),
                    graph: graph_name(project.name(), &graph.branch),
                    branch: graph.branch,
                    origin: origin_name(graph.origin),
                    commit: None,
                    num_nodes: graph.nodes,
                    num_edges: graph.edges,
                })),
                Err(error) => list.notices.push(format!("{}: {error}", project.name())),
            }
        }
        list.result.sort_unstable();
        Self { total: list.result.len(), ..list }
    }
}

impl fmt::Display for GraphList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.result.is_empty() {
            put!(f, "No graphs; `cgraph index` makes one, and `cgraph push` puts it on a server")?;
        }
        for graphs in self.result.chunk_by(|a, b| (&a.project, &a.root) == (&b.project, &b.root)) {
            put!(f, "{}  {}", graphs[0].project, graphs[0].root)?;
            for graph in graphs {
                let (nodes, edges) = (counted(graph.num_nodes, "node"), counted(graph.num_edges, "edge"));
                let origin =
                    graph.commit.as_ref().map_or(graph.origin.replace('_', " "), |commit| format!("{commit:.12}"));
                put!(f, "  {}  {nodes}, {edges} ({origin})", graph.branch)?;
            }
        }
        self.notices.iter().try_for_each(|notice| put!(f, "{notice}"))
    }
}
