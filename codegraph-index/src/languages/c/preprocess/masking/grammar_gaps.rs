//! Valid code that the grammars cannot read, or read slowly, rewritten into code with the same names and calls.

use super::{
    super::{
        PLACEHOLDER,
        macros::split,
        words::{is_attribute, is_decoration, is_keyword, looks_like_macro, starts_type},
    },
    Block, Masker,
};
use crate::extract::lexer::{Token, TokenKind};

/// How many tokens are searched for an opening parenthesis.
const MAX_LOOK_BACK: usize = 256;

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
            // `case 1 ... 9:`
            ("...", _) if !self.is_cpp && !is_declaring && !matches!(self.previous(), "," | "(") => {
                self.emit(Token { text: "|", ..token });
            }
            (_, ":") if self.is_unnamed_bit_field(token) => {
                [token, token.beside(TokenKind::Word, PLACEHOLDER)].into_iter().for_each(|it| self.emit(it));
            }
            (";", _) if self.block() == Block::Class && matches!(self.previous(), ";" | "{") => {}
            // A loop that a macro from outside the project makes.
            (text, _)
                if self.previous() == ")"
                    && (text == "{" || token.is_word() && self.starts_line(token))
                    && self.block() == Block::Body
                    && self.ends_unknown_loop() =>
            {
                self.emit(token.beside(TokenKind::Punctuation, ";"));
                self.pending.push(token);
            }
            // The grammar's own `offsetof` takes only one member.
            ("offsetof", "(") if self.names_nested_member() => {
                self.put_back([Token { text: "__builtin_offsetof", ..token }].into_iter())
            }
            (word, _) if !is_declaring && !self.is_cpp && starts_type(word) && matches!(self.previous(), "(" | ",") => {
                self.type_as_argument(token)?
            }
            // `extern typeof(f) f;` declares nothing new, and would seem a variable.
            ("extern", "typeof" | "__typeof__")
                if self.text_ahead(2) == self.text_ahead(4) && self.text_ahead(5) == ";" =>
            {
                self.pending.truncate(self.pending.len() - 6);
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

    fn names_nested_member(&mut self) -> bool {
        let count = self.arguments_ahead().unwrap_or_default();
        self.pending[self.pending.len() - count..].iter().any(|token| matches!(token.text, "." | "["))
    }

    /// The name before the parenthesis that is open `depth` deep in the output, and the token before that name.
    fn callee(&self, mut depth: i32) -> Option<(Token<'a>, Token<'a>)> {
        let mut earlier = self.out.tokens.iter().rev().take(MAX_LOOK_BACK).copied();
        earlier.find(|token| {
            depth += i32::from(token.text == ")") - i32::from(token.text == "(");
            depth == 0
        })?;
        earlier.next().filter(|name| name.is_word() && !is_keyword(name.text)).zip(earlier.next())
    }

    fn is_unnamed_bit_field(&self, last: Token<'a>) -> bool {
        !self.is_cpp
            && match self.previous() {
                "{" | ";" => starts_type(last.text) || last.is_word() && self.block() == Block::Class,
                "unsigned" | "signed" => starts_type(last.text),
                _ => false,
            }
    }

    fn starts_line(&self, token: Token<'a>) -> bool {
        self.out.tokens.last().is_some_and(|last| last.line < token.line)
    }

    fn ends_unknown_loop(&self) -> bool {
        self.callee(0).is_some_and(|(name, before)| {
            matches!(before.text, ";" | "{" | "}") && (!self.is_cpp || looks_like_macro(name.text))
        })
    }

    /// Makes the type that `first` starts an expression, if it is an argument: only a macro takes that.
    fn type_as_argument(&mut self, first: Token<'a>) -> Option<()> {
        let is_tag = matches!(first.text, "struct" | "union" | "enum");
        let is_part =
            |at: &usize| is_tag && *at == 0 || starts_type(self.text_ahead(*at)) || self.text_ahead(*at) == "*";
        let length = (0..MAX_LOOK_BACK).take_while(is_part).count();
        let (name, before) = matches!(self.text_ahead(length), "," | ")").then(|| self.callee(1))??;
        // A prototype has its result type before its name.
        let is_prototype = before.is_word() && !matches!(before.text, "return" | "else") || before.text == "*";
        if is_prototype || name.text.contains("lignof") || matches!(name.text, "offsetof" | "_Generic" | "_Atomic") {
            return None;
        }
        let (mark, rest) = (|text| first.beside(TokenKind::Punctuation, text), self.pending.len() - length);
        self.pending.insert(rest, mark(")"));
        [first.beside(TokenKind::Word, "sizeof"), mark("("), first].into_iter().for_each(|token| self.emit(token));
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
        if previous.is_word() && !is_keyword(previous.text) || previous.text == ")" {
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
