//! Classes, modules, methods, constants and instance variables.

use std::mem::{replace, take};

use super::{Body, Exprs, Extractor, Kind, OBJECT, Open, PARTS, Side, Syntax};
use crate::{
    extract::{Field, clean_doc, lexer::Comment},
    facts::{Access, DeclId, DeclKind, DeclText, Expr, ExprId, Flags, Name, Passing, Role, Shelf},
};

/// The names in `A::B::C`, and whether `::` leads them.
fn constant_path(written: &str) -> (Vec<&str>, bool) {
    (written.split("::").map(str::trim).filter(|name| !name.is_empty()).collect(), written.starts_with("::"))
}

impl<'t> Extractor<'t> {
    /// Files `decl` as a member of the open class.
    pub(super) fn file(&mut self, side: Side, name: Name<'_>, decl: DeclId) {
        let owner = if self.open.full_name.is_empty() { OBJECT } else { Name::new(&self.open.full_name) };
        self.facts.export(side.of(owner), name, decl);
    }

    /// The side that a plain `def` adds to.
    pub(super) fn side(&self) -> Side {
        if self.open.is_singleton { Side::Singleton } else { Side::Instance }
    }

    /// What `self` is in a method on `side` of the open class.
    pub(super) fn receiver(&mut self, side: Side) -> ExprId {
        if self.open.class == DeclId::FILE {
            let object = self.facts.builtin(OBJECT.text());
            return self.facts.instance(object);
        }
        let this = self.facts.add(Expr::This(self.open.class));
        if side == Side::Singleton { self.facts.add(Expr::TypeOf(this)) } else { this }
    }

