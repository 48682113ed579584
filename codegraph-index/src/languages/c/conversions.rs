//! C++'s implicit conversions, ranked for overload resolution, and the types of its operators.

use crate::{
    facts::{DeclKind, Flags, Name, Passing, Primitive},
    link::{Argument, Evaluator, Fit, Mode, Parameter, Ty},
    project::DeclRef,
};

// The ranks of standard conversions. The gaps leave room for how a reference binds.
const QUALIFIED: u16 = 4;
const PROMOTED: u16 = 8;
const CONVERTED: u16 = 12;
const TO_VOID_POINTER: u16 = 1000;
const TO_BOOL: u16 = 1004;

pub(super) fn fit<'a>(ev: &mut Evaluator<'a>, argument: Argument<'a>, parameter: Parameter<'a>) -> Fit {
    let (given, wanted) = (argument.ty.without_const(), parameter.ty.without_const());
    let is_mutable_reference = parameter.passing.contains(Passing::REFERENCE) && !parameter.ty.is_const();
    let is_deduced = matches!(wanted, Ty::Parameter(_));
    if is_mutable_reference && argument.ty.is_const() && !is_deduced {
        return Fit::No;
    }
    let binding = match () {
        () if is_deduced => 0,
        () if parameter.passing.contains(Passing::TEMPORARY) => {
            if argument.is_temporary {
                0
            } else {
                3
            }
        }
        () if is_mutable_reference => {
            if argument.is_temporary {
                3
            } else {
                0
            }
        }
        () => u16::from(
            parameter.passing.contains(Passing::REFERENCE) && argument.is_temporary && given.class().is_some(),
        ),
    };
    match standard(ev, given, wanted) {
        Fit::Direct(rank) => Fit::Direct(rank + binding),
        Fit::No if !is_mutable_reference => match user_defined(ev, given, wanted) {
            Fit::Converted(_) => Fit::Converted(u16::from(!parameter.passing.contains(Passing::TEMPORARY))),
            other => other,
        },
        other => other,
    }
}

fn is_enum(ev: &mut Evaluator<'_>, class: DeclRef) -> bool {
    ev.project.decl(class).kind() == DeclKind::Enum
}

fn standard<'a>(ev: &mut Evaluator<'a>, given: Ty<'a>, wanted: Ty<'a>) -> Fit {
    const BOOL: Ty<'_> = Ty::Primitive(Primitive::Bool);
    match (given, wanted) {
        (_, Ty::Parameter(_)) => Fit::EXACT,
        (Ty::Unknown | Ty::Library(0, _) | Ty::Parameter(_) | Ty::Union(_), _) | (_, Ty::Unknown) => Fit::Maybe,
        _ if given == wanted => Fit::EXACT,
        (Ty::NULL, Ty::Pointer(_) | Ty::Array(_)) => Fit::Direct(CONVERTED),
        (Ty::NULL, Ty::Primitive(_)) => Fit::No,
        (Ty::Primitive(given), Ty::Primitive(wanted)) => {
            let is_promotion =
                wanted == Primitive::Int && given < wanted || (given, wanted) == (Primitive::Float, Primitive::Double);
            Fit::Direct(if is_promotion { PROMOTED } else { CONVERTED })
        }
        (Ty::Instance(class, _), Ty::Primitive(wanted))
            if is_enum(ev, class) && ev.project.decl(class).is(Flags::TRANSPARENT) =>
        {
            Fit::Direct(if wanted == Primitive::Int { PROMOTED } else { CONVERTED })
        }
        (Ty::Pointer(_) | Ty::Array(_) | Ty::Functions(_), BOOL) => Fit::Direct(TO_BOOL),
        (Ty::Pointer(&given) | Ty::Array(&given), Ty::Pointer(&wanted) | Ty::Array(&wanted)) => {
            pointers(ev, given, wanted)
        }
        (Ty::Functions(_) | Ty::Lambda(_) | Ty::Signature(_), Ty::Pointer(Ty::Signature(_)) | Ty::Signature(_)) => {
            Fit::Direct(QUALIFIED)
        }
        (Ty::Instance(..), Ty::Instance(..)) => classes(ev, given, wanted),
        (Ty::Library(given, _), Ty::Library(wanted, _)) if given == wanted => Fit::EXACT,
        (Ty::Instance(class, _), Ty::Library(..)) if !ev.has_unknown_members(class) => Fit::No,
        (Ty::Library(..), Ty::Instance(class, _)) if !ev.project.is_prelude(class.file) => Fit::No,
        (Ty::Library(..), _) | (_, Ty::Library(..)) => Fit::Maybe,
        _ => Fit::No,
    }
}

fn pointers<'a>(ev: &mut Evaluator<'a>, given: Ty<'a>, wanted: Ty<'a>) -> Fit {
    let qualified = if wanted.is_const() && !given.is_const() { QUALIFIED } else { 0 };
    let fit = match (given.without_const(), wanted.without_const()) {
        (_, Ty::Parameter(_)) => Fit::EXACT,
        _ if given.is_const() && !wanted.is_const() && wanted != Ty::Unknown => Fit::No,
        (given, wanted) if given.is_opaque() || wanted.is_opaque() || matches!(given, Ty::Parameter(_)) => Fit::Maybe,
        (given, wanted) if ev.may_be_same(given, wanted) => Fit::EXACT,
        (_, Ty::Primitive(Primitive::Void)) => Fit::Direct(TO_VOID_POINTER),
        (given @ Ty::Instance(..), wanted @ Ty::Instance(..)) => classes(ev, given, wanted),
        (Ty::Pointer(&given), Ty::Pointer(&wanted)) => pointers(ev, given, wanted),
        (Ty::Library(..), _) | (_, Ty::Library(..)) => Fit::Maybe,
        _ => Fit::No,
    };
    if let Fit::Direct(rank) = fit { Fit::Direct(rank + qualified) } else { fit }
}

