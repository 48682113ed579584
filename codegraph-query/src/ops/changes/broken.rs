//! The calls that a change leaves without a target that takes them.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{
    arguments::{Written, calls, is_misfit},
    compare::{Change, ChangeKind, Comparison, text_of},
};
use crate::{
    Label, Relation, Resolution, Scope,
    conventions::is_in_name,
    graph::{Direction, Edge, File, Node},
    ops::links::called_name,
    symbol::short_name,
    text::{excerpt, optional},
};

/// A call whose target is gone, or no longer takes its arguments.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct BrokenCall {
    /// Whether this is only likely.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub inferred: bool,
    /// The path of the call.
    pub file: String,
    /// Its line.
    pub line: u32,
    /// The text of that line.
    pub text: String,
    /// The name that its target had.
    pub name: String,
    /// What happened to the target.
    pub change: ChangeKind,
    /// The target's new name, place or signature.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
}

impl BrokenCall {
    pub(super) fn new(change: &Change<'_>, file: &str, line: u32, text: &str, inferred: bool) -> Self {
        let name = change.old.unwrap_or(change.node).name();
        let now = change.current().map(|new| match change.kind {
            ChangeKind::Renamed => short_name(new).into(),
            ChangeKind::Moved => crate::Symbol::from(new).to_string(),
            _ => excerpt(new.signature(), "", 160),
        });
        Self {
            inferred,
            file: file.into(),
            line,
            text: excerpt(text, name, 120),
            name: name.into(),
            change: change.kind,
            now,
        }
    }

    /// What happened to its target, in words.
    pub(super) fn cause(&self) -> String {
        let verb = if self.change == ChangeKind::Signature { "re-signed".into() } else { self.change.to_string() };
        let mark = if self.inferred { " [inferred]" } else { "" };
        format!("{} was {verb}{}{mark}", self.name, optional(", now ", self.now.as_ref()))
    }
}

/// The text of one state's files, by line.
pub(super) struct Texts<'g> {
    scope: &'g Scope,
    files: FxHashMap<&'g str, (Arc<str>, Vec<usize>)>,
}

impl<'g> Texts<'g> {
    pub fn of(scope: &'g Scope) -> Self {
        Self { scope, files: FxHashMap::default() }
    }

    /// The text of `file` from the start of `line` on.
    fn onward(&mut self, file: File<'g>, line: u32) -> &str {
        let (text, starts) = self.files.entry(file.path()).or_insert_with(|| {
            let text = text_of(self.scope, file).unwrap_or_default();
            let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
            (text, starts)
        });
        starts.get((line as usize).wrapping_sub(1)).map_or("", |&start| &text[start..])
    }

    pub fn line(&mut self, file: File<'g>, line: u32) -> &str {
        self.onward(file, line).lines().next().unwrap_or_default().trim()
    }

    /// The calls on a line that spell the name of `target`.
    fn calls<'a>(&'a mut self, file: File<'g>, line: u32, target: Node<'a>) -> Vec<Written<'a>> {
        let text = self.onward(file, line);
        let spelt = |name| Vec::from_iter(calls(text, text.find('\n').unwrap_or(text.len()), name, file.language()));
        Some(spelt(called_name(target))).filter(|calls| !calls.is_empty()).unwrap_or_else(|| spelt(target.name()))
    }

    /// Whether `target` takes none of the calls of its name on the line of `edge`.
    pub fn is_refused(&mut self, edge: &Edge<'g>, target: Node<'_>) -> bool {
        let mut calls = self.calls(edge.source.file(), edge.line, target);
        // A declaration reads like a call.
        let is_declared_here = (edge.source.name_line(), edge.source.name()) == (edge.line, target.name());
        calls.drain(..calls.len().min(is_declared_here.into()));
        let is_misfit = |call| is_misfit(call, target.signature(), target.name(), target.file().language());
        (target.label().is_function() || target.label() == Label::Macro)
            && !calls.is_empty()
            && calls.iter().all(is_misfit)
    }
}

