//! Written types, in annotations and in the strings that stand for them.

use super::{Exprs, Extractor, Kind, Syntax};
use crate::facts::{Access, Expr, ExprId, Primitive, Role};

/// A type in a string that nests deeper than this is not read.
const MAX_QUOTED_DEPTH: u32 = 16;

/// The last name that `node` spells: `c` for `a.b.c`, `c(x)` and `c[x]`.
pub(super) fn last_name(node: Syntax<'_>) -> &str {
    match node.kind() {
        Kind::Attribute => node.children().last().map_or("", Syntax::text),
        Kind::Call | Kind::Subscript | Kind::GenericType | Kind::Wrapper => node.first().map_or("", last_name),
        _ => node.text(),
    }
}

impl<'t> Extractor<'t> {
    /// The type that `node` writes. The types that it names get sites in `role`.
    pub(super) fn annotation(&mut self, node: Syntax<'t>, role: Role) -> ExprId {
        let inner_role = if role == Role::Base { Role::Type } else { role };
        match (node.kind(), node.first()) {
            (Kind::Identifier | Kind::Attribute, _) => {
                self.own_type_if(last_name(node) == "Self").unwrap_or_else(|| {
                    let ty = self.reference(node);
                    self.facts.site(role, ty, node.line())
                })
            }
            (Kind::Wrapper, Some(inner)) => self.annotation(inner, role),
            (Kind::Subscript | Kind::GenericType, Some(generic)) => {
                if last_name(generic) == "Literal" {
                    return ExprId::UNKNOWN;
                }
                let generic = self.annotation(generic, role);
                let (list, skipped) = node.child(Kind::TypeArguments).map_or((node, 1), |list| (list, 0));
                let arguments: Exprs =
                    list.children().skip(skipped).map(|argument| self.annotation(argument, inner_role)).collect();
                self.facts.apply(generic, &arguments)
            }
            (Kind::UnionType | Kind::Binary | Kind::Tuple, _) => {
                let members: Exprs = node.children().map(|member| self.annotation(member, role)).collect();
                self.facts.either(&members)
            }
            (Kind::List, _) => {
                let parameters: Exprs = node.children().map(|parameter| self.annotation(parameter, role)).collect();
                self.parameter_list(&parameters)
            }
            (Kind::String, _) => {
                let mut text = node.child(Kind::StringContent).map_or("", Syntax::text);
                self.quoted(&mut text, role, node.line(), 0)
            }
            (Kind::Ellipsis, _) => self.facts.add(Expr::Primitive(Primitive::Void)),
            _ => self.expression(node),
        }
    }

    /// The `[A, B]` of `Callable[[A, B], C]`.
    fn parameter_list(&mut self, parameters: &[ExprId]) -> ExprId {
        let parameters = self.facts.list(parameters);
        self.facts.add(Expr::Signature(parameters, ExprId::UNKNOWN))
    }

    fn own_type_if(&mut self, is_self: bool) -> Option<ExprId> {
        let receiver = self.facts.add(Expr::This(self.body.class.filter(|_| is_self)?));
        Some(self.facts.add(Expr::TypeOf(receiver)))
    }

    /// Reads a type, with any `|`, from the start of `text`.
    fn quoted(&mut self, text: &mut &'t str, role: Role, line: u32, depth: u32) -> ExprId {
        let mut members = Exprs::new();
        while depth < MAX_QUOTED_DEPTH && (members.is_empty() || eat(text, '|')) {
            let mut ty = self.quoted_name(text, role, line);
            if eat(text, '[') {
                let mut arguments = Exprs::new();
                while arguments.is_empty() || eat(text, ',') {
                    arguments.push(self.quoted(text, role, line, depth + 1));
                }
                eat(text, ']');
                ty = if ty == ExprId::UNKNOWN {
                    self.parameter_list(&arguments)
                } else {
                    self.facts.apply(ty, &arguments)
                };
            }
            members.push(ty);
        }
        self.facts.either(&members)
    }

    fn quoted_name(&mut self, text: &mut &'t str, role: Role, line: u32) -> ExprId {
        let start = text.trim_start();
        let (dotted, rest) =
            start.split_at(start.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.').unwrap_or(start.len()));
        *text = rest;
        let mut parts = dotted.split('.');
        let first = match parts.next().unwrap_or_default() {
            "" if dotted.is_empty() => return ExprId::UNKNOWN,
            "" => return self.facts.add(Expr::Primitive(Primitive::Void)),
            "None" => return self.facts.literal(Primitive::Null),
            name => self.own_type_if(name == "Self").unwrap_or_else(|| self.name(name)),
        };
        let ty = parts.fold(first, |outer, name| self.facts.member(outer, name, Access::Dot));
        self.facts.site(role, ty, line)
    }
}

fn eat(text: &mut &str, mark: char) -> bool {
    text.trim_start().strip_prefix(mark).map(|rest| *text = rest).is_some()
}
