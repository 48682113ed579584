//! Java's rules for packages, imports and conversions.

use super::{expressions::ANY_ARITY, packages::class_in};
use crate::{
    facts::{DeclKind, Expr, Flags, Name, Primitive, Protocol, Space},
    link::{Argument, Evaluator, Fit, Mode, Overloading, Parameter, Policy, Rules, Traits, Ty, Value},
    project::{DeclRef, FileId},
};

pub(in crate::languages) struct Java;

pub(in crate::languages) const JAVA_LANG: Space =
    Space::GLOBAL.child(Name::constant("java")).child(Name::constant("lang"));
const STRING: Name<'static> = Name::constant("String");

const BOXES: [(Primitive, Name<'static>); 8] = [
    (Primitive::Bool, Name::constant("Boolean")),
    (Primitive::Byte, Name::constant("Byte")),
    (Primitive::Char, Name::constant("Character")),
    (Primitive::Short, Name::constant("Short")),
    (Primitive::Int, Name::constant("Integer")),
    (Primitive::Long, Name::constant("Long")),
    (Primitive::Float, Name::constant("Float")),
    (Primitive::Double, Name::constant("Double")),
];

pub(in crate::languages) const RULES: Rules = Rules {
    overloading: Overloading::BestOfAll,
    traits: Traits::METHODS_APART
        .union(Traits::ERASED_GENERICS)
        .union(Traits::INNER_CLASSES)
        .union(Traits::UNINHERITED_PRIVATES)
        .union(Traits::FUNCTIONAL_INTERFACES)
        .union(Traits::VARIADIC_ARRAYS),
    root_class: Some(Name::constant("Object")),
    protocols: &[(Protocol::Iterate, &[Name::constant("iterator"), Name::constant("next")])],
    ..Rules::PLAIN
};

/// What the file's `import a.b.*` and `import static a.B.*` lines bring as `name`.
fn imported_on_demand<'a>(ev: &mut Evaluator<'a>, file: FileId, name: Name<'a>, mode: Mode) -> Option<Value<'a>> {
    ev.project.members(file.root(), Name::WILDCARD).into_iter().find_map(|import| match ev.imported(import) {
        Ty::Namespace(package) if mode != Mode::Call => class_in(ev, package, name, file),
        Ty::Type(&class) => ev.member_of_class(class, class, name, mode),
        _ => None,
    })
}

impl Policy for Java {
    fn rules(&self) -> &'static Rules {
        &RULES
    }

    /// A package does not see into the one above it, so the innermost scope settles all.
    fn lookup_outside_types<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        scope: DeclRef,
        name: Name<'a>,
        mode: Mode,
    ) -> Option<Value<'a>> {
        let (file, package) = (scope.file, ev.project.facts(scope.file).space_of(scope.id));
        let imports = ev.project.members(file.root(), name);
        let found = ev.meaning(&imports, Ty::Unknown, Ty::Unknown, mode);
        let found = found.or_else(|| class_in(ev, package, name, file).filter(|_| mode != Mode::Call));
        let found = found.or_else(|| imported_on_demand(ev, file, name, mode));
        let found = found.or_else(|| class_in(ev, JAVA_LANG, name, file).filter(|_| mode != Mode::Call));
        Some(found.unwrap_or_else(|| self.member_of_space(ev, Space::GLOBAL, name, mode, file)))
    }

    fn member_of_space<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        space: Space,
        name: Name<'a>,
        mode: Mode,
        from: FileId,
    ) -> Value<'a> {
        let class = if mode == Mode::Call { None } else { class_in(ev, space, name, from) };
        class.unwrap_or_else(|| {
            // Packages are not declared anywhere. By convention only theirs are dotted names in lower case.
            let may_be_package = mode != Mode::Call && !name.text().starts_with(char::is_uppercase);
            if may_be_package { Ty::Namespace(space.child(name)) } else { Ty::library(name, mode) }.into()
        })
    }

    fn builtin<'a>(&self, ev: &mut Evaluator<'a>, name: Name<'a>) -> Value<'a> {
        self.member_of_space(ev, JAVA_LANG, name, Mode::Type, ev.project.home)
    }

    fn is_same_function(&self, ev: &mut Evaluator<'_>, first: DeclRef, second: DeclRef) -> bool {
        let are_abstract = [first, second].into_iter().all(|method| ev.project.decl(method).is(Flags::ABSTRACT));
        first == second || are_abstract && ev.has_same_parameters(first, second, Ty::Unknown)
    }

    fn fit<'a>(&self, ev: &mut Evaluator<'a>, argument: Argument<'a>, parameter: Parameter<'a>) -> Fit {
        match (argument.ty, parameter.ty) {
            (given, wanted) if given == wanted && !given.is_opaque() => Fit::EXACT,
            (Ty::Unknown | Ty::Namespace(_), _) | (_, Ty::Unknown) => Fit::Maybe,
            (Ty::NULL, Ty::Primitive(_)) => Fit::No,
            (Ty::NULL, _) => Fit::Direct(1),
            (Ty::Primitive(given), Ty::Primitive(wanted)) => widening(given, wanted),
            (Ty::Library(0, _), Ty::Primitive(_)) => Fit::Maybe,
            (given, Ty::Primitive(wanted)) => {
                converted(unboxed(ev, given).map_or(Fit::No, |given| widening(given, wanted)))
            }
            (given @ Ty::Primitive(_), wanted) => {
                let boxed = self.boxed(ev, given);
                converted(subtyping(ev, boxed, wanted))
            }
            (given, wanted) => subtyping(ev, given, wanted),
        }
    }

    fn operator<'a>(&self, ev: &mut Evaluator<'a>, operator: Name<'a>, left: Ty<'a>, right: Ty<'a>) -> Ty<'a> {
        let string = ev.builtin_instance(STRING);
        let is_choice = operator == const { Name::constant("?") };
        match (unboxed(ev, left), unboxed(ev, right)) {
            _ if is_choice && (left == right || right == Ty::NULL) => left,
            _ if is_choice && left == Ty::NULL => right,
            _ if !is_choice && (left == string || right == string) => string,
            (Some(Primitive::Bool), _) | (_, Some(Primitive::Bool)) => Ty::Primitive(Primitive::Bool),
            (Some(left), Some(right)) => ev.arithmetic(Ty::Primitive(left), Ty::Primitive(right)),
            _ if !is_choice => Ty::Unknown,
            _ if left == Ty::Unknown || matches!(subtyping(ev, left, right), Fit::Direct(1..) | Fit::Loose(_)) => right,
            _ => left,
        }
    }

    fn boxed<'a>(&self, ev: &mut Evaluator<'a>, ty: Ty<'a>) -> Ty<'a> {
        BOXES
            .iter()
            .find(|(primitive, _)| ty == Ty::Primitive(*primitive))
            .map_or(ty, |&(_, name)| ev.builtin_instance(name))
    }
}

