//! The stored form of a set of files. A change to any row here is a new format version.

use std::ops::Range;

use bincode::{BorrowDecode, Encode};
use bytemuck::{Pod, Zeroable};

use crate::{ContentHash, Direction, Dispatch, Relation, Resolution, column::Column};

/// A run of rows in some column.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FileRow {
    /// Where the texts of this file's nodes and unresolved calls start in `Layer::text`.
    pub text: u64,
    pub text_length: u32,
    pub coverage: u32,
    /// How many of its nodes are `NodeRow::TOP_LEVEL`.
    pub top_level: u32,
    /// In a delta: how many of the base's nodes come before its own, by path.
    pub rank: u32,
    pub path: Span,
    pub language: Span,
    pub problem: Span,
    pub nodes: Span,
    pub edges: Span,
    pub unresolved: Span,
    pub content: ContentHash,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct NodeRow {
    pub key: u64,
    pub file: u32,
    /// Where qualifier, name, parameters, signature and doc stand in a row, from the start of the file's text.
    pub text: u32,
    pub start_line: u32,
    pub name_line: u32,
    pub end_line: u32,
    pub lengths: [u16; 5],
    pub label: u8,
    pub flags: u8,
}

impl NodeRow {
    pub const TEST: u8 = 1;
    pub const PUBLIC: u8 = 2;
    pub const DECORATED: u8 = 4;
    pub const OVERRIDES_LIBRARY: u8 = 8;
    /// It has no qualifier, and its name is stored only inside its signature, as far in as the first length says.
    pub const NAMED_IN_SIGNATURE: u8 = 16;
    /// Its file defines it. That edge has no row: in a C project, such edges are a quarter of all.
    pub const TOP_LEVEL: u8 = 32;
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(crate) struct EdgeRow {
    pub source: u32,
    pub target: u32,
    pub line: u32,
    /// The relation in the low four bits, then the resolution in two, then one of the two flags.
    pub kind: u8,
}

impl EdgeRow {
    pub const DIRECT: u8 = 1 << 6;
    /// It has an entry in `Layer::receivers`.
    pub const WITHIN: u8 = 1 << 7;

    pub fn kind(relation: Relation, resolution: Resolution) -> u8 {
        relation as u8 | (resolution as u8) << 4
    }

    pub fn relation(self) -> Relation {
        Relation::from_code(self.kind & 0xf)
    }

