//! What a change to a symbol can reach.

use std::fmt;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{links::via, unresolved};
use crate::{
    Answer, Direction, Error, MAX_DEPTH, Query, Relation, Resolution, Scope, Selector, Symbol,
    graph::{self, Node, Step, Walk},
    paging::Paging,
    params::{WALK_BUDGET, capped},
    symbol::{short_name, with_members},
    text::{by_name, counted, optional, put},
};

/// An override must keep to the signature of what it overrides, but is not touched by what that method calls. So
/// OVERRIDES, the first here, is followed only from the start.
pub(super) const RELATIONS: &[Relation] = &[
    Relation::Overrides,
    Relation::Calls,
    Relation::Imports,
    Relation::Extends,
    Relation::Implements,
    Relation::References,
    Relation::Parameters,
    Relation::Returns,
];

/// Asks what depends on a symbol, directly or not. A type or file stands for all that it defines.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Impact {
    /// An id, name, `Class.method`, `path`, `path:line` or `path::name`.
    pub symbol_id: Selector,
    /// IN (what depends on it, the default), OUT (what it depends on) or BOTH.
    pub direction: Option<Direction>,
    /// Most steps; 3 by default, 10 at most.
    pub depth: Option<usize>,
    /// Most rows; 50 by default.
    pub limit: Option<usize>,
    /// Rows to skip.
    pub offset: Option<usize>,
}

impl Impact {
    /// Asks about `symbol`, with the defaults.
    pub fn of(symbol: impl Into<Selector>) -> Self {
        Self { symbol_id: symbol.into(), ..Self::default() }
    }
}

/// What stands beside a list of impacted symbols. Its counts are of all pages.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ImpactSummary {
    /// The symbol that was asked about.
    pub symbol: Symbol,
    /// The direction that was walked.
    pub direction: Direction,
    /// How many rows there are at depth 1, 2 and so on.
    pub by_depth: Vec<usize>,
    /// In how many files they stand.
    pub files: usize,
    /// How many of them are test code.
    pub tests: usize,
}

/// A symbol that the walk reached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Impacted {
    /// The symbol.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// In how many steps.
    pub depth: usize,
    /// `In` if it depends on the one asked about.
    pub direction: Direction,
    /// The relation of the last step.
    #[serde(serialize_with = "by_name")]
    pub relation: Relation,
    /// The short name of the symbol that the last step came from.
    pub from: String,
    /// The method that the source names, when the last step is dispatch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    /// Whether any step on the way is inferred.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inferred: bool,
}

impl Query for Impact {
    type Answer = Answer<Impacted, ImpactSummary>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let paging = Paging::new(self.limit, 50, self.offset)?;
        let depth = capped("depth", self.depth.unwrap_or(3), MAX_DEPTH)?;
        let direction = self.direction.unwrap_or(Direction::In);
        let node = scope.resolve(&self.symbol_id)?;
        let starts = with_members(node);

        let (mut reached, mut inferred) = (Vec::new(), FxHashSet::default());
        let (mut was_cut, mut by_depth) = (false, vec![0; depth]);
        for (side, way) in direction.sides() {
            let (steps, is_cut) = walk(scope, &starts, way, depth)?;
            for (level, step) in steps {
                if step.edge.resolution == Resolution::Inferred || inferred.contains(&(side, step.from)) {
                    inferred.insert((side, step.to));
                }
                by_depth[level - 1] += 1;
                reached.push((level, side, step));
            }
            was_cut |= is_cut;
        }
        reached.sort_by_cached_key(|&(level, side, step)| (level, side, step.to.is_test(), step.to));
        by_depth.retain(|&count| count > 0);

