//! The rows of a symbol's direct neighbours, with the lines that join them to it.

use serde::Serialize;

use crate::{
    Direction, Label, Relation, Resolution, Symbol,
    graph::{Node, Step},
    paging::Paging,
    project::Lines,
    symbol::{owner, short_name},
    text::by_name,
};

/// What a list is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Subject {
    /// The symbol that was asked about.
    pub symbol: Symbol,
}

/// A symbol that is joined to the one asked about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Link {
    /// The symbol at the other end.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// How they are joined.
    #[serde(serialize_with = "by_name")]
    pub relation: Relation,
    /// `In` if this one uses the one asked about.
    pub direction: Direction,
    /// Where that is written: in the user's file, or for `DEFINES` in that of what is defined.
    pub sites: Vec<Site>,
    /// How many sites there are, when not all are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sites_total: Option<usize>,
    /// The method that the call names, when only dispatch joins the two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
}

/// A line on which one symbol uses another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Site {
    /// Its number.
    pub line: u32,
    /// Its text; empty when the indexed text is gone.
    pub text: String,
    /// Whether the target is the one likely candidate, and not certain.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inferred: bool,
}

impl Site {
    pub(super) fn new<'g>(lines: &mut Lines<'g>, step: &Step<'g>) -> Self {
        let edge = step.edge;
        let file = if edge.relation == Relation::Defines { edge.target.file() } else { edge.source.file() };
        let text = lines.excerpt(file, edge.line, called_name(edge.target));
        Self { line: edge.line, text, inferred: edge.resolution == Resolution::Inferred }
    }

    /// Its text, marked if it is inferred.
    pub(super) fn marked(&self) -> String {
        format!("{}{}", self.text, if self.inferred { "  [inferred]" } else { "" })
    }
}

impl Link {
    /// The row for `steps`, which share their end, relation and `via`.
    pub(super) fn new<'g>(lines: &mut Lines<'g>, paging: Paging, direction: Direction, steps: &[Step<'g>]) -> Self {
        let most = if paging.is_default { 20 } else { crate::MAX_LIMIT };
        Self {
            symbol: steps[0].to.into(),
            relation: steps[0].edge.relation,
            direction,
            sites: steps.iter().take(most).map(|step| Site::new(lines, step)).collect(),
            sites_total: Some(steps.len()).filter(|&total| total > most),
            via: via(&steps[0]),
        }
    }

    /// The text of its sites, the first behind `lead`.
    pub(super) fn site_lines(&self, lead: &str) -> Vec<String> {
        let leads = [lead].into_iter().chain(std::iter::repeat(""));
        let lines = self.sites.iter().zip(leads).map(|(site, lead)| format!("  {} {lead}{}", site.line, site.marked()));
        let rest =
            self.sites_total.map(|total| format!("  and {} more; a `limit` lists them", total - self.sites.len()));
        lines.chain(rest).collect()
    }
}

/// Sorts `steps` and splits them into rows: direct before dispatched, and production code before tests.
pub(super) fn rows<'a, 'g>(steps: &'a mut Vec<Step<'g>>) -> Vec<&'a [Step<'g>]> {
    let row = |step: &Step<'g>| (step.edge.relation, step.via, step.to.is_test(), step.to);
    steps.sort_by_cached_key(|step| (row(step), step.edge.line, step.edge.resolution));
    steps.dedup_by_key(|step| (row(step), step.edge.line));
    steps.chunk_by(|a, b| row(a) == row(b)).collect()
}

/// The short name of the declared method that `step` is dispatched from.
pub(super) fn via(step: &Step<'_>) -> Option<String> {
    step.via.map(|declared| short_name(declared).into())
}

/// The name that a call of `node` spells: for a constructor, its type's.
pub(super) fn called_name(node: Node<'_>) -> &str {
    match node.label() {
        Label::Constructor => owner(node).rsplit(['.', ':']).next().unwrap_or_default(),
        _ => node.name(),
    }
}

/// Whether `inner` is `outer`, or is declared inside it.
pub(super) fn encloses(outer: Node<'_>, inner: Node<'_>) -> bool {
    /// No real code nests deeper, and a damaged graph could nest without end.
    const DEPTH: usize = 32;
    match outer.label() {
        Label::File => outer.path() == inner.path(),
        _ => std::iter::successors(Some(inner), |node| node.parent()).take(DEPTH).any(|around| around == outer),
    }
}
