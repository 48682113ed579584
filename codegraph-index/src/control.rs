//! Cancellation and progress for long work.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

/// A step of indexing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Listing the source files.
    Discover,
    /// Reading and parsing them.
    Extract,
    /// Resolving their names.
    Link,
    /// Asking a language server.
    Ask,
    /// Writing the graph.
    Store,
}

/// How far indexing has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The step under way.
    pub phase: Phase,
    /// The files that this step has finished.
    pub done: usize,
    /// The files that it has in all; zero when that is not known.
    pub total: usize,
}

/// The work was stopped through [`Control::cancel`].
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// Lets a caller watch long work and stop it. Clones control the same work.
#[derive(Clone, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    observer: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Control {
    /// A control that calls `observer`, from any thread, as work advances.
    pub fn observed(observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..Self::default() }
    }

    /// Asks the work to stop soon. What was stored before stays as it is.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Fails once [`Self::cancel`] has been called.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Cancelled) } else { Ok(()) }
    }

    pub(crate) fn report(&self, phase: Phase, done: usize, total: usize) {
        if let Some(observer) = &self.observer {
            observer(Progress { phase, done, total });
        }
    }
}
