//! Turns the sites of a file into edges.

use bumpalo::Bump;
use codegraph_core::{Coverage, Dispatch, NodeKey, Relation, Resolution, Segment};
use rustc_hash::FxHashSet;

use super::{
    Evaluator, ExprRef, Mode, Policy, Traits, Ty,
    nodes::{Placed, add_nodes, outwards},
};
use crate::{
    facts::{DeclId, DeclKind, Expr, Facts, Flags, Role, Site},
    project::{DeclRef, FileId, Lookups, Project, Reads},
};

/// A name that stands for more definitions than this says too little to get an edge to each.
const MAX_TWINS: usize = 32;

/// Fills `segment` with the nodes and edges of `file`, and returns what that took from other files.
pub(crate) fn link_file(
    project: &Project<'_>,
    file: FileId,
    policy: &'static dyn Policy,
    arena: &Bump,
    segment: &mut Segment,
) -> Reads {
    let mut ev = Evaluator::new(Lookups::new(project, file), arena, policy);
    let (facts, placed) = (project.facts(file), add_nodes(&mut ev, segment));
    let mut linker = Linker { ev, facts, file, placed, segment, once: FxHashSet::default(), dispatch: Dispatch::Open };
    facts.sites().for_each(|site| linker.link_site(site));
    facts.decls().filter(|(_, decl)| decl.can_override()).for_each(|(id, _)| linker.link_overrides(id));
    facts
        .decls()
        .filter(|(_, decl)| decl.kind().is_class() && decl.kind() != DeclKind::Interface)
        .for_each(|(id, _)| linker.link_interfaces(id));
    let Linker { ev, .. } = linker;
    if ev.was_cut {
        segment.set_problem(Coverage::Partial, "some of its types took more work than the limit allows");
    }
    segment.compact();
    ev.project.into_reads()
}

struct Linker<'a, 's> {
    ev: Evaluator<'a>,
    facts: &'a Facts,
    file: FileId,
    placed: Vec<Option<Placed>>,
    segment: &'s mut Segment,
    /// The edges so far that stand once for each pair of nodes.
    once: FxHashSet<(NodeKey, Relation, NodeKey)>,
    /// That of the call in hand.
    dispatch: Dispatch<NodeKey>,
}

