//! Garbage collection.

use std::time::Duration;

use codegraph_index::{GcOptions, GcReport};

use crate::scratch::{Scratch, age, files};

fn with_graphs() -> Scratch {
    let project = Scratch::committed(&["a.py"]);
    project.index();
    for branch in ["old", "recent"] {
        project.branch_with(branch, &["b.py"]);
        project.index_as(branch);
    }
    project.index_as("label");
    project
}

fn collect(project: &Scratch, options: GcOptions) -> GcReport {
    project.open().gc(&options).unwrap()
}

#[test]
fn the_graph_of_a_deleted_branch_goes() {
    let project = with_graphs();
    assert_eq!(collect(&project, GcOptions::default()), GcReport::default());
    project.git("branch -D old");
    let report = collect(&project, GcOptions::default());
    assert_eq!(report.dropped, ["old"]);
    assert!(report.bytes_freed > 0 && !project.path(".codegraph/old").exists());
    assert_eq!(files(&project.view_of("recent")), ["a.py", "b.py"]);
}

#[test]
fn an_unused_graph_goes_unless_it_is_checked_out_or_a_label() {
    let project = with_graphs();
    for branch in project.stored_branches() {
        age(&project.stored_file(&branch, "lock"), 31);
    }
    project.view_of("recent");
    assert_eq!(collect(&project, GcOptions::default()).dropped, ["old"]);
    assert_eq!(collect(&project, GcOptions { ttl: Duration::ZERO, ..GcOptions::default() }).dropped, ["recent"]);
    assert_eq!(project.stored_branches(), ["label", "main"]);
}

#[test]
fn a_label_goes_when_it_is_named() {
    let project = with_graphs();
    let named = |name: &str| GcOptions { branches: vec![name.into()], ..GcOptions::default() };
    assert_eq!(collect(&project, named("label")).dropped, ["label"]);
    let error = project.open().gc(&named("label")).unwrap_err();
    assert_eq!(error.to_string(), "no graph is stored for `label`; stored graphs: main, old, recent");
}

#[test]
fn collection_runs_by_itself_after_a_day() {
    let project = with_graphs();
    project.git("branch -D old");
    project.add("c.py");
    project.view();
    assert!(project.stored_branches().contains(&"old".into()));
    age(&project.stored_file(".cgraph", "collected"), 2);
    project.add("d.py");
    project.view();
    assert_eq!(project.stored_branches(), ["label", "main", "recent"]);
}
