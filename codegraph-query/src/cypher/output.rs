//! The values of an answer, which own their data.

use std::fmt::{self, Display};

use indexmap::IndexMap;
use serde::Serialize;

use super::{
    budget::{Run, refuse},
    run::Machine,
    store::{self, NodeId},
    value,
};

const MAX_ANSWER_BYTES: usize = 16 << 20;

/// The entries of a map, or the properties of a node or edge, in order.
pub type Properties = IndexMap<String, Value>;

/// One cell of an answer. It serialises as plain JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// No value.
    Null,
    /// True or false.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// A float. JSON has only `null` for one that is not finite.
    Float(f64),
    /// Text.
    String(String),
    /// A list.
    List(Vec<Value>),
    /// A map.
    Map(Box<Properties>),
    /// A file or symbol.
    Node(Box<Node>),
    /// A relationship.
    Edge(Box<Edge>),
    /// A node, then an edge and a node for each step.
    Path(Vec<Value>),
}

/// A node, in the shape that an export has.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Node {
    /// The id that the other requests take.
    pub id: i64,
    /// What it is, the more particular label first.
    pub labels: Vec<String>,
    /// Its properties.
    pub properties: Properties,
}

/// An edge, in the shape that an export has.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Edge {
    /// Its id.
    pub id: i64,
    /// What it says.
    pub relation: String,
    /// The id of its source.
    pub src_node: i64,
    /// The id of its target.
    pub dest_node: i64,
    /// Its properties.
    pub properties: Properties,
}

/// Copies values out of a running query, up to a size in all.
pub(super) struct Copier<'c, 'a> {
    pub machine: &'c Machine<'a>,
    pub bytes: usize,
}

impl<'a> Copier<'_, 'a> {
    pub fn copy(&mut self, value: &value::Value<'a>) -> Run<Value> {
        self.count(size_of::<Value>() + value.as_str().map_or(0, str::len))?;
        Ok(match value {
            value::Value::Null => Value::Null,
            value::Value::Bool(truth) => Value::Bool(*truth),
            value::Value::Int(number) => Value::Int(*number),
            value::Value::Float(number) => Value::Float(*number),
            value::Value::Str(text) => Value::String((*text).into()),
            value::Value::Text(text) => Value::String(text.as_str().into()),
            value::Value::List(list) => Value::List(list.items.iter().map(|item| self.copy(item)).collect::<Run<_>>()?),
            value::Value::Map(_) => Value::Map(self.properties(value)?.into()),
            value::Value::Node(node) => self.node(*node)?,
            value::Value::Edge(edge) => self.edge(*edge)?,
            value::Value::Path(path) => {
                let mut parts = vec![self.node(path.start)?];
                for (&edge, node) in path.edges.iter().zip(path.nodes().skip(1)) {
                    parts.extend([self.edge(edge)?, self.node(node)?]);
                }
                Value::Path(parts)
            }
        })
    }

    fn count(&mut self, bytes: usize) -> Run {
        self.bytes += bytes;
        match self.bytes > MAX_ANSWER_BYTES {
            true => refuse(format_args!("the answer is over {} MiB; return less", MAX_ANSWER_BYTES >> 20)),
            false => Ok(()),
        }
    }

    fn properties(&mut self, owner: &value::Value<'a>) -> Run<Properties> {
        let entries = self.machine.properties(owner);
        entries
            .iter()
            .map(|(key, value)| self.count(key.len()).and_then(|()| Ok((key.to_string(), self.copy(value)?))))
            .collect()
    }

    fn node(&mut self, node: NodeId) -> Run<Value> {
        let (store, properties) = (self.machine.store, self.properties(&value::Value::Node(node))?);
        let labels = store.label_names(node).map(Into::into).collect();
        Ok(Value::Node(Box::new(Node { id: store.node_id(node), labels, properties })))
    }

    fn edge(&mut self, edge: store::Edge) -> Run<Value> {
        let store = self.machine.store;
        Ok(Value::Edge(Box::new(Edge {
            id: store.edge_id(edge),
            relation: store.relation_name(edge).into(),
            src_node: store.node_id(edge.source),
            dest_node: store.node_id(edge.target),
            properties: self.properties(&value::Value::Edge(edge))?,
        })))
    }
}

/// The compact text of a cell. It is not yet [`Harmless`](crate::Harmless).
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inner = |value: &Self| if let Self::String(text) = value { format!("{text:?}") } else { value.to_string() };
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::String(text) => f.write_str(text),
            Self::List(items) => write!(f, "[{}]", Vec::from_iter(items.iter().map(inner)).join(", ")),
            Self::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| format!("{key}: {}", inner(value)));
                write!(f, "{{{}}}", Vec::from_iter(entries).join(", "))
            }
            Self::Node(node) => node.fmt(f),
            Self::Edge(edge) => write!(f, "({})-{edge}->({})", edge.src_node, edge.dest_node),
            Self::Path(parts) => {
                parts.iter().enumerate().try_for_each(|(place, part)| match (part, parts.get(place + 1)) {
                    (Self::Edge(edge), Some(Self::Node(next))) if next.id == edge.dest_node => write!(f, "-{edge}->"),
                    (Self::Edge(edge), _) => write!(f, "<-{edge}-"),
                    _ => part.fmt(f),
                })
            }
        }
    }
}

impl Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (label, property) = (self.labels.first().map_or("", String::as_str), |key| self.properties.get(key));
        match (property("qualified_name"), property("path"), property("src_start")) {
            (Some(name), Some(path), _) if name == path => write!(f, "({label} {path})"),
            (Some(name), Some(path), Some(line)) => write!(f, "({label} {name} {path}:{line})"),
            _ => write!(f, "({label} {})", self.id),
        }
    }
}

impl Display for Edge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_inferred = matches!(self.properties.get("resolution"), Some(Value::String(how)) if how == "inferred");
        let line = crate::text::optional(" line ", self.properties.get("pos"));
        write!(f, "[{}{line}{}]", self.relation, if is_inferred { ", inferred" } else { "" })
    }
}
