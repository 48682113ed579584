//! What a reader or a model is told of the graph's names.

use super::{plan::Unknown, store::Vocabulary};
use crate::{Error, Scope, text::optional};

/// The description of the `query` tool. Every client pays for it in every conversation, so it is terse.
pub(crate) const DESCRIPTION: &str = "Run read-only openCypher. Labels: File Module Class Interface Struct Enum \
    TypeAlias Function Method Constructor Field Variable Macro (a Method or Constructor is also a Function), with name, \
    qualified_name, path, src_start, src_end, signature, doc, language, is_test. Relations: DEFINES (owner to member) \
    CALLS IMPORTS (file to file) EXTENDS IMPLEMENTS OVERRIDES REFERENCES PARAMETERS RETURNS, with pos (line), \
    resolution. CALLS has an edge per line, to the declared target.";

/// The graph's labels, relations and properties, with the advice that a model needs to write queries for it.
pub const SCHEMA: &str = include_str!("schema.txt");

/// Near names cost a pass over all nodes, so few are looked for.
pub const MAX_NOTICES: usize = 5;

/// The one of `known` that `name` was most likely meant for.
pub fn nearest<'k>(name: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let name = name.get(..name.floor_char_boundary(64)).unwrap_or_default().to_lowercase();
    let distances = known.into_iter().map(|known| (strsim::osa_distance(&name, &known.to_lowercase()), known));
    distances.min().filter(|&(distance, _)| distance <= (name.len() / 3).min(3)).map(|(_, known)| known)
}

/// Says that the graph lacks a name, and what it has. A missing symbol is worth a word only if `is_empty`.
pub fn notice(unknown: &Unknown, vocabulary: &Vocabulary, scope: &Scope, is_empty: bool) -> Option<String> {
    let (what, name, known) = match unknown {
        Unknown::Label(name) => ("node has the label", name, &vocabulary.labels),
        Unknown::Relation(name) => ("edge has the relation", name, &vocabulary.relations),
        Unknown::NodeKey(name) | Unknown::EdgeKey(name) if name == "id" => {
            return Some("`id` is not a property; write id(x)".into());
        }
        Unknown::NodeKey(name) => ("node has the property", name, &vocabulary.node_keys),
        Unknown::EdgeKey(name) => ("edge has the property", name, &vocabulary.edge_keys),
        Unknown::Text(..) if !is_empty => return None,
        Unknown::Text(key, text) => {
            let key = &vocabulary.node_keys[*key];
            let (text, near) = (crate::text::excerpt(text, "", 200), near_values(scope, key, text));
            return Some(format!("No node has the {key} `{text}`{}", optional("; near: ", near)));
        }
    };
    Some(match nearest(name, known.iter().map(String::as_str)) {
        Some(near) => format!("No {what} `{name}`; the nearest is `{near}`"),
        None => format!("No {what} `{name}`; there are {}", known.join(", ")),
    })
}

/// The values of the property `key` on the symbols that `text` may have been meant for.
fn near_values(scope: &Scope, key: &str, text: &str) -> Option<String> {
    let resolve = |selector: &str| scope.resolve(&selector.into());
    let selectors = match resolve(text) {
        Ok(_) => vec![text.into()],
        Err(Error::NoMatch(miss)) => {
            miss.candidates.into_iter().map(|one| one.selector).chain(miss.suggestions).collect()
        }
        Err(_) => Vec::new(),
    };
    let values = selectors.iter().filter_map(|selector| resolve(selector).ok()).map(|node| match key {
        "name" => node.name(),
        "path" => node.path(),
        _ => node.qualified_name(),
    });
    let values = Vec::from_iter(indexmap::IndexSet::<_>::from_iter(values).into_iter().take(5));
    (!values.is_empty()).then(|| values.join(", "))
}
