//! Projects on disk: discovery, refresh, branches, the store and its faults.

mod branches;
mod discovery;
mod faults;
mod gc;
#[cfg(unix)]
mod processes;
mod projects;
mod random_edits;
mod refresh;
#[cfg(unix)]
mod untrusted;
