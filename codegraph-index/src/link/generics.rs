//! Type parameters: which a type has, putting arguments in their place, and inferring those of a call.

use smallvec::SmallVec;

use super::{Argument, Callee, Evaluator, ExprRef, Mode, Overloading, Traits, Ty, Value, evaluator::Types};
use crate::{
    facts::{DeclKind, Expr, Flags, ListId, Name, Passing},
    project::{DeclRef, FileId},
};

/// Only this many of a variadic parameter's arguments tell its type.
const MAX_COMPARED: usize = 8;

type Bindings<'a> = SmallVec<[(DeclRef, Ty<'a>); 4]>;

fn has_parameters(ty: Ty<'_>) -> bool {
    ty.mentions(&|part| matches!(part, Ty::Parameter(_)))
}

fn collect_parameters(ty: Ty<'_>, found: &mut Vec<DeclRef>) {
    match ty {
        Ty::Parameter(parameter) if !found.contains(&parameter) => found.push(parameter),
        _ => ty.parts().iter().for_each(|&part| collect_parameters(part, found)),
    }
}

impl<'a> Evaluator<'a> {
    /// The type parameters that `decl` itself declares.
    pub fn own_generics(&mut self, decl: DeclRef) -> SmallVec<[DeclRef; 4]> {
        let list = self.project.decl(decl).generics;
        let parameter =
            |ev: &Self, item| if let Expr::Decl(id) = ev.expr(item) { Some(decl.sibling(id)) } else { None };
        self.items(decl.file, list).filter_map(|item| parameter(self, item)).collect()
    }

