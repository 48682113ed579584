//! Statements: what each name stands for as control flows through assignments, branches and type tests.

use super::{Exprs, Extractor, Kind, Syntax, annotations::last_name};
use crate::{
    extract::Field,
    facts::{Access, DeclId, DeclKind, Expr, ExprId, NameId, Protocol, Role},
};

/// More narrowed attributes than this are forgotten, oldest first.
const MAX_NARROWED: usize = 64;
/// Later branches of one statement add nothing to the types of its names.
const MAX_BRANCHES: usize = 64;

/// What one way through a statement leaves the names that it binds, sorted by name.
type Branch = Vec<(NameId, ExprId)>;

impl<'t> Extractor<'t> {
    /// Walks the statements under `node`, and returns whether control can reach their end.
    pub(super) fn block(&mut self, node: Syntax<'t>) -> bool {
        node.children().filter(|&statement| self.statement(statement) == Some(false)).count() == 0
    }

    pub(super) fn statement(&mut self, node: Syntax<'t>) -> Option<bool> {
        match node.kind() {
            Kind::Import | Kind::ImportFrom => self.import(node),
            Kind::Class | Kind::Function => self.definition(node, node)?,
            Kind::Decorated => self.definition(node, node.children().last()?)?,
            Kind::TypeAlias => {
                let left = node.field(Field::Left)?.first()?;
                let alias = self.variable(self.facts.owner, left.first().unwrap_or(left), node);
                self.alias(alias, node.field(Field::Right)?);
            }
            Kind::Ignored => {}
            Kind::Global => node.children().for_each(|name| self.body.globals.push(self.facts.name(name.text()))),
            Kind::If => return Some(self.if_statement(node)),
            Kind::For | Kind::While => self.loop_statement(node),
            Kind::Try => return Some(self.try_statement(node)),
            Kind::Match => self.match_statement(node)?,
            Kind::With => {
                let is_async = node.text().starts_with("async");
                node.child(Kind::WithClause)?.children().for_each(|item| _ = self.with_item(item, is_async));
                return Some(self.block(node.field(Field::Body)?));
            }
            Kind::Assert => {
                self.visit_children(node);
                self.assume(node.first()?, true);
            }
            Kind::Return => {
                if let Some(value) = node.first().map(|value| self.expression(value)) {
                    self.body.returned.push(value);
                }
                return Some(false);
            }
            Kind::Raise | Kind::Jump => {
                self.visit_children(node);
                return Some(false);
            }
            Kind::Other | Kind::Block | Kind::Else | Kind::Finally => return Some(self.block(node)),
            _ => _ = self.expression(node),
        }
        Some(true)
    }

    fn with_item(&mut self, node: Syntax<'t>, is_async: bool) -> Option<()> {
        let item = node.first()?;
        let value = self.expression(if item.kind() == Kind::As { item.first()? } else { item });
        let (enter, exit) = if is_async { ("__aenter__", "__aexit__") } else { ("__enter__", "__exit__") };
        for (method, arguments) in [(enter, &[][..]), (exit, &[ExprId::UNKNOWN; 3])] {
            let (callee, arguments) = (self.facts.member(value, method, Access::Dot), self.facts.list(arguments));
            let call = self.facts.add(Expr::Call(callee, arguments));
            self.facts.site(Role::UnwrittenCall, call, node.line());
        }
        let entered = self.facts.add(Expr::Protocol(Protocol::Enter, value));
        self.assign(item.field(Field::Alias)?, entered, None, node);
        Some(())
    }

    /// Runs `walk` and undoes what it bound. Returns that, unless `walk` says that control does not go on.
    fn branch(&mut self, walk: impl FnOnce(&mut Self) -> bool) -> Option<Branch> {
        let (mark, narrowed) = (self.locals.mark(), self.narrowed.clone());
        let goes_on = walk(self);
        self.narrowed = narrowed;
        Some(self.locals.take(mark)).filter(|_| goes_on)
    }

