//! Which files of a folder count as source.
//!
//! The user's patterns and `.cgraphignore` decide first. Then a tracked file counts. An untracked one counts unless
//! git ignores it, a name on its path starts with a dot, or it lies in a folder that a tool filled. The compilation
//! database at the root or in `build/` is nearly always ignored, and counts all the same.

use std::{
    path::{Path, PathBuf},
    sync::{Arc, LazyLock, OnceLock},
    time::SystemTime,
};

use ignore::{
    Match,
    gitignore::{Gitignore, GitignoreBuilder},
};

use crate::{Error, disk, git::Repository, inputs::decode_text, languages::COMPILATION_DATABASE, stamp::Stamp};

pub(super) const OWN_IGNORE_FILE: &str = ".cgraphignore";
const GIT_IGNORE_FILE: &str = ".gitignore";
/// Tools put these into the folders that they fill.
const MARKERS: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];
const RULE_FILES: [&str; 4] = [OWN_IGNORE_FILE, GIT_IGNORE_FILE, MARKERS[0], MARKERS[1]];

/// Whether an entry of this name changes what its folder contributes.
pub(super) fn is_rule(name: &str) -> bool {
    name == ".git" || RULE_FILES.contains(&name)
}

/// The ignore patterns that a user gave for one branch, a line each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Patterns(pub String);

impl Patterns {
    pub fn checked(patterns: &[String]) -> Result<Self, Error> {
        for pattern in patterns {
            let refused = |reason| Error::BadPattern { pattern: pattern.clone(), reason };
            if pattern.contains(['\n', '\r']) {
                return Err(refused("it holds a line break".into()));
            }
            GitignoreBuilder::new(".").add_line(None, pattern).map_err(|error| refused(error.to_string()))?;
        }
        // To git, `./bin` matches nothing.
        let anchored = patterns
            .iter()
            .map(|pattern| pattern.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(pattern));
        Ok(Self(Vec::from_iter(anchored).join("\n")))
    }

    pub(super) fn stamp(&self) -> Stamp {
        Stamp::of_bytes(self.0.as_bytes())
    }
}

/// One ignore file. It is read and compiled only if a name has to be judged.
struct IgnoreFile {
    matcher: LazyLock<Gitignore, Box<dyn FnOnce() -> Gitignore + Send>>,
    /// The length of the path of its folder, if that lies under the root.
    depth: usize,
    /// The way from its folder to the root, if it lies above.
    lead: String,
}

impl IgnoreFile {
    fn new(folder: &str, read: impl FnOnce() -> Option<Vec<u8>> + Send + 'static) -> Self {
        let compile = || {
            let mut builder = GitignoreBuilder::new(".");
            for line in decode_text(&read().unwrap_or_default()).lines() {
                // Git too passes over a line that it cannot read.
                _ = builder.add_line(None, line);
            }
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        };
        Self { matcher: LazyLock::new(Box::new(compile)), depth: folder.len(), lead: String::new() }
    }

    fn on_disk(folder: &str, file: PathBuf) -> Self {
        Self::new(folder, move || disk::read(&file).ok())
    }

    /// One of git's exclude files, which may be a symlink.
    fn excludes(folder: &str, file: PathBuf) -> Self {
        Self::new(folder, move || disk::read(&file.canonicalize().ok()?).ok())
    }

    fn judge(&self, path: &str, is_folder: bool) -> Match<()> {
        self.matcher.matched([&self.lead, &path[self.depth..]].concat(), is_folder).map(drop)
    }
}

/// The last file that has an opinion decides.
fn judge(files: &[Arc<IgnoreFile>], path: &str, is_folder: bool) -> Match<()> {
    files.iter().rev().map(|file| file.judge(path, is_folder)).find(|verdict| !verdict.is_none()).unwrap_or(Match::None)
}

/// What a repository tracks. Git is asked only if that decides something.
struct Tracked {
    repository: Repository,
    depth: usize,
    paths: OnceLock<Vec<String>>,
}

impl Tracked {
    fn of(repository: Repository, folder: &str) -> Arc<Self> {
        Arc::new(Self { repository, depth: folder.len(), paths: OnceLock::new() })
    }

    /// Whether `path`, or anything under it, is tracked.
    fn holds(&self, path: &str) -> bool {
        let paths = self.paths.get_or_init(|| self.repository.tracked(".").unwrap_or_default());
        let first_from = |start: &str| paths.get(paths.partition_point(|other| other.as_str() < start));
        let (path, inside) = (&path[self.depth..], format!("{}/", &path[self.depth..]));
        first_from(path).is_some_and(|other| other == path)
            || first_from(&inside).is_some_and(|other| other.starts_with(&inside))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Source,
    /// It counts only because git tracks it, or something under it.
    Tracked,
    /// A folder that counts only for its compilation database.
    Build,
    Excluded,
}

/// The rules in force in one folder.
#[derive(Clone)]
pub(super) struct Rules {
    given: Arc<IgnoreFile>,
    own: Vec<Arc<IgnoreFile>>,
    git: Vec<Arc<IgnoreFile>>,
    tracked: Option<Arc<Tracked>>,
    pub only_tracked: bool,
}

impl Rules {
    /// The user's patterns alone.
    pub fn given(patterns: &Patterns) -> Self {
        let text = patterns.0.clone();
        let given = Arc::new(IgnoreFile::new("", || Some(text.into())));
        Self { given, own: Vec::new(), git: Vec::new(), tracked: None, only_tracked: false }
    }

