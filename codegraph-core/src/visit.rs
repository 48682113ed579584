//! petgraph's visit traits over the columns, so that its algorithms run on a [`Graph`] in place.

use std::vec;

use fixedbitset::FixedBitSet;
use petgraph::{Directed, visit};

use crate::{Direction, Edge, Graph, Node, NodeIndex, Relation};

impl Graph {
    /// A graph that petgraph owns and may change, with nodes and edges in order. Its weights point into this one.
    pub fn to_petgraph(&self) -> petgraph::Graph<Node<'_>, Edge<'_>> {
        let mut owned = petgraph::Graph::new();
        let mut indices = vec![None; self.index_bound()];
        for node in self.nodes() {
            if let Some(slot) = indices.get_mut(node.index().get()) {
                *slot = Some(owned.add_node(node));
            }
        }
        let index = |node: Node<'_>| indices.get(node.index().get()).copied().flatten();
        for edge in visit::IntoEdgeReferences::edge_references(self) {
            if let (Some(source), Some(target)) = (index(edge.source), index(edge.target)) {
                owned.add_edge(source, target, edge);
            }
        }
        owned
    }
}

impl visit::GraphBase for Graph {
    type NodeId = NodeIndex;
    /// Source, target, relation and line.
    type EdgeId = (NodeIndex, NodeIndex, Relation, u32);
}

impl visit::GraphProp for Graph {
    type EdgeType = Directed;
}

impl visit::Data for Graph {
    type NodeWeight = ();
    type EdgeWeight = Relation;
}

impl visit::EdgeRef for Edge<'_> {
    type NodeId = NodeIndex;
    type EdgeId = <Graph as visit::GraphBase>::EdgeId;
    type Weight = Relation;

    fn source(&self) -> NodeIndex {
        self.source.index()
    }

    fn target(&self) -> NodeIndex {
        self.target.index()
    }

    fn weight(&self) -> &Relation {
        &self.relation
    }

    fn id(&self) -> Self::EdgeId {
        (self.source.index(), self.target.index(), self.relation, self.line)
    }
}

impl visit::NodeCount for Graph {
    fn node_count(&self) -> usize {
        Graph::node_count(self)
    }
}

impl visit::EdgeCount for Graph {
    fn edge_count(&self) -> usize {
        Graph::edge_count(self)
    }
}

/// Indices are not compact: those of replaced files stay unused.
impl visit::NodeIndexable for Graph {
    fn node_bound(&self) -> usize {
        self.index_bound()
    }

    fn to_index(&self, node: NodeIndex) -> usize {
        node.get()
    }

    fn from_index(&self, index: usize) -> NodeIndex {
        NodeIndex(index as u32)
    }
}

impl visit::VisitMap<NodeIndex> for FixedBitSet {
    fn visit(&mut self, node: NodeIndex) -> bool {
        !self.put(node.get())
    }

    fn is_visited(&self, node: &NodeIndex) -> bool {
        self.contains(node.get())
    }

    fn unvisit(&mut self, node: NodeIndex) -> bool {
        let was_visited = self.contains(node.get());
        self.remove(node.get());
        was_visited
    }
}

impl visit::Visitable for Graph {
    type Map = FixedBitSet;

    fn visit_map(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.index_bound())
    }

    fn reset_map(&self, map: &mut FixedBitSet) {
        map.clear();
        map.grow(self.index_bound());
    }
}

impl<'g> visit::IntoNodeIdentifiers for &'g Graph {
    type NodeIdentifiers = Box<dyn Iterator<Item = NodeIndex> + 'g>;

    fn node_identifiers(self) -> Self::NodeIdentifiers {
        Box::new(self.nodes().map(Node::index))
    }
}

impl visit::IntoNeighbors for &Graph {
    type Neighbors = vec::IntoIter<NodeIndex>;

    fn neighbors(self, node: NodeIndex) -> Self::Neighbors {
        visit::IntoNeighborsDirected::neighbors_directed(self, node, Direction::Outgoing)
    }
}

impl visit::IntoNeighborsDirected for &Graph {
    type NeighborsDirected = vec::IntoIter<NodeIndex>;

    fn neighbors_directed(self, node: NodeIndex, direction: Direction) -> Self::NeighborsDirected {
        Vec::from_iter(self.node(node).edges(direction).iter().map(|edge| edge.far_end(direction).index())).into_iter()
    }
}

impl<'g> visit::IntoEdgeReferences for &'g Graph {
    type EdgeRef = Edge<'g>;
    type EdgeReferences = Box<dyn Iterator<Item = Edge<'g>> + 'g>;

    fn edge_references(self) -> Self::EdgeReferences {
        Box::new(self.nodes().flat_map(|node| node.edges(Direction::Outgoing)))
    }
}

impl<'g> visit::IntoEdges for &'g Graph {
    type Edges = vec::IntoIter<Edge<'g>>;

    fn edges(self, node: NodeIndex) -> Self::Edges {
        self.node(node).edges(Direction::Outgoing).into_iter()
    }
}

impl<'g> visit::IntoEdgesDirected for &'g Graph {
    type EdgesDirected = vec::IntoIter<Edge<'g>>;

    fn edges_directed(self, node: NodeIndex, direction: Direction) -> Self::EdgesDirected {
        self.node(node).edges(direction).into_iter()
    }
}
