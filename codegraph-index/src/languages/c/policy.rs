//! The rules of C and C++ for namespaces, visibility and linkage.

use super::{DEFINED_TYPES, conversions, includes};
use crate::{
    facts::{DeclId, DeclKind, Flags, Name, Protocol, Shelf, Space},
    languages::{Language, is_translation_unit},
    link::{Argument, Callee, Evaluator, Fit, Mode, Module, Overloading, Parameter, Policy, Rules, Traits, Ty, Value},
    project::{DeclRef, Decls, FileId, Lookups, is_test_path},
};

pub(super) struct C;

const DEREFERENCE: Name<'static> = Name::constant("operator*");

/// A name that more files declare, as every kernel module does `init_module`, is sought only where it is included.
const MAX_NAMESAKES: usize = 1024;

static RULES: Rules = Rules {
    separator: "::",
    overloading: Overloading::BestOfNearest,
    traits: Traits::VIRTUAL_BY_REQUEST
        .union(Traits::INNER_CLASSES)
        .union(Traits::INJECTED_CLASS_NAMES)
        .union(Traits::IMPLICIT_COPIES),
    call_method: Some(Name::constant("operator()")),
    index_method: Some(Name::constant("operator[]")),
    arrow_method: Some(Name::constant("operator->")),
    protocols: &[(Protocol::Iterate, &[Name::constant("begin"), DEREFERENCE]), (Protocol::Dereference, &[DEREFERENCE])],
    ..Rules::PLAIN
};

fn is_c(ev: &Evaluator<'_>, file: FileId) -> bool {
    Language::of_code(ev.project.facts(file).language).name == "c"
}

fn is_header(ev: &Evaluator<'_>, file: FileId) -> bool {
    !is_translation_unit(ev.project.path(file))
}

/// Whether code in `from` sees what `file` declares. A header is seen as the file in hand includes it.
fn is_visible(project: &Lookups<'_>, file: FileId, from: FileId) -> bool {
    file == from
        || !project.is_prelude(from)
            && project.is_included(file, includes::resolve)
            && (file != project.home || !is_translation_unit(project.path(file)))
}

/// What `from` sees on `shelf` as `name`, its own declarations first.
fn visible(ev: &mut Evaluator<'_>, shelf: Shelf, name: Name<'_>, from: FileId) -> Decls {
    let mut decls = ev.project.exported_within(from, shelf, name, includes::resolve);
    decls.retain(|decl| is_visible(&ev.project, decl.file, from));
    decls.sort_by_key(|decl| decl.file != from);
    decls
}

/// All that is on `shelf` as `name`, or past [`MAX_NAMESAKES`] what the file in hand includes of it.
fn reachable(ev: &mut Evaluator<'_>, shelf: Shelf, name: Name<'_>) -> Decls {
    match ev.project.exported_up_to(MAX_NAMESAKES, shelf, name) {
        all if all.len() <= MAX_NAMESAKES => all,
        _ => ev.project.exported_within(ev.project.home, shelf, name, includes::resolve),
    }
}

/// The namespaces that `using namespace` has joined to `space`.
fn used_spaces<'a>(ev: &mut Evaluator<'a>, space: Space, from: FileId) -> &'a [Ty<'a>] {
    let used = ev.in_space((space, Name::WILDCARD, Mode::Type, from), |ev| {
        let imports = visible(ev, Shelf::Space(space), Name::WILDCARD, from);
        let mut spaces: Vec<_> = imports.into_iter().map(|import| ev.imported(import)).collect();
        spaces.dedup();
        Some(Ty::Union(ev.arena.alloc_slice_copy(&spaces)).into())
    });
    used.map_or(&[], |used| used.ty.parts())
}

