//! What a bare name means: a local declaration, a member of an implicit receiver, or something at the top level.

use smallvec::SmallVec;

use super::members::{self, Candidates};
use crate::{
    facts::{DeclKind, Expr, ExprId, Flags, Name, Primitive, Shelf, Space},
    languages::java::{JAVA_LANG, class_in, declared_in},
    link::{Callee, Evaluator, ExprRef, Mode, Ty, Value},
    project::{DeclRef, Decls, Family, FileId},
};

/// The prelude's only package.
pub(super) const KOTLIN: Space = Space::GLOBAL.child(Name::constant("kotlin"));

/// Declarations that are equally near, and the object that they are members of, if any.
struct Level<'a> {
    decls: Decls,
    owner: Ty<'a>,
    /// Whether a library's namesake is imported, and so comes first if it suits.
    is_hidden: bool,
}

type Levels<'a> = SmallVec<[Level<'a>; 4]>;

fn scopes(ev: &mut Evaluator<'_>, scope: DeclRef) -> SmallVec<[DeclRef; 8]> {
    let outwards = std::iter::successors(Some(scope), |&scope| ev.project.parent(scope));
    let mut all: SmallVec<[_; 8]> = outwards.collect();
    all.retain(|&mut scope| !matches!(ev.project.decl(scope).kind(), DeclKind::File | DeclKind::Namespace));
    all
}

/// The implicit receivers in `scope`, the innermost first. A class whose instance is out of reach is there as a type.
/// Null stands for a lambda that may or may not have one.
fn receivers<'a>(ev: &mut Evaluator<'a>, scope: DeclRef) -> SmallVec<[Ty<'a>; 4]> {
    let (mut receivers, mut has_instance) = (SmallVec::new(), true);
    for scope in scopes(ev, scope) {
        let row = ev.project.decl(scope);
        if row.kind().is_class() {
            let own = ev.own_type(scope);
            receivers.push(if has_instance || row.is(Flags::SINGLETON) { own } else { ev.type_value(own) });
            for class in ev.lineage(scope).iter().filter_map(|ancestor| ancestor.class()) {
                receivers.extend(members::companion(ev, class).filter(|it| !receivers.contains(it)));
            }
            has_instance &= !row.is(Flags::STATIC);
        } else if row.is(Flags::EXTENSION) {
            receivers.extend(ev.parameters(scope).first().map(|first| first.ty));
        } else if row.is(Flags::NO_NODE) && ExprId::UNKNOWN != { row.value } {
            receivers.extend(
                Some(ev.type_of(ExprRef::of(scope, row.value))).filter(|&ty| ty != Ty::Primitive(Primitive::Void)),
            );
        }
    }
    receivers
}

/// What the functions and lambdas around `scope` declare as `name`.
fn local_levels<'a>(ev: &mut Evaluator<'a>, scope: DeclRef, name: Name<'a>) -> Levels<'a> {
    let mut levels = Levels::new();
    for scope in scopes(ev, scope) {
        let decls =
            if ev.project.decl(scope).kind().is_class() { Decls::new() } else { ev.project.members(scope, name) };
        levels.extend((!decls.is_empty()).then_some(Level { decls, owner: Ty::Unknown, is_hidden: false }));
    }
    levels
}

/// What can be imported as `name` from a package, a class or an object.
fn level_in<'a>(ev: &mut Evaluator<'a>, container: Ty<'a>, name: Name<'a>, from: FileId) -> Level<'a> {
    let (mut decls, mut owner) = (Decls::new(), Ty::Unknown);
    if let Ty::Namespace(package) = container {
        decls = declared_in(ev, package, name, from);
        if decls.is_empty() {
            decls = ev.project.in_prelude_of(Family::Java, Shelf::Space(package), name);
        }
    } else if let Some(class) = ev.values_of(container).class() {
        for &ancestor in ev.lineage(class).iter().rev() {
            let own = ancestor.class().map(|class| ev.project.members(class, name)).unwrap_or_default();
            (decls, owner) = if own.is_empty() { (decls, owner) } else { (own, ancestor) };
        }
    }
    // The others are names for Java's use.
    decls.retain(|&mut decl| ev.project.decl(decl).kind() != DeclKind::Import);
    Level { decls, owner, is_hidden: false }
}

