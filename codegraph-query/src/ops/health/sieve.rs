//! Finds the few lines of a text that may hold one of many words, at several times the speed of splitting it.

use std::ops::Range;

const SLOT_BITS: u32 = 18;

/// A set of words that may seem to hold others.
pub struct Sieve(Vec<bool>);

/// Takes the same time for a word of any length.
#[inline]
fn slot(word: &[u8]) -> usize {
    let ends = word
        .first_chunk()
        .zip(word.last_chunk())
        .map_or(word.first().copied().unwrap_or_default().into(), |(first, last)| {
            u64::from(u32::from_le_bytes(*first)) << 32 | u64::from(u32::from_le_bytes(*last))
        });
    let sample =
        ends ^ (word.len() as u64) << 7 ^ u64::from(word.get(word.len() / 2).copied().unwrap_or_default()) << 37;
    (sample.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize
}

impl Sieve {
    pub fn new<'w>(words: impl Iterator<Item = &'w str>) -> Self {
        let mut slots = vec![false; 1 << SLOT_BITS];
        words.for_each(|word| slots[slot(word.as_bytes())] = true);
        Self(slots)
    }

    /// Each line with its number, if it may have one of the words, has a word that `is_odd`, or is not ASCII.
    pub fn lines<'t>(&self, text: &'t str, is_odd: impl Fn(&[u8], Range<usize>) -> bool) -> Vec<(&'t str, u32)> {
        let (bytes, mut lines) = (text.as_bytes(), Vec::new());
        let (mut end, mut number) = (0, 1);
        let mut keep = |at: usize| {
            if at >= end {
                let start = memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |before| before + 1);
                number += memchr::memchr_iter(b'\n', &bytes[end..start]).count() as u32;
                end = memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |after| at + after);
                lines.push((text[start..end].trim_end_matches('\r'), number));
            }
        };
        let is_ascii = text.is_ascii();
        for_each_word(bytes, |word| {
            let own = &bytes[word.clone()];
            if self.0[slot(own)] || is_odd(bytes, word.clone()) || !is_ascii && !own.is_ascii() {
                keep(word.start);
            }
        });
        lines
    }
}

/// Marks the bytes of words in blocks of 64, which compiles to vector code, and visits the runs of marks.
fn for_each_word(text: &[u8], mut visit: impl FnMut(Range<usize>)) {
    let (blocks, rest) = text.as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    let (mut start, mut carry) = (0, 0);
    for (block, offset) in blocks.iter().chain([&last]).zip((0..).step_by(64)) {
        let mut marks = [0u8; 64];
        for (mark, &byte) in marks.iter_mut().zip(block) {
            let is_alphanumeric = ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10);
            *mark = u8::from(is_alphanumeric | (byte == b'_') | (byte >= 0x80));
        }
        // The product has the lowest bit of each byte in its highest byte.
        let gathered = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let mask = marks.as_chunks().0.iter().rfold(0, |mask, eight| mask << 8 | gathered(eight));
        let (mut starts, mut ends) = (mask & !(mask << 1 | carry), !mask & (mask << 1 | carry));
        let next =
            |bits: &mut u64| offset + std::mem::replace(bits, *bits & bits.wrapping_sub(1)).trailing_zeros() as usize;
        if carry == 1 && ends != 0 {
            visit(start..next(&mut ends));
        }
        while ends != 0 {
            visit(next(&mut starts)..next(&mut ends));
        }
        if starts != 0 {
            start = next(&mut starts);
        }
        carry = mask >> 63;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_with_a_word_is_lost() {
        let (mut random, long) = (fastrand::Rng::with_seed(1), "n".repeat(150));
        let pieces = ["wanted", "other", "x", &long, "é", " ", " ", "(", "\n", "\r\n"];
        let sieve = Sieve::new(["wanted", "x", &long].into_iter());
        for _ in 0..500 {
            let text = String::from_iter((0..random.usize(..80)).map(|_| pieces[random.usize(..pieces.len())]));
            let is_wanted = |word: &str| ["wanted", "x", &long].contains(&word) || !word.is_ascii();
            let wanted = text.lines().zip(1..).filter(|(line, _)| line.split([' ', '(']).any(is_wanted));
            let mut found = sieve.lines(&text, |_, _| false);
            found.retain(|(line, _)| line.split([' ', '(']).any(is_wanted));
            assert_eq!(found, Vec::from_iter(wanted), "{text:?}");
        }
    }
}
