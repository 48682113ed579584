//! Blocks, branches and loops: the locals that they bind, and the smart casts that they allow.

use super::{Exprs, Extractor, Kind, Syntax, functions::initial_value, types::type_in, word};
use crate::{
    extract::Field,
    facts::{Expr, ExprId, Primitive, Protocol, Role},
};

/// Whether control never gets past `node`.
fn jumps(node: Syntax<'_>) -> bool {
    match node.kind() {
        Kind::Branch | Kind::Statements => node.children().last().is_some_and(jumps),
        Kind::Call => node.first().is_some_and(|callee| matches!(callee.text(), "error" | "fail" | "TODO")),
        kind => kind == Kind::Jump,
    }
}

impl<'t> Extractor<'t> {
    /// Walks the children of `node`, and gives the value of the last.
    pub(super) fn block(&mut self, node: Syntax<'t>, wanted: ExprId) -> ExprId {
        let (mut value, last) = (self.facts.literal(Primitive::Void), node.children().last().map(Syntax::start));
        for statement in node.children() {
            value = self.expression(statement, if Some(statement.start()) == last { wanted } else { ExprId::UNKNOWN });
        }
        value
    }

    pub(super) fn local_variable(&mut self, node: Syntax<'t>) -> Option<()> {
        let target = node.children().find(|child| matches!(child.kind(), Kind::Variable | Kind::Variables))?;
        let written = type_in(target).map(|ty| self.typed_value(ty, Role::Type));
        let value = self.initializer(node, written).unwrap_or_default();
        let value = if written.is_some() { value } else { self.facts.add(Expr::Local(value)) };
        self.designate(target, value);
        Some(())
    }

    /// Binds a variable to `value` unless it has a written type, or several to the parts of `value`.
    pub(super) fn designate(&mut self, target: Syntax<'t>, value: ExprId) {
        if let Some(name) = target.child(Kind::Identifier) {
            let value = type_in(target).map_or(value, |ty| self.typed_value(ty, Role::Type));
            return self.bind(word(name), value);
        }
        for (position, variable) in (0..).zip(target.children()) {
            let part = self.facts.add(Expr::Part(value, position));
            self.designate(variable, part);
        }
    }

    pub(super) fn for_loop(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let mut parts = node.children().filter(|part| part.kind() != Kind::Annotation);
        let (target, written) = (parts.next()?, parts.next()?);
        let source = self.visit(written);
        let iterator = self.facts.unwritten_call(source, "iterator", &[], written.line());
        let next = self.facts.unwritten_call(iterator, "next", &[], written.line());
        let element = self.facts.add(Expr::Protocol(Protocol::Iterate, source));
        let element = self.facts.likeliest(&[element, next]);
        self.designate(target, element);
        Some(self.visit(parts.next()?))
    }

    pub(super) fn while_loop(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        self.visit(node.first()?);
        self.assume(node.first()?, true);
        Some(self.visit(node.child(Kind::Branch)?))
    }

    /// The condition of `do .. while` sees the locals of its body.
    pub(super) fn do_loop(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let body = node.child(Kind::Branch).map(|body| body.child(Kind::Statements).unwrap_or(body));
        body.inspect(|&body| self.visit_children(body));
        Some(self.visit(node.children().last()?))
    }

    pub(super) fn conditional(&mut self, node: Syntax<'t>, wanted: ExprId) -> Option<ExprId> {
        let (condition, mut values) = (node.field(Field::Condition)?, Exprs::new());
        self.visit(condition);
        let branches = [(true, node.field(Field::Consequence)), (false, node.field(Field::Alternative))];
        for (truth, branch) in branches {
            values.extend(branch.map(|branch| self.assuming(condition, truth, |this| this.expression(branch, wanted))));
        }
        for (truth, _) in branches.into_iter().filter(|(_, branch)| branch.is_some_and(jumps)) {
            self.assume(condition, !truth);
        }
        Some(self.facts.common(&values))
    }

