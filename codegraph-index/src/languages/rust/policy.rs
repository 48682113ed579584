//! Rust's rules for paths and modules.

use super::{
    crates::{crate_root, external_crate, file_of_module, module_around, module_type, parent_module},
    methods,
};
use crate::{
    facts::{DeclKind, Flags, Name, Protocol, Shelf, Space},
    link::{Argument, Evaluator, Fit, Mode, Module, Overloading, Parameter, Policy, Rules, Traits, Ty, Value},
    project::{DeclRef, FileId},
};

pub(super) struct Rust;

const NEXT: Name<'static> = Name::constant("next");
const UNWRAP: Name<'static> = Name::constant("unwrap");

static RULES: Rules = Rules {
    separator: "::",
    overloading: Overloading::BestOfNearest,
    traits: Traits::FILE_MODULES
        .union(Traits::SELF_TYPES)
        .union(Traits::OVERRIDES_BY_NAME)
        .union(Traits::EXPLICIT_RECEIVERS),
    index_method: Some(Name::constant("index")),
    protocols: &[
        (Protocol::Iterate, &[NEXT, UNWRAP]),
        (Protocol::Iterate, &[Name::constant("into_iter"), NEXT, UNWRAP]),
        (Protocol::Try, &[UNWRAP]),
    ],
    ..Rules::PLAIN
};

/// What `module` declares or imports as `name`.
fn item_of<'a>(ev: &mut Evaluator<'a>, module: DeclRef, name: Name<'a>, mode: Mode) -> Option<Value<'a>> {
    let place = Space::GLOBAL.numbered(module.id.0);
    ev.in_space((place, name, mode, module.file), |ev| {
        let decls = ev.project.members(module, name);
        let found = ev
            .meaning(&decls, Ty::Unknown, Ty::Unknown, mode)
            .filter(|found| found.decl.is_some() || found.ty != Ty::Unknown);
        found.or_else(|| {
            ev.project.members(module, Name::WILDCARD).into_iter().find_map(|import| match ev.imported(import) {
                Ty::Module(imported) => {
                    item_of(ev, imported.decl().filter(|it| !ev.project.is_prelude(it.file))?, name, mode)
                }
                Ty::Type(&variants) => ev.member_of_class(variants, variants, name, mode),
                _ => None,
            })
        })
    })
}

/// `self`, `super` and `crate`, seen from `module`.
fn relative<'a>(ev: &mut Evaluator<'a>, module: DeclRef, name: Name<'a>) -> Option<Value<'a>> {
    let meant = match name.text() {
        "self" => module,
        "super" => parent_module(ev, module)?,
        "crate" => crate_root(ev, module),
        _ => return None,
    };
    Some(module_type(ev, meant).into())
}

fn crate_named<'a>(ev: &mut Evaluator<'a>, name: Name<'a>, from: FileId) -> Option<Value<'a>> {
    let root = external_crate(ev, from, name)
        .or(matches!(name.text(), "std" | "core" | "alloc").then(|| ev.project.prelude()))?;
    Some(module_type(ev, root.root()).into())
}

