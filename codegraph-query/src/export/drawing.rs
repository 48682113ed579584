//! Nodes and edges for Graphviz and Mermaid. A plain arrow is a call, and a dashed one is inferred.

use std::io::{self, Write};

use super::escaped;
use crate::{
    Label, Relation, Resolution, Symbol,
    graph::{Edge, Node},
};

pub const DOT_START: &str = "digraph code {\n  rankdir=LR;\n  node [shape=box];\n";
pub const DOT_END: &str = "}\n";
pub const MERMAID_START: &str = "flowchart LR\n";

pub fn dot_node(out: &mut dyn Write, node: Node<'_>) -> io::Result<()> {
    // Graphviz reads entities in a label before its own escapes, so a backslash must be doubled instead.
    let lines = caption(node).map(|line| escaped(&line, "&#", |c| matches!(c, '"' | '&')).replace('\\', "\\\\"));
    let shape = match node.label() {
        Label::File => ", shape=note",
        label if label.is_function() => ", style=rounded",
        _ => "",
    };
    writeln!(out, "  n{} [label=\"{}\"{shape}];", node.id(), lines.join("\\n"))
}

pub fn dot_edge(out: &mut dyn Write, edge: Edge<'_>) -> io::Result<()> {
    let style = (edge.resolution == Resolution::Inferred).then(|| "style=dashed".into());
    let attributes = Vec::from_iter(relation(edge).map(|name| format!("label={name}")).into_iter().chain(style));
    let attributes = if attributes.is_empty() { String::new() } else { format!(" [{}]", attributes.join(", ")) };
    writeln!(out, "  n{} -> n{}{attributes};", edge.source.id(), edge.target.id())
}

pub fn mermaid_node(out: &mut dyn Write, node: Node<'_>) -> io::Result<()> {
    // A label may be read as HTML or Markdown, so only the plainest punctuation stays as it is.
    let is_special = |c: char| c.is_ascii_punctuation() && !matches!(c, '.' | ',' | '/' | '(' | ')' | '-');
    let label = caption(node).map(|line| escaped(&line, "#", is_special)).join("<br>");
    let (open, close) = if node.label().is_function() { ('(', ')') } else { ('[', ']') };
    writeln!(out, "  n{}{open}\"{label}\"{close}", node.id())
}

pub fn mermaid_edge(out: &mut dyn Write, edge: Edge<'_>) -> io::Result<()> {
    let arrow = if edge.resolution == Resolution::Inferred { "-.->" } else { "-->" };
    let label = relation(edge).map_or_else(String::new, |name| format!("|{name}|"));
    writeln!(out, "  n{} {arrow}{label} n{}", edge.source.id(), edge.target.id())
}

fn caption(node: Node<'_>) -> [String; 2] {
    [Symbol::from(node).title(), format!("{}:{}", node.path(), node.name_line())]
}

fn relation(edge: Edge<'_>) -> Option<String> {
    (edge.relation != Relation::Calls).then(|| edge.relation.as_str().to_ascii_lowercase())
}
