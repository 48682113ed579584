//! Definitions: their names, docs and signatures, and the shelves on which other files find them.

use tree_sitter::Node;

use super::{
    EXTENSION, IMPLIED, MACRO, Outline, QUALIFIED, Traits,
    captures::{Item, Mark, Part, Subject},
    extractor::{Defined, Extractor, Frame},
    spelling::{self, Path},
};
use crate::facts::{DeclId, DeclKind, DeclText, Expr, ExprId, Flags, Name, Role, Shelf};

const MAX_SIGNATURE_BYTES: usize = 400;
const MAX_DOC_LINES: usize = 200;
/// How many `package` lines in a row may nest.
const MAX_CHAINED_MODULES: usize = 16;

impl<'t> Extractor<'t> {
    /// The comments that end on the lines just above `node`.
    fn doc_above(&self, node: Node<'t>) -> String {
        let comments = &self.captured.comments;
        let earlier = &comments[..comments.partition_point(|comment| comment.start_byte() < node.start_byte())];
        let mut top = self.line(node);
        let adjacent = earlier.iter().rev().take(MAX_DOC_LINES).take_while(|&&comment| {
            let before = self.source.text.get(..comment.start_byte()).unwrap_or_default().trim_end_matches([' ', '\t']);
            let is_adjacent = self.last_line(comment) + 1 == top && (before.is_empty() || before.ends_with('\n'));
            top = self.line(comment);
            is_adjacent && !self.text(comment).starts_with("#!")
        });
        spelling::doc(earlier[earlier.len() - adjacent.count()..].iter().map(|&comment| self.text(comment)))
    }

    pub fn define(&mut self, item: &'t Item<'t>) -> Option<()> {
        let (node, captured) = (item.node, self.captured);
        let name = self.name_of(item);
        let path = match item.subject {
            _ if !item.selector.is_empty() || captured.is(node, Mark::Test) => Path::new(),
            _ => spelling::path(self.text(item.name()).split('<').next()?, self.outline.separators).unwrap_or_default(),
        };
        let (name, leading) = path.split_last().map_or((name.trim_matches('"'), &[][..]), |(&name, rest)| (name, rest));
        if name.is_empty() || name.contains('\n') {
            return None;
        }
        let doc = match item.get(Part::Docstring).or(self.pending_doc.take()) {
            Some(doc) => spelling::doc([self.text(doc)].into_iter()),
            None if self.facts.owner != DeclId::FILE
                && self.line(node) == { self.facts[self.facts.owner].start_line } =>
            {
                String::new()
            }
            None => self.doc_above(node),
        };
        let runs_on = captured.is(node, Mark::Rest);
        if runs_on {
            self.end_section(node);
        }
        let parameters = item.get(Part::Parameters).map(|list| self.operands(list)).unwrap_or_default();
        let around = self.facts.owner;
        let is_next_clause = |(id, earlier, arity): &(DeclId, String, usize)| {
            (self.facts[*id].parent, &**earlier, *arity) == (around, name, parameters.len())
        };
        let continued =
            self.clause.as_ref().filter(|clause| item.subject == Subject::Function && is_next_clause(clause));
        let continued = continued.map(|clause| clause.0);
        let id = continued.unwrap_or_else(|| self.declare(item, name, leading));
        self.facts.owner = around;
        // A nested function must not come between the clauses of the one around it.
        if self.outline.has(Traits::CLAUSES)
            && item.subject == Subject::Function
            && !self.facts[around].kind().is_function()
        {
            self.clause = Some((id, name.into(), parameters.len()));
        }
        let list = parameters.iter().map(|&parameter| self.parameter_entry(parameter, "_", ExprId::UNKNOWN)).collect();
        let parameter_types = vec!["_".into(); parameters.len()];
        let defined = Defined { id, item, doc, list, parameter_types, is_continued: continued.is_some() };
        let is_code = self.facts[id].kind().is_function();
        self.open(if runs_on { self.source.text.len() } else { node.end_byte() }, Some(defined), is_code);
        Some(())
    }

