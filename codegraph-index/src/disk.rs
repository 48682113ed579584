//! File operations that stay safe in a folder that someone else prepared.

use std::{
    fs::{self, File, Metadata, OpenOptions, TryLockError},
    io::{self, ErrorKind, Read, Write},
    path::{Component, Path},
    thread,
    time::Duration,
};

use bytes::Bytes;
use tempfile::NamedTempFile;

use crate::{Control, Error, inputs::MAX_FILE_BYTES};

/// Ends the name of every file in a store, which tells ours from other tools'.
pub(crate) const SUFFIX: &str = ".cgraph";

/// Starts the name of a file that is still being written, or whose writer died.
pub(crate) const DRAFT_PREFIX: &str = "draft-";

/// Opens a regular file. A symlink is not followed, and a FIFO does not block.
fn open(path: &Path, options: &mut OpenOptions) -> io::Result<(File, Metadata)> {
    let irregular = || io::Error::new(ErrorKind::InvalidInput, "not a regular file");
    #[cfg(unix)]
    {
        use rustix::fs::OFlags;
        std::os::unix::fs::OpenOptionsExt::custom_flags(options, (OFlags::NOFOLLOW | OFlags::NONBLOCK).bits() as i32);
    }
    #[cfg(not(unix))]
    if path.is_symlink() {
        return Err(irregular());
    }
    let file = options.open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_file() { Ok((file, metadata)) } else { Err(irregular()) }
}

/// Opens a regular file for writing, and makes it if it is missing. Its content stays.
pub(crate) fn touch(path: &Path) -> io::Result<File> {
    Ok(open(path, OpenOptions::new().write(true).create(true).truncate(false))?.0)
}

/// Refuses a file of more than [`MAX_FILE_BYTES`].
pub(crate) fn check_size(size: u64) -> io::Result<()> {
    if size > MAX_FILE_BYTES {
        return Err(io::Error::new(ErrorKind::FileTooLarge, format!("larger than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(())
}

/// The bytes of a regular file within the size limit.
pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, metadata) = open(path, OpenOptions::new().read(true))?;
    check_size(metadata.len())?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

/// The first `length` bytes of a regular file.
pub(crate) fn read_start(path: &Path, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length);
    open(path, OpenOptions::new().read(true))?.0.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The text of a small regular file.
pub(crate) fn read_text(path: &Path) -> Option<String> {
    String::from_utf8(read(path).ok()?).ok()
}

/// Whether the way from `root` to `path` stays inside `root` and crosses no symlink.
pub(crate) fn is_beneath(root: &Path, path: &str) -> bool {
    let path = Path::new(path);
    path.components().all(|part| matches!(part, Component::Normal(_)))
        && path.ancestors().skip(1).all(|folder| folder.as_os_str().is_empty() || is_folder(&root.join(folder)))
}

/// Reads a file whose path did not come from listing `root`.
pub(crate) fn read_beneath(root: &Path, path: &str) -> Option<Vec<u8>> {
    is_beneath(root, path).then(|| read(&root.join(path)).ok())?
}

/// Maps a file of the store.
pub(crate) fn map(path: &Path) -> io::Result<(Bytes, Metadata)> {
    let (file, metadata) = open(path, OpenOptions::new().read(true))?;
    #[expect(unsafe_code)]
    // SAFETY: a store's files are complete before they get their names, and are replaced, never written again.
    let map = unsafe { memmap2::Mmap::map(&file) }?;
    Ok((Bytes::from_owner(map), metadata))
}

/// Whether `path` is a folder, and not a symlink to one.
pub(crate) fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

/// Makes a folder unless there is one. A symlink does not count.
pub(crate) fn make_folder(path: &Path) -> io::Result<()> {
    fs::create_dir(path).or_else(|error| if is_folder(path) { Ok(()) } else { Err(error) })
}

/// The names in a folder that are text; none if it cannot be read.
pub(crate) fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    fs::read_dir(folder).into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok())
}

pub(crate) fn is_writable(folder: &Path) -> bool {
    #[cfg(unix)]
    return rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok();
    #[cfg(not(unix))]
    return draft(folder).is_ok();
}

/// A new file in `folder` that vanishes unless it is given a name.
pub(crate) fn draft(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(DRAFT_PREFIX).suffix(SUFFIX).make_in(folder, |path| File::create_new(path))
}

/// Gives `folder` a file `name` with this content, in one step.
pub(crate) fn replace(folder: &Path, name: &str, content: &[u8]) -> io::Result<()> {
    let mut draft = draft(folder)?;
    draft.write_all(content)?;
    draft.persist(folder.join(name))?;
    Ok(())
}

/// Makes the names in `folder` outlast a power cut, where the system offers that.
pub(crate) fn sync_folder(folder: &Path) {
    _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// An OS lock on a file. It ends with this value, or with the process.
pub(crate) struct Lock(File);

impl Lock {
    /// Waits until no exclusive lock is held.
    pub fn shared(path: &Path, control: &Control) -> Result<Self, Error> {
        Self::wait(path, File::try_lock_shared, control)
    }

    /// Waits until no lock is held.
    pub fn exclusive(path: &Path, control: &Control) -> Result<Self, Error> {
        Self::wait(path, File::try_lock, control)
    }

    /// An exclusive lock, if it can be had at once.
    pub fn if_free(path: &Path) -> Option<Self> {
        touch(path).ok().filter(|file| file.try_lock().is_ok()).map(Self)
    }

    // A blocking call could not be cancelled.
    fn wait(path: &Path, attempt: fn(&File) -> Result<(), TryLockError>, control: &Control) -> Result<Self, Error> {
        let opened = open(path, OpenOptions::new().read(true).write(true).create(true).truncate(false));
        let (file, _) = opened.map_err(Error::io("lock", path))?;
        loop {
            match attempt(&file) {
                Ok(()) => return Ok(Self(file)),
                Err(TryLockError::WouldBlock) => control.check()?,
                Err(TryLockError::Error(cause)) => return Err(Error::io("lock", path)(cause)),
            }
            thread::sleep(Duration::from_millis(2));
        }
    }
}

impl Drop for Lock {
    // Closing is not enough while a child that another thread is starting holds a copy of the descriptor.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}
