//! Modules, imports, classes, functions and variables.

use super::{Body, Deferred, Exprs, Extractor, Kind, Syntax, annotations::last_name, expressions::is_typing_form};
use crate::{
    extract::{Field, clean_doc},
    facts::{Access, DeclId, DeclKind, DeclText, Expr, ExprId, Flags, NameId, Passing, Protocol, Role},
};

/// The docstring that opens `body`.
fn doc(body: Syntax<'_>) -> String {
    let string = body.first().filter(|first| first.kind() == Kind::ExpressionStatement).and_then(Syntax::first);
    let content =
        string.filter(|string| string.kind() == Kind::String).and_then(|string| string.child(Kind::StringContent));
    clean_doc(content.map_or("", Syntax::text).lines())
}

/// The text of a definition up to its colon.
fn header(node: Syntax<'_>) -> &str {
    let last = node.children().take_while(|child| child.role() != Field::Body).last();
    node.span(node.start(), last.unwrap_or(node).end())
}

fn decorators(whole: Syntax<'_>) -> impl Iterator<Item = Syntax<'_>> {
    whole.children().filter(|child| child.kind() == Kind::Decorator).filter_map(Syntax::first)
}

impl<'t> Extractor<'t> {
    pub(super) fn module(&mut self, root: Syntax<'t>) {
        self.facts.describe(DeclId::FILE, DeclText { doc: &doc(root), ..DeclText::default() });
        let mark = self.locals.mark();
        self.block(root);
        // A loop's variable at the top of a module must not hide a function's view of the module's names.
        self.locals.restore(mark);
        self.declare_exports(root);
        self.walk_deferred();
    }

    pub(super) fn import(&mut self, node: Syntax<'t>) {
        let from = node.field(Field::Object).map(|module| self.module_named(module.text()));
        if let Some(module) = from.filter(|_| node.child(Kind::ImportAll).is_some()) {
            self.facts.import("*", module, node.line());
            self.facts.site(Role::Import, module, node.line());
        }
        for item in node.fields(Field::Name) {
            let (path, alias) = match item.kind() {
                Kind::ImportAlias => (item.field(Field::Name).map_or("", Syntax::text), item.field(Field::Alias)),
                _ => (item.text(), None),
            };
            let mut target = match from {
                Some(module) => self.facts.member(module, path, Access::Dot),
                None => self.module_named(path),
            };
            self.facts.site(Role::Import, target, item.line());
            let name = alias.map_or_else(|| path.split('.').next().unwrap_or(path), Syntax::text);
            if from.is_none() && alias.is_none() {
                target = self.module_named(name);
            }
            let import = self.facts.import(name, target, item.line());
            self.bind_declaration(import);
        }
    }

    /// The style of a module is its number of leading dots.
    pub(super) fn module_named(&mut self, written: &str) -> ExprId {
        let path = written.trim_start_matches(['.', ' ']);
        let (name, dots) = (self.facts.name(path), written[..written.len() - path.len()].matches('.').count());
        self.facts.add(Expr::Module(name, dots as u32))
    }

    /// Only a module's names are looked up later; those of functions and class bodies are followed here, in order.
    fn bind_declaration(&mut self, decl: DeclId) {
        if DeclId::FILE != { self.facts[decl].parent } {
            let itself = self.facts.add(Expr::Decl(decl));
            self.locals.bind(self.facts[decl].name, itself);
        } else {
            self.locals.unbind(self.facts[decl].name);
        }
    }

    /// `whole` is the definition `node` with its decorators.
    pub(super) fn definition(&mut self, whole: Syntax<'t>, node: Syntax<'t>) -> Option<()> {
        let (name, body, owner) = (node.field(Field::Name)?, node.field(Field::Body)?, self.facts.owner);
        let is_method = self.facts[owner].kind().is_class();
        let kind = match (node.kind(), name.text()) {
            (Kind::Class, _) => DeclKind::Class,
            (_, "__init__" | "__new__") if is_method => DeclKind::Constructor,
            _ => DeclKind::Function,
        };
        let (decl, mark) = (self.facts.declare(kind, name.text(), whole.lines(name)), self.locals.mark());
        self.facts.owner = decl;
        for decorator in decorators(whole) {
            let flags = match last_name(decorator) {
                "overload" => Flags::DECLARATION,
                "staticmethod" => Flags::STATIC,
                "abstractmethod" => Flags::ABSTRACT,
                "setter" | "deleter" if is_method && decorator.kind() == Kind::Attribute => {
                    Flags::HIDDEN | Flags::PROPERTY
                }
                name if is_method && name.to_ascii_lowercase().ends_with("property") => Flags::PROPERTY,
                _ => Flags::empty(),
            };
            let is_plain = matches!(last_name(decorator), "staticmethod" | "classmethod" | "property");
            self.facts[decl].add_flags(if is_plain { flags } else { flags | Flags::DECORATED });
            if decorator.kind() == Kind::Call {
                self.expression(decorator);
            } else if !flags.contains(Flags::HIDDEN) {
                // Applying a decorator calls it.
                let (callee, arguments) = (self.reference(decorator), self.facts.list(&[ExprId::UNKNOWN]));
                let call = self.facts.add(Expr::Call(callee, arguments));
                self.facts.site(Role::Call, call, decorator.line());
            }
        }
        let (generics, mut written) = (self.type_parameters(node, decl), Vec::new());
        match kind {
            DeclKind::Class => self.class(node, decl, body, &generics),
            _ => written = self.function(whole, node, decl, body, generics),
        }
        self.facts
            .describe(decl, DeclText { parameters: &written.join(", "), signature: header(node), doc: &doc(body) });
        self.locals.restore(mark);
        self.facts.owner = owner;
        self.bind_declaration(decl);
        Some(())
    }

    /// Declares and binds the `[T, U: Bound]` of a definition.
    fn type_parameters(&mut self, node: Syntax<'t>, owner: DeclId) -> Vec<(NameId, ExprId)> {
        let mut bound = Vec::new();
        for parameter in node.items(Field::TypeParameters).filter_map(Syntax::first) {
            let name = parameter.first().unwrap_or(parameter);
            let decl = self.facts.declare(DeclKind::TypeParameter, name.text(), name.lines(name));
            let bounds: Exprs = parameter.children().skip(1).map(|bound| self.annotation(bound, Role::Type)).collect();
            (self.facts[decl].flags, self.facts[decl].list) = (Flags::HIDDEN, self.facts.list(&bounds));
            self.bind_declaration(decl);
            bound.push((self.facts[decl].name, self.facts.add(Expr::Decl(decl))));
        }
        self.facts[owner].generics = self.facts.list(&bound.iter().map(|&(_, parameter)| parameter).collect::<Exprs>());
        bound
    }

    fn class(&mut self, node: Syntax<'t>, class: DeclId, body: Syntax<'t>, generics: &[(NameId, ExprId)]) {
        let mut bases = Exprs::new();
        for base in node.items(Field::Arguments) {
            match base.kind() {
                Kind::Keyword => _ = self.expression(base),
                _ => bases.push(self.annotation(base, Role::Base)),
            }
            match last_name(base) {
                "Protocol" => self.facts[class].set_kind(DeclKind::Interface),
                "Enum" | "IntEnum" | "StrEnum" | "Flag" | "IntFlag" => self.facts[class].set_kind(DeclKind::Enum),
                _ => {}
            }
        }
        self.facts[class].list = self.facts.list(&bases);
        let (outer, first_method) = (self.body.class.replace(class), self.deferred.len());
        self.block(body);
        self.deferred[first_method..]
            .iter_mut()
            .for_each(|method| _ = method.locals.splice(..0, generics.iter().copied()));
        self.body.class = outer;
    }

    /// Reads a function's header, leaves its body for later, and returns its parameters' written types.
    fn function(
        &mut self,
        whole: Syntax<'t>,
        node: Syntax<'t>,
        function: DeclId,
        body: Syntax<'t>,
        mut locals: Vec<(NameId, ExprId)>,
    ) -> Vec<&'t str> {
        let is_decorated = |wanted: &str| decorators(whole).any(|decorator| last_name(decorator).ends_with(wanted));
        let (parent, name) = (self.facts[function].parent, node.field(Field::Name).map_or("", Syntax::text));
        let mut receiver =
            (self.facts[parent].kind().is_class() && !self.facts[function].is(Flags::STATIC)).then(|| {
                let instance = self.facts.add(Expr::This(parent));
                let takes_class = is_decorated("classmethod")
                    || is_decorated("classproperty")
                    || matches!(name, "__new__" | "__init_subclass__" | "__class_getitem__");
                if takes_class { self.facts.add(Expr::TypeOf(instance)) } else { instance }
            });
        let (mut parameters, mut written, mut later) = (Exprs::new(), Vec::new(), Passing::empty());
        for parameter in node.items(Field::Parameters).filter(|it| it.kind() != Kind::PositionalSeparator) {
            if parameter.kind() == Kind::KeywordSeparator {
                later = Passing::KEYWORD_ONLY;
                continue;
            }
            let (name, value, passing) = self.parameter(parameter);
            match receiver.take() {
                Some(receiver) if !passing.contains(Passing::VARIADIC) => locals.push((name, receiver)),
                _ => {
                    parameters.push(self.facts.add(Expr::Parameter(name, value, passing | later)));
                    written.push(parameter.field(Field::Type).map_or("Any", Syntax::text));
                    locals.push((name, self.collected(value, passing)));
                }
            }
            later.set(Passing::KEYWORD_ONLY, passing.contains(Passing::VARIADIC) || !later.is_empty());
        }
        self.facts[function].list = self.facts.list(&parameters);
        let result = node.field(Field::Type).map(|written| self.annotation(written, Role::Result));
        self.facts[function].value = self.facts.instance(result.unwrap_or_default());
        let (infers_result, is_context_manager) = (result.is_none(), is_decorated("contextmanager"));
        self.deferred.push(Deferred {
            body,
            function,
            class: self.body.class,
            locals,
            infers_result,
            is_context_manager,
        });
        written
    }

    /// The name of a parameter, a value that it takes, and how.
    pub(super) fn parameter(&mut self, node: Syntax<'t>) -> (NameId, ExprId, Passing) {
        let (mut passing, mut name) = (Passing::empty(), node);
        while let Some(inner) = name.first() {
            match name.kind() {
                Kind::ListSplat => passing |= Passing::VARIADIC,
                Kind::DictionarySplat => passing |= Passing::VARIADIC | Passing::KEYWORD_ONLY,
                _ => {}
            }
            name = inner;
        }
        if let Some(default) = node.field(Field::Value) {
            self.expression(default);
            passing |= Passing::OPTIONAL;
        }
        let ty = node.field(Field::Type).map_or(ExprId::UNKNOWN, |written| self.annotation(written, Role::Parameter));
        (self.facts.name(name.text()), self.facts.instance(ty), passing)
    }

    /// What the body sees of a parameter: `*args` is a tuple of its values, and `**kwargs` a dict.
    fn collected(&mut self, value: ExprId, passing: Passing) -> ExprId {
        match (passing.contains(Passing::VARIADIC), passing.contains(Passing::KEYWORD_ONLY)) {
            (false, _) => value,
            (true, false) => self.facts.container("Sequence", &[value]),
            (true, true) => {
                let key = self.facts.container("str", &[]);
                self.facts.container("dict", &[key, value])
            }
        }
    }

    /// Walks the bodies that were left for later.
    fn walk_deferred(&mut self) {
        for deferred in std::mem::take(&mut self.deferred) {
            let (mark, function) = (self.locals.mark(), deferred.function);
            (self.body, self.facts.owner) = (Body { class: deferred.class, ..Body::default() }, function);
            self.narrowed.clear();
            for (name, value) in deferred.locals {
                self.locals.bind(name, value);
                if let Expr::Instance(ty) = self.facts.expr(value) {
                    self.body.annotated.insert(name, ty);
                }
            }
            self.block(deferred.body);
            let mut result = self.facts[function].value;
            if deferred.infers_result && self.body.yielded.is_empty() {
                result = self.facts.either(&self.body.returned);
            } else if deferred.infers_result {
                let yielded = self.facts.either(&self.body.yielded);
                result = self.facts.container("Generator", &[yielded]);
            }
            if deferred.is_context_manager {
                let entered = self.facts.add(Expr::Protocol(Protocol::Iterate, result));
                result = self.facts.container("ContextManager", &[entered]);
            }
            self.facts[function].value = result;
            self.walk_deferred();
            self.locals.restore(mark);
        }
    }

    /// The variable `name` of a module or class, declared at `statement` if it is new. It is abstract until assigned.
    pub(super) fn variable(&mut self, parent: DeclId, name: Syntax<'t>, statement: Syntax<'t>) -> DeclId {
        let key = (parent, self.facts.name(name.text()));
        if let Some(&known) = self.variables.get(&key) {
            return known;
        }
        let owner = std::mem::replace(&mut self.facts.owner, parent);
        let variable = self.facts.declare(DeclKind::Variable, name.text(), statement.lines(name));
        let written = statement.field(Field::Type).map(|ty| format!("{}: {}", name.text(), ty.text()));
        self.facts.describe(
            variable,
            DeclText { signature: written.as_deref().unwrap_or(name.text()), ..DeclText::default() },
        );
        (self.facts.owner, self.facts[variable].flags) = (owner, Flags::ABSTRACT);
        self.variables.insert(key, variable);
        variable
    }

    /// Adds `value`, or the written type `ty`, to what is known of `variable`.
    pub(super) fn assign_variable(&mut self, variable: DeclId, value: ExprId, ty: Option<ExprId>) {
        let (known, parent) = (self.facts[variable], self.facts[variable].parent);
        let is_constant = self.facts[parent].kind() == DeclKind::Enum && self.facts.owner == variable;
        let ty = if is_constant { ty.or_else(|| Some(self.facts.add(Expr::Decl(parent)))) } else { ty };
        (self.facts[variable].value, self.facts[variable].flags) = match ty {
            _ if known.is(Flags::EXPLICIT) => return,
            Some(ty) => (self.facts.instance(ty), Flags::EXPLICIT),
            None if known.is(Flags::ABSTRACT) => (value, Flags::empty()),
            None => (self.facts.either(&[known.value, value]), Flags::empty()),
        };
    }

    /// An assignment to a plain name in a module or class body.
    pub(super) fn declare_by_assignment(&mut self, node: Syntax<'t>, name: Syntax<'t>) {
        let (parent, right) = (self.facts.owner, node.field(Field::Right));
        let variable = self.variable(parent, name, node);
        self.facts.owner = variable;
        let written = node.field(Field::Type).filter(|ty| !matches!(ty.text(), "Final" | "ClassVar"));
        match (written.map(last_name), right) {
            (Some("TypeAlias"), Some(right)) => self.alias(variable, right),
            (None, Some(call)) if call.kind() == Kind::Call && last_name(call) == "TypeVar" => {
                let is_bound =
                    |argument: &Syntax<'_>| argument.field(Field::Name).is_some_and(|name| name.text() == "bound");
                let bound = call.items(Field::Arguments).find(is_bound).and_then(|bound| bound.field(Field::Value));
                let bounds: Exprs = bound.map(|bound| self.annotation(bound, Role::Type)).into_iter().collect();
                self.facts[variable].set_kind(DeclKind::TypeParameter);
                self.facts[variable].list = self.facts.list(&bounds);
            }
            (None, Some(generic)) if is_typing_form(generic) => self.alias(variable, generic),
            _ => {
                let ty = written.map(|written| self.annotation(written, Role::Type));
                let value = right.map_or(ExprId::UNKNOWN, |right| self.expression(right));
                self.assign_variable(variable, value, ty);
            }
        }
        self.facts.owner = parent;
        // An annotation alone binds nothing: `date: date` still means the module's class.
        if right.is_some() {
            self.bind_declaration(variable);
        }
    }

    pub(super) fn alias(&mut self, decl: DeclId, target: Syntax<'t>) {
        self.facts[decl].set_kind(DeclKind::Alias);
        (self.facts[decl].value, self.facts[decl].flags) = (self.annotation(target, Role::Type), Flags::EXPLICIT);
    }
}
