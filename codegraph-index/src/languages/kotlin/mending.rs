//! Rewrites, byte for byte, the layouts that the grammar fails on or silently reads as something else.

const MODIFIERS: [&str; 14] = [
    "abstract",
    "actual",
    "annotation",
    "data",
    "expect",
    "external",
    "final",
    "inner",
    "internal",
    "open",
    "private",
    "protected",
    "public",
    "sealed",
];

const RAW_QUOTES: &str = "\"\"\"";

/// What the parser should see of `text`.
pub(super) fn mended(text: &str) -> Vec<u8> {
    let (mut mended, mut offset) = (text.as_bytes().to_vec(), 0);
    // The last line with more than comments and modifiers, and where that code ends.
    let (mut previous, mut previous_end) = ("", 0);
    // What ends the comment or raw string that a line starts in.
    let mut closer = None;
    for line in text.split_inclusive('\n') {
        let is_code = closer.is_none();
        closer = match closer {
            Some(open) => Some(open).filter(|&open| line.matches(open).count() % 2 == 0),
            None if line.trim_start().starts_with("/*") => (!line.contains("*/")).then_some("*/"),
            None => (code_of(line).matches(RAW_QUOTES).count() % 2 == 1).then_some(RAW_QUOTES),
        };
        if !is_code {
            previous = if line.contains(RAW_QUOTES) { "" } else { previous };
            offset += line.len();
            continue;
        }
        let (code, start) = (code_of(line), offset + line.len() - line.trim_start().len());
        let mut words = code.split_whitespace().skip_while(|word| word.starts_with('@') || MODIFIERS.contains(word));
        let first_word = words.next().unwrap_or_default();
        if first_word.starts_with("constructor") && is_open_header(previous) || code == "->" && previous.contains('{') {
            join(&text[previous_end..start], &mut mended[previous_end..start]);
        } else if code.starts_with('(') && is_whole_statement(previous) {
            // It would be taken for the arguments of the line above.
            join(&text[previous_end..start], &mut mended[previous_end..start]);
            mended[start - 1] = b';';
        } else if matches!(first_word, "class" | "interface" | "object") {
            fuse_modifiers(code, &mut mended[start..]);
        }
        if code
            .strip_prefix("where")
            .is_some_and(|rest| rest.starts_with(['?', '.', '(', '!']) || rest.starts_with(" ="))
        {
            // It would be taken for the keyword, which goes on with the line above.
            mended[start] = b'W';
        } else if code.starts_with("context(") && code.ends_with(')') && code.contains(':') {
            mended[start..start + code.len()].fill(b' ');
        }
        blank_type_annotations(code, &mut mended[start..]);
        if !first_word.is_empty() {
            (previous, previous_end) = (code, start + code.len());
        }
        offset += line.len();
    }
    // The grammar's names take only the letters of scripts that have an upper and a lower case.
    for (at, letter) in text.match_indices(|c: char| !c.is_ascii() && c.is_alphabetic()) {
        if !text[..at].ends_with('\'') && mended[at] != b' ' {
            mended[at..at + letter.len()].fill(b'x');
        }
    }
    mended
}

/// A line without its indent and its comment.
fn code_of(line: &str) -> &str {
    let comment = line.match_indices("//").map(|(at, _)| at).find(|&at| !line[..at].ends_with(':'));
    Some(line[..comment.unwrap_or(line.len())].trim())
        .filter(|code| !code.starts_with("/*") && !code.starts_with('*'))
        .unwrap_or_default()
}

/// Whether a line surely ends its statement, and not with an infix function or before a body.
fn is_whole_statement(code: &str) -> bool {
    let mut words = code.split(' ').rev();
    let ends_in_value = code.ends_with([')', ']', '"'])
        || code.ends_with(char::is_alphanumeric)
            && (words.next().is_some_and(|last| last.contains('.')) || words.next() == Some("="));
    let takes_body = ["if ", "else", "} else", "while ", "for ", "@"].iter().any(|start| code.starts_with(start));
    code.ends_with('}') || ends_in_value && !takes_body && !code.ends_with(" if") && !code.ends_with(" when")
}

fn is_open_header(code: &str) -> bool {
    code.split_whitespace().any(|word| word == "class") && !code.contains(['{', '(', '"'])
}

/// Blanks the line breaks and comments of `between`.
fn join(between: &str, mended: &mut [u8]) {
    let mut offset = 0;
    for line in between.split_inclusive('\n') {
        let code = code_of(line);
        let kept = if code.is_empty() { 0 } else { line.len() - line.trim_start().len() + code.len() };
        mended[offset + kept..offset + line.len()].fill(b' ');
        offset += line.len();
    }
}

/// `actual open class A {..}` may be read as infix calls. As one annotation, the modifiers cannot be.
fn fuse_modifiers(code: &str, mended: &mut [u8]) {
    let modifiers = code.split(' ').take_while(|word| MODIFIERS.contains(word));
    if modifiers.clone().count() > 1 {
        mended[..modifiers.map(|word| word.len() + 1).sum::<usize>() - 1].fill(b'_');
        mended[0] = b'@';
    }
}

/// In `f: @Composable () -> Unit`, the parameters would be taken for the annotation's arguments.
fn blank_type_annotations(code: &str, mended: &mut [u8]) {
    for (at, _) in
        code.match_indices('@').filter(|&(at, _)| code[..at].trim_end().ends_with([':', '(', '<', '=', '>', ',']))
    {
        let length = 1 + code[at + 1..].bytes().take_while(u8::is_ascii_alphanumeric).count();
        if code[at + length..].starts_with(" (") {
            mended[at..at + length].fill(b' ');
        }
    }
}

/// Ends the line before each ` }`, as the grammar wants of a class's last member.
pub(super) fn end_members(text: &mut [u8]) {
    let mut is_in_comment = false;
    for at in 1..text.len() {
        match &text[at - 1..=at] {
            b"//" => is_in_comment = true,
            [_, b'\n'] => is_in_comment = false,
            b" }" if !is_in_comment => text[at - 1] = b'\n',
            _ => {}
        }
    }
}
