//! Relationships of variable length: every trail, each end once, or the shortest paths.

use rustc_hash::FxHashMap;

use super::{
    Machine, Row, Sink,
    matching::node_in,
    search::{Meeting, Tree},
};
use crate::cypher::{
    budget::Run,
    optimise::FEW_NODES,
    plan::{Expr, Op, Slot, Walk, Wants, Way},
    store::{Edge, NodeId},
    value::Value,
};

/// The distances to a trail's end are worked out until they cover this many nodes.
const GUIDE_NODES: usize = 20_000;

impl<'a> Machine<'a> {
    pub(super) fn walk(&self, walk: &Walk<'a>, input: &[Op<'a>], row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Run {
        let mut guides = FxHashMap::default();
        self.run(input, row, &mut |row| {
            let Some(from) = node_in(&row[walk.hop.from]).filter(|_| walk.min <= walk.max) else { return Ok(()) };
            let to = node_in(&row[walk.hop.to]).filter(|_| walk.hop.is_closed);
            for end in [from].into_iter().chain(to) {
                if !self.passes(&walk.node_tests, Value::Node(end), row)? {
                    return Ok(());
                }
            }
            match (walk.wants, to) {
                (Wants::GuidedTrails, Some(to)) => {
                    if !guides.contains_key(&to) {
                        if guides.len() == FEW_NODES {
                            guides.clear();
                        }
                        guides.insert(to, self.guide(walk, to)?);
                    }
                    self.trails(walk, from, Some(to), guides.get(&to), row, sink)
                }
                (Wants::Trails | Wants::GuidedTrails, _) => self.trails(walk, from, to, None, row, sink),
                (_, Some(to)) => self.between(walk, from, to, row, sink),
                (_, None) => self.around(walk, from, row, sink),
            }
        })
    }

    /// Binds the walk's end, and its edges if they are wanted.
    fn arrive(&self, walk: &Walk<'a>, end: NodeId, edges: &[Edge], row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Run {
        if walk.keeps_edges {
            let edges = edges.iter().copied().map(Value::Edge);
            row[walk.hop.edge] = match walk.is_backward {
                true => Value::list(self.meter, edges.rev())?,
                false => Value::list(self.meter, edges)?,
            };
        }
        row[walk.hop.to] = Value::Node(end);
        sink(row)
    }

