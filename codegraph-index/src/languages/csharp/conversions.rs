//! Which values convert to which types, and what operators make of them.
//!
//! Numbers are structs of the prelude. Only an integer literal, which converts to any of them, is a primitive.

use super::calls::ANY_ARITY;
use crate::{
    facts::{DeclKind, Expr, Name, Passing, Primitive},
    link::{Evaluator, ExprRef, Fit, Parameter, Ty},
};

pub(super) const NULLABLE: Name<'static> = Name::constant("Nullable").with_arity(1);
const STRING: Name<'static> = Name::constant("String");
const LITERAL: Ty<'static> = Ty::Primitive(Primitive::Int);
const VOID: Ty<'static> = Ty::Primitive(Primitive::Void);

/// The numbers in the order in which they widen.
const NUMBERS: [&str; 12] =
    ["SByte", "Byte", "Int16", "UInt16", "Char", "Int32", "UInt32", "Int64", "UInt64", "Single", "Double", "Decimal"];

fn class_name<'a>(ev: &mut Evaluator<'a>, ty: Ty<'a>) -> Option<Name<'a>> {
    Some(ev.project.name(ty.class()?))
}

fn number_rank<'a>(ev: &mut Evaluator<'a>, ty: Ty<'a>) -> Option<usize> {
    let ty = ev.policy.boxed(ev, ty);
    let name = class_name(ev, ty).filter(|_| is_value_type(ev, ty))?;
    NUMBERS.iter().position(|&number| number == name.text())
}

fn widens(from: usize, to: usize) -> bool {
    let is_signed = |rank| matches!(NUMBERS[rank], "SByte" | "Int16" | "Int32" | "Int64");
    from < to
        && match NUMBERS[to] {
            "Char" => false,
            "Byte" | "UInt16" | "UInt32" | "UInt64" => !is_signed(from),
            "Decimal" => !matches!(NUMBERS[from], "Single" | "Double"),
            _ => true,
        }
}

pub(super) fn is_value_type<'a>(ev: &mut Evaluator<'a>, ty: Ty<'a>) -> bool {
    ty.class().is_some_and(|class| matches!(ev.project.decl(class).kind(), DeclKind::Struct | DeclKind::Enum))
}

/// The `T` of a `T?` that is a struct.
fn inside_nullable<'a>(ev: &mut Evaluator<'a>, ty: Ty<'a>) -> Option<Ty<'a>> {
    ty.parts().first().copied().filter(|_| class_name(ev, ty) == Some(NULLABLE))
}

/// `?` stands for both `left?.` and `left ?? right`.
pub(super) fn operator<'a>(ev: &mut Evaluator<'a>, operator: Name<'a>, left: Ty<'a>, right: Ty<'a>) -> Ty<'a> {
    let [left, right] = [left, right].map(|ty| inside_nullable(ev, ty).unwrap_or(ty));
    if operator.text() == "?" {
        return if matches!(left, Ty::Unknown | Ty::NULL) { right } else { left };
    }
    let string = ev.builtin_instance(STRING);
    match (number_rank(ev, left), number_rank(ev, right)) {
        _ if left == string || right == string => string,
        _ if left == LITERAL && right == LITERAL => LITERAL,
        (Some(first), Some(second)) => {
            let at_least = number_rank(ev, LITERAL).unwrap_or_default();
            ev.builtin_instance(Name::new(NUMBERS[first.max(second).max(at_least)]))
        }
        _ => {
            let declared = [left, right].into_iter().find_map(|side| ev.call_method(side, operator, &[left, right]));
            declared.unwrap_or(match left {
                Ty::Library(..) => Ty::LIBRARY,
                _ if left == right || right == LITERAL => left,
                _ => Ty::Unknown,
            })
        }
    }
}

pub(super) fn fit<'a>(ev: &mut Evaluator<'a>, given: Ty<'a>, parameter: Parameter<'a>) -> Fit {
    if parameter.passing.contains(Passing::REFERENCE) && !matches!(given, Ty::Pointer(_)) {
        return Fit::No;
    }
    match standard(ev, given, parameter.ty) {
        Fit::No if declares_conversion(ev, given, parameter.ty) => Fit::Converted(1),
        fit => fit,
    }
}

