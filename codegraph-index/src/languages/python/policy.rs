//! Python's rules for modules, special forms and calls.

use super::{exports, mixins, modules};
use crate::{
    facts::{Flags, Name, Primitive, Protocol, Space},
    link::{Evaluator, Mode, Module, Overloading, Policy, Rules, Traits, Ty, Value},
    project::{DeclRef, FileId},
};

pub(super) struct Python;

const TUPLE: Name<'static> = Name::constant("tuple");

static RULES: Rules = Rules {
    overloading: Overloading::FirstSignature,
    traits: Traits::SELF_TYPES
        .union(Traits::OVERRIDES_BY_NAME)
        .union(Traits::TYPES_ARE_VALUES)
        .union(Traits::FREE_TYPE_VARIABLES)
        .union(Traits::INHERITED_CONSTRUCTORS)
        .union(Traits::ASSIGNED_FIELDS)
        .union(Traits::INDEXED_TUPLES)
        .union(Traits::WRAPPING_DECORATORS),
    root_class: Some(Name::constant("object")),
    call_method: Some(Name::constant("__call__")),
    index_method: Some(Name::constant("__getitem__")),
    protocols: &[
        (Protocol::Iterate, &[Name::constant("__iter__"), Name::constant("__next__")]),
        (Protocol::Iterate, &[Name::constant("__aiter__"), Name::constant("__anext__")]),
        (Protocol::Enter, &[Name::constant("__enter__")]),
        (Protocol::Enter, &[Name::constant("__aenter__")]),
        (Protocol::Await, &[Name::constant("__awaited__")]),
    ],
    ..Rules::PLAIN
};

/// What the module `file` itself defines or imports as `name`.
fn global<'a>(ev: &mut Evaluator<'a>, file: FileId, name: Name<'a>) -> Option<Value<'a>> {
    ev.in_space((Space::GLOBAL, name, Mode::Value, file), |ev| {
        let decls = ev.project.members(file.root(), name);
        ev.meaning(&decls, Ty::Unknown, Ty::Unknown, Mode::Value).or_else(|| {
            let imports = ev.project.members(file.root(), Name::WILDCARD);
            imports.into_iter().rev().find_map(|import| {
                let Ty::Module(module) = ev.imported(import) else { return None };
                match exports::is_listed(ev, module.file?, name) {
                    Some(true) => global(ev, module.file?, name)
                        .or_else(|| modules::submodule(ev, module, name.text()).map(|found| Ty::Module(found).into())),
                    None if !name.text().starts_with('_') => global(ev, module.file?, name),
                    _ => None,
                }
            })
        })
    })
}

