//! Functions, methods and callbacks.

use super::{Body, Exprs, Extractor, Kind, Syntax};
use crate::{
    extract::Field,
    facts::{DeclId, DeclKind, Expr, ExprId, Flags, Passing, Protocol, Role},
};

fn parameters(function: Syntax<'_>) -> impl Iterator<Item = Syntax<'_>> {
    let written = function.field(Field::Parameters);
    written.filter(|only| only.kind() == Kind::Name).into_iter().chain(written.into_iter().flat_map(Syntax::children))
}

fn is_arrow(function: Syntax<'_>) -> bool {
    function.field(Field::Body).is_some_and(|body| function.text_before(Some(body)).trim_end().ends_with("=>"))
}

impl<'t> Extractor<'t> {
    /// The function or class `node`, which the statement or member `whole` calls `name`.
    pub(super) fn definition(
        &mut self,
        whole: Syntax<'t>,
        node: Syntax<'t>,
        name: Syntax<'t>,
        wanted: ExprId,
    ) -> DeclId {
        match node.kind() {
            Kind::Class | Kind::ClassDeclaration => self.class(whole, node, Some(name)),
            _ if self.is_constructor_function(name) => self.constructor_function(whole, node, name),
            _ => self.named_function(DeclKind::Function, whole, node, name, wanted),
        }
    }

    pub(super) fn named_function(
        &mut self,
        kind: DeclKind,
        whole: Syntax<'t>,
        node: Syntax<'t>,
        name: Syntax<'t>,
        wanted: ExprId,
    ) -> DeclId {
        let body = node.field(Field::Body);
        let types = parameters(node)
            .map(|it| it.field(Field::Type).map_or("any", |ty| ty.text().trim_start_matches([':', ' '])));
        let start =
            whole.children().filter(|part| part.kind() == Kind::Decorator).last().map_or(whole.start(), Syntax::end);
        let signature = node
            .span(start, body.map_or(node.end(), Syntax::start))
            .trim_end()
            .trim_end_matches([';', ','])
            .trim_end_matches("=>");
        let function = self.declare(kind, whole, name, signature, &Vec::from_iter(types).join(", "));
        self.facts[function].add_flags_where([
            (body.is_none(), Flags::DECLARATION | Flags::ABSTRACT),
            (whole.child(Kind::Static).is_some(), Flags::STATIC),
            (whole.child(Kind::Getter).is_some(), Flags::PROPERTY),
            (whole.child(Kind::Setter).is_some(), Flags::PROPERTY | Flags::HIDDEN),
        ]);
        let owner = std::mem::replace(&mut self.facts.owner, function);
        self.facts[function].value = self.function_body(whole, node, Some(function), wanted).1;
        self.facts.owner = owner;
        function
    }

    /// A function that stands where `wanted` is wanted. It is a symbol only if it has a name.
    pub(super) fn function_value(&mut self, node: Syntax<'t>, wanted: ExprId) -> ExprId {
        if let Some(name) = node.field(Field::Name) {
            let function = self.named_function(DeclKind::Function, node, node, name, wanted);
            self.facts[function].add_flags(Flags::HIDDEN);
            let itself = self.facts.add(Expr::Decl(function));
            return self.facts.site(Role::Value, itself, node.line());
        }
        let (arity, result) = self.function_body(node, node, None, wanted);
        self.facts.add(Expr::Lambda(arity, result))
    }

    /// Walks a function's parameters and body. Returns how many it takes, and a value that it returns.
    fn function_body(
        &mut self,
        whole: Syntax<'t>,
        node: Syntax<'t>,
        decl: Option<DeclId>,
        wanted: ExprId,
    ) -> (u32, ExprId) {
        let (mark, early) = (self.locals.mark(), self.early.len());
        self.early.push(None);
        let keeps_receiver =
            is_arrow(node) || decl.is_some_and(|decl| self.facts[self.facts[decl].parent].kind().is_class());
        let receiver = if keeps_receiver { self.body.receiver } else { ExprId::UNKNOWN };
        let inner = Body { receiver, class: self.body.class, superclass: self.body.superclass, ..Body::default() };
        let outer = std::mem::replace(&mut self.body, inner);
        if let (Some(decl), Some(own), Kind::Function) = (decl, node.field(Field::Name), node.kind()) {
            let (name, itself) = (self.facts.name(own.text()), self.facts.add(Expr::Decl(decl)));
            self.locals.bind(name, itself);
        }
        let (generics, mut list) = (self.type_parameters(node), Exprs::new());
        let role = |named| if decl.is_some() { named } else { Role::Type };
        for parameter in parameters(node) {
            let given = if wanted == ExprId::UNKNOWN {
                wanted
            } else {
                self.facts.add(Expr::LambdaParameter(wanted, list.len() as u32))
            };
            list.extend(self.parameter(whole, parameter, given, role(Role::Parameter)));
        }
        if let Some(decl) = decl {
            (self.facts[decl].generics, self.facts[decl].list) = (self.facts.list(&generics), self.facts.list(&list));
        }
        let written = node.field(Field::Type).map(|ty| self.written_type(ty, role(Role::Result)));
        let written = written
            .or_else(|| self.documented(whole.line(), "@return", None, role(Role::Result)))
            .map(|ty| self.facts.instance(ty));
        let expected = (wanted != ExprId::UNKNOWN).then(|| self.facts.add(Expr::Call(wanted, Default::default())));
        self.body.wanted = written.or(expected).unwrap_or_default();
        match node.field(Field::Body) {
            Some(block) if block.kind() == Kind::Block => _ = self.visit(block),
            Some(value) => self.returns(value),
            None => {}
        }
        let returned = std::mem::replace(&mut self.body, outer).returned;
        let result = written.unwrap_or_else(|| {
            let value = self.facts.either(&returned);
            if node.child(Kind::Async).is_none() {
                return value;
            }
            let awaited = self.facts.add(Expr::Protocol(Protocol::Await, value));
            self.facts.container("Promise", &[awaited])
        });
        self.locals.restore(mark);
        self.early.truncate(early);
        (list.len() as u32, result)
    }

    pub(super) fn returns(&mut self, value: Syntax<'t>) {
        let value = self.expression(value, self.body.wanted);
        self.body.returned.push(value);
    }

    /// Binds a parameter, which is `given` unless it has a type, and returns its entry. `this` has none.
    fn parameter(&mut self, whole: Syntax<'t>, node: Syntax<'t>, given: ExprId, role: Role) -> Option<ExprId> {
        let is_wrapped = matches!(node.kind(), Kind::Parameter | Kind::OptionalParameter);
        let pattern = if is_wrapped { node.field(Field::Pattern).or(node.field(Field::Name))? } else { node };
        let name = std::iter::successors(Some(pattern), |it| {
            it.first().filter(|_| matches!(it.kind(), Kind::Rest | Kind::Defaulted))
        })
        .last()?;
        let written = node
            .field(Field::Type)
            .map(|ty| self.written_type(ty, role))
            .or_else(|| self.documented(whole.line(), "@param", Some(name.text()), role));
        let mut value = written.map_or(given, |ty| self.facts.instance(ty));
        if pattern.kind() == Kind::This {
            self.body.receiver = value;
            return None;
        }
        if let Some(default) =
            node.field(Field::Value).filter(|_| is_wrapped).map(|default| self.expression(default, value))
        {
            value = if value == ExprId::UNKNOWN { default } else { value };
        }
        node.children().filter(|part| part.kind() == Kind::Decorator).for_each(|decorator| _ = self.visit(decorator));
        self.pattern(pattern, value, None);
        if let Some(class) =
            self.body.class.filter(|_| node.child(Kind::Accessibility).or(node.child(Kind::Readonly)).is_some())
        {
            self.assign_field(class, node, name, value, true);
        }
        let (taken, passing) = match (pattern.kind(), node.kind()) {
            (Kind::Rest, _) => (self.element_of(value), Passing::VARIADIC),
            // JavaScript lets a caller leave out any argument.
            (_, Kind::Parameter) if node.field(Field::Value).is_none() => (value, Passing::empty()),
            _ => (value, Passing::OPTIONAL),
        };
        Some(self.facts.add(Expr::Parameter(Default::default(), taken, passing)))
    }
}
