//! Expressions, but for calls.

use super::{Exprs, Extractor, Kind, Syntax, types::type_in, word};
use crate::facts::{Expr, ExprId, Primitive, Role};

/// The function that an arithmetic operator calls.
fn operator_function(operator: &str) -> &'static str {
    match operator {
        "+" => "plus",
        "-" => "minus",
        "*" => "times",
        "/" => "div",
        "%" => "rem",
        "..<" => "rangeUntil",
        _ => "rangeTo",
    }
}

impl<'t> Extractor<'t> {
    pub(super) fn visit_children(&mut self, node: Syntax<'t>) {
        node.children().for_each(|child| _ = self.visit(child));
    }

    pub(super) fn visit(&mut self, node: Syntax<'t>) -> ExprId {
        self.expression(node, ExprId::UNKNOWN)
    }

    /// Walks any node. `wanted` is a value of the type that its place calls for, which a lambda needs.
    pub(super) fn expression(&mut self, node: Syntax<'t>, wanted: ExprId) -> ExprId {
        self.try_expression(node, wanted).unwrap_or_default()
    }

    fn try_expression(&mut self, node: Syntax<'t>, wanted: ExprId) -> Option<ExprId> {
        Some(match node.kind() {
            Kind::Identifier if node.text() == "this" => self.type_name("this"),
            Kind::Identifier => self.name(node),
            Kind::This if node.first().is_some() => self.local(node.text())?,
            Kind::This => self.type_name("this"),
            Kind::Super if let Some(base) = type_in(node) => self.typed_value(base, Role::Type),
            Kind::Super => self.facts.add(Expr::Super(self.place.class?)),
            Kind::Chain => self.chain(node, None)?,
            Kind::Call => self.invocation(node)?,
            Kind::Infix => self.infix(node)?,
            Kind::Lambda => self.nested(|this| this.lambda(node, wanted, "")),
            Kind::AnonymousFunction => self.nested(|this| this.anonymous_function(node)),
            Kind::Reference => {
                let (name, written) = (node.child(Kind::Identifier), node.child(Kind::TypeIdentifier));
                let object = written.map(|written| self.name(written));
                self.reference(object, written.is_some_and(|it| it.text().starts_with(char::is_uppercase)), name)
            }
            Kind::ObjectLiteral => {
                let base = node.child(Kind::Base).map_or("Any", Syntax::text);
                let name = base.split(['<', '(', ' ']).next().and_then(|path| path.rsplit('.').next());
                self.anonymous_class(node, name.unwrap_or(base), None)
            }
            Kind::Statements | Kind::Branch => self.nested(|this| this.block(node, wanted)),
            Kind::If => self.conditional(node, wanted)?,
            Kind::When => self.nested(|this| this.when(node, wanted)),
            Kind::Try => self.attempt(node, wanted),
            Kind::Jump => {
                self.expression(node.children().last()?, self.place.wanted);
                ExprId::UNKNOWN
            }
            Kind::As => {
                let (subject, written) = (node.first()?, type_in(node)?);
                self.visit(subject);
                if subject.text_until(written) == "as" {
                    self.narrow(subject, written);
                }
                self.typed_value(written, Role::Type)
            }
            Kind::Arithmetic | Kind::Comparison | Kind::And | Kind::Or | Kind::Elvis | Kind::Check => {
                self.binary(node, wanted)?
            }
            Kind::Prefix => {
                let operand = node.children().last()?;
                node.child(Kind::Annotation).map(|annotation| self.visit(annotation));
                let value = self.expression(operand, wanted);
                match node.text_before(Some(operand)).trim() {
                    "-" => _ = self.facts.unwritten_call(value, "unaryMinus", &[], node.line()),
                    "+" => _ = self.facts.unwritten_call(value, "unaryPlus", &[], node.line()),
                    _ => {}
                }
                value
            }
            Kind::SameType => self.expression(node.first()?, wanted),
            Kind::Spread => {
                let values = self.visit(node.first()?);
                self.facts.add(Expr::Spread(values))
            }
            Kind::String => {
                self.visit_children(node);
                self.facts.container("String", &[])
            }
            Kind::Integer => self.facts.add(Expr::Integer(0)),
            Kind::Long => self.facts.literal(Primitive::Long),
            Kind::Real => {
                self.facts.literal(if node.text().ends_with(['f', 'F']) { Primitive::Float } else { Primitive::Double })
            }
            Kind::Boolean => self.facts.literal(Primitive::Bool),
            Kind::Character => self.facts.literal(Primitive::Char),
            Kind::Null => self.facts.literal(Primitive::Null),
            Kind::UserType | Kind::NullableType | Kind::FunctionType => self.written_type(node, Role::Type),
            _ => return self.statement(node).then(|| self.facts.literal(Primitive::Void)),
        })
    }

    /// Walks what has no value. Returns whether it is known to be a statement.
    fn statement(&mut self, node: Syntax<'t>) -> bool {
        match node.kind() {
            Kind::Class | Kind::Object | Kind::Companion => _ = self.nested(|this| this.class(node)),
            Kind::TypeAlias => _ = self.nested(|this| this.type_alias(node)),
            Kind::Function => _ = self.nested(|this| this.function(node)),
            Kind::Constructor => _ = self.nested(|this| this.secondary_constructor(node)),
            Kind::Property => _ = self.local_variable(node),
            Kind::Assignment => _ = self.assignment(node),
            Kind::For => _ = self.nested(|this| this.for_loop(node)),
            Kind::While => _ = self.nested(|this| this.while_loop(node)),
            Kind::DoWhile => _ = self.nested(|this| this.do_loop(node)),
            _ => {
                self.visit_children(node);
                return false;
            }
        }
        true
    }

