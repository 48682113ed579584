//! What git knows of a project's files: which change together, how often, and who wrote them.

mod owners;
mod summary;

use std::{collections::BTreeMap, path::PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use summary::Summary;
pub use summary::{SWEEPING_FILES, TrackedFile};

use crate::{
    Control, Error, disk,
    git::{self, Repository, Touch},
    store::Store,
};

const NOTE: &str = "history.cgraph";
/// How many commits one run of git reads. Runs go in parallel, and cancelling takes effect between them.
const BATCH: usize = 2000;
/// How many commits of other branches, or from before a rebase, the log may hold before they are dropped.
const SPARE_COMMITS: usize = 20_000;

/// What each commit changed, by its id. That never changes, so it outlasts a rebase or a switch of branch.
type Log = BTreeMap<String, Vec<Touch>>;

/// The history that leads to one commit.
pub struct History {
    root: PathBuf,
    repository: Repository,
    store: Store,
    summary: Summary,
}

impl History {
    /// Reads from git only the commits that the store has not seen.
    pub(crate) fn read(
        root: PathBuf,
        repository: Repository,
        store: Store,
        tip: &str,
        control: &Control,
    ) -> Result<Self, Error> {
        let (note, shallow) = (store.note(NOTE), repository.shallow_commits());
        let stored = note.as_ref().and_then(|note| note.answer::<Summary>()).filter(|stored| stored.shallow == shallow);
        let summary = match stored {
            Some(stored) if stored.tip == tip => stored,
            stored => {
                let known = stored.filter(|stored| !stored.is_partial).and_then(|_| note?.upkeep());
                let mut log: Log = known.unwrap_or_default();
                let mut commits = repository.commits(tip)?;
                // To git, the oldest commit of a shallow clone adds every file.
                commits.retain(|commit| !shallow.contains(commit));
                let is_partial = extend(&mut log, &repository, &commits, control)?;
                let touches = commits.iter().filter_map(|commit| Some(&log.get(commit)?[..]));
                let summary =
                    Summary { tip: tip.into(), shallow, is_partial, ..Summary::of(repository.tree(tip)?, touches) };
                if log.len() > commits.len() + SPARE_COMMITS {
                    let wanted = FxHashSet::from_iter(&commits);
                    log.retain(|commit, _| wanted.contains(commit));
                }
                store.write_note(NOTE, &summary, &log);
                summary
            }
        };
        Ok(Self { root, repository, store, summary })
    }

    /// The commit that it leads to.
    pub fn tip(&self) -> &str {
        &self.summary.tip
    }

    /// Whether the clone lacks older commits.
    pub fn is_shallow(&self) -> bool {
        !self.summary.shallow.is_empty()
    }

    /// Whether the clone lacks the content of older files, so that a rename with edits was not seen.
    pub fn is_partial(&self) -> bool {
        self.summary.is_partial
    }

    /// The files of the last commit, by path.
    pub fn files(&self) -> &[TrackedFile] {
        &self.summary.files
    }

    /// The file of the last commit at `path`.
    pub fn file(&self, path: &str) -> Option<&TrackedFile> {
        self.files().binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|found| &self.files()[found])
    }

    /// The paths that differ between the last commit and the one with the id `commit`.
    pub fn changed_since(&self, commit: &str) -> Result<Vec<String>, Error> {
        self.repository.differing(checked(commit)?, self.tip())
    }

    /// Whether the working tree holds `path` exactly as the last commit does.
    pub fn is_unedited(&self, path: &str) -> bool {
        let bytes = disk::read_beneath(&self.root, path);
        self.file(path).zip(bytes).is_some_and(|(file, bytes)| git::is_blob(&bytes, &file.object))
    }

    /// How many commits changed a file that is `chosen`, and how many of them changed each other file, most first.
    /// Sweeping commits do not count.
    pub fn partners(&self, chosen: impl Fn(&str) -> bool) -> (u32, Vec<(&TrackedFile, u32)>) {
        let chosen = Vec::from_iter(self.files().iter().map(|file| chosen(&file.path)));
        let (mut commits, mut counts) = (0, vec![0; chosen.len()]);
        for files in self.summary.commits.iter().filter(|files| files.iter().any(|&file| chosen[file as usize])) {
            commits += 1;
            files.iter().filter(|&&file| !chosen[file as usize]).for_each(|&file| counts[file as usize] += 1);
        }
        let mut partners = Vec::from_iter(self.files().iter().zip(counts).filter(|&(_, count)| count > 0));
        partners.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        (commits, partners)
    }

    /// How many commits the most often co-changed pair of files shares.
    pub fn strongest_pair(&self) -> u32 {
        self.summary.strongest_pair
    }
}

/// A label from elsewhere can claim any text as its commit, and git must not take that for an option.
pub(crate) fn checked(commit: &str) -> Result<&str, Error> {
    git::is_object_id(commit).then_some(commit).ok_or(Error::NoCommit)
}

/// Adds the `commits` that `log` lacks, and says whether the clone lacked content to tell renames by.
fn extend(log: &mut Log, repository: &Repository, commits: &[String], control: &Control) -> Result<bool, Error> {
    let missing = Vec::from_iter(commits.iter().map(String::as_str).filter(|&commit| !log.contains_key(commit)));
    let read = |exact_renames| {
        let batches = missing.par_chunks(BATCH).map(|batch| {
            control.check()?;
            repository.touches(batch, exact_renames)
        });
        batches.collect::<Result<Vec<_>, Error>>()
    };
    let (batches, is_partial) = match read(false) {
        Err(Error::Git { .. }) => (read(true)?, true),
        whole => (whole?, false),
    };
    log.extend(batches.into_iter().flatten());
    Ok(is_partial)
}
