//! Chooses among the functions of one name.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::{Callee, Evaluator, Overloading, Traits, Ty};
use crate::{
    facts::{DeclKind, Expr, Flags, Name, Passing},
    project::DeclRef,
};

/// More namesakes than this are not compared with each other.
const MAX_COMPARED: usize = 256;
/// Nor are more arguments than this for one function's type parameters.
const MAX_RECONCILED: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Parameter<'a> {
    pub name: u64,
    pub ty: Ty<'a>,
    pub passing: Passing,
}

#[derive(Clone, Copy)]
pub(crate) struct Argument<'a> {
    pub ty: Ty<'a>,
    /// The hash of the name that it is passed by.
    pub keyword: Option<u64>,
    /// Whether it is a value that no variable holds.
    pub is_temporary: bool,
}

impl<'a> Argument<'a> {
    pub fn of(ty: Ty<'a>) -> Self {
        Self { ty, keyword: None, is_temporary: false }
    }

    /// The parameter that takes it when it stands at `position`.
    pub(super) fn parameter_in(&self, parameters: &[Parameter<'a>], position: usize) -> Option<Parameter<'a>> {
        let variadic = || parameters.iter().find(|parameter| parameter.passing.contains(Passing::VARIADIC));
        match self.keyword {
            Some(name) if name == Name::LAST.hash => parameters.last(),
            Some(name) => parameters.iter().find(|parameter| parameter.name == name),
            None => parameters.get(position).filter(|it| !it.passing.contains(Passing::KEYWORD_ONLY)).or_else(variadic),
        }
        .copied()
    }
}

/// How well an argument suits a parameter. Within a kind, a lower number is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// By identity, widening or derivation.
    Direct(u16),
    /// Only as anything would, such as to the root class.
    Loose(u16),
    /// By boxing or by a conversion that a type declares.
    Converted(u16),
    /// What is known of the types does not settle it.
    Maybe,
    No,
}

impl Fit {
    pub const EXACT: Self = Self::Direct(0);

    fn compare(self, other: Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Maybe, Self::Loose(_) | Self::Converted(_)) | (Self::Loose(_) | Self::Converted(_), Self::Maybe) => {
                None
            }
            _ => Some(self.cmp(&other)),
        }
    }
}

/// A callee that can take the arguments.
struct Viable<'a> {
    callee: Callee<'a>,
    /// For each argument, its parameter's type and its fit.
    fits: SmallVec<[(Ty<'a>, Fit); 4]>,
    receiver_fit: u8,
    spreads: bool,
    /// How many more arguments than parameters it has, and how many fewer.
    surplus: (usize, usize),
}

impl<'a> Viable<'a> {
    /// Whether each argument of a known type is known to fit.
    fn is_sure(&self, arguments: &[Argument<'a>]) -> bool {
        self.fits.iter().zip(arguments).all(|(fit, argument)| fit.1 != Fit::Maybe || argument.ty.is_opaque())
    }
}

/// Whether each argument with a name has its parameter, and each parameter with no default then has an argument.
fn names_fit<'a>(parameters: &[Parameter<'a>], arguments: &[Argument<'a>]) -> bool {
    if arguments.iter().all(|argument| argument.keyword.is_none()) {
        return true;
    }
    let mut taken =
        arguments.iter().enumerate().map(|(position, argument)| argument.parameter_in(parameters, position));
    let is_given = |wanted: &Parameter<'a>| taken.clone().flatten().any(|taken| taken.name == wanted.name);
    parameters.iter().all(|it| it.passing.intersects(Passing::OPTIONAL | Passing::VARIADIC) || is_given(it))
        && taken.all(|parameter| parameter.is_some())
}

pub(super) type Callees<'a> = SmallVec<[Callee<'a>; 2]>;

