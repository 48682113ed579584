//! The policy of a project that may have both Kotlin and Java. Each name is sought by the rules of its own file.

use super::{
    conversions, from_java, is_kotlin, members,
    scopes::{self, KOTLIN},
};
use crate::{
    facts::{DeclKind, Flags, Name, Protocol, Shelf, Space},
    languages::java::{self, Java, declared_in},
    link::{Argument, Evaluator, Fit, Mode, Parameter, Policy, Rules, Traits, Ty, Value},
    project::{DeclRef, Decls, Family, FileId},
};

/// Arguments are matched by the rules of the file that is being linked.
pub(in crate::languages) struct Jvm(&'static Rules);

pub(in crate::languages) static FOR_JAVA: Jvm =
    Jvm(&Rules { traits: java::RULES.traits.union(Traits::LAMBDA_RECEIVERS), ..java::RULES });

pub(super) static FOR_KOTLIN: Jvm = Jvm(&Rules {
    traits: java::RULES
        .traits
        .union(Traits::LAMBDA_RECEIVERS)
        .union(Traits::SELF_CONTAINED_LIBRARIES)
        .union(Traits::PLAIN_BEFORE_GENERIC)
        .difference(Traits::VARIADIC_ARRAYS),
    array_class: Some(Name::constant("ArrayOf")),
    call_method: Some(Name::constant("invoke")),
    protocols: &[
        (Protocol::Iterate, &[Name::constant("iterator"), Name::constant("next")]),
        (Protocol::Iterate, &[Name::constant("entrySet"), Name::constant("iterator"), Name::constant("next")]),
    ],
    ..java::RULES
});

/// The `expect` declaration that `decl` is an `actual` one of.
fn expected(ev: &mut Evaluator<'_>, decl: DeclRef) -> Option<DeclRef> {
    let row = ev.project.decl(decl);
    let name = ev.project.facts(decl.file).lookup_name(row);
    let mut namesakes = match ev.class_of(decl) {
        Some(class) => expected(ev, class).map(|class| ev.project.members(class, name))?,
        None => {
            let mut all = ev.project.exported(Shelf::Space(ev.project.facts(decl.file).space_of(decl.id)), name);
            all.retain(|&mut other| ev.project.decl(other).is(Flags::EXPECTED));
            all
        }
    };
    let parameters = |ev: &mut Evaluator<'_>, decl: DeclRef| {
        let (row, facts) = (ev.project.decl(decl), ev.project.facts(decl.file));
        (row.kind().is_class(), row.is(Flags::PROPERTY | Flags::VIRTUAL), Name::new(facts.text(row).parameters).hash)
    };
    namesakes.retain(|&mut other| other != decl && parameters(ev, other) == parameters(ev, decl));
    ev.project.keep_nearest(&mut namesakes, decl.file);
    namesakes.first().copied().filter(|_| row.is(Flags::ACTUAL))
}

