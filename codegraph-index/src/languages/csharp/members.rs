//! Methods, constructors, operators, properties and fields.

use super::{Exprs, Extractor, Kind, Syntax, declarations::header, has_modifier, initial_value, word};
use crate::{
    extract::Field,
    facts::{DeclId, DeclKind, Expr, ExprId, Flags, Passing, Protocol, Role},
};

/// What an indexer is declared as.
pub(super) const INDEXER: &str = "this[]";
/// What the interface is declared as inside a member that implements it explicitly.
pub(super) const IMPLEMENTED: &str = "<interface>";

/// Each parameter of `list` as its node, its type and its name. The parts of one with `params` stand in the list itself.
fn parameter_parts(list: Option<Syntax<'_>>) -> impl Iterator<Item = (Syntax<'_>, Option<Syntax<'_>>, Syntax<'_>)> {
    list.into_iter().flat_map(|list| list.children().map(move |child| (list, child))).filter_map(|(list, child)| {
        let holder = match child.kind() {
            Kind::Parameter => child,
            Kind::Params => list,
            _ => return None,
        };
        let ty = holder.field(Field::Type);
        Some((child, ty, holder.field(Field::Name).or(ty)?))
    })
}

fn is_body(node: &Syntax<'_>) -> bool {
    matches!(node.kind(), Kind::Block | Kind::Arrow | Kind::Accessors | Kind::ConstructorCall)
}

