//! The whole graph, for other programs.

use std::{io, str::FromStr};

use serde::Serialize;

use crate::{
    Error, Label, Scope,
    graph::{Dispatch, Edge, Node},
    write_json,
};

/// A form in which a graph can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// One JSON object a line: every node, then every edge.
    Jsonl,
}

impl FromStr for ExportFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "jsonl" => Ok(Self::Jsonl),
            _ => Err(Error::Invalid(format!("{name:?} is not an export format; give jsonl"))),
        }
    }
}

impl Scope {
    /// Writes the graph to `out`, which should be buffered. Equal graphs give equal bytes.
    pub fn export(&self, format: ExportFormat, mut out: impl io::Write) -> Result<(), Error> {
        let ExportFormat::Jsonl = format;
        for node in self.graph().nodes() {
            self.control().check()?;
            write_json(&mut out, &NodeRecord::from(node))?;
        }
        for (id, edge) in self.graph().edges() {
            self.control().check()?;
            write_json(&mut out, &EdgeRecord::new(id, edge))?;
        }
        Ok(())
    }
}

#[derive(Serialize)]
struct NodeRecord<'g> {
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
struct EdgeRecord {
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
    fn new(id: u64, edge: Edge<'_>) -> Self {
        let (dispatch, receiver) = match edge.dispatch {
            Dispatch::Open => (None, None),
            Dispatch::Direct => (Some("direct"), None),
            Dispatch::Within(class) => (Some("within"), Some(class.id().0)),
        };
        let properties = EdgeProperties { pos: edge.line, resolution: edge.resolution.as_str(), dispatch, receiver };
        let (src_node, dest_node) = (edge.source.id().0, edge.target.id().0);
        Self { id, relation: edge.relation.as_str(), src_node, dest_node, properties }
    }
}
