//! Finds the insides of comments and plain strings, which the parser need not read.

use std::ops::Range;

use memchr::{memchr, memchr3};

/// Formatted strings that nest deeper end the search.
const MAX_NESTING: usize = 16;

pub(super) fn find(text: &[u8]) -> Vec<Range<usize>> {
    let (mut prose, mut at) = (Vec::new(), 0);
    while let Some(start) = memchr3(b'#', b'"', b'\'', &text[at..]).map(|gap| at + gap) {
        if text[start] == b'#' {
            at = memchr(b'\n', &text[start..]).map_or(text.len(), |length| start + length);
            prose.push(start + 1..at);
            continue;
        }
        // After a string that is not closed, only the parser can tell what is code.
        let Some((inside, end)) = string(text, start, 0) else { break };
        prose.extend((!is_formatted(&text[..start])).then_some(inside));
        at = end;
    }
    prose.retain(|inside| inside.len() > 1);
    prose
}

fn is_formatted(before: &[u8]) -> bool {
    let length = before.iter().rev().take(3).take_while(|byte| byte.is_ascii_alphabetic()).count();
    let prefix = before[before.len() - length..].to_ascii_lowercase();
    matches!(prefix[..], [b'f' | b't'] | [b'r', b'f' | b't'] | [b'f' | b't', b'r'])
}

/// The inside and the end of the string whose first quote is at `start`.
fn string(text: &[u8], start: usize, depth: usize) -> Option<(Range<usize>, usize)> {
    let quotes = &text[start..start + if text[start..].starts_with(&[text[start]; 3]) { 3 } else { 1 }];
    let (has_holes, mut braces, mut at) = (is_formatted(&text[..start]), 0, start + quotes.len());
    loop {
        at += match text.get(at..)? {
            [] => return None,
            [b'"' | b'\'', ..] if braces > 0 => {
                string(text, at, Some(depth + 1).filter(|&it| it < MAX_NESTING)?)?.1 - at
            }
            rest @ [b'"' | b'\'', ..] if rest.starts_with(quotes) => {
                return Some((start + quotes.len()..at, at + quotes.len()));
            }
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', next, ..] if !matches!(next, b'{' | b'}') => 2,
            [b'\n', ..] if quotes.len() == 1 && braces == 0 => return None,
            [b'{', b'{', ..] if braces == 0 => 2,
            [brace @ (b'{' | b'}'), ..] if has_holes => {
                braces = if *brace == b'{' { braces + 1 } else { usize::saturating_sub(braces, 1) };
                1
            }
            _ => 1,
        };
    }
}

#[cfg(test)]
mod tests {
    fn prose(text: &str) -> Vec<&str> {
        super::find(text.as_bytes()).into_iter().map(|inside| &text[inside]).collect()
    }

    #[test]
    fn code_is_never_taken_for_prose() {
        assert_eq!(prose("a('x#y') # it's\nb(\"\"\"1\n\"2\"\"\", r'\\'3')"), ["x#y", " it's", "1\n\"2", "\\'3"]);
        assert_eq!(prose(r##"f"{d["#k"]} {{ {g()}" + 'end' if"{no" else rF'{h()}'"##), ["end", "{no"]);
        assert_eq!(prose("'ab'\nx = 'open\ny = call('cd')"), ["ab"]);
    }
}