fn reference_modifier(parameter: Syntax<'_>) -> Option<&'static str> {
    ["ref", "out"].into_iter().find(|modifier| has_modifier(parameter, modifier) && !has_modifier(parameter, "this"))
}

pub(super) fn written_types(list: Option<Syntax<'_>>) -> String {
    let written = parameter_parts(list).map(|(node, ty, _)| {
        let modifier = reference_modifier(node).or((node.kind() == Kind::Params).then_some("params"));
        Vec::from_iter(modifier.into_iter().chain(ty.map(Syntax::text))).join(" ")
    });
    Vec::from_iter(written).join(", ")
}

impl<'t> Extractor<'t> {
    /// Binds the parameters in `list` as locals. One that is passed by reference takes a pointer.
    pub(super) fn parameters(&mut self, list: Option<Syntax<'t>>, role: Role) -> Exprs {
        let mut parameters = Exprs::new();
        for (node, ty, name) in parameter_parts(list) {
            let local = ty.map_or(ExprId::UNKNOWN, |ty| self.typed_value(ty, role));
            node.children().filter(|child| child.kind() == Kind::Attributes).for_each(|it| _ = self.visit(it));
            let (value, passing) = match initial_value(node).map(|default| self.expression(default, local)) {
                Some(_) => (local, Passing::OPTIONAL),
                None if node.kind() == Kind::Params => {
                    (self.facts.add(Expr::Protocol(Protocol::Iterate, local)), Passing::VARIADIC)
                }
                None if reference_modifier(node).is_some() => {
                    (self.facts.add(Expr::AddressOf(local)), Passing::REFERENCE)
                }
                None => (local, Passing::empty()),
            };
            let id = self.facts.name(word(name));
            if name.role() == Field::Name {
                self.locals.bind(id, local);
            }
            parameters.push(self.facts.add(Expr::Parameter(id, value, passing)));
        }
        parameters
    }

    /// Declares a function or property, without its types and body. `block` is the `extension` block around it.
    pub(super) fn open_function(&mut self, node: Syntax<'t>, block: Option<Syntax<'t>>) -> Option<DeclId> {
        let (list, written) = (node.child(Kind::Parameters), node.field(Field::Name));
        let (name, at) = match node.kind() {
            Kind::Indexer => (INDEXER.into(), node.child(Kind::This)?),
            Kind::Destructor => (format!("~{}", word(written?)), written?),
            Kind::Operator | Kind::Conversion => {
                let keyword = node.child(Kind::OperatorKeyword)?;
                let is_implicit = node.text_before(Some(keyword)).trim_end().ends_with("implicit");
                let conversion = if is_implicit { "implicit" } else { "explicit" };
                let symbol = if node.kind() == Kind::Operator { keyword.text_until(list?) } else { conversion };
                (format!("operator {symbol}"), keyword)
            }
            _ => (word(written?).into(), written?),
        };
        let (body, class) = (node.children().find(is_body), self.facts[self.facts.owner]);
        let has_code = body.is_some_and(|body| {
            body.kind() != Kind::Accessors || body.children().any(|it| it.field(Field::Body).is_some())
        });
        let is_abstract = !has_code && (class.kind() == DeclKind::Interface || has_modifier(node, "abstract"));
        // A property with no code of its own is as good as a field.
        let kind = match node.kind() {
            Kind::Constructor => DeclKind::Constructor,
            Kind::Property if !has_code && !is_abstract => DeclKind::Variable,
            _ => DeclKind::Function,
        };
        let parameters = [written_types(block), written_types(list)].into_iter().filter(|it| !it.is_empty());
        let decl = self.open(kind, node, (&name, at), header(node, body), &Vec::from_iter(parameters).join(", "));
        let extends = list.and_then(Syntax::first).is_some_and(|first| has_modifier(first, "this"));
        let is_static_constructor = kind == DeclKind::Constructor && has_modifier(node, "static");
        self.facts[decl].add_flags_where([
            (is_abstract, Flags::ABSTRACT),
            (node.kind() == Kind::Property, if kind == DeclKind::Variable { Flags::VIRTUAL } else { Flags::PROPERTY }),
            (extends || block.is_some(), Flags::EXTENSION),
            (is_static_constructor || node.kind() == Kind::LocalFunction, Flags::HIDDEN),
        ]);
        if extends {
            self.facts[decl].flags = { self.facts[decl].flags } - Flags::STATIC;
        } else if kind == DeclKind::Constructor && class.kind().is_class() {
            self.facts[decl].name = class.name;
        }
        Some(decl)
    }

    /// Walks the types and the body of the function or property `decl`.
    pub(super) fn function(&mut self, node: Syntax<'t>, decl: DeclId, block: Option<Syntax<'t>>) {
        self.facts.owner = decl;
        self.type_parameters(&Vec::from_iter(block.into_iter().chain([node])), decl);
        if let Some(interface) = node.child(Kind::ExplicitInterface).and_then(Syntax::first) {
            let interface = self.written_type(interface, Role::Type);
            self.facts.import(IMPLEMENTED, interface, node.line());
            self.facts[decl].add_flags(Flags::OVERRIDING | Flags::EXPLICIT);
            self.facts[decl].flags = { self.facts[decl].flags } - Flags::PRIVATE;
        }
        let role = if self.facts[decl].kind() == DeclKind::Variable { Role::Type } else { Role::Result };
        let result = node.field(Field::Type).map_or(ExprId::UNKNOWN, |ty| self.typed_value(ty, role));
        let mut parameters = self.parameters(block, Role::Parameter);
        parameters.extend(self.parameters(node.child(Kind::Parameters), Role::Parameter));
        (self.facts[decl].value, self.facts[decl].list) = (result, self.facts.list(&parameters));
        let is_async = has_modifier(node, "async");
        self.place.wanted = if is_async { self.facts.add(Expr::Protocol(Protocol::Await, result)) } else { result };
        if matches!(node.kind(), Kind::Property | Kind::Indexer) {
            ["value", "field"].into_iter().for_each(|keyword| self.bind(keyword, result));
        }
        node.children().filter(is_body).chain(initial_value(node)).for_each(|code| _ = self.expression(code, result));
    }

    pub(super) fn member(&mut self, node: Syntax<'t>, block: Option<Syntax<'t>>) -> Option<()> {
        self.nested(|this| this.open_function(node, block).map(|decl| this.function(node, decl, block)))
    }

    pub(super) fn fields(&mut self, node: Syntax<'t>) -> Option<()> {
        let variables = node.child(Kind::Variables)?;
        let ty = variables.field(Field::Type)?;
        for declarator in variables.children().filter(|child| child.kind() == Kind::Declarator) {
            let name = declarator.field(Field::Name)?;
            let signature = [header(node, Some(variables)), ty.text(), name.text()].join(" ");
            self.nested(|this| {
                let field = this.open(DeclKind::Variable, node, (word(name), name), &signature, "");
                let value = this.typed_value(ty, Role::Type);
                this.facts[field].value = value;
                initial_value(declarator).map(|initial| this.expression(initial, value));
            });
        }
        Some(())
    }

    pub(super) fn enum_member(&mut self, node: Syntax<'t>) -> Option<()> {
        let (name, ty) = (node.field(Field::Name)?, self.facts.add(Expr::Decl(self.place.class?)));
        let member = self.open(DeclKind::Variable, node, (word(name), name), name.text(), "");
        self.facts[member].value = self.facts.instance(ty);
        self.visit(initial_value(node)?);
        Some(())
    }
}
