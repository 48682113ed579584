//! Rewrites, byte for byte, what a grammar cannot parse; and tells apart languages that share an extension.

use memchr::memmem;

fn blank(bytes: &mut [u8]) {
    bytes.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}

/// Drops the lines of `#if`s. All arms stay, unless one leaves a brace open, which the others would open again.
fn flatten_conditionals(text: &mut [u8]) {
    // For each open `#if`: the braces that its arm has left open, and whether its later arms are dropped.
    let mut open: Vec<(i64, bool)> = Vec::new();
    for line in text.split_mut(|&byte| byte == b'\n') {
        let directive = line.trim_ascii_start().strip_prefix(b"#").map(<[u8]>::trim_ascii_start).unwrap_or_default();
        match (open.last_mut(), directive) {
            (around, [b'i', b'f', ..]) => {
                let is_dropped = around.is_some_and(|around| around.1);
                open.push((0, is_dropped));
            }
            (Some((braces, is_dropped)), [b'e', b'l', ..]) => *is_dropped |= *braces != 0,
            (_, [b'e', b'n', b'd', ..]) => _ = open.pop(),
            (Some((_, true)), _) => {}
            (_, directive) if directive.starts_with(b"error") || directive.starts_with(b"warning") => {}
            (arm, _) => {
                let opened = line.iter().map(|&byte| i64::from(byte == b'{') - i64::from(byte == b'}'));
                arm.into_iter().for_each(|arm| arm.0 += opened.clone().sum::<i64>());
                continue;
            }
        }
        blank(line);
    }
}

/// The grammar knows neither `()` as an argument, nor `#if` in all the places where it may stand.
pub(super) fn swift(text: &mut [u8]) {
    flatten_conditionals(text);
    for at in Vec::from_iter(memmem::find_iter(text, "()")) {
        if matches!(
            (text[..at].trim_ascii_end().last(), text.get(at + 2)),
            (Some(b'(' | b',' | b':'), Some(b')' | b','))
        ) {
            text[at..at + 2].copy_from_slice(b"no");
        }
    }
}

/// Leaves only a makefile's named targets, `define`s, plain includes and comments. The grammar fails on most real
/// assignments and conditionals, and an outline needs none of them.
pub(super) fn make(text: &mut [u8]) {
    let is_plain = |word: &[u8]| word.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_-./ \t".contains(byte));
    let (mut is_continued, mut in_rule, mut in_define) = (false, false, false);
    for line in text.split_mut(|&byte| byte == b'\n') {
        let continues = std::mem::replace(&mut is_continued, line.ends_with(b"\\"));
        let colon = line.iter().position(|&byte| byte == b':').filter(|_| !line.contains(&b'='));
        match &*line {
            [b'e', b'n', b'd', b'e', b'f', ..] if in_define => in_define = false,
            _ if in_define => blank(line),
            [b'\t', _, ..] if in_rule => line[1..].fill(b'x'),
            _ if continues => blank(line),
            [] | [b'#', ..] if !is_continued => {}
            [b'd', b'e', b'f', b'i', b'n', b'e', b' ', name @ ..] if is_plain(name) => {
                (in_define, in_rule) = (true, false)
            }
            _ if line.trim_ascii_start().starts_with(b"include ") && is_plain(line) => in_rule = false,
            [first, ..]
                if let Some(colon) = colon
                    && first.is_ascii_alphabetic()
                    && is_plain(&line[..colon]) =>
            {
                let words = line[colon + 1..].split_mut(u8::is_ascii_whitespace);
                words.filter(|word| !is_plain(word)).for_each(blank);
                in_rule = true;
            }
            _ => {
                in_rule &= [&b"if"[..], b"else", b"endif"].iter().any(|word| line.starts_with(word));
                blank(line);
            }
        }
    }
}

/// The grammar wants a `;` in `for name do`, which Gradle's launcher has.
pub(super) fn shell(text: &mut [u8]) {
    for line in text.split_mut(|&byte| byte == b'\n') {
        let name = line.trim_ascii_start().strip_prefix(b"for ").and_then(|rest| rest.strip_suffix(b" do"));
        if name.is_some_and(|name| name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')) {
            line[line.len() - 3] = b';';
        }
    }
}

/// Drops `#if`s, and the macros by which Apple's frameworks annotate declarations.
pub(super) fn objc(text: &mut [u8]) {
    const PREFIXES: [&str; 10] = [
        "NS_",
        "CF_",
        "API_",
        "UI_",
        "UIKIT_",
        "FOUNDATION_",
        "DEPRECATED_",
        "__deprecated",
        "__nonnull",
        "__nullable",
    ];
    const ENUMS: [&str; 4] = ["NS_ENUM", "NS_OPTIONS", "NS_CLOSED_ENUM", "NS_ERROR_ENUM"];
    /// How far a macro's arguments are followed.
    const MAX_ARGUMENT_BYTES: usize = 1000;
    flatten_conditionals(text);
    let (is_in_word, mut next) = (|byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_', 0);
    while let Some(start) = text[next..].iter().position(|byte| is_in_word(byte) || *byte == b'#').map(|at| next + at) {
        let is_directive = text[start] == b'#';
        next =
            start + text[start..].iter().take_while(|byte| is_in_word(byte) || is_directive && **byte != b'\n').count();
        let word = &text[start..next];
        if !PREFIXES.iter().any(|prefix| word.starts_with(prefix.as_bytes())) {
            continue;
        }
        let (is_enum, mut depth) = (ENUMS.iter().any(|known| known.as_bytes() == word), 0);
        let closing = text[next..].iter().take(MAX_ARGUMENT_BYTES).position(|&byte| {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            depth <= 0
        });
        next += closing.filter(|_| text[next] == b'(').map_or(0, |length| length + 1);
        // `typedef NS_ENUM(NSInteger, Color)` is `enum Color`.
        let comma = text[start..next].iter().rposition(|&byte| byte == b',').filter(|_| is_enum);
        let Some(comma) = comma else {
            blank(&mut text[start..next]);
            continue;
        };
        let first = text[..start].strip_suffix(b"typedef ").map_or(start, <[u8]>::len);
        blank(&mut text[first..=start + comma]);
        text[start..start + 4].copy_from_slice(b"enum");
        text[next - 1] = b' ';
    }
}

fn has_line_starting(text: &str, starts: &[&str]) -> bool {
    let opens_line = |at: usize| at == 0 || text.as_bytes()[at - 1] == b'\n';
    starts.iter().any(|start| memmem::find_iter(text.as_bytes(), start).any(opens_line))
}

/// Whether a header is for Objective-C alone.
pub(super) fn is_objc_header(text: &str) -> bool {
    has_line_starting(text, &["@interface", "@protocol", "#import"]) && !text.contains("__OBJC__")
}

pub(super) fn is_matlab(text: &str) -> bool {
    !has_line_starting(text, &["#import", "#include", "#if", "@import", "@interface", "@implementation", "//", "/*"])
}

pub(super) fn is_prolog(text: &str) -> bool {
    (has_line_starting(text, &[":-"]) || text.contains(") :-")) && !has_line_starting(text, &["use ", "my ", "sub "])
}
