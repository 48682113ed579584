//! One view of a base layer and its delta. Nothing outside this crate sees the split when it reads.

mod amend;
mod assemble;
mod edge;
mod view;

use std::{iter, ptr, sync::Arc};

pub use amend::Amendments;
pub use assemble::Room;
use rustc_hash::FxHashSet;
pub use view::{Edge, File, Node, NodeIndex, UnresolvedCall};

use crate::{
    Direction, NodeKey, Relation, Resolution, SymbolId,
    id::{edge_id, name_hash},
    layer::{FileRow, Layer, Span, compare_names},
};

/// An immutable code graph. Clones share their data.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub(crate) base: Layer,
    pub(crate) delta: Layer,
    pub(crate) amendments: Option<Arc<Amendments>>,
    /// The first and the last of the base's files that the delta hides. Most rows lie outside them.
    hidden_bounds: [FileRow; 2],
}

impl Graph {
    /// Joins a base with the delta that was made for it, or with `Layer::default()`.
    #[doc(hidden)]
    pub fn new(base: Layer, mut delta: Layer) -> Self {
        delta.first_node = base.nodes.len() as u32;
        let ends = [delta.hidden_files.iter().next(), delta.hidden_files.iter().next_back()];
        let hidden_bounds = ends.map(|file| file.and_then(|file| base.files.get(file as usize)).unwrap_or_default());
        Self { base, delta, amendments: None, hidden_bounds }
    }

    /// This graph as the `amendments` that were made for it leave it. An update starts from the graph without them.
    #[doc(hidden)]
    pub fn amended(&self, amendments: Amendments) -> Self {
        Self { amendments: Some(amendments.into()), ..self.clone() }
    }

    /// What is laid over the base and the delta.
    #[doc(hidden)]
    pub fn amendments(&self) -> Option<&Amendments> {
        self.amendments.as_deref()
    }

    /// The layer that is rewritten rarely.
    #[doc(hidden)]
    pub fn base(&self) -> &Layer {
        &self.base
    }

    /// The layer of the files that changed since the base was written.
    #[doc(hidden)]
    pub fn delta(&self) -> &Layer {
        &self.delta
    }

    /// The ids of the nodes whose outgoing edges may differ from the base's, those that are gone included. One may repeat.
    #[doc(hidden)]
    pub fn patched_sources(&self) -> impl Iterator<Item = SymbolId> {
        let hidden = self.hidden_files().flat_map(|file| self.base.edges.rows(file.edges.range()));
        hidden.chain(self.delta.edges.iter()).map(|edge| self.node(NodeIndex(edge.source)).id())
    }

