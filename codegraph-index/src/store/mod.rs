//! Graphs and facts on disk, under `.codegraph/` or in the user's cache. `docs/storage.md` describes the layout.

mod branch;
mod facts;
mod frame;
mod graph;
mod names;
mod notes;

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

pub(crate) use branch::BranchFolder;
pub(crate) use facts::Packs;
pub use graph::Origin;
pub(crate) use graph::{Draft, Stored};
pub(crate) use names::check_branch_name;

use crate::{
    Control, Error, UserFolders,
    disk::{self, Lock, SUFFIX},
    git::Repository,
    stamp::Stamp,
};

const FOLDER: &str = ".codegraph";
/// Holds what belongs to no branch.
const SHARED: &str = ".cgraph";
/// In each of our folders. It is locked, and it marks the folder as ours.
const LOCK: &str = "lock.cgraph";
/// Says for which state of git's index none of our files was tracked.
const VETTED: &str = "vetted.cgraph";

/// The stored graphs of one project.
#[derive(Clone, Debug)]
pub(crate) struct Store {
    folder: PathBuf,
    /// Comes from the creation of the store itself. What was copied or planted here was not sealed with it.
    key: Stamp,
}

impl Store {
    /// Whether the project at `root` seems to have a store.
    pub fn is_present(root: &Path, user: &UserFolders) -> bool {
        [Ok(root.join(FOLDER)), user.store_of(root)]
            .iter()
            .flatten()
            .any(|folder| disk::is_folder(&folder.join(SHARED)))
    }

    /// The store of the project at `root`, if it has one that can be used.
    pub fn find(root: &Path, repository: Option<&Repository>, user: &UserFolders) -> Option<Self> {
        let inside = Self::at(root.join(FOLDER)).filter(|store| store.is_vetted(repository));
        inside.or_else(|| Self::at(user.store_of(root).ok()?))
    }

    /// The store of the project at `root`, made if need be.
    pub fn open(root: &Path, repository: Option<&Repository>, user: &UserFolders) -> Result<Self, Error> {
        if let Some(store) = Self::find(root, repository, user) {
            return Ok(store);
        }
        let index = index_stamp(repository);
        if !repository.is_some_and(tracks_our_files) {
            match Self::create(root.join(FOLDER)) {
                Ok(store) => {
                    store.note_vetted(index);
                    return Ok(store);
                }
                // That passes, and is no reason to settle elsewhere.
                Err(cause) if cause.kind() == io::ErrorKind::StorageFull => {
                    return Err(Error::io("write", root)(cause));
                }
                Err(_) => {}
            }
        }
        Self::in_cache(root, user)
    }