    pub fn resolution(self) -> Resolution {
        Resolution::from_code(self.kind >> 4 & 3)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct UnresolvedRow {
    pub line: u32,
    /// Counted from the file's first node.
    pub caller: u32,
    pub text: u32,
    pub length: u32,
    pub name_hash: u32,
}

/// For each node, the edges at one of its ends.
#[derive(Clone, Debug, Default, Encode, BorrowDecode)]
#[bincode(decode_context = "bytes::Bytes")]
pub(crate) struct Adjacency {
    /// One entry for each of the layer's own nodes, then one for each of `foreign`, then the end.
    pub starts: Column<u32>,
    /// The base's nodes that a delta has edges at, sorted.
    pub foreign: Column<u32>,
    pub edges: Column<u32>,
}

/// Files with their nodes, edges and indexes: the base of a graph, or the delta on top of one.
///
/// Write it with [`column::encode`](crate::column::encode), and read it in place with
/// [`column::decode`](crate::column::decode).
#[derive(Clone, Debug, Default, Encode, BorrowDecode)]
#[bincode(decode_context = "bytes::Bytes")]
pub struct Layer {
    /// The index of `nodes[0]` in the whole graph.
    pub(crate) first_node: u32,
    /// Sorted by path.
    pub(crate) files: Column<FileRow>,
    pub(crate) file_text: Column<u8>,
    pub(crate) text: Column<u8>,
    pub(crate) nodes: Column<NodeRow>,
    pub(crate) edges: Column<EdgeRow>,
    /// Pairs of an edge and the type that its dispatch stays within, sorted.
    pub(crate) receivers: Column<[u32; 2]>,
    pub(crate) unresolved: Column<UnresolvedRow>,
    pub(crate) outgoing: Adjacency,
    pub(crate) incoming: Adjacency,
    pub(crate) nodes_by_key: Column<u32>,
    /// Sorted by name, ignoring ASCII case.
    pub(crate) nodes_by_name: Column<u32>,
    pub(crate) unresolved_by_name: Column<u32>,
    /// Edges whose source is not in the file that found them. Of two files that find one edge, one lists it here.
    pub(crate) third_party_edges: Column<u32>,
    /// Plain ids that one of these nodes shares with another node, sorted.
    pub(crate) collisions: Column<u64>,
    /// In a delta: the base's files that it replaces or removes, sorted.
    pub(crate) hidden_files: Column<u32>,
    /// In a delta: pairs of a hidden node and the node that now has its key, sorted.
    pub(crate) successors: Column<[u32; 2]>,
    /// In a delta: the same pairs, reversed and sorted.
    pub(crate) predecessors: Column<[u32; 2]>,
}

impl Layer {
    /// How many files the layer holds.
    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    /// How many nodes and edges the layer holds: a measure of the cost of writing it.
    pub fn weight(&self) -> usize {
        self.nodes.len() + self.edges.len()
    }

    pub(crate) fn path(&self, file: FileRow) -> &str {
        self.file_text.text(file.path.range())
    }

    pub(crate) fn find_file(&self, path: &str) -> Option<u32> {
        let index = self.files.partition_point(0..self.files.len(), |file| self.path(file) < path);
        self.files.get(index).filter(|&file| self.path(file) == path).map(|_| index as u32)
    }

    /// The bytes of `node`'s texts from `parts.start` up to `parts.end`, in the order of `NodeRow::text`.
    #[inline]
    pub(crate) fn node_text(&self, node: NodeRow, parts: Range<usize>) -> Range<usize> {
        let length = |parts: &[u16]| parts.iter().map(|&length| usize::from(length)).sum::<usize>();
        let file_start = self.files.at(node.file as usize).text as usize;
        let [name_start, name_length, parameters, ..] = node.lengths;
        let (skipped, length) = match (node.flags & NodeRow::NAMED_IN_SIGNATURE != 0, parts.start) {
            (true, 0 | 1) => (usize::from(parameters) + usize::from(name_start), name_length.into()),
            (true, _) => (length(&node.lengths[2..parts.start]), length(&node.lengths[parts])),
            (false, _) => (length(&node.lengths[..parts.start]), length(&node.lengths[parts])),
        };
        let start = file_start.saturating_add(node.text as usize + skipped);
        start..start.saturating_add(length)
    }

    #[inline]
    pub(crate) fn name_bytes(&self, node: u32) -> &[u8] {
        self.text.as_bytes().get(self.node_text(self.nodes.at(node as usize), 1..2)).unwrap_or_default()
    }

    /// The dispatch of the edge `row` at `position`, with `node` to turn an index into a type.
    #[inline]
    pub(crate) fn dispatch<N>(&self, position: u32, row: EdgeRow, node: impl FnOnce(u32) -> Option<N>) -> Dispatch<N> {
        let receiver = || self.receivers.matching(position, |[edge, _]| edge).next().and_then(|[_, class]| node(class));
        match row.kind & (EdgeRow::DIRECT | EdgeRow::WITHIN) {
            EdgeRow::DIRECT => Dispatch::Direct,
            EdgeRow::WITHIN => receiver().map_or(Dispatch::Open, Dispatch::Within),
            _ => Dispatch::Open,
        }
    }

    /// The positions in `edges` of those at `node`, an index in the whole graph.
    #[inline]
    pub(crate) fn edges_at(&self, direction: Direction, node: Option<u32>) -> impl Iterator<Item = u32> + use<'_> {
        let adjacency = if direction == Direction::Outgoing { &self.outgoing } else { &self.incoming };
        let row = node.and_then(|node| match node.checked_sub(self.first_node) {
            Some(own) => Some(own as usize).filter(|&own| own < self.nodes.len()),
            None => {
                let rank = adjacency.foreign.partition_point(0..adjacency.foreign.len(), |other| other < node);
                (adjacency.foreign.get(rank) == Some(node)).then(|| self.nodes.len() + rank)
            }
        });
        let start = |row| adjacency.starts.at(row) as usize;
        adjacency.edges.rows(row.map_or(0..0, |row| start(row)..start(row + 1)))
    }
}

/// Orders names as `Layer::nodes_by_name` does.
pub(crate) fn compare_names(left: &[u8], right: &[u8]) -> std::cmp::Ordering {
    // Generated names share long beginnings.
    let same =
        8 * left.as_chunks::<8>().0.iter().zip(right.as_chunks().0).take_while(|(left, right)| left == right).count();
    left[same..].iter().map(u8::to_ascii_lowercase).cmp(right[same..].iter().map(u8::to_ascii_lowercase))
}
