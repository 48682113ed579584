//! The tests from which a change can be reached.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::{
    Error, Label, Scope,
    conventions::{family, is_called_implicitly},
    graph::{Direction, Node},
    ops::{impact::RELATIONS, unresolved},
};

/// A file whose test code reaches a change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct TestFile {
    /// Whether every way there has a step that is only possible, such as an unresolved call of the right name.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inferred: bool,
    /// The fewest steps from the change.
    pub depth: usize,
    /// Its path.
    pub file: String,
    /// How many of its functions reach the change.
    pub functions: usize,
}

/// The test files that reach any of `starts` or `possible_starts`, nearest first, and the nodes on the ways from them.
pub(super) fn tests_reaching<'g>(
    scope: &'g Scope,
    starts: &[Node<'g>],
    possible_starts: &[Node<'g>],
) -> Result<(Vec<TestFile>, FxHashSet<Node<'g>>), Error> {
    let mut reached = FxHashMap::from_iter(starts.iter().map(|&start| (start, (false, 0))));
    let (mut uses, mut queue) = (FxHashMap::<Node<'g>, Vec<Node<'g>>>::default(), starts.to_vec());
    // The graph's own edges come first, so that only what they do not reach counts as inferred.
    for guessing in [false, true] {
        let (known, mut next) = (queue.len(), 0);
        for &start in possible_starts.iter().filter(|_| guessing) {
            reached.entry(start).or_insert_with(|| {
                queue.push(start);
                (true, 0)
            });
        }
        while let Some(&node) = queue.get(next) {
            scope.control().check()?;
            let mut users = if guessing { possible_users(scope, node) } else { Vec::new() };
            if !guessing || next >= known {
                users.extend(node.steps(Direction::Incoming, &RELATIONS[1..]).into_iter().map(|step| step.to));
            }
            let depth = reached.get(&node).map_or(0, |own| own.1) + 1;
            for user in users.into_iter().filter(|user| user.is_test() || !node.is_test()) {
                uses.entry(user).or_default().push(node);
                reached.entry(user).or_insert_with(|| {
                    queue.push(user);
                    (guessing, depth)
                });
            }
            next += 1;
        }
    }
    queue.retain(|node| node.is_test());
    let mut files = BTreeMap::new();
    for node in &queue {
        let (nearest, functions) = files.entry(node.path()).or_insert((reached[node], 0));
        *nearest = reached[node].min(*nearest);
        *functions += usize::from(node.label().is_function());
    }
    let row =
        |(path, ((inferred, depth), functions)): (&str, _)| TestFile { inferred, depth, file: path.into(), functions };
    let mut files = Vec::from_iter(files.into_iter().map(row));
    files.sort();

    let mut tested = FxHashSet::from_iter(queue.iter().copied());
    while let Some(node) = queue.pop() {
        queue.extend(uses.remove(&node).into_iter().flatten().filter(|&used| tested.insert(used)));
    }
    Ok((files, tested))
}

/// What may run `node` though no edge says so.
fn possible_users<'g>(scope: &'g Scope, node: Node<'g>) -> Vec<Node<'g>> {
    let mut users = Vec::from_iter(unresolved::maybe_to(scope, &[node]).into_iter().map(|call| call.caller));
    let is_nested = |parent: &Node<'_>| parent.label().is_function();
    // Where nothing need declare what a method implements, a library that is given the object may call it.
    let is_duck_typed =
        matches!(family(node), "python" | "javascript" | "go" | "ruby") && node.label() == Label::Method;
    let is_hook = is_called_implicitly(node) || node.is_decorated() || is_duck_typed && node.is_public();
    if node.label().is_type() {
        users.extend(node.members().into_iter().filter(|member| member.label() == Label::Constructor));
    }
    users.extend(node.parent().filter(|parent| {
        is_nested(parent) || (is_hook || node.label() == Label::Constructor) && parent.label().is_type()
    }));
    // pytest loads this file for every test below it.
    if let Some(folder) = node.path().strip_suffix("conftest.py") {
        let own = node.file().node();
        let below = scope.graph().files().filter(|file| Some(node) == own && file.path().starts_with(folder));
        users.extend(below.filter_map(|file| file.node()).filter(|file| file.is_test()).chain(own));
    }
    users
}
