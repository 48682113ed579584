//! The rules of TypeScript and JavaScript for modules and members.

use super::{
    EXPORTS,
    modules::{REQUIRED, WHOLE},
    narrowing::WITH_TAG,
    resolver,
};
use crate::{
    facts::{DeclKind, Flags, Name, Protocol, Space},
    languages::Language,
    link::{Evaluator, Mode, Module, Policy, Rules, Traits, Ty, Value},
    project::{DeclRef, FileId},
};

pub(super) struct Script;

const DEFAULT: Name<'static> = Name::constant("default");

static RULES: Rules = Rules {
    traits: Traits::FILE_MODULES
        .union(Traits::SELF_TYPES)
        .union(Traits::OVERRIDES_BY_NAME)
        .union(Traits::INHERITED_CONSTRUCTORS)
        .union(Traits::ASSIGNED_FIELDS),
    call_method: Some(Name::constant("()")),
    index_method: Some(Name::constant("[]")),
    protocols: &[(Protocol::Iterate, &[Name::constant("_element")]), (Protocol::Await, &[Name::constant("_awaited")])],
    max_alternatives: 32,
    ..Rules::PLAIN
};

fn declared_in<'a>(ev: &mut Evaluator<'a>, scope: DeclRef, name: Name<'a>, mode: Mode) -> Option<Value<'a>> {
    let decls = ev.project.members(scope, name);
    // A constant may hold a class, and be extended.
    let as_value = |ev: &mut Evaluator<'a>| {
        ev.meaning(&decls, Ty::Unknown, Ty::Unknown, Mode::Value).filter(|_| mode == Mode::Type)
    };
    ev.meaning(&decls, Ty::Unknown, Ty::Unknown, mode)
        .or_else(|| as_value(ev).filter(|found| matches!(found.ty, Ty::Type(_) | Ty::Module(_))))
}

/// What `file` exports as `name`.
fn exported<'a>(ev: &mut Evaluator<'a>, file: FileId, name: Name<'a>, mode: Mode) -> Option<Value<'a>> {
    ev.in_space((Space::GLOBAL, name, mode, file), |ev| {
        let mut marked = ev.project.members(file.root(), name);
        marked.retain(|&mut decl| {
            ev.project.decl(decl).kind() != DeclKind::Import && !ev.project.decl(decl).is(Flags::RESTRICTED)
        });
        marked.extend(ev.project.members(file.decl(EXPORTS), name));
        ev.meaning(&marked, Ty::Unknown, Ty::Unknown, mode).or_else(|| {
            let everything = ev.project.members(file.decl(EXPORTS), Name::WILDCARD);
            let mut of_library = None;
            for export in everything.into_iter().filter(|_| name != DEFAULT && name != WHOLE) {
                let found = match ev.imported(export) {
                    Ty::Module(module) => module.file.and_then(|file| exported(ev, file, name, mode)),
                    _ => Some(Ty::library(name, mode).into()),
                };
                match found {
                    Some(Value { decl: None, ty }) if ty == Ty::library(name, mode) => of_library = found,
                    Some(_) => return found,
                    None => {}
                }
            }
            of_library
        })
    })
}

impl Policy for Script {
    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn takes_any_arguments(&self, ev: &Evaluator<'_>, function: DeclRef) -> bool {
        Language::of_code(ev.project.facts(function.file).language).name == "javascript"
    }

