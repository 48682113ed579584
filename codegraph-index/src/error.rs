//! Why a project could not be opened, indexed or read.

use std::{
    io,
    path::{Path, PathBuf},
};

use crate::Cancelled;

/// Why a project could not be opened, indexed or read. A bad source file is never a reason.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("there is no folder `{}`", .0.display())]
    NoFolder(PathBuf),
    #[error("`{}` is a file, and a project is a folder", .0.display())]
    NotAFolder(PathBuf),
    #[error("`{name}` is neither a folder nor an indexed project; known projects: {}", listed(known))]
    UnknownProject { name: String, known: Vec<String> },
    #[error("several projects are named `{name}`; give one of their paths: {}", listed(roots))]
    AmbiguousProject { name: String, roots: Vec<String> },
    #[error("`{name}` is neither a git ref nor a stored label; known branches: {}", listed(known))]
    UnknownBranch { name: String, known: Vec<String> },
    #[error("no graph is stored for `{name}`; stored graphs: {}", listed(known))]
    NotStored { name: String, known: Vec<String> },
    #[error("{name:?} cannot name a branch: {reason}")]
    BadBranch { name: String, reason: &'static str },
    #[error("the label `{0}` is damaged or in another version's format; index under that name to store it again")]
    UnreadableLabel(String),
    #[error("`{}` has no index, and {reason}; run `cgraph index` on it", root.display())]
    NotIndexed { root: PathBuf, reason: &'static str },
    #[error("{pattern:?} is not an ignore pattern: {reason}")]
    BadPattern { pattern: String, reason: String },
    #[error("{url:?} cannot be cloned: {reason}")]
    BadUrl { url: String, reason: &'static str },
    #[error("language servers read the files on disk, and `{0}` is not the branch of the working tree")]
    NotWorkingTree(String),
    #[error("the table of language servers `{}` cannot be used: {reason}", path.display())]
    BadServers { path: PathBuf, reason: String },
    #[error("git {command} failed: {message}")]
    Git { command: &'static str, message: String },
    #[error("the project is not in a git repository")]
    NoRepository,
    #[error("nothing has been committed, or git cannot read this repository")]
    NoCommit,
    #[error("`{0}` and `{1}` share no commit in this clone; a shallow one needs `git fetch --unshallow`")]
    NoMergeBase(String, String),
    #[error("there is no `origin/HEAD`, `main` or `master` to compare with; give a base")]
    NoDefaultBranch,
    #[error("this needs git, which is not on the PATH")]
    NoGit,
    #[error("this user has no cache folder; set HOME or XDG_CACHE_HOME")]
    NoCacheFolder,
    #[error("cannot {action} `{}`: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Error {
    /// Makes the error for a failure to do `action`, a verb, to `path`.
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { action, path: path.into(), cause }
    }
}

fn listed(names: &[String]) -> String {
    const SHOWN: usize = 20;
    match names.len() {
        0 => "none".into(),
        1..=SHOWN => names.join(", "),
        all => format!("{} and {} more", names[..SHOWN].join(", "), all - SHOWN),
    }
}
