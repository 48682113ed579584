//! What the text of a node says: the parts of a path, the name in a type, the words of a comment.

use smallvec::SmallVec;

use crate::extract::clean_doc;

/// Longer text is no name.
const MAX_PATH_BYTES: usize = 256;

/// Words that stand in a written type beside its name.
const TYPE_MODIFIERS: [&str; 16] = [
    "const",
    "struct",
    "some",
    "any",
    "inout",
    "in",
    "out",
    "nullable",
    "nonnull",
    "__kindof",
    "volatile",
    "weak",
    "borrowing",
    "consuming",
    "null",
    "false",
];

/// The types that any value has.
const TOP_TYPES: [&str; 10] =
    ["Any", "AnyObject", "AnyRef", "Class", "Object", "anytype", "dynamic", "id", "mixed", "object"];

pub(super) type Path<'t> = SmallVec<[&'t str; 4]>;

/// The parts of `text`, unless it is more than names and separators. An absolute path has an empty first part.
pub(super) fn path<'t>(text: &'t str, separators: &[&str]) -> Option<Path<'t>> {
    let (mut parts, mut rest) = (Path::new(), Some(text.trim()).filter(|text| text.len() <= MAX_PATH_BYTES)?);
    loop {
        let found = separators.iter().filter_map(|separator| Some((rest.find(separator)?, separator.len())));
        let Some((start, length)) = found.min_by_key(|&(start, length)| (start, usize::MAX - length)) else { break };
        parts.push(rest[..start].trim());
        rest = &rest[start + length..];
    }
    parts.push(rest.trim());
    let is_foreign = |c: char| c.is_whitespace() || "()[]{}\",".contains(c);
    let is_name = |(index, part): (usize, &&str)| (index == 0 || !part.is_empty()) && !part.contains(is_foreign);
    (parts.iter().enumerate().all(is_name) && parts[..] != [""]).then_some(parts)
}

/// What a written type comes down to.
#[derive(Debug, PartialEq)]
pub(super) enum Written<'t> {
    /// Without its arguments, and whatever makes it optional or a pointer.
    Named(&'t str),
    /// A list or map.
    Collection,
    Function,
    Unknown,
}

pub(super) fn written_type(text: &str) -> Written<'_> {
    let text = text.trim();
    // What follows `!` is the value of an error union.
    let text = text.split_once('!').map(|(_, value)| value).filter(|value| !value.is_empty()).unwrap_or(text);
    if text.trim_start_matches(['?', '*']).starts_with('[') || text.ends_with("[]") {
        return Written::Collection;
    }
    let (head, tail) = (text.split(['<', '[']).next(), text.rsplit(']').next());
    if head.into_iter().chain(tail).any(|outside| outside.contains("->") || outside.contains("=>")) {
        return Written::Function;
    }
    let head = head.unwrap_or_default();
    let words = head.split(|c: char| c.is_whitespace() || "?!*^|()".contains(c));
    let is_modifier = |word: &&str| word.is_empty() || word.starts_with(['@', '_']) && head.contains(' ');
    let mut words = words.filter(|word| !is_modifier(word) && !TYPE_MODIFIERS.contains(word));
    match (words.next(), words.next()) {
        (Some(name), None) if !TOP_TYPES.contains(&name) => Written::Named(name),
        _ => Written::Unknown,
    }
}

/// The type that follows `tag` in a doc, for the parameter `name` if one is given.
pub(super) fn documented_type<'d>(doc: &'d str, tag: &str, name: Option<&str>) -> Option<&'d str> {
    doc.split(tag).skip(1).find_map(|rest| {
        let mut words = rest.strip_prefix([' ', '\t'])?.split_whitespace();
        words.next().filter(|_| name.is_none_or(|name| words.next() == Some(name)))
    })
}

/// The text of comments or strings, without the marks that open and close them and their lines.
pub(super) fn doc<'t>(pieces: impl Iterator<Item = &'t str>) -> String {
    const MARKS: [char; 8] = ['/', '*', '#', '-', ';', '%', '!', '|'];
    const BRACKETS: [(&str, &str); 9] = [
        ("\"\"\"", "\"\"\""),
        ("\"", "\""),
        ("'", "'"),
        ("#'", ""),
        ("/*", "*/"),
        ("(*", "*)"),
        ("{", "}"),
        ("<#", "#>"),
        ("--[[", "]]"),
    ];
    clean_doc(pieces.flat_map(|piece| {
        let piece = piece.trim();
        let opened = BRACKETS.iter().find_map(|(open, close)| Some((piece.strip_prefix(open)?, close)));
        let inner = opened.map_or(piece, |(inner, close)| inner.strip_suffix(close).unwrap_or(inner));
        inner.trim_end_matches(['*', '-']).lines().map(|line| line.trim_start().trim_start_matches(MARKS))
    }))
}

/// Whether a name has several words, which makes it unlikely that a library has it too.
pub(super) fn is_compound(name: &str) -> bool {
    let inner = name.trim_matches(['_', ':']);
    inner.contains(['_', '-', ':', '#'])
        || inner.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_written_type_comes_down_to_its_name() {
        for text in
            ["Node", "?Node", "Node|null", "(Node * _Nullable)", "Error!?*const Node", "Node<A, B>!", "(any Node)?"]
        {
            assert_eq!(written_type(text), Written::Named("Node"), "{text}");
        }
        for text in ["Node|Leaf", "Node & Leaf", "(Node, Leaf)", "id<Node>", "mixed", ""] {
            assert_eq!(written_type(text), Written::Unknown, "{text}");
        }
        for text in ["@escaping (Node) -> Leaf", "List[Node] => Leaf"] {
            assert_eq!(written_type(text), Written::Function, "{text}");
        }
        for text in ["[Node]", "Node[]", "?[]const Node"] {
            assert_eq!(written_type(text), Written::Collection, "{text}");
        }
    }
}
