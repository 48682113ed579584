//! Paths, written types and type parameters.

use super::{Exprs, Extractor, Kind, Syntax};
use crate::{
    extract::Field,
    facts::{Access, DeclKind, Expr, ExprId, Flags, ListId, Role},
};

/// The name that a type or path is known by: `C` for `&a::b::C<T>`.
pub(super) fn simple_name(node: Syntax<'_>) -> &str {
    match node.kind() {
        Kind::Path | Kind::SameType => node.children().last().map_or("", simple_name),
        Kind::Generic => node.first().map_or("", simple_name),
        Kind::ArrayType => "Slice",
        _ => node.text(),
    }
}

fn is_type(node: &Syntax<'_>) -> bool {
    node.kind() != Kind::Ignored
}

/// The bounds of `A + B + 'c`, but for those that give no methods.
fn flatten_bounds<'t>(node: Syntax<'t>, bounds: &mut Vec<Syntax<'t>>) {
    match node.kind() {
        Kind::Bounded => node.children().filter(is_type).for_each(|inner| flatten_bounds(inner, bounds)),
        _ if matches!(node.text(), "Send" | "Sync" | "Sized" | "Copy" | "Unpin") => {}
        _ => bounds.push(node),
    }
}

impl<'t> Extractor<'t> {
    pub(super) fn name(&mut self, text: &str) -> ExprId {
        let name = self.facts.name(text.trim_start_matches("r#"));
        self.locals.get(name).unwrap_or_else(|| self.facts.lookup(name))
    }

    /// A name that stands for a type or module, which no variable hides.
    pub(super) fn type_name(&mut self, text: &str) -> ExprId {
        let name = self.facts.name(text);
        let is_type = text.starts_with(char::is_uppercase);
        self.locals.get(name).filter(|_| is_type).unwrap_or_else(|| self.facts.lookup(name))
    }

    /// The path `node`, below `prefix` if there is one, with no site of its own.
    pub(super) fn path(&mut self, node: Syntax<'t>, prefix: Option<ExprId>) -> ExprId {
        match (node.kind(), node.first(), node.field(Field::Name)) {
            (Kind::Name, ..) => match prefix {
                Some(outer) => self.facts.member(outer, node.text(), Access::Scope),
                None => self.type_name(node.text()),
            },
            (Kind::Path, Some(outer), Some(name)) => {
                let outer = match outer.kind() {
                    _ if outer.role() == Field::Name => self.facts.add(Expr::Global),
                    Kind::Name | Kind::Path
                        if prefix.is_some() || !simple_name(outer).starts_with(char::is_uppercase) =>
                    {
                        self.path(outer, prefix)
                    }
                    _ => self.written_type(outer, Role::Type),
                };
                self.facts.member(outer, name.text(), Access::Scope)
            }
            (Kind::Path, ..) => ExprId::UNKNOWN,
            _ => self.written_type(node, Role::Type),
        }
    }

    pub(super) fn typed_value(&mut self, ty: Syntax<'t>, role: Role) -> ExprId {
        let ty = self.written_type(ty, role);
        self.facts.instance(ty)
    }

    /// The type that `node` writes. The types that it names get sites in `role`.
    pub(super) fn written_type(&mut self, node: Syntax<'t>, role: Role) -> ExprId {
        match (node.kind(), node.children().filter(is_type).last()) {
            (Kind::Name, _) if node.text() == "_" => ExprId::UNKNOWN,
            (Kind::Name | Kind::Path, _) => {
                let ty = self.path(node, None);
                if node.text() == "Self" { ty } else { self.facts.site(role, ty, node.line()) }
            }
            (Kind::Generic, _) => self.applied(node, std::iter::empty(), role),
            (Kind::SameType, Some(inner)) => self.written_type(inner, role),
            (Kind::QualifiedType, Some(implemented)) => {
                self.written_type(implemented, Role::Type);
                node.first().map_or(ExprId::UNKNOWN, |ty| self.written_type(ty, role))
            }
            (Kind::Bounded, _) => {
                let mut bounds = Vec::new();
                flatten_bounds(node, &mut bounds);
                if let [only] = bounds[..] {
                    return self.written_type(only, role);
                }
                let all = self.facts.declare(DeclKind::TypeParameter, "", node.lines(node));
                (self.facts[all].flags, self.facts[all].list) = (Flags::HIDDEN, self.bounds(bounds.into_iter(), role));
                self.facts.add(Expr::Decl(all))
            }
            (Kind::ArrayType, _) => {
                let (element, slice) = (
                    node.first().map_or(ExprId::UNKNOWN, |it| self.written_type(it, role)),
                    self.facts.builtin("Slice"),
                );
                node.children().skip(1).for_each(|length| _ = self.visit(length));
                self.facts.apply(slice, &[element])
            }
            (Kind::TupleType, _) => {
                let items: Exprs = node.children().map(|item| self.written_type(item, role)).collect();
                let items = self.facts.list(&items);
                self.facts.add(Expr::Tuple(items))
            }
            (Kind::FunctionType, _) => {
                let parameters: Exprs = node
                    .items(Field::Parameters)
                    .map(|it| {
                        self.written_type(
                            it.field(Field::Type).filter(|_| it.kind() == Kind::Parameter).unwrap_or(it),
                            role,
                        )
                    })
                    .collect();
                let result = node.field(Field::Type).map_or(ExprId::UNKNOWN, |result| self.written_type(result, role));
                let parameters = self.facts.list(&parameters);
                self.facts.add(Expr::Signature(parameters, result))
            }
            _ => ExprId::UNKNOWN,
        }
    }

