//! Statements and expressions.

use super::{
    Exprs, Extractor, Kind, Syntax,
    types::{last_part, name_of},
};
use crate::{
    extract::Field,
    facts::{Access, Expr, ExprId, Primitive, Protocol, Role},
};

fn number_type(text: &str) -> Primitive {
    let is_hex = text.trim_start_matches('-').starts_with("0x") || text.starts_with("0X");
    match (text.contains(['u', 'U']), text.contains(['l', 'L'])) {
        _ if !is_hex && text.ends_with(['f', 'F']) => Primitive::Float,
        _ if !is_hex && text.contains(['.', 'e', 'E']) => Primitive::Double,
        (true, true) => Primitive::UnsignedLong,
        (true, false) => Primitive::Unsigned,
        (false, true) => Primitive::Long,
        (false, false) => Primitive::Int,
    }
}

impl<'t> Extractor<'t> {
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
            Kind::Name | Kind::Qualified | Kind::Applied | Kind::Member => {
                let (value, name) = self.reference(node)?;
                let is_local =
                    node.kind() == Kind::Name && !matches!(self.facts.expr(value), Expr::Name(..) | Expr::Decl(_));
                if is_local { value } else { self.facts.site(Role::Value, value, name.line()) }
            }
            Kind::Call => self.call(parts.next()?, parts.next()?)?,
            Kind::This => {
                let receiver = self.facts.add(Expr::This(self.function.unwrap_or(self.facts.owner)));
                self.facts.add(Expr::AddressOf(receiver))
            }
            Kind::Subscript => {
                let (object, index) = (self.visit(parts.next()?), self.visit(parts.next()?));
                self.facts.add(Expr::Index(object, index))
            }
            Kind::Pointer => {
                let value = self.visit(parts.next()?);
                self.facts.add(if node.text().starts_with('&') {
                    Expr::AddressOf(value)
                } else {
                    Expr::Protocol(Protocol::Dereference, value)
                })
            }
            Kind::Unary => {
                let value = self.visit(parts.next()?);
                if node.text().starts_with('!') { self.facts.literal(Primitive::Bool) } else { value }
            }
            Kind::Binary => {
                let (left, right) = (parts.next()?, parts.next()?);
                let (first, second) = (self.visit(left), self.visit(right));
                let method = match left.text_until(right) {
                    "+" => "operator+",
                    "-" => "operator-",
                    "*" => "operator*",
                    "/" => "operator/",
                    "%" => "operator%",
                    "&" => "operator&",
                    "|" => "operator|",
                    "^" => "operator^",
                    "<<" => "operator<<",
                    ">>" => "operator>>",
                    _ => return Some(self.facts.literal(Primitive::Bool)),
                };
                self.facts.operator(method, first, second)
            }
            Kind::Assignment => (self.visit(parts.next()?), self.visit(parts.next()?)).0,
            Kind::Conditional => {
                let values: Exprs = parts.map(|part| self.visit(part)).collect();
                let is_null = node
                    .field(Field::Consequence)
                    .is_none_or(|first| matches!(first.kind(), Kind::Null | Kind::Number | Kind::String));
                *if is_null { values.last() } else { values.get(1) }?
            }
            Kind::Last => parts.map(|part| self.visit(part)).last()?,
            Kind::Cast => {
                let ty = self.written_type(parts.next()?, Role::Type);
                self.visit(parts.next()?);
                self.facts.instance(ty)
            }
            Kind::CompoundLiteral => {
                let (written, list) = (parts.next()?, parts.next());
                if !self.is_cpp {
                    let (ty, _) = (self.written_type(written, Role::Type), self.visit(list?));
                    return Some(self.facts.instance(ty));
                }
                let ty = self.name(written, None, Role::Type);
                self.construct(ty, list, last_part(written).line())
            }
            Kind::New => self.creation(node)?,
            Kind::Lambda => self.lambda(node),
            Kind::InitialiserPair => return node.field(Field::Value).map(|value| self.visit(value)).and(None),
            Kind::Size => {
                self.visit_children(node);
                self.facts.literal(Primitive::UnsignedLong)
            }
            Kind::Offset => {
                self.written_type(parts.next()?, Role::Type);
                self.facts.literal(Primitive::UnsignedLong)
            }
            Kind::Dependent => {
                let pack = self.visit(parts.next()?);
                self.facts.add(Expr::Spread(pack))
            }
            Kind::Number => self.facts.literal(number_type(node.text())),
            Kind::Character => self.facts.literal(Primitive::Char),
            Kind::Boolean => self.facts.literal(Primitive::Bool),
            Kind::Null => self.facts.literal(Primitive::Null),
            Kind::String => {
                parts.filter(|part| part.kind() == Kind::Name).for_each(|constant| _ = self.visit(constant));
                let character = self.facts.add(Expr::Primitive(Primitive::Char));
                let character = self.facts.add(Expr::Const(character));
                let string = self.facts.add(Expr::Pointer(character));
                self.facts.instance(string)
            }
            _ => return self.statement(node).and(None),
        })
    }

    fn statement(&mut self, node: Syntax<'t>) -> Option<()> {
        match node.kind() {
            Kind::Declaration => self.declaration(node)?,
            Kind::Function => self.function_definition(node)?,
            Kind::Namespace => self.namespace(node)?,
            Kind::Linkage => self.linkage(node)?,
            Kind::Using | Kind::NamespaceAlias => self.using(node)?,
            Kind::Alias => self.alias(node)?,
            Kind::Typedef => self.typedef(node)?,
            Kind::Friend => self.friend(node)?,
            Kind::Class | Kind::Struct | Kind::Enum => _ = self.class_statement(node, true),
            Kind::Enumerator => self.enumerator(node)?,
            Kind::TypeDescriptor => _ = self.written_type(node, Role::Type),
            Kind::Access => self.is_private = node.text() == "private",
            Kind::Ignored => {}
            Kind::Template => {
                self.templates.push(node);
                node.children()
                    .filter(|child| child.role() != Field::Parameters)
                    .for_each(|child| _ = self.visit(child));
                self.templates.clear();
            }
            Kind::Scope | Kind::RangeFor | Kind::Catch => {
                let (mark, scope) = (self.locals.mark(), self.facts.scope);
                match node.kind() {
                    Kind::RangeFor => _ = self.range_for(node),
                    Kind::Catch => {
                        self.bind_parameters(node, Role::Type);
                        node.field(Field::Body).map(|body| self.visit(body));
                    }
                    _ => self.visit_children(node),
                }
                self.locals.restore(mark);
                self.facts.scope = scope;
            }
            Kind::Return => {
                let value = self.visit(node.first()?);
                self.returned.get_or_insert(value);
            }
            _ => self.visit_children(node),
        }
        Some(())
    }

    fn range_for(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        node.first().filter(|first| first.kind() == Kind::Other).map(|initialiser| self.visit(initialiser));
        let (source, base) = (self.visit(node.field(Field::Right)?), self.base_type(node, None, Role::Type));
        let declared = self.declared(node.field(Field::Declarator)?, base, false);
        let element = if base == ExprId::UNKNOWN {
            let element = self.facts.add(Expr::Protocol(Protocol::Iterate, source));
            self.deduced(node, element)
        } else {
            self.facts.instance(declared.ty)
        };
        declared.name.inspect(|&name| self.bind_pattern(name, element));
        Some(self.visit(node.field(Field::Body)?))
    }

    /// A name or member with no site of its own, and the simple name that it ends in.
    fn reference(&mut self, node: Syntax<'t>) -> Option<(ExprId, Syntax<'t>)> {
        if node.kind() != Kind::Member {
            return Some((self.name(node, None, Role::Value), last_part(node)));
        }
        let (written, name) = (node.first()?, node.field(Field::Name)?);
        let (object, access) =
            (self.visit(written), if written.text_until(name) == "->" { Access::Arrow } else { Access::Dot });
        Some((self.name(name, Some((object, access)), Role::Value), last_part(name)))
    }

    fn call(&mut self, function: Syntax<'t>, list: Syntax<'t>) -> Option<ExprId> {
        let is_cast = function.kind() == Kind::Applied
            && matches!(last_part(function).text(), "static_cast" | "dynamic_cast" | "reinterpret_cast" | "const_cast");
        if is_cast || function.kind() == Kind::Primitive {
            let ty = self
                .written_type(if is_cast { function.items(Field::Arguments).next()? } else { function }, Role::Type);
            self.visit_children(list);
            return Some(self.facts.instance(ty));
        }
        let (callee, name) = match function.kind() {
            Kind::Name | Kind::Qualified | Kind::Applied | Kind::Member => self.reference(function)?,
            _ => (self.visit(function), list),
        };
        let arguments: Exprs = list.children().map(|argument| self.visit(argument)).collect();
        Some(self.facts.call(callee, &arguments, name.line()))
    }

    fn creation(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let written = node.field(Field::Type)?;
        node.children()
            .filter(|part| !matches!(part.role(), Field::Type | Field::Arguments))
            .for_each(|part| _ = self.visit(part));
        let ty = if node.child(Kind::NewArray).is_some() || matches!(written.kind(), Kind::Primitive | Kind::Sized) {
            node.field(Field::Arguments).map(|list| self.visit(list));
            self.written_type(written, Role::Type)
        } else {
            let ty = self.name(written, None, Role::Type);
            self.construct(ty, node.field(Field::Arguments), last_part(written).line());
            ty
        };
        let pointer = self.facts.add(Expr::Pointer(ty));
        Some(self.facts.instance(pointer))
    }

    pub(super) fn construct(&mut self, ty: ExprId, list: Option<Syntax<'t>>, line: u32) -> ExprId {
        let arguments: Exprs =
            list.into_iter().flat_map(Syntax::children).map(|argument| self.visit(argument)).collect();
        self.facts.construct(ty, &arguments, line)
    }

    /// An argument such as `a`, `f(a)` or `a[i]` that the parser took for a parameter.
    pub(super) fn misread_argument(&mut self, parameter: Syntax<'t>) -> ExprId {
        let Some(head) = parameter
            .field(Field::Type)
            .filter(|head| matches!(head.kind(), Kind::Name | Kind::Qualified | Kind::Applied))
        else {
            return ExprId::UNKNOWN;
        };
        let Some(declarator) = parameter.field(Field::Declarator) else { return self.visit(head) };
        let arguments: Exprs = match declarator.kind() {
            Kind::FunctionDeclarator => {
                declarator.items(Field::Parameters).map(|inner| self.misread_argument(inner)).collect()
            }
            Kind::WrappedDeclarator => {
                let (name, is_plain) =
                    (name_of(declarator), declarator.first().is_some_and(|inner| inner.kind() == Kind::Name));
                let value = name.map(|(name, _)| self.visit(name));
                [value.filter(|_| is_plain).unwrap_or_default()].into_iter().collect()
            }
            kind => {
                let value = self.visit(head);
                return if kind == Kind::ArrayDeclarator {
                    self.facts.add(Expr::Index(value, ExprId::UNKNOWN))
                } else {
                    value
                };
            }
        };
        let callee = self.name(head, None, Role::Value);
        self.facts.call(callee, &arguments, last_part(head).line())
    }
}
