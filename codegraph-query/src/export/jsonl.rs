//! Nodes and edges as JSON.

use serde::Serialize;

use crate::{
    Label,
    graph::{Dispatch, Edge, Node},
};

#[derive(Serialize)]
pub struct NodeRecord<'g> {
    id: u64,
    labels: Vec<&'static str>,
    properties: NodeProperties<'g>,
}

#[derive(Serialize)]
struct NodeProperties<'g> {
    name: &'g str,
    qualified_name: &'g str,
    path: &'g str,
    src_start: u32,
    src_end: u32,
    doc: &'g str,
    signature: &'g str,
    language: &'g str,
    is_test: bool,
}

impl<'g> From<Node<'g>> for NodeRecord<'g> {
    fn from(node: Node<'g>) -> Self {
        let second = matches!(node.label(), Label::Method | Label::Constructor).then_some(Label::Function);
        let properties = NodeProperties {
            name: node.name(),
            qualified_name: node.qualified_name(),
            path: node.path(),
            src_start: node.start_line(),
            src_end: node.end_line(),
            doc: node.doc(),
            signature: node.signature(),
            language: node.file().language(),
            is_test: node.is_test(),
        };
        Self {
            id: node.id().0,
            labels: [node.label()].into_iter().chain(second).map(Label::as_str).collect(),
            properties,
        }
    }
}

#[derive(Serialize)]
pub struct EdgeRecord {
    id: u64,
    relation: &'static str,
    src_node: u64,
    dest_node: u64,
    properties: EdgeProperties,
}

#[derive(Serialize)]
struct EdgeProperties {
    pos: u32,
    resolution: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    dispatch: Option<&'static str>,
    /// The id of the type that a `within` call is made on.
    #[serde(skip_serializing_if = "Option::is_none")]
    receiver: Option<u64>,
}

impl EdgeRecord {
    pub fn new(id: u64, edge: Edge<'_>) -> Self {
        let (dispatch, receiver) = dispatch(edge);
        let properties = EdgeProperties { pos: edge.line, resolution: edge.resolution.as_str(), dispatch, receiver };
        let (src_node, dest_node) = (edge.source.id().0, edge.target.id().0);
        Self { id, relation: edge.relation.as_str(), src_node, dest_node, properties }
    }
}

/// The name of an edge's dispatch unless it is open, and the id of the type that it stays within.
pub fn dispatch(edge: Edge<'_>) -> (Option<&'static str>, Option<u64>) {
    match edge.dispatch {
        Dispatch::Open => (None, None),
        Dispatch::Direct => (Some("direct"), None),
        Dispatch::Within(class) => (Some("within"), Some(class.id().0)),
    }
}
