//! The graphs that a server offers.

use serde::Serialize;

use super::info::graph_name;
use crate::{GraphList, Projects};

/// A graph that can be asked for. Unlike a [`ListedGraph`](crate::ListedGraph), it does not say where it lies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OfferedGraph {
    /// The project's name.
    pub project: String,
    /// The branch or label.
    pub branch: String,
    /// `code:{project}:{branch}`.
    pub graph: String,
}

impl Projects {
    /// The stored graphs of [`Self::all`]. While there are none, the one that a first query would build.
    pub fn catalogue(&self) -> Vec<OfferedGraph> {
        let offer =
            |project: String, branch: String| OfferedGraph { graph: graph_name(&project, &branch), project, branch };
        let stored = GraphList::of(&self.all()).result;
        if stored.is_empty() {
            let names = self.get(None, None).and_then(|project| project.branches());
            return Vec::from_iter(names.map(|names| offer(names.project, names.current)));
        }
        stored.into_iter().map(|graph| offer(graph.project, graph.branch)).collect()
    }
}
