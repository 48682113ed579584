//! The folder of one branch: its lock, its ignore patterns, and a graph for each origin.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use super::{LOCK, Origin, make_ours, remove_files};
use crate::{
    Control, Error,
    disk::{self, DRAFT_PREFIX, Lock},
    sources::Patterns,
    stamp::Stamp,
};

const PATTERNS: &str = "ignore.cgraph";
/// The time of last use is kept this roughly, so that queries seldom write.
const USE_RESOLUTION: Duration = Duration::from_secs(60 * 60);

#[derive(Clone, Debug)]
pub(crate) struct BranchFolder {
    path: PathBuf,
    pub(super) key: Stamp,
}

impl BranchFolder {
    pub(super) fn new(path: PathBuf, key: Stamp) -> Self {
        Self { path, key }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes the folder if need be, and waits to be its one writer. The caller shares the store's lock.
    pub fn lock(&self, control: &Control) -> Result<Lock, Error> {
        make_ours(&self.path).map_err(Error::io("create", &self.path))?;
        Lock::exclusive(&self.path.join(LOCK), control)
    }

    /// The patterns that `index` was last given for this branch, if it ever was.
    pub fn patterns(&self) -> Option<Patterns> {
        disk::read_text(&self.path.join(PATTERNS)).map(Patterns)
    }

    pub fn set_patterns(&self, patterns: &Patterns) -> Result<(), Error> {
        disk::replace(&self.path, PATTERNS, patterns.0.as_bytes()).map_err(Error::io("write", &self.path))
    }

    /// When the graph of this origin was written, if there is one, readable or not.
    pub fn written(&self, origin: Origin) -> Option<SystemTime> {
        self.head_file(origin).symlink_metadata().ok()?.modified().ok()
    }

    pub fn is_empty(&self) -> bool {
        Origin::ALL.into_iter().all(|origin| self.written(origin).is_none())
    }

    /// How long ago any of its graphs was asked for.
    pub fn unused_for(&self) -> Duration {
        let used = self.path.join(LOCK).symlink_metadata().and_then(|lock| lock.modified());
        used.ok().and_then(|used| used.elapsed().ok()).unwrap_or_default()
    }

    pub fn note_use(&self) {
        if self.unused_for() > USE_RESOLUTION {
            _ = disk::touch(&self.path.join(LOCK)).and_then(|lock| lock.set_modified(SystemTime::now()));
        }
    }

    /// Removes the graph of this origin, and returns how many bytes that freed.
    pub fn remove(&self, origin: Origin) -> u64 {
        remove_files(&self.path, |name| name.starts_with(origin.file_prefix()))
    }

    /// Removes what dead writers left, and the folder itself once it has no graph. The caller holds the store's lock
    /// alone. Patterns cannot be rebuilt, so they stay if the branch `lives_on`.
    pub fn tidy(&self, lives_on: bool) -> u64 {
        let headless = Origin::ALL.into_iter().filter(|&origin| self.written(origin).is_none());
        let mut freed = headless.map(|origin| self.remove(origin)).sum::<u64>();
        freed += remove_files(&self.path, |name| name.starts_with(DRAFT_PREFIX));
        if self.is_empty() && !(lives_on && self.patterns().is_some()) {
            _ = fs::remove_file(self.path.join(".gitignore"));
            freed += remove_files(&self.path, |name| name != LOCK);
            _ = fs::remove_file(self.path.join(LOCK));
            _ = fs::remove_dir(&self.path);
        }
        freed
    }

    pub(super) fn head_file(&self, origin: Origin) -> PathBuf {
        self.path.join(format!("{}{}", origin.file_prefix(), disk::SUFFIX))
    }
}
