//! From the server's compact replies to the values that the embedded engine gives.

use redis::Value as Wire;

use super::{keys, link::Link};
use crate::{
    Error,
    cypher::{Edge, Node, Properties, Value},
};

const MAX_ANSWER_BYTES: usize = 16 << 20;

/// A reply gives each label, relation and property key as its place in one of these lists.
#[derive(Default)]
struct Names {
    labels: Vec<String>,
    relations: Vec<String>,
    keys: Vec<String>,
}

/// The values of `rows`, which came from `graph`.
pub fn rows(link: &mut Link<'_>, graph: &str, rows: &[Vec<Wire>]) -> Result<Vec<Vec<Value>>, Error> {
    if rows.iter().flatten().map(bytes).sum::<usize>() > MAX_ANSWER_BYTES {
        return Err(Error::Invalid(format!("the answer is over {} MiB; return less", MAX_ANSWER_BYTES >> 20)));
    }
    // Rows with no node or edge need no names.
    if let Some(rows) = Names::default().rows(rows) {
        return Ok(rows);
    }
    let names = Names {
        labels: link.column(graph, "CALL db.labels()")?,
        relations: link.column(graph, "CALL db.relationshipTypes()")?,
        keys: link.column(graph, "CALL db.propertyKeys()")?,
    };
    let unknown = "the answer has a type of value that is FalkorDB's own; give it through toString()";
    names.rows(rows).ok_or_else(|| Error::Invalid(unknown.into()))
}

fn bytes(wire: &Wire) -> usize {
    match wire {
        Wire::Array(items) => items.iter().map(bytes).sum(),
        Wire::BulkString(text) => text.len(),
        _ => size_of::<i64>(),
    }
}

fn text(wire: &Wire) -> Option<String> {
    match wire {
        Wire::BulkString(bytes) => Some(String::from_utf8_lossy(bytes).into()),
        Wire::SimpleString(text) => Some(text.clone()),
        _ => None,
    }
}

fn name(names: &[String], place: &Wire) -> Option<String> {
    let Wire::Int(place) = place else { return None };
    names.get(usize::try_from(*place).ok()?).cloned()
}

/// The id that `properties` hold under `key`, or else the server's own.
fn take_id(properties: &mut Properties, key: &str, own: i64) -> i64 {
    if let Some(Value::Int(id)) = properties.shift_remove(key) { id } else { own }
}

impl Names {
    fn rows(&self, rows: &[Vec<Wire>]) -> Option<Vec<Vec<Value>>> {
        rows.iter().map(|row| self.cells(row)).collect()
    }

    fn cells(&self, cells: &[Wire]) -> Option<Vec<Value>> {
        cells.iter().map(|cell| self.value(cell.as_sequence()?)).collect()
    }

    /// A value comes behind the number of its type.
    fn value(&self, typed: &[Wire]) -> Option<Value> {
        let [Wire::Int(kind), wire] = typed else { return None };
        Some(match (kind, wire) {
            (1, _) => Value::Null,
            (2, _) => Value::String(text(wire)?),
            (3, Wire::Int(number)) => Value::Int(*number),
            (4, _) => Value::Bool(text(wire)?.parse().ok()?),
            (5, _) => Value::Float(text(wire)?.parse().ok()?),
            (6, Wire::Array(items)) => Value::List(self.cells(items)?),
            (7, Wire::Array(parts)) => Value::Edge(self.edge(parts)?.into()),
            (8, Wire::Array(parts)) => Value::Node(self.node(parts)?.into()),
            (9, Wire::Array(parts)) => {
                let [Value::List(nodes), Value::List(edges)] = <[Value; 2]>::try_from(self.cells(parts)?).ok()? else {
                    return None;
                };
                let mut edges = edges.into_iter();
                Value::Path(nodes.into_iter().flat_map(|node| [Some(node), edges.next()]).flatten().collect())
            }
            (10, Wire::Array(parts)) => {
                let entry = |[key, value]: &[Wire; 2]| Some((text(key)?, self.value(value.as_sequence()?)?));
                let mut map: Properties = parts.as_chunks().0.iter().map(entry).collect::<Option<_>>()?;
                map.retain(|key, _| !key.starts_with(keys::HIDDEN));
                Value::Map(map.into())
            }
            _ => return None,
        })
    }

    fn node(&self, parts: &[Wire]) -> Option<Node> {
        let [Wire::Int(id), Wire::Array(labels), Wire::Array(properties)] = parts else { return None };
        let labels = labels.iter().map(|label| name(&self.labels, label)).collect::<Option<_>>()?;
        let mut properties = self.properties(properties)?;
        Some(Node { id: take_id(&mut properties, keys::ID, *id), labels, properties })
    }

    fn edge(&self, parts: &[Wire]) -> Option<Edge> {
        let [Wire::Int(id), relation, Wire::Int(source), Wire::Int(target), Wire::Array(properties)] = parts else {
            return None;
        };
        let mut properties = self.properties(properties)?;
        Some(Edge {
            id: take_id(&mut properties, keys::ID, *id),
            relation: name(&self.relations, relation)?,
            src_node: take_id(&mut properties, keys::SOURCE_ID, *source),
            dest_node: take_id(&mut properties, keys::TARGET_ID, *target),
            properties,
        })
    }

    fn properties(&self, properties: &[Wire]) -> Option<Properties> {
        let entry = |property: &Wire| {
            let (key, typed) = property.as_sequence()?.split_first()?;
            Some((name(&self.keys, key)?, self.value(typed)?))
        };
        properties.iter().map(entry).collect()
    }
}
