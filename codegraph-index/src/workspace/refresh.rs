//! Bringing one graph up to date. Finding that it is up to date takes no lock.

use std::{
    io::{self, ErrorKind},
    sync::{Arc, Mutex},
};

use super::{
    IndexReport, View,
    checkout::{Checkout, Target},
    gc, locked, seed,
};
use crate::{
    Control, Error, Origin, Phase,
    build::{BuildError, Built, FactCache, Rewritten, Sources, build},
    lsp::{FileAnswers, LspLayer},
    sources::{CommitTree, Listing, Patterns, Watcher, WorkingTree},
    store::{BranchFolder, Draft, Store, Stored},
};

/// What a process keeps of one graph between calls.
#[derive(Default)]
pub(super) struct Memory {
    pub view: Option<Arc<View>>,
    pub watcher: Option<Watcher>,
}

impl Memory {
    /// The graph that `folder` holds now.
    pub fn recall(&mut self, checkout: &Checkout<'_>, folder: &BranchFolder, origin: Origin) -> Option<Arc<View>> {
        self.view.take_if(|view| !view.stored.is_current(folder, origin));
        if self.view.is_none() {
            self.view = Stored::load(folder, origin).map(|stored| View::new(stored, checkout.root));
        }
        folder.note_use();
        self.view.clone()
    }

    fn stale_folders(&mut self, tree: &WorkingTree<'_>, listing: &Listing) -> Vec<String> {
        let watched = self.watcher.as_mut().and_then(|watcher| watcher.stale_folders(tree, listing));
        watched.unwrap_or_else(|| {
            self.watcher = None;
            tree.sweep(listing)
        })
    }
}

pub(super) struct Refresh<'a> {
    pub checkout: &'a Checkout<'a>,
    pub target: &'a Target,
    pub control: &'a Control,
}

/// How an update differs from the one that a query makes.
#[derive(Default)]
pub(super) struct Demands {
    pub full: bool,
    pub patterns: Option<Patterns>,
    /// What language servers have just answered.
    pub answers: Vec<FileAnswers>,
}

/// What a look without the lock found.
struct Finding {
    view: Arc<View>,
    patterns: Patterns,
    stale: Vec<String>,
}

impl Refresh<'_> {
    /// The up-to-date graph of the working tree or a ref.
    pub fn view(&self, memory: &mut Memory) -> Result<Arc<View>, Error> {
        let mut finding = None;
        if let Some(folder) = self.checkout.store.as_ref().map(|store| store.branch(&self.target.branch))
            && let Some(view) = memory.recall(self.checkout, &folder, self.target.origin)
        {
            let (patterns, Stored { commit, listing, .. }) = (folder.patterns().unwrap_or_default(), &view.stored);
            if self.target.origin != Origin::GitRef {
                let stale = memory.stale_folders(&self.working_tree(&patterns), listing);
                if stale.is_empty() {
                    return Ok(view);
                }
                finding = Some(Finding { view, patterns, stale });
            } else if *commit == self.target.commit && CommitTree::follows(listing, &patterns) {
                return Ok(view);
            }
        } else {
            self.checkout.check_auto_index()?;
        }
        Ok(self.update(memory, Demands::default(), finding)?.view)
    }

    pub fn index(&self, memory: &mut Memory, demands: Demands) -> Result<IndexReport, Error> {
        self.update(memory, demands, None)
    }

    fn update(&self, memory: &mut Memory, demands: Demands, finding: Option<Finding>) -> Result<IndexReport, Error> {
        let store = self.checkout.open_store()?;
        let facts = self.checkout.facts_store(&store)?;
        let report = {
            let _store_lock = store.share_lock(self.control)?;
            let _facts_lock = facts.share_lock(self.control)?;
            let folder = store.branch(&self.target.branch);
            let _branch_lock = folder.lock(self.control)?;
            let report =
                Writer { refresh: self, store: &store, facts: &facts, folder }.update(memory, demands, finding)?;
            // Housekeeping that fails costs only space, and is tried again.
            _ = facts.packs().merge_small();
            report
        };
        self.checkout.user.remember(self.checkout.root);
        _ = gc::collect_if_due(self.checkout, &store, &facts);
        Ok(report)
    }

    fn working_tree<'a>(&'a self, patterns: &'a Patterns) -> WorkingTree<'a> {
        WorkingTree { root: self.checkout.root, repository: self.checkout.repository.as_ref(), patterns }
    }
}

/// A refresh that holds its branch's lock.
struct Writer<'a> {
    refresh: &'a Refresh<'a>,
    store: &'a Store,
    facts: &'a Store,
    folder: BranchFolder,
}

