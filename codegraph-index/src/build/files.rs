//! The files of the previous tree and of the present one. Only those that a run works on have an [`Entry`].

use std::{collections::BTreeMap, iter};

use codegraph_core::{ContentHash, column::Column};

use super::{
    Snapshot,
    reading::{Fresh, Stage},
    tables::{Known, NO_FACTS, Record},
};
use crate::{facts::Facts, languages::Language};

/// A file that is gone, is read again or is linked again.
#[derive(Default)]
pub(super) struct Entry<'b> {
    pub before: Option<Known<'b>>,
    pub is_removed: bool,
    pub size: u64,
    pub fresh: Option<Fresh>,
    /// Its previous facts, if it had some and has changed.
    pub old_facts: Option<Box<Facts>>,
    /// Whether what it includes may have changed, which the reads do not record.
    pub is_rewired: bool,
    pub reads: Option<Column<u32>>,
}

impl Entry<'_> {
    pub fn old_language(&self) -> Option<&'static Language> {
        self.before?.language
    }

    pub fn language(&self) -> Option<&'static Language> {
        self.fresh.as_ref().map_or(self.old_language(), |fresh| fresh.language)
    }

    pub fn had_facts(&self) -> bool {
        self.before.is_some_and(|known| known.record.has_facts())
    }

    pub fn has_facts(&self) -> bool {
        !self.is_removed
            && self.fresh.as_ref().map_or(self.had_facts(), |fresh| !matches!(fresh.stage, Stage::Skipped(_)))
    }

    pub fn new_facts(&self) -> Option<&Facts> {
        match &self.fresh.as_ref()?.stage {
            Stage::Scanned(facts) => Some(facts),
            Stage::Extracted(extracted) => Some(&extracted.facts),
            Stage::Skipped(_) => None,
        }
    }

    pub fn is_changed(&self) -> bool {
        let differs = |fresh: &Fresh| self.before.is_none_or(|known| known.record.content != fresh.content);
        self.is_removed || self.fresh.as_ref().is_some_and(differs)
    }

    /// Whether its facts may differ from those that it had.
    pub fn is_edited(&self) -> bool {
        self.is_removed
            || self.fresh.is_some() && self.before.is_none_or(|old| old.record.facts != self.record("").facts)
    }

    pub fn record<'e>(&'e self, path: &'e str) -> Record<'e> {
        let new = Record { path, content: ContentHash::default(), facts: NO_FACTS, reads: &[], spelled: &[] };
        let mut record = self.before.map_or(new, |known| known.record);
        if let Some(Fresh { content, stage, .. }) = &self.fresh {
            record.content = *content;
            (record.facts, record.spelled) = match stage {
                Stage::Extracted(extracted) => (extracted.key, &extracted.spelled[..]),
                // Not a key that any stored facts have.
                Stage::Scanned(_) => ([u8::MAX; 16], &[][..]),
                Stage::Skipped(_) => (NO_FACTS, &[][..]),
            };
        }
        Record { reads: self.reads.as_ref().map_or(record.reads, Column::as_bytes), ..record }
    }
}

/// A file of the present tree.
pub(super) struct Present<'e, 'b> {
    pub path: &'b str,
    pub record: Record<'e>,
    pub language: Option<&'static Language>,
    /// Whether its previous record is the delta's.
    pub in_delta: bool,
    pub entry: Option<&'e Entry<'b>>,
}

pub(super) struct Files<'b> {
    /// Those of the previous tree, by path.
    pub known: Vec<Known<'b>>,
    pub entries: BTreeMap<&'b str, Entry<'b>>,
}

impl<'b> Files<'b> {
    pub fn new(previous: &'b Snapshot) -> Self {
        let mut known = Vec::with_capacity(previous.graph.base().file_count() + previous.graph.delta().file_count());
        known.extend(previous.known());
        Self { known, entries: BTreeMap::new() }
    }

    /// The previous tree's files whose paths start with `prefix`.
    pub fn known_under(&self, prefix: &str) -> impl Iterator<Item = &Known<'b>> {
        let first = self.known.partition_point(|known| known.record.path < prefix);
        self.known[first..].iter().take_while(move |known| known.record.path.starts_with(prefix))
    }

    pub fn entry(&mut self, path: &'b str) -> &mut Entry<'b> {
        self.entries.entry(path).or_insert_with(|| {
            let position = self.known.binary_search_by_key(&path, |known| known.record.path).ok();
            Entry { before: position.map(|position| self.known[position]), ..Entry::default() }
        })
    }

    /// By path.
    pub fn present(&self) -> impl Iterator<Item = Present<'_, 'b>> {
        let (mut known, mut entries) = (self.known.iter().peekable(), self.entries.iter().peekable());
        iter::from_fn(move || {
            loop {
                let bound = entries.peek().map(|&(&path, _)| path);
                if let Some(&Known { record, language, in_delta }) =
                    known.next_if(|known| bound.is_none_or(|bound| known.record.path < bound))
                {
                    return Some(Present { path: record.path, record, language, in_delta, entry: None });
                }
                let (&path, entry) = entries.next()?;
                let in_delta = known.next_if(|_| entry.before.is_some()).is_some_and(|known| known.in_delta);
                if !entry.is_removed {
                    let (record, language) = (entry.record(path), entry.language());
                    return Some(Present { path, record, language, in_delta, entry: Some(entry) });
                }
            }
        })
    }

    pub fn changed(&self) -> impl Iterator<Item = (&'b str, &Entry<'b>)> {
        self.entries.iter().filter(|(_, file)| file.is_changed()).map(|(&path, file)| (path, file))
    }

    /// The files whose facts may differ, with what they were and are.
    pub fn edits<'e>(&'e self, none: &'e Facts) -> impl Iterator<Item = (&'b str, &'e Facts, &'e Facts)> {
        self.entries.iter().filter(|(_, file)| file.is_edited()).map(move |(&path, file)| {
            (path, file.old_facts.as_deref().unwrap_or(none), file.new_facts().unwrap_or(none))
        })
    }

    /// The files that have gained or lost their facts or changed their family, and so their place in the project.
    pub fn moved(&self) -> impl Iterator<Item = &'b str> {
        let family = |language: Option<&Language>| language.map(|language| language.family);
        let has_moved = move |file: &Entry<'_>| {
            file.had_facts() != file.has_facts()
                || file.has_facts() && family(file.old_language()) != family(file.language())
        };
        self.entries.iter().filter(move |(_, file)| has_moved(file)).map(|(&path, _)| path)
    }
}