    /// `node` with its type arguments, and with the `associated` types of an implementation given by name.
    pub(super) fn applied(
        &mut self,
        node: Syntax<'t>,
        associated: impl Iterator<Item = Syntax<'t>>,
        role: Role,
    ) -> ExprId {
        let generic = if node.kind() == Kind::Generic { node.first().unwrap_or(node) } else { node };
        let generic = if generic.kind() == Kind::Generic { ExprId::UNKNOWN } else { self.written_type(generic, role) };
        let written = node.items(Field::TypeArguments).chain(associated);
        let arguments = self.type_arguments(written, if role == Role::Base { Role::Type } else { role });
        if arguments.is_empty() { generic } else { self.facts.apply(generic, &arguments) }
    }

    pub(super) fn type_arguments(&mut self, written: impl Iterator<Item = Syntax<'t>>, role: Role) -> Exprs {
        let argument =
            |argument: Syntax<'t>| match (argument.kind(), argument.field(Field::Name), argument.field(Field::Type)) {
                (Kind::TypeBinding | Kind::Alias, Some(name), Some(ty)) => {
                    let (name, ty) = (self.facts.name(name.text()), self.written_type(ty, role));
                    self.facts.add(Expr::Keyword(name, ty))
                }
                _ => self.written_type(argument, role),
            };
        written.filter(is_type).map(argument).collect()
    }

    pub(super) fn bounds(&mut self, written: impl Iterator<Item = Syntax<'t>>, role: Role) -> ListId {
        let mut bounds = Vec::new();
        written.filter(is_type).for_each(|bound| flatten_bounds(bound, &mut bounds));
        let bounds: Exprs = bounds.into_iter().map(|bound| self.written_type(bound, role)).collect();
        self.facts.list(&bounds)
    }

    /// Declares and binds the type parameters of `item`. One that is bound by `Fn(..)` stands for that signature.
    pub(super) fn type_parameters(&mut self, item: Syntax<'t>) -> Exprs {
        let written = item.items(Field::TypeParameters).filter(|parameter| parameter.kind() == Kind::TypeParameter);
        let named: Vec<_> = written.filter_map(|parameter| Some((parameter, parameter.field(Field::Name)?))).collect();
        let declare = |&(_, name): &(_, Syntax<'t>)| {
            let decl = self.facts.declare(DeclKind::TypeParameter, name.text(), name.lines(name));
            self.facts[decl].flags = Flags::HIDDEN;
            let itself = self.facts.add(Expr::Decl(decl));
            self.locals.bind(self.facts[decl].name, itself);
            (decl, itself)
        };
        let declared: Vec<_> = named.iter().map(declare).collect();
        let predicates = || item.child(Kind::Where).into_iter().flat_map(Syntax::children);
        for (&(parameter, name), &(decl, _)) in named.iter().zip(&declared) {
            let later =
                predicates().filter(|predicate| predicate.first().is_some_and(|left| left.text() == name.text()));
            let bounds =
                || [parameter].into_iter().chain(later.clone()).flat_map(|bounded| bounded.items(Field::Bounds));
            self.facts[decl].list = self.bounds(bounds(), Role::Type);
            self.facts[decl].value =
                parameter.field(Field::Value).map_or(ExprId::UNKNOWN, |default| self.written_type(default, Role::Type));
            let callable =
                bounds().find(|bound| bound.kind() == Kind::FunctionType).filter(|_| item.kind() == Kind::Function);
            if let Some(signature) = callable.map(|callable| self.written_type(callable, Role::Type)) {
                self.locals.bind(self.facts[decl].name, signature);
            }
        }
        declared.into_iter().map(|(_, itself)| itself).collect()
    }
}
