//! Expressions, and what they do to the locals. Every statement is one.

use super::{Exprs, Extractor, Kind, Side, Syntax, macros::called};
use crate::{
    extract::Field,
    facts::{Access, DeclId, Expr, ExprId, NameId, Primitive, Role},
};

/// A local that is known to be of a class while a branch runs.
type Narrowing = Option<(NameId, ExprId)>;

impl<'t> Extractor<'t> {
    pub(super) fn visit(&mut self, node: Syntax<'t>) -> ExprId {
        self.value(node).unwrap_or_default()
    }

    fn visit_all(&mut self, node: Syntax<'t>) {
        node.children().for_each(|child| _ = self.visit(child));
    }

    fn value(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        Some(match node.kind() {
            Kind::Identifier => self.identifier(node),
            Kind::Constant | Kind::ScopeResolution => {
                let constant = self.constant(node);
                self.facts.site(Role::Value, constant, node.line())
            }
            Kind::InstanceVariable => {
                let variable = self.facts.member(self.body.this, node.text(), Access::Dot);
                self.facts.site(Role::Value, variable, node.line())
            }
            Kind::SelfValue => self.body.this,
            Kind::Super => self.call_parent(None, node.line()),
            Kind::Call => self.call(node),
            Kind::Index => {
                let (object, arguments) = self.index(node)?;
                self.send_operator(object, "[]", &arguments, node.line())
            }
            Kind::Binary => self.binary(node)?,
            Kind::Sequence | Kind::Else => self.sequence(node),
            Kind::If | Kind::Unless => self.conditional(node)?,
            Kind::Case => self.case(node),
            Kind::RescueModifier => {
                let values = Exprs::from_iter(node.children().map(|child| self.visit(child)));
                self.facts.either(&values)
            }
            Kind::Assignment | Kind::OperatorAssignment => self.assignment(node)?,
            Kind::Return => {
                let values = self.arguments(node.first().into_iter().flat_map(Syntax::children));
                let value = match values[..] {
                    [] => self.facts.literal(Primitive::Null),
                    [only] => only,
                    _ => self.facts.container("Array", &[]),
                };
                self.body.returned.push(value);
                self.facts.literal(Primitive::Null)
            }
            Kind::Nil => self.facts.literal(Primitive::Null),
            kind @ (Kind::Array | Kind::Hash | Kind::String | Kind::Symbol | Kind::Plain) => {
                self.visit_all(node);
                let class = match kind {
                    Kind::Array => "Array",
                    Kind::Hash => "Hash",
                    Kind::String => "String",
                    Kind::Symbol => "Symbol",
                    _ => "Numeric",
                };
                self.facts.container(class, &[])
            }
            _ => return self.statement(node).and(None),
        })
    }

    /// Walks what has no value of a known type.
    fn statement(&mut self, node: Syntax<'t>) -> Option<()> {
        match node.kind() {
            Kind::Class | Kind::Module => self.class(node)?,
            Kind::SingletonClass => self.singleton_class(node),
            Kind::Method | Kind::SingletonMethod => _ = self.method(node),
            Kind::Alias if !self.body.is_detached => {
                let [new, old] =
                    [Field::Name, Field::Alias].map(|part| Some(node.field(part)?.text().trim_start_matches(':')));
                self.forward(node, (new.filter(|name| !name.starts_with('$'))?, node.line()), None, old?);
            }
            Kind::Alias | Kind::Ignored => {}
            Kind::Unary if node.text().starts_with("defined?") => {}
            Kind::Lambda => self.lambda(node),
            Kind::For | Kind::Match => {
                self.visit(node.field(Field::Value)?);
                self.bind_pattern(node.field(Field::Pattern)?);
                self.visit(node.field(Field::Body)?);
            }
            // `{name:}` is short for `{name: name}`.
            Kind::Pair if node.field(Field::Value).is_none() => _ = self.identifier(node.first()?),
            _ => self.visit_all(node),
        }
        Some(())
    }

    /// A bare name is a local if one has been assigned, and otherwise a call.
    fn identifier(&mut self, node: Syntax<'t>) -> ExprId {
        let name = self.facts.name(node.text());
        match self.locals.get(name) {
            Some(local) => local,
            None if self.declaring_call(node, node.text()).is_some() => ExprId::UNKNOWN,
            None => self.send(self.body.this, node.text(), &[], node.line()),
        }
    }

