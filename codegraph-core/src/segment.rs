//! One file's share of a graph, as an indexer hands it over.

use rustc_hash::FxHashMap;

use crate::{
    ContentHash, Coverage, Dispatch, Label, NodeKey, Relation, Resolution,
    id::name_hash,
    layer::{NodeRow, UnresolvedRow},
};

/// The properties of a node. Each text is cut at 64 KiB.
#[derive(Clone, Copy, Debug)]
pub struct NodeData<'a> {
    /// Its identity.
    pub key: NodeKey,
    /// What it is.
    pub label: Label,
    /// What stands before `name` in the qualified name, with the last separator.
    pub qualifier: &'a str,
    /// The simple name as written.
    pub name: &'a str,
    /// The parameters' written types, joined by `, `.
    pub parameters: &'a str,
    /// The declaration without its body.
    pub signature: &'a str,
    /// Its documentation, without comment marks.
    pub doc: &'a str,
    /// Its first line.
    pub start_line: u32,
    /// The line of its name.
    pub name_line: u32,
    /// Its last line.
    pub end_line: u32,
    /// Whether it is test code.
    pub is_test: bool,
    /// Whether code outside the project may use it, by its language's rules.
    pub is_public: bool,
    /// Whether it has a decorator, annotation or attribute, through which a framework may find it.
    pub is_decorated: bool,
}

