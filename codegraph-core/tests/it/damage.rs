use codegraph_core::{Graph, petgraph::algo::kosaraju_scc};

use crate::world::{World, decoded, dump, encoded};

#[test]
fn a_truncated_layer_is_refused() {
    let bytes = encoded(World::new(2).rebuilt().base());
    for length in 0..bytes.len() {
        assert!(decoded(bytes[..length].to_vec()).is_none(), "{length} of {} bytes", bytes.len());
    }
}

#[test]
fn damaged_layers_never_panic() {
    let mut world = World::new(3);
    let graph = world.rebuilt();
    let graph = (0..3).fold(graph, |graph, _| world.update(&graph));
    let layers = [graph.base(), graph.delta()].map(encoded);
    let (mut random, mut read) = (fastrand::Rng::with_seed(4), 0);
    let rounds = std::env::var("CGRAPH_TEST_STEPS").map_or(400, |steps| steps.parse().unwrap());
    for round in 0..rounds {
        let mut damaged = layers.clone();
        let bytes = &mut damaged[round % 2];
        for _ in 0..random.usize(1..12) {
            let at = random.usize(..bytes.len() - 4);
            let word = [0, u32::MAX, random.u32(..), random.u32(..64)][random.usize(..4)];
            bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        }
        if let [Some(base), Some(delta)] = damaged.map(decoded) {
            let graph = Graph::new(base, delta);
            dump(&graph);
            kosaraju_scc(&graph);
            graph.to_petgraph();
            graph.updated(Vec::new(), &["dir/1.c"]).folded();
            read += 1;
        }
    }
    assert!(read > rounds / 2, "only {read} damaged graphs were read");
}
