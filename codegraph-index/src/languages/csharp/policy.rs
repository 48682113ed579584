//! C#'s rules for members, extensions and overriding.

use smallvec::SmallVec;

use super::{
    conversions::{self, NULLABLE},
    members::IMPLEMENTED,
    namespaces,
    projects::project_of,
};
use crate::{
    facts::{DeclKind, Flags, Name, Primitive, Protocol, Space},
    link::{Argument, Callee, Evaluator, Fit, Mode, Overloading, Parameter, Policy, Rules, Traits, Ty, Value},
    project::{DeclRef, Decls, FileId},
};

pub(super) struct CSharp;

const CURRENT: Name<'static> = Name::constant("Current");

static RULES: Rules = Rules {
    overloading: Overloading::BestOfAll,
    traits: Traits::PARTIAL_TYPES
        .union(Traits::INNER_CLASSES)
        .union(Traits::SELF_CONTAINED_LIBRARIES)
        .union(Traits::UNINHERITED_PRIVATES)
        .union(Traits::VARIADIC_ARRAYS),
    root_class: Some(Name::constant("Object")),
    array_class: Some(Name::constant("Array").with_arity(1)),
    protocols: &[
        (Protocol::Iterate, &[Name::constant("GetEnumerator"), CURRENT]),
        (Protocol::Iterate, &[Name::constant("GetAsyncEnumerator"), CURRENT]),
        (Protocol::Await, &[Name::constant("GetAwaiter"), Name::constant("GetResult")]),
    ],
    ..Rules::PLAIN
};

/// The library's bases of the classes around `scope`, from which a bare name may come.
fn library_bases<'a>(ev: &mut Evaluator<'a>, mut scope: DeclRef) -> SmallVec<[Ty<'a>; 4]> {
    let mut bases = SmallVec::new();
    while let Some(parent) = ev.project.parent(scope).filter(|_| ev.project.decl(scope).kind().is_class()) {
        bases.extend(ev.lineage(scope).iter().copied().filter(|ancestor| ancestor.class().is_none()));
        scope = parent;
    }
    bases
}

