//! Who wrote a file's lines, and who is declared to own it.

use std::collections::BTreeMap;

use ignore::gitignore::GitignoreBuilder;
use rayon::prelude::*;

use super::History;
use crate::{Authored, Control, Error, disk, stamp::Stamp};

const NOTE: &str = "blame.cgraph";
/// The first of these that exists is read.
const CODEOWNERS: [&str; 4] = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];

impl History {
    /// Who wrote the lines of each of `paths` in the commit with this id; nothing for a file that git cannot blame.
    pub fn blame(&self, commit: &str, paths: &[&str], control: &Control) -> Result<Vec<Option<Vec<Authored>>>, Error> {
        let commit = super::checked(commit)?;
        let ignored = self.repository.ignored_commits();
        let mailmap = disk::read(&self.repository.top().join(".mailmap")).unwrap_or_default();
        let inputs = [commit.as_bytes(), self.summary.shallow.as_bytes(), ignored.as_bytes(), &mailmap];
        let key = Stamp::of_bytes(&inputs.join(&0)).get();
        let note = self.store.note(NOTE).filter(|note| note.answer() == Some(key));
        let mut known: BTreeMap<String, Vec<Authored>> = note.and_then(|note| note.upkeep()).unwrap_or_default();

        let missing = paths.par_iter().filter(|&&path| !known.contains_key(path) && control.check().is_ok());
        let blamed =
            missing.filter_map(|&path| Some((path.into(), self.repository.blame(commit, path, &ignored).ok()?)));
        let blamed: Vec<_> = blamed.collect();
        if !blamed.is_empty() {
            known.extend(blamed);
            self.store.write_note(NOTE, &key, &known);
        }
        control.check()?;
        Ok(paths.iter().map(|&path| known.get(path).cloned()).collect())
    }

    /// Those whom the checkout's `CODEOWNERS` names for any of `paths`. For each path, the last matching rule decides.
    pub fn declared_owners(&self, paths: &[&str]) -> Vec<String> {
        let top = self.repository.top();
        let text = CODEOWNERS.iter().find_map(|place| disk::read_beneath(top, place)).unwrap_or_default();
        let text = String::from_utf8_lossy(&text);
        let inside = self.root.strip_prefix(top).unwrap_or(&self.root);
        let mut open = Vec::from_iter(paths.iter().map(|path| inside.join(path)));
        let mut owners = Vec::new();
        for line in text.lines().rev().map(str::trim).filter(|line| !line.starts_with(['#', '[', '^', '!'])) {
            let is_break = |&(at, _): &(usize, &str)| !line[..at].ends_with('\\');
            let end = line.match_indices(char::is_whitespace).find(is_break).map_or(line.len(), |(at, _)| at);
            let (pattern, names) = line.split_at(end);
            let Ok(rule) = GitignoreBuilder::new("").add_line(None, pattern).and_then(|rule| rule.build()) else {
                continue;
            };
            let before = open.len();
            // Unlike in an ignore file, `docs/*` does not reach into the folders of `docs`.
            open.retain(|path| match pattern.ends_with("/*") {
                true => rule.matched(path, false).is_none(),
                false => rule.matched_path_or_any_parents(path, false).is_none(),
            });
            if open.len() < before {
                owners.extend(names.split_whitespace().take_while(|name| !name.starts_with('#')).map(String::from));
            }
        }
        owners.sort();
        owners.dedup();
        owners
    }
}