    pub(super) fn describe(&mut self, decl: DeclId, signature: &str, parameters: &str) {
        let mut line = self.facts[decl].start_line;
        let above = &self.comments[..self.comments.partition_point(|comment| comment.last_line < line)];
        let is_adjacent = |comment: &&Comment<'_>| {
            !comment.follows_code && comment.last_line + 1 == replace(&mut line, comment.first_line)
        };
        let block = &above[above.len() - above.iter().rev().take_while(is_adjacent).count()..];
        let lines = block.iter().flat_map(|comment| comment.text.lines());
        let lines = lines.filter(|line| !line.starts_with('=') && !line.contains("frozen_string_literal:"));
        let doc = clean_doc(lines.map(|line| line.trim_start_matches('#')));
        self.facts.describe(decl, DeclText { parameters, signature, doc: &doc });
    }

    pub(super) fn class(&mut self, node: Syntax<'t>) -> Option<()> {
        let kind = if node.kind() == Kind::Module { DeclKind::Interface } else { DeclKind::Class };
        let (name, superclass) = (node.field(Field::Name)?, node.child(Kind::Superclass));
        let signature = node.span(node.start(), superclass.unwrap_or(name).end());
        self.open_class(kind, [node, name], signature, superclass.and_then(Syntax::first), node.field(Field::Body))
    }

    /// Declares one part of a class or module, and walks its body.
    pub(super) fn open_class(
        &mut self,
        kind: DeclKind,
        [node, name]: [Syntax<'t>; 2],
        signature: &str,
        superclass: Option<Syntax<'t>>,
        body: Option<Syntax<'t>>,
    ) -> Option<()> {
        let (path, is_absolute) = constant_path(name.text());
        let (&own_name, qualifiers) = path.split_last()?;
        let qualifier = match name.field(Field::Object) {
            Some(scope) => self.constant(scope),
            None if is_absolute => self.facts.add(Expr::Global),
            None => ExprId::UNKNOWN,
        };
        // `class Outer::Inner` inside `Outer` names that same `Outer`.
        let mut around = constant_path(if is_absolute { "" } else { &self.open.full_name }).0;
        around.truncate(around.iter().rposition(|name| Some(name) == qualifiers.first()).unwrap_or(around.len()));
        let mut full_name = around.join("::");
        let mut member_of = |extractor: &mut Self, name: &str, decl| {
            let owner = if full_name.is_empty() { OBJECT } else { Name::new(&full_name) };
            extractor.facts.export(Side::Instance.of(owner), Name::new(name), decl);
            full_name.extend([if full_name.is_empty() { "" } else { "::" }, name]);
            let scope = extractor.facts.declare(DeclKind::Namespace, &full_name, [node.line(); 3]);
            extractor.facts[scope].flags = Flags::NO_NODE | Flags::HIDDEN;
            scope
        };
        // A loader may make these modules from folders, so that no file declares them.
        qualifiers.iter().for_each(|name| _ = member_of(self, name, self.facts.next_decl()));
        let class = self.facts.declare(kind, own_name, node.lines(name));
        (self.facts[class].flags, self.facts[class].qualifier) = (Flags::PARTIAL, qualifier);
        let owner = replace(&mut self.facts.owner, class);
        // The declaration after a class holds its full name, and is where its constants are looked up from.
        let scope = member_of(self, own_name, class);
        self.facts.export(PARTS, Name::new(&full_name), class);
        self.describe(class, signature, "");
        let base = superclass.map(|written| self.superclass(written, own_name));

        let open = replace(&mut self.open, Open { class, full_name, bases: Exprs::from_iter(base), ..Open::default() });
        let (scope, locals) = (replace(&mut self.facts.scope, scope), take(&mut self.locals));
        let this = self.receiver(Side::Singleton);
        let outer = replace(&mut self.body, Body { this, ..Body::default() });
        if let Some(fields) = superclass.filter(|written| written.kind() == Kind::Call) {
            self.record_fields(fields);
        }
        body.map(|body| self.visit(body));
        let mut bases = replace(&mut self.open, open).bases;
        // The module that is included last is searched first, and the superclass after all.
        bases.reverse();
        self.facts[class].list = self.facts.list(&bases);
        (self.facts.owner, self.facts.scope, self.locals, self.body) = (owner, scope, locals, outer);
        Some(())
    }

    fn superclass(&mut self, written: Syntax<'t>, own_name: &str) -> ExprId {
        let base = match written.kind() {
            // A class is not yet defined while its superclass is looked up.
            Kind::Constant if written.text() == own_name => {
                let global = self.facts.add(Expr::Global);
                self.facts.member(global, own_name, Access::Scope)
            }
            Kind::Constant | Kind::ScopeResolution => self.constant(written),
            Kind::Call | Kind::Index if let Some(maker) = written.field(Field::Object) => self.constant(maker),
            _ => self.visit(written),
        };
        self.facts.site(Role::Base, base, written.line())
    }

    /// `class << object`
    pub(super) fn singleton_class(&mut self, node: Syntax<'t>) {
        let is_own = node.field(Field::Value).is_some_and(|object| self.names_open_class(object));
        let modes = (self.open.is_singleton, self.open.is_private, self.open.shares_methods);
        (self.open.is_singleton, self.open.is_private, self.open.shares_methods) = (true, false, false);
        let body = Body { is_detached: !is_own, ..Body::default() };
        let (outer, locals) = (replace(&mut self.body, body), take(&mut self.locals));
        if is_own {
            self.body.this = self.receiver(Side::Singleton);
        }
        node.field(Field::Body).map(|body| self.visit(body));
        (self.open.is_singleton, self.open.is_private, self.open.shares_methods) = modes;
        (self.body, self.locals) = (outer, locals);
    }

    fn names_open_class(&self, object: Syntax<'t>) -> bool {
        let is_self = object.kind() == Kind::SelfValue && !self.body.in_method && !self.body.is_detached;
        self.open.class != DeclId::FILE && (is_self || self.open.full_name.rsplit("::").next() == Some(object.text()))
    }

    /// `def`
    pub(super) fn method(&mut self, node: Syntax<'t>) -> Option<DeclId> {
        let (name, parameters) = (node.field(Field::Name)?, node.field(Field::Parameters));
        let side = match node.field(Field::Object) {
            Some(object) => self.names_open_class(object).then_some(Side::Singleton),
            None => (!self.body.is_detached).then(|| self.side()),
        };
        let method = self.declare_method(name.text(), node.lines(name), side);
        let signature = node.span(node.start(), parameters.unwrap_or(name).end());
        let locals = take(&mut self.locals);
        self.method_body(method, (name.text(), side), signature, node);
        self.locals = locals;
        Some(method)
    }

    /// Adds a method to the open class, or with no `side` to a class that is not known.
    pub(super) fn declare_method(&mut self, name: &str, lines: [u32; 3], side: Option<Side>) -> DeclId {
        let is_constructor = name == "initialize" && side == Some(Side::Instance) && self.open.class != DeclId::FILE;
        let (owner, is_private) = (self.facts.owner, self.open.is_private && side == Some(self.side()));
        // A `def` inside a method adds to the class too.
        self.facts.owner = if side.is_some() { self.open.class } else { owner };
        let method =
            self.facts.declare(if is_constructor { DeclKind::Constructor } else { DeclKind::Function }, name, lines);
        self.facts.owner = owner;
        self.facts[method].add_flags_where([
            (side == Some(Side::Singleton), Flags::STATIC),
            (side.is_none() && owner != DeclId::FILE, Flags::HIDDEN),
            (is_private, Flags::RESTRICTED),
        ]);
        match side {
            Some(side) => self.file(side, Name::new(name), method),
            // Counted twice, it keeps a namesake from being guessed, and is never the one method of its name.
            None => (0..2).for_each(|_| self.facts.export(Shelf::Methods, Name::new(name), method)),
        }
        if is_constructor {
            self.file(Side::Instance, Name::CONSTRUCTOR, method);
        } else if self.open.shares_methods && side == Some(Side::Instance) {
            self.file(Side::Singleton, Name::new(name), method);
        }
        self.open.methods.insert(self.facts[method].name, method);
        method
    }

    /// Walks the parameters and body of `node`, a `def` or a block.
    pub(super) fn method_body(
        &mut self,
        method: DeclId,
        (name, side): (&str, Option<Side>),
        signature: &str,
        node: Syntax<'t>,
    ) {
        let mut body = Body { in_method: true, is_detached: side.is_none(), ..Body::default() };
        if let Some(side) = side {
            body.this = self.receiver(side);
            let mut parent = self.facts.add(Expr::Super(self.open.class));
            if side == Side::Singleton {
                parent = self.facts.add(Expr::TypeOf(parent));
            }
            body.parent_method = self.facts.member(parent, name, Access::Dot);
        } else if self.facts.owner == DeclId::FILE {
            body.this = self.receiver(Side::Instance);
        }
        let (owner, outer) = (replace(&mut self.facts.owner, method), replace(&mut self.body, body));
        let parameters = self.parameters(node);
        self.facts[method].list = self.facts.list(&parameters);
        self.describe(method, signature, "");
        let last = node.field(Field::Body).map(|body| self.visit(body));
        let mut results = replace(&mut self.body, outer).returned;
        results.extend(last);
        self.facts[method].value = match (name, side) {
            ("new", Some(Side::Singleton)) => self.receiver(Side::Instance),
            _ => self.facts.either(&results),
        };
        self.facts.owner = owner;
    }

    /// Binds the parameters of `node`. Keywords count as one argument, since a plain parameter takes them as a hash.
    pub(super) fn parameters(&mut self, node: Syntax<'t>) -> Exprs {
        let (mut passings, mut keywords) = (Vec::new(), None);
        for parameter in node.items(Field::Parameters) {
            let default = parameter.field(Field::Value).map(|default| self.visit(default));
            let optional = if default.is_some() { Passing::OPTIONAL } else { Passing::empty() };
            match parameter.kind() {
                Kind::KeywordParameter => keywords = Some(keywords.unwrap_or(optional) & optional),
                Kind::HashSplatParameter => keywords = keywords.or(Some(Passing::OPTIONAL)),
                Kind::SplatParameter => passings.push(Passing::VARIADIC),
                Kind::UncountedParameter => {}
                _ => passings.push(optional),
            }
            self.bind_pattern(parameter.field(Field::Name).unwrap_or(parameter));
        }
        // An optional parameter may stand before a required one.
        passings.extend(keywords);
        passings.sort_by_key(|passing| passing.bits());
        passings.into_iter().map(|passing| self.parameter(passing)).collect()
    }

    pub(super) fn parameter(&mut self, passing: Passing) -> ExprId {
        let name = self.facts.name("");
        self.facts.add(Expr::Parameter(name, ExprId::UNKNOWN, passing))
    }

    /// `NAME = value`
    pub(super) fn assign_constant(&mut self, node: Syntax<'t>, name: Syntax<'t>, value: Option<Syntax<'t>>) -> ExprId {
        let signature = node.text().lines().next().unwrap_or_default();
        let signature = &signature[..signature.floor_char_boundary(120)];
        if let Some(made) = value.and_then(|value| self.made_class(value)) {
            self.open_class(made.kind, [node, name], signature, made.superclass, made.body);
            return ExprId::UNKNOWN;
        }
        let constant = self.facts.declare(DeclKind::Variable, name.text(), node.lines(name));
        self.file(Side::Instance, Name::new(name.text()), constant);
        self.describe(constant, signature, "");
        let owner = replace(&mut self.facts.owner, constant);
        self.facts[constant].value = value.map(|value| self.visit(value)).unwrap_or_default();
        self.facts.owner = owner;
        self.facts[constant].value
    }

    /// Notes that `value` may be assigned to the instance variable `name` of the open class.
    pub(super) fn assign_variable(&mut self, name: &str, side: Side, line: u32, value: ExprId) {
        let key = (self.open.class, side == Side::Singleton, self.facts.name(name));
        if !self.variables.contains_key(&key) {
            let owner = replace(&mut self.facts.owner, self.open.class);
            let variable = self.facts.declare(DeclKind::Variable, name, [line; 3]);
            self.facts[variable].flags = Flags::RESTRICTED;
            self.facts.describe(variable, DeclText { signature: name, ..DeclText::default() });
            self.file(side, Name::new(name), variable);
            self.variables.insert(key, (variable, Exprs::new()));
            self.facts.owner = owner;
        }
        // Past a handful, `either` looks no further.
        if let Some((variable, values)) = self.variables.get_mut(&key).filter(|(_, values)| values.len() < 32) {
            values.push(value);
            self.facts[*variable].value = self.facts.either(values);
        }
    }
}
