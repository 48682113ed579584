//! Where Kotlin's types take other values than Java's do.

use super::calls::IMPLICIT_ARITY;
use crate::{
    facts::{Expr, Name, Primitive},
    languages::java::{Java, subtyping, unboxed},
    link::{Argument, Evaluator, Fit, Parameter, Policy, Ty},
};

/// No number widens, but an integer literal can be any whole number; and boxing costs nothing.
pub(super) fn fit<'a>(ev: &mut Evaluator<'a>, argument: Argument<'a>, wanted: Ty<'a>) -> Fit {
    match (argument.ty, wanted) {
        (Ty::Type(&Ty::Instance(class, _)), Ty::Signature([parameters @ .., _])) => {
            let constructors = ev.project.members(class, Name::CONSTRUCTOR);
            let takes = constructors.iter().any(|&it| ev.parameters(it).len() == parameters.len());
            if takes || constructors.is_empty() && parameters.is_empty() { Fit::Direct(1) } else { Fit::No }
        }
        (Ty::Unknown | Ty::Namespace(_) | Ty::Type(_) | Ty::Union(_), _) | (_, Ty::Unknown) => Fit::Maybe,
        (Ty::NULL, Ty::Primitive(_)) => Fit::No,
        (Ty::NULL, _) => Fit::Direct(1),
        (Ty::Lambda(_) | Ty::Functions(_) | Ty::Signature(_), _) => functional(ev, argument.ty, wanted),
        (Ty::Library(0, _), Ty::Primitive(_) | Ty::Signature(_)) => Fit::Maybe,
        // A class may implement a function type, which is not kept among its bases.
        (Ty::Instance(class, _), Ty::Signature(_)) if ev.lineage(class).contains(&Ty::Unknown) => Fit::Maybe,
        (given, _) => match (unboxed(ev, given), unboxed(ev, wanted)) {
            (Some(ours), Some(theirs)) if ours == theirs => Fit::Direct((given != wanted).into()),
            (Some(Primitive::Int), Some(Primitive::Long)) if argument.is_temporary => Fit::Direct(2),
            (Some(Primitive::Int), Some(Primitive::Short | Primitive::Byte)) if argument.is_temporary => Fit::Direct(3),
            (Some(_), Some(_)) => Fit::No,
            _ => {
                let given = Java.boxed(ev, given);
                subtyping(ev, given, wanted)
            }
        },
    }
}

/// The prelude describes an array's extensions as a list's.
pub(super) fn receiver_fit<'a>(ev: &mut Evaluator<'a>, receiver: Argument<'a>, parameter: Parameter<'a>) -> Fit {
    match (fit(ev, receiver, parameter.ty), receiver.ty) {
        (Fit::No, Ty::Array(_)) => {
            let list = ev.upper_bound(receiver.ty);
            fit(ev, Argument::of(list), parameter.ty).max(Fit::Loose(1))
        }
        // Extensions often differ only in the elements that they are for.
        (fit, Ty::Instance(..))
            if fit < Fit::Maybe
                && let Some((_, view)) = parameter.ty.class().and_then(|it| ev.as_ancestor(receiver.ty, it)) =>
        {
            let mut pairs = view.parts().iter().zip(parameter.ty.parts());
            let root = ev.root_class();
            if pairs
                .any(|(&given, &wanted)| Some(given) != root && self::fit(ev, Argument::of(given), wanted) == Fit::No)
            {
                Fit::No
            } else {
                fit
            }
        }
        (fit, _) => fit,
    }
}

/// Whether a function can stand where `wanted` is. A function type suits it better than an interface does.
fn functional<'a>(ev: &mut Evaluator<'a>, given: Ty<'a>, wanted: Ty<'a>) -> Fit {
    let Some((receiver, parameters)) = ev.lambda_inputs(wanted) else {
        return match wanted {
            Ty::Parameter(_) => Fit::Loose(0),
            _ if Some(wanted) == ev.root_class() => Fit::Loose(1),
            Ty::Library(..) => Fit::Maybe,
            _ => Fit::No,
        };
    };
    let takes = match given {
        Ty::Lambda(at) if let Expr::Lambda(IMPLICIT_ARITY, _) = ev.expr(at) => parameters.len() <= 1,
        Ty::Lambda(at) => matches!(ev.expr(at), Expr::Lambda(arity, _) if arity as usize == parameters.len()),
        Ty::Signature(types) => types.len() == parameters.len() + usize::from(receiver.is_some()) + 1,
        // A member's receiver may be given with it, or be the first parameter.
        Ty::Functions(functions) => functions.iter().any(|function| {
            let count = parameters.len() + usize::from(receiver.is_some() || function.is_bound);
            ev.takes(function.decl, count)
                || function.receiver != Ty::Unknown && count > 0 && ev.takes(function.decl, count - 1)
        }),
        _ => false,
    };
    if takes { Fit::Direct(if matches!(wanted, Ty::Signature(_)) { 1 } else { 2 }) } else { Fit::No }
}

/// What an operator, given as its function, makes of strings and numbers. Others are calls.
pub(super) fn operator<'a>(ev: &mut Evaluator<'a>, function: Name<'a>, left: Ty<'a>, right: Ty<'a>) -> Ty<'a> {
    match (unboxed(ev, left), unboxed(ev, right)) {
        (Some(_), _) if function.text().starts_with("range") => {
            let range = ev.builtin_instance(Name::new("ClosedRange"));
            ev.with_parts(range, &[left])
        }
        (Some(Primitive::Char), Some(Primitive::Char)) => Ty::Primitive(Primitive::Int),
        (Some(Primitive::Char), Some(_)) => left,
        (Some(Primitive::Long), None) if right.is_opaque() => left,
        _ if function.text() == "plus" && left == ev.builtin_instance(Name::new("String")) => left,
        (Some(_), Some(_)) => Java.operator(ev, function, left, right),
        _ => Ty::Unknown,
    }
}
