//! A project's folder with its graphs.

mod checkout;
mod commits;
mod gc;
mod head;
mod open;
mod refresh;
mod refs;
mod reports;
mod seed;
mod uses;
mod view;

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    thread,
};

use checkout::{Checkout, Target};
use refresh::{Demands, Memory, Refresh};
pub use refs::Refs;
pub use reports::{GcOptions, GcReport, IndexOptions, IndexReport, StoredGraph};
pub use view::View;

use crate::{
    Control, Error, Origin, UserFolders,
    git::{Remote, Repository},
    lsp,
    sources::{Patterns, Watcher},
    user::project_name,
};

/// How many graphs of refs and labels stay open between calls.
const MAX_OPEN_VIEWS: usize = 8;

/// A project's folder with its graphs. Any number of threads and processes can use one project at once.
pub struct Workspace {
    name: String,
    root: PathBuf,
    user: UserFolders,
    remote: Option<Remote>,
    wants_watcher: AtomicBool,
    working_tree: Mutex<Memory>,
    /// Refs and labels, the latest last.
    others: Mutex<Vec<Arc<View>>>,
}

impl Workspace {
    fn new(root: PathBuf, remote: Option<Remote>, user: &UserFolders) -> Self {
        Self {
            name: project_name(&root),
            root,
            user: user.clone(),
            remote,
            wants_watcher: AtomicBool::new(false),
            working_tree: Mutex::default(),
            others: Mutex::default(),
        }
    }

    /// The name of the project's folder or URL.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The project's folder, as an absolute path with no symlinks.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The URL of the repository's `origin`, with no password or token.
    pub fn url(&self) -> Option<String> {
        Repository::around(&self.root)?.url()
    }

    /// The folder that holds the graphs, once there is one: `.codegraph/`, or its stand-in in the user's cache.
    pub fn store_folder(&self) -> Option<PathBuf> {
        Some(self.checkout().ok()?.store?.folder().into())
    }

    /// From now on, learns of changes from the system where it can, instead of checking every file for each answer.
    pub fn watch(&self) {
        self.wants_watcher.store(true, Ordering::Relaxed);
    }

    /// Whether the last refresh of the working tree left a working watcher.
    pub fn is_watching(&self) -> bool {
        locked(&self.working_tree).watcher.is_some()
    }

    /// Brings a graph up to date, or stores the working tree under a label. A clone is fetched first.
    pub fn index(&self, options: &IndexOptions, control: &Control) -> Result<IndexReport, Error> {
        let patterns = options.ignore.as_deref().map(Patterns::checked).transpose()?;
        let clone = self.remote.is_none().then(|| Remote::of_clone(&self.root, &self.user.clones().ok()?)).flatten();
        if let Some(remote) = self.remote.as_ref().or(clone.as_ref()) {
            remote.update(control)?;
        }
        let checkout = self.checkout()?;
        let mut target = checkout.target(options.branch.as_deref())?;
        if target.origin == Origin::Label {
            target.commit = checkout.repository.as_ref().and_then(|repository| repository.commit_of("HEAD").ok()?);
        }
        let servers = options.lsp.then(|| checkout.servers_for(&target)).transpose()?;
        let demands = Demands { full: options.full, patterns, answers: Vec::new() };
        let report = self.update(&checkout, &target, demands, control)?;
        let Some(servers) = servers else { return Ok(report) };

        // No lock is held while servers work. What is edited meanwhile loses its answers when they are stored.
        let (answers, lsp) =
            lsp::ask(&servers, &self.root, &*report.view.without_lsp(), &report.view.stored.lsp, control)?;
        let (checkout, demands) = (self.checkout()?, Demands { answers, ..Demands::default() });
        let view = self.update(&checkout, &checkout.target(None)?, demands, control)?.view;
        Ok(IndexReport { view, lsp: Some(lsp), ..report })
    }

    /// The graph of the working tree or of a git ref as it is now, or of a label as it was stored.
    ///
    /// A project with no graph gets one, unless `CODE_GRAPH_AUTO_INDEX` is `false` or it is a home folder or `/`.
    pub fn view(&self, branch: Option<&str>, control: &Control) -> Result<Arc<View>, Error> {
        let checkout = self.cloned_checkout(control)?;
        self.view_of(&checkout, &checkout.target(branch)?, control)
    }

