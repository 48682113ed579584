//! Calls, constructions, and the lambdas and other arguments that take their types from them.

use super::{Exprs, Extractor, Kind, Syntax, has_modifier, word};
use crate::{
    extract::Field,
    facts::{Access, Expr, ExprId, ListId, Primitive, Protocol, Role},
};

/// The arity of `delegate { .. }`, which takes any parameters.
pub(super) const ANY_ARITY: u32 = u32::MAX;

fn arity(lambda: Syntax<'_>) -> u32 {
    let count = |list: Syntax<'_>| if list.kind() == Kind::Identifier { 1 } else { list.children().count() as u32 };
    lambda.field(Field::Parameters).map_or(ANY_ARITY, count)
}

/// Whether an argument takes its type from the parameter that it goes to.
fn needs_target(value: Syntax<'_>) -> bool {
    match value.kind() {
        Kind::Declaration => value.child(Kind::ImplicitType).is_some(),
        kind => matches!(kind, Kind::Lambda | Kind::ImplicitNew | Kind::Collection),
    }
}

impl<'t> Extractor<'t> {
    pub(super) fn invocation(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let (function, arguments) = (node.field(Field::Function)?, node.child(Kind::Arguments));
        if function.text() == "nameof" {
            let (named, line) = self.named(arguments?.first()?.first()?, false)?;
            if matches!(self.facts.expr(named), Expr::Name(..) | Expr::Member(..)) {
                let mention = self.facts.add(Expr::Method(named));
                self.facts.site(Role::Value, mention, line);
            }
            return Some(self.facts.container("String", &[]));
        }
        let (callee, line) = match function.kind() {
            Kind::Identifier | Kind::GenericName | Kind::Member | Kind::MemberBinding => self.named(function, true)?,
            _ => (self.visit(function), function.line()),
        };
        Some(self.call(arguments, Role::Call, line, |list| Expr::Call(callee, list)))
    }

    pub(super) fn creation(&mut self, node: Syntax<'t>, wanted: ExprId) -> Option<ExprId> {
        let (ty, line) = match node.field(Field::Type) {
            Some(written) => {
                (self.type_name(written, Role::Type), written.field(Field::Name).unwrap_or(written).line())
            }
            None => {
                let wanted = self.facts.operator("?", wanted, wanted);
                (self.facts.add(Expr::TypeOf(wanted)), node.line())
            }
        };
        let created = self.call(node.child(Kind::Arguments), Role::Call, line, |list| Expr::Construct(ty, list));
        node.child(Kind::Initializer).inspect(|&items| self.fill(created, items));
        Some(created)
    }

    /// Walks the initializer of `object`. An item that assigns nothing is passed to its `Add`.
    fn fill(&mut self, object: ExprId, initializer: Syntax<'t>) {
        let element = self.facts.add(Expr::Protocol(Protocol::Iterate, object));
        for item in initializer.children() {
            let arguments: Exprs = match item.kind() {
                Kind::Assignment => {
                    self.initialize(object, item);
                    continue;
                }
                Kind::Initializer => (0..)
                    .zip(item.children())
                    .map(|(position, part)| {
                        let wanted = self.facts.add(Expr::Part(element, position));
                        self.expression(part, wanted)
                    })
                    .collect(),
                _ => [self.expression(item, element)].into_iter().collect(),
            };
            self.facts.unwritten_call(object, "Add", &arguments, item.line());
        }
    }

    /// Walks `Name = value` or `[key] = value` in an initializer of `object`.
    pub(super) fn initialize(&mut self, object: ExprId, assignment: Syntax<'t>) -> Option<()> {
        let (left, right) = (assignment.first()?, assignment.children().last()?);
        let target = if left.kind() == Kind::Identifier {
            let member = self.facts.member(object, word(left), Access::Dot);
            self.facts.site(Role::Value, member, left.line())
        } else {
            self.index(object, left)
        };
        match right.kind() {
            Kind::Initializer => self.fill(target, right),
            _ => _ = self.expression(right, target),
        }
        Some(())
    }