impl Policy for Jvm {
    fn rules(&self) -> &'static Rules {
        self.0
    }

    fn lookup<'a>(&self, ev: &mut Evaluator<'a>, scope: DeclRef, name: Name<'a>, mode: Mode) -> Option<Value<'a>> {
        if is_kotlin(ev, scope.file) {
            return Some(scopes::lookup(ev, scope, name, mode));
        }
        (mode == Mode::Call).then(|| from_java::inherited_accessor(ev, scope, name))?
    }

    fn lookup_outside_types<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        scope: DeclRef,
        name: Name<'a>,
        mode: Mode,
    ) -> Option<Value<'a>> {
        let found = Java.lookup_outside_types(ev, scope, name, mode)?;
        let is_facade = matches!(found.ty, Ty::Library(..)) && mode != Mode::Call && name.text().ends_with("Kt");
        Some(if is_facade { Ty::Namespace(ev.project.facts(scope.file).space_of(scope.id)).into() } else { found })
    }

    /// For Java, a class whose name ends in `Kt` has the top-level functions of its package.
    fn member_of_space<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        space: Space,
        name: Name<'a>,
        mode: Mode,
        from: FileId,
    ) -> Value<'a> {
        let is_kotlin = is_kotlin(ev, from);
        let declared = match mode {
            Mode::Call if !is_kotlin => from_java::in_facade(ev, space, name, from),
            // An import may name any kind of declaration.
            Mode::Call => {
                declared_in(ev, space, name, from).first().map(|&decl| Value { ty: Ty::Unknown, decl: Some(decl) })
            }
            Mode::Value => {
                let mut decls = declared_in(ev, space, name, from);
                decls.retain(|&mut decl| ev.project.decl(decl).kind() == DeclKind::Variable);
                ev.meaning(&decls, Ty::Unknown, Ty::Unknown, mode)
            }
            _ => None,
        };
        match declared.unwrap_or_else(|| Java.member_of_space(ev, space, name, mode, from)) {
            Value { ty: Ty::Library(..), .. } if !is_kotlin && mode != Mode::Call && name.text().ends_with("Kt") => {
                Ty::Namespace(space).into()
            }
            found => found,
        }
    }

    fn member<'a>(&self, ev: &mut Evaluator<'a>, object: Ty<'a>, name: Name<'a>, mode: Mode) -> Option<Value<'a>> {
        let class = if let Ty::Type(ty) = object { ty.class() } else { object.class() }?;
        (is_kotlin(ev, class.file) && !is_kotlin(ev, ev.project.home))
            .then(|| from_java::member(ev, object, class, name, mode))?
    }

    fn undeclared_member<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        instance: Ty<'a>,
        name: Name<'a>,
        mode: Mode,
    ) -> Option<Value<'a>> {
        (mode == Mode::Call).then(|| from_java::in_instance(ev, instance, name))?
    }

    fn extended_member<'a>(
        &self,
        ev: &mut Evaluator<'a>,
        object: Ty<'a>,
        name: Name<'a>,
        mode: Mode,
        scope: DeclRef,
    ) -> Value<'a> {
        members::extended_member(ev, object, name, mode, scope)
    }

    fn setter<'a>(&self, ev: &mut Evaluator<'a>, read: Value<'a>) -> Option<DeclRef> {
        members::setter(ev, read)
    }

    fn may_override(&self, ev: &mut Evaluator<'_>, method: DeclRef, other: DeclRef) -> bool {
        let [row, other] = [method, other].map(|decl| ev.project.decl(decl));
        let is_property = Flags::PROPERTY | Flags::VIRTUAL;
        row.is(is_property) == other.is(is_property) && (row.is(Flags::OVERRIDING) || !is_kotlin(ev, method.file))
    }

    fn implemented(&self, ev: &mut Evaluator<'_>, function: DeclRef) -> Decls {
        ev.project.decl(function).is(Flags::ACTUAL).then(|| expected(ev, function)).flatten().into_iter().collect()
    }

    fn builtin<'a>(&self, ev: &mut Evaluator<'a>, name: Name<'a>) -> Value<'a> {
        let found = Java.builtin(ev, name);
        if found.decl.is_some() {
            return found;
        }
        let decls = ev.project.in_prelude_of(Family::Kotlin, Shelf::Space(KOTLIN), name);
        ev.meaning(&decls, Ty::Unknown, Ty::Unknown, Mode::Type).unwrap_or(found)
    }

    fn is_same_function(&self, ev: &mut Evaluator<'_>, first: DeclRef, second: DeclRef) -> bool {
        Java.is_same_function(ev, first, second)
    }

    fn fit<'a>(&self, ev: &mut Evaluator<'a>, argument: Argument<'a>, parameter: Parameter<'a>) -> Fit {
        match is_kotlin(ev, ev.project.home) {
            true => conversions::fit(ev, argument, parameter.ty),
            false => Java.fit(ev, argument, parameter),
        }
    }

    fn receiver_fit<'a>(&self, ev: &mut Evaluator<'a>, receiver: Argument<'a>, parameter: Parameter<'a>) -> Fit {
        conversions::receiver_fit(ev, receiver, parameter)
    }

    /// Java's operators are signs, and Kotlin's the names of functions.
    fn operator<'a>(&self, ev: &mut Evaluator<'a>, operator: Name<'a>, left: Ty<'a>, right: Ty<'a>) -> Ty<'a> {
        match operator.text().starts_with(char::is_alphabetic) {
            true => conversions::operator(ev, operator, left, right),
            false => Java.operator(ev, operator, left, right),
        }
    }

    /// What `componentN` gives, or what a data class or an entry of a map is made of.
    fn part<'a>(&self, ev: &mut Evaluator<'a>, ty: Ty<'a>, position: usize) -> Option<Ty<'a>> {
        let class = ty.class()?;
        let component = Name::new(ev.arena.alloc_str(&format!("component{}", position + 1)));
        ev.call_method(ty, component, &[]).or_else(|| {
            if !is_kotlin(ev, class.file) {
                return ty.parts().get(position).copied().filter(|_| ev.project.name(class).text() == "Entry");
            }
            let &primary = ev.project.members(class, Name::CONSTRUCTOR).first()?;
            let part = ev.parameters(primary).get(position)?.ty;
            Some(ev.as_member_of(part, ty, ty))
        })
    }

    fn boxed<'a>(&self, ev: &mut Evaluator<'a>, ty: Ty<'a>) -> Ty<'a> {
        Java.boxed(ev, ty)
    }
}
