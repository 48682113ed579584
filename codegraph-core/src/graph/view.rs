//! Cheap handles on the files, nodes and edges of a [`Graph`].

use std::{cmp::Ordering, fmt, iter, ops::Range, ptr};

use bytemuck::Zeroable;

use crate::{
    ContentHash, Coverage, Direction, Dispatch, Graph, Label, NodeKey, Relation, Resolution, SymbolId,
    layer::{FileRow, Layer, NodeRow, UnresolvedRow},
};

/// A node's position in one [`Graph`] value.
///
/// It differs between an updated graph and a rebuilt one, so it must never order an answer: compare [`Node`]s for
/// that. Clients get a [`SymbolId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeIndex(pub(crate) u32);

impl NodeIndex {
    /// A number below [`Graph::index_bound`].
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

/// A file that was indexed or skipped.
#[derive(Clone, Copy)]
pub struct File<'g> {
    pub(crate) graph: &'g Graph,
    pub(crate) layer: &'g Layer,
    pub(crate) position: u32,
}

impl<'g> File<'g> {
    pub(crate) fn row(self) -> FileRow {
        self.layer.files.at(self.position as usize)
    }

    /// Its path from the project's root, with `/`.
    pub fn path(self) -> &'g str {
        self.layer.path(self.row())
    }

    /// Its language's lower-case name.
    pub fn language(self) -> &'g str {
        self.layer.file_text.text(self.row().language.range())
    }

    /// The hash of the bytes that were indexed.
    pub fn content(self) -> ContentHash {
        self.row().content
    }

    /// How much of it is in the graph.
    pub fn coverage(self) -> Coverage {
        Coverage::from_code(self.row().coverage as u8)
    }

    /// Why it is not wholly in the graph; empty if it is.
    pub fn problem(self) -> &'g str {
        self.layer.file_text.text(self.row().problem.range())
    }

    /// The node labelled `File`, which a skipped file lacks.
    pub fn node(self) -> Option<Node<'g>> {
        self.nodes().next()
    }

    /// The file's own node, then those of its symbols, outer before inner.
    pub fn nodes(self) -> impl ExactSizeIterator<Item = Node<'g>> {
        let nodes = self.row().nodes;
        (nodes.start..nodes.end.min(self.layer.nodes.len() as u32)).map(move |own| self.graph.node_in(self.layer, own))
    }

    /// Those of [`Self::nodes`] in whose texts `find` may have found something. It is given bytes that hold the texts
    /// of many nodes, and returns a range around its first find.
    pub fn nodes_found(self, mut find: impl FnMut(&[u8]) -> Option<Range<usize>>) -> impl Iterator<Item = Node<'g>> {
        let (layer, row) = (self.layer, self.row());
        let text = layer.text.as_bytes().get(row.text as usize..).unwrap_or_default();
        let (text, mut rest) = (text.get(..row.text_length as usize).unwrap_or_default(), row.nodes.range());
        let runs = iter::from_fn(move || {
            let start = layer.nodes.rows(rest.clone()).next()?.text as usize;
            let found = find(text.get(start..)?)?;
            let before = |end| layer.nodes.rows(rest.clone()).take_while(|node| (node.text as usize) < end).count();
            let end = rest.start + before(start + found.end).max(1);
            let passed = layer.nodes.rows(rest.start..end).rposition(|node| node.text as usize <= start + found.start);
            Some(std::mem::replace(&mut rest.start, end) + passed.unwrap_or(0)..end)
        });
        runs.flatten().map(move |own| self.graph.node_in(layer, own as u32))
    }

    /// Its calls whose targets are not known, by line.
    pub fn unresolved_calls(self) -> impl ExactSizeIterator<Item = UnresolvedCall<'g>> {
        let rows = || self.layer.unresolved.rows(self.row().unresolved.range());
        let settled = self.graph.amendments().map_or(0, |_| rows().filter(|&row| self.is_settled(row)).count());
        let mut open = rows().filter(move |&row| !self.is_settled(row));
        (settled..rows().len()).map(move |_| self.unresolved_call(open.next().unwrap_or_else(UnresolvedRow::zeroed)))
    }

    pub(crate) fn is_settled(self, call: UnresolvedRow) -> bool {
        let first_node = || self.layer.first_node.saturating_add(self.row().nodes.start);
        self.graph.amendments().is_some_and(|amendments| amendments.settles(first_node(), call))
    }

    pub(crate) fn unresolved_call(self, call: UnresolvedRow) -> UnresolvedCall<'g> {
        let file = self.row();
        let start = (file.text as usize).saturating_add(call.text as usize);
        UnresolvedCall {
            caller: self.graph.node_in(self.layer, file.nodes.start.saturating_add(call.caller)),
            line: call.line,
            name: self.layer.text.text(start..start.saturating_add(call.length as usize)),
        }
    }
}

impl PartialEq for File<'_> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.layer, other.layer) && self.position == other.position
    }
}