    pub(super) fn constant(&mut self, node: Syntax<'t>) -> ExprId {
        match (node.kind(), node.field(Field::Name)) {
            (Kind::Constant, _) => {
                let name = self.facts.name(node.text());
                self.facts.lookup(name)
            }
            (Kind::ScopeResolution, Some(name)) => {
                let scope = match node.field(Field::Object) {
                    Some(scope) => self.constant(scope),
                    None => self.facts.add(Expr::Global),
                };
                self.facts.member(scope, name.text(), Access::Scope)
            }
            _ => self.visit(node),
        }
    }

    fn index(&mut self, node: Syntax<'t>) -> Option<(ExprId, Exprs)> {
        let object = self.visit(node.field(Field::Object)?);
        Some((object, self.arguments(node.children().skip(1))))
    }

    fn binary(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let (left, right) = (node.field(Field::Left)?, node.field(Field::Right)?);
        let (operator, first) = (left.text_until(right), self.visit(left));
        if !matches!(operator, "&&" | "and" | "||" | "or") {
            let second = self.visit(right);
            return Some(self.send_operator(first, operator, &[second], right.line()));
        }
        let is_and = matches!(operator, "&&" | "and");
        let narrowing = if is_and { self.narrowing(left) } else { None };
        let second = self.branch(narrowing, |this| this.visit(right));
        Some(if is_and { second } else { self.facts.either(&[first, second]) })
    }

    /// Statements in a row, with the `rescue`, `else` and `ensure` after them.
    pub(super) fn sequence(&mut self, node: Syntax<'t>) -> ExprId {
        let mut values = Exprs::from_iter([self.facts.literal(Primitive::Null)]);
        for child in node.children() {
            match child.kind() {
                Kind::Rescue => values.push(self.branch(None, |this| this.rescue(child))),
                Kind::Ensure | Kind::HeredocBody => self.visit_all(child),
                _ => values[0] = self.visit(child),
            }
        }
        self.facts.either(&values)
    }

    fn rescue(&mut self, node: Syntax<'t>) -> ExprId {
        let classes = node.child(Kind::Exceptions).into_iter().flat_map(Syntax::children);
        let errors = Exprs::from_iter(classes.map(|class| {
            let class = self.visit(class);
            self.facts.instance(class)
        }));
        if let Some(variable) = node.child(Kind::ExceptionVariable).and_then(Syntax::first) {
            let error = self.facts.either(&errors);
            self.assign(variable, error);
        }
        node.field(Field::Body).map(|body| self.visit(body)).unwrap_or_default()
    }

    fn conditional(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let condition = node.field(Field::Condition)?;
        // In `a = b if a`, the local exists before the condition is read.
        let assigned = node.field(Field::Body).filter(|body| body.start() < condition.start());
        if let Some(local) = assigned.filter(|body| body.kind() == Kind::Assignment).and_then(Syntax::first) {
            let (name, nil) = (self.facts.name(local.text()), self.facts.literal(Primitive::Null));
            self.locals.bind(name, self.locals.get(name).unwrap_or(nil));
        }
        self.visit(condition);
        let mut narrowing = if node.kind() == Kind::If { self.narrowing(condition) } else { None };
        let arms = node.children().filter(|child| child.role() != Field::Condition);
        let values = Exprs::from_iter(arms.map(|arm| self.branch(narrowing.take(), |this| this.visit(arm))));
        Some(self.facts.either(&values))
    }

    /// What `local.is_a?(Class)` tells.
    fn narrowing(&mut self, condition: Syntax<'t>) -> Narrowing {
        let test = called(condition).filter(|_| condition.kind() == Kind::Call)?.text();
        let class =
            condition.items(Field::Arguments).next().filter(|_| matches!(test, "is_a?" | "kind_of?" | "instance_of?"));
        self.narrowed(condition.field(Field::Object)?, class?)
    }

    fn narrowed(&mut self, local: Syntax<'t>, class: Syntax<'t>) -> Narrowing {
        let is_plain =
            local.kind() == Kind::Identifier && matches!(class.kind(), Kind::Constant | Kind::ScopeResolution);
        let name = is_plain.then(|| self.facts.name(local.text()))?;
        let (value, class) = (self.locals.get(name)?, self.constant(class));
        Some((name, self.facts.add(Expr::Narrow(value, class))))
    }

