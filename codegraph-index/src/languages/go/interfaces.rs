//! Which interfaces a type satisfies, which Go leaves unsaid.

use super::packages::in_package;
use crate::{
    facts::{DeclKind, Name, Shelf},
    link::{Evaluator, ExprRef, Mode, Ty},
    project::{DeclRef, Decls, folder},
};

pub(super) fn satisfied(ev: &mut Evaluator<'_>, class: DeclRef) -> Decls {
    if ev.project.decl(class).kind() == DeclKind::Interface {
        return Decls::new();
    }
    let mut names = Vec::new();
    for embedded in ev.lineage(class).iter().filter_map(|embedded| embedded.class()) {
        let methods = match ev.project.decl(embedded).kind() {
            DeclKind::Interface => ev.project.children(embedded).into(),
            _ => {
                let owner = ev.project.name(embedded).hash;
                let mut methods = ev.project.exported(Shelf::OutOfLine(owner), Name::WILDCARD);
                methods.retain(|method| folder(ev.project.path(method.file)) == folder(ev.project.path(embedded.file)));
                methods
            }
        };
        names.extend(methods.into_iter().map(|method| ev.project.name(method)));
    }
    let (mut found, mut tried, mut next) = (Decls::new(), rustc_hash::FxHashSet::default(), 0);
    let own: rustc_hash::FxHashSet<u64> = names.iter().map(|name| name.hash).collect();
    while let Some(&name) = names.get(next) {
        next += 1;
        for interface in
            ev.project.exported(Shelf::Requiring, name).into_iter().filter(|&interface| tried.insert(interface))
        {
            if is_visible(ev, class, interface) && satisfies(ev, class, interface, &|name| own.contains(&name.hash)) {
                found.push(interface);
                names.push(ev.project.name(interface));
            }
        }
    }
    found
}

/// An interface of a test is only ever given the types that are built with that test.
fn is_visible(ev: &mut Evaluator<'_>, class: DeclRef, interface: DeclRef) -> bool {
    !ev.project.path(interface.file).ends_with("_test.go")
        || !in_package(ev, [class].into_iter().collect(), interface.file, interface.file).is_empty()
}

/// Whether `class` has each method of `interface`. What an embedded library interface requires is taken on trust,
/// unless nothing else is required.
fn satisfies(ev: &mut Evaluator<'_>, class: DeclRef, interface: DeclRef, has: &dyn Fn(Name<'_>) -> bool) -> bool {
    let mut required = ev.project.children(interface);
    if !required.iter().all(|&method| has(ev.project.name(method))) {
        return false;
    }
    for embedded in ev.lineage(interface).iter().skip(1).filter_map(|embedded| embedded.class()) {
        required.extend(ev.project.children(embedded));
    }
    let own = ev.own_type(class);
    !required.is_empty()
        && required.into_iter().all(|wanted| {
            let name = ev.project.name(wanted);
            let Some(Ty::Functions(&[method, ..])) =
                ev.member_of_class(own, own, name, Mode::Call).map(|found| found.ty)
            else {
                return false;
            };
            let is_reachable = name.text().starts_with(char::is_uppercase)
                || folder(ev.project.path(wanted.file)) == folder(ev.project.path(method.decl.file));
            is_reachable && has_same_signature(ev, method.decl, wanted)
        })
}

fn has_same_signature<'a>(ev: &mut Evaluator<'a>, first: DeclRef, second: DeclRef) -> bool {
    let types = |ev: &mut Evaluator<'a>, method| {
        let result = ev.project.decl(method).value;
        let result = ev.type_of(ExprRef::of(method, result));
        ev.parameters(method).iter().map(|parameter| parameter.ty).chain([result])
    };
    let count = |ev: &mut Evaluator<'a>, method: DeclRef| {
        ev.project.facts(method.file).list(ev.project.decl(method).list).len()
    };
    let is_generic = |ty: Ty<'a>| ty.mentions(&|part| matches!(part, Ty::Parameter(_)));
    count(ev, first) == count(ev, second)
        && types(ev, first).zip(types(ev, second)).all(|(a, b)| is_generic(a) || is_generic(b) || ev.may_be_same(a, b))
}