    /// As [`Self::view`], except that the checked-out branch too means its commit.
    pub fn committed_view(&self, name: &str, control: &Control) -> Result<Arc<View>, Error> {
        let checkout = self.cloned_checkout(control)?;
        self.view_of(&checkout, &checkout.ref_or_label(name)?, control)
    }

    /// The stored graphs by branch, as they are, with no refresh.
    pub fn graphs(&self) -> Result<Vec<StoredGraph>, Error> {
        Ok(self.checkout()?.graphs())
    }

    /// Drops the graphs of deleted branches, those unused for long or named, and the facts that no graph uses.
    pub fn gc(&self, options: &GcOptions) -> Result<GcReport, Error> {
        gc::collect(&self.checkout()?, options)
    }

    fn checkout(&self) -> Result<Checkout<'_>, Error> {
        Checkout::at(&self.root, &self.user)
    }

    fn cloned_checkout(&self, control: &Control) -> Result<Checkout<'_>, Error> {
        if let Some(remote) = self.remote.as_ref().filter(|_| !self.root.exists()) {
            remote.update(control)?;
        }
        self.checkout()
    }

    fn update(
        &self,
        checkout: &Checkout<'_>,
        target: &Target,
        demands: Demands,
        control: &Control,
    ) -> Result<IndexReport, Error> {
        self.with_memory(target, |memory| Refresh { checkout, target, control }.index(memory, demands))
    }

    fn view_of(&self, checkout: &Checkout<'_>, target: &Target, control: &Control) -> Result<Arc<View>, Error> {
        self.with_memory(target, |memory| match target.origin {
            Origin::Label => stored_label(checkout, &target.branch, memory, control),
            Origin::WorkingTree | Origin::GitRef => Refresh { checkout, target, control }.view(memory),
        })
    }

    fn with_memory<T: Send>(&self, target: &Target, work: impl FnOnce(&mut Memory) -> T + Send) -> T {
        outside_callers_pool(|| {
            if target.origin == Origin::WorkingTree {
                let mut memory = locked(&self.working_tree);
                if self.wants_watcher.swap(false, Ordering::Relaxed) && memory.watcher.is_none() {
                    memory.watcher = Watcher::new();
                }
                return work(&mut memory);
            }
            let is_target = |view: &Arc<View>| view.branch() == target.branch && view.origin() == target.origin;
            let mut memory =
                Memory { view: locked(&self.others).iter().find(|view| is_target(view)).cloned(), watcher: None };
            let outcome = work(&mut memory);
            let mut others = locked(&self.others);
            others.retain(|view| !is_target(view));
            others.extend(memory.view);
            if others.len() > MAX_OPEN_VIEWS {
                others.remove(0);
            }
            outcome
        })
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Workspace").field("root", &self.root).finish_non_exhaustive()
    }
}

fn stored_label(
    checkout: &Checkout<'_>,
    name: &str,
    memory: &mut Memory,
    control: &Control,
) -> Result<Arc<View>, Error> {
    let found = checkout.store.as_ref().map(|store| (store, store.branch(name)));
    let Some((store, folder)) = found.filter(|(_, folder)| folder.written(Origin::Label).is_some()) else {
        return Err(checkout.unknown_branch(name));
    };
    if let Some(view) = memory.recall(checkout, &folder, Origin::Label) {
        return Ok(view);
    }
    // A writer may have replaced the base after the head was read.
    let _locks = (store.share_lock(control)?, folder.lock(control)?);
    memory.recall(checkout, &folder, Origin::Label).ok_or_else(|| Error::UnreadableLabel(name.into()))
}

/// Runs `work` on threads of its own if the caller is a rayon worker.
///
/// A worker that waits for parallel work takes on other jobs of its pool. One of them could ask for the lock that the
/// worker already holds.
fn outside_callers_pool<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::current_thread_index()
        .and_then(|_| rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build().ok());
    let Some(pool) = pool else { return work() };
    thread::scope(|scope| scope.spawn(|| pool.install(work)).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// What these locks guard is checked against the disk before use, so a panic cannot leave it wrong.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
