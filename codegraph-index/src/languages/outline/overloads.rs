//! Which of several functions a call's arguments allow.

use super::{
    Traits,
    linker::{Linker, Meaning, Want, instance},
};
use crate::{
    facts::{Expr, ExprId, Flags, ListId, Name, Passing},
    project::{DeclRef, Decls, FileId},
};

const NO_LABEL: Name<'static> = Name::constant("_");

#[derive(Clone, Copy)]
pub(super) struct Parameter<'p> {
    label: Name<'p>,
    value: ExprId,
    passing: Passing,
}

impl Parameter<'_> {
    fn is_required(&self) -> bool {
        !self.passing.intersects(Passing::OPTIONAL | Passing::VARIADIC)
    }

    pub fn is_labelled(&self) -> bool {
        self.label != NO_LABEL
    }
}

impl<'p> Linker<'p> {
    pub fn parameters(&mut self, function: DeclRef) -> Vec<Parameter<'p>> {
        let (facts, list) = (self.project.facts(function.file), self.project.decl(function).list);
        let parameter = |id| match facts.expr(id) {
            Expr::Parameter(label, value, passing) => Some(Parameter { label: facts.name(label), value, passing }),
            _ => None,
        };
        facts.list(list).filter_map(parameter).collect()
    }

    /// The parameter of `function` that takes each argument; nothing if the arguments do not fit.
    pub fn fit(&mut self, function: DeclRef, file: FileId, arguments: ListId) -> Option<Vec<(ExprId, Parameter<'p>)>> {
        let (facts, parameters) = (self.project.facts(file), self.parameters(function));
        let arguments = Vec::from_iter(facts.list(arguments));
        self.spend(parameters.len() + arguments.len())?;
        if !self.outline.has(Traits::ARITY) || arguments.iter().any(|&it| matches!(facts.expr(it), Expr::Spread(_))) {
            return Some(Vec::new());
        }
        let is_variadic = |parameter: &Parameter<'_>| parameter.passing.contains(Passing::VARIADIC);
        let takes = |parameters: &[Parameter<'_>], count: usize| {
            parameters.iter().filter(|parameter| parameter.is_required()).count() <= count
                && (count <= parameters.len() || parameters.iter().any(is_variadic))
        };
        if !self.outline.has(Traits::LABELS) {
            return takes(&parameters, arguments.len()).then(|| arguments.into_iter().zip(parameters).collect());
        }
        let trailing = arguments.iter().rev().take_while(|&&it| matches!(facts.expr(it), Expr::Lambda(..))).count();
        let (mut pairs, mut rest) = (Vec::<(ExprId, Parameter<'p>)>::new(), &parameters[..]);
        for &argument in &arguments[..arguments.len() - trailing] {
            let label = if let Expr::Keyword(label, _) = facts.expr(argument) { facts.name(label) } else { NO_LABEL };
            match pairs.last() {
                Some(&(_, last)) if label == NO_LABEL && is_variadic(&last) => pairs.push((argument, last)),
                _ => {
                    let next = rest.iter().position(|it| it.label == label || it.is_required())?;
                    pairs.push((argument, Some(rest[next]).filter(|it| it.label == label)?));
                    rest = &rest[next + 1..];
                }
            }
        }
        pairs.extend(arguments.iter().copied().rev().take(trailing).zip(rest.iter().copied().rev()));
        takes(rest, trailing).then_some(pairs)
    }

    /// What a call means that has found `functions`; nothing if none of them fits.
    pub fn choose(&mut self, mut functions: Decls, file: FileId, arguments: ListId) -> Option<Meaning<'p>> {
        let (had_some, is_overloaded) = (!functions.is_empty(), self.outline.has(Traits::OVERLOADS));
        functions.retain(|&mut function| !self.project.decl(function).is(Flags::DECLARATION));
        self.has_passed_over |= had_some && !functions.is_empty();
        let mut scored = Vec::new();
        for function in functions {
            let Some(pairs) = self.fit(function, file, arguments).or((!is_overloaded).then(Vec::new)) else { continue };
            let scores = pairs.into_iter().filter(|_| is_overloaded).map(|(argument, parameter)| {
                let (given, wanted) = (
                    self.meaning(file, argument, Want::Value),
                    self.meaning(function.file, parameter.value, Want::Value),
                );
                self.likeness(given, wanted)
            });
            scored.push((scores.sum::<i32>(), function));
        }
        scored.sort_unstable();
        Some(match scored[..] {
            [] => return None,
            [(_, only)] => Meaning::Function(only),
            [.., (second, _), (best, function)] if best > second && best > 0 => Meaning::Function(function),
            _ => Meaning::Doubtful,
        })
    }

    /// Two for an argument that has its parameter's very type, and one for a type that inherits it.
    fn likeness(&mut self, given: Meaning<'p>, wanted: Meaning<'p>) -> i32 {
        match given {
            Meaning::Instance(_) | Meaning::Foreign(_) | Meaning::Callback if given == wanted => 2,
            Meaning::Instance(class) if instance(wanted) != Meaning::Unknown => {
                self.lineage(class).contains(&wanted).into()
            }
            _ => 0,
        }
    }

    /// Whether one function can stand in for the other, as far as its arity and labels tell.
    pub fn has_same_shape(&mut self, first: DeclRef, second: DeclRef) -> bool {
        let (first, second, outline) = (self.parameters(first), self.parameters(second), self.outline);
        !outline.has(Traits::OVERLOADS)
            || first.len() == second.len()
                && first.iter().zip(&second).all(|(a, b)| a.label == b.label || !outline.has(Traits::LABELS))
    }

    pub fn has_same_parameters(&mut self, first: DeclRef, second: DeclRef) -> bool {
        let [first, second] =
            [first, second].map(|at| self.project.facts(at.file).text(self.project.decl(at)).parameters);
        first == second
    }
}
