//! Packages, imports and classes, and what all declarations have: modifiers, annotations and docs.

use super::{Exprs, Extractor, Kind, Syntax, has_modifier, types::type_in, word};
use crate::{
    extract::doc_at,
    facts::{Access, DeclId, DeclKind, DeclText, Expr, ExprId, Flags, Name, NameId, Role},
};

/// What a class's companion is also declared as.
pub(super) const COMPANION: &str = "<companion>";

/// What a declaration is also declared as, if `@JvmName` gives it this name for Java.
pub(super) const fn renamed(name: Name<'_>) -> Name<'_> {
    name.with_arity(1)
}

/// Modifiers may have been mended into an annotation.
fn is_annotation(node: &Syntax<'_>) -> bool {
    node.text().starts_with('@')
}

fn annotations(node: Syntax<'_>) -> impl Iterator<Item = Syntax<'_>> {
    node.child(Kind::Modifiers).into_iter().flat_map(Syntax::children).filter(is_annotation)
}

/// The name that an annotation gives, if it is a `@JvmName`.
fn jvm_name(annotation: Syntax<'_>) -> Option<&str> {
    annotation.text().split_once("JvmName(")?.1.split('"').nth(1)
}

/// The text of a declaration from after its leading annotations up to `end`.
pub(super) fn header(node: Syntax<'_>, end: u32) -> &str {
    let leading = node.child(Kind::Modifiers).into_iter().flat_map(Syntax::children);
    let start = leading.take_while(is_annotation).last().map_or(node.start(), Syntax::end);
    node.span(start, end)
}

impl<'t> Extractor<'t> {
    /// Walks a file or a class's body. Initializers see `parameters`, and `init` blocks belong to `constructor`.
    pub(super) fn members(&mut self, body: Syntax<'t>, parameters: &[(NameId, ExprId)], constructor: DeclId) {
        let (mut members, mut facade) = (body.children().peekable(), None);
        while let Some(member) = members.next() {
            match member.kind() {
                Kind::FileAnnotation => facade = facade.or(jvm_name(member)),
                Kind::Package => _ = self.package(member, facade),
                Kind::Imports => member.children().for_each(|import| _ = self.import(import)),
                Kind::Property => {
                    let following = std::iter::from_fn(|| members.next_if(|next| next.kind() == Kind::Accessor));
                    let accessors =
                        Vec::from_iter(member.children().filter(|it| it.kind() == Kind::Accessor).chain(following));
                    self.nested(|this| this.property(member, &accessors, parameters));
                }
                Kind::Init => self.nested(|this| {
                    this.enter(constructor);
                    this.enter_block(ExprId::UNKNOWN, member.line());
                    parameters.iter().for_each(|&(name, value)| this.locals.bind(name, value));
                    this.visit_children(member);
                }),
                Kind::EnumEntry => _ = self.nested(|this| this.enum_entry(member)),
                _ => _ = self.visit(member),
            }
        }
    }

    /// The path `a.b.c`, from the outermost package.
    fn path(&mut self, path: Syntax<'t>) -> ExprId {
        let global = self.facts.add(Expr::Global);
        path.children().fold(global, |outer, part| self.facts.member(outer, word(part), Access::Dot))
    }

    /// Java finds the file's functions in the class `facade`, which here stands for the package.
    fn package(&mut self, node: Syntax<'t>, facade: Option<&str>) -> Option<()> {
        let path = node.child(Kind::Path)?;
        for part in path.children() {
            let package = self.facts.declare(DeclKind::Namespace, word(part), node.lines(node));
            self.facts[package].flags = Flags::NO_NODE | Flags::HIDDEN;
            self.enter(package);
        }
        let (facade, package) = (facade?, self.facts.add(Expr::Decl(self.facts.scope)));
        self.facts.import(facade, package, node.line());
        Some(())
    }

    fn import(&mut self, node: Syntax<'t>) -> Option<()> {
        let path = node.child(Kind::Path)?;
        let (target, last) = (self.path(path), word(path.children().last()?));
        let is_wildcard = node.child(Kind::Wildcard).is_some();
        let name = node.child(Kind::ImportAlias).and_then(Syntax::first).map_or(last, word);
        self.nested(|this| {
            this.enter(DeclId::FILE);
            let import = this.facts.import(if is_wildcard { "*" } else { name }, target, node.line());
            this.facts[import].flags = Flags::PRIVATE;
            let any_kind = this.facts.add(Expr::Method(target));
            this.facts.site(Role::Import, if is_wildcard { target } else { any_kind }, node.line());
        });
        Some(())
    }

    /// Declares `node` under `name`, whose place is `at`, and enters it.
    pub(super) fn open(
        &mut self,
        kind: DeclKind,
        node: Syntax<'t>,
        (name, at): (&str, Syntax<'t>),
        signature: &str,
        parameters: &str,
    ) -> DeclId {
        let lines = node.lines(at);
        let decl = self.facts.declare(kind, name, lines);
        self.facts.describe(decl, DeclText { parameters, signature, doc: &doc_at(&self.comments, lines[0]) });
        let has = |modifier| has_modifier(node, modifier);
        self.facts[decl].add_flags_where([
            (has("private"), Flags::PRIVATE | Flags::RESTRICTED),
            (has("internal"), Flags::RESTRICTED),
            (has("override"), Flags::OVERRIDING),
            (has("expect"), Flags::EXPECTED),
            (has("actual"), Flags::ACTUAL),
        ]);
        self.annotate(decl, node);
        self.enter(decl);
        decl
    }

    /// Walks the annotations of `node`, which is `decl` or one of its accessors.
    pub(super) fn annotate(&mut self, decl: DeclId, node: Syntax<'t>) {
        for annotation in annotations(node) {
            let name = annotation.text().split('(').next().unwrap_or_default();
            // These speak to the compiler, and tell of no other user.
            let is_inert = ["Jvm", "Suppress", "Throws", "OptIn", "Deprecated", "Volatile", "Synchronized"]
                .iter()
                .any(|it| name.contains(it));
            let is_test = name.ends_with("Test") && !name.contains("VisibleFor");
            self.facts[decl].add_flags_where([(!is_inert, Flags::DECORATED), (is_test, Flags::TEST)]);
            self.nested(|this| {
                if let Some(name) = jvm_name(annotation) {
                    this.enter(this.facts[decl].parent);
                    let itself = this.facts.add(Expr::Decl(decl));
                    let alias = this.facts.import(name, itself, annotation.line());
                    this.facts[alias].name = this.facts.intern(renamed(Name::new(name)));
                    this.facts[decl].add_flags(Flags::RENAMED);
                }
                this.enter(decl);
                this.visit(annotation);
            });
        }
    }

    pub(super) fn type_alias(&mut self, node: Syntax<'t>) -> Option<()> {
        let name = node.child(Kind::TypeIdentifier)?;
        let alias = self.open(DeclKind::Alias, node, (word(name), name), header(node, node.end()), "");
        self.type_parameters(node, alias);
        self.facts[alias].value = self.written_type(type_in(node)?, Role::Type);
        Some(())
    }

    pub(super) fn class(&mut self, node: Syntax<'t>) -> Option<()> {
        let name = node.child(Kind::TypeIdentifier).map_or(("Companion", node), |name| (word(name), name));
        let kind = match (node.child(Kind::Interface), node.child(Kind::Enum)) {
            (Some(_), _) => DeclKind::Interface,
            (_, Some(_)) => DeclKind::Enum,
            _ => DeclKind::Class,
        };
        let is_nested = self.facts[self.facts.owner].kind().is_class();
        let class = self.open(
            kind,
            node,
            name,
            header(node, node.child(Kind::ClassBody).map_or(node.end(), Syntax::start)),
            "",
        );
        self.facts[class].add_flags_where([
            (is_nested && !has_modifier(node, "inner"), Flags::STATIC),
            (node.kind() != Kind::Class, Flags::SINGLETON),
        ]);
        let itself = self.facts.add(Expr::Decl(class));
        if node.kind() == Kind::Companion {
            let alias = self.facts.import(COMPANION, itself, node.line());
            self.facts[alias].parent = self.facts[class].parent;
        }
        let this = self.facts.add(Expr::This(class));
        self.bind(&format!("this@{}", name.0), this);
        let generics = self.type_parameters(node, class);
        let own_type = if generics.is_empty() { itself } else { self.facts.apply(itself, &generics) };
        let base = self.facts.builtin("Enum");
        let implied = (kind == DeclKind::Enum).then(|| self.facts.apply(base, &[itself]));
        self.class_body(class, node, implied, own_type);
        Some(())
    }

    /// Declares a class with no name, and returns its value.
    pub(super) fn anonymous_class(&mut self, node: Syntax<'t>, name: &str, base: Option<ExprId>) -> ExprId {
        let class = self.facts.declare(DeclKind::Class, &format!("{name}$anon"), node.lines(node));
        self.facts[class].flags = Flags::HIDDEN | Flags::RESTRICTED;
        let itself = self.facts.add(Expr::Decl(class));
        self.nested(|this| {
            this.enter(class);
            base.map(|base| this.facts.site(Role::Base, base, node.line()));
            this.class_body(class, node, base, itself);
        });
        self.facts.instance(itself)
    }

    /// Walks the bases, the primary constructor and the members of `class`.
    fn class_body(&mut self, class: DeclId, node: Syntax<'t>, implied_base: Option<ExprId>, own_type: ExprId) {
        let written = node.children().filter(|child| child.kind() == Kind::Base).filter_map(Syntax::first);
        let mut bases = Exprs::from_iter(implied_base);
        self.facts.scope = self.facts[class].parent;
        for base in written.clone() {
            let is_wrapped = matches!(base.kind(), Kind::CalledType | Kind::DelegatedType);
            bases.push(self.written_type(type_in(base).filter(|_| is_wrapped).unwrap_or(base), Role::Base));
        }
        self.facts[class].list = self.facts.list(&bases);
        self.enter(class);
        (self.place.class, self.place.base) = (Some(class), bases.first().copied().unwrap_or_default());
        let (mark, primary) = (self.locals.mark(), node.child(Kind::PrimaryConstructor));
        let constructor = primary.map_or(class, |primary| self.primary_constructor(primary, node, own_type));
        // The arguments of an anonymous class's base are written outside that class.
        if self.facts[class].is(Flags::HIDDEN) {
            self.enter(self.facts[class].parent);
        }
        for (base, &ty) in written.zip(&bases[implied_base.iter().len()..]) {
            match (base.kind(), base.children().last()) {
                (Kind::CalledType, _) => _ = self.call(base, base.line(), |list| Expr::Construct(ty, list)),
                (Kind::DelegatedType, Some(delegate)) => _ = self.visit(delegate),
                _ => {}
            }
        }
        let parameters = self.locals.take(mark);
        self.enter(class);
        primary.inspect(|&primary| self.constructor_properties(primary, node, own_type));
        node.child(Kind::ClassBody).inspect(|&body| self.members(body, &parameters, constructor));
    }

    fn enum_entry(&mut self, node: Syntax<'t>) -> Option<()> {
        let (name, ty) = (node.child(Kind::Identifier)?, self.facts.add(Expr::Decl(self.place.class?)));
        let entry = self.open(DeclKind::Variable, node, (word(name), name), name.text(), "");
        self.facts[entry].value = self.facts.instance(ty);
        self.facts[entry].add_flags(Flags::STATIC);
        if node.child(Kind::Arguments).is_some() {
            self.call(node, name.line(), |list| Expr::Construct(ty, list));
        }
        node.child(Kind::ClassBody)?;
        self.anonymous_class(node, word(name), Some(ty));
        Some(())
    }

    /// Declares the type parameters of `node`, and returns them as types.
    pub(super) fn type_parameters(&mut self, node: Syntax<'t>, owner: DeclId) -> Exprs {
        let listed = node.child(Kind::TypeParameters).into_iter().flat_map(Syntax::children);
        let (mut generics, mut declared) = (Exprs::new(), Vec::new());
        for name in listed.clone().filter_map(|parameter| parameter.child(Kind::TypeIdentifier)) {
            let (decl, itself) = self.facts.type_parameter(word(name), name.line());
            self.bind(word(name), itself);
            generics.push(itself);
            declared.push((word(name), decl));
        }
        self.facts[owner].generics = self.facts.list(&generics);
        let constraints = listed.chain(node.child(Kind::Constraints).into_iter().flat_map(Syntax::children));
        for (name, decl) in declared {
            let own = constraints.clone().filter(|it| it.child(Kind::TypeIdentifier).map(word) == Some(name));
            let bounds: Exprs = own.filter_map(type_in).map(|bound| self.written_type(bound, Role::Type)).collect();
            self.facts[decl].list = self.facts.list(&bounds);
        }
        generics
    }
}
