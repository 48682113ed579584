//! From the parser's tree to a plan: names become slots, and what cannot be run is refused with its place.

mod call;
mod constant;
mod each;
mod expr;
mod labels;
mod pattern;
mod projection;
mod subquery;

use std::fmt::Display;

use open_cypher::{
    Span,
    ast::{self, ClauseKind, UnionOperator},
};
use projection::{Aggregating, Columns};

use super::{
    Params,
    budget::{Run, Stop},
    optimise::{Effort, prune},
    plan::{CHANCE, Expr, Op, Plan, Slot, Unknown},
    run::Machine,
    syntax::Source,
    value::Types,
};

/// Each operator, and each level of an expression, takes room on the stack while a row passes through.
const MAX_PARTS: usize = 200;
const MAX_DEPTH: usize = 100;

/// What the names in an expression mean.
#[derive(Clone, Default)]
struct Names {
    /// The variables. A later one hides an earlier.
    variables: Vec<(String, Slot)>,
    /// How many of those belong to an enclosing query, and so outlast a `WITH`.
    outer: usize,
    /// Expressions, as their words, that a projection has already worked out.
    projected: Vec<(Vec<String>, Slot)>,
}

struct Lowering<'l, 'a> {
    source: &'l Source<'l>,
    machine: &'l Machine<'a>,
    params: &'l Params,
    effort: Effort,
    names: Names,
    /// What each slot may hold.
    types: Vec<Types>,
    /// Present where aggregates are allowed.
    aggregating: Option<Aggregating<'a>>,
    unknown: Vec<Unknown>,
    parts: usize,
    depth: usize,
}

/// Plans `source` for a reader that takes at most `most_rows`.
pub fn plan<'a>(
    source: &Source<'_>,
    params: &Params,
    machine: &Machine<'a>,
    most_rows: usize,
    effort: Effort,
) -> Run<Plan<'a>> {
    let query = source.parse()?;
    let (names, unknown, types) = (Names::default(), Vec::new(), vec![Types::FLOAT; CHANCE + 1]);
    let mut lowering =
        Lowering { source, machine, params, effort, names, types, aggregating: None, unknown, parts: 0, depth: 0 };
    let (mut ops, columns) = lowering.query(&query)?;
    let Some(columns) = columns else {
        return source.refuse(Span::empty(query.span.end), "the query must end with RETURN");
    };
    let is_limited = matches!(ops.last(), Some(Op::Slice { limit, .. }) if *limit < usize::MAX);
    if let Some(Op::Sort(sort)) = ops.last_mut() {
        sort.keep = most_rows;
    }
    prune(&mut ops, &mut columns.iter().map(|&(_, slot)| slot).collect(), false, effort);
    Ok(Plan { ops, columns, width: lowering.types.len(), is_limited, unknown: lowering.unknown })
}

