//! The names under which things are kept on a server.

/// What every property of our own starts with. Answers leave those out.
pub const HIDDEN: &str = "cgraph_";
/// The server numbers nodes and edges itself, so our ids are properties.
pub const ID: &str = "cgraph_id";
pub const SOURCE_ID: &str = "cgraph_src";
pub const TARGET_ID: &str = "cgraph_dest";

/// The field of a graph's metadata that tells one push from another. A graph that another tool made lacks it.
pub const PUSH: &str = "push";
pub const COMMIT: &str = "commit";
pub const DIGEST: &str = "digest";
pub const GAPS: &str = "gaps";

pub const DEFAULT_BRANCH: &str = "_default";

pub fn graph(project: &str, branch: &str) -> String {
    format!("code:{project}:{branch}")
}

pub fn info(project: &str, branch: &str) -> String {
    format!("{project}:{branch}_info")
}

pub fn staging(push: &str) -> String {
    format!("staging:cgraph:{push}")
}

/// The project and branch of a graph. Git allows no colon in a branch.
pub fn parts(graph: &str) -> Option<(&str, &str)> {
    graph.strip_prefix("code:")?.rsplit_once(':')
}
