//! Decides, for each macro where it stands, whether to expand it, drop it or leave it.

mod grammar_gaps;
mod guesses;

use std::rc::Rc;

use super::{
    macros::{MAX_DEPTH, Macro, Macros},
    words::{is_keyword, is_specifier, looks_like_macro},
};
use crate::extract::lexer::{Token, TokenKind};

/// How many tokens expansion may scan or add, beyond a multiple of the file's own.
const SPARE_TOKENS: usize = 200_000;
const GROWTH: usize = 16;
/// A longer expression macro is not expanded just to learn which name it pastes together.
const MAX_PASTING_BODY: usize = 32;

const TEST_MACROS: [&str; 5] = ["TEST", "TEST_F", "TEST_P", "TYPED_TEST", "TYPED_TEST_P"];

#[derive(Default)]
pub(super) struct Masked<'a> {
    pub tokens: Vec<Token<'a>>,
    pub expanded: Vec<(&'a str, u32)>,
    pub macro_blocks: Vec<(u32, String)>,
    pub cut_short: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Block {
    /// A file, a namespace or an `extern "C"` block.
    Namespace,
    Class,
    /// A function's body, an initialiser or an enum.
    Body,
}

struct Masker<'a, 's> {
    macros: Macros<'a, 's>,
    is_cpp: bool,
    /// The tokens to come, last first.
    pending: Vec<Token<'a>>,
    out: Masked<'a>,
    budget: usize,
    blocks: Vec<Block>,
    /// Outside bodies: where the present declaration starts, its open parentheses, and whether it has had an `=`.
    declaration: usize,
    parentheses: u32,
    is_initialiser: bool,
}

pub(super) fn mask<'a>(mut tokens: Vec<Token<'a>>, macros: Macros<'a, '_>, is_cpp: bool) -> Masked<'a> {
    tokens.reverse();
    let out = Masked { tokens: Vec::with_capacity(tokens.len() + 64), ..Masked::default() };
    let budget = SPARE_TOKENS + GROWTH * tokens.len();
    let mut masker = Masker {
        macros,
        is_cpp,
        pending: tokens,
        out,
        budget,
        blocks: Vec::new(),
        declaration: 0,
        parentheses: 0,
        is_initialiser: false,
    };
    while let Some(token) = masker.pending.pop() {
        if masker.avoid_gap(token).or_else(|| masker.rewrite(token)).is_none() {
            masker.emit(token);
        }
    }
    masker.out
}