impl<'a> Lowering<'_, 'a> {
    /// The operators of a query, and its columns if it has `RETURN`.
    fn query(&mut self, query: &ast::Query) -> Run<(Vec<Op<'a>>, Option<Columns>)> {
        let ast::QueryKind::Regular(ast::RegularQuery { head, unions }) = &query.kind else {
            return self.source.unsupported(query.span, "this query");
        };
        let Some(first) = unions.first() else { return self.clauses(head) };
        let keeps_repeats = |branch: &ast::UnionBranch| branch.operator.kind == UnionOperator::All;
        if let Some(odd) = unions.iter().find(|branch| keeps_repeats(branch) != keeps_repeats(first)) {
            return self.refuse(odd.operator.span, "UNION and UNION ALL cannot be mixed");
        }
        let (mut branches, mut columns) = (Vec::new(), Columns::new());
        for branch in [head].into_iter().chain(unions.iter().map(|branch| &branch.query)) {
            let (mut ops, own) = self.scoped(|this| this.clauses(branch))?;
            let own = own.unwrap_or_default();
            if branches.is_empty() {
                columns.extend(own.iter().map(|(name, _)| (name.clone(), self.slot(Types::ANY))));
            }
            let copies = columns.iter().map(|(name, slot)| {
                own.iter().find(|(other, _)| other == name).map(|&(_, own)| Op::Let(*slot, Expr::Slot(own)))
            });
            match copies.collect::<Option<Vec<_>>>() {
                Some(copies) if !own.is_empty() && own.len() == columns.len() => ops.extend(copies),
                _ => return self.refuse(branch.span, "every part of a UNION must RETURN columns of the same names"),
            }
            branches.push(ops);
        }
        self.count_parts(columns.len(), query.span)?;
        let mut ops = vec![Op::Union(branches)];
        if !keeps_repeats(first) {
            ops.push(Op::Distinct(columns.iter().map(|&(_, slot)| slot).collect()));
        }
        Ok((ops, Some(columns)))
    }

    fn clauses(&mut self, query: &ast::SingleQuery) -> Run<(Vec<Op<'a>>, Option<Columns>)> {
        let (mut ops, mut columns) = (Vec::new(), None);
        for clause in &query.kind.clauses {
            let before = ops.len();
            match &clause.kind {
                ClauseKind::Match(clause) => ops.extend(self.match_clause(clause)?),
                ClauseKind::Unwind(ast::UnwindClause { expression, variable }) => {
                    let list = self.expr(expression)?;
                    ops.push(Op::Unwind(self.declare_new(variable, Types::ANY)?, list));
                }
                ClauseKind::With(with) => _ = self.project(&with.projection, Some(&with.where_clause), &mut ops)?,
                ClauseKind::Return(clause) => columns = Some(self.project(&clause.projection, None, &mut ops)?),
                _ => return self.source.unsupported(clause.span, "this clause"),
            }
            let inner = if let Some(Op::Optional(inner, _)) = ops[before..].first() { inner.len() } else { 0 };
            self.count_parts(ops.len() - before + inner, clause.span)?;
        }
        Ok((ops, columns))
    }

    fn count_parts(&mut self, more: usize, span: Span) -> Run {
        self.parts += more;
        match self.parts > MAX_PARTS {
            true => self.refuse(span, format_args!("the query has over {MAX_PARTS} nodes, conditions and columns")),
            false => Ok(()),
        }
    }

    /// Runs `body` where no aggregate is allowed, and forgets the variables that it declares.
    fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> Run<T>) -> Run<T> {
        let (names, aggregating) = (self.names.clone(), self.aggregating.take());
        let outcome = body(self);
        (self.names, self.aggregating) = (names, aggregating);
        outcome
    }

    fn slot(&mut self, types: Types) -> Slot {
        self.types.push(types);
        self.types.len() - 1
    }

    fn declare(&mut self, name: &ast::Name, types: Types) -> Slot {
        let (name, slot) = (&name.kind.text, self.slot(types));
        self.names.projected.retain(|(words, _)| !words.contains(name));
        self.names.variables.push((name.clone(), slot));
        slot
    }

    fn declare_new(&mut self, name: &ast::Name, types: Types) -> Run<Slot> {
        match self.find(name) {
            Some(_) => self.refuse(name.span, format_args!("`{}` is already defined", name.kind.text)),
            None => Ok(self.declare(name, types)),
        }
    }

    fn find(&self, name: &ast::Name) -> Option<Slot> {
        self.names.variables.iter().rfind(|(known, _)| *known == name.kind.text).map(|&(_, slot)| slot)
    }

    fn note(&mut self, unknown: Unknown) {
        if !self.unknown.contains(&unknown) {
            self.unknown.push(unknown);
        }
    }

    fn refuse<T>(&self, span: Span, reason: impl Display) -> Run<T> {
        self.source.refuse(span, reason)
    }

    /// Adds a place to a refusal that has none.
    fn at<T>(&self, span: Span, outcome: Run<T>) -> Run<T> {
        match outcome {
            Err(Stop::Failed(error)) if matches!(*error, crate::Error::Invalid(_)) => self.refuse(span, error),
            other => other,
        }
    }
}
