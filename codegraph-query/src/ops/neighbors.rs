//! A symbol's own edges, of any relation.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{links::rows, unresolved};
use crate::{
    Answer, Direction, Error, Link, Query, Relation, Relations, Scope, Selector, Subject,
    paging::Paging,
    text::{counted, put},
};

/// Asks for the symbols that one edge joins to a symbol. Dispatch is not crossed.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Neighbors {
    /// An id, name, `Class.method`, `path`, `path:line` or `path::name`.
    pub symbol_id: Selector,
    /// One relation or a list; CALLS by default.
    pub relation: Option<Relations>,
    /// OUT (what it uses, the default), IN (what uses it) or BOTH.
    pub direction: Option<Direction>,
    /// Most rows; 50 by default.
    pub limit: Option<usize>,
    /// Rows to skip.
    pub offset: Option<usize>,
}

/// Asks what a symbol or file imports, calls and defines.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Dependencies {
    /// An id, name, `Class.method`, `path`, `path:line` or `path::name`.
    pub symbol_id: Selector,
    /// The relations; IMPORTS, CALLS and DEFINES by default.
    pub rels: Option<Relations>,
    /// Most rows; 50 by default.
    pub limit: Option<usize>,
    /// Rows to skip.
    pub offset: Option<usize>,
}

impl Neighbors {
    /// Asks about `symbol`, with the defaults.
    pub fn of(symbol: impl Into<Selector>) -> Self {
        Self { symbol_id: symbol.into(), ..Self::default() }
    }
}

impl Dependencies {
    /// Asks about `symbol`, with the defaults.
    pub fn of(symbol: impl Into<Selector>) -> Self {
        Self { symbol_id: symbol.into(), ..Self::default() }
    }
}

impl Query for Neighbors {
    type Answer = Answer<Link, Subject>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let paging = Paging::new(self.limit, 50, self.offset)?;
        let node = scope.resolve(&self.symbol_id)?;
        let relations = self.relation.as_ref().map_or(&[Relation::Calls][..], |relations| &relations.0);
        let direction = self.direction.unwrap_or(Direction::Out);
        let mut steps = Vec::from_iter(direction.sides().map(|(side, way)| (side, node.direct_steps(way, relations))));

        let has_calls = relations.contains(&Relation::Calls);
        let notices = if has_calls { unresolved::notices(scope, &[node], direction) } else { Vec::new() };
        let rows = steps.iter_mut().flat_map(|(side, steps)| rows(steps).into_iter().map(|row| (*side, row)));
        let mut lines = scope.lines();
        let link = |&(side, steps): &(_, _)| Link::new(&mut lines, paging, side, steps);
        Ok(paging.answer(scope, Subject { symbol: node.into() }, notices, &Vec::from_iter(rows), link))
    }
}

impl Query for Dependencies {
    type Answer = Answer<Link, Subject>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let Self { symbol_id, rels, limit, offset } = self.clone();
        let relations = rels.unwrap_or_else(|| Relations(vec![Relation::Imports, Relation::Calls, Relation::Defines]));
        Neighbors { symbol_id, relation: Some(relations), direction: Some(Direction::Out), limit, offset }.answer(scope)
    }
}

impl fmt::Display for Answer<Link, Subject> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        put!(f, "{}  [{}]", self.about.symbol, self.branch)?;
        put!(f, "{}", counted(self.total, "neighbor"))?;
        for row in &self.result {
            put!(f, "{} {} {}", if row.direction == Direction::In { "<-" } else { "->" }, row.relation, row.symbol)?;
            // A definition's site is the line that was just given.
            if row.relation != Relation::Defines {
                row.site_lines("").iter().try_for_each(|line| put!(f, "{line}"))?;
            }
        }
        self.write_end(f)
    }
}
