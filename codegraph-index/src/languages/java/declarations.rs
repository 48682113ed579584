//! Packages, imports, types and their members, and written types.

use smallvec::SmallVec;

use super::{Extractor, Kind, Returns, Syntax};
use crate::{
    extract::Field,
    facts::{Access, DeclId, DeclKind, DeclText, Expr, ExprId, Flags, ListId, Passing, Primitive, Role},
};

pub(super) type Exprs = SmallVec<[ExprId; 4]>;

fn has_modifier(node: Syntax<'_>, kind: Kind) -> bool {
    node.child(Kind::Modifiers).is_some_and(|modifiers| modifiers.child(kind).is_some())
}

fn annotations(node: Syntax<'_>) -> impl Iterator<Item = Syntax<'_>> {
    node.child(Kind::Modifiers).into_iter().flat_map(Syntax::children).filter(|child| child.kind() == Kind::Annotation)
}

/// The text of a declaration from after its leading annotations up to `end`.
fn header(node: Syntax<'_>, end: u32) -> &str {
    let leading = annotations(node).fold(node.start(), |start, annotation| {
        if node.span(start, annotation.start()).trim().is_empty() { annotation.end() } else { start }
    });
    node.span(leading, end).trim_end_matches(';')
}

/// The type and the name of a parameter.
fn parameter_parts(parameter: Syntax<'_>) -> Option<(Syntax<'_>, Syntax<'_>)> {
    match parameter.kind() {
        Kind::Parameter => parameter.field(Field::Type).zip(parameter.field(Field::Name)),
        Kind::SpreadParameter => {
            let ty = parameter.children().find(|child| child.kind() != Kind::Modifiers);
            ty.zip(parameter.child(Kind::Declarator)?.field(Field::Name))
        }
        _ => None,
    }
}

impl<'t> Extractor<'t> {
    pub(super) fn package(&mut self, node: Syntax<'t>) -> Option<()> {
        let name = node.children().find(|child| child.kind() != Kind::Annotation)?;
        self.facts.owner = DeclId::FILE;
        for part in name.text().split('.') {
            let package = self.facts.declare(DeclKind::Namespace, part.trim(), node.lines(node));
            self.facts[package].flags = Flags::NO_NODE | Flags::HIDDEN;
            (self.facts.owner, self.facts.scope) = (package, package);
        }
        Some(())
    }

    pub(super) fn import(&mut self, node: Syntax<'t>) -> Option<()> {
        let path = node.children().find(|child| matches!(child.kind(), Kind::Identifier | Kind::ScopedName))?.text();
        let (mut target, mut outer, mut name) = (self.facts.add(Expr::Global), ExprId::UNKNOWN, "");
        for part in path.split('.').map(str::trim) {
            (outer, target, name) = (target, self.facts.member(target, part, Access::Dot), part);
        }
        let is_wildcard = node.child(Kind::Asterisk).is_some();
        let owner = std::mem::replace(&mut self.facts.owner, DeclId::FILE);
        let import = self.facts.import(if is_wildcard { "*" } else { name }, target, node.line());
        let names_member = node.child(Kind::Static).is_some() && !is_wildcard;
        self.facts[import].flags = if names_member { Flags::PRIVATE | Flags::STATIC } else { Flags::PRIVATE };
        self.facts.site(Role::Import, if names_member { outer } else { target }, node.line());
        self.facts.owner = owner;
        Some(())
    }

    /// Declares `node` under `name`, and makes it the owner.
    fn open(
        &mut self,
        kind: DeclKind,
        node: Syntax<'t>,
        name: Syntax<'t>,
        signature: &str,
        parameters: &str,
    ) -> DeclId {
        let lines = node.lines(name);
        let decl = self.facts.declare(kind, name.text(), lines);
        self.facts.describe(decl, DeclText { parameters, signature, doc: &self.source.doc_at(lines[0]) });
        self.facts.owner = decl;
        for (modifier, flag) in [(Kind::Static, Flags::STATIC), (Kind::Private, Flags::PRIVATE)] {
            if has_modifier(node, modifier) {
                self.facts[decl].add_flags(flag);
            }
        }
        let in_interface =
            self.facts[self.facts[decl].parent].kind() == DeclKind::Interface && !self.facts[decl].is(Flags::PRIVATE);
        if !(has_modifier(node, Kind::Public)
            || in_interface
            || matches!(node.kind(), Kind::EnumConstant | Kind::Parameter))
        {
            self.facts[decl].add_flags(Flags::RESTRICTED);
        }
        for annotation in annotations(node) {
            self.facts[decl].add_flags(Flags::DECORATED);
            if annotation.field(Field::Name).is_some_and(|name| name.text().ends_with("Test")) {
                self.facts[decl].add_flags(Flags::TEST);
            }
            if annotation.field(Field::Name).is_some_and(|name| name.text() == "Override") {
                self.facts[decl].add_flags(Flags::OVERRIDING);
            }
            self.visit(annotation);
        }
        decl
    }

    /// Runs `work`, then goes back to the present owner, scope and locals.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (saved, mark) =
            ((self.facts.owner, self.facts.scope, self.class, self.superclass, self.returns), self.locals.mark());
        let result = work(self);
        (self.facts.owner, self.facts.scope, self.class, self.superclass, self.returns) = saved;
        self.locals.restore(mark);
        result
    }

    pub(super) fn class(&mut self, node: Syntax<'t>) -> Option<()> {
        let (name, body, around) =
            (node.field(Field::Name)?, node.field(Field::Body)?, self.facts[self.facts.owner].kind());
        let kind = match node.kind() {
            Kind::Interface => DeclKind::Interface,
            Kind::Enum => DeclKind::Enum,
            _ => DeclKind::Class,
        };
        let class = self.nested(|this| this.open(kind, node, name, header(node, body.start()), ""));
        if node.kind() != Kind::Class || around == DeclKind::Interface {
            self.facts[class].add_flags(Flags::STATIC);
        }
        let itself = self.facts.add(Expr::Decl(class));
        if !around.is_class() && !matches!(around, DeclKind::File | DeclKind::Namespace) {
            self.bind(name, itself);
        }
        self.nested(|this| {
            this.facts.owner = class;
            this.type_parameters(node, class);
            let mut bases = Exprs::new();
            if kind == DeclKind::Enum {
                let base = this.facts.builtin("Enum");
                bases.push(this.facts.apply(base, &[itself]));
            }
            for clause in node.children().filter(|child| child.kind() == Kind::Bases) {
                bases.extend(
                    clause
                        .child(Kind::TypeList)
                        .unwrap_or(clause)
                        .children()
                        .map(|base| this.written_type(base, Role::Base)),
                );
            }
            node.child(Kind::Permits).map(|permits| this.visit(permits));
            this.facts[class].list = this.facts.list(&bases);
            let extends =
                node.children().any(|child| child.kind() == Kind::Bases && child.child(Kind::TypeList).is_none());
            this.class_body(class, if extends { bases.first().copied() } else { None }, node, body);
        });
        Some(())
    }

    /// Declares a class with no name, and returns it as a type.
    pub(super) fn anonymous_class(
        &mut self,
        base: ExprId,
        base_name: &str,
        node: Syntax<'t>,
        body: Syntax<'t>,
    ) -> ExprId {
        let class = self.facts.declare(DeclKind::Class, &format!("{base_name}$anon"), node.lines(node));
        (self.facts[class].flags, self.facts[class].list) = (Flags::HIDDEN, self.facts.list(&[base]));
        self.nested(|this| {
            this.facts.owner = class;
            this.facts.site(Role::Base, base, node.line());
            this.class_body(class, Some(base), node, body);
        });
        self.facts.add(Expr::Decl(class))
    }

    fn class_body(&mut self, class: DeclId, superclass: Option<ExprId>, node: Syntax<'t>, body: Syntax<'t>) {
        let superclass = superclass.unwrap_or_else(|| self.facts.builtin("Object"));
        (self.facts.scope, self.class, self.superclass) = (class, Some(class), superclass);
        let members = || body.children().chain(body.child(Kind::EnumMembers).into_iter().flat_map(Syntax::children));
        // A field hides the locals of the method around its class.
        for field in members().filter(|member| member.kind() == Kind::FieldDeclaration) {
            for name in field.fields(Field::Declarator).filter_map(|declarator| declarator.field(Field::Name)) {
                let name = self.facts.name(name.text());
                self.locals.unbind(name);
            }
        }
        if node.kind() == Kind::Record {
            node.items(Field::Parameters).for_each(|component| _ = self.nested(|this| this.component(component, body)));
        }
        for member in members() {
            self.nested(|this| match member.kind() {
                Kind::Method | Kind::Constructor => this.method(member, member),
                Kind::CompactConstructor => this.method(member, node),
                Kind::FieldDeclaration => this.fields(member),
                Kind::EnumConstant => this.enum_constant(member, class),
                Kind::EnumMembers => None,
                _ => this.statement(member),
            });
        }
    }

    /// A record's component is a field, and a method unless the record declares that itself.
    fn component(&mut self, component: Syntax<'t>, body: Syntax<'t>) -> Option<()> {
        let ((ty, name), record) = (parameter_parts(component)?, self.facts.owner);
        let field = self.open(DeclKind::Variable, component, name, component.text(), "");
        let value = self.typed_value(ty, component, Role::Type);
        (self.facts[field].value, self.facts.owner) = (value, record);
        let is_accessor = |member: Syntax<'_>| {
            member.field(Field::Name).is_some_and(|it| it.text() == name.text())
                && member.items(Field::Parameters).next().is_none()
        };
        if !body.children().any(is_accessor) {
            let accessor = self.open(DeclKind::Function, component, name, &format!("{}()", component.text()), "");
            self.facts[accessor].value = value;
        }
        Some(())
    }

    fn enum_constant(&mut self, node: Syntax<'t>, class: DeclId) -> Option<()> {
        let name = node.field(Field::Name)?;
        let constant = self.open(DeclKind::Variable, node, name, name.text(), "");
        let ty = self.facts.add(Expr::Decl(class));
        (self.facts[constant].value, self.facts[constant].flags) = (self.facts.instance(ty), Flags::STATIC);
        if node.field(Field::Arguments).is_some() {
            self.call(node, name.line(), |list| Expr::Construct(ty, list));
        }
        self.anonymous_class(ty, name.text(), node, node.field(Field::Body)?);
        Some(())
    }

    fn fields(&mut self, node: Syntax<'t>) -> Option<()> {
        let (written, class) = (node.field(Field::Type)?, self.facts.owner);
        for declarator in node.fields(Field::Declarator) {
            let name = declarator.field(Field::Name)?;
            let field =
                self.open(DeclKind::Variable, node, name, &[header(node, written.end()), name.text()].join(" "), "");
            let value = self.typed_value(written, declarator, Role::Type);
            self.facts[field].value = value;
            declarator.field(Field::Value).map(|initial| self.expression(initial, value));
            self.facts.owner = class;
        }
        Some(())
    }

    /// A method outside any class: in a script, or in a class whose header could not be parsed.
    pub(super) fn stray_method(&mut self, node: Syntax<'t>) -> Option<()> {
        self.nested(|this| this.method(node, node))
    }

    /// `with_parameters` is the method itself, or the record of a compact constructor.
    fn method(&mut self, node: Syntax<'t>, with_parameters: Syntax<'t>) -> Option<()> {
        let (name, body) = (node.field(Field::Name)?, node.field(Field::Body));
        let mut written = String::new();
        for parameter in with_parameters.items(Field::Parameters) {
            let Some((ty, _)) = parameter_parts(parameter) else { continue };
            let suffix = parameter.field(Field::Dimensions).map_or("", Syntax::text);
            let suffix = if parameter.kind() == Kind::SpreadParameter { "..." } else { suffix };
            written.extend([if written.is_empty() { "" } else { ", " }, ty.text(), suffix]);
        }
        let kind = if node.kind() == Kind::Method { DeclKind::Function } else { DeclKind::Constructor };
        let method = self.open(kind, node, name, header(node, body.map_or(node.end(), Syntax::start)), &written);
        if body.is_none() {
            self.facts[method].add_flags(Flags::ABSTRACT);
        }
        self.type_parameters(node, method);
        let result = node.field(Field::Type).map_or(ExprId::UNKNOWN, |ty| self.typed_value(ty, node, Role::Result));
        self.facts[method].value = result;
        self.facts[method].list = self.parameters(with_parameters.items(Field::Parameters), Role::Parameter);
        node.child(Kind::Permits).map(|throws| self.visit(throws));
        self.returns = Returns { wanted: result, first: None };
        self.visit(body?);
        Some(())
    }

    /// Binds parameters with written types as locals.
    pub(super) fn parameters(&mut self, nodes: impl Iterator<Item = Syntax<'t>>, role: Role) -> ListId {
        let mut parameters = Exprs::new();
        for node in nodes {
            let Some((ty, name)) = parameter_parts(node) else { continue };
            annotations(node).for_each(|annotation| _ = self.visit(annotation));
            let value = self.typed_value(ty, node, role);
            let (local, passing) = match self.facts.expr(value) {
                Expr::Instance(element) if node.kind() == Kind::SpreadParameter => {
                    let array = self.facts.add(Expr::Array(element));
                    (self.facts.instance(array), Passing::VARIADIC)
                }
                _ => (value, Passing::empty()),
            };
            self.bind(name, local);
            parameters.push(self.facts.add(Expr::Parameter(Default::default(), value, passing)));
        }
        self.facts.list(&parameters)
    }

    fn type_parameters(&mut self, node: Syntax<'t>, owner: DeclId) {
        let (mut generics, mut declared) = (Exprs::new(), SmallVec::<[_; 4]>::new());
        for parameter in node.items(Field::TypeParameters) {
            let Some(name) = parameter.child(Kind::TypeIdentifier) else { continue };
            let (decl, itself) = self.facts.type_parameter(name.text(), name.line());
            self.bind(name, itself);
            generics.push(itself);
            declared.push((decl, parameter.child(Kind::TypeBound)));
        }
        self.facts[owner].generics = self.facts.list(&generics);
        for (decl, bounds) in declared {
            let bounds: Exprs = bounds
                .into_iter()
                .flat_map(Syntax::children)
                .map(|bound| self.written_type(bound, Role::Type))
                .collect();
            self.facts[decl].list = self.facts.list(&bounds);
        }
    }

    /// A value of the type `written`, with the brackets that may stand after the name in `declarator`.
    pub(super) fn typed_value(&mut self, written: Syntax<'t>, declarator: Syntax<'t>, role: Role) -> ExprId {
        let ty = self.written_type(written, role);
        let ty = self.with_dimensions(ty, declarator);
        self.facts.instance(ty)
    }

    fn with_dimensions(&mut self, element: ExprId, node: Syntax<'t>) -> ExprId {
        let count = |dimensions: Syntax<'_>| {
            if dimensions.first().is_some() { 1 } else { dimensions.text().matches('[').count() }
        };
        (0..node.fields(Field::Dimensions).map(count).sum()).fold(element, |ty, _| self.facts.add(Expr::Array(ty)))
    }

    /// The type that `node` writes. The types that it names get sites in `role`.
    pub(super) fn written_type(&mut self, node: Syntax<'t>, role: Role) -> ExprId {
        let ty = self.type_name(node, role);
        match node.kind() {
            Kind::TypeIdentifier | Kind::Identifier | Kind::ScopedName => self.facts.site(role, ty, node.line()),
            _ => ty,
        }
    }

    /// Like [`Self::written_type`], but with no site for the outermost name.
    pub(super) fn type_name(&mut self, node: Syntax<'t>, role: Role) -> ExprId {
        let mut parts = node.children().filter(|part| !matches!(part.kind(), Kind::Annotation | Kind::Super));
        match (node.kind(), parts.next()) {
            (Kind::TypeIdentifier | Kind::Identifier, _) => {
                let name = self.facts.name(node.text());
                let local = self.locals.get(name).filter(|&local| matches!(self.facts.expr(local), Expr::Decl(_)));
                local.unwrap_or_else(|| self.facts.lookup(name))
            }
            (Kind::ScopedName, Some(outer)) => {
                let outer = self.type_name(outer, role);
                self.facts.member(outer, parts.last().map_or("", Syntax::text), Access::Dot)
            }
            (Kind::GenericType, Some(generic)) => {
                let generic = self.written_type(generic, role);
                self.with_type_arguments(generic, node, if role == Role::Base { Role::Type } else { role })
            }
            (Kind::ArrayType, Some(element)) => {
                let element = self.written_type(element, role);
                self.with_dimensions(element, node)
            }
            (Kind::AnnotatedType | Kind::Wildcard, Some(inner)) => self.written_type(inner, role),
            (Kind::Wildcard, None) => self.facts.builtin("Object"),
            (Kind::PrimitiveType, _) => self.facts.add(Expr::Primitive(match node.text() {
                "boolean" => Primitive::Bool,
                "byte" => Primitive::Byte,
                "char" => Primitive::Char,
                "short" => Primitive::Short,
                "int" => Primitive::Int,
                "long" => Primitive::Long,
                "float" => Primitive::Float,
                "double" => Primitive::Double,
                _ => Primitive::Void,
            })),
            _ => ExprId::UNKNOWN,
        }
    }

    /// `generic` with the type arguments among the children of `node`, if there are any.
    pub(super) fn with_type_arguments(&mut self, generic: ExprId, node: Syntax<'t>, role: Role) -> ExprId {
        let written = node.child(Kind::TypeArguments).into_iter().flat_map(Syntax::children);
        let arguments: Exprs = written.map(|argument| self.written_type(argument, role)).collect();
        if arguments.is_empty() { generic } else { self.facts.apply(generic, &arguments) }
    }
}
