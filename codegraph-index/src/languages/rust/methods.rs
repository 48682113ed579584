//! Finds a field, method or associated item: in a type's `impl` blocks, in its traits, and behind `Deref`.

use smallvec::SmallVec;

use crate::{
    facts::{DeclKind, Flags, Name, Shelf},
    link::{Callee, Evaluator, Mode, Topic, Ty, Value},
    project::{DeclRef, Decls},
};

/// Where implementations for a type parameter are filed.
pub(super) const BLANKET: Shelf = Shelf::OutOfLine(0);
const MAX_DEREFS: usize = 6;

/// The `impl` blocks of `class`, those without a trait first.
fn blocks_of<'a>(ev: &mut Evaluator<'a>, class: DeclRef) -> &'a [DeclRef] {
    ev.listed(class, Topic::Implementations, |ev| {
        let shelf = Shelf::OutOfLine(ev.project.name(class).hash);
        let mut blocks =
            if ev.project.is_prelude(class.file) { ev.project.in_prelude(shelf, Name::WILDCARD) } else { Decls::new() };
        blocks.extend(ev.project.exported(shelf, Name::WILDCARD));
        // A block may name its type through an alias that stands beside it.
        let module = ev.project.parent(class).filter(|_| !ev.project.is_prelude(class.file));
        blocks.extend(module.map_or(&[][..], |module| blocks_of_aliases(ev, module)).iter().copied());
        blocks.retain(|&mut block| ev.class_of(block) == Some(class));
        blocks.sort_by_cached_key(|&block| ev.project.decl(block).is(Flags::VIRTUAL));
        blocks
    })
}

fn blocks_of_aliases<'a>(ev: &mut Evaluator<'a>, module: DeclRef) -> &'a [DeclRef] {
    ev.listed(module, Topic::Implementations, |ev| {
        let mut blocks = Decls::new();
        for alias in ev.project.children(module) {
            if ev.project.decl(alias).kind() == DeclKind::Alias {
                let shelf = Shelf::OutOfLine(ev.project.name(alias).hash);
                blocks.extend(ev.project.exported(shelf, Name::WILDCARD));
            }
        }
        blocks
    })
}

/// Whether two types could be one, given that a type parameter could be anything.
pub(super) fn may_match(pattern: Ty<'_>, given: Ty<'_>) -> bool {
    let are_parts_alike =
        || pattern.parts().iter().zip(given.parts()).all(|(&pattern, &given)| may_match(pattern, given));
    match (pattern, given) {
        (Ty::Parameter(_), _) | (_, Ty::Parameter(_)) => true,
        _ if pattern.is_opaque() || given.is_opaque() => true,
        (Ty::Instance(first, _), Ty::Instance(second, _)) => first == second && are_parts_alike(),
        (Ty::Library(first, _), Ty::Library(second, _)) => first == second && are_parts_alike(),
        (Ty::Tuple(first), Ty::Tuple(second)) => first.len() == second.len() && are_parts_alike(),
        (Ty::Signature(_), Ty::Signature(_) | Ty::Lambda(_) | Ty::Functions(_)) => true,
        _ => false,
    }
}

/// `block` with the arguments that it has for `ty`, if it is for such a type.
fn instance_for<'a>(ev: &mut Evaluator<'a>, block: DeclRef, ty: Ty<'a>) -> Option<Ty<'a>> {
    let own = ev.home_of(block)?;
    let instance = may_match(own, ty).then(|| ev.matched(block, own, ty))?;
    let mut arguments = ev.generics(block).iter().zip(instance.parts());
    arguments
        .all(|(&parameter, &argument)| ev.bases(parameter).into_iter().all(|bound| may_implement(ev, argument, bound)))
        .then_some(instance)
}

/// Whether `ty` could meet `bound`. A macro may have implemented any trait for one of the project's types.
fn may_implement<'a>(ev: &mut Evaluator<'a>, ty: Ty<'a>, bound: Ty<'a>) -> bool {
    let Some((class, wanted)) = ty.class().zip(bound.class()).filter(|(_, wanted)| !ev.project.is_prelude(wanted.file))
    else {
        return true;
    };
    let blankets = ev.project.exported(BLANKET, Name::WILDCARD);
    let mut places = [class].into_iter().chain(blocks_of(ev, class).iter().copied()).chain(blankets);
    places.any(|place| ev.lineage(place).iter().any(|base| base.class() == Some(wanted)))
        || ev.project.decl(class).kind() != DeclKind::Interface && !ev.project.is_prelude(class.file)
}

pub(super) fn as_implementor<'a>(ev: &mut Evaluator<'a>, ty: Ty<'a>, implemented: DeclRef) -> Option<Ty<'a>> {
    let blocks = blocks_of(ev, ty.class()?);
    blocks.iter().find_map(|&block| {
        ev.lineage(block).iter().any(|base| base.class() == Some(implemented)).then_some(())?;
        let instance = instance_for(ev, block, ty)?;
        Some(ev.as_ancestor(instance, implemented)?.1)
    })
}