/// What `from` sees as `name` in `space`.
fn seen_in<'a>(ev: &mut Evaluator<'a>, space: Space, name: Name<'a>, mode: Mode, from: FileId) -> Option<Value<'a>> {
    ev.in_space((space, name, mode, from), |ev| {
        let mut decls = visible(ev, Shelf::Space(space), name, from);
        if is_c(ev, from)
            && decls.first().is_some_and(|&own| own.file == from && ev.project.decl(own).is(Flags::PRIVATE))
        {
            decls.retain(|decl| decl.file == from);
        }
        // The project may add overloads and specialisations to `std`, but not replace what is there.
        decls.extend(ev.project.in_prelude(Shelf::Space(space), name));
        ev.meaning(&decls, Ty::Unknown, Ty::Unknown, mode).or_else(|| {
            used_spaces(ev, space, from).iter().find_map(|&used| match used {
                Ty::Namespace(used) => seen_in(ev, used, name, mode, from),
                _ => None,
            })
        })
    })
}

/// What `name` may be on `shelf` though `from` includes nothing that declares it: a header may rely on its includer,
/// and C lets a call go without a prototype.
fn unseen<'a>(ev: &mut Evaluator<'a>, shelf: Shelf, name: Name<'a>, mode: Mode, from: FileId) -> Option<Value<'a>> {
    let mut decls = if ev.project.is_prelude(from) { Decls::new() } else { ev.project.exported(shelf, name) };
    let is_linkable = |ev: &mut Evaluator<'a>, decl| {
        ev.project.decl(decl).kind() == DeclKind::Function && !ev.project.decl(decl).is(Flags::PRIVATE)
    };
    decls.retain(|&mut decl| is_header(ev, decl.file) || is_c(ev, from) && is_linkable(ev, decl));
    ev.project.keep_nearest(&mut decls, from);
    let mut found = ev.meaning(&decls, Ty::Unknown, Ty::Unknown, mode)?;
    if let Ty::Functions(callees) = found.ty {
        found.ty = Ty::Functions(
            ev.arena.alloc_slice_fill_iter(callees.iter().map(|&callee| Callee { is_guess: true, ..callee })),
        );
    }
    Some(found)
}

/// The namespace that `decl` belongs to, with its name.
fn space_around<'a>(ev: &mut Evaluator<'a>, decl: DeclRef) -> (Space, Option<Name<'a>>) {
    let (facts, mut around) = (ev.project.facts(decl.file), ev.project.parent(decl));
    while let Some(scope) = around
        .filter(|&it| ev.project.decl(it).kind() != DeclKind::Namespace || ev.project.decl(it).is(Flags::TRANSPARENT))
    {
        around = ev.project.parent(scope);
    }
    (around.map_or(Space::GLOBAL, |it| facts.space_of(it.id)), around.map(|it| ev.project.name(it)))
}

/// What is defined as `class::name`, outside the class.
fn defined_apart(ev: &mut Evaluator<'_>, class: DeclRef, name: Name<'_>) -> Decls {
    let owner = ev.project.name(class).hash;
    let mut apart = ev.project.exported(Shelf::OutOfLine(owner), name);
    apart.retain(|&mut other| ev.class_of(other) == Some(class));
    apart
}

/// All that the project declares under the name of `decl` in its class or namespace.
fn namesakes(ev: &mut Evaluator<'_>, decl: DeclRef) -> Decls {
    let name = ev.project.facts(decl.file).lookup_name(ev.project.decl(decl));
    if let Some(class) = ev.class_of(decl) {
        let mut apart = defined_apart(ev, class, name);
        apart.extend(ev.project.members(class, name));
        return apart;
    }
    let (space, space_name) = match ev.home_of(decl) {
        Some(Ty::Namespace(space)) => (space, None),
        Some(_) => return Decls::new(),
        None => space_around(ev, decl),
    };
    let mut apart = space_name.map(|owner| ev.project.exported(Shelf::OutOfLine(owner.hash), name)).unwrap_or_default();
    apart.retain(|&mut other| ev.home_of(other) == Some(Ty::Namespace(space)));
    apart.extend(reachable(ev, Shelf::Space(space), name));
    apart
}

/// The types with a body that have the name of `decl` and stand in the global namespace.
fn defined_globally(ev: &mut Evaluator<'_>, decl: DeclRef) -> Decls {
    let name = ev.project.name(decl);
    let mut defined = reachable(ev, DEFINED_TYPES, name);
    defined.retain(|&mut class| {
        ev.project.exported_by(class.file, Shelf::Space(Space::GLOBAL), name).any(|it| it == class)
    });
    defined
}