    /// Every file, skipped ones too, by path.
    pub fn files(&self) -> impl Iterator<Item = File<'_>> {
        let (mut base, mut delta) = (self.files_in(&self.base).peekable(), self.files_in(&self.delta).peekable());
        iter::from_fn(move || match (base.peek(), delta.peek()) {
            (Some(old), Some(new)) if new.path() < old.path() => delta.next(),
            (Some(_), _) => base.next(),
            (None, _) => delta.next(),
        })
    }

    /// The file at `path`.
    pub fn file(&self, path: &str) -> Option<File<'_>> {
        self.layers().find_map(|layer| {
            let position = layer.find_file(path).filter(|&position| self.shows_file(layer, position))?;
            Some(File { graph: self, layer, position })
        })
    }

    /// Every node, in order.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.files().flat_map(File::nodes)
    }

    /// Every edge in order, each with an id below 2^53 that comes from its ends, relation and line.
    pub fn edges(&self) -> impl Iterator<Item = (u64, Edge<'_>)> {
        let mut taken = FxHashSet::default();
        self.nodes().flat_map(|node| node.edges(Direction::Outgoing)).map(move |edge| {
            let id = |attempt| edge_id(edge.source.key(), edge.target.key(), edge.relation as u8, edge.line, attempt);
            ((0..).map(id).find(|&id| taken.insert(id)).unwrap_or_default(), edge)
        })
    }

    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        let hidden: usize = self.hidden_files().map(|file| file.nodes.range().len()).sum();
        self.index_bound().saturating_sub(hidden)
    }

    /// How many edges there are.
    pub fn edge_count(&self) -> usize {
        let files = self.layers().flat_map(|layer| self.files_in(layer)).map(File::row);
        let own = files.fold(0usize, |sum, file| {
            sum.saturating_add(file.edges.range().len()).saturating_add(file.top_level as usize)
        });
        let shared: FxHashSet<Node<'_>> = self
            .layers()
            .flat_map(|layer| layer.third_party_edges.iter().filter_map(move |edge| self.edge_in(layer, edge)))
            .map(|edge| edge.source)
            .collect();
        let out = Direction::Outgoing;
        let repeats: usize = shared.iter().map(|node| node.edges_unordered(out).count() - node.edges(out).len()).sum();
        let (added, withdrawn) = self.amendments().map_or((0, 0), |it| (it.added(), it.withdrawn()));
        own.saturating_add(added).saturating_sub(repeats + withdrawn)
    }

    /// A number above every [`NodeIndex`] of this graph.
    pub fn index_bound(&self) -> usize {
        self.base.nodes.len() + self.delta.nodes.len()
    }

    /// The node at an index that this graph gave out.
    #[inline]
    pub fn node(&self, index: NodeIndex) -> Node<'_> {
        Node { graph: self, index }
    }

    /// The node with this id.
    pub fn node_with_id(&self, id: SymbolId) -> Option<Node<'_>> {
        if id.is_settled_collision() {
            let collisions = self.layers().flat_map(|layer| layer.collisions.iter());
            collisions.flat_map(|plain| self.nodes_with_plain_id(plain)).find(|node| node.id() == id)
        } else {
            self.nodes_with_plain_id(id.0).min_by_key(|node| node.key())
        }
    }

    /// The nodes with exactly this simple name, in order.
    pub fn nodes_named(&self, name: &str) -> Vec<Node<'_>> {
        let alike = self.names_from(name, move |other| other.eq_ignore_ascii_case(name.as_bytes()));
        let mut nodes: Vec<_> = alike.filter(|node| node.name() == name).collect();
        nodes.sort_unstable();
        nodes
    }

    /// The nodes whose simple name starts with `prefix`, ignoring ASCII case, in unspecified order.
    pub fn nodes_with_prefix<'g>(&'g self, prefix: &str) -> impl Iterator<Item = Node<'g>> {
        self.names_from(prefix, move |name| {
            name.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
        })
    }

    /// The calls of `name` whose targets are not known, in order.
    pub fn unresolved_calls_named(&self, name: &str) -> Vec<UnresolvedCall<'_>> {
        let mut calls = Vec::new();
        for layer in self.layers() {
            let row = |position: u32| layer.unresolved.at(position as usize);
            for call in layer.unresolved_by_name.matching(name_hash(name), |position| row(position).name_hash) {
                let position = layer.files.partition_point(0..layer.files.len(), |file| file.unresolved.end <= call);
                let file = File { graph: self, layer, position: position as u32 };
                if self.shows_file(layer, file.position) && !file.is_settled(row(call)) {
                    calls.push(file.unresolved_call(row(call)));
                }
            }
        }
        calls.retain(|call| call.name == name);
        calls.sort_unstable();
        calls
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        [&self.delta, &self.base].into_iter()
    }

    pub(crate) fn files_in<'g>(&'g self, layer: &'g Layer) -> impl Iterator<Item = File<'g>> {
        let shown = (0..layer.files.len() as u32).filter(move |&position| self.shows_file(layer, position));
        shown.map(move |position| File { graph: self, layer, position })
    }

    fn hidden_files(&self) -> impl Iterator<Item = FileRow> {
        self.delta.hidden_files.iter().map(|position| self.base.files.at(position as usize))
    }

    #[inline]
    pub(crate) fn node_in(&self, layer: &Layer, own: u32) -> Node<'_> {
        self.node(NodeIndex(layer.first_node.saturating_add(own)))
    }

    /// Whether the delta may hide parts of `layer`.
    #[inline]
    fn is_overlaid(&self, layer: &Layer) -> bool {
        ptr::eq(layer, &self.base) && !self.delta.hidden_files.is_empty()
    }

    #[inline]
    fn shows_file(&self, layer: &Layer, position: u32) -> bool {
        !self.is_overlaid(layer) || self.delta.hidden_files.matching(position, |file| file).next().is_none()
    }

    #[inline]
    fn shows_node(&self, node: Node<'_>) -> bool {
        !self.is_hidden(node.index.0, |file| file.nodes)
    }

    /// Whether the base's row at `position`, in the column that `span` is of, belongs to a file that the delta hides.
    #[inline]
    fn is_hidden(&self, position: u32, span: impl Fn(FileRow) -> Span) -> bool {
        let [first, last] = self.hidden_bounds;
        if !(span(first).start..span(last).end).contains(&position) {
            return false;
        }
        let (hidden, span) = (&self.delta.hidden_files, |file: u32| span(self.base.files.at(file as usize)));
        let nearest = hidden.partition_point(0..hidden.len(), |file| span(file).end <= position);
        hidden.get(nearest).is_some_and(|file| span(file).start <= position)
    }

    /// The nodes from `first` on in name order, as long as `wanted` holds for their names.
    fn names_from<'g>(&'g self, first: &str, wanted: impl Fn(&[u8]) -> bool + Copy) -> impl Iterator<Item = Node<'g>> {
        self.layers().flat_map(move |layer| {
            let index = &layer.nodes_by_name;
            let before = |own| compare_names(layer.name_bytes(own), first.as_bytes()).is_lt();
            let start = index.partition_point(0..index.len(), before);
            let run = index.rows(start..index.len()).take_while(move |&own| wanted(layer.name_bytes(own)));
            run.map(move |own| self.node_in(layer, own)).filter(|&node| self.shows_node(node))
        })
    }

    fn nodes_with_plain_id(&self, plain: u64) -> impl Iterator<Item = Node<'_>> {
        self.layers().flat_map(move |layer| {
            let same = layer.nodes_by_key.matching(plain, move |own| self.node_in(layer, own).key().plain_id());
            same.map(move |own| self.node_in(layer, own)).filter(|&node| self.shows_node(node))
        })
    }

    /// The id that the node with this key has, or would have.
    #[doc(hidden)]
    pub fn id_of(&self, key: NodeKey) -> SymbolId {
        let plain = key.plain_id();
        let contested = self.layers().any(|layer| layer.collisions.matching(plain, |id| id).next().is_some());
        key.id(if contested { self.nodes_with_plain_id(plain).filter(|node| node.key() < key).count() } else { 0 })
    }

    #[inline]
    pub(crate) fn edge_in<'g>(&'g self, layer: &'g Layer, position: u32) -> Option<Edge<'g>> {
        let row = layer.edges.get(position as usize)?;
        if self.is_overlaid(layer) && self.is_hidden(position, |file| file.edges) {
            return None;
        }
        let edge = Edge {
            source: self.current(row.source)?,
            target: self.current(row.target)?,
            relation: row.relation(),
            line: row.line,
            resolution: row.resolution(),
            dispatch: layer.dispatch(position, row, |class| self.current(class)),
        };
        let is_guess = || edge.resolution == Resolution::Inferred && edge.relation == Relation::Calls;
        (!self.amendments().is_some_and(|amendments| is_guess() && amendments.withdraws(&edge))).then_some(edge)
    }

    /// The node at `index`, or the one that took its place.
    #[inline]
    fn current(&self, index: u32) -> Option<Node<'_>> {
        let node = self.node(NodeIndex(index));
        let node = match self.shows_node(node) {
            true => node,
            false => self.node(NodeIndex(self.delta.successors.matching(index, |[old, _]| old).next()?[1])),
        };
        (node.index().get() < self.index_bound()).then_some(node)
    }
}
