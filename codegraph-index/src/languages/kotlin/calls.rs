//! Calls, and the lambdas that take their receivers and parameters from them.

use super::{Exprs, Extractor, Kind, Syntax, functions::initial_value, word};
use crate::facts::{Expr, ExprId, ListId, Name, NameId, Role};

/// The arity of a lambda that names no parameters. It has none, or `it`.
pub(super) const IMPLICIT_ARITY: u32 = u32::MAX - 1;

fn arity(lambda: Syntax<'_>) -> u32 {
    lambda.child(Kind::LambdaParameters).map_or(IMPLICIT_ARITY, |list| list.children().count() as u32)
}

/// An argument, and the name that it is passed by.
type Written<'t> = (Option<NameId>, Syntax<'t>);

impl<'t> Extractor<'t> {
    pub(super) fn invocation(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let (mut function, mut suffix, mut trailing) = (node.first()?, node.child(Kind::CallSuffix)?, None);
        // The grammar may read `f(a) { .. }` as a call of `f(a)`.
        if let Some(inner) =
            function.child(Kind::CallSuffix).filter(|inner| inner.child(Kind::TrailingLambda).is_none())
            && suffix.child(Kind::Arguments).is_none()
        {
            (function, suffix, trailing) = (function.first()?, inner, suffix.child(Kind::TrailingLambda));
        }
        let member = function.child(Kind::MemberSuffix).filter(|_| function.kind() == Kind::Chain);
        let name = member.and_then(|member| member.child(Kind::Identifier)).unwrap_or(function);
        let callee = match name.kind() {
            Kind::Identifier => self.callee(member.and(function.first()), word(name)),
            _ => self.visit(function),
        };
        let callee = self.with_type_arguments(callee, suffix.child(Kind::TypeArguments), Role::Type);
        let mut written = self.written_arguments(suffix);
        written.extend(trailing.map(|lambda| (Some(self.facts.intern(Name::LAST)), lambda)));
        let label = if name.kind() == Kind::Identifier { word(name) } else { "" };
        let call = self.call_with(&written, label, name.line(), |list| Expr::Call(callee, list));
        if let ("require" | "check" | "assertTrue", None, Some(&(_, condition))) = (label, member, written.first()) {
            self.assume(condition, true);
        }
        Some(call)
    }

    /// What `name` calls. A local comes first only if it holds a function, and after a dot only one with a receiver.
    fn callee(&mut self, object: Option<Syntax<'t>>, name: &str) -> ExprId {
        let (local, id) = (self.local(name), self.facts.name(name));
        let Some(object) = object.map(|object| self.visit(object)) else {
            let declared = self.facts.lookup(id);
            return local.map_or(declared, |local| self.facts.add(Expr::Invoked(local, declared)));
        };
        local.filter(|&local| self.has_receiver(local)).unwrap_or_else(|| self.facts.extended_member(object, id))
    }

    /// Whether the written type of `value` is a function's with a receiver.
    fn has_receiver(&self, value: ExprId) -> bool {
        let Expr::Instance(ty) = self.facts.expr(value) else { return false };
        let Expr::Signature(parameters, _) = self.facts.expr(ty) else { return false };
        self.facts.items(parameters).next().is_some_and(|first| matches!(self.facts.expr(first), Expr::Pointer(_)))
    }

    pub(super) fn infix(&mut self, node: Syntax<'t>) -> Option<ExprId> {
        let mut parts = node.children();
        let (object, name, argument) = (parts.next()?, parts.next()?, parts.next()?);
        let is_keyword =
            |part: &Syntax<'_>| matches!(part.text(), "class" | "interface" | "object" | "val" | "var" | "fun");
        self.misread_line = self.misread_line.or(node.children().find(is_keyword).map(Syntax::line));
        let callee = self.callee(Some(object), word(name));
        Some(self.call_with(&[(None, argument)], word(name), name.line(), |list| Expr::Call(callee, list)))
    }

    fn written_arguments(&mut self, holder: Syntax<'t>) -> Vec<Written<'t>> {
        let mut written = Vec::new();
        for argument in holder.child(Kind::Arguments).into_iter().flat_map(Syntax::children) {
            let name =
                initial_value(argument).and(argument.child(Kind::Identifier)).map(|name| self.facts.name(word(name)));
            written.extend(argument.children().last().map(|value| (name, value)));
        }
        written.extend(holder.child(Kind::TrailingLambda).map(|lambda| (Some(self.facts.intern(Name::LAST)), lambda)));
        written
    }

    /// Walks the arguments among the children of `holder`, and adds the call that `make` gives for them.
    pub(super) fn call(&mut self, holder: Syntax<'t>, line: u32, make: impl Fn(ListId) -> Expr) -> ExprId {
        let written = self.written_arguments(holder);
        self.call_with(&written, "", line, make)
    }

    /// `label` is what `this@` calls the receiver of a lambda among the arguments, unless that has a label of its own.
    fn call_with(&mut self, written: &[Written<'t>], label: &str, line: u32, make: impl Fn(ListId) -> Expr) -> ExprId {
        let lambda_in = |node: Syntax<'t>| match node.kind() {
            Kind::TrailingLambda | Kind::Prefix => node.child(Kind::Lambda),
            kind => (kind == Kind::Lambda).then_some(node),
        };
        let passed = |this: &mut Self, name: Option<NameId>, value| {
            name.map_or(value, |name| this.facts.add(Expr::Keyword(name, value)))
        };
        let mut arguments = Exprs::new();
        for &(name, node) in written {
            let value = match lambda_in(node) {
                Some(lambda) => self.facts.add(Expr::Lambda(arity(lambda), ExprId::UNKNOWN)),
                None => self.visit(node),
            };
            arguments.push(passed(self, name, value));
        }
        for (position, &(name, node)) in written.iter().enumerate() {
            let Some(lambda) = lambda_in(node) else { continue };
            let wanted = self.facts.expected(&make, &arguments, position);
            let label = node.child(Kind::Label).map_or(label, |own| own.text().trim_end_matches('@'));
            let value = self.nested(|this| this.lambda(lambda, wanted, label));
            arguments[position] = passed(self, name, value);
        }
        let arguments = self.facts.list(&arguments);
        let call = self.facts.add(make(arguments));
        self.facts.site(Role::Call, call, line)
    }

    pub(super) fn lambda(&mut self, node: Syntax<'t>, wanted: ExprId, label: &str) -> ExprId {
        let receiver = self.facts.add(Expr::LambdaReceiver(wanted));
        self.enter_block(receiver, node.line());
        self.bind(&format!("this@{label}"), receiver);
        match node.child(Kind::LambdaParameters) {
            Some(list) => (0..).zip(list.children()).for_each(|(position, parameter)| {
                let value = self.facts.add(Expr::LambdaParameter(wanted, position));
                self.designate(parameter, value);
            }),
            None => {
                let outer = self.local("it").unwrap_or_default();
                let it = self.facts.add(Expr::SoleParameter(wanted, outer));
                self.bind("it", it);
            }
        }
        let result = node.child(Kind::Statements).map_or(ExprId::UNKNOWN, |body| self.visit(body));
        self.facts.add(Expr::Lambda(arity(node), result))
    }
}