    fn name(&mut self, node: Syntax<'t>) -> ExprId {
        self.local(word(node)).unwrap_or_else(|| {
            let found = self.type_name(word(node));
            self.facts.site(Role::Value, found, node.line())
        })
    }

    /// Walks a value with members and indexes after it. The last of them may be `assigned` a value.
    fn chain(&mut self, node: Syntax<'t>, assigned: Option<ExprId>) -> Option<ExprId> {
        if self.place.has_narrowed_paths
            && let Some(narrowed) = self.local(&node.text().replace('?', ""))
        {
            return Some(narrowed);
        }
        let (head, mut value) = (node.first()?, self.visit(node.first()?));
        for suffix in node.children().skip(1) {
            let assigned = assigned.filter(|_| suffix.end() == node.end());
            value = match (suffix.kind(), suffix.child(Kind::Identifier)) {
                (Kind::IndexSuffix, _) => {
                    let arguments: Exprs = suffix.children().map(|index| self.visit(index)).chain(assigned).collect();
                    self.facts.unwritten_call(
                        value,
                        if assigned.is_some() { "set" } else { "get" },
                        &arguments,
                        suffix.line(),
                    )
                }
                (Kind::MemberSuffix, name) if suffix.text().trim_start().starts_with("::") => {
                    let is_type =
                        head.text().rsplit('.').next().is_some_and(|last| last.starts_with(char::is_uppercase));
                    self.reference(Some(value), is_type, name)
                }
                (Kind::MemberSuffix, Some(name)) => {
                    let id = self.facts.name(word(name));
                    let member = self.facts.extended_member(value, id);
                    let used = if assigned.is_some() { self.facts.add(Expr::Assigned(member)) } else { member };
                    self.facts.site(Role::Value, used, name.line())
                }
                _ => value,
            };
        }
        Some(value)
    }

    /// `object::name`, `::name`, or with no name `object::class`.
    fn reference(&mut self, object: Option<ExprId>, is_type: bool, name: Option<Syntax<'t>>) -> ExprId {
        let object = object.map(|object| if is_type { self.facts.instance(object) } else { object });
        let Some(name) = name else { return self.facts.container("KClass", object.as_slice()) };
        let id = self.facts.name(word(name));
        let function = match object {
            Some(object) => self.facts.extended_member(object, id),
            None => self.facts.lookup(id),
        };
        let function = self.facts.add(Expr::Method(function));
        self.facts.site(Role::Value, function, name.line())
    }

    fn assignment(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let (left, right) = (node.first()?, node.children().last()?);
        if let Some(operator) = left.text_until(right).strip_suffix('=').filter(|operator| !operator.is_empty()) {
            let (target, value, function) = (self.visit(left), self.visit(right), operator_function(operator));
            self.facts.unwritten_call(target, &format!("{function}Assign"), &[value], left.line());
            return Some(self.facts.unwritten_call(target, function, &[value], left.line()));
        }
        let last = left.children().last()?;
        let target = match (last.kind(), last.kind() == Kind::Identifier && self.local(word(last)).is_none()) {
            (Kind::IndexSuffix, _) => {
                let value = self.visit(right);
                return self.chain(left, Some(value));
            }
            (_, true) => {
                let property = self.type_name(word(last));
                let property = self.facts.add(Expr::Assigned(property));
                self.facts.site(Role::Value, property, last.line())
            }
            _ => self.chain(left, Some(ExprId::UNKNOWN))?,
        };
        let value = self.expression(right, target);
        // A smart cast ends with the next assignment.
        if let Expr::Narrow(declared, _) = self.facts.expr(target) {
            self.bind(left.text(), declared);
        }
        Some(value)
    }

    fn binary(&mut self, node: Syntax<'t>, wanted: ExprId) -> Option<ExprId> {
        let (left, right) = (node.first()?, node.children().last()?);
        let (operator, first, line) = (left.text_until(right), self.expression(left, wanted), right.line());
        let second = match node.kind() {
            Kind::And | Kind::Or => self.assuming(left, node.kind() == Kind::And, |this| this.visit(right)),
            _ => self.expression(right, wanted),
        };
        match (node.kind(), operator) {
            (Kind::Elvis, _) => return Some(self.facts.common(&[first, second])),
            (Kind::Arithmetic, _) => {
                let built_in = self.facts.operator(operator_function(operator), first, second);
                let declared = self.facts.unwritten_call(first, operator_function(operator), &[second], line);
                return Some(self.facts.likeliest(&[built_in, declared]));
            }
            (_, "<" | ">" | "<=" | ">=") => _ = self.facts.unwritten_call(first, "compareTo", &[second], line),
            (_, "in" | "!in") => _ = self.facts.unwritten_call(second, "contains", &[first], line),
            _ => {}
        }
        Some(self.facts.literal(Primitive::Bool))
    }
}
