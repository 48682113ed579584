//! Sealed values that belong to no branch, and that can always be worked out again.

use bincode::{BorrowDecode, Encode};
use bytes::Bytes;
use codegraph_core::column;

use super::{Store, frame::Frame};
use crate::disk;

/// A stored pair of values, each decoded when it is asked for.
pub(crate) struct Note(Frame);

impl Note {
    pub fn answer<T: for<'de> BorrowDecode<'de, Bytes>>(&self) -> Option<T> {
        column::decode(&self.0.graph).ok()
    }

    pub fn upkeep<T: for<'de> BorrowDecode<'de, Bytes>>(&self) -> Option<T> {
        column::decode(&self.0.upkeep).ok()
    }
}

impl Store {
    /// The note in the file `name`, if this store wrote it and it is whole.
    pub fn note(&self, name: &str) -> Option<Note> {
        let frame = Frame::parse(disk::map(&self.shared_folder().join(name)).ok()?.0)?;
        (frame.is_sealed(self.key) && frame.is_intact()).then_some(Note(frame))
    }

    /// Replaces that note. A failure costs only time, later.
    pub fn write_note(&self, name: &str, answer: &impl Encode, upkeep: &impl Encode) {
        let folder = self.shared_folder();
        if let Ok((draft, _)) = Frame::write(&folder, self.key, answer, upkeep) {
            _ = draft.persist(folder.join(name));
        }
    }
}