    /// Walks the expression `node` as if `condition` were `truth`, and forgets that again.
    pub(super) fn assuming(&mut self, condition: Syntax<'t>, truth: bool, node: Syntax<'t>) -> ExprId {
        let mut value = ExprId::UNKNOWN;
        let bound = self.branch(|this| {
            this.assume(condition, truth);
            value = this.expression(node);
            true
        });
        // Only `:=` brings new names here, and they outlive the test.
        for (name, value) in bound.into_iter().flatten() {
            if self.locals.get(name).is_none() {
                self.locals.bind(name, value);
            }
        }
        value
    }

    /// Binds each name to whatever any of `branches` leaves it.
    fn join(&mut self, branches: &[Branch]) {
        let mut names: Vec<_> = branches.iter().flatten().map(|&(name, _)| name).collect();
        names.sort_unstable();
        names.dedup();
        for name in names {
            let left_by =
                |branch: &Branch| branch.binary_search_by_key(&name, |&(name, _)| name).ok().map(|at| branch[at].1);
            let values: Exprs = branches
                .iter()
                .take(MAX_BRANCHES)
                .filter_map(|branch| left_by(branch).or(self.locals.get(name)))
                .collect();
            let value = self.facts.either(&values);
            self.locals.bind(name, value);
        }
    }

    fn if_statement(&mut self, node: Syntax<'t>) -> bool {
        let (mark, narrowed) = (self.locals.mark(), self.narrowed.clone());
        let (mut branches, mut has_else) = (Vec::new(), false);
        for clause in [node].into_iter().chain(node.fields(Field::Alternative)) {
            let (condition, body) = (clause.field(Field::Condition), clause.child(Kind::Block));
            condition.map(|condition| self.expression(condition));
            let inner = self.branch(|this| {
                condition.inspect(|&condition| this.assume(condition, true));
                body.is_none_or(|body| this.block(body))
            });
            let is_counted = branches.len() < MAX_BRANCHES;
            branches.extend(inner.map(|inner| if is_counted { merged(self.locals.since(mark), inner) } else { inner }));
            condition.inspect(|&condition| self.assume(condition, false));
            has_else = condition.is_none();
        }
        if branches.is_empty() {
            // What follows runs only if every test failed, and that is just what is assumed now.
            return !has_else;
        }
        let otherwise = self.locals.take(mark);
        branches.extend((!has_else).then_some(otherwise));
        self.narrowed = narrowed;
        self.join(&branches);
        true
    }

    fn loop_statement(&mut self, node: Syntax<'t>) {
        let (condition, source) = (node.field(Field::Condition), node.field(Field::Right));
        let value = condition.or(source).map_or(ExprId::UNKNOWN, |header| self.expression(header));
        let inside = self.branch(|this| {
            condition.inspect(|&condition| this.assume(condition, true));
            if let Some(target) = node.field(Field::Left) {
                let element = this.facts.add(Expr::Protocol(Protocol::Iterate, value));
                this.assign(target, element, None, target);
            }
            node.field(Field::Body).map(|body| this.block(body));
            true
        });
        self.join(&[Branch::new(), inside.unwrap_or_default()]);
        node.field(Field::Alternative).map(|otherwise| self.block(otherwise));
    }

    fn try_statement(&mut self, node: Syntax<'t>) -> bool {
        let goes_on = node.field(Field::Body).is_none_or(|body| self.block(body));
        let mut branches: Vec<Branch> = Vec::new();
        for handler in node.children().filter(|child| child.kind() == Kind::Except) {
            branches.extend(self.branch(|this| {
                if let Some(caught) = handler.field(Field::Value) {
                    let written = if caught.kind() == Kind::As { caught.first() } else { Some(caught) };
                    let ty = written.map_or(ExprId::UNKNOWN, |written| this.annotation(written, Role::Type));
                    let error = this.facts.instance(ty);
                    caught
                        .field(Field::Alias)
                        .or(handler.field(Field::Alias))
                        .inspect(|&name| this.assign(name, error, None, name));
                }
                handler.child(Kind::Block).is_none_or(|body| this.block(body))
            }));
        }
        branches.extend(
            self.branch(|this| node.child(Kind::Else).is_none_or(|otherwise| this.block(otherwise)) && goes_on),
        );
        self.join(&branches);
        node.child(Kind::Finally).is_none_or(|finally| self.block(finally)) && !branches.is_empty()
    }