/// What the file of `scope` has as `name` by imports, from its package, by wildcards and by default.
/// Also gives the library's own name for it, if it is imported from one.
fn top_levels<'a>(ev: &mut Evaluator<'a>, scope: DeclRef, name: Name<'a>) -> (Levels<'a>, Option<Name<'a>>) {
    let (file, facts) = (scope.file, ev.project.facts(scope.file));
    let (mut levels, mut of_library, mut default_name) = (Levels::new(), None, Some(name));
    for import in ev.project.members(file.root(), name) {
        let row = ev.project.decl(import);
        let (DeclKind::Import, Expr::Member(outer, last, _)) = (row.kind(), facts.expr(row.value)) else { continue };
        let container = ev.eval(ExprRef::of(import, outer), Mode::Type).ty;
        let level = level_in(ev, container, facts.name(last), file);
        if level.decls.is_empty() {
            let mut root = outer;
            while let Expr::Member(above, ..) = facts.expr(root)
                && facts.expr(above) != Expr::Global
            {
                root = above;
            }
            let is_standard =
                facts.last_name(root).is_some_and(|root| matches!(root.text(), "kotlin" | "kotlinx" | "androidx"));
            (of_library, default_name) = (Some(facts.name(last)), is_standard.then(|| facts.name(last)));
        }
        match levels.last_mut().filter(|known| known.owner == level.owner) {
            Some(known) => known.decls.extend(level.decls),
            None => levels.push(level),
        }
    }
    let wildcards = ev.project.members(file.root(), Name::WILDCARD).into_iter().map(|import| ev.imported(import));
    let containers: SmallVec<[_; 4]> = [Ty::Namespace(facts.space_of(scope.id))].into_iter().chain(wildcards).collect();
    for &container in if ev.project.is_prelude(file) { &[] } else { &containers[..] } {
        levels.push(Level { is_hidden: of_library.is_some(), ..level_in(ev, container, name, file) });
    }
    if let Some(name) = default_name {
        let decls = ev.project.in_prelude_of(Family::Kotlin, Shelf::Space(KOTLIN), name);
        levels.push(Level { decls, owner: Ty::Unknown, is_hidden: false });
    }
    levels.retain(|level| !level.decls.is_empty());
    (levels, of_library)
}

/// The extensions with this name that `scope` sees, each with its tier, the nearest first.
pub(super) fn extensions<'a>(ev: &mut Evaluator<'a>, scope: DeclRef, name: Name<'a>) -> SmallVec<[Callee<'a>; 4]> {
    // The prelude marks with `override` what the library really has as members.
    let mut decls = ev.project.in_prelude_of(Family::Kotlin, Shelf::Extensions, name);
    let is_known = !decls.is_empty();
    decls.retain(|&mut decl| ev.project.decl(decl).is(Flags::OVERRIDING));
    let mut levels: Levels<'a> = [Level { decls, owner: Ty::Unknown, is_hidden: false }].into_iter().collect();
    if !ev.project.exported_up_to(0, Shelf::Extensions, name).is_empty() {
        levels.extend(local_levels(ev, scope, name));
        for receiver in receivers(ev, scope) {
            let instance = ev.upper_bound(receiver);
            for &ancestor in instance.class().map_or(&[][..], |class| ev.lineage(class)) {
                let decls = ancestor.class().map(|class| ev.project.members(class, name)).unwrap_or_default();
                if !decls.is_empty() {
                    levels.push(Level {
                        decls,
                        owner: ev.as_member_of(ancestor, instance, Ty::Unknown),
                        is_hidden: false,
                    });
                }
            }
        }
    } else if !is_known && ev.project.members(scope.file.root(), name).is_empty() {
        return SmallVec::new();
    }
    levels.extend(top_levels(ev, scope, name).0);
    let tiers = (0..=u8::MAX).zip(levels).flat_map(|(tier, Level { decls, owner, is_hidden })| {
        decls.into_iter().map(move |decl| Callee { tier, owner, is_guess: is_hidden, ..Callee::free(decl) })
    });
    tiers.filter(|callee| ev.project.decl(callee.decl).is(Flags::EXTENSION)).collect()
}

