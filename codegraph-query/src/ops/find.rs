//! The definitions of a name.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Answer, Candidate, Error, Label, Query, Scope, Selector, Symbol,
    graph::Node,
    paging::Paging,
    project::Lines,
    text::{counted, excerpt, put, summary},
};

const SNIPPET_LINES: usize = 5;

/// Asks for every definition that a name could mean.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FindSymbol {
    /// A name, `Class.method`, `Class.method(Type)`, `path:line`, `path::name` or id.
    pub name: Selector,
    /// Matches whose path holds this text come first.
    pub file: Option<String>,
    /// Most rows; 20 by default.
    pub limit: Option<usize>,
    /// Rows to skip.
    pub offset: Option<usize>,
}

impl FindSymbol {
    /// Asks for `name`, with the defaults.
    pub fn named(name: impl Into<Selector>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// A definition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Definition {
    /// The symbol.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// The same as its id.
    pub symbol_id: u64,
    /// A selector that names it alone.
    pub selector: String,
    /// Its last line.
    pub end_line: u32,
    /// Its declaration on one line.
    pub signature: String,
    /// The first paragraph of its documentation, on one line.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub doc: String,
    /// Its first lines, from that of its name; empty when the indexed text is gone.
    pub snippet: String,
}

impl Query for FindSymbol {
    type Answer = Answer<Definition, ()>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let paging = Paging::new(self.limit, 20, self.offset)?;
        let mut nodes = scope.matches(&self.name)?;
        let is_elsewhere = |node: &Node<'_>| self.file.as_ref().is_some_and(|file| !node.path().contains(file));
        nodes.sort_by_key(|node| (is_elsewhere(node), node.is_test(), node.label() == Label::Module));
        let mut lines = scope.lines();
        Ok(paging.answer(scope, (), Vec::new(), &nodes, |&node| {
            let Candidate { symbol, selector } = Candidate::new(scope.graph(), node);
            Definition {
                symbol_id: symbol.id,
                symbol,
                selector,
                end_line: node.end_line(),
                signature: excerpt(node.signature(), "", 300),
                doc: summary(node.doc(), 200),
                snippet: snippet(&mut lines, node),
            }
        }))
    }
}

fn snippet<'g>(lines: &mut Lines<'g>, node: Node<'g>) -> String {
    let line = |number| {
        let line = lines.line(node.file(), number).trim_end();
        line[..line.floor_char_boundary(160)].to_owned()
    };
    Vec::from_iter((node.name_line()..=node.end_line()).take(SNIPPET_LINES).map(line)).join("\n").trim_end().into()
}

impl fmt::Display for Answer<Definition, ()> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        put!(f, "{}  [{}]", counted(self.total, "definition"), self.branch)?;
        for Definition { symbol, selector, end_line, signature, doc, .. } in &self.result {
            put!(f, "{selector}  {} {}:{}-{end_line}", symbol.label, symbol.file, symbol.line)?;
            [signature, doc].into_iter().filter(|text| !text.is_empty()).try_for_each(|text| put!(f, "  {text}"))?;
        }
        self.write_end(f)
    }
}
