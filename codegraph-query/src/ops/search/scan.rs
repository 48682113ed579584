//! One pass over every name and doc, and the score of what it finds. There is no search index to build or keep fresh.

use std::cell::LazyCell;

use rayon::prelude::*;

use super::terms::{MAX_TERMS, NameFit, TermSet, Terms, members};
use crate::{
    Label,
    graph::{File, Graph, Node},
    symbol::short_name,
};

/// How many bytes of a doc are read. Its start says what a symbol is for.
const DOC_READ: usize = 600;

/// Where a symbol has the terms.
struct Found<'g> {
    node: Node<'g>,
    name: NameFit,
    /// In the first sentence of its doc.
    summary: TermSet,
    doc: TermSet,
    /// In the name of the type that it belongs to.
    owner: TermSet,
    path: TermSet,
}

/// What a query matches.
pub struct Matches<'g> {
    /// Each symbol with how well its text fits, which is 1 when its name is the query's words and no others.
    pub scored: Vec<(f64, Node<'g>)>,
    /// The terms that were taken for typos.
    pub mistyped: Vec<String>,
}

pub fn matches<'g>(graph: &'g Graph, query: &str) -> Matches<'g> {
    let (mut terms, files) = (Terms::new(query), Vec::from_iter(graph.files()));
    let pass = |terms: &Terms| -> Vec<_> { files.par_chunks(64).map(|files| scan(terms, files)).collect() };
    let mut found = pass(&terms);
    // A word that the project has is meant as it is written: `form` is no typo of `from`.
    terms.forgiven = found.iter().flatten().fold(terms.telling, |unknown, one| unknown & !one.words());
    if terms.forgiven != 0 {
        found = pass(&terms);
    }
    let found = || found.iter().flatten();

    let mut uses = [0usize; MAX_TERMS];
    found().flat_map(|one| members(one.words())).for_each(|term| uses[term] += 1);
    let mistyped = found().fold(0, |mistyped, one| mistyped | one.name.mistyped);
    let weights = Vec::from_iter((0..terms.len()).map(|term| {
        let rarity = (2.0 + graph.node_count() as f64 / (uses[term] as f64 + 1.0)).ln();
        if terms.telling >> term & 1 == 1 { rarity } else { rarity / 5.0 }
    }));

    let fits = Vec::from_iter(found().map(|one| (one.fit(&weights), one.node)));
    let most_held = fits.iter().map(|((held, _), _)| *held).fold(0.0, f64::max);
    let relevant = fits.into_iter().filter(|((held, _), _)| *held >= 0.4 * most_held);
    let mut scored = Vec::from_iter(relevant.map(|((_, score), node)| (score, node)));
    // A name such as `$` has no words.
    if terms.len() == 0 {
        scored.extend(graph.nodes_named(query).into_iter().map(|node| (1.0, node)));
    }
    Matches { scored, mistyped: members(mistyped).map(|term| terms.text(term).into()).collect() }
}

fn scan<'g>(terms: &Terms, files: &[File<'g>]) -> Vec<Found<'g>> {
    let mut found = Vec::new();
    for file in files {
        let path = LazyCell::new(|| terms.in_text(file.path().as_bytes()));
        for node in file.nodes_found(|text| terms.first_trace(text)) {
            let (own, doc) = (node.name(), node.doc().as_bytes());
            // The extension is no word of a file's name, unless the query has it too.
            let is_file = node.label() == Label::File;
            let stem = own.rsplit_once('.').filter(|(_, end)| is_file && terms.in_text(end.as_bytes()) == 0);
            let name = terms.in_name(stem.map_or(own, |(stem, _)| stem));
            let text = &doc[..doc.len().min(DOC_READ)];
            let doc = terms.in_text(text);
            if name.is_some() || doc & terms.telling != 0 {
                let summary = if doc == 0 { 0 } else { terms.in_text(first_sentence(text)) };
                let owner = terms.in_text(short_name(node).strip_suffix(own).unwrap_or_default().as_bytes());
                found.push(Found { node, name: name.unwrap_or_default(), summary, doc, owner, path: *path });
            }
        }
    }
    found
}

fn first_sentence(doc: &[u8]) -> &[u8] {
    let end = doc.windows(2).position(|pair| matches!(pair, b". " | b".\n" | b"\n\n"));
    &doc[..end.unwrap_or(doc.len())]
}

impl Found<'_> {
    /// The terms that are words of its name or doc.
    fn words(&self) -> TermSet {
        self.name.whole | self.name.inflected | self.name.mistyped | self.doc
    }

    /// The share of the query's weight that it holds anywhere, and its score.
    fn fit(&self, weights: &[f64]) -> (f64, f64) {
        let places = [
            (self.name.whole, 1.0),
            (self.name.inflected | self.name.mistyped, 0.9),
            (self.owner, 0.75),
            (self.summary, 0.7),
            (self.name.partial, 0.55),
            (self.path, 0.5),
            (self.doc, 0.45),
        ];
        let (mut held, mut points, mut seen) = (0.0, 0.0, 0);
        for (terms, worth) in places {
            let weight: f64 = members(terms & !seen).map(|term| weights[term]).sum();
            (held, points, seen) = (held + weight, points + worth * weight, seen | terms);
        }
        let whole: f64 = weights.iter().sum();
        // Of two names that hold the terms, the one with less else in it is meant.
        let covered = f64::from(self.name.covered) / 100.0;
        (held / whole, points / whole * (0.7 + 0.3 * covered))
    }
}
