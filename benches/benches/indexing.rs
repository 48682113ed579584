//! Extraction, linking and updating, on a generated project held in memory.

use std::{collections::HashMap, io, sync::Mutex};

use bytes::Bytes;
use codegraph_index::{
    Control,
    build::{Built, Changes, FactCache, FactsKey, Snapshot, Sources, Touched, build},
};
use criterion::{Criterion, Throughput};

const CLASSES: usize = 500;

#[derive(Clone)]
struct Tree(HashMap<String, String>);

impl Sources for Tree {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        Ok(self.0.get(path).ok_or(io::ErrorKind::NotFound)?.clone().into())
    }
}

/// Facts in memory. Once frozen it keeps no more, so that each round does the same work.
#[derive(Default)]
struct Cache {
    facts: Mutex<HashMap<FactsKey, Bytes>>,
    is_frozen: bool,
}

impl FactCache for Cache {
    fn get(&self, key: &FactsKey) -> Option<Bytes> {
        self.facts.lock().ok()?.get(key).cloned()
    }

    fn put(&self, key: FactsKey, facts: &[u8]) -> io::Result<()> {
        if let (false, Ok(mut kept)) = (self.is_frozen, self.facts.lock()) {
            kept.insert(key, Bytes::copy_from_slice(facts));
        }
        Ok(())
    }

    fn flush(&self) -> io::Result<()> {
        Ok(())
    }
}

fn run<'p>(previous: Option<&Snapshot>, paths: impl Iterator<Item = &'p String>, tree: &Tree, cache: &Cache) -> Built {
    let touched = paths.map(|path| Touched { path: path.clone(), size: tree.0[path].len() as u64 }).collect();
    build(previous, &Changes { touched, removed: Vec::new() }, tree, cache, &Control::default())
        .expect("memory does not fail")
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let tree = Tree(codegraph_benches::sources(CLASSES).into_iter().collect());
    let (empty, mut warm) = (Cache { is_frozen: true, ..Cache::default() }, Cache::default());
    let snapshot = run(None, tree.0.keys(), &tree, &warm).snapshot;
    warm.is_frozen = true;

    let mut whole = criterion.benchmark_group("whole project");
    whole.throughput(Throughput::Bytes(tree.0.values().map(|text| text.len() as u64).sum()));
    whole.bench_function("extraction and linking", |b| b.iter(|| run(None, tree.0.keys(), &tree, &empty)));
    whole.bench_function("linking of cached facts", |b| b.iter(|| run(None, tree.0.keys(), &tree, &warm)));
    whole.finish();

    // A file that calls no other, so that parsing and extracting it is nearly all the work.
    let (path, body) =
        ("Alone.java".to_owned(), "int step(int n) { int sum = n * 2; return sum > 9 ? sum : n - 1; }\n");
    let alone = Tree([(path, format!("class Alone {{\n{}}}\n", body.repeat(2000)))].into());
    criterion.bench_function("extraction of one large file", |b| b.iter(|| run(None, alone.0.keys(), &alone, &empty)));

    for (name, path, from, to) in [
        ("update after editing a body", "part5/Unit250.java", "depth - 1", "depth - 2"),
        ("update after re-signing what all call", "core/Log.java", "String text", "Object text"),
    ] {
        let (mut edited, path) = (tree.clone(), path.to_owned());
        edited.0.insert(path.clone(), tree.0[&path].replace(from, to));
        criterion.bench_function(name, |b| b.iter(|| run(Some(&snapshot), [&path].into_iter(), &edited, &warm)));
    }
    criterion.final_summary();
}
