//! Loops over a list: comprehensions, `reduce` and the quantifiers.

use open_cypher::ast::{self, QuantifiedPredicateKind};

use super::Lowering;
use crate::cypher::{
    budget::Run,
    plan::{Each, Expr, Gives},
    value::{Types, Value},
};

impl<'a> Lowering<'_, 'a> {
    pub(super) fn comprehension(&mut self, comprehension: &ast::ListComprehension) -> Run<Expr<'a>> {
        let ast::ListComprehension { variable, list, predicate, projection } = comprehension;
        self.each(variable, list, |this| {
            let condition = predicate.as_ref().map(|test| this.typed(test, Types::BOOL, "WHERE")).transpose()?;
            let body = projection.as_ref().map(|body| this.expr(body)).unwrap_or_else(|| this.variable(variable))?;
            Ok((body, Gives::List(condition.unwrap_or(Expr::Const(Value::Bool(true))))))
        })
    }

    pub(super) fn reduce(&mut self, reduce: &ast::ReduceExpression) -> Run<Expr<'a>> {
        let first = self.expr(&reduce.initial)?;
        self.each(&reduce.variable, &reduce.list, |this| {
            let so_far = this.declare(&reduce.accumulator, Types::ANY);
            Ok((this.expr(&reduce.expression)?, Gives::Last(so_far, first)))
        })
    }

    pub(super) fn quantifier(&mut self, quantified: &ast::QuantifiedPredicate) -> Run<Expr<'a>> {
        let gives = match quantified.kind.kind {
            QuantifiedPredicateKind::All => Gives::All,
            QuantifiedPredicateKind::Any => Gives::Any,
            QuantifiedPredicateKind::None => Gives::None,
            QuantifiedPredicateKind::Single => Gives::Single,
            _ => return self.source.unsupported(quantified.kind.span, "this quantifier"),
        };
        self.each(&quantified.variable, &quantified.list, |this| {
            Ok((this.typed(&quantified.predicate, Types::BOOL, "WHERE")?, gives))
        })
    }

    /// A loop over `list`. `rest` gives its body and its result, and sees `variable`.
    fn each(
        &mut self,
        variable: &ast::Name,
        list: &ast::Expr,
        rest: impl FnOnce(&mut Self) -> Run<(Expr<'a>, Gives<'a>)>,
    ) -> Run<Expr<'a>> {
        let list = self.typed(list, Types::LIST, "IN")?;
        let types = match &list {
            Expr::Const(list) => list.items().iter().map(Value::types).reduce(Types::or).unwrap_or(Types::ANY),
            Expr::Call(function, _) if function.name == "nodes" => Types::NODE,
            Expr::Call(function, _) if function.name == "relationships" => Types::EDGE,
            _ => Types::ANY,
        };
        self.scoped(|this| {
            let slot = this.declare(variable, types);
            let (body, gives) = rest(this)?;
            Ok(Expr::Each(Box::new(Each { slot, list, body, gives })))
        })
    }
}