    pub(super) fn when(&mut self, node: Syntax<'t>, wanted: ExprId) -> ExprId {
        let header = node.child(Kind::WhenSubject);
        let subject = match header {
            Some(header) if initial_value(header).is_some() => {
                self.local_variable(header).and(header.child(Kind::Variable)).and_then(Syntax::first)
            }
            _ => header.and_then(Syntax::first).inspect(|&subject| _ = self.visit(subject)),
        };
        let mut values = Exprs::new();
        for entry in node.children().filter(|child| child.kind() == Kind::WhenEntry) {
            let conditions = entry.children().filter(|child| child.kind() == Kind::WhenCondition);
            let only = conditions.clone().next().filter(|_| conditions.count() == 1).and_then(Syntax::first);
            self.nested(|this| {
                for part in entry.children() {
                    if part.kind() == Kind::Branch {
                        values.push(this.expression(part, wanted));
                    } else {
                        this.visit(part);
                        only.filter(|_| part.kind() == Kind::WhenCondition)
                            .map(|only| this.assume_entry(subject, only, true));
                    }
                }
            });
            // Later entries are reached only if this one was not.
            only.map(|only| self.assume_entry(subject, only, false));
        }
        self.facts.common(&values)
    }

    fn assume_entry(&mut self, subject: Option<Syntax<'t>>, condition: Syntax<'t>, truth: bool) -> Option<()> {
        match (subject, condition.kind()) {
            (None, _) => self.assume(condition, truth),
            (Some(subject), Kind::TypeTest) if condition.text().starts_with('!') != truth => {
                self.narrow(subject, type_in(condition)?)
            }
            _ => None,
        }
    }

    pub(super) fn attempt(&mut self, node: Syntax<'t>, wanted: ExprId) -> ExprId {
        let mut values = Exprs::new();
        for part in node.children() {
            self.nested(|this| match part.kind() {
                Kind::Catch => {
                    this.designate(part, ExprId::UNKNOWN);
                    values.extend(part.child(Kind::Statements).map(|body| this.expression(body, wanted)));
                }
                Kind::Statements => values.push(this.expression(part, wanted)),
                _ => _ = this.visit(part),
            });
        }
        self.facts.common(&values)
    }

    pub(super) fn assuming<T>(&mut self, condition: Syntax<'t>, truth: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        self.nested(|this| {
            this.assume(condition, truth);
            work(this)
        })
    }

    /// Applies the smart casts that follow from `condition` being `truth`.
    pub(super) fn assume(&mut self, condition: Syntax<'t>, truth: bool) -> Option<()> {
        let (first, last) = (condition.first()?, condition.children().last()?);
        match (condition.kind(), truth) {
            (Kind::And, true) | (Kind::Or, false) => {
                // A long chain would be walked once for each of its links.
                const MAX_BYTES: usize = 2000;
                (first.text().len() < MAX_BYTES).then(|| self.assume(first, truth));
                self.assume(last, truth)
            }
            (Kind::SameType, _) => self.assume(first, truth),
            (Kind::Prefix, _) if condition.text().starts_with('!') => self.assume(last, !truth),
            (Kind::Check, _) if first.text_until(last) == if truth { "is" } else { "!is" } => self.narrow(first, last),
            _ => None,
        }
    }

    /// From here on, `subject` is of the type `written`.
    pub(super) fn narrow(&mut self, subject: Syntax<'t>, written: Syntax<'t>) -> Option<()> {
        let is_path =
            subject.text().bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'?'));
        let (value, ty) = (is_path.then(|| self.visit(subject))?, self.written_type(written, Role::Type));
        let narrowed = self.facts.add(Expr::Narrow(value, ty));
        match subject.kind() {
            Kind::This => self.enter_block(narrowed, subject.line()),
            _ => self.bind(&subject.text().replace('?', ""), narrowed),
        }
        self.place.has_narrowed_paths |= subject.kind() == Kind::Chain;
        Some(())
    }
}