impl<'a> Masker<'a, '_> {
    fn block(&self) -> Block {
        self.blocks.last().copied().unwrap_or(Block::Namespace)
    }

    fn ahead(&self, distance: usize) -> Option<&Token<'a>> {
        self.pending.get(self.pending.len().checked_sub(distance + 1)?)
    }

    fn text_ahead(&self, distance: usize) -> &'a str {
        self.ahead(distance).map_or("", |token| token.text)
    }

    fn is_name_ahead(&self, distance: usize) -> bool {
        self.ahead(distance).is_some_and(|token| token.is_word() && !is_keyword(token.text))
    }

    fn previous(&self) -> &'a str {
        self.out.tokens.last().map_or(";", |token| token.text)
    }

    /// The present declaration so far.
    fn so_far(&self) -> &[Token<'a>] {
        self.out.tokens.get(self.declaration..).unwrap_or_default()
    }

    fn spend(&mut self, tokens: usize) -> Option<()> {
        self.out.cut_short |= tokens > self.budget;
        self.budget = self.budget.saturating_sub(tokens);
        (!self.out.cut_short).then_some(())
    }

    /// How many tokens the parentheses that come next take; zero if none do.
    fn arguments_ahead(&mut self) -> Option<usize> {
        if self.text_ahead(0) != "(" {
            return Some(0);
        }
        let mut depth = 0;
        let closer = self.pending.iter().rev().take(self.budget).position(|token| {
            depth += i32::from(token.text == "(") - i32::from(token.text == ")");
            depth == 0
        });
        self.spend(closer.unwrap_or(self.pending.len()))?;
        closer.map(|closer| closer + 1)
    }

    /// Takes the next `count` tokens, and returns them without their outer parentheses.
    fn take_arguments(&mut self, count: usize) -> Vec<Token<'a>> {
        let taken = self.pending.drain(self.pending.len() - count..).rev();
        let arguments = taken.skip(1).take(count.saturating_sub(2)).collect();
        self.pending.last_mut().into_iter().for_each(|next| next.spaced = true);
        arguments
    }

    fn put_back(&mut self, tokens: impl DoubleEndedIterator<Item = Token<'a>>) {
        self.pending.extend(tokens.rev());
        self.pending.last_mut().into_iter().for_each(|next| next.spaced = true);
    }

    fn emit(&mut self, token: Token<'a>) {
        let in_body = self.block() == Block::Body;
        let mut ends_declaration = false;
        match token.text.as_bytes() {
            b"{" => {
                let block = if in_body { Block::Body } else { self.opened_block() };
                self.blocks.push(block);
                ends_declaration = block != Block::Body;
            }
            b"}" => {
                self.blocks.pop();
                ends_declaration = self.block() != Block::Body && self.parentheses == 0;
            }
            _ if in_body => {}
            b";" => ends_declaration = true,
            b":" => ends_declaration = matches!(self.previous(), "public" | "private" | "protected"),
            b"(" => self.parentheses += 1,
            b")" => self.parentheses = self.parentheses.saturating_sub(1),
            b"=" => {
                self.is_initialiser |=
                    self.parentheses == 0 && self.so_far().first().is_some_and(|first| first.text != "template")
            }
            _ => {}
        }
        self.out.tokens.push(token);
        if ends_declaration {
            (self.declaration, self.parentheses, self.is_initialiser) = (self.out.tokens.len(), 0, false);
        }
    }

    /// What a brace after the present declaration opens.
    fn opened_block(&self) -> Block {
        let (mut angles, mut block) = (0, Block::Body);
        for token in self.so_far().iter().take(1024).filter(|_| self.parentheses == 0 && !self.is_initialiser) {
            match token.text {
                "<" => angles += 1,
                ">" => angles -= 1,
                _ if angles > 0 => {}
                "namespace" => return Block::Namespace,
                "class" | "struct" | "union" => block = Block::Class,
                "(" | "enum" => return Block::Body,
                _ if token.kind == TokenKind::Quoted => block = Block::Namespace,
                _ => {}
            }
        }
        block
    }

    /// Replaces `word` and its arguments with something that parses, if they would not.
    fn rewrite(&mut self, word: Token<'a>) -> Option<()> {
        if !word.is_word() {
            return None;
        }
        let is_declaring = self.block() != Block::Body && !self.is_initialiser;
        let found = if word.depth < MAX_DEPTH { self.macros.get(word.text, word.line) } else { None };
        if is_declaring && TEST_MACROS.contains(&word.text) && self.name_block(word).is_some() {
            return Some(());
        }
        match found {
            Some(found) => self.known_macro(word, &found, is_declaring),
            None if is_declaring && self.parentheses == 0 && looks_like_macro(word.text) => self.unknown_macro(word),
            // A calling convention, as in `(WINAPI *callback)`.
            None if is_declaring
                && self.previous() == "("
                && self.text_ahead(0) == "*"
                && self.text_ahead(2) == ")"
                && self.text_ahead(3) == "(" =>
            {
                Some(())
            }
            None if matches!(word.text, "va_arg" | "offsetof" | "__builtin_offsetof") => self.wrap_types(),
            None => None,
        }
    }

    fn known_macro(&mut self, word: Token<'a>, found: &Rc<Macro<'a>>, is_declaring: bool) -> Option<()> {
        let definition = &found.definition;
        let count =
            if definition.parameters.is_some() { self.arguments_ahead().filter(|&count| count > 0)? } else { 0 };
        let (previous, next) = (self.previous(), self.text_ahead(count));
        let expands = if matches!(previous, "." | "->") {
            false
        } else if definition.parameters.is_none() {
            let names_scope = previous == "namespace" || next == "::";
            let is_alias = definition.body.len() == 1;
            let stands_for_macro = is_alias && next == "(" && is_declaring && looks_like_macro(definition.body[0].text);
            let joins_strings = self.ahead(0).is_some_and(Token::is_word)
                && definition.body.last().is_some_and(|it| it.kind == TokenKind::Quoted);
            names_scope
                || joins_strings
                || stands_for_macro
                || is_declaring && !is_alias && self.parentheses == 0
                || self.macros.is_shaping(found, word.line)
        } else if is_declaring {
            // A function may have a macro for a twin, in another `#if` arm.
            let follows_type = self.so_far().last().is_some_and(|last| {
                last.is_word() && !is_specifier(last.text) || matches!(last.text, "*" | "&" | "::" | ">")
            });
            let is_defined = next == "{"
                && previous != ")"
                && (word.text.contains(char::is_lowercase) || self.so_far().iter().any(|it| it.text == "inline"));
            !follows_type
                || looks_like_macro(word.text)
                    && !is_defined
                    && (next != "{" || !definition.body.is_empty() || self.so_far().iter().any(|it| it.text == ")"))
        } else {
            let starts_statement = matches!(previous, ";" | "{" | "}" | ")" | ":" | "else" | "do");
            let is_unfinished = starts_statement
                && (matches!(next, "{" | "*" | "(" | "+" | "-")
                    && definition.body.first().is_some_and(|it| is_keyword(it.text))
                    || next == "{"
                    || self.ahead(count).is_some_and(Token::is_word))
                || next == "}" && definition.body.last().is_some_and(|last| matches!(last.text, ";" | "}"));
            let pastes = definition.body.len() <= MAX_PASTING_BODY
                && definition.body.windows(2).any(|pair| pair[1].text == "##" && pair[0].is_word());
            let has_statements =
                !self.is_cpp && self.pending[self.pending.len() - count..].iter().any(|token| token.text == ";");
            let is_whole = starts_statement && matches!(next, ";" | "<");
            is_unfinished
                || previous == "if"
                || pastes
                || has_statements
                || word.depth > 0 && definition.body.is_empty() && next != ";"
                || if is_whole { found.is_shaping() } else { self.macros.is_shaping(found, word.line) }
        };
        if !expands {
            return if count > 0 {
                self.wrap_types()
            } else if is_declaring && self.parentheses == 0 && looks_like_macro(word.text) {
                self.unknown_macro(word)
            } else {
                None
            };
        }
        let uses = definition
            .body
            .iter()
            .filter(|token| definition.parameters.as_ref().is_some_and(|names| names.contains(&token.text)))
            .count();
        self.spend(
            definition.body.len()
                + uses * count / definition.parameters.as_ref().map_or(1, |names| names.len().clamp(1, 4)),
        )?;
        let arguments = self.take_arguments(count);
        let replacement = self.macros.substitute(found, &arguments, word);
        self.put_back(replacement.into_iter());
        if word.depth == 0 && count > 0 {
            self.out.expanded.push((word.text, word.line));
        }
        Some(())
    }
}