impl Policy for Rust {
    fn rules(&self) -> &'static Rules {
        &RULES
    }

    /// A module does not see into the one around it.
    fn lookup_outside_types<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        scope: DeclRef,
        name: Name<'a>,
        mode: Mode,
    ) -> Option<Value<'a>> {
        let found = relative(ev, scope, name).or_else(|| item_of(ev, scope, name, mode));
        let found = found.or_else(|| if mode == Mode::Type { crate_named(ev, name, scope.file) } else { None });
        let is_in_every_module = !name.text().starts_with(char::is_lowercase) || mode == Mode::Type;
        let found =
            found.or_else(|| item_of(ev, ev.project.prelude().root(), name, mode).filter(|_| is_in_every_module));
        // Before the 2018 edition, an import starts at the crate's root.
        let found = found.or_else(|| {
            let root = Some(crate_root(ev, scope)).filter(|&root| root != scope && mode == Mode::Type)?;
            item_of(ev, root, name, mode).filter(|found| matches!(found.ty, Ty::Module(_)))
        });
        Some(found.unwrap_or(Ty::library(name, mode).into()))
    }

    fn member_of_space<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        _: Space,
        name: Name<'a>,
        mode: Mode,
        from: FileId,
    ) -> Value<'a> {
        crate_named(ev, name, from).unwrap_or(Ty::library(name, mode).into())
    }

    fn member_of_module<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: &'a Module<'a>,
        name: Name<'a>,
        mode: Mode,
        _: FileId,
    ) -> Value<'a> {
        let Some(scope) = module.decl() else { return Ty::Unknown.into() };
        let missing = match ev.project.is_prelude(scope.file) {
            // The prelude has all of the standard library's modules in one.
            true if mode == Mode::Type && name.text().starts_with(char::is_lowercase) => {
                return Ty::Module(module).into();
            }
            true => Ty::library(name, mode),
            false => Ty::Unknown,
        };
        relative(ev, scope, name).or_else(|| item_of(ev, scope, name, mode)).unwrap_or(missing.into())
    }

    fn member<'a>(&self, ev: &mut Evaluator<'a>, object: Ty<'a>, name: Name<'a>, mode: Mode) -> Option<Value<'a>> {
        methods::member(ev, object, name, mode)
    }

    fn as_implementor<'a>(&self, ev: &mut Evaluator<'a>, ty: Ty<'a>, interface: DeclRef) -> Option<Ty<'a>> {
        methods::as_implementor(ev, ty, interface)
    }

    fn module<'a>(&self, ev: &mut Evaluator<'a>, from: FileId, path: &'a str, style: u32) -> Ty<'a> {
        Ty::Module(ev.arena.alloc(Module::new("", file_of_module(ev, from, path, style))))
    }

    /// A name that ends in `!` is a macro's: the nearest of the project's, else a library's.
    fn builtin<'a>(&self, ev: &mut Evaluator<'a>, name: Name<'a>) -> Value<'a> {
        let Some(name) = name.text().strip_suffix('!') else {
            return item_of(ev, ev.project.prelude().root(), name, Mode::Type).unwrap_or(Ty::LIBRARY.into());
        };
        let mut macros = ev.project.exported(Shelf::Macros, Name::new(name));
        let home = ev.project.home;
        let is_reachable = |ev: &mut Evaluator<'a>, it: DeclRef| {
            let around = module_around(ev, it);
            ev.project.decl(it).is(Flags::DECORATED) || crate_root(ev, around) == crate_root(ev, home.root())
        };
        macros.retain(|&mut it| is_reachable(ev, it));
        ev.project.keep_nearest(&mut macros, home);
        Value { ty: Ty::LIBRARY, decl: macros.first().copied() }
    }

    /// Namesakes are twins under `cfg`, unless they implement different traits or are for different types.
    fn is_same_function(&self, ev: &mut Evaluator<'_>, first: DeclRef, second: DeclRef) -> bool {
        let block = |ev: &mut Evaluator<'_>, function| {
            ev.project.parent(function).filter(|&it| ev.project.decl(it).kind().is_class())
        };
        match (block(ev, first), block(ev, second)) {
            (Some(one), Some(other)) if one != other => {
                ev.project.decl(one).kind() == DeclKind::Class
                    && ev.bases(one) == ev.bases(other)
                    && ev.home_of(one) == ev.home_of(other)
            }
            _ => true,
        }
    }

    fn fit<'a>(&self, _: &mut Evaluator<'a>, argument: Argument<'a>, parameter: Parameter<'a>) -> Fit {
        match methods::may_match(parameter.ty, argument.ty) {
            true if argument.ty.class().is_some() && argument.ty.class() == parameter.ty.class() => Fit::EXACT,
            true => Fit::Maybe,
            false => Fit::No,
        }
    }

    fn operator<'a>(&self, ev: &mut Evaluator<'a>, method: Name<'a>, left: Ty<'a>, right: Ty<'a>) -> Ty<'a> {
        ev.call_method(left, method, &[right]).unwrap_or(left)
    }

    fn qualifier_of_file(&self, path: &str) -> String {
        let module = path.trim_end_matches(".rs");
        let module = module.rsplit_once("src/").map_or(module, |(_, below)| below);
        module
            .split('/')
            .filter(|part| !matches!(*part, "mod" | "lib" | "main"))
            .flat_map(|part| [part, "::"])
            .collect()
    }
}
