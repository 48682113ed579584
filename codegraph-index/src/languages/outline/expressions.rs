//! The expressions behind calls and imports.

use std::borrow::Cow;

use tree_sitter::Node;

use super::{
    Traits,
    captures::{Item, Mark, Part, Subject},
    extractor::Extractor,
    spelling::{self, Written},
};
use crate::facts::{Access, Expr, ExprId, Flags, ListId, Name, Role};

/// Stands for a list, map or other value of the library whose type has no name that matters.
const COLLECTION: &str = "Array";

impl<'t> Extractor<'t> {
    /// The expression of `node`. A call gets its site when it is first asked for.
    pub fn expression(&mut self, node: Node<'t>) -> ExprId {
        if let Some(&known) = self.built.get(&node.id()) {
            return known;
        }
        // A pattern may give a node itself as its own operand.
        self.built.insert(node.id(), ExprId::UNKNOWN);
        let is = |mark| self.captured.is(node, mark);
        let built = match self.items.get(&(node.id(), false)) {
            _ if is(Mark::Unknown) => None,
            _ if is(Mark::This) => Some(self.facts.add(Expr::This(self.facts.owner))),
            _ if is(Mark::String) || is(Mark::Literal) => {
                let ty = self.facts.builtin(if is(Mark::String) { "String" } else { COLLECTION });
                Some(self.facts.instance(ty))
            }
            Some(&item) => self.compound(item),
            None => Some(self.text(node)).filter(|text| is_plain(text)).map(|text| self.spelled(text, node)),
        };
        self.built.insert(node.id(), built.unwrap_or_default());
        built.unwrap_or_default()
    }

    fn compound(&mut self, item: &Item<'t>) -> Option<ExprId> {
        match item.subject {
            Subject::Call | Subject::New => self.call(item),
            Subject::Member => {
                let object = self.expression(item.get(Part::Receiver)?);
                Some(self.member(object, self.text(item.name())))
            }
            Subject::Same => Some(self.expression(item.get(Part::Value)?)),
            Subject::Cast => {
                let ty = self.written_type(self.text(item.get(Part::Type)?), item.node);
                Some(self.facts.instance(ty))
            }
            _ => self.imported(item),
        }
    }

    /// The name of a definition or call. Its pieces keep their colons, or else are joined by dots.
    pub fn name_of(&self, item: &Item<'t>) -> Cow<'t, str> {
        let has_colon = |piece: &Node<'t>| {
            self.source.text.get(piece.end_byte()..).is_some_and(|rest| rest.trim_start().starts_with(':'))
        };
        let pieces = item.selector.iter();
        match item.selector.first() {
            None => self.text(item.name()).into(),
            Some(first) if has_colon(first) => pieces
                .filter(|piece| has_colon(piece))
                .flat_map(|&piece| [self.text(piece), ":"])
                .collect::<String>()
                .into(),
            Some(_) => Vec::from_iter(pieces.map(|&piece| self.text(piece))).join(".").into(),
        }
    }

    fn call(&mut self, item: &Item<'t>) -> Option<ExprId> {
        let (node, opaque) = (item.node, &self.captured.opaque);
        let around = opaque[..opaque.partition_point(|range| range.start <= node.start_byte())].last();
        if self.captured.is(node, Mark::Skip)
            || self.defining.contains(&item.name().id())
            || around.is_some_and(|range| node.end_byte() <= range.end)
        {
            return None;
        }
        let name = self.name_of(item);
        let callee = match item.get(Part::Receiver) {
            _ if item.subject == Subject::New => self.written_type(&name, node),
            Some(receiver) => {
                let receiver = self.expression(receiver);
                self.member(receiver, &name)
            }
            None => self.spelled(&name, node),
        };
        let mut arguments = match item.get(Part::Arguments) {
            Some(list) => self.operands(list).into_iter().map(|argument| self.argument(argument)).collect(),
            None if self.captured.is(node, Mark::Piped) => Vec::new(),
            None => vec![self.facts.add(Expr::Spread(ExprId::UNKNOWN))],
        };
        arguments.splice(..0, self.captured.is(node, Mark::Piped).then_some(ExprId::UNKNOWN));
        arguments.extend(self.captured.is(node, Mark::Block).then_some(ExprId::UNKNOWN));
        let line = self.line(item.name());
        (callee != ExprId::UNKNOWN).then(|| match item.subject {
            Subject::New => self.facts.construct(callee, &arguments, line),
            _ => self.facts.call(callee, &arguments, line),
        })
    }

