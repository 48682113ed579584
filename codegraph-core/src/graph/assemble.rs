//! Turns segments into a layer with its indexes.

use std::mem::take;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Dispatch, File, Graph, NodeIndex, NodeKey, Segment,
    column::Column,
    layer::{Adjacency, EdgeRow, FileRow, Layer, NodeRow, Span, compare_names},
    segment::SegmentEdge,
};

/// How much text and how many nodes some segments have. A column that grew to its size would be held twice.
#[derive(Clone, Copy, Debug, Default)]
pub struct Room {
    text: usize,
    nodes: usize,
}

impl Room {
    /// Makes room for `segment` too.
    pub fn add(&mut self, segment: &Segment) {
        (self.text, self.nodes) = (self.text + segment.text.len(), self.nodes + segment.nodes.len());
    }
}

impl Graph {
    /// A graph of these files, all in its base. Their paths must differ.
    #[doc(hidden)]
    pub fn from_segments(segments: Vec<Segment>) -> Self {
        let (segments, room) = sorted(segments);
        Self::from_sorted(segments, room)
    }

    /// As [`Self::from_segments`], for segments that come by path. Each one's text and nodes are dropped as it comes.
    #[doc(hidden)]
    pub fn from_sorted(segments: impl Iterator<Item = Segment>, room: Room) -> Self {
        Self::new(assemble((segments, room), &Layer::default(), Vec::new()), Layer::default())
    }

    /// This graph with `fresh` files added or replaced and `removed` ones gone. Only the delta is rewritten.
    #[doc(hidden)]
    pub fn updated(&self, mut fresh: Vec<Segment>, removed: &[&str]) -> Self {
        let gone: FxHashSet<&str> =
            fresh.iter().map(|file| file.path.as_str()).chain(removed.iter().copied()).collect();
        let mut hidden: Vec<u32> = gone.iter().filter_map(|path| self.base.find_file(path)).collect();
        hidden.extend(self.delta.hidden_files.iter());
        hidden.sort_unstable();
        hidden.dedup();
        let kept: Vec<Segment> =
            self.files_in(&self.delta).filter(|file| !gone.contains(file.path())).map(copy).collect();
        fresh.extend(kept);
        Self::new(self.base.clone(), assemble(sorted(fresh), &self.base, hidden))
    }

    /// The same graph with its delta folded into a new base.
    #[doc(hidden)]
    pub fn folded(&self) -> Self {
        Self::from_segments(self.files().collect::<Vec<_>>().into_par_iter().map(copy).collect())
    }
}

/// The segment that `file` was assembled from.
fn copy(file: File<'_>) -> Segment {
    let (layer, row) = (file.layer, file.row());
    let key = |index| file.graph.node(NodeIndex(index)).key();
    let mut segment = Segment::new(file.path(), file.language(), file.content());
    segment.set_problem(file.coverage(), file.problem());
    segment.text = layer.text.text(row.text as usize..row.text.saturating_add(row.text_length.into()) as usize).into();
    segment.nodes = layer.nodes.rows(row.nodes.range()).collect();
    segment.unresolved = layer.unresolved.rows(row.unresolved.range()).collect();
    segment.edges = (layer.edges.rows(row.edges.range()).zip(row.edges.start..))
        .map(|(edge, position)| SegmentEdge {
            source: key(edge.source),
            relation: edge.relation(),
            target: key(edge.target),
            line: edge.line,
            resolution: edge.resolution(),
            dispatch: segment.position_of(layer.dispatch(position, edge, |class| Some(key(class)))),
        })
        .collect();
    segment
}

fn sorted(mut segments: Vec<Segment>) -> (impl Iterator<Item = Segment>, Room) {
    let mut room = Room::default();
    segments.iter().for_each(|segment| room.add(segment));
    segments.par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
    (segments.into_iter(), room)
}