/// Whether either type has an `implicit operator` that leads from `given` to `wanted`.
fn declares_conversion<'a>(ev: &mut Evaluator<'a>, given: Ty<'a>, wanted: Ty<'a>) -> bool {
    [given, wanted].into_iter().any(|owner| {
        let operators =
            owner.class().map(|class| ev.members_of_parts(class, const { Name::constant("operator implicit") }));
        operators.into_iter().flatten().any(|operator| {
            let (result, from) = (ev.project.decl(operator).value, ev.parameters(operator).first());
            let to = ev.type_of(ExprRef::of(operator, result));
            let [from, to] = [from.map_or(VOID, |from| from.ty), to].map(|ty| ev.as_member_of(ty, owner, owner));
            standard(ev, given, from) < Fit::Maybe && standard(ev, to, wanted) < Fit::Maybe
        })
    })
}

/// One step further from exact than `fit`.
fn widened(fit: Fit) -> Fit {
    if let Fit::Direct(distance) = fit { Fit::Direct(distance.saturating_add(1)) } else { fit }
}

/// The worst fit among the parts of two types. Variance is not known, so any may be wider.
fn of_parts<'a>(ev: &mut Evaluator<'a>, given: &[Ty<'a>], wanted: &[Ty<'a>]) -> Fit {
    let fits = given.iter().zip(wanted).map(|(&given, &wanted)| match standard(ev, given, wanted) {
        Fit::Loose(_) => Fit::Direct(1),
        Fit::No
            if matches!(standard(ev, wanted, given), Fit::Direct(_) | Fit::Loose(_)) && !is_value_type(ev, given) =>
        {
            Fit::Converted(0)
        }
        Fit::Maybe if given == Ty::Unknown || wanted == Ty::Unknown => Fit::EXACT,
        fit => fit,
    });
    fits.max().unwrap_or(Fit::EXACT)
}

fn standard<'a>(ev: &mut Evaluator<'a>, given: Ty<'a>, wanted: Ty<'a>) -> Fit {
    ev.bounded(|ev| convert(ev, given, wanted)).unwrap_or(Fit::Maybe)
}

