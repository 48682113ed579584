//! Brings a snapshot up to date with a set of changed files. It knows nothing of folders, branches or git.

mod inputs;

use bincode::{BorrowDecode, Encode};
use codegraph_core::{Coverage, Graph, Label, Layer, NodeData, NodeKey, Segment};
pub use inputs::{Changes, FactCache, FactsKey, MAX_FILE_BYTES, Sources, Touched, content_hash, decode_text};

use crate::{Cancelled, Control, Phase, languages};

/// Differs between builds of this crate that could extract, link or lay out [`Tables`] differently.
pub const ANALYSIS_VERSION: u64 = 0;

/// What the next build needs to know of a layer's files. Queries never read it.
#[derive(Clone, Debug, Default, Encode, BorrowDecode)]
#[bincode(decode_context = "bytes::Bytes")]
pub struct Tables {}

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
        std::iter::empty()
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
    let (mut segments, mut changed) = (Vec::new(), changes.removed.clone());
    for (done, file) in changes.touched.iter().enumerate() {
        control.check()?;
        control.report(Phase::Extract, done, changes.touched.len());
        let bytes = sources.read(&file.path);
        let content = bytes.as_deref().map(content_hash).unwrap_or_default();
        if previous.and_then(|old| old.graph.file(&file.path)).is_some_and(|old| old.content() == content) {
            continue;
        }
        let mut segment = Segment::new(&file.path, languages::name_of(&file.path).unwrap_or_default(), content);
        match bytes {
            Ok(_) => _ = segment.add_node(NodeData::new(NodeKey::of_file(&file.path), Label::File, &file.path, 1)),
            Err(error) => segment.set_problem(Coverage::Skipped, &error.to_string()),
        }
        segments.push(segment);
        changed.push(file.path.clone());
    }
    cache.flush()?;
    changed.sort();
    let (parsed, removed) = (segments.len(), Vec::from_iter(changes.removed.iter().map(String::as_str)));
    let (graph, rewritten) = match previous {
        Some(old) if changed.is_empty() => {
            (Graph::new(old.graph.base().clone(), Layer::clone(old.graph.delta())), Rewritten::Nothing)
        }
        Some(old) => (old.graph.updated(segments, &removed), Rewritten::Delta),
        None => (Graph::from_segments(segments), Rewritten::Base),
    };
    Ok(Built {
        snapshot: Snapshot { graph, ..Snapshot::default() },
        rewritten,
        changed,
        renamed: Vec::new(),
        parsed,
        linked: parsed,
    })
}
