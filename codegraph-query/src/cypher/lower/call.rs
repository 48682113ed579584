//! Calls of functions and of aggregates.

use open_cypher::{
    Span,
    ast::{self, ExprKind, SetQuantifier},
};

use super::{Lowering, expr::bare};
use crate::{
    cypher::{
        budget::Run,
        plan::{Aggregate, CHANCE, Expr},
        run::{FUNCTIONS, Fold, Function},
        schema::nearest,
        value::{Types, Value},
    },
    text::{counted, optional},
};

pub(super) fn name_of(call: &ast::FunctionInvocation) -> String {
    Vec::from_iter(call.name.parts.iter().map(|part| part.kind.text.as_str())).join(".")
}

pub(super) fn fold_named(name: &str) -> Option<Fold> {
    Fold::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, fold)| fold)
}

pub(super) fn is_distinct(quantifier: Option<&ast::Node<SetQuantifier>>) -> bool {
    quantifier.is_some_and(|quantifier| quantifier.kind == SetQuantifier::Distinct)
}

impl<'a> Lowering<'_, 'a> {
    pub(super) fn call(&mut self, call: &ast::FunctionInvocation, span: Span) -> Run<Expr<'a>> {
        let name = name_of(call);
        if let Some(fold) = fold_named(&name) {
            return self.aggregate(fold, call, span);
        }
        if is_distinct(call.quantifier.as_ref()) {
            return self.refuse(span, format_args!("`{name}` is not an aggregate, so it takes no DISTINCT"));
        }
        if let [only] = &call.arguments[..] {
            match (name.to_ascii_lowercase().as_str(), &bare(only).kind) {
                ("exists", ExprKind::Pattern(pattern)) => return self.pattern_test(pattern),
                ("exists", _) => return Ok(Expr::Not(Expr::IsNull(self.expr(only)?.into()).into())),
                ("shortestpath", ExprKind::Pattern(pattern)) => return self.shortest_paths(pattern, false),
                ("allshortestpaths", ExprKind::Pattern(pattern)) => return self.shortest_paths(pattern, true),
                _ => {}
            }
        }
        let Some(function) = Function::named(&name) else {
            let known = FUNCTIONS.iter().map(|function| function.name).chain(Fold::NAMES.map(|(name, _)| name));
            let hint = optional("; the nearest is ", nearest(&name, known).map(|near| format!("`{near}`")));
            return self.refuse(span, format_args!("the function `{name}` is not supported{hint}"));
        };
        self.check_arity(call, function.least, function.most, span)?;
        let arguments = call.arguments.iter().enumerate();
        let arguments = arguments.map(|(place, argument)| self.typed(argument, function.takes(place), function.name));
        Ok(Expr::Call(function, arguments.collect::<Run<_>>()?))
    }

    fn check_arity(&self, call: &ast::FunctionInvocation, least: usize, most: usize, span: Span) -> Run {
        let (bound, count) = match call.arguments.len() {
            given if given < least => ("at least ", least),
            given if given > most => ("at most ", most),
            _ => return Ok(()),
        };
        let bound = if least == most { "" } else { bound };
        self.refuse(span, format_args!("`{}` takes {bound}{}", name_of(call), counted(count, "argument")))
    }

    fn aggregate(&mut self, fold: Fold, call: &ast::FunctionInvocation, span: Span) -> Run<Expr<'a>> {
        let arity = 1 + usize::from(fold.is_percentile());
        self.check_arity(call, arity, arity, span)?;
        let Some(names) = self.aggregating.as_ref().map(|aggregating| aggregating.input.clone()) else {
            let name = name_of(call);
            return self
                .refuse(span, format_args!("`{name}` cannot aggregate here; make it a column of WITH or RETURN"));
        };
        let (argument, percentile) = self.scoped(|this| {
            this.names = names;
            let argument = match &call.arguments[0] {
                ast::Expr { kind: ExprKind::Wildcard, .. } => Expr::Const(Value::Bool(true)),
                argument => this.expr(argument)?,
            };
            Ok((argument, call.arguments.get(1).map(|percentile| this.expr(percentile)).transpose()?))
        })?;
        if argument.reads().contains(&CHANCE) {
            return self.refuse(span, "`rand` cannot be aggregated; name it with WITH first");
        }
        let slot = self.slot(match fold {
            Fold::Collect => Types::LIST,
            Fold::Min | Fold::Max => Types::ANY,
            _ => Types::NUMBER,
        });
        let aggregate =
            Aggregate { slot, fold, is_distinct: is_distinct(call.quantifier.as_ref()), argument, percentile };
        if let Some(aggregating) = &mut self.aggregating {
            aggregating.found.push(aggregate);
        }
        Ok(Expr::Slot(slot))
    }
}