    /// The items of a list of arguments or parameters.
    pub fn operands(&self, list: Node<'t>) -> Vec<Node<'t>> {
        if self.captured.is(list, Mark::Trailing) {
            return vec![list];
        }
        let mut operands = Vec::new();
        for child in list.named_children(&mut list.walk()) {
            match child {
                _ if child.is_extra() || self.captured.is(child, Mark::Skip) => {}
                _ if self.captured.is(child, Mark::Flat) => operands.extend(self.operands(child)),
                _ => operands.push(child),
            }
        }
        operands
    }

    /// Only the choice among overloads looks at an argument's value.
    fn argument(&mut self, node: Node<'t>) -> ExprId {
        let item = self.items.get(&(node.id(), true)).copied();
        let value = match item.and_then(|item| item.get(Part::Value)).unwrap_or(node) {
            _ if self.captured.is(node, Mark::Spread) => return self.facts.add(Expr::Spread(ExprId::UNKNOWN)),
            _ if self.captured.is(node, Mark::Trailing) => return self.facts.add(Expr::Lambda(0, ExprId::UNKNOWN)),
            value if self.outline.has(Traits::OVERLOADS | Traits::IMPLICIT_SELF) => self.expression(value),
            _ => ExprId::UNKNOWN,
        };
        let Some(label) = item.and_then(|item| item.get(Part::Label)) else { return value };
        let label = self.facts.name(self.text(label));
        self.facts.add(Expr::Keyword(label, value))
    }

    fn member(&mut self, object: ExprId, name: &str) -> ExprId {
        let name = self.spellings.get(&self.outline.key(Name::new(name)).hash).copied().unwrap_or(name);
        self.facts.member(object, name, Access::Dot)
    }

    fn local(&self, name: &str, at: Node<'t>) -> Option<ExprId> {
        let bindings = self.locals.get(&self.outline.key(Name::new(name)).hash)?;
        bindings.iter().rfind(|&&(seen_from, _)| seen_from <= at.start_byte()).map(|&(_, value)| value)
    }

    pub fn is_local(&self, name: &str, at: Node<'t>) -> bool {
        self.local(name, at).is_some()
    }

    /// What the path `text` means at `at`.
    pub fn spelled(&mut self, text: &str, at: Node<'t>) -> ExprId {
        spelling::path(text, self.outline.separators).map_or(ExprId::UNKNOWN, |path| self.path_expression(&path, at))
    }

    pub fn path_expression(&mut self, path: &[&str], at: Node<'t>) -> ExprId {
        let Some((&first, rest)) = path.split_first() else { return ExprId::UNKNOWN };
        let owner = self.facts.owner;
        let start = match first {
            "" => self.facts.add(Expr::Global),
            _ if self.outline.selves.contains(&first) => self.facts.add(Expr::This(owner)),
            _ if self.outline.parent == first => self.facts.add(Expr::Super(owner)),
            _ if let Some(local) = self.local(first, at) => local,
            _ => {
                let first = self.spellings.get(&self.outline.key(Name::new(first)).hash).copied().unwrap_or(first);
                let name = self.facts.name(first);
                self.facts.lookup(name)
            }
        };
        rest.iter().fold(start, |object, name| self.member(object, name))
    }

    pub fn written_type(&mut self, text: &str, at: Node<'t>) -> ExprId {
        match spelling::written_type(text) {
            Written::Named(name) => self.spelled(name, at),
            Written::Collection => self.facts.builtin(COLLECTION),
            Written::Function => self.facts.add(Expr::Signature(ListId::EMPTY, ExprId::UNKNOWN)),
            Written::Unknown => ExprId::UNKNOWN,
        }
    }

    /// Whether `value` is only another name for a file or for something in one.
    pub fn is_imported(&self, mut value: ExprId) -> bool {
        while let Expr::Member(object, ..) = self.facts.expr(value) {
            value = object;
        }
        match self.facts.expr(value) {
            Expr::Name(name, _) => self.import_names.contains(&name),
            root => matches!(root, Expr::Module(..) | Expr::This(_)),
        }
    }

    /// The text from an import's first `@path` to its last, and its `@item`.
    fn import_path(&self, item: &Item<'t>) -> Option<spelling::Path<'t>> {
        let span = item.get(Part::Path).zip(item.all(Part::Path).last());
        let path = span.and_then(|(first, last)| self.source.text.get(first.start_byte()..last.end_byte()));
        let texts = path.into_iter().chain(item.get(Part::Item).map(|name| self.text(name).trim_matches(['"', '\''])));
        let parts: Option<Vec<_>> = texts.map(|text| spelling::path(text, self.outline.separators)).collect();
        Some(parts?.into_iter().flatten().filter(|part| !part.is_empty()).collect())
    }

    fn imported(&mut self, item: &Item<'t>) -> Option<ExprId> {
        let path = self.import_path(item)?;
        let start = match item.get(Part::File) {
            Some(file) => {
                let written = self.facts.name(self.text(file));
                self.facts.add(Expr::Module(written, 0))
            }
            None if self.outline.has(Traits::RELATIVE_IMPORTS) => return Some(self.path_expression(&path, item.node)),
            None => self.facts.add(Expr::Global),
        };
        Some(path.iter().fold(start, |object, name| self.member(object, name)))
    }

    pub fn import(&mut self, item: &Item<'t>) {
        let target = self.imported(item).unwrap_or_default();
        let line = self.line(item.node);
        self.facts.site(Role::Import, target, line);
        let file_stem =
            || self.text(item.get(Part::File)?).trim_matches(['"', '\'']).rsplit('/').next()?.split('.').next();
        let (name, flags) = match item.subject {
            Subject::Import => {
                let alias = item.get(Part::Name).map(|alias| self.text(alias));
                (alias.or_else(|| self.import_path(item)?.pop()).or_else(file_stem), Flags::PRIVATE)
            }
            Subject::Open => (Some(Name::WILDCARD.text()), Flags::PRIVATE),
            Subject::Include if self.captured.is(item.node, Mark::Flat) => {
                (Some(Name::WILDCARD.text()), Flags::OVERRIDING)
            }
            Subject::Include => (Some(Name::WILDCARD.text()), Flags::empty()),
            _ => (None, Flags::empty()),
        };
        if let Some(name) = name.filter(|_| target != ExprId::UNKNOWN) {
            let import = self.facts.import(name, target, line);
            self.facts[import].flags = flags;
        }
    }
}

/// Whether `text` can be a name or path, as opposed to a literal or an operation.
fn is_plain(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || "_$\\".contains(c))
        && !text.contains(['+', '*', '=', '<', '&', '|'])
}
