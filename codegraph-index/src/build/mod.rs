//! Brings a snapshot up to date with a set of changed files. It knows nothing of folders, branches or git.

mod files;
mod impact;
mod pipeline;
mod reading;
mod renames;
mod rereading;
mod spool;
mod tables;

use std::collections::BTreeMap;

use codegraph_core::Graph;
use pipeline::{Halt, Pipeline};
use reading::Reader;
pub use rereading::FileUses;
pub use tables::Tables;
use tables::{Known, Record};

pub use crate::inputs::{Changes, FactCache, FactsKey, MAX_FILE_BYTES, Sources, Touched};
use crate::{Cancelled, Control, languages::Language};

/// Differs between builds of this crate that could extract, link or lay out [`Tables`] differently.
pub const ANALYSIS_VERSION: u64 = match u64::from_str_radix(env!("ANALYSIS_VERSION"), 10) {
    Ok(version) => version,
    Err(_) => panic!("the build script gives a number"),
};

/// Extraction and linking recurse up to their depth limits. Only the pages that are reached take memory.
const STACK_BYTES: usize = 256 << 20;

fn deep_threads() -> std::io::Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().map_err(std::io::Error::other)
}

/// A graph with what it takes to update it. Each of its two layers is stored with its tables.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    /// What queries read.
    pub graph: Graph,
    /// The tables of `graph.base()`.
    pub base_tables: Tables,
    /// The tables of `graph.delta()`.
    pub delta_tables: Tables,
}

impl Snapshot {
    /// The facts that updating this snapshot may read.
    pub fn facts_in_use(&self) -> impl Iterator<Item = FactsKey> {
        self.known().map(|known| known.record).filter(Record::has_facts).map(|record| record.facts)
    }

    /// Its files, by path.
    fn known(&self) -> impl Iterator<Item = Known<'_>> {
        let (mut base, mut delta) = (self.base_tables.records(), self.delta_tables.records().peekable());
        self.graph.files().filter_map(move |file| {
            let (path, language) = (file.path(), Language::named(file.language()));
            let replaced = delta.next_if(|record| record.path == path);
            let record = replaced.or_else(|| base.find(|record| record.path == path))?;
            Some(Known { record, language, in_delta: replaced.is_some() })
        })
    }
}

/// Which parts of the previous snapshot a build replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewritten {
    /// No file had changed.
    Nothing,
    /// The base is the previous one.
    Delta,
    /// Both layers are new.
    Base,
}

/// The outcome of [`build`].
#[derive(Debug)]
pub struct Built {
    /// The snapshot of the tree as it was read.
    pub snapshot: Snapshot,
    /// What has to be stored.
    pub rewritten: Rewritten,
    /// The files that are new, gone or different, sorted.
    pub changed: Vec<String>,
    /// Pairs of a path that is gone and the new one with the same or nearly the same content, sorted.
    pub renamed: Vec<(String, String)>,
    /// How many files had to be parsed.
    pub parsed: usize,
    /// How many files had to be linked.
    pub linked: usize,
}

impl Built {
    pub(crate) fn unchanged(previous: &Snapshot) -> Self {
        let (snapshot, rewritten) = (previous.clone(), Rewritten::Nothing);
        Self { snapshot, rewritten, changed: Vec::new(), renamed: Vec::new(), parsed: 0, linked: 0 }
    }
}

/// Why a build gave no snapshot. A bad source file is never a reason.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    /// The caller asked it to stop.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    /// The fact cache could not be written.
    #[error(transparent)]
    Cache(#[from] std::io::Error),
}

/// Applies `changes` to `previous`. The graph is the one that a build from nothing would give.
pub fn build(
    previous: Option<&Snapshot>,
    changes: &Changes,
    sources: &dyn Sources,
    cache: &dyn FactCache,
    control: &Control,
) -> Result<Built, BuildError> {
    let (empty, reader) = (Snapshot::default(), Reader { sources, cache });
    let threads = deep_threads()?;
    threads.install(|| {
        let previous = previous.unwrap_or(&empty);
        match Pipeline::new(previous, reader, control).run(changes) {
            Ok(built) => return Ok(built),
            Err(Halt::Failed(error)) => return Err(error),
            Err(Halt::LostFacts) => {}
        }
        // Facts that the snapshot relies on are gone from the cache, so every file is read again.
        let mut sizes: BTreeMap<&str, u64> = previous.graph.files().map(|file| (file.path(), 0)).collect();
        changes.removed.iter().for_each(|path| _ = sizes.remove(path.as_str()));
        sizes.extend(changes.touched.iter().map(|file| (file.path.as_str(), file.size)));
        let all = Changes {
            touched: sizes.into_iter().map(|(path, size)| Touched { path: path.into(), size }).collect(),
            removed: Vec::new(),
        };
        let mut built = Pipeline::new(&empty, reader, control).run(&all).map_err(|halt| match halt {
            Halt::Failed(error) => error,
            Halt::LostFacts => std::io::Error::other("facts went missing").into(),
        })?;
        let content = |graph: &Graph, path: &str| graph.file(path).map(|file| file.content());
        built.changed.extend(changes.removed.iter().cloned());
        built.changed.retain(|path| content(&previous.graph, path) != content(&built.snapshot.graph, path));
        built.changed.sort_unstable();
        Ok(Built { rewritten: Rewritten::Base, ..built })
    })
}