/// What `level` means apart from its extensions.
fn add_level<'a>(ev: &mut Evaluator<'a>, found: &mut Candidates<'a>, mut level: Level<'a>) {
    level.decls.retain(|&mut decl| !ev.project.decl(decl).is(Flags::EXTENSION));
    let meaning = |ev: &mut Evaluator<'a>, mode| ev.meaning(&level.decls, level.owner, level.owner, mode);
    let functions = if found.mode == Mode::Call { meaning(ev, Mode::Call) } else { None };
    let other = meaning(ev, if found.mode == Mode::Type { Mode::Type } else { Mode::Value });
    found.is_doubtful = level.is_hidden;
    found.add(ev, functions, other.filter(|_| !level.is_hidden));
}

/// What the project or the prelude has as `name` in `package`.
pub(super) fn in_package<'a>(
    ev: &mut Evaluator<'a>,
    package: Space,
    name: Name<'a>,
    mode: Mode,
    from: FileId,
) -> Option<Value<'a>> {
    let (mut found, level) = (Candidates::new(mode), level_in(ev, Ty::Namespace(package), name, from));
    add_level(ev, &mut found, level);
    found.finish(ev)
}

/// What the bare `name` means in `scope`.
pub(super) fn lookup<'a>(ev: &mut Evaluator<'a>, scope: DeclRef, name: Name<'a>, mode: Mode) -> Value<'a> {
    let mut found = Candidates::new(mode);
    found.tier = 1;
    local_levels(ev, scope, name).into_iter().for_each(|level| add_level(ev, &mut found, level));
    let receivers = if mode == Mode::Type { SmallVec::new() } else { receivers(ev, scope) };
    if name.text() == "this" {
        return receivers.into_iter().find(|&ty| ty != Ty::NULL).unwrap_or(Ty::Unknown).into();
    }
    if mode == Mode::Type {
        for class in scopes(ev, scope) {
            if found.is_open() && ev.project.decl(class).kind().is_class() {
                let owners = [Some(ev.own_type(class)), members::companion(ev, class)];
                let nested = owners.into_iter().flatten().find_map(|it| ev.member_of_class(it, it, name, mode));
                found.add(ev, None, nested);
            }
        }
    }
    let extensions = if receivers.is_empty() { SmallVec::new() } else { extensions(ev, scope, name) };
    let mut is_unsure = false;
    for &receiver in receivers.iter().filter(|&&ty| ty != Ty::NULL) {
        if found.is_open() {
            found.is_doubtful = is_unsure;
            members::add_members(ev, &mut found, receiver, name);
            found.is_doubtful = false;
            members::add_extensions(ev, &mut found, receiver, &extensions);
            is_unsure |= receiver.is_opaque();
        }
    }
    let (levels, of_library) = if found.is_open() { top_levels(ev, scope, name) } else { Default::default() };
    levels.into_iter().for_each(|level| add_level(ev, &mut found, level));
    if found.is_open() && of_library.is_none() {
        let class = class_in(ev, JAVA_LANG, name, scope.file);
        found.add(ev, None, class);
    }
    found
        .finish(ev)
        .unwrap_or_else(|| missing(ev, of_library.unwrap_or(name), mode, &receivers, of_library.is_some()).into())
}

/// What a name stands for that nothing known declares.
fn missing<'a>(ev: &mut Evaluator<'a>, name: Name<'a>, mode: Mode, receivers: &[Ty<'a>], is_imported: bool) -> Ty<'a> {
    let (is_capital, library) = (name.text().starts_with(char::is_uppercase), Ty::library(name, Mode::Type));
    let may_be_member = !is_imported && receivers.iter().any(|&ty| matches!(ty, Ty::Unknown | Ty::NULL));
    match mode {
        Mode::Call if may_be_member && ev.has_method_named(name) => Ty::Unknown,
        Mode::Call if is_capital => ev.type_value(library),
        Mode::Call => Ty::LIBRARY,
        Mode::Value if is_capital => ev.type_value(library),
        Mode::Value if receivers.contains(&Ty::Unknown) => Ty::Unknown,
        _ if is_capital || is_imported => Ty::library(name, mode),
        _ => Ty::Namespace(Space::GLOBAL.child(name)),
    }
}