impl<'a> NodeData<'a> {
    /// A node on one line, with a name and no other text.
    pub fn new(key: NodeKey, label: Label, name: &'a str, line: u32) -> Self {
        Self {
            key,
            label,
            qualifier: "",
            name,
            parameters: "",
            signature: "",
            doc: "",
            start_line: line,
            name_line: line,
            end_line: line,
            is_test: false,
            is_public: false,
            is_decorated: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SegmentEdge {
    pub source: NodeKey,
    pub relation: Relation,
    pub target: NodeKey,
    pub line: u32,
    pub resolution: Resolution,
    /// A position in `Segment::dispatches`, which keeps this struct at 24 bytes.
    pub dispatch: u16,
}

/// The nodes of one file, and the edges that were found by reading it.
///
/// Either end of an edge may lie in another file. The edge lives as long as this segment does.
pub struct Segment {
    pub(crate) path: String,
    pub(crate) language: String,
    pub(crate) content: ContentHash,
    pub(crate) coverage: Coverage,
    pub(crate) problem: String,
    pub(crate) text: String,
    pub(crate) nodes: Vec<NodeRow>,
    pub(crate) edges: Vec<SegmentEdge>,
    /// The first is [`Dispatch::Open`].
    pub(crate) dispatches: Vec<Dispatch<NodeKey>>,
    dispatch_positions: FxHashMap<Dispatch<NodeKey>, u16>,
    pub(crate) unresolved: Vec<UnresolvedRow>,
    unresolved_names: FxHashMap<u32, (u32, u32)>,
}

impl Segment {
    /// An empty segment. The first node added must be the file's own.
    pub fn new(path: &str, language: &str, content: ContentHash) -> Self {
        Self {
            path: path.into(),
            language: language.into(),
            content,
            coverage: Coverage::Whole,
            problem: String::new(),
            text: String::new(),
            nodes: Vec::new(),
            edges: Vec::new(),
            dispatches: vec![Dispatch::Open],
            dispatch_positions: FxHashMap::default(),
            unresolved: Vec::new(),
            unresolved_names: FxHashMap::default(),
        }
    }

    /// The path of its file.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Says that the file is not wholly in the graph, and why.
    pub fn set_problem(&mut self, coverage: Coverage, reason: &str) {
        (self.coverage, self.problem) = (coverage, reason.into());
    }

    /// Notes that the node at `position` overrides a method from outside the project.
    pub fn set_overrides_library(&mut self, position: u32) {
        self.add_flag(position, NodeRow::OVERRIDES_LIBRARY);
    }

    /// Adds the `DEFINES` edge from the file to the node at `position`, on the line of its name.
    pub fn set_top_level(&mut self, position: u32) {
        self.add_flag(position, NodeRow::TOP_LEVEL);
    }

    fn add_flag(&mut self, position: u32, flag: u8) {
        if let Some(node) = self.nodes.get_mut(position as usize) {
            node.flags |= flag;
        }
    }

    /// Adds a node, and returns its position in this segment.
    pub fn add_node(&mut self, node: NodeData<'_>) -> u32 {
        let text = self.text.len() as u32;
        let parts = [node.qualifier, node.name, node.parameters, node.signature, node.doc]
            .map(|part| &part[..part.floor_char_boundary(u16::MAX.into())]);
        let [qualifier, name, _, signature, _] = parts;
        // Most of a large C project's nodes are macros, whose names are most of their text.
        let starts = memchr::memchr_iter(name.bytes().next().unwrap_or_default(), signature.as_bytes());
        let name_start =
            starts.take(if qualifier.is_empty() { 8 } else { 0 }).find(|&at| signature[at..].starts_with(name));
        let mut lengths = parts.map(|part| part.len() as u16);
        lengths[0] = name_start.map_or(lengths[0], |start| start as u16);
        self.text.extend(parts.into_iter().skip(if name_start.is_some() { 2 } else { 0 }));
        self.nodes.push(NodeRow {
            key: node.key.0,
            file: 0,
            text,
            start_line: node.start_line,
            name_line: node.name_line,
            end_line: node.end_line,
            lengths,
            label: node.label as u8,
            flags: [
                (name_start.is_some(), NodeRow::NAMED_IN_SIGNATURE),
                (node.is_test, NodeRow::TEST),
                (node.is_public, NodeRow::PUBLIC),
                (node.is_decorated, NodeRow::DECORATED),
            ]
            .map(|(holds, flag)| u8::from(holds) * flag)
            .iter()
            .sum(),
        });
        self.nodes.len() as u32 - 1
    }

    /// Adds an edge. A repeat is dropped, and so is an edge with an end that is in no segment.
    pub fn add_edge(
        &mut self,
        source: NodeKey,
        relation: Relation,
        target: NodeKey,
        line: u32,
        resolution: Resolution,
    ) {
        self.edges.push(SegmentEdge { source, relation, target, line, resolution, dispatch: 0 });
    }

    /// Adds a `CALLS` edge. Calls of one target on one line that dispatch differently become one that is open.
    pub fn add_call(
        &mut self,
        source: NodeKey,
        target: NodeKey,
        line: u32,
        resolution: Resolution,
        dispatch: Dispatch<NodeKey>,
    ) {
        let dispatch = self.position_of(dispatch);
        self.edges.push(SegmentEdge { source, relation: Relation::Calls, target, line, resolution, dispatch });
    }

    /// Past 65,535 receiver types in one file, dispatch is left open.
    pub(crate) fn position_of(&mut self, dispatch: Dispatch<NodeKey>) -> u16 {
        let Some(next) = u16::try_from(self.dispatches.len()).ok().filter(|_| dispatch != Dispatch::Open) else {
            return 0;
        };
        *self.dispatch_positions.entry(dispatch).or_insert_with(|| {
            self.dispatches.push(dispatch);
            next
        })
    }

    /// Keeps a call whose target is not known. `caller` is a position that [`Self::add_node`] returned.
    pub fn add_unresolved(&mut self, caller: u32, name: &str, line: u32) {
        let name_hash = name_hash(name);
        let known = self.unresolved_names.get(&name_hash).copied();
        let (text, length) = known
            .filter(|&(start, length)| self.text.get(start as usize..(start + length) as usize) == Some(name))
            .unwrap_or_else(|| {
                let place = (self.text.len() as u32, name.len() as u32);
                self.text.push_str(name);
                self.unresolved_names.insert(name_hash, place);
                place
            });
        self.unresolved.push(UnresolvedRow { line, caller, text, length, name_hash });
    }

    /// How many nodes and edges it holds; see [`Layer::weight`](crate::Layer::weight).
    pub fn weight(&self) -> usize {
        self.nodes.len() + self.edges.len()
    }

    /// Drops repeats and spare capacity. Assembly does this too; calling it early lowers peak memory.
    pub fn compact(&mut self) {
        self.edges.sort_unstable();
        self.edges.dedup_by(|repeat, kept| {
            let is_same = (repeat.source, repeat.relation, repeat.target, repeat.line)
                == (kept.source, kept.relation, kept.target, kept.line);
            if is_same && repeat.dispatch != kept.dispatch {
                kept.dispatch = 0;
            }
            is_same
        });
        self.unresolved.sort_unstable();
        self.unresolved.dedup();
        (self.unresolved_names, self.dispatch_positions) = Default::default();
        self.text.shrink_to_fit();
        self.nodes.shrink_to_fit();
        self.edges.shrink_to_fit();
        self.unresolved.shrink_to_fit();
    }
}
