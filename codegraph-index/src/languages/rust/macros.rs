//! A macro's arguments are only tokens to the parser. Chains of names, calls and indices are read from them here.

use super::{Exprs, Extractor, Kind, Syntax, types::simple_name};
use crate::facts::{Access, DeclKind, Expr, ExprId, Protocol, Role};

/// The part of a chain that has been read.
#[derive(Clone, Copy)]
struct Chain<'t> {
    value: ExprId,
    /// Its last name, while nothing has called it.
    name: Option<Syntax<'t>>,
}

impl<'t> Extractor<'t> {
    pub(super) fn macro_use(&mut self, name: Syntax<'t>, tokens: Syntax<'t>) -> ExprId {
        let callee = self.facts.builtin(&format!("{}!", simple_name(name)));
        self.facts.call(callee, &[], name.line());
        if matches!(self.facts[self.facts.owner].kind(), DeclKind::File | DeclKind::Namespace) {
            self.structs_in(tokens);
        }
        let arguments = self.arguments_in(tokens, ExprId::UNKNOWN);
        let first = arguments.first().copied().unwrap_or_default();
        match simple_name(name) {
            "vec" => self.facts.container("Vec", &[first]),
            "format" => self.facts.container("String", &[]),
            "dbg" => first,
            _ => ExprId::UNKNOWN,
        }
    }

    /// Walks `tokens`, which may be the arguments of `callee`, and returns the value before each comma.
    fn arguments_in(&mut self, tokens: Syntax<'t>, callee: ExprId) -> Exprs {
        let (mark, mut arguments) = (self.locals.mark(), Exprs::new());
        let (mut chain, mut end, mut angles) = (None::<Chain<'t>>, tokens.start() + 1, 0i32);
        // The type that the closure in hand has to have, and how many of its parameters have been read.
        let (mut closure, mut is_closure) = (None::<(ExprId, u32)>, false);
        let mut parts = tokens.children().filter(|part| part.kind() != Kind::Ignored).peekable();
        loop {
            let part = parts.next();
            let gap = tokens.span(end, part.map_or(tokens.end().saturating_sub(1), Syntax::start)).trim();
            end = part.map_or(end, Syntax::end);
            let mut joint = gap.trim_start_matches('?').trim_start();
            if let Some(tried) = chain.as_mut().filter(|_| gap.starts_with('?')) {
                *tried = Chain { value: self.facts.add(Expr::Protocol(Protocol::Try, tried.value)), name: None };
            }
            // The types in `::<..>` are passed over.
            if part.is_some() && (angles > 0 || joint.starts_with("::<")) {
                angles += gap.matches('<').count() as i32 - gap.matches('>').count() as i32;
                if angles > 0 {
                    continue;
                }
                joint = gap.rsplit('>').next().unwrap_or_default().trim();
            }
            if let Some((previous, part)) = chain.zip(part)
                && let Some(longer) = self.extend(previous, joint, part)
            {
                chain = Some(longer);
                continue;
            }
            let value = chain.take().map_or(ExprId::UNKNOWN, |ended| self.end_chain(ended));
            if closure.is_none() && (joint.starts_with([',', ';']) || part.is_none() && value != ExprId::UNKNOWN) {
                arguments.push(if std::mem::take(&mut is_closure) {
                    self.facts.add(Expr::Lambda(1, value))
                } else {
                    value
                });
            }
            let Some(part) = part else { break };
            let starts_argument = value == ExprId::UNKNOWN || joint.starts_with(',');
            if closure.is_some() && joint.contains('|') {
                closure = None;
            } else if starts_argument && joint.matches('|').count() == 1 && closure.is_none() {
                (closure, is_closure) = (
                    Some((self.facts.expected(|list| Expr::Call(callee, list), &arguments, arguments.len()), 0)),
                    true,
                );
            }
            if let Some((wanted, position)) = &mut closure {
                let parameter = self.facts.add(Expr::LambdaParameter(*wanted, *position));
                let names = part.children().filter(|name| name.kind() == Kind::Name).zip(0..);
                for (name, position) in names {
                    let item = self.facts.add(Expr::Part(parameter, position));
                    self.bind(name.text(), item);
                }
                self.bind(part.text(), parameter);
                *position += 1;
                continue;
            }
            // A name after `fn`, `$` or a lone `.` is not one that is in scope.
            let is_use = !joint.ends_with("fn")
                && !joint.ends_with(['$', '#'])
                && (!joint.ends_with('.') || joint.ends_with(".."));
            chain = Some(match part.kind() {
                Kind::Name if !is_use => Chain { value: ExprId::UNKNOWN, name: None },
                Kind::Name if parts.peek().is_some_and(|next| part.text_until(*next).starts_with("::")) => {
                    Chain { value: self.type_name(part.text()), name: Some(part) }
                }
                Kind::Name => Chain { value: self.name(part.text()), name: Some(part) },
                Kind::String => Chain { value: self.facts.container("str", &[]), name: None },
                Kind::Tokens => {
                    let inner = self.arguments_in(part, ExprId::UNKNOWN);
                    Chain {
                        value: if inner.len() == 1 && part.text().starts_with('(') {
                            inner[0]
                        } else {
                            ExprId::UNKNOWN
                        },
                        name: None,
                    }
                }
                _ => Chain { value: self.facts.builtin("#scalar"), name: None },
            });
        }
        self.locals.restore(mark);
        arguments
    }

    /// `chain` with `part` after it, if `joint` makes them one.
    fn extend(&mut self, chain: Chain<'t>, joint: &str, part: Syntax<'t>) -> Option<Chain<'t>> {
        let value = match (joint, part.kind(), part.text().bytes().next()?) {
            ("." | "::", Kind::Name | Kind::Scalar, _) => {
                let object = if joint == "." { self.end_chain(chain) } else { chain.value };
                let member =
                    self.facts.member(object, part.text(), if joint == "." { Access::Dot } else { Access::Scope });
                return Some(Chain { value: member, name: Some(part) });
            }
            ("!", Kind::Tokens, _) => self.macro_use(chain.name?, part),
            ("", Kind::Tokens, b'(') => {
                let arguments = self.arguments_in(part, chain.value);
                chain.name.map_or(ExprId::UNKNOWN, |name| self.facts.call(chain.value, &arguments, name.line()))
            }
            ("", Kind::Tokens, b'[') => {
                let (object, _) = (self.end_chain(chain), self.arguments_in(part, ExprId::UNKNOWN));
                if part.text().contains("..") { object } else { self.facts.add(Expr::Index(object, ExprId::UNKNOWN)) }
            }
            _ => return None,
        };
        Some(Chain { value, name: None })
    }

    fn end_chain(&mut self, chain: Chain<'t>) -> ExprId {
        // A lone word in lower case may be the macro's own keyword.
        let is_use = |name: &Syntax<'_>| {
            matches!(self.facts.expr(chain.value), Expr::Member(..)) || name.text().starts_with(char::is_uppercase)
        };
        chain.name.filter(is_use).map_or(chain.value, |name| self.facts.site(Role::Value, chain.value, name.line()))
    }
}
