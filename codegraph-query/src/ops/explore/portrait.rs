//! One symbol's source or outline, with what uses it and what it uses.

use std::fmt;

use serde::Serialize;

use super::outline::{Member, outline};
use crate::{
    Direction, Label, Relation, Scope, Site, Symbol,
    graph::{
        self,
        Direction::{Incoming, Outgoing},
        Node, Step,
    },
    ops::{
        calls::calls_of,
        links::{rows, via},
        unresolved,
    },
    project::Lines,
    symbol::short_name,
    text::{by_name, counted, optional, put, summary},
};

const KIN: [Relation; 3] = [Relation::Extends, Relation::Implements, Relation::Overrides];
const USES: [Relation; 3] = [Relation::References, Relation::Parameters, Relation::Returns];
/// A longer line of source is cut.
const WIDTH: usize = 240;
/// How many lines of source are shown for each caller or callee.
const LINES_A_LINK: usize = 6;

/// A symbol with its source and its neighbours. Each list is cut to the budget, beside its total.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Portrait {
    /// The symbol.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// Its first line, where `source` starts.
    pub start_line: u32,
    /// Its last line.
    pub end_line: u32,
    /// The start of its documentation, unless `source` has it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub doc: String,
    /// Its first lines, each behind its number. Empty when `outline` stands for them, or the indexed text is gone.
    pub source: Vec<String>,
    /// What a file defines, or a type that is too long to show.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outline: Vec<Member>,
    /// How many members the whole outline has.
    pub outline_total: usize,
    /// What extends or overrides it, what calls it, and what else uses it. For a file, the files that use it.
    pub callers: Vec<Tie>,
    /// How many those are.
    pub callers_total: usize,
    /// What it extends or overrides, and what it calls. For a file, the files that it uses.
    pub callees: Vec<Tie>,
    /// How many those are.
    pub callees_total: usize,
    /// What its lists may lack.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
}

/// A neighbour in a portrait, with the first line that joins the two.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tie {
    /// Its id.
    pub id: u64,
    /// Its name, behind that of its type if it is a member.
    pub name: String,
    /// What it is.
    #[serde(serialize_with = "by_name")]
    pub label: Label,
    /// The path of its definition.
    pub file: String,
    /// The line of its name there.
    pub line: u32,
    /// How the two are joined.
    #[serde(serialize_with = "by_name")]
    pub relation: Relation,
    /// The line, in the user's file, on which that is written.
    pub call_line: u32,
    /// For a caller, the text of that line.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub call_text: String,
    /// How many other lines join the two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more_sites: Option<usize>,
    /// The method that the call names, when only dispatch joins the two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    /// Whether the target is the one likely candidate, and not certain.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inferred: bool,
}

impl Tie {
    fn new<'g>(lines: &mut Lines<'g>, steps: &[Step<'g>], is_user: bool) -> Self {
        let (step, site) = (&steps[0], Site::new(lines, &steps[0]));
        Self {
            id: step.to.id().0,
            name: short_name(step.to).into(),
            label: step.to.label(),
            file: step.to.path().into(),
            line: step.to.name_line(),
            relation: step.edge.relation,
            call_line: site.line,
            call_text: if is_user { site.text } else { String::new() },
            more_sites: Some(steps.len() - 1).filter(|&more| more > 0),
            via: via(step),
            inferred: site.inferred,
        }
    }

    /// What sets it apart from one plain call or import.
    fn marks(&self) -> String {
        let is_plain = matches!(self.relation, Relation::Calls | Relation::Imports);
        let marks = [
            (!is_plain).then(|| self.relation.as_str().to_ascii_lowercase()),
            self.via.as_ref().map(|via| format!("via {via}")),
            self.inferred.then(|| "inferred".into()),
            self.more_sites.map(|more| counted(more, "more site")),
        ];
        String::from_iter(marks.into_iter().flatten().map(|mark| format!("  [{mark}]")))
    }
}

impl Portrait {
    /// As much as could fit in `budget`.
    pub(super) fn new<'g>(scope: &'g Scope, node: Node<'g>, budget: usize) -> Self {
        let mut lines = scope.lines();
        let mut ties = |direction, mut groups: [Vec<Step<'g>>; 3]| {
            let mut all = Vec::from_iter(groups.iter_mut().flat_map(rows));
            if direction == Outgoing {
                all.sort_by_key(|steps| (steps[0].via.is_some(), steps[0].edge.line));
            }
            (
                Vec::from_iter(
                    all.iter().take(budget / 50).map(|steps| Tie::new(&mut lines, steps, direction == Incoming)),
                ),
                all.len(),
            )
        };
        let ((callers, callers_total), (callees, callees_total)) =
            (ties(Incoming, neighbors(node, Incoming)), ties(Outgoing, neighbors(node, Outgoing)));

