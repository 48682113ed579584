//! Holds the linked segments until the facts are dropped. The two together would be the peak of a large build.

use std::{
    fs::File,
    io::{self, BufWriter, Seek, SeekFrom},
    sync::{Mutex, PoisonError},
};

use codegraph_core::{Parked, Room, Segment};

/// Segments of this many nodes and edges in all stay in memory, and the rest go to a temporary file. Debug builds
/// keep few, so that tests take both ways.
const KEPT_WEIGHT: usize = if cfg!(debug_assertions) { 200 } else { 500_000 };

#[derive(Default)]
pub(super) struct Spool(Mutex<Held>);

#[derive(Default)]
struct Held {
    weight: usize,
    room: Room,
    places: Vec<Place>,
    file: Option<BufWriter<File>>,
    written: u64,
}

enum Place {
    Kept(Segment),
    /// With where it starts in the file.
    Parked(Parked, u64),
}

impl Spool {
    pub fn add(&self, segment: Segment) -> io::Result<()> {
        let held = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        held.weight += segment.weight();
        held.room.add(&segment);
        if held.weight > KEPT_WEIGHT && held.file.is_none() {
            // With no temporary folder, a build only takes more memory.
            held.file = tempfile::tempfile().ok().map(|file| BufWriter::with_capacity(1 << 18, file));
        }
        match &mut held.file {
            Some(file) => {
                let parked = segment.park(file)?;
                let start = held.written;
                held.written += parked.size() as u64;
                held.places.push(Place::Parked(parked, start));
            }
            None => held.places.push(Place::Kept(segment)),
        }
        Ok(())
    }

    /// Gives `consume` the segments by path, each read back only when its turn comes.
    pub fn drain<T>(self, consume: impl FnOnce(&mut dyn Iterator<Item = Segment>, Room) -> T) -> io::Result<T> {
        let Held { mut places, file, room, .. } = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (mut file, mut failure) = (file.map(BufWriter::into_inner).transpose()?, None);
        places.sort_unstable_by(|a, b| a.path().cmp(b.path()));
        let fetch = |place| match (place, &mut file) {
            (Place::Kept(segment), _) => Ok(segment),
            (Place::Parked(parked, start), Some(file)) => {
                file.seek(SeekFrom::Start(start)).and_then(|_| parked.fetch(file))
            }
            (Place::Parked(..), None) => Err(io::ErrorKind::NotFound.into()),
        };
        let result = consume(
            &mut places.into_iter().map(fetch).map_while(|it| it.map_err(|cause| failure = Some(cause)).ok()),
            room,
        );
        failure.map_or(Ok(result), Err)
    }
}

impl Place {
    fn path(&self) -> &str {
        match self {
            Self::Kept(segment) => segment.path(),
            Self::Parked(parked, _) => parked.path(),
        }
    }
}
