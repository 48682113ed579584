//! Functions, constructors and properties.

use super::{Exprs, Extractor, Kind, Syntax, declarations::header, has_modifier, types::type_in, word};
use crate::facts::{DeclId, DeclKind, Expr, ExprId, Flags, NameId, Passing, Primitive, Role};

/// A parameter as it is written. A function's has its modifiers and its default beside it, not inside.
#[derive(Clone, Copy)]
struct Written<'t> {
    node: Syntax<'t>,
    is_variadic: bool,
    default: Option<Syntax<'t>>,
}

/// What follows the `=` among the children of `node`.
pub(super) fn initial_value(node: Syntax<'_>) -> Option<Syntax<'_>> {
    node.children().skip_while(|child| child.kind() != Kind::Equals).nth(1)
}

fn written_parameters(list: Option<Syntax<'_>>) -> Vec<Written<'_>> {
    let (mut parameters, mut previous) = (Vec::<Written<'_>>::new(), None::<Syntax<'_>>);
    for node in list.into_iter().flat_map(Syntax::children) {
        match (previous.map(Syntax::kind), parameters.last_mut()) {
            (Some(Kind::Equals), Some(last)) => last.default = Some(node),
            _ if node.kind() == Kind::Parameter => {
                let is_marked =
                    previous.is_some_and(|it| it.kind() == Kind::Modifiers && it.text().ends_with("vararg"));
                parameters.push(Written {
                    node,
                    is_variadic: is_marked || has_modifier(node, "vararg"),
                    default: initial_value(node),
                });
            }
            _ => {}
        }
        previous = Some(node);
    }
    parameters
}

/// The types of the receiver of `node` and of `parameters`, which is how the JVM has them.
fn written_types(node: Syntax<'_>, parameters: &[Written<'_>]) -> String {
    let types = parameters
        .iter()
        .map(|it| [type_in(it.node).map_or("", Syntax::text), if it.is_variadic { "..." } else { "" }].concat());
    Vec::from_iter(node.child(Kind::Receiver).map(|receiver| receiver.text().into()).into_iter().chain(types))
        .join(", ")
}

impl<'t> Extractor<'t> {
    /// Binds the parameters as locals, and gives them to `decl` after the receiver of `node`, if that has one.
    fn parameters(&mut self, decl: DeclId, node: Syntax<'t>, written: &[Written<'t>], name: &str) {
        let (mut parameters, mut later) = (Exprs::new(), Passing::empty());
        if let Some(receiver) = node.child(Kind::Receiver).and_then(type_in) {
            let (value, this) = (self.typed_value(receiver, Role::Parameter), self.facts.name("this"));
            parameters.push(self.facts.add(Expr::Parameter(this, value, Passing::empty())));
            self.facts[decl].add_flags(Flags::EXTENSION);
            self.bind(&format!("this@{name}"), value);
        }
        for parameter in written {
            let Some(name) = parameter.node.child(Kind::Identifier) else { continue };
            let value = type_in(parameter.node).map_or(ExprId::UNKNOWN, |ty| self.typed_value(ty, Role::Parameter));
            let mut passing = later;
            let has_default = parameter.default.map(|default| self.expression(default, value)).is_some();
            passing.set(Passing::OPTIONAL, has_default);
            passing.set(Passing::VARIADIC, parameter.is_variadic);
            later.set(Passing::KEYWORD_ONLY, passing.intersects(Passing::VARIADIC | Passing::KEYWORD_ONLY));
            let (name, local) =
                (self.facts.name(word(name)), if parameter.is_variadic { self.facts.array_of(value) } else { value });
            self.locals.bind(name, local);
            parameters.push(self.facts.add(Expr::Parameter(name, value, passing)));
        }
        self.facts[decl].list = self.facts.list(&parameters);
    }

    pub(super) fn function(&mut self, node: Syntax<'t>) -> Option<()> {
        let (name, body) = (node.child(Kind::Identifier)?, node.child(Kind::Body));
        let (written, is_member) = (written_parameters(node.child(Kind::Parameters)), self.is_in_class());
        let decl = self.open(
            DeclKind::Function,
            node,
            (word(name), name),
            header(node, body.map_or(node.end(), Syntax::start)),
            &written_types(node, &written),
        );
        self.facts[decl].add_flags_where([(is_member && body.is_none(), Flags::ABSTRACT)]);
        self.type_parameters(node, decl);
        self.parameters(decl, node, &written, word(name));
        let result = type_in(node).map(|ty| self.typed_value(ty, Role::Result));
        self.facts[decl].value = self.body(body, result);
        Some(())
    }

    fn is_in_class(&self) -> bool {
        self.facts[self.facts.owner].kind().is_class()
    }

    /// Walks a body. Returns the `written` result, or else the one that the body gives.
    pub(super) fn body(&mut self, body: Option<Syntax<'t>>, written: Option<ExprId>) -> ExprId {
        self.place.wanted = written.unwrap_or_default();
        let value = match body.and_then(initial_value) {
            Some(value) => self.expression(value, self.place.wanted),
            None => {
                body.inspect(|&body| self.visit_children(body));
                self.facts.literal(Primitive::Void)
            }
        };
        written.unwrap_or(value)
    }

    /// Enters a constructor of the class in hand, with its parameters bound.
    fn open_constructor(&mut self, node: Syntax<'t>, list: Syntax<'t>, signature: &str, own_type: ExprId) -> DeclId {
        let (written, class) = (written_parameters(Some(list)), self.facts[self.facts.owner]);
        let decl = self.open(DeclKind::Constructor, node, ("", list), signature, &written_types(node, &written));
        (self.facts[decl].name, self.facts[decl].value) = (class.name, self.facts.instance(own_type));
        self.parameters(decl, node, &written, "");
        decl
    }

    pub(super) fn primary_constructor(&mut self, node: Syntax<'t>, class: Syntax<'t>, own_type: ExprId) -> DeclId {
        let start = class.child(Kind::TypeIdentifier).unwrap_or(node).start();
        self.open_constructor(node, node, node.span(start, node.end()), own_type)
    }

    pub(super) fn secondary_constructor(&mut self, node: Syntax<'t>) -> Option<()> {
        let (list, own_type) = (node.child(Kind::Parameters)?, self.facts.add(Expr::Decl(self.place.class?)));
        self.open_constructor(node, list, header(node, list.end()), own_type);
        if let Some(call) = node.child(Kind::ConstructorCall) {
            let ty = if call.text().starts_with("this") { own_type } else { self.place.base };
            self.call(call, call.line(), |list| Expr::Construct(ty, list));
        }
        self.visit(node.child(Kind::Statements)?);
        Some(())
    }

    /// Declares the parameters with `val` or `var` as properties, and the `copy` of a data class.
    pub(super) fn constructor_properties(&mut self, constructor: Syntax<'t>, class: Syntax<'t>, own_type: ExprId) {
        let mut copied = Exprs::new();
        for Written { node, is_variadic, .. } in written_parameters(Some(constructor)) {
            let Some((name, ty)) = node.child(Kind::Binding).and(node.child(Kind::Identifier).zip(type_in(node)))
            else {
                continue;
            };
            self.nested(|this| {
                let decl = this.open(DeclKind::Variable, node, (word(name), name), header(node, ty.end()), "");
                let value = this.typed_value(ty, Role::Type);
                this.facts[decl].value = if is_variadic { this.facts.array_of(value) } else { value };
                this.facts[decl].add_flags(Flags::VIRTUAL);
                copied.push(this.facts.add(Expr::Parameter(this.facts[decl].name, value, Passing::OPTIONAL)));
            });
        }
        if has_modifier(class, "data") {
            let copy = self.facts.declare(DeclKind::Function, "copy", constructor.lines(constructor));
            (self.facts[copy].flags, self.facts[copy].list) = (Flags::NO_NODE, self.facts.list(&copied));
            self.facts[copy].value = self.facts.instance(own_type);
        }
    }

    /// A property with code of its own, or with none yet, is a function that is called by reading it.
    pub(super) fn property(
        &mut self,
        node: Syntax<'t>,
        accessors: &[Syntax<'t>],
        parameters: &[(NameId, ExprId)],
    ) -> Option<()> {
        let Some(variable) = node.child(Kind::Variable) else { return self.local_variable(node) };
        let (name, has_code) = (variable.first()?, accessors.iter().any(|it| it.child(Kind::Body).is_some()));
        let is_abstract =
            !has_code && (has_modifier(node, "abstract") || self.facts[self.facts.owner].kind() == DeclKind::Interface);
        let is_function = has_code || is_abstract || node.child(Kind::Receiver).is_some();
        let (kind, role) =
            if is_function { (DeclKind::Function, Role::Result) } else { (DeclKind::Variable, Role::Type) };
        let decl = self.open(kind, node, (word(name), name), header(node, variable.end()), &written_types(node, &[]));
        self.facts[decl].add_flags_where([
            (true, if is_function { Flags::PROPERTY } else { Flags::VIRTUAL }),
            (is_abstract, Flags::ABSTRACT),
        ]);
        self.type_parameters(node, decl);
        self.parameters(decl, node, &[], word(name));
        let written = type_in(variable).map(|ty| self.typed_value(ty, role));
        let mut value = self.nested(|this| {
            parameters.iter().for_each(|&(name, value)| this.locals.bind(name, value));
            this.initializer(node, written)
        });
        for &accessor in accessors {
            self.facts[decl].end_line = accessor.lines(accessor)[2];
            self.annotate(decl, accessor);
            let given = self.nested(|this| {
                let names =
                    accessor.child(Kind::Parameter).and_then(Syntax::first).map(word).into_iter().chain(["field"]);
                names.for_each(|name| this.bind(name, value.unwrap_or_default()));
                this.body(accessor.child(Kind::Body), value)
            });
            value = value.or(accessor.child(Kind::Parameter).is_none().then_some(given));
        }
        self.facts[decl].value = value?;
        Some(())
    }

    /// Walks what follows the `=` or `by` of a variable. Returns the `written` value, or else the one found there.
    pub(super) fn initializer(&mut self, node: Syntax<'t>, written: Option<ExprId>) -> Option<ExprId> {
        let value = match node.child(Kind::Delegate).and_then(Syntax::first) {
            Some(delegate) => {
                let object = self.visit(delegate);
                Some(self.facts.unwritten_call(object, "getValue", &[ExprId::UNKNOWN; 2], delegate.line()))
            }
            None => initial_value(node).map(|value| self.expression(value, written.unwrap_or_default())),
        };
        written.or(value)
    }

    /// `fun(a: A) = ..`, which is a lambda with written types.
    pub(super) fn anonymous_function(&mut self, node: Syntax<'t>) -> ExprId {
        let written = written_parameters(node.child(Kind::Parameters));
        self.enter_block(ExprId::UNKNOWN, node.line());
        self.parameters(self.facts.owner, node, &written, "");
        let result = type_in(node).map(|ty| self.typed_value(ty, Role::Type));
        let result = self.body(node.child(Kind::Body), result);
        self.facts.add(Expr::Lambda(written.len() as u32, result))
    }
}
