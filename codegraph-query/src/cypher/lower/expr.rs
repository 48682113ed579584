//! Expressions, with the type errors that show without running them.

use std::rc::Rc;

use open_cypher::ast::{self, BinaryOperator, ExprKind, LiteralKind, MapProjectionItemKind, UnaryOperator};

use super::{Lowering, MAX_DEPTH};
use crate::cypher::{
    budget::Run,
    plan::{Case, Expr, Operator, Unknown},
    run::{NEGATE, PLUS, SLICE},
    store::TextTest,
    value::{Types, Value},
};

/// What lowering one expression counts as. The middle of `a < b < c` is lowered twice, so nesting could blow up.
const STEPS_AN_EXPRESSION: usize = 1000;

impl<'a> Lowering<'_, 'a> {
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Run<Expr<'a>> {
        self.nested(expr, |this| match this.projected(expr) {
            Some(projected) => Ok(projected),
            None => this.form(expr),
        })
    }

    fn nested(&mut self, expr: &ast::Expr, body: impl FnOnce(&mut Self) -> Run<Expr<'a>>) -> Run<Expr<'a>> {
        if self.depth == MAX_DEPTH {
            return self.refuse(expr.span, format_args!("the expression is nested more than {MAX_DEPTH} deep"));
        }
        self.machine.meter.spend(STEPS_AN_EXPRESSION)?;
        self.depth += 1;
        let lowered = body(self);
        self.depth -= 1;
        lowered
    }

    /// An expression that must be of one of the `wanted` types. Where that is a boolean, it may be a pattern.
    pub(super) fn typed(&mut self, expr: &ast::Expr, wanted: Types, user: &str) -> Run<Expr<'a>> {
        let lowered = match &bare(expr).kind {
            ExprKind::Pattern(pattern) if wanted == Types::BOOL => {
                self.nested(expr, |this| this.pattern_test(pattern))?
            }
            _ => self.expr(expr)?,
        };
        match self.types_of(&lowered) {
            types if types.meets(wanted) => Ok(lowered),
            types => self.refuse(expr.span, types.mismatch(wanted, user)),
        }
    }

    fn form(&mut self, expr: &ast::Expr) -> Run<Expr<'a>> {
        match &expr.kind {
            ExprKind::Parenthesized(inner) => self.expr(inner),
            ExprKind::Literal(literal) => self.literal(literal, ""),
            ExprKind::Parameter(parameter) => self.parameter(parameter, expr.span),
            ExprKind::Variable(name) => self.variable(name),
            ExprKind::List(items) => self.list(items),
            ExprKind::Map(entries) => entries.iter().map(|entry| self.entry(entry)).collect::<Run<_>>().map(Expr::Map),
            ExprKind::MapProjection(projection) => self.map_projection(projection),
            ExprKind::Unary { operator, operand } => self.unary(operator.kind, operand),
            ExprKind::Binary { operator, .. } if matches!(operator.kind, BinaryOperator::And | BinaryOperator::Or) => {
                self.connective(expr, operator.kind)
            }
            ExprKind::Binary { left, operator, right } => self.binary(left, operator.kind, right),
            ExprKind::Is { expression, negated, predicate } => self.is(expression, *negated, predicate),
            ExprKind::Property { expression, key } => self
                .typed(expression, Types::KEYED, &format!(".{}", key.kind.text))
                .map(|base| self.property(base, key)),
            ExprKind::Index { expression, index } => self.operation(Operator::Index, expression, index),
            ExprKind::Slice { expression, lower, upper } => self.slice(expression, [lower, upper]),
            ExprKind::Function(call) => self.call(call, expr.span),
            ExprKind::Case(case) => self.case(case),
            ExprKind::ListComprehension(comprehension) => self.comprehension(comprehension),
            ExprKind::Reduce(reduce) => self.reduce(reduce),
            ExprKind::QuantifiedPredicate(quantified) => self.quantifier(quantified),
            ExprKind::PatternComprehension(comprehension) => self.pattern_comprehension(comprehension),
            ExprKind::Subquery(subquery) => self.inner_query(subquery),
            ExprKind::Pattern(_) => {
                self.refuse(expr.span, "a pattern is not a value; write COUNT { pattern } or EXISTS { pattern }")
            }
            _ => self.source.unsupported(expr.span, "this expression"),
        }
    }

    pub(super) fn types_of(&self, expr: &Expr<'a>) -> Types {
        match expr {
            Expr::Const(value) => value.types(),
            Expr::Slot(slot) => self.types[*slot],
            Expr::List(_) => Types::LIST,
            Expr::Map(_) | Expr::Projection(..) => Types::MAP,
            Expr::Not(_) | Expr::And(_) | Expr::Or(_) | Expr::IsNull(_) | Expr::Is(..) => Types::BOOL,
            Expr::Call(function, _) => function.gives,
            _ => Types::ANY,
        }
    }

    pub(super) fn variable(&self, name: &ast::Name) -> Run<Expr<'a>> {
        let text = &name.kind.text;
        match self.find(name) {
            Some(slot) => Ok(Expr::Slot(slot)),
            None if self.aggregating.as_ref().is_some_and(|aggregating| aggregating.hides(text)) => {
                self.refuse(name.span, format_args!("`{text}` stands beside an aggregate, so it must be a column too"))
            }
            None => self.refuse(name.span, format_args!("`{text}` is not defined here")),
        }
    }

    fn list(&mut self, items: &[ast::Expr]) -> Run<Expr<'a>> {
        let list = items.iter().map(|item| self.expr(item)).collect::<Run<Vec<_>>>()?;
        match list.iter().all(|item| matches!(item, Expr::Const(_))) {
            true => self.machine.eval(&Expr::List(list), &mut []).map(Expr::Const),
            false => Ok(Expr::List(list)),
        }
    }

    fn entry(&mut self, entry: &ast::MapEntry) -> Run<(Rc<str>, Expr<'a>)> {
        Ok((entry.key.kind.text.as_str().into(), self.expr(&entry.value)?))
    }

    fn map_projection(&mut self, ast::MapProjection { base, items }: &ast::MapProjection) -> Run<Expr<'a>> {
        let ExprKind::Variable(name) = &base.kind else {
            return self.refuse(base.span, "a map projection must start with a variable");
        };
        let (base, mut takes_all, mut entries) = (self.variable(name)?, false, Vec::new());
        for item in items {
            match &item.kind {
                MapProjectionItemKind::AllProperties => takes_all = true,
                MapProjectionItemKind::Property(key) => {
                    entries.push((key.kind.text.as_str().into(), self.property(base.clone(), key)));
                }
                MapProjectionItemKind::Variable(name) => {
                    entries.push((name.kind.text.as_str().into(), self.variable(name)?));
                }
                MapProjectionItemKind::Entry(entry) => entries.push(self.entry(entry)?),
                _ => return self.source.unsupported(item.span, "this item"),
            }
        }
        Ok(Expr::Projection(base.into(), takes_all, entries))
    }

    pub(super) fn property(&mut self, base: Expr<'a>, name: &ast::Name) -> Expr<'a> {
        let key = self.machine.key(&name.kind.text);
        match self.types_of(&base) {
            Types::NODE if key.of_node.is_none() => self.note(Unknown::NodeKey(name.kind.text.clone())),
            Types::EDGE if key.of_edge.is_none() => self.note(Unknown::EdgeKey(name.kind.text.clone())),
            _ => {}
        }
        Expr::Property(base.into(), key)
    }

    fn unary(&mut self, operator: UnaryOperator, operand: &ast::Expr) -> Run<Expr<'a>> {
        let function = match (operator, &operand.kind) {
            (UnaryOperator::Not, _) => return Ok(Expr::Not(self.typed(operand, Types::BOOL, "NOT")?.into())),
            // The least integer has no positive twin.
            (UnaryOperator::Minus, ExprKind::Literal(literal))
                if matches!(literal.kind, LiteralKind::Integer(_) | LiteralKind::Float(_)) =>
            {
                return self.literal(literal, "-");
            }
            (UnaryOperator::Minus, _) => &NEGATE,
            _ => &PLUS,
        };
        Ok(Expr::Call(function, vec![self.typed(operand, Types::NUMBER, function.name)?]))
    }

    /// A chain of `AND` or of `OR` as one list, so that its length is no depth.
    fn connective(&mut self, mut rest: &ast::Expr, connective: BinaryOperator) -> Run<Expr<'a>> {
        let mut parts = Vec::new();
        while let ExprKind::Binary { left, operator, right } = &rest.kind
            && operator.kind == connective
        {
            parts.push(&**right);
            rest = left;
        }
        let (name, join): (_, fn(_) -> _) =
            if connective == BinaryOperator::And { ("AND", Expr::And) } else { ("OR", Expr::Or) };
        parts
            .into_iter()
            .chain([rest])
            .rev()
            .map(|part| self.typed(part, Types::BOOL, name))
            .collect::<Run<_>>()
            .map(join)
    }

    fn binary(&mut self, left: &ast::Expr, written: BinaryOperator, right: &ast::Expr) -> Run<Expr<'a>> {
        let Some(operator) = operator(written) else { return self.source.unsupported(right.span, "this operator") };
        // The parser reads `a < b < c` as `(a < b) < c`.
        match &left.kind {
            ExprKind::Binary { operator: before, right: middle, .. } if chains(written) && chains(before.kind) => {
                Ok(Expr::And(vec![self.expr(left)?, self.operation(operator, middle, right)?]))
            }
            _ => self.operation(operator, left, right),
        }
    }

    fn operation(&mut self, operator: Operator, left: &ast::Expr, right: &ast::Expr) -> Run<Expr<'a>> {
        let (types, name) = operator.takes().unwrap_or((Types::ANY, "IN"));
        let left = self.typed(left, types, name)?;
        let lowered = self.typed(right, if operator == Operator::In { Types::LIST } else { types }, name)?;
        if let (Operator::Matches, Expr::Const(pattern)) = (operator, &lowered) {
            self.at(right.span, self.machine.matches("", pattern.as_str().unwrap_or_default()))?;
        }
        Ok(Expr::binary(operator, left, lowered))
    }

    fn is(&mut self, subject: &ast::Expr, is_negated: bool, predicate: &ast::IsPredicate) -> Run<Expr<'a>> {
        let test = match predicate {
            ast::IsPredicate::Null => Expr::IsNull(self.expr(subject)?.into()),
            ast::IsPredicate::Label(labels) => {
                let subject = self.typed(subject, Types::ELEMENT, "a label")?;
                self.label_test(subject, labels)?
            }
            _ => return self.source.unsupported(subject.span, "a test of a type or normal form"),
        };
        Ok(if is_negated { Expr::Not(test.into()) } else { test })
    }

    fn slice(&mut self, list: &ast::Expr, bounds: [&Option<Box<ast::Expr>>; 2]) -> Run<Expr<'a>> {
        let mut arguments = vec![self.typed(list, Types::LIST, SLICE.name)?];
        for (bound, default) in bounds.into_iter().zip([0, i64::MAX]) {
            arguments.push(bound.as_ref().map_or(Ok(Expr::Const(Value::Int(default))), |bound| self.expr(bound))?);
        }
        Ok(Expr::Call(&SLICE, arguments))
    }

    fn case(&mut self, case: &ast::CaseExpression) -> Run<Expr<'a>> {
        let subject = case.operand.as_ref().map(|subject| self.expr(subject)).transpose()?;
        let (wanted, mut arms) = (if subject.is_some() { Types::ANY } else { Types::BOOL }, Vec::new());
        for ast::CaseAlternative { when, then, .. } in &case.alternatives {
            arms.push((
                when.iter().map(|test| self.typed(test, wanted, "WHEN")).collect::<Run<_>>()?,
                self.expr(then)?,
            ));
        }
        let otherwise = case.else_expression.as_ref().map_or(Ok(Expr::Const(Value::Null)), |last| self.expr(last))?;
        Ok(Expr::Case(Box::new(Case { subject, arms, otherwise })))
    }
}

