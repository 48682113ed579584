//! Breadth-first search, from one end or from both.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::cypher::{
    budget::{Lease, Meter, Run},
    plan::Way,
    store::{Edge, NodeId},
};

/// Replaces its last argument with the edges that may be followed from a node, one way.
pub type Neighbours<'n> = &'n mut dyn FnMut(NodeId, Way, &mut Vec<Edge>) -> Run;

/// The nodes within some distance of a root, with the shortest ways to them.
pub struct Tree<'a> {
    root: NodeId,
    way: Way,
    keeps_ties: bool,
    /// Each node's distance, and its latest place in `arrivals`.
    seen: FxHashMap<NodeId, (u32, u32)>,
    /// An edge that ends a shortest way to some node, and the place of the one before it to that node.
    arrivals: Vec<(Edge, Option<u32>)>,
    pub frontier: Vec<NodeId>,
    pub depth: usize,
    /// Whether an edge has led back to the root.
    pub has_returned: bool,
    lease: Lease<'a>,
}

impl<'a> Tree<'a> {
    pub fn new(meter: &'a Meter, root: NodeId, way: Way, keeps_ties: bool) -> Self {
        let (seen, arrivals, frontier) = (FxHashMap::from_iter([(root, (0, 0))]), Vec::new(), vec![root]);
        Self { root, way, keeps_ties, seen, arrivals, frontier, depth: 0, has_returned: false, lease: meter.lease() }
    }

    /// Goes one edge further, and says whether that found any node.
    pub fn grow(&mut self, neighbours: Neighbours<'_>) -> Run<bool> {
        self.depth += 1;
        let (depth, mut edges) = (self.depth as u32, Vec::new());
        for node in std::mem::take(&mut self.frontier) {
            neighbours(node, self.way, &mut edges)?;
            for &edge in &edges {
                let (next, place) = (edge.other_end(node), self.arrivals.len() as u32);
                self.has_returned |= next == self.root;
                match self.seen.entry(next) {
                    Entry::Vacant(entry) => {
                        entry.insert((depth, place));
                        self.arrivals.push((edge, None));
                        self.frontier.push(next);
                    }
                    Entry::Occupied(mut entry) if self.keeps_ties && entry.get().0 == depth => {
                        self.arrivals.push((edge, Some(entry.insert((depth, place)).1)));
                    }
                    Entry::Occupied(_) => {}
                }
            }
            self.lease.cover(2 * size_of_val(&self.arrivals[..]))?;
        }
        Ok(!self.frontier.is_empty())
    }

    pub fn size(&self) -> usize {
        self.seen.len()
    }

    /// No more than the distance of `node`.
    pub fn least_distance(&self, node: NodeId) -> usize {
        let beyond = if self.frontier.is_empty() { usize::MAX } else { self.depth + 1 };
        self.seen.get(&node).map_or(beyond, |&(distance, _)| distance as usize)
    }

    /// Visits each shortest way that was kept, as its edges from `node` to the root.
    pub fn routes(&self, node: NodeId, visit: &mut dyn FnMut(&[Edge]) -> Run) -> Run {
        if node == self.root {
            return visit(&[]);
        }
        let (mut route, mut pending) = (Vec::new(), vec![(0, node, self.seen[&node].1)]);
        while let Some((length, node, place)) = pending.pop() {
            self.lease.meter.spend(1)?;
            let (edge, tie) = self.arrivals[place as usize];
            pending.extend(tie.map(|place| (length, node, place)));
            route.truncate(length);
            route.push(edge);
            match edge.other_end(node) {
                next if next == self.root => visit(&route)?,
                next => pending.push((length + 1, next, self.seen[&next].1)),
            }
        }
        Ok(())
    }
}

/// Two searches that have met.
pub struct Meeting<'a> {
    trees: [Tree<'a>; 2],
    /// Every shortest path passes through exactly one of these.
    middles: Vec<NodeId>,
}

impl<'a> Meeting<'a> {
    /// Grows the narrower of two trees until they touch, within `max` edges in all.
    pub fn find(mut trees: [Tree<'a>; 2], max: usize, neighbours: Neighbours<'_>) -> Run<Option<Self>> {
        let mut middles = Vec::from_iter(Some(trees[0].root).filter(|&root| root == trees[1].root));
        while middles.is_empty() {
            let side = usize::from(trees[1].frontier.len() < trees[0].frontier.len());
            if trees[0].depth + trees[1].depth >= max || !trees[side].grow(neighbours)? {
                return Ok(None);
            }
            middles.extend(trees[side].frontier.iter().filter(|node| trees[1 - side].seen.contains_key(node)));
        }
        if !trees[0].keeps_ties {
            middles.truncate(1);
        }
        Ok(Some(Self { trees, middles }))
    }

    /// Visits the paths from the first root to the second.
    pub fn paths(&self, visit: &mut dyn FnMut(&[Edge]) -> Run) -> Run {
        self.middles.iter().try_for_each(|&middle| {
            self.trees[0].routes(middle, &mut |back| {
                self.trees[1].routes(middle, &mut |on| visit(&Vec::from_iter(back.iter().rev().chain(on).copied())))
            })
        })
    }
}
