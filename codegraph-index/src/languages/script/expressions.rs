//! Expressions.

use super::{
    Exprs, Extractor, Kind, Syntax,
    classes::has_functions,
    declarations::{bare, key_text},
    modules::REQUIRED,
};
use crate::{
    extract::Field,
    facts::{Access, Expr, ExprId, Primitive, Protocol, Role},
};

/// Whether `value` has a function in it that takes its parameters' types from where `value` stands.
fn holds_callback(value: Syntax<'_>) -> bool {
    match bare(value) {
        choice if choice.kind() == Kind::Ternary => choice.children().skip(1).any(holds_callback),
        value => value.kind() == Kind::Function || has_functions(value),
    }
}

impl<'t> Extractor<'t> {
    pub(super) fn visit(&mut self, node: Syntax<'t>) -> ExprId {
        self.expression(node, ExprId::UNKNOWN)
    }

    /// Walks any node. `wanted` is a value of the type that its place calls for, which a callback needs.
    pub(super) fn expression(&mut self, node: Syntax<'t>, wanted: ExprId) -> ExprId {
        self.try_expression(node, wanted).unwrap_or_default()
    }

    /// A name or member, with no site of its own.
    pub(super) fn reference(&mut self, node: Syntax<'t>) -> ExprId {
        match (node.kind(), node.first(), node.children().last()) {
            (Kind::Name, ..) => self.name(node.text()),
            (Kind::Member, Some(object), Some(key)) => {
                let object = self.visit(object);
                self.facts.member(object, key.text(), Access::Dot)
            }
            (Kind::Member, ..) => ExprId::UNKNOWN,
            (Kind::Same, Some(inner), _) => self.reference(inner),
            _ => self.visit(node),
        }
    }

