//! Telling that a file changed without reading it.

use std::{
    fs::Metadata,
    io,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use bincode::{Decode, Encode};
use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh3::xxh3_64;

/// File times come from a clock that advances every 1 to 16 ms.
const TICK: Duration = Duration::from_millis(20);
/// For file systems that keep whole seconds, or every second one.
const COARSE_TICK: Duration = Duration::from_millis(2020);
/// How far ahead a file server's clock may plausibly be.
const SKEW: Duration = Duration::from_secs(60);

/// A digest that changes whenever its subject does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable, Encode, Decode)]
#[repr(transparent)]
pub(crate) struct Stamp(u64);

impl Stamp {
    /// Vouches for nothing, so its subject is looked at again.
    pub const DOUBTFUL: Self = Self(0);
    const MISSING: Self = Self(1);

    /// The stamp of a file that was looked at no earlier than `now`. One changed within the current tick is in
    /// doubt, since another change could leave its times as they are.
    pub fn of_file(metadata: &io::Result<Metadata>, now: SystemTime) -> Self {
        let Ok(metadata) = metadata else { return Self::MISSING };
        let (changed, now) = (changed(metadata), since_epoch(Ok(now)));
        let tick = if changed.subsec_nanos() == 0 { COARSE_TICK } else { TICK };
        if now < changed.saturating_add(tick) && changed < now + SKEW { Self::DOUBTFUL } else { Self::exact(metadata) }
    }

    /// The stamp of a file that is only ever replaced as a whole.
    pub fn exact(metadata: &Metadata) -> Self {
        Self::of_numbers([Self::unwritten(metadata).0, changed(metadata).as_nanos() as u64])
    }

    /// A stamp that lasts until the file is written. A new name for the file leaves it as it is.
    pub fn unwritten(metadata: &Metadata) -> Self {
        Self::of_numbers([inode(metadata), metadata.len(), since_epoch(metadata.modified()).as_nanos() as u64])
    }

    /// Tells a file that is never written from every copy of it. An archive or a commit cannot dictate it.
    pub fn of_creation(metadata: &Metadata) -> Self {
        let created = metadata.created().map_or_else(|_| changed(metadata), |time| since_epoch(Ok(time)));
        Self::of_numbers([inode(metadata), created.as_nanos() as u64])
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self(xxh3_64(bytes))
    }

    /// One stamp for two subjects.
    pub fn and(self, other: Self) -> Self {
        if self == Self::DOUBTFUL || other == Self::DOUBTFUL {
            Self::DOUBTFUL
        } else {
            Self::of_numbers([self.0, other.0])
        }
    }

    /// Whether the subject is surely as it was when `earlier` was taken.
    pub fn confirms(self, earlier: Self) -> bool {
        self == earlier && self != Self::DOUBTFUL
    }

    pub fn get(self) -> u64 {
        self.0
    }

    fn of_numbers<const N: usize>(numbers: [u64; N]) -> Self {
        Self::of_bytes(bytemuck::cast_slice(&numbers))
    }
}

fn since_epoch(time: io::Result<SystemTime>) -> Duration {
    time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default()
}

/// When the file last changed. On Unix no program can set this back.
fn changed(metadata: &Metadata) -> Duration {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32)
    }
    #[cfg(not(unix))]
    since_epoch(metadata.modified()).max(since_epoch(metadata.created()))
}

/// The file's number in its file system, or what comes nearest.
pub(crate) fn inode(metadata: &Metadata) -> u64 {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::ino(metadata);
    #[cfg(not(unix))]
    return since_epoch(metadata.created()).as_nanos() as u64;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_in_doubt_until_its_tick_has_passed() {
        let metadata = tempfile::tempfile().unwrap().metadata();
        let written = UNIX_EPOCH + changed(metadata.as_ref().unwrap());
        let confirmed_at = |now| Stamp::of_file(&metadata, now).confirms(Stamp::of_file(&metadata, now));
        assert!(!confirmed_at(written + Duration::from_millis(10)));
        assert!(!confirmed_at(written - Duration::from_secs(5)));
        assert!(confirmed_at(written + Duration::from_secs(3)));
    }
}