/// `expr` without the parentheses around it.
pub(super) fn bare(mut expr: &ast::Expr) -> &ast::Expr {
    while let ExprKind::Parenthesized(inner) = &expr.kind {
        expr = inner;
    }
    expr
}

fn chains(operator: BinaryOperator) -> bool {
    use BinaryOperator::*;
    matches!(operator, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
}

fn operator(written: BinaryOperator) -> Option<Operator> {
    Some(match written {
        BinaryOperator::Equal => Operator::Equal,
        BinaryOperator::NotEqual => Operator::NotEqual,
        BinaryOperator::Less => Operator::Less,
        BinaryOperator::LessEqual => Operator::LessOrEqual,
        BinaryOperator::Greater => Operator::Greater,
        BinaryOperator::GreaterEqual => Operator::GreaterOrEqual,
        BinaryOperator::RegexMatch => Operator::Matches,
        BinaryOperator::In => Operator::In,
        BinaryOperator::StartsWith => Operator::Text(TextTest::StartsWith),
        BinaryOperator::EndsWith => Operator::Text(TextTest::EndsWith),
        BinaryOperator::Contains => Operator::Text(TextTest::Contains),
        BinaryOperator::Add | BinaryOperator::Concat => Operator::Add,
        BinaryOperator::Subtract => Operator::Subtract,
        BinaryOperator::Multiply => Operator::Multiply,
        BinaryOperator::Divide => Operator::Divide,
        BinaryOperator::Remainder => Operator::Remainder,
        BinaryOperator::Power => Operator::Power,
        BinaryOperator::Xor => Operator::Xor,
        _ => return None,
    })
}
