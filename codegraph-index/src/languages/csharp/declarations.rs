//! Namespaces, usings and types, and what all declarations have: modifiers, attributes and docs.

use super::{Exprs, Extractor, Kind, Syntax, has_modifier, text::without_tags, word};
use crate::{
    extract::Field,
    facts::{Access, DeclId, DeclKind, DeclText, Expr, ExprId, Flags, Name, Role, Shelf},
};

/// The text of a declaration from after its attributes up to `end`, or to its own end.
pub(super) fn header<'t>(node: Syntax<'t>, end: Option<Syntax<'t>>) -> &'t str {
    let attributes = node.children().take_while(|child| child.kind() == Kind::Attributes);
    let start = attributes.last().map_or(node.start(), Syntax::end);
    node.span(start, end.map_or(node.end(), Syntax::start)).trim_end_matches([';', '=', ' '])
}

/// Whether an attribute with this name marks a test for xUnit, NUnit or MSTest.
fn marks_test(attribute: &str) -> bool {
    ["Fact", "Theory", "Test", "TestMethod", "TestClass", "TestFixture", "TestCase", "TestCaseSource"]
        .iter()
        .any(|end| attribute.trim_end_matches("Attribute").ends_with(end))
}

impl<'t> Extractor<'t> {
    fn open_namespace(&mut self, name: &str, node: Syntax<'t>, flags: Flags) -> DeclId {
        let namespace = self.facts.declare(DeclKind::Namespace, name, node.lines(node));
        self.facts[namespace].flags = flags | Flags::NO_NODE | Flags::HIDDEN;
        (self.facts.owner, self.facts.scope) = (namespace, namespace);
        namespace
    }

    pub(super) fn namespace(&mut self, node: Syntax<'t>) -> Option<()> {
        let (name, body) = (node.field(Field::Name)?, node.field(Field::Body).unwrap_or(node));
        for part in name.text().split('.').map(|part| part.trim().trim_start_matches('@')) {
            let namespace = self.open_namespace(part, node, Flags::empty());
            self.facts.export(Shelf::Subspaces(self.place.space), Name::new(part), namespace);
            self.place.space = self.place.space.child(Name::new(part));
        }
        // The usings get a scope of their own, since they do not apply to each other.
        if body.child(Kind::Using).is_some() {
            self.open_namespace("", node, Flags::TRANSPARENT);
        }
        body.children().filter(|child| child.role() != Field::Name).for_each(|child| _ = self.visit(child));
        Some(())
    }

    pub(super) fn using(&mut self, node: Syntax<'t>) -> Option<()> {
        let (written, alias, scope) = (node.children().last()?, node.field(Field::Name), self.facts.scope);
        let names_namespace = alias.is_none() && node.child(Kind::Static).is_none();
        let target = if scope == DeclId::FILE && (names_namespace || !written.text().contains(['<', '(', '['])) {
            let path = written.text().trim_start_matches("global::").split('.').map(str::trim);
            let global = self.facts.add(Expr::Global);
            path.fold(global, |outer, part| self.facts.member(outer, part, Access::Dot))
        } else {
            self.facts.scope = self.facts[scope].parent;
            self.type_name(written, Role::Type)
        };
        self.facts.scope = scope;
        let import = self.facts.import(alias.map_or("*", word), target, node.line());
        let is_global = node.child(Kind::Global).is_some();
        self.facts[import].add_flags_where([(!is_global, Flags::PRIVATE), (!names_namespace, Flags::STATIC)]);
        if !names_namespace {
            self.facts.site(Role::Import, target, node.line());
        }
        Some(())
    }

