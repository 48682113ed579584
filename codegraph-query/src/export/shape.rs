//! The labels and properties that nodes and edges show, in an export and in Cypher alike.

use serde::Serialize;

use crate::{
    Label,
    graph::{Dispatch, Edge, Node},
};

/// The value of a property.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Scalar<'g> {
    Text(&'g str),
    Number(u64),
    Flag(bool),
}

type OfNode = for<'g> fn(Node<'g>) -> Scalar<'g>;
type OfEdge = fn(Edge<'_>) -> Option<Scalar<'static>>;

pub const NODE_PROPERTIES: &[(&str, OfNode)] = &[
    ("name", |node| Scalar::Text(node.name())),
    ("qualified_name", |node| Scalar::Text(node.qualified_name())),
    ("path", |node| Scalar::Text(node.path())),
    ("src_start", |node| Scalar::Number(node.start_line().into())),
    ("src_end", |node| Scalar::Number(node.end_line().into())),
    ("doc", |node| Scalar::Text(node.doc())),
    ("signature", |node| Scalar::Text(node.signature())),
    ("language", |node| Scalar::Text(node.file().language())),
    ("is_test", |node| Scalar::Flag(node.is_test())),
];

pub const EDGE_PROPERTIES: &[(&str, OfEdge)] = &[
    ("pos", |edge| Some(Scalar::Number(edge.line.into()))),
    ("resolution", |edge| Some(Scalar::Text(edge.resolution.as_str()))),
    ("dispatch", |edge| dispatch(edge).0.map(Scalar::Text)),
    ("receiver", |edge| dispatch(edge).1.map(Scalar::Number)),
];

/// The labels of a node that is a `label`.
pub fn labels(label: Label) -> impl Iterator<Item = Label> {
    [label].into_iter().chain(matches!(label, Label::Method | Label::Constructor).then_some(Label::Function))
}

/// The name of an edge's dispatch unless it is open, and the id of the type that it stays within.
pub fn dispatch(edge: Edge<'_>) -> (Option<&'static str>, Option<u64>) {
    match edge.dispatch {
        Dispatch::Open => (None, None),
        Dispatch::Direct => (Some("direct"), None),
        Dispatch::Within(class) => (Some("within"), Some(class.id().0)),
    }
}
