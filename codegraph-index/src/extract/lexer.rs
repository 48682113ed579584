//! Splits the languages with C's comments and quotes into tokens, so that comments and directives never reach the parser.

use memchr::{memchr, memchr_iter, memmem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// An identifier or keyword.
    Word,
    Number,
    /// A string or character literal.
    Quoted,
    Punctuation,
    /// A whole preprocessor line, with its continuations.
    Directive,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'s> {
    pub text: &'s str,
    pub line: u32,
    pub kind: TokenKind,
    /// Whether white space or a comment stands before it.
    pub spaced: bool,
    /// How many macro expansions deep it is.
    pub depth: u8,
}

impl<'s> Token<'s> {
    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }

    /// The same token, but an empty string if it is a string.
    pub fn emptied(self) -> Self {
        if self.kind == TokenKind::Quoted && !self.text.starts_with('\'') {
            Self { text: "\"\"", ..self }
        } else {
            self
        }
    }

    /// A token that is put in beside this one.
    pub fn beside(&self, kind: TokenKind, text: &'s str) -> Self {
        Self { text, kind, spaced: true, ..*self }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Comment<'s> {
    pub text: &'s str,
    pub first_line: u32,
    pub last_line: u32,
    /// Whether code stands before it on its first line.
    pub follows_code: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Has directives and raw strings.
    C,
    /// The inside of a directive, where `#` is an operator.
    Directive,
    /// Has directives, and verbatim, raw and interpolated strings.
    CSharp,
    /// Has text blocks.
    Java,
    /// Has raw strings in backquotes.
    Go,
    /// Has lifetimes, raw strings with `#`, strings of several lines, and comments that nest.
    Rust,
}

pub(crate) struct Lexer<'s> {
    source: &'s str,
    dialect: Dialect,
    offset: usize,
    line: u32,
    /// The last line with a token on it.
    code_line: u32,
    /// The comments passed so far.
    pub comments: Vec<Comment<'s>>,
}

pub(super) const IS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0u8);
    while byte < 0x80 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

impl<'s> Lexer<'s> {
    pub fn new(source: &'s str, dialect: Dialect) -> Self {
        Self { source, dialect, offset: 0, line: 1, code_line: 0, comments: Vec::new() }
    }

    #[inline]
    fn byte(&self, offset: usize) -> u8 {
        self.source.as_bytes().get(offset).copied().unwrap_or(0)
    }