impl<'a> Evaluator<'a> {
    pub fn parameters(&mut self, function: DeclRef) -> &'a [Parameter<'a>] {
        self.memoised(
            |memos| &mut memos.parameters,
            function,
            &[],
            |ev| {
                let (list, facts) = (ev.project.decl(function).list, ev.project.facts(function.file));
                let mut parameters: SmallVec<[_; 4]> = (ev.items(function.file, list))
                    .filter_map(|item| match ev.expr(item) {
                        Expr::Parameter(name, value, passing) => Some(Parameter {
                            name: facts.name_hash(name),
                            ty: ev.type_of(item.sibling(value)),
                            passing,
                        }),
                        _ => None,
                    })
                    .collect();
                let announced = ev.with_defaults(function);
                if announced != function {
                    parameters.iter_mut().zip(ev.parameters(announced)).for_each(|(own, it)| own.passing = it.passing);
                }
                ev.arena.alloc_slice_copy(&parameters)
            },
        )
    }

    /// The declaration that has the defaults of `function`. A platform's definition does not repeat them.
    fn with_defaults(&mut self, function: DeclRef) -> DeclRef {
        if !self.project.decl(function).is(Flags::ACTUAL) {
            return function;
        }
        self.policy.implemented(self, function).first().copied().unwrap_or(function)
    }

    /// Whether `function` can be called with `count` arguments.
    pub fn takes(&mut self, function: DeclRef, count: usize) -> bool {
        let function = self.with_defaults(function);
        let (list, mut required, mut most) = (self.project.decl(function).list, 0, 0usize);
        for item in self.items(function.file, list) {
            let passing = if let Expr::Parameter(_, _, passing) = self.expr(item) { passing } else { continue };
            required += usize::from(!passing.intersects(Passing::OPTIONAL | Passing::VARIADIC));
            most = if passing.contains(Passing::VARIADIC) { usize::MAX } else { most.saturating_add(1) };
        }
        (required..=most).contains(&count)
    }

    /// Whether a call of `callee` can have `count` arguments, if their number is known.
    pub(super) fn can_take(&mut self, callee: Callee<'a>, count: Option<usize>) -> bool {
        count.is_none_or(|count| self.takes(callee.decl, count + usize::from(callee.is_bound)))
    }

    /// Those of `all` in the lowest tier with a function that suits the arguments. If none does, what is known of the
    /// types is at fault, or else a library has a function of this name too.
    pub(super) fn lowest_tier(
        &mut self,
        all: &'a [Callee<'a>],
        count: Option<usize>,
        arguments: &[Argument<'a>],
    ) -> &'a [Callee<'a>] {
        let (mut possible, mut fallback) = (None, None);
        for tier in all.chunk_by(|first, second| first.tier == second.tier) {
            for &callee in tier {
                if !self.can_take(callee, count) || !names_fit(self.open_parameters(callee), arguments) {
                    continue;
                }
                let viable = self.try_callee(callee, arguments);
                let is_ours = |class: DeclRef| !self.project.is_prelude(class.file);
                match viable.as_ref().map(|it| it.is_sure(arguments)) {
                    Some(true) if possible.is_none_or(|it: &[Callee<'a>]| it[0].tier == callee.tier) => return tier,
                    Some(true) if is_ours(callee.decl) => return self.as_guesses(tier),
                    Some(_) => possible = possible.or(Some(tier)),
                    None if !is_ours(callee.decl)
                        || !callee.is_guess && (!callee.is_bound || callee.receiver.class().is_some_and(is_ours)) =>
                    {
                        fallback = fallback.or(Some(tier))
                    }
                    None => {}
                }
            }
        }
        possible.unwrap_or_else(|| self.as_guesses(fallback.unwrap_or_default()))
    }

    fn as_guesses(&self, callees: &[Callee<'a>]) -> &'a [Callee<'a>] {
        self.arena.alloc_slice_fill_iter(callees.iter().map(|&callee| Callee { is_guess: true, ..callee }))
    }

    /// The best of `callees`, which all take this many arguments. Several are twins, or could not be told apart.
    pub(super) fn best_of(&mut self, callees: &[Callee<'a>], arguments: &[Argument<'a>]) -> Callees<'a> {
        if callees.len() > MAX_COMPARED {
            return callees.into();
        }
        let mut viable: SmallVec<[Viable<'a>; 4]> =
            callees.iter().filter_map(|&callee| self.try_callee(callee, arguments)).collect();
        if self.rules.overloading == Overloading::FirstSignature {
            viable.truncate(1);
        }
        if self.rules.overloading == Overloading::BestOfAll {
            // Boxing is a last resort but one, and spreading arguments over an array the last.
            let phase = |it: &Viable<'a>| (it.spreads, it.fits.iter().any(|(_, fit)| matches!(fit, Fit::Converted(_))));
            if let Some(earliest) = viable.iter().filter(|it| it.is_sure(arguments)).map(phase).min() {
                viable.retain(|it| phase(it) <= earliest);
            }
        }
        let mut best = Callees::new();
        for (position, candidate) in viable.iter().enumerate() {
            let others = viable.iter().enumerate().filter(|&(other, _)| other != position);
            if !others.into_iter().any(|(other, rival)| self.beats(rival, candidate, other < position, arguments)) {
                best.push(candidate.callee);
            }
        }
        best
    }

    fn try_callee(&mut self, callee: Callee<'a>, arguments: &[Argument<'a>]) -> Option<Viable<'a>> {
        let (parameters, decl) = (self.open_parameters(callee), self.project.decl(callee.decl));
        let receiver_fit = match (callee.receiver.is_const(), decl.is(Flags::CONST)) {
            (true, false) if !decl.is(Flags::STATIC) => 2,
            (false, true) => 1,
            _ => 0,
        };
        let is_variadic = |parameter: &Parameter<'a>| parameter.passing.contains(Passing::VARIADIC);
        let (spreads, gathers) = (parameters.iter().any(is_variadic), self.rules.overloading == Overloading::BestOfAll);
        let (given, fixed) = (arguments.len(), parameters.len() - usize::from(spreads));
        let surplus = if gathers { (given.saturating_sub(fixed), fixed.saturating_sub(given)) } else { (0, 0) };
        let mut viable = Viable { callee, fits: SmallVec::new(), receiver_fit, spreads, surplus };
        let generics = self.own_generics(callee.decl);
        if !callee.written.is_empty() && generics.is_empty() && self.rules.overloading == Overloading::BestOfNearest {
            return None;
        }
        if gathers && !(callee.written.is_empty() || self.takes_type_arguments(callee, generics.len())) {
            return None;
        }
        if gathers && !names_fit(parameters, arguments) {
            return None;
        }
        for (position, &argument) in arguments.iter().enumerate() {
            let Some(mut parameter) = argument.parameter_in(parameters, position) else {
                viable.fits.push((Ty::Unknown, Fit::Maybe));
                continue;
            };
            parameter.ty = self.as_member_of(parameter.ty, callee.owner, callee.receiver);
            let may_be_whole = self.rules.has(Traits::VARIADIC_ARRAYS) && arguments.len() == parameters.len()
                || gathers && argument.keyword.is_some();
            if is_variadic(&parameter) && may_be_whole {
                let whole = Parameter { ty: self.wrap(Ty::Array, parameter.ty), ..parameter };
                if matches!(argument.ty, Ty::Array(_) | Ty::NULL) && self.policy.fit(self, argument, whole) != Fit::No {
                    (parameter, viable.spreads) = (whole, false);
                }
            }
            match self.policy.fit(self, argument, parameter) {
                Fit::No => return None,
                fit => viable.fits.push((parameter.ty, fit)),
            }
        }
        if gathers && !self.rules.has(Traits::ERASED_GENERICS) && callee.written.is_empty() {
            // A type parameter that no parameter mentions cannot be inferred.
            let all = self.parameters(callee.decl);
            let is_mentioned =
                |&open| all.iter().any(|it| it.ty.mentions(&|part| part == Ty::Parameter(open) || part == Ty::Unknown));
            generics.iter().all(is_mentioned).then(|| self.reconcile(&mut viable.fits, arguments, &generics))??;
        }
        viable.fits.extend(self.receiver_fit(callee));
        Some(viable)
    }

    /// A type parameter that takes several arguments becomes the widest of their types, if there is one.
    fn reconcile(&mut self, fits: &mut [(Ty<'a>, Fit)], arguments: &[Argument<'a>], open: &[DeclRef]) -> Option<()> {
        let is_open = |ty| matches!(ty, Ty::Parameter(parameter) if open.contains(&parameter));
        let shared = Vec::from_iter((0..fits.len()).filter(|&at| is_open(fits[at].0)).take(MAX_RECONCILED));
        for (&own, &other) in shared.iter().flat_map(|own| shared.iter().map(move |other| (own, other))) {
            if own == other || fits[own].0 != fits[other].0 || arguments[other].ty == Ty::NULL {
                continue;
            }
            let mut convert = |from: usize, to: usize| {
                let ty = self.policy.boxed(self, arguments[to].ty);
                self.policy.fit(self, arguments[from], Parameter { name: 0, ty, passing: Passing::empty() })
            };
            match convert(own, other) {
                Fit::No if convert(other, own) == Fit::No => return None,
                Fit::No => {}
                fit => fits[own].1 = fits[own].1.max(fit),
            }
        }
        Some(())
    }

    fn takes_type_arguments(&mut self, callee: Callee<'a>, generics: usize) -> bool {
        callee.written.len() == generics || self.project.decl(callee.decl).kind() == DeclKind::Constructor
    }

    /// Whether `rival` is a better choice than `candidate`.
    fn beats(
        &mut self,
        rival: &Viable<'a>,
        candidate: &Viable<'a>,
        is_nearer: bool,
        arguments: &[Argument<'a>],
    ) -> bool {
        let (mut is_better, mut is_unsure) = (false, false);
        let given = arguments.iter().map(|argument| argument.ty).chain([candidate.callee.receiver]);
        for ((&(rival_ty, rival_fit), &(own_ty, own_fit)), given) in rival.fits.iter().zip(&candidate.fits).zip(given) {
            if rival_ty == own_ty && rival_fit == own_fit {
                continue;
            }
            // Unless it is erased, a type parameter takes the argument's own type, which beats any wider one.
            let one_is_exact =
                !self.rules.has(Traits::ERASED_GENERICS) && (rival_fit == Fit::EXACT) != (own_fit == Fit::EXACT);
            let by_specificity = self.rules.overloading == Overloading::BestOfAll
                && rival_fit.max(own_fit) < Fit::Maybe
                && !one_is_exact;
            let order = match rival_fit.compare(own_fit) {
                Some(Ordering::Equal) if rival_fit == Fit::Maybe => None,
                order if by_specificity || order == Some(Ordering::Equal) => {
                    match (self.is_narrower(rival_ty, own_ty), self.is_narrower(own_ty, rival_ty)) {
                        (true, false) => Some(Ordering::Less),
                        (false, true) => Some(Ordering::Greater),
                        _ => order,
                    }
                }
                order => order,
            };
            match order {
                Some(Ordering::Less) => is_better = true,
                Some(Ordering::Greater) => return false,
                Some(Ordering::Equal) => {}
                None if self.may_be_same(rival_ty, own_ty) => {}
                None if given.is_opaque() => is_unsure = true,
                None => return false,
            }
        }
        if is_better || is_unsure {
            return is_better;
        }
        let is_generic = |ev: &mut Self, it: &Viable<'a>| {
            (!ev.rules.has(Traits::ERASED_GENERICS) || ev.rules.has(Traits::PLAIN_BEFORE_GENERIC))
                && !ev.own_generics(it.callee.decl).is_empty()
        };
        let rank = |ev: &mut Self, it: &Viable<'a>| (it.receiver_fit, it.spreads, is_generic(ev, it), it.surplus);
        match rank(self, rival).cmp(&rank(self, candidate)) {
            Ordering::Equal => is_nearer && self.hides(rival.callee, candidate.callee),
            order => order == Ordering::Less,
        }
    }

    /// Whether `nearer` takes the place of `farther`, which has the same parameters. The abstract methods of unrelated
    /// interfaces do not: a call reaches both.
    fn hides(&mut self, nearer: Callee<'a>, farther: Callee<'a>) -> bool {
        let Some(base) = farther.owner.class().filter(|&base| Some(base) != nearer.owner.class()) else {
            return nearer.owner.class() != farther.owner.class();
        };
        let is_abstract = |ev: &mut Self, callee: Callee<'a>| ev.project.decl(callee.decl).is(Flags::ABSTRACT);
        !(is_abstract(self, nearer) && is_abstract(self, farther)) || self.as_ancestor(nearer.owner, base).is_some()
    }

    /// Whether every value of `narrow` is one of `wide` too.
    fn is_narrower(&mut self, narrow: Ty<'a>, wide: Ty<'a>) -> bool {
        let wide = Parameter { name: 0, ty: wide, passing: Passing::empty() };
        matches!(self.policy.fit(self, Argument::of(narrow), wide), Fit::Direct(_) | Fit::Loose(_))
    }

    /// Whether two written types could be one, as those of a declaration and its definition or override must be.
    pub fn may_be_same(&mut self, first: Ty<'a>, second: Ty<'a>) -> bool {
        let erases = self.rules.has(Traits::ERASED_GENERICS);
        let all_same = |ev: &mut Self| first.parts().iter().zip(second.parts()).all(|(&a, &b)| ev.may_be_same(a, b));
        match (first, second) {
            _ if first == second => true,
            (Ty::Unknown, _) | (_, Ty::Unknown) => true,
            (Ty::Parameter(_), Ty::Parameter(_)) if !erases => true,
            (Ty::Parameter(parameter), other) | (other, Ty::Parameter(parameter)) if erases => {
                let bound = self.erased(parameter, Ty::Unknown);
                self.may_be_same(bound, other)
            }
            (Ty::Instance(a, _), Ty::Instance(b, _)) => a == b && (erases || all_same(self)),
            (Ty::Library(a, _), Ty::Library(b, _)) => a == b && (erases || all_same(self)),
            (Ty::Pointer(_) | Ty::Array(_), Ty::Pointer(_) | Ty::Array(_)) | (Ty::Const(_), Ty::Const(_)) => {
                all_same(self)
            }
            (Ty::Signature(a), Ty::Signature(b)) => a.len() == b.len(),
            (Ty::Tuple(a), Ty::Tuple(b)) => a.len() == b.len() && all_same(self),
            _ => false,
        }
    }

    /// Whether `first` has the parameters that `second` has as a member of `owner`.
    pub fn has_same_parameters(&mut self, first: DeclRef, second: DeclRef, owner: Ty<'a>) -> bool {
        let (first_row, second_row) = (self.project.decl(first), self.project.decl(second));
        if first_row.is(Flags::CONST) != second_row.is(Flags::CONST)
            || self.items(first.file, first_row.list).len() != self.items(second.file, second_row.list).len()
        {
            return false;
        }
        let by_reference = Passing::REFERENCE | Passing::TEMPORARY;
        let (ours, theirs) = (self.parameters(first), self.parameters(second));
        ours.iter().zip(theirs).all(|(ours, theirs)| {
            let seen = self.as_member_of(theirs.ty, owner, Ty::Unknown);
            ours.passing & by_reference == theirs.passing & by_reference
                && (self.may_be_same(ours.ty.without_const(), seen.without_const())
                    || self.rules.has(Traits::ERASED_GENERICS) && self.may_be_same(ours.ty, theirs.ty))
        })
    }
}
