//! The code graph as the engine sees it, read in place.

use std::{cmp::Ordering, sync::LazyLock};

use super::{
    budget::Run,
    store::{Edge, Labels, Mask, NodeId, Store, TextTest, Vocabulary},
    value::Value,
};
use crate::{
    Label, Relation, Resolution,
    export::shape::{self, EDGE_PROPERTIES, NODE_PROPERTIES, Scalar},
    graph::{self, Direction, Dispatch, Graph, Node, SymbolId, petgraph::visit::NodeIndexable},
};

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| Vocabulary {
    labels: Label::ALL.iter().map(Label::to_string).collect(),
    relations: Relation::ALL.iter().map(Relation::to_string).collect(),
    node_keys: NODE_PROPERTIES.iter().map(|&(key, _)| key.into()).collect(),
    edge_keys: EDGE_PROPERTIES.iter().map(|&(key, _)| key.into()).collect(),
});

/// What a binary search of an index counts as.
const STEPS_A_LOOKUP: usize = 16;

pub struct Snapshot<'g>(pub &'g Graph);

impl<'g> Snapshot<'g> {
    #[inline]
    fn node(&self, node: NodeId) -> Node<'g> {
        self.0.node(self.0.from_index(node as usize))
    }

    fn unpack(&self, edge: Edge) -> graph::Edge<'g> {
        let [flags, high, low] = edge.detail;
        graph::Edge {
            source: self.node(edge.source),
            target: self.node(edge.target),
            relation: Relation::ALL[usize::from(edge.relation)],
            line: edge.serial,
            resolution: Resolution::ALL[usize::from(flags >> 2)],
            dispatch: match flags & 3 {
                0 => Dispatch::Open,
                1 => Dispatch::Direct,
                _ => Dispatch::Within(self.node(u32::from(high) << 16 | u32::from(low))),
            },
        }
    }
}

#[inline]
fn pack(edge: graph::Edge<'_>) -> Edge {
    let (dispatch, receiver) = match edge.dispatch {
        Dispatch::Open => (0, 0),
        Dispatch::Direct => (1, 0),
        Dispatch::Within(class) => (2, place(class)),
    };
    Edge {
        source: place(edge.source),
        target: place(edge.target),
        relation: edge.relation as u8,
        serial: edge.line,
        detail: [(edge.resolution as u16) << 2 | dispatch, (receiver >> 16) as u16, receiver as u16],
    }
}

#[inline]
fn place(node: Node<'_>) -> NodeId {
    node.index().get() as NodeId
}

#[inline]
fn mask(label: Label) -> Mask {
    shape::labels(label).fold(0, |mask, label| mask | 1 << label as u8)
}

fn admitted(labels: &Labels) -> impl Iterator<Item = Label> {
    Label::ALL.iter().copied().filter(|&label| labels.admit(mask(label)))
}

/// A rough share of a project's nodes, in hundredths. Only their order matters, and counting would cost a scan.
fn usual_share(label: Label) -> usize {
    match label {
        Label::Method => 35,
        Label::Field => 25,
        Label::Function => 10,
        Label::Class | Label::Variable => 7,
        Label::File | Label::Constructor => 4,
        _ => 1,
    }
}

impl<'g> From<Scalar<'g>> for Value<'g> {
    #[inline]
    fn from(scalar: Scalar<'g>) -> Self {
        match scalar {
            Scalar::Text(text) => Self::Str(text),
            Scalar::Number(number) => Self::Int(number as i64),
            Scalar::Flag(flag) => Self::Bool(flag),
        }
    }
}