    fn lookup_outside_types<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        scope: DeclRef,
        name: Name<'a>,
        mode: Mode,
    ) -> Option<Value<'a>> {
        declared_in(ev, scope, name, mode)
    }

    fn lookup_missing<'a>(&self, ev: &mut Evaluator<'a>, scope: DeclRef, name: Name<'a>, mode: Mode) -> Value<'a> {
        match name.text() {
            "exports" => Ty::Module(ev.arena.alloc(Module::of(scope.file.root()))).into(),
            _ => declared_in(ev, ev.project.prelude().root(), name, mode).unwrap_or(Ty::library(name, mode).into()),
        }
    }

    fn member_of_module<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: &'a Module<'a>,
        name: Name<'a>,
        mode: Mode,
        from: FileId,
    ) -> Value<'a> {
        let Some(scope) = module.decl() else { return Ty::library(name, mode).into() };
        let found = if scope == scope.file.root() {
            exported(ev, scope.file, name, mode)
        } else {
            declared_in(ev, scope, name, mode)
        };
        let found = found.or_else(|| match exported(ev, scope.file, WHOLE, Mode::Value) {
            whole if name == DEFAULT => whole.or(Some(Ty::Module(module).into())),
            whole => ev.bounded(|ev| Some(ev.member(whole?.ty, name, mode, from)))?,
        });
        found.unwrap_or(Ty::Unknown.into())
    }

    fn called_module<'a>(&self, ev: &mut Evaluator<'a>, module: &'a Module<'a>) -> Ty<'a> {
        match module.file.and_then(|file| exported(ev, file, WHOLE, Mode::Value)).map(|whole| whole.ty) {
            // `module.exports = require('./other')`
            Some(Ty::Module(other)) if other != module => ev.bounded(|ev| self.called_module(ev, other)),
            whole => whole,
        }
        .unwrap_or(Ty::Unknown)
    }

    /// Keeps static members and those of instances apart, and makes `f.call(..)` a call of `f`.
    fn member<'a>(&self, ev: &mut Evaluator<'a>, object: Ty<'a>, name: Name<'a>, mode: Mode) -> Option<Value<'a>> {
        match (object, name.text()) {
            (Ty::Functions(functions), "call" | "apply") => {
                return Some(Value { ty: object, decl: functions.first().map(|it| it.decl) });
            }
            (Ty::Functions(_) | Ty::Lambda(_) | Ty::Signature(_), "bind") => {
                return Some(Ty::Signature(ev.parts(&[object])).into());
            }
            (Ty::Type(&instance), "prototype") => return Some(instance.into()),
            (Ty::Tuple(items), _) => {
                let array = ev.builtin_instance(const { Name::constant("Array") });
                return Some(ev.member(ev.with_parts(array, &[ev.union(items)]), name, mode, ev.project.home));
            }
            _ => {}
        }
        let (receiver, is_static) = if let Ty::Type(&ty) = object { (ty, true) } else { (object, false) };
        let instance = ev.upper_bound(receiver);
        let found = ev.member_of_class(instance, receiver, name, mode)?;
        let Ty::Functions(all @ [_, _, ..]) = found.ty else { return Some(found) };
        let fitting: Vec<_> =
            all.iter().copied().filter(|it| ev.project.decl(it.decl).is(Flags::STATIC) == is_static).collect();
        Some(fitting.first().map_or(found, |first| Value {
            decl: Some(first.decl),
            ty: Ty::Functions(ev.arena.alloc_slice_copy(&fitting)),
        }))
    }

    /// A member of a type with an index signature has that signature's type.
    fn undeclared_member<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        instance: Ty<'a>,
        _: Name<'a>,
        _: Mode,
    ) -> Option<Value<'a>> {
        let class = instance.class()?;
        let is_list = ev.project.is_prelude(class.file) && ev.project.name(class).text() != "Record";
        let indexed = ev.member_of_class(instance, instance, RULES.index_method?, Mode::Call).filter(|_| !is_list)?;
        Some(ev.signature(indexed.ty)?.last().copied()?.into())
    }

    fn module<'a>(&self, ev: &mut Evaluator<'a>, from: FileId, path: &'a str, style: u32) -> Ty<'a> {
        let Some(file) = resolver::resolve(&mut ev.project, from, path) else { return Ty::LIBRARY };
        let class = exported(ev, file, WHOLE, Mode::Value)
            .map(|whole| whole.ty)
            .filter(|whole| style == REQUIRED && matches!(whole, Ty::Type(_)));
        class.unwrap_or(Ty::Module(ev.arena.alloc(Module::of(file.root()))))
    }

    fn builtin<'a>(&self, ev: &mut Evaluator<'a>, name: Name<'a>) -> Value<'a> {
        declared_in(ev, ev.project.prelude().root(), name, Mode::Type).unwrap_or(Ty::LIBRARY.into())
    }

    /// The only operators are the tests of a union's tag.
    fn operator<'a>(&self, ev: &mut Evaluator<'a>, test: Name<'a>, left: Ty<'a>, _: Ty<'a>) -> Ty<'a> {
        let (Ty::Union(all), Some(tag)) = (ev.upper_bound(left), test.text().get(1..)) else { return left };
        let mut has_tag = |ty| {
            let instance = ev.upper_bound(ty);
            ev.member_of_class(instance, ty, Name::new(tag), Mode::Value).is_some()
        };
        let kept = Vec::from_iter(all.iter().copied().filter(|&ty| has_tag(ty) == test.text().starts_with(WITH_TAG)));
        if kept.is_empty() { left } else { ev.union(&kept) }
    }
}
