//! Modules, imports, types, traits, implementations and functions.

use super::{
    Exprs, Extractor, Kind, Syntax,
    crates::{BY_PATH, FILE_MODULES},
    methods::BLANKET,
    types::simple_name,
};
use crate::{
    extract::Field,
    facts::{Access, DeclId, DeclKind, DeclText, Expr, ExprId, Flags, Name, Passing, Role, Shelf},
    project::file_name,
};

/// Attributes that tell nobody to call what they stand on.
const INERT: [&str; 12] = [
    "allow",
    "cfg",
    "cfg_attr",
    "cold",
    "deprecated",
    "derive",
    "doc",
    "expect",
    "inline",
    "must_use",
    "repr",
    "track_caller",
];

pub(super) fn is_item(node: Syntax<'_>) -> bool {
    use Kind::*;
    matches!(
        node.kind(),
        Module
            | Foreign
            | Use
            | ExternCrate
            | Function
            | Struct
            | Enum
            | Trait
            | Impl
            | Alias
            | AssociatedType
            | Constant
            | MacroRules
    )
}

impl<'t> Extractor<'t> {
    pub(super) fn items(&mut self, list: Syntax<'t>) {
        list.children().for_each(|item| _ = self.visit(item));
    }

    pub(super) fn item(&mut self, node: Syntax<'t>) -> Option<()> {
        let (saved, mark) = ((self.facts.owner, self.facts.scope), self.locals.mark());
        let done = match node.kind() {
            Kind::Module => self.module(node),
            Kind::Foreign => node.field(Field::Body).map(|body| self.items(body)),
            Kind::Use => node.children().last().map(|tree| self.use_tree(tree, None)),
            Kind::ExternCrate => {
                let name = node.field(Field::Name)?;
                let global = self.facts.add(Expr::Global);
                let target = self.facts.member(global, name.text(), Access::Scope);
                Some(_ = self.facts.import(node.field(Field::Alias).unwrap_or(name).text(), target, node.line()))
            }
            Kind::Function => self.function(node),
            Kind::Struct | Kind::Enum | Kind::Trait => self.class(node),
            Kind::Impl => self.implementation(node),
            Kind::Alias | Kind::Constant => self.alias_or_constant(node),
            Kind::MacroRules => {
                self.structs_in(node);
                self.open(DeclKind::Macro, node, node.children().nth(1)).map(drop)
            }
            _ => None,
        };
        (self.facts.owner, self.facts.scope) = saved;
        self.locals.restore(mark);
        self.attributes.clear();
        done
    }

    /// Declares `node`, whose signature ends at `body`, and makes it the owner.
    fn open(&mut self, kind: DeclKind, node: Syntax<'t>, body: Option<Syntax<'t>>) -> Option<DeclId> {
        let (name, attributes) = (node.field(Field::Name)?, std::mem::take(&mut self.attributes));
        let mut lines = node.lines(name);
        let doc = Some(self.source.doc_at(attributes.first().map_or(lines[0], |first| first.line())))
            .filter(|doc| !doc.is_empty());
        let doc = doc.unwrap_or_else(|| self.source.doc_at(lines[0]));
        lines[0] = attributes.first().map_or(lines[0], |first| first.line());
        let (around, decl) = (self.facts[self.facts.owner], self.facts.declare(kind, name.text(), lines));
        let types = node.items(Field::Parameters).filter_map(|parameter| Some(parameter.field(Field::Type)?.text()));
        let signature = node.text_before(body).trim_end_matches([';', '=', '{', ' ', '\n']);
        self.facts.describe(decl, DeclText { parameters: &Vec::from_iter(types).join(", "), signature, doc: &doc });
        let is_as_visible_as_parent =
            matches!(around.kind(), DeclKind::Interface | DeclKind::Enum) || around.is(Flags::VIRTUAL);
        if !is_as_visible_as_parent && node.child(Kind::Visibility).is_none_or(|visibility| visibility.text() != "pub")
        {
            self.facts[decl].add_flags(Flags::RESTRICTED);
        }
        if around.is(Flags::VIRTUAL) && around.is(Flags::NO_NODE) {
            self.facts[decl].add_flags(Flags::OVERRIDING);
        }
        for attribute in attributes.iter().filter_map(|attribute| attribute.first()) {
            self.facts[decl].add_flags(match attribute.first().map_or("", |path| simple_name(path)) {
                "test" | "bench" => Flags::TEST | Flags::DECORATED,
                "cfg" if attribute.text().contains("(test") && !attribute.text().contains("not(test") => Flags::TEST,
                name if INERT.contains(&name) => Flags::empty(),
                _ => Flags::DECORATED,
            });
        }
        self.facts.owner = decl;
        Some(decl)
    }

