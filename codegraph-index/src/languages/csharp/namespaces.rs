//! What namespaces and usings bring into scope: types, static members and extensions.

use smallvec::SmallVec;

use super::projects::global_usings;
use crate::{
    facts::{DeclId, DeclKind, Expr, ExprId, Facts, Flags, Name, Shelf, Space},
    link::{Callee, Evaluator, Mode, Topic, Ty, Value},
    project::{DeclRef, FileId},
};

/// The project's type `name` in `space`, from the folder nearest to `from`.
pub(super) fn type_in<'a>(ev: &mut Evaluator<'a>, space: Space, name: Name<'a>, from: FileId) -> Option<Value<'a>> {
    ev.in_space((space, name, Mode::Type, from), |ev| {
        let mut types = ev.project.exported(Shelf::Space(space), name);
        ev.project.keep_nearest(&mut types, from);
        ev.meaning(&types, Ty::Unknown, Ty::Unknown, Mode::Type)
    })
}

/// The project's type or namespace `name` in `space`.
pub(super) fn member_of<'a>(ev: &mut Evaluator<'a>, space: Space, name: Name<'a>, from: FileId) -> Option<Value<'a>> {
    type_in(ev, space, name, from).or_else(|| {
        let is_declared = !ev.project.exported_up_to(0, Shelf::Subspaces(space), name).is_empty();
        is_declared.then(|| Ty::Namespace(space.child(name)).into())
    })
}

/// The library's type `name`. The prelude has no namespaces, so it is found whatever the usings.
pub(super) fn library_type<'a>(ev: &mut Evaluator<'a>, name: Name<'a>) -> Option<Value<'a>> {
    let types = ev.project.in_prelude(Shelf::Space(Space::GLOBAL), name);
    ev.meaning(&types, Ty::Unknown, Ty::Unknown, Mode::Type)
}

fn has_usings(ev: &mut Evaluator<'_>, scope: DeclRef) -> bool {
    scope.id == DeclId::FILE || ev.project.decl(scope).is(Flags::TRANSPARENT)
}

/// The usings of `scope` that are no aliases.
fn usings<'a>(ev: &mut Evaluator<'a>, scope: DeclRef) -> &'a [DeclRef] {
    ev.listed(scope, Topic::Imports, |ev| {
        let mut usings = if scope.id == DeclId::FILE { global_usings(ev, scope.file) } else { Default::default() };
        usings.extend(ev.project.members(scope, Name::WILDCARD));
        usings
    })
}

/// What `using` names. A full path is taken at its word, so that no file rests on all the files of a namespace.
fn used<'a>(ev: &mut Evaluator<'a>, using: DeclRef) -> Ty<'a> {
    fn spelled(facts: &Facts, path: ExprId, depth: u32) -> Option<Space> {
        match facts.expr(path) {
            Expr::Global => Some(Space::GLOBAL),
            Expr::Member(outer, name, _) => Some(spelled(facts, outer, depth.checked_sub(1)?)?.child(facts.name(name))),
            _ => None,
        }
    }
    const MAX_PARTS: u32 = 64;
    let row = ev.project.decl(using);
    let space = spelled(ev.project.facts(using.file), row.value, MAX_PARTS).filter(|_| !row.is(Flags::STATIC));
    space.map_or_else(|| ev.imported(using), Ty::Namespace)
}

/// What `name` means in the file or namespace `scope`.
pub(super) fn lookup<'a>(ev: &mut Evaluator<'a>, scope: DeclRef, name: Name<'a>, mode: Mode) -> Option<Value<'a>> {
    let (file, has_usings) = (scope.file, has_usings(ev, scope));
    if has_usings {
        let mut aliases = ev.project.members(scope, name);
        aliases.retain(|&mut decl| ev.project.decl(decl).kind() == DeclKind::Import);
        if let Some(found) = ev.meaning(&aliases, Ty::Unknown, Ty::Unknown, Mode::Type) {
            return Some(found);
        }
    }
    let space = ev.project.facts(file).space_of(scope.id);
    let (mut found, mut methods) = (member_of(ev, space, name, file), SmallVec::<[Callee<'a>; 4]>::new());
    for &using in if has_usings { usings(ev, scope) } else { &[] } {
        let brought = match used(ev, using) {
            Ty::Namespace(space) if found.is_none() => type_in(ev, space, name, file),
            Ty::Type(&class) => ev.member_of_class(class, class, name, mode),
            _ => None,
        };
        match brought {
            Some(Value { ty: Ty::Functions(callees), .. }) => methods.extend_from_slice(callees),
            other => found = found.or(other),
        }
    }
    if mode == Mode::Call && !methods.is_empty() {
        ev.overloads(&methods)
    } else {
        found.or_else(|| ev.overloads(&methods))
    }
}

/// How far out from `scope` the extension `decl` comes into sight, if it does. A namespace comes before its usings.
fn tier_of(ev: &mut Evaluator<'_>, decl: DeclRef, mut scope: DeclRef) -> Option<u8> {
    let (class, home) = (ev.class_of(decl)?, ev.project.facts(decl.file).space_of(decl.id));
    let (is_private, mut tier) = (ev.project.decl(decl).is(Flags::PRIVATE), 1u8);
    loop {
        if ev.project.decl(scope).kind().is_class() {
            if ev.whole(scope) == class && is_private {
                return Some(tier);
            }
        } else if is_private {
            return None;
        } else if ev.project.facts(scope.file).space_of(scope.id) == home {
            return Some(tier);
        } else {
            let brings_it = |ev: &mut Evaluator<'_>, using| match used(ev, using) {
                Ty::Namespace(space) => space == home,
                other => ev.values_of(other).class() == Some(class),
            };
            if has_usings(ev, scope) && usings(ev, scope).iter().any(|&using| brings_it(ev, using)) {
                return Some(tier.saturating_add(1));
            }
            tier = tier.saturating_add(2);
        }
        scope = ev.project.parent(scope)?;
    }
}

/// The extensions with this name that `scope` sees, the nearest first and the library's last.
pub(super) fn extensions<'a>(ev: &mut Evaluator<'a>, scope: DeclRef, name: Name<'a>) -> SmallVec<[Callee<'a>; 4]> {
    let mut ours = ev.project.exported(Shelf::Extensions, name);
    ev.project.keep_best_twins(&mut ours, |project, decl| project.nearness(decl, scope.file));
    let seen = |decl| Some(Callee { tier: tier_of(ev, decl, scope)?, ..Callee::free(decl) });
    let mut visible: SmallVec<[_; 4]> = ours.into_iter().filter_map(seen).collect();
    visible.sort_by_key(|callee| callee.tier);
    let of_library = ev.project.in_prelude(Shelf::Extensions, name);
    visible.extend(of_library.into_iter().map(|decl| Callee { tier: u8::MAX, ..Callee::free(decl) }));
    visible
}