fn convert<'a>(ev: &mut Evaluator<'a>, given: Ty<'a>, wanted: Ty<'a>) -> Fit {
    let is_ours = |ev: &Evaluator<'a>, ty: Ty<'a>| ty.class().is_some_and(|class| !ev.project.is_prelude(class.file));
    match (given, wanted) {
        _ if given == wanted && !given.is_opaque() => Fit::EXACT,
        (Ty::Unknown | Ty::Namespace(_) | Ty::Type(_) | Ty::Union(_), _) | (_, Ty::Unknown) => Fit::Maybe,
        (Ty::Pointer(&given), Ty::Pointer(&wanted)) => {
            if wanted == VOID {
                Fit::Direct(1)
            } else {
                of_parts(ev, &[given], &[wanted])
            }
        }
        (Ty::Pointer(_), _) | (VOID, _) | (_, VOID) => Fit::No,
        (Ty::NULL, Ty::Parameter(_)) => Fit::Converted(0),
        (Ty::NULL, _) if is_value_type(ev, wanted) && inside_nullable(ev, wanted).is_none() => Fit::No,
        (Ty::NULL, _) => Fit::Direct(1),
        (Ty::Lambda(_) | Ty::Functions(_), _) => functional(ev, given, wanted),
        (_, Ty::Parameter(parameter)) if ev.class_of(parameter).is_none() => {
            // A method's type parameter becomes whatever meets its constraints.
            let mut bounds = ev.bases(parameter).into_iter().filter(|bound| !matches!(bound, Ty::Parameter(_)));
            let is_met = |bound: Ty<'a>| {
                let bare = ev.with_parts(bound, &[]);
                standard(ev, given, bare) != Fit::No
            };
            if bounds.all(is_met) { Fit::EXACT } else { Fit::No }
        }
        (_, Ty::Parameter(parameter)) if ev.as_ancestor(given, parameter).is_some() => Fit::Direct(1),
        _ if Some(wanted) == ev.root_class() => Fit::Loose(0),
        (Ty::Library(..), _) if is_ours(ev, wanted) => Fit::No,
        (Ty::Library(0, _), _) => Fit::Maybe,
        _ if let Some(inner) = inside_nullable(ev, wanted) => match inside_nullable(ev, given) {
            Some(given) => standard(ev, given, inner),
            None => widened(standard(ev, given, inner)),
        },
        _ if let Some((from, to)) = number_rank(ev, given).zip(number_rank(ev, wanted)) => {
            match from == to || widens(from, to) {
                true => Fit::Direct(to.abs_diff(from) as u16 * 2),
                false if given == LITERAL && NUMBERS[to] != "Char" => Fit::Direct(to.abs_diff(from) as u16 * 2),
                false => Fit::No,
            }
        }
        (LITERAL, Ty::Instance(class, _)) if ev.project.decl(class).kind() == DeclKind::Enum => Fit::Converted(2),
        (Ty::Array(_), Ty::Array(_)) => of_parts(ev, given.parts(), wanted.parts()),
        (Ty::Tuple(ours), Ty::Tuple(theirs)) if ours.len() == theirs.len() => of_parts(ev, ours, theirs),
        (Ty::Signature(ours), Ty::Signature(theirs)) if ours.len() == theirs.len() => of_parts(ev, ours, theirs),
        (Ty::Library(ours, _), Ty::Library(theirs, _)) if ours == theirs => of_parts(ev, given.parts(), wanted.parts()),
        (Ty::Library(..), Ty::Instance(..)) if is_value_type(ev, wanted) || class_name(ev, wanted) == Some(STRING) => {
            Fit::No
        }
        (Ty::Library(..), Ty::Instance(..) | Ty::Library(..)) | (Ty::Signature(_), Ty::Library(..)) => Fit::Maybe,
        (_, Ty::Instance(class, parts)) if let Some((distance, view)) = ev.as_ancestor(given, class) => {
            let distance = if matches!(given, Ty::Instance(..)) { distance } else { distance + 1 };
            of_parts(ev, view.parts(), parts).max(Fit::Direct(distance as u16))
        }
        (_, Ty::Instance(..) | Ty::Library(..)) => ev.derivation(given, wanted),
        _ => Fit::No,
    }
}

/// Whether a lambda or method group can become a `wanted`. One that gives a result prefers a delegate that does.
fn functional<'a>(ev: &mut Evaluator<'a>, given: Ty<'a>, wanted: Ty<'a>) -> Fit {
    let Ty::Signature([parameters @ .., result]) = wanted else {
        return match wanted {
            Ty::Library(..) => Fit::Maybe,
            Ty::Parameter(_) => Fit::Converted(0),
            _ if Some(wanted) == ev.root_class() => Fit::Converted(1),
            _ => Fit::No,
        };
    };
    let takes = match given {
        Ty::Lambda(at) => {
            matches!(ev.expr(at), Expr::Lambda(arity, _) if arity == ANY_ARITY || arity as usize == parameters.len())
        }
        Ty::Functions(methods) => methods.iter().any(|method| ev.takes(method.decl, parameters.len())),
        _ => false,
    };
    if !takes {
        return Fit::No;
    }
    match (ev.result_of_calling(given), *result) {
        (VOID, VOID) => Fit::Direct(1),
        (returned, _) if returned.is_opaque() && *result != VOID => Fit::Direct(2),
        (_, VOID) => Fit::Direct(u16::MAX),
        (returned, result) => match fit(ev, returned, Parameter { name: 0, ty: result, passing: Passing::empty() }) {
            Fit::No => Fit::No,
            Fit::Direct(distance) => Fit::Direct(distance.saturating_add(1)),
            _ => Fit::Direct(u16::MAX - 1),
        },
    }
}
