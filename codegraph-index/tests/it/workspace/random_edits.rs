//! Through a real checkout, with branches and a watcher, every answer comes from the graph that a rebuild gives.

use codegraph_index::{Control, GcOptions};
use fastrand::Rng;

use crate::{
    graph::{
        fixture::{Indexer, Tree, assert_same_lines, dump},
        incremental::{edit, with_users},
        languages::PROJECTS,
    },
    scratch::{Scratch, current},
};

fn write(scratch: &Scratch, before: &Tree, after: &Tree) {
    before.0.keys().filter(|&path| !after.0.contains_key(path)).for_each(|path| scratch.remove(path));
    after
        .0
        .iter()
        .filter(|&(path, bytes)| before.0.get(path) != Some(bytes))
        .for_each(|(path, bytes)| scratch.write(path, bytes));
}

#[test]
fn edits_commits_and_branch_switches_give_the_graph_of_a_rebuild() {
    let files = PROJECTS.iter().flat_map(|(name, project)| {
        with_users(project).0.into_iter().map(move |(path, text)| (format!("{name}/{path}"), text))
    });
    let (original, mut rng, scratch) = (Tree(files.collect()), Rng::with_seed(7), Scratch::with(&[]));
    write(&scratch, &Tree::default(), &original);
    let scratch = scratch.in_git();
    let names = ["main", "feature/x", "Feature/Y"];
    names[1..].iter().for_each(|name| _ = scratch.git(&format!("branch {name}")));
    let (mut trees, mut here, server) = (names.map(|_| original.clone()), 0, scratch.open());
    server.watch();
    let mut rebuilder = Indexer::default();
    let mut rebuilt = |tree: &Tree| {
        rebuilder = Indexer::with_cache(std::mem::take(&mut rebuilder.cache));
        dump(&rebuilder.update(tree).snapshot.graph)
    };
    for step in 0..40 {
        let before = trees[here].clone();
        (0..4).for_each(|_| edit(&mut trees[here], &original, &mut rng));
        trees[here].0.retain(|_, bytes| bytes != b"unreadable");
        write(&scratch, &before, &trees[here]);
        if step % 4 == 3 {
            scratch.commit();
            let left = std::mem::replace(&mut here, rng.usize(..names.len()));
            scratch.git(&format!("checkout {}", names[here]));
            assert_same_lines(
                &dump(scratch.view_of(names[left]).graph()),
                &rebuilt(&trees[left]),
                &format!("a ref, step {step}"),
            );
        }
        let view = if rng.bool() { current(&server) } else { scratch.view() };
        assert_same_lines(&dump(view.graph()), &rebuilt(&trees[here]), &format!("step {step}"));
    }
    assert!(server.gc(&GcOptions::default()).unwrap().facts_dropped > 0, "the facts of old edits are collected");
    scratch.write("late.py", "def late(): ...\n");
    assert!(server.index(&Default::default(), &Control::default()).unwrap().parsed <= 1, "those in use are kept");
}
