//! The words of a query, and how they fit the words of a text. Texts are scanned as bytes, with no allocation.

use std::ops::Range;

use crate::select::letters;

/// A query's words after this many are left out.
pub const MAX_TERMS: usize = 16;

/// Words that say little, and that make no symbol a match by themselves.
const FILLERS: [&str; 27] = [
    "a", "an", "and", "are", "as", "at", "be", "by", "for", "from", "how", "if", "in", "into", "is", "it", "its", "of",
    "on", "or", "that", "the", "this", "to", "when", "which", "with",
];
/// What English adds to a stem, the longest first.
const ENDINGS: [&str; 18] = [
    "ations", "ation", "ions", "ing", "ion", "ers", "ors", "ies", "ied", "ely", "er", "or", "ed", "es", "ly", "e", "s",
    "y",
];

/// A set of a query's terms, one bit for each.
pub type TermSet = u16;

struct Term {
    /// In lower case, as far as it is ASCII.
    text: String,
    /// Its length without an ending.
    stem: usize,
    letters: u32,
}

/// The words of a query.
pub struct Terms {
    terms: Vec<Term>,
    /// The terms that start with each byte, in either case.
    by_initial: [TermSet; 256],
    /// Those that have it second.
    by_second: [TermSet; 256],
    /// Those that have no second byte.
    single: TermSet,
    /// The terms that are not fillers; all, if all are.
    pub telling: TermSet,
    /// The terms whose near spellings count. Looking for those is slow, so there are none at first.
    pub forgiven: TermSet,
}

/// The terms that a name holds, by how well they fit.
#[derive(Clone, Copy, Default)]
pub struct NameFit {
    /// They are words of it, or runs of words: `hashmap` in `HashMap`.
    pub whole: TermSet,
    /// They share a stem with a word.
    pub inflected: TermSet,
    /// They start a word, lie inside one, or are abbreviated by one.
    pub partial: TermSet,
    /// They are a slip of the fingers away from a word, or from the whole name.
    pub mistyped: TermSet,
    /// The share of its letters that the terms account for, in hundredths.
    pub covered: u8,
}

