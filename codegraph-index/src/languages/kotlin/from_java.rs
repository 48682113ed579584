//! Kotlin's declarations as Java sees them: properties as accessors, companions as statics, and files as classes.

use super::{
    declarations::renamed,
    members::{accessor_name, callees_of, companion},
};
use crate::{
    facts::{Expr, Flags, Name, Space},
    languages::java::declared_in,
    link::{Callee, Evaluator, Mode, Ty, Value},
    project::{DeclRef, Decls, FileId},
};

/// The names of the properties that `method` may get or set.
fn property_names<'a>(ev: &Evaluator<'a>, method: Name<'a>) -> Vec<Name<'a>> {
    let Some(rest) = method.text().strip_prefix("get").or(method.text().strip_prefix("set")) else {
        return Vec::from_iter(method.text().starts_with("is").then_some(method));
    };
    let mut letters = rest.chars();
    let lowered = String::from_iter(letters.next().into_iter().flat_map(char::to_lowercase).chain(letters));
    vec![Name::new(ev.arena.alloc_str(&lowered)), Name::new(rest), accessor_name(ev, "is", rest)]
}

/// What a call of `name` reaches among the members of `owner`, or of a package, which `declared` lists by name.
fn called<'a>(
    ev: &mut Evaluator<'a>,
    owner: Ty<'a>,
    name: Name<'a>,
    declared: impl Fn(&mut Evaluator<'a>, Name<'a>) -> Decls,
) -> Option<Value<'a>> {
    let mut decls = declared(ev, name);
    decls.retain(|&mut decl| !ev.project.decl(decl).is(Flags::RENAMED));
    let mut functions = Vec::from(callees_of(ev.meaning(&decls, owner, owner, Mode::Call)));
    let mut properties = Decls::new();
    for alias in declared(ev, renamed(name)) {
        let Expr::Decl(target) = ev.project.facts(alias.file).expr(ev.project.decl(alias).value) else { continue };
        match ev.project.decl(alias.sibling(target)) {
            row if row.is(Flags::PROPERTY | Flags::VIRTUAL) => properties.push(alias.sibling(target)),
            _ => functions.push(Callee { owner, receiver: owner, ..Callee::free(alias.sibling(target)) }),
        }
    }
    if !functions.is_empty() {
        // A getter with a function's name is one of its overloads.
        functions.extend(properties.iter().map(|&decl| Callee { owner, receiver: owner, ..Callee::free(decl) }));
    }
    ev.overloads(&functions).or_else(|| {
        property_names(ev, name).into_iter().for_each(|name| properties.extend(declared(ev, name)));
        let &property = properties.iter().find(|&&decl| ev.project.decl(decl).is(Flags::PROPERTY | Flags::VIRTUAL))?;
        let value = ev.declared(property, owner, owner, Mode::Value);
        Some(Value { ty: Ty::Signature(ev.parts(&[value.ty])), ..value })
    })
}

/// A call of `name` in the class that stands for a file of `package`.
pub(super) fn in_facade<'a>(ev: &mut Evaluator<'a>, package: Space, name: Name<'a>, from: FileId) -> Option<Value<'a>> {
    called(ev, Ty::Unknown, name, |ev, name| declared_in(ev, package, name, from))
}

/// A call of `name` on `instance` that only an accessor or a renamed function can take.
pub(super) fn in_instance<'a>(ev: &mut Evaluator<'a>, instance: Ty<'a>, name: Name<'a>) -> Option<Value<'a>> {
    ev.lineage(instance.class()?).iter().find_map(|&ancestor| {
        let class = ancestor.class().filter(|class| super::is_kotlin(ev, class.file))?;
        let owner = ev.as_member_of(ancestor, instance, Ty::Unknown);
        called(ev, owner, name, |ev, name| ev.project.members(class, name))
    })
}

/// What a call of the bare `name` reaches in Java's class `scope`, if that is an accessor that it has from Kotlin.
pub(super) fn inherited_accessor<'a>(ev: &mut Evaluator<'a>, scope: DeclRef, name: Name<'a>) -> Option<Value<'a>> {
    let is_accessor = ["get", "set", "is"].iter().any(|prefix| name.text().starts_with(prefix));
    let own = (is_accessor && ev.project.decl(scope).kind().is_class()).then(|| ev.own_type(scope))?;
    in_instance(ev, own, name).filter(|_| ev.member_of_class(own, own, name, Mode::Call).is_none())
}

/// The member `name` of `object`, whose class is Kotlin's, where Java's own rules would not find it.
pub(super) fn member<'a>(
    ev: &mut Evaluator<'a>,
    object: Ty<'a>,
    class: DeclRef,
    name: Name<'a>,
    mode: Mode,
) -> Option<Value<'a>> {
    match (object, mode) {
        (Ty::Type(&ty), Mode::Value) if name.text() == "INSTANCE" && ev.project.decl(class).is(Flags::SINGLETON) => {
            Some(Value { ty, decl: Some(class) })
        }
        (Ty::Type(_), Mode::Value | Mode::Call) if let Some(companion) = companion(ev, class) => {
            Some(ev.member(companion, name, mode, class.file)).filter(|found| found.decl.is_some())
        }
        (_, Mode::Call) => {
            let is_renamed = |ev: &mut Evaluator<'a>, decl| ev.project.decl(decl).is(Flags::RENAMED);
            let differs = !ev.project.members(class, renamed(name)).is_empty()
                || ev.project.members(class, name).into_iter().any(|decl| is_renamed(ev, decl));
            differs.then(|| in_instance(ev, if let Ty::Type(&ty) = object { ty } else { object }, name))?
        }
        _ => None,
    }
}
