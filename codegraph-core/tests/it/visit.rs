use codegraph_core::{
    Graph, Relation,
    petgraph::{
        algo::{dijkstra, kosaraju_scc},
        visit::{Bfs, EdgeFiltered, Reversed, Walker},
    },
};

use crate::world::{World, named, sketch};

#[test]
fn petgraph_algorithms_run_in_place() {
    let graph = sketch("a CALLS b; b CALLS c; c CALLS b; c REFERENCES d");
    let index = |name| named(&graph, name).index();
    let calls = EdgeFiltered::from_fn(&graph, |edge| edge.relation == Relation::Calls);
    assert_eq!(Vec::from_iter(Bfs::new(&calls, index("a")).iter(&calls)), ["a", "b", "c"].map(index));
    let back = Reversed(&graph);
    assert_eq!(Vec::from_iter(Bfs::new(back, index("d")).iter(back)), ["d", "c", "b", "a"].map(index));
    assert_eq!(dijkstra(&graph, index("a"), None, |_| 1)[&index("d")], 3);
    let mut cycles = kosaraju_scc(&graph);
    cycles.retain(|group| group.len() > 1);
    cycles[0].sort();
    assert_eq!(cycles, [["b", "c"].map(index)]);
}

#[test]
fn an_owned_graph_has_the_same_nodes_edges_and_components() {
    let mut world = World::new(5);
    let graph: Graph = world.rebuilt();
    let graph = (0..3).fold(graph, |graph, _| world.update(&graph));
    let owned = graph.to_petgraph();
    assert!(owned.node_weights().copied().eq(graph.nodes()));
    assert!(owned.edge_weights().copied().eq(graph.edges().map(|(_, edge)| edge)));
    for edge in owned.raw_edges() {
        assert_eq!((owned[edge.source()], owned[edge.target()]), (edge.weight.source, edge.weight.target));
    }
    assert_eq!(kosaraju_scc(&owned).len(), kosaraju_scc(&graph).len());
}