    fn rest(&self, offset: usize) -> &'s [u8] {
        self.source.as_bytes().get(offset..).unwrap_or_default()
    }

    /// Moves to `end`, counting the lines on the way.
    fn advance(&mut self, end: usize) -> &'s str {
        let text = self.source.get(self.offset..end).unwrap_or_default();
        self.line += memchr_iter(b'\n', text.as_bytes()).count() as u32;
        self.offset = end;
        text
    }

    /// The offset after the next `closer`, or the end of the text.
    fn after(&self, from: usize, closer: &[u8]) -> usize {
        memmem::find(self.rest(from), closer).map_or(self.source.len(), |found| from + found + closer.len())
    }

    fn comment_end(&self, start: usize) -> Option<usize> {
        match self.byte(start + 1) {
            b'/' => Some(memchr(b'\n', self.rest(start)).map_or(self.source.len(), |found| start + found)),
            b'*' if self.dialect == Dialect::Rust => {
                let (mut depth, mut offset) = (1, start + 2);
                while depth > 0 && offset < self.source.len() {
                    let change = i32::from(self.rest(offset).starts_with(b"/*"))
                        - i32::from(self.rest(offset).starts_with(b"*/"));
                    (depth, offset) = (depth + change, offset + 1 + change.unsigned_abs() as usize);
                }
                Some(offset)
            }
            b'*' => {
                let mut slashes = memchr_iter(b'/', self.rest(start + 3)).map(|found| start + 3 + found);
                Some(slashes.find(|&slash| self.byte(slash - 1) == b'*').map_or(self.source.len(), |slash| slash + 1))
            }
            _ => None,
        }
    }

    /// A literal that is not closed ends with its line.
    fn quoted_end(&self, start: usize) -> usize {
        let is_block = self.dialect == Dialect::Java && self.rest(start).starts_with(b"\"\"\"");
        let closer = &self.rest(start)[..if is_block { 3 } else { 1 }];
        let mut offset = start + closer.len();
        while offset < self.source.len() {
            match self.byte(offset) {
                b'\\' => offset += if self.rest(offset + 1).starts_with(b"\r\n") { 3 } else { 2 },
                b'\n' if !is_block && self.dialect != Dialect::Rust => return offset,
                byte if byte == closer[0] && self.rest(offset).starts_with(closer) => return offset + closer.len(),
                _ => offset += 1,
            }
        }
        self.source.len()
    }

    fn raw_string_end(&self, quote: usize) -> usize {
        const MAX_DELIMITER: usize = 16;
        let rest = self.rest(quote + 1);
        match rest.iter().take(MAX_DELIMITER + 1).position(|&byte| byte == b'(') {
            Some(length) => self.after(quote + length + 2, &[b")", &rest[..length], b"\""].concat()),
            None => self.quoted_end(quote),
        }
    }

    /// A lifetime or a raw string.
    fn rust_token(&self, start: usize) -> Option<(TokenKind, usize)> {
        let word_end = self.word_end(start + 1);
        if self.byte(start) == b'\'' {
            return (word_end > start + 1 && self.byte(word_end) != b'\'').then_some((TokenKind::Word, word_end));
        }
        let hashes = self.rest(word_end).iter().take_while(|&&byte| byte == b'#').count();
        let is_raw = matches!(&self.rest(start)[..word_end - start], b"r" | b"br" | b"cr")
            && self.byte(word_end + hashes) == b'"';
        is_raw.then(|| {
            (TokenKind::Quoted, self.after(word_end + hashes + 1, &[b"\"", &self.rest(word_end)[..hashes]].concat()))
        })
    }

    /// The end of the C# string at `start`, if there is one. It stands inside `depth` others.
    fn csharp_string_end(&self, start: usize, depth: usize) -> Option<usize> {
        const MAX_NESTING: usize = 16;
        let run = |from: usize, of: &[u8]| self.rest(from).iter().take(64).take_while(|byte| of.contains(byte)).count();
        let prefix = &self.rest(start)[..run(start, b"@$")];
        let (is_verbatim, has_holes) = (prefix.contains(&b'@'), prefix.contains(&b'$') && depth < MAX_NESTING);
        let (opening, mut braces) = (start + prefix.len(), 0);
        match run(opening, b"\"") {
            0 => return None,
            quotes @ 3.. if !is_verbatim => return Some(self.after(opening + quotes, &self.rest(opening)[..quotes])),
            _ => {}
        }
        let mut offset = opening + 1;
        while offset < self.source.len() {
            offset = match (self.byte(offset), self.byte(offset + 1), braces > 0) {
                (b'"' | b'@' | b'$', _, true) => self.csharp_string_end(offset, depth + 1).unwrap_or(offset + 1),
                (b'\'', next, true) if next == b'\\' || self.byte(offset + 2) == b'\'' => self.quoted_end(offset),
                (b'{', b'{', false) => offset + 2,
                (brace @ b'{', ..) | (brace @ b'}', _, true) if has_holes => {
                    braces += if brace == b'{' { 1 } else { -1 };
                    offset + 1
                }
                (b'"', b'"', false) if is_verbatim => offset + 2,
                (b'"', _, false) => return Some(offset + 1),
                (b'\\', b'"' | b'\\', false) if !is_verbatim => offset + 2,
                (b'\n', _, false) if !is_verbatim => return Some(offset),
                _ => offset + 1,
            };
        }
        Some(self.source.len())
    }

    fn directive_end(&self, start: usize) -> usize {
        let mut offset = start;
        while offset < self.source.len() {
            offset = match self.byte(offset) {
                b'\n' => break,
                b'\\' if self.byte(offset + 1) == b'\n' => offset + 2,
                b'\\' if self.rest(offset + 1).starts_with(b"\r\n") => offset + 3,
                b'"' | b'\'' => self.quoted_end(offset),
                b'/' => self.comment_end(offset).unwrap_or(offset + 1),
                _ => offset + 1,
            };
        }
        offset
    }

    /// The directives alone, found several times faster than by reading every token.
    pub fn directives(mut self) -> Vec<Token<'s>> {
        let mut directives = Vec::new();
        while let Some(found) = memchr::memchr3(b'#', b'/', b'"', self.rest(self.offset)) {
            // Only a line with one of those bytes can be a directive, or start something that hides one.
            let skipped = &self.rest(self.offset)[..found];
            self.advance(self.offset + memchr::memrchr(b'\n', skipped).map_or(0, |last| last + 1));
            let line = self.line;
            while let Some(token) = self.next() {
                directives.extend((token.kind == TokenKind::Directive).then_some(token));
                if token.line > line || self.byte(self.offset) == b'\n' {
                    break;
                }
            }
            self.comments.clear();
        }
        directives
    }

    /// The end of the word or number at `start`.
    #[inline]
    fn word_end(&self, start: usize) -> usize {
        start + self.rest(start).iter().take_while(|&&byte| IS_WORD[usize::from(byte)]).count()
    }

    fn number_end(&self, start: usize) -> usize {
        let mut end = self.word_end(start);
        while self.byte(end) == b'.' && self.byte(end + 1) != b'.'
            || self.byte(end) == b'\'' && self.byte(end + 1).is_ascii_alphanumeric()
        {
            end = self.word_end(end + 1);
        }
        end
    }
}

