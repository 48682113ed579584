//! One run from changed files to the next snapshot. A first build is the same run, from an empty snapshot.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    sync::atomic::{AtomicUsize, Ordering},
};

use bumpalo::Bump;
use codegraph_core::{ContentHash, Coverage, Graph, Segment, column::Column};
use rayon::prelude::*;

use super::{
    BuildError, Built, Changes, Rewritten, Snapshot, Tables,
    impact::{Impact, MacroImpact},
    reading::{Fresh, Reader, Stage},
    renames::{Candidate, find_renames},
    spool::Spool,
    tables::{NO_FACTS, Record},
};
use crate::{
    Control, Phase,
    facts::Facts,
    languages::{
        Family, Language, is_mostly_cpp,
        outline::{self, Outline},
    },
    link::link_file,
    project::{ExportIndex, Project, Read, Reads, SourceFile, file_name, load_facts},
};

/// The delta is folded once it outweighs both this many nodes and edges and this share of the base. Each edit
/// rewrites the whole delta, at about 0.2 µs for each; each fold rewrites the base.
const FOLD_WEIGHT: usize = 100_000;
const FOLD_SHARE: usize = 32;

/// A file of the previous tree, of the present one, or of both.
#[derive(Default)]
struct Entry<'b> {
    before: Option<Record<'b>>,
    /// The language that it had.
    language: Option<&'static Language>,
    /// Whether its record is the delta's.
    in_delta: bool,
    is_removed: bool,
    size: u64,
    fresh: Option<Fresh>,
    /// Its previous facts, if it had some and has changed.
    old_facts: Option<Box<Facts>>,
    /// Whether what it includes may have changed, which the reads do not record.
    is_rewired: bool,
    reads: Option<Column<u32>>,
}

impl<'b> Entry<'b> {
    fn language(&self) -> Option<&'static Language> {
        self.fresh.as_ref().map_or(self.language, |fresh| fresh.language)
    }

    fn had_facts(&self) -> bool {
        self.before.is_some_and(|record| record.has_facts())
    }

    fn has_facts(&self) -> bool {
        !self.is_removed
            && self.fresh.as_ref().map_or(self.had_facts(), |fresh| !matches!(fresh.stage, Stage::Skipped(_)))
    }

    fn new_facts(&self) -> Option<&Facts> {
        match &self.fresh.as_ref()?.stage {
            Stage::Scanned(facts) => Some(facts),
            Stage::Extracted(extracted) => Some(&extracted.facts),
            Stage::Skipped(_) => None,
        }
    }

    fn is_changed(&self) -> bool {
        self.is_removed
            || self
                .fresh
                .as_ref()
                .is_some_and(|Fresh { content, .. }| self.before.is_none_or(|record| record.content != *content))
    }

    fn record<'e>(&'e self, path: &'e str) -> Record<'e> {
        let mut record = self.before.unwrap_or(Record {
            path,
            content: ContentHash::default(),
            facts: NO_FACTS,
            reads: &[],
            spelled: &[],
        });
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

pub(super) struct Pipeline<'b> {
    previous: &'b Snapshot,
    reader: Reader<'b>,
    control: &'b Control,
    files: BTreeMap<&'b str, Entry<'b>>,
}

/// The cache no longer has facts that the previous snapshot relies on.
pub(super) struct LostFacts;

type Outcome<T> = Result<Result<T, LostFacts>, BuildError>;

fn has_preprocessor(language: Option<&Language>) -> bool {
    language.and_then(|language| language.family.front_end()).is_some_and(|front| front.preprocessor.is_some())
}

/// Whether it is a manifest that says where includes lead.
fn steers_includes(path: &str) -> bool {
    Family::of_manifest(path)
        .and_then(|(family, _)| family.front_end())
        .is_some_and(|front| front.preprocessor.is_some())
}

impl<'b> Pipeline<'b> {
    pub fn new(previous: &'b Snapshot, reader: Reader<'b>, control: &'b Control) -> Self {
        let files = previous.records().map(|(record, language, in_delta)| {
            (record.path, Entry { before: Some(record), language, in_delta, ..Entry::default() })
        });
        Self { previous, reader, control, files: files.collect() }
    }

