//! One run from changed files to the next snapshot. A first build is the same run, from an empty snapshot.

use std::{
    cmp::Reverse,
    sync::atomic::{AtomicUsize, Ordering},
};

use bumpalo::Bump;
use codegraph_core::{Coverage, Graph, Segment};
use rayon::prelude::*;

use super::{
    BuildError, Built, Changes, Rewritten, Snapshot, Tables,
    files::{Entry, Files, Present},
    impact::{Impact, MacroImpact},
    reading::{Fresh, Reader, Stage},
    renames::{Candidate, find_renames},
    spool::Spool,
};
use crate::{
    Control, Phase,
    facts::Facts,
    languages::{
        self, Language, is_mostly_cpp,
        outline::{self, Outline},
    },
    link::link_file,
    project::{ExportIndex, Family, Project, Read, Reads, file_name, load_facts},
};

/// The delta is folded once it outweighs both this many nodes and edges and this share of the base. Each edit
/// rewrites the whole delta, at about 0.2 µs for each; each fold rewrites the base.
const FOLD_WEIGHT: usize = 100_000;
const FOLD_SHARE: usize = 32;

pub(super) struct Pipeline<'b> {
    previous: &'b Snapshot,
    reader: Reader<'b>,
    control: &'b Control,
    files: Files<'b>,
}

/// Why a run gave no snapshot.
pub(super) enum Halt {
    /// The cache no longer has facts that the previous snapshot relies on.
    LostFacts,
    Failed(BuildError),
}

impl From<BuildError> for Halt {
    fn from(error: BuildError) -> Self {
        Self::Failed(error)
    }
}

fn has_preprocessor(language: Option<&Language>) -> bool {
    language.and_then(|language| language.family.front_end()).is_some_and(|front| front.preprocessor.is_some())
}

fn is_involved(file: &Entry<'_>) -> bool {
    has_preprocessor(file.old_language()) || has_preprocessor(file.language())
}

/// Whether it is a manifest that says where includes lead.
fn steers_includes(path: &str) -> bool {
    Family::of_manifest(path)
        .and_then(|(family, _)| family.front_end())
        .is_some_and(|front| front.preprocessor.is_some())
}

impl<'b> Pipeline<'b> {
    pub fn new(previous: &'b Snapshot, reader: Reader<'b>, control: &'b Control) -> Self {
        Self { previous, reader, control, files: Files::new(previous) }
    }

    pub fn run(mut self, changes: &'b Changes) -> Result<Built, Halt> {
        self.read(changes)?;
        let changed = Vec::from_iter(self.files.changed().map(|(path, _)| path.into()));
        if changed.is_empty() {
            return Ok(Built::unchanged(self.previous));
        }
        self.load_old_facts()?;
        let project = self.preprocess(self.project())?;
        self.load_old_facts()?;
        self.reader.cache.flush().map_err(BuildError::from)?;
        let (segments, exports) = self.link(project)?;
        let entries = || self.files.entries.values();
        let was_parsed =
            |file: &&Entry<'_>| matches!(&file.fresh, Some(Fresh { stage: Stage::Extracted(it), .. }) if it.was_parsed);
        let (parsed, linked) =
            (entries().filter(was_parsed).count(), entries().filter(|it| it.reads.is_some()).count());
        let renamed = self.renames();
        let (snapshot, rewritten) = self.assemble(segments, exports)?;
        Ok(Built { snapshot, rewritten, changed, renamed, parsed, linked })
    }

