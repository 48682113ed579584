//! Members through bases, and which type derives from which.

use smallvec::SmallVec;

use super::{Callee, Evaluator, Fit, Mode, Overloading, Traits, Ty, Value};
use crate::{
    facts::{DeclKind, Flags, Name},
    project::{DeclRef, FileId},
};

/// More ancestors than this are left out.
const MAX_LINEAGE: usize = 128;

/// A class and its ancestors in the order in which members are sought, in terms of the class's own parameters.
pub(super) type Lineage<'a> = &'a [Ty<'a>];

fn is_same_class(first: Ty<'_>, second: Ty<'_>) -> bool {
    first.class().map_or(first == second, |class| second.class() == Some(class))
}

/// Merges orders so that each keeps its own (C3). Where they contradict each other, the earlier order wins.
fn linearise<'a>(mut orders: Vec<&[Ty<'a>]>, merged: &mut Vec<Ty<'a>>) {
    while merged.len() < MAX_LINEAGE {
        let mut heads = orders.iter().filter_map(|order| order.first().copied());
        let is_free =
            |head: &Ty<'a>| orders.iter().all(|order| order.iter().skip(1).all(|&later| !is_same_class(later, *head)));
        let Some(next) = heads.clone().find(is_free).or_else(|| heads.next()) else { return };
        if !merged.iter().any(|&known| is_same_class(known, next)) {
            merged.push(next);
        }
        for order in &mut orders {
            if order.first().is_some_and(|&head| is_same_class(head, next)) {
                *order = &order[1..];
            }
        }
    }
}

