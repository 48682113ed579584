//! A project's folder with its graphs.

mod reports;

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use bytes::Bytes;
use codegraph_core::{File, Graph};
pub use reports::{GcOptions, GcReport, IndexOptions, IndexReport, StoredGraph};
use rustc_hash::FxHashMap;

use crate::{
    Control, Error,
    build::{self, BuildError, Changes, FactCache, FactsKey, Sources, Touched},
    languages,
};

/// What was read to make a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The files on disk.
    WorkingTree,
    /// A tree that git holds.
    GitRef,
    /// The files on disk when they were stored under a name.
    Label,
}

/// One branch's graph at one moment.
#[derive(Debug)]
pub struct View {
    graph: Graph,
    branch: String,
    root: PathBuf,
}

impl View {
    /// The graph.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Its branch or label.
    pub fn branch(&self) -> &str {
        &self.branch
    }

    /// What was read to make it.
    pub fn origin(&self) -> Origin {
        Origin::WorkingTree
    }

    /// The commit that was read.
    pub fn commit(&self) -> Option<String> {
        None
    }

    /// The text that was indexed, unless it is gone.
    pub fn source(&self, file: File<'_>) -> Option<Arc<str>> {
        let bytes = fs::read(self.root.join(file.path())).ok()?;
        (build::content_hash(&bytes) == file.content()).then(|| build::decode_text(&bytes).into())
    }
}

/// A project that this user has indexed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownProject {
    /// Its name.
    pub name: String,
    /// Its folder.
    pub root: PathBuf,
}

/// Every project that this user has indexed.
pub fn known_projects() -> Vec<KnownProject> {
    Vec::new()
}

/// Whether `text` is meant as a git URL.
pub fn is_url(text: &str) -> bool {
    text.contains("://")
}

/// A project's folder with its graphs.
pub struct Workspace {
    name: String,
    root: PathBuf,
    facts: Mutex<FxHashMap<FactsKey, Bytes>>,
}

impl Workspace {
    /// The project whose root is `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let root = path.as_ref().canonicalize().map_err(|_| Error::NoFolder(path.as_ref().into()))?;
        if !root.is_dir() {
            return Err(Error::NotAFolder(root));
        }
        Ok(Self { name: root.file_name().unwrap_or_default().to_string_lossy().into(), root, facts: Mutex::default() })
    }

    /// The nearest git root at or above `path`, else `path` itself.
    pub fn around(path: impl AsRef<Path>) -> Result<Self, Error> {
        let here = Self::open(path)?;
        Self::open(here.root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&here.root))
    }

    /// The project at this path.
    pub fn find(name_or_path: &str) -> Result<Self, Error> {
        Self::open(name_or_path)
    }

    /// The project at a git URL.
    pub fn from_url(url: &str) -> Result<Self, Error> {
        Err(Error::BadUrl { url: url.into(), reason: "only folders can be indexed" })
    }

    /// The project's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The project's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Says that the workspace will be asked many times.
    pub fn watch(&self) {}

    /// Indexes the working tree.
    pub fn index(&self, options: &IndexOptions, control: &Control) -> Result<IndexReport, Error> {
        let files = ignore::WalkBuilder::new(&self.root).require_git(false).build().filter_map(|entry| {
            let path = entry.ok()?.path().strip_prefix(&self.root).ok()?.to_str()?.to_owned();
            languages::is_input(&path).then_some(Touched { path, size: 0 })
        });
        let changes = Changes { touched: files.collect(), removed: Vec::new() };
        let built = build::build(None, &changes, self, self, control).map_err(|error| match error {
            BuildError::Cancelled(cancelled) => cancelled.into(),
            BuildError::Cache(cause) => Error::io("write", &self.root)(cause),
        })?;
        let branch = options.branch.clone().unwrap_or_else(|| "_default".into());
        let view = Arc::new(View { graph: built.snapshot.graph, branch, root: self.root.clone() });
        Ok(IndexReport {
            view,
            incremental: false,
            changed: built.changed,
            renamed: built.renamed,
            parsed: built.parsed,
        })
    }

    /// The graph of the files as they are now.
    pub fn view(&self, branch: Option<&str>, control: &Control) -> Result<Arc<View>, Error> {
        Ok(self.index(&IndexOptions { branch: branch.map(Into::into), ..IndexOptions::default() }, control)?.view)
    }

    /// The stored graphs.
    pub fn graphs(&self) -> Result<Vec<StoredGraph>, Error> {
        Ok(Vec::new())
    }

    /// Drops what is no longer needed.
    pub fn gc(&self, _options: &GcOptions) -> Result<GcReport, Error> {
        Ok(GcReport::default())
    }
}

impl Sources for Workspace {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        fs::read(self.root.join(path))
    }
}

impl FactCache for Workspace {
    fn get(&self, key: &FactsKey) -> Option<Bytes> {
        self.facts.lock().ok()?.get(key).cloned()
    }

    fn put(&self, key: FactsKey, facts: &[u8]) -> io::Result<()> {
        self.facts.lock().map_err(|_| io::ErrorKind::Other)?.insert(key, Bytes::copy_from_slice(facts));
        Ok(())
    }

    fn flush(&self) -> io::Result<()> {
        Ok(())
    }
}
