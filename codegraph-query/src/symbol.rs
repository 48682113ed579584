//! The row that stands for a symbol in every answer.

use std::fmt;

use serde::Serialize;

use crate::{
    Label,
    graph::Node,
    text::{by_name, excerpt},
};

/// What joins the parts of a qualified name or a path.
pub(crate) const SEPARATORS: [char; 5] = ['.', ':', '#', '/', '\\'];

/// A file or symbol. It displays as `Class.method(String)  path:line`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Symbol {
    /// Its id, which survives edits and re-indexing.
    pub id: u64,
    /// Its simple name as written.
    pub name: String,
    /// Its name with those of what encloses it.
    pub qualified_name: String,
    /// What it is.
    #[serde(serialize_with = "by_name")]
    pub label: Label,
    /// The path of its definition.
    pub file: String,
    /// The line of its name there.
    pub line: u32,
    /// Its parameters' written types, which tell overloads apart.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub parameters: String,
    /// Whether it is test code.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_test: bool,
    #[serde(skip)]
    has_owner: bool,
}

impl From<Node<'_>> for Symbol {
    fn from(node: Node<'_>) -> Self {
        Self {
            id: node.id().0,
            name: node.name().into(),
            qualified_name: node.qualified_name().into(),
            label: node.label(),
            file: node.path().into(),
            line: node.name_line(),
            parameters: excerpt(node.parameters(), "", 120),
            is_test: node.is_test(),
            has_owner: has_owner(node),
        }
    }
}

impl Symbol {
    /// Its name, behind that of its type if it is a member.
    pub fn short_name(&self) -> &str {
        if self.has_owner { owned_name(&self.qualified_name, &self.name) } else { &self.name }
    }

    /// Its short name with its parameters, unless they would drown the line.
    pub(crate) fn title(&self) -> String {
        match without_generics(&self.parameters).as_str() {
            "" => self.short_name().into(),
            long if long.len() > 64 || self.parameters.ends_with('…') => format!("{}(…)", self.short_name()),
            parameters => format!("{}({parameters})", self.short_name()),
        }
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.label {
            Label::File => f.write_str(&self.file),
            _ => write!(f, "{}  {}:{}", self.title(), self.file, self.line),
        }
    }
}

/// The name of `node`, behind that of its type if it is a member.
pub(crate) fn short_name(node: Node<'_>) -> &str {
    if has_owner(node) { owned_name(node.qualified_name(), node.name()) } else { node.name() }
}

fn has_owner(node: Node<'_>) -> bool {
    match node.label() {
        Label::Method | Label::Constructor | Label::Field => true,
        // The body of `TEST(Suite, Name)` goes by its suite.
        Label::Function if node.is_test() => {
            let arguments = node.signature().strip_suffix(')').and_then(|call| call.split_once('('));
            arguments.and_then(|(_, list)| list.split_once(',')).is_some_and(|(suite, name)| {
                name.trim() == node.name() && owner(node).rsplit(':').next() == Some(suite.trim())
            })
        }
        _ => false,
    }
}

/// The end of `qualified` from the last segment before `name`.
pub(crate) fn owned_name<'a>(qualified: &'a str, name: &str) -> &'a str {
    let owner = qualified.strip_suffix(name).unwrap_or_default().trim_end_matches(['.', ':', '/']);
    &qualified[owner.rfind(['.', ':', '/']).map_or(0, |separator| separator + 1)..]
}

/// The qualified name of what encloses `node`.
pub(crate) fn owner(node: Node<'_>) -> &str {
    node.qualified_name().strip_suffix(node.name()).unwrap_or_default().trim_end_matches(SEPARATORS)
}

/// `node` with what counts as part of it: the members of a type, module or file.
pub(crate) fn with_members(node: Node<'_>) -> Vec<Node<'_>> {
    let members = if node.label().is_function() { Vec::new() } else { node.members() };
    [node].into_iter().chain(members).collect()
}

pub(crate) fn without_generics(text: &str) -> String {
    let (mut depth, mut previous) = (0usize, ' ');
    let outside = |&c: &char| {
        // The `>` of an arrow closes nothing.
        let closes = !matches!(std::mem::replace(&mut previous, c), '=' | '-') && c == '>';
        depth = if closes { depth.saturating_sub(1) } else { depth + usize::from(c == '<') };
        depth == 0 && !closes
    };
    text.chars().filter(outside).collect()
}