impl Store for Snapshot<'_> {
    fn vocabulary(&self) -> &Vocabulary {
        &VOCABULARY
    }

    fn scan(&self, labels: &Labels, visit: &mut dyn FnMut(NodeId, usize) -> Run) -> Run<usize> {
        let wanted: Mask = admitted(labels).map(|label| 1 << label as u8).sum();
        // A file's own node is its first.
        let most_a_file = if wanted & !mask(Label::File) == 0 { 1 } else { usize::MAX };
        let mut passed = 0;
        for file in self.0.files() {
            for node in file.nodes().take(most_a_file) {
                match wanted >> node.label() as u8 & 1 {
                    0 => passed += 1,
                    _ => visit(place(node), std::mem::take(&mut passed))?,
                }
            }
        }
        Ok(passed)
    }

    fn estimate(&self, labels: &Labels) -> usize {
        (self.0.node_count() * admitted(labels).map(usual_share).sum::<usize>()).div_ceil(100)
    }

    fn can_seek(&self, key: usize, test: TextTest) -> bool {
        matches!(
            (NODE_PROPERTIES[key].0, test),
            ("name", TextTest::Equals | TextTest::StartsWith) | ("qualified_name", TextTest::Equals) | ("path", _)
        )
    }

    fn seek(&self, key: usize, test: TextTest, text: &str, found: &mut Vec<NodeId>) -> usize {
        let graph = self.0;
        match (NODE_PROPERTIES[key].0, test) {
            ("name", TextTest::Equals) => found.extend(graph.nodes_named(text).into_iter().map(place)),
            ("name", _) => found.extend(graph.nodes_with_prefix(text).map(place)),
            ("qualified_name", _) => {
                // It ends with the simple name, which starts after a separator.
                let separators = text.match_indices(|c: char| !c.is_alphanumeric() && c != '_');
                let starts = [0].into_iter().chain(separators.map(|(at, separator)| at + separator.len()));
                let mut steps = 0;
                for start in starts.filter(|start| text.len() - start <= usize::from(u16::MAX)) {
                    let named = graph.nodes_named(&text[start..]);
                    steps += STEPS_A_LOOKUP + named.len();
                    found.extend(named.into_iter().filter(|node| node.qualified_name() == text).map(place));
                }
                return steps;
            }
            (_, TextTest::Equals) => found.extend(graph.file(text).into_iter().flat_map(graph::File::nodes).map(place)),
            _ => {
                let mut steps = 0;
                let files = graph.files().inspect(|_| steps += 1).filter(|file| test.holds(file.path(), text));
                found.extend(files.flat_map(graph::File::nodes).map(place));
                return steps;
            }
        }
        STEPS_A_LOOKUP
    }

    fn node_with_id(&self, id: i64) -> Option<NodeId> {
        self.0.node_with_id(SymbolId(id.try_into().ok()?)).map(place)
    }

    fn edges(&self, node: NodeId, direction: Direction, relations: Mask, found: &mut Vec<Edge>) -> usize {
        let (start, is_wanted) = (found.len(), |relation| relations >> relation as u8 & 1 != 0);
        let seen = self.node(node).visit_edges(direction, is_wanted, |edge| found.push(pack(edge)));
        if found.len() - start > 1 {
            let key = |edge: &Edge| (edge.other_end(node), edge.relation, edge.serial);
            match self.0.delta().file_count() {
                0 => found[start..].sort_unstable_by_key(key),
                _ => found[start..].sort_unstable_by_key(|edge| (self.node(edge.other_end(node)), key(edge))),
            }
            // Two files may find one edge. `Node::edges` knows which of the two counts.
            if found[start..].windows(2).any(|pair| key(&pair[0]) == key(&pair[1])) {
                found.truncate(start);
                let edges = self.node(node).edges(direction).into_iter();
                found.extend(edges.filter(|edge| is_wanted(edge.relation)).map(pack));
            }
        }
        seen
    }

    fn compare(&self, left: NodeId, right: NodeId) -> Ordering {
        self.node(left).cmp(&self.node(right))
    }

    fn node_id(&self, node: NodeId) -> i64 {
        self.node(node).id().0 as i64
    }

    fn edge_id(&self, edge: Edge) -> i64 {
        self.unpack(edge).id() as i64
    }

    fn labels(&self, node: NodeId) -> Mask {
        mask(self.node(node).label())
    }

    fn node_property(&self, node: NodeId, key: usize) -> Value<'_> {
        NODE_PROPERTIES[key].1(self.node(node)).into()
    }

    fn edge_property(&self, edge: Edge, key: usize) -> Value<'_> {
        EDGE_PROPERTIES[key].1(self.unpack(edge)).map_or(Value::Null, Value::from)
    }
}