impl Terms {
    pub fn new(query: &str) -> Self {
        let mut this =
            Self { terms: Vec::new(), by_initial: [0; 256], by_second: [0; 256], single: 0, telling: 0, forgiven: 0 };
        for (start, end) in words(query.as_bytes()) {
            let text = query[start..end].to_ascii_lowercase();
            if this.terms.len() == MAX_TERMS || this.terms.iter().any(|term| term.text == text) {
                continue;
            }
            let bit = 1 << this.terms.len();
            for (table, byte) in [&mut this.by_initial, &mut this.by_second].into_iter().zip(text.bytes()) {
                table[usize::from(byte)] |= bit;
                table[usize::from(byte.to_ascii_uppercase())] |= bit;
            }
            this.single |= if text.len() == 1 { bit } else { 0 };
            this.telling |= if FILLERS.contains(&text.as_str()) { 0 } else { bit };
            this.terms.push(Term { stem: stem(&text), letters: letters(&text), text });
        }
        // `xframe` runs over the `_` of `x_frame`.
        this.by_second[usize::from(b'_')] = TermSet::MAX;
        if this.telling == 0 {
            this.telling = (0..this.len()).fold(0, |all, term| all | 1 << term);
        }
        this
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    pub fn text(&self, term: usize) -> &str {
        &self.terms[term].text
    }

    /// A part of `text` before which no telling term fits anything. Every fit but a typo has a term's first three bytes.
    pub fn first_trace(&self, text: &[u8]) -> Option<Range<usize>> {
        const BLOCK: usize = 32;
        if self.forgiven != 0 {
            return Some(0..usize::MAX / 2);
        }
        let has_trace = |block: &[u8; BLOCK + 2]| {
            // Setting this bit makes a letter lower case, and lets a few other bytes pass for each other.
            let (folded, gap) = (block.map(|byte| byte | 0x20), b'_' | 0x20);
            members(self.telling).any(|term| {
                let byte = |at: usize| self.terms[term].text.as_bytes().get(at).map(|byte| byte | 0x20);
                let fits = |at: usize, found: u8| byte(at).is_none() | (byte(at) == Some(found)) | (found == gap);
                // No branches, so that this becomes vector code.
                (0..BLOCK).fold(false, |seen, at| {
                    let is_second_close = fits(2, folded[at + 2]) | (folded[at + 1] == gap) & fits(1, folded[at + 2]);
                    seen | (Some(folded[at]) == byte(0)) & fits(1, folded[at + 1]) & is_second_close
                })
            })
        };
        let is_worth_reading = |&at: &usize| text[at..].first_chunk().is_none_or(has_trace);
        let start = (0..text.len()).step_by(BLOCK).find(is_worth_reading)?;
        Some(start..start + BLOCK + 2)
    }

    /// The terms that share a stem with a word of prose or of a path, or stand for one as `config` does.
    pub fn in_text(&self, text: &[u8]) -> TermSet {
        let mut found = 0;
        for start in 0..text.len() {
            let possible = self.may_start_at(text, start) & !found;
            if possible == 0 || start > 0 && is_letter(text[start - 1]) && continues_word(text, start) {
                continue;
            }
            let end = word_end(text, start);
            for index in members(possible) {
                let term = &self.terms[index];
                let (word, length) = (&text[start..end], term.text.len());
                let is_abbreviated =
                    length >= 5 && word.len() > length && word[..length].eq_ignore_ascii_case(term.text.as_bytes());
                if is_abbreviated || term.shares_stem(word) || term.run_length(&text[start..]).is_some() {
                    found |= 1 << index;
                }
            }
        }
        found
    }

    /// The terms whose first two bytes stand at `at`. Nearly every place fails this, so words are not split first.
    fn may_start_at(&self, text: &[u8], at: usize) -> TermSet {
        let second = text.get(at + 1).map_or(0, |&byte| self.by_second[usize::from(byte)]);
        self.by_initial[usize::from(text[at])] & (second | self.single)
    }

    pub fn in_name(&self, name: &str) -> Option<NameFit> {
        let mut near = (0..name.len()).fold(0, |near, at| near | self.may_start_at(name.as_bytes(), at));
        for index in members(self.forgiven) {
            near |= TermSet::from((self.terms[index].letters & !letters(name)).count_ones() <= 2) << index;
        }
        if near & self.telling == 0 {
            return None;
        }
        let (name, mut fit) = (name.as_bytes(), NameFit::default());
        let (mut length, mut covered, mut run_end) = (0, 0, 0);
        for (start, end) in words(name) {
            let (word, mut share) = (&name[start..end], 0);
            for index in members(near) {
                let (term, bit) = (&self.terms[index], 1 << index);
                if self.by_initial[usize::from(word[0])] & bit != 0 {
                    if let Some(run) = term.run_length(&name[start..]) {
                        (fit.whole, run_end) = (fit.whole | bit, run_end.max(start + run));
                        continue;
                    } else if term.shares_stem(word) {
                        (fit.inflected, share) = (fit.inflected | bit, word.len());
                        continue;
                    }
                }
                if self.telling & bit != 0 {
                    let common = term.overlap(word);
                    (fit.partial, share) = (fit.partial | if common > 0 { bit } else { 0 }, share + common);
                    if self.forgiven & bit != 0 && term.is_typo_of(word) {
                        (fit.mistyped, share) = (fit.mistyped | bit, word.len());
                    }
                }
            }
            let share = if end <= run_end { word.len() } else { share.min(word.len()) };
            (length, covered) = (length + word.len(), covered + share);
        }
        for index in members(near & self.forgiven).filter(|&index| self.terms[index].is_typo_of(name)) {
            (fit.mistyped, covered) = (fit.mistyped | 1 << index, length);
        }
        fit.covered = (100 * covered / length.max(1)) as u8;
        ((fit.whole | fit.inflected | fit.partial | fit.mistyped) & self.telling != 0).then_some(fit)
    }
}

impl Term {
    /// How many bytes at the start of `text` spell this term as whole words, with any `_` between them.
    fn run_length(&self, text: &[u8]) -> Option<usize> {
        let mut at = 0;
        for wanted in self.text.bytes() {
            at += usize::from(text.get(at) == Some(&b'_'));
            text.get(at).filter(|byte| byte.to_ascii_lowercase() == wanted)?;
            at += 1;
        }
        (!continues_word(text, at)).then_some(at)
    }

