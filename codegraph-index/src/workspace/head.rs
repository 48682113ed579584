//! What is checked out.

use super::Workspace;
use crate::Error;

impl Workspace {
    /// The branch of the working tree. Nothing is indexed to learn it.
    pub fn checked_out_branch(&self) -> Result<String, Error> {
        Ok(self.checkout()?.branch)
    }
}
