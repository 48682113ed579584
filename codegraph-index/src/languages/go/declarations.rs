//! Imports, types, functions and variables, and written types.

use super::{Exprs, Extractor, Kind, Syntax, packages::UNNAMED};
use crate::{
    extract::Field,
    facts::{Access, DeclId, DeclKind, DeclText, Expr, ExprId, Flags, Name, Passing, Role, Shelf},
};

/// The `T` of `*pkg.T[A]`.
fn simple_name(ty: Syntax<'_>) -> Option<Syntax<'_>> {
    match ty.kind() {
        Kind::Name => Some(ty),
        Kind::Selector => ty.children().last(),
        Kind::SameType | Kind::Generic => simple_name(ty.first()?),
        _ => None,
    }
}

/// The names of a parameter or field, or one stand-in if it has none.
fn names(node: Syntax<'_>) -> impl Iterator<Item = Option<Syntax<'_>>> {
    node.fields(Field::Name).map(Some).chain(node.field(Field::Name).is_none().then_some(None))
}

impl<'t> Extractor<'t> {
    pub(super) fn package(&mut self, node: Syntax<'t>) -> Option<()> {
        self.facts.owner = DeclId::FILE;
        self.facts.describe(DeclId::FILE, DeclText { doc: &self.source.doc_at(node.line()), ..DeclText::default() });
        let package = self.facts.declare(DeclKind::Namespace, node.first()?.text(), node.lines(node));
        self.facts[package].flags = Flags::NO_NODE | Flags::HIDDEN;
        (self.facts.owner, self.facts.scope) = (package, package);
        Some(())
    }

    pub(super) fn import(&mut self, node: Syntax<'t>) -> Option<()> {
        let path = self.facts.name(node.children().last()?.text().trim_matches(['"', '`']));
        let (module, owner) =
            (self.facts.add(Expr::Module(path, 0)), std::mem::replace(&mut self.facts.owner, DeclId::FILE));
        let name =
            node.field(Field::Name).map_or(UNNAMED.text(), |name| if name.text() == "." { "*" } else { name.text() });
        let import = self.facts.import(name, module, node.line());
        self.facts[import].flags = Flags::PRIVATE;
        if matches!(name, "_" | "*") {
            self.facts.site(Role::Import, module, node.line());
        }
        self.facts.owner = owner;
        Some(())
    }

    /// Runs `work` inside `name`, newly declared as `node`, and then forgets the locals that it bound.
    fn declaring(
        &mut self,
        kind: DeclKind,
        node: Syntax<'t>,
        name: Syntax<'t>,
        signature: &str,
        work: impl FnOnce(&mut Self, DeclId),
    ) -> DeclId {
        let (lines, owner, mark) = (node.lines(name), self.facts.owner, self.locals.mark());
        let decl = self.facts.declare(kind, name.text(), lines);
        let types = node
            .items(Field::Parameters)
            .flat_map(|it| names(it).filter_map(move |_| Some(it.field(Field::Type)?.text())));
        self.facts.describe(
            decl,
            DeclText { parameters: &Vec::from_iter(types).join(", "), signature, doc: &self.source.doc_at(lines[0]) },
        );
        self.facts[decl].flags = match name.text() {
            "_" => Flags::NO_NODE | Flags::HIDDEN,
            name if name.starts_with(char::is_uppercase) => Flags::empty(),
            _ => Flags::RESTRICTED,
        };
        self.facts.owner = decl;
        work(self, decl);
        self.facts.owner = owner;
        self.locals.restore(mark);
        decl
    }

    pub(super) fn is_in_function(&self) -> bool {
        !matches!(self.facts[self.facts.owner].kind(), DeclKind::Namespace | DeclKind::File)
    }

    fn type_parameters(&mut self, node: Syntax<'t>, owner: DeclId) {
        let (mut generics, mut declared) = (Exprs::new(), Vec::new());
        for (parameter, name) in
            node.items(Field::TypeParameters).flat_map(|it| it.fields(Field::Name).map(move |name| (it, name)))
        {
            let decl = self.facts.declare(DeclKind::TypeParameter, name.text(), name.lines(name));
            self.facts[decl].flags = Flags::HIDDEN;
            generics.push(self.facts.add(Expr::Decl(decl)));
            self.bind(name, generics[generics.len() - 1]);
            declared.extend(parameter.field(Field::Type).map(|constraint| (decl, constraint)));
        }
        self.facts[owner].generics = self.facts.list(&generics);
        for (decl, constraint) in declared {
            let constraint = self.written_type(constraint, Role::Type);
            self.facts[decl].list = self.facts.list(&[constraint]);
        }
    }

    pub(super) fn type_spec(&mut self, node: Syntax<'t>) -> Option<()> {
        let (name, ty) = (node.field(Field::Name)?, node.field(Field::Type)?);
        let (kind, signature) = match ty.kind() {
            _ if node.kind() == Kind::TypeAlias => (DeclKind::Alias, node.text()),
            Kind::Struct => (DeclKind::Struct, node.span(node.start(), ty.start() + "struct".len() as u32)),
            Kind::Interface => (DeclKind::Interface, node.span(node.start(), ty.start() + "interface".len() as u32)),
            _ => (DeclKind::Class, node.text()),
        };
        let is_local = self.is_in_function();
        let decl = self.declaring(kind, node, name, &format!("type {signature}"), |this, decl| {
            if is_local {
                let itself = this.facts.add(Expr::Decl(decl));
                this.bind(name, itself);
            }
            this.type_parameters(node, decl);
            match kind {
                DeclKind::Struct | DeclKind::Interface => this.members(ty, decl),
                _ => this.facts[decl].value = this.written_type(ty, Role::Type),
            }
        });
        if is_local {
            let itself = self.facts.add(Expr::Decl(decl));
            self.bind(name, itself);
        }
        Some(())
    }

    /// The fields of a struct or the methods of an interface, and what either embeds.
    fn members(&mut self, ty: Syntax<'t>, class: DeclId) {
        let (is_struct, mut bases, mut longest) = (ty.kind() == Kind::Struct, Exprs::new(), "");
        for member in if is_struct { ty.first() } else { Some(ty) }.into_iter().flat_map(Syntax::children) {
            let written = if is_struct { member.field(Field::Type) } else { Some(member) };
            if let (Kind::MethodSpec, Some(name)) = (member.kind(), member.field(Field::Name)) {
                self.declaring(DeclKind::Function, member, name, member.text(), |this, method| {
                    this.facts[method].add_flags(Flags::ABSTRACT);
                    this.signature(member, method);
                });
                longest = if name.text().len() > longest.len() { name.text() } else { longest };
                continue;
            }
            let Some(written) = written else { continue };
            if member.field(Field::Name).is_none() {
                bases.push(self.written_type(written, Role::Base));
            }
            for name in names(member).filter_map(|name| name.or_else(|| simple_name(written))).filter(|_| is_struct) {
                let signature = if name.start() < written.start() {
                    [name.text(), written.text()].join(" ")
                } else {
                    written.text().into()
                };
                self.declaring(
                    DeclKind::Variable,
                    member,
                    name,
                    signature.split('{').next().unwrap_or_default(),
                    |this, field| {
                        let ty = this.written_type(written, Role::Type);
                        this.facts[field].value = this.facts.instance(ty);
                    },
                );
            }
        }
        self.facts[class].list = self.facts.list(&bases);
        // The longest name is likely the rarest. An interface with none is found through one that it embeds.
        let required = Some(longest).filter(|name| !name.is_empty()).or_else(|| Some(simple_name(ty.first()?)?.text()));
        if let Some(required) = required.filter(|_| !is_struct && !self.facts[class].is(Flags::NO_NODE)) {
            self.facts.export(Shelf::Requiring, Name::new(required), class);
        }
    }

    pub(super) fn function(&mut self, node: Syntax<'t>) -> Option<()> {
        let (name, body) = (node.field(Field::Name)?, node.field(Field::Body));
        self.declaring(DeclKind::Function, node, name, node.text_before(body), |this, function| {
            if node.items(Field::Object).next().and_then(|receiver| this.receiver(receiver, function)).is_none()
                && name.text() == "init"
            {
                this.facts[function].add_flags(Flags::HIDDEN | Flags::DECORATED);
            }
            this.type_parameters(node, function);
            this.signature(node, function);
            body.map(|body| this.visit(body));
        });
        Some(())
    }

    fn receiver(&mut self, receiver: Syntax<'t>, method: DeclId) -> Option<()> {
        let (written, name) = (receiver.field(Field::Type)?, simple_name(receiver.field(Field::Type)?)?);
        let class = self.written_type(name, Role::Type);
        self.facts[method].qualifier = class;
        self.facts.export(Shelf::OutOfLine(Name::new(name.text()).hash), Name::WILDCARD, method);
        // The receiver's type arguments are new names for the parameters of its type.
        let generic = std::iter::successors(Some(written), |it| it.first()).find(|it| it.kind() == Kind::Generic);
        let parameters = generic.into_iter().flat_map(|generic| generic.items(Field::TypeArguments));
        let arguments: Exprs = (parameters.zip(0..))
            .map(|(parameter, position)| {
                let generic = self.facts.add(Expr::Generic(class, position));
                self.bind(parameter, generic);
                generic
            })
            .collect();
        let ty = if arguments.is_empty() { class } else { self.facts.apply(class, &arguments) };
        let value = self.facts.instance(ty);
        receiver.field(Field::Name).inspect(|&name| self.bind(name, value));
        Some(())
    }

    fn signature(&mut self, node: Syntax<'t>, function: DeclId) {
        let (parameters, result) = self.parameters_and_result(node, Role::Parameter, Role::Result);
        let parameters: Exprs = (parameters.into_iter())
            .map(|(ty, passing)| {
                let value = self.facts.instance(ty);
                self.facts.add(Expr::Parameter(Default::default(), value, passing))
            })
            .collect();
        (self.facts[function].list, self.facts[function].value) =
            (self.facts.list(&parameters), self.facts.instance(result));
    }

    /// The type of a function, with its parameters and named results bound as locals.
    pub(super) fn function_type(&mut self, node: Syntax<'t>, role: Role) -> ExprId {
        let (parameters, result) = self.parameters_and_result(node, role, role);
        let parameters = self.facts.list(&parameters.into_iter().map(|(ty, _)| ty).collect::<Exprs>());
        self.facts.add(Expr::Signature(parameters, result))
    }

    fn parameters_and_result(
        &mut self,
        node: Syntax<'t>,
        role: Role,
        result_role: Role,
    ) -> (Vec<(ExprId, Passing)>, ExprId) {
        // No type in a signature sees the names that the signature declares.
        let mut bound = Vec::new();
        let mut read = |this: &mut Self, list: Option<Syntax<'t>>, role| {
            let mut types = Vec::new();
            for parameter in list.into_iter().flat_map(Syntax::children) {
                let ty = parameter.field(Field::Type).map_or(ExprId::UNKNOWN, |ty| this.written_type(ty, role));
                let is_variadic = parameter.kind() == Kind::VariadicParameter;
                let seen = if is_variadic { this.facts.add(Expr::Array(ty)) } else { ty };
                bound.extend(parameter.fields(Field::Name).map(|name| (name, seen)));
                types.extend(
                    names(parameter).map(|_| (ty, if is_variadic { Passing::VARIADIC } else { Passing::empty() })),
                );
            }
            types
        };
        let parameters = read(self, node.field(Field::Parameters), role);
        let results: Exprs = match node.field(Field::Type) {
            Some(only) if only.kind() != Kind::Parameters => {
                [self.written_type(only, result_role)].into_iter().collect()
            }
            list => read(self, list, result_role).into_iter().map(|(ty, _)| ty).collect(),
        };
        for (name, ty) in bound {
            let value = self.facts.instance(ty);
            self.bind(name, value);
        }
        let all = self.facts.list(if results.len() == 1 { &[] } else { &results });
        (parameters, if let [only] = results[..] { only } else { self.facts.add(Expr::Tuple(all)) })
    }

    /// `const` and `var`. A constant with no type and no value repeats the one before it.
    pub(super) fn values(&mut self, node: Syntax<'t>) {
        let mut previous = ExprId::UNKNOWN;
        for spec in node.children() {
            if spec.kind() != Kind::ValueSpec {
                self.visit(spec);
                continue;
            }
            let read = |this: &mut Self, previous| {
                let declared = spec
                    .field(Field::Type)
                    .map(|ty| this.written_type(ty, Role::Type))
                    .map(|ty| this.facts.instance(ty));
                let values = this.assigned(spec.field(Field::Value), spec.fields(Field::Name).count());
                values
                    .into_iter()
                    .map(|value| declared.unwrap_or(if spec.field(Field::Value).is_some() { value } else { previous }))
                    .collect::<Exprs>()
            };
            let mut values = self.is_in_function().then(|| read(self, previous));
            for (position, name) in spec.fields(Field::Name).enumerate() {
                if self.is_in_function() {
                    self.bind(name, values.as_ref().map_or(previous, |values| values[position]));
                    continue;
                }
                let signature = [
                    name.text(),
                    spec.field(Field::Type).map_or("", Syntax::text).split('{').next().unwrap_or_default(),
                ]
                .join(" ");
                self.declaring(DeclKind::Variable, spec, name, &signature, |this, variable| {
                    this.facts[variable].value = values.get_or_insert_with(|| read(this, previous))[position];
                });
            }
            previous = values.and_then(|values| values.first().copied()).unwrap_or_default();
        }
    }

    /// The type that `node` writes. The types that it names get sites in `role`.
    pub(super) fn written_type(&mut self, node: Syntax<'t>, role: Role) -> ExprId {
        let inner_role = if role == Role::Base { Role::Type } else { role };
        match (node.kind(), node.first(), node.children().last()) {
            (Kind::Name | Kind::Selector, ..) => {
                let ty = self.reference(node);
                self.facts.site(role, ty, node.line())
            }
            (Kind::SameType, Some(inner), _) => self.written_type(inner, role),
            (Kind::Generic, Some(generic), _) => {
                let generic = self.written_type(generic, role);
                let (list, skipped) = node.field(Field::TypeArguments).map_or((node, 1), |list| (list, 0));
                let arguments: Exprs =
                    list.children().skip(skipped).map(|argument| self.written_type(argument, inner_role)).collect();
                self.facts.apply(generic, &arguments)
            }
            (Kind::Slice, _, Some(element)) => {
                node.first().filter(|length| length.start() < element.start()).map(|length| self.visit(length));
                let element = self.written_type(element, inner_role);
                self.facts.add(Expr::Array(element))
            }
            (Kind::Map | Kind::Channel, ..) => {
                let class = self.facts.builtin(if node.kind() == Kind::Map { "_map" } else { "_channel" });
                let arguments: Exprs =
                    node.children().map(|argument| self.written_type(argument, inner_role)).collect();
                self.facts.apply(class, &arguments)
            }
            (Kind::FunctionType, ..) => {
                let mark = self.locals.mark();
                let ty = self.function_type(node, inner_role);
                self.locals.restore(mark);
                ty
            }
            (Kind::Interface, None, _) => self.facts.builtin("any"),
            (Kind::Struct | Kind::Interface, ..) => {
                let class = self.facts.declare(
                    if node.kind() == Kind::Struct { DeclKind::Struct } else { DeclKind::Interface },
                    "",
                    node.lines(node),
                );
                let (owner, first_member) = (std::mem::replace(&mut self.facts.owner, class), class.0 + 1);
                self.facts[class].flags = Flags::NO_NODE | Flags::HIDDEN;
                self.members(node, class);
                self.facts.owner = owner;
                // The fields of a test's table of cases are no symbols of their own.
                for field in
                    (first_member..self.facts.next_decl().0).map(DeclId).filter(|_| node.kind() == Kind::Struct)
                {
                    self.facts[field].add_flags(Flags::NO_NODE);
                }
                self.facts.add(Expr::Decl(class))
            }
            _ => self.visit(node),
        }
    }

    /// A name or selector, with no site of its own.
    pub(super) fn reference(&mut self, node: Syntax<'t>) -> ExprId {
        match (node.kind(), node.first(), node.field(Field::Name)) {
            (Kind::Name, ..) => {
                let name = self.facts.name(node.text());
                self.locals.get(name).unwrap_or_else(|| self.facts.lookup(name))
            }
            (Kind::Selector, Some(object), Some(name)) => {
                let object = self.visit(object);
                self.facts.member(object, name.text(), Access::Dot)
            }
            (Kind::Selector, ..) => ExprId::UNKNOWN,
            _ => self.visit(node),
        }
    }
}
