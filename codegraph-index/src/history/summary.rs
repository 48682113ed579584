//! A log reduced to what queries need, with every file under its latest name.

use bincode::{Decode, Encode};
use rustc_hash::FxHashMap;

use crate::git::{Touch, TreeEntry};

/// A commit that changes more files than this says nothing of which belong together.
pub const SWEEPING_FILES: usize = 50;

/// A file of a history's last commit.
#[derive(Clone, Debug, Encode, Decode)]
pub struct TrackedFile {
    /// Its path.
    pub path: String,
    /// How many commits changed it, under any of its names. Merges and sweeping commits do not count.
    pub commits: u32,
    pub(super) object: String,
}

#[derive(Default, Encode, Decode)]
pub(super) struct Summary {
    pub tip: String,
    pub shallow: String,
    pub is_partial: bool,
    pub files: Vec<TrackedFile>,
    /// For each commit that counts, the positions of its files.
    pub commits: Vec<Vec<u32>>,
    pub strongest_pair: u32,
}

impl Summary {
    /// `log` has parents before their children.
    pub fn of<'a>(mut tree: Vec<TreeEntry>, log: impl Iterator<Item = &'a [Touch]>) -> Self {
        let mut names = Names::default();
        let mut commits = Vec::from_iter(log.map(|touches| Vec::from_iter(touches.iter().map(|t| names.follow(t)))));
        commits.retain(|files| files.len() <= SWEEPING_FILES);

        tree.retain(|entry| !entry.is_submodule);
        tree.sort_by(|left, right| left.path.cmp(&right.path));
        let mut positions = vec![None; names.latest.len()];
        for (entry, position) in tree.iter().zip(0u32..) {
            // A merge can keep a file under both its old name and its new one.
            if let Some(&file) = names.files.get(entry.path.as_str())
                && (positions[file].is_none() || names.latest[file] == entry.path)
            {
                positions[file] = Some(position);
            }
        }
        let tracked = |entry: TreeEntry| TrackedFile { path: entry.path, object: entry.object, commits: 0 };
        let mut summary = Self { files: tree.into_iter().map(tracked).collect(), ..Self::default() };
        let mut pairs = FxHashMap::<_, u32>::default();
        for files in commits {
            let mut files = Vec::from_iter(files.into_iter().filter_map(|file| positions[file]));
            files.sort_unstable();
            files.dedup();
            for (before, &file) in files.iter().enumerate() {
                summary.files[file as usize].commits += 1;
                files[..before].iter().for_each(|&other| *pairs.entry((other, file)).or_default() += 1);
            }
            summary.commits.extend((!files.is_empty()).then_some(files));
        }
        Self { strongest_pair: pairs.into_values().max().unwrap_or(0), ..summary }
    }
}

/// Numbers files so that one keeps its number when it is renamed.
#[derive(Default)]
struct Names<'a> {
    /// An old name stays, since a parallel branch may still edit the file under it.
    files: FxHashMap<&'a str, usize>,
    latest: Vec<&'a str>,
}

impl<'a> Names<'a> {
    fn follow(&mut self, touch: &'a Touch) -> usize {
        match touch {
            Touch::Changed(path) => self.number(path),
            Touch::Added(path) => {
                if self.files.get(path.as_str()).is_some_and(|&file| self.latest[file] != path) {
                    self.files.remove(path.as_str());
                }
                self.number(path)
            }
            Touch::Renamed { from, to } => {
                let file = self.number(from);
                self.latest[file] = to;
                self.files.insert(to, file);
                file
            }
        }
    }

    fn number(&mut self, path: &'a str) -> usize {
        *self.files.entry(path).or_insert_with(|| {
            self.latest.push(path);
            self.latest.len() - 1
        })
    }
}
