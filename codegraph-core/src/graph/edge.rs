//! The edges at a node: those that the layers store, and those from a file to its top level, which are implied.

use crate::{Direction, Dispatch, Edge, Label, Layer, Node, Relation, Resolution, id::edge_id, layer::NodeRow};

impl Edge<'_> {
    /// The id that [`Graph::edges`](crate::Graph::edges) gives it, unless an earlier edge has the same 53-bit hash.
    pub fn id(&self) -> u64 {
        edge_id(self.source.key(), self.target.key(), self.relation as u8, self.line, 0)
    }
}

impl<'g> Node<'g> {
    /// Its edges in one direction, by the node at the other end, then relation, then line.
    pub fn edges(self, direction: Direction) -> Vec<Edge<'g>> {
        self.edges_where(direction, |_| true)
    }

    pub(crate) fn edges_where(self, direction: Direction, wanted: impl Fn(Relation) -> bool) -> Vec<Edge<'g>> {
        let mut edges = Vec::new();
        self.visit_edges(direction, wanted, |edge| edges.push(edge));
        edges.sort_unstable();
        edges.dedup_by_key(|edge| (edge.source, edge.target, edge.relation, edge.line));
        edges
    }

    /// Its edges in one direction, without the cost of sorting. Their order is unspecified, and one may repeat.
    pub fn edges_unordered(self, direction: Direction) -> impl Iterator<Item = Edge<'g>> + use<'g> {
        let stored = self.rows(direction).into_iter().flat_map(move |(layer, positions)| {
            positions.filter_map(move |position| self.graph.edge_in(layer, position))
        });
        stored.chain(self.implied_edges(direction))
    }

    /// Visits those of [`Self::edges_unordered`] whose relation is `wanted`, and says how many were looked at.
    ///
    /// An edge that is not wanted costs one read.
    #[inline]
    pub fn visit_edges(
        self,
        direction: Direction,
        wanted: impl Fn(Relation) -> bool,
        mut visit: impl FnMut(Edge<'g>),
    ) -> usize {
        let mut count = 0;
        for (layer, positions) in self.rows(direction) {
            for position in positions {
                count += 1;
                if wanted(layer.edges.at(position as usize).relation())
                    && let Some(edge) = self.graph.edge_in(layer, position)
                {
                    visit(edge);
                }
            }
        }
        if wanted(Relation::Defines) {
            count += self.implied_edges(direction).map(visit).count();
        }
        count
    }

    /// Where its edges are stored. Some may be hidden.
    #[inline]
    fn rows(self, direction: Direction) -> [(&'g Layer, impl Iterator<Item = u32> + use<'g>); 3] {
        let (graph, node) = (self.graph, self.index.0);
        // The base knows a replaced node by the index that it had there.
        let in_base = graph.delta.predecessors.matching(node, |[new, _]| new).next().map_or(node, |[_, old]| old);
        let rows = |layer: &'g Layer, node: Option<u32>| (layer, layer.edges_at(direction, node));
        let added = graph.amendments().map(|amendments| &amendments.added);
        [
            rows(&graph.base, Some(in_base)),
            rows(&graph.delta, (!graph.delta.edges.is_empty()).then_some(node)),
            rows(added.unwrap_or(&graph.delta), added.map(|_| node)),
        ]
    }

    fn implied_edges(self, direction: Direction) -> impl Iterator<Item = Edge<'g>> + use<'g> {
        let is_top_level = |node: &Node<'_>| node.row().flags & NodeRow::TOP_LEVEL != 0;
        let own = (direction == Direction::Incoming).then_some(self);
        let members = (own.is_none() && self.label() == Label::File).then(|| self.file().nodes());
        own.into_iter().chain(members.into_iter().flatten()).filter(is_top_level).filter_map(|target| {
            Some(Edge {
                source: target.file().node()?,
                target,
                relation: Relation::Defines,
                line: target.name_line(),
                resolution: Resolution::Exact,
                dispatch: Dispatch::Open,
            })
        })
    }
}