/// What `blocks` have as `name` for `ty`. Those without a trait hide the rest, and a block's own hides a default.
fn in_blocks<'a>(
    ev: &mut Evaluator<'a>,
    blocks: &[DeclRef],
    ty: Ty<'a>,
    name: Name<'a>,
    mode: Mode,
) -> Option<Value<'a>> {
    let (mut functions, mut is_inherent) = (SmallVec::<[Callee<'a>; 2]>::new(), false);
    for takes_defaults in [false, true] {
        for &block in blocks {
            let has_trait = ev.project.decl(block).is(Flags::VIRTUAL);
            let places = if takes_defaults { ev.lineage(block) } else { &[Ty::Instance(block, &[])][..] };
            let has_name = places
                .iter()
                .filter_map(|place| place.class())
                .any(|place| !ev.project.members(place, name).is_empty());
            let Some(instance) =
                (has_name && !(is_inherent && has_trait)).then(|| instance_for(ev, block, ty)).flatten()
            else {
                continue;
            };
            match ev.member_of_class(instance, ty, name, mode) {
                Some(Value { ty: Ty::Functions(found), .. }) => functions.extend(
                    found
                        .iter()
                        .copied()
                        .filter(|new| functions.iter().all(|known| known.decl != new.decl))
                        .collect::<SmallVec<[_; 2]>>(),
                ),
                Some(other) => return Some(other),
                None => continue,
            }
            is_inherent |= !has_trait;
        }
        if let Some(first) = functions.first() {
            return Some(Value { decl: Some(first.decl), ty: Ty::Functions(ev.arena.alloc_slice_copy(&functions)) });
        }
    }
    None
}

/// The project's blocks for any type, or for a library's type, whose traits have `name` and are in scope.
fn extensions<'a>(ev: &mut Evaluator<'a>, ty: Ty<'a>, name: Name<'a>) -> Decls {
    if ev.project.exported_up_to(0, Shelf::Methods, name).is_empty() {
        return Decls::new();
    }
    let mut blocks = ev.project.exported(BLANKET, Name::WILDCARD);
    if let Ty::Library(library @ 1.., _) = ty {
        blocks.extend(ev.project.exported(Shelf::OutOfLine(library), Name::WILDCARD));
    }
    let home = ev.project.home;
    blocks.retain(|&mut block| {
        let Some(implemented) = ev.bases(block).first().and_then(|base| base.class()) else { return false };
        let name = ev.project.name(implemented);
        implemented.file == home
            || ev.project.facts(home).name_hashes().any(|known| known == name.hash)
            || ev.lookup(home.root(), name, Mode::Type).decl == Some(implemented)
    });
    blocks
}

fn without_deref<'a>(
    ev: &mut Evaluator<'a>,
    ty: Ty<'a>,
    name: Name<'a>,
    mode: Mode,
    is_path: bool,
) -> Option<Value<'a>> {
    let instance = ev.upper_bound(ty);
    let class = instance.class()?;
    let is_trait_like = matches!(ev.project.decl(class).kind(), DeclKind::Interface | DeclKind::TypeParameter);
    let wants_field = mode == Mode::Value && !is_path;
    let declared =
        if is_trait_like || is_path || wants_field { ev.member_of_class(instance, ty, name, mode) } else { None };
    // A struct's field is no associated item.
    let declared = declared.filter(|_| !is_path || ev.project.decl(class).kind() != DeclKind::Struct);
    declared.or_else(|| {
        let blocks = if wants_field { &[] } else { blocks_of(ev, class) };
        in_blocks(ev, blocks, ty, name, mode)
    })
}

pub(super) fn member<'a>(ev: &mut Evaluator<'a>, object: Ty<'a>, name: Name<'a>, mode: Mode) -> Option<Value<'a>> {
    let (mut ty, is_path) = if let Ty::Type(&ty) = object { (ty, true) } else { (object, false) };
    let (written, any) = (ty, ev.builtin_instance(const { Name::constant("Any") }));
    for _ in 0..MAX_DEREFS {
        if let (Ty::Tuple(items), Ok(position)) = (ty, name.text().parse::<usize>()) {
            return Some(items.get(position).copied().unwrap_or(Ty::Unknown).into());
        }
        // What nearly every type derives or gets from the library's own blanket implementations.
        let found = without_deref(ev, ty, name, mode, is_path)
            .or_else(|| ev.member_of_class(any, ty, name, mode).filter(|_| mode == Mode::Call && !ty.is_opaque()));
        if found.is_some() {
            return found;
        }
        let target = without_deref(ev, ty, const { Name::constant("Target") }, Mode::Type, true).filter(|_| !is_path);
        let Some(target) = target else { break };
        ty = ev.values_of(target.ty);
    }
    let blocks = if mode == Mode::Call && ty != Ty::Unknown { extensions(ev, written, name) } else { Decls::new() };
    let instance = ev.upper_bound(ty);
    Some(in_blocks(ev, &blocks, written, name, mode).unwrap_or_else(|| ev.missing_member(instance, name, mode)))
}