    /// The rules that reach `root` from outside.
    pub fn above(root: &Path, repository: Option<&Repository>, patterns: &Patterns) -> Self {
        let mut rules = Self::given(patterns);
        let Some(repository) = repository else { return rules };
        let excludes = repository.exclude_files().map(|file| (repository.top(), IgnoreFile::excludes("", file)));
        let parents =
            parents(root, repository).map(|folder| (folder, IgnoreFile::on_disk("", folder.join(GIT_IGNORE_FILE))));
        rules.git.extend(excludes.chain(parents).map(|(folder, file)| {
            let way = root.strip_prefix(folder).into_iter().flatten();
            Arc::new(IgnoreFile { lead: way.map(|name| format!("{}/", name.to_string_lossy())).collect(), ..file })
        }));
        // A file that ignores the root itself was not written for this project.
        rules.git.retain(|file| {
            let root = file.lead.trim_end_matches('/');
            root.is_empty() || !file.matcher.matched_path_or_any_parents(root, true).is_ignore()
        });
        rules.tracked = Some(Tracked::of(repository.clone(), ""));
        rules
    }

    /// Adds the rules of `folder`, which lies at `place`. `has` tells which names it holds.
    pub fn enter(&mut self, folder: &str, place: &Path, has: impl Fn(&str) -> bool) {
        if !folder.is_empty() {
            self.only_tracked |= MARKERS.into_iter().any(&has);
            if let Some(nested) = has(".git").then(|| Repository::at(place)).flatten() {
                // Another checkout of the enclosing repository would only repeat its symbols.
                let is_copy =
                    self.tracked.take().is_some_and(|outer| outer.repository.common_dir() == nested.common_dir());
                self.git = nested.exclude_files().map(|file| Arc::new(IgnoreFile::excludes(folder, file))).collect();
                (self.only_tracked, self.tracked) = (is_copy, (!is_copy).then(|| Tracked::of(nested, folder)));
            }
        }
        for (name, files) in [(OWN_IGNORE_FILE, &mut self.own), (GIT_IGNORE_FILE, &mut self.git)] {
            files.extend(has(name).then(|| Arc::new(IgnoreFile::on_disk(folder, place.join(name)))));
        }
    }

    /// Adds the `.cgraphignore` that `folder` has in a commit.
    pub fn add_committed(&mut self, folder: &str, content: Vec<u8>) {
        self.own.push(Arc::new(IgnoreFile::new(folder, || Some(content))));
    }

    /// What the user's patterns and `.cgraphignore` say of `path`, which has no `/` at its end.
    pub fn own_verdict(&self, path: &str, is_folder: bool) -> Match<()> {
        self.given.judge(path, is_folder).or(judge(&self.own, path, is_folder))
    }

    /// Judges an entry of this folder. `path` has no `/` at its end.
    pub fn verdict(&self, path: &str, is_folder: bool) -> Verdict {
        let name = path.rsplit('/').next().unwrap_or(path);
        let is_ignored = match self.own_verdict(path, is_folder) {
            Match::Ignore(()) => return Verdict::Excluded,
            Match::Whitelist(()) => false,
            Match::None if !is_folder && matches!(path.strip_suffix(COMPILATION_DATABASE), Some("" | "build/")) => {
                false
            }
            Match::None if self.only_tracked || name == "node_modules" => true,
            Match::None => match judge(&self.git, path, is_folder) {
                Match::None => name.starts_with('.'),
                opinion => opinion.is_ignore(),
            },
        };
        match is_ignored {
            false => Verdict::Source,
            true if self.tracked.as_ref().is_some_and(|tracked| tracked.holds(path)) => Verdict::Tracked,
            true if is_folder && path == "build" => Verdict::Build,
            true => Verdict::Excluded,
        }
    }
}

/// One stamp for the rules of the folder at `place`. With `repository`, those that reach it from outside count too.
pub(super) fn stamp(place: &Path, repository: Option<&Repository>) -> Stamp {
    let now = SystemTime::now();
    let outer = repository.into_iter().flat_map(|repository| {
        let parents = parents(place, repository).map(|folder| folder.join(GIT_IGNORE_FILE));
        repository.exclude_files().chain(parents).chain([repository.index_file()])
    });
    let files = RULE_FILES.into_iter().map(|name| place.join(name)).chain(outer);
    files.map(|file| Stamp::of_file(&file.metadata(), now)).fold(Stamp::of_bytes(&[]), Stamp::and)
}

/// The folders of the checkout that lie above `place`, from the top down.
fn parents<'a>(place: &'a Path, repository: &Repository) -> impl Iterator<Item = &'a Path> + use<'a> {
    Vec::from_iter(place.ancestors().skip(1).take_while(|folder| folder.starts_with(repository.top())))
        .into_iter()
        .rev()
}
