//! A text with its names and prose cut to one letter each. A tenth of parsing goes on reading their letters.

use std::{iter, ops::Range};

use rustc_hash::FxHashSet;
use tree_sitter::Language;

use super::lexer::IS_WORD;

/// Finds the parts of a text that are neither code nor delimiters, in order.
pub(super) type ProseFinder = fn(&[u8]) -> Vec<Range<usize>>;

pub(super) struct Abridger {
    keywords: FxHashSet<Box<[u8]>>,
    find_prose: ProseFinder,
}

impl Abridger {
    /// `language` does not list the words that only make up one of its tokens. Most are in lower case or end in `_t`,
    /// and `other_keywords` has the rest.
    pub fn new(language: &Language, other_keywords: &[&str], find_prose: ProseFinder) -> Self {
        let tokens = (0..language.node_kind_count() as u16).filter(|&id| !language.node_kind_is_named(id));
        let words = tokens.filter_map(|id| language.node_kind_for_id(id)).chain(other_keywords.iter().copied());
        Self { keywords: words.map(|word| word.as_bytes().into()).collect(), find_prose }
    }

    pub fn abridge(&self, whole: &[u8]) -> Abridged {
        let (mut text, mut offsets) = (Vec::with_capacity(whole.len()), Vec::with_capacity(whole.len() + 1));
        let (mut at, mut copied) = (0, 0);
        let mut cut = |part: Range<usize>| {
            text.extend_from_slice(&whole[copied..part.start]);
            text.extend((!part.is_empty()).then_some(b'x'));
            offsets.extend(copied as u32..part.start as u32 + 1);
            copied = part.end;
        };
        for prose in (self.find_prose)(whole).into_iter().chain(iter::once(whole.len()..whole.len())) {
            let code = &whole[..prose.start];
            while let Some(start) = code[at..].iter().position(|&byte| IS_WORD[usize::from(byte)]).map(|gap| at + gap) {
                at = start + code[start..].iter().take_while(|&&byte| IS_WORD[usize::from(byte)]).count();
                if self.is_name(&code[..start], &code[start..at]) {
                    cut(start..at);
                }
            }
            at = prose.end;
            cut(prose);
        }
        Abridged { text, offsets }
    }

    /// Numbers, escapes and the prefixes of strings are made of the same bytes as names.
    fn is_name(&self, before: &[u8], word: &[u8]) -> bool {
        let is_literal = || word[0].is_ascii_digit() || matches!(before, [.., b'\\' | b'\''] | [.., b'0'..=b'9', b'.']);
        let is_keyword =
            || word.iter().all(u8::is_ascii_lowercase) || word.ends_with(b"_t") || self.keywords.contains(word);
        word.len() > 3 && !is_literal() && !is_keyword()
    }
}

pub(super) struct Abridged {
    pub text: Vec<u8>,
    /// Where each byte of `text`, and then its end, stands in the whole.
    offsets: Vec<u32>,
}

impl Abridged {
    /// Where `offset` stands in the whole text.
    #[inline]
    pub fn origin(&self, offset: usize) -> u32 {
        self.offsets.get(offset).or(self.offsets.last()).copied().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_are_cut_and_every_token_is_found_again() {
        let whole = r"__inline uint8_t größe_max(long_name) { return 0xFFul + 1.e10f + '\xAB' + u8R + Tail; }";
        let keywords = FxHashSet::from_iter([b"__inline"[..].into()]);
        let abridged = Abridger { keywords, find_prose: |_| Vec::new() }.abridge(whole.as_bytes());
        let text = str::from_utf8(&abridged.text).unwrap();
        assert_eq!(text, r"__inline uint8_t x(x) { return 0xFFul + 1.e10f + '\xAB' + u8R + x; }");
        let written = |start: usize, end: usize| &whole[abridged.origin(start) as usize..abridged.origin(end) as usize];
        assert_eq!([written(17, 18), written(18, 21), written(0, text.len())], ["größe_max", "(long_name)", whole]);
    }
}
