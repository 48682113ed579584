//! Methods that override one another only in a class that inherits both.

use rustc_hash::FxHashMap;

use crate::{
    facts::{DeclKind, Flags},
    link::Evaluator,
    project::{DeclRef, Decls},
};

/// Each method that `class` inherits, with the nearest ones that it hides there in bases unrelated to its own class.
pub(super) fn sibling_overrides(ev: &mut Evaluator<'_>, class: DeclRef) -> Vec<(DeclRef, DeclRef)> {
    let (bases, mut pairs) = (ev.project.decl(class).list, Vec::new());
    if ev.project.facts(class.file).list(bases).len() < 2 {
        return pairs;
    }
    // For each name: the method that wins, unless it is the class's own, and the classes so far that have the name.
    let mut names = FxHashMap::<u64, (Option<DeclRef>, Decls)>::default();
    for base in ev.lineage(class).iter().filter_map(|base| base.class()) {
        if ev.project.is_prelude(base.file) {
            continue;
        }
        for member in ev.project.children(base) {
            let (row, name) = (ev.project.decl(member), ev.project.name(member));
            let is_mangled = name.text().starts_with("__") && !name.text().ends_with("__");
            if row.kind() != DeclKind::Function || row.is(Flags::DECLARATION) || is_mangled {
                continue;
            }
            let (winner, owners) = names.entry(name.hash).or_insert(((base != class).then_some(member), Decls::new()));
            let Some(winner) = *winner else { continue };
            let is_covered = owners.iter().any(|&owner| ev.lineage(owner).iter().any(|it| it.class() == Some(base)));
            // The engine pairs a protocol's methods by itself.
            if !owners.is_empty() && !is_covered && ev.project.decl(base).kind() != DeclKind::Interface {
                pairs.push((winner, member));
            }
            owners.push(base);
        }
    }
    pairs
}
