//! What a call reaches, and what it returns.

use codegraph_core::Resolution;
use smallvec::SmallVec;

use super::{
    Argument, Callee, Evaluator, ExprRef, Mode, Overloading, Traits, Ty, Value, evaluator::Types, overloads::Callees,
};
use crate::{
    facts::{DeclKind, Expr, ExprId, Flags, ListId, Name, Shelf},
    project::{DeclRef, Decls},
};

/// What is known of one call. With no targets and nothing unresolved, it goes to a library or to a local value.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    /// The functions, macros and types that it reaches. Several are twins, or members of a union.
    pub targets: &'a [DeclRef],
    pub resolution: Resolution,
    /// Whether it may reach something in the project that could not be told.
    pub is_unresolved: bool,
    /// The functions whose signatures tell its result and what it expects.
    pub callees: &'a [Callee<'a>],
    /// Its result where there are no callees, or the type that it constructs.
    result: Option<Ty<'a>>,
}

impl<'a> Call<'a> {
    const UNRESOLVED: Self = Self { is_unresolved: true, ..Self::giving(Ty::Unknown) };

    const fn giving(result: Ty<'a>) -> Self {
        Self { targets: &[], resolution: Resolution::Exact, is_unresolved: false, callees: &[], result: Some(result) }
    }
}

/// A call's arguments: as written, and evaluated only if needed, or as types that are at hand.
#[derive(Clone, Copy)]
enum Arguments<'s, 'a> {
    Written(ExprRef, ListId),
    Given(&'s [Ty<'a>]),
}

impl<'a> Evaluator<'a> {
    pub(super) fn call(&mut self, at: ExprRef) -> &'a Call<'a> {
        self.memoised(
            |memos| &mut memos.calls,
            at,
            &Call::UNRESOLVED,
            |ev| {
                let call = match ev.expr(at) {
                    Expr::Call(callee, list) => ev.call_written(at.sibling(callee), Arguments::Written(at, list)),
                    Expr::Construct(ty, list) => {
                        // A C++ initialiser names a base or a member, so it may be given a type's type.
                        let ty = ev.denote(at.sibling(ty));
                        ev.construct(if let Ty::Type(&base) = ty { base } else { ty }, Arguments::Written(at, list))
                    }
                    _ => Call::UNRESOLVED,
                };
                ev.arena.alloc(call)
            },
        )
    }

