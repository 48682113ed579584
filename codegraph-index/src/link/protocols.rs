//! What indexing, iterating, dereferencing, destructuring and type tests make of a value.

use super::{Evaluator, ExprRef, Mode, Traits, Ty, evaluator::Types};
use crate::facts::{Expr, Primitive, Protocol};

/// How many times `->` may hand on to another object's `->`.
const MAX_ARROWS: usize = 4;

impl<'a> Evaluator<'a> {
    /// What `->` reaches from a value of `ty`.
    pub(super) fn pointee(&mut self, mut ty: Ty<'a>) -> Ty<'a> {
        for _ in 0..MAX_ARROWS {
            ty = match ty.without_const() {
                Ty::Pointer(&inner) | Ty::Array(&inner) => return inner,
                Ty::Union(_) => return self.map_union(ty, Self::pointee),
                Ty::Library(_, []) => return Ty::LIBRARY,
                _ => self.rules.arrow_method.and_then(|name| self.call_method(ty, name, &[])).unwrap_or(Ty::Unknown),
            };
        }
        Ty::Unknown
    }

    pub fn follow(&mut self, protocol: Protocol, value: Ty<'a>) -> Ty<'a> {
        match (protocol, value.without_const()) {
            (_, Ty::Union(_)) => return self.map_union(value, |ev, member| ev.follow(protocol, member)),
            (Protocol::Iterate | Protocol::Dereference, Ty::Pointer(&inner) | Ty::Array(&inner)) => return inner,
            (_, Ty::Library(_, [])) => return Ty::LIBRARY,
            _ => {}
        }
        let steps = self.rules.protocols.iter().filter(|(it, _)| *it == protocol);
        let result = steps.into_iter().find_map(|(_, methods)| {
            methods.iter().try_fold(value, |ty, &method| match ty.without_const() {
                Ty::Pointer(&inner) => Some(inner),
                _ => self.call_method(ty, method, &[]),
            })
        });
        // An async function is taken to return what awaiting it gives.
        result.unwrap_or(if protocol == Protocol::Await { value } else { Ty::Unknown })
    }

    pub(super) fn part(&mut self, value: Ty<'a>, position: usize) -> Ty<'a> {
        self.map_union(value, |ev, ty| {
            ev.policy.part(ev, ty, position).unwrap_or_else(|| ev.follow(Protocol::Iterate, ty))
        })
    }

    pub(super) fn index(&mut self, object: ExprRef, index: ExprRef) -> Ty<'a> {
        let found = self.eval(object, Mode::Value);
        if let Ty::Type(_) = found.ty {
            // Where types are values, `List[Item]` is written like any other index.
            let arguments: Types<'a> = match self.expr(index) {
                Expr::Instance(tuple) if let Expr::Apply(_, items) = self.expr(index.sibling(tuple)) => {
                    self.items(index.file, items).map(|item| self.denote(item)).collect()
                }
                _ => [self.type_of(index)].into_iter().collect(),
            };
            let arguments: Types<'a> = arguments.into_iter().map(|argument| self.values_of(argument)).collect();
            return self.apply(found, &arguments);
        }
        self.map_union(found.ty, |ev, ty| match (ty.without_const(), ev.expr(index)) {
            (Ty::Pointer(&inner) | Ty::Array(&inner), _) => inner,
            (Ty::Library(_, []), _) => Ty::LIBRARY,
            (_, Expr::Integer(position))
                if ev.rules.has(Traits::INDEXED_TUPLES)
                    && let Some(part) = ev.policy.part(ev, ty, position as usize) =>
            {
                part
            }
            _ => {
                let index = ev.type_of(index);
                ev.rules.index_method.and_then(|name| ev.call_method(ty, name, &[index])).unwrap_or(Ty::Unknown)
            }
        })
    }

    fn is_instance_of(&mut self, value: Ty<'a>, ty: Ty<'a>) -> bool {
        ty.alternatives()
            .iter()
            .any(|wanted| wanted.class().map_or(value == *wanted, |class| self.as_ancestor(value, class).is_some()))
    }

    /// What is known of `value` once it is known to be of `ty`.
    pub(super) fn narrow(&mut self, value: Ty<'a>, ty: Ty<'a>) -> Ty<'a> {
        if ty == Ty::Unknown {
            return value;
        }
        self.map_union(ty, |ev, wanted| {
            let tells_less = |member: Ty<'a>| !wanted.parts().is_empty() && member.class() == wanted.class();
            let kept: Types<'a> = value
                .alternatives()
                .iter()
                .copied()
                .filter(|&it| !tells_less(it) && ev.is_instance_of(it, wanted))
                .collect();
            let is_ruled_out = matches!(ty, Ty::Union(_))
                && value.alternatives().iter().all(|&it| it.class() != wanted.class() && ev.is_instance_of(it, ty));
            if is_ruled_out && kept.is_empty() {
                Ty::NULL
            } else if kept.is_empty() {
                wanted
            } else {
                ev.union(&kept)
            }
        })
    }

    /// What is known of `value` once it is known not to be of `ty`.
    pub(super) fn exclude(&mut self, value: Ty<'a>, ty: Ty<'a>) -> Ty<'a> {
        self.map_union(value, |ev, member| if ev.is_instance_of(member, ty) { Ty::NULL } else { member })
    }

    /// The type of arithmetic on two numbers.
    pub fn arithmetic(&self, left: Ty<'a>, right: Ty<'a>) -> Ty<'a> {
        match (left.without_const(), right.without_const()) {
            (Ty::Primitive(left), Ty::Primitive(right)) => Ty::Primitive(left.max(right).max(Primitive::Int)),
            _ => Ty::Unknown,
        }
    }
}
