use codegraph_core::{Direction, Graph, Relation, Walk};

use crate::world::{World, decoded, dump, encoded};

/// A walk with so small a budget that it is cut, since the place of the cut must not vary either.
fn cut_walk(graph: &Graph) -> String {
    let mut walk = Walk::new(&Vec::from_iter(graph.nodes().take(2)), Direction::Incoming, 60);
    format!("{:?}", [(); 3].map(|()| walk.advance(&[Relation::Calls], |_| true)))
}

#[test]
fn an_updated_graph_equals_a_rebuilt_one() {
    for seed in 0..12 {
        let mut world = World::new(seed);
        let mut graph = world.rebuilt();
        for edit in 0..15 {
            graph = world.update(&graph);
            let rebuilt = world.rebuilt();
            assert_eq!(dump(&graph), dump(&rebuilt), "seed {seed}, edit {edit}");
            assert_eq!(cut_walk(&graph), cut_walk(&rebuilt), "seed {seed}, edit {edit}");
            assert_eq!((graph.node_count(), graph.edge_count()), (graph.nodes().count(), graph.edges().count()));
            if edit == 9 {
                graph = graph.folded();
                assert_eq!((graph.delta().file_count(), dump(&graph)), (0, dump(&rebuilt)), "seed {seed}");
            }
        }
    }
}

#[test]
fn stored_layers_read_back_the_same() {
    let mut world = World::new(1);
    let graph = world.rebuilt();
    let graph = world.update(&graph);
    let [base, delta] = [graph.base(), graph.delta()].map(|layer| decoded(encoded(layer)).unwrap());
    assert!(delta.file_count() > 0);
    assert_eq!(dump(&Graph::new(base, delta)), dump(&graph));
}