        let has_text = node.label() != Label::File && scope.source(node.file()).is_some();
        let numbers = (node.start_line()..=node.end_line()).take(if has_text { budget / 4 } else { 0 });
        let source = Vec::from_iter(numbers.map(|number| {
            let line = lines.line(node.file(), number).trim_end();
            let end = line.floor_char_boundary(WIDTH);
            format!("{number} {}{}", &line[..end], if end < line.len() { "…" } else { "" }).trim_end().to_owned()
        }));
        let mut notices = unresolved::notices(scope, &[node], Direction::Both);
        notices.extend(unresolved::implicit([node]).or_else(|| unresolved::through_library(node)));
        if !has_text && node.label() != Label::File {
            notices.push("No source is shown, as the text that was indexed is gone".into());
        }
        let outline = outline(node);
        Self {
            symbol: node.into(),
            start_line: node.start_line(),
            end_line: node.end_line(),
            doc: summary(node.doc(), 300),
            source,
            outline_total: outline.len(),
            outline,
            callers,
            callers_total,
            callees,
            callees_total,
            notices,
        }
    }

    /// A copy with `detail` lines of source or rows of outline.
    pub(super) fn cut_to(&self, detail: usize) -> Self {
        let links = |all: &[Tie]| all.iter().take(detail.div_ceil(LINES_A_LINK)).cloned().collect();
        let is_outlined = !self.outline.is_empty() && !(1..=detail).contains(&self.source.len());
        let source = Vec::from_iter(self.source.iter().take(if is_outlined { 0 } else { detail }).cloned());
        let first_words = self.doc.split(' ').take(3).collect::<Vec<_>>().join(" ");
        let has_doc = detail == 0 || source.iter().any(|line| line.contains(&first_words));
        let outline = self.outline.iter().filter(|member| is_outlined && member.rank < detail);
        Self {
            symbol: self.symbol.clone(),
            doc: if has_doc { String::new() } else { self.doc.clone() },
            source,
            outline: outline.cloned().collect(),
            outline_total: if is_outlined { self.outline_total } else { 0 },
            callers: links(&self.callers),
            callees: links(&self.callees),
            notices: self.notices.clone(),
            ..*self
        }
    }

    fn lines_left(&self) -> usize {
        let lines = self.end_line.saturating_sub(self.start_line) as usize + 1;
        if self.source.is_empty() { 0 } else { lines.saturating_sub(self.source.len()) }
    }

    pub(super) fn is_cut(&self) -> bool {
        self.lines_left() > 0
            || self.outline.len() < self.outline_total
            || self.callers.len() < self.callers_total
            || self.callees.len() < self.callees_total
    }

    pub(super) fn write(&self, f: &mut fmt::Formatter<'_>, branch: Option<&str>) -> fmt::Result {
        let (symbol, branch) = (&self.symbol, branch.map_or_else(String::new, |branch| format!("  [{branch}]")));
        match symbol.label {
            Label::File => put!(f, "File {}, {}{branch}", symbol.file, counted(self.end_line as usize, "line"))?,
            label => {
                put!(f, "{label} {}  {}:{}-{}{branch}", symbol.title(), symbol.file, self.start_line, self.end_line)?
            }
        }
        if !self.doc.is_empty() {
            put!(f, "{}", self.doc)?;
        }
        // A tab is the one control character that source needs.
        self.source.iter().try_for_each(|line| put!(f, "{}", line.replace('\t', "    ")))?;
        if self.lines_left() > 0 {
            put!(f, "… {}", counted(self.lines_left(), "more line"))?;
        }
        heading(f, "Outline", self.outline.len(), self.outline_total)?;
        self.outline.iter().try_for_each(|member| put!(f, "  {member}"))?;
        if self.callers_total == 0 {
            put!(f, "Used by: none found")?;
        }
        heading(f, "Used by", self.callers.len(), self.callers_total)?;
        for tie in &self.callers {
            let name = optional(" ", (tie.label != Label::File).then_some(&tie.name));
            put!(f, "  {}:{}{name}: {}{}", tie.file, tie.call_line, tie.call_text, tie.marks())?;
        }
        heading(f, "Uses", self.callees.len(), self.callees_total)?;
        for tie in &self.callees {
            match tie.label {
                Label::File => put!(f, "  {} {}{}", tie.call_line, tie.file, tie.marks())?,
                _ => put!(f, "  {} {}  {}:{}{}", tie.call_line, tie.name, tie.file, tie.line, tie.marks())?,
            }
        }
        self.notices.iter().try_for_each(|notice| put!(f, "{notice}"))
    }
}

/// The steps to what uses `node`, or to what it uses, in the groups in which they are listed.
fn neighbors(node: Node<'_>, direction: graph::Direction) -> [Vec<Step<'_>>; 3] {
    if node.label() == Label::File {
        return [tied_files(node, direction), Vec::new(), Vec::new()];
    }
    let kin = node.direct_steps(direction, &KIN);
    if direction == Outgoing {
        return [kin, node.steps(Outgoing, &[Relation::Calls]), Vec::new()];
    }
    let mut uses = node.direct_steps(Incoming, &USES);
    uses.retain(|step| step.to.parent() != Some(node));
    [kin, calls_of(node), uses]
}

/// One step to each other file that `file` has edges with. Files of one package need no import to use each other.
fn tied_files(file: Node<'_>, direction: graph::Direction) -> Vec<Step<'_>> {
    let edges = file.file().nodes().flat_map(|node| node.edges_unordered(direction));
    let mut steps = Vec::from_iter(edges.filter(|edge| edge.relation != Relation::Defines).filter_map(|edge| {
        let to = edge.far_end(direction).file().node().filter(|&other| other != file)?;
        Some(Step { to, via: None, from: file, edge })
    }));
    steps.sort_unstable_by_key(|step| (step.to, step.edge.relation != Relation::Imports, step.edge.line, step.edge));
    steps.dedup_by_key(|step| step.to);
    steps
}

fn heading(f: &mut fmt::Formatter<'_>, title: &str, shown: usize, total: usize) -> fmt::Result {
    match total {
        0 => Ok(()),
        _ if shown < total => put!(f, "{title}, {shown} of {total}:"),
        _ => put!(f, "{title}:"),
    }
}