impl Policy for Python {
    fn rules(&self) -> &'static Rules {
        &RULES
    }

    fn lookup_outside_types<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        scope: DeclRef,
        name: Name<'a>,
        _: Mode,
    ) -> Option<Value<'a>> {
        global(ev, scope.file, name).or_else(|| global(ev, ev.project.prelude(), name))
    }

    fn member_of_module<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        module: &'a Module<'a>,
        name: Name<'a>,
        _: Mode,
        from: FileId,
    ) -> Value<'a> {
        if let Some(prelude) = module.file.filter(|&file| ev.project.is_prelude(file)) {
            return global(ev, prelude, name)
                .unwrap_or(if name.text() == "abc" { Ty::Module(module) } else { Ty::LIBRARY }.into());
        }
        // A package's `from . import name` would otherwise find only itself.
        let own = module.file.filter(|&file| file != from).and_then(|file| global(ev, file, name));
        let submodule =
            |ev: &mut Evaluator<'a>| modules::submodule(ev, module, name.text()).map(|found| Ty::Module(found).into());
        let found = own.filter(|own| own.decl.is_some() || own.ty != Ty::Unknown).or_else(|| submodule(ev));
        found.or_else(|| global(ev, module.file?, name)).unwrap_or(Ty::Unknown.into())
    }

    fn module<'a>(&self, ev: &mut Evaluator<'a>, from: FileId, path: &'a str, dots: u32) -> Ty<'a> {
        modules::resolve(ev, from, path, dots)
    }

    fn sibling_overrides(&self, ev: &mut Evaluator<'_>, class: DeclRef) -> Vec<(DeclRef, DeclRef)> {
        mixins::sibling_overrides(ev, class)
    }

    fn builtin<'a>(&self, ev: &mut Evaluator<'a>, name: Name<'a>) -> Value<'a> {
        global(ev, ev.project.prelude(), name).unwrap_or(Ty::LIBRARY.into())
    }

    fn operator<'a>(&self, ev: &mut Evaluator<'a>, method: Name<'a>, left: Ty<'a>, right: Ty<'a>) -> Ty<'a> {
        match (left, right) {
            (Ty::Type(_), Ty::Type(_) | Ty::NULL) => {
                let members = [ev.values_of(left), ev.values_of(right)];
                ev.type_value(ev.union(&members))
            }
            (Ty::Primitive(_), Ty::Primitive(_)) => ev.arithmetic(left, right),
            (Ty::Library(..), _) => Ty::LIBRARY,
            _ => ev.map_union(left, |ev, left| ev.call_method(left, method, &[right]).unwrap_or(Ty::Unknown)),
        }
    }

    fn special_form<'a>(&self, ev: &mut Evaluator<'a>, generic: DeclRef, arguments: &[Ty<'a>]) -> Option<Ty<'a>> {
        if !ev.project.is_prelude(generic.file) {
            return None;
        }
        let first = arguments.first().copied().unwrap_or(Ty::Unknown);
        Some(match (ev.project.name(generic).text(), arguments) {
            ("Union" | "Optional", _) => ev.union(arguments),
            ("ClassVar" | "Final" | "Annotated" | "Required" | "NotRequired" | "InitVar", _) => first,
            ("type", _) => ev.type_value(first),
            ("Callable", &[_, result]) => {
                let parameters = first.parts().split_last().map_or(&[][..], |(_, parameters)| parameters);
                Ty::Signature(ev.parts(&[parameters, &[result]].concat()))
            }
            // `...` is written as void.
            ("tuple", [_, Ty::Primitive(Primitive::Void)]) => Ty::Instance(generic, ev.parts(&[first])),
            // The first argument is that of the class, and the rest are the items.
            ("tuple", _) => Ty::Instance(generic, ev.parts(&[&[ev.union(arguments)], arguments].concat())),
            _ => return None,
        })
    }

    fn part<'a>(&self, ev: &mut Evaluator<'a>, ty: Ty<'a>, position: usize) -> Option<Ty<'a>> {
        let instance = ev.upper_bound(ty);
        let (class, tuple) = (instance.class()?, ev.builtin_instance(TUPLE).class()?);
        let (_, view) = ev.as_ancestor(instance, tuple)?;
        if class == tuple || view.parts().len() > 1 {
            return view.parts().get(position + 1).copied();
        }
        // A named tuple's items are its annotated fields.
        let field = ev
            .project
            .children(class)
            .into_iter()
            .filter(|&field| ev.project.decl(field).is(Flags::EXPLICIT))
            .nth(position)?;
        Some(ev.declared(field, instance, ty, Mode::Value).ty)
    }

    fn boxed<'a>(&self, ev: &mut Evaluator<'a>, ty: Ty<'a>) -> Ty<'a> {
        match ty {
            Ty::Primitive(Primitive::Int) => ev.builtin_instance(const { Name::constant("int") }),
            Ty::Primitive(Primitive::Bool) => ev.builtin_instance(const { Name::constant("bool") }),
            Ty::Primitive(Primitive::Double) => ev.builtin_instance(const { Name::constant("float") }),
            _ => ty,
        }
    }

    fn is_public(&self, ev: &Evaluator<'_>, decl: DeclRef, _: Option<DeclRef>) -> bool {
        let facts = ev.project.facts(decl.file);
        let name = facts.name(facts.decl(decl.id).name).text();
        !name.starts_with('_') || name.ends_with("__")
    }

    fn qualifier_of_file(&self, path: &str) -> String {
        let module = path.rsplit_once('.').map_or(path, |(module, _)| module);
        let module = module
            .rsplit_once("src/")
            .filter(|(above, _)| above.is_empty() || above.ends_with('/'))
            .map_or(module, |(_, below)| below);
        module.split('/').filter(|&part| part != "__init__").flat_map(|part| [part, "."]).collect()
    }
}
