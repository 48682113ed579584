//! Macros whose definitions the project lacks, told by their spelling and their place.

use super::{
    super::{
        PLACEHOLDER,
        words::{is_keyword, is_specifier, looks_like_macro, starts_type},
    },
    Block, Masker,
};
use crate::extract::lexer::{Token, TokenKind};

impl<'a> Masker<'a, '_> {
    /// Turns `TEST(suite, name) {` and the like into the header of a function.
    pub(super) fn name_block(&mut self, word: Token<'a>) -> Option<()> {
        let count = self.arguments_ahead().filter(|&count| count > 2)?;
        let is_start = self.so_far().iter().all(|token| is_specifier(token.text));
        if !is_start || self.text_ahead(count) != "{" || self.block() == Block::Class {
            return None;
        }
        let arguments = self.take_arguments(count);
        let written: String =
            arguments.iter().flat_map(|token| [if token.spaced { " " } else { "" }, token.text]).collect();
        self.out.macro_blocks.push((word.line, format!("{}({})", word.text, written.trim())));
        let (mark, name) = (
            |text| word.beside(TokenKind::Punctuation, text),
            |token: &Token<'a>| word.beside(TokenKind::Word, token.text),
        );
        let named = match &arguments[..] {
            [suite, _, test] if self.is_cpp && suite.is_word() && test.is_word() => {
                vec![name(suite), mark("::"), name(test)]
            }
            [_, _, test] if word.text.contains("TEST") && test.is_word() => vec![name(test)],
            _ => vec![name(
                arguments.first().filter(|first| first.is_word() && !is_keyword(first.text)).unwrap_or(&word),
            )],
        };
        [word.beside(TokenKind::Word, "void")]
            .into_iter()
            .chain(named)
            .chain([mark("("), mark(")")])
            .for_each(|token| self.emit(token));
        Some(())
    }

    /// A word in a declaration that looks like a macro but is defined outside the project, if at all.
    pub(super) fn unknown_macro(&mut self, word: Token<'a>) -> Option<()> {
        let count = self.arguments_ahead()?;
        let (previous, next, after_next) = (self.previous(), self.text_ahead(count), self.text_ahead(count + 1));
        let is_start = self.so_far().iter().all(|token| is_specifier(token.text) || token.kind == TokenKind::Quoted);
        let is_name = |token: &Token<'_>| token.is_word() && !is_keyword(token.text);
        let is_decoration = if matches!(previous, "class" | "struct" | "union" | "enum") {
            self.is_name_ahead(count) && matches!(after_next, "{" | ":" | "final")
        } else if self.text_ahead(1) == "*" && count > 0 && next == "(" {
            // The result type of a pointer to a function.
            false
        } else if is_start && count > 0 {
            return self.macro_as_declaration(word, count);
        } else if is_start {
            let stands_alone = self.ahead(0).is_none_or(|next| next.line > word.line + 1 || next.text == "}");
            // In `__u64 __user *p`, the word that goes is the second.
            let precedes_macro = !is_keyword(after_next)
                && self.macros.get(next, word.line).is_some_and(|it| {
                    it.definition.body.first().is_none_or(|first| !is_keyword(first.text))
                        && self.macros.is_shaping(&it, word.line)
                });
            let precedes_type = is_keyword(next) && !matches!(next, "const" | "volatile" | "operator")
                || self.is_name_ahead(0)
                    && (self.ahead(1).is_some_and(Token::is_word)
                        || matches!(after_next, "*" | "&" | "<")
                        || after_next == "::" && self.text_ahead(3) != "(");
            stands_alone || precedes_type && !precedes_macro || next == "~"
        } else {
            let follows_declarator = match self.so_far() {
                [.., before, last] if is_name(last) => {
                    (is_name(before) || matches!(before.text, "*" | "&" | ">") || starts_type(before.text))
                        && !matches!(before.text, "struct" | "union" | "enum" | "class" | "typename")
                        && !looks_like_macro(last.text)
                }
                [.., last] => {
                    matches!(last.text, ")" | "]" | "override" | "noexcept")
                        || last.text == "const" && self.so_far().iter().rev().nth(1).is_some_and(|it| it.text == ")")
                }
                [] => false,
            };
            let precedes_name = count == 0
                && self.is_name_ahead(0)
                && !looks_like_macro(next)
                && !matches!(previous, "::" | "<" | "," | "typename" | ">");
            follows_declarator
                && (matches!(next, ";" | "{" | "=" | "," | ":" | "override" | "const") || looks_like_macro(next))
                || precedes_name
        };
        is_decoration.then(|| _ = self.take_arguments(count))
    }

    /// An unknown macro with arguments at the start of a declaration: its type, all of it, or a block's header.
    fn macro_as_declaration(&mut self, word: Token<'a>, count: usize) -> Option<()> {
        let (closer, next) = (*self.ahead(count - 1)?, self.ahead(count).copied());
        match next.map_or("", |next| next.text) {
            "{" => self.name_block(word),
            "->" | "." => {
                [(TokenKind::Word, "auto"), (TokenKind::Word, PLACEHOLDER), (TokenKind::Punctuation, "=")]
                    .into_iter()
                    .for_each(|(kind, text)| self.emit(word.beside(kind, text)));
                self.emit(Token { spaced: true, ..word });
                Some(())
            }
            ";" | ":" | "=" | "," | "const" | "noexcept" | "override" => None,
            _ if self.is_name_ahead(count)
                && !looks_like_macro(self.text_ahead(count))
                && matches!(self.text_ahead(count + 1), "(" | ";" | "=" | "[") =>
            {
                let arguments = self.take_arguments(count);
                self.put_back(arguments.into_iter());
                Some(())
            }
            _ if next.is_some_and(|next| next.line == closer.line) => Some(_ = self.take_arguments(count)),
            _ => {
                self.pending.insert(self.pending.len() - count, closer.beside(TokenKind::Punctuation, ";"));
                None
            }
        }
    }
}
