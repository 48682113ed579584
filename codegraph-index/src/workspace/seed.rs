//! What a new graph takes over from the stored ones.

use std::cmp::Reverse;

use crate::{
    Origin,
    inputs::{Sources, content_hash},
    sources::Listing,
    store::{BranchFolder, Store, Stored},
};

/// Only the most recently written graphs are considered.
const CANDIDATES: usize = 8;
/// How many files are read to compare them.
const SAMPLE: usize = 64;

/// The stored graph from which the tree of `listing` is cheapest to build. Any choice gives the same graph.
pub(super) fn nearest(stores: impl Iterator<Item = Store>, listing: &Listing, sources: &dyn Sources) -> Option<Stored> {
    let mut heads = Vec::new();
    for folder in stores.flat_map(|store| store.branches()) {
        heads.extend(
            Origin::ALL.into_iter().filter_map(|origin| Some((folder.written(origin)?, folder.clone(), origin))),
        );
    }
    heads.sort_by_key(|&(written, ..)| Reverse(written));
    let loaded = heads.iter().filter_map(|(_, folder, origin)| Stored::load(folder, *origin));
    let mut candidates = Vec::from_iter(loaded.filter(|stored| stored.is_reusable).take(CANDIDATES));
    if candidates.len() < 2 {
        return candidates.pop();
    }
    // Stamps cannot compare a commit with files on disk, or two checkouts. Contents can.
    let sample =
        Vec::from_iter(listing.sample(SAMPLE).filter_map(|path| Some((content_hash(&sources.read(path).ok()?), path))));
    candidates.into_iter().min_by_key(|stored| {
        let content_of = |path| stored.snapshot.graph.file(path).map(|file| file.content());
        let differing = sample.iter().filter(|(content, path)| content_of(path) != Some(*content)).count();
        let changes = listing.changes_since(&stored.listing);
        (differing, changes.touched.len() + changes.removed.len())
    })
}

/// The folder of the working tree's latest graph. A new branch starts with its patterns and its servers' answers.
pub(super) fn latest_working(store: &Store) -> Option<BranchFolder> {
    let working =
        store.branches().into_iter().filter_map(|folder| Some((folder.written(Origin::WorkingTree)?, folder)));
    Some(working.max_by_key(|&(written, _)| written)?.1)
}
