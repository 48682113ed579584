//! What an expression means: names through scopes and imports, values through their written types.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{EXPORT, EXTENSION, Outline, Traits};
use crate::{
    facts::{DeclId, DeclKind, Expr, ExprId, Flags, ListId, Name, Space},
    project::{DeclRef, Decls, FileId, Lookups},
};

const MAX_DEPTH: u32 = 200;
/// What one site may spend, and what a file may beyond [`STEPS_PER_SITE`] for each of its sites.
const MAX_SITE_STEPS: u32 = 20_000;
const MAX_FILE_STEPS: u32 = 2_000_000;
const STEPS_PER_SITE: u32 = 200;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Meaning<'p> {
    Unknown,
    /// A name that no scope has.
    Missing(Name<'p>),
    /// A type, module or function from outside the project.
    Library(Name<'p>),
    /// A value of such a type.
    Foreign(Name<'p>),
    Module(Space),
    /// A type, a file, or a variable that holds functions.
    Type(DeclRef),
    Instance(DeclRef),
    Function(DeclRef),
    /// A function as a value, or a variable that is called.
    Callback,
    /// One of the project's definitions, perhaps, but it cannot be told which.
    Doubtful,
}

/// What a name is looked up for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Want {
    Type,
    Value,
    /// With the arguments, and the file that has them.
    Call(FileId, ListId),
}

pub(super) struct Linker<'p> {
    pub project: Lookups<'p>,
    pub outline: &'static Outline,
    meanings: FxHashMap<(FileId, ExprId, Want), Meaning<'p>>,
    pub lineages: FxHashMap<DeclRef, Rc<[Meaning<'p>]>>,
    pub seen_files: FxHashMap<FileId, Rc<FxHashSet<FileId>>>,
    pub imported_files: FxHashMap<(FileId, u64), Option<FileId>>,
    /// The hashes of the names in the home file.
    pub mentioned: Option<FxHashSet<u64>>,
    /// The imports and variables whose values are being sought. `local print = print` does not mean itself.
    open: Vec<DeclRef>,
    /// The file of the expression in hand, which sees its own private names.
    pub viewer: FileId,
    /// Whether the lookup in hand has passed over a function because of its parameters or its place.
    pub has_passed_over: bool,
    depth: u32,
    site_steps: u32,
    file_steps: u32,
    pub was_cut: bool,
}

impl<'p> Linker<'p> {
    pub fn new(project: Lookups<'p>, outline: &'static Outline) -> Self {
        Self {
            viewer: project.home,
            project,
            outline,
            meanings: FxHashMap::default(),
            lineages: FxHashMap::default(),
            seen_files: FxHashMap::default(),
            imported_files: FxHashMap::default(),
            mentioned: None,
            open: Vec::new(),
            has_passed_over: false,
            depth: 0,
            site_steps: 0,
            file_steps: MAX_FILE_STEPS,
            was_cut: false,
        }
    }

    pub fn start_site(&mut self) {
        self.file_steps = self.file_steps.saturating_add(STEPS_PER_SITE);
        self.site_steps = MAX_SITE_STEPS;
    }

    /// Takes `steps` from the budgets, unless one is spent.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        let steps = u32::try_from(steps).unwrap_or(u32::MAX);
        (self.site_steps, self.file_steps) =
            (self.site_steps.saturating_sub(steps), self.file_steps.saturating_sub(steps));
        self.was_cut |= self.is_spent();
        (!self.is_spent()).then_some(())
    }

    pub fn is_spent(&self) -> bool {
        self.site_steps == 0 || self.file_steps == 0
    }

    pub fn meaning(&mut self, file: FileId, id: ExprId, want: Want) -> Meaning<'p> {
        if let Some(&known) = self.meanings.get(&(file, id, want)) {
            return known;
        }
        if self.spend(if self.depth < MAX_DEPTH { 1 } else { self.site_steps as usize }).is_none() {
            return Meaning::Unknown;
        }
        self.depth += 1;
        let outer = (std::mem::take(&mut self.has_passed_over), std::mem::replace(&mut self.viewer, file));
        let meaning = self.evaluate(file, id, want);
        (self.has_passed_over, self.viewer) = outer;
        self.depth -= 1;
        if !self.is_spent() {
            self.meanings.insert((file, id, want), meaning);
        }
        meaning
    }

    fn evaluate(&mut self, file: FileId, id: ExprId, want: Want) -> Meaning<'p> {
        let facts = self.project.facts(file);
        match facts.expr(id) {
            Expr::Name(name, scope) => self.lookup(file.decl(scope), facts.name(name), want),
            Expr::Member(object, name, _) => {
                let is_call_of_parent = matches!(facts.expr(object), Expr::Super(_));
                let object = self.meaning(file, object, if want == Want::Type { want } else { Want::Value });
                self.member(object, facts.name(name), want, is_call_of_parent)
            }
            Expr::Lambda(..) | Expr::Signature(..) => Meaning::Callback,
            Expr::Global => Meaning::Module(self.outline.root()),
            Expr::Builtin(name) => Meaning::Library(facts.name(name)),
            Expr::Decl(decl) => Meaning::Type(file.decl(decl)),
            Expr::This(scope) | Expr::Super(scope) => self.receiver(file.decl(scope)),
            Expr::Module(path, _) => match self.imported_file(file, facts.name(path)) {
                Some(found) => match self.project.members(found.root(), EXPORT).last() {
                    Some(&export) => Some(self.value_of(export, want)).filter(|&it| it != Meaning::Unknown),
                    None => None,
                }
                .unwrap_or(Meaning::Type(found.root())),
                None => Meaning::Library(facts.name(path)),
            },
            Expr::Local(value) => self.held(file, value, want),
            Expr::Keyword(_, value) => self.meaning(file, value, want),
            Expr::Instance(ty) => instance(self.meaning(file, ty, Want::Type)),
            Expr::Construct(ty, _) => instance(self.meaning(file, ty, Want::Type)),
            Expr::Call(callee, arguments) => self.result(file, callee, arguments),
            _ => Meaning::Unknown,
        }
    }

    /// What a variable means whose value is `value`.
    fn held(&mut self, file: FileId, value: ExprId, want: Want) -> Meaning<'p> {
        let is_alias =
            matches!(self.project.facts(file).expr(value), Expr::Name(..) | Expr::Member(..) | Expr::Module(..));
        match want {
            Want::Call(..) if !is_alias => Meaning::Callback,
            Want::Call(..) => match self.meaning(file, value, want) {
                // Only a call may guess at a member.
                found @ Meaning::Function(_) if !self.has_unknown_receiver(file, value) => found,
                _ => Meaning::Callback,
            },
            _ => self.meaning(file, value, want),
        }
    }

    fn has_unknown_receiver(&mut self, file: FileId, id: ExprId) -> bool {
        let Expr::Member(object, ..) = self.project.facts(file).expr(id) else { return false };
        !matches!(self.meaning(file, object, Want::Value), Meaning::Type(_) | Meaning::Module(_) | Meaning::Instance(_))
    }

    /// What the import, alias, variable or function `at` stands for or gives.
    pub fn value_of(&mut self, at: DeclRef, want: Want) -> Meaning<'p> {
        let decl = self.project.decl(at);
        self.open.push(at);
        let meaning = match decl.kind() {
            DeclKind::Import => self.meaning(at.file, decl.value, want),
            DeclKind::Variable => self.held(at.file, decl.value, want),
            _ if decl.kind().is_function() => self.meaning(at.file, decl.value, Want::Value),
            _ => self.meaning(at.file, decl.value, Want::Type),
        };
        self.open.pop();
        meaning
    }

    /// The import whose path is being followed.
    pub fn open_import(&self) -> Option<DeclRef> {
        self.open.last().copied().filter(|open| self.project.facts(open.file).decl(open.id).kind() == DeclKind::Import)
    }

    pub fn is_open(&self, decl: DeclRef) -> bool {
        self.open.contains(&decl)
    }

    fn result(&mut self, file: FileId, callee: ExprId, arguments: ListId) -> Meaning<'p> {
        let facts = self.project.facts(file);
        let (receiver, name) = match facts.expr(callee) {
            Expr::Member(object, name, _) => {
                (instance(self.meaning(file, object, Want::Value)), facts.name(name).text())
            }
            _ => (Meaning::Unknown, ""),
        };
        let makes_receiver = matches!(name, "alloc" | "new" | "init");
        match self.meaning(file, callee, Want::Call(file, arguments)) {
            Meaning::Function(function) => {
                let (decl, its) = (self.project.decl(function), self.project.facts(function.file));
                let gives_self =
                    matches!(its.expr(decl.value), Expr::Instance(ty) if matches!(its.expr(ty), Expr::This(_)));
                match receiver {
                    _ if decl.kind() == DeclKind::Constructor => instance(self.receiver(function)),
                    Meaning::Instance(_) if gives_self || makes_receiver && ExprId::UNKNOWN == { decl.value } => {
                        receiver
                    }
                    _ => self.value_of(function, Want::Value),
                }
            }
            Meaning::Type(class) => match self.constructor(class, Want::Call(file, arguments)) {
                Meaning::Function(maker) if self.project.decl(maker).kind() == DeclKind::Function => {
                    self.value_of(maker, Want::Value)
                }
                Meaning::Type(made) => Meaning::Instance(made),
                _ => Meaning::Instance(class),
            },
            _ if makes_receiver => receiver,
            Meaning::Missing(ty)
                if ty.text().starts_with(char::is_uppercase) && self.outline.has(Traits::IMPLICIT_SELF) =>
            {
                Meaning::Foreign(ty)
            }
            _ => Meaning::Unknown,
        }
    }

    /// `start`, and each declaration around it.
    pub fn outwards(&mut self, start: DeclRef) -> Decls {
        std::iter::successors(Some(start), |&inner| self.project.parent(inner)).collect()
    }

    /// What `self` is in `scope`: an object of the type around it, or else the module or file.
    pub fn receiver(&mut self, scope: DeclRef) -> Meaning<'p> {
        for (depth, around) in self.outwards(scope).into_iter().enumerate() {
            let decl = self.project.decl(around);
            let is_holder = decl.kind() == DeclKind::Variable
                && self.project.facts(around.file).expr(decl.value) == Expr::Decl(around.id);
            match decl.kind() {
                _ if decl.is(EXTENSION) && !self.is_open(around) => return instance(self.value_of(around, Want::Type)),
                _ if decl.is(EXTENSION) => {}
                DeclKind::Namespace => return Meaning::Module(self.space_of(around)),
                kind if kind.is_class() || is_holder && depth > 0 => return Meaning::Instance(around),
                _ => {}
            }
        }
        Meaning::Instance(scope.file.root())
    }

    /// The namespace that `module` opens, or would if it were a module.
    pub fn space_of(&mut self, module: DeclRef) -> Space {
        let around = self.outwards(module);
        let names = around.iter().rev().skip(1).map(|&part| self.outline.key(self.project.name(part)));
        Vec::from_iter(names).into_iter().fold(self.outline.root(), Space::child)
    }

    pub fn is_callable(&mut self, at: DeclRef) -> bool {
        let decl = self.project.decl(at);
        decl.kind().is_function() && !decl.is(Flags::PROPERTY)
    }

    pub fn is_file(at: DeclRef) -> bool {
        at.id == DeclId::FILE
    }
}

/// A value of the type `ty`.
pub(super) fn instance(ty: Meaning<'_>) -> Meaning<'_> {
    match ty {
        Meaning::Type(class) | Meaning::Instance(class) => Meaning::Instance(class),
        Meaning::Missing(name) | Meaning::Library(name) | Meaning::Foreign(name) => Meaning::Foreign(name),
        Meaning::Callback => ty,
        _ => Meaning::Unknown,
    }
}