    /// Declares `node` under `name`, whose place is `at`, and makes it the owner.
    pub(super) fn open(
        &mut self,
        kind: DeclKind,
        node: Syntax<'t>,
        (name, at): (&str, Syntax<'t>),
        signature: &str,
        parameters: &str,
    ) -> DeclId {
        let (lines, around) = (node.lines(at), self.facts[self.facts.owner].kind());
        let decl = self.facts.declare(kind, name, lines);
        let doc = without_tags(&self.source.doc_at(lines[0]));
        self.facts.describe(decl, DeclText { parameters, signature, doc: &doc });
        self.facts.owner = decl;
        let has = |modifier| has_modifier(node, modifier);
        let is_open = has("public")
            || has("protected") && !has("private")
            || node.kind() == Kind::Parameter
            || matches!(around, DeclKind::Interface | DeclKind::Enum) && !has("private");
        let is_member = !kind.is_class() && around.is_class();
        self.facts[decl].add_flags_where([
            (!is_open, Flags::RESTRICTED),
            (is_member && !is_open && !has("internal") && !has("protected"), Flags::PRIVATE),
            (is_member && has("static"), Flags::STATIC),
            (has("override"), Flags::OVERRIDING),
            (kind.is_class() && has("partial"), Flags::PARTIAL),
        ]);
        for attribute in node.children().filter(|child| child.kind() == Kind::Attributes).flat_map(Syntax::children) {
            let is_test = attribute.field(Field::Name).is_some_and(|name| marks_test(name.text()));
            self.facts[decl].add_flags_where([(true, Flags::DECORATED), (is_test, Flags::TEST)]);
            self.visit(attribute);
        }
        decl
    }

    /// Opens a type, which is known by its name together with the number of its parameters.
    fn open_type(&mut self, kind: DeclKind, node: Syntax<'t>) -> Option<DeclId> {
        let name = node.field(Field::Name)?;
        let decl = self.open(kind, node, (word(name), name), header(node, node.field(Field::Body)), "");
        let arity = node.child(Kind::TypeParameters).map_or(0, |list| list.children().count());
        self.facts[decl].name = self.facts.intern(Name::new(word(name)).with_arity(arity));
        self.type_parameters(&[node], decl);
        Some(decl)
    }

    pub(super) fn delegate(&mut self, node: Syntax<'t>) -> Option<()> {
        let delegate = self.open_type(DeclKind::Alias, node)?;
        let result = self.written_type(node.field(Field::Type)?, Role::Type);
        let parameters = self.parameters(node.child(Kind::Parameters), Role::Type);
        let types: Exprs = parameters.into_iter().map(|parameter| self.facts.add(Expr::TypeOf(parameter))).collect();
        let types = self.facts.list(&types);
        self.facts[delegate].value = self.facts.add(Expr::Signature(types, result));
        Some(())
    }

    pub(super) fn class(&mut self, node: Syntax<'t>) -> Option<()> {
        let kind = match node.kind() {
            Kind::Interface => DeclKind::Interface,
            Kind::Enum => DeclKind::Enum,
            _ if node.child(Kind::StructKeyword).is_some() => DeclKind::Struct,
            _ => DeclKind::Class,
        };
        let class = self.open_type(kind, node)?;
        let written = node.child(Kind::Bases).into_iter().flat_map(Syntax::children);
        let types = written.filter(|base| base.kind() != Kind::Arguments);
        let bases: Exprs = match kind {
            DeclKind::Enum => [self.facts.builtin("Enum")].into_iter().collect(),
            _ => types
                .map(|base| {
                    self.written_type(
                        base.field(Field::Type).filter(|_| base.kind() == Kind::CalledBase).unwrap_or(base),
                        Role::Base,
                    )
                })
                .collect(),
        };
        self.facts[class].list = self.facts.list(&bases);
        (self.facts.scope, self.place.class) = (class, Some(class));
        self.place.base = bases.first().copied().unwrap_or(ExprId::UNKNOWN);
        self.primary_constructor(node, class);
        node.items(Field::Body).for_each(|member| _ = self.visit(member));
        Some(())
    }

    /// A record's parameters become its fields. Those of a class stay in scope in all of its members.
    fn primary_constructor(&mut self, node: Syntax<'t>, class: DeclId) -> Option<()> {
        let (list, name, mark) = (node.child(Kind::Parameters)?, node.field(Field::Name)?, self.locals.mark());
        let constructor =
            self.facts.declare(DeclKind::Constructor, "", [name.line(), name.line(), list.lines(list)[2]]);
        let (signature, parameters) = (node.span(name.start(), list.end()), super::members::written_types(Some(list)));
        self.facts.describe(constructor, DeclText { parameters: &parameters, signature, doc: "" });
        (self.facts[constructor].name, self.facts.owner) = (self.facts[class].name, constructor);
        let parameters = self.parameters(Some(list), Role::Parameter);
        self.facts[constructor].list = self.facts.list(&parameters);
        let called = node.child(Kind::Bases).map(|bases| bases.child(Kind::CalledBase).unwrap_or(bases));
        if let Some(arguments) = called.and_then(|called| called.child(Kind::Arguments)) {
            let base = self.place.base;
            self.call(Some(arguments), Role::Call, arguments.line(), |list| Expr::Construct(base, list));
        }
        self.facts.owner = class;
        if node.kind() == Kind::Record {
            self.locals.restore(mark);
            for parameter in list.children().filter(|child| child.kind() == Kind::Parameter) {
                let (ty, name) = parameter.field(Field::Type).zip(parameter.field(Field::Name))?;
                self.nested(|this| {
                    let field =
                        this.open(DeclKind::Variable, parameter, (word(name), name), header(parameter, None), "");
                    this.facts[field].value = this.typed_value(ty, Role::Type);
                    this.facts[field].add_flags(Flags::VIRTUAL);
                });
            }
        }
        Some(())
    }

    /// Declares, for `owner`, the type parameters that `nodes` list and constrain.
    pub(super) fn type_parameters(&mut self, nodes: &[Syntax<'t>], owner: DeclId) {
        let (mut generics, mut declared) = (Exprs::new(), Vec::new());
        let lists = nodes.iter().filter_map(|node| node.child(Kind::TypeParameters));
        for name in lists.flat_map(Syntax::children).filter_map(|parameter| parameter.field(Field::Name)) {
            let (decl, itself) = self.facts.type_parameter(word(name), name.line());
            self.bind(word(name), itself);
            generics.push(itself);
            declared.push((word(name), decl));
        }
        self.facts[owner].generics = self.facts.list(&generics);
        for clause in nodes.iter().flat_map(|node| node.children()).filter(|child| child.kind() == Kind::Constraints) {
            let written = clause.children().filter_map(|constraint| constraint.field(Field::Type));
            let bounds: Exprs = written.map(|bound| self.written_type(bound, Role::Type)).collect();
            if let Some(&(_, decl)) = declared.iter().find(|(name, _)| Some(*name) == clause.first().map(word)) {
                self.facts[decl].list = self.facts.list(&bounds);
            }
        }
    }

    /// `[Name(..)]` constructs a `NameAttribute`.
    pub(super) fn attribute(&mut self, node: Syntax<'t>) -> Option<()> {
        let written = node.field(Field::Name)?;
        let ty = self.type_name_with(written, "Attribute", Role::Type);
        self.call(node.child(Kind::Arguments), Role::Call, written.line(), |list| Expr::Construct(ty, list));
        Some(())
    }
}