pub(in crate::languages) fn unboxed<'a>(ev: &mut Evaluator<'a>, ty: Ty<'a>) -> Option<Primitive> {
    if let Ty::Primitive(primitive) = ty {
        return Some(primitive).filter(|_| ty != Ty::NULL);
    }
    let name = ev.project.name(ty.class()?);
    BOXES.iter().find(|&&(_, it)| it == name && ev.builtin_instance(it) == ty).map(|&(primitive, _)| primitive)
}

fn converted(fit: Fit) -> Fit {
    match fit {
        Fit::Direct(distance) => Fit::Converted(distance),
        Fit::Loose(_) => Fit::Converted(u16::MAX),
        other => other,
    }
}

fn widening(given: Primitive, wanted: Primitive) -> Fit {
    let widens = given > Primitive::Bool
        && given < wanted
        && wanted != Primitive::Char
        && (given, wanted) != (Primitive::Char, Primitive::Short);
    if given == wanted || widens { Fit::Direct(wanted as u16 - given as u16) } else { Fit::No }
}

/// Whether a reference of type `given` is one of type `wanted`, once type arguments are erased.
pub(in crate::languages) fn subtyping<'a>(ev: &mut Evaluator<'a>, given: Ty<'a>, wanted: Ty<'a>) -> Fit {
    let is_ours = |ev: &Evaluator<'a>, class: DeclRef| !ev.project.is_prelude(class.file);
    match (given, wanted) {
        (Ty::Lambda(_) | Ty::Functions(_), _) => functional(ev, given, wanted),
        (Ty::Unknown, _) | (_, Ty::Unknown) => Fit::Maybe,
        _ if given == wanted => Fit::EXACT,
        (_, Ty::Parameter(parameter)) => match ev.as_ancestor(given, parameter) {
            Some((distance, _)) => Fit::Direct(distance as u16),
            // A method's type parameter takes whatever its bounds do; a class's is already fixed.
            None if ev.class_of(parameter).is_none() => {
                let root = ev.root_class();
                let bounds = ev
                    .bases(parameter)
                    .into_iter()
                    .filter(|bound| !matches!(bound, Ty::Parameter(_) | Ty::Array(_)))
                    .chain(root);
                let fits: Vec<_> = bounds.map(|bound| subtyping(ev, given, bound)).collect();
                if fits.contains(&Fit::No) { Fit::No } else { fits.first().copied().unwrap_or(Fit::Maybe) }
            }
            None if given.is_opaque() || Some(given) == ev.root_class() => Fit::Maybe,
            None => Fit::No,
        },
        (Ty::Library(0, _), Ty::Instance(class, _)) if is_ours(ev, class) => Fit::No,
        (Ty::Library(0, _), _) => Fit::Maybe,
        _ if Some(wanted) == ev.root_class() => Fit::Loose(0),
        (Ty::Array(Ty::Primitive(_)), Ty::Array(_)) | (Ty::Array(_), Ty::Array(Ty::Primitive(_))) => Fit::No,
        (Ty::Array(&given), Ty::Array(&wanted)) => match subtyping(ev, given, wanted) {
            Fit::Loose(_) => Fit::Direct(u16::MAX),
            fit => fit,
        },
        (Ty::Library(given, _), Ty::Library(wanted, _)) if given == wanted => Fit::EXACT,
        // The prelude marks the classes that nothing extends as private.
        (Ty::Library(..), Ty::Instance(class, _))
            if is_ours(ev, class) || ev.project.decl(class).is(Flags::PRIVATE) =>
        {
            Fit::No
        }
        (Ty::Library(..), Ty::Instance(..) | Ty::Library(..)) => Fit::Maybe,
        (Ty::Instance(..) | Ty::Parameter(_), Ty::Instance(..) | Ty::Library(..)) => ev.derivation(given, wanted),
        _ => Fit::No,
    }
}

/// Whether a lambda or method reference can implement `wanted`.
fn functional<'a>(ev: &mut Evaluator<'a>, given: Ty<'a>, wanted: Ty<'a>) -> Fit {
    let Some(arity) = ev.signature(wanted).map(|types| types.len().saturating_sub(1)) else {
        let is_class = wanted.class().is_some_and(|class| {
            ev.project.decl(class).kind() != DeclKind::Interface || !ev.has_unknown_members(class)
        });
        return if is_class || matches!(wanted, Ty::Array(_) | Ty::Parameter(_)) { Fit::No } else { Fit::Maybe };
    };
    let takes = match given {
        Ty::Lambda(at) => {
            matches!(ev.expr(at), Expr::Lambda(written, _) if written == ANY_ARITY || written as usize == arity)
        }
        Ty::Functions(methods) => {
            methods.iter().any(|it| ev.takes(it.decl, arity) || arity > 0 && ev.takes(it.decl, arity - 1))
        }
        _ => false,
    };
    if takes { Fit::Direct(1) } else { Fit::No }
}