impl Writer<'_> {
    fn update(&self, memory: &mut Memory, demands: Demands, finding: Option<Finding>) -> Result<IndexReport, Error> {
        let &Refresh { checkout, target, control } = self.refresh;
        // Another process may have done the work while this one waited.
        let own =
            memory.recall(checkout, &self.folder, target.origin).filter(|own| own.stored.is_reusable && !demands.full);
        let kept = self.folder.patterns();
        let inherited = || self.folder.is_empty().then(|| seed::latest_working(self.store)?.patterns()).flatten();
        let patterns = demands.patterns.or_else(|| kept.clone()).or_else(inherited).unwrap_or_default();

        control.report(Phase::Discover, 0, 0);
        let (working_tree, commit_tree);
        let (listing, sources): (_, &dyn Sources) = match (target.origin, &checkout.repository, &target.commit) {
            (Origin::GitRef, Some(repository), Some(commit)) => {
                let listing = CommitTree::list(checkout.root, repository, commit, &patterns)?;
                commit_tree = CommitTree::new(checkout.root, repository, listing.clone());
                (listing, &commit_tree)
            }
            _ => {
                working_tree = self.refresh.working_tree(&patterns);
                let listing = match &own {
                    Some(own) => {
                        let finding =
                            finding.filter(|found| Arc::ptr_eq(&found.view, own) && found.patterns == patterns);
                        let old = &own.stored.listing;
                        let stale =
                            finding.map_or_else(|| memory.stale_folders(&working_tree, old), |found| found.stale);
                        working_tree.list(old, stale, control)?
                    }
                    None => working_tree.list(&Listing::default(), Vec::new(), control)?,
                };
                (listing, &working_tree)
            }
        };

        let stores = || [self.store.clone()].into_iter().chain(checkout.sibling_stores());
        let seed = (own.is_none() && !demands.full).then(|| seed::nearest(stores(), &listing, sources)).flatten();
        let previous = own.as_ref().map(|own| &own.stored).or(seed.as_ref());
        let (built, listing) = self.build(previous, listing, sources, demands.full)?;

        control.report(Phase::Store, 0, 0);
        let is_same = |own: &&Arc<View>| {
            built.rewritten == Rewritten::Nothing
                && own.stored.listing == listing
                && own.stored.commit == target.commit
                && demands.answers.is_empty()
        };
        let view = match own.as_ref().filter(is_same) {
            Some(own) => own.clone(),
            None => {
                let (branch, origin, commit) = (target.branch.as_str(), target.origin, target.commit.as_deref());
                let same_base = previous.filter(|_| built.rewritten != Rewritten::Base);
                let earlier = if demands.full { None } else { self.earlier_answers(own.as_deref()) };
                let lsp = earlier.unwrap_or_default().carried_to(&built.snapshot.graph, demands.answers);
                let draft = Draft { branch, origin, commit, snapshot: built.snapshot, listing, lsp, same_base };
                View::new(
                    Stored::publish(&self.folder, draft).map_err(Error::io("write", self.folder.path()))?,
                    checkout.root,
                )
            }
        };
        if patterns != kept.unwrap_or_default() {
            self.folder.set_patterns(&patterns)?;
        }
        if let (Some(watcher), Some(own)) = (&mut memory.watcher, &own) {
            watcher.advance(&own.stored.listing, &view.stored.listing);
        }
        memory.view = Some(view.clone());
        let Built { changed, renamed, parsed, .. } = built;
        Ok(IndexReport { view, incremental: previous.is_some(), changed, renamed, parsed, lsp: None })
    }

    fn earlier_answers(&self, own: Option<&View>) -> Option<LspLayer> {
        match (own, self.refresh.target.origin) {
            (Some(own), _) => Some(own.stored.lsp.clone()),
            (None, origin @ Origin::WorkingTree) => Some(Stored::load(&seed::latest_working(self.store)?, origin)?.lsp),
            (None, _) => None,
        }
    }

    /// Builds the graph of `listing`, and returns it with the listing that vouches for it.
    fn build(
        &self,
        previous: Option<&Stored>,
        listing: Listing,
        sources: &dyn Sources,
        full: bool,
    ) -> Result<(Built, Listing), Error> {
        let changes = listing.changes_since(previous.map_or(&Listing::default(), |previous| &previous.listing));
        if let Some(previous) = previous.filter(|_| changes.touched.is_empty() && changes.removed.is_empty()) {
            return Ok((Built::unchanged(&previous.snapshot), listing));
        }
        let (cache, sources) = (self.facts.packs().cache(!full), Retrying { sources, failed: Mutex::default() });
        match build(previous.map(|previous| &previous.snapshot), &changes, &sources, &cache, self.refresh.control) {
            Ok(built) => {
                let mut failed = locked(&sources.failed);
                failed.sort();
                Ok((built, listing.doubting(&failed)))
            }
            Err(BuildError::Cache(cause)) => Err(Error::io("write", &self.facts.shared_folder())(cause)),
            Err(BuildError::Cancelled(cancelled)) => {
                // The next attempt goes on from here.
                _ = cache.flush();
                Err(cancelled.into())
            }
        }
    }
}

/// Notes the files that failed to be read for a reason that may pass with no change to them.
struct Retrying<'a> {
    sources: &'a dyn Sources,
    failed: Mutex<Vec<String>>,
}

impl Sources for Retrying<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.sources.read(path).inspect_err(|error| {
            if !matches!(
                error.kind(),
                ErrorKind::FileTooLarge | ErrorKind::InvalidFilename | ErrorKind::PermissionDenied
            ) {
                locked(&self.failed).push(path.into());
            }
        })
    }
}
