//! Nodes and edges as GraphML.

use std::io::{self, Write};

use super::{escaped, shape::dispatch};
use crate::graph::{Edge, Node};

pub const START: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="name" for="node" attr.name="name" attr.type="string"/>
  <key id="qualified_name" for="node" attr.name="qualified_name" attr.type="string"/>
  <key id="path" for="node" attr.name="path" attr.type="string"/>
  <key id="src_start" for="node" attr.name="src_start" attr.type="long"/>
  <key id="src_end" for="node" attr.name="src_end" attr.type="long"/>
  <key id="signature" for="node" attr.name="signature" attr.type="string"/>
  <key id="language" for="node" attr.name="language" attr.type="string"/>
  <key id="is_test" for="node" attr.name="is_test" attr.type="boolean"/>
  <key id="relation" for="edge" attr.name="relation" attr.type="string"/>
  <key id="pos" for="edge" attr.name="pos" attr.type="long"/>
  <key id="resolution" for="edge" attr.name="resolution" attr.type="string"/>
  <key id="dispatch" for="edge" attr.name="dispatch" attr.type="string"/>
  <key id="receiver" for="edge" attr.name="receiver" attr.type="long"/>
  <graph edgedefault="directed">
"#;
pub const END: &str = "  </graph>\n</graphml>\n";

pub fn node(out: &mut dyn Write, node: Node<'_>) -> io::Result<()> {
    write!(out, "    <node id=\"n{}\">", node.id())?;
    data(out, "label", node.label())?;
    data(out, "name", node.name())?;
    data(out, "qualified_name", node.qualified_name())?;
    data(out, "path", node.path())?;
    data(out, "src_start", node.start_line())?;
    data(out, "src_end", node.end_line())?;
    data(out, "signature", node.signature())?;
    data(out, "language", node.file().language())?;
    data(out, "is_test", node.is_test())?;
    writeln!(out, "</node>")
}

pub fn edge(out: &mut dyn Write, id: u64, edge: Edge<'_>) -> io::Result<()> {
    write!(out, "    <edge id=\"e{id}\" source=\"n{}\" target=\"n{}\">", edge.source.id(), edge.target.id())?;
    data(out, "relation", edge.relation)?;
    data(out, "pos", edge.line)?;
    data(out, "resolution", edge.resolution)?;
    let (dispatch, receiver) = dispatch(edge);
    dispatch.map_or(Ok(()), |name| data(out, "dispatch", name))?;
    receiver.map_or(Ok(()), |id| data(out, "receiver", id))?;
    writeln!(out, "</edge>")
}

fn data(out: &mut dyn Write, key: &str, value: impl ToString) -> io::Result<()> {
    write!(out, "<data key=\"{key}\">{}</data>", escaped(&value.to_string(), "&#", |c| matches!(c, '<' | '>' | '&')))
}