/// Whether an object of the class `given` is one of `wanted`.
fn classes<'a>(ev: &mut Evaluator<'a>, given: Ty<'a>, wanted: Ty<'a>) -> Fit {
    let Some((class, base)) = given.class().zip(wanted.class()) else { return Fit::No };
    let Some((distance, view)) = ev.as_ancestor(given, base) else {
        return if ev.lineage(class).iter().any(|ancestor| matches!(ancestor, Ty::Unknown)) {
            Fit::Maybe
        } else {
            Fit::No
        };
    };
    let is_open = |ty: Ty<'a>| ty.mentions(&|part| matches!(part, Ty::Parameter(_)) || part.is_opaque());
    let agree = view
        .parts()
        .iter()
        .zip(wanted.parts())
        .all(|(&a, &b)| is_open(a) || is_open(b) || ev.may_be_same(a.without_const(), b.without_const()));
    match distance {
        _ if !agree => Fit::No,
        0 => Fit::EXACT,
        _ => Fit::Direct(CONVERTED + 8 * distance as u16),
    }
}

/// By a constructor of `wanted`, or a conversion operator of `given`.
fn user_defined<'a>(ev: &mut Evaluator<'a>, given: Ty<'a>, wanted: Ty<'a>) -> Fit {
    let mut best = Fit::No;
    for constructor in wanted.class().map(|class| ev.project.members(class, Name::CONSTRUCTOR)).unwrap_or_default() {
        if ev.project.decl(constructor).is(Flags::EXPLICIT) || !ev.takes(constructor, 1) {
            continue;
        }
        let Some(first) = ev.parameters(constructor).first() else { continue };
        let taken = ev.as_member_of(first.ty, wanted, Ty::Unknown).without_const();
        // A template that takes anything is usually constrained in ways that are not followed here.
        best = best.min(match standard(ev, given, taken) {
            Fit::Direct(_)
                if matches!(taken, Ty::Parameter(_)) && !matches!(given, Ty::Lambda(_) | Ty::Functions(_)) =>
            {
                Fit::Maybe
            }
            Fit::Direct(_) if smart_pointers_differ(ev, given, taken, wanted) => Fit::No,
            Fit::Direct(_) => Fit::Converted(0),
            other => other,
        });
    }
    let conversion = const { Name::constant("operator conversion") };
    if let Some(Ty::Functions(operators)) =
        ev.member_of_class(given, given, conversion, Mode::Call).map(|found| found.ty)
    {
        for operator in operators {
            let row = ev.project.decl(operator.decl);
            let result = ev.type_of(crate::link::ExprRef::of(operator.decl, row.value));
            let result = ev.as_member_of(result, operator.owner, given).without_const();
            if !row.is(Flags::EXPLICIT) && standard(ev, result, wanted) < Fit::Maybe {
                best = best.min(Fit::Converted(0));
            }
        }
    }
    if matches!(wanted, Ty::Library(..)) { best.min(Fit::Maybe) } else { best }
}

/// The library's converting constructors, as from `unique_ptr<U>` to `unique_ptr<T>`, need `U*` to convert to `T*`.
fn smart_pointers_differ<'a>(ev: &mut Evaluator<'a>, given: Ty<'a>, taken: Ty<'a>, wanted: Ty<'a>) -> bool {
    let is_converting = matches!(taken, Ty::Instance(class, [Ty::Parameter(_)]) if ev.project.is_prelude(class.file));
    is_converting
        && given
            .parts()
            .first()
            .zip(wanted.parts().first())
            .is_some_and(|(&from, &to)| pointers(ev, from, to) == Fit::No)
}

pub(super) fn operator<'a>(ev: &mut Evaluator<'a>, method: Name<'a>, left: Ty<'a>, right: Ty<'a>) -> Ty<'a> {
    let as_number = |ev: &mut Evaluator<'a>, ty: Ty<'a>| match ty.class() {
        Some(class) if is_enum(ev, class) => Ty::Primitive(Primitive::Int),
        _ => ty.without_const(),
    };
    match (as_number(ev, left), as_number(ev, right)) {
        (Ty::Pointer(_) | Ty::Array(_), Ty::Pointer(_) | Ty::Array(_)) => Ty::Primitive(Primitive::Long),
        // A free operator, like most that are not members, is taken to return its class.
        (Ty::Instance(..), _) => ev.call_method(left, method, &[right]).unwrap_or(left.without_const()),
        (_, class @ Ty::Instance(..)) => class,
        (Ty::Pointer(inner) | Ty::Array(inner), _) | (Ty::Primitive(_), Ty::Pointer(inner) | Ty::Array(inner)) => {
            Ty::Pointer(inner)
        }
        (Ty::Library(..), _) | (Ty::Primitive(_), Ty::Library(..)) => Ty::LIBRARY,
        (left, right) => ev.arithmetic(left, right),
    }
}