/// Lays `segments` over `base`, of which the files at the sorted positions `hidden` no longer count.
fn assemble((segments, room): (impl Iterator<Item = Segment>, Room), base: &Layer, hidden: Vec<u32>) -> Layer {
    let first_node = base.nodes.len() as u32;
    let (mut layer, mut files, mut segments) = take_nodes(segments, room, first_node);
    let mut index_of = FxHashMap::default();
    index_of.reserve(layer.nodes.len());
    index_of.extend(layer.nodes.iter().map(|node| node.key).zip(first_node..));

    let find = |key: NodeKey| {
        index_of.get(&key.0).copied().or_else(|| {
            let own = base.nodes_by_key.matching(key.0, |own| base.nodes.at(own as usize).key).next()?;
            hidden.binary_search(&base.nodes.at(own as usize).file).is_err().then_some(own)
        })
    };
    let edges: Vec<Edges> = segments.par_iter_mut().map(|segment| take_edges(segment, find)).collect();

    let hidden_nodes = hidden.iter().flat_map(|&file| base.files.at(file as usize).nodes.range());
    let successors: Vec<[u32; 2]> = hidden_nodes
        .take(base.nodes.len())
        .filter_map(|old| Some([old as u32, *index_of.get(&base.nodes.at(old).key)?]))
        .collect();
    let mut predecessors: Vec<[u32; 2]> = successors.iter().map(|&[old, new]| [new, old]).collect();
    predecessors.sort_unstable();
    drop(index_of);

    drop(segments);
    add_edges(&mut layer, &mut files, edges);
    for file in &mut files {
        let next = base.files.partition_point(0..base.files.len(), |other| base.path(other) < layer.path(*file));
        file.rank = base.files.get(next).map_or(first_node, |next| next.nodes.start);
    }
    layer.files = files.into();
    (layer.hidden_files, layer.successors, layer.predecessors) =
        (hidden.into(), successors.into(), predecessors.into());
    let ((outgoing, incoming), ((by_key, collisions), (by_name, unresolved_by_name))) = rayon::join(
        || rayon::join(|| adjacency(&layer, |edge| edge.source), || adjacency(&layer, |edge| edge.target)),
        || rayon::join(|| key_index(&layer, base), || (name_index(&layer), unresolved_index(&layer))),
    );
    Layer { outgoing, incoming, nodes_by_key: by_key, collisions, nodes_by_name: by_name, unresolved_by_name, ..layer }
}

/// One file's edges, and the receivers of those that have one, in order.
type Edges = (Vec<EdgeRow>, Vec<u32>);

fn take_edges(segment: &mut Segment, find: impl Fn(NodeKey) -> Option<u32>) -> Edges {
    segment.compact();
    let (mut rows, mut receivers) = (Vec::with_capacity(segment.edges.len()), Vec::new());
    for run in take(&mut segment.edges).chunk_by(|a, b| a.source == b.source) {
        let Some(source) = find(run[0].source) else { continue };
        rows.extend(run.iter().filter_map(|edge| {
            let target = find(edge.target)?;
            let flag = match segment.dispatches[usize::from(edge.dispatch)] {
                Dispatch::Direct => EdgeRow::DIRECT,
                Dispatch::Within(class) if let Some(class) = find(class) => {
                    receivers.push(class);
                    EdgeRow::WITHIN
                }
                _ => 0,
            };
            Some(EdgeRow {
                source,
                target,
                line: edge.line,
                kind: EdgeRow::kind(edge.relation, edge.resolution) | flag,
            })
        }));
    }
    (rows, receivers)
}

fn append<T>(column: &mut Vec<T>, rows: impl IntoIterator<Item = T>) -> Span {
    let start = column.len() as u32;
    column.extend(rows);
    Span { start, end: column.len() as u32 }
}

/// A layer with all of `segments` but their edges, its files, and the segments with only their edges left.
fn take_nodes(
    segments: impl Iterator<Item = Segment>,
    room: Room,
    first_node: u32,
) -> (Layer, Vec<FileRow>, Vec<Segment>) {
    let (mut text, mut nodes) = (Vec::with_capacity(room.text), Vec::with_capacity(room.nodes));
    let (mut unresolved, mut file_text) = (Vec::new(), Vec::new());
    let (files, rest) = (segments.zip(0..))
        .map(|(mut segment, file)| {
            segment.unresolved.sort_unstable();
            segment.unresolved.dedup();
            let row = FileRow {
                text: text.len() as u64,
                text_length: segment.text.len() as u32,
                coverage: segment.coverage as u32,
                top_level: segment.nodes.iter().filter(|node| node.flags & NodeRow::TOP_LEVEL != 0).count() as u32,
                rank: 0,
                path: append(&mut file_text, segment.path.bytes()),
                language: append(&mut file_text, segment.language.bytes()),
                problem: append(&mut file_text, segment.problem.bytes()),
                nodes: append(&mut nodes, take(&mut segment.nodes).into_iter().map(|node| NodeRow { file, ..node })),
                edges: Span::default(),
                unresolved: append(&mut unresolved, take(&mut segment.unresolved)),
                content: segment.content,
            };
            text.extend_from_slice(take(&mut segment.text).as_bytes());
            (row, segment)
        })
        .unzip();
    let (text, nodes, unresolved, file_text) = (text.into(), nodes.into(), unresolved.into(), file_text.into());
    (Layer { first_node, file_text, text, nodes, unresolved, ..Layer::default() }, files, rest)
}