    pub fn run(mut self, changes: &'b Changes) -> Outcome<Built> {
        self.read(changes)?;
        let changed: Vec<String> =
            self.files.iter().filter(|(_, file)| file.is_changed()).map(|(&path, _)| path.into()).collect();
        if changed.is_empty() {
            return Ok(Ok(Built {
                snapshot: self.previous.clone(),
                rewritten: Rewritten::Nothing,
                changed,
                renamed: Vec::new(),
                parsed: 0,
                linked: 0,
            }));
        }
        if self.load_old_facts().is_err() || self.preprocess()?.is_err() || self.load_old_facts().is_err() {
            return Ok(Err(LostFacts));
        }
        self.reader.cache.flush()?;
        let Ok((segments, exports)) = self.link()? else { return Ok(Err(LostFacts)) };
        let (renamed, linked) = (self.renames(), self.files.values().filter(|file| file.reads.is_some()).count());
        let parsed = self
            .files
            .values()
            .filter(|file| matches!(&file.fresh, Some(Fresh { stage: Stage::Extracted(it), .. }) if it.was_parsed))
            .count();
        let (snapshot, rewritten) = self.assemble(segments, exports)?;
        Ok(Ok(Built { snapshot, rewritten, changed, renamed, parsed, linked }))
    }

    /// Runs `work` on all cores, on the largest files first so that none is left to finish alone.
    fn each<T: Send>(
        &self,
        phase: Phase,
        mut paths: Vec<&'b str>,
        work: impl Fn(&'b str, &mut Bump) -> Result<T, BuildError> + Sync,
    ) -> Result<Vec<(&'b str, T)>, BuildError> {
        paths.sort_by_cached_key(|path| Reverse(self.files.get(path).map_or(0, |file| file.size)));
        let (done, total) = (AtomicUsize::new(0), paths.len());
        let run = |arena: &mut Bump, path| {
            self.control.check()?;
            arena.reset();
            let result = work(path, arena)?;
            self.control.report(phase, done.fetch_add(1, Ordering::Relaxed) + 1, total);
            Ok((path, result))
        };
        paths.into_iter().par_bridge().map_init(Bump::new, run).collect()
    }

    fn read(&mut self, changes: &'b Changes) -> Result<(), BuildError> {
        changes
            .removed
            .iter()
            .for_each(|path| self.files.get_mut(path.as_str()).into_iter().for_each(|file| file.is_removed = true));
        for touched in &changes.touched {
            let file = self.files.entry(&touched.path).or_default();
            (file.size, file.is_removed) = (touched.size, false);
        }
        let paths = changes.touched.iter().map(|touched| touched.path.as_str()).collect();
        let known = |path| self.files.get(path).and_then(|file| file.before).map(|record| record.content);
        for (path, fresh) in self.each(Phase::Extract, paths, |path, _| Ok(self.reader.read(path, known(path))?))? {
            self.files.entry(path).or_default().fresh = fresh;
        }
        Ok(())
    }

    fn load_old_facts(&mut self) -> Result<(), LostFacts> {
        for file in
            self.files.values_mut().filter(|file| (file.is_removed || file.fresh.is_some()) && file.old_facts.is_none())
        {
            if let Some(record) = file.before.filter(Record::has_facts) {
                file.old_facts = Some(load_facts(self.reader.cache, &record.facts).ok_or(LostFacts)?.into());
            }
        }
        Ok(())
    }

    /// The files that have facts now.
    fn project(&self) -> Project<'_> {
        let files = self.files.iter().filter(|(_, file)| file.has_facts()).filter_map(|(&path, file)| {
            Some(SourceFile::new(
                path,
                Family::of_file(path, file.language())?,
                file.record(path).facts,
                file.new_facts().cloned(),
            ))
        });
        let tables = &self.previous.base_tables;
        let stored = tables.records().filter(Record::has_facts).map(|record| (record.path, record.facts));
        Project::new(files.collect(), self.reader.cache, &tables.exports, stored)
    }

