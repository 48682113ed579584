//! How one symbol comes to use another.

use std::fmt::{self, Write as _};

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{links::via, unresolved};
use crate::{
    Answer, Direction, Error, Label, MAX_DEPTH, MAX_LIMIT, Query, Relation, Scope, Selector, Site, Symbol,
    graph::{Direction::Incoming, Node, PathSearch, PathsEnd, Step, Walk},
    paging::Paging,
    params::{WALK_BUDGET, capped},
    project::Lines,
    symbol::{short_name, with_members},
    text::{counted, optional, put},
};

/// A path may be this many steps longer than the shortest.
const SLACK: u32 = 6;
/// With no `max_paths`, the text ends with the last path that keeps it under this size, since the first is most read.
const TEXT_BUDGET: usize = 1_200;

/// Asks for the shortest chains of calls from one symbol to another. A type or file stands for all that it defines.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Paths {
    /// Where paths start: an id, name, `Class.method`, `path:line` or `path::name`.
    pub source_id: Selector,
    /// Where they end.
    pub dest_id: Selector,
    /// Most paths; 10 by default.
    #[serde(alias = "limit")]
    pub max_paths: Option<usize>,
    /// Paths to skip.
    pub offset: Option<usize>,
    /// Also pass through test code. By default only when an end is test code.
    pub include_tests: Option<bool>,
}

impl Paths {
    /// Asks for paths from `source` to `dest`, with the defaults.
    pub fn between(source: impl Into<Selector>, dest: impl Into<Selector>) -> Self {
        Self { source_id: source.into(), dest_id: dest.into(), ..Self::default() }
    }
}

/// What stands beside a list of paths. Paths are found as they are asked for, so `total` counts those found so far.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PathEnds {
    /// Where they start.
    pub source: Symbol,
    /// Where they end.
    pub dest: Symbol,
    /// Whether they may pass through test code.
    pub include_tests: bool,
    #[serde(skip)]
    is_brief: bool,
}

/// One chain of uses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Path {
    /// Its symbols, both ends included.
    pub path: Vec<Hop>,
}

/// A symbol on a path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hop {
    /// The symbol.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// The method that the previous symbol names, when dispatch leads from it to this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    /// The line on which it uses the next symbol; its own line, if the next overrides it. The last has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_line: Option<u32>,
    /// The text of that line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call_text: Option<String>,
    /// Whether that use is inferred.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inferred: bool,
}

impl Query for Paths {
    type Answer = Answer<Path, PathEnds>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let limit = capped("max_paths", self.max_paths.unwrap_or(10), MAX_LIMIT)?;
        let paging = Paging { offset: self.offset.unwrap_or(0), limit, is_default: self.max_paths.is_none() };
        let (source, dest) = (scope.resolve(&self.source_id)?, scope.resolve(&self.dest_id)?);
        let include_tests = self.include_tests.unwrap_or(source.is_test() || dest.is_test());
        let is_open = |node: Node<'_>| include_tests || !node.is_test() || node == source || node == dest;

        // A call of the source may run any of its overrides.
        let overrides = Vec::from_iter(source.overrides(Incoming).into_iter().filter(|&node| is_open(node)));
        let (sources, targets) = ([with_members(source), overrides.clone()].concat(), with_members(dest));
        let is_target = FxHashSet::from_iter(targets.iter().copied());
        let relations = [Relation::Calls, Relation::References, Relation::Imports];
        let search = PathSearch {
            sources: &sources,
            targets: &targets,
            relations: &relations[..if dest.label() == Label::File { 3 } else { 2 }],
            count: paging.offset.saturating_add(limit + 1).min(10 * MAX_LIMIT),
            slack: SLACK,
            budget: WALK_BUDGET,
            stop: &|| scope.is_cancelled(),
        };
        // A function that is passed as a value may be called. Naming a type or a field runs nothing.
        let (found, end) = search.run(|user, used, relation| {
            let leads_on = relation != Relation::References || used.label().is_function();
            is_open(user) && is_open(used) && (leads_on || is_target.contains(&used))
        });
        scope.control().check()?;

        let dispatch_alone = overrides.contains(&dest).then(|| (dest, Vec::new()));
        let mut paths = Vec::from_iter(dispatch_alone.into_iter().chain(found.into_iter().map(|p| (p[0].from, p))));
        let is_dispatched = |start: Node<'_>| overrides.contains(&start);
        paths.sort_by_key(|(start, steps)| steps.len() + usize::from(is_dispatched(*start)));