impl<'a> Evaluator<'a> {
    pub fn lineage(&mut self, class: DeclRef) -> Lineage<'a> {
        let class = self.whole(class);
        // While its bases are being looked up, a class has only its own members.
        let known = self.memoised(|memos| &mut memos.lineages, class, &[][..], |ev| ev.work_out_lineage(class));
        if known.is_empty() { self.arena.alloc([Ty::Instance(class, &[])]) } else { known }
    }

    fn work_out_lineage(&mut self, class: DeclRef) -> Lineage<'a> {
        let mut orders = Vec::new();
        for base in self.bases(class).into_iter().take(MAX_LINEAGE) {
            orders.push(match base {
                Ty::Instance(parent, _) => self
                    .lineage(parent)
                    .iter()
                    .map(|&ancestor| self.as_member_of(ancestor, base, Ty::Unknown))
                    .collect(),
                Ty::Parameter(bound) if self.rules.has(Traits::ERASED_GENERICS) => self.lineage(bound).to_vec(),
                Ty::Library(..) => vec![base],
                _ => vec![Ty::Unknown],
            });
        }
        let mut lineage = vec![self.own_type(class)];
        match &orders[..] {
            _ if self.rules.has(Traits::EMBEDDING) => {
                let (own, below) =
                    orders.iter().filter_map(|order| order.split_first()).unzip::<_, _, Vec<_>, Vec<_>>();
                for &embedded in own.into_iter().chain(below.into_iter().flatten()).take(MAX_LINEAGE) {
                    lineage.extend(lineage.iter().all(|&known| !is_same_class(known, embedded)).then_some(embedded));
                }
            }
            [only] => lineage.extend(only.iter().filter(|ancestor| ancestor.class() != Some(class)).take(MAX_LINEAGE)),
            _ => linearise(orders.iter().map(Vec::as_slice).collect(), &mut lineage),
        }
        if self.rules.overloading == Overloading::BestOfAll {
            // A class's method wins over an interface's.
            let is_interface = |ev: &mut Self, ty: &Ty<'a>| {
                ty.class().is_some_and(|it| ev.project.decl(it).kind() == DeclKind::Interface)
            };
            lineage[1..].sort_by_cached_key(|ancestor| is_interface(self, ancestor));
        }
        if let Some(root) = self.root_class().filter(|root| root.class() != Some(class)) {
            lineage.retain(|&ancestor| !is_same_class(ancestor, root));
            lineage.push(root);
        }
        self.arena.alloc_slice_copy(&lineage)
    }

    /// The direct bases of a class, or the bounds of a type parameter.
    pub fn bases(&mut self, class: DeclRef) -> SmallVec<[Ty<'a>; 4]> {
        let mut bases = SmallVec::new();
        for part in self.parts_of(class) {
            let written = self.project.decl(part).list;
            bases.extend(self.items(part.file, written).map(|base| self.denote(base).without_const()));
        }
        bases
    }

    pub fn root_class(&mut self) -> Option<Ty<'a>> {
        Some(self.builtin_instance(self.rules.root_class?))
    }

    /// A value of the builtin type `name`.
    pub fn builtin_instance(&mut self, name: Name<'a>) -> Ty<'a> {
        let class = self.policy.builtin(self, name).ty;
        self.values_of(class)
    }

    /// Whether `class` has ancestors whose members are not all known.
    pub fn has_unknown_members(&mut self, class: DeclRef) -> bool {
        let root = self.root_class();
        let is_foreign = |ev: &Self, ty: Ty<'a>| ty.class().is_none_or(|class| ev.project.is_prelude(class.file));
        let lineage = self.lineage(class);
        self.project.is_prelude(class.file)
            || lineage.iter().any(|&ancestor| Some(ancestor) != root && is_foreign(self, ancestor))
    }

    /// The instance whose members a value of `ty` has.
    pub fn upper_bound(&mut self, ty: Ty<'a>) -> Ty<'a> {
        match ty.without_const() {
            Ty::Parameter(decl) => match self.project.decl(decl) {
                class if class.kind().is_class() => self.own_type(decl),
                parameter
                    if self.rules.has(Traits::ERASED_GENERICS) || self.items(decl.file, parameter.list).len() > 0 =>
                {
                    Ty::Instance(decl, &[])
                }
                _ => Ty::Unknown,
            },
            primitive @ Ty::Primitive(_) => self.policy.boxed(self, primitive),
            Ty::Array(element) if let Some(name) = self.rules.array_class => {
                let array = self.builtin_instance(name);
                self.with_parts(array, &[*element])
            }
            other => other,
        }
    }

    /// `ty` as an instance of `ancestor`, with its place in the lineage.
    pub fn as_ancestor(&mut self, ty: Ty<'a>, ancestor: DeclRef) -> Option<(usize, Ty<'a>)> {
        let instance = self.upper_bound(ty);
        if instance.class()? == ancestor {
            return Some((0, instance));
        }
        let lineage = self.lineage(instance.class()?);
        let place = lineage.iter().position(|candidate| candidate.class() == Some(ancestor))?;
        Some((place, self.as_member_of(lineage[place], instance, Ty::Unknown)))
    }

    /// Whether the class of `given` derives from that of `wanted`, whatever their type arguments, and how far back.
    pub fn derivation(&mut self, given: Ty<'a>, wanted: Ty<'a>) -> Fit {
        let lineage = self.upper_bound(given).class().map_or(&[][..], |class| self.lineage(class));
        let is_wanted = |ancestor: &Ty<'a>| match (*ancestor, wanted) {
            (Ty::Library(ancestor, _), Ty::Library(wanted, _)) => ancestor == wanted,
            _ => ancestor.class().is_some() && ancestor.class() == wanted.class(),
        };
        let may_hide_it = |ancestor: &Ty<'a>| match ancestor {
            Ty::Library(..) => wanted.class().is_none_or(|class| self.project.is_prelude(class.file)),
            other => *other == Ty::Unknown,
        };
        match lineage.iter().position(is_wanted) {
            Some(distance) => Fit::Direct(distance as u16),
            None if lineage.iter().any(may_hide_it) => Fit::Maybe,
            None => Fit::No,
        }
    }

    /// The member `name` of `object`, as the file `from` sees it.
    pub fn member(&mut self, object: Ty<'a>, name: Name<'a>, mode: Mode, from: FileId) -> Value<'a> {
        let (instance, receiver) = match object.without_const() {
            Ty::Namespace(space) => return self.policy.member_of_space(self, space, name, mode, from),
            Ty::Module(module) => return self.policy.member_of_module(self, module, name, mode, from),
            _ if let Some(found) = self.policy.member(self, object, name, mode) => return found,
            Ty::Union(members) => {
                let found: SmallVec<[_; 4]> =
                    members.iter().map(|&member| self.member(member, name, mode, from)).collect();
                let types: SmallVec<[_; 4]> = found.iter().map(|value| value.ty).collect();
                return Value { ty: self.union(&types), decl: found.iter().find_map(|value| value.decl) };
            }
            Ty::Super(class) => {
                let (own, receiver) = (self.own_type(class), self.receiver_in(class));
                let found = self.member_in_lineage(own, 1, receiver, name, mode);
                return found.unwrap_or_else(|| self.missing_member(own, name, mode));
            }
            Ty::Type(&ty @ (Ty::Union(_) | Ty::Library(..))) => return self.member(ty, name, mode, from),
            Ty::Type(&ty) => (self.upper_bound(ty), ty),
            _ => (self.upper_bound(object), object),
        };
        let found = self.member_of_class(instance, receiver, name, mode);
        found
            .or_else(|| self.policy.undeclared_member(self, instance, name, mode))
            .unwrap_or_else(|| self.missing_member(instance, name, mode))
    }

    /// What a member that `ty` is not known to have stands for.
    pub fn missing_member(&mut self, ty: Ty<'a>, name: Name<'a>, mode: Mode) -> Value<'a> {
        let may_be_ours = match ty {
            Ty::Instance(class, _) => {
                let is_root = Some(ty) == self.root_class();
                is_root || self.lineage(class).contains(&Ty::Unknown) || !self.has_unknown_members(class)
            }
            Ty::Unknown | Ty::NULL | Ty::Pointer(_) => true,
            _ => false,
        };
        if may_be_ours { Ty::Unknown } else { self.with_parts(Ty::library(name, mode), ty.parts()) }.into()
    }

    pub fn member_of_class(
        &mut self,
        instance: Ty<'a>,
        receiver: Ty<'a>,
        name: Name<'a>,
        mode: Mode,
    ) -> Option<Value<'a>> {
        self.member_in_lineage(instance, 0, receiver, name, mode)
    }

    fn member_in_lineage(
        &mut self,
        instance: Ty<'a>,
        skip: usize,
        receiver: Ty<'a>,
        name: Name<'a>,
        mode: Mode,
    ) -> Option<Value<'a>> {
        let class = instance.class()?;
        let gathers = mode == Mode::Call && self.rules.overloading == Overloading::BestOfAll;
        // Most members are the class's own, and finding those must not depend on its bases.
        let mut found = if skip == 0 { self.own_member(instance, receiver, name, mode, false) } else { None };
        let mut is_settled = found.is_some_and(|value| self.is_final(value, gathers));
        let ancestors = if is_settled { &[] } else { self.lineage(class).get(1..).unwrap_or_default() };
        for &ancestor in ancestors {
            let Some(parent) = ancestor.class().filter(|_| !is_settled) else { continue };
            let declares = !self.policy.own_members(self, parent, name).is_empty();
            if !(declares || self.rules.has(Traits::INJECTED_CLASS_NAMES) && self.project.name(parent) == name) {
                continue;
            }
            let owner = self.as_member_of(ancestor, instance, Ty::Unknown);
            let Some(value) = self.own_member(owner, receiver, name, mode, true) else { continue };
            is_settled = self.is_final(value, gathers);
            found = Some(match (found, value.ty) {
                (Some(Value { ty: Ty::Functions(nearer), decl }), Ty::Functions(farther)) => {
                    let all: SmallVec<[Callee<'a>; 4]> = nearer.iter().chain(farther).copied().collect();
                    Value { ty: Ty::Functions(self.arena.alloc_slice_copy(&all)), decl }
                }
                (Some(nearer), _) if !is_settled && !matches!(nearer.ty, Ty::Unknown | Ty::NULL) => nearer,
                (Some(nearer), ty) => Value { ty, ..nearer },
                (None, _) => value,
            });
        }
        found
    }

    /// Whether the search for a member ends at `value`. A field with no written type takes one that a base writes.
    fn is_final(&mut self, value: Value<'a>, gathers: bool) -> bool {
        let is_untyped_field = |ev: &mut Self, decl| {
            let row = ev.project.decl(decl);
            row.kind() == DeclKind::Variable && !row.is(Flags::EXPLICIT) && matches!(value.ty, Ty::Unknown | Ty::NULL)
        };
        !(gathers
            || self.rules.has(Traits::ASSIGNED_FIELDS) && value.decl.is_some_and(|decl| is_untyped_field(self, decl)))
    }

    fn own_member(
        &mut self,
        owner: Ty<'a>,
        receiver: Ty<'a>,
        name: Name<'a>,
        mode: Mode,
        inherited: bool,
    ) -> Option<Value<'a>> {
        let class = owner.class()?;
        let mut decls = self.policy.own_members(self, class, name);
        if inherited && self.rules.has(Traits::UNINHERITED_PRIVATES) {
            decls.retain(|&mut decl| !self.project.decl(decl).is(Flags::PRIVATE));
        }
        let found = if decls.is_empty() { None } else { self.meaning(&decls, owner, receiver, mode) };
        // In C++ a class is a member of itself, with its template arguments.
        let has_own_name = self.rules.has(Traits::INJECTED_CLASS_NAMES);
        found.or_else(|| {
            (has_own_name && self.project.name(class) == name)
                .then(|| Value { ty: self.type_value(owner), decl: Some(class) })
        })
    }
}
