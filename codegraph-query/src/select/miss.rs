//! What to say when a selector names no symbol, or several.

use super::{lookup, parameters};
use crate::{
    Candidate, Error, Label, NoMatch, Scope,
    graph::{Coverage, Graph, Node},
    paging::Paging,
    symbol::{SEPARATORS, owned_name, owner, short_name, without_generics},
};

const CANDIDATES: usize = 25;
const SUGGESTIONS: usize = 8;

impl Candidate {
    pub(crate) fn new(graph: &Graph, node: Node<'_>) -> Self {
        Self { symbol: node.into(), selector: selector_of(graph, node) }
    }
}

impl NoMatch {
    pub(super) fn error(scope: &Scope, text: &str, matches: &[Node<'_>]) -> Error {
        let graph = scope.graph();
        let mut nodes = matches.to_vec();
        nodes.sort_by_key(|node| (node.is_test(), node.label() == Label::Module));
        let (mut notices, mut suggestions) = (Vec::new(), Vec::new());
        if nodes.len() > CANDIDATES {
            notices
                .push(format!("{} more; qualify the name, or list all with `find_symbol`", nodes.len() - CANDIDATES));
        }
        let path = text.split(':').next().unwrap_or(text);
        if let Some(file) = graph.file(path).filter(|file| file.coverage() == Coverage::Skipped) {
            notices.push(format!("{path} was skipped: {}", file.problem()));
        } else if nodes.is_empty() {
            suggestions.extend(near(graph, text).into_iter().map(|node| selector_of(graph, node)));
        }
        let paging = Paging { offset: 0, limit: 0, is_default: false };
        Error::NoMatch(Box::new(Self {
            selector: text.into(),
            candidates: nodes.iter().take(CANDIDATES).map(|&node| Candidate::new(graph, node)).collect(),
            candidates_total: nodes.len(),
            suggestions,
            empty: paging.answer(scope, (), notices, &[], |&()| ()),
        }))
    }
}

/// The plainest selector that names `node` alone. Lines and ids come last, as they say least to a reader.
fn selector_of(graph: &Graph, node: Node<'_>) -> String {
    let (name, qualified, path) = (node.name(), node.qualified_name(), node.path());
    if node.label() == Label::File {
        return path.into();
    }
    let short = short_name(node);
    let names = [short.into(), owned_name(qualified, name).into(), qualified.into(), format!("{path}::{short}")];
    let lists = [without_generics(node.parameters()), node.parameters().into()];
    let lists = lists.iter().filter(|list| node.label().is_function() && list.len() <= 200);
    let overloads = names.iter().flat_map(|name: &String| lists.clone().map(move |list| format!("{name}({list})")));
    let mut forms = names.iter().cloned().chain(overloads).chain([format!("{path}:{}", node.name_line())]);
    forms.find(|form| lookup(graph, form) == [node]).unwrap_or_else(|| node.id().to_string())
}

/// The symbols that `text` may have been meant for: its name elsewhere, in another case, with a typo or unfinished.
fn near<'g>(graph: &'g Graph, text: &str) -> Vec<Node<'g>> {
    let text = parameters::split(text).map_or(text, |(name, _)| name);
    let text = text.rsplit_once(':').filter(|(_, line)| line.parse::<u32>().is_ok()).map_or(text, |(path, _)| path);
    let last = |separators: &[char]| text.rsplit(separators).next().unwrap_or(text).to_ascii_lowercase();
    let wanted = [last(&SEPARATORS), last(&['/'])].map(|name| (letters(&name), name));

    let mut found = Vec::new();
    for node in graph.nodes() {
        // `app.store` is how a Python program names `app/store.py`.
        let file_name = (node.label() == Label::File).then(|| node.name());
        let stem = file_name.and_then(|name| name.split('.').next()).filter(|stem| *stem == wanted[0].1);
        let (wanted_letters, wanted) = &wanted[usize::from(file_name.is_some() && stem.is_none())];
        let (name, tolerance) = (stem.unwrap_or(node.name()), (wanted.len() / 3).min(2));
        let is_unfinished =
            wanted.len() >= 3 && name.get(..wanted.len()).is_some_and(|start| start.eq_ignore_ascii_case(wanted));
        // An edit changes the length by one at most, and the set of letters by two.
        let may_be_typo = name.len().abs_diff(wanted.len()) <= tolerance
            && (letters(name) ^ wanted_letters).count_ones() as usize <= 2 * tolerance;
        let typos = may_be_typo.then(|| strsim::osa_distance(&name.to_ascii_lowercase(), wanted));
        if let Some(distance) = typos.filter(|&typos| typos <= tolerance).or(is_unfinished.then_some(3)) {
            let owner = owner(node).rsplit(SEPARATORS).next().unwrap_or_default();
            let is_elsewhere = !text.split(SEPARATORS).any(|part| part == owner) && !text.starts_with(node.path());
            found.push((distance + 2 * usize::from(is_elsewhere), node.is_test(), name.len(), node));
        }
    }
    found.sort_unstable();
    found.into_iter().take(SUGGESTIONS).map(|(.., node)| node).collect()
}

/// One bit for each letter in `name`, whatever its case. Other characters share those bits.
pub(crate) fn letters(name: &str) -> u32 {
    name.bytes().fold(0, |set, byte| set | 1 << (byte % 32))
}
