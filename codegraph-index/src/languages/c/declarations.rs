//! Namespaces, classes, aliases and variables.

use std::borrow::Cow;

use super::{
    DEFINED_TYPES, Exprs, Extractor, Kind, Syntax,
    preprocess::PLACEHOLDER,
    types::{has_word, last_part, name_of, spelling},
};
use crate::{
    extract::Field,
    facts::{DeclId, DeclKind, DeclText, Expr, ExprId, Flags, Name, Passing, Role},
};

/// Whether what parses as a list of parameters could as well be a constructor's arguments.
fn may_be_arguments(list: Syntax<'_>) -> bool {
    let is_named_type = |parameter: Syntax<'_>| {
        parameter.field(Field::Type).is_some_and(|ty| matches!(ty.kind(), Kind::Name | Kind::Qualified | Kind::Applied))
    };
    list.first().is_some() && list.children().all(is_named_type)
}

impl<'t> Extractor<'t> {
    /// Runs `work`, then goes back to the present owner, scope, function and locals.
    pub(super) fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (saved, mark) =
            ((self.facts.owner, self.facts.scope, self.function, self.returned, self.is_private), self.locals.mark());
        let result = work(self);
        (self.facts.owner, self.facts.scope, self.function, self.returned, self.is_private) = saved;
        self.locals.restore(mark);
        result
    }

    pub(super) fn bind(&mut self, name: Syntax<'t>, value: ExprId) {
        let name = self.facts.name(name.text());
        self.locals.bind(name, value);
    }

    /// Declares `node` under the simple `name`, and makes it the owner.
    pub(super) fn open(
        &mut self,
        kind: DeclKind,
        node: Syntax<'t>,
        name: Syntax<'t>,
        signature: &str,
        parameters: &str,
    ) -> DeclId {
        let mut lines = node.lines(name);
        lines[0] = self.templates.first().map_or(lines[0], |template| template.line());
        let is_internal = self.facts[self.facts.owner].kind() == DeclKind::Namespace
            && self.facts[self.facts.owner].is(Flags::PRIVATE);
        let is_member = self.facts[self.facts.owner].kind().is_class();
        let decl = self.facts.declare(kind, &spelling(name), lines);
        let signature =
            &if signature.contains(PLACEHOLDER) { signature.replace(" $", " ").into() } else { Cow::from(signature) };
        self.facts.describe(decl, DeclText { parameters, signature, doc: &self.source.doc_at(lines[0]) });
        self.facts[decl].flags = match has_word(node, Kind::Storage, "static") {
            _ if name.text() == PLACEHOLDER => Flags::NO_NODE | Flags::HIDDEN,
            true if is_member => Flags::STATIC,
            is_static if is_static || is_internal => Flags::PRIVATE,
            _ => Flags::empty(),
        };
        if is_member && self.is_private {
            self.facts[decl].add_flags(Flags::RESTRICTED);
        }
        self.facts.owner = decl;
        decl
    }

    /// Lets the rest of a function's body find `decl`, which it declares.
    fn bind_if_local(&mut self, decl: DeclId) {
        if self.facts[self.facts[decl].parent].kind().is_function() {
            let itself = self.facts.add(Expr::Decl(decl));
            self.locals.bind(self.facts[decl].name, itself);
        }
    }

    /// Declares the parameters of the pending `template` headers; those of the last one are `owner`'s own.
    pub(super) fn template_parameters(&mut self, owner: DeclId) {
        for template in std::mem::take(&mut self.templates) {
            let mut generics = Exprs::new();
            for parameter in template.items(Field::Parameters) {
                let is_type = parameter.kind() == Kind::TypeParameter;
                let name = if is_type {
                    parameter.first()
                } else {
                    parameter.field(Field::Declarator).and_then(name_of).map(|(name, _)| name)
                };
                let name = name.filter(|name| name.kind() == Kind::Name && name.role() != Field::Value);
                let decl = self.facts.declare(
                    DeclKind::TypeParameter,
                    name.map_or("", Syntax::text),
                    parameter.lines(parameter),
                );
                let default = parameter
                    .field(Field::Value)
                    .filter(|_| is_type)
                    .map(|default| self.written_type(default, Role::Type));
                (self.facts[decl].flags, self.facts[decl].value) = (Flags::HIDDEN, default.unwrap_or_default());
                generics.push(self.facts.add(Expr::Decl(decl)));
                let value =
                    if is_type { generics[generics.len() - 1] } else { self.parameter(parameter, Role::Type).ty };
                let value = if is_type { value } else { self.facts.instance(value) };
                name.inspect(|&name| self.bind(name, value));
            }
            self.facts[owner].generics = self.facts.list(&generics);
        }
    }

    pub(super) fn namespace(&mut self, node: Syntax<'t>) -> Option<()> {
        let (written, body) = (node.field(Field::Name), node.field(Field::Body)?);
        self.nested(|this| {
            for name in written.map_or("", Syntax::text).split("::").map(str::trim) {
                let inherited = this.facts[this.facts.owner].flags & Flags::PRIVATE;
                let namespace = this.facts.declare(DeclKind::Namespace, name, node.lines(written.unwrap_or(node)));
                this.facts
                    .describe(namespace, DeclText { signature: node.text_before(Some(body)), ..DeclText::default() });
                this.facts[namespace].flags = inherited
                    | match name {
                        "" => Flags::TRANSPARENT | Flags::PRIVATE | Flags::NO_NODE | Flags::HIDDEN,
                        _ if node.text().starts_with("inline") => Flags::TRANSPARENT,
                        _ => Flags::empty(),
                    };
                (this.facts.owner, this.facts.scope) = (namespace, namespace);
            }
            this.visit_children(body);
        });
        Some(())
    }

    pub(super) fn linkage(&mut self, node: Syntax<'t>) -> Option<()> {
        let (body, outer) = (node.field(Field::Body)?, self.is_extern_c);
        self.is_extern_c = !node.text_before(Some(body)).contains("C++");
        self.visit(body);
        self.is_extern_c = outer;
        Some(())
    }

    /// `using a::b`, `using namespace a` and `namespace b = a`.
    pub(super) fn using(&mut self, node: Syntax<'t>) -> Option<()> {
        let (written, is_directive) = (
            node.children().last()?,
            node.text_before(node.first()).ends_with("namespace ") && node.kind() == Kind::Using,
        );
        let target = self.name(written, None, Role::Type);
        let name = match node.field(Field::Name) {
            _ if is_directive => "*".into(),
            alias => spelling(alias.unwrap_or(last_part(written))),
        };
        let import = self.facts.import(&name, target, node.line());
        // `using Base::Base` brings constructors, not the name.
        if written.first().is_some_and(|scope| written.kind() == Kind::Qualified && last_part(scope).text() == name) {
            self.facts[import].flags = Flags::HIDDEN;
        }
        match self.function {
            Some(function) if is_directive => self.facts.scope = function,
            _ => self.bind_if_local(import),
        }
        Some(())
    }

    pub(super) fn alias(&mut self, node: Syntax<'t>) -> Option<()> {
        let (name, target) = (node.field(Field::Name)?, node.field(Field::Type)?);
        let alias = self.nested(|this| {
            let alias = this.open(DeclKind::Alias, node, name, node.text().trim_end_matches(';'), "");
            this.template_parameters(alias);
            this.facts[alias].value = this.written_type(target, Role::Type);
            alias
        });
        self.bind_if_local(alias);
        Some(())
    }

    pub(super) fn typedef(&mut self, node: Syntax<'t>) -> Option<()> {
        let (specifier, first) = (node.field(Field::Type)?, node.field(Field::Declarator)?);
        let is_tagged = matches!(specifier.kind(), Kind::Class | Kind::Struct | Kind::Enum);
        // `typedef struct { .. } name` declares one thing, and so does `typedef struct name name`.
        let tag = specifier.field(Field::Name).filter(|_| is_tagged);
        let names_class = is_tagged && first.kind() == Kind::Name && tag.is_none_or(|tag| tag.text() == first.text());
        let defines = is_tagged && (specifier.field(Field::Body).is_some() || names_class);
        let defined = defines.then(|| self.class(specifier, Some((node, first)).filter(|_| names_class), Role::Type));
        for declarator in node.fields(Field::Declarator).skip(usize::from(names_class)) {
            let Some((name, _)) = name_of(declarator) else { continue };
            let alias = self.nested(|this| {
                let signature =
                    [node.text_before(specifier.field(Field::Body).or(Some(first))), declarator.text()].join(" ");
                let alias = this.open(DeclKind::Alias, node, name, &signature, "");
                let base = this.base_type(node, defined, Role::Type);
                this.facts[alias].value = this.declared(declarator, base, false).ty;
                alias
            });
            self.bind_if_local(alias);
        }
        Some(())
    }

    /// A class, struct, union or enum: defined, announced on its own, or only named. Returns it as a type.
    /// `named_by` is a statement that gives it a name, with that name.
    pub(super) fn class(&mut self, node: Syntax<'t>, named_by: Option<(Syntax<'t>, Syntax<'t>)>, role: Role) -> ExprId {
        let (written, body) = (node.field(Field::Name), node.field(Field::Body));
        if let (Some(name), None, None) = (written, body, named_by) {
            let name = self.name(name, None, role);
            let tagged = self.facts.add(Expr::Tagged(name));
            return self.facts.site(role, tagged, node.line());
        }
        let kind = match node.kind() {
            Kind::Class => DeclKind::Class,
            Kind::Struct => DeclKind::Struct,
            _ => DeclKind::Enum,
        };
        let (whole, name) = named_by.map_or((node, written), |(whole, name)| (whole, written.or(Some(name))));
        let class = self.nested(|this| {
            // In C a tag belongs to the file or function, whatever struct it is written in.
            while !this.is_cpp && name.is_some() && this.facts[this.facts.owner].kind().is_class() {
                this.facts.owner = this.facts[this.facts.owner].parent;
            }
            let class = match name {
                Some(name) if written.is_none() => {
                    this.open(kind, whole, name, &[node.text_before(body), name.text()].join(" "), "")
                }
                Some(name) => this.open(kind, whole, last_part(name), node.text_before(body), ""),
                None => this.facts.declare(kind, "", node.lines(node)),
            };
            this.facts.owner = class;
            this.template_parameters(class);
            this.facts[class].qualifier = name.map_or(ExprId::UNKNOWN, |name| this.qualifier(name));
            let is_specialisation =
                std::iter::successors(name, |it| it.fields(Field::Name).last()).any(|it| it.kind() == Kind::Applied);
            let is_plain_enum = kind == DeclKind::Enum && !node.text_before(name.or(body)).contains(['c', 's']);
            this.facts[class].add_flags_where([
                (body.is_none(), Flags::DECLARATION | Flags::NO_NODE),
                (name.is_none(), Flags::NO_NODE | Flags::HIDDEN),
                (is_specialisation, Flags::HIDDEN),
                (is_plain_enum || written.is_none() && kind == DeclKind::Enum, Flags::TRANSPARENT),
            ]);
            if let Some(name) = name.filter(|_| body.is_some()) {
                this.facts.export(DEFINED_TYPES, Name::new(last_part(name).text()), class);
            }
            let bases =
                node.child(Kind::Bases).into_iter().flat_map(Syntax::children).filter(|base| {
                    !matches!(base.kind(), Kind::Ignored | Kind::Access | Kind::Virtual | Kind::Ellipsis)
                });
            let bases: Exprs = bases.map(|base| this.written_type(base, Role::Base)).collect();
            this.facts[class].list = this.facts.list(&bases);
            this.facts.scope = if this.is_cpp { class } else { this.facts.scope };
            (this.function, this.is_private) = (None, kind == DeclKind::Class);
            body.inspect(|&body| this.visit_children(body));
            class
        });
        self.bind_if_local(class);
        if self.function.is_some() && self.facts[class].is(Flags::TRANSPARENT) {
            for constant in (class.0 + 1..self.facts.next_decl().0).map(DeclId) {
                let itself = self.facts.add(Expr::Decl(constant));
                self.locals.bind(self.facts[constant].name, itself);
            }
        }
        self.facts.add(Expr::Decl(class))
    }

    pub(super) fn enumerator(&mut self, node: Syntax<'t>) -> Option<()> {
        let (name, ty) = (node.field(Field::Name)?, self.facts.add(Expr::Decl(self.facts.owner)));
        self.nested(|this| {
            let constant = this.open(DeclKind::Variable, node, name, node.text(), "");
            (this.facts[constant].value, this.facts[constant].flags) = (this.facts.instance(ty), Flags::STATIC);
            node.field(Field::Value).map(|value| this.visit(value));
        });
        Some(())
    }

    /// Any number of variables, fields and prototypes that share their specifiers.
    pub(super) fn declaration(&mut self, node: Syntax<'t>) -> Option<()> {
        let specifier = node.field(Field::Type);
        let is_alone = node.field(Field::Declarator).is_none();
        let class = specifier.filter(|it| {
            matches!(it.kind(), Kind::Class | Kind::Struct | Kind::Enum)
                && (is_alone || it.field(Field::Body).is_some())
        });
        let defined = class.map(|class| self.class_statement(class, is_alone));
        let mut declarators =
            node.children().filter(|child| matches!(child.role(), Field::Declarator | Field::Value)).peekable();
        while let Some(declarator) = declarators.next() {
            let separate = declarators.next_if(|next| next.role() == Field::Value);
            let (initial, Some((name, function))) = (declarator.field(Field::Value).or(separate), name_of(declarator))
            else {
                continue;
            };
            match (function, self.function) {
                (Some(function), None) if self.defines_member_object(node, name, function) => {
                    self.variable(node, defined, declarator, name, function.field(Field::Parameters))
                }
                (Some(function), None) => _ = self.function(node, declarator, name, function),
                (_, None) => self.variable(node, defined, declarator, name, initial),
                (_, Some(_)) => self.local(node, defined, declarator, function, initial),
            }
        }
        Some(())
    }

    /// `Type Class::name(a, b);` parses as a prototype, but outside its class only a specialisation can be announced.
    fn defines_member_object(&self, node: Syntax<'t>, name: Syntax<'t>, function: Syntax<'t>) -> bool {
        let is_specialisation = self.templates.last().is_some_and(|it| it.items(Field::Parameters).next().is_none());
        let names_parameter = |it: Syntax<'_>| it.field(Field::Declarator).is_some_and(|it| it.kind() == Kind::Name);
        name.kind() == Kind::Qualified
            && !is_specialisation
            && !self.facts[self.facts.owner].kind().is_class()
            && node.field(Field::Type).is_some_and(|ty| ty.text() != "void")
            && function
                .field(Field::Parameters)
                .is_some_and(|list| may_be_arguments(list) && !list.children().any(names_parameter))
    }

    /// A class that stands in place of a type, or with `is_alone` as a whole statement.
    pub(super) fn class_statement(&mut self, node: Syntax<'t>, is_alone: bool) -> ExprId {
        let (name, first) = (node.field(Field::Name), self.facts.next_decl());
        let ty = self.class(node, name.filter(|_| is_alone).map(|name| (node, name)), Role::Type);
        if is_alone && name.is_none() && self.facts.expr(ty) == Expr::Decl(first) {
            self.facts[first].add_flags(Flags::TRANSPARENT);
        }
        ty
    }

    fn variable(
        &mut self,
        node: Syntax<'t>,
        defined: Option<ExprId>,
        declarator: Syntax<'t>,
        name: Syntax<'t>,
        initial: Option<Syntax<'t>>,
    ) {
        let bare = declarator
            .field(Field::Declarator)
            .filter(|_| declarator.kind() == Kind::InitDeclarator)
            .unwrap_or(declarator);
        let specifiers = node.text_before(
            node.field(Field::Type).and_then(|ty| ty.field(Field::Body)).or(node.field(Field::Declarator)),
        );
        self.nested(|this| {
            let is_member = this.facts[this.facts.owner].kind().is_class();
            let variable =
                this.open(DeclKind::Variable, node, last_part(name), &[specifiers, bare.text()].join(" "), "");
            this.template_parameters(variable);
            if has_word(node, Kind::Storage, "extern") && initial.is_none() {
                this.facts[variable].add_flags(Flags::DECLARATION);
            }
            let base = this.base_type(node, defined, Role::Type);
            let misread = initial.filter(|initial| initial.role() == Field::Parameters);
            let declared = this.declared(declarator, base, misread.is_some());
            if name.kind() == Kind::Qualified {
                // The member's node is the one in its class.
                (this.facts[variable].qualifier, this.facts[variable].flags) =
                    (this.qualifier(name), Flags::NO_NODE | Flags::HIDDEN);
                this.facts.scope = variable;
            }
            let constructs = !is_member && !this.facts[variable].is(Flags::DECLARATION) || initial.is_some();
            this.facts[variable].value = match misread {
                Some(list) => this.constructed(declared.ty, list, name),
                None => this.initialised(node, declared.ty, initial, constructs && declared.passing.is_empty(), name),
            };
        });
    }

    /// The value of a variable of type `ty`. Walks its initialiser, which may call a constructor.
    fn initialised(
        &mut self,
        node: Syntax<'t>,
        ty: ExprId,
        initial: Option<Syntax<'t>>,
        constructs: bool,
        name: Syntax<'t>,
    ) -> ExprId {
        if node.field(Field::Type).is_some_and(|specifier| specifier.kind() == Kind::Auto) {
            let inside = initial
                .filter(|it| matches!(it.kind(), Kind::ArgumentList | Kind::InitialiserList))
                .and_then(Syntax::first);
            let value = inside.or(initial).map_or(ExprId::UNKNOWN, |initial| self.visit(initial));
            return self.deduced(node, value);
        }
        let may_be_class = self.is_cpp && constructs && self.may_be_class(ty);
        match initial {
            Some(list) if may_be_class && matches!(list.kind(), Kind::ArgumentList | Kind::InitialiserList) => {
                _ = self.construct(ty, Some(list), name.line())
            }
            None if may_be_class => _ = self.construct(ty, None, name.line()),
            Some(initial) => _ = self.visit(initial),
            None => {}
        }
        self.facts.instance(ty)
    }

    /// The value of a variable of type `ty` whose arguments were parsed as the parameters `list`.
    fn constructed(&mut self, ty: ExprId, list: Syntax<'t>, name: Syntax<'t>) -> ExprId {
        let arguments: Exprs = list.children().map(|argument| self.misread_argument(argument)).collect();
        self.facts.construct(ty, &arguments, name.line());
        self.facts.instance(ty)
    }

    fn may_be_class(&self, ty: ExprId) -> bool {
        match self.facts.expr(ty) {
            Expr::Const(inner) => self.may_be_class(inner),
            other => !matches!(
                other,
                Expr::Unknown | Expr::Pointer(_) | Expr::Array(_) | Expr::Primitive(_) | Expr::Signature(..)
            ),
        }
    }

    /// An `auto` variable of the declaration `node` that starts as `value`.
    pub(super) fn deduced(&mut self, node: Syntax<'t>, value: ExprId) -> ExprId {
        let is_pointer = node.field(Field::Declarator).is_some_and(|declarator| declarator.text().starts_with('*'));
        if is_pointer || !has_word(node, Kind::Qualifier, "const") {
            return self.facts.add(Expr::Local(value));
        }
        let ty = self.facts.add(Expr::TypeOf(value));
        let ty = self.facts.add(Expr::Const(ty));
        self.facts.instance(ty)
    }

    /// Binds the name, or the structured bindings, that `name` is.
    pub(super) fn bind_pattern(&mut self, name: Syntax<'t>, value: ExprId) {
        if name.kind() != Kind::Bindings {
            return self.bind(name, value);
        }
        for (part, position) in name.children().zip(0..) {
            let value = self.facts.add(Expr::Part(value, position));
            self.bind(part, value);
        }
    }

    fn local(
        &mut self,
        node: Syntax<'t>,
        defined: Option<ExprId>,
        declarator: Syntax<'t>,
        function: Option<Syntax<'t>>,
        initial: Option<Syntax<'t>>,
    ) {
        // `Type name(a, b)` parses as a prototype, but nearly always makes an object.
        let arguments = function.and_then(|function| function.field(Field::Parameters));
        if arguments.is_some_and(|list| !self.is_cpp || !may_be_arguments(list)) {
            return;
        }
        let base = self.base_type(node, defined, Role::Type);
        let declared = self.declared(declarator, base, function.is_some());
        let Some(name) = declared.name else { return };
        let value = match arguments {
            Some(list) => self.constructed(declared.ty, list, name),
            None => {
                let unknown = self.facts.instance(declared.ty);
                self.bind(name, unknown);
                self.initialised(node, declared.ty, initial, declared.passing == Passing::empty(), name)
            }
        };
        self.bind_pattern(name, value);
    }
}
