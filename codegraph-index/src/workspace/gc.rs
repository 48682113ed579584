//! Dropping the graphs and facts that are no longer needed.

use std::time::Duration;

use rustc_hash::FxHashSet;

use super::{GcOptions, GcReport, checkout::Checkout};
use crate::{
    Control, Error, Origin,
    disk::{self, Lock},
    git::Repository,
    store::{BranchFolder, Store, Stored, check_branch_name},
};

/// Written by each collection. It holds the size that the facts then had.
const NOTE: &str = "collected.cgraph";
const INTERVAL: Duration = Duration::from_secs(24 * 60 * 60);
/// Facts may grow by half and by this much before a collection is due.
const SLACK_BYTES: u64 = 4 << 20;
/// The share of unused facts for which an automatic collection does not rewrite the packs.
const TOLERATED_WASTE: f64 = 0.2;

pub(super) fn collect(checkout: &Checkout<'_>, options: &GcOptions) -> Result<GcReport, Error> {
    for name in &options.branches {
        check_branch_name(name)?;
        if checkout.store.as_ref().is_none_or(|store| store.branch(name).is_empty()) {
            let known = checkout.graphs().into_iter().map(|graph| graph.branch).collect();
            return Err(Error::NotStored { name: name.clone(), known });
        }
    }
    let mut report = GcReport::default();
    let Some(store) = &checkout.store else { return Ok(report) };
    let (facts, control) = (checkout.facts_store(store)?, Control::default());
    // One lock at a time, so that no two processes wait for each other.
    drop_graphs(checkout, store, options, Lock::exclusive(&store.lock_file(), &control)?, &mut report);
    drop_facts(checkout, store, &facts, 0.0, Lock::exclusive(&facts.lock_file(), &control)?, &mut report)?;
    Ok(report)
}

/// Collects once a day, and when the facts have grown much. It never waits for another process.
pub(super) fn collect_if_due(checkout: &Checkout<'_>, store: &Store, facts: &Store) -> Result<(), Error> {
    let note = store.shared_folder().join(NOTE);
    let Some(earlier) = disk::read_text(&note).and_then(|text| text.parse::<u64>().ok()) else {
        return write_note(store, facts);
    };
    let age = note.symlink_metadata().ok().and_then(|note| note.modified().ok()?.elapsed().ok());
    if age.is_some_and(|age| age < INTERVAL)
        && facts.packs().size() <= earlier.saturating_add(earlier / 2 + SLACK_BYTES)
    {
        return Ok(());
    }
    let mut report = GcReport::default();
    let Some(lock) = Lock::if_free(&store.lock_file()) else { return Ok(()) };
    drop_graphs(checkout, store, &GcOptions::default(), lock, &mut report);
    let Some(lock) = Lock::if_free(&facts.lock_file()) else { return Ok(()) };
    drop_facts(checkout, store, facts, TOLERATED_WASTE, lock, &mut report)
}

fn drop_graphs(checkout: &Checkout<'_>, store: &Store, options: &GcOptions, _lock: Lock, report: &mut GcReport) {
    let is_for = |folder: &BranchFolder, name: &str| store.branch(name).path() == folder.path();
    for folder in store.branches() {
        let named = options.branches.iter().find(|name| is_for(&folder, name));
        let is_checked_out = is_for(&folder, &checkout.branch);
        let graphs = Origin::ALL.map(|origin| Stored::load(&folder, origin));
        let name = graphs.iter().flatten().map(|stored| &stored.branch).next();
        let is_deleted = !is_checked_out && name.is_some_and(|name| is_deleted(checkout, name));
        let is_expired = !is_checked_out && folder.unused_for() >= options.ttl;

        let was_empty = folder.is_empty();
        for (origin, stored) in Origin::ALL.into_iter().zip(&graphs) {
            if named.is_some() || origin != Origin::Label && (is_deleted || is_expired || stored.is_none()) {
                report.bytes_freed += folder.remove(origin);
            }
        }
        if !was_empty && folder.is_empty() {
            report.dropped.extend(named.or(name).cloned());
        }
        report.bytes_freed += folder.tidy(named.is_none() && !is_deleted);
    }
    report.dropped.sort();
    checkout.user.forget_missing_projects();
}

/// When git cannot tell, the branch counts as alive.
fn is_deleted(checkout: &Checkout<'_>, name: &str) -> bool {
    let is_gone = |repository: &Repository| matches!(repository.commit_of(name), Ok(None));
    check_branch_name(name).is_err() || checkout.repository.as_ref().is_none_or(is_gone)
}

fn drop_facts(
    checkout: &Checkout<'_>,
    store: &Store,
    facts: &Store,
    tolerated: f64,
    _lock: Lock,
    report: &mut GcReport,
) -> Result<(), Error> {
    let mut in_use = FxHashSet::default();
    for folder in checkout.sibling_stores().iter().chain([store]).flat_map(Store::branches) {
        for stored in Origin::ALL.into_iter().filter_map(|origin| Stored::load(&folder, origin)) {
            in_use.extend(stored.is_reusable.then(|| stored.snapshot.facts_in_use()).into_iter().flatten());
        }
    }
    let (packs, before) = (facts.packs(), facts.packs().size());
    report.facts_dropped = packs.retain(&in_use, tolerated).map_err(Error::io("write", &facts.shared_folder()))?;
    report.bytes_freed += before.saturating_sub(packs.size());
    write_note(store, facts)
}

fn write_note(store: &Store, facts: &Store) -> Result<(), Error> {
    let (folder, size) = (store.shared_folder(), facts.packs().size().to_string());
    disk::replace(&folder, NOTE, size.as_bytes()).map_err(Error::io("write", &folder))
}
