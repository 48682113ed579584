//! Turns the facts of one file into its nodes and edges.

use codegraph_core::{Coverage, Dispatch, Label, NodeData, NodeKey, Relation, Resolution, Segment};
use rustc_hash::FxHashSet;

use super::{
    EXTENSION, MACRO, Outline,
    linker::{Linker, Meaning, Want, instance},
};
use crate::{
    facts::{Decl, DeclId, DeclKind, Expr, ExprId, Facts, Flags, Name, Role, Shelf, Site},
    project::{DeclRef, FileId, Lookups, Project, Reads, file_name, is_test_path},
};

/// Fills `segment` with the nodes and edges of `file`, and returns what that took from other files.
pub(crate) fn link_file(
    project: &Project<'_>,
    file: FileId,
    outline: &'static Outline,
    segment: &mut Segment,
) -> Reads {
    let (facts, linker) = (project.facts(file), Linker::new(Lookups::new(project, file), outline));
    let mut emitter = Emitter { linker, file, facts, segment, nodes: Vec::new(), once: FxHashSet::default() };
    facts.decls().for_each(|(id, decl)| emitter.add_node(id, decl));
    for site in facts.sites() {
        emitter.linker.start_site();
        emitter.link_site(site);
    }
    let Emitter { linker, .. } = emitter;
    if linker.was_cut {
        segment.set_problem(Coverage::Partial, "some of its names took more work than the limit allows");
    }
    segment.compact();
    linker.project.into_reads()
}

struct Emitter<'p, 's> {
    linker: Linker<'p>,
    file: FileId,
    facts: &'p Facts,
    segment: &'s mut Segment,
    /// The key and position of each declaration's node.
    nodes: Vec<Option<(NodeKey, u32)>>,
    /// The edges so far that stand once for each pair of nodes.
    once: FxHashSet<(NodeKey, Relation, NodeKey)>,
}

