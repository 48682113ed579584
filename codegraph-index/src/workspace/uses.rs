//! What a view's files use, read from the stored facts.

use codegraph_core::{File, Node};

use super::{View, Workspace};
use crate::{
    Arguments, Verdict,
    build::{FactCache, FileUses},
};

impl Workspace {
    /// The uses in each of `files`. Nothing for a view whose facts are gone, as those of another version's label are.
    pub fn uses<'g>(&self, view: &'g View, files: &[File<'g>]) -> Option<Vec<FileUses<'g>>> {
        view.stored.snapshot.uses(&self.facts_of(view)?, files)
    }

    /// Whether each function takes the arguments beside it, which may come from another view.
    pub fn verdicts<'g>(&self, view: &'g View, calls: &[(Node<'g>, &Arguments)]) -> Option<Vec<Verdict>> {
        view.stored.snapshot.verdicts(&self.facts_of(view)?, calls)
    }

    fn facts_of(&self, view: &View) -> Option<impl FactCache> {
        let checkout = self.checkout().ok().filter(|_| view.stored.is_reusable)?;
        Some(checkout.facts_store(&checkout.open_store().ok()?).ok()?.packs().cache(true))
    }
}
