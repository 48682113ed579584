//! Damaged stores, and stores that are shared with other tools.

use std::fs;

use crate::scratch::{Scratch, current, files, files_under};

fn damages(intact: &[u8]) -> Vec<Vec<u8>> {
    let flipped = |position: usize| {
        let mut bytes = intact.to_vec();
        bytes[position] ^= 0x55;
        bytes
    };
    let length = intact.len();
    let cut = [0, 5, length / 2, length - 1].map(|end| intact[..end].to_vec());
    let flips = [0, 6, 9, length / 2, length - 20, length - 10].map(flipped);
    cut.into_iter().chain(flips).chain([vec![0xff; length], vec![0; length]]).collect()
}

#[test]
fn a_damaged_head_or_base_is_rebuilt() {
    let project = Scratch::with(&["a.py", "b.py"]);
    project.index();
    for prefix in ["working.", "working-"] {
        for index in 0..damages(&[0; 32]).len() {
            let file = project.stored_file("_default", prefix);
            fs::write(&file, &damages(&fs::read(&file).unwrap())[index]).unwrap();
            let report = project.index();
            assert!(!report.incremental, "{prefix} {index}");
            assert_eq!(files(&report.view), ["a.py", "b.py"]);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_server_notices_damage_to_what_it_has_mapped() {
    let project = Scratch::with(&["a.py"]);
    let server = project.open();
    server.watch();
    for prefix in ["working.", "working-"] {
        current(&server);
        current(&server);
        fs::write(project.stored_file("_default", prefix), "").unwrap();
        assert_eq!(files(&current(&server)), ["a.py"]);
    }
}

#[test]
fn garbage_in_every_file_of_the_store_costs_only_a_rebuild() {
    let project = Scratch::committed(&["a.py", "b.py"]);
    project.index();
    for file in files_under(&project.path(".codegraph")).into_keys() {
        fs::write(file, [0xfe; 100]).unwrap();
    }
    project.add("c.py");
    assert_eq!(project.files(), ["a.py", "b.py", "c.py"]);
    assert_eq!(project.git("status --porcelain"), "?? c.py");
}

#[test]
fn a_damaged_label_is_reported_and_can_be_stored_again() {
    let project = Scratch::with(&["a.py"]);
    project.index_as("kept");
    fs::write(project.stored_file("kept", "label."), "garbage").unwrap();
    project.open().gc(&Default::default()).unwrap();
    assert!(project.refusal_of(Some("kept")).starts_with("the label `kept` is damaged"));
    project.index_as("kept");
    assert_eq!(files(&project.view_of("kept")), ["a.py"]);
}

/// A copy breaks the same seal as another version of the analysis does.
#[test]
fn a_copied_store_keeps_its_labels_and_is_otherwise_rebuilt() {
    let project = Scratch::with(&["a.py", "b.py"]);
    project.index();
    project.index_as("kept");
    let copy = project.copy_to("copy");
    copy.remove("b.py");
    let report = copy.index();
    assert_eq!((report.incremental, report.parsed), (false, 1));
    assert_eq!(files(&copy.view_of("kept")), ["a.py", "b.py"]);
}

#[test]
fn a_moved_project_keeps_its_graph() {
    let project = Scratch::with(&["a.py"]);
    project.index();
    fs::rename(&project.root, project.outside.join("moved")).unwrap();
    assert_eq!(project.beside("moved", &[]).index().parsed, 0);
}

#[test]
fn other_tools_files_are_never_touched() {
    let theirs = [".codegraph/.gitignore", ".codegraph/graph.db", ".codegraph/main/state", ".codegraph/config"];
    let project = Scratch::committed(&theirs);
    let before = files_under(&project.path(".codegraph"));
    project.add("a.py");
    project.index();
    project.index_as("config");
    assert_eq!(project.stored_branches(), ["config", "main"]);
    assert_eq!(project.git("status --porcelain"), "?? a.py");
    let options = codegraph_index::GcOptions { branches: project.stored_branches(), ..Default::default() };
    assert_eq!(project.open().gc(&options).unwrap().dropped, ["config", "main"]);
    let mut after = files_under(&project.path(".codegraph"));
    after.retain(|path, _| !path.starts_with(project.path(".codegraph/.cgraph")));
    assert_eq!(after, before);
}
