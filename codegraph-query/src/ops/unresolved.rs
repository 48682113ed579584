//! The calls that an answer may lack because their targets are not known.

use std::collections::BTreeSet;

use serde::Serialize;

use super::links::called_name;
use crate::{
    Direction, Label, Scope,
    conventions::{family, has_keyword, is_called_implicitly},
    graph::{Direction::Outgoing, Node, UnresolvedCall},
    symbol::short_name,
    text::{counted, optional},
};

/// A call whose target could not be told.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unresolved {
    /// The name that is called.
    pub name: String,
    /// The path of the call.
    pub file: String,
    /// Its line.
    pub line: u32,
    /// The text of that line.
    pub text: String,
}

/// The unresolved calls that spell the name of one of `nodes`, in a language that could call it.
pub(super) fn maybe_to<'g>(scope: &'g Scope, nodes: &[Node<'g>]) -> Vec<UnresolvedCall<'g>> {
    let symbols = nodes.iter().filter(|node| !matches!(node.label(), Label::File | Label::Module));
    let names = symbols.flat_map(|&node| [node.name(), called_name(node)].map(|name| (name, family(node))));
    let calls = |(name, own)| {
        scope.graph().unresolved_calls_named(name).into_iter().filter(move |call| family(call.caller) == own)
    };
    BTreeSet::from_iter(names).into_iter().flat_map(calls).collect()
}

/// Says that the graph may lack calls of `nodes`, if the language makes some without spelling their names.
pub(super) fn implicit<'g>(nodes: impl IntoIterator<Item = Node<'g>>) -> Option<String> {
    let mut hooks = nodes.into_iter().filter(|&node| is_called_implicitly(node));
    let first = short_name(hooks.next()?);
    let others = Some(hooks.count()).filter(|&count| count > 0).map(|count| format!("{count} more"));
    Some(format!("May be missing: calls of {first}{} that the language makes by itself", optional(" and ", others)))
}

/// Says that `node` may also be reached through a library's method that it overrides.
pub(super) fn through_library(node: Node<'_>) -> Option<String> {
    let overrides_library = |method: Node<'_>| {
        method.overrides_library()
            || has_keyword(method, "override") && method.label() == Label::Method && is_topmost_override(method)
    };
    let is_reached =
        !is_called_implicitly(node) && node.overrides(Outgoing).into_iter().chain([node]).any(overrides_library);
    is_reached.then(|| "May be missing: calls through the library method that it overrides".into())
}

/// C++ and TypeScript write `override` in the signature; elsewhere the word can only be a name.
fn is_topmost_override(method: Node<'_>) -> bool {
    matches!(family(method), "c" | "javascript") && method.overrides(Outgoing).is_empty()
}

/// The unresolved calls that `nodes` make.
pub(super) fn made_by<'g>(nodes: &[Node<'g>]) -> Vec<UnresolvedCall<'g>> {
    let mut nodes = nodes.to_vec();
    nodes.sort_unstable();
    let in_file = |own: &[Node<'g>]| {
        Vec::from_iter(own[0].file().unresolved_calls().filter(|call| own.binary_search(&call.caller).is_ok()))
    };
    nodes.chunk_by(|a, b| a.path() == b.path()).flat_map(in_file).collect()
}

/// Counts the unresolved calls to or from `nodes`, of which the first stands for all.
pub(super) fn notices(scope: &Scope, nodes: &[Node<'_>], direction: Direction) -> Vec<String> {
    let notice = |(side, _)| {
        let (count, tie) = match side {
            Direction::In => (maybe_to(scope, nodes).len(), "that may be to"),
            _ => (made_by(nodes).len(), "in"),
        };
        let name = short_name(*nodes.first()?);
        (count > 0).then(|| format!("Not followed: {} {tie} {name}", counted(count, "unresolved call")))
    };
    direction.sides().filter_map(notice).collect()
}