    /// Walks the arguments in `list`, and adds the call that `make` gives for them.
    pub(super) fn call(
        &mut self,
        list: Option<Syntax<'t>>,
        role: Role,
        line: u32,
        make: impl Fn(ListId) -> Expr,
    ) -> ExprId {
        let (mut arguments, mut waiting) = (Exprs::new(), Vec::new());
        for argument in list.into_iter().flat_map(Syntax::children) {
            let Some(written) = argument.children().last() else { continue };
            if argument.child(Kind::Equals).is_some() {
                // In an attribute, this sets a property.
                let (call, name) = (self.facts.add(make(ListId::EMPTY)), argument.first().map_or("", word));
                let property = self.facts.member(call, name, Access::Dot);
                self.facts.site(Role::Value, property, argument.line());
                self.visit(written);
                continue;
            }
            let value = match written.kind() {
                Kind::Lambda => self.facts.add(Expr::Lambda(arity(written), ExprId::UNKNOWN)),
                _ if needs_target(written) => ExprId::UNKNOWN,
                _ => self.visit(written),
            };
            waiting.extend(needs_target(written).then_some((arguments.len(), argument, written)));
            arguments.push(self.passed(argument, value));
        }
        for (position, argument, written) in waiting {
            let mut wanted = self.facts.expected(&make, &arguments, position);
            if written.kind() == Kind::Declaration {
                wanted = self.facts.add(Expr::Protocol(Protocol::Dereference, wanted));
            }
            let value = self.expression(written, wanted);
            // The others have no type of their own to choose an overload by.
            if written.kind() == Kind::Lambda {
                arguments[position] = self.passed(argument, value);
            }
        }
        let arguments = self.facts.list(&arguments);
        let call = self.facts.add(make(arguments));
        self.facts.site(role, call, line)
    }

    /// `value` as `argument` passes it: by reference, by name, or plainly.
    fn passed(&mut self, argument: Syntax<'t>, mut value: ExprId) -> ExprId {
        if argument.child(Kind::ByReference).is_some() {
            value = self.facts.add(Expr::AddressOf(value));
        }
        let Some(name) = argument.field(Field::Name) else { return value };
        let name = self.facts.name(word(name));
        self.facts.add(Expr::Keyword(name, value))
    }

    pub(super) fn lambda(&mut self, node: Syntax<'t>, wanted: ExprId) -> Option<ExprId> {
        let (list, body) = (node.field(Field::Parameters), node.children().last()?);
        self.parameters(list, Role::Type);
        let only = list.filter(|only| only.kind() == Kind::Identifier);
        for (position, parameter) in (0..).zip(only.into_iter().chain(list.into_iter().flat_map(Syntax::children))) {
            if parameter.field(Field::Type).is_none() {
                let value = self.facts.add(Expr::LambdaParameter(wanted, position));
                self.bind(word(parameter.field(Field::Name).unwrap_or(parameter)), value);
            }
        }
        let is_async = has_modifier(node, "async");
        let result = self.facts.add(Expr::Call(wanted, ListId::EMPTY));
        let result = if is_async { self.facts.add(Expr::Protocol(Protocol::Await, result)) } else { result };
        (self.place.wanted, self.place.returned) = (result, None);
        let value = self.expression(body, result);
        let returned = if body.kind() == Kind::Block { self.place.returned } else { Some(value) };
        let result = match (returned, is_async) {
            (Some(value), true) => self.container("Task", &[value]),
            (None, true) => self.facts.container("Task", &[]),
            (Some(value), false) => value,
            // A block that only throws can stand for a function with any result.
            (None, false) if body.children().last().is_some_and(|last| last.text().starts_with("throw")) => {
                ExprId::UNKNOWN
            }
            (None, false) => self.facts.literal(Primitive::Void),
        };
        Some(self.facts.add(Expr::Lambda(arity(node), result)))
    }
}
