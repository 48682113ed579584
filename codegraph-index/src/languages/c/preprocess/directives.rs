//! The facts of `#include` and `#define` lines.

use rustc_hash::FxHashMap;

use super::{
    conditionals::{choose_arms, words_of},
    words,
};
use crate::{
    extract::{
        Prepared,
        lexer::{Dialect, Lexer, Token, TokenKind},
    },
    facts::{Access, Builder, DeclId, DeclKind, DeclText, Expr, ExprId, Facts, Flags, Name, Primitive, Role},
};

/// The style of an include whose path stands in `<>`.
pub(in super::super) const ANGLED: u32 = 1;

/// A macro's definition, from its name on.
pub(super) struct Definition<'s> {
    pub name: Token<'s>,
    /// None unless it is function-like. A variadic macro's last one takes the rest.
    pub parameters: Option<Vec<&'s str>>,
    pub is_variadic: bool,
    pub body: Vec<Token<'s>>,
}

impl<'s> Definition<'s> {
    pub fn parse(tokens: impl Iterator<Item = Token<'s>>) -> Option<Self> {
        let mut tokens = tokens.peekable();
        let (name, mut is_variadic) = (tokens.next().filter(Token::is_word)?, false);
        let parameters = tokens.next_if(|token| token.text == "(" && !token.spaced).map(|_| {
            let (mut names, mut previous) = (Vec::new(), "(");
            for token in tokens.by_ref().take_while(|token| token.text != ")") {
                is_variadic |= token.text == "...";
                match token.text {
                    "..." if matches!(previous, "(" | ",") => names.push("__VA_ARGS__"),
                    name if token.is_word() => names.push(name),
                    _ => {}
                }
                previous = token.text;
            }
            names
        });
        Some(Self { name, parameters, is_variadic, body: tokens.collect() })
    }

    pub fn is_balanced(&self) -> bool {
        let count = |open, close| {
            self.body.iter().map(|token| i32::from(token.text == open) - i32::from(token.text == close)).sum::<i32>()
        };
        count("{", "}") == 0 && count("(", ")") == 0
    }

    fn flags(&self) -> Flags {
        let (first, second) =
            (self.body.first().map_or("", |token| token.text), self.body.get(1).map_or("", |token| token.text));
        let is_declarative = words::is_specifier(first)
            || words::starts_type(first)
            || words::is_attribute(first)
            || words::is_decoration(first);
        let is_shaping = is_declarative
            || !self.is_balanced()
            || (first, second) == ("[", "[")
            || matches!(
                first,
                "namespace"
                    | "template"
                    | "using"
                    | "public"
                    | "private"
                    | "protected"
                    | "noexcept"
                    | "override"
                    | "final"
                    | "case"
            )
            || self.parameters.is_none()
                && (matches!(
                    first,
                    "" | "=" | "*" | "for" | "while" | "if" | "else" | "try" | "catch" | "throw" | "__asm__" | "asm"
                ) && (first != "*" || second.is_empty())
                    || self.body.last().is_some_and(|last| matches!(last.text, ";" | "}" | "," | ":")) && first != "{");
        let mut flags = if is_shaping { Flags::SHAPING | Flags::EXPANDABLE } else { Flags::empty() };
        if self.parameters.is_some() {
            flags |= Flags::FUNCTION_LIKE | Flags::EXPANDABLE;
        } else if self.body.first().is_some_and(Token::is_word) {
            flags |= Flags::EXPANDABLE;
        }
        flags
    }

    fn text(&self) -> String {
        let mut text = String::with_capacity(128);
        text.extend(["#define ", self.name.text]);
        if let Some(parameters) = &self.parameters {
            text.extend([
                "(",
                parameters.join(", ").trim_end_matches("__VA_ARGS__"),
                if self.is_variadic { "...)" } else { ")" },
            ]);
        }
        for (position, token) in self.body.iter().enumerate() {
            text.extend([if token.spaced || position == 0 { " " } else { "" }, token.text]);
        }
        text
    }
}

/// The includes and the expandable macros of a file: what preparing other files needs of it.
pub(in super::super) fn scan(text: &str) -> Facts {
    let mut directives = Lexer::new(text, Dialect::C).directives();
    let mut facts = Builder::new(0, 1);
    let directives = choose_arms(&mut directives, None);
    add(&mut facts, &directives, None);
    facts.finish(true)
}

/// Adds the includes and macros of `source`.
pub(in super::super) fn add_directives(facts: &mut Builder, source: &Prepared<'_>) {
    add(facts, &source.directives, Some(source));
}

