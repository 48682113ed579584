//! Who calls a symbol, and what it calls.

use std::{
    collections::BTreeMap,
    fmt::{self, Write as _},
};

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    call_sites::Layout,
    links::{called_name, rows},
    unresolved,
};
use crate::{
    Answer, Direction, Error, Label, Link, Query, Relation, Scope, Selector, Symbol, Unresolved,
    graph::{
        Direction::{Incoming, Outgoing},
        Node, Step, UnresolvedCall,
    },
    paging::Paging,
    text::{counted, optional, put},
};

const CALLS: &[Relation] = &[Relation::Calls];

/// What the text of callers may take, and how much more for each site.
const FIXED_BUDGET: usize = 300;
const SITE_BUDGET: usize = 100;

macro_rules! request {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            /// An id, name, `Class.method`, `Class.method(Type)`, `path:line` or `path::name`.
            pub symbol_id: Selector,
            /// Most rows; 50 by default.
            pub limit: Option<usize>,
            /// Rows to skip.
            pub offset: Option<usize>,
        }

        impl $name {
            /// Asks about `symbol`, with the defaults.
            pub fn of(symbol: impl Into<Selector>) -> Self {
                Self { symbol_id: symbol.into(), ..Self::default() }
            }
        }
    };
}

request! {
    /// Asks who calls a function or constructs a type, directly or through a method that it overrides.
    Callers
}
request! {
    /// Asks what a function calls, and which overrides those calls may reach.
    Callees
}

/// What stands beside a list of callers or callees.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CallSummary {
    /// The symbol that was asked about.
    pub symbol: Symbol,
    /// `In` for callers, `Out` for callees.
    pub direction: Direction,
    /// How many calls all pages hold.
    pub calls: usize,
    /// In how many files the rows of all pages stand.
    pub files: usize,
    /// Calls with no known target: those of the symbol's name beside callers, and its own beside callees.
    pub unresolved: Vec<Unresolved>,
    /// How many of those there are. A `limit` lists more of them, and `offset` then pages on.
    pub unresolved_total: usize,
    #[serde(skip)]
    called_name: String,
}

impl Query for Callers {
    type Answer = Answer<Link, CallSummary>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let paging = Paging::new(self.limit, 50, self.offset)?;
        let node = scope.resolve(&self.symbol_id)?;
        let unresolved = unresolved::maybe_to(scope, &[node]);
        let notices = [
            other_overloads(scope, node),
            other_uses(node),
            unresolved::implicit([node]),
            unresolved::through_library(node),
        ]
        .into_iter()
        .flatten()
        .collect();
        Ok(answer(scope, paging, node, Direction::In, calls_of(node), unresolved, notices))
    }
}

/// The calls of a function, or of a type and its constructors.
pub(super) fn calls_of(node: Node<'_>) -> Vec<Step<'_>> {
    let mut steps = node.steps(Incoming, CALLS);
    if node.label().is_type() {
        let members = node.direct_steps(Outgoing, &[Relation::Defines]).into_iter().map(|step| step.to);
        let constructors = members.filter(|member| member.label() == Label::Constructor);
        steps.extend(constructors.flat_map(|constructor| constructor.direct_steps(Incoming, CALLS)));
    }
    steps
}

impl Query for Callees {
    type Answer = Answer<Link, CallSummary>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let paging = Paging::new(self.limit, 50, self.offset)?;
        let node = scope.resolve(&self.symbol_id)?;
        let unresolved = unresolved::made_by(&[node]);
        let is_container = node.label().is_type() || matches!(node.label(), Label::File | Label::Module);
        let notice = is_container.then(|| "Not shown: calls made inside the functions that it defines".into());
        Ok(answer(scope, paging, node, Direction::Out, node.steps(Outgoing, CALLS), unresolved, Vec::from_iter(notice)))
    }
}

fn answer<'g>(
    scope: &'g Scope,
    paging: Paging,
    node: Node<'g>,
    direction: Direction,
    mut steps: Vec<Step<'g>>,
    mut unresolved: Vec<UnresolvedCall<'g>>,
    notices: Vec<String>,
) -> Answer<Link, CallSummary> {
    let mut lines = scope.lines();
    unresolved.sort_by_key(|call| (call.caller.is_test(), call.caller.path(), call.line, call.name));
    let (skipped, shown) = if paging.is_default { (0, 10) } else { (paging.offset, paging.limit) };
    let listed = unresolved.iter().skip(skipped).take(shown).map(|call| Unresolved {
        name: call.name.into(),
        file: call.caller.path().into(),
        line: call.line,
        text: lines.excerpt(call.caller.file(), call.line, call.name),
    });
    let rows = rows(&mut steps);
    let about = CallSummary {
        symbol: node.into(),
        direction,
        // One call that may reach several overrides is still one call.
        calls: FxHashSet::from_iter(
            rows.iter().copied().flatten().map(|s| (s.edge.source, s.edge.target, s.edge.line)),
        )
        .len(),
        files: FxHashSet::from_iter(rows.iter().map(|row| row[0].to.path())).len(),
        unresolved: listed.collect(),
        unresolved_total: unresolved.len(),
        called_name: called_name(node).into(),
    };
    paging.answer(scope, about, notices, &rows, |steps| Link::new(&mut lines, paging, direction, steps))
}

