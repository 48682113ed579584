//! The script blocks of a Vue or Svelte file.

use std::ops::Range;

use crate::extract::Prepared;

/// `text` with all but its scripts blanked, so that every byte and line keeps its place.
pub(super) fn prepare(text: &str) -> Prepared<'_> {
    let (mut code, mut language) = (String::with_capacity(text.len()), "javascript");
    let blank_until = |code: &mut String, end: usize| {
        code.extend(text.as_bytes()[code.len()..end].iter().map(|&byte| if byte == b'\n' { '\n' } else { ' ' }));
    };
    for (attributes, body) in scripts(text) {
        let mut words = attributes.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        language = match words.by_ref().find(|&word| word == "lang").and(words.next()) {
            Some("ts" | "typescript") => "typescript",
            Some("tsx") => "tsx",
            _ => language,
        };
        blank_until(&mut code, body.start);
        code.extend([&text[body], ";"]);
    }
    blank_until(&mut code, text.len());
    let mut prepared = Prepared::verbatim(text);
    (prepared.text, prepared.language) = (code.into(), Some(language));
    prepared
}

/// The attributes and the body of each `<script>` that starts a line. An indented one is part of the markup.
fn scripts(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    let mut done = 0;
    text.match_indices('<').filter_map(move |(start, _)| {
        let rest = text.get(start..).filter(|_| start >= done)?;
        if rest.starts_with("<!--") {
            done = rest.find("-->").map_or(text.len(), |end| start + end);
        }
        let tag = rest.strip_prefix("<script").filter(|_| start == 0 || text[..start].ends_with('\n'))?;
        // One that never ends is the last.
        done = text.len();
        // `generic="T extends Box<U>"` may hold a `>`.
        let mut is_quoted = false;
        let length = tag.bytes().position(|byte| {
            is_quoted ^= byte == b'"';
            byte == b'>' && !is_quoted
        })?;
        let (attributes, body) = (&tag[..length], text.len() - tag.len() + length + 1);
        done = if attributes.ends_with('/') { body } else { body + text[body..].find("</script")? };
        (done > body && !attributes.contains("json")).then_some((attributes, body..done))
    })
}
