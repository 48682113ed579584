//! A project with a home folder of its own.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::Arc,
    thread,
    time::{Duration, SystemTime},
};

use codegraph_index::{Control, IndexOptions, IndexReport, UserFolders, View, Workspace};
use tempfile::TempDir;

#[derive(Clone)]
pub struct Scratch {
    _folder: Arc<TempDir>,
    /// Holds the project and the home folder.
    pub outside: PathBuf,
    pub root: PathBuf,
    pub user: UserFolders,
}

impl Scratch {
    /// A folder named `shop` with these files, each with a text of its own.
    pub fn with(paths: &[&str]) -> Self {
        let folder = Arc::new(tempfile::tempdir().unwrap());
        let outside = dunce::canonicalize(folder.path()).unwrap();
        let user = UserFolders::under(outside.join("home"));
        fs::create_dir(outside.join("home")).unwrap();
        Self { _folder: folder, root: outside.clone(), outside, user }.beside("shop", paths)
    }

    /// As [`Self::with`], committed on the branch `main`.
    pub fn committed(paths: &[&str]) -> Self {
        Self::with(paths).in_git()
    }

    /// Another folder of the same user.
    pub fn beside(&self, name: &str, paths: &[&str]) -> Self {
        let other = Self { root: self.outside.join(name), ..self.clone() };
        fs::create_dir_all(&other.root).unwrap();
        paths.iter().for_each(|path| other.add(path));
        other
    }

    pub fn in_git(self) -> Self {
        self.git("init -b main");
        self.commit();
        self
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub fn url(&self) -> String {
        format!("file://{}", self.root.display())
    }

    pub fn add(&self, path: &str) {
        self.write(path, format!("origin = {path:?}\n"));
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub fn remove(&self, path: &str) {
        fs::remove_file(self.path(path)).or_else(|_| fs::remove_dir_all(self.path(path))).unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// Runs git with the words of `line`.
    pub fn git(&self, line: &str) -> String {
        let mut git = Command::new("git");
        git.current_dir(&self.root).env("GIT_CONFIG_GLOBAL", self.outside.join("none")).env("GIT_CONFIG_NOSYSTEM", "1");
        git.args("-c user.name=test -c user.email=test@example.invalid -c protocol.file.allow=always".split(' '));
        let output = git.args(line.split(' ')).output().unwrap();
        assert!(output.status.success(), "git {line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim_end().into()
    }

    pub fn commit(&self) {
        self.git("add -A");
        self.git("commit --allow-empty -m Change");
    }

    /// Commits these files on a new branch, and comes back.
    pub fn branch_with(&self, branch: &str, paths: &[&str]) {
        self.git(&format!("checkout -b {branch}"));
        paths.iter().for_each(|path| self.write(path, format!("origin = '{path} on {branch}'\n")));
        self.commit();
        self.git("checkout -");
    }

    /// A workspace with nothing in memory, as a new process has.
    pub fn open(&self) -> Workspace {
        self.user.open(&self.root).unwrap()
    }

    pub fn index(&self) -> IndexReport {
        self.index_with(IndexOptions::default())
    }

    pub fn index_as(&self, branch: &str) -> IndexReport {
        self.index_with(IndexOptions { branch: Some(branch.into()), ..IndexOptions::default() })
    }

    pub fn index_ignoring(&self, patterns: &[&str]) -> IndexReport {
        let ignore = Some(patterns.iter().map(|&pattern| pattern.into()).collect());
        self.index_with(IndexOptions { ignore, ..IndexOptions::default() })
    }

    pub fn index_with(&self, options: IndexOptions) -> IndexReport {
        self.open().index(&options, &Control::default()).unwrap()
    }

    pub fn view(&self) -> Arc<View> {
        current(&self.open())
    }

    pub fn view_of(&self, branch: &str) -> Arc<View> {
        self.open().view(Some(branch), &Control::default()).unwrap()
    }

    pub fn refusal_of(&self, branch: Option<&str>) -> String {
        self.open().view(branch, &Control::default()).unwrap_err().to_string()
    }

    pub fn files(&self) -> Vec<String> {
        files(&self.view())
    }

    pub fn stored_branches(&self) -> Vec<String> {
        self.open().graphs().unwrap().into_iter().map(|graph| graph.branch).collect()
    }

    /// The one file in `folder` whose name starts with `prefix`.
    pub fn stored_file(&self, folder: &str, prefix: &str) -> PathBuf {
        let mut found = Vec::from_iter(files_under(&self.path(".codegraph").join(folder)).into_keys());
        found.retain(|path| path.file_name().unwrap().to_string_lossy().starts_with(prefix));
        assert_eq!(found.len(), 1, "{found:?}");
        found.remove(0)
    }

    pub fn copy_to(&self, name: &str) -> Self {
        let copy = self.beside(name, &[]);
        for path in files_under(&self.root).into_keys() {
            copy.write(path.strip_prefix(&self.root).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
        }
        copy
    }
}

pub fn current(workspace: &Workspace) -> Arc<View> {
    workspace.view(None, &Control::default()).unwrap()
}

pub fn files(view: &View) -> Vec<String> {
    view.graph().files().map(|file| file.path().into()).collect()
}

/// The text that the graph has for `path`.
pub fn text(view: &View, path: &str) -> Option<String> {
    view.source(view.graph().file(path).unwrap()).map(|text| text.to_string())
}

/// Every file under `folder`, with the time of its last write.
pub fn files_under(folder: &Path) -> BTreeMap<PathBuf, SystemTime> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten();
    let files = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.map(|file| (file.path().into(), file.metadata().unwrap().modified().unwrap())).collect()
}

/// Lets the file system's clock advance, so that what was written is trusted by its stamp and not read again.
pub fn settle() {
    thread::sleep(Duration::from_millis(25));
}

pub fn age(path: &Path, days: u64) {
    let then = SystemTime::now() - Duration::from_secs(days * 24 * 60 * 60);
    fs::File::options().write(true).open(path).unwrap().set_modified(then).unwrap();
}