fn other_overloads(scope: &Scope, node: Node<'_>) -> Option<String> {
    let mut others = scope.graph().nodes_named(node.name());
    // Functions of one name in different files are namesakes, such as C's statics, unless a type holds them.
    others.retain(|&other| {
        other != node
            && other.label() == node.label()
            && other.qualified_name() == node.qualified_name()
            && other.parameters() != node.parameters()
            && (node.label() != Label::Function || other.path() == node.path())
    });
    let calls = others.iter().map(|other| other.direct_steps(Incoming, CALLS).len()).sum();
    (calls > 0).then(|| format!("Not shown: {} to {}", counted(calls, "call"), counted(others.len(), "other overload")))
}

/// A function that nothing calls may still be in use, as a callback for one.
fn other_uses(node: Node<'_>) -> Option<String> {
    let mut counts = BTreeMap::new();
    let others =
        Vec::from_iter(Relation::ALL.iter().copied().filter(|r| !matches!(r, Relation::Calls | Relation::Defines)));
    for step in node.direct_steps(Incoming, &others) {
        *counts.entry(step.edge.relation).or_insert(0) += 1;
    }
    let counts = Vec::from_iter(counts.iter().map(|(relation, count)| format!("{count} {relation}")));
    (!counts.is_empty()).then(|| format!("Not shown: other incoming edges ({})", counts.join(", ")))
}

impl fmt::Display for Answer<Link, CallSummary> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sites = self.result.iter().map(|row| row.sites.len()).sum::<usize>() + self.about.unresolved.len();
        let mut text = String::new();
        for layout in Layout::ALL {
            text.clear();
            self.write(&mut text, layout)?;
            if self.about.direction == Direction::Out || text.len() <= FIXED_BUDGET + SITE_BUDGET * sites {
                break;
            }
        }
        f.write_str(&text)
    }
}

impl Answer<Link, CallSummary> {
    fn write(&self, f: &mut String, layout: Layout) -> fmt::Result {
        let about = &self.about;
        let is_callers = about.direction == Direction::In;
        put!(f, "{}  [{}]", about.symbol, self.branch)?;
        let unresolved = if about.unresolved_total == 0 { "none".into() } else { about.unresolved_total.to_string() };
        let others = match is_callers {
            true => format!("from {}", counted(self.total, "caller")),
            false => format!("to {}", counted(self.total, "callee")),
        };
        match about.calls {
            0 => put!(f, "No calls found; {unresolved} unresolved")?,
            calls => put!(
                f,
                "{} {others} in {}; {unresolved} unresolved",
                counted(calls, "call"),
                counted(about.files, "file")
            )?,
        }
        if is_callers { layout.write(f, &self.result, &about.called_name) } else { write_callees(f, &self.result) }?;
        if !about.unresolved.is_empty() {
            let part = (about.unresolved.len() < about.unresolved_total)
                .then(|| format!("{} of {}", about.unresolved.len(), about.unresolved_total));
            let meaning =
                if is_callers { "Unresolved calls of this name, which may be to it" } else { "Unresolved calls" };
            put!(f, "{meaning}{}:", optional(", ", part))?;
        }
        for call in &about.unresolved {
            match is_callers {
                true => put!(f, "  {}:{} {}", call.file, call.line, call.text)?,
                false => put!(f, "  {} {}: {}", call.line, call.name, call.text)?,
            }
        }
        self.write_end_after(f, self.result.len())
    }
}

fn write_callees(f: &mut String, rows: &[Link]) -> fmt::Result {
    for row in rows {
        put!(f, "{}{}", row.symbol, optional("  via ", row.via.as_ref()))?;
        // The sites of a dispatched call stand under the method that it names.
        if row.via.is_none() {
            row.site_lines("").iter().try_for_each(|line| put!(f, "{line}"))?;
        }
    }
    Ok(())
}
