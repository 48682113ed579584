//! What indexing, iterating, dereferencing, destructuring and type tests make of a value.

use super::{Evaluator, ExprRef, Mode, Traits, Ty, evaluator::Types};
use crate::{
    facts::{DeclKind, Expr, Flags, ListId, Name, Primitive, Protocol},
    project::FileId,
};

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

    /// What a type that is declared in terms of another, as in `type Names []string`, is made of; else `ty` itself.
    pub fn underlying(&mut self, mut ty: Ty<'a>) -> Ty<'a> {
        for _ in 0..MAX_ARROWS {
            let Some((class, row)) =
                ty.class().map(|class| (class, self.project.decl(class))).filter(|(_, row)| row.is_newtype())
            else {
                break;
            };
            let written = self.denote(ExprRef::of(class, row.value));
            ty = self.as_member_of(written, ty, Ty::Unknown);
        }
        ty
    }

    pub fn follow(&mut self, protocol: Protocol, value: Ty<'a>) -> Ty<'a> {
        let value = self.underlying(value);
        match (protocol, value.without_const()) {
            (_, Ty::Union(_)) => return self.map_union(value, |ev, member| ev.follow(protocol, member)),
            (Protocol::Iterate | Protocol::Dereference, Ty::Pointer(&inner) | Ty::Array(&inner)) => return inner,
            (Protocol::Iterate, Ty::Tuple(items)) => return self.union(items),
            (_, Ty::Library(_, [])) => return Ty::LIBRARY,
            _ => {}
        }
        let steps = self.rules.protocols.iter().filter(|(it, _)| *it == protocol);
        let result = steps.into_iter().find_map(|(_, methods)| {
            methods.iter().try_fold(value, |ty, &method| match ty.without_const() {
                Ty::Pointer(&inner) => Some(inner),
                _ => self.call_method(ty, method, &[]).or_else(|| self.property(ty, method)),
            })
        });
        // An async function is taken to return what awaiting it gives.
        result.unwrap_or(if protocol == Protocol::Await { value } else { Ty::Unknown })
    }

    fn property(&mut self, ty: Ty<'a>, name: Name<'a>) -> Option<Ty<'a>> {
        let found = self.member(ty, name, Mode::Value, self.project.home);
        self.project.decl(found.decl?).is(Flags::PROPERTY | Flags::VIRTUAL).then_some(found.ty)
    }

    pub(super) fn part(&mut self, value: Ty<'a>, position: usize) -> Ty<'a> {
        self.map_union(value, |ev, ty| match ty {
            Ty::Tuple(items) => items.get(position).copied().unwrap_or(Ty::Unknown),
            _ => ev.policy.part(ev, ty, position).unwrap_or_else(|| ev.follow(Protocol::Iterate, ty)),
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
        if let Ty::Functions(_) = found.ty {
            let argument = self.denote(index);
            return self.apply(found, &[argument]);
        }
        let object = self.underlying(found.ty);
        self.map_union(object, |ev, ty| match (ty.without_const(), ev.expr(index)) {
            (Ty::Tuple(_), Expr::Integer(position)) => ev.part(ty, position as usize),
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

    /// The first of `values` whose type is wholly known, else the first of which anything is.
    pub(super) fn likeliest(&mut self, file: FileId, values: ListId) -> Ty<'a> {
        let mut best = Ty::Unknown;
        for value in self.items(file, values) {
            let ty = self.type_of(value);
            if !ty.mentions(&Ty::is_opaque) {
                return ty;
            }
            best = if best.is_opaque() && ty != Ty::Unknown { ty } else { best };
        }
        best
    }

    /// The nearest class that those of `types` which are known derive from; for what has no bases, the first of them.
    pub(super) fn common(&mut self, types: &[Ty<'a>]) -> Ty<'a> {
        let known = types.iter().copied().filter(|&ty| ty != Ty::NULL && !ty.is_opaque());
        let Some(first) = known.clone().min_by_key(|ty| ty.mentions(&Ty::is_opaque)) else {
            return types
                .iter()
                .copied()
                .find(|&ty| ty == Ty::Unknown)
                .or(types.iter().copied().find(|&ty| ty != Ty::NULL))
                .unwrap_or(Ty::Unknown);
        };
        let Some(class) = first.class().filter(|&class| self.project.decl(class).kind() != DeclKind::Struct) else {
            return first;
        };
        let others = known.filter(|ty| ty.class().is_some());
        let mut bases = self.lineage(class).iter().filter_map(|ancestor| ancestor.class());
        let shared = bases.find(|&base| others.clone().all(|other| self.as_ancestor(other, base).is_some()));
        let shared = shared.and_then(|base| self.as_ancestor(first, base)).map(|(_, view)| view);
        // They may share a library's base, or be converted to the type of their place.
        shared.filter(|&ty| ty == first || Some(ty) != self.root_class()).unwrap_or(Ty::Unknown)
    }

    pub(super) fn unpack(&mut self, pattern: ExprRef, value: ExprRef, field: Name<'a>) -> Ty<'a> {
        let (pattern, value) = (self.eval(pattern, Mode::Call).ty, self.type_of(value));
        match pattern {
            Ty::Functions(&[variant, ..]) => {
                let held = self.parameters(variant.decl).iter().find(|parameter| parameter.name == field.hash);
                let class = self.class_of(variant.decl);
                let owner = if value.class() == class {
                    value
                } else {
                    class.map_or(Ty::Unknown, |class| Ty::Instance(class, &[]))
                };
                held.map_or(Ty::Unknown, |held| self.as_member_of(held.ty, owner, owner))
            }
            Ty::Type(&ty) => {
                self.member(if value.class() == ty.class() { value } else { ty }, field, Mode::Value, self.project.home)
                    .ty
            }
            other => other,
        }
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
