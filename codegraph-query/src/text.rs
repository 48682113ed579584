//! Output in which a repository's text stays text.

use std::{
    fmt::{self, Display, Write as _},
    io,
};

use serde::{Serialize, Serializer};

/// Writes one line of an answer. Whatever its arguments hold, it stays one harmless line.
macro_rules! put {
    ($out:expr, $($format:tt)*) => { writeln!($out, "{}", $crate::Harmless(format_args!($($format)*))) };
}
pub(crate) use put;

/// Whether a terminal or an editor would obey `c` instead of showing it.
fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Displays a value with its control characters, line breaks and direction overrides written as escapes.
pub struct Harmless<T>(pub T);

impl<T: Display> Display for Harmless<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        struct Escaping<'a, 'f>(&'a mut fmt::Formatter<'f>);
        impl fmt::Write for Escaping<'_, '_> {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                runs(text).try_for_each(|(plain, active)| {
                    self.0.write_str(plain)?;
                    active.map_or(Ok(()), |c| write!(self.0, "{}", c.escape_default()))
                })
            }
        }
        write!(Escaping(f), "{}", self.0)
    }
}

/// Each run of ordinary characters, with the active one that ends it.
fn runs(text: &str) -> impl Iterator<Item = (&str, Option<char>)> {
    text.split_inclusive(is_active).map(|run| match run.strip_suffix(is_active) {
        Some(plain) => (plain, run.chars().next_back()),
        None => (run, None),
    })
}

/// Writes `value` as one line of JSON that is safe to show on a terminal.
pub fn write_json(mut out: impl io::Write, value: &impl Serialize) -> io::Result<()> {
    struct Escaping;
    impl serde_json::ser::Formatter for Escaping {
        fn write_string_fragment<W: ?Sized + io::Write>(&mut self, out: &mut W, text: &str) -> io::Result<()> {
            runs(text).try_for_each(|(plain, active)| {
                out.write_all(plain.as_bytes())?;
                active.map_or(Ok(()), |c| write!(out, "\\u{:04x}", u32::from(c)))
            })
        }
    }
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, Escaping))?;
    out.write_all(b"\n")
}

/// Serialises a label, relation or resolution as its public name.
pub(crate) fn by_name<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

/// `1 file`, `2 files`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `text` behind `before`, or nothing when there is none.
pub(crate) fn optional(before: &str, text: Option<impl Display>) -> String {
    text.map_or_else(String::new, |text| format!("{before}{text}"))
}

/// At most about `width` bytes of a line of source. A long line is cut around `focus`, so a call in it stays in view.
pub(crate) fn excerpt(line: &str, focus: &str, width: usize) -> String {
    let line = line.trim();
    let at = if line.len() > width { line.find(focus).unwrap_or(0) } else { 0 };
    let start = match at + focus.len() > width * 3 / 4 {
        true => line.ceil_char_boundary(at.saturating_sub(width / 3).min(line.len().saturating_sub(width))),
        false => 0,
    };
    let end = line.floor_char_boundary(start + width);
    let mark = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), line[start..end].replace('\t', " "), mark(end < line.len()))
}

/// The first paragraph of a doc, on one line of at most about `width` bytes.
pub(crate) fn summary(doc: &str, width: usize) -> String {
    let lines = doc.lines().map(str::trim).take_while(|line| !line.is_empty());
    excerpt(&Vec::from_iter(lines).join(" "), "", width)
}

/// The deepest folder that holds all of `paths`.
pub(crate) fn common_folder<'a>(mut paths: impl Iterator<Item = &'a str>) -> &'a str {
    let folder = |path: &'a str| &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    let first = folder(paths.next().unwrap_or_default());
    paths.fold(first, |mut shared, path| {
        while !path.starts_with(shared) {
            shared = folder(&shared[..shared.len() - 1]);
        }
        shared
    })
}
