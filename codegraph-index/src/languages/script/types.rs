//! Written types.

use super::{Exprs, Extractor, Kind, Syntax, declarations::key_text};
use crate::{
    extract::Field,
    facts::{Access, DeclKind, Expr, ExprId, Flags, Primitive, Role},
};

impl<'t> Extractor<'t> {
    /// A name that stands for a type, which a variable of that name does not hide.
    pub(super) fn type_name(&mut self, text: &str) -> ExprId {
        match text {
            "string" => self.facts.builtin("String"),
            "number" => self.facts.builtin("Number"),
            "boolean" => self.facts.builtin("Boolean"),
            "void" | "undefined" | "null" | "never" => self.facts.literal(Primitive::Null),
            "any" | "unknown" | "object" | "symbol" | "bigint" | "*" => ExprId::UNKNOWN,
            _ => {
                let named = self.name(text);
                let name = self.facts.name(text);
                if matches!(self.facts.expr(named), Expr::Local(_)) && !self.reads_jsdoc {
                    self.facts.lookup(name)
                } else {
                    named
                }
            }
        }
    }

    fn types(&mut self, node: Syntax<'t>, role: Role) -> Exprs {
        let mut types = Exprs::new();
        for part in node.children() {
            // `A | B | C` nests to the left.
            if part.kind() == node.kind() && node.kind() != Kind::TupleType {
                types.extend(self.types(part, role));
            } else {
                let is_labelled = matches!(part.kind(), Kind::Parameter | Kind::OptionalParameter);
                types.push(self.written_type(part.field(Field::Type).filter(|_| is_labelled).unwrap_or(part), role));
            }
        }
        types
    }

    pub(super) fn written_type(&mut self, node: Syntax<'t>, role: Role) -> ExprId {
        self.try_type(node, role).unwrap_or_default()
    }

    /// The type that `node` writes. The types that it names get sites in `role`.
    fn try_type(&mut self, node: Syntax<'t>, role: Role) -> Option<ExprId> {
        let (mut parts, inner_role) = (
            node.children().filter(|part| part.kind() != Kind::Readonly),
            if role == Role::Base { Role::Type } else { role },
        );
        Some(match node.kind() {
            Kind::Predefined => self.type_name(node.text()),
            Kind::Name | Kind::Member => {
                let ty = self.type_path(node);
                self.facts.site(role, ty, node.line())
            }
            Kind::SameType => self.written_type(parts.next()?, role),
            Kind::GenericType => {
                let generic = self.written_type(parts.next()?, role);
                self.with_type_arguments(generic, node, inner_role)
            }
            Kind::ArrayType => {
                let (element, array) = (self.written_type(parts.next()?, inner_role), self.facts.builtin("Array"));
                self.facts.apply(array, &[element])
            }
            Kind::TupleType => {
                let items = self.types(node, inner_role);
                let items = self.facts.list(&items);
                self.facts.add(Expr::Tuple(items))
            }
            Kind::UnionType => {
                let members = self.types(node, inner_role);
                self.facts.either(&members)
            }
            Kind::ConditionalType => {
                let types: Exprs = parts.map(|part| self.written_type(part, inner_role)).collect();
                self.facts.either(types.get(2..)?)
            }
            Kind::IntersectionType => {
                let members = self.types(node, inner_role);
                let all = self.anonymous(DeclKind::TypeParameter, node, &members);
                self.facts.add(Expr::Decl(all))
            }
            Kind::FunctionType => {
                let mark = self.locals.mark();
                self.type_parameters(node);
                let written = node
                    .items(Field::Parameters)
                    .filter(|parameter| parameter.first().is_none_or(|name| name.kind() != Kind::This));
                let parameters: Exprs = written
                    .map(|it| it.field(Field::Type).map_or(ExprId::UNKNOWN, |ty| self.written_type(ty, inner_role)))
                    .collect();
                let (parameters, result) =
                    (self.facts.list(&parameters), node.field(Field::Type).map(|ty| self.written_type(ty, inner_role)));
                self.locals.restore(mark);
                self.facts.add(Expr::Signature(parameters, result.unwrap_or_default()))
            }
            Kind::ObjectType => self.object_type(node),
            Kind::LookupType => {
                let (object, key) = (self.written_type(parts.next()?, inner_role), parts.next()?);
                let object = self.facts.instance(object);
                let member = match key.first().filter(|key| key.kind() == Kind::String) {
                    Some(key) => self.facts.member(object, key_text(key), Access::Dot),
                    None => self.facts.add(Expr::Index(object, ExprId::UNKNOWN)),
                };
                self.facts.add(Expr::TypeOf(member))
            }
            Kind::TypeQuery | Kind::LiteralType => {
                let value = self.visit(parts.next()?);
                self.facts.add(Expr::TypeOf(value))
            }
            Kind::Predicate => {
                let (guard, tested) = (self.facts.builtin("_Guard"), self.written_type(parts.last()?, inner_role));
                self.facts.apply(guard, &[tested])
            }
            Kind::ThisType => {
                let receiver = self.facts.add(Expr::This(self.body.class?));
                self.facts.add(Expr::TypeOf(receiver))
            }
            _ => return parts.map(|part| self.written_type(part, inner_role)).last().and(None),
        })
    }

    fn type_path(&mut self, node: Syntax<'t>) -> ExprId {
        match (node.kind(), node.first(), node.children().last()) {
            (Kind::Member, Some(outer), Some(name)) => {
                let outer = self.type_path(outer);
                self.facts.member(outer, name.text(), Access::Dot)
            }
            (Kind::Name, ..) => self.type_name(node.text()),
            _ => self.visit(node),
        }
    }

    /// `generic` with the type arguments of `node`, if it has any.
    pub(super) fn with_type_arguments(&mut self, generic: ExprId, node: Syntax<'t>, role: Role) -> ExprId {
        let arguments: Exprs =
            node.items(Field::TypeArguments).map(|argument| self.written_type(argument, role)).collect();
        if arguments.is_empty() { generic } else { self.facts.apply(generic, &arguments) }
    }

    /// Declares and binds the type parameters of `node`.
    pub(super) fn type_parameters(&mut self, node: Syntax<'t>) -> Exprs {
        let (mut generics, mut declared) = (Exprs::new(), Vec::new());
        for parameter in node.items(Field::TypeParameters) {
            let Some(name) = parameter.field(Field::Name) else { continue };
            let decl = self.facts.declare(DeclKind::TypeParameter, name.text(), name.lines(name));
            self.facts[decl].flags = Flags::HIDDEN;
            generics.push(self.facts.add(Expr::Decl(decl)));
            self.locals.bind(self.facts[decl].name, generics[generics.len() - 1]);
            declared.push((decl, parameter));
        }
        for (decl, parameter) in declared {
            let bound: Exprs =
                parameter.field(Field::Bounds).map(|bound| self.written_type(bound, Role::Type)).into_iter().collect();
            let default = parameter.field(Field::Value).map(|default| self.written_type(default, Role::Type));
            (self.facts[decl].list, self.facts[decl].value) = (self.facts.list(&bound), default.unwrap_or_default());
        }
        generics
    }
}
