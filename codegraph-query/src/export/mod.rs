//! The graph, or the part around one symbol, for other programs.

mod drawing;
mod graphml;
mod jsonl;
pub(crate) mod shape;

use std::{io, str::FromStr};

pub(crate) use jsonl::{EdgeRecord, NodeRecord};
use rustc_hash::FxHashSet;

use crate::{
    Direction, Error, MAX_DEPTH, Relation, Scope, Selector,
    graph::{Edge, Node, Walk},
    params::capped,
    symbol::with_members,
    write_json,
};

/// A form in which a graph can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// One JSON object a line: every node, then every edge.
    Jsonl,
    /// A Graphviz drawing.
    Dot,
    /// A Mermaid flowchart.
    Mermaid,
    /// XML for graph tools such as Gephi, yEd and NetworkX.
    GraphMl,
}

impl FromStr for ExportFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "jsonl" => Ok(Self::Jsonl),
            "dot" => Ok(Self::Dot),
            "mermaid" => Ok(Self::Mermaid),
            "graphml" => Ok(Self::GraphMl),
            _ => Err(Error::Invalid(format!("{name:?} is not an export format; give jsonl, dot, mermaid or graphml"))),
        }
    }
}

impl Scope {
    /// Writes the graph to `out`, which should be buffered. Equal graphs give equal bytes.
    pub fn export(&self, format: ExportFormat, mut out: impl io::Write) -> Result<(), Error> {
        self.export_nodes(format, &|_| true, &mut out)
    }

    /// Writes `symbol` with its members, what uses them and what they use within `depth` steps, and the edges among
    /// all those.
    pub fn export_around(
        &self,
        symbol: &Selector,
        depth: usize,
        format: ExportFormat,
        mut out: impl io::Write,
    ) -> Result<(), Error> {
        let (depth, starts) = (capped("depth", depth, MAX_DEPTH)?, with_members(self.resolve(symbol)?));
        let relations = Vec::from_iter(Relation::ALL.iter().copied().filter(|&relation| relation != Relation::Defines));
        let mut kept = FxHashSet::from_iter(starts.iter().copied());
        for (side, way) in Direction::Both.sides() {
            let mut walk = Walk::new(&starts, way, usize::MAX);
            for step in (0..depth).flat_map(|_| walk.advance_until(&relations, |_| true, &|| self.is_cancelled())) {
                kept.insert(step.to);
                // Dispatch is drawn as a call of the declared method, and the chain of overrides that leads to it.
                let overriding = if side == Direction::In { step.from } else { step.to };
                kept.extend(step.via.iter().flat_map(|_| overriding.overrides(crate::graph::Direction::Outgoing)));
            }
        }
        self.export_nodes(format, &|node| kept.contains(&node), &mut out)
    }

    fn export_nodes<'g>(
        &'g self,
        format: ExportFormat,
        kept: &dyn Fn(Node<'g>) -> bool,
        mut out: &mut dyn io::Write,
    ) -> Result<(), Error> {
        out.write_all(
            match format {
                ExportFormat::Jsonl => "",
                ExportFormat::Dot => drawing::DOT_START,
                ExportFormat::Mermaid => drawing::MERMAID_START,
                ExportFormat::GraphMl => graphml::START,
            }
            .as_bytes(),
        )?;
        for node in self.graph().nodes().filter(|&node| kept(node)) {
            self.control().check()?;
            match format {
                ExportFormat::Jsonl => write_json(&mut out, &jsonl::NodeRecord::from(node)),
                ExportFormat::Dot => drawing::dot_node(out, node),
                ExportFormat::Mermaid => drawing::mermaid_node(out, node),
                ExportFormat::GraphMl => graphml::node(out, node),
            }?;
        }
        let mut last = None;
        for (id, edge) in self.graph().edges().filter(|(_, edge)| kept(edge.source) && kept(edge.target)) {
            self.control().check()?;
            let Edge { source, target, relation, .. } = edge;
            // A drawing has one arrow for all the lines that join two nodes in one way.
            let is_drawn = last.replace((source, target, relation)) == Some((source, target, relation));
            match format {
                ExportFormat::Jsonl => write_json(&mut out, &jsonl::EdgeRecord::new(id, edge)),
                ExportFormat::GraphMl => graphml::edge(out, id, edge),
                ExportFormat::Dot | ExportFormat::Mermaid if is_drawn => Ok(()),
                ExportFormat::Dot => drawing::dot_edge(out, edge),
                ExportFormat::Mermaid => drawing::mermaid_edge(out, edge),
            }?;
        }
        Ok(out.write_all(
            match format {
                ExportFormat::Jsonl | ExportFormat::Mermaid => "",
                ExportFormat::Dot => drawing::DOT_END,
                ExportFormat::GraphMl => graphml::END,
            }
            .as_bytes(),
        )?)
    }
}

/// `text` without active characters, and with each one that `is_special` as a numeric entity behind `lead`.
fn escaped(text: &str, lead: &str, is_special: fn(char) -> bool) -> String {
    let mut out = String::with_capacity(text.len());
    for c in crate::Harmless(text).to_string().chars() {
        match c {
            '\u{fffe}' | '\u{ffff}' => out.push(char::REPLACEMENT_CHARACTER),
            c if is_special(c) => out.push_str(&format!("{lead}{};", u32::from(c))),
            c => out.push(c),
        }
    }
    out
}