        let mut notices = Vec::from_iter(was_cut.then(cut_notice));
        notices.extend(unresolved::notices(scope, &starts, direction));
        let passed = reached.iter().filter(|&&(level, side, _)| side == Direction::In && level < depth);
        let start = (direction != Direction::Out).then_some(node);
        notices.extend(unresolved::implicit(start.into_iter().chain(passed.map(|(.., step)| step.to))));
        let about = ImpactSummary {
            symbol: node.into(),
            direction,
            by_depth,
            files: FxHashSet::from_iter(reached.iter().map(|(.., step)| step.to.file())).len(),
            tests: reached.iter().filter(|(.., step)| step.to.is_test()).count(),
        };
        let mut answer = paging.answer(scope, about, notices, &reached, |&(depth, direction, step)| Impacted {
            symbol: step.to.into(),
            depth,
            direction,
            relation: step.edge.relation,
            from: short_name(step.from).into(),
            via: via(&step),
            inferred: inferred.contains(&(direction, step.to)),
        });
        answer.truncated |= was_cut;
        Ok(answer)
    }
}

/// Steps with their depths, nearest first.
pub(super) type Levels<'g> = Vec<(usize, Step<'g>)>;

/// One step to each symbol within `depth` of `starts`, and whether the walk was cut.
fn walk<'g>(
    scope: &Scope,
    starts: &[Node<'g>],
    way: graph::Direction,
    depth: usize,
) -> Result<(Levels<'g>, bool), Error> {
    // Production code reaches a test double only in tests, so such a step says nothing about production.
    let is_about_tests = starts.first().is_some_and(|first| first.is_test());
    let allowed = |step: &Step<'_>| {
        let (user, used) = if way == graph::Direction::Incoming { (step.to, step.from) } else { (step.from, step.to) };
        is_about_tests || !used.is_test() || user.is_test()
    };
    let (mut walk, mut reached) = (Walk::new(starts, way, WALK_BUDGET), Vec::new());
    for level in 1..=depth {
        let steps = walk.advance_until(&RELATIONS[usize::from(level > 1)..], allowed, &|| scope.is_cancelled());
        scope.control().check()?;
        if steps.is_empty() {
            break;
        }
        reached.extend(steps.into_iter().map(|step| (level, step)));
    }
    Ok((reached, walk.was_cut()))
}

/// One step to each symbol that depends on `starts`, within `depth`. A cut is added to `notices`.
pub(super) fn dependents<'g>(
    scope: &Scope,
    starts: &[Node<'g>],
    depth: usize,
    notices: &mut Vec<String>,
) -> Result<Levels<'g>, Error> {
    let (reached, was_cut) = walk(scope, starts, graph::Direction::Incoming, depth)?;
    notices.extend(was_cut.then(cut_notice));
    Ok(reached)
}

fn cut_notice() -> String {
    format!("The walk was cut after {WALK_BUDGET} steps, so the deepest level is incomplete")
}

impl fmt::Display for Answer<Impacted, ImpactSummary> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let about = &self.about;
        put!(f, "{}  [{}]", about.symbol, self.branch)?;
        let lead = match about.direction {
            Direction::In => "Depended on by",
            Direction::Out => "Depends on",
            Direction::Both => "Tied to",
        };
        let (symbols, files) = (counted(self.total, "symbol"), counted(about.files, "file"));
        let by_depth = about.by_depth.iter().zip(1..).map(|(count, depth)| format!("{count} at depth {depth}"));
        let counts = Vec::from_iter(by_depth.chain((about.tests > 0).then(|| format!("{} in tests", about.tests))));
        put!(f, "{lead} {symbols} in {files}{}", optional(": ", (self.total > 0).then(|| counts.join(", "))))?;
        for level in self.result.chunk_by(|a, b| a.depth == b.depth) {
            put!(f, "Depth {}", level[0].depth)?;
            for file in level.chunk_by(|a, b| a.symbol.file == b.symbol.file) {
                put!(f, "{}", file[0].symbol.file)?;
                for row in file {
                    let (name, relation) = (row.symbol.short_name(), row.relation.as_str().to_ascii_lowercase());
                    let tie = match row.direction {
                        Direction::In => format!("{relation} {}", row.from),
                        _ => format!("{} {relation} it", row.from),
                    };
                    let mark = if row.inferred { "  [inferred]" } else { "" };
                    put!(f, "  {} {name}: {tie}{}{mark}", row.symbol.line, optional(" via ", row.via.as_ref()))?;
                }
            }
        }
        self.write_end(f)
    }
}
