//! One pass over a file's captures, which nests its definitions and follows its locals.

use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use super::{
    EXPORT, Outline, Traits,
    captures::{Captured, Item, Mark, Part, Subject},
    spelling,
};
use crate::{
    extract::Prepared,
    facts::{Builder, DeclId, Expr, ExprId, Name, NameId, Passing, Role, Space},
};

/// A definition or block that the pass is inside.
pub(super) struct Frame<'t> {
    pub end: usize,
    /// The definition that it is; none for a block.
    pub defined: Option<Defined<'t>>,
    /// The builder's owner outside it.
    outer: DeclId,
    /// The names of its locals.
    bound: Vec<u64>,
    /// Whether a variable here is a local.
    is_code: bool,
}

pub(super) struct Defined<'t> {
    pub id: DeclId,
    pub item: &'t Item<'t>,
    pub doc: String,
    /// Its parameters or bases.
    pub list: Vec<ExprId>,
    pub parameter_types: Vec<String>,
    /// Whether an earlier clause has described it.
    pub is_continued: bool,
}

pub(super) struct Extractor<'t> {
    pub outline: &'static Outline,
    pub source: &'t Prepared<'t>,
    pub captured: &'t Captured<'t>,
    pub facts: Builder,
    /// The expressions and arguments, by their nodes' ids.
    pub items: FxHashMap<(usize, bool), &'t Item<'t>>,
    pub built: FxHashMap<usize, ExprId>,
    /// For each name, its bindings in the open frames: from which byte each is seen, and its value.
    pub locals: FxHashMap<u64, Vec<(usize, ExprId)>>,
    /// Where case does not matter: how the file's definitions spell their names.
    pub spellings: FxHashMap<u64, &'t str>,
    /// The ids of the nodes that name definitions, and so are no calls.
    pub defining: FxHashSet<usize>,
    /// The variables that only name what another file has.
    pub import_names: FxHashSet<NameId>,
    pub frames: Vec<Frame<'t>>,
    /// The namespace that each module opens.
    pub spaces: FxHashMap<DeclId, Space>,
    /// The names by which each extension is filed.
    pub extended: FxHashMap<DeclId, &'t str>,
    /// The file's own variables and types, to which functions can be added by name.
    pub holders: FxHashMap<&'t str, DeclId>,
    /// The latest function, with its name and arity.
    pub clause: Option<(DeclId, String, usize)>,
    /// A doc that is written as code, and waits for its definition.
    pub pending_doc: Option<Node<'t>>,
}

pub(super) fn extract<'t>(outline: &'static Outline, source: &'t Prepared<'t>, captured: &'t Captured<'t>) -> Builder {
    let definitions = || captured.items.iter().filter(|item| item.subject.is_definition());
    let operands =
        captured.items.iter().filter(|item| item.subject.is_expression() || item.subject == Subject::Argument);
    let names = definitions().filter(|_| outline.has(Traits::ANY_CASE)).map(|item| text_of(source, item.name()));
    let names = names.filter_map(|name| spelling::path(name, outline.separators)).flatten();
    let mut extractor = Extractor {
        outline,
        source,
        captured,
        facts: Builder::new(source.text.len(), source.line_count()),
        items: operands.map(|item| ((item.node.id(), item.subject == Subject::Argument), item)).collect(),
        built: FxHashMap::default(),
        locals: FxHashMap::default(),
        spellings: names.map(|name| (outline.key(Name::new(name)).hash, name)).collect(),
        defining: definitions().map(|item| item.name().id()).collect(),
        import_names: FxHashSet::default(),
        frames: Vec::new(),
        spaces: [(DeclId::FILE, outline.root())].into_iter().collect(),
        extended: FxHashMap::default(),
        holders: FxHashMap::default(),
        clause: None,
        pending_doc: None,
    };
    captured.items.iter().for_each(|item| extractor.visit(item));
    extractor.close_before(usize::MAX);
    extractor.facts
}

fn text_of<'t>(source: &'t Prepared<'t>, node: Node<'_>) -> &'t str {
    source.text.get(node.byte_range()).unwrap_or_default()
}

impl<'t> Extractor<'t> {
    pub fn text(&self, node: Node<'_>) -> &'t str {
        text_of(self.source, node)
    }

    pub fn line(&self, node: Node<'_>) -> u32 {
        self.source.line_at(node.start_byte() as u32)
    }

    pub fn last_line(&self, node: Node<'_>) -> u32 {
        self.source.line_at((node.start_byte() + self.text(node).trim_end().len().saturating_sub(1)) as u32)
    }

    fn visit(&mut self, item: &'t Item<'t>) {
        let node = item.node;
        self.close_before(node.start_byte());
        // One node may define several things, as `let a = 1, b = 2` does.
        if item.subject.is_definition() && self.innermost().is_some_and(|defined| defined.item.node == node) {
            self.close_innermost();
        }
        let is_code = self.frames.last().is_some_and(|frame| frame.is_code);
        match item.subject {
            _ if self.captured.is(node, Mark::Skip) && item.subject.is_definition() => {}
            Subject::Variable if is_code => _ = self.bind(item, None),
            Subject::Local => _ = self.bind(item, None),
            Subject::Parameter => self.parameter(item),
            Subject::Scope => {
                // The function that a definition has as its value is that definition.
                if self.innermost().is_none_or(|defined| defined.item.get(Part::Value) != Some(node)) {
                    self.open(node.end_byte(), None, true);
                }
            }
            Subject::Base => {
                let base = self.written_type(self.text(node), node);
                self.facts.site(Role::Base, base, self.line(node));
                let owner = self.facts.owner;
                if self.facts[owner].kind().is_class() && base != ExprId::UNKNOWN {
                    self.innermost().into_iter().for_each(|defined| defined.list.push(base));
                }
            }
            Subject::Reference => {
                let first_word = self.text(node).split(',').next().unwrap_or_default();
                let target = self.spelled(first_word, node);
                self.facts.site(Role::Value, target, self.line(node));
            }
            Subject::Export => {
                let value = self.expression(node);
                self.facts.import(EXPORT.text(), value, self.line(node));
            }
            Subject::Doc if item.get(Part::Docstring).is_some() => {
                let doc = spelling::doc([self.text(node)].into_iter());
                self.innermost().into_iter().for_each(|defined| defined.doc.clone_from(&doc));
            }
            Subject::Doc => self.pending_doc = Some(node),
            Subject::Import | Subject::Open | Subject::Include | Subject::Load => self.import(item),
            Subject::Call | Subject::New => _ = self.expression(node),
            Subject::Member | Subject::Same | Subject::Cast | Subject::Argument => {}
            _ => _ = self.define(item),
        }
    }

    /// The definition that is being read, unless a block lies in between.
    fn innermost(&mut self) -> Option<&mut Defined<'t>> {
        self.frames.last_mut()?.defined.as_mut()
    }

