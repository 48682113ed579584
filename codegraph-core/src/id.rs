//! Identities that survive edits and re-indexing.

use std::fmt;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// Ids keep to this many bits, so that the next one can mark a settled collision and all stay below 2^53.
const ID_BITS: u32 = 52;
const SETTLED: u64 = 1 << ID_BITS;

/// How an indexer names a node: a hash of its file's path and of what identifies it within that file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeKey(pub(crate) u64);

impl NodeKey {
    /// The key of the file at `path`.
    pub fn of_file(path: &str) -> Self {
        Self(xxh3_64(path.as_bytes()))
    }

    /// The key of a symbol in this file. `local` must be unique there, and must not depend on the symbol's line.
    #[inline]
    pub fn symbol(self, local: u32) -> Self {
        Self(xxh3_64_with_seed(&local.to_le_bytes(), self.0))
    }

    /// The id of this node unless another one has the same.
    pub(crate) fn plain_id(self) -> u64 {
        self.0 >> (64 - ID_BITS)
    }

    /// The id of the node that comes at `rank`, by key, among those with this key's plain id.
    pub(crate) fn id(self, rank: usize) -> SymbolId {
        SymbolId(if rank == 0 { self.plain_id() } else { SETTLED | ((self.plain_id() + rank as u64) % SETTLED) })
    }
}

/// The number by which clients know a node. It is below 2^53, so JavaScript holds it exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId(pub u64);

impl SymbolId {
    pub(crate) fn is_settled_collision(self) -> bool {
        self.0 >= SETTLED
    }
}

impl fmt::Display for SymbolId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// An id below 2^53 for an edge. `attempt` counts up from zero while the result is taken.
pub(crate) fn edge_id(source: NodeKey, target: NodeKey, relation: u8, line: u32, attempt: u64) -> u64 {
    let words = [source.0, target.0, u64::from(relation), u64::from(line)];
    xxh3_64_with_seed(bytemuck::cast_slice(&words), attempt) >> 11
}

/// What unresolved calls are indexed by.
pub(crate) fn name_hash(name: &str) -> u32 {
    xxh3_64(name.as_bytes()) as u32
}

#[cfg(test)]
mod tests {
    use crate::{Graph, Label, NodeData, NodeKey, Segment, SymbolId};

    /// A file whose key differs from the others' only in the bits that an id drops.
    fn twin(path: &str, low_bits: u64) -> Segment {
        let mut segment = Segment::new(path, "c", [0; 16]);
        segment.add_node(NodeData::new(NodeKey(u64::MAX - 9 + low_bits), Label::File, path, 1));
        segment
    }

    fn ids(graph: &Graph) -> Vec<SymbolId> {
        assert!(graph.nodes().all(|node| node.id().0 < 1 << 53 && graph.node_with_id(node.id()) == Some(node)));
        graph.nodes().map(|node| node.id()).collect()
    }

    #[test]
    fn a_collision_is_settled_alike_however_the_graph_came_about() {
        let all = Graph::from_segments(vec![twin("a", 2), twin("b", 1), twin("c", 3)]);
        let grown = Graph::from_segments(vec![twin("a", 2)]).updated(vec![twin("c", 3)], &[]);
        assert_eq!(ids(&grown.updated(vec![twin("b", 1)], &[])), ids(&all));
        assert_eq!(ids(&all.updated(Vec::new(), &["b"])), ids(&grown));
        assert_eq!(ids(&all.updated(vec![twin("a", 2)], &[])), ids(&all));
    }
}
