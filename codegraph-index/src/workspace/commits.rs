//! Where a project's graphs stand in git's history.

use super::{View, Workspace};
use crate::{Control, Error, History, Origin, disk, git::Repository, history, inputs::decode_text};

/// The first of these that exists is the default branch.
const DEFAULT_BRANCHES: [&str; 5] =
    ["refs/remotes/origin/HEAD", "main", "master", "refs/remotes/origin/main", "refs/remotes/origin/master"];

impl Workspace {
    /// The history that leads to the commit of `view`.
    pub fn history(&self, view: &View, control: &Control) -> Result<History, Error> {
        let repository = self.repository()?;
        let tip = commit_of(&repository, view)?;
        History::read(self.root.clone(), repository, self.checkout()?.open_store()?, &tip, control)
    }

    /// The commit at which two views parted.
    pub fn merge_base(&self, one: &View, other: &View) -> Result<String, Error> {
        let repository = self.repository()?;
        let base = repository.merge_base(&commit_of(&repository, one)?, &commit_of(&repository, other)?);
        base.ok_or_else(|| Error::NoMergeBase(one.branch().into(), other.branch().into()))
    }

    /// The commit at which `view` parted from the default branch.
    pub fn default_base(&self, view: &View) -> Result<String, Error> {
        let repository = self.repository()?;
        let own = commit_of(&repository, view)?;
        for name in DEFAULT_BRANCHES {
            if let Some(default) = repository.commit_of(name)? {
                return repository
                    .merge_base(&own, &default)
                    .ok_or_else(|| Error::NoMergeBase(view.branch().into(), name.into()));
            }
        }
        Err(Error::NoDefaultBranch)
    }

    /// The text of a regular file in the working tree, source or not.
    pub fn read_file(&self, path: &str) -> Option<String> {
        Some(decode_text(&disk::read_beneath(&self.root, path)?).into())
    }

    fn repository(&self) -> Result<Repository, Error> {
        Repository::around(&self.root).ok_or(Error::NoRepository)
    }
}

fn commit_of(repository: &Repository, view: &View) -> Result<String, Error> {
    let commit = match view.origin() {
        Origin::WorkingTree => repository.commit_of("HEAD")?,
        Origin::GitRef | Origin::Label => view.commit(),
    };
    history::checked(&commit.unwrap_or_default()).map(Into::into)
}