    /// The store that the user's cache holds for `path`, made if need be.
    pub fn in_cache(path: &Path, user: &UserFolders) -> Result<Self, Error> {
        let folder = user.store_of(path)?;
        fs::create_dir_all(&folder).and_then(|()| Self::create(folder.clone())).map_err(Error::io("create", &folder))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn shared_folder(&self) -> PathBuf {
        self.folder.join(SHARED)
    }

    /// Keeps garbage collection out while a graph is written.
    pub fn share_lock(&self, control: &Control) -> Result<Lock, Error> {
        // Whoever made the folder may have died before it was complete.
        make_ours(&self.shared_folder()).map_err(Error::io("write", &self.shared_folder()))?;
        Lock::shared(&self.lock_file(), control)
    }

    /// Writers share the lock on this file, and garbage collection takes it alone.
    pub fn lock_file(&self) -> PathBuf {
        self.shared_folder().join(LOCK)
    }

    /// The folder for `branch`, which may not exist yet.
    pub fn branch(&self, branch: &str) -> BranchFolder {
        let name = names::folder_name(branch);
        let (usual, aside) = (self.folder.join(&name), self.shared_folder().join(format!("branch-{name}")));
        // Another tool may have a file or folder of the same name. Ours gets its lock file before any other.
        let is_free = || match usual.symlink_metadata() {
            Ok(metadata) => metadata.is_dir() && disk::names_in(&usual).next().is_none(),
            Err(_) => true,
        };
        let is_usual = is_ours(&usual) || !is_ours(&aside) && (is_free() || is_ours(&usual));
        BranchFolder::new(if is_usual { usual } else { aside }, self.key)
    }

    /// The folders of all branches.
    pub fn branches(&self) -> Vec<BranchFolder> {
        let folders = [self.folder.clone(), self.shared_folder()].into_iter().flat_map(|parent| {
            disk::names_in(&parent).filter(|name| !name.starts_with('.')).map(move |name| parent.join(name))
        });
        folders.filter(|folder| is_ours(folder)).map(|folder| BranchFolder::new(folder, self.key)).collect()
    }

    pub fn packs(&self) -> Packs {
        Packs::new(self.shared_folder(), self.key)
    }

    fn at(folder: PathBuf) -> Option<Self> {
        let shared = folder.join(SHARED);
        let lock = shared.join(LOCK).symlink_metadata().ok().filter(fs::Metadata::is_file)?;
        let is_usable = |folder: &Path| disk::is_folder(folder) && disk::is_writable(folder);
        (is_usable(&folder) && is_usable(&shared)).then(|| Self { folder, key: Stamp::of_creation(&lock) })
    }

    fn create(folder: PathBuf) -> io::Result<Self> {
        disk::make_folder(&folder)?;
        make_ours(&folder.join(SHARED))?;
        Self::at(folder).ok_or(io::ErrorKind::PermissionDenied.into())
    }

    /// Whether git tracks none of our files. Git is asked only when its index has changed.
    fn is_vetted(&self, repository: Option<&Repository>) -> bool {
        let (Some(repository), index) = (repository, index_stamp(repository)) else { return true };
        if disk::read(&self.shared_folder().join(VETTED)).is_ok_and(|noted| noted == self.vetted_note(index)) {
            return true;
        }
        let is_clean = !tracks_our_files(repository);
        if is_clean {
            self.note_vetted(index);
        }
        is_clean
    }

    fn vetted_note(&self, index: Stamp) -> [u8; 8] {
        self.key.and(index).get().to_le_bytes()
    }

    fn note_vetted(&self, index: Stamp) {
        _ = disk::replace(&self.shared_folder(), VETTED, &self.vetted_note(index));
    }
}

fn index_stamp(repository: Option<&Repository>) -> Stamp {
    let metadata = repository.and_then(|repository| repository.index_file().metadata().ok());
    metadata.as_ref().map_or(Stamp::of_bytes(&[]), Stamp::exact)
}

fn tracks_our_files(repository: &Repository) -> bool {
    let tracked = repository.tracked(&format!(":(icase){FOLDER}")).unwrap_or_default();
    tracked.iter().map(|path| path.to_lowercase()).any(|path| path == FOLDER || path.contains(SUFFIX))
}

fn is_ours(folder: &Path) -> bool {
    folder.join(LOCK).symlink_metadata().is_ok_and(|lock| lock.is_file()) && disk::is_folder(folder)
}

/// Makes a folder that is marked as ours and that git ignores.
fn make_ours(folder: &Path) -> io::Result<()> {
    const IGNORE_ALL: &str = "*\n";
    disk::make_folder(folder)?;
    disk::touch(&folder.join(LOCK))?;
    let ignore_file = folder.join(".gitignore");
    if disk::read_text(&ignore_file).as_deref() == Some(IGNORE_ALL) {
        return Ok(());
    }
    // No lock is held yet, so a draft could be swept away as a dead writer's.
    _ = fs::remove_file(&ignore_file);
    match fs::File::create_new(&ignore_file) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        created => created?.write_all(IGNORE_ALL.as_bytes()),
    }
}

/// Removes those of our files in `folder` that `is_unwanted` picks by name, and returns how many bytes that freed.
fn remove_files(folder: &Path, is_unwanted: impl Fn(&str) -> bool) -> u64 {
    let files = disk::names_in(folder).filter(|name| name.ends_with(SUFFIX) && is_unwanted(name));
    let remove = |name| {
        let metadata = folder.join(&name).symlink_metadata().ok()?;
        fs::remove_file(folder.join(&name)).ok()?;
        // Branches share a base through hard links.
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::nlink(&metadata) > 1 {
            return None;
        }
        Some(metadata.len())
    };
    files.filter_map(remove).sum()
}

/// A number for a file's name. Later ones sort after earlier ones, and none can be foretold.
fn new_id() -> u128 {
    use std::hash::{BuildHasher, RandomState};
    let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    now << 64 | u128::from(RandomState::new().hash_one(now))
}
