//! One graph with the source text behind it.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

use codegraph_core::{ContentHash, File, Graph};
use rustc_hash::FxHashMap;

use super::locked;
use crate::{
    Origin, disk,
    git::Repository,
    inputs::{Sources, content_hash, decode_text},
    lsp::{Indexed, LspLayer},
    sources::CommitTree,
    store::Stored,
};

/// How much source text a view keeps for later answers.
const MAX_KEPT_BYTES: usize = 32 << 20;

/// One branch's graph at one moment. It never changes.
#[derive(Debug)]
pub struct View {
    pub(super) stored: Stored,
    /// The stored graph under the answers of language servers, if there are any.
    amended: Option<Graph>,
    root: PathBuf,
    commit_tree: OnceLock<Option<CommitTree>>,
    texts: Mutex<Texts>,
    gaps: OnceLock<Option<String>>,
}

#[derive(Debug, Default)]
struct Texts {
    by_content: FxHashMap<ContentHash, Arc<str>>,
    bytes: usize,
}

impl View {
    pub(super) fn new(stored: Stored, root: &Path) -> Arc<Self> {
        let amended = (!stored.lsp.is_empty()).then(|| stored.snapshot.graph.amended(stored.lsp.amendments.clone()));
        Arc::new(Self {
            stored,
            amended,
            root: root.into(),
            commit_tree: OnceLock::new(),
            texts: Mutex::default(),
            gaps: OnceLock::new(),
        })
    }

    /// The graph.
    pub fn graph(&self) -> &Graph {
        self.amended.as_ref().unwrap_or(&self.stored.snapshot.graph)
    }

    /// The same view without what language servers answered, as suits a comparison with a ref or label.
    pub fn without_lsp(self: &Arc<Self>) -> Arc<Self> {
        if self.amended.is_none() {
            return self.clone();
        }
        let mut stored = self.stored.clone();
        stored.lsp = LspLayer::default();
        Self::new(stored, &self.root)
    }

    /// Whether both graphs have one base, and so differ only in their deltas.
    pub fn has_base_of(&self, other: &Self) -> bool {
        self.stored.has_base_of(&other.stored)
    }

    /// Its branch or label.
    pub fn branch(&self) -> &str {
        &self.stored.branch
    }

    /// What was read to make it.
    pub fn origin(&self) -> Origin {
        self.stored.origin
    }

    /// The commit of a ref, or the one that was checked out when a label was stored. For the working tree it is the
    /// one that is checked out now, which takes a run of git.
    pub fn commit(&self) -> Option<String> {
        match self.origin() {
            Origin::WorkingTree => Repository::around(&self.root)?.commit_of("HEAD").ok()?,
            Origin::GitRef | Origin::Label => self.stored.commit.clone(),
        }
    }

    /// The folders whose files are missing from the graph because they could not be listed. Each ends in `/`.
    pub fn unreadable_folders(&self) -> impl Iterator<Item = &str> {
        self.stored.listing.unreadable_folders()
    }

    /// What `describe` says of the files that the graph lacks. Every answer has it, so it is worked out once.
    pub fn gaps(&self, describe: impl FnOnce() -> Option<String>) -> Option<&str> {
        self.gaps.get_or_init(describe).as_deref()
    }

    /// The text that was indexed, unless it is gone.
    pub fn source(&self, file: File<'_>) -> Option<Arc<str>> {
        if let Some(text) = locked(&self.texts).by_content.get(&file.content()) {
            return Some(text.clone());
        }
        let bytes = self.read(file.path()).filter(|bytes| content_hash(bytes) == file.content())?;
        let text = Arc::<str>::from(decode_text(&bytes));
        // A label outlives its files, and what it shows must not depend on earlier questions.
        if self.origin() != Origin::Label {
            let mut texts = locked(&self.texts);
            if texts.bytes > MAX_KEPT_BYTES {
                *texts = Texts::default();
            }
            texts.bytes += text.len();
            texts.by_content.insert(file.content(), text.clone());
        }
        Some(text)
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        if self.origin() != Origin::GitRef {
            return disk::read_beneath(&self.root, path);
        }
        let open = || Some(CommitTree::new(&self.root, &Repository::around(&self.root)?, self.stored.listing.clone()));
        self.commit_tree.get_or_init(open).as_ref()?.read(path).ok()
    }
}

impl Indexed for View {
    fn graph(&self) -> &Graph {
        self.graph()
    }

    fn source(&self, file: File<'_>) -> Option<Arc<str>> {
        self.source(file)
    }
}
