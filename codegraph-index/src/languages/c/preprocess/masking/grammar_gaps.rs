//! Valid code that the grammars cannot read, or read slowly, rewritten into code with the same names and calls.

use super::{
    super::{
        PLACEHOLDER,
        macros::split,
        words::{is_attribute, is_decoration, is_keyword, starts_type},
    },
    Block, Masker,
};
use crate::extract::lexer::{Token, TokenKind};

impl<'a> Masker<'a, '_> {
    /// Emits something else for `token` and perhaps the next ones, if that is needed.
    pub(super) fn avoid_gap(&mut self, token: Token<'a>) -> Option<()> {
        let is_declaring = self.block() != Block::Body && !self.is_initialiser;
        match (token.text, self.text_ahead(0)) {
            _ if token.kind == TokenKind::Quoted => self.string(token)?,
            // `new Type *[count]` and `<typename T = Type *>`
            ("*", "[") => {}
            ("*", ">" | ",")
                if is_declaring && self.parentheses == 0 && self.so_far().iter().rev().nth(1)?.text == "=" => {}
            // `object->*member`
            ("->" | ".", "*") if self.is_cpp && self.previous() != "operator" => {
                self.pending.pop();
                self.emit(token.beside(TokenKind::Punctuation, ","));
            }
            // `Type Class::*member`
            (_, "::") if self.text_ahead(1) == "*" && token.is_word() => _ = self.pending.pop(),
            // `f(Type *= nullptr)` and `f(Type name = {})`
            ("=", next) if is_declaring && self.parentheses > 0 => {
                let placeholder = token.beside(TokenKind::Word, PLACEHOLDER);
                let is_nameless = token.spaced && matches!(self.previous(), "*" | "&" | "const");
                is_nameless
                    .then_some(placeholder)
                    .into_iter()
                    .chain([token])
                    .chain((next == "{").then_some(placeholder))
                    .for_each(|it| self.emit(it));
            }
            ("operator", "new" | "delete") if !is_declaring => {
                self.pending.pop();
                self.emit(Token { text: PLACEHOLDER, ..token });
            }
            ("unsigned" | "long" | "short", "{") if !is_declaring => self.emit(Token { text: "int", ..token }),
            ("enum", ":") => {
                while self.pending.pop_if(|next| !matches!(next.text, "{" | ";")).is_some() {}
                self.emit(token);
            }
            ("typename", _) if self.previous() == "using" || !is_declaring && matches!(self.previous(), "(" | ",") => {}
            // An explicit instantiation declares nothing.
            ("template", "class" | "struct") => {
                self.out.tokens.truncate(self.out.tokens.len() - usize::from(self.previous() == "extern"));
                while self.pending.pop().is_some_and(|token| token.text != ";") {}
            }
            ("asm" | "__asm" | "__asm__", _) => {
                while self.ahead(0).is_some_and(Token::is_word) && self.text_ahead(1) != ";" {
                    self.pending.pop();
                }
                self.drop_arguments()?;
            }
            (word, _) if is_attribute(word) => self.drop_arguments()?,
            (word, _) if is_decoration(word) => {}
            _ => return None,
        }
        Some(())
    }

    fn drop_arguments(&mut self) -> Option<()> {
        let count = self.arguments_ahead()?;
        self.take_arguments(count);
        Some(())
    }

    /// What a string says does not matter. One that is joined to a macro, as in `"%" PRIu64`, becomes a sum.
    fn string(&mut self, string: Token<'a>) -> Option<()> {
        if !string.text.ends_with('"') || self.block() != Block::Body && !self.is_initialiser {
            return None;
        }
        let (plus, previous) = (string.beside(TokenKind::Punctuation, "+"), self.out.tokens.last()?);
        if previous.is_word() && !is_keyword(previous.text) {
            self.emit(plus);
        }
        if self.previous() != "\"\"" {
            self.emit(Token { text: "\"\"", ..string });
        }
        if self.ahead(0).is_some_and(|next| next.is_word() && !next.spaced) {
            self.pending.pop();
        } else if self.is_name_ahead(0) {
            self.emit(plus);
        }
        Some(())
    }

    /// Makes each type among the arguments ahead an expression, as in `container_of(p, sizeof(struct s), m)`.
    /// The macro's name is left to be emitted.
    pub(super) fn wrap_types(&mut self) -> Option<()> {
        let count = self.arguments_ahead()?;
        let is_type = |argument: &[Token<'_>]| match argument {
            [first, ..] if first.text == "const" || starts_type(first.text) => {
                argument.iter().all(|token| !matches!(token.text, "(" | "=" | "{"))
            }
            [.., last] => last.text == "*" && argument.len() > 1,
            [] => false,
        };
        let ahead = &self.pending[self.pending.len() - count..];
        let may_have_types = ahead.windows(2).any(|pair| match [pair[1].text, pair[0].text] {
            ["(" | ",", first] => first == "const" || starts_type(first),
            ["*", after] => matches!(after, ")" | ","),
            _ => false,
        });
        if may_have_types {
            let (closer, opener) = (ahead[0], ahead[count - 1]);
            let (taken, mut wrapped) = (self.take_arguments(count), vec![opener]);
            for (position, argument) in split(&taken, usize::MAX).into_iter().enumerate() {
                let at = argument.first().unwrap_or(&opener);
                wrapped.extend((position > 0).then(|| at.beside(TokenKind::Punctuation, ",")));
                let (before, after) = (
                    [at.beside(TokenKind::Word, "sizeof"), at.beside(TokenKind::Punctuation, "(")],
                    [at.beside(TokenKind::Punctuation, ")")],
                );
                wrapped.extend(
                    if is_type(argument) { [&before, argument, &after] } else { [&[], argument, &[]] }.concat(),
                );
            }
            self.put_back(wrapped.into_iter().chain([closer]));
        }
        None
    }
}
