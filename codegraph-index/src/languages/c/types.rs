//! Names, written types and declarators.

use std::borrow::Cow;

use super::{Exprs, Extractor, Kind, Syntax};
use crate::{
    extract::Field,
    facts::{Access, Expr, ExprId, Passing, Primitive, Role},
};

/// What a declarator makes of the type before it.
#[derive(Clone, Copy)]
pub(super) struct Declared<'t> {
    pub name: Option<Syntax<'t>>,
    /// For a function, its result.
    pub ty: ExprId,
    pub passing: Passing,
}

pub(super) fn has_word(node: Syntax<'_>, kind: Kind, word: &str) -> bool {
    node.children().any(|child| child.kind() == kind && child.text() == word)
}

/// The declarator inside `node`, or nothing if `node` is a name or the last one.
fn inner(node: Syntax<'_>) -> Option<Syntax<'_>> {
    match node.kind() {
        Kind::ReferenceDeclarator | Kind::WrappedDeclarator => {
            node.children().find(|child| !matches!(child.kind(), Kind::Other | Kind::Ellipsis | Kind::Ignored))
        }
        Kind::InitDeclarator | Kind::PointerDeclarator | Kind::ArrayDeclarator | Kind::FunctionDeclarator => {
            node.field(Field::Declarator)
        }
        _ => None,
    }
}

fn is_name(node: Syntax<'_>) -> bool {
    matches!(
        node.kind(),
        Kind::Name
            | Kind::Primitive
            | Kind::OperatorName
            | Kind::Conversion
            | Kind::Qualified
            | Kind::Applied
            | Kind::Bindings
    )
}

/// The name that `declarator` declares, and its function declarator if it declares a function.
pub(super) fn name_of(declarator: Syntax<'_>) -> Option<(Syntax<'_>, Option<Syntax<'_>>)> {
    let (mut node, mut function) = (declarator, None);
    while !is_name(node) {
        match node.kind() {
            Kind::FunctionDeclarator => function = Some(node),
            Kind::WrappedDeclarator => {}
            _ => function = None,
        }
        node = inner(node)?;
    }
    let conversion = Some(last_part(node)).filter(|last| last.kind() == Kind::Conversion);
    let abstract_function =
        std::iter::successors(conversion.and_then(|it| it.field(Field::Declarator)), |&it| inner(it));
    Some((node, function.or_else(|| abstract_function.filter(|it| it.kind() == Kind::FunctionDeclarator).last())))
}

/// The `c` of `a::b::c<T>`.
pub(super) fn last_part(name: Syntax<'_>) -> Syntax<'_> {
    match name.kind() {
        Kind::Qualified | Kind::Applied => name.fields(Field::Name).last().map_or(name, last_part),
        Kind::Dependent => name.first().map_or(name, last_part),
        _ => name,
    }
}

/// The spelling by which the simple `name` is looked up.
pub(super) fn spelling(name: Syntax<'_>) -> Cow<'_, str> {
    match name.kind() {
        Kind::OperatorName if !name.text().contains(['n', 'd']) => {
            name.text().split_ascii_whitespace().collect::<String>().into()
        }
        Kind::Conversion => "operator conversion".into(),
        _ => name.text().into(),
    }
}

fn primitive(text: &str) -> Primitive {
    let has = |wanted: &str| text.split_ascii_whitespace().any(|word| word == wanted);
    match text {
        "void" => Primitive::Void,
        "bool" | "_Bool" => Primitive::Bool,
        "nullptr_t" => Primitive::Null,
        "float" => Primitive::Float,
        "char" | "char8_t" => Primitive::Char,
        "int8_t" | "uint8_t" => Primitive::Byte,
        "int16_t" | "uint16_t" | "char16_t" => Primitive::Short,
        "int" | "int32_t" => Primitive::Int,
        "uint32_t" | "char32_t" => Primitive::Unsigned,
        "int64_t" | "ssize_t" | "ptrdiff_t" | "intptr_t" => Primitive::Long,
        "uint64_t" | "size_t" | "uintptr_t" => Primitive::UnsignedLong,
        _ if has("double") => Primitive::Double,
        _ if has("char") => Primitive::Byte,
        _ if has("short") => Primitive::Short,
        _ if has("long") && has("unsigned") => Primitive::UnsignedLong,
        _ if has("long") => Primitive::Long,
        _ if has("unsigned") => Primitive::Unsigned,
        _ => Primitive::Int,
    }
}

impl<'t> Extractor<'t> {
    /// The possibly qualified name `node`, inside `scope` if one stands before it. It gets no site of its own.
    pub(super) fn name(&mut self, node: Syntax<'t>, scope: Option<(ExprId, Access)>, role: Role) -> ExprId {
        match node.kind() {
            Kind::Qualified | Kind::NestedNamespace => {
                let outer = self.qualifier_part(node, scope, role);
                node.children().last().map_or(outer, |rest| self.name(rest, Some((outer, Access::Scope)), role))
            }
            Kind::Applied => {
                let generic = node.field(Field::Name).map_or(ExprId::UNKNOWN, |name| self.name(name, scope, role));
                let role = if role == Role::Parameter || role == Role::Result { role } else { Role::Type };
                let arguments: Exprs =
                    node.items(Field::Arguments).map(|argument| self.written_type(argument, role)).collect();
                self.facts.apply(generic, &arguments)
            }
            Kind::Dependent => node.first().map_or(ExprId::UNKNOWN, |inner| self.name(inner, scope, role)),
            Kind::Name | Kind::OperatorName | Kind::Conversion | Kind::Primitive => {
                let name = self.facts.name(&spelling(node));
                match scope {
                    Some((object, access)) => self.facts.add(Expr::Member(object, name, access)),
                    // A local variable may be named like a type or namespace.
                    None => (self
                        .locals
                        .get(name)
                        .filter(|&local| role == Role::Value || matches!(self.facts.expr(local), Expr::Decl(_))))
                    .unwrap_or_else(|| self.facts.lookup(name)),
                }
            }
            _ => self.written_type(node, role),
        }
    }

    /// What stands before the first `::` of `node`. In `object.Base::name`, that is looked up on its own.
    fn qualifier_part(&mut self, node: Syntax<'t>, scope: Option<(ExprId, Access)>, role: Role) -> ExprId {
        let Some(outer) = node.first().filter(|_| node.children().nth(1).is_some()) else {
            return self.facts.add(Expr::Global);
        };
        let outer_name = self.name(
            outer,
            scope.filter(|&(_, access)| access == Access::Scope),
            if role == Role::Value { Role::Type } else { role },
        );
        self.facts.site(Role::Type, outer_name, outer.line())
    }

    /// The `a::b` of `a::b::c`; unknown if `name` is not qualified.
    pub(super) fn qualifier(&mut self, mut name: Syntax<'t>) -> ExprId {
        let mut scope = None;
        while let Some(rest) = name.children().last().filter(|_| name.kind() == Kind::Qualified) {
            (scope, name) = (Some((self.qualifier_part(name, scope, Role::Type), Access::Scope)), rest);
        }
        scope.map_or(ExprId::UNKNOWN, |(qualifier, _)| qualifier)
    }

    /// The type that `node` writes. The types that it names get sites in `role`.
    pub(super) fn written_type(&mut self, node: Syntax<'t>, role: Role) -> ExprId {
        match node.kind() {
            Kind::Name | Kind::Qualified | Kind::Applied | Kind::Dependent => {
                let ty = self.name(node, None, role);
                self.facts.site(role, ty, node.line())
            }
            Kind::Primitive | Kind::Sized => self.facts.add(Expr::Primitive(primitive(node.text()))),
            Kind::Class | Kind::Struct | Kind::Enum => self.class(node, None, role),
            Kind::TypeDescriptor => {
                let base = self.base_type(node, None, role);
                node.field(Field::Declarator).map_or(base, |declarator| self.declared(declarator, base, false).ty)
            }
            Kind::MacroType if let Some(inside) = node.field(Field::Type) => self.written_type(inside, role),
            Kind::Auto => ExprId::UNKNOWN,
            Kind::Decltype if let Some(value) = node.first() => {
                let value = self.visit(value);
                self.facts.add(Expr::TypeOf(value))
            }
            _ => {
                self.visit(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// The type that the specifiers of a declaration write. `defined` is that type if the declaration defines it.
    pub(super) fn base_type(&mut self, node: Syntax<'t>, defined: Option<ExprId>, role: Role) -> ExprId {
        let ty = defined.or_else(|| Some(self.written_type(node.field(Field::Type)?, role))).unwrap_or_default();
        self.with_const(ty, node)
    }

    fn with_const(&mut self, ty: ExprId, node: Syntax<'t>) -> ExprId {
        let is_const = self.is_cpp && ty != ExprId::UNKNOWN && has_word(node, Kind::Qualifier, "const");
        if is_const { self.facts.add(Expr::Const(ty)) } else { ty }
    }

    /// Applies `declarator` to `base`. With `is_function`, the last parameter list is the caller's to read.
    pub(super) fn declared(&mut self, declarator: Syntax<'t>, base: ExprId, is_function: bool) -> Declared<'t> {
        let own = name_of(declarator).and_then(|(_, function)| function).filter(|_| is_function).map(Syntax::end);
        let mut declared = Declared { name: None, ty: base, passing: Passing::empty() };
        for node in std::iter::successors(Some(declarator), |&node| inner(node)) {
            match node.kind() {
                Kind::PointerDeclarator => {
                    let pointer = self.facts.add(Expr::Pointer(declared.ty));
                    declared.ty = self.with_const(pointer, node);
                }
                Kind::ReferenceDeclarator => {
                    declared.passing =
                        if node.text().starts_with("&&") { Passing::TEMPORARY } else { Passing::REFERENCE };
                }
                Kind::ArrayDeclarator => {
                    node.children()
                        .filter(|part| part.role() != Field::Declarator)
                        .for_each(|size| _ = self.visit(size));
                    declared.ty = self.facts.add(Expr::Array(declared.ty));
                }
                Kind::FunctionDeclarator if Some(node.end()) != own => {
                    let parameters =
                        node.items(Field::Parameters).map(|parameter| self.parameter(parameter, Role::Type).ty);
                    let parameters: Exprs = parameters.collect();
                    let parameters = self.facts.list(&parameters);
                    declared.ty = self.facts.add(Expr::Signature(parameters, declared.ty));
                }
                _ => declared.name = Some(node).filter(|&node| is_name(node)),
            }
        }
        declared
    }

    pub(super) fn parameter(&mut self, node: Syntax<'t>, role: Role) -> Declared<'t> {
        let base = self.base_type(node, None, role);
        let bare = Declared { name: None, ty: base, passing: Passing::empty() };
        let mut declared =
            node.field(Field::Declarator).map_or(bare, |declarator| self.declared(declarator, base, false));
        node.field(Field::Value).map(|default| self.visit(default));
        declared.passing |= match node.kind() {
            Kind::OptionalParameter => Passing::OPTIONAL,
            Kind::VariadicParameter | Kind::Ellipsis => Passing::VARIADIC,
            _ => Passing::empty(),
        };
        declared
    }
}
