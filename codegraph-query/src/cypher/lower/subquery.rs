//! Patterns and queries inside expressions.

use open_cypher::ast;
use rustc_hash::FxHashSet;

use super::Lowering;
use crate::cypher::{
    budget::Run,
    optimise::prune,
    plan::{Expr, Op, Subquery, Wants, Yields},
};

impl<'a> Lowering<'_, 'a> {
    /// A pattern as a condition.
    pub(super) fn pattern_test(&mut self, pattern: &ast::Pattern) -> Run<Expr<'a>> {
        self.subquery(|this| {
            let (ops, _) = this.inner_pattern(pattern, None, None, Wants::Trails)?;
            match this.names.variables.get(this.names.outer).map(|(name, _)| name) {
                None => Ok((ops, Yields::Exists)),
                Some(name) => this.refuse(
                    pattern.span,
                    format_args!("a pattern in a condition cannot define `{name}`; write EXISTS {{ pattern }}"),
                ),
            }
        })
    }

    pub(super) fn pattern_comprehension(&mut self, comprehension: &ast::PatternComprehension) -> Run<Expr<'a>> {
        let ast::PatternComprehension { binding, pattern, predicate, projection } = comprehension;
        self.subquery(|this| {
            let (mut ops, _) = this.inner_pattern(pattern, binding.as_ref(), predicate.as_deref(), Wants::Trails)?;
            let item = this.expr(projection)?;
            let slot = this.bind(item, &mut ops);
            Ok((ops, Yields::List(slot)))
        })
    }

    /// `shortestPath` or `allShortestPaths` as a function.
    pub(super) fn shortest_paths(&mut self, pattern: &ast::Pattern, wants_all: bool) -> Run<Expr<'a>> {
        self.subquery(|this| {
            let wants = if wants_all { Wants::AllShortest } else { Wants::Shortest };
            let (ops, slot) = this.inner_pattern(pattern, None, None, wants)?;
            Ok((ops, if wants_all { Yields::List(slot) } else { Yields::First(slot) }))
        })
    }

    /// `EXISTS`, `COUNT` or `COLLECT` of a query.
    pub(super) fn inner_query(&mut self, subquery: &ast::SubqueryExpression) -> Run<Expr<'a>> {
        self.subquery(|this| {
            let (ops, columns) = this.query(&subquery.query)?;
            match (subquery.kind.kind, columns.as_deref()) {
                (ast::SubqueryExpressionKind::Exists, _) => Ok((ops, Yields::Exists)),
                (ast::SubqueryExpressionKind::Count, _) => Ok((ops, Yields::Count)),
                (_, Some([(_, slot)])) => Ok((ops, Yields::List(*slot))),
                _ => this.refuse(subquery.kind.span, "COLLECT must RETURN one column"),
            }
        })
    }

    /// An expression that runs the operators that `body` gives, which see the variables here and add none.
    fn subquery(&mut self, body: impl FnOnce(&mut Self) -> Run<(Vec<Op<'a>>, Yields)>) -> Run<Expr<'a>> {
        let first_own = self.types.len();
        let (mut ops, yields) = self.scoped(|this| {
            this.names.outer = this.names.variables.len();
            body(this)
        })?;
        let mut live = FxHashSet::default();
        if let Yields::List(slot) | Yields::First(slot) = yields {
            live.insert(slot);
        }
        prune(&mut ops, &mut live, yields == Yields::Exists, self.effort);
        let reads = live.into_iter().filter(|&slot| slot < first_own).collect();
        Ok(Expr::Subquery(Box::new(Subquery { ops, yields, reads })))
    }
}
