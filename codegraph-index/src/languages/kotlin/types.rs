//! Written types, as the JVM's where Kotlin's stand for those.

use super::{Exprs, Extractor, Kind, Syntax, word};
use crate::facts::{Access, DeclKind, Expr, ExprId, Primitive, Role};

/// The first child of `node` that is a type.
pub(super) fn type_in(node: Syntax<'_>) -> Option<Syntax<'_>> {
    node.children().find(|&child| is_type(child))
}

fn is_type(node: Syntax<'_>) -> bool {
    matches!(node.kind(), Kind::UserType | Kind::NullableType | Kind::WrappedType | Kind::FunctionType)
}

fn primitive(name: &str) -> Option<Primitive> {
    Some(match name {
        "Unit" => Primitive::Void,
        "Boolean" => Primitive::Bool,
        "Byte" => Primitive::Byte,
        "Char" => Primitive::Char,
        "Short" => Primitive::Short,
        "Int" => Primitive::Int,
        "Long" => Primitive::Long,
        "Float" => Primitive::Float,
        "Double" => Primitive::Double,
        _ => return None,
    })
}

impl<'t> Extractor<'t> {
    pub(super) fn typed_value(&mut self, written: Syntax<'t>, role: Role) -> ExprId {
        let ty = self.written_type(written, role);
        self.facts.instance(ty)
    }

    /// The type that `node` writes. The types that it names get sites in `role`.
    pub(super) fn written_type(&mut self, node: Syntax<'t>, role: Role) -> ExprId {
        match (node.kind(), type_in(node)) {
            (Kind::UserType, _) => self.user_type(node, role).unwrap_or_default(),
            // One that may be null is boxed, which its alias in the prelude is.
            (Kind::NullableType, Some(inner)) if primitive(inner.text()).is_some() => self.type_name(inner.text()),
            (Kind::FunctionType, _) => {
                let receiver = node.child(Kind::Receiver).and_then(type_in).map(|ty| self.written_type(ty, role));
                let mut types = Exprs::from_iter(receiver.map(|ty| self.facts.add(Expr::Pointer(ty))));
                let parameters = node.child(Kind::FunctionTypeParameters).into_iter().flat_map(Syntax::children);
                let parameters = parameters.filter(|&it| is_type(it) || it.kind() == Kind::Parameter);
                types.extend(parameters.map(|parameter| self.written_type(parameter, role)));
                let result = type_in(node).map_or(ExprId::UNKNOWN, |result| self.written_type(result, role));
                let types = self.facts.list(&types);
                self.facts.add(Expr::Signature(types, result))
            }
            (_, Some(inner)) => self.written_type(inner, role),
            _ => ExprId::UNKNOWN,
        }
    }

    /// The type with this simple name.
    pub(super) fn type_name(&mut self, name: &str) -> ExprId {
        let name = self.facts.name(name);
        let is_parameter = |&local: &ExprId| matches!(self.facts.expr(local), Expr::Decl(it) if self.facts[it].kind() == DeclKind::TypeParameter);
        self.locals.get(name).filter(is_parameter).unwrap_or_else(|| self.facts.lookup(name))
    }

    fn user_type(&mut self, node: Syntax<'t>, role: Role) -> Option<ExprId> {
        let name = word(node.first()?);
        let element = match (name, node.child(Kind::TypeArguments)) {
            ("Nothing", _) => return None,
            ("Array", Some(list)) => Some(self.type_arguments(list, role).first().copied()?),
            _ if let Some(primitive) = primitive(node.text()) => {
                return Some(self.facts.add(Expr::Primitive(primitive)));
            }
            _ => name.strip_suffix("Array").and_then(primitive).map(|it| self.facts.add(Expr::Primitive(it))),
        };
        if let Some(element) = element {
            return Some(self.facts.add(Expr::Array(element)));
        }
        let mut ty = self.type_name(name);
        for part in node.children().skip(1) {
            ty = match part.kind() {
                Kind::TypeArguments => self.with_type_arguments(ty, Some(part), role),
                _ => self.facts.member(ty, word(part), Access::Dot),
            };
        }
        Some(self.facts.site(role, ty, node.line()))
    }

    fn type_arguments(&mut self, list: Syntax<'t>, role: Role) -> Exprs {
        let role = if role == Role::Base { Role::Type } else { role };
        let argument = |written| {
            type_in(written).map(|ty| self.written_type(ty, role)).unwrap_or_else(|| self.facts.builtin("Object"))
        };
        list.children().map(argument).collect()
    }

    /// `generic` with the type arguments in `list`, if there is one.
    pub(super) fn with_type_arguments(&mut self, generic: ExprId, list: Option<Syntax<'t>>, role: Role) -> ExprId {
        let Some(list) = list else { return generic };
        let arguments = self.type_arguments(list, role);
        self.facts.apply(generic, &arguments)
    }
}
