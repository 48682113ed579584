//! Pairs files that are gone with new ones that have the same or nearly the same content.

use std::cmp::Reverse;

use codegraph_core::ContentHash;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{facts::Facts, project::file_name};

/// Two files are alike if they share this percentage of the names that either has.
const ALIKE_PERCENT: usize = 60;
/// With fewer names than this, files are alike by chance.
const MIN_NAMES: usize = 4;
/// Past this many pairs, only files with the same content are paired.
const MAX_PAIRS: usize = 40_000;

pub(super) struct Candidate<'b> {
    pub path: &'b str,
    pub content: ContentHash,
    pub facts: &'b Facts,
}

pub(super) fn find_renames(mut gone: Vec<Candidate<'_>>, mut new: Vec<Candidate<'_>>) -> Vec<(String, String)> {
    let mut renames = Vec::new();
    let mut taken = FxHashSet::default();
    for needs_same_name in [true, false] {
        let key = |file: &Candidate<'_>| (file.content, needs_same_name.then(|| file_name(file.path).to_owned()));
        let mut same = FxHashMap::<_, Vec<_>>::default();
        new.iter().rev().for_each(|file| same.entry(key(file)).or_default().push(file.path));
        for file in gone.iter().filter(|file| needs_same_name || file.facts.decls().len() > 1) {
            renames.extend(same.get_mut(&key(file)).and_then(Vec::pop).map(|to| (file.path, to)));
        }
        taken.extend(renames.iter().flat_map(|&(from, to)| [from, to]));
        gone.retain(|file| !taken.contains(file.path));
        new.retain(|file| !taken.contains(file.path));
    }
    if (1..=MAX_PAIRS).contains(&gone.len().saturating_mul(new.len())) {
        let mut pairs = Vec::new();
        for from in &gone {
            let names: FxHashSet<u64> = from.facts.name_hashes().collect();
            for to in new.iter().filter(|to| to.facts.language == from.facts.language) {
                let shared = to.facts.name_hashes().filter(|name| names.contains(name)).count();
                let percent = 100 * shared / (names.len() + to.facts.name_hashes().count() - shared).max(1);
                pairs.extend((percent >= ALIKE_PERCENT && shared >= MIN_NAMES).then_some((
                    Reverse(percent),
                    from.path,
                    to.path,
                )));
            }
        }
        pairs.sort_unstable();
        let mut is_free =
            |from, to| !taken.contains(from) && !taken.contains(to) && taken.insert(from) && taken.insert(to);
        renames.extend(pairs.into_iter().filter(|&(_, from, to)| is_free(from, to)).map(|(_, from, to)| (from, to)));
    }
    renames.sort_unstable();
    renames.into_iter().map(|(from, to)| (from.into(), to.into())).collect()
}
