//! Finds functions that call each other, with petgraph: `cargo run --example recursion -- FOLDER`.

use std::io::{Write, stdout};

use codegraph_query::{
    Harmless, Project, Relation,
    graph::petgraph::{algo::kosaraju_scc, visit::EdgeFiltered},
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args().nth(1).ok_or("give FOLDER")?;

    let scope = Project::from_local_directory(folder, None)?.scope()?;
    let graph = scope.graph();
    let calls = EdgeFiltered::from_fn(graph, |edge| edge.relation == Relation::Calls);
    for group in kosaraju_scc(&calls).into_iter().filter(|group| group.len() > 1) {
        let names = Vec::from_iter(group.into_iter().map(|index| graph.node(index).qualified_name()));
        writeln!(stdout(), "{}", Harmless(names.join(", ")))?;
    }
    Ok(())
}