impl<'s> Iterator for Lexer<'s> {
    type Item = Token<'s>;

    #[inline]
    fn next(&mut self) -> Option<Token<'s>> {
        let before = self.offset;
        loop {
            let start = self.offset;
            let (kind, end) = match *self.source.as_bytes().get(start)? {
                b'\n' => {
                    (self.offset, self.line) = (start + 1, self.line + 1);
                    continue;
                }
                b' ' | b'\t' | b'\r' | 0x0b | 0x0c | b'\\' => {
                    self.offset += 1;
                    continue;
                }
                b'/' if let Some(end) = self.comment_end(start) => {
                    let (first_line, text) = (self.line, self.advance(end));
                    let follows_code = self.code_line == first_line;
                    self.comments.push(Comment { text, first_line, last_line: self.line, follows_code });
                    continue;
                }
                b'#' if self.dialect == Dialect::C && self.code_line != self.line => {
                    (TokenKind::Directive, self.directive_end(start))
                }
                b'#' if self.dialect == Dialect::CSharp && self.code_line != self.line => {
                    (TokenKind::Directive, memchr(b'\n', self.rest(start)).map_or(self.source.len(), |end| start + end))
                }
                b'"' | b'@' | b'$'
                    if self.dialect == Dialect::CSharp
                        && let Some(end) = self.csharp_string_end(start, 0) =>
                {
                    (TokenKind::Quoted, end)
                }
                b'`' if self.dialect == Dialect::Go => (TokenKind::Quoted, self.after(start + 1, b"`")),
                b'\'' | b'r' | b'b' | b'c'
                    if self.dialect == Dialect::Rust
                        && let Some(token) = self.rust_token(start) =>
                {
                    token
                }
                b'"' | b'\'' => (TokenKind::Quoted, self.quoted_end(start)),
                b'0'..=b'9' => (TokenKind::Number, self.number_end(start)),
                byte if IS_WORD[usize::from(byte)] => match self.word_end(start) {
                    end if self.byte(end) != b'"' || !matches!(self.dialect, Dialect::C | Dialect::Directive) => {
                        (TokenKind::Word, end)
                    }
                    end => match &self.rest(start)[..end - start] {
                        b"R" | b"LR" | b"uR" | b"UR" | b"u8R" => (TokenKind::Quoted, self.raw_string_end(end)),
                        b"L" | b"u" | b"U" | b"u8" => (TokenKind::Quoted, self.quoted_end(end)),
                        _ => (TokenKind::Word, end),
                    },
                },
                byte => match (byte, self.byte(start + 1)) {
                    (b':', b':') | (b'-', b'>') | (b'#', b'#') => (TokenKind::Punctuation, start + 2),
                    (b'.', b'.') if self.byte(start + 2) == b'.' => (TokenKind::Punctuation, start + 3),
                    _ => (TokenKind::Punctuation, start + 1),
                },
            };
            let line = self.line;
            let text = if matches!(kind, TokenKind::Quoted | TokenKind::Directive) {
                self.advance(end)
            } else {
                self.offset = end;
                self.source.get(start..end).unwrap_or_default()
            };
            self.code_line = self.line;
            return Some(Token { text, line, kind, spaced: start > before, depth: 0 });
        }
    }
}
