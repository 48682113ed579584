//! `WITH` and `RETURN`.

use open_cypher::ast::{
    self, ExprKind, ProjectionItemKind, SortDirection,
    visit::{self, Visitor},
};

use super::{
    Lowering, Names,
    call::{fold_named, is_distinct, name_of},
    expr::bare,
};
use crate::cypher::{
    budget::Run,
    optimise::Effort,
    plan::{Aggregate, Expr, Group, Op, Slot, Sort},
    value::{Types, Value},
};

pub(super) type Columns = Vec<(String, Slot)>;

/// A projection whose aggregates are being gathered.
pub(super) struct Aggregating<'a> {
    /// What their arguments see.
    pub input: Names,
    pub found: Vec<Aggregate<'a>>,
}

impl Aggregating<'_> {
    pub fn hides(&self, name: &str) -> bool {
        self.input.variables.iter().any(|(known, _)| known == name)
    }
}

/// A column, and where its value comes from.
struct Item<'q> {
    name: String,
    /// `None` for a variable that `*` stands for.
    written: Option<&'q ast::Expr>,
    slot: Slot,
}

impl<'a> Lowering<'_, 'a> {
    /// Adds a projection to `ops`, and makes its columns the variables. Only `WITH` has a `filter`, even an empty one.
    pub(super) fn project(
        &mut self,
        clause: &ast::ProjectionClause,
        filter: Option<&Option<ast::Expr>>,
        ops: &mut Vec<Op<'a>>,
    ) -> Run<Columns> {
        let mut items = self.items(clause, filter.is_some())?;
        let has_groups = items.iter().any(|item| item.written.is_some_and(has_aggregate));
        let is_distinct = is_distinct(clause.quantifier.as_ref());
        if has_groups {
            self.group(&mut items, ops)?;
        } else {
            for item in &mut items {
                if let Some(written) = item.written {
                    let value = self.expr(written)?;
                    item.slot = self.bind(value, ops);
                }
            }
        }
        let columns = Columns::from_iter(items.iter().map(|item| (item.name.clone(), item.slot)));
        if is_distinct {
            ops.push(Op::Distinct(items.iter().map(|item| item.slot).collect()));
        }
        // Sorting and filtering also see the variables from before, unless rows have been merged.
        if has_groups || is_distinct {
            self.names.variables.truncate(self.names.outer);
            self.remember(items.iter());
        }
        self.names.variables.extend(columns.iter().cloned());
        self.page(clause, &items, ops)?;
        if let Some(Some(condition)) = filter {
            ops.push(Op::Filter(self.typed(condition, Types::BOOL, "WHERE")?));
        }
        self.names.projected.clear();
        self.names.variables.truncate(self.names.outer);
        self.names.variables.extend(columns.iter().cloned());
        Ok(columns)
    }

    fn items<'q>(&self, clause: &'q ast::ProjectionClause, needs_names: bool) -> Run<Vec<Item<'q>>> {
        let mut items: Vec<Item<'q>> = Vec::new();
        for item in &clause.items {
            let ProjectionItemKind::Expression { expression, alias } = &item.kind else {
                // Of two variables with one name, the later counts.
                let visible = std::collections::BTreeMap::from_iter(self.names.variables.iter().cloned());
                if visible.is_empty() && !needs_names {
                    return self.refuse(item.span, "`*` stands for no variable here");
                }
                items.extend(visible.into_iter().map(|(name, slot)| Item { name, written: None, slot }));
                continue;
            };
            let name = match (alias, &expression.kind) {
                (Some(name), _) | (None, ExprKind::Variable(name)) => name.kind.text.clone(),
                _ if needs_names => return self.refuse(item.span, "an expression in WITH needs a name: add AS"),
                _ => self.source.slice(expression.span).into(),
            };
            if items.iter().any(|other| other.name == name) {
                return self.refuse(item.span, format_args!("two columns are named `{name}`"));
            }
            items.push(Item { name, written: Some(expression), slot: 0 });
        }
        Ok(items)
    }

    /// The slot that holds `value` after `ops`.
    pub(super) fn bind(&mut self, value: Expr<'a>, ops: &mut Vec<Op<'a>>) -> Slot {
        if let Expr::Slot(slot) = value {
            return slot;
        }
        let slot = self.slot(self.types_of(&value));
        ops.push(Op::Let(slot, value));
        slot
    }

    fn group(&mut self, items: &mut [Item<'_>], ops: &mut Vec<Op<'a>>) -> Run {
        let (results, mut grouping): (Vec<_>, Vec<_>) =
            items.iter_mut().partition(|item| item.written.is_some_and(has_aggregate));
        let mut keys = Vec::new();
        for item in &mut grouping {
            let key = item.written.map_or(Ok(Expr::Slot(item.slot)), |written| self.expr(written))?;
            item.slot = self.slot(self.types_of(&key));
            keys.push((item.slot, key));
        }
        // Beside an aggregate, only a key that is a variable or a property may stand.
        let input = self.names.clone();
        self.names.variables.truncate(input.outer);
        self.remember(grouping.iter().map(|item| &**item).filter(|item| item.written.is_none_or(is_simple)));
        self.aggregating = Some(Aggregating { input, found: Vec::new() });
        let mut after = Vec::new();
        for item in results {
            if let Some(written) = item.written {
                let value = self.expr(written)?;
                item.slot = self.bind(value, &mut after);
            }
        }
        let aggregates = self.aggregating.take().map(|aggregating| aggregating.found).unwrap_or_default();
        ops.push(Op::Group(Group { keys, aggregates }));
        ops.extend(after);
        Ok(())
    }

    /// Lets these columns stand for what they were written as.
    fn remember<'i>(&mut self, items: impl Iterator<Item = &'i Item<'i>>) {
        self.names.projected.clear();
        for Item { name, written, slot } in items {
            match written.map(bare) {
                None => self.names.variables.push((name.clone(), *slot)),
                Some(ast::Expr { kind: ExprKind::Variable(own), .. }) => {
                    self.names.variables.push((own.kind.text.clone(), *slot));
                }
                Some(written) => self.names.projected.push((self.source.words(written.span), *slot)),
            }
        }
    }

    /// The column that `expr` repeats.
    pub(super) fn projected(&self, expr: &ast::Expr) -> Option<Expr<'a>> {
        let words = (!self.names.projected.is_empty()).then(|| self.source.words(expr.span))?;
        self.names.projected.iter().find(|(known, _)| *known == words).map(|&(_, slot)| Expr::Slot(slot))
    }

    /// `ORDER BY`, `SKIP` and `LIMIT`.
    fn page(&mut self, clause: &ast::ProjectionClause, items: &[Item<'_>], ops: &mut Vec<Op<'a>>) -> Run {
        let skip = self.count(clause.skip.as_ref().or(clause.offset.as_ref()), "SKIP")?.unwrap_or(0);
        let limit = self.count(clause.limit.as_ref(), "LIMIT")?.unwrap_or(usize::MAX);
        if let Some(order) = &clause.order_by {
            let mut keys = Vec::new();
            for ast::SortItem { expression, direction, .. } in &order.items {
                let descends = direction.as_ref().is_some_and(|direction| direction.kind == SortDirection::Descending);
                keys.push((self.sort_key(expression, items)?, descends));
            }
            let keep = if self.effort == Effort::Optimised { skip.saturating_add(limit).max(1) } else { usize::MAX };
            let mut carried = Vec::from_iter(self.names.variables.iter().map(|&(_, slot)| slot));
            carried.sort_unstable();
            carried.dedup();
            ops.push(Op::Sort(Sort { keys, carried, keep }));
        }
        if (skip, limit) != (0, usize::MAX) {
            ops.push(Op::Slice { skip, limit });
        }
        Ok(())
    }

    fn sort_key(&mut self, key: &ast::Expr, items: &[Item<'_>]) -> Run<Expr<'a>> {
        if !has_aggregate(key) {
            return self.expr(key);
        }
        self.scoped(|this| {
            let may_stand =
                |item: &Item<'_>| item.written.is_none_or(|written| is_simple(written) || has_aggregate(written));
            this.names.projected.retain(|(_, slot)| items.iter().any(|item| item.slot == *slot && may_stand(item)));
            this.expr(key)
        })
    }

    /// The number of a `SKIP` or `LIMIT`, which sees no variables.
    fn count(&mut self, written: Option<&ast::Expr>, user: &str) -> Run<Option<usize>> {
        let Some(written) = written else { return Ok(None) };
        let count = self.scoped(|this| {
            this.names = Names::default();
            this.expr(written)
        })?;
        let count = self.at(written.span, self.machine.eval(&count, &mut vec![Value::Null; self.types.len()]))?;
        match count.as_int().and_then(|count| usize::try_from(count).ok()) {
            None => self.refuse(written.span, format_args!("{user} takes an integer that is not negative")),
            count => Ok(count),
        }
    }
}

/// Whether `expr` is a variable or a property of one.
fn is_simple(mut expr: &ast::Expr) -> bool {
    while let ExprKind::Property { expression, .. } = &bare(expr).kind {
        expr = expression;
    }
    matches!(bare(expr).kind, ExprKind::Variable(_))
}

fn has_aggregate(expr: &ast::Expr) -> bool {
    struct Finder(bool);
    impl<'q> Visitor<'q> for Finder {
        fn visit_expr(&mut self, expr: &'q ast::Expr) {
            match &expr.kind {
                ExprKind::Function(call) if fold_named(&name_of(call)).is_some() => self.0 = true,
                ExprKind::Subquery(_) => {}
                _ => visit::walk_expr(self, expr),
            }
        }
    }
    let mut finder = Finder(false);
    finder.visit_expr(expr);
    finder.0
}
