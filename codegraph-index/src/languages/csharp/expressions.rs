//! Expressions, but for calls.

use super::{Exprs, Extractor, Kind, Syntax, members::INDEXER, types::simple_name, word};
use crate::{
    extract::Field,
    facts::{Access, DeclKind, Expr, ExprId, Flags, Primitive, Protocol, Role},
};

/// The library's name for the type of a number, unless it is a plain integer.
fn number_type(literal: &str) -> Option<&'static str> {
    let literal = literal.to_ascii_lowercase();
    let is_decimal = !literal.starts_with("0x");
    Some(match literal.as_bytes() {
        [.., b'u', b'l'] | [.., b'l', b'u'] => "UInt64",
        [.., b'u'] => "UInt32",
        [.., b'l'] => "Int64",
        [.., b'm'] => "Decimal",
        [.., b'f'] if is_decimal => "Single",
        _ if is_decimal && literal.contains(['.', 'e', 'd']) => "Double",
        _ => return None,
    })
}

impl<'t> Extractor<'t> {
    pub(super) fn visit_children(&mut self, node: Syntax<'t>) {
        node.children().for_each(|child| _ = self.visit(child));
    }

    pub(super) fn visit(&mut self, node: Syntax<'t>) -> ExprId {
        self.expression(node, ExprId::UNKNOWN)
    }

    /// Walks any node. `wanted` is a value of the type that its place calls for, which a lambda or `new()` needs.
    pub(super) fn expression(&mut self, node: Syntax<'t>, wanted: ExprId) -> ExprId {
        self.try_expression(node, wanted).unwrap_or_default()
    }

    fn try_expression(&mut self, node: Syntax<'t>, wanted: ExprId) -> Option<ExprId> {
        Some(match node.kind() {
            Kind::Identifier if let Some(local) = self.local(node) => local,
            Kind::Identifier | Kind::GenericName | Kind::Member | Kind::MemberBinding => {
                let (found, line) = self.named(node, false)?;
                self.facts.site(Role::Value, found, line)
            }
            Kind::PredefinedType | Kind::AliasedName => self.written_type(node, Role::Type),
            Kind::This => self.facts.add(Expr::This(self.place.class?)),
            Kind::Base => self.facts.add(Expr::Super(self.place.class?)),
            Kind::ConditionalAccess => {
                let object = self.visit(node.first()?);
                self.place.bound = self.facts.operator("?", object, object);
                self.visit(node.children().last()?)
            }
            Kind::Index => {
                let object = self.visit(node.first()?);
                self.index(object, node.child(Kind::Arguments)?)
            }
            Kind::IndexBinding => self.index(self.place.bound, node),
            Kind::Call => self.invocation(node)?,
            Kind::New | Kind::ImplicitNew => self.creation(node, wanted)?,
            Kind::AnonymousNew => self.anonymous_object(node),
            Kind::NewArray => {
                let array = self.typed_value(node.field(Field::Type)?, Role::Type);
                node.child(Kind::Initializer).map(|items| self.expression(items, array));
                array
            }
            Kind::ImplicitNewArray => {
                let items: Exprs = node.child(Kind::Initializer)?.children().map(|item| self.visit(item)).collect();
                let element = self.facts.common(&items);
                self.facts.array_of(element)
            }
            Kind::Initializer | Kind::Collection => {
                let element = self.facts.add(Expr::Protocol(Protocol::Iterate, wanted));
                node.children().for_each(|item| _ = self.expression(item, element));
                wanted
            }
            Kind::With => {
                let object = self.visit(node.first()?);
                node.children().skip(1).for_each(|assignment| _ = self.initialize(object, assignment));
                object
            }
            Kind::Lambda => self.nested(|this| this.lambda(node, wanted))?,
            Kind::Cast => {
                let value = self.typed_value(node.field(Field::Type)?, Role::Type);
                self.expression(node.field(Field::Value)?, value);
                value
            }
            Kind::As | Kind::Is => {
                self.visit(node.field(Field::Left)?);
                let value = self.typed_value(node.field(Field::Right)?, Role::Type);
                if node.kind() == Kind::As { value } else { self.facts.container("Boolean", &[]) }
            }
            Kind::IsPattern => {
                let subject = self.visit(node.first()?);
                self.pattern(node.field(Field::Pattern)?, subject);
                self.facts.container("Boolean", &[])
            }
            Kind::TypeOf => {
                self.written_type(node.field(Field::Type)?, Role::Type);
                self.facts.container("Type", &[])
            }
            Kind::Default => node.field(Field::Type).map_or(wanted, |ty| self.typed_value(ty, Role::Type)),
            Kind::Await => {
                let task = self.visit(node.first()?);
                self.facts.add(Expr::Protocol(Protocol::Await, task))
            }
            Kind::Declaration => {
                self.designate(node, wanted);
                node.field(Field::Name).and_then(|name| self.local(name))?
            }
            Kind::Assignment => {
                let (left, right) = (node.field(Field::Left)?, node.field(Field::Right)?);
                if matches!(left.kind(), Kind::Declaration | Kind::Tuple) {
                    let value = self.visit(right);
                    self.designate(left, value);
                    return Some(value);
                }
                let target = self.visit(left);
                self.expression(right, target);
                target
            }
            Kind::Binary => self.binary(node, wanted)?,
            Kind::Ternary => {
                self.visit(node.field(Field::Condition)?);
                let (first, second) = (node.field(Field::Consequence)?, node.field(Field::Alternative)?);
                let values = [self.expression(first, wanted), self.expression(second, wanted)];
                self.facts.common(&values)
            }
            Kind::Prefix => {
                let value = self.visit(node.first()?);
                match node.text().as_bytes().first()? {
                    b'&' => self.facts.add(Expr::AddressOf(value)),
                    b'*' => self.facts.add(Expr::Protocol(Protocol::Dereference, value)),
                    b'!' => self.facts.container("Boolean", &[]),
                    _ => value,
                }
            }
            Kind::SameType | Kind::Element => self.expression(node.children().last()?, wanted),
            Kind::Tuple => {
                let items: Exprs =
                    node.children().filter_map(|item| Some(self.visit(item.children().last()?))).collect();
                self.facts.tuple(&items)
            }
            Kind::SwitchExpression => self.switch_expression(node, wanted)?,
            Kind::Query => self.nested(|this| this.query(node))?,
            Kind::String | Kind::Range => {
                self.visit_children(node);
                self.facts.container(if node.kind() == Kind::String { "String" } else { "Range" }, &[])
            }
            Kind::Number if let Some(ty) = number_type(node.text()) => self.facts.container(ty, &[]),
            Kind::Number => self.facts.literal(Primitive::Int),
            Kind::Boolean => self.facts.container("Boolean", &[]),
            Kind::Character => self.facts.container("Char", &[]),
            Kind::Null => self.facts.literal(Primitive::Null),
            _ => return self.statement(node).and(None),
        })
    }

