//! Go's rules for packages and methods.

use super::{
    interfaces,
    packages::{self, UNNAMED, in_package, package_name},
};
use crate::{
    facts::{DeclKind, Expr, Name, Protocol, Shelf, Space},
    link::{Evaluator, Mode, Module, Policy, Rules, Traits, Ty, Value},
    project::{DeclRef, Decls, FileId},
};

pub(super) struct Go;

const BUILTIN: Space = Space::GLOBAL.child(Name::constant("builtin"));

static RULES: Rules = Rules {
    traits: Traits::EMBEDDING
        .union(Traits::OVERRIDES_BY_NAME)
        .union(Traits::IMPORTED_FOLDERS)
        .union(Traits::SPREAD_RESULTS)
        .union(Traits::EXPLICIT_RECEIVERS),
    index_method: Some(Name::constant("_value")),
    protocols: &[(Protocol::Iterate, &[Name::constant("_value")]), (Protocol::Keys, &[Name::constant("_key")])],
    ..Rules::PLAIN
};

/// What the package of the file `member` declares as `name`.
fn declared_in<'a>(ev: &mut Evaluator<'a>, member: FileId, name: Name<'a>, from: FileId) -> Option<Value<'a>> {
    let package = Space::GLOBAL.child(package_name(ev, member));
    let namesakes = ev.project.exported(Shelf::Space(package), name);
    let decls = in_package(ev, namesakes, member, from);
    ev.meaning(&decls, Ty::Unknown, Ty::Unknown, Mode::Value)
}

fn described<'a>(ev: &mut Evaluator<'a>, package: Space, name: Name<'a>) -> Option<Value<'a>> {
    let decls = ev.project.in_prelude(Shelf::Space(package), name);
    ev.meaning(&decls, Ty::Unknown, Ty::Unknown, Mode::Value)
}

/// The package that `file` imports with no name of its own, and that is called `name`.
fn unnamed_import<'a>(ev: &mut Evaluator<'a>, file: FileId, name: Name<'a>) -> Option<Value<'a>> {
    ev.project.members(file.root(), UNNAMED).into_iter().find_map(|import| {
        let (module, facts) = (ev.imported(import), ev.project.facts(file));
        let is_named = match (module, facts.expr(ev.project.decl(import).value)) {
            (Ty::Module(Module { file: Some(member), .. }), _) => package_name(ev, *member) == name,
            (_, Expr::Module(path, _)) => facts.name(path).text().rsplit('/').next() == Some(name.text()),
            _ => false,
        };
        is_named.then(|| module.into())
    })
}

impl Policy for Go {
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
        let file = scope.file;
        if ev.project.is_prelude(file) {
            return described(ev, ev.project.facts(file).space_of(scope.id), name)
                .or_else(|| described(ev, BUILTIN, name));
        }
        let imports = ev.project.members(file.root(), name);
        let found =
            ev.meaning(&imports, Ty::Unknown, Ty::Unknown, Mode::Value).or_else(|| declared_in(ev, file, name, file));
        let found =
            found.or_else(|| described(ev, BUILTIN, name)).or_else(|| unnamed_import(ev, file, name)).or_else(|| {
                ev.project.members(file.root(), Name::WILDCARD).into_iter().find_map(|import| {
                    let package = ev.imported(import);
                    Some(ev.member(package, name, mode, file)).filter(|found| found.decl.is_some())
                })
            });
        Some(found.unwrap_or(Ty::library(name, mode).into()))
    }

    fn member_of_space<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        space: Space,
        name: Name<'a>,
        mode: Mode,
        _: FileId,
    ) -> Value<'a> {
        described(ev, space, name).unwrap_or(Ty::library(name, mode).into())
    }

    fn member_of_module<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: &'a Module<'a>,
        name: Name<'a>,
        _: Mode,
        from: FileId,
    ) -> Value<'a> {
        module.file.and_then(|member| declared_in(ev, member, name, from)).unwrap_or(Ty::Unknown.into())
    }

    /// The prelude has each standard package that it describes under that package's name.
    fn module<'a>(&self, ev: &mut Evaluator<'a>, from: FileId, path: &'a str, _: u32) -> Ty<'a> {
        let name = Name::new(if path.contains('.') { "" } else { path.rsplit('/').next().unwrap_or(path) });
        packages::resolve(ev, from, path).unwrap_or(Ty::Namespace(Space::GLOBAL.child(name)))
    }

    fn builtin<'a>(&self, ev: &mut Evaluator<'a>, name: Name<'a>) -> Value<'a> {
        self.member_of_space(ev, BUILTIN, name, Mode::Type, ev.project.home)
    }

    /// Methods go by their type's name, so that a type's twins for different systems share them.
    fn own_members(&self, ev: &mut Evaluator<'_>, class: DeclRef, name: Name<'_>) -> Decls {
        let (fields, row) = (ev.project.members(class, name), ev.project.decl(class));
        if !fields.is_empty() || !matches!(row.kind(), DeclKind::Struct | DeclKind::Class) {
            return fields;
        }
        let shelf = Shelf::OutOfLine(ev.project.name(class).hash);
        if ev.project.is_prelude(class.file) {
            return ev.project.in_prelude(shelf, name);
        }
        let (namesakes, package) = (ev.project.exported(shelf, name), package_name(ev, class.file));
        let mut methods = in_package(ev, namesakes, class.file, ev.project.home);
        methods.retain(|method| package_name(ev, method.file) == package);
        methods
    }

    /// `type A B` has the fields of `B`, and its methods if that is an interface.
    fn undeclared_member<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        instance: Ty<'a>,
        name: Name<'a>,
        mode: Mode,
    ) -> Option<Value<'a>> {
        let underlying = Some(ev.underlying(instance)).filter(|&underlying| underlying != instance)?;
        ev.bounded(|ev| ev.member(underlying, name, mode, ev.project.home))
    }

    fn implicit_interfaces(&self, ev: &mut Evaluator<'_>, class: DeclRef) -> Decls {
        interfaces::satisfied(ev, class)
    }

    /// Both operands have the result's type, unless one is a constant.
    fn operator<'a>(&self, _: &mut Evaluator<'a>, _: Name<'a>, left: Ty<'a>, right: Ty<'a>) -> Ty<'a> {
        if matches!(left, Ty::Primitive(_) | Ty::Unknown) { right } else { left }
    }

    /// `value, ok := ..`
    fn part<'a>(&self, _: &mut Evaluator<'a>, ty: Ty<'a>, position: usize) -> Option<Ty<'a>> {
        Some(if position == 0 || ty == Ty::Unknown { ty } else { Ty::LIBRARY })
    }
}
