//! What git says of a project: where it comes from, its refs and its commits.

use std::path::PathBuf;

use super::{View, Workspace};
use crate::{
    Error, LoggedCommit, Origin,
    git::{Remote, Repository},
    history,
};

/// How many of the newest tags are listed.
const TAGS: usize = 100;

/// The names that a branch argument can take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refs {
    /// The branch of the working tree.
    pub current: String,
    /// The local branches.
    pub branches: Vec<String>,
    /// The 100 newest tags.
    pub tags: Vec<String>,
    /// The stored labels.
    pub labels: Vec<String>,
}

impl Workspace {
    /// The names of its states. Nothing is indexed.
    pub fn refs(&self) -> Result<Refs, Error> {
        let checkout = self.checkout()?;
        // The working tree and the labels can be read without git.
        let (branches, tags) = (checkout.repository.as_ref())
            .map(|repository| (repository.branches().unwrap_or_default(), repository.tags(TAGS).unwrap_or_default()))
            .unwrap_or_default();
        let labels = checkout.graphs().into_iter().filter(|graph| graph.origin == Origin::Label);
        Ok(Refs { current: checkout.branch, branches, tags, labels: labels.map(|graph| graph.branch).collect() })
    }

    /// How many commits lead to that of `view`, and `count` of them after the `skip` newest.
    pub fn commits(&self, view: &View, skip: usize, count: usize) -> Result<(usize, Vec<LoggedCommit>), Error> {
        let repository = Repository::around(&self.root).ok_or(Error::NoRepository)?;
        repository.messages(history::checked(&view.commit().unwrap_or_default())?, skip, count)
    }

    /// The URL that it was cloned from, if it is a clone in the user's cache.
    pub fn cloned_from(&self) -> Option<String> {
        Remote::of_clone(&self.root, &self.user.clones().ok()?).and_then(|_| self.url())
    }

    /// The top folder of its checkout, and the real folder from which that takes its commits. A linked worktree gives
    /// nothing, since its repository has agreed to share them.
    pub fn git_folders(&self) -> Option<(PathBuf, PathBuf)> {
        let repository = Repository::around(&self.root).filter(|repository| !repository.is_linked())?;
        Some((repository.top().into(), dunce::canonicalize(repository.common_dir()).ok()?))
    }
}
