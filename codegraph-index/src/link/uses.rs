//! A second look at one file's uses of names. It tells what edges cannot: why a use has no target, and whether a
//! call's target takes its arguments.

use bumpalo::Bump;
use codegraph_core::{Graph, Node, Relation, Resolution};

use super::{
    Argument, Callee, Evaluator, ExprRef, Mode, Overloading, Policy, Traits, Ty,
    nodes::outwards,
    spelling::{imports_of, spelling},
};
use crate::{
    facts::{DeclId, DeclKind, Expr, Flags, ListId, Name, Passing, Role},
    project::{DeclRef, Decls, Lookups},
};

/// Nothing is known of a longer chain of members.
const MAX_CHAIN: usize = 32;

/// One place where a file calls, mentions or imports something.
#[derive(Clone, Debug)]
pub struct Use<'g> {
    /// The innermost symbol around it.
    pub user: Node<'g>,
    /// Its line.
    pub line: u32,
    /// `Calls`, `Imports` or `References`.
    pub relation: Relation,
    /// The last name that it spells.
    pub name: String,
    /// Equal for uses that are written alike, whatever their arguments and lines.
    pub spelling: u64,
    /// Stands for the import that brings in its first name, if one does.
    pub import: Option<u64>,
    /// What it leads to in the project.
    pub targets: Vec<Node<'g>>,
    /// Whether it leads anywhere.
    pub binding: Binding,
    /// A call's arguments, if they can be counted and its language counts them.
    pub arguments: Option<Arguments>,
    /// Whether any function of that name takes them.
    pub verdict: Verdict,
}

/// Whether a use leads anywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// To the project or a library.
    Found(Resolution),
    /// Nothing is known of its receiver.
    Unknown,
    /// The project lacks it, but a base whose members are not known may have it.
    MaybeInherited,
    /// It is asked of a module or type of the project that lacks it.
    Absent,
    /// The project has no such name, so it is a library's or nothing.
    Foreign,
}

/// Whether a function takes a call's arguments, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// As far as can be told.
    #[default]
    Fits,
    /// Their types seem wrong, or a decorator may have changed the parameters.
    Doubtful,
    /// Their number or keywords are wrong.
    Refused,
}

/// What can be checked of a call's arguments in any state of the project.
#[derive(Clone, Debug)]
pub struct Arguments {
    positional: usize,
    keywords: Vec<u64>,
    /// Whether the call names a type, not an object, as `Base.run(self)` does.
    is_through_type: bool,
}

impl Arguments {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.positional == 0 && self.keywords.is_empty()
    }
}

/// Reads one file against its project.
pub(crate) struct UseReader<'a, 'g> {
    ev: Evaluator<'a>,
    graph: &'g Graph,
}

impl<'a, 'g> UseReader<'a, 'g> {
    pub fn new(project: Lookups<'a>, graph: &'g Graph, policy: &'static dyn Policy, arena: &'a Bump) -> Self {
        Self { ev: Evaluator::new(project, arena, policy), graph }
    }

