//! The text that is parsed, with the way back to the lines and comments of the file as written.

use std::borrow::Cow;

use super::{
    lexer::{Comment, Dialect, Lexer, Token, TokenKind},
    tables::Tables,
};

/// A text that is ready to be parsed.
#[derive(Default)]
pub(crate) struct Prepared<'s> {
    pub text: Cow<'s, str>,
    /// The file as written.
    pub original: &'s str,
    /// Where each line of `text` starts.
    starts: Vec<u32>,
    /// The line of the original that each one comes from; empty if they are the same.
    origins: Vec<u32>,
    pub comments: Vec<Comment<'s>>,
    pub directives: Vec<Token<'s>>,
    /// Macros with arguments that were expanded, with their lines.
    pub expanded: Vec<(&'s str, u32)>,
    /// Functions that stand for a macro with a block, such as `TEST(a, b) {}`: their lines, and the macro's use.
    pub macro_blocks: Vec<(u32, String)>,
    /// The language that the text turned out to be in, if its file name left that open.
    pub language: Option<&'static str>,
    /// Whether a limit stopped the preparation.
    pub cut_short: bool,
}

impl<'s> Prepared<'s> {
    /// A text that is parsed as it is.
    pub fn verbatim(text: &'s str) -> Self {
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|offset| offset as u32 + 1);
        Self { text: text.into(), original: text, starts: [0].into_iter().chain(breaks).collect(), ..Self::default() }
    }

    /// The tokens of `text` alone, with its strings emptied unless `keep`, which sees every token, wants one.
    pub fn stripped(text: &'s str, dialect: Dialect, mut keep: impl FnMut(&Token<'s>) -> bool) -> Self {
        let mut lexer = Lexer::new(text, dialect);
        let prepared =
            Self::from_tokens(text, lexer.by_ref().map(|token| if keep(&token) { token } else { token.emptied() }));
        Self { comments: lexer.comments, ..prepared }
    }

    /// A text of `tokens` alone. The parser spends as long on a byte of a comment or indent as on one of code.
    pub fn from_tokens<'t>(original: &'s str, tokens: impl Iterator<Item = Token<'t>>) -> Self {
        let (mut text, mut starts, mut origins) = (String::with_capacity(original.len() / 2), vec![0], vec![1]);
        let (mut line, mut tables) = (1, Tables::default());
        for token in tokens {
            if token.line != line {
                line = token.line;
                // A macro's arguments may be put back out of order; `a` `.b` must then stay together.
                text.push_str(if token.spaced { "\n" } else { "" });
                starts.push(text.len() as u32);
                origins.push(line);
            } else if token.spaced {
                text.push(' ');
            }
            if token.kind == TokenKind::Quoted {
                // A string that is kept may have code on any of its lines.
                for offset in memchr::memchr_iter(b'\n', token.text.as_bytes()) {
                    line += 1;
                    starts.push((text.len() + offset + 1) as u32);
                    origins.push(line);
                }
            }
            text.push_str(token.text);
            if let Some((length, rows, earlier)) = tables.needless(&token, (text.len(), starts.len(), line)) {
                text.truncate(length);
                starts.truncate(rows);
                origins.truncate(rows);
                line = earlier;
            }
        }
        Self { text: text.into(), original, starts, origins, ..Self::default() }
    }

    /// The line of the original that the byte at `offset` comes from.
    pub fn line_at(&self, offset: u32) -> u32 {
        let row = self.starts.partition_point(|&start| start <= offset);
        self.origins.get(row.wrapping_sub(1)).copied().unwrap_or(row as u32)
    }

    /// Hashes all that preprocessing may have made different for the same file.
    pub fn hash_into(&self, hasher: &mut blake3::Hasher) {
        hasher
            .update(self.text.as_bytes())
            .update(bytemuck::cast_slice(&self.starts))
            .update(bytemuck::cast_slice(&self.origins));
        let blocks = self.macro_blocks.iter().map(|(line, written)| (written.as_str(), *line));
        self.expanded
            .iter()
            .copied()
            .chain(blocks)
            .for_each(|(text, line)| _ = hasher.update(text.as_bytes()).update(&line.to_le_bytes()));
        hasher.update(&[self.cut_short.into()]);
    }

    /// How many lines the original has.
    pub fn line_count(&self) -> u32 {
        let bytes = self.original.as_bytes();
        memchr::memchr_iter(b'\n', bytes).count() as u32 + u32::from(bytes.last().is_some_and(|&last| last != b'\n'))
    }

    pub fn doc_at(&self, line: u32) -> String {
        doc_at(&self.comments, line)
    }
}

/// The comment that ends just above `line`, or else the one after the code on it, without its marks.
pub(crate) fn doc_at(comments: &[Comment<'_>], line: u32) -> String {
    let next = comments.partition_point(|comment| comment.last_line < line);
    let (earlier, later) = comments.split_at(next);
    let mut top = line;
    let adjacent = earlier.iter().rev().take_while(|comment| {
        let joins = top == line || (comment.text.starts_with("//") && earlier[next - 1].text.starts_with("//"));
        let is_adjacent = joins && !comment.follows_code && comment.last_line + 1 == top;
        top = comment.first_line;
        is_adjacent
    });
    let block = match adjacent.count() {
        0 => later.get(..1).filter(|one| one[0].first_line == line && one[0].follows_code).unwrap_or_default(),
        count => &earlier[next - count..],
    };
    clean_doc(block.iter().flat_map(|comment| without_marks(comment.text)))
}

fn without_marks(comment: &str) -> impl Iterator<Item = &str> {
    let is_block = comment.starts_with("/*");
    let inner =
        if is_block { comment[1..].trim_end_matches('/').trim_matches('*') } else { comment.trim_start_matches('/') };
    let lines = inner.trim_start_matches(['!', '<']).split('\n');
    lines.map(move |line| if is_block { line.trim_ascii_start().trim_start_matches('*') } else { line })
}

/// Joins the lines of a doc without their indents, and stops once it is longer than any that is kept.
pub(crate) fn clean_doc<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut doc = String::new();
    for line in lines.map(str::trim_ascii).skip_while(|line| line.is_empty()) {
        doc.push_str(line);
        doc.push('\n');
        if doc.len() > crate::facts::MAX_DOC_BYTES {
            break;
        }
    }
    doc.truncate(doc.trim_ascii_end().len());
    doc
}
