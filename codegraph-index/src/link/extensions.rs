//! Functions that are declared outside a type and called as its members, and lambdas that are given a receiver.

use super::{Argument, Callee, Evaluator, ExprRef, Fit, Mode, Parameter, Traits, Ty, Value};
use crate::facts::{Expr, ExprId, Name, Primitive, Shelf};

impl<'a> Evaluator<'a> {
    /// The extension `function` as a member of `receiver`, if that suits its first parameter.
    pub fn bind_extension(&mut self, function: Callee<'a>, receiver: Ty<'a>) -> Option<Callee<'a>> {
        let (name, is_ours) = (self.project.name(function.decl), !self.project.is_prelude(function.decl.file));
        let bound = Callee { receiver, is_bound: true, ..function };
        match self.receiver_fit(bound)?.1 {
            Fit::No => None,
            // A member comes before any extension, and a receiver of no known type may have one.
            _ if receiver == Ty::Unknown && self.has_method_named(name) => None,
            Fit::Maybe if is_ours && self.library_has(name) => None,
            fit => Some(Callee { is_guess: bound.is_guess || fit == Fit::Maybe, ..bound }),
        }
    }

    /// The type that a bound extension wants of its receiver, and how well the receiver suits it.
    pub(super) fn receiver_fit(&mut self, callee: Callee<'a>) -> Option<(Ty<'a>, Fit)> {
        let &first = self.parameters(callee.decl).first().filter(|_| callee.is_bound)?;
        let ty = self.as_member_of(first.ty, callee.owner, Ty::Unknown);
        Some((ty, self.policy.receiver_fit(self, Argument::of(callee.receiver), Parameter { ty, ..first })))
    }

    /// The one of the bound `extensions` whose receiver fits best.
    pub fn closest_extension(&mut self, extensions: &[Callee<'a>]) -> Option<Callee<'a>> {
        extensions.iter().copied().min_by_key(|&extension| self.receiver_fit(extension).map(|(_, fit)| fit))
    }

    /// The parameters that a call of `callee` writes arguments for.
    pub fn open_parameters(&mut self, callee: Callee<'a>) -> &'a [Parameter<'a>] {
        self.parameters(callee.decl).get(callee.is_bound.into()..).unwrap_or_default()
    }

    /// The value of an extension that is a property.
    pub fn read_extension(&mut self, property: Callee<'a>) -> Value<'a> {
        let written = self.project.decl(property.decl).value;
        let written = self.type_of(ExprRef::of(property.decl, written));
        Value { ty: self.instantiate(written, property, |_| Default::default()), decl: Some(property.decl) }
    }

    /// What `object` has as `name`, given that it is `found` among its members and that no known extension suits it.
    /// If no type of the project has such a method, a library's extension is all that is left.
    pub fn without_extension(&mut self, found: Value<'a>, object: Ty<'a>, name: Name<'a>, mode: Mode) -> Value<'a> {
        let is_missing = mode == Mode::Call && found.ty == Ty::Unknown && found.decl.is_none();
        let is_ours = |ev: &mut Self| {
            ev.has_method_named(name) || !ev.project.exported_up_to(0, Shelf::Extensions, name).is_empty()
        };
        if is_missing && !is_ours(self) { self.with_parts(Ty::LIBRARY, &[object]).into() } else { found }
    }

    /// Whether any type of the project has a method with this name.
    pub fn has_method_named(&mut self, name: Name<'_>) -> bool {
        !self.project.exported_up_to(0, Shelf::Methods, name).is_empty()
    }

    /// Whether the language's library is known to have a method or extension with this name.
    pub(super) fn library_has(&self, name: Name<'_>) -> bool {
        let has = |family, shelf| !self.project.in_prelude_of(family, shelf, name).is_empty();
        has(self.project.family.host(), Shelf::Methods) || has(self.project.family, Shelf::Extensions)
    }

    /// Whether a member that is reached on `object` can only be one that was sought, and so no namesake.
    pub(super) fn is_searched_whole(&mut self, object: ExprRef) -> bool {
        matches!(self.expr(object), Expr::Seen(..)) && {
            let ty = self.type_of(object);
            let class = self.values_of(ty).class().or_else(|| self.upper_bound(ty).class());
            class.is_some_and(|class| !self.lineage(class).contains(&Ty::Unknown))
        }
    }

    pub(super) fn lambda_parameter(&mut self, expected: Ty<'a>, position: usize) -> Ty<'a> {
        match self.lambda_inputs(expected) {
            Some((_, parameters)) => parameters.get(position).copied().unwrap_or(Ty::Unknown),
            None if expected == Ty::LIBRARY && self.rules.has(Traits::SELF_CONTAINED_LIBRARIES) => expected,
            None => Ty::Unknown,
        }
    }

    pub(super) fn lambda_receiver(&mut self, expected: Ty<'a>) -> Ty<'a> {
        self.lambda_inputs(expected)
            .map_or(Ty::NULL, |(receiver, _)| receiver.unwrap_or(Ty::Primitive(Primitive::Void)))
    }

    pub(super) fn sole_parameter(&mut self, expected: Ty<'a>, outer: ExprRef) -> Ty<'a> {
        match self.lambda_inputs(expected) {
            Some((_, [])) => self.type_of(outer),
            None if outer.id != ExprId::UNKNOWN => Ty::Unknown,
            _ => self.lambda_parameter(expected, 0),
        }
    }

    /// What a call of the name of `local` calls, where `declared` is what that name means without it.
    pub(super) fn invoked(&mut self, local: ExprRef, declared: ExprRef) -> Value<'a> {
        let ty = self.type_of(local);
        if matches!(ty, Ty::Signature(_) | Ty::Lambda(_) | Ty::Functions(_)) {
            return ty.into();
        }
        match self.eval(declared, Mode::Call) {
            found @ Value { ty: Ty::Functions(_) | Ty::Type(_), decl: Some(_) } => found,
            _ if ty == Ty::Unknown => self.with_parts(Ty::LIBRARY, &[ty]).into(),
            _ => ty.into(),
        }
    }

    /// The receiver, if any, and the parameters of a lambda that stands where `expected` is wanted.
    pub fn lambda_inputs(&mut self, expected: Ty<'a>) -> Option<(Option<Ty<'a>>, &'a [Ty<'a>])> {
        let (_, parameters) = self.signature(expected)?.split_last()?;
        Some(match parameters {
            [Ty::Pointer(receiver), rest @ ..] if self.rules.has(Traits::LAMBDA_RECEIVERS) => (Some(**receiver), rest),
            _ => (None, parameters),
        })
    }
}