impl Eq for File<'_> {}

impl std::hash::Hash for File<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.position.hash(state);
    }
}

/// A file or symbol. Nodes order by path, then by position in their file.
#[derive(Clone, Copy)]
pub struct Node<'g> {
    pub(crate) graph: &'g Graph,
    pub(crate) index: NodeIndex,
}

impl<'g> Node<'g> {
    #[inline]
    fn layer(self) -> &'g Layer {
        if self.index.0 < self.graph.delta.first_node { &self.graph.base } else { &self.graph.delta }
    }

    #[inline]
    pub(crate) fn row(self) -> NodeRow {
        self.layer().nodes.at(self.index.0.wrapping_sub(self.layer().first_node) as usize)
    }

    pub(crate) fn key(self) -> NodeKey {
        NodeKey(self.row().key)
    }

    #[inline]
    fn text(self, parts: Range<usize>) -> &'g str {
        self.layer().text.text(self.layer().node_text(self.row(), parts))
    }

    /// Its position in this graph.
    #[inline]
    pub fn index(self) -> NodeIndex {
        self.index
    }

    /// Its id, which survives edits and re-indexing.
    pub fn id(self) -> SymbolId {
        self.graph.id_of(self.key())
    }

    /// What it is.
    #[inline]
    pub fn label(self) -> Label {
        Label::from_code(self.row().label)
    }

    /// Its simple name as written; for a file, the last part of its path.
    #[inline]
    pub fn name(self) -> &'g str {
        self.text(1..2)
    }

    /// Its name with those of what encloses it, in the language's own spelling; for a file, its path.
    pub fn qualified_name(self) -> &'g str {
        self.text(0..2)
    }

    /// Its parameters' written types, joined by `, `.
    pub fn parameters(self) -> &'g str {
        self.text(2..3)
    }

    /// Its declaration without the body, on one line.
    pub fn signature(self) -> &'g str {
        self.text(3..4)
    }

    /// Its documentation, without comment marks.
    #[inline]
    pub fn doc(self) -> &'g str {
        self.text(4..5)
    }

    /// Its first line, counted from 1.
    pub fn start_line(self) -> u32 {
        self.row().start_line
    }

    /// The line of its name.
    pub fn name_line(self) -> u32 {
        self.row().name_line
    }

    /// Its last line.
    pub fn end_line(self) -> u32 {
        self.row().end_line
    }

    /// Whether it is test code.
    #[inline]
    pub fn is_test(self) -> bool {
        self.row().flags & NodeRow::TEST != 0
    }

    /// Whether code outside the project may use it, by its language's rules.
    pub fn is_public(self) -> bool {
        self.row().flags & NodeRow::PUBLIC != 0
    }

    /// Whether it has a decorator, annotation or attribute, through which a framework may find it.
    pub fn is_decorated(self) -> bool {
        self.row().flags & NodeRow::DECORATED != 0
    }

    /// Whether it is known to override a method from outside the project, whose calls the graph does not hold.
    pub fn overrides_library(self) -> bool {
        self.row().flags & NodeRow::OVERRIDES_LIBRARY != 0
    }

    /// The file that it stands in.
    #[inline]
    pub fn file(self) -> File<'g> {
        File { graph: self.graph, layer: self.layer(), position: self.row().file }
    }

    /// The path of its file.
    pub fn path(self) -> &'g str {
        self.file().path()
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index() == other.index()
    }
}

impl Eq for Node<'_> {}

impl std::hash::Hash for Node<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.index().hash(state);
    }
}

impl Ord for Node<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let place = |node: &Self| match node.index.0 < node.graph.delta.first_node {
            true => (node.index.0, u32::MAX),
            false => (node.file().row().rank, node.index.0),
        };
        place(self).cmp(&place(other))
    }
}

impl PartialOrd for Node<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} at {}:{}", self.label(), self.qualified_name(), self.path(), self.name_line())
    }
}

/// A relation between two nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge<'g> {
    /// The caller, user, container or subtype.
    pub source: Node<'g>,
    /// What it calls, uses, contains or derives from.
    pub target: Node<'g>,
    /// What the edge says.
    pub relation: Relation,
    /// Where it is written: in the target's file for `DEFINES`, otherwise in the source's.
    pub line: u32,
    /// How the target was found.
    pub resolution: Resolution,
    /// Which overrides of the target it can reach.
    pub dispatch: Dispatch<Node<'g>>,
}

impl<'g> Edge<'g> {
    /// The end that following this edge in `direction` leads to.
    pub fn far_end(&self, direction: Direction) -> Node<'g> {
        match direction {
            Direction::Outgoing => self.target,
            Direction::Incoming => self.source,
        }
    }
}

/// A call whose target could not be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnresolvedCall<'g> {
    /// The function, type or file that makes it.
    pub caller: Node<'g>,
    /// The line of the called name.
    pub line: u32,
    /// The called name.
    pub name: &'g str,
}
