//! Finding nodes, and following single edges.

use super::{Machine, Row, Sink};
use crate::{
    cypher::{
        budget::Run,
        compare::as_integer,
        plan::{Hop, Index, Op, PathParts, Scan, Source, Way},
        store::{Edge, Mask, NodeId},
        value::{Path, Types, Value},
    },
    graph::Direction,
};

/// How many nodes or edges a store passes over in the time of one step.
const PASSED_A_STEP: usize = 4;

pub(super) fn node_in(value: &Value<'_>) -> Option<NodeId> {
    if let Value::Node(node) = value { Some(*node) } else { None }
}

/// The edges in a slot, which holds one or a list of them.
pub(super) fn edges_in<'v>(value: &'v Value<'_>) -> impl Iterator<Item = &'v Edge> {
    let items = if let Value::Edge(_) = value { std::slice::from_ref(value) } else { value.items() };
    items.iter().filter_map(|item| if let Value::Edge(edge) = item { Some(edge) } else { None })
}

impl<'a> Machine<'a> {
    pub(super) fn scan(&self, scan: &Scan<'a>, input: &[Op<'a>], row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Run {
        let (mut passed, mut is_known, mut lease) = (Vec::new(), false, self.meter.lease());
        let may_repeat = !input.is_empty();
        self.run(input, row, &mut |row| {
            if is_known {
                return passed.iter().try_for_each(|&node| {
                    self.meter.spend(1)?;
                    row[scan.slot] = Value::Node(node);
                    sink(row)
                });
            }
            passed.clear();
            let sought = match &scan.source {
                Source::Seek(index, list) => self.seek(*index, &self.eval(list, row)?)?,
                _ => Vec::new(),
            };
            lease.cover(size_of_val(&sought[..]))?;
            let mut visit = |node, passed_over| {
                self.meter.spend(1 + passed_over / PASSED_A_STEP)?;
                row[scan.slot] = Value::Node(node);
                for filter in &scan.filters {
                    if !self.holds(filter, row)? {
                        return Ok(());
                    }
                }
                if may_repeat {
                    passed.push(node);
                    lease.cover(size_of_val(&passed[..]))?;
                }
                sink(row)
            };
            match &scan.source {
                Source::Labelled(labels) => self.meter.spend(self.store.scan(labels, &mut visit)? / PASSED_A_STEP)?,
                Source::Known(nodes) => nodes.iter().try_for_each(|&node| visit(node, 0))?,
                Source::Seek(..) => return sought.iter().try_for_each(|&node| visit(node, 0)),
            }
            is_known = true;
            Ok(())
        })
    }

    /// At least the nodes that the items of `list` lead to, in order.
    pub fn seek(&self, index: Index, list: &Value<'a>) -> Run<Vec<NodeId>> {
        list.expect(Types::LIST, "IN")?;
        let mut found = Vec::new();
        for item in list.items() {
            let before = found.len();
            match (index, item) {
                (Index::Itself, _) => found.extend(node_in(item)),
                (Index::Id, Value::Float(id)) => {
                    found.extend(as_integer(*id).and_then(|id| self.store.node_with_id(id)))
                }
                (Index::Id, _) => found.extend(item.as_int().and_then(|id| self.store.node_with_id(id))),
                (Index::Text(key, test), _) => {
                    self.meter.spend(item.as_str().map_or(0, |text| self.store.seek(key, test, text, &mut found)))?;
                }
            }
            self.meter.spend(1 + item.weight() + found.len() - before)?;
            self.meter.afford(size_of_val(&found[..]))?;
        }
        found.sort_unstable_by(|&left, &right| self.store.compare(left, right));
        found.dedup();
        Ok(found)
    }

    pub(super) fn expand(&self, hop: &Hop, input: &[Op<'a>], row: &mut Row<'a>, sink: Sink<'_, 'a>) -> Run {
        let (mut edges, mut lease, mut last) = (Vec::new(), self.meter.lease(), None);
        self.run(input, row, &mut |row| {
            let Some(from) = node_in(&row[hop.from]) else { return Ok(()) };
            // Parallel edges and products bring one node several times in a row.
            if last.replace(from) != Some(from) {
                self.edges(from, hop.way, hop.relations, &mut edges)?;
                lease.cover(size_of_val(&edges[..]))?;
            }
            self.meter.spend(edges.len())?;
            for edge in &edges {
                let to = edge.other_end(from);
                if (!hop.is_closed || node_in(&row[hop.to]) == Some(to)) && !self.is_used(edge, hop, row)? {
                    (row[hop.edge], row[hop.to]) = (Value::Edge(*edge), Value::Node(to));
                    sink(row)?;
                }
            }
            Ok(())
        })
    }

    /// Whether another part of the pattern has taken `edge`.
    #[inline]
    pub(super) fn is_used(&self, edge: &Edge, hop: &Hop, row: &Row<'a>) -> Run<bool> {
        for &slot in &hop.unlike {
            self.meter.spend(row[slot].weight() / PASSED_A_STEP)?;
            if edges_in(&row[slot]).any(|used| used == edge) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Replaces `found` with a node's edges. A loop is there once, though it leads both ways.
    pub(super) fn edges(&self, node: NodeId, way: Way, relations: Mask, found: &mut Vec<Edge>) -> Run {
        found.clear();
        let mut seen = 0;
        if way != Way::In {
            seen += self.store.edges(node, Direction::Outgoing, relations, found);
        }
        if way == Way::Both {
            found.retain(|edge| edge.target != node);
        }
        if way != Way::Out {
            seen += self.store.edges(node, Direction::Incoming, relations, found);
        }
        self.meter.spend(1 + seen / PASSED_A_STEP + found.len())
    }

    pub(super) fn path(&self, parts: &PathParts, row: &Row<'a>) -> Run<Value<'a>> {
        let Some(start) = node_in(&row[parts.start]) else { return Ok(Value::Null) };
        let edges = parts.edges.iter().flat_map(|&slot| edges_in(&row[slot])).copied().collect();
        Value::path(self.meter, Path { start, edges })
    }
}