    fn match_statement(&mut self, node: Syntax<'t>) -> Option<()> {
        let subject = node.first()?;
        node.children().filter(|child| child.role() != Field::Body).for_each(|subject| _ = self.expression(subject));
        let mut branches = vec![Branch::new()];
        for case in node.items(Field::Body) {
            branches.extend(self.branch(|this| {
                for part in case.children().filter(|part| part.kind() != Kind::Block) {
                    if part.kind() != Kind::CasePattern {
                        this.visit_children(part);
                    } else if let Some(ty) = this.pattern(part) {
                        this.narrow(subject, |value| Expr::Narrow(value, ty));
                    }
                }
                case.child(Kind::Block).is_none_or(|body| this.block(body))
            }));
        }
        self.join(&branches);
        Some(())
    }

    /// Binds what a `case` pattern captures, and returns the class that it tests for.
    fn pattern(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        match node.kind() {
            Kind::CasePattern => self.pattern(node.first()?),
            Kind::DottedName if node.children().count() == 1 => {
                self.assign(node.first()?, ExprId::UNKNOWN, None, node);
                None
            }
            Kind::DottedName | Kind::ClassPattern => {
                let name = node.child(Kind::DottedName).unwrap_or(node);
                let named = self.reference(name);
                self.facts.site(Role::Value, named, name.line());
                node.children().filter(|part| part.kind() == Kind::CasePattern).for_each(|part| _ = self.pattern(part));
                (node.kind() == Kind::ClassPattern).then_some(named)
            }
            Kind::As => {
                let ty = self.pattern(node.first()?);
                let value = self.facts.instance(ty.unwrap_or_default());
                self.assign(node.children().last()?, value, None, node);
                ty
            }
            _ => {
                node.children().for_each(|part| _ = self.pattern(part));
                None
            }
        }
    }

    /// Narrows the types that `condition` tests, given that it came out as `truth`.
    pub(super) fn assume(&mut self, condition: Syntax<'t>, truth: bool) {
        let mut parts = condition.children();
        match (condition.kind(), parts.next(), parts.next()) {
            (Kind::Not, Some(inner), _) => self.assume(inner, !truth),
            (Kind::Wrapper, Some(inner), _) => self.assume(inner, truth),
            (Kind::Boolean, Some(left), Some(right)) if (left.text_until(right) == "and") == truth => {
                self.assume(left, truth);
                self.assume(right, truth);
            }
            (Kind::Call, Some(function), Some(arguments)) if last_name(function).ends_with("isinstance") => {
                let mut arguments = arguments.children();
                let Some((subject, written)) =
                    arguments.next().zip(arguments.next()).filter(|(_, ty)| ty.kind() != Kind::Call)
                else {
                    return;
                };
                let ty = self.annotation(written, Role::Value);
                self.narrow(subject, |value| if truth { Expr::Narrow(value, ty) } else { Expr::Exclude(value, ty) });
            }
            _ => {}
        }
    }

    fn narrow(&mut self, subject: Syntax<'t>, narrowed: impl FnOnce(ExprId) -> Expr) {
        if !matches!(subject.kind(), Kind::Identifier | Kind::Attribute) || subject.text().contains('(') {
            return;
        }
        let (name, before) = (self.facts.name(last_name(subject)), self.reference(subject));
        let after = self.facts.add(narrowed(self.current(before)));
        if subject.kind() == Kind::Identifier && self.locals.get(name).is_some() {
            self.locals.bind(name, after);
        } else {
            self.narrowed.drain(..self.narrowed.len().saturating_sub(MAX_NARROWED));
            self.narrowed.push((before, after));
        }
    }