    fn shares_stem(&self, word: &[u8]) -> bool {
        let stem = &self.text.as_bytes()[..self.stem];
        let Some((_, rest)) = word.split_at_checked(self.stem).filter(|(start, _)| start.eq_ignore_ascii_case(stem))
        else {
            return false;
        };
        let is_ending = |rest: &[u8]| ENDINGS.iter().any(|ending| rest.eq_ignore_ascii_case(ending.as_bytes()));
        // `commit` doubles its last letter in `committed`.
        let is_doubled = rest.first().map(u8::to_ascii_lowercase) == stem.last().copied();
        rest.is_empty()
            || self.stem >= 3 && (is_ending(rest) || is_doubled && (rest.len() == 1 || is_ending(&rest[1..])))
    }

    /// How much of `word` is accounted for if it holds this term, or abbreviates it.
    fn overlap(&self, word: &[u8]) -> usize {
        let term = self.text.as_bytes();
        let overlaps = match word.len().checked_sub(term.len()) {
            None => word.len() >= 3 && term[..word.len()].eq_ignore_ascii_case(word),
            Some(_) if term.len() < 3 => word[..term.len()].eq_ignore_ascii_case(term),
            Some(_) => word.windows(term.len()).any(|part| part.eq_ignore_ascii_case(term)),
        };
        if overlaps { word.len().min(term.len()) } else { 0 }
    }

    fn is_typo_of(&self, word: &[u8]) -> bool {
        let tolerance = match self.text.len() {
            0..4 => return false,
            4..9 => 1,
            _ => 2,
        };
        // An edit changes the length by one at most, and the set of letters by two.
        word.len().abs_diff(self.text.len()) <= tolerance
            && str::from_utf8(word).is_ok_and(|word| {
                (letters(word) ^ self.letters).count_ones() as usize <= 2 * tolerance
                    && strsim::osa_distance(&word.to_ascii_lowercase(), &self.text) <= tolerance
            })
    }
}

/// The numbers of the terms in `set`.
pub fn members(mut set: TermSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

fn stem(word: &str) -> usize {
    let mut stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
    let has_vowel = |stem: &&str| stem.len() >= 3 && stem.contains(['a', 'e', 'i', 'o', 'u']);
    match stems.find(has_vowel).map(str::as_bytes) {
        Some(stem @ [_, _, .., a, b]) if a == b && a.is_ascii() => stem.len() - 1,
        Some(stem) => stem.len(),
        None => word.len(),
    }
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii()
}

/// Whether the byte at `at`, which is not the first, belongs to the word before it.
fn continues_word(text: &[u8], at: usize) -> bool {
    match text.get(at) {
        Some(b'A'..=b'Z') => text[at - 1].is_ascii_uppercase() && !text.get(at + 1).is_some_and(u8::is_ascii_lowercase),
        Some(b'0'..=b'9') => text[at - 1].is_ascii_digit(),
        Some(&byte) => is_letter(byte),
        None => false,
    }
}

fn word_end(text: &[u8], start: usize) -> usize {
    (start + 1..text.len()).find(|&at| !continues_word(text, at)).unwrap_or(text.len())
}

/// Where the words of prose, `snake_case`, `camelCase` and `HTTPServer` start and end.
fn words(text: &[u8]) -> impl Iterator<Item = (usize, usize)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].iter().position(|&byte| is_letter(byte))?;
        end = word_end(text, start);
        Some((start, end))
    })
}
