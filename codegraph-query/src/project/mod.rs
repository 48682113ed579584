//! The way in: a project, on one branch.

mod scope;

use std::{path::Path, sync::Arc};

use codegraph_index::Workspace;
pub(crate) use scope::Lines;
pub use scope::{Query, Scope};

use crate::{Control, Error};

/// A folder or repository with its graph. Clones are cheap, and share what has been read.
#[derive(Clone)]
pub struct Project {
    pub(crate) workspace: Arc<Workspace>,
    pub(crate) branch: Option<String>,
    pub(crate) control: Control,
}

/// For a workspace that [`UserFolders`](crate::UserFolders) opened, so that nothing is kept in the user's own folders.
impl From<Workspace> for Project {
    fn from(workspace: Workspace) -> Self {
        Self { workspace: Arc::new(workspace), branch: None, control: Control::default() }
    }
}

impl Project {
    /// The project whose root is `path`. It is indexed by the first query.
    ///
    /// `branch` is a git ref or a stored label; `None` is the working tree.
    pub fn from_local_directory(path: impl AsRef<Path>, branch: Option<&str>) -> Result<Self, Error> {
        Ok(Self::from(Workspace::open(path)?).on_branch(branch))
    }

    /// The repository at an https, ssh or file URL, cloned into the user's cache. [`Self::index`] fetches it again.
    pub fn from_git_repository(url: &str, branch: Option<&str>) -> Result<Self, Error> {
        Ok(Self::from(Workspace::from_url(url)?).on_branch(branch))
    }

    /// The nearest indexed folder or git root at or above `path`.
    pub fn around(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::from(Workspace::around(path)?))
    }

    /// The project at a path or git URL, or the one of that name among those that this user has indexed.
    pub fn find(place: &str) -> Result<Self, Error> {
        Ok(Self::from(Workspace::find(place)?))
    }

    /// The same project on another git ref or label; `None` is the working tree.
    pub fn on_branch(&self, branch: Option<&str>) -> Self {
        Self { branch: branch.map(Into::into), ..self.clone() }
    }

    /// The same project, with its work reported to `control` and stopped by it.
    pub fn with_control(&self, control: &Control) -> Self {
        Self { control: control.clone(), ..self.clone() }
    }

    /// Its name, which is that of its folder or URL.
    pub fn name(&self) -> &str {
        self.workspace.name()
    }

    /// Its folder.
    pub fn root(&self) -> &Path {
        self.workspace.root()
    }

    /// The URL of its repository's `origin`, with no password or token.
    pub fn url(&self) -> Option<String> {
        self.workspace.url()
    }

    /// Watches the files, so that a long-lived program's queries need not check each of them.
    pub fn watch(&self) {
        self.workspace.watch();
    }

    /// Answers `query` from the files as they are now.
    pub fn query<Q: Query>(&self, query: &Q) -> Result<Q::Answer, Error> {
        self.scope()?.query(query)
    }

    /// The graph of the files as they are now, to ask several questions of one state.
    pub fn scope(&self) -> Result<Scope, Error> {
        Ok(Scope { view: self.workspace.view(self.branch.as_deref(), &self.control)?, project: self.clone() })
    }
}