    fn case(&mut self, node: Syntax<'t>) -> ExprId {
        let subject = node.field(Field::Value);
        subject.map(|subject| self.visit(subject));
        let arms = node.children().filter(|child| child.role() != Field::Value);
        let values = Exprs::from_iter(arms.map(|arm| {
            let class = arm.field(Field::Pattern).filter(|_| arm.fields(Field::Pattern).count() == 1);
            let class = class.map(|pattern| pattern.first().filter(|_| arm.kind() == Kind::When).unwrap_or(pattern));
            let narrowing = subject.zip(class).and_then(|(subject, class)| self.narrowed(subject, class));
            self.branch(narrowing, |this| {
                let parts = arm.children().map(|part| match part.role() {
                    Field::Pattern if arm.kind() == Kind::In => {
                        this.bind_pattern(part);
                        ExprId::UNKNOWN
                    }
                    _ => this.visit(part),
                });
                parts.last().unwrap_or_default()
            })
        }));
        self.facts.either(&values)
    }

    /// Walks code that may not run. What it assigns may afterwards have its old value or its new one.
    fn branch(&mut self, narrowing: Narrowing, walk: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        let before = self.locals.mark();
        narrowing.into_iter().for_each(|(name, value)| self.locals.bind(name, value));
        let start = self.locals.mark();
        let (value, assigned) = (walk(self), self.locals.since(start));
        self.locals.restore(before);
        assigned.into_iter().for_each(|(name, value)| self.merge(name, value));
        value
    }

    pub(super) fn merge(&mut self, name: NameId, value: ExprId) {
        let values = Exprs::from_iter(self.locals.get(name).into_iter().chain([value]));
        let merged = self.facts.either(&values);
        self.locals.bind(name, merged);
    }

    /// Makes each name in a pattern or a parameter a local of no known type.
    pub(super) fn bind_pattern(&mut self, node: Syntax<'t>) {
        match node.kind() {
            Kind::Identifier => self.assign(node, ExprId::UNKNOWN),
            Kind::KeywordPattern if let (Some(key), None) = (node.first(), node.field(Field::Value)) => {
                let name = self.facts.name(key.text());
                self.locals.bind(name, ExprId::UNKNOWN);
            }
            Kind::Constant | Kind::ScopeResolution | Kind::Pin | Kind::Lambda => _ = self.visit(node),
            _ => node.children().for_each(|child| self.bind_pattern(child)),
        }
    }

    fn assignment(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let (left, right) = (node.field(Field::Left)?, node.field(Field::Right)?);
        if left.kind() == Kind::Constant {
            return Some(self.assign_constant(node, left, Some(right)));
        }
        if left.kind() == Kind::Identifier {
            let (name, nil) = (self.facts.name(left.text()), self.facts.literal(Primitive::Null));
            self.locals.bind(name, self.locals.get(name).unwrap_or(nil));
        }
        let old = (node.kind() == Kind::OperatorAssignment).then(|| self.visit(left));
        let given = self.visit(right);
        let value = match (old, left.text_until(right)) {
            // The variable's own type is made of what is assigned here.
            (Some(old), "||=" | "&&=") if left.kind() == Kind::InstanceVariable => {
                self.assign(left, given);
                return Some(if self.variable_side().is_some() { old } else { given });
            }
            (Some(old), "||=" | "&&=") => self.facts.either(&[old, given]),
            (Some(old), _) if left.kind() == Kind::InstanceVariable => return Some(old),
            (Some(old), _) => old,
            (None, _) => given,
        };
        self.assign(left, value);
        Some(value)
    }

    /// The side of the open class that `self` is known to be.
    fn variable_side(&mut self) -> Option<Side> {
        let is_known = self.open.class != DeclId::FILE && !self.body.is_detached;
        is_known
            .then(|| if self.receiver(Side::Singleton) == self.body.this { Side::Singleton } else { Side::Instance })
    }

    fn assign(&mut self, target: Syntax<'t>, value: ExprId) {
        match target.kind() {
            Kind::Identifier => {
                let name = self.facts.name(target.text());
                let local = if value == ExprId::UNKNOWN { value } else { self.facts.add(Expr::Local(value)) };
                self.locals.bind(name, local);
            }
            Kind::InstanceVariable if let Some(side) = self.variable_side() => {
                self.assign_variable(target.text(), side, target.line(), value);
                self.visit(target);
            }
            Kind::Constant => _ = self.assign_constant(target, target, None),
            Kind::Call if let Some((object, name)) = target.field(Field::Object).zip(called(target)) => {
                let object = self.visit(object);
                self.send(object, &format!("{}=", name.text()), &[value], name.line());
            }
            Kind::Index if let Some((object, mut arguments)) = self.index(target) => {
                arguments.push(value);
                self.send_operator(object, "[]=", &arguments, target.line());
            }
            Kind::Targets => target.children().for_each(|target| self.assign(target, ExprId::UNKNOWN)),
            _ => {}
        }
    }
}
