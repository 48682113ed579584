//! The calls that linking left unresolved or inferred, and where their names stand.

use std::collections::BTreeMap;

use codegraph_core::{Direction, Edge, File, Node, Relation, Resolution, UnresolvedCall};

/// A longer line is generated code, and would be searched once for each of its calls.
const MAX_LINE_BYTES: usize = 4096;

/// The calls of one name on one line, of which at least one is open. The graph tells them no further apart.
pub(super) struct OpenCall<'g> {
    pub caller: Node<'g>,
    pub line: u32,
    pub name: &'g str,
    pub unresolved: Option<UnresolvedCall<'g>>,
    pub guesses: Vec<Edge<'g>>,
    /// Where the name is called, in UTF-16 units. [`Self::locate`] fills it.
    pub columns: Vec<u32>,
    /// Whether another function on the line calls the name too, so that an answer could be either's.
    is_shared: bool,
}

pub(super) fn calls_in(file: File<'_>) -> Vec<Edge<'_>> {
    let edges = file.nodes().flat_map(|node| node.edges_unordered(Direction::Outgoing));
    edges.filter(|edge| edge.relation == Relation::Calls).collect()
}

/// By line and name. `edges` are the [`calls_in`] the file.
pub(super) fn open_calls<'g>(file: File<'g>, edges: &[Edge<'g>]) -> Vec<OpenCall<'g>> {
    let is_guess = |edge: &Edge<'_>| edge.resolution == Resolution::Inferred;
    let mut calls = BTreeMap::new();
    for call in file.unresolved_calls() {
        entry(&mut calls, call.caller, call.line, call.name).unresolved = Some(call);
    }
    for &edge in edges.iter().filter(|edge| is_guess(edge)) {
        entry(&mut calls, edge.source, edge.line, edge.target.name()).guesses.push(edge);
    }
    for edge in edges.iter().filter(|edge| !is_guess(edge)) {
        if let Some(call) = calls.get_mut(&(edge.line, edge.target.name())) {
            call.is_shared |= call.caller != edge.source;
        }
    }
    calls.into_values().filter(|call| !call.is_shared).collect()
}

fn entry<'c, 'g>(
    calls: &'c mut BTreeMap<(u32, &'g str), OpenCall<'g>>,
    caller: Node<'g>,
    line: u32,
    name: &'g str,
) -> &'c mut OpenCall<'g> {
    let (guesses, columns) = Default::default();
    let new = OpenCall { caller, line, name, unresolved: None, guesses, columns, is_shared: false };
    let call = calls.entry((line, name)).or_insert(new);
    call.is_shared |= call.caller != caller;
    call
}

impl OpenCall<'_> {
    /// Finds the name among the file's `lines`. It is not there when a guess was reached through another name.
    pub fn locate(&mut self, lines: &[&str]) -> bool {
        let text = lines.get((self.line as usize).wrapping_sub(1)).filter(|text| text.len() <= MAX_LINE_BYTES);
        let is_declared = self.caller.name_line() == self.line && self.caller.name() == self.name;
        self.columns = columns_of_calls(text.unwrap_or(&""), self.name, is_declared);
        !self.columns.is_empty()
    }
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$' | '#')
}

/// Where `name` stands before arguments, or else wherever it stands. The first is left out if it `is_declared` there.
fn columns_of_calls(line: &str, name: &str, is_declared: bool) -> Vec<u32> {
    let splits = line.match_indices(name).map(|(at, _)| (&line[..at], &line[at + name.len()..]));
    let words = splits.filter(|(before, after)| !before.ends_with(is_in_name) && !after.starts_with(is_in_name));
    let (called, other): (Vec<_>, Vec<_>) =
        words.skip(is_declared.into()).partition(|(_, after)| after.trim_start().starts_with(['(', '<']));
    let words = if called.is_empty() { other } else { called };
    words.iter().map(|(before, _)| before.encode_utf16().count() as u32).collect()
}

#[cfg(test)]
mod tests {
    use super::columns_of_calls;

    #[test]
    fn a_call_is_found_by_its_whole_name_in_utf16_units() {
        assert_eq!(columns_of_calls("'é😀'.run(rerun(), run_all(), run).run ()", "run", false), [6, 35]);
        assert_eq!(columns_of_calls("def run(job): job.run()", "run", true), [18]);
        assert_eq!(columns_of_calls("@app.route", "route", false), [5]);
    }
}
