//! A project's surroundings as one call finds them: its repository, its branch and its stores.

use std::{env, path::Path};

use crate::{
    Error, Origin, StoredGraph, UserFolders, View,
    git::Repository,
    lsp::Servers,
    store::{Store, Stored, check_branch_name},
};

/// The branch outside git, and on a detached HEAD.
const DEFAULT_BRANCH: &str = "_default";

/// The graph that a call is about.
pub(super) struct Target {
    pub branch: String,
    pub origin: Origin,
    /// The commit of a ref, or the one checked out for a label that is being stored.
    pub commit: Option<String>,
}

/// Nothing here outlasts a call, since git or the user can change any of it under a running server.
pub(super) struct Checkout<'a> {
    pub root: &'a Path,
    pub user: &'a UserFolders,
    pub repository: Option<Repository>,
    /// The branch of the working tree.
    pub branch: String,
    pub store: Option<Store>,
}

impl<'a> Checkout<'a> {
    pub fn at(root: &'a Path, user: &'a UserFolders) -> Result<Self, Error> {
        if !root.is_dir() {
            return Err(Error::NoFolder(root.into()));
        }
        let repository = Repository::around(root);
        let branch = repository.as_ref().and_then(Repository::branch).filter(|name| check_branch_name(name).is_ok());
        let store = Store::find(root, repository.as_ref(), user);
        Ok(Self { root, user, repository, branch: branch.unwrap_or_else(|| DEFAULT_BRANCH.into()), store })
    }

    /// What a branch argument means.
    pub fn target(&self, name: Option<&str>) -> Result<Target, Error> {
        match name.filter(|&name| name != self.branch) {
            Some(name) => self.ref_or_label(name),
            None => Ok(Target { branch: self.branch.clone(), origin: Origin::WorkingTree, commit: None }),
        }
    }

    pub fn ref_or_label(&self, name: &str) -> Result<Target, Error> {
        check_branch_name(name)?;
        let is_stored_label =
            || self.store.as_ref().is_some_and(|store| store.branch(name).written(Origin::Label).is_some());
        let commit = match self.repository.as_ref().map_or(Ok(None), |repository| repository.commit_of(name)) {
            Ok(commit) => commit,
            Err(error) if matches!(error, Error::NoGit) || is_stored_label() => None,
            Err(error) => return Err(error),
        };
        Ok(Target {
            branch: name.into(),
            origin: if commit.is_some() { Origin::GitRef } else { Origin::Label },
            commit,
        })
    }

    pub fn unknown_branch(&self, name: &str) -> Error {
        let labels = self.graphs().into_iter().filter(|graph| graph.origin == Origin::Label).map(|graph| graph.branch);
        let branches = self.repository.iter().flat_map(|repository| repository.branches().unwrap_or_default());
        let mut known = vec![self.branch.clone()];
        known.extend(labels.chain(branches).filter(|name| *name != self.branch));
        Error::UnknownBranch { name: name.into(), known }
    }

    /// Refuses to make a project's first graph unasked, where that is unwanted.
    pub fn check_auto_index(&self) -> Result<(), Error> {
        if self.store.iter().flat_map(Store::branches).any(|folder| !folder.is_empty()) {
            return Ok(());
        }
        let setting = env::var("CODE_GRAPH_AUTO_INDEX").unwrap_or_default().to_lowercase();
        let reason = if matches!(setting.as_str(), "false" | "0" | "no" | "off") {
            "CODE_GRAPH_AUTO_INDEX turns automatic indexing off"
        } else if self.user.is_too_wide(self.root) {
            "a home folder or a whole disk is never indexed unasked"
        } else {
            return Ok(());
        };
        Err(Error::NotIndexed { root: self.root.into(), reason })
    }

    /// The language servers that may be asked about `target`.
    pub fn servers_for(&self, target: &Target) -> Result<Servers, Error> {
        if target.origin != Origin::WorkingTree {
            return Err(Error::NotWorkingTree(target.branch.clone()));
        }
        // A repository of the whole home folder is the user's own, and holds the user's programs.
        let top = self.repository.as_ref().map(Repository::top).filter(|top| !self.user.is_too_wide(top));
        Servers::load(self.user.servers_file().as_deref(), top.unwrap_or(self.root))
    }

    /// One graph for each branch, by name: the one that a query on that name would start from.
    pub fn graphs(&self) -> Vec<StoredGraph> {
        let mut graphs = Vec::from_iter(self.store.iter().flat_map(Store::branches).filter_map(|folder| {
            let stored = Origin::ALL.into_iter().filter_map(|origin| Stored::load(&folder, origin));
            let stored =
                stored.min_by_key(|stored| (stored.origin == Origin::WorkingTree) != (stored.branch == self.branch))?;
            let view = View::new(stored, self.root);
            let (nodes, edges) = (view.graph().node_count(), view.graph().edge_count());
            Some(StoredGraph { branch: view.branch().into(), origin: view.origin(), nodes, edges })
        }));
        graphs.sort_by(|left, right| left.branch.cmp(&right.branch));
        graphs
    }

    /// The project's store, made if need be.
    pub fn open_store(&self) -> Result<Store, Error> {
        self.store.clone().map_or_else(|| Store::open(self.root, self.repository.as_ref(), self.user), Ok)
    }

    /// The store that holds the facts of all checkouts of the repository. `own` is this checkout's.
    pub fn facts_store(&self, own: &Store) -> Result<Store, Error> {
        let Some(repository) = self.repository.as_ref().filter(|repository| repository.is_linked()) else {
            return Ok(own.clone());
        };
        match repository.in_main_checkout() {
            Some(main) => Store::open(&main, Repository::around(&main).as_ref(), self.user),
            None => {
                let inside = self.root.strip_prefix(repository.top()).unwrap_or(self.root);
                Store::in_cache(&repository.common_dir().join(inside), self.user)
            }
        }
    }

    /// The stores of the repository's other checkouts.
    pub fn sibling_stores(&self) -> Vec<Store> {
        let roots = self.repository.iter().flat_map(Repository::in_other_checkouts);
        roots.filter_map(|root| Store::find(&root, Repository::around(&root).as_ref(), self.user)).collect()
    }
}