    fn module(&mut self, node: Syntax<'t>) -> Option<()> {
        let name = node.field(Field::Name)?.text();
        let Some(body) = node.field(Field::Body) else {
            let written = self.attributes.iter().find_map(|it| it.text().strip_prefix("#[path")?.split('"').nth(1));
            let path = [&self.inline_path, written.unwrap_or(name)].concat();
            let (path_name, stem) =
                (self.facts.name(&path), file_name(path.trim_end_matches(".rs").trim_end_matches("/mod")));
            let module = self.facts.add(Expr::Module(path_name, if written.is_some() { BY_PATH } else { 0 }));
            let decl = self.facts.import(name, module, node.line());
            self.facts.export(Shelf::Space(FILE_MODULES), Name::new(stem), decl);
            return Some(_ = self.facts.site(Role::Import, module, node.line()));
        };
        let length = self.inline_path.len();
        self.facts.scope = self.open(DeclKind::Namespace, node, Some(body))?;
        self.inline_path.extend([name, "/"]);
        self.items(body);
        self.inline_path.truncate(length);
        Some(())
    }

    /// One branch of a `use`, below `prefix` and its last name.
    fn use_tree(&mut self, node: Syntax<'t>, prefix: Option<(ExprId, &'t str)>) {
        let below = |this: &mut Self, path: Option<Syntax<'t>>| match path {
            Some(path) if path.text() != "self" || prefix.is_none() => {
                Some((this.path(path, prefix.map(|(outer, _)| outer)), simple_name(path)))
            }
            _ => prefix,
        };
        let (target, alias) = match node.kind() {
            Kind::UseList => return node.children().for_each(|branch| self.use_tree(branch, prefix)),
            Kind::ScopedUseList => {
                let prefix = below(self, node.first().filter(|path| path.kind() != Kind::UseList));
                return node.child(Kind::UseList).into_iter().for_each(|list| self.use_tree(list, prefix));
            }
            Kind::UseAll => (below(self, node.first()), Some("*")),
            Kind::UseAs => (below(self, node.first()), node.field(Field::Alias).map(Syntax::text)),
            _ => (below(self, Some(node)), None),
        };
        if let Some((target, name)) = target {
            // A trait that is imported as `_` has to be found by its name all the same.
            self.facts.import(alias.filter(|&alias| alias != "_").unwrap_or(name), target, node.line());
            self.facts.site(Role::Import, target, node.line());
        }
    }

    /// Declares each `struct Name` among the tokens of a macro, so that the `impl` blocks for it have a type.
    pub(super) fn structs_in(&mut self, tokens: Syntax<'t>) {
        let mut end = tokens.start();
        for part in tokens.children() {
            if part.kind() == Kind::Name && tokens.span(end, part.start()).trim_end().ends_with("struct") {
                self.facts.declare(DeclKind::Struct, part.text(), part.lines(part));
            }
            self.structs_in(part);
            end = part.end();
        }
    }

    fn bind_self_type(&mut self, ty: ExprId) {
        let name = self.facts.name("Self");
        self.locals.bind(name, ty);
    }

    fn class(&mut self, node: Syntax<'t>) -> Option<()> {
        let body = node.field(Field::Body);
        let kind = match node.kind() {
            Kind::Struct => DeclKind::Struct,
            Kind::Enum => DeclKind::Enum,
            _ => DeclKind::Interface,
        };
        let class = self.open(kind, node, body)?;
        let mut generics = self.type_parameters(node);
        let own = if kind == DeclKind::Interface {
            self.facts.add(Expr::This(class))
        } else {
            self.facts.add(Expr::Decl(class))
        };
        let own = if kind == DeclKind::Interface {
            self.facts.add(Expr::TypeOf(own))
        } else {
            self.facts.apply(own, &generics)
        };
        self.bind_self_type(own);
        // A trait's associated types are more type parameters, which are given by name.
        for associated in node.items(Field::Body).filter(|item| item.kind() == Kind::AssociatedType) {
            let name = associated.field(Field::Name)?;
            let decl = self.facts.declare(DeclKind::TypeParameter, name.text(), associated.lines(name));
            (self.facts[decl].flags, self.facts[decl].list) =
                (Flags::ABSTRACT, self.bounds(associated.items(Field::Bounds), Role::Type));
            generics.push(self.facts.add(Expr::Decl(decl)));
        }
        (self.facts[class].generics, self.facts[class].list) =
            (self.facts.list(&generics), self.bounds(node.items(Field::Bounds), Role::Base));
        match kind {
            DeclKind::Struct => self.fields(body?),
            DeclKind::Enum => {
                for variant in body?.children().filter(|variant| variant.kind() == Kind::Variant) {
                    self.variant(variant, own);
                    self.facts.owner = class;
                }
            }
            _ => self.items(body?),
        }
        Some(())
    }

    /// Each field of a struct or variant, by its name or position, with its type.
    fn each_field(body: Syntax<'t>) -> impl Iterator<Item = (String, Syntax<'t>, Syntax<'t>)> {
        let fields =
            body.children().filter(|field| field.kind() == Kind::NamedField || field.role() == Field::Type).enumerate();
        fields.filter_map(|(position, field)| match field.kind() {
            Kind::NamedField => Some((field.field(Field::Name)?.text().into(), field, field.field(Field::Type)?)),
            _ => Some((position.to_string(), field, field)),
        })
    }

    fn fields(&mut self, body: Syntax<'t>) {
        let class = self.facts.owner;
        for (name, node, ty) in Self::each_field(body) {
            let named = if node.kind() == Kind::NamedField { self.open(DeclKind::Variable, node, None) } else { None };
            let field = named.unwrap_or_else(|| self.facts.declare(DeclKind::Variable, &name, node.lines(node)));
            self.facts[field].add_flags(if named.is_none() { Flags::NO_NODE } else { Flags::empty() });
            (self.facts[field].value, self.facts.owner) = (self.typed_value(ty, Role::Type), class);
        }
    }

    fn variant(&mut self, node: Syntax<'t>, own: ExprId) -> Option<()> {
        let body = node.field(Field::Body);
        let variant = self.open(if body.is_some() { DeclKind::Variant } else { DeclKind::Variable }, node, None)?;
        self.facts[variant].value = self.facts.instance(own);
        let mut held = Exprs::new();
        for (name, _, ty) in Self::each_field(body?) {
            let (name, value) = (self.facts.name(&name), self.typed_value(ty, Role::Type));
            held.push(self.facts.add(Expr::Parameter(name, value, Passing::empty())));
        }
        self.facts[variant].list = self.facts.list(&held);
        Some(())
    }

    /// An `impl` is a class with no name: its qualifier is its type, and its base is its trait.
    fn implementation(&mut self, node: Syntax<'t>) -> Option<()> {
        let (written, body) = (node.field(Field::Type)?, node.field(Field::Body)?);
        let block = self.facts.declare(DeclKind::Class, "", node.lines(node));
        let is_test = std::mem::take(&mut self.attributes).iter().any(|attribute| attribute.text() == "#[cfg(test)]");
        (self.facts[block].flags, self.facts.owner) =
            (Flags::NO_NODE | Flags::HIDDEN | if is_test { Flags::TEST } else { Flags::empty() }, block);
        let generics = self.type_parameters(node);
        let own = self.written_type(written, Role::Type);
        (self.facts[block].generics, self.facts[block].qualifier) = (self.facts.list(&generics), own);
        self.bind_self_type(own);
        // An implementation for `&T` only hands on to that for `T`, which a call finds by itself.
        match generics.contains(&own) {
            true if written.kind() == Kind::SameType => {}
            true => self.facts.export(BLANKET, Name::WILDCARD, block),
            false => self.facts.export(Shelf::OutOfLine(Name::new(simple_name(written)).hash), Name::WILDCARD, block),
        }
        if let Some(implemented) = node.field(Field::Bounds) {
            let associated = body.children().filter(|item| item.kind() == Kind::Alias);
            let implemented = self.applied(implemented, associated, Role::Base);
            self.facts[block].list = self.facts.list(&[implemented]);
            self.facts[block].add_flags(Flags::VIRTUAL);
        }
        self.items(body);
        Some(())
    }

    fn alias_or_constant(&mut self, node: Syntax<'t>) -> Option<()> {
        let (ty, initial) = (node.field(Field::Type)?, node.field(Field::Value));
        let decl =
            self.open(if node.kind() == Kind::Alias { DeclKind::Alias } else { DeclKind::Variable }, node, initial)?;
        let generics = self.type_parameters(node);
        self.facts[decl].generics = self.facts.list(&generics);
        self.facts[decl].value = if node.kind() == Kind::Alias {
            self.written_type(ty, Role::Type)
        } else {
            self.typed_value(ty, Role::Type)
        };
        initial.map(|initial| self.visit(initial));
        Some(())
    }

    fn function(&mut self, node: Syntax<'t>) -> Option<()> {
        let body = node.field(Field::Body);
        let function = self.open(DeclKind::Function, node, body)?;
        let (generics, mut parameters, mut bound) = (self.type_parameters(node), Exprs::new(), Vec::new());
        self.facts[function].generics = self.facts.list(&generics);
        let mut flags = Flags::STATIC | if body.is_none() { Flags::ABSTRACT } else { Flags::empty() };
        for parameter in
            node.items(Field::Parameters).filter(|it| matches!(it.kind(), Kind::Parameter | Kind::SelfParameter))
        {
            let pattern = parameter.field(Field::Pattern).or(parameter.children().last())?;
            let value = match parameter.field(Field::Type) {
                Some(ty) => self.typed_value(ty, Role::Parameter),
                None => {
                    let own = self.name("Self");
                    self.facts.instance(own)
                }
            };
            match pattern.text() {
                "self" => flags.remove(Flags::STATIC),
                _ => parameters.push(self.facts.add(Expr::Parameter(Default::default(), value, Passing::empty()))),
            }
            bound.push((pattern, value));
        }
        let result = node.field(Field::Type).map(|ty| self.typed_value(ty, Role::Result));
        (self.facts[function].list, self.facts[function].value) =
            (self.facts.list(&parameters), result.unwrap_or_else(|| self.facts.tuple(&[])));
        self.facts[function].add_flags(flags);
        bound.into_iter().for_each(|(pattern, value)| self.pattern(pattern, value));
        self.visit(body?);
        Some(())
    }
}