/// Without a `source`, only what [`scan`] promises is added.
fn add(facts: &mut Builder, directives: &[Token<'_>], source: Option<&Prepared<'_>>) {
    let (mut guard, mut defined) = (None, FxHashMap::default());
    for &directive in directives {
        let mut words = words_of(directive);
        match words.next().map(|keyword| keyword.text) {
            Some("ifndef") => guard = words.next().map(|name| name.text),
            Some("define") => {
                let definition = Definition::parse(words);
                let is_guard = |it: &Definition<'_>| {
                    it.body.is_empty()
                        && guard == Some(it.name.text)
                        && it.name.text.to_ascii_uppercase().contains("_H")
                };
                if let Some(definition) = definition.filter(|it| !is_guard(it)) {
                    let decl = add_macro(facts, &definition, directive, source);
                    defined.extend(
                        decl.filter(|&it| facts[it].is(Flags::EXPANDABLE)).map(|it| (definition.name.text, it)),
                    );
                }
            }
            // A macro that its file takes back is not meant for others.
            Some("undef") => {
                if let Some(decl) = words.next().and_then(|name| defined.remove(name.text)) {
                    facts[decl].add_flags(Flags::PRIVATE);
                }
            }
            _ => _ = add_include(facts, directive),
        }
    }
}

fn add_include(facts: &mut Builder, directive: Token<'_>) -> Option<()> {
    let opener = words_of(directive).nth(1).filter(|opener| opener.text.starts_with(['"', '<']))?;
    let is_angled = opener.text == "<";
    let path =
        if is_angled { directive.text.split_once('<')?.1.split_once('>')?.0 } else { opener.text.trim_matches('"') };
    let path = facts.name(path);
    let header = facts.add(Expr::Module(path, if is_angled { ANGLED } else { 0 }));
    let include = facts.import(Name::INCLUDE.text(), header, directive.line);
    facts[include].flags = Flags::PRIVATE;
    facts.site(Role::Import, header, directive.line);
    Some(())
}

fn add_macro(
    facts: &mut Builder,
    definition: &Definition<'_>,
    directive: Token<'_>,
    source: Option<&Prepared<'_>>,
) -> Option<DeclId> {
    let flags = definition.flags();
    if source.is_none() && !flags.contains(Flags::EXPANDABLE) {
        return None;
    }
    let line_of = |token: &Token<'_>| directive.line + token.line - 1;
    let lines =
        [directive.line, line_of(&definition.name), line_of(definition.body.last().unwrap_or(&definition.name))];
    let decl = facts.declare(DeclKind::Macro, definition.name.text, lines);
    let doc = source.map(|source| source.doc_at(directive.line)).unwrap_or_default();
    facts.describe(decl, DeclText { parameters: "", signature: &definition.text(), doc: &doc });
    facts[decl].flags = flags;
    if source.is_some() {
        let outer = std::mem::replace(&mut facts.owner, decl);
        facts[decl].value = add_uses(facts, definition, line_of);
        facts.owner = outer;
    }
    Some(decl)
}

/// Adds sites for the names in a macro's body, which cannot be parsed. Returns its value, if that is plain.
fn add_uses(facts: &mut Builder, definition: &Definition<'_>, line_of: impl Fn(&Token<'_>) -> u32) -> ExprId {
    let (body, mut named) = (&definition.body, ExprId::UNKNOWN);
    let text = |position: usize| body.get(position).map_or("", |token| token.text);
    let is_parameter = |word| definition.parameters.as_ref().is_some_and(|names| names.contains(&word));
    for (position, token) in body.iter().enumerate().filter(|(_, token)| token.is_word()) {
        let (before, after) = (text(position.wrapping_sub(1)), text(position + 1));
        if is_parameter(token.text) || matches!(before, "#" | "##") || after == "##" || words::is_keyword(token.text) {
            named = ExprId::UNKNOWN;
            continue;
        }
        named = match before {
            "::" if body.get(position.wrapping_sub(2)).is_some_and(Token::is_word) => {
                facts.member(named, token.text, Access::Scope)
            }
            "." | "->" => facts.member(ExprId::UNKNOWN, token.text, Access::Dot),
            _ => {
                let name = facts.name(token.text);
                facts.lookup(name)
            }
        };
        let is_declared =
            position > 0 && body[position - 1].is_word() && !matches!(before, "return" | "else" | "new" | "throw");
        if after == "(" && !is_declared {
            let any = facts.add(Expr::Spread(ExprId::UNKNOWN));
            let arguments = facts.list(&[any]);
            let call = facts.add(Expr::Call(named, arguments));
            facts.site(Role::Call, call, line_of(token));
        } else if body.len() == 1 || words::looks_like_macro(token.text) {
            facts.site(Role::Value, named, line_of(token));
        }
    }
    match body.iter().find(|token| !matches!(token.text, "(" | "-" | "~")) {
        Some(only) if body.len() == 1 && only.is_word() => named,
        Some(first) if first.kind == TokenKind::Number && definition.parameters.is_none() => {
            facts.literal(Primitive::Int)
        }
        _ => ExprId::UNKNOWN,
    }
}