/// Whether `definition` is what `declaration` announces.
fn announces(ev: &mut Evaluator<'_>, declaration: DeclRef, definition: DeclRef) -> bool {
    let (first, second) = (ev.project.decl(declaration), ev.project.decl(definition));
    let is_internal = first.is(Flags::PRIVATE) || second.is(Flags::PRIVATE);
    first.is(Flags::DECLARATION)
        && !second.is(Flags::DECLARATION)
        && (first.kind() == second.kind() || first.kind().is_class() && second.kind().is_class())
        && (!is_internal
            || declaration.file == definition.file
            || first.is(Flags::PRIVATE)
                && ev.project.includes_directly(definition.file, declaration.file, includes::resolve))
        && (!first.kind().is_function() || C.is_same_function(ev, declaration, definition))
}

/// Keeps those of `decls` that pass `test`, unless none does.
fn prefer(decls: &mut Decls, mut test: impl FnMut(DeclRef) -> bool) {
    if decls.len() > 1 && decls.iter().any(|&decl| test(decl)) {
        decls.retain(|&mut decl| test(decl));
    }
}

impl Policy for C {
    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn lookup_outside_types<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        scope: DeclRef,
        name: Name<'a>,
        mode: Mode,
    ) -> Option<Value<'a>> {
        let found = seen_in(ev, ev.project.facts(scope.file).space_of(scope.id), name, mode, scope.file);
        found.or_else(|| {
            let macros =
                if scope == scope.file.root() { visible(ev, Shelf::Macros, name, scope.file) } else { Decls::new() };
            Some(ev.declared(*macros.first().filter(|_| mode != Mode::Tag)?, Ty::Unknown, Ty::Unknown, mode))
        })
    }

    fn lookup_missing<'a>(&self, ev: &mut Evaluator<'a>, scope: DeclRef, name: Name<'a>, mode: Mode) -> Value<'a> {
        let (facts, mut around) = (ev.project.facts(scope.file), Some(scope));
        if let Some(found) = ev.home_of(scope).and_then(|class| self.undeclared_member(ev, class, name, mode)) {
            return found;
        }
        while let Some(scope) = around {
            let is_space = matches!(ev.project.decl(scope).kind(), DeclKind::File | DeclKind::Namespace);
            if is_space && let Some(found) = unseen(ev, Shelf::Space(facts.space_of(scope.id)), name, mode, scope.file)
            {
                return found;
            }
            around = ev.project.parent(scope);
        }
        let is_ours = is_header(ev, scope.file) && name.text().contains('_');
        unseen(ev, Shelf::Macros, name, mode, scope.file).filter(|_| is_ours).unwrap_or(Ty::library(name, mode).into())
    }

    fn member_of_space<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        space: Space,
        name: Name<'a>,
        mode: Mode,
        from: FileId,
    ) -> Value<'a> {
        let found = seen_in(ev, space, name, mode, from).or_else(|| unseen(ev, Shelf::Space(space), name, mode, from));
        found.unwrap_or(Ty::library(name, mode).into())
    }

    /// While a method is being added or renamed, its definition may be ahead of its class.
    fn undeclared_member<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        instance: Ty<'a>,
        name: Name<'a>,
        mode: Mode,
    ) -> Option<Value<'a>> {
        let defined = defined_apart(ev, instance.class().filter(|class| !ev.project.is_prelude(class.file))?, name);
        ev.meaning(&defined, instance, instance, mode)
    }

    fn module<'a>(&self, ev: &mut Evaluator<'a>, from: FileId, path: &'a str, style: u32) -> Ty<'a> {
        Ty::Module(ev.arena.alloc(Module::new("", includes::resolve(&mut ev.project, from, path, style))))
    }

    fn builtin<'a>(&self, ev: &mut Evaluator<'a>, name: Name<'a>) -> Value<'a> {
        self.member_of_space(
            ev,
            const { Space::GLOBAL.child(Name::constant("std")) },
            name,
            Mode::Type,
            ev.project.prelude(),
        )
    }

    /// Several definitions are twins for different platforms or programs. Those that the file in hand would be
    /// linked with come first: its own, then those of its kind, test or not, then the nearest.
    fn definitions(&self, ev: &mut Evaluator<'_>, decl: DeclRef) -> Decls {
        let (row, home) = (ev.project.decl(decl), ev.project.home);
        if row.kind() == DeclKind::Macro {
            let name = ev.project.name(decl);
            return ev.project.exported_by(decl.file, Shelf::Macros, name).collect();
        }
        let is_global_type = row.kind().is_class() && { row.parent } == DeclId::FILE && !row.is_out_of_line();
        let mut found = if is_global_type { defined_globally(ev, decl) } else { namesakes(ev, decl) };
        found.retain(|&mut other| announces(ev, decl, other));
        prefer(&mut found, |other| other.file == decl.file);
        prefer(&mut found, |other| ev.project.is_included(other.file, includes::resolve));
        prefer(&mut found, |other| is_test_path(ev.project.path(home)) || !is_test_path(ev.project.path(other.file)));
        ev.project.keep_nearest(&mut found, home);
        found
    }

    fn declaration(&self, ev: &mut Evaluator<'_>, decl: DeclRef) -> Option<DeclRef> {
        let row = ev.project.decl(decl);
        let is_announced =
            !row.is(Flags::HIDDEN | Flags::PRIVATE) && (row.is_out_of_line() || ev.class_of(decl).is_none());
        let candidates = if is_announced { namesakes(ev, decl) } else { Decls::new() };
        candidates
            .into_iter()
            .find(|&other| is_visible(&ev.project, other.file, decl.file) && announces(ev, other, decl))
    }

    /// What a header shows, and the global functions that another program can link to without one.
    fn is_public(&self, ev: &Evaluator<'_>, decl: DeclRef, declaration: Option<DeclRef>) -> bool {
        let [row, announced] = [decl, declaration.unwrap_or(decl)].map(|it| ev.project.facts(it.file).decl(it.id));
        let is_global =
            row.is(Flags::UNMANGLED) || decl.sibling(row.parent) == decl.file.root() && !row.is_out_of_line();
        let is_internal = row.is(Flags::PRIVATE | Flags::HIDDEN) || announced.is(Flags::PRIVATE);
        is_header(ev, declaration.unwrap_or(decl).file) || row.kind() == DeclKind::Function && is_global && !is_internal
    }

    fn is_same_function(&self, ev: &mut Evaluator<'_>, first: DeclRef, second: DeclRef) -> bool {
        first == second
            || is_c(ev, first.file)
            || is_c(ev, second.file)
            || ev.has_same_parameters(first, second, Ty::Unknown)
    }

    fn found_by_arguments<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        name: Name<'a>,
        arguments: &[Argument<'a>],
    ) -> Option<Value<'a>> {
        arguments.iter().find_map(|argument| {
            let class = argument.ty.class().or_else(|| argument.ty.parts().first()?.class())?;
            let (space, _) = space_around(ev, class);
            seen_in(ev, space, name, Mode::Call, ev.project.home)
        })
    }

    fn fit<'a>(&self, ev: &mut Evaluator<'a>, argument: Argument<'a>, parameter: Parameter<'a>) -> Fit {
        conversions::fit(ev, argument, parameter)
    }

    fn operator<'a>(&self, ev: &mut Evaluator<'a>, method: Name<'a>, left: Ty<'a>, right: Ty<'a>) -> Ty<'a> {
        conversions::operator(ev, method, left, right)
    }

    fn part<'a>(&self, ev: &mut Evaluator<'a>, ty: Ty<'a>, position: usize) -> Option<Ty<'a>> {
        let class = ty.class()?;
        if ev.project.is_prelude(class.file) {
            return Some(ty.without_const().parts().get(position).copied().unwrap_or(Ty::Unknown));
        }
        let is_field = |ev: &mut Evaluator<'a>, member| {
            ev.project.decl(member).kind() == DeclKind::Variable && !ev.project.decl(member).is(Flags::STATIC)
        };
        let field = ev.project.children(class).into_iter().filter(|&member| is_field(ev, member)).nth(position)?;
        Some(ev.declared(field, ty.without_const(), ty, Mode::Value).ty)
    }
}
