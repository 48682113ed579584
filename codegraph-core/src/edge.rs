//! Single edges, for a query engine that reads millions of them.

use crate::{Direction, Edge, Layer, Node, Relation, id::edge_id};

impl Edge<'_> {
    /// The id that [`Graph::edges`](crate::Graph::edges) gives it, unless an earlier edge has the same 53-bit hash.
    pub fn id(&self) -> u64 {
        edge_id(self.source.key(), self.target.key(), self.relation as u8, self.line, 0)
    }
}

impl<'g> Node<'g> {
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
        let (graph, layer) = (self.graph, self.layer);
        if graph.delta.files.len() + graph.delta.hidden_files.len() > 0 || graph.amendments.is_some() {
            let visit = |&(layer, position): &(&'g Layer, u32)| {
                if wanted(layer.edges.at(position as usize).relation()) {
                    graph.edge_in(layer, position).into_iter().for_each(&mut visit);
                }
            };
            return graph.rows_at(self.index().0, direction).inspect(visit).count();
        }
        let node = |own: u32| ((own as usize) < layer.nodes.len()).then(|| graph.node_in(layer, own));
        let adjacency = if direction == Direction::Outgoing { &layer.outgoing } else { &layer.incoming };
        let mut count = 0;
        for position in layer.edges_at(adjacency, self.own) {
            count += 1;
            if let Some(row) = layer.edges.get(position as usize).filter(|row| wanted(row.relation()))
                && let (Some(source), Some(target)) = (node(row.source), node(row.target))
            {
                let (relation, resolution, dispatch) =
                    (row.relation(), row.resolution(), layer.dispatch(position, row, node));
                visit(Edge { source, target, relation, line: row.line, resolution, dispatch });
            }
        }
        count
    }
}