    fn passes(&self, tests: &[(Slot, Expr<'a>)], value: Value<'a>, row: &mut Row<'a>) -> Run<bool> {
        for (slot, test) in tests {
            row[*slot] = value.clone();
            if !self.holds(test, row)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Replaces `edges` with those that the walk may follow from `node`.
    fn options(&self, walk: &Walk<'a>, node: NodeId, way: Way, row: &mut Row<'a>, edges: &mut Vec<Edge>) -> Run {
        self.edges(node, way, walk.hop.relations, edges)?;
        if walk.hop.unlike.len() + walk.edge_tests.len() + walk.node_tests.len() > 0 {
            for edge in std::mem::take(edges) {
                if !self.is_used(&edge, &walk.hop, row)?
                    && self.passes(&walk.edge_tests, Value::Edge(edge), row)?
                    && self.passes(&walk.node_tests, Value::Node(edge.other_end(node)), row)?
                {
                    edges.push(edge);
                }
            }
        }
        Ok(())
    }

    /// Distances to `end`. They ignore the walk's tests, so they hold for every row.
    fn guide(&self, walk: &Walk<'a>, end: NodeId) -> Run<Tree<'a>> {
        let mut tree = Tree::new(self.meter, end, walk.hop.way.reversed(), false);
        while tree.depth + 1 < walk.max
            && tree.size() < GUIDE_NODES
            && tree.grow(&mut |node, way, edges| self.edges(node, way, walk.hop.relations, edges))?
        {}
        Ok(tree)
    }

    fn trails(
        &self,
        walk: &Walk<'a>,
        from: NodeId,
        to: Option<NodeId>,
        guide: Option<&Tree<'a>>,
        row: &mut Row<'a>,
        sink: Sink<'_, 'a>,
    ) -> Run {
        let (mut trail, mut pending, mut edges) = (Vec::new(), Vec::new(), Vec::new());
        let (mut node, mut lease) = (from, self.meter.lease());
        loop {
            if trail.len() >= walk.min && to.is_none_or(|to| to == node) {
                self.arrive(walk, node, &trail, row, sink)?;
            }
            if trail.len() < walk.max {
                self.options(walk, node, walk.hop.way, row, &mut edges)?;
                if let Some(guide) = guide {
                    // The nearest go first, so that a LIMIT gets short paths.
                    edges.retain(|edge| guide.least_distance(edge.other_end(node)) < walk.max - trail.len());
                    edges.sort_by_key(|edge| guide.least_distance(edge.other_end(node)));
                }
                pending.extend(edges.iter().rev().map(|&edge| (trail.len(), edge, edge.other_end(node))));
                lease.cover(size_of_val(&pending[..]))?;
            }
            node = loop {
                let Some((length, edge, next)) = pending.pop() else { return Ok(()) };
                self.meter.spend(1 + length / 8)?;
                trail.truncate(length);
                if !trail.contains(&edge) {
                    trail.push(edge);
                    break next;
                }
            };
        }
    }

    /// The ends, or the shortest paths, from one node to wherever they lead.
    fn around(&self, walk: &Walk<'a>, from: NodeId, row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Run {
        let mut tree = Tree::new(self.meter, from, walk.hop.way, walk.wants == Wants::AllShortest);
        if walk.min == 0 {
            self.arrive(walk, from, &[], row, sink)?;
        }
        while tree.depth < walk.max && tree.grow(&mut |node, way, edges| self.options(walk, node, way, row, edges))? {
            for &end in &tree.frontier {
                match walk.wants {
                    Wants::Ends => self.arrive(walk, end, &[], row, sink)?,
                    _ => tree.routes(end, &mut |back| {
                        self.arrive(walk, end, &Vec::from_iter(back.iter().rev().copied()), row, sink)
                    })?,
                }
            }
        }
        if walk.min > 0 && tree.has_returned { self.between(walk, from, from, row, sink) } else { Ok(()) }
    }

    /// The same, to one node.
    fn between(&self, walk: &Walk<'a>, from: NodeId, to: NodeId, row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Run {
        if from == to && walk.min > 0 {
            return match walk.wants == Wants::Ends && self.is_on_cycle(walk, from, row)? {
                true => self.arrive(walk, to, &[], row, sink),
                false => Ok(()),
            };
        }
        let neighbours = &mut |node, way, edges: &mut _| self.options(walk, node, way, row, edges);
        match Meeting::find(self.trees(walk, from, to), walk.max, neighbours)? {
            Some(meeting) => meeting.paths(&mut |edges| self.arrive(walk, to, edges, row, sink)),
            None => Ok(()),
        }
    }

    /// Whether a trail leaves `node` and comes back to it.
    fn is_on_cycle(&self, walk: &Walk<'a>, node: NodeId, row: &mut Row<'a>) -> Run<bool> {
        let mut firsts = Vec::new();
        self.options(walk, node, walk.hop.way, row, &mut firsts)?;
        for first in firsts {
            let others = &mut |node, way, edges: &mut Vec<Edge>| {
                self.options(walk, node, way, row, edges).map(|()| edges.retain(|edge| *edge != first))
            };
            if Meeting::find(self.trees(walk, first.other_end(node), node), walk.max - 1, others)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn trees(&self, walk: &Walk<'a>, from: NodeId, to: NodeId) -> [Tree<'a>; 2] {
        [(from, walk.hop.way), (to, walk.hop.way.reversed())]
            .map(|(root, way)| Tree::new(self.meter, root, way, walk.wants == Wants::AllShortest))
    }
}