    /// Ends the definition that runs until the next of its kind. In Scala, one that holds nothing holds the next.
    fn end_section(&mut self, next: Node<'t>) {
        let may_chain = self.outline.has(Traits::RELATIVE_IMPORTS) && self.frames.len() < MAX_CHAINED_MODULES;
        let (captured, following) = (self.captured, self.facts.next_decl());
        let Some(Frame { end, defined: Some(open), .. }) = self.frames.last_mut() else { return };
        let holds_next = may_chain && open.id.0 + 1 == following.0;
        if captured.is(open.item.node, Mark::Rest) && !holds_next {
            *end = next.start_byte();
            self.close_before(next.start_byte());
        }
    }

    fn declare(&mut self, item: &Item<'t>, name: &str, leading: &[&'t str]) -> DeclId {
        let (node, outline) = (item.node, self.outline);
        let lines = [self.line(node), self.line(item.name()), self.last_line(node)];
        let (kind, mut flags) = match item.subject {
            Subject::Extension => {
                return self.extension(
                    &spelling::path(self.name_in(item), outline.separators).unwrap_or_default(),
                    item,
                    lines,
                );
            }
            Subject::Module => (DeclKind::Namespace, Flags::empty()),
            Subject::Class => (DeclKind::Class, Flags::empty()),
            Subject::Interface => (DeclKind::Interface, Flags::empty()),
            Subject::Struct => (DeclKind::Struct, Flags::empty()),
            Subject::Enum => (DeclKind::Enum, Flags::empty()),
            Subject::Alias => (DeclKind::Alias, Flags::empty()),
            Subject::Function => (DeclKind::Function, Flags::empty()),
            Subject::Constructor => (DeclKind::Constructor, Flags::empty()),
            Subject::Macro => (DeclKind::Function, MACRO),
            Subject::Property => (DeclKind::Function, Flags::PROPERTY),
            _ => (DeclKind::Variable, Flags::empty()),
        };
        let marks = [
            (Mark::Private, Flags::PRIVATE),
            (Mark::Static, Flags::STATIC),
            (Mark::Override, Flags::OVERRIDING),
            (Mark::Prototype, Flags::DECLARATION | Flags::NO_NODE),
            (Mark::Test, Flags::TEST),
            (Mark::Hidden, Flags::HIDDEN),
            (Mark::Qualified, QUALIFIED),
        ];
        flags.extend(marks.into_iter().filter(|&(mark, _)| self.captured.is(node, mark)).map(|(_, flags)| flags));
        // A keyword stands for the name of a type that has none.
        let name = if kind.is_class() && !item.name().is_named() { "" } else { name };
        flags.extend(name.is_empty().then_some(Flags::NO_NODE));
        let around = self.facts.owner;
        if item.subject == Subject::Field {
            self.facts.owner = self.facts[around].parent;
        } else if !kind.is_function() && kind != DeclKind::Variable {
            for part in leading {
                self.facts.owner = self.file(DeclKind::Namespace, part, Flags::NO_NODE | IMPLIED, lines);
            }
        } else if !leading.is_empty() {
            let holder = self
                .holders
                .get(leading[0])
                .copied()
                .filter(|_| leading.len() == 1 && !self.is_local(leading[0], node));
            self.facts.owner = holder.unwrap_or_else(|| self.extension(leading, item, lines));
        }
        let id = self.file(kind, name, flags, lines);
        if DeclId::FILE == { self.facts[id].parent } && (kind.is_class() || kind == DeclKind::Variable) {
            self.holders.insert(self.text(item.name()), id);
        }
        id
    }

    fn name_in(&self, item: &Item<'t>) -> &'t str {
        self.text(item.name()).split('<').next().unwrap_or_default()
    }

    /// Adds a declaration to the owner, and to the shelves on which other files look for it.
    fn file(&mut self, kind: DeclKind, name: &str, flags: Flags, lines: [u32; 3]) -> DeclId {
        let (outline, parent) = (self.outline, self.facts.owner);
        let (id, key) = (self.facts.declare(kind, name, lines), outline.key(Name::new(name)));
        self.facts[id].flags = flags;
        if flags.contains(Flags::HIDDEN) || self.facts[parent].kind().is_function() {
            return id;
        }
        if let Some(&space) = self.spaces.get(&parent) {
            if kind == DeclKind::Namespace {
                self.spaces.insert(id, space.child(key));
                self.facts.export(Outline::modules(space), key, id);
            }
            if !flags.contains(IMPLIED) {
                let shelf = if kind == DeclKind::Namespace { space.child(key) } else { space };
                self.facts.export(
                    Shelf::Space(shelf),
                    if kind == DeclKind::Namespace { Name::WILDCARD } else { key },
                    id,
                );
            }
        } else if let Some(owner) = self.extended.get(&parent) {
            self.facts.export(outline.extensions(Name::new(owner)), key, id);
        }
        if kind != DeclKind::Namespace && !flags.contains(Flags::DECLARATION) {
            self.facts.export(outline.everything(), key, id);
        }
        // A variable that has members stands for itself, as a type does.
        if self.facts[parent].kind() == DeclKind::Variable {
            self.facts[parent].value = self.facts.add(Expr::Decl(parent));
        }
        id
    }

    /// Declares something whose members belong to the type at `path`.
    fn extension(&mut self, path: &[&'t str], item: &Item<'t>, lines: [u32; 3]) -> DeclId {
        let target = self.path_expression(path, item.node);
        let id = self.facts.declare(DeclKind::Class, &path.join(self.outline.separator()), lines);
        (self.facts[id].flags, self.facts[id].value) = (EXTENSION | Flags::NO_NODE | Flags::HIDDEN, target);
        let owner = path.last().copied().unwrap_or_default();
        if item.subject == Subject::Extension {
            self.facts.export(self.outline.extensions(Name::new(owner)), Name::WILDCARD, id);
        }
        self.extended.insert(id, owner);
        id
    }

    /// Gives a definition what could only be known at its end.
    pub fn complete(
        &mut self,
        Defined { id, item, doc, list, parameter_types, is_continued }: Defined<'t>,
        end: usize,
    ) {
        let end = self.source.text.get(..end).map_or(end, |before| before.trim_end().len());
        self.facts[id].end_line = self.source.line_at(end.saturating_sub(1) as u32).max(self.facts[id].name_line);
        if is_continued {
            return;
        }
        let (node, kind) = (item.node, self.facts[id].kind());
        self.facts[id].list = self.facts.list(&list);
        let is_typed = kind.is_function() || matches!(kind, DeclKind::Variable | DeclKind::Alias);
        if is_typed && ExprId::UNKNOWN == { self.facts[id].value } {
            self.facts.scope = self.facts[id].parent;
            let documented = self.documented_type(&doc, if kind.is_function() { "@return" } else { "@var" }, None);
            let value = self.value_of(item, documented.as_deref());
            match self.facts.expr(value) {
                Expr::Instance(ty) => {
                    self.facts.site(
                        if kind.is_function() { Role::Result } else { Role::Type },
                        ty,
                        self.line(item.name()),
                    );
                    self.facts[id].value = if kind == DeclKind::Alias { ty } else { value };
                }
                _ if kind == DeclKind::Variable && self.is_imported(value) => {
                    self.facts[id].add_flags(Flags::NO_NODE);
                    self.import_names.insert(self.facts[id].name);
                    self.facts[id].value = value;
                }
                _ => self.facts[id].value = value,
            }
        }
        let holder = item.get(Part::Value).filter(|_| kind.is_function()).unwrap_or(node);
        let body = item.get(Part::Body).or(holder.child_by_field_name("body")).filter(|_| kind != DeclKind::Variable);
        let text = self.text(node);
        let head = match body.and_then(|body| text.get(..body.start_byte().checked_sub(node.start_byte())?)) {
            Some(head) => head,
            None => {
                let name_end = item.name().end_byte().saturating_sub(node.start_byte());
                &text[..text.get(name_end..).and_then(|rest| rest.find('\n')).map_or(text.len(), |end| name_end + end)]
            }
        };
        let signature =
            head[..head.floor_char_boundary(MAX_SIGNATURE_BYTES)].trim_end().trim_end_matches(['{', '=', ';']);
        let is_telling = self.outline.has(Traits::OVERLOADS) || parameter_types.iter().any(|ty| ty != "_");
        let parameters = if is_telling { parameter_types.join(", ") } else { String::new() };
        self.facts.describe(id, DeclText { parameters: &parameters, signature, doc: &doc });
    }
}