    fn try_expression(&mut self, node: Syntax<'t>, wanted: ExprId) -> Option<ExprId> {
        let mut parts = node.children();
        Some(match node.kind() {
            Kind::Name | Kind::Member => {
                let value = self.reference(node);
                if matches!(self.facts.expr(value), Expr::Local(_)) {
                    value
                } else {
                    self.facts.site(Role::Value, value, parts.last().unwrap_or(node).line())
                }
            }
            Kind::This => self.body.receiver,
            Kind::Super => self.facts.add(Expr::Super(self.body.class?)),
            Kind::Call => self.call(node, node.field(Field::Function)?)?,
            Kind::Element => self.element(node)?,
            Kind::Function => self.function_value(node, wanted),
            Kind::Class => {
                let class = self.class(node, node, node.field(Field::Name));
                let itself = self.facts.add(Expr::Decl(class));
                self.facts.site(Role::Value, itself, node.line())
            }
            Kind::Object => self.object(node, wanted),
            Kind::Array => {
                let wanted = if wanted == ExprId::UNKNOWN { wanted } else { self.element_of(wanted) };
                let item = |item: Syntax<'t>| {
                    let value = self.expression(item, wanted);
                    if item.kind() == Kind::Spread { self.element_of(value) } else { value }
                };
                let items: Exprs = parts.map(item).collect();
                let item = self.facts.either(&items);
                self.facts.container("Array", &[item])
            }
            Kind::Subscript => {
                let (object, key) = (self.visit(parts.next()?), parts.last()?);
                let index = if key.kind() == Kind::Number {
                    self.facts.add(Expr::Integer(key.text().parse().unwrap_or(0)))
                } else {
                    self.visit(key)
                };
                if key.kind() == Kind::String {
                    self.facts.member(object, key_text(key), Access::Dot)
                } else {
                    self.facts.add(Expr::Index(object, index))
                }
            }
            Kind::Assignment => self.assignment(node, parts.next()?, parts.next()?),
            Kind::Binary => {
                let (left, right) = (parts.next()?, parts.next()?);
                let first = self.expression(left, wanted);
                match left.text_until(right) {
                    "&&" => self.assuming(left, true, right, wanted),
                    "||" | "??" => {
                        let second = self.assuming(left, false, right, wanted);
                        self.facts.either(&[first, second])
                    }
                    operator => {
                        self.visit(right);
                        if operator == "+" { first } else { self.facts.container("Number", &[]) }
                    }
                }
            }
            Kind::Ternary => {
                let (condition, then, otherwise) = (parts.next()?, parts.next()?, parts.next()?);
                self.visit(condition);
                let values =
                    [self.assuming(condition, true, then, wanted), self.assuming(condition, false, otherwise, wanted)];
                self.facts.either(&values)
            }
            Kind::Cast | Kind::Assertion => {
                let (first, second) = (parts.next()?, parts.next());
                let (value, written) =
                    if node.kind() == Kind::Cast { (first, second) } else { (second?, first.first()) };
                // `as const` has no type.
                let Some(written) = written else { return Some(self.expression(value, wanted)) };
                let ty = self.written_type(written, Role::Type);
                let cast = self.facts.instance(ty);
                self.expression(value, cast);
                cast
            }
            Kind::Same => {
                let (value, required) = (parts.next()?, parts.next().map(|ty| self.written_type(ty, Role::Type)));
                let wanted = required.map_or(wanted, |ty| self.facts.instance(ty));
                self.expression(value, wanted)
            }
            Kind::Last => parts.map(|part| self.expression(part, wanted)).last()?,
            Kind::Await | Kind::Spread => {
                let value = self.visit(parts.next()?);
                self.facts.add(if node.kind() == Kind::Await {
                    Expr::Protocol(Protocol::Await, value)
                } else {
                    Expr::Spread(value)
                })
            }
            Kind::String | Kind::Not => {
                self.statements(node);
                self.facts.container(if node.kind() == Kind::String { "String" } else { "Boolean" }, &[])
            }
            Kind::Number => self.facts.container("Number", &[]),
            Kind::Boolean => self.facts.container("Boolean", &[]),
            Kind::Null => self.facts.literal(Primitive::Null),
            _ => return self.statement(node).and(None),
        })
    }

    fn assignment(&mut self, node: Syntax<'t>, left: Syntax<'t>, right: Syntax<'t>) -> ExprId {
        if let Some(value) =
            self.export_by_assignment(node, left, right).or_else(|| self.assign_to_holder(node, left, right))
        {
            return value;
        }
        let own = left
            .field(Field::Name)
            .zip(self.body.class)
            .filter(|_| left.first().is_some_and(|object| object.kind() == Kind::This));
        let target = self.visit(left);
        let declared = self.declared_value(node, node);
        let value = self.expression(right, target);
        match (own, self.facts.expr(target)) {
            (Some((name, class)), _) if self.body.receiver != ExprId::UNKNOWN => {
                self.assign_field(class, node, name, if declared == ExprId::UNKNOWN { value } else { declared }, false);
            }
            (_, Expr::Decl(variable)) => self.add_value(variable, value),
            _ => {}
        }
        value
    }

    fn call(&mut self, node: Syntax<'t>, function: Syntax<'t>) -> Option<ExprId> {
        let list = node.field(Field::Arguments);
        let written = || list.filter(|list| list.kind() != Kind::String).into_iter().flat_map(Syntax::children);
        match (function.text(), written().next().filter(|path| path.kind() == Kind::String)) {
            ("require", Some(path)) => return Some(self.module(path, REQUIRED)),
            ("import", Some(path)) => {
                let module = self.module(path, 0);
                return Some(self.facts.container("Promise", &[module]));
            }
            _ => _ = list.filter(|list| list.kind() == Kind::String).map(|template| self.visit(template)),
        }
        let callee = if function.kind() == Kind::Super { self.body.superclass } else { self.reference(function) };
        let callee = self.with_type_arguments(callee, node, Role::Type);
        let needs_callee = |argument: &Syntax<'_>| holds_callback(*argument);
        let argument = |argument: Syntax<'t>| match argument.kind() {
            Kind::Function => self.facts.add(Expr::Lambda(0, ExprId::UNKNOWN)),
            _ if needs_callee(&argument) => ExprId::UNKNOWN,
            _ => self.visit(argument),
        };
        let mut arguments: Exprs = written().map(argument).collect();
        for (position, argument) in written().enumerate().filter(|(_, argument)| needs_callee(argument)) {
            let wanted = self.facts.expected(|list| Expr::Call(callee, list), &arguments, position);
            arguments[position] = self.expression(argument, wanted);
        }
        let name =
            bare(function).children().last().filter(|_| bare(function).kind() == Kind::Member).unwrap_or(function);
        Some(self.facts.call(callee, &arguments, name.line()))
    }

    /// A JSX element calls its component with its attributes. One in lower case is the browser's.
    fn element(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let name = node.first().filter(|name| {
            name.kind() == Kind::Member || name.kind() == Kind::Name && !name.text().starts_with(char::is_lowercase)
        });
        let component = name.map_or(ExprId::UNKNOWN, |name| self.reference(name));
        let properties = self.facts.expected(|list| Expr::Call(component, list), &[ExprId::UNKNOWN], 0);
        for attribute in node.children().skip(1) {
            let wanted = attribute
                .child(Kind::Key)
                .map_or(ExprId::UNKNOWN, |key| self.facts.member(properties, key.text(), Access::Dot));
            match attribute.children().last().and_then(Syntax::first).filter(|value| value.kind() == Kind::Function) {
                Some(callback) => self.expression(callback, wanted),
                None => self.visit(attribute),
            };
        }
        Some(self.facts.call(component, &[ExprId::UNKNOWN], name?.line()))
    }
}