pub(super) fn calls_at(node: Node<'_>, direction: Direction) -> Vec<Edge<'_>> {
    node.edges(direction).into_iter().filter(|edge| edge.relation == Relation::Calls).collect()
}

/// Whether a call of the constructor `old` has fallen to its type, because none of the constructors left takes it.
fn lacks_constructor(target: Node<'_>, old: Node<'_>) -> bool {
    let is_sibling = |member: &Node<'_>| member.qualified_name() == old.qualified_name();
    old.label() == Label::Constructor && target.label().is_type() && target.members().iter().any(is_sibling)
}

impl<'g> Comparison<'g> {
    /// The changes after which a call may no longer work, each with the symbol as it was.
    pub fn breaking(&self) -> impl Iterator<Item = (&Change<'g>, Node<'g>)> {
        self.changes
            .iter()
            .filter(|change| change.kind < ChangeKind::Body)
            .filter_map(|change| Some((change, change.old?)))
    }

    /// What the new state has under the qualified name of `node`, in its file.
    fn namesakes(&self, node: Node<'g>) -> impl Iterator<Item = Node<'g>> {
        let named = self.new.graph().nodes_named(node.name()).into_iter();
        named.filter(move |twin| (twin.path(), twin.qualified_name()) == (node.path(), node.qualified_name()))
    }

    /// Whether the new signature of a C++ function may lack default arguments, which a header gives.
    pub fn has_defaults_elsewhere(&self, new: Node<'_>) -> bool {
        let declares = |text: Arc<str>| {
            let lists = calls(&text, text.len(), new.name(), "cpp").filter_map(|declared| declared.arguments);
            lists.flatten().any(|parameter| parameter.contains('=') && !parameter.contains("=="))
        };
        let mut texts = self.paths.iter().filter_map(|path| text_of(self.new, self.new.graph().file(path)?));
        new.file().language() == "cpp" && !new.signature().contains('=') && texts.any(declares)
    }

    /// The calls in the new state that a change has broken, the certain ones first.
    pub fn broken_calls(&self) -> Vec<BrokenCall> {
        let (mut before, mut after, mut broken) = (Texts::of(self.old), Texts::of(self.new), Vec::new());
        for (change, old) in self.breaking() {
            // A variable that took the name may hold anything that can be called.
            if self.namesakes(old).any(|twin| matches!(twin.label(), Label::Variable | Label::Field))
                && !matches!(old.file().language(), "java" | "rust")
            {
                continue;
            }
            let earlier = calls_at(old, Direction::Incoming);
            let mut suspects = change.current().map_or_else(Vec::new, |new| calls_at(new, Direction::Incoming));
            for edges in earlier.chunk_by(|a, b| a.source == b.source) {
                let Some(caller) = self.heir(edges[0].source) else { continue };
                let made = calls_at(caller, Direction::Outgoing);
                for (line, is_same) in self.surviving_lines(edges, caller, &mut before, &mut after) {
                    let is_bound = |edge: &&Edge<'g>| {
                        let is_namesake =
                            called_name(edge.target) == called_name(old) || edge.target.name() == old.name();
                        edge.line == line && (is_namesake || Some(edge.target) == change.current())
                    };
                    // Another overload, or an inherited method, may have taken the call over.
                    let bound = made.iter().find(is_bound).filter(|edge| !lacks_constructor(edge.target, old));
                    suspects.extend(bound);
                    // Another overload is chosen even where its types do not fit, and those are not checked here.
                    let is_doubtful = |edge: &Edge<'g>| {
                        is_same
                            && edge.target.qualified_name() == old.qualified_name()
                            && change.current().is_none_or(|new| new != edge.target && after.is_refused(edge, new))
                    };
                    if bound.is_none_or(is_doubtful)
                        && !self.is_imported_anew(caller.file(), old, &mut before, &mut after)
                    {
                        let inferred = bound.is_some()
                            || self.has_new_blanket_import(caller.file())
                            || !is_same
                            || edges[0].resolution == Resolution::Inferred;
                        broken.push(BrokenCall::new(
                            change,
                            caller.path(),
                            line,
                            after.line(caller.file(), line),
                            inferred,
                        ));
                    }
                }
            }
            // If the old signature seems to refuse a call that it had, its text does not tell what it takes.
            let is_misread =
                earlier.iter().any(|edge| edge.resolution == Resolution::Exact && before.is_refused(edge, old));
            for edge in suspects {
                if self.namesakes(edge.target).all(|twin| after.is_refused(&edge, twin))
                    && !self.has_defaults_elsewhere(edge.target)
                {
                    let inferred = is_misread || edge.resolution == Resolution::Inferred;
                    let text = after.line(edge.source.file(), edge.line);
                    broken.push(BrokenCall::new(change, edge.source.path(), edge.line, text, inferred));
                }
            }
        }
        broken.sort();
        let mut seen = FxHashSet::default();
        broken.retain(|call| seen.insert((call.file.clone(), call.line, call.name.clone())));
        broken
    }

    /// The lines of `caller` that still make the calls that `edges` stood for, and whether each is unedited.
    fn surviving_lines(
        &self,
        edges: &[Edge<'g>],
        caller: Node<'g>,
        before: &mut Texts<'g>,
        after: &mut Texts<'g>,
    ) -> Vec<(u32, bool)> {
        if !self.paths.contains(caller.path()) {
            return edges.iter().map(|edge| (edge.line, true)).collect();
        }
        let (was, target, file) = (edges[0].source.file(), edges[0].target, caller.file());
        let texts = Vec::from_iter(edges.iter().map(|edge| before.line(was, edge.line).to_owned()));
        let qualifiers = |texts: &mut Texts<'g>, file, line| {
            Vec::from_iter(texts.calls(file, line, target).iter().map(|call| call.qualifier.to_owned()))
        };
        let spellings = Vec::from_iter(edges.iter().flat_map(|edge| qualifiers(before, was, edge.line)));
        let unedited = Vec::from_iter(
            (edges[0].source.start_line()..=edges[0].source.end_line()).map(|line| before.line(was, line).to_owned()),
        );
        let inner = Vec::from_iter(
            caller
                .members()
                .into_iter()
                .filter(|member| member.label().is_function() && member.path() == caller.path()),
        );
        let own = (caller.start_line()..=caller.end_line())
            .filter(|line| !inner.iter().any(|member| (member.start_line()..=member.end_line()).contains(line)));
        own.filter_map(|line| {
            let text = after.line(file, line).to_owned();
            if texts.contains(&text) {
                return Some((line, true));
            }
            let is_edited_code =
                !unedited.contains(&text) && !text.starts_with(['#', '/', '*']) && line != caller.name_line();
            (is_edited_code && qualifiers(after, file, line).iter().any(|own| spellings.contains(own)))
                .then_some((line, false))
        })
        .collect()
    }

    /// Whether `file` has gained an import that brings in names without listing them.
    fn has_new_blanket_import(&self, file: File<'g>) -> bool {
        let is_blanket = |line: &&str| {
            let is_import = ["import ", "from ", "use "].iter().any(|word| line.starts_with(word));
            line.starts_with("#include") || is_import && line.trim_end_matches(';').ends_with('*')
        };
        let was = self.old.graph().file(file.path()).filter(|was| was.content() != file.content());
        let texts = was.and_then(|was| text_of(self.old, was)).zip(text_of(self.new, file));
        texts.is_some_and(|(before, after)| {
            after.lines().map(str::trim).filter(is_blanket).any(|line| !before.contains(line))
        })
    }

    /// Whether `file` has a new line, outside its symbols, that names `old` without calling it: it may come from a
    /// library now.
    fn is_imported_anew(&self, file: File<'g>, old: Node<'g>, before: &mut Texts<'g>, after: &mut Texts<'g>) -> bool {
        let Some(was) = self.old.graph().file(file.path()).filter(|_| self.paths.contains(file.path())) else {
            return false;
        };
        let name = called_name(old);
        let mentions = |texts: &mut Texts<'g>, file: File<'g>| {
            let first = file.nodes().find(|node| node.label().is_function() || node.label().is_type());
            let lines = (1..first.map_or(file.node().map_or(0, Node::end_line), Node::start_line))
                .map(|line| texts.line(file, line).to_owned());
            let naming = lines.filter(|line| {
                !line.starts_with(['#', '/', '*']) && line.split(|c| !is_in_name(c)).any(|word| word == name)
            });
            // The other names of an import may change while its module stays.
            Vec::from_iter(naming.filter(|line| !line.contains(&format!("{name}("))).map(|line| {
                match line.split_once(" import ") {
                    Some((module, _)) => module.to_owned(),
                    None => line
                        .rsplit(" from ")
                        .next()
                        .unwrap_or_default()
                        .split('{')
                        .next()
                        .unwrap_or_default()
                        .to_owned(),
                }
            }))
        };
        let earlier = mentions(before, was);
        mentions(after, file).iter().any(|line| !earlier.contains(line))
    }
}
