//! From the way a user names a symbol to its node.

mod miss;
mod parameters;

use std::{borrow::Cow, fmt, path::Path};

pub(crate) use miss::letters;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de};

use crate::{
    Error, Label, NoMatch, Scope, Symbol,
    graph::{File, Graph, Node, SymbolId},
    params::trimmed,
    symbol::{SEPARATORS, owner, without_generics},
};

/// Names a symbol: an id, `name`, `Class.method`, `ns::Class::method`, `Class.method(String, int)`, `path`,
/// `path:line` or `path::name`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selector(String);

impl From<&str> for Selector {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for Selector {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl From<u64> for Selector {
    fn from(id: u64) -> Self {
        Self(id.to_string())
    }
}

impl From<&Symbol> for Selector {
    fn from(symbol: &Symbol) -> Self {
        symbol.id.into()
    }
}

impl<'de> Deserialize<'de> for Selector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NameOrId;
        impl de::Visitor<'_> for NameOrId {
            type Value = Selector;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a name, a path or an id")
            }

            fn visit_str<E>(self, text: &str) -> Result<Selector, E> {
                Ok(text.into())
            }

            fn visit_u64<E>(self, id: u64) -> Result<Selector, E> {
                Ok(id.into())
            }
        }
        deserializer.deserialize_any(NameOrId)
    }
}

impl JsonSchema for Selector {
    fn schema_name() -> Cow<'static, str> {
        "Selector".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "integer"]})
    }
}

impl Scope {
    /// The one node that `selector` names, or [`Error::NoMatch`].
    pub fn resolve(&self, selector: &Selector) -> Result<Node<'_>, Error> {
        match self.matches(selector)?[..] {
            [node] => Ok(node),
            ref several => Err(NoMatch::error(self, selector.0.trim(), several)),
        }
    }

    /// All the nodes that `selector` could name, in order; [`Error::NoMatch`] if there is none.
    pub fn matches(&self, selector: &Selector) -> Result<Vec<Node<'_>>, Error> {
        let text = self.plain(selector)?;
        Some(lookup(self.graph(), text))
            .filter(|nodes| !nodes.is_empty())
            .ok_or_else(|| NoMatch::error(self, text, &[]))
    }

    /// The path of the folder that `selector` names, with its last `/`. Without a `/`, a symbol of that name wins.
    pub(crate) fn folder(&self, selector: &Selector) -> Option<String> {
        let text = self.plain(selector).ok()?;
        if matches!(text, "" | ".") {
            return Some(String::new());
        }
        let path = format!("{}/", text.trim_end_matches('/'));
        let is_there = || self.graph().files().any(|file| file.path().starts_with(&path));
        let is_symbol = || lookup(self.graph(), text).iter().any(|node| node.label() != Label::Module);
        (is_there() && (text.contains('/') || !is_symbol())).then_some(path)
    }

    /// The text of `selector`, with a path made relative to the root.
    pub(crate) fn plain<'a>(&self, selector: &'a Selector) -> Result<&'a str, Error> {
        let text = trimmed("symbol or path", &selector.0)?;
        if text.split(['/', '\\']).any(|segment| segment == "..") {
            return Err(Error::Invalid(format!("{text:?} has a `..` segment; give a path from the project's root")));
        }
        let inside = Path::new(text).strip_prefix(self.project.root()).ok().and_then(Path::to_str);
        Ok(inside.filter(|rest| !rest.is_empty()).unwrap_or(text).trim_start_matches("./"))
    }
}

fn lookup<'g>(graph: &'g Graph, text: &str) -> Vec<Node<'g>> {
    if let Some(file) = graph.file(text) {
        return Vec::from_iter(file.node());
    }
    if let Ok(id) = text.parse() {
        return Vec::from_iter(graph.node_with_id(SymbolId(id)));
    }
    if let Some((path, Ok(line))) = text.rsplit_once(':').map(|(path, line)| (path, line.parse())) {
        return files(graph, path).into_iter().flat_map(|file| at_line(file, line)).collect();
    }
    if let Some((path, name)) = text.split_once("::") {
        let paths: Vec<_> = files(graph, path).into_iter().map(File::path).collect();
        if !paths.is_empty() {
            return named(graph, name, |node| paths.contains(&node.path()));
        }
    }
    let nodes = named(graph, text, |_| true);
    match text.split_once('.') {
        // Where a file is a module with no name, as in JavaScript, people call it by the file's stem.
        Some((stem, name)) if nodes.is_empty() => {
            named(graph, name, |node| Path::new(node.path()).file_stem().is_some_and(|own| own == stem))
        }
        _ => nodes,
    }
}

/// The file at `path`, or else those whose paths end with it.
fn files<'g>(graph: &'g Graph, path: &str) -> Vec<File<'g>> {
    match graph.file(path) {
        Some(file) => vec![file],
        None => qualified(graph, path, |node| node.label() == Label::File).into_iter().map(Node::file).collect(),
    }
}

/// What is named on `line`, or else the innermost symbol around it.
fn at_line(file: File<'_>, line: u32) -> Vec<Node<'_>> {
    let named: Vec<_> = file.nodes().skip(1).filter(|node| node.name_line() == line).collect();
    if !named.is_empty() {
        return named;
    }
    Vec::from_iter(file.nodes().filter(|node| (node.start_line()..=node.end_line()).contains(&line)).last())
}

/// The nodes with a name that may be qualified and may have parameters.
fn named<'g>(graph: &'g Graph, text: &str, wanted: impl Fn(Node<'g>) -> bool + Copy) -> Vec<Node<'g>> {
    // The whole text is tried first, since `operator()` is a name.
    let mut nodes = qualified(graph, text, wanted);
    if nodes.is_empty()
        && let Some((name, written)) = parameters::split(text)
    {
        nodes = qualified(graph, name, wanted);
        let chosen = parameters::choose(&nodes, written);
        // `load()` is also how people write a function whose parameters they leave out.
        if !chosen.is_empty() || !written.trim().is_empty() {
            return chosen;
        }
    }
    let types: Vec<_> = nodes.iter().filter(|node| node.label().is_type()).map(|node| node.qualified_name()).collect();
    nodes.retain(|&node| node.label() != Label::Constructor || !types.contains(&owner(node)));
    nodes
}

/// The nodes whose qualified names end with `text`. Where some are spelt out whole, only those.
fn qualified<'g>(graph: &'g Graph, text: &str, wanted: impl Fn(Node<'g>) -> bool) -> Vec<Node<'g>> {
    let (mut whole, mut partial) = (Vec::new(), Vec::new());
    // A name may hold separators itself: `main.py`, `operator std::string`.
    for start in [0].into_iter().chain(text.match_indices(SEPARATORS).map(|(at, _)| at + 1)) {
        let (qualifier, name) = text.split_at(start);
        let asked = segments(qualifier);
        for node in graph.nodes_named(name).into_iter().filter(|&node| wanted(node)) {
            if qualifier.is_empty() {
                partial.push(node);
                continue;
            }
            let own = segments(owner(node));
            if own == asked {
                whole.push(node);
            } else if own.ends_with(&asked) && !text.starts_with(SEPARATORS) {
                partial.push(node);
            }
        }
    }
    let mut nodes = if whole.is_empty() { partial } else { whole };
    nodes.sort_unstable();
    nodes
}

fn segments(qualifier: &str) -> Vec<String> {
    let plain = without_generics(qualifier);
    plain.split(SEPARATORS).filter(|segment| !segment.is_empty()).map(Into::into).collect()
}