    /// The type parameters of a class: those of the classes around it that it can see, then its own.
    pub fn generics(&mut self, class: DeclRef) -> &'a [DeclRef] {
        self.memoised(
            |memos| &mut memos.generics,
            class,
            &[],
            |ev| {
                let mut generics = Vec::new();
                if ev.rules.has(Traits::INNER_CLASSES)
                    && !ev.project.decl(class).is(Flags::STATIC)
                    && ev.project.decl(class).kind().is_class()
                {
                    generics.extend(ev.class_of(class).map_or(&[][..], |outer| ev.generics(outer)));
                }
                generics.extend(ev.own_generics(class));
                if generics.is_empty() && ev.rules.has(Traits::FREE_TYPE_VARIABLES) {
                    // Type variables that are declared apart belong to each class that passes them to a base.
                    let mut bases = ev.bases(class);
                    bases.sort_by_cached_key(|base| {
                        base.class().is_some_and(|base| !ev.project.decl(base).is(Flags::ABSTRACT))
                    });
                    bases.into_iter().for_each(|base| collect_parameters(base, &mut generics));
                }
                ev.arena.alloc_slice_copy(&generics)
            },
        )
    }

    /// An instance of `class` as its own members see it.
    pub fn own_type(&mut self, class: DeclRef) -> Ty<'a> {
        let class = self.whole(class);
        let parameters: Types<'a> = self.generics(class).iter().map(|&parameter| Ty::Parameter(parameter)).collect();
        Ty::Instance(class, self.parts(&parameters))
    }

    fn replace(&mut self, ty: Ty<'a>, argument: &mut dyn FnMut(&mut Self, DeclRef) -> Option<Ty<'a>>) -> Ty<'a> {
        match ty {
            Ty::Parameter(parameter) => argument(self, parameter).unwrap_or(ty),
            _ if !has_parameters(ty) => ty,
            _ => {
                let parts: Types<'a> = ty.parts().iter().map(|&part| self.replace(part, argument)).collect();
                self.with_parts(ty, &parts)
            }
        }
    }

    /// What `parameter` is when no argument is given for it.
    pub(super) fn erased(&mut self, parameter: DeclRef, owner: Ty<'a>) -> Ty<'a> {
        let decl = self.project.decl(parameter);
        if self.rules.has(Traits::ERASED_GENERICS) {
            return match self.bases(parameter).first() {
                Some(&Ty::Instance(bound, _)) => Ty::Instance(bound, &[]),
                Some(&library @ Ty::Library(..)) => library,
                Some(_) => Ty::Unknown,
                None => self.root_class().unwrap_or(Ty::Unknown),
            };
        }
        if decl.is(Flags::ABSTRACT) && self.items(parameter.file, decl.list).len() > 0 {
            // An associated type that is not given is still known by its bounds.
            return Ty::Parameter(parameter);
        }
        let default = self.denote(ExprRef::of(parameter, decl.value));
        let given = owner.class().map_or(&[][..], |class| self.generics(class)).iter().zip(owner.parts());
        self.replace(default, &mut |_, other| {
            Some(given.clone().find(|(it, _)| **it == other).map_or(Ty::Unknown, |(_, &ty)| ty))
        })
    }

    /// `ty`, which is written inside the class of `owner`, as seen through `receiver`.
    pub fn as_member_of(&mut self, ty: Ty<'a>, owner: Ty<'a>, receiver: Ty<'a>) -> Ty<'a> {
        let Ty::Instance(class, arguments) = owner else { return ty };
        if !has_parameters(ty) {
            return ty;
        }
        let generics = self.generics(class);
        self.replace(ty, &mut |ev, parameter| match generics.iter().position(|&it| it == parameter) {
            Some(position) => Some(arguments.get(position).copied().unwrap_or_else(|| ev.erased(parameter, owner))),
            None => (parameter == class && receiver != Ty::Unknown).then_some(receiver),
        })
    }

    /// `generic` with the type arguments that are written after it.
    pub fn apply(&mut self, generic: Value<'a>, arguments: &[Ty<'a>]) -> Ty<'a> {
        let alias = generic.decl.map(|decl| (self.own_generics(decl), self.project.decl(decl).kind()));
        match generic.ty {
            Ty::Library(name, _) => Ty::Library(name, self.parts(arguments)),
            Ty::Functions(callees) => {
                let written = self.parts(arguments);
                Ty::Functions(
                    self.arena.alloc_slice_fill_iter(callees.iter().map(|&callee| Callee { written, ..callee })),
                )
            }
            Ty::Type(&target) if let Some((parameters, DeclKind::Alias)) = alias.filter(|(own, _)| !own.is_empty()) => {
                let given = |parameter| parameters.iter().position(|&it| it == parameter).map(|at| arguments.get(at));
                let applied = self
                    .replace(target, &mut |_, parameter| given(parameter).map(|ty| ty.copied().unwrap_or(Ty::Unknown)));
                self.type_value(applied)
            }
            Ty::Type(&Ty::Instance(class, outer)) => {
                let applied = self.policy.special_form(self, class, arguments).unwrap_or_else(|| {
                    let inherited = match self.rules.has(Traits::FREE_TYPE_VARIABLES) {
                        true => 0,
                        false => self.generics(class).len().saturating_sub(self.own_generics(class).len()),
                    };
                    let outer = (0..inherited).map(|position| outer.get(position).copied().unwrap_or(Ty::Unknown));
                    Ty::Instance(class, self.parts(&outer.chain(arguments.iter().copied()).collect::<Types<'a>>()))
                });
                self.type_value(applied)
            }
            Ty::Type(_) => generic.ty,
            _ => Ty::Unknown,
        }
    }

    /// `ty`, from the signature of `callee`, in a call with `arguments`. These are only evaluated if it needs them.
    pub(super) fn instantiate(
        &mut self,
        ty: Ty<'a>,
        callee: Callee<'a>,
        arguments: impl FnOnce(&mut Self) -> SmallVec<[Argument<'a>; 4]>,
    ) -> Ty<'a> {
        if !has_parameters(ty) {
            return ty;
        }
        let mut open = self.own_generics(callee.decl).to_vec();
        let of_class = callee.owner.class().map_or(&[][..], |class| self.generics(class));
        let is_constructor = matches!(self.project.decl(callee.decl).kind(), DeclKind::Constructor | DeclKind::Variant);
        let infers_class = is_constructor && callee.owner.parts().len() < of_class.len();
        let mut bindings: Bindings<'a> = open.iter().copied().zip(callee.written.iter().copied()).collect();
        if self.rules.has(Traits::FREE_TYPE_VARIABLES) {
            collect_parameters(ty, &mut open);
            open.retain(|&it| !of_class.contains(&it) && self.project.decl(it).kind() == DeclKind::TypeParameter);
        }
        if infers_class {
            open.extend(of_class);
            bindings.extend(of_class.iter().copied().zip(callee.owner.parts().iter().copied()));
        }
        let is_bound = |bindings: &Bindings<'a>, parameter| bindings.iter().any(|&(it, _)| it == parameter);
        if ty.mentions(&|part| matches!(part, Ty::Parameter(it) if open.contains(&it) && !is_bound(&bindings, it))) {
            if let Some(first) = self.parameters(callee.decl).first().filter(|_| callee.is_bound) {
                self.unify(first.ty, callee.receiver, &open, &mut bindings);
            }
            let (arguments, parameters) = (arguments(self), self.open_parameters(callee));
            for (position, argument) in arguments.iter().enumerate() {
                let Some(parameter) = argument.parameter_in(parameters, position) else { continue };
                let is_whole_array =
                    parameter.passing.contains(Passing::VARIADIC) && self.rules.has(Traits::VARIADIC_ARRAYS);
                let given = match argument.ty {
                    Ty::Array(&element) if is_whole_array && arguments.len() == parameters.len() => element,
                    Ty::Instance(..)
                        if parameter.passing.contains(Passing::VARIADIC)
                            && self.rules.overloading == Overloading::BestOfAll =>
                    {
                        let spread = arguments[position..].iter().filter(|it| it.keyword.is_none()).take(MAX_COMPARED);
                        match self.common(&spread.map(|it| it.ty).collect::<Types<'a>>()) {
                            Ty::Unknown => break,
                            shared => shared,
                        }
                    }
                    other => other,
                };
                self.unify(parameter.ty, given, &open, &mut bindings);
            }
        }
        // One pass, so that a recursive call's arguments are not taken for its parameters.
        self.replace(ty, &mut |ev, parameter| match bindings.iter().find(|&&(it, _)| it == parameter) {
            Some(&(_, bound)) => Some(bound),
            None if open.contains(&parameter) => Some(Ty::Unknown),
            None => Some(ev.as_member_of(Ty::Parameter(parameter), callee.owner, callee.receiver)),
        })
    }

    /// `generic` with the arguments for its own type parameters that make `pattern` into `given`.
    pub fn matched(&mut self, generic: DeclRef, pattern: Ty<'a>, given: Ty<'a>) -> Ty<'a> {
        let (open, mut bindings) = (self.generics(generic), Bindings::new());
        self.unify(pattern, given, open, &mut bindings);
        let bound = |parameter| bindings.iter().find(|(it, _)| it == parameter).map_or(Ty::Unknown, |&(_, ty)| ty);
        Ty::Instance(generic, self.parts(&open.iter().map(bound).collect::<Types<'a>>()))
    }

    /// The type arguments in `list`, with those that are given by name put in their places.
    pub(super) fn type_arguments(&mut self, generic: Ty<'a>, file: FileId, list: ListId) -> Types<'a> {
        let mut arguments = Types::new();
        for item in self.items(file, list) {
            let Expr::Keyword(name, ty) = self.expr(item) else {
                arguments.push(self.denote(item));
                continue;
            };
            let (name, class) = (self.project.facts(file).name(name), self.values_of(generic).class());
            let generics = class.map_or(&[][..], |class| self.generics(class));
            if let Some(position) = generics.iter().position(|&parameter| self.project.name(parameter) == name) {
                arguments.resize(arguments.len().max(position + 1), Ty::Unknown);
                arguments[position] = self.denote(item.sibling(ty));
            }
        }
        arguments
    }

    /// Binds the `open` parameters in `wanted` to what stands in their place in `given`. The first binding holds.
    fn unify(&mut self, wanted: Ty<'a>, given: Ty<'a>, open: &[DeclRef], bindings: &mut Bindings<'a>) {
        let is_open = |ty| matches!(ty, Ty::Parameter(it) if open.contains(&it) && bindings.iter().all(|&(bound, _)| bound != it));
        if matches!(given, Ty::Unknown | Ty::NULL) || !wanted.mentions(&is_open) {
            return;
        }
        let (wanted, given) = (wanted.without_const(), given.without_const());
        let (wanted_parts, given_parts) = match (wanted, given) {
            (Ty::Parameter(parameter), _) => {
                bindings.push((parameter, self.policy.boxed(self, given)));
                // A bound may tell of other parameters, as `I: Iterator<Item = T>` does.
                return self.bases(parameter).into_iter().for_each(|bound| self.unify(bound, given, open, bindings));
            }
            (Ty::Union(members), _) => {
                return members.iter().rev().for_each(|&it| self.unify(it, given, open, bindings));
            }
            (_, Ty::Union(members)) => return members.iter().for_each(|&it| self.unify(wanted, it, open, bindings)),
            (_, Ty::Lambda(_) | Ty::Functions(_)) | (Ty::Signature(_), _) => {
                let Some(&result) = self.signature(wanted).and_then(<[_]>::last) else { return };
                let given = self.result_of_calling(given);
                return self.unify(result, given, open, bindings);
            }
            (Ty::Instance(class, parts), Ty::Instance(..) | Ty::Parameter(_)) => {
                let view = self
                    .as_ancestor(given, class)
                    .map(|(_, view)| view)
                    .or_else(|| self.policy.as_implementor(self, given, class));
                (parts, view.map_or(&[][..], Ty::parts))
            }
            (Ty::Instance(..), Ty::Array(_)) if self.rules.array_class.is_some() => {
                let array = self.upper_bound(given);
                return self.unify(wanted, array, open, bindings);
            }
            (Ty::Pointer(_) | Ty::Array(_), Ty::Pointer(_) | Ty::Array(_))
            | (Ty::Type(_), Ty::Type(_))
            | (Ty::Tuple(_), Ty::Tuple(_)) => (wanted.parts(), given.parts()),
            (Ty::Library(first, _), Ty::Library(second, _)) if first == second => (wanted.parts(), given.parts()),
            _ => return,
        };
        wanted_parts.iter().zip(given_parts).for_each(|(&wanted, &given)| self.unify(wanted, given, open, bindings));
    }

    /// The parameters and then the result of a function that can stand where `ty` is wanted.
    pub fn signature(&mut self, ty: Ty<'a>) -> Option<&'a [Ty<'a>]> {
        match ty.without_const() {
            Ty::Signature(types) | Ty::Pointer(&Ty::Signature(types)) => Some(types),
            Ty::Union(members) => members.iter().find_map(|&member| self.signature(member)),
            instance @ Ty::Instance(class, _) if self.rules.has(Traits::FUNCTIONAL_INTERFACES) => {
                let method =
                    self.memoised(|memos| &mut memos.signatures, class, None, |ev| ev.only_abstract_method(class))?;
                let owner = self.as_member_of(method.owner, instance, Ty::Unknown);
                Some(self.signature_of(Callee { owner, ..method }))
            }
            Ty::Functions(&[function, ..]) => Some(self.signature_of(function)),
            instance @ Ty::Instance(..) => {
                match self.member_of_class(instance, instance, self.rules.call_method?, Mode::Call)?.ty {
                    Ty::Functions(&[method, ..]) => Some(self.signature_of(method)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn signature_of(&mut self, function: Callee<'a>) -> &'a [Ty<'a>] {
        let result = self.project.decl(function.decl).value;
        let result = self.type_of(ExprRef::of(function.decl, result));
        let written = self.open_parameters(function).iter().map(|parameter| parameter.ty).chain([result]);
        let types: Types<'a> = written.map(|ty| self.as_member_of(ty, function.owner, function.receiver)).collect();
        self.parts(&types)
    }

    /// The method that a lambda implements when it stands for `interface`.
    fn only_abstract_method(&mut self, interface: DeclRef) -> Option<Callee<'a>> {
        let root = self.root_class().filter(|_| self.project.decl(interface).kind() == DeclKind::Interface)?;
        let mut implemented = Vec::<Name<'a>>::new();
        for &owner in self.lineage(interface).iter().filter(|&&ancestor| ancestor != root) {
            let mut defaults = Vec::new();
            for decl in self.project.children(owner.class()?) {
                let (row, name) = (self.project.decl(decl), self.project.name(decl));
                if !row.is(Flags::ABSTRACT) {
                    defaults.push(name);
                } else if row.kind() == DeclKind::Function
                    && !implemented.contains(&name)
                    && self.member_of_class(root, root, name, Mode::Call).is_none()
                {
                    return Some(Callee { owner, ..Callee::free(decl) });
                }
            }
            implemented.extend(defaults);
        }
        None
    }
}
