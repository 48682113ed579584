//! Corrections to a graph's calls, laid over its base and delta and kept apart from both.

use bincode::{BorrowDecode, Encode};

use super::assemble::adjacency;
use crate::{
    Dispatch, Edge, Graph, Layer, Node, UnresolvedCall,
    column::Column,
    id::name_hash,
    layer::{EdgeRow, UnresolvedRow},
};

/// What a second source of knowledge adds to one [`Graph`] value and takes from it. It fits no other.
#[derive(Clone, Debug, Default, Encode, BorrowDecode)]
#[bincode(decode_context = "bytes::Bytes")]
pub struct Amendments {
    /// Edges between the nodes of the other layers. It has none of its own.
    pub(crate) added: Layer,
    /// The caller, line and target of each inferred call that no longer counts, sorted.
    withdrawn: Column<[u32; 3]>,
    /// The caller, line and name's hash of each call that is no longer unresolved, sorted.
    settled: Column<[u32; 3]>,
}

impl Amendments {
    /// Adds edges that `graph` lacks, withdraws inferred calls, and settles unresolved ones. None may repeat.
    pub fn new(graph: &Graph, added: &[Edge<'_>], withdrawn: &[Edge<'_>], settled: &[UnresolvedCall<'_>]) -> Self {
        let index = |node: Node<'_>| node.index().0;
        let mut receivers = Vec::new();
        let edges = added.iter().zip(0..).map(|(edge, position)| {
            let flag = match edge.dispatch {
                Dispatch::Open => 0,
                Dispatch::Direct => EdgeRow::DIRECT,
                Dispatch::Within(class) => {
                    receivers.push([position, index(class)]);
                    EdgeRow::WITHIN
                }
            };
            let kind = EdgeRow::kind(edge.relation, edge.resolution) | flag;
            EdgeRow { source: index(edge.source), target: index(edge.target), line: edge.line, kind }
        });
        let mut added = Layer { first_node: graph.index_bound() as u32, edges: edges.collect(), ..Layer::default() };
        added.receivers = receivers.into();
        added.outgoing = adjacency(&added, |edge| edge.source);
        added.incoming = adjacency(&added, |edge| edge.target);
        Self {
            added,
            withdrawn: sorted(withdrawn.iter().map(|edge| [index(edge.source), edge.line, index(edge.target)])),
            settled: sorted(settled.iter().map(|call| [index(call.caller), call.line, name_hash(call.name)])),
        }
    }

    /// How many edges it adds.
    pub fn added(&self) -> usize {
        self.added.edges.len()
    }

    /// How many inferred edges it takes away.
    pub fn withdrawn(&self) -> usize {
        self.withdrawn.len()
    }

    pub(crate) fn withdraws(&self, edge: &Edge<'_>) -> bool {
        holds(&self.withdrawn, [edge.source.index().0, edge.line, edge.target.index().0])
    }

    /// `first_node` is the index of the node of the call's file.
    pub(crate) fn settles(&self, first_node: u32, call: UnresolvedRow) -> bool {
        holds(&self.settled, [first_node.saturating_add(call.caller), call.line, call.name_hash])
    }
}

fn sorted(rows: impl Iterator<Item = [u32; 3]>) -> Column<[u32; 3]> {
    let mut rows = Vec::from_iter(rows);
    rows.sort_unstable();
    rows.into()
}

fn holds(sorted: &Column<[u32; 3]>, row: [u32; 3]) -> bool {
    sorted.matching(row, |other| other).next().is_some()
}
