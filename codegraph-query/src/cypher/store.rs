//! What the engine needs of a graph.

use std::cmp::Ordering;

use super::{budget::Run, value::Value};
use crate::graph::Direction;

/// A node's place in its store. It must never order an answer: [`Store::compare`] does that.
pub type NodeId = u32;

/// A set of labels or of relations: one bit for each place in the [`Vocabulary`].
pub type Mask = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub source: NodeId,
    pub target: NodeId,
    pub relation: u8,
    /// Tells apart, and orders, the edges that agree in all of the above.
    pub serial: u32,
    /// Whatever else the store needs to give the edge's properties.
    pub detail: [u16; 3],
}

impl Edge {
    pub fn other_end(&self, node: NodeId) -> NodeId {
        if self.source == node { self.target } else { self.source }
    }
}

/// The names that a graph uses. The engine knows each by its place here.
#[derive(Default)]
pub struct Vocabulary {
    pub labels: Vec<String>,
    pub relations: Vec<String>,
    pub node_keys: Vec<String>,
    pub edge_keys: Vec<String>,
}

/// A condition on a node's labels, or on an edge's relation.
#[derive(Clone)]
pub enum Labels {
    AnyOf(Mask),
    Not(Box<Labels>),
    All(Vec<Labels>),
    Either(Vec<Labels>),
}

impl Labels {
    pub const ANY: Self = Self::All(Vec::new());

    #[inline]
    pub fn admit(&self, labels: Mask) -> bool {
        match self {
            Self::AnyOf(mask) => labels & mask != 0,
            Self::Not(inner) => !inner.admit(labels),
            Self::All(parts) => parts.iter().all(|part| part.admit(labels)),
            Self::Either(parts) => parts.iter().any(|part| part.admit(labels)),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextTest {
    Equals,
    StartsWith,
    EndsWith,
    Contains,
}

impl TextTest {
    pub fn holds(self, text: &str, part: &str) -> bool {
        match self {
            Self::Equals => text == part,
            Self::StartsWith => text.starts_with(part),
            Self::EndsWith => text.ends_with(part),
            Self::Contains => text.contains(part),
        }
    }
}

/// A property graph. Equal graphs must give equal orders and estimates, however each is stored.
pub trait Store {
    fn vocabulary(&self) -> &Vocabulary;

    /// Visits, in order, the nodes that `labels` admits. Says how many it passed over before each, and at the end.
    fn scan(&self, labels: &Labels, visit: &mut dyn FnMut(NodeId, usize) -> Run) -> Run<usize>;

    /// About how many nodes `labels` admits.
    fn estimate(&self, labels: &Labels) -> usize;

    /// Whether [`Self::seek`] can do this test on this property, which then holds nothing but strings.
    fn can_seek(&self, key: usize, test: TextTest) -> bool;

    /// Adds at least the nodes whose property passes the test, in any order. Says how many steps that took.
    fn seek(&self, key: usize, test: TextTest, text: &str, found: &mut Vec<NodeId>) -> usize;

    fn node_with_id(&self, id: i64) -> Option<NodeId>;

    /// Adds a node's edges of these relations, in order. Says how many it looked at.
    fn edges(&self, node: NodeId, direction: Direction, relations: Mask, found: &mut Vec<Edge>) -> usize;

    fn compare(&self, left: NodeId, right: NodeId) -> Ordering;

    fn node_id(&self, node: NodeId) -> i64;

    fn edge_id(&self, edge: Edge) -> i64;

    fn labels(&self, node: NodeId) -> Mask;

    fn node_property(&self, node: NodeId, key: usize) -> Value<'_>;

    fn edge_property(&self, edge: Edge, key: usize) -> Value<'_>;
}

impl dyn Store + '_ {
    /// A node's labels. The vocabulary lists the more general first, and a node the more particular.
    pub fn label_names(&self, node: NodeId) -> impl Iterator<Item = &str> {
        let mask = self.labels(node);
        let names = self.vocabulary().labels.iter().enumerate().rev();
        names.filter(move |(place, _)| mask >> place & 1 != 0).map(|(_, name)| name.as_str())
    }

    pub fn relation_name(&self, edge: Edge) -> &str {
        &self.vocabulary().relations[usize::from(edge.relation)]
    }

    pub fn compare_edges(&self, left: &Edge, right: &Edge) -> Ordering {
        let ends = self.compare(left.source, right.source).then_with(|| self.compare(left.target, right.target));
        ends.then((left.relation, left.serial).cmp(&(right.relation, right.serial)))
    }
}
