//! Rewrites the TypeScript that the grammar misreads. Only the parser sees the result, and no byte moves.

use memchr::memmem::find_iter;

/// Words that a type or an expression cannot end in.
const LEADING_WORDS: [&str; 5] = ["async", "default", "extends", "new", "return"];
/// Words that may follow a variable or type named `out`.
const JOINING_WORDS: [&str; 6] = ["as", "extends", "in", "instanceof", "of", "satisfies"];
const MAX_INDENT: usize = 256;
const MAX_IMPORT_TYPE: usize = 256;

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

fn ends_a_type(line: &str) -> bool {
    let code = line.split_once(" //").map_or(line, |(code, _)| code).trim_end();
    let word = &code[code.trim_end_matches(is_in_word).len()..];
    code.ends_with([')', ']', '}', '>', '"', '\'']) && !code.ends_with("=>")
        || !word.is_empty() && !LEADING_WORDS.contains(&word)
}

/// A `<` that starts a line starts a call signature, but the grammar adds it to the type on the line before.
fn separate_signatures(text: &str, mended: &mut [u8]) {
    let (mut end, mut previous) = (0, "");
    for line in text.split_inclusive('\n') {
        let code = line.trim_ascii_start();
        end += line.len();
        let opens = code.strip_prefix('<').is_some_and(|rest| !rest.starts_with([' ', '=', '<', '/']));
        if opens && code.len() < line.len() && ends_a_type(previous) {
            mended[end - code.len() - 1] = b';';
        }
        if !code.is_empty() && !code.starts_with(['*', '/']) {
            previous = code;
        }
    }
}

/// The grammar does not know the `in` and `out` of `<in out T>`.
fn drop_variance(text: &str, mended: &mut [u8]) {
    for modifier in ["in ", "out "] {
        for start in find_iter(text.as_bytes(), modifier) {
            let mut after = text[start + modifier.len()..].split(|c| !is_in_word(c));
            let before = mended[start.saturating_sub(MAX_INDENT)..start].trim_ascii_end();
            let is_first = matches!(before, [.., b'<' | b',']) || modifier == "out " && before.ends_with(b"*/");
            if is_first && after.next().is_some_and(|word| !word.is_empty() && !JOINING_WORDS.contains(&word)) {
                mended[start..start + modifier.len()].fill(b' ');
            }
        }
    }
}

pub(super) fn mend(text: &str) -> Vec<u8> {
    let mut mended = text.as_bytes().to_vec();
    separate_signatures(text, &mut mended);
    drop_variance(text, &mut mended);
    // `a - b!.c` would be read as `(a - b)!.c`.
    find_iter(text.as_bytes(), "!.").for_each(|start| mended[start] = b' ');
    // A template type may not hold an escaped backtick.
    for start in find_iter(text.as_bytes(), "\\`").filter(|&start| !text[..start].ends_with('\\')) {
        mended[start..start + 2].fill(b'_');
    }
    for start in find_iter(text.as_bytes(), "export type *") {
        mended[start + "export ".len()..][.."type".len()].fill(b' ');
    }
    // As a type argument, `typeof import("m")` would be read as a comparison. It becomes one name.
    for start in find_iter(text.as_bytes(), "<typeof import(") {
        let ty = &mut mended[start + 1..];
        if let Some(close) = ty.iter().take(MAX_IMPORT_TYPE).position(|&byte| byte == b')') {
            ty[..=close].fill(b'_');
        }
    }
    mended
}
