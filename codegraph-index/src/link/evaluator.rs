//! Finds what an expression stands for, lazily and once.

use std::hash::Hash;

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Callee, Policy, Rules, Ty, calls::Call, members::Lineage};
use crate::{
    facts::{Access, Expr, ExprId, ListId, Primitive, Space},
    project::{DeclRef, Decls, FileId, Lookups},
};

/// How many questions may be open at once. A chain of a hundred calls on a builder needs three for each link.
const MAX_DEPTH: u32 = 1200;
/// How many questions one site may ask, and how many more than its share a whole file may.
const STEPS_PER_SITE: u32 = 20_000;
const STEPS_PER_FILE: u32 = 2_000_000;
const SHARE_PER_SITE: u32 = 200;

/// An expression of any file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ExprRef {
    pub file: FileId,
    pub id: ExprId,
}

impl ExprRef {
    /// An expression in the file of `decl`.
    pub fn of(decl: DeclRef, id: ExprId) -> Self {
        Self { file: decl.file, id }
    }

    /// Another expression of the same file.
    pub fn sibling(self, id: ExprId) -> Self {
        Self { id, ..self }
    }
}

/// Which kinds of declaration a name may mean where it stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Mode {
    Value,
    Call,
    /// A type or namespace.
    Type,
    /// A struct, union or enum.
    Tag,
}

/// What an expression stands for.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    pub ty: Ty<'a>,
    /// What it names, if it is a name.
    pub decl: Option<DeclRef>,
}

impl<'a> From<Ty<'a>> for Value<'a> {
    fn from(ty: Ty<'a>) -> Self {
        Self { ty, decl: None }
    }
}

pub(super) enum Answer<T> {
    /// It is being worked out, this many questions deep.
    Open(u32),
    Known(T),
}

pub(super) type Memo<K, T> = FxHashMap<K, Answer<T>>;

#[derive(Default)]
pub(super) struct Memos<'a> {
    values: Memo<(ExprRef, Mode), Value<'a>>,
    pub calls: Memo<ExprRef, &'a Call<'a>>,
    pub lineages: Memo<DeclRef, Lineage<'a>>,
    pub generics: Memo<DeclRef, &'a [DeclRef]>,
    pub parameters: Memo<DeclRef, &'a [super::Parameter<'a>]>,
    pub signatures: Memo<DeclRef, Option<Callee<'a>>>,
    pub definitions: Memo<DeclRef, &'a [DeclRef]>,
    pub lists: Memo<(DeclRef, Topic), &'a [DeclRef]>,
    pub scopes: Memo<(DeclRef, u64, Mode), Option<Value<'a>>>,
    pub spaces: Memo<(Space, u64, Mode, FileId), Option<Value<'a>>>,
}

/// Works out the names and types that one file needs.
pub(crate) struct Evaluator<'a> {
    pub project: Lookups<'a>,
    pub arena: &'a Bump,
    pub policy: &'static dyn Policy,
    pub rules: &'static Rules,
    pub(super) memos: Memos<'a>,
    depth: u32,
    /// The outermost open question that the work in hand has run into. Zero stands for a limit.
    relies_on: u32,
    site_steps: u32,
    file_steps: u32,
    /// Whether a limit has cut any answer short.
    pub(super) was_cut: bool,
}

pub(super) type Types<'a> = SmallVec<[Ty<'a>; 4]>;

