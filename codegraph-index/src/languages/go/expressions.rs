//! Statements and expressions.

use super::{Exprs, Extractor, Kind, Syntax};
use crate::{
    extract::Field,
    facts::{Access, Expr, ExprId, Primitive, Protocol, Role},
};

impl<'t> Extractor<'t> {
    pub(super) fn bind(&mut self, name: Syntax<'t>, value: ExprId) {
        let name = self.facts.name(name.text());
        // A plain copy of a name must not be taken for that name.
        let value = if matches!(self.facts.expr(value), Expr::Name(..) | Expr::Member(..)) {
            self.facts.add(Expr::Local(value))
        } else {
            value
        };
        self.locals.bind(name, value);
    }

    pub(super) fn visit_children(&mut self, node: Syntax<'t>) {
        node.children().for_each(|child| _ = self.visit(child));
    }

    /// Walks any node, and returns it as a value.
    pub(super) fn visit(&mut self, node: Syntax<'t>) -> ExprId {
        self.expression(node).unwrap_or_default()
    }

    fn expression(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let mut parts = node.children();
        Some(match node.kind() {
            Kind::Name | Kind::Selector => {
                let value = self.reference(node);
                let is_named = matches!(self.facts.expr(value), Expr::Name(..) | Expr::Member(..) | Expr::Decl(_));
                if is_named { self.facts.site(Role::Value, value, parts.last().unwrap_or(node).line()) } else { value }
            }
            Kind::Call => self.call(node, parts.next()?)?,
            Kind::Composite => {
                let (written, elements) = (parts.next()?, parts.next()?);
                let ty = self.written_type(written, Role::Type);
                let value = match written.kind() {
                    Kind::Name | Kind::Selector | Kind::Generic => self.facts.construct(ty, &[], written.line()),
                    _ => self.facts.instance(ty),
                };
                self.elements(elements, value, written.kind() == Kind::Map);
                value
            }
            Kind::Index => {
                let (object, index) = (self.visit(parts.next()?), self.visit(parts.next()?));
                self.facts.add(Expr::Index(object, index))
            }
            Kind::Subslice => *parts.map(|part| self.visit(part)).collect::<Exprs>().first()?,
            Kind::Assertion => {
                self.visit(node.field(Field::Object)?);
                let ty = self.written_type(node.field(Field::Type)?, Role::Type);
                self.facts.instance(ty)
            }
            Kind::Unary if node.text().starts_with("<-") => {
                let channel = self.visit(parts.next()?);
                self.facts.add(Expr::Protocol(Protocol::Keys, channel))
            }
            Kind::Unary | Kind::SameType => self.visit(parts.next()?),
            Kind::Binary => {
                let (left, right) = (self.visit(parts.next()?), self.visit(parts.next()?));
                self.facts.operator("", left, right)
            }
            Kind::Literal => {
                let (mark, ty) = (self.locals.mark(), self.function_type(node, Role::Type));
                node.field(Field::Body).map(|body| self.visit(body));
                self.locals.restore(mark);
                self.facts.instance(ty)
            }
            Kind::Spread => {
                let value = self.visit(parts.next()?);
                self.facts.add(Expr::Spread(value))
            }
            Kind::Constant => self.facts.literal(Primitive::Int),
            Kind::Generic
            | Kind::Slice
            | Kind::Map
            | Kind::Channel
            | Kind::FunctionType
            | Kind::Struct
            | Kind::Interface
                if parts.next().is_some() =>
            {
                self.written_type(node, Role::Type)
            }
            _ => return self.statement(node).and(None),
        })
    }