impl Policy for CSharp {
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
        namespaces::lookup(ev, scope, name, mode)
            .filter(|found| mode != Mode::Call || !matches!(found.ty, Ty::Type(_) | Ty::Namespace(_)))
    }

    fn lookup_missing<'a>(&self, ev: &mut Evaluator<'a>, scope: DeclRef, name: Name<'a>, mode: Mode) -> Value<'a> {
        let bases = if matches!(mode, Mode::Value | Mode::Call) { library_bases(ev, scope) } else { SmallVec::new() };
        if bases.is_empty() {
            return self.member_of_space(ev, Space::GLOBAL, name, mode, scope.file);
        }
        let ty = if mode == Mode::Value { namespaces::library_type(ev, name) } else { None };
        ty.unwrap_or_else(|| ev.with_parts(Ty::LIBRARY, &bases).into())
    }

    fn member_of_space<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        space: Space,
        name: Name<'a>,
        mode: Mode,
        from: FileId,
    ) -> Value<'a> {
        if mode == Mode::Call {
            return Ty::LIBRARY.into();
        }
        let found = namespaces::member_of(ev, space, name, from).or_else(|| namespaces::library_type(ev, name));
        let library = Ty::library(name, Mode::Type);
        found.unwrap_or_else(|| if mode == Mode::Value { ev.type_value(library) } else { library }.into())
    }

    fn member<'a>(&self, ev: &mut Evaluator<'a>, object: Ty<'a>, name: Name<'a>, mode: Mode) -> Option<Value<'a>> {
        match object {
            Ty::Library(..) if mode == Mode::Type => namespaces::library_type(ev, name),
            Ty::Signature(_) if name.text() == "Invoke" => Some(object.into()),
            Ty::Tuple(items) if mode == Mode::Value => {
                let position = name.text().strip_prefix("Item").and_then(|number| number.parse::<usize>().ok());
                Some(
                    position
                        .and_then(|position| items.get(position.checked_sub(1)?).copied())
                        .unwrap_or(Ty::Unknown)
                        .into(),
                )
            }
            // With no constraint, a type parameter has the members of every object.
            Ty::Parameter(_) if ev.upper_bound(object) == Ty::Unknown => {
                let root = ev.root_class()?;
                Some(ev.member_of_class(root, object, name, mode).unwrap_or(Ty::LIBRARY.into()))
            }
            _ => None,
        }
    }

    fn extended_member<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        object: Ty<'a>,
        name: Name<'a>,
        mode: Mode,
        scope: DeclRef,
    ) -> Value<'a> {
        let found = ev.member(object, name, mode, scope.file);
        let mut callees: SmallVec<[Callee<'a>; 4]> = match found.ty {
            _ if matches!(object, Ty::Namespace(_) | Ty::Super(_)) => return found,
            Ty::Functions(members) if mode == Mode::Call => members.into(),
            // A call passes over a property that holds no delegate.
            Ty::Instance(..) | Ty::Array(_) if mode == Mode::Call => SmallVec::new(),
            Ty::Unknown | Ty::Library(..) if found.decl.is_none() => SmallVec::new(),
            _ => return found,
        };
        let (receiver, is_static) = if let Ty::Type(&ty) = object { (ty, true) } else { (object, false) };
        for extension in namespaces::extensions(ev, scope, name) {
            let row = ev.project.decl(extension.decl);
            if row.is(Flags::STATIC) != is_static || row.is(Flags::PROPERTY) == (mode == Mode::Call) {
                continue;
            }
            match ev.bind_extension(extension, receiver) {
                Some(property) if row.is(Flags::PROPERTY) => return ev.read_extension(property),
                bound => callees.extend(bound),
            }
        }
        ev.overloads(&callees).unwrap_or_else(|| ev.without_extension(found, object, name, mode))
    }

    /// A member that implements an interface explicitly is reached only through that.
    fn own_members(&self, ev: &mut Evaluator<'_>, class: DeclRef, name: Name<'_>) -> Decls {
        let mut members = ev.members_of_parts(class, name);
        members.retain(|&mut member| !ev.project.decl(member).is(Flags::EXPLICIT));
        members
    }

    fn parts(&self, ev: &mut Evaluator<'_>, class: DeclRef) -> Decls {
        let mut parts = ev.namesake_parts(class);
        if parts.len() > 1 {
            let project = project_of(ev, class.file);
            parts.retain(|part| project_of(ev, part.file) == project);
        }
        parts
    }

    fn may_override(&self, ev: &mut Evaluator<'_>, method: DeclRef, other: DeclRef) -> bool {
        let (row, Some(base)) = (ev.project.decl(method), ev.class_of(other)) else { return false };
        let implements = |ev: &mut Evaluator<'_>, method| {
            let named = ev.project.members(method, Name::constant(IMPLEMENTED));
            named.first().map(|&interface| ev.imported(interface)).and_then(|ty| ev.values_of(ty).class()) == Some(base)
        };
        if ev.project.decl(other).is(Flags::EXPLICIT) || ev.own_generics(method).len() != ev.own_generics(other).len() {
            return false;
        } else if row.is(Flags::EXPLICIT) {
            return implements(ev, method);
        } else if ev.project.decl(base).kind() != DeclKind::Interface {
            return row.is(Flags::OVERRIDING);
        }
        let (class, name) = (ev.class_of(method).unwrap_or(method), ev.project.name(method));
        let is_taken =
            |ev: &mut Evaluator<'_>, rival| implements(ev, rival) && ev.has_same_parameters(rival, method, Ty::Unknown);
        !row.is(Flags::RESTRICTED) && !ev.members_of_parts(class, name).into_iter().any(|rival| is_taken(ev, rival))
    }

    /// The library's own sources declare these too.
    fn builtin<'a>(&self, ev: &mut Evaluator<'a>, name: Name<'a>) -> Value<'a> {
        const SYSTEM: Space = Space::GLOBAL.child(Name::constant("System"));
        let found = ev.in_space((SYSTEM, name, Mode::Tag, ev.project.home), |ev| {
            namespaces::type_in(ev, SYSTEM, name, ev.project.home).or_else(|| namespaces::library_type(ev, name))
        });
        found.unwrap_or_else(|| Ty::library(name, Mode::Type).into())
    }

    /// The arms of an `#if` may each have one, and a partial method is written twice.
    fn is_same_function(&self, ev: &mut Evaluator<'_>, first: DeclRef, second: DeclRef) -> bool {
        let text = |ev: &mut Evaluator<'_>, decl: DeclRef| {
            let (row, generics) = (ev.project.decl(decl), ev.own_generics(decl).len());
            (ev.class_of(decl), generics, Name::new(ev.project.facts(decl.file).text(row).parameters).hash)
        };
        first == second || text(ev, first) == text(ev, second)
    }

    fn fit<'a>(&self, ev: &mut Evaluator<'a>, argument: Argument<'a>, parameter: Parameter<'a>) -> Fit {
        conversions::fit(ev, argument.ty, parameter)
    }

    fn operator<'a>(&self, ev: &mut Evaluator<'a>, operator: Name<'a>, left: Ty<'a>, right: Ty<'a>) -> Ty<'a> {
        conversions::operator(ev, operator, left, right)
    }

    fn special_form<'a>(&self, ev: &mut Evaluator<'a>, generic: DeclRef, arguments: &[Ty<'a>]) -> Option<Ty<'a>> {
        let (&[inner], name) = (arguments, ev.project.name(generic)) else { return None };
        // `T?` is `T` for all but structs, and a lambda becomes a tree as it becomes a delegate.
        let is_inner = name == NULLABLE && !conversions::is_value_type(ev, inner)
            || name == const { Name::constant("Expression").with_arity(1) } && matches!(inner, Ty::Signature(_));
        is_inner.then_some(inner)
    }

    /// What `Deconstruct` gives, or else what a record is made of.
    fn part<'a>(&self, ev: &mut Evaluator<'a>, ty: Ty<'a>, position: usize) -> Option<Ty<'a>> {
        let mut names = [Name::constant("Deconstruct"), Name::CONSTRUCTOR].into_iter();
        let Ty::Functions(&[function, ..]) = names.find_map(|name| ev.member_of_class(ty, ty, name, Mode::Call))?.ty
        else {
            return None;
        };
        let part = ev.parameters(function.decl).get(position)?.ty;
        Some(ev.as_member_of(if let Ty::Pointer(&out) = part { out } else { part }, function.owner, ty))
    }

    fn boxed<'a>(&self, ev: &mut Evaluator<'a>, ty: Ty<'a>) -> Ty<'a> {
        if ty == Ty::Primitive(Primitive::Int) { ev.builtin_instance(const { Name::constant("Int32") }) } else { ty }
    }
}