    /// What the attribute or global `reference` stands for here.
    pub(super) fn current(&self, reference: ExprId) -> ExprId {
        self.narrowed.iter().rfind(|&&(before, _)| before == reference).map_or(reference, |&(_, after)| after)
    }

    pub(super) fn assignment(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let left = node.field(Field::Left).or(node.field(Field::Name))?;
        if left.kind() == Kind::Identifier && node.kind() == Kind::Assignment && self.declares_variables() {
            self.declare_by_assignment(node, left);
            return Some(self.name(left.text()));
        }
        let ty = node.field(Field::Type).map(|written| self.annotation(written, Role::Type));
        let value = node
            .field(Field::Right)
            .or(node.field(Field::Value))
            .map_or(ExprId::UNKNOWN, |right| self.expression(right));
        self.assign(left, value, ty, node);
        Some(value)
    }

    /// Whether the statements at hand are those of a module or class.
    fn declares_variables(&self) -> bool {
        let kind = self.facts[self.facts.owner].kind();
        kind == DeclKind::File || kind.is_class()
    }

    /// Stores `value`, annotated as `ty`, in whatever `target` names.
    pub(super) fn assign(&mut self, target: Syntax<'t>, value: ExprId, ty: Option<ExprId>, statement: Syntax<'t>) {
        match (target.kind(), target.first()) {
            (Kind::Identifier, _) => {
                let name = self.facts.name(target.text());
                let is_unpacked = statement.kind() == Kind::Assignment && self.declares_variables();
                if is_unpacked || self.body.globals.contains(&name) {
                    let variable =
                        self.variable(if is_unpacked { self.facts.owner } else { DeclId::FILE }, target, statement);
                    return self.assign_variable(variable, value, ty);
                }
                self.body.annotated.extend(ty.map(|ty| (name, ty)));
                let local = self
                    .facts
                    .add(self.body.annotated.get(&name).map_or(Expr::Local(value), |&ty| Expr::Narrow(value, ty)));
                self.locals.bind(name, local);
            }
            (Kind::Attribute, Some(object)) => {
                let attribute = self.reference(target);
                self.facts.site(Role::Value, attribute, target.line());
                self.narrowed.retain(|&(before, _)| before != attribute);
                let receiver = match self.facts.expr(attribute) {
                    Expr::Member(receiver, ..) if object.kind() == Kind::Identifier => self.facts.expr(receiver),
                    _ => return,
                };
                let receiver = if let Expr::TypeOf(instance) = receiver { self.facts.expr(instance) } else { receiver };
                if let (Expr::This(class), Some(name)) = (receiver, target.field(Field::Name)) {
                    let field = self.variable(class, name, statement);
                    self.assign_variable(field, value, ty);
                }
            }
            (Kind::Tuple | Kind::List, _) => {
                let mut position = Some(0);
                for part in target.children() {
                    position = position.filter(|_| part.kind() != Kind::ListSplat);
                    let taken = position
                        .map_or(Expr::Protocol(Protocol::Iterate, value), |position| Expr::Part(value, position));
                    let taken = self.facts.add(taken);
                    self.assign(part, taken, None, statement);
                    position = position.map(|position| position + 1);
                }
            }
            (Kind::ListSplat, Some(rest)) => {
                let list = self.facts.container("list", &[value]);
                self.assign(rest, list, None, statement);
            }
            (Kind::Wrapper, Some(inner)) => self.assign(inner, value, ty, statement),
            _ => _ = self.expression(target),
        }
    }
}

/// `earlier` with the bindings of `later` in place of its own.
fn merged(earlier: Branch, mut later: Branch) -> Branch {
    later.extend(earlier);
    later.sort_by_key(|&(name, _)| name);
    later.dedup_by_key(|&mut (name, _)| name);
    later
}
