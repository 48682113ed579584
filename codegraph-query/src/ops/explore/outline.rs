//! What a file or type declares.

use std::{cmp::Reverse, fmt};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::{
    Label, Relation,
    graph::{
        Direction::{Incoming, Outgoing},
        Node,
    },
    text::{excerpt, optional},
};

/// A row of an outline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Member {
    /// The line of its name.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// How many members of the outline enclose it.
    pub depth: usize,
    /// Its declaration on one line.
    pub signature: String,
    /// Its path, if that is not the path of what is outlined.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Rows with a higher number give way first.
    #[serde(skip)]
    pub(super) rank: usize,
}

/// The members of `node` in order, without what functions declare inside them.
pub(super) fn outline(node: Node<'_>) -> Vec<Member> {
    let mut members = Vec::new();
    let mut pending = if node.label().is_function() { Vec::new() } else { vec![(node, None)] };
    let mut seen = FxHashSet::from_iter([node]);
    while let Some((here, depth)) = pending.pop() {
        members.extend(depth.filter(|_| here.label() != Label::Module).map(|depth| (here, depth)));
        if !here.label().is_function() {
            let below = depth.map_or(0, |depth: usize| depth + usize::from(here.label() != Label::Module));
            let children = here.direct_steps(Outgoing, &[Relation::Defines]).into_iter().map(|step| step.to);
            // A method stands under its class, unless that is in another file.
            let is_own = |child: &Node<'_>| {
                here.label().is_type()
                    || child.parent().is_none_or(|owner| owner == here || owner.path() != here.path())
            };
            let mut children = Vec::from_iter(children.filter(is_own).filter(|&child| seen.insert(child)));
            children.sort_by_key(|child| child.path() != node.path());
            pending.extend(children.into_iter().rev().map(|child| (child, Some(below))));
        }
    }
    // Types and functions say more than data, the outer more than the inner, and the much used more than the rest.
    let mut by_worth = members.clone();
    by_worth.sort_by_cached_key(|&(member, depth)| {
        let is_data = !member.label().is_type() && !member.label().is_function();
        (is_data, depth, !member.is_public(), Reverse(member.edges_unordered(Incoming).take(100).count()))
    });
    let ranks = FxHashMap::from_iter(by_worth.into_iter().zip(0..).map(|((member, _), rank)| (member, rank)));
    let row = |(member, depth): (Node<'_>, usize)| Member {
        line: member.name_line(),
        end_line: member.end_line(),
        depth,
        signature: excerpt(
            if member.signature().is_empty() { member.name() } else { member.signature() },
            member.name(),
            100,
        ),
        file: (member.path() != node.path()).then(|| member.path().into()),
        rank: ranks[&member],
    };
    members.into_iter().map(row).collect()
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, end_line, depth, signature, file, .. } = self;
        let (file, end) =
            (String::from_iter(file.iter().map(|file| format!("{file}:"))), (end_line > line).then_some(end_line));
        write!(f, "{}{file}{line}{} {signature}", "  ".repeat(*depth), optional("-", end))
    }
}
