//! Evaluates files of a finished snapshot again, for what its graph does not keep.

use bumpalo::Bump;
use codegraph_core::{File, Node};
use rayon::prelude::*;

use super::{FactCache, Snapshot, deep_threads, tables::Known};
use crate::{
    Arguments, Use, Verdict,
    facts::Facts,
    languages::{self, Language},
    link::{UseReader, blanket_imports},
    project::{Lookups, Project},
};

/// What one file uses.
#[derive(Debug, Default)]
pub struct FileUses<'g> {
    /// Its imports, then its calls and references.
    pub uses: Vec<Use<'g>>,
    /// Stands for each import that brings in names without listing them.
    pub blanket_imports: Vec<u64>,
}

impl Snapshot {
    /// The uses in each of `files`, unless `cache` has lost facts.
    pub(crate) fn uses<'g>(&'g self, cache: &dyn FactCache, files: &[File<'g>]) -> Option<Vec<FileUses<'g>>> {
        self.reread(
            cache,
            files,
            |file| file.path(),
            |_, reader, facts| FileUses { uses: reader.uses(), blanket_imports: blanket_imports(facts) },
        )
    }

    /// Whether each function takes the arguments beside it, unless `cache` has lost facts.
    pub(crate) fn verdicts<'g>(
        &'g self,
        cache: &dyn FactCache,
        calls: &[(Node<'g>, &Arguments)],
    ) -> Option<Vec<Verdict>> {
        self.reread(cache, calls, |call| call.0.path(), |call, reader, _| reader.verdict_of(call.0, call.1))
    }

    fn reread<'g, Item: Sync, T: Default + Send>(
        &'g self,
        cache: &dyn FactCache,
        items: &[Item],
        path_of: impl Fn(&Item) -> &str + Sync,
        read: impl Fn(&Item, UseReader<'_, 'g>, &Facts) -> T + Sync,
    ) -> Option<Vec<T>> {
        if items.is_empty() {
            return Some(Vec::new());
        }
        let files = self.known().filter(|known| known.record.has_facts());
        let files = files.filter_map(|Known { record, language, .. }| {
            languages::source_file(record.path, language, record.facts, None)
        });
        let project = Project::new(
            files.collect(),
            cache,
            languages::prelude,
            &self.base_tables.exports,
            self.base_tables.exporters(),
        );
        let read_one = |item| {
            let file = project.find(path_of(item))?;
            let (facts, arena) = (project.facts(file), Bump::new());
            let policy = Language::of_code(facts.language).family.front_end()?.policy;
            let reader = UseReader::new(Lookups::new(&project, file), &self.graph, policy, &arena);
            Some(read(item, reader, facts))
        };
        let threads = deep_threads().ok()?;
        let all = threads.install(|| items.par_iter().map(|item| read_one(item).unwrap_or_default()).collect());
        (!project.has_lost_facts()).then_some(all)
    }
}