fn add_edges(layer: &mut Layer, files: &mut [FileRow], edges_by_file: Vec<Edges>) {
    let mut edges = Vec::with_capacity(edges_by_file.iter().map(|(rows, _)| rows.len()).sum());
    let (mut third_party, mut receivers) = (Vec::new(), Vec::new());
    for (file, (own_edges, own_receivers)) in files.iter_mut().zip(edges_by_file) {
        let is_own = |node: u32| file.nodes.range().contains(&(node.wrapping_sub(layer.first_node) as usize));
        let positioned = own_edges.iter().zip(edges.len() as u32..);
        let narrowed = positioned.clone().filter(|(edge, _)| edge.kind & EdgeRow::WITHIN != 0);
        receivers.extend(narrowed.zip(own_receivers).map(|((_, at), class)| [at, class]));
        third_party.extend(positioned.filter(|(edge, _)| !is_own(edge.source)).map(|(_, at)| at));
        file.edges = append(&mut edges, own_edges);
    }
    (layer.edges, layer.receivers, layer.third_party_edges) = (edges.into(), receivers.into(), third_party.into());
}

/// Groups the edges by `end`, with a counting sort.
pub(crate) fn adjacency(layer: &Layer, end: impl Fn(EdgeRow) -> u32) -> Adjacency {
    let mut foreign: Vec<u32> = layer.edges.iter().map(&end).filter(|&node| node < layer.first_node).collect();
    foreign.sort_unstable();
    foreign.dedup();
    let row = |edge| match end(edge).checked_sub(layer.first_node) {
        Some(own) => own as usize,
        None => layer.nodes.len() + foreign.partition_point(|&node| node < end(edge)),
    };
    let mut starts = vec![0u32; layer.nodes.len() + foreign.len() + 1];
    layer.edges.iter().for_each(|edge| starts[row(edge)] += 1);
    let mut total = 0;
    for start in &mut starts {
        total += *start;
        *start = total;
    }
    let mut edges = vec![0u32; layer.edges.len()];
    for (position, edge) in layer.edges.iter().enumerate().rev() {
        let start = &mut starts[row(edge)];
        *start -= 1;
        edges[*start as usize] = position as u32;
    }
    Adjacency { starts: starts.into(), foreign: foreign.into(), edges: edges.into() }
}

/// The nodes by key, and the plain ids that they contest among themselves or with `base`.
fn key_index(layer: &Layer, base: &Layer) -> (Column<u32>, Column<u64>) {
    let mut keys: Vec<(NodeKey, u32)> = layer.nodes.iter().map(|node| NodeKey(node.key)).zip(0..).collect();
    keys.par_sort_unstable();
    let base_key = |own: u32| NodeKey(base.nodes.at(own as usize).key);
    let collisions = keys.chunk_by(|a, b| a.0.plain_id() == b.0.plain_id()).filter_map(|run| {
        let key = run[0].0;
        let mut in_base = base.nodes_by_key.matching(key.plain_id(), |own| base_key(own).plain_id());
        (run.len() > 1 || in_base.any(|own| base_key(own) != key)).then_some(key.plain_id())
    });
    (keys.iter().map(|&(_, own)| own).collect(), collisions.collect())
}

fn name_index(layer: &Layer) -> Column<u32> {
    // Most comparisons end within the first bytes, which are kept beside the index to spare a cache miss.
    const HEAD: usize = 16;
    let head = |name: &[u8]| {
        let mut bytes = [0; HEAD];
        bytes.iter_mut().zip(name).for_each(|(slot, byte)| *slot = byte.to_ascii_lowercase());
        u128::from_be_bytes(bytes)
    };
    let named = (0..layer.nodes.len() as u32).into_par_iter().map(|own| (layer.name_bytes(own), own));
    let mut names: Vec<_> = named.map(|(name, own)| (head(name), name.get(HEAD..).unwrap_or_default(), own)).collect();
    names.par_sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| compare_names(a.1, b.1)).then(a.2.cmp(&b.2)));
    names.iter().map(|&(_, _, own)| own).collect()
}

fn unresolved_index(layer: &Layer) -> Column<u32> {
    let mut calls: Vec<(u32, u32)> = layer.unresolved.iter().map(|call| call.name_hash).zip(0..).collect();
    calls.par_sort_unstable();
    calls.iter().map(|&(_, position)| position).collect()
}
