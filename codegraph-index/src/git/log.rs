//! Commits, what they changed, and who wrote each line. Only plumbing is run, since `git log` obeys settings that start
//! programs.

use std::io::Write;

use bincode::{Decode, Encode};
use rustc_hash::FxHashMap;

use super::{Repository, objects::is_object_id};
use crate::{Error, disk};

/// What a commit did to one file.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub(crate) enum Touch {
    Added(String),
    Changed(String),
    Renamed { from: String, to: String },
}

/// Consecutive lines that one author wrote last.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct Authored {
    /// The first line.
    pub start: u32,
    /// The last line.
    pub end: u32,
    /// The author's name, after `.mailmap`.
    pub name: String,
    /// The author's address, after `.mailmap`.
    pub email: String,
}

impl Repository {
    /// The commits that lead to `tip`, parents first, without merges.
    pub fn commits(&self, tip: &str) -> Result<Vec<String>, Error> {
        let output = self.git("rev-list").args(["--no-merges", "--topo-order", "--reverse", tip, "--"]).output()?;
        Ok(String::from_utf8_lossy(&output).lines().map(Into::into).collect())
    }

    /// The latest commit that leads to both of two commits.
    pub fn merge_base(&self, one: &str, other: &str) -> Option<String> {
        let output = self.git("merge-base").args([one, other]).output().ok()?;
        Some(String::from_utf8_lossy(&output).trim().to_owned()).filter(|id| is_object_id(id))
    }

    /// The paths under this folder that differ between two commits.
    pub fn differing(&self, one: &str, other: &str) -> Result<Vec<String>, Error> {
        let output =
            self.git("diff-tree").args(["-r", "-z", "--name-only", "--relative", one, other, "--"]).output()?;
        Ok(String::from_utf8_lossy(&output).split_terminator('\0').map(Into::into).collect())
    }

    /// The commits whose parents a shallow clone lacks.
    pub fn shallow_commits(&self) -> String {
        disk::read_text(&self.common_dir.join("shallow")).unwrap_or_default()
    }

    /// What each of `commits` changed under this folder. Finding only exact renames needs no file's content.
    pub fn touches(&self, commits: &[&str], exact_renames: bool) -> Result<FxHashMap<String, Vec<Touch>>, Error> {
        let renames = if exact_renames { "-M100%" } else { "-M" };
        let options = ["--stdin", "--root", "-r", "-z", "--name-status", "--relative", "-l1000", renames];
        let output = self.git("diff-tree").args(options).output_for((commits.join("\n") + "\n").as_bytes())?;
        Ok(parse_touches(&String::from_utf8_lossy(&output), commits))
    }

    /// The commits that `.git-blame-ignore-revs` lists. Git would give up at a line that is no id.
    pub fn ignored_commits(&self) -> String {
        let text = disk::read(&self.top.join(".git-blame-ignore-revs")).unwrap_or_default();
        let text = String::from_utf8_lossy(&text);
        let ids = text.lines().filter_map(|line| line.split('#').next()).map(str::trim).filter(|id| is_object_id(id));
        ids.flat_map(|id| [id, "\n"]).collect()
    }

    /// Who wrote the lines of `path` in `commit`. Blaming the working tree instead would run the repository's filters.
    pub fn blame(&self, commit: &str, path: &str, ignored: &str) -> Result<Vec<Authored>, Error> {
        let list =
            tempfile::NamedTempFile::new().and_then(|mut list| list.write_all(ignored.as_bytes()).map(|()| list));
        let list = list.map_err(Error::io("write", &std::env::temp_dir()))?;
        let ignore = format!("--ignore-revs-file={}", list.path().display());
        let options = ["--incremental", "--no-textconv", "--encoding=UTF-8", "--no-ignore-revs-file", &ignore];
        let output = self.git("blame").args(options).args([commit, "--", path]).output()?;
        Ok(parse_blame(&String::from_utf8_lossy(&output)))
    }
}

