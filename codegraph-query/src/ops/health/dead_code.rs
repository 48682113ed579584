//! Functions and classes that nothing uses. A finding invites a deletion, so any doubt leaves it out.

use std::{collections::BTreeSet, fmt};

use codegraph_index::languages::Language;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::mentions;
use crate::{
    Answer, Error, Label, Query, Relation, Scope, Symbol,
    conventions::{family, has_keyword, is_called_implicitly, is_entry_point, is_runtime_hook},
    graph::{
        Direction::{Incoming, Outgoing},
        File, Node,
    },
    ops::{links::encloses, unresolved},
    paging::Paging,
    symbol::with_members,
    text::{counted, put},
};

/// Words of a signature by which code outside the project, or its runtime, may reach a symbol.
const EXPOSING: [&str; 9] =
    ["override", "virtual", "protected", "extern", "native", "friend", "__attribute__", "__declspec", "delete"];

/// Asks for the functions and classes that nothing uses.
#[derive(Clone, Copy, Debug, Default)]
pub struct DeadCode {
    /// Also report what code outside the project could use, as suits an application.
    pub include_public: bool,
    /// Most rows; 50 by default.
    pub limit: Option<usize>,
    /// Rows to skip.
    pub offset: Option<usize>,
}

/// What stands beside a list of unused symbols. Its counts are of all pages.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DeadCodeSummary {
    /// How many lines they take.
    pub lines: u64,
}

/// A symbol that nothing uses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unused {
    /// The symbol.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// Its last line.
    pub end_line: u32,
}

impl Query for DeadCode {
    type Answer = Answer<Unused, DeadCodeSummary>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let paging = Paging::new(self.limit, 50, self.offset)?;
        let is_suspect = |&node: &Node<'_>| {
            matches!(node.label(), Label::Function | Label::Method | Label::Class | Label::Interface)
                && (self.include_public || !node.is_public())
                && !scope.is_cancelled()
                && has_no_user(node)
                && (self.include_public || !is_exported_by_signature(node))
                && with_members(node).into_iter().all(|part| !is_reached_from_outside(part, part == node))
        };
        let files = Vec::from_iter(scope.graph().files());
        let mut suspects: Vec<_> = files
            .par_iter()
            .filter(|&&file| has_known_users(file))
            .flat_map_iter(|file| file.nodes().filter(is_suspect))
            .collect();
        let mut is_clear = FxHashMap::default();
        suspects.retain(|&node| {
            let name = (node.name(), family(node));
            *is_clear.entry(name).or_insert_with(|| unresolved::maybe_to(scope, &[node]).is_empty())
        });
        let mut dead = mentions::unmentioned(scope, &files, &suspects);
        scope.control().check()?;
        let doubted = suspects.len() - dead.len();
        let inside = FxHashSet::from_iter(dead.iter().flat_map(|node| node.members()));
        dead.retain(|node| !inside.contains(node));

        let public = if self.include_public { "" } else { "public API (`include_public` adds it), " };
        let mut notices = vec![format!(
            "Left out: {public}entry points, tests, overrides, decorated and special methods, and unresolved names"
        )];
        let unchecked =
            BTreeSet::from_iter(files.iter().filter(|&&file| !has_known_users(file)).map(|file| file.language()));
        if !unchecked.is_empty() {
            notices.push(format!(
                "Not checked, since not all of their uses are seen: {}",
                Vec::from_iter(unchecked).join(", ")
            ));
        }
        if doubted > 0 {
            notices
                .push(format!("In doubt: {} with no known user that the source may name", counted(doubted, "symbol")));
        }
        let lines = dead.iter().map(|node| u64::from(node.end_line().saturating_sub(node.start_line())) + 1).sum();
        Ok(paging.answer(scope, DeadCodeSummary { lines }, notices, &dead, |&node| Unused {
            symbol: node.into(),
            end_line: node.end_line(),
        }))
    }
}

/// An outline lacks too many edges for a missing one to mean anything, and a component's markup is not read.
fn has_known_users(file: File<'_>) -> bool {
    !matches!(file.language(), "svelte" | "vue") && !Language::named(file.language()).is_some_and(Language::is_outline)
}

/// Other programs can reach a hidden class's public method through a subclass or an interface.
fn is_exported_by_signature(node: Node<'_>) -> bool {
    has_keyword(node, "public") || family(node) == "javascript" && is_open_to_any_holder(node)
}

/// JavaScript's types are structural, so whatever is handed an object may call its methods. A `.d.ts` file only
/// describes what exists elsewhere.
fn is_open_to_any_holder(node: Node<'_>) -> bool {
    let is_private = node.name().starts_with('#') || has_keyword(node, "private");
    node.label() == Label::Method && !is_private || node.path().ends_with(".d.ts")
}

/// Whether every edge to it, or to a member of it, comes from inside.
fn has_no_user(node: Node<'_>) -> bool {
    let is_unused = |part: Node<'_>| {
        part.edges_unordered(Incoming).all(|edge| edge.relation == Relation::Defines || encloses(node, edge.source))
    };
    is_unused(node) && node.members().into_iter().all(is_unused)
}

/// Whether a runner, framework, base class or the language may use `node`. The special and overriding methods of a
/// class count only for themselves, since they never run if the class is unused.
fn is_reached_from_outside(node: Node<'_>, is_suspect: bool) -> bool {
    node.is_test()
        || is_entry_point(node)
        || is_suspect
            && (node.is_decorated()
                || node.overrides_library()
                || is_called_implicitly(node)
                || is_runtime_hook(node)
                || EXPOSING.iter().any(|word| has_keyword(node, word))
                || !node.overrides(Outgoing).is_empty()
                || may_override_a_library(node))
}

/// Python does not mark an override, so any method of a class with a base outside the project may be one.
fn may_override_a_library(method: Node<'_>) -> bool {
    if method.label() != Label::Method || family(method) != "python" || method.name().starts_with("__") {
        return false;
    }
    let (mut classes, mut seen) = (Vec::from_iter(method.parent()), FxHashSet::default());
    while let Some(class) = classes.pop() {
        let known = class.direct_steps(Outgoing, &[Relation::Extends, Relation::Implements]);
        let written = class.signature().split_once('(').map_or("", |(_, bases)| bases).split([',', ')']).map(str::trim);
        if written.filter(|base| !matches!(*base, "" | ":" | "object" | "ABC") && !base.contains('=')).count()
            > known.len()
        {
            return true;
        }
        classes.extend(known.iter().map(|step| step.to).filter(|&base| seen.insert(base)));
    }
    false
}

impl fmt::Display for Answer<Unused, DeadCodeSummary> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (symbols, lines) = (counted(self.total, "unused symbol"), counted(self.about.lines as usize, "line"));
        put!(f, "{symbols}, {lines}  [{}]", self.branch)?;
        for file in self.result.chunk_by(|a, b| a.symbol.file == b.symbol.file) {
            put!(f, "{}", file[0].symbol.file)?;
            for Unused { symbol, end_line } in file {
                put!(f, "  {}-{end_line} {} {}", symbol.line, symbol.label, symbol.title())?;
            }
        }
        self.write_end(f)
    }
}
