//! The fenced section of guidance in a file of instructions for agents.

use std::ops::Range;

const START: &str = "<!-- cgraph:start -->";
const END: &str = "<!-- cgraph:end -->";

pub fn add(text: &str) -> Result<String, String> {
    let section = format!("{START}\n{}{END}", include_str!("guidance.md"));
    // The section goes before the last line break, so that taking it out gives back the very same text.
    let end = text.strip_suffix('\n').unwrap_or(text).len();
    Ok(match find(text)? {
        Some(old) => format!("{}{section}{}", &text[..old.start], &text[old.end..]),
        None if text.is_empty() => format!("{section}\n"),
        None => format!("{}\n\n{section}{}", &text[..end], &text[end..]),
    })
}

/// `text` without the section; nothing if that was all that it held.
pub fn remove(text: &str) -> Result<Option<String>, String> {
    let Some(old) = find(text)? else { return Ok(Some(text.into())) };
    let (before, after) = (&text[..old.start], &text[old.end..]);
    let rest = match before.strip_suffix("\n\n") {
        Some(before) => format!("{before}{after}"),
        None => format!("{before}{}", after.strip_prefix('\n').unwrap_or(after)),
    };
    Ok(Some(rest).filter(|rest| !rest.is_empty()))
}

/// The section, between fences that each have a line to themselves.
fn find(text: &str) -> Result<Option<Range<usize>>, String> {
    let fences = |fence: &str| {
        let lines = text.lines().filter(|line| line.trim_end() == fence);
        Vec::from_iter(lines.map(|line| line.as_ptr().addr() - text.as_ptr().addr()))
    };
    match (&fences(START)[..], &fences(END)[..]) {
        ([], []) => Ok(None),
        (&[start], &[end]) if start < end => Ok(Some(start..end + END.len())),
        _ => Err(format!("it must have one {START} and then one {END}, or neither")),
    }
}
