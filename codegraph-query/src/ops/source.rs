//! A symbol's text, with the calls on each line.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

use super::links::called_name;
use crate::{
    Answer, Error, Label, MAX_LIMIT, Query, Relation, Scope, Selector, Symbol,
    graph::{Direction::Outgoing, Node},
    paging::Paging,
    text::put,
};

/// A longer line is cut, since it is generated code or data.
const MAX_LINE_BYTES: usize = 2000;

/// Asks for the lines of a symbol or file, each with what it calls and declares.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    /// The symbol or file.
    pub symbol_id: Selector,
    /// Lines to skip. A page has 500.
    pub offset: Option<usize>,
}

/// What stands beside the lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Declaration {
    /// The symbol.
    pub symbol: Symbol,
    /// Its language.
    pub language: String,
    /// Its declaration on one line.
    pub signature: String,
    /// Its documentation.
    pub doc: String,
    /// What it is declared in.
    pub parent: Option<Symbol>,
    /// The first 500 of the symbols that are declared directly in it.
    pub members: Vec<Symbol>,
    /// How many those are.
    pub members_total: usize,
}

/// One line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SourceLine {
    /// Its number.
    pub line: u32,
    /// Its text; empty when the indexed text is gone.
    pub text: String,
    /// Its calls, but for those of libraries.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<Called>,
}

/// A call on a line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Called {
    /// The name that it spells.
    pub name: String,
    /// The resolution of its edge, or `unresolved`.
    pub resolution: &'static str,
    /// The id of its target, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<u64>,
}

impl Query for Source {
    type Answer = Answer<SourceLine, Declaration>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let paging = Paging::new(Some(MAX_LIMIT), MAX_LIMIT, self.offset)?;
        let node = scope.resolve(&self.symbol_id)?;
        let members = node.direct_steps(Outgoing, &[Relation::Defines]);
        let about = Declaration {
            symbol: node.into(),
            language: node.file().language().into(),
            signature: node.signature().into(),
            doc: node.doc().into(),
            parent: node.parent().filter(|parent| parent.label() != Label::Module).map(Into::into),
            members: members.iter().take(MAX_LIMIT).map(|step| step.to.into()).collect(),
            members_total: members.len(),
        };
        let is_gone = scope.source(node.file()).is_none();
        let notices = Vec::from_iter(is_gone.then(|| "Not shown: the text that was indexed is gone".into()));
        let (mut lines, mut calls) = (scope.lines(), calls_by_line(node));
        let numbers = Vec::from_iter(node.start_line()..=node.end_line());
        Ok(paging.answer(scope, about, notices, &numbers, |&line| {
            let text = lines.line(node.file(), line);
            let (kept, cut) = text.split_at(text.floor_char_boundary(MAX_LINE_BYTES));
            let text = [kept, if cut.is_empty() { "" } else { "…" }].concat();
            SourceLine { line, text, calls: calls.remove(&line).unwrap_or_default() }
        }))
    }
}

/// The calls of all that overlaps `node` in its file.
fn calls_by_line(node: Node<'_>) -> BTreeMap<u32, Vec<Called>> {
    let overlaps = |other: &Node<'_>| other.start_line() <= node.end_line() && node.start_line() <= other.end_line();
    let steps = node.file().nodes().filter(overlaps).flat_map(|it| it.direct_steps(Outgoing, &[Relation::Calls]));
    let known = steps.map(|step| {
        let (name, resolution) = (called_name(step.to).into(), step.edge.resolution.as_str());
        (step.edge.line, Called { name, resolution, id: Some(step.to.id().0) })
    });
    let unknown = (node.file().unresolved_calls())
        .map(|call| (call.line, Called { name: call.name.into(), resolution: "unresolved", id: None }));
    let mut calls = BTreeMap::<_, Vec<_>>::new();
    known.chain(unknown).for_each(|(line, call)| calls.entry(line).or_default().push(call));
    calls
}

impl fmt::Display for Answer<SourceLine, Declaration> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        put!(f, "{}  [{}]", self.about.symbol, self.branch)?;
        self.result.iter().try_for_each(|row| put!(f, "{} {}", row.line, row.text))?;
        self.write_end(f)
    }
}