/// Which of a declaration's lists [`Evaluator::listed`] is asked for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Topic {
    ModuleDeclarations,
    Implementations,
    ImplicitInterfaces,
    Parts,
    Manifest,
    Imports,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(project: Lookups<'a>, arena: &'a Bump, policy: &'static dyn Policy) -> Self {
        let mut memos = Memos::default();
        memos.values.reserve(project.facts(project.home).code_size() / 4);
        let (depth, relies_on, site_steps, file_steps) = (0, u32::MAX, 0, STEPS_PER_FILE);
        Self {
            project,
            arena,
            policy,
            rules: policy.rules(),
            memos,
            depth,
            relies_on,
            site_steps,
            file_steps,
            was_cut: false,
        }
    }

    /// Gives the next site its allowance of work.
    pub(super) fn start_site(&mut self) {
        let unspent = self.file_steps.saturating_add(self.site_steps + SHARE_PER_SITE);
        self.site_steps = unspent.min(STEPS_PER_SITE);
        self.file_steps = unspent - self.site_steps;
        self.relies_on = u32::MAX;
    }

    /// Runs `work` one level deeper, unless a limit has been reached.
    #[inline]
    pub fn bounded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth == MAX_DEPTH || self.site_steps == 0 {
            (self.was_cut, self.relies_on) = (true, 0);
            return None;
        }
        (self.depth, self.site_steps) = (self.depth + 1, self.site_steps - 1);
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    /// The answer to `key`. A question that leads back to itself gets `fallback` there, and an answer that rests on
    /// such a stand-in for an outer question, or on a limit, is not kept.
    #[inline]
    pub(super) fn memoised<K: Hash + Eq + Copy, T: Copy>(
        &mut self,
        table: impl for<'m> Fn(&'m mut Memos<'a>) -> &'m mut Memo<K, T>,
        key: K,
        fallback: T,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let depth = self.depth + 1;
        match table(&mut self.memos).entry(key) {
            std::collections::hash_map::Entry::Vacant(slot) => _ = slot.insert(Answer::Open(depth)),
            std::collections::hash_map::Entry::Occupied(slot) => match *slot.get() {
                Answer::Known(answer) => return answer,
                Answer::Open(outer) => {
                    self.relies_on = self.relies_on.min(outer);
                    return fallback;
                }
            },
        }
        let outer_reliance = std::mem::replace(&mut self.relies_on, u32::MAX);
        let answer = self.bounded(work).unwrap_or(fallback);
        if self.relies_on >= depth {
            table(&mut self.memos).insert(key, Answer::Known(answer));
            self.relies_on = outer_reliance;
        } else {
            table(&mut self.memos).remove(&key);
            self.relies_on = self.relies_on.min(outer_reliance);
        }
        answer
    }

    /// Remembers a list that a policy works out for `decl`.
    pub fn listed(&mut self, decl: DeclRef, topic: Topic, work: impl FnOnce(&mut Self) -> Decls) -> &'a [DeclRef] {
        self.memoised(
            |memos| &mut memos.lists,
            (decl, topic),
            &[],
            |ev| {
                let list = work(ev);
                ev.arena.alloc_slice_copy(&list)
            },
        )
    }

    #[inline]
    pub fn expr(&self, at: ExprRef) -> Expr {
        self.project.facts(at.file).expr(at.id)
    }

    /// The expressions of `list`, in `file`.
    pub fn items(&self, file: FileId, list: ListId) -> impl ExactSizeIterator<Item = ExprRef> + Clone + use<'a> {
        self.project.facts(file).list(list).map(move |id| ExprRef { file, id })
    }

    /// What `at` stands for.
    pub fn eval(&mut self, at: ExprRef, mode: Mode) -> Value<'a> {
        let unknown = Ty::Unknown.into();
        match self.expr(at) {
            Expr::Unknown => unknown,
            Expr::Integer(_) => Ty::Primitive(Primitive::Int).into(),
            Expr::Primitive(primitive) => self.type_value(Ty::Primitive(primitive)).into(),
            // These only hand on what is kept for their operand.
            Expr::Instance(ty) => self.bounded(|ev| ev.denote(at.sibling(ty))).unwrap_or(Ty::Unknown).into(),
            Expr::Local(value) | Expr::Seen(value, _) => {
                self.bounded(|ev| ev.type_of(at.sibling(value))).unwrap_or(Ty::Unknown).into()
            }
            expr => self.memoised(|memos| &mut memos.values, (at, mode), unknown, |ev| ev.work_out(at, expr, mode)),
        }
    }

    /// The type of the value `at`.
    #[inline]
    pub fn type_of(&mut self, at: ExprRef) -> Ty<'a> {
        self.eval(at, Mode::Value).ty
    }

    /// The type of the values that the written type `at` describes.
    pub fn denote(&mut self, at: ExprRef) -> Ty<'a> {
        let ty = self.eval(at, Mode::Type).ty;
        self.values_of(ty)
    }

    /// The type of the values of `ty`, which stands for a type.
    pub fn values_of(&mut self, ty: Ty<'a>) -> Ty<'a> {
        match ty {
            Ty::Type(inner) => *inner,
            Ty::Library(..) | Ty::NULL => ty,
            Ty::Union(_) => self.map_union(ty, Self::values_of),
            _ => Ty::Unknown,
        }
    }

    fn work_out(&mut self, at: ExprRef, expr: Expr, mode: Mode) -> Value<'a> {
        let (facts, file) = (self.project.facts(at.file), at.file);
        let on = |id| at.sibling(id);
        let ty = match expr {
            Expr::Name(name, scope) => return self.lookup(file.decl(scope), facts.name(name), mode),
            Expr::Decl(decl) => return self.declared(file.decl(decl), Ty::Unknown, Ty::Unknown, mode),
            Expr::Builtin(name) => return self.policy.builtin(self, facts.name(name)),
            Expr::Method(member) => return self.eval(on(member), Mode::Call),
            Expr::Tagged(name) => return self.eval(on(name), Mode::Tag),
            Expr::Member(object, name, _) if let Expr::Seen(object, scope) = facts.expr(object) => {
                let object = self.type_of(on(object));
                return self.policy.extended_member(self, object, facts.name(name), mode, file.decl(scope));
            }
            Expr::Member(object, name, access) => {
                let names_scope = access == Access::Scope || matches!(mode, Mode::Type | Mode::Tag);
                let object = self.eval(on(object), if names_scope { Mode::Type } else { Mode::Value }).ty;
                let object = if access == Access::Arrow { self.pointee(object) } else { object };
                return self.member(object, facts.name(name), mode, file);
            }
            Expr::Apply(generic, arguments) => {
                let generic = self.eval(on(generic), mode);
                let arguments = self.type_arguments(generic.ty, file, arguments);
                return Value { ty: self.apply(generic, &arguments), ..generic };
            }
            Expr::Invoked(local, declared) => return self.invoked(on(local), on(declared)),
            Expr::Assigned(target) => {
                let read = self.eval(on(target), mode);
                return Value { decl: self.policy.setter(self, read).or(read.decl), ..read };
            }
            Expr::Global => Ty::Namespace(Space::GLOBAL),
            Expr::Module(path, style) => self.policy.module(self, file, facts.name(path).text(), style),
            Expr::This(scope) => self.receiver_in(file.decl(scope)),
            Expr::Outer(ty) => self.denote(on(ty)).class().map_or(Ty::Unknown, |class| self.own_type(class)),
            Expr::Super(class) => Ty::Super(file.decl(class)),
            Expr::Call(..) | Expr::Construct(..) => self.result_of(at),
            Expr::Keyword(_, value) | Expr::Spread(value) | Expr::Parameter(_, value, _) => self.type_of(on(value)),
            Expr::Index(object, index) => self.index(on(object), on(index)),
            Expr::Operator(method, left, right) => {
                let (left, right) = (self.type_of(on(left)), self.type_of(on(right)));
                self.policy.operator(self, facts.name(method), left, right)
            }
            Expr::Protocol(protocol, value) => {
                let value = self.type_of(on(value));
                self.follow(protocol, value)
            }
            Expr::Part(value, position) => {
                let value = self.type_of(on(value));
                self.part(value, position as usize)
            }
            Expr::AddressOf(value) => match self.type_of(on(value)) {
                functions @ Ty::Functions(_) => functions,
                value => self.wrap(Ty::Pointer, value),
            },
            Expr::Either(values) => {
                let types: Types<'a> = self.items(file, values).map(|value| self.eval(value, mode).ty).collect();
                self.union(&types)
            }
            Expr::Likeliest(values) => self.likeliest(file, values),
            Expr::Common(values) => {
                let types: Types<'a> = self.items(file, values).map(|value| self.type_of(value)).collect();
                self.common(&types)
            }
            Expr::Unpack(pattern, value, name) => self.unpack(on(pattern), on(value), facts.name(name)),
            Expr::Narrow(value, ty) => {
                let (value, ty) = (self.type_of(on(value)), self.denote(on(ty)));
                self.narrow(value, ty)
            }
            Expr::Exclude(value, ty) => {
                let (value, ty) = (self.type_of(on(value)), self.denote(on(ty)));
                self.exclude(value, ty)
            }
            Expr::Lambda(..) => Ty::Lambda(at),
            Expr::Expected(call, position) => self.expected(on(call), position as usize),
            Expr::LambdaParameter(expected, position) => {
                let expected = self.type_of(on(expected));
                self.lambda_parameter(expected, position as usize)
            }
            Expr::LambdaReceiver(expected) => {
                let expected = self.type_of(on(expected));
                self.lambda_receiver(expected)
            }
            Expr::SoleParameter(expected, outer) => {
                let expected = self.type_of(on(expected));
                self.sole_parameter(expected, on(outer))
            }
            Expr::Pointer(inner) | Expr::Array(inner) | Expr::Const(inner) => {
                let inner = self.denote(on(inner));
                self.type_value(match expr {
                    Expr::Pointer(_) => self.wrap(Ty::Pointer, inner),
                    Expr::Array(_) => self.wrap(Ty::Array, inner),
                    _ => self.constant(inner),
                })
            }
            Expr::Signature(parameters, result) => {
                let types: Types<'a> =
                    self.items(file, parameters).chain([on(result)]).map(|ty| self.denote(ty)).collect();
                self.type_value(Ty::Signature(self.parts(&types)))
            }
            Expr::Tuple(items) => {
                let types: Types<'a> = self.items(file, items).map(|ty| self.denote(ty)).collect();
                self.type_value(Ty::Tuple(self.parts(&types)))
            }
            Expr::Generic(ty, position) => {
                let generics = self.denote(on(ty)).class().map_or(&[][..], |class| self.generics(class));
                self.type_value(
                    generics.get(position as usize).map_or(Ty::Unknown, |&parameter| Ty::Parameter(parameter)),
                )
            }
            Expr::TypeOf(value) => {
                let value = self.type_of(on(value));
                self.type_value(value)
            }
            Expr::Unknown
            | Expr::Integer(_)
            | Expr::Primitive(_)
            | Expr::Instance(_)
            | Expr::Local(_)
            | Expr::Seen(..) => self.eval(at, mode).ty,
        };
        ty.into()
    }
}
