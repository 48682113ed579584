//! What a constant means: one of the classes around it, then of their ancestors, then of `Object`.

use super::{OBJECT, Side};
use crate::{
    facts::{DeclId, DeclKind, Name, Shelf, Space},
    link::{Evaluator, Mode, Ty, Value},
    project::DeclRef,
};

/// The name of `class` with those around it.
pub(super) fn full_name<'a>(ev: &mut Evaluator<'a>, class: DeclRef) -> Name<'a> {
    ev.project.name(class.sibling(DeclId(class.id.0 + 1)))
}

/// The constant `name` of the class or module whose members are in `space`.
pub(super) fn own<'a>(ev: &mut Evaluator<'a>, space: Space, name: Name<'a>) -> Option<Value<'a>> {
    ev.in_space((space, name, Mode::Value, ev.project.home), |ev| {
        // A core class stays the library's when the project adds to it.
        let mut decls = ev.project.in_prelude(Shelf::Space(space), name);
        decls.extend(ev.project.exported(Shelf::Space(space), name));
        let class = decls.iter().copied().find(|&decl| ev.project.decl(decl).kind().is_class());
        let found = class.or_else(|| {
            ev.project.keep_nearest(&mut decls, ev.project.home);
            decls.iter().copied().find(|&decl| !ev.project.decl(decl).kind().is_function())
        })?;
        Some(match ev.project.decl(found).kind() {
            DeclKind::Namespace => Ty::Namespace(Side::Instance.space(ev.project.name(found))).into(),
            _ => ev.declared(found, Ty::Unknown, Ty::Unknown, Mode::Value),
        })
    })
}

/// `class::name`
pub(super) fn inherited<'a>(ev: &mut Evaluator<'a>, class: DeclRef, name: Name<'a>) -> Option<Value<'a>> {
    // Its own constants must not wait for its bases, which they may be.
    let owner = full_name(ev, class);
    own(ev, Side::Instance.space(owner), name).or_else(|| {
        ev.lineage(class).iter().skip(1).filter_map(|ancestor| ancestor.class()).find_map(|ancestor| {
            let owner = Some(full_name(ev, ancestor)).filter(|&owner| owner != OBJECT)?;
            own(ev, Side::Instance.space(owner), name)
        })
    })
}

/// The bare `name` in `scope`, which is the file or the declaration after a class.
pub(super) fn lexical<'a>(ev: &mut Evaluator<'a>, scope: DeclRef, name: Name<'a>) -> Option<Value<'a>> {
    let mut classes = Vec::from_iter(std::iter::successors(Some(scope), |&inner| ev.project.parent(inner)));
    classes.retain(|&around| ev.project.decl(around).kind().is_class());
    let nested = classes.iter().find_map(|&class| {
        let owner = full_name(ev, class);
        own(ev, Side::Instance.space(owner), name)
    });
    nested.or_else(|| inherited(ev, *classes.first()?, name)).or_else(|| own(ev, Side::Instance.space(OBJECT), name))
}
