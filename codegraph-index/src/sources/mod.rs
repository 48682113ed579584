//! Which files a tree has, which of them changed, and their bytes. A tree is the working tree or a commit.

mod commit;
mod listing;
mod rules;
#[cfg_attr(not(target_os = "linux"), path = "unwatched.rs")]
mod watcher;
mod working;

pub(crate) use commit::CommitTree;
pub(crate) use listing::Listing;
pub(crate) use rules::Patterns;
pub(crate) use watcher::Watcher;
pub(crate) use working::WorkingTree;