fn parse_touches(output: &str, commits: &[&str]) -> FxHashMap<String, Vec<Touch>> {
    let mut touches = FxHashMap::from_iter(commits.iter().map(|&commit| (commit.to_owned(), Vec::new())));
    let (mut fields, mut commit) = (output.split_terminator('\0'), "");
    while let Some(field) = fields.next() {
        if is_object_id(field) {
            commit = field;
            continue;
        }
        let mut path = || fields.next().unwrap_or_default().to_owned();
        let touch = match field.bytes().next() {
            Some(b'A') => Touch::Added(path()),
            Some(b'R') => Touch::Renamed { from: path(), to: path() },
            _ => Touch::Changed(path()),
        };
        if let Some(own) = touches.get_mut(commit) {
            own.push(touch);
        }
    }
    touches
}

fn parse_blame(output: &str) -> Vec<Authored> {
    // A commit's author is printed only with the first of its runs.
    let (mut authors, mut runs) = (FxHashMap::<&str, (&str, &str)>::default(), Vec::<(&str, u32, u32)>::new());
    for (key, value) in output.lines().filter_map(|line| line.split_once(' ')) {
        let commit = runs.last().map_or("", |run| run.0);
        match key {
            "author" => authors.entry(commit).or_default().0 = value,
            "author-mail" => authors.entry(commit).or_default().1 = value.trim_matches(['<', '>']),
            _ if is_object_id(key) => {
                let mut numbers = value.split(' ').skip(1).map_while(|number| number.parse().ok());
                runs.extend(numbers.next().zip(numbers.next()).map(|(start, count)| (key, start, count)));
            }
            _ => {}
        }
    }
    runs.sort_unstable_by_key(|run| run.1);
    let authored = |(commit, start, count): (&str, u32, u32)| {
        let (name, email) = authors.get(commit).copied().unwrap_or_default();
        Authored { start, end: start.saturating_add(count.saturating_sub(1)), name: name.into(), email: email.into() }
    };
    runs.into_iter().map(authored).collect()
}

#[cfg(test)]
mod tests {
    use super::{super::objects::parse_tree, *};

    const ID: &str = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

    #[test]
    fn names_that_look_like_git_s_own_fields_stay_names_and_cut_output_is_harmless() {
        let pieces = [ID, "A", "R100", "M", "author ", "é", " ", "\t", "\"", "4294967295", "<", "a/b"];
        for seed in 0..std::env::var("CGRAPH_TEST_STEPS").map_or(120, |steps| steps.parse().unwrap()) {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut name = || String::from_iter((0..random.usize(1..4)).map(|_| pieces[random.usize(..pieces.len())]));
            let [a, b, c, d] = [name(), name(), name(), name()];

            let log = format!("{ID}\0A\0{a}\0R090\0{b}\0{c}\0M\0{d}\0");
            let renamed = Touch::Renamed { from: b.clone(), to: c.clone() };
            assert_eq!(parse_touches(&log, &[ID])[ID], [Touch::Added(a.clone()), renamed, Touch::Changed(d.clone())]);
            let blame = format!("{ID} 9 3 2\nauthor {a}\nauthor-mail <m@x>\nsummary {b}\nfilename {c}\n{ID} 1 1 2\n");
            let runs = Vec::from_iter(parse_blame(&blame).into_iter().map(|run| (run.start, run.end, run.name)));
            assert_eq!(runs, [(1, 2, a.clone()), (3, 4, a.clone())]);
            let tree = format!("100644 blob {ID}\t{d}\0");
            assert_eq!(parse_tree(tree.as_bytes())[0].path, d);

            let mut spliced = [log, blame, tree].concat().into_bytes();
            let start = random.usize(..spliced.len());
            spliced.splice(start..spliced.len().min(start + random.usize(..30)), b.bytes());
            let text = String::from_utf8_lossy(&spliced);
            assert_eq!(parse_touches(&text, &[ID]).len(), 1);
            assert!(parse_blame(&text).iter().all(|run| run.start <= run.end));
            assert!(parse_tree(&spliced).iter().all(|entry| is_object_id(&entry.object)));
        }
    }
}
