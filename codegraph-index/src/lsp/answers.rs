//! The answers that are kept, and what they change in a graph.

use std::collections::BTreeMap;

use bincode::{BorrowDecode, Decode, Encode, config};
use codegraph_core::{
    Amendments, ContentHash, Dispatch, Edge, File, Graph, Node, Relation, Resolution, SymbolId, UnresolvedCall,
    column::Column,
};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::calls::{OpenCall, calls_in, open_calls};

/// The answers that hold for one graph, with their effect on it.
#[derive(Clone, Debug, Default, Encode, BorrowDecode)]
#[bincode(decode_context = "bytes::Bytes")]
pub(crate) struct LspLayer {
    /// Encoded, since only a writer reads them.
    answers: Column<u8>,
    pub amendments: Amendments,
}

/// The answers about one file, which hold while it has this content.
#[derive(Encode, Decode)]
pub(crate) struct FileAnswers {
    path: String,
    content: ContentHash,
    /// By line and name.
    answers: Vec<Answer>,
}

/// Where the calls of one name on one line lead.
#[derive(Encode, Decode)]
pub(super) struct Answer {
    pub line: u32,
    pub name: String,
    pub targets: Vec<Target>,
    /// Whether each of the calls leads to one of `targets` or to a library.
    pub is_complete: bool,
}

/// A definition, while its file has this content.
#[derive(PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub(super) struct Target {
    id: u64,
    content: ContentHash,
}

impl Target {
    pub fn of(node: Node<'_>) -> Self {
        Self { id: node.id().0, content: node.file().content() }
    }

    fn find<'g>(&self, graph: &'g Graph) -> Option<Node<'g>> {
        graph.node_with_id(SymbolId(self.id)).filter(|node| node.file().content() == self.content)
    }
}

impl LspLayer {
    pub fn is_empty(&self) -> bool {
        self.answers.is_empty()
    }

    /// The layer for `graph` of those of these answers and the `fresh` ones that hold for it.
    pub fn carried_to(&self, graph: &Graph, fresh: Vec<FileAnswers>) -> Self {
        let is_current = |answers: &FileAnswers| graph.file(&answers.path).map(File::content) == Some(answers.content);
        let mut files = self.by_path();
        files.retain(|_, answers| is_current(answers));
        for mut answers in fresh.into_iter().filter(is_current) {
            answers.answers.extend(files.remove(&answers.path).into_iter().flat_map(|earlier| earlier.answers));
            answers.answers.sort_by(|a, b| a.key().cmp(&b.key()));
            answers.answers.dedup_by(|a, b| a.key() == b.key());
            files.insert(answers.path.clone(), answers);
        }
        let mut files = Vec::from_iter(files.into_values());
        if files.is_empty() {
            return Self::default();
        }
        let effects: Vec<_> = files.par_iter_mut().map(|answers| answers.apply(graph)).collect();
        files.retain(|answers| !answers.answers.is_empty());
        let added = Vec::from_iter(effects.iter().flat_map(|effect| &effect.added).copied());
        let withdrawn = Vec::from_iter(effects.iter().flat_map(|effect| &effect.withdrawn).copied());
        let settled = Vec::from_iter(effects.iter().flat_map(|effect| &effect.settled).copied());
        Self {
            answers: bincode::encode_to_vec(files, config::standard()).unwrap_or_default().into(),
            amendments: Amendments::new(graph, &added, &withdrawn, &settled),
        }
    }

    pub(super) fn by_path(&self) -> BTreeMap<String, FileAnswers> {
        // The head's checksum and seal vouch for the lengths in these bytes.
        let (files, _): (Vec<FileAnswers>, _) =
            bincode::decode_from_slice(self.answers.as_bytes(), config::standard()).unwrap_or_default();
        files.into_iter().map(|answers| (answers.path.clone(), answers)).collect()
    }
}

impl Answer {
    fn key(&self) -> (u32, &str) {
        (self.line, &self.name)
    }
}

impl FileAnswers {
    pub(super) fn new(file: File<'_>) -> Self {
        Self { path: file.path().into(), content: file.content(), answers: Vec::new() }
    }

    /// Answers must be added by line and name.
    pub(super) fn add(&mut self, answer: Answer) {
        self.answers.push(answer);
    }

    pub(super) fn about(&self, call: &OpenCall<'_>) -> Option<&Answer> {
        self.answers.get(self.answers.binary_search_by_key(&(call.line, call.name), Answer::key).ok()?)
    }

    /// Forgets the answers whose targets have changed or whose calls are no longer open, and applies the rest.
    fn apply<'g>(&mut self, graph: &'g Graph) -> Effect<'g> {
        // Most files have only undecided calls, and each refresh comes here.
        let decides = self.answers.iter().any(|answer| answer.is_complete || !answer.targets.is_empty());
        let Some(file) = graph.file(&self.path).filter(|_| decides) else { return Effect::default() };
        let (edges, mut effect) = (calls_in(file), Effect::default());
        let calls = open_calls(file, &edges);
        self.answers.retain(|answer| {
            let call = calls.binary_search_by_key(&answer.key(), |call| (call.line, call.name)).ok();
            let targets: Option<Vec<_>> = answer.targets.iter().map(|target| target.find(graph)).collect();
            call.zip(targets).map(|(call, targets)| effect.add(&calls[call], &targets, answer.is_complete)).is_some()
        });
        // Another call on the line may lead to the same definition, and the two have one edge.
        let place = |edge: &Edge<'g>| (edge.source, edge.target, edge.line);
        let mut standing = FxHashSet::from_iter(edges.iter().map(place));
        effect.withdrawn.iter().for_each(|edge| _ = standing.remove(&place(edge)));
        effect.added.retain(|edge| standing.insert(place(edge)));
        effect
    }
}

#[derive(Default)]
struct Effect<'g> {
    added: Vec<Edge<'g>>,
    withdrawn: Vec<Edge<'g>>,
    settled: Vec<UnresolvedCall<'g>>,
}

impl<'g> Effect<'g> {
    fn add(&mut self, call: &OpenCall<'g>, targets: &[Node<'g>], is_complete: bool) {
        for &target in targets {
            let guess = call.guesses.iter().find(|guess| guess.target == target);
            self.added.push(Edge {
                source: call.caller,
                target,
                relation: Relation::Calls,
                line: call.line,
                resolution: Resolution::Lsp,
                dispatch: guess.map_or(Dispatch::Open, |guess| guess.dispatch),
            });
        }
        let is_confirmed = |guess: &Edge<'g>| targets.contains(&guess.target);
        // Several guesses are twins for several builds. A server sees one build, and does not refute the others.
        let is_refuting = is_complete && !call.guesses.iter().any(is_confirmed);
        self.withdrawn.extend(call.guesses.iter().filter(|guess| is_refuting || is_confirmed(guess)));
        self.settled.extend(call.unresolved.filter(|_| is_complete));
    }
}