impl<'a> Linker<'a, '_> {
    fn node_of(&self, decl: DeclId) -> Option<Placed> {
        self.placed.get(decl.0 as usize).copied().flatten()
    }

    /// The innermost node around `owner`.
    fn user(&self, owner: DeclId) -> Option<Placed> {
        outwards(self.facts, owner).find_map(|around| self.node_of(around))
    }

    /// The innermost function around `owner`, else its type or file.
    fn caller(&self, owner: DeclId) -> Option<Placed> {
        let can_call = |&id: &DeclId| {
            let decl = self.facts.decl(id);
            decl.is(Flags::FUNCTION_LIKE)
                || !matches!(decl.kind(), DeclKind::Variable | DeclKind::Namespace | DeclKind::Alias)
        };
        outwards(self.facts, owner).filter(can_call).find_map(|around| self.node_of(around))
    }

    /// Adds an edge to each definition of `target`. Returns whether there were few enough.
    fn add(&mut self, source: NodeKey, relation: Relation, target: DeclRef, line: u32, resolution: Resolution) -> bool {
        if self.ev.project.is_prelude(target.file) {
            return true;
        }
        let definitions = self.ev.definitions(target);
        let definitions = if definitions.is_empty() { &[target] } else { definitions };
        // Only one of several files' definitions is in any one program.
        let is_one_place = definitions.windows(2).all(|pair| pair[0].file == pair[1].file);
        let resolution = if is_one_place { resolution } else { Resolution::Inferred };
        for &definition in definitions.iter().filter(|_| definitions.len() <= MAX_TWINS) {
            let Some(key) = self.ev.project.node(definition) else { continue };
            if relation == Relation::Calls {
                self.segment.add_call(source, key, line, resolution, self.dispatch);
            } else if key != source && self.once.insert((source, relation, key)) {
                self.segment.add_edge(source, relation, key, line, resolution);
            }
        }
        definitions.len() <= MAX_TWINS
    }

    fn link_site(&mut self, site: Site) {
        self.ev.start_site();
        self.dispatch = Dispatch::Open;
        let at = ExprRef { file: self.file, id: site.expr };
        if self.ev.rules.has(Traits::IMPORTED_FOLDERS) {
            self.link_use_of_import(site, at);
        }
        match site.role {
            Role::UnwrittenCall if !self.is_certain(at) => None,
            Role::Call | Role::UnwrittenCall => self.link_call(site, at),
            Role::Value => self.link_value(site, at),
            Role::Import => self.link_import(site, at),
            Role::Type | Role::Parameter | Role::Result | Role::Base => self.link_type(site, at),
        };
    }

    fn is_certain(&mut self, at: ExprRef) -> bool {
        let call = self.ev.call(at);
        !call.is_unresolved && call.resolution == Resolution::Exact
    }

    fn link_call(&mut self, site: Site, at: ExprRef) -> Option<()> {
        let (caller, call) = (self.caller(site.owner)?, self.ev.call(at));
        let mut is_unresolved = call.is_unresolved;
        for &target in call.targets {
            self.dispatch = self.ev.dispatch(at, target);
            let is_field = self.ev.project.decl(target).kind() == DeclKind::Variable;
            let relation = if is_field { Relation::References } else { Relation::Calls };
            is_unresolved |= !self.add(caller.key, relation, target, site.line, call.resolution);
        }
        if let Expr::Call(callee, _) = self.ev.expr(at) {
            let found = self.ev.eval(at.sibling(callee), Mode::Call).decl;
            if let Some(property) = found.filter(|&decl| self.ev.project.decl(decl).is(Flags::PROPERTY)) {
                self.add(caller.key, Relation::Calls, property, site.line, Resolution::Exact);
            }
            // A call through a field or variable is a use of it.
            if let Some(holder) = found.filter(|&decl| self.ev.project.decl(decl).kind() == DeclKind::Variable) {
                let has_no_node = call.targets.iter().all(|&target| self.ev.project.decl(target).is(Flags::NO_NODE));
                let (source, relation) = if has_no_node && self.ev.project.decl(holder).is(Flags::CALLABLE) {
                    (caller.key, Relation::Calls)
                } else {
                    (self.user(site.owner)?.key, Relation::References)
                };
                self.add(source, relation, holder, site.line, Resolution::Exact);
            }
        }
        if is_unresolved {
            self.segment.add_unresolved(caller.position, self.facts.last_name(at.id)?.text(), site.line);
        }
        Some(())
    }

    fn link_value(&mut self, site: Site, at: ExprRef) -> Option<()> {
        let value = self.ev.eval(at, Mode::Value);
        let (target, user) = (value.decl?, self.user(site.owner)?);
        let decl = self.ev.project.decl(target);
        // Where methods have names of their own, only an accessor is reached by a value's name.
        let is_accessor = decl.kind() == DeclKind::Function && self.ev.rules.has(Traits::METHODS_APART);
        match value.ty {
            _ if (is_accessor || decl.is(Flags::PROPERTY)) && !matches!(self.ev.expr(at), Expr::Method(_)) => {
                _ = self.add(self.caller(site.owner)?.key, Relation::Calls, target, site.line, Resolution::Exact)
            }
            Ty::Functions(callees) if decl.kind().is_function() => {
                let is_one =
                    callees.iter().all(|other| self.ev.policy.is_same_function(&mut self.ev, target, other.decl));
                let resolution = if is_one { Resolution::Exact } else { Resolution::Inferred };
                for callee in callees.iter().take(MAX_TWINS) {
                    self.add(user.key, Relation::References, callee.decl, site.line, resolution);
                }
            }
            _ if decl.kind() == DeclKind::Namespace => {}
            _ => _ = self.add(user.key, Relation::References, target, site.line, Resolution::Exact),
        }
        Some(())
    }

    fn link_type(&mut self, site: Site, at: ExprRef) -> Option<()> {
        // A prototype's types are its definition's too, and are linked there.
        let source = match site.role {
            Role::Type => self.user(site.owner)?.key,
            Role::Base if self.facts.decl(site.owner).is(Flags::PARTIAL) => {
                let whole = self.ev.whole(self.file.decl(site.owner));
                self.ev.project.node(whole)?
            }
            // An implementation that is written apart from its type speaks for that type.
            Role::Base if self.node_of(site.owner).is_none() => {
                let class = self.ev.home_of(self.file.decl(site.owner))?.class()?;
                self.ev.project.node(class)?
            }
            _ => self.node_of(site.owner)?.key,
        };
        let value = self.ev.eval(at, Mode::Type);
        let target = if site.role == Role::Base { self.ev.values_of(value.ty).class() } else { value.decl }?;
        let kind = self.ev.project.decl(target).kind();
        let relation = match site.role {
            _ if matches!(kind, DeclKind::Namespace | DeclKind::TypeParameter) => return None,
            Role::Parameter => Relation::Parameters,
            Role::Result => Relation::Returns,
            Role::Base if kind == DeclKind::Interface && self.facts.decl(site.owner).kind() != kind => {
                Relation::Implements
            }
            Role::Base => Relation::Extends,
            _ => Relation::References,
        };
        self.add(source, relation, target, site.line, Resolution::Exact);
        Some(())
    }

    /// An import of a name leads to the module that it is asked of, unless it is itself a module.
    fn link_import(&mut self, site: Site, at: ExprRef) -> Option<()> {
        let value = self.ev.eval(at, Mode::Type);
        let file = match (value.ty, self.ev.expr(at)) {
            (Ty::Module(module), _) => module.file,
            (_, Expr::Member(module, ..))
                if let Ty::Module(module) = self.ev.eval(at.sibling(module), Mode::Type).ty =>
            {
                module.file
            }
            _ => value.decl.map(|decl| decl.file),
        };
        self.add(self.node_of(DeclId::FILE)?.key, Relation::Imports, file?.root(), site.line, Resolution::Exact);
        Some(())
    }

    fn link_interfaces(&mut self, class: DeclId) {
        let (Some(source), at) = (self.node_of(class), self.file.decl(class)) else { return };
        self.ev.start_site();
        for &interface in self.ev.implicit_interfaces(at) {
            self.add(source.key, Relation::Implements, interface, self.facts.decl(class).name_line, Resolution::Exact);
        }
        // Neither method is in this file, and the edge is written nowhere, so it has no line.
        for (method, implemented) in self.ev.inherited_implementations(at) {
            if let Some((method, implemented)) = self.ev.project.node(method).zip(self.ev.project.node(implemented)) {
                self.segment.add_edge(method, Relation::Overrides, implemented, 0, Resolution::Exact);
            }
        }
    }

    /// A name that is taken from an imported folder imports the file that has it.
    fn link_use_of_import(&mut self, site: Site, mut at: ExprRef) -> Option<bool> {
        while let Expr::Call(inner, _) | Expr::Construct(inner, _) | Expr::Apply(inner, _) = self.ev.expr(at) {
            at.id = inner;
        }
        let Expr::Member(object, ..) = self.ev.expr(at) else { return None };
        let Ty::Module(_) = self.ev.type_of(at.sibling(object)) else { return None };
        let used = self.ev.eval(at, Mode::Value).decl?;
        Some(self.add(
            self.node_of(DeclId::FILE)?.key,
            Relation::Imports,
            used.file.root(),
            site.line,
            Resolution::Exact,
        ))
    }

    fn link_overrides(&mut self, method: DeclId) {
        let Some(source) = self.node_of(method) else { return };
        self.ev.start_site();
        let overridden = self.ev.overridden(self.file.decl(method));
        if overridden.iter().any(|target| self.ev.project.is_prelude(target.file))
            || overridden.is_empty() && self.facts.decl(method).is(Flags::OVERRIDING)
        {
            self.segment.set_overrides_library(source.position);
        }
        for target in overridden.into_iter().chain(self.ev.policy.implemented(&mut self.ev, self.file.decl(method))) {
            self.add(source.key, Relation::Overrides, target, self.facts.decl(method).name_line, Resolution::Exact);
        }
    }
}