impl<'p> Emitter<'p, '_> {
    fn label(&mut self, at: DeclRef, decl: Decl) -> Option<Label> {
        Some(match decl.kind() {
            _ if decl.is(Flags::NO_NODE) => return None,
            DeclKind::File => Label::File,
            DeclKind::Namespace => Label::Module,
            DeclKind::Class => Label::Class,
            DeclKind::Interface => Label::Interface,
            DeclKind::Struct => Label::Struct,
            DeclKind::Enum => Label::Enum,
            DeclKind::Alias => Label::TypeAlias,
            DeclKind::Constructor => Label::Constructor,
            DeclKind::Function if decl.is(MACRO) => Label::Macro,
            DeclKind::Function if self.linker.is_member(at) => Label::Method,
            DeclKind::Function => Label::Function,
            DeclKind::Variable if self.linker.is_member(at) => Label::Field,
            DeclKind::Variable => Label::Variable,
            _ => return None,
        })
    }

    fn add_node(&mut self, id: DeclId, decl: Decl) {
        let (at, facts) = (self.file.decl(id), self.facts);
        self.linker.start_site();
        let Some((label, key)) = self.label(at, decl).zip(self.linker.project.node(at)) else {
            return self.nodes.push(None);
        };
        let (path, separator) = (self.linker.project.written_path(self.file), self.linker.outline.separator());
        let around = Vec::from_iter(self.linker.outwards(at).iter().map(|around| facts.decl(around.id)));
        let outer_names = around
            .iter()
            .skip(1)
            .rev()
            .map(|outer| facts.name(outer.name).text())
            .filter(|name| !name.is_empty())
            .flat_map(|name| [name, separator]);
        let (qualifier, name) = match label {
            Label::File => (path[..path.len() - file_name(path).len()].to_owned(), file_name(path)),
            _ => (String::from_iter(outer_names), facts.name(decl.name).text()),
        };
        let extended = facts.decl(decl.parent).is(EXTENSION).then(|| self.linker.receiver(at.sibling(decl.parent)));
        let class = if let Some(Meaning::Instance(class)) = extended { Some(class) } else { None };
        let mut text = facts.text(decl);
        if let Some(class) = class.filter(|_| text.doc.is_empty()) {
            text.doc = self.announced_doc(class, facts.name(decl.name));
        }
        let position = self.segment.add_node(NodeData {
            qualifier: &qualifier,
            parameters: text.parameters,
            signature: text.signature,
            doc: text.doc,
            start_line: decl.start_line,
            end_line: decl.end_line,
            is_public: !around.iter().any(|it| it.is(Flags::PRIVATE))
                && !around[1..].iter().any(|it| it.kind().is_function()),
            is_test: is_test_path(path) || around.iter().any(|it| it.is(Flags::TEST)),
            ..NodeData::new(key, label, name, decl.name_line)
        });
        let mut holder = (id != DeclId::FILE).then(|| self.node_around(decl.parent, |_| true)).flatten();
        if holder.take_if(|(_, position)| *position == 0).is_some() {
            self.segment.set_top_level(position);
        }
        for container in
            holder.map(|(key, _)| key).into_iter().chain(class.and_then(|class| self.linker.project.node(class)))
        {
            self.segment.add_edge(container, Relation::Defines, key, decl.name_line, Resolution::Exact);
        }
        self.nodes.push(Some((key, position)));
        if label == Label::Method {
            let overridden = self.linker.overridden(at);
            if overridden.is_empty() && decl.is(Flags::OVERRIDING) {
                self.segment.set_overrides_library(position);
            }
            overridden.into_iter().for_each(|base| _ = self.add_edge(key, Relation::Overrides, base, decl.name_line));
        }
    }

    /// The doc of the prototype that `class` has for `name`.
    fn announced_doc(&mut self, class: DeclRef, name: Name<'_>) -> &'p str {
        let project = &mut self.linker.project;
        let mut members = project.members(class, name).into_iter().map(|member| project.decl(member));
        members.find(|decl| decl.is(Flags::DECLARATION)).map_or("", |decl| project.facts(class.file).text(decl).doc)
    }

    /// The innermost node around `owner` that is `suitable`.
    fn node_around(&mut self, owner: DeclId, suitable: fn(DeclKind) -> bool) -> Option<(NodeKey, u32)> {
        let around = self.linker.outwards(self.file.decl(owner)).into_iter();
        around.filter(|at| suitable(self.facts.decl(at.id).kind())).find_map(|at| *self.nodes.get(at.id.0 as usize)?)
    }

    fn add_edge(&mut self, source: NodeKey, relation: Relation, target: DeclRef, line: u32) -> Option<()> {
        let target = self.linker.project.node(target)?;
        (source != target && self.once.insert((source, relation, target)))
            .then(|| self.segment.add_edge(source, relation, target, line, Resolution::Inferred))
    }

    fn link_site(&mut self, site: Site) -> Option<()> {
        let (file, owner) = (self.file, self.facts.decl(site.owner));
        let (relation, source) = match site.role {
            Role::Call => return self.link_call(site),
            Role::Import => {
                let (source, imported) = (self.nodes.first().copied()??.0, self.imported(site.expr)?);
                return self.add_edge(source, Relation::Imports, imported.root(), site.line);
            }
            Role::Base if let Meaning::Instance(class) = self.linker.receiver(file.decl(site.owner)) => {
                (Relation::Extends, self.linker.project.node(class)?)
            }
            Role::Base => return None,
            Role::Parameter => (Relation::Parameters, self.nodes.get(site.owner.0 as usize).copied()??.0),
            Role::Result => (Relation::Returns, self.nodes.get(site.owner.0 as usize).copied()??.0),
            _ => (Relation::References, self.node_around(site.owner, |_| true)?.0),
        };
        let target = match self.linker.meaning(file, site.expr, Want::Type) {
            Meaning::Type(target) | Meaning::Instance(target) => target,
            _ if site.role == Role::Value => {
                match self.linker.meaning(file, site.expr, Want::Call(file, Default::default())) {
                    Meaning::Function(target) => target,
                    _ => return None,
                }
            }
            _ => return None,
        };
        let implements = relation == Relation::Extends
            && self.linker.project.decl(target).kind() == DeclKind::Interface
            && owner.kind() != DeclKind::Interface;
        self.add_edge(source, if implements { Relation::Implements } else { relation }, target, site.line)
    }

    /// The file that has what an import names, if only one does.
    fn imported(&mut self, id: ExprId) -> Option<FileId> {
        let expr = self.facts.expr(id);
        if let Expr::Module(path, _) = expr {
            return self.linker.file_at(self.file, self.facts.name(path));
        }
        match (self.linker.meaning(self.file, id, Want::Type), expr) {
            (Meaning::Type(found), _) => Some(found.file),
            (Meaning::Module(space), _) => {
                match self.linker.project.exported_up_to(1, Shelf::Space(space), Name::WILDCARD)[..] {
                    [only] => Some(only.file),
                    _ => None,
                }
            }
            (_, Expr::Member(object, name, _)) => match self.linker.meaning(self.file, object, Want::Type) {
                Meaning::Module(space) => match self.linker.exported(Shelf::Space(space), self.facts.name(name))[..] {
                    [first, .., last] if first.file != last.file => None,
                    ref found => found.first().map(|found| found.file),
                },
                _ => self.imported(object),
            },
            _ => None,
        }
    }

    fn link_call(&mut self, site: Site) -> Option<()> {
        let (file, facts) = (self.file, self.facts);
        let can_call = |kind: DeclKind| !matches!(kind, DeclKind::Variable | DeclKind::Namespace | DeclKind::Alias);
        let (caller, position) = self.node_around(site.owner, can_call)?;
        let (callee, call, want) = match facts.expr(site.expr) {
            Expr::Call(callee, _) if matches!(facts.expr(callee), Expr::Super(_)) => return None,
            Expr::Call(callee, arguments) => (callee, Want::Call(file, arguments), Want::Call(file, arguments)),
            Expr::Construct(ty, arguments) => (ty, Want::Call(file, arguments), Want::Type),
            _ => return None,
        };
        let linker = &mut self.linker;
        let meaning = match linker.meaning(file, callee, want) {
            Meaning::Type(class) | Meaning::Instance(class) if linker.project.decl(class).kind().is_class() => {
                linker.constructor(class, call)
            }
            Meaning::Type(_) => Meaning::Callback,
            Meaning::Missing(name) => match linker.library_constructor(name, call) {
                Some(found) => found,
                None if !linker.outline.has_in_library(name) && linker.has_namesake(name) => Meaning::Doubtful,
                None => return None,
            },
            other => other,
        };
        match meaning {
            Meaning::Function(target) | Meaning::Type(target) if !linker.is_spent() => {
                let dispatch = self.dispatch(callee, target);
                self.segment.add_call(
                    caller,
                    self.linker.project.node(target)?,
                    site.line,
                    Resolution::Inferred,
                    dispatch,
                );
            }
            Meaning::Library(_) | Meaning::Callback if !linker.is_spent() => {}
            _ => self.segment.add_unresolved(position, facts.last_name(callee)?.text(), site.line),
        }
        Some(())
    }

    fn dispatch(&mut self, callee: ExprId, target: DeclRef) -> Dispatch<NodeKey> {
        let Expr::Member(object, ..) = self.facts.expr(callee) else { return Dispatch::Open };
        match self.linker.meaning(self.file, object, Want::Value) {
            _ if matches!(self.facts.expr(object), Expr::Super(_)) => Dispatch::Direct,
            Meaning::Type(_) => Dispatch::Direct,
            object @ Meaning::Instance(class) if instance(self.linker.receiver(target)) != object => {
                self.linker.project.node(class).map_or(Dispatch::Open, Dispatch::Within)
            }
            _ => Dispatch::Open,
        }
    }
}
