//! Blocks and expressions.

use super::{Exprs, Extractor, Kind, Syntax, items::is_item};
use crate::{
    extract::Field,
    facts::{Access, Expr, ExprId, Protocol, Role},
};

impl<'t> Extractor<'t> {
    /// Walks any node, and returns it as a value.
    pub(super) fn visit(&mut self, node: Syntax<'t>) -> ExprId {
        self.expression(node).unwrap_or_default()
    }

    /// Runs `walk`, and forgets the locals that it bound.
    pub(super) fn scoped(&mut self, walk: impl FnOnce(&mut Self) -> Option<ExprId>) -> ExprId {
        let (mark, scope) = (self.locals.mark(), self.facts.scope);
        let value = walk(self);
        self.locals.restore(mark);
        self.facts.scope = scope;
        value.unwrap_or_default()
    }

    fn expression(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let mut parts = node.children().filter(|part| !matches!(part.kind(), Kind::Ignored | Kind::Attribute));
        Some(match node.kind() {
            Kind::Name | Kind::Path | Kind::Member | Kind::Generic => {
                let (value, name) = self.reference(node)?;
                if matches!(self.facts.expr(value), Expr::Local(_)) {
                    value
                } else {
                    self.facts.site(Role::Value, value, name.line())
                }
            }
            Kind::Call => self.call(parts.next()?, parts.next()?)?,
            Kind::Macro => self.macro_use(node.first()?, node.child(Kind::Tokens)?),
            Kind::Block => self.scoped(|this| {
                if node.children().any(is_item) && this.facts[this.facts.owner].kind().is_function() {
                    this.facts.scope = this.facts.owner;
                }
                let (last, value) = node.children().map(|statement| (statement, this.visit(statement))).last()?;
                this.attributes.clear();
                (!last.text().ends_with(';')).then_some(value)
            }),
            Kind::Statement | Kind::SameValue => self.visit(parts.next()?),
            Kind::Let => {
                let value = node.field(Field::Value).map_or(ExprId::UNKNOWN, |value| self.visit(value));
                let declared = node.field(Field::Type).map_or(ExprId::UNKNOWN, |ty| self.typed_value(ty, Role::Type));
                node.field(Field::Alternative).map(|otherwise| self.visit(otherwise));
                let value = self.facts.likeliest(&[declared, value]);
                self.pattern(node.field(Field::Pattern)?, value);
                return None;
            }
            Kind::If => {
                let then = self.scoped(|this| {
                    parts.filter(|part| part.role() != Field::Alternative).map(|part| this.visit(part)).last()
                });
                let otherwise =
                    node.field(Field::Alternative).map_or(ExprId::UNKNOWN, |otherwise| self.visit(otherwise));
                self.facts.likeliest(&[then, otherwise])
            }
            Kind::For => self.scoped(|this| {
                let source = this.visit(node.field(Field::Value)?);
                let element = this.facts.add(Expr::Protocol(Protocol::Iterate, source));
                this.pattern(node.field(Field::Pattern)?, element);
                node.field(Field::Body).map(|body| this.visit(body)).and(None)
            }),
            Kind::Match => {
                let subject = self.visit(node.field(Field::Value)?);
                let arm = |arm: Syntax<'t>| {
                    self.scoped(|this| {
                        this.pattern(arm.field(Field::Pattern)?, subject);
                        Some(this.visit(arm.field(Field::Value)?))
                    })
                };
                let values: Exprs = node.items(Field::Body).map(arm).collect();
                self.facts.likeliest(&values)
            }
            Kind::Closure => self.closure(node, ExprId::UNKNOWN),
            Kind::StructLiteral => self.struct_literal(parts.next()?, parts.next()?),
            Kind::Index => {
                let (object, written) = (self.visit(parts.next()?), parts.next()?);
                let index = self.visit(written);
                if written.kind() == Kind::Range { object } else { self.facts.add(Expr::Index(object, index)) }
            }
            Kind::Try => {
                let value = self.visit(parts.next()?);
                self.facts.add(Expr::Protocol(Protocol::Try, value))
            }
            Kind::Cast => (self.visit(parts.next()?), self.typed_value(parts.next()?, Role::Type)).1,
            Kind::Binary => {
                let (left, right) = (parts.next()?, parts.next()?);
                let (first, second) = (self.visit(left), self.visit(right));
                match left.text_until(right) {
                    "+" => self.facts.operator("add", first, second),
                    "-" => self.facts.operator("sub", first, second),
                    "*" => self.facts.operator("mul", first, second),
                    "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => self.facts.container("bool", &[]),
                    _ => first,
                }
            }
            Kind::Tuple | Kind::Array | Kind::Range => {
                let items: Exprs = parts.map(|item| self.visit(item)).collect();
                let item = self
                    .facts
                    .likeliest(&items[..if node.kind() == Kind::Array { items.len().min(1) } else { items.len() }]);
                match node.kind() {
                    Kind::Tuple => self.facts.tuple(&items),
                    Kind::Array => self.facts.container("Slice", &[item]),
                    _ => self.facts.container("Range", &[item]),
                }
            }
            Kind::String => self.facts.container("str", &[]),
            Kind::Scalar => self.facts.builtin("#scalar"),
            Kind::Attribute => {
                self.attributes.push(node);
                return None;
            }
            Kind::Ignored => return None,
            _ if is_item(node) => return self.item(node).and(None),
            _ => {
                parts.for_each(|part| _ = self.visit(part));
                return None;
            }
        })
    }

    /// A path or field with no site of its own, and the name that it ends in.
    fn reference(&mut self, node: Syntax<'t>) -> Option<(ExprId, Syntax<'t>)> {
        Some(match node.kind() {
            Kind::Name => (self.name(node.text()), node),
            Kind::Path => (self.path(node, None), node.children().last()?),
            Kind::Member => {
                let (object, name) = (self.visit(node.first()?), node.field(Field::Name)?);
                (self.facts.member(object, name.text(), Access::Dot), name)
            }
            Kind::Generic => {
                let (generic, name) = self.reference(node.first()?)?;
                let arguments = self.type_arguments(node.items(Field::TypeArguments), Role::Type);
                (self.facts.apply(generic, &arguments), name)
            }
            _ => (self.visit(node), node),
        })
    }

    fn call(&mut self, function: Syntax<'t>, list: Syntax<'t>) -> Option<ExprId> {
        let (callee, name) = self.reference(function)?;
        let written = || list.children().filter(|argument| argument.kind() != Kind::Attribute);
        let mut arguments: Exprs =
            written().map(|it| if it.kind() == Kind::Closure { ExprId::UNKNOWN } else { self.visit(it) }).collect();
        for (position, closure) in written().enumerate().filter(|(_, argument)| argument.kind() == Kind::Closure) {
            let wanted = self.facts.expected(|list| Expr::Call(callee, list), &arguments, position);
            arguments[position] = self.closure(closure, wanted);
        }
        let call = self.facts.call(callee, &arguments, name.line());
        // `Arc::clone(&shared)` says more by its argument than by its path.
        Some(if function.kind() == Kind::Path && name.text() == "clone" { *arguments.first()? } else { call })
    }

    fn closure(&mut self, node: Syntax<'t>, wanted: ExprId) -> ExprId {
        self.scoped(|this| {
            let mut arity = 0;
            for parameter in node.items(Field::Parameters) {
                let given = this.facts.add(Expr::LambdaParameter(wanted, arity));
                let written = parameter.field(Field::Type).filter(|_| parameter.kind() == Kind::Parameter);
                let value = written.map_or(given, |ty| this.typed_value(ty, Role::Type));
                this.pattern(parameter, value);
                arity += 1;
            }
            let result = this.visit(node.field(Field::Body)?);
            let result = node.field(Field::Type).map_or(result, |ty| this.typed_value(ty, Role::Type));
            Some(this.facts.add(Expr::Lambda(arity, result)))
        })
    }

    fn struct_literal(&mut self, written: Syntax<'t>, fields: Syntax<'t>) -> ExprId {
        let (ty, line) =
            self.reference(written).map_or((ExprId::UNKNOWN, written.line()), |(ty, name)| (ty, name.line()));
        let any = self.facts.add(Expr::Spread(ExprId::UNKNOWN));
        let value = self.facts.call(ty, &[any], line);
        for field in fields.children() {
            let name = field.field(Field::Name).or(field.child(Kind::Name)).filter(|_| !field.text().starts_with(".."));
            if let Some(name) = name {
                let member = self.facts.member(value, name.text(), Access::Dot);
                self.facts.site(Role::Value, member, name.line());
            }
            field.children().last().map(|initial| self.visit(initial));
        }
        value
    }
}
