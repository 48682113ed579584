use codegraph_core::{Direction, Graph, Node, PathSearch, PathsEnd, Relation, Step, Walk};

use crate::world::{World, named, sketch};

const CALLS: &[Relation] = &[Relation::Calls];

fn shown(steps: &[Step<'_>]) -> String {
    let one =
        |step: &Step<'_>| [Some(step.to), step.via].into_iter().flatten().map(Node::name).collect::<Vec<_>>().join("/");
    Vec::from_iter(steps.iter().map(one)).join(" ")
}

fn search<'g>(from: Node<'g>, to: Node<'g>, count: usize, slack: u32, budget: usize) -> (Vec<String>, PathsEnd) {
    let search =
        PathSearch { sources: &[from], targets: &[to], relations: CALLS, count, slack, budget, stop: &|| false };
    let (paths, end) = search.run(|_, _, _| true);
    (paths.iter().map(|path| shown(path)).collect(), end)
}

#[test]
fn steps_cross_dispatch_but_not_to_siblings() {
    let graph = sketch("mid OVERRIDES base; leaf OVERRIDES mid; twin OVERRIDES base; a CALLS base; b CALLS twin");
    assert_eq!(shown(&named(&graph, "leaf").steps(Direction::Incoming, CALLS)), "a/base");
    assert_eq!(shown(&named(&graph, "base").steps(Direction::Incoming, CALLS)), "a");
    assert_eq!(shown(&named(&graph, "a").steps(Direction::Outgoing, CALLS)), "base leaf/base mid/base twin/base");
}

#[test]
fn a_walk_reaches_each_node_once_and_prefers_direct_steps() {
    let graph = sketch("x OVERRIDES base; a CALLS base; a CALLS x; b CALLS base; c CALLS a; a CALLS c; x CALLS c");
    let mut walk = Walk::new(&[named(&graph, "x")], Direction::Incoming, 100);
    assert_eq!([(); 3].map(|()| shown(&walk.advance(CALLS, |_| true))), ["a b/base", "c", ""]);
    assert!(walk.is_finished() && !walk.was_cut());
}

#[test]
fn a_step_refused_from_one_override_is_still_taken_from_another() {
    let graph = sketch("x OVERRIDES base; y OVERRIDES base; a CALLS base");
    let mut walk = Walk::new(&["x", "y"].map(|name| named(&graph, name)), Direction::Incoming, 100);
    assert_eq!(shown(&walk.advance(CALLS, |step| step.from.name() == "y")), "a/base");
}

#[test]
fn a_long_chain_needs_no_stack_and_a_cut_is_reported() {
    let graph = sketch(&Vec::from_iter((0..3000).map(|n| format!("n{n} CALLS n{}", n + 1))).join(";"));
    let (first, last) = (named(&graph, "n0"), named(&graph, "n3000"));
    let (paths, end) = search(first, last, 1, 0, 100_000);
    assert_eq!((paths[0].split(' ').count(), end), (3000, PathsEnd::Complete));
    assert_eq!(search(first, last, 1, 0, 1000), (Vec::new(), PathsEnd::Cut));
}

#[test]
fn a_search_says_why_it_ended() {
    let graph = sketch("a CALLS z; a CALLS b; b CALLS z; b CALLS c; c CALLS b; c CALLS base; z OVERRIDES base");
    let between = |from, to, count, slack| search(named(&graph, from), named(&graph, to), count, slack, 1000);
    assert_eq!(between("a", "z", 9, 9), (vec!["z".into(), "b z".into(), "b c z/base".into()], PathsEnd::Complete));
    assert_eq!(between("a", "z", 2, 9).1, PathsEnd::More);
    assert_eq!(between("a", "z", 9, 1).1, PathsEnd::Longer(2));
    assert_eq!(between("z", "a", 9, 9), (Vec::new(), PathsEnd::Complete));
    assert_eq!(between("b", "b", 9, 9).0, ["c b"]);
}

#[test]
fn a_search_finds_what_trying_every_path_finds() {
    fn count(graph: &Graph, path: &[usize], to: usize, steps: usize) -> usize {
        let nodes = Vec::from_iter(graph.nodes());
        let next = nodes[path[path.len() - 1]].steps(Direction::Outgoing, CALLS);
        let reached = (0..nodes.len()).filter(|&node| next.iter().any(|step| step.to == nodes[node]));
        let onward = |node| match steps {
            1 => usize::from(node == to),
            _ if node == to || path.contains(&node) => 0,
            _ => count(graph, &[path, &[node]].concat(), to, steps - 1),
        };
        reached.map(onward).sum()
    }
    let mut compared = 0;
    for seed in 0..12 {
        let graph = World::new(seed).rebuilt();
        let nodes = Vec::from_iter(graph.nodes());
        let (paths, end) = search(nodes[0], nodes[nodes.len() - 1], usize::MAX, 2, usize::MAX);
        let lengths = Vec::from_iter(paths.iter().map(|path| path.split(' ').count()));
        assert!(lengths.is_sorted());
        for steps in 1..=if let PathsEnd::Longer(searched) = end { searched.min(4) as usize } else { 4 } {
            let found = lengths.iter().filter(|&&length| length == steps).count();
            assert_eq!(found, count(&graph, &[0], nodes.len() - 1, steps), "seed {seed}, {steps} steps");
            compared += found;
        }
    }
    assert!(compared > 20);
}

#[test]
fn a_search_ends_as_soon_as_it_is_stopped() {
    let graph = sketch(&Vec::from_iter((0..200).map(|n| format!("n{n} CALLS n{}", n + 1))).join(";"));
    let (sources, targets) = ([named(&graph, "n0")], [named(&graph, "n200")]);
    let asked = std::cell::Cell::new(0);
    let stop = &|| asked.replace(asked.get() + 1) >= 10;
    let search = PathSearch {
        sources: &sources,
        targets: &targets,
        relations: CALLS,
        count: 1,
        slack: 0,
        budget: usize::MAX,
        stop,
    };
    assert_eq!((search.run(|_, _, _| true), asked.get()), ((Vec::new(), PathsEnd::Cut), 11));
}

#[test]
fn cycles_are_groups_of_nodes_with_a_shortest_loop() {
    let graph =
        sketch("a CALLS b; b CALLS c; c CALLS d; d CALLS a; c CALLS b; d CALLS e; e CALLS f; f CALLS e; g CALLS a");
    let cycles = graph.cycles(Relation::Calls, |_| true);
    let names = |nodes: &mut dyn Iterator<Item = Node<'_>>| String::from_iter(nodes.map(Node::name));
    assert_eq!(Vec::from_iter(cycles.iter().map(|cycle| names(&mut cycle.nodes.iter().copied()))), ["abcd", "ef"]);
    assert_eq!(names(&mut cycles[0].shortest_loop().iter().map(|edge| edge.source)), "bc");
    assert!(graph.cycles(Relation::Imports, |_| true).is_empty());
}