    /// Runs `work` on all cores, on the largest files first so that none is left to finish alone.
    fn each<T: Send>(
        &self,
        phase: Phase,
        mut paths: Vec<&'b str>,
        work: impl Fn(&'b str, &mut Bump) -> Result<T, BuildError> + Sync,
    ) -> Result<Vec<(&'b str, T)>, BuildError> {
        paths.sort_by_cached_key(|path| Reverse(self.files.entries.get(path).map_or(0, |file| file.size)));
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
        changes.removed.iter().for_each(|path| self.files.entry(path).is_removed = true);
        self.files.entries.retain(|_, file| file.before.is_some());
        for touched in &changes.touched {
            let file = self.files.entry(&touched.path);
            (file.size, file.is_removed) = (touched.size, false);
        }
        let paths = changes.touched.iter().map(|touched| touched.path.as_str()).collect();
        let known = |path| Some(self.files.entries.get(path)?.before?.record.content);
        for (path, fresh) in self.each(Phase::Extract, paths, |path, _| Ok(self.reader.read(path, known(path))?))? {
            self.files.entry(path).fresh = fresh;
        }
        Ok(())
    }

    fn load_old_facts(&mut self) -> Result<(), Halt> {
        for file in self.files.entries.values_mut().filter(|file| file.is_edited() || file.is_changed()) {
            if let Some(known) = file.before.filter(|known| known.record.has_facts() && file.old_facts.is_none()) {
                file.old_facts =
                    Some(load_facts(self.reader.cache, &known.record.facts).ok_or(Halt::LostFacts)?.into());
            }
        }
        Ok(())
    }

    /// The files that have facts now.
    fn project(&self) -> Project<'b> {
        let mut files = Vec::with_capacity(self.files.known.len() + self.files.entries.len());
        files.extend(self.files.present().filter(|file| file.record.has_facts()).filter_map(|file| {
            languages::source_file(file.path, file.language, file.record.facts, file.entry.and_then(Entry::new_facts))
        }));
        let tables = &self.previous.base_tables;
        Project::new(files, self.reader.cache, languages::prelude, &tables.exports, tables.exporters())
    }