    fn call_written(&mut self, callee: ExprRef, arguments: Arguments<'_, 'a>) -> Call<'a> {
        let (mut found, facts) = (self.eval(callee, Mode::Call), self.project.facts(callee.file));
        if let (Expr::Name(name, _), Ty::Library(..), None) = (self.expr(callee), found.ty, found.decl)
            && self.rules.overloading == Overloading::BestOfNearest
        {
            let given = self.arguments(arguments);
            found = self.policy.found_by_arguments(self, facts.name(name), &given).unwrap_or(found);
        }
        let mut call = self.invoke(found.ty, arguments);
        match found.decl.map(|decl| (decl, self.project.decl(decl).kind())) {
            Some((decl, DeclKind::Macro)) => {
                let targets: Decls = call.targets.iter().copied().chain([decl]).collect();
                (call.targets, call.is_unresolved) = (self.arena.alloc_slice_copy(&targets), false);
            }
            // A variable may hold something else by the time of the call.
            Some((_, DeclKind::Variable)) if matches!(found.ty, Ty::Functions(_)) => {
                call.resolution = Resolution::Inferred
            }
            Some((_, DeclKind::Variable)) => call.is_unresolved = false,
            Some((decl, _)) if self.project.decl(decl).is(Flags::PROPERTY) => call.is_unresolved = false,
            _ => {}
        }
        match (self.expr(callee), found.ty, found.decl) {
            (Expr::Member(object, name, _), Ty::Unknown, None)
                if !self.comes_from_library(callee.sibling(object))
                    && !self.is_searched_whole(callee.sibling(object)) =>
            {
                self.infer(facts.name(name), arguments).unwrap_or(call)
            }
            _ => call,
        }
    }

    /// Whether `value` ends a chain that a library's function starts, and so is more likely the library's than ours.
    fn comes_from_library(&mut self, mut value: ExprRef) -> bool {
        const MAX_CHAIN: usize = 32;
        for _ in 0..MAX_CHAIN {
            value.id = match self.expr(value) {
                Expr::Call(callee, _) => match self.eval(value.sibling(callee), Mode::Call).ty {
                    Ty::Unknown => callee,
                    other => return matches!(other, Ty::Library(..)),
                },
                Expr::Member(inner, ..) | Expr::Seen(inner, _) | Expr::Local(inner) | Expr::Protocol(_, inner) => inner,
                _ => return false,
            };
        }
        false
    }

    /// With nothing known of the receiver, a call reaches the project's only method of this name, unless the
    /// language's library has one too.
    fn infer(&mut self, name: Name<'a>, arguments: Arguments<'_, 'a>) -> Option<Call<'a>> {
        let [method] = self.project.exported_up_to(1, Shelf::Methods, name)[..] else { return None };
        let fits = self.count(arguments).is_none_or(|count| self.takes(method, count));
        (fits
            && !self.library_has(name)
            && self.project.exported_up_to(0, Shelf::Extensions, name).is_empty()
            && !self.project.decl(method).is(Flags::PROPERTY))
        .then(|| Call {
            targets: self.arena.alloc([method]),
            resolution: Resolution::Inferred,
            ..Call::giving(Ty::Unknown)
        })
    }

    fn invoke(&mut self, callee: Ty<'a>, arguments: Arguments<'_, 'a>) -> Call<'a> {
        match self.underlying(callee).without_const() {
            Ty::Functions(callees) => self.choose(callees, arguments),
            Ty::Type(&ty) => self.construct(ty, arguments),
            Ty::Library(..) => Call { result: None, ..Call::giving(Ty::Unknown) },
            Ty::Signature(types) | Ty::Pointer(&Ty::Signature(types)) => {
                Call::giving(types.last().copied().unwrap_or(Ty::Unknown))
            }
            Ty::Module(module) => match self.policy.called_module(self, module) {
                Ty::Module(_) | Ty::Union(_) => Call::UNRESOLVED,
                called => self.invoke(called, arguments),
            },
            Ty::Lambda(_) => Call::giving(self.result_of_calling(callee)),
            Ty::Union(members) => {
                let calls: SmallVec<[Call<'a>; 4]> =
                    members.iter().map(|&member| self.invoke(member, arguments)).collect();
                self.either_call(&calls)
            }
            Ty::Instance(..) | Ty::Parameter(_) if let Some(name) = self.rules.call_method => {
                match self.member(callee, name, Mode::Call, self.project.home).ty {
                    Ty::Functions(callees) => self.choose(callees, arguments),
                    _ => Call::giving(Ty::Unknown),
                }
            }
            _ => Call::UNRESOLVED,
        }
    }

    fn either_call(&mut self, calls: &[Call<'a>]) -> Call<'a> {
        let targets: Decls = calls.iter().flat_map(|call| call.targets).copied().collect();
        let callees: Callees<'a> =
            calls.iter().filter(|call| call.result.is_none()).flat_map(|call| call.callees).copied().collect();
        let results: Types<'a> = calls.iter().filter_map(|call| call.result).collect();
        Call {
            targets: self.arena.alloc_slice_copy(&targets),
            resolution: Resolution::Exact,
            is_unresolved: calls.iter().any(|call| call.is_unresolved),
            callees: self.arena.alloc_slice_copy(&callees),
            result: (callees.is_empty() && !results.is_empty()).then(|| self.union(&results)),
        }
    }

    fn choose(&mut self, all: &'a [Callee<'a>], arguments: Arguments<'_, 'a>) -> Call<'a> {
        let (count, overloading) = (self.count(arguments), self.rules.overloading);
        let all = match all.last() {
            Some(last) if last.tier > 0 => {
                let given = self.arguments(arguments);
                self.lowest_tier(all, count, &given)
            }
            _ => all,
        };
        let mut callees: Callees<'a> = all.into();
        if all.len() > 1 || overloading == Overloading::BestOfAll {
            callees.retain(|callee| self.can_take(*callee, count));
        }
        let is_signature = |ev: &mut Self, callee: &Callee<'a>| ev.project.decl(callee.decl).is(Flags::DECLARATION);
        if overloading == Overloading::FirstSignature && !all.iter().any(|callee| is_signature(self, callee)) {
            // Without signatures, namesakes are twins under some condition.
            callees = all.into();
        } else if callees.len() > 1
            && (callees.iter().any(|other| other.owner != callees[0].owner) || !self.are_twins(&callees))
        {
            let given = self.arguments(arguments);
            // If none seems to fit, the fault is more likely in what is known of the types than in the code.
            callees = Some(self.best_of(&callees, &given)).filter(|best| !best.is_empty()).unwrap_or(callees);
        }
        if callees.is_empty() && overloading == Overloading::FirstSignature {
            callees.extend(all.last().copied());
        }
        let is_ours =
            |ev: &Self, callees: &[Callee<'a>]| callees.iter().any(|callee| !ev.project.is_prelude(callee.decl.file));
        if callees.is_empty() {
            let receiver = all.first().and_then(|callee| self.upper_bound(callee.receiver).class());
            let may_be_inherited = receiver.is_some_and(|class| self.has_unknown_members(class));
            return Call { is_unresolved: is_ours(self, all) && !may_be_inherited, ..Call::giving(Ty::Unknown) };
        }
        let is_settled = overloading == Overloading::FirstSignature || self.are_twins(&callees);
        let targets: Decls = callees.iter().map(|callee| callee.decl).filter(|_| is_settled).collect();
        Call {
            targets: self.arena.alloc_slice_copy(&targets),
            resolution: if callees.iter().any(|callee| {
                callee.is_guess
                    || overloading == Overloading::FirstSignature && callee.decl.file != callees[0].decl.file
            }) {
                Resolution::Inferred
            } else {
                Resolution::Exact
            },
            is_unresolved: !is_settled && is_ours(self, &callees),
            callees: self.arena.alloc_slice_copy(
                &callees[..if is_settled && overloading != Overloading::FirstSignature { 1 } else { callees.len() }],
            ),
            result: None,
        }
    }

    /// Whether `callees` are one function, declared more than once or defined for several configurations.
    fn are_twins(&mut self, callees: &[Callee<'a>]) -> bool {
        let Some((first, rest)) = callees.split_first() else { return false };
        rest.iter().all(|other| self.policy.is_same_function(self, first.decl, other.decl))
    }

    fn construct(&mut self, ty: Ty<'a>, arguments: Arguments<'_, 'a>) -> Call<'a> {
        let instance = if self.rules.has(Traits::SELF_TYPES) { self.upper_bound(ty) } else { ty.without_const() };
        if let Ty::Union(members) = instance {
            let calls: SmallVec<[Call<'a>; 4]> =
                members.iter().map(|&member| self.construct(member, arguments)).collect();
            return self.either_call(&calls);
        }
        let Some(class) = instance.class().filter(|&class| self.project.decl(class).kind().is_class()) else {
            return Call { is_unresolved: ty == Ty::Unknown, ..Call::giving(ty) };
        };
        let own = self.members_of_parts(class, Name::CONSTRUCTOR);
        let constructors = match own.is_empty() && self.rules.has(Traits::INHERITED_CONSTRUCTORS) {
            true => self.member_of_class(instance, ty, Name::CONSTRUCTOR, Mode::Call),
            false => self.meaning(&own, instance, instance, Mode::Call),
        };
        let mut call = match constructors {
            Some(Value { ty: Ty::Functions(callees), .. }) => self.choose(callees, arguments),
            _ => Call::giving(ty),
        };
        if own.is_empty() || call.targets.is_empty() {
            let targets: Decls = call.targets.iter().copied().chain([class]).collect();
            call.targets = self.arena.alloc_slice_copy(&targets);
        }
        // With no callees left, the class has a constructor that nobody wrote, such as C++'s copying one.
        Call { result: Some(ty), is_unresolved: call.is_unresolved && !call.callees.is_empty(), ..call }
    }

    /// How many arguments there are, unless one stands for several.
    fn count(&self, arguments: Arguments<'_, 'a>) -> Option<usize> {
        match arguments {
            Arguments::Given(types) => Some(types.len()),
            Arguments::Written(at, list) => {
                let items = self.items(at.file, list);
                items.clone().all(|item| !matches!(self.expr(item), Expr::Spread(_))).then(|| items.len())
            }
        }
    }

    fn arguments(&mut self, arguments: Arguments<'_, 'a>) -> SmallVec<[Argument<'a>; 4]> {
        match arguments {
            Arguments::Given(types) => types.iter().map(|&ty| Argument::of(ty)).collect(),
            Arguments::Written(at, list) => (self.items(at.file, list))
                .map_while(|item| match self.expr(item) {
                    Expr::Spread(_) => None,
                    Expr::Keyword(name, value) => Some(Argument {
                        is_temporary: matches!(self.expr(item.sibling(value)), Expr::Integer(_)),
                        keyword: Some(self.project.facts(at.file).name_hash(name)),
                        ..Argument::of(self.type_of(item))
                    }),
                    expr => {
                        let is_temporary = matches!(
                            expr,
                            Expr::Call(..) | Expr::Construct(..) | Expr::Operator(..) | Expr::Integer(_)
                        );
                        Some(Argument { is_temporary, ..Argument::of(self.type_of(item)) })
                    }
                })
                .collect(),
        }
    }

    /// The type of the call `at`.
    pub(super) fn result_of(&mut self, at: ExprRef) -> Ty<'a> {
        let (Expr::Call(callee, list) | Expr::Construct(callee, list)) = self.expr(at) else { return Ty::Unknown };
        let (call, arguments) = (self.call(at), Arguments::Written(at, list));
        if call.callees.is_empty() && call.result.is_none() {
            return self.given_by_library(at.sibling(callee), arguments);
        }
        self.result(call, arguments)
    }

    /// What a library's function hands back. That can be a project's type only if it was given one.
    fn given_by_library(&mut self, callee: ExprRef, arguments: Arguments<'_, 'a>) -> Ty<'a> {
        let (mut given, is_strict) = (Types::new(), self.rules.has(Traits::SELF_CONTAINED_LIBRARIES));
        for argument in self.arguments(arguments) {
            given.push(match argument.ty {
                // One that is still waiting for its parameters has no body yet.
                lambda @ Ty::Lambda(at) if is_strict && !matches!(self.expr(at), Expr::Lambda(_, ExprId::UNKNOWN)) => {
                    self.result_of_calling(lambda)
                }
                other => other,
            });
        }
        given.push(self.eval(callee, Mode::Call).ty);
        let is_ours = |ty: Ty<'a>| {
            ty.class().is_some_and(|class| !self.project.is_prelude(class.file))
                || matches!(ty, Ty::Parameter(_))
                || is_strict && ty == Ty::Unknown
        };
        if given.iter().any(|ty| ty.mentions(&is_ours)) { Ty::Unknown } else { Ty::LIBRARY }
    }

    fn result(&mut self, call: &Call<'a>, arguments: Arguments<'_, 'a>) -> Ty<'a> {
        match (call.result, call.callees) {
            // The constructor's arguments tell the class's, as in `new Box<>(item)`.
            (Some(Ty::Instance(class, given)), &[constructor, ..]) if given.len() < self.generics(class).len() => {
                if constructor.owner.class() != Some(class) {
                    return Ty::Instance(class, given);
                }
                let own = self.own_type(class);
                self.instantiate(own, constructor, |ev| ev.arguments(arguments))
            }
            (Some(result), _) => result,
            (None, callees) => {
                let results: Types<'a> = callees.iter().map(|&callee| self.returned(callee, arguments)).collect();
                let agree = results.windows(2).all(|pair| pair[0].without_const() == pair[1].without_const());
                match results.first() {
                    Some(&first) if agree => first,
                    _ if self.rules.overloading == Overloading::FirstSignature => self.union(&results),
                    _ => Ty::Unknown,
                }
            }
        }
    }

    fn returned(&mut self, callee: Callee<'a>, arguments: Arguments<'_, 'a>) -> Ty<'a> {
        let written = self.project.decl(callee.decl).value;
        let written = self.type_of(ExprRef::of(callee.decl, written));
        self.instantiate(written, callee, |ev| ev.arguments(arguments))
    }

    /// The type that the call `at` wants of its argument at `position`.
    pub(super) fn expected(&mut self, at: ExprRef, position: usize) -> Ty<'a> {
        let (Expr::Call(function, list) | Expr::Construct(function, list)) = self.expr(at) else { return Ty::Unknown };
        let keyword = self.items(at.file, list).nth(position).and_then(|item| match self.expr(item) {
            Expr::Keyword(name, _) => Some(self.project.facts(at.file).name_hash(name)),
            _ => None,
        });
        let Some(&callee) = self.call(at).callees.first() else {
            let function = at.sibling(function);
            return match self
                .eval(function, if matches!(self.expr(at), Expr::Call(..)) { Mode::Call } else { Mode::Type })
                .ty
            {
                Ty::Library(..) | Ty::Type(Ty::Library(..)) if self.rules.has(Traits::SELF_CONTAINED_LIBRARIES) => {
                    self.given_by_library(function, Arguments::Written(at, list))
                }
                // An interface or a delegate is made of the lambda that it is given.
                Ty::Type(&made) if self.rules.has(Traits::SELF_CONTAINED_LIBRARIES) => made,
                _ => Ty::Unknown,
            };
        };
        let wanted =
            Argument { keyword, ..Argument::of(Ty::Unknown) }.parameter_in(self.open_parameters(callee), position);
        wanted.map_or(Ty::Unknown, |wanted| {
            self.instantiate(wanted.ty, callee, |ev| ev.arguments(Arguments::Written(at, list)))
        })
    }

    /// The result of calling the method `name` of `receiver`, if it has one.
    pub fn call_method(&mut self, receiver: Ty<'a>, name: Name<'a>, arguments: &[Ty<'a>]) -> Option<Ty<'a>> {
        let Ty::Functions(callees) = self.member(receiver, name, Mode::Call, self.project.home).ty else { return None };
        let call = self.choose(callees, Arguments::Given(arguments));
        Some(self.result(&call, Arguments::Given(arguments)))
    }

    /// What a function that is passed as a value returns.
    pub fn result_of_calling(&mut self, function: Ty<'a>) -> Ty<'a> {
        match function {
            Ty::Lambda(at) if let Expr::Lambda(_, result) = self.expr(at) => self.type_of(at.sibling(result)),
            Ty::Functions(callees) => {
                self.result(&Call { callees, result: None, ..Call::UNRESOLVED }, Arguments::Given(&[]))
            }
            Ty::Type(&constructed) => constructed,
            other => self.signature(other).and_then(<[_]>::last).copied().unwrap_or(Ty::Unknown),
        }
    }
}