    fn statement(&mut self, node: Syntax<'t>) -> Option<()> {
        match node.kind() {
            Kind::Package => self.package(node)?,
            Kind::Import => self.import(node)?,
            Kind::Function => self.function(node)?,
            Kind::TypeSpec | Kind::TypeAlias => self.type_spec(node)?,
            Kind::ValueDeclaration => self.values(node),
            Kind::Scope | Kind::TypeSwitch => {
                let mark = self.locals.mark();
                if node.kind() == Kind::Scope {
                    self.visit_children(node)
                } else {
                    self.type_switch(node)
                }
                self.locals.restore(mark);
            }
            Kind::Define | Kind::Range => {
                let (left, right) = (node.field(Field::Left), node.field(Field::Right)?);
                let names = || left.into_iter().flat_map(Syntax::children);
                let values = match node.kind() {
                    Kind::Range => {
                        let source = self.visit(right);
                        [Protocol::Keys, Protocol::Iterate]
                            .into_iter()
                            .map(|protocol| self.facts.add(Expr::Protocol(protocol, source)))
                            .collect()
                    }
                    _ => self.assigned(Some(right), names().count()),
                };
                if !left?.text_until(right).starts_with(":=") {
                    self.visit_children(left?);
                    return Some(());
                }
                names().zip(values).for_each(|(name, value)| self.bind(name, value));
            }
            _ => self.visit_children(node),
        }
        Some(())
    }

    /// Walks `right`, and returns what it gives each of `count` names.
    pub(super) fn assigned(&mut self, right: Option<Syntax<'t>>, count: usize) -> Exprs {
        let is_list = right.is_some_and(|right| right.kind() == Kind::Other);
        let written =
            right.into_iter().flat_map(Syntax::children).filter(|_| is_list).chain(right.filter(|_| !is_list));
        let values: Exprs = written.map(|value| self.visit(value)).collect();
        (0..count)
            .map(|position| match values[..] {
                [several] if count > 1 => self.facts.add(Expr::Part(several, position as u32)),
                _ => values.get(position).copied().unwrap_or_default(),
            })
            .collect()
    }

    fn type_switch(&mut self, node: Syntax<'t>) {
        let (alias, mut subject) = (node.items(Field::Alias).next(), ExprId::UNKNOWN);
        for part in node.children().filter(|part| part.role() != Field::Alias) {
            let mark = self.locals.mark();
            if part.role() == Field::Value {
                subject = self.visit(part);
            } else if !matches!(part.kind(), Kind::TypeCase | Kind::Scope) {
                self.visit(part);
            } else {
                let types: Exprs = part.fields(Field::Type).map(|ty| self.written_type(ty, Role::Type)).collect();
                let value = if let [only] = types[..] { self.facts.instance(only) } else { subject };
                alias.inspect(|&alias| self.bind(alias, value));
                part.child(Kind::Statements).map(|body| self.visit(body));
                self.locals.restore(mark);
            }
        }
    }

    /// The `{..}` of a composite literal that gives `value`. Those inside it leave their types out.
    fn elements(&mut self, list: Syntax<'t>, value: ExprId, is_map: bool) {
        for element in list.children() {
            let (key, item) = match element.kind() {
                Kind::Keyed => {
                    (element.first().and_then(Syntax::first), element.children().last().and_then(Syntax::first))
                }
                _ => (None, element.first()),
            };
            match key {
                Some(name) if name.kind() == Kind::Name && !is_map => {
                    let field = self.facts.member(value, name.text(), Access::Dot);
                    self.facts.site(Role::Value, field, name.line());
                }
                key => _ = key.map(|key| self.visit(key)),
            }
            match item {
                Some(inner) if inner.kind() == Kind::Elements => {
                    let item = self.facts.add(Expr::Protocol(Protocol::Iterate, value));
                    self.elements(inner, item, false);
                }
                item => _ = item.map(|item| self.visit(item)),
            }
        }
    }

    fn call(&mut self, node: Syntax<'t>, function: Syntax<'t>) -> Option<ExprId> {
        let is_builtin = matches!(function.text(), "make" | "new" | "append")
            && self.locals.get(self.facts.name(function.text())).is_none();
        let mut callee = if is_builtin { ExprId::UNKNOWN } else { self.reference(function) };
        let types: Exprs = node.items(Field::TypeArguments).map(|ty| self.written_type(ty, Role::Type)).collect();
        if !types.is_empty() {
            callee = self.facts.apply(callee, &types);
        }
        let arguments: Exprs = node.items(Field::Arguments).map(|argument| self.visit(argument)).collect();
        let named = if function.kind() == Kind::Index { function.first()? } else { function };
        Some(match function.text() {
            "append" if is_builtin => *arguments.first()?,
            _ if is_builtin => self.facts.instance(*arguments.first()?),
            _ => self.facts.call(callee, &arguments, named.field(Field::Name).unwrap_or(named).line()),
        })
    }
}
