//! The watcher on systems other than Linux: there is none, and a server sweeps as the command line does.

use super::{Listing, WorkingTree};

pub(crate) enum Watcher {}

impl Watcher {
    pub fn new() -> Option<Self> {
        None
    }

    pub fn stale_folders(&mut self, _: &WorkingTree<'_>, _: &Listing) -> Option<Vec<String>> {
        match *self {}
    }

    pub fn advance(&mut self, _: &Listing, _: &Listing) {
        match *self {}
    }
}