        let mut notices = Vec::from_iter(match end {
            PathsEnd::Complete | PathsEnd::More => None,
            PathsEnd::Longer(steps) => Some(format!("Paths of more than {steps} steps were not searched")),
            PathsEnd::Cut => Some(format!("The search was cut after {WALK_BUDGET} steps, so paths may be missing")),
        });
        if paths.is_empty() {
            notices.extend(unresolved::notices(scope, &sources, Direction::Out));
            notices.extend(unresolved::notices(scope, &targets, Direction::In));
            let mut users = Walk::new(&targets, Incoming, WALK_BUDGET / 10);
            let levels = (0..MAX_DEPTH).flat_map(|_| users.advance(&[Relation::Calls], |step| is_open(step.to)));
            notices.extend(unresolved::implicit([dest].into_iter().chain(levels.map(|step| step.to))));
        }
        let mut lines = scope.lines();
        let about = PathEnds { source: source.into(), dest: dest.into(), include_tests, is_brief: paging.is_default };
        let mut answer = paging.answer(scope, about, notices, &paths, |(start, steps)| Path {
            path: hops(&mut lines, is_dispatched(*start).then_some(source), *start, steps),
        });
        answer.truncated |= matches!(end, PathsEnd::More | PathsEnd::Cut);
        Ok(answer)
    }
}

/// The rows of a path from `start`, behind the `declared` method that dispatches to it.
fn hops<'g>(lines: &mut Lines<'g>, declared: Option<Node<'g>>, start: Node<'g>, steps: &[Step<'g>]) -> Vec<Hop> {
    let hop = |node: Node<'_>, via, site: Option<Site>| Hop {
        symbol: node.into(),
        via,
        call_line: site.as_ref().map(|site| site.line),
        inferred: site.as_ref().is_some_and(|site| site.inferred),
        call_text: site.map(|site| site.text),
    };
    let mut path = Vec::new();
    let mut here = (start, None);
    if let Some(node) = declared {
        let text = lines.excerpt(node.file(), node.name_line(), node.name());
        path.push(hop(node, None, Some(Site { line: node.name_line(), text, inferred: false })));
        here.1 = Some(short_name(node).into());
    }
    for step in steps {
        let (node, reached_via) = std::mem::replace(&mut here, (step.to, via(step)));
        path.push(hop(node, reached_via, Some(Site::new(lines, step))));
    }
    path.push(hop(here.0, here.1, None));
    path
}

impl fmt::Display for Answer<Path, PathEnds> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let PathEnds { source, dest, include_tests, is_brief } = &self.about;
        let tests = if *include_tests { "" } else { " (tests left out)" };
        let count = format!("{}{}", if self.truncated { "at least " } else { "" }, counted(self.total, "path"));
        let mut text = String::new();
        put!(text, "{} -> {}: {count}{tests}  [{}]", source.short_name(), dest.short_name(), self.branch)?;
        let (mut shown, mut rows) = (FxHashSet::default(), 0);
        for (path, number) in self.result.iter().zip(self.offset.saturating_add(1)..=usize::MAX) {
            let (before, mut end) = (text.len(), String::new());
            put!(text, "Path {number}, {}", counted(path.path.len().saturating_sub(1), "step"))?;
            path.write(&mut text, &mut shown)?;
            self.write_end_after(&mut end, rows + 1)?;
            if *is_brief && rows > 0 && text.len() + end.len() > TEXT_BUDGET {
                text.truncate(before);
                break;
            }
            rows += 1;
        }
        f.write_str(&text)?;
        self.write_end_after(f, rows)
    }
}

impl Path {
    /// Paths share most of their hops, so those that were `shown` before are only named.
    pub(super) fn write(&self, f: &mut impl fmt::Write, shown: &mut FxHashSet<(u64, Option<u32>)>) -> fmt::Result {
        let hops = Vec::from_iter(self.path.iter().map(|hop| (hop, !shown.insert((hop.symbol.id, hop.call_line)))));
        hops.chunk_by(|a, b| a.1 && b.1).try_for_each(|run| match run {
            [(hop, false)] => put!(f, "  {hop}"),
            _ => put!(f, "  {}", Vec::from_iter(run.iter().map(|(hop, _)| hop.symbol.short_name())).join(" > ")),
        })
    }
}

impl fmt::Display for Hop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, line) = (self.symbol.short_name(), self.call_line.unwrap_or(self.symbol.line));
        let (via, text) = (optional(" via ", self.via.as_ref()), optional("  ", self.call_text.as_ref()));
        let mark = if self.inferred { "  [inferred]" } else { "" };
        write!(f, "{name}{via}  {}:{line}{text}{mark}", self.symbol.file)
    }
}
