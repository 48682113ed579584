//! Written types.

use super::{Exprs, Extractor, Kind, Syntax, word};
use crate::{
    extract::Field,
    facts::{Access, DeclKind, Expr, ExprId, Name, NameId, Primitive, Role},
};

/// The library's name for the type with this keyword.
fn builtin_name(keyword: &str) -> &'static str {
    match keyword {
        "bool" => "Boolean",
        "byte" => "Byte",
        "sbyte" => "SByte",
        "char" => "Char",
        "short" => "Int16",
        "ushort" => "UInt16",
        "int" => "Int32",
        "uint" => "UInt32",
        "long" => "Int64",
        "ulong" => "UInt64",
        "nint" => "IntPtr",
        "nuint" => "UIntPtr",
        "float" => "Single",
        "double" => "Double",
        "decimal" => "Decimal",
        "string" => "String",
        _ => "Object",
    }
}

/// The identifier of a name that may have type arguments.
pub(super) fn simple_name(node: Syntax<'_>) -> Syntax<'_> {
    node.first().filter(|_| node.kind() == Kind::GenericName).unwrap_or(node)
}

impl<'t> Extractor<'t> {
    pub(super) fn typed_value(&mut self, written: Syntax<'t>, role: Role) -> ExprId {
        let ty = self.written_type(written, role);
        self.facts.instance(ty)
    }

    /// The type that `node` writes. The types that it names get sites in `role`.
    pub(super) fn written_type(&mut self, node: Syntax<'t>, role: Role) -> ExprId {
        let ty = self.type_name(node, role);
        match node.kind() {
            Kind::Identifier | Kind::GenericName | Kind::QualifiedName | Kind::AliasedName => {
                self.facts.site(role, ty, node.line())
            }
            _ => ty,
        }
    }

    /// Like [`Self::written_type`], but with no site for the outermost name.
    pub(super) fn type_name(&mut self, node: Syntax<'t>, role: Role) -> ExprId {
        self.type_name_with(node, "", role)
    }

    /// The type whose name is the written one, with `suffix` added unless it has that.
    pub(super) fn type_name_with(&mut self, node: Syntax<'t>, suffix: &str, role: Role) -> ExprId {
        let inner = node.field(Field::Type);
        match (node.kind(), inner) {
            (Kind::Identifier, _) if node.text() == "dynamic" => ExprId::UNKNOWN,
            (Kind::Identifier | Kind::GenericName, _) => {
                let name = self.name_with_arity(node, suffix);
                let is_parameter = |&local: &ExprId| matches!(self.facts.expr(local), Expr::Decl(it) if self.facts[it].kind() == DeclKind::TypeParameter);
                let generic = self.locals.get(name).filter(is_parameter).unwrap_or_else(|| self.facts.lookup(name));
                self.with_type_arguments(generic, node, role)
            }
            (Kind::QualifiedName | Kind::AliasedName, _)
                if let Some((outer, last)) = node.first().zip(node.field(Field::Name)) =>
            {
                let outer = if node.kind() == Kind::AliasedName && outer.text() == "global" {
                    self.facts.add(Expr::Global)
                } else {
                    self.type_name(outer, role)
                };
                let name = self.name_with_arity(last, suffix);
                let generic = self.facts.add(Expr::Member(outer, name, Access::Dot));
                self.with_type_arguments(generic, last, role)
            }
            (Kind::PredefinedType, _) if node.text() == "void" => self.facts.add(Expr::Primitive(Primitive::Void)),
            (Kind::PredefinedType, _) => self.facts.builtin(builtin_name(node.text())),
            (Kind::ArrayType | Kind::PointerType | Kind::NullableType | Kind::WrappedType, Some(inner)) => {
                let inner = self.written_type(inner, role);
                node.children().filter(|child| child.role() != Field::Type).for_each(|size| _ = self.visit(size));
                match node.kind() {
                    Kind::ArrayType => self.facts.add(Expr::Array(inner)),
                    Kind::PointerType => self.facts.add(Expr::Pointer(inner)),
                    Kind::NullableType => self.generic_builtin("Nullable", &[inner]),
                    _ => inner,
                }
            }
            (Kind::TupleType, _) => {
                let written = node.children().filter_map(|element| element.field(Field::Type));
                let types: Exprs = written.map(|ty| self.written_type(ty, role)).collect();
                let types = self.facts.list(&types);
                self.facts.add(Expr::Tuple(types))
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// The name of the type that an identifier, with any type arguments, means.
    pub(super) fn name_with_arity(&mut self, node: Syntax<'t>, suffix: &str) -> NameId {
        // `typeof(Map<,>)` has commas alone.
        let arity = node.child(Kind::TypeArguments).map_or(0, |list| match list.children().count() {
            0 => list.text().matches(',').count() + 1,
            count => count,
        });
        let name = word(simple_name(node));
        let completed = (!name.ends_with(suffix)).then(|| format!("{name}{suffix}"));
        self.facts.intern(Name::new(completed.as_deref().unwrap_or(name)).with_arity(arity))
    }

    /// `generic` with the type arguments of the name `node`, if it has any.
    pub(super) fn with_type_arguments(&mut self, generic: ExprId, node: Syntax<'t>, role: Role) -> ExprId {
        let role = if role == Role::Base { Role::Type } else { role };
        let written = node.child(Kind::TypeArguments).into_iter().flat_map(Syntax::children);
        let arguments: Exprs = written.map(|argument| self.written_type(argument, role)).collect();
        if arguments.is_empty() { generic } else { self.facts.apply(generic, &arguments) }
    }

    fn generic_builtin(&mut self, name: &str, arguments: &[ExprId]) -> ExprId {
        let name = self.facts.intern(Name::new(name).with_arity(arguments.len()));
        let generic = self.facts.add(Expr::Builtin(name));
        self.facts.apply(generic, arguments)
    }

    /// An instance of the library's generic `class`, with the types of `contents` as its arguments.
    pub(super) fn container(&mut self, class: &str, contents: &[ExprId]) -> ExprId {
        let types: Exprs = contents.iter().map(|&value| self.facts.add(Expr::TypeOf(value))).collect();
        let ty = self.generic_builtin(class, &types);
        self.facts.instance(ty)
    }
}
