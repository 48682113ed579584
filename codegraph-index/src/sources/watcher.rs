//! Spares a server the sweep, through inotify.
//!
//! The kernel queues an event before the call that caused it returns. So reading the queue to its end shows every
//! change that was made before the question, with no thread and no waiting.

use std::{
    mem::MaybeUninit,
    os::fd::OwnedFd,
    path::Path,
    time::{Duration, Instant},
};

use rustc_hash::{FxHashMap, FxHashSet};
use rustix::{
    fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags},
    io::Errno,
};

use super::{
    WorkingTree,
    listing::{Entry, Kind, Listing},
    rules,
};
use crate::{languages, stamp};

/// A write through a hard link in another folder raises no event here. A sweep this often bounds the harm.
const SWEEP_EVERY: Duration = Duration::from_secs(30);

/// File systems that no other machine writes to: ext2 to ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS, F2FS, bcachefs.
const LOCAL: [u32; 8] =
    [0xef53, 0x5846_5342, 0x9123_683e, 0x0102_1994, 0x794c_7630, 0x2fc1_2fc1, 0xf2f5_2010, 0xca45_1a4e];

pub(crate) struct Watcher {
    queue: OwnedFd,
    folders: FxHashMap<i32, String>,
    /// The folders with events since the covered listing was made.
    stale: FxHashSet<String>,
    covered: Option<Covered>,
}

/// A listing whose every folder has been watched since it was checked.
struct Covered {
    listing: Listing,
    /// Its entries that no watch sees.
    outer_rules: Vec<usize>,
    root_inode: Option<u64>,
    swept: Instant,
}

impl Watcher {
    pub fn new() -> Option<Self> {
        let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok()?;
        Some(Self { queue, folders: FxHashMap::default(), stale: FxHashSet::default(), covered: None })
    }

    /// What [`WorkingTree::sweep`] would find, or more. `None` means that this tree cannot be watched.
    pub fn stale_folders(&mut self, tree: &WorkingTree<'_>, listing: &Listing) -> Option<Vec<String>> {
        self.read_events()?;
        let root_inode = tree.root.metadata().ok().as_ref().map(stamp::inode);
        let covered = self.covered.as_ref().filter(|covered| {
            covered.listing.is(listing) && covered.root_inode == root_inode && covered.swept.elapsed() < SWEEP_EVERY
        });
        if let Some(covered) = covered {
            let outer = covered.outer_rules.iter().flat_map(|&index| listing.entries(index..index + 1));
            self.stale.extend(tree.stale_among(outer));
        } else {
            self.watch(tree.root, listing)?;
            self.stale = tree.sweep(listing).into_iter().collect();
            let outer_rules = outer_rules(listing);
            self.covered = Some(Covered { listing: listing.clone(), outer_rules, root_inode, swept: Instant::now() });
        }
        Some(self.stale.iter().cloned().collect())
    }

    /// Notes that `new` was made from `old` and the stale folders that were last reported for it.
    pub fn advance(&mut self, old: &Listing, new: &Listing) {
        fn folders(listing: &Listing) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
            listing.iter().filter(Entry::is_folder).map(|folder| folder.path)
        }
        let covered = self.covered.take().filter(|covered| covered.listing.is(old) && folders(old).eq(folders(new)));
        self.covered =
            covered.map(|covered| Covered { listing: new.clone(), outer_rules: outer_rules(new), ..covered });
        self.stale.clear();
    }

    fn read_events(&mut self) -> Option<()> {
        let mut buffer = [MaybeUninit::uninit(); 8192];
        let mut events = inotify::Reader::new(&self.queue, &mut buffer);
        loop {
            let event = match events.next() {
                Ok(event) => event,
                Err(Errno::AGAIN) => return Some(()),
                Err(Errno::INTR) => continue,
                Err(_) => return None,
            };
            let (flags, folder) = (event.events(), self.folders.get(&event.wd()));
            // Folders came, went or moved, or events were lost: the watches are set up again.
            if flags.contains(ReadFlags::QUEUE_OVERFLOW)
                || folder.is_some() && flags.intersects(ReadFlags::ISDIR | ReadFlags::IGNORED)
            {
                self.covered = None;
            } else if let (Some(folder), Some(name)) = (folder, event.file_name()) {
                let name = name.to_string_lossy();
                if rules::is_rule(&name)
                    || languages::may_be_script(&name)
                    || languages::is_input(&[folder.as_str(), &name].concat())
                {
                    self.stale.insert(folder.clone());
                }
            }
        }
    }

    fn watch(&mut self, root: &Path, listing: &Listing) -> Option<()> {
        let names = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
        let contents = WatchFlags::MODIFY | WatchFlags::ATTRIB | WatchFlags::CLOSE_WRITE;
        let flags = names | contents | WatchFlags::ONLYDIR | WatchFlags::DONT_FOLLOW;
        let earlier = std::mem::take(&mut self.folders);
        for folder in listing.iter().filter(Entry::is_folder) {
            let place = root.join(folder.path.trim_end_matches('/'));
            match inotify::add_watch(&self.queue, &place, flags) {
                Ok(watch) => {
                    let is_local = earlier.contains_key(&watch)
                        || rustix::fs::statfs(&place).is_ok_and(|about| LOCAL.contains(&(about.f_type as u32)));
                    // A folder that is mounted twice has one watch for both of its paths.
                    if !is_local || self.folders.insert(watch, folder.path.into()).is_some() {
                        return None;
                    }
                }
                // Its parent's watch sees it come back.
                Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS | Errno::NAMETOOLONG) => {}
                Err(_) => return None,
            }
        }
        for watch in earlier.into_keys().filter(|watch| !self.folders.contains_key(watch)) {
            _ = inotify::remove_watch(&self.queue, watch);
        }
        Some(())
    }
}

fn outer_rules(listing: &Listing) -> Vec<usize> {
    listing.iter().enumerate().filter(|(_, entry)| entry.kind == Kind::OuterRules).map(|(index, _)| index).collect()
}
