//! Nodes and edges as JSON.

use serde::{Serialize, Serializer};

use super::shape::{EDGE_PROPERTIES, NODE_PROPERTIES, labels};
use crate::{
    Label,
    graph::{Edge, Node},
};

#[derive(Serialize)]
pub struct NodeRecord<'g> {
    id: u64,
    labels: Vec<&'static str>,
    #[serde(serialize_with = "node_properties")]
    properties: Node<'g>,
}

impl<'g> From<Node<'g>> for NodeRecord<'g> {
    fn from(node: Node<'g>) -> Self {
        Self { id: node.id().0, labels: labels(node.label()).map(Label::as_str).collect(), properties: node }
    }
}

fn node_properties<S: Serializer>(node: &Node<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(NODE_PROPERTIES.iter().map(|(key, read)| (key, read(*node))))
}

#[derive(Serialize)]
pub struct EdgeRecord<'g> {
    id: u64,
    relation: &'static str,
    src_node: u64,
    dest_node: u64,
    #[serde(serialize_with = "edge_properties")]
    properties: Edge<'g>,
}

impl<'g> EdgeRecord<'g> {
    pub fn new(id: u64, edge: Edge<'g>) -> Self {
        let (src_node, dest_node) = (edge.source.id().0, edge.target.id().0);
        Self { id, relation: edge.relation.as_str(), src_node, dest_node, properties: edge }
    }
}

fn edge_properties<S: Serializer>(edge: &Edge<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(EDGE_PROPERTIES.iter().filter_map(|(key, read)| Some((key, read(*edge)?))))
}
