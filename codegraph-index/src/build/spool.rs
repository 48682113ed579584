//! Holds the linked segments until the facts are dropped. The two together would be the peak of a large build.

use std::{
    fs::File,
    io::{self, BufReader, BufWriter, Seek},
    sync::{Mutex, PoisonError},
};

use codegraph_core::{Parked, Segment};

/// Segments of this many nodes and edges in all stay in memory, and the rest go to a temporary file.
const KEPT_WEIGHT: usize = if cfg!(debug_assertions) { 200 } else { 500_000 };

#[derive(Default)]
pub(super) struct Spool(Mutex<Held>);

#[derive(Default)]
struct Held {
    weight: usize,
    kept: Vec<Segment>,
    /// In the order in which they were written.
    parked: Vec<Parked>,
    file: Option<BufWriter<File>>,
}

impl Spool {
    pub fn add(&self, segment: Segment) -> io::Result<()> {
        let held = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        held.weight += segment.weight();
        if held.weight > KEPT_WEIGHT && held.file.is_none() {
            // With no temporary folder, a build only takes more memory.
            held.file = tempfile::tempfile().ok().map(|file| BufWriter::with_capacity(1 << 18, file));
        }
        match &mut held.file {
            Some(file) => held.parked.push(segment.park(file)?),
            None => held.kept.push(segment),
        }
        Ok(())
    }

    pub fn into_segments(self) -> io::Result<Vec<Segment>> {
        let Held { mut kept, parked, file, .. } = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let Some(file) = file else { return Ok(kept) };
        let mut file = BufReader::with_capacity(1 << 18, file.into_inner()?);
        file.rewind()?;
        for segment in parked {
            kept.push(segment.fetch(&mut file)?);
        }
        Ok(kept)
    }
}
