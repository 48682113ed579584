//! Questions about a file, folder or symbol that join the graph with git's history. Their text is a plain table.

mod co_changes;
mod folders;
mod hotspots;
mod owners;
mod reach;

use std::{fmt, path::PathBuf};

pub use co_changes::{CoChange, CoChanges};
use codegraph_index::History;
pub use folders::{Folders, Region};
pub use hotspots::{Hotspot, Hotspots, Ranking};
pub(super) use owners::authors;
pub use owners::{Owner, Ownership, WhoOwns};
pub use reach::{BlastRadius, Dependency, Dependent, Deps, Flow};
use serde::Serialize;

use crate::{Error, Harmless, IndexError, Label, Scope, Selector, graph::Node, symbol::short_name};

/// What a table is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Topic {
    /// A file's path, a folder's with its last `/`, or `path::name`.
    pub entity: String,
}

enum Entity<'g> {
    /// Any file, source or not.
    File(String),
    /// A path with its last `/`; empty for the root.
    Folder(String),
    Symbol(Node<'g>),
}

impl<'g> Entity<'g> {
    fn find(scope: &'g Scope, selector: &Selector, history: Option<&History>) -> Result<Self, Error> {
        let (text, root) = (scope.plain(selector)?, scope.project.root());
        // A link out of the project must not tell what exists there.
        let is_inside = |path: &PathBuf| {
            let (folder, root) =
                (path.parent().and_then(|folder| folder.canonicalize().ok()), root.canonicalize().ok());
            folder.zip(root).is_some_and(|(folder, root)| folder.starts_with(root))
        };
        let on_disk = Some(root.join(text)).filter(is_inside);
        let on_disk = on_disk.and_then(|path| path.symlink_metadata().ok());
        if history.is_some_and(|history| history.file(text).is_some()) || on_disk.as_ref().is_some_and(|m| m.is_file())
        {
            return Ok(Self::File(text.into()));
        }
        if let Some(folder) = scope.folder(selector) {
            return Ok(Self::Folder(folder));
        }
        let folder = format!("{}/", text.trim_end_matches('/'));
        let is_tracked = |history: &History| history.files().iter().any(|file| file.path.starts_with(&folder));
        match scope.resolve(selector) {
            Ok(node) if node.label() == Label::File => Ok(Self::File(node.path().into())),
            Ok(node) => Ok(Self::Symbol(node)),
            Err(_) if history.is_some_and(is_tracked) || on_disk.is_some_and(|m| m.is_dir()) => {
                Ok(Self::Folder(folder))
            }
            Err(error) => Err(error),
        }
    }

    /// Whether the file at `path` is it, holds it or lies in it.
    fn covers(&self, path: &str) -> bool {
        match self {
            Self::File(own) => own == path,
            Self::Folder(folder) => path.starts_with(folder),
            Self::Symbol(node) => node.path() == path,
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Folder(folder) if folder.is_empty() => "./".into(),
            Self::File(path) | Self::Folder(path) => path.clone(),
            Self::Symbol(node) => entity_name(*node),
        }
    }

    fn topic(&self) -> Topic {
        Topic { entity: self.name() }
    }

    /// Says so if no commit holds it.
    fn untracked(&self, history: &History) -> Option<String> {
        let is_tracked = history.files().iter().any(|file| self.covers(&file.path));
        (!is_tracked).then(|| format!("No history: {} is not committed to this repository", self.name()))
    }
}

fn entity_name(node: Node<'_>) -> String {
    match node.label() {
        Label::File => node.path().into(),
        _ => format!("{}::{}", node.path(), short_name(node)),
    }
}

impl Scope {
    /// The history that leads to this state, if there is any. What it lacks is added to `notices`.
    pub(crate) fn history(&self, notices: &mut Vec<String>) -> Result<Option<History>, Error> {
        let history = match self.project.workspace.history(&self.view, self.control()) {
            Ok(history) => history,
            Err(
                cause @ (IndexError::NoCommit | IndexError::NoRepository | IndexError::NoGit | IndexError::Git { .. }),
            ) => {
                notices.push(format!("No history: {cause}"));
                return Ok(None);
            }
            Err(error) => return Err(error.into()),
        };
        if history.is_shallow() {
            notices.push("Shallow clone: older commits are missing, and their lines count for the oldest one's author; `git fetch --unshallow` gets them".into());
        }
        if history.is_partial() {
            notices.push(
                "Partial clone: older content is missing, so a file that was renamed and edited at once starts anew"
                    .into(),
            );
        }
        Ok(Some(history))
    }
}

/// `count` as a share of `most`.
fn share(count: u32, most: u32) -> f64 {
    f64::from(count) / f64::from(most.max(count).max(1))
}

/// Writes a header, a rule and rows. The first column is 40 wide and the others 10.
fn table<const N: usize>(
    f: &mut fmt::Formatter<'_>,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> fmt::Result {
    let line = |cells: [String; N]| {
        let widths = [40].into_iter().chain(std::iter::repeat(10));
        let padded = cells.iter().zip(widths).map(|(cell, width)| format!("{:width$} ", Harmless(cell).to_string()));
        String::from_iter(padded).trim_end().to_owned()
    };
    writeln!(f, "{}\n{}", line(header.map(Into::into)), "-".repeat(60))?;
    rows.into_iter().try_for_each(|row| writeln!(f, "{}", line(row)))
}