    pub fn open(&mut self, end: usize, defined: Option<Defined<'t>>, is_code: bool) {
        let outer = self.facts.owner;
        self.facts.owner = defined.as_ref().map_or(outer, |defined| defined.id);
        self.facts.scope = self.facts.owner;
        let end = self.frames.last().map_or(end, |around| end.min(around.end));
        self.frames.push(Frame { end, defined, outer, bound: Vec::new(), is_code });
    }

    pub fn close_before(&mut self, offset: usize) {
        while self.frames.last().is_some_and(|frame| frame.end <= offset) {
            self.close_innermost();
        }
    }

    fn close_innermost(&mut self) {
        let Some(frame) = self.frames.pop() else { return };
        frame.defined.into_iter().for_each(|defined| self.complete(defined, frame.end));
        frame.bound.iter().for_each(|name| _ = self.locals.get_mut(name).and_then(Vec::pop));
        (self.facts.owner, self.facts.scope) = (frame.outer, frame.outer);
    }

    /// Makes `item` a local, and returns its value. `documented` is its type if none is written.
    fn bind(&mut self, item: &Item<'t>, documented: Option<&str>) -> ExprId {
        let value = self.value_of(item, documented);
        // A parameter's node may be far longer than its name, and is in no way seen by its own value.
        let seen_from = item.get(Part::Value).unwrap_or(item.name()).end_byte();
        let name = self.outline.key(Name::new(self.text(item.name()))).hash;
        let local = self.facts.add(Expr::Local(value));
        self.locals.entry(name).or_default().push((seen_from, local));
        self.frames.last_mut().into_iter().for_each(|frame| frame.bound.push(name));
        value
    }

    /// A value of the type that is written for `item`, or else the one that it is given.
    pub fn value_of(&mut self, item: &Item<'t>, documented: Option<&str>) -> ExprId {
        let written = item.get(Part::Type).map(|ty| self.text(ty));
        match (written.or(documented), item.get(Part::Value)) {
            (Some(ty), _) => {
                let ty = self.written_type(ty, item.get(Part::Type).unwrap_or(item.node));
                self.facts.instance(ty)
            }
            (None, Some(value)) => self.expression(value),
            (None, None) => ExprId::UNKNOWN,
        }
    }

    pub fn documented_type(&self, doc: &str, tag: &str, name: Option<&str>) -> Option<String> {
        spelling::documented_type(doc, tag, name).filter(|_| self.outline.has(Traits::DOC_TYPES)).map(Into::into)
    }

    fn parameter(&mut self, item: &Item<'t>) {
        let (node, name) = (item.node, self.text(item.name()));
        let function = self.frames.last().and_then(|frame| frame.defined.as_ref());
        let documented = function.and_then(|function| self.documented_type(&function.doc, "@param", Some(name)));
        let value = if self.captured.is(node, Mark::Unbound) {
            ExprId::UNKNOWN
        } else {
            self.bind(item, documented.as_deref())
        };
        let owner = self.facts.owner;
        if self.innermost().is_none() || !self.facts[owner].kind().is_function() || self.captured.is(node, Mark::Hidden)
        {
            return;
        }
        if let Expr::Instance(ty) = self.facts.expr(value) {
            self.facts.site(Role::Parameter, ty, self.line(node));
        }
        let label = item.get(Part::Label).map_or(name, |label| self.text(label));
        let written = match item.get(Part::Type).map_or("_", |ty| self.text(ty)) {
            ty if self.outline.has(Traits::LABELS) => format!("{label}: {ty}"),
            ty => ty.into(),
        };
        let parameter = self.parameter_entry(node, label, value);
        if let Some(function) = self.innermost() {
            function.list.push(parameter);
            function.parameter_types.push(written);
        }
    }

    pub fn parameter_entry(&mut self, node: Node<'t>, label: &str, value: ExprId) -> ExprId {
        let marks = [(Mark::Optional, Passing::OPTIONAL), (Mark::Variadic, Passing::VARIADIC)];
        let passing = marks.into_iter().filter(|&(mark, _)| self.captured.is(node, mark)).map(|(_, passing)| passing);
        let (passing, label) = (passing.collect(), self.facts.name(label));
        self.facts.add(Expr::Parameter(label, value, passing))
    }
}