    /// The files whose facts may differ, with what they were and are.
    fn edits<'e>(&'e self, none: &'e Facts) -> impl Iterator<Item = (&'b str, &'e Facts, &'e Facts)> {
        let edited = self.files.iter().filter(|&(path, file)| {
            file.is_removed
                || file.fresh.is_some() && file.before.is_none_or(|old| old.facts != file.record(path).facts)
        });
        edited.map(move |(&path, file)| {
            (path, file.old_facts.as_deref().unwrap_or(none), file.new_facts().unwrap_or(none))
        })
    }

    /// The files that have gained or lost their facts or changed their family, and so their place in the project.
    fn moved(&self) -> impl Iterator<Item = &'b str> {
        let family = |language: Option<&Language>| language.map(|language| language.family);
        let has_moved = move |file: &Entry<'_>| {
            file.had_facts() != file.has_facts() || file.has_facts() && family(file.language) != family(file.language())
        };
        self.files.iter().filter(move |(_, file)| has_moved(file)).map(|(&path, _)| path)
    }

    /// Extracts the scanned files, and again those whose macros or includes have changed.
    fn preprocess(&mut self) -> Outcome<()> {
        let is_involved = |file: &Entry<'_>| has_preprocessor(file.language) || has_preprocessor(file.language());
        let changed = || self.files.iter().filter(|(_, file)| file.is_changed());
        let is_steered = changed().any(|(path, _)| steers_includes(path));
        if !is_steered && !changed().any(|(_, file)| is_involved(file)) {
            return Ok(Ok(()));
        }
        let mostly_cpp = is_mostly_cpp(self.files.iter().filter(|(_, file)| !file.is_removed).map(|(&path, _)| path));
        let was_mostly_cpp = is_mostly_cpp(self.files.values().filter_map(|file| Some(file.before?.path)));
        let (mut impact, none) = (MacroImpact::default(), Facts::default());
        let is_first = self.files.values().all(|file| file.before.is_none());
        if !is_first {
            self.edits(&none)
                .filter(|(path, ..)| is_involved(&self.files[path]))
                .for_each(|(path, before, after)| impact.add_edit(path, before, after));
            let mut headers: Vec<_> = self.moved().map(|path| Read::path(file_name(path))).collect();
            headers.extend(is_steered.then_some(Read::MANIFESTS));
            headers.sort_unstable();
            let records = self.files.values().filter_map(|file| file.before);
            impact.rewired.extend(
                records
                    .filter(|record| !record.spelled.is_empty() && record.has_any(&headers))
                    .map(|record| record.path),
            );
        }
        let (rewired, mut paths) = (impact.includers(&self.previous.graph), Vec::new());
        for (&path, file) in
            self.files.iter_mut().filter(|(_, file)| file.has_facts() && has_preprocessor(file.language()))
        {
            file.is_rewired = rewired.contains(path);
            let is_reached = mostly_cpp != was_mostly_cpp
                || file.is_rewired
                || file.before.is_some_and(|record| impact.changes_text_of(&record));
            paths.extend((is_reached || file.fresh.is_some()).then_some(path));
        }
        let project = self.project();
        let extracted = self.each(Phase::Extract, paths, |path, arena| {
            Ok(project
                .find(path)
                .map(|file| self.reader.preprocess(&project, file, path, mostly_cpp, arena))
                .transpose()?)
        })?;
        if project.has_lost_facts() {
            return Ok(Err(LostFacts));
        }
        drop(project);
        extracted.into_iter().for_each(|(path, fresh)| self.files.entry(path).or_default().fresh = fresh);
        Ok(Ok(()))
    }

    /// The files whose segments may differ from those of the previous graph.
    fn stale(&self, project: &Project<'_>) -> Vec<&'b str> {
        let (mut impact, none) = (Impact::default(), Facts::default());
        let is_stale = |path, file: &Entry<'b>| {
            file.is_changed() || file.is_rewired || file.before.is_some_and(|old| old.facts != file.record(path).facts)
        };
        if self.files.iter().any(|(path, file)| !is_stale(path, file)) {
            self.edits(&none).for_each(|(path, before, after)| impact.add_edit(path, before, after));
            let had_folder = |folder: &str| {
                let prefix = format!("{folder}/");
                self.files
                    .range(prefix.as_str()..)
                    .take_while(|(path, _)| path.starts_with(&prefix))
                    .any(|(_, file)| file.had_facts())
            };
            self.moved()
                .for_each(|path| impact.add_path(path, |folder| had_folder(folder) && project.has_folder(folder)));
            let leads = |path| Family::of_manifest(path).and_then(|(_, manifest)| manifest.may_lead_to);
            let leads_to_moved = |path| {
                let Some((may_lead_to, file)) = leads(path).zip(project.find(path)) else { return false };
                self.moved().any(|moved| {
                    Family::of_path(moved).is_none_or(|own| Some(own) == Family::of_path(path))
                        && may_lead_to(project.facts(file), moved)
                })
            };
            let has_moves = self.moved().next().is_some();
            if self
                .files
                .iter()
                .any(|(&path, file)| file.is_changed() && leads(path).is_some() || has_moves && leads_to_moved(path))
            {
                impact.add_manifests();
            }
        }
        let reaches = impact.reaches();
        let present = self.files.par_iter().filter(|(_, file)| !file.is_removed);
        present
            .filter(|&(path, file)| is_stale(path, file) || file.before.is_some_and(|record| reaches(&record)))
            .map(|(&path, _)| path)
            .collect()
    }

    /// Links the stale files. Also returns the project's exports, if the graph is to get a new base.
    fn link(&mut self) -> Outcome<(Spool, Option<ExportIndex>)> {
        let (project, spool) = (self.project(), Spool::default());
        let linked = self.each(Phase::Link, self.stale(&project), |path, arena| {
            let (entry, file) = (&self.files[path], project.find(path));
            // Only the preprocessor tells a C header from a C++ one.
            let language = match file.filter(|_| has_preprocessor(entry.language())) {
                Some(file) => Some(Language::of_code(project.facts(file).language)),
                None => entry.language(),
            };
            let mut segment =
                Segment::new(path, language.map_or("", |language| language.name), entry.record(path).content);
            let reads = file.zip(language).and_then(|(file, language)| match language.family.front_end() {
                Some(front_end) => Some(link_file(&project, file, front_end.policy, arena, &mut segment)),
                None => Some(outline::link_file(&project, file, Outline::of(language)?, &mut segment)),
            });
            if let Some(Fresh { stage: Stage::Skipped(reason), .. }) = &entry.fresh {
                segment.set_problem(Coverage::Skipped, reason);
            } else if let Some(problem) = file.and_then(|file| project.facts(file).problem()) {
                segment.set_problem(Coverage::Partial, &problem);
            }
            let weight = segment.weight();
            spool.add(segment)?;
            Ok((weight, reads.map(Reads::finish).unwrap_or_default()))
        })?;
        let (graph, is_kept) = (&self.previous.graph, |path: &str| {
            self.files.get(path).is_some_and(|file| file.in_delta && !file.is_removed)
        });
        let added: usize = linked.iter().filter(|(path, _)| !is_kept(path)).map(|(_, (weight, _))| weight).sum();
        let folds = graph.base().file_count() == 0
            || graph.delta().weight() + added > FOLD_WEIGHT.max(graph.base().weight() / FOLD_SHARE);
        let exports = folds.then(|| project.all_exports());
        if project.has_lost_facts() {
            return Ok(Err(LostFacts));
        }
        drop(project);
        linked.into_iter().for_each(|(path, (_, reads))| self.files.entry(path).or_default().reads = Some(reads));
        Ok(Ok((spool, exports)))
    }

    fn renames(&self) -> Vec<(String, String)> {
        let gone = self.files.iter().filter(|(_, file)| file.is_removed);
        let gone: Vec<_> = gone
            .filter_map(|(&path, file)| {
                Some(Candidate { path, content: file.before?.content, facts: file.old_facts.as_deref()? })
            })
            .collect();
        let new = self.files.iter().filter(|(_, file)| file.before.is_none() && !gone.is_empty());
        let new = new
            .filter_map(|(&path, file)| {
                Some(Candidate { path, content: file.fresh.as_ref()?.content, facts: file.new_facts()? })
            })
            .collect();
        find_renames(gone, new)
    }

    fn assemble(self, spool: Spool, exports: Option<ExportIndex>) -> Result<(Snapshot, Rewritten), BuildError> {
        let present = self.files.iter().filter(|(_, file)| !file.is_removed);
        let records = present
            .filter(|(_, file)| exports.is_some() || file.in_delta || file.reads.is_some())
            .map(|(path, file)| file.record(path));
        let tables = Tables::new(records, exports.clone().unwrap_or_default());
        let removed: Vec<&str> = self.files.iter().filter(|(_, file)| file.is_removed).map(|(&path, _)| path).collect();
        let (previous, is_whole) =
            (self.previous, self.files.values().all(|file| file.is_removed || file.reads.is_some()));
        // The facts are the largest thing in memory, and assembly is about to copy the graph.
        drop(self);
        let graph = spool.drain(|segments, room| match (exports.is_some(), is_whole) {
            (true, true) => Graph::from_sorted(segments, room),
            (true, false) => previous.graph.updated(segments.collect(), &removed).folded(),
            (false, _) => previous.graph.updated(segments.collect(), &removed),
        })?;
        if exports.is_none() {
            let base_tables = previous.base_tables.clone();
            return Ok((Snapshot { graph, base_tables, delta_tables: tables }, Rewritten::Delta));
        }
        Ok((Snapshot { graph, base_tables: tables, delta_tables: Tables::default() }, Rewritten::Base))
    }
}
