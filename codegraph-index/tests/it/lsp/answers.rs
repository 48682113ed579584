//! What answers do to the graph, and how long they last.

use codegraph_index::{Control, IndexOptions};
use serde_json::{Value, json};

use super::{
    APP, CLOUD, DISK, UNAIDED, calls,
    fake::{install, install_with, take_log},
    lsp, server, shop,
};
use crate::scratch::{Scratch, current};

const ANSWERED: &str = "3 Cloud.save lsp, 4 Disk.save lsp, 6 Disk exact";

/// It resolves one call, corrects one guess, and gives the other to a library.
fn script() -> Value {
    json!({ "save": ["cloud%20%C3%A9.py:2:8"], "load": ["disk.py:2:8"], "eject": ["../library.py:1:0"] })
}

fn answered() -> Scratch {
    let project = shop().in_git();
    install(&project, script());
    assert_eq!((calls(&project.index().view).as_str(), take_log(&project).as_str()), (UNAIDED, ""));
    let report = project.index_with(lsp());
    assert_eq!((server(&report).calls, server(&report).resolved, server(&report).external), (3, 2, 1));
    assert_eq!((calls(&report.view).as_str(), take_log(&project).as_str()), (ANSWERED, "start save load eject exit"));
    project
}

#[test]
fn answers_outlast_other_edits_and_are_asked_once() {
    let project = answered();
    project.add("a.py");
    assert_eq!(calls(&project.view()), ANSWERED);
    project.write("app.py", APP);
    assert_eq!(calls(&project.index_with(lsp()).view), ANSWERED);
    project.git("checkout -b next");
    assert_eq!((calls(&project.view()).as_str(), take_log(&project).as_str()), (ANSWERED, ""));
    assert_eq!(calls(&project.view().without_lsp()), UNAIDED);
}

#[test]
fn an_answer_goes_with_its_file_or_its_target() {
    let project = answered();
    let workspace = project.open();
    project.write("cloud é.py", format!("{CLOUD}# edited\n"));
    assert_eq!(calls(&current(&workspace)), "4 Disk.save lsp, 6 Disk exact, 3 save?");
    project.index_with(lsp());
    assert_eq!((calls(&current(&workspace)).as_str(), take_log(&project).as_str()), (ANSWERED, "start save exit"));

    project.write("disk.py", format!("\n{DISK}"));
    assert_eq!(calls(&current(&workspace)), "3 Cloud.save lsp, 4 Cloud.load inferred, 6 Disk exact");
    project.write("app.py", format!("{APP}# edited\n"));
    assert_eq!((calls(&current(&workspace)).as_str(), take_log(&project).as_str()), (UNAIDED, ""));
}

#[test]
fn an_answer_gives_way_to_an_exact_edge() {
    let project = shop();
    project.write("app.py", "from make import make\ndef main(it): make(it).save()\n");
    project.write("make.py", "def make(it): return it.part\n");
    install(&project, script());
    assert_eq!(calls(&project.index_with(lsp()).view), "2 Cloud.save lsp, 2 make exact");
    project.write("make.py", "from disk import Disk\ndef make(it) -> Disk: ...\n");
    assert_eq!(calls(&project.view()), "2 Disk.save exact, 2 make exact");
}

#[test]
fn a_full_index_drops_the_layer_and_no_other_graph_has_it() {
    let project = answered();
    assert_eq!([calls(&project.index_as("label").view), calls(&project.view_of("HEAD"))], [UNAIDED; 2]);
    for branch in ["label", "HEAD"] {
        let options = IndexOptions { branch: Some(branch.into()), ..lsp() };
        let refusal = project.open().index(&options, &Control::default()).unwrap_err().to_string();
        assert!(refusal.ends_with(&format!("`{branch}` is not the branch of the working tree")), "{refusal}");
    }
    project.index_with(IndexOptions { full: true, ..IndexOptions::default() });
    assert_eq!((calls(&project.view()).as_str(), take_log(&project).as_str()), (UNAIDED, ""));
}

#[test]
fn an_answer_that_names_no_function_changes_nothing_and_is_kept() {
    let project = shop();
    install(&project, json!({ "save": ["app.py:2:9"], "load": [], "eject": ["disk.py:4000000000:7", "gone.py:1:0"] }));
    let report = project.index_with(lsp());
    assert_eq!((calls(&report.view).as_str(), server(&report).undecided), (UNAIDED, 3));
    assert_eq!(project.index_with(lsp()).lsp.unwrap().servers, []);
}

#[test]
fn a_server_gets_its_settings_and_time_to_load() {
    let project = shop();
    project.write("app.py", "def main(store): store.save()\r\n");
    install_with(&project, json!({ "loads": true, "setting": 7, "save": ["disk.py:2:8"] }), "settings.a.b = 7");
    assert_eq!(calls(&project.index_with(lsp()).view), "1 Disk.save lsp");
}

#[test]
fn a_server_can_be_told_the_source_folders() {
    let project = Scratch::with(&[]);
    project.write("core/src/a/b/C.java", "package a.b; class C { void f() {} }");
    project.write(
        "test/D.java",
        "class D { void f() {} void g(java.util.concurrent.Exchanger<D> e) {\n  e.exchange(this).f(); } }",
    );
    project.write("astray/E.java", "package a; class E {}");
    let script = json!({ "options": { "paths": ["core/src", "test"] }, "f": ["core/src/a/b/C.java:1:28"] });
    install_with(&project, script, "options.paths = '{source_folders}'");
    assert_eq!(calls(&project.index_with(lsp()).view), "2 b.C.f lsp");
}

#[test]
fn a_prototype_stands_for_its_body_and_twins_for_other_builds_stay() {
    let project = Scratch::with(&[]);
    project.write("a.h", "struct A {\n  void run();\n};\nstruct B {\n  void run();\n};\nvoid nap();\nvoid wake();\n");
    project.write("a.cc", "#include \"a.h\"\nvoid A::run() {}\nvoid B::run() {}\n");
    for twin in ["posix.cc", "windows.cc"] {
        project.write(twin, "#include \"a.h\"\nvoid nap() {}\nvoid wake() {}\n");
    }
    project.write(
        "main.cc",
        "#include \"a.h\"\ntemplate <class T> void go(T it) {\n  it.run();\n  nap();\n  wake();\n}\n",
    );
    // Where its headers are missing, clangd may name whatever enejects a call.
    install(&project, json!({ "run": ["a.h:5:7"], "nap": ["posix.cc:2:5"], "wake": ["main.cc:2:24"] }));
    let expected = "3 B::run lsp, 4 nap lsp, 4 nap inferred, 5 wake inferred, 5 wake inferred";
    assert_eq!(calls(&project.index_with(lsp()).view), expected);
}
