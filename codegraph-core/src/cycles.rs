//! Groups of nodes that all lead to each other.

use std::{cmp::Reverse, collections::VecDeque};

use petgraph::{algo::kosaraju_scc, graph::DiGraph};
use rustc_hash::FxHashMap;

use crate::{Direction, Edge, Graph, Node, Relation};

/// From how many nodes of a group a loop is sought. Each search may cross the whole group.
const STARTS: usize = 64;

/// Two or more nodes, each of which leads to all the others.
#[derive(Clone, Debug)]
pub struct Cycle<'g> {
    /// The nodes, in order.
    pub nodes: Vec<Node<'g>>,
    relation: Relation,
    counts: fn(&Edge<'_>) -> bool,
}

impl Graph {
    /// The strongly connected groups of those edges of one relation that `counts`, the largest first.
    pub fn cycles(&self, relation: Relation, counts: fn(&Edge<'_>) -> bool) -> Vec<Cycle<'_>> {
        let (mut slice, mut indices) = (DiGraph::<Node<'_>, ()>::new(), FxHashMap::default());
        // Only a file imports, and its own node is its first.
        let sources = if relation == Relation::Imports { 1 } else { usize::MAX };
        for node in self.files().flat_map(|file| file.nodes().take(sources)) {
            node.visit_edges(
                Direction::Outgoing,
                |own| own == relation,
                |edge| {
                    if counts(&edge) {
                        let [from, to] =
                            [node, edge.target].map(|end| *indices.entry(end).or_insert_with(|| slice.add_node(end)));
                        slice.add_edge(from, to, ());
                    }
                },
            );
        }
        let groups = kosaraju_scc(&slice).into_iter().filter(|group| group.len() > 1);
        let mut cycles = Vec::from_iter(groups.map(|group| {
            let mut nodes = Vec::from_iter(group.into_iter().map(|index| slice[index]));
            nodes.sort_unstable();
            Cycle { nodes, relation, counts }
        }));
        cycles.sort_unstable_by_key(|cycle| (Reverse(cycle.nodes.len()), cycle.nodes[0]));
        cycles
    }
}

impl<'g> Cycle<'g> {
    /// The edges of the shortest loop through any of the group's first nodes.
    pub fn shortest_loop(&self) -> Vec<Edge<'g>> {
        let inside = |node: &Node<'g>| {
            let mut edges = node.edges_where(Direction::Outgoing, |relation| relation == self.relation);
            edges.retain(|edge| edge.target != edge.source && (self.counts)(edge));
            Vec::from_iter(
                edges.into_iter().filter_map(|edge| Some((self.nodes.binary_search(&edge.target).ok()?, edge))),
            )
        };
        let exits = Vec::from_iter(self.nodes.iter().map(inside));
        let loop_through = |start: usize| {
            let (mut entered, mut queue) = (vec![None; exits.len()], VecDeque::from([start]));
            while let Some(here) = queue.pop_front().filter(|_| entered[start].is_none()) {
                for &(next, edge) in &exits[here] {
                    if entered[next].is_none() {
                        entered[next] = Some((here, edge));
                        queue.push_back(next);
                    }
                }
            }
            let back = std::iter::successors(entered[start], |&(from, _)| entered[from].filter(|_| from != start));
            let mut edges = Vec::from_iter(back.map(|(_, edge)| edge));
            edges.reverse();
            edges
        };
        (0..exits.len().min(STARTS)).map(loop_through).min_by_key(Vec::len).unwrap_or_default()
    }
}
