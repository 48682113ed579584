//! What a package of the JVM has under a name, where several modules or platforms may each declare it.

use crate::{
    facts::{DeclKind, Flags, Name, Shelf, Space},
    link::{Evaluator, Mode, Ty, Value},
    project::{DeclRef, Decls, Family, FileId, Lookups},
};

/// What the source set of the file at `path` is for, as `js` in `src/jsMain` and `src/jsTest`.
fn platform(path: &str) -> &str {
    let source_set = path.rsplit_once("src/").and_then(|(_, below)| below.split('/').next()).unwrap_or_default();
    source_set.strip_suffix("Main").or(source_set.strip_suffix("Test")).unwrap_or("jvm")
}

/// How likely `decl` is meant in `from`. As when a file is compiled, all that it sees of an `expect` declaration is
/// its own platform's `actual` one, if there is one.
fn likelihood(project: &mut Lookups<'_>, decl: DeclRef, from: FileId) -> (u8, (bool, usize)) {
    let (row, home) = (project.decl(decl), project.home);
    let is_own = || platform(project.path(decl.file)) == platform(project.path(home));
    match () {
        () if row.is(Flags::ACTUAL) && is_own() => (2, project.nearness(decl, home)),
        () => (row.is(Flags::EXPECTED).into(), project.nearness(decl, from)),
    }
}

/// What the project's `package` has as `name` for the file `from`, with the likeliest of any twins.
pub(in crate::languages) fn declared_in(ev: &mut Evaluator<'_>, package: Space, name: Name<'_>, from: FileId) -> Decls {
    let mut decls = ev.project.exported(Shelf::Space(package), name);
    decls.retain(|&mut decl| decl.file == from || !ev.project.decl(decl).is(Flags::PRIVATE));
    ev.project.keep_best_twins(&mut decls, |project, decl| likelihood(project, decl, from));
    if decls.len() > 1 {
        decls.sort_by_cached_key(|&decl| std::cmp::Reverse(likelihood(&mut ev.project, decl, from)));
    }
    decls
}

/// The class `name` of a package: the project's, else the prelude's.
pub(in crate::languages) fn class_in<'a>(
    ev: &mut Evaluator<'a>,
    package: Space,
    name: Name<'a>,
    from: FileId,
) -> Option<Value<'a>> {
    ev.in_space((package, name, Mode::Type, from), |ev| {
        let is_type = |ev: &mut Evaluator<'a>, decl| {
            !matches!(ev.project.decl(decl).kind(), DeclKind::Function | DeclKind::Variable)
        };
        let ours = declared_in(ev, package, name, from).into_iter().find(|&decl| is_type(ev, decl));
        let class =
            ours.or_else(|| ev.project.in_prelude_of(Family::Java, Shelf::Space(package), name).first().copied())?;
        Some(ev.declared(class, Ty::Unknown, Ty::Unknown, Mode::Type))
    })
}
