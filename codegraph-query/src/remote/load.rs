//! Fills a staging graph, in batches.

use std::collections::BTreeMap;

use redis::cmd;
use serde_json::Value;

use super::{keys, link::Link, literal};
use crate::{
    Error, Label, Relation,
    export::shape::{self, EDGE_PROPERTIES, NODE_PROPERTIES, Scalar},
    graph::{Edge, Graph, Node},
};

/// Each node returns a row, and servers are commonly set to cut a result at 10,000.
const NODES_A_BATCH: usize = 2_000;
const EDGES_A_BATCH: usize = 10_000;
/// How long the server keeps the staging graph of a push that has gone silent.
const ABANDONED_AFTER_SECONDS: u64 = 600;
const INDEXED: [&str; 4] = ["name", "qualified_name", "path", keys::ID];

struct Loader<'l, 'r> {
    link: &'l mut Link<'r>,
    staging: &'l str,
    /// The server's own number for each node, by [`Node::index`]. It finds a node by that with no search.
    numbers: Vec<i64>,
}

/// Sends all of `graph` to the new graph `staging`.
pub fn load(link: &mut Link<'_>, staging: &str, graph: &Graph) -> Result<(), Error> {
    let mut loader = Loader { link, staging, numbers: vec![0; graph.index_bound()] };
    loader.create_indexes()?;
    in_batches(graph.nodes(), NODES_A_BATCH, |node| node.label(), |label, nodes| loader.add_nodes(label, nodes))?;
    in_batches(graph.edges(), EDGES_A_BATCH, |(_, edge)| edge.relation, |kind, edges| loader.add_edges(kind, edges))
}

/// Whether a property of `node` holds a character that the server cannot.
pub fn has_nul(node: Node<'_>) -> bool {
    NODE_PROPERTIES.iter().any(|(_, read)| matches!(read(node), Scalar::Text(text) if text.contains('\0')))
}

/// Labels and relations cannot be parameters, so a batch has items of one kind.
fn in_batches<T, K: Copy + Ord>(
    items: impl Iterator<Item = T>,
    size: usize,
    kind_of: impl Fn(&T) -> K,
    mut send: impl FnMut(K, &[T]) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut batches = BTreeMap::<K, Vec<T>>::new();
    for item in items {
        let kind = kind_of(&item);
        let batch = batches.entry(kind).or_default();
        batch.push(item);
        if batch.len() == size {
            send(kind, &std::mem::take(batch))?;
        }
    }
    batches.into_iter().filter(|(_, batch)| !batch.is_empty()).try_for_each(|(kind, batch)| send(kind, &batch))
}

impl Loader<'_, '_> {
    /// Indexes that are made first are whole when the last batch is in.
    fn create_indexes(&mut self) -> Result<(), Error> {
        let properties = INDEXED.map(|key| format!("n.{key}")).join(", ");
        // The server lists a node's labels in the order in which it first met them.
        let mut labels = Label::ALL.to_vec();
        labels.sort_by_key(|&label| label == Label::Function);
        labels
            .iter()
            .try_for_each(|label| self.send(&format!("CREATE INDEX FOR (n:{label}) ON ({properties})")).map(drop))
    }

    fn add_nodes(&mut self, label: Label, nodes: &[Node<'_>]) -> Result<(), Error> {
        let labels = String::from_iter(shape::labels(label).map(|label| format!(":{label}")));
        let properties = from_row(NODE_PROPERTIES.iter().map(|&(key, _)| key).chain([keys::ID]), 0);
        let row = |&node: &Node<'_>| {
            let values = NODE_PROPERTIES.iter().map(|(_, read)| parameter(read(node)));
            Value::from_iter(values.chain([node.id().0.into()]))
        };
        let numbers = self.unwind(nodes.iter().map(row), &format!("CREATE (n{labels} {properties}) RETURN id(n)"))?;
        if numbers.len() != nodes.len() {
            return Err(self.link.remote.failure(format_args!("its RESULTSET_SIZE must be {NODES_A_BATCH} or more")));
        }
        for (node, number) in nodes.iter().zip(numbers) {
            self.numbers[node.index().get()] = number;
        }
        Ok(())
    }

    fn add_edges(&mut self, relation: Relation, edges: &[(u64, Edge<'_>)]) -> Result<(), Error> {
        let properties = EDGE_PROPERTIES.iter().map(|&(key, _)| key);
        let properties = from_row(properties.chain([keys::ID, keys::SOURCE_ID, keys::TARGET_ID]), 2);
        let rows = Vec::from_iter(edges.iter().map(|&(id, edge)| {
            let ends = [edge.source, edge.target].map(|end| Value::from(self.numbers[end.index().get()]));
            let values = EDGE_PROPERTIES.iter().map(|(_, read)| read(edge).map_or(Value::Null, parameter));
            let ids = [id, edge.source.id().0, edge.target.id().0].map(Value::from);
            Value::from_iter(ends.into_iter().chain(values).chain(ids))
        }));
        let ends = "MATCH (a) WHERE id(a) = row[0] WITH row, a MATCH (b) WHERE id(b) = row[1]";
        self.unwind(rows, &format!("{ends} CREATE (a)-[:{relation} {properties}]->(b)")).map(drop)
    }

    fn unwind(&mut self, rows: impl IntoIterator<Item = Value>, for_each: &str) -> Result<Vec<i64>, Error> {
        let cypher = format!("UNWIND $rows AS row {for_each}");
        self.send(&literal::with_params(&cypher, [("rows", &Value::from_iter(rows))])?)
    }

    fn send(&mut self, cypher: &str) -> Result<Vec<i64>, Error> {
        let column = self.link.write(self.staging, cypher)?;
        self.link.run::<()>(cmd("EXPIRE").arg(self.staging).arg(ABANDONED_AFTER_SECONDS))?;
        Ok(column)
    }
}

/// A map whose `keys` take the items of `row`, from the one at `first`.
fn from_row<'k>(keys: impl Iterator<Item = &'k str>, first: usize) -> String {
    let entries = keys.zip(first..).map(|(key, place)| format!("{key}: row[{place}]"));
    format!("{{{}}}", Vec::from_iter(entries).join(", "))
}

fn parameter(scalar: Scalar<'_>) -> Value {
    match scalar {
        Scalar::Text(text) => text.replace('\0', "\u{fffd}").into(),
        Scalar::Number(number) => number.into(),
        Scalar::Flag(flag) => flag.into(),
    }
}