    /// What the changes do to the macros and includes of other files.
    fn macro_impact(&self, is_steered: bool) -> MacroImpact<'b> {
        let (mut impact, none) = (MacroImpact::default(), Facts::default());
        if self.files.known.is_empty() {
            return impact;
        }
        let edits = self.files.edits(&none).filter(|(path, ..)| is_involved(&self.files.entries[path]));
        edits.for_each(|(path, before, after)| impact.add_edit(path, before, after));
        let mut headers: Vec<_> = self.files.moved().map(|path| Read::path(file_name(path))).collect();
        headers.extend(is_steered.then_some(Read::MANIFESTS));
        headers.sort_unstable();
        let records = self.files.known.iter().map(|known| known.record);
        let includers = records.filter(|record| !record.spelled.is_empty() && record.has_any(&headers));
        impact.rewired.extend(includers.map(|record| record.path));
        impact
    }

    /// Extracts the scanned files, and again those whose macros or includes have changed. Returns the project then.
    fn preprocess(&mut self, mut project: Project<'b>) -> Result<Project<'b>, Halt> {
        let is_steered = self.files.changed().any(|(path, _)| steers_includes(path));
        if !is_steered && !self.files.changed().any(|(_, file)| is_involved(file)) {
            return Ok(project);
        }
        // Each is a pass over all paths, and every include will need the index that the second makes.
        let (mostly_cpp, _) =
            rayon::join(|| is_mostly_cpp(self.files.present().map(|file| file.path)), || project.by_file_name());
        let has_turned = self.files.changed().any(|(_, file)| file.is_removed || file.before.is_none())
            && mostly_cpp != is_mostly_cpp(self.files.known.iter().map(|known| known.record.path));
        let impact = self.macro_impact(is_steered);
        let rewired = impact.includers(&self.previous.graph);
        let candidates = self.files.present().filter(|file| file.record.has_facts() && has_preprocessor(file.language));
        let reached = candidates.filter(|file| {
            has_turned
                || file.entry.is_some_and(|entry| entry.fresh.is_some())
                || rewired.contains(file.path)
                || impact.changes_text_of(&file.record)
        });
        let paths = reached.map(|file| file.path).collect();
        let extracted = self.each(Phase::Extract, paths, |path, arena| {
            let extract = |file| self.reader.preprocess(&project, file, path, mostly_cpp, arena);
            Ok(project.find(path).map(extract).transpose()?)
        })?;
        if project.has_lost_facts() {
            return Err(Halt::LostFacts);
        }
        let (count, mut replacements) = (extracted.len(), Vec::new());
        for (path, fresh) in extracted {
            let file = self.files.entry(path);
            (file.fresh, file.is_rewired) = (fresh, rewired.contains(path));
            if let Some(facts) = file.new_facts().filter(|_| has_preprocessor(file.language())) {
                replacements.extend(languages::source_file(
                    path,
                    file.language(),
                    file.record(path).facts,
                    Some(facts),
                ));
            }
        }
        // A file that turns out to be skipped leaves the project, which numbers its files anew.
        if replacements.len() < count {
            return Ok(self.project());
        }
        project.replace(replacements);
        Ok(project)
    }

    /// The files whose segments may differ from those of the previous graph.
    fn stale(&self, project: &Project<'_>) -> Vec<&'b str> {
        let (mut impact, none, files) = (Impact::default(), Facts::default(), &self.files);
        let is_stale = |file: &Entry<'b>| file.is_changed() || file.is_rewired || file.is_edited();
        if files.present().any(|file| !file.entry.is_some_and(is_stale)) {
            files.edits(&none).for_each(|(path, before, after)| impact.add_edit(path, before, after));
            let had_folder = |folder: &str| files.known_under(&format!("{folder}/")).any(|it| it.record.has_facts());
            let moved = Vec::from_iter(files.moved());
            for path in &moved {
                impact.add_path(path, |folder| had_folder(folder) && project.has_folder(folder));
            }
            let leads = |path| Family::of_manifest(path).and_then(|(_, manifest)| manifest.may_lead_to);
            let leads_to_moved = |path| {
                let Some((may_lead_to, file)) = leads(path).and_then(|it| Some((it, project.find(path)?))) else {
                    return false;
                };
                moved.iter().any(|moved| {
                    Family::of_path(moved).is_none_or(|own| Some(own) == Family::of_path(path))
                        && may_lead_to(project.facts(file), moved)
                })
            };
            if files.changed().any(|(path, _)| leads(path).is_some())
                || !moved.is_empty() && files.present().any(|file| leads_to_moved(file.path))
            {
                impact.add_manifests();
            }
        }
        let reaches = impact.reaches();
        let reached = files.known.par_iter().filter(|known| reaches(&known.record)).map(|known| known.record.path);
        let mut stale: Vec<_> = reached.filter(|path| !files.entries.get(path).is_some_and(is_stale)).collect();
        stale
            .extend(files.entries.iter().filter(|(_, file)| !file.is_removed && is_stale(file)).map(|(&path, _)| path));
        stale
    }

    /// Links the stale files. Also returns the project's exports, if the graph is to get a new base.
    fn link(&mut self, project: Project<'b>) -> Result<(Spool, Option<ExportIndex>), Halt> {
        let (stale, spool) = (self.stale(&project), Spool::default());
        stale.iter().for_each(|path| _ = self.files.entry(path));
        let linked = self.each(Phase::Link, stale, |path, arena| {
            let (entry, file) = (&self.files.entries[path], project.find(path));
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
        let (graph, is_kept) =
            (&self.previous.graph, |path: &str| self.files.entries[path].before.is_some_and(|known| known.in_delta));
        let added: usize = linked.iter().filter(|(path, _)| !is_kept(path)).map(|(_, (weight, _))| weight).sum();
        let folds = graph.base().file_count() == 0
            || graph.delta().weight() + added > FOLD_WEIGHT.max(graph.base().weight() / FOLD_SHARE);
        let exports = folds.then(|| project.all_exports());
        if project.has_lost_facts() {
            return Err(Halt::LostFacts);
        }
        linked.into_iter().for_each(|(path, (_, reads))| self.files.entry(path).reads = Some(reads));
        Ok((spool, exports))
    }

    fn renames(&self) -> Vec<(String, String)> {
        let gone = self.files.entries.iter().filter(|(_, file)| file.is_removed);
        let gone: Vec<_> = gone
            .filter_map(|(&path, file)| {
                Some(Candidate { path, content: file.before?.record.content, facts: file.old_facts.as_deref()? })
            })
            .collect();
        let new = self.files.entries.iter().filter(|(_, file)| file.before.is_none() && !gone.is_empty());
        let new = new
            .filter_map(|(&path, file)| {
                Some(Candidate { path, content: file.fresh.as_ref()?.content, facts: file.new_facts()? })
            })
            .collect();
        find_renames(gone, new)
    }

    fn assemble(self, spool: Spool, exports: Option<ExportIndex>) -> Result<(Snapshot, Rewritten), BuildError> {
        let is_linked = |file: &Present<'_, '_>| file.entry.is_some_and(|entry| entry.reads.is_some());
        let rewritten = self.files.present().filter(|file| exports.is_some() || file.in_delta || is_linked(file));
        let tables = Tables::new(rewritten.map(|file| file.record), exports.clone().unwrap_or_default());
        let removed = Vec::from_iter(self.files.changed().filter(|(_, file)| file.is_removed).map(|(path, _)| path));
        let (previous, is_whole) = (self.previous, self.files.present().all(|file| is_linked(&file)));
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