    pub fn uses(mut self) -> Vec<Use<'g>> {
        let facts = self.ev.project.facts(self.ev.project.home);
        let imports = facts.decls().filter(|(_, decl)| decl.kind() == DeclKind::Import);
        let imports = imports.map(|(_, decl)| (Role::Import, decl.value, decl.parent, decl.start_line));
        let sites = facts.sites().filter(|site| site.role != Role::UnwrittenCall);
        let sites = sites.map(|site| (site.role, site.expr, site.owner, site.line));
        let file = self.ev.project.home;
        let read = |(role, id, owner, line)| self.read(role, ExprRef { file, id }, owner, line);
        imports.chain(sites).filter_map(read).collect()
    }

    /// Whether `function`, which stands in this file, takes `arguments`.
    pub fn verdict_of(mut self, function: Node<'g>, arguments: &Arguments) -> Verdict {
        let file = self.ev.project.home;
        let mut decls = self.ev.project.facts(file).decls().map(|(id, _)| file.decl(id));
        let Some(decl) = decls.find(|&decl| self.node(decl) == Some(function)) else { return Verdict::Fits };
        self.ev.start_site();
        self.count_against(decl, arguments)
    }

    fn node(&mut self, decl: DeclRef) -> Option<Node<'g>> {
        self.graph.node_with_id(self.graph.id_of(self.ev.project.node(decl)?))
    }

    fn read(&mut self, role: Role, at: ExprRef, owner: DeclId, line: u32) -> Option<Use<'g>> {
        self.ev.start_site();
        let facts = self.ev.project.facts(at.file);
        let (relation, named, list) = match (role, self.ev.expr(at)) {
            (Role::Call, Expr::Call(callee, list) | Expr::Construct(callee, list)) => {
                (Relation::Calls, at.sibling(callee), Some(list))
            }
            (Role::Import, _) => (Relation::Imports, at, None),
            _ => (Relation::References, at, None),
        };
        let name = match self.ev.expr(at) {
            Expr::Module(path, _) => facts.name(path),
            _ => facts.last_name(at.id)?,
        };
        let modes: &[_] = match (role, self.ev.expr(at)) {
            (Role::Call, Expr::Call(..)) => &[Mode::Call],
            (Role::Value, _) => &[Mode::Value],
            (Role::Import, _) => &[Mode::Type, Mode::Value, Mode::Call],
            _ => &[Mode::Type],
        };
        let mode = modes.iter().copied().find(|&mode| self.is_found(named, mode)).unwrap_or(modes[0]);
        let value = self.ev.eval(named, mode);
        let mut decls = Decls::from_iter(value.decl);
        let mut binding = self.binding(named, mode, MAX_CHAIN);
        let (mut arguments, mut verdict) = (None, Verdict::Fits);
        if let Ty::Module(module) = value.ty {
            decls.extend(module.decl().filter(|_| role == Role::Import));
        }
        if let Some(list) = list {
            let call = self.ev.call(at);
            if !call.targets.is_empty() {
                decls.retain(|&mut decl| !self.ev.project.decl(decl).kind().is_function());
                decls.extend(call.targets.iter().copied());
                binding = Binding::Found(call.resolution);
            }
            arguments = self.arguments(named, list);
            verdict = arguments.as_ref().map_or(verdict, |arguments| self.verdict(at, value.ty, arguments));
        }
        let mut targets = Vec::new();
        for decl in decls {
            let definitions = self.ev.definitions(decl).iter().copied().chain([decl]);
            targets.extend(definitions.filter_map(|definition| self.node(definition)));
        }
        targets.dedup();
        let user = outwards(facts, owner).find_map(|around| self.node(at.file.decl(around)))?;
        let (spelling, import) = spelling(facts, named.id);
        let name = name.text().into();
        Some(Use { user, line, relation, name, spelling, import, targets, binding, arguments, verdict })
    }

    fn is_found(&mut self, at: ExprRef, mode: Mode) -> bool {
        let value = self.ev.eval(at, mode);
        value.decl.is_some() || !matches!(value.ty, Ty::Unknown | Ty::NULL | Ty::Library(..) | Ty::Signature(_))
    }

    fn binding(&mut self, at: ExprRef, mode: Mode, links_left: usize) -> Binding {
        let Some(links_left) = links_left.checked_sub(1) else { return Binding::Unknown };
        if self.is_found(at, mode) {
            return Binding::Found(Resolution::Exact);
        }
        match self.ev.expr(at) {
            Expr::Module(..) => Binding::Foreign,
            _ if let Some(import) = imports_of(self.ev.project.facts(at.file), at.id).next() => {
                self.binding(at.sibling(import.value), mode, links_left)
            }
            Expr::Name(_, scope) => {
                let class = self.ev.class_of(at.file.decl(scope)).filter(|_| mode != Mode::Type);
                let is_open = self.has_implicit_receiver() && class.is_some_and(|it| self.ev.has_unknown_members(it));
                if is_open { Binding::MaybeInherited } else { Binding::Foreign }
            }
            Expr::Member(object, ..) => {
                let object = at.sibling(object);
                let is_value = mode != Mode::Type && self.ev.type_of(object) != Ty::Unknown;
                let object_mode = if is_value { Mode::Value } else { Mode::Type };
                match self.ev.eval(object, object_mode).ty.without_const() {
                    Ty::Module(module) if module.file.is_some_and(|it| !self.ev.project.is_prelude(it)) => {
                        Binding::Absent
                    }
                    Ty::Module(_) | Ty::Namespace(_) => Binding::Foreign,
                    Ty::Library(..) => match self.binding(object, object_mode, links_left) {
                        Binding::Absent => Binding::Foreign,
                        other => other,
                    },
                    Ty::Super(class) => self.absent_from(class, mode),
                    Ty::Type(&ty) | Ty::Pointer(&ty) | ty => match self.ev.upper_bound(ty).class() {
                        Some(class) if self.ev.project.is_prelude(class.file) => Binding::Found(Resolution::Exact),
                        Some(class) => self.absent_from(class, mode),
                        None => Binding::Unknown,
                    },
                }
            }
            Expr::Apply(inner, _)
            | Expr::Tagged(inner)
            | Expr::Method(inner)
            | Expr::Local(inner)
            | Expr::Seen(inner, _) => self.binding(at.sibling(inner), mode, links_left),
            Expr::Instance(ty) | Expr::Construct(ty, _) => self.binding(at.sibling(ty), Mode::Type, links_left),
            _ => Binding::Unknown,
        }
    }

    fn has_implicit_receiver(&self) -> bool {
        !self.ev.rules.has(Traits::FILE_MODULES) && !self.ev.rules.has(Traits::ASSIGNED_FIELDS)
    }

    fn absent_from(&mut self, class: DeclRef, mode: Mode) -> Binding {
        let may_be_assigned = mode == Mode::Value && self.ev.rules.has(Traits::ASSIGNED_FIELDS);
        if may_be_assigned || self.ev.has_unknown_members(class) { Binding::MaybeInherited } else { Binding::Absent }
    }

    fn arguments(&mut self, callee: ExprRef, list: ListId) -> Option<Arguments> {
        let (facts, items) = (self.ev.project.facts(callee.file), self.ev.items(callee.file, list));
        let is_through_type = matches!(self.ev.expr(callee), Expr::Member(object, ..)
            if matches!(self.ev.eval(callee.sibling(object), Mode::Type).ty, Ty::Type(_)));
        let mut arguments = Arguments { positional: 0, keywords: Vec::new(), is_through_type };
        for item in items {
            match self.ev.expr(item) {
                Expr::Spread(_) => return None,
                Expr::Call(..) if self.ev.rules.has(Traits::SPREAD_RESULTS) && facts.list(list).len() == 1 => {
                    return None;
                }
                Expr::Keyword(name, _) => arguments.keywords.push(facts.name_hash(name)),
                _ => arguments.positional += 1,
            }
        }
        Some(arguments)
    }

    /// The best verdict of all the functions that the call `at` may mean.
    fn verdict(&mut self, at: ExprRef, callee: Ty<'a>, arguments: &Arguments) -> Verdict {
        let call = self.ev.call(at);
        let overloads = match callee {
            Ty::Type(&ty) if let Some(class) = ty.class() => {
                let own = self.ev.members_of_parts(class, Name::CONSTRUCTOR);
                let may_copy = self.ev.rules.has(Traits::IMPLICIT_COPIES) && arguments.positional == 1;
                let constructors = self.ev.meaning(&own, ty, ty, Mode::Call).filter(|_| !may_copy);
                if let Some(Ty::Functions(own)) = constructors.map(|value| value.ty) { own } else { call.callees }
            }
            Ty::Functions(overloads) => overloads,
            _ => call.callees,
        };
        let guessed = call.targets.iter().filter(|_| overloads.is_empty()).map(|&decl| Callee::free(decl));
        let candidates = Vec::from_iter(overloads.iter().copied().chain(guessed));
        let verdicts = candidates.into_iter().map(|callee| match self.count_against(callee.decl, arguments) {
            Verdict::Fits if !arguments.is_through_type && !self.takes_types(at, callee) => Verdict::Doubtful,
            verdict => verdict,
        });
        verdicts.min().unwrap_or(Verdict::Fits)
    }

    fn takes_types(&mut self, call: ExprRef, callee: Callee<'a>) -> bool {
        let (Expr::Call(_, list) | Expr::Construct(_, list)) = self.ev.expr(call) else { return true };
        let positional = self.ev.items(call.file, list).map_while(|item| match self.ev.expr(item) {
            Expr::Keyword(..) => None,
            _ => {
                // Where types choose no overload, nothing models what a library's types convert to.
                let ty = self.ev.type_of(item);
                let is_ours = ty.class().is_some_and(|class| !self.ev.project.is_prelude(class.file));
                let is_modelled = is_ours || self.ev.rules.overloading != Overloading::FirstSignature;
                Some(Argument::of(if is_modelled { ty } else { Ty::Unknown }))
            }
        });
        let positional = Vec::from_iter(positional);
        !self.ev.best_of(&[callee], &positional).is_empty()
    }

    /// Checks `arguments` by number and keyword against `function`, and against its prototype, which has the defaults.
    fn count_against(&mut self, function: DeclRef, arguments: &Arguments) -> Verdict {
        let decl = self.ev.project.decl(function);
        let is_lenient =
            self.ev.project.is_prelude(function.file) || self.ev.policy.takes_any_arguments(&self.ev, function);
        if decl.kind() == DeclKind::Macro && decl.is(Flags::FUNCTION_LIKE) {
            let definition = self.ev.project.facts(function.file).text(decl).signature;
            return if macro_takes(definition, arguments.positional) { Verdict::Fits } else { Verdict::Refused };
        }
        if is_lenient || !decl.kind().is_function() {
            return Verdict::Fits;
        }
        // How many of the arguments may be the receiver. An extension takes a receiver as one more.
        let receivers = match () {
            _ if decl.is(Flags::EXTENSION) => -1..=isize::from(arguments.is_through_type) - 1,
            _ if !arguments.is_through_type || decl.is(Flags::STATIC) => 0..=0,
            _ if self.ev.rules.has(Traits::WRAPPING_DECORATORS) => 0..=1,
            _ if self.ev.rules.has(Traits::EXPLICIT_RECEIVERS) && decl.kind() == DeclKind::Function => 1..=1,
            _ => 0..=0,
        };
        let forms = [Some(function), self.ev.policy.declaration(&mut self.ev, function)];
        let fits = forms.into_iter().flatten().any(|form| {
            let mut counts =
                receivers.clone().filter_map(|receivers| arguments.positional.checked_add_signed(-receivers));
            counts.any(|positional| self.takes(form, positional, &arguments.keywords))
        });
        match fits {
            true => Verdict::Fits,
            false if decl.is(Flags::DECORATED) && self.ev.rules.has(Traits::WRAPPING_DECORATORS) => Verdict::Doubtful,
            false => Verdict::Refused,
        }
    }

    fn takes(&mut self, function: DeclRef, mut positional: usize, keywords: &[u64]) -> bool {
        let mut keywords = keywords.to_vec();
        let parameters = self.ev.parameters(function);
        for keyword in keywords.iter_mut().filter(|keyword| **keyword == Name::LAST.hash) {
            *keyword = parameters.last().map_or(*keyword, |last| last.name);
        }
        for parameter in parameters {
            let is = |passing| parameter.passing.contains(passing);
            if is(Passing::VARIADIC | Passing::KEYWORD_ONLY) {
                keywords.clear();
            } else if is(Passing::VARIADIC) {
                positional = 0;
                keywords.retain(|&keyword| keyword != parameter.name);
            } else if positional > 0 && !is(Passing::KEYWORD_ONLY) {
                positional -= 1;
            } else if let Some(given) = keywords.iter().position(|&keyword| keyword == parameter.name) {
                keywords.swap_remove(given);
            } else if !is(Passing::OPTIONAL) {
                return false;
            }
        }
        positional == 0 && keywords.is_empty()
    }
}

/// Whether the macro with this definition takes `count` arguments. An empty list may be one empty argument.
fn macro_takes(definition: &str, count: usize) -> bool {
    let parameters = definition.split(['(', ')']).nth(1).unwrap_or_default();
    let named = parameters.split_terminator(',').count();
    count == named || count + 1 == named && count == 0 || parameters.ends_with("...") && count + 1 >= named
}