    pub(super) fn local(&mut self, name: Syntax<'t>) -> Option<ExprId> {
        let id = self.facts.name(word(name));
        let local = self.locals.get(id)?;
        let is_function = matches!(self.facts.expr(local), Expr::Decl(it) if self.facts[it].kind().is_function());
        Some(if is_function { self.facts.site(Role::Value, local, name.line()) } else { local })
    }

    /// What a name or a member that is no local means, with no site yet, and the line of that name. Type arguments are
    /// a method's where it `is_called`, and else a type's.
    pub(super) fn named(&mut self, node: Syntax<'t>, is_called: bool) -> Option<(ExprId, u32)> {
        let (object, written) = match node.kind() {
            Kind::Member => (Some(self.visit(node.first()?)), node.field(Field::Name)?),
            Kind::MemberBinding => (Some(self.place.bound), node.field(Field::Name)?),
            _ => (None, node),
        };
        let name =
            if is_called { self.facts.name(word(simple_name(written))) } else { self.name_with_arity(written, "") };
        let found = match object {
            Some(pointer) if node.first()?.text_until(written) == "->" => {
                self.facts.add(Expr::Member(pointer, name, Access::Arrow))
            }
            Some(object) => self.facts.extended_member(object, name),
            None => self.locals.get(name).unwrap_or_else(|| self.facts.lookup(name)),
        };
        Some((self.with_type_arguments(found, written, Role::Type), written.line()))
    }

    pub(super) fn index(&mut self, object: ExprId, arguments: Syntax<'t>) -> ExprId {
        let indexer = self.facts.member(object, INDEXER, Access::Dot);
        let item = self.call(Some(arguments), Role::UnwrittenCall, arguments.line(), |list| Expr::Call(indexer, list));
        let is_slice = arguments.children().any(|argument| argument.child(Kind::Range).is_some());
        if is_slice { object } else { item }
    }

    fn binary(&mut self, node: Syntax<'t>, wanted: ExprId) -> Option<ExprId> {
        let (left, right) = (node.field(Field::Left)?, node.field(Field::Right)?);
        let (operator, first) = (left.text_until(right), self.expression(left, wanted));
        let second = self.expression(right, if operator == "??" { first } else { ExprId::UNKNOWN });
        Some(match operator {
            "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => self.facts.container("Boolean", &[]),
            "??" => self.facts.operator("?", first, second),
            _ => self.facts.operator(&format!("operator {operator}"), first, second),
        })
    }

    /// `new { A = 1, b.C }` is a value of a class that is no node.
    fn anonymous_object(&mut self, node: Syntax<'t>) -> ExprId {
        let (mut parts, mut fields) = (node.children().peekable(), Vec::new());
        while let Some(part) = parts.next() {
            let value = parts.next_if(|next| next.kind() == Kind::Equals).and_then(|_| parts.next()).unwrap_or(part);
            fields.push((word(part.field(Field::Name).unwrap_or(part)), self.visit(value)));
        }
        let class = self.facts.declare(DeclKind::Class, "", node.lines(node));
        self.facts[class].flags = Flags::NO_NODE | Flags::HIDDEN;
        for (name, value) in fields {
            let field = self.facts.declare(DeclKind::Variable, name, node.lines(node));
            (self.facts[field].parent, self.facts[field].flags, self.facts[field].value) =
                (class, Flags::NO_NODE, value);
        }
        let ty = self.facts.add(Expr::Decl(class));
        self.facts.instance(ty)
    }
}
