//! Which files count as source.

use codegraph_core::Coverage;
use codegraph_index::{Control, IndexOptions, build::MAX_FILE_BYTES};

use crate::scratch::{Scratch, current, files, settle};

#[test]
fn folders_are_judged_by_what_they_are_and_not_by_name() {
    let kept = ["build/a.py", "env/a.py", "target/a.py", "vendor/a.py"];
    let project = Scratch::with(&kept);
    let dropped =
        ["node_modules/a.py", "x/pyvenv.cfg", "x/lib/a.py", "y/CACHEDIR.TAG", "y/a.py", ".hidden/a.py", "a.png"];
    dropped.iter().for_each(|path| project.add(path));
    assert_eq!(project.files(), kept);
}

#[test]
fn ignore_files_nest_and_work_outside_git() {
    let project =
        Scratch::with(&["a.py", "a_gen.py", "out/a.py", "sub/a.py", "sub/b_gen.py", "sub/c_gen.py", "sub/out/a.py"]);
    project.write(".gitignore", "\u{feff}*_gen.py\r\n/out/\r\n");
    project.write("sub/.gitignore", "!b_gen.py\n/a.py\n");
    assert_eq!(project.files(), ["a.py", "sub/b_gen.py", "sub/out/a.py"]);
}

#[cfg(feature = "lang-c")]
#[test]
fn a_compilation_database_counts_though_git_ignores_it() {
    let project = Scratch::committed(&["a.py"]);
    project.write(".gitignore", "build/\ncompile_commands.json\n");
    ["build/made.py", "build/deep/compile_commands.json", "sub/compile_commands.json"]
        .iter()
        .for_each(|path| project.add(path));
    assert_eq!(project.files(), ["a.py"]);
    ["build/compile_commands.json", "compile_commands.json"].iter().for_each(|path| project.write(path, "[]"));
    assert_eq!(project.files(), ["a.py", "build/compile_commands.json", "compile_commands.json"]);
    project.write(".cgraphignore", "build/\n");
    assert_eq!(project.files(), ["a.py", "compile_commands.json"]);
}

#[test]
fn a_tracked_file_is_source_whatever_git_would_ignore() {
    let tracked = [".tools/a.py", "gen/deep/a.py", "node_modules/a.py"];
    let project = Scratch::committed(&tracked);
    project.write(".gitignore", "gen/\n");
    project.write(".git/info/exclude", "local.py\n");
    [".tools/b.py", "gen/b.py", "gen/deep/b.py", "node_modules/b.py", "local.py"]
        .iter()
        .for_each(|path| project.add(path));
    assert_eq!(project.files(), tracked);
}

#[test]
fn cgraphignore_overrules_git_in_the_working_tree_and_in_refs() {
    let project = Scratch::with(&["a.py", "sub/a.py", "sub/b.py", "third/a.py"]);
    project.write(".cgraphignore", "third/\n!made.py\n");
    project.write("sub/.cgraphignore", "/a.py\n");
    project.write(".gitignore", "made.py\n");
    let project = project.in_git();
    project.add("made.py");
    assert_eq!(project.files(), ["a.py", "made.py", "sub/b.py"]);
    assert_eq!(files(&project.view_of("HEAD")), ["a.py", "sub/b.py"]);
}

#[test]
fn given_patterns_stay_until_others_are_given() {
    let project = Scratch::committed(&["a.py", "docs/a.py", "tests/a.py"]);
    assert_eq!(files(&project.index_ignoring(&["tests"]).view), ["a.py", "docs/a.py"]);
    project.add("tests/b.py");
    assert_eq!(project.files(), ["a.py", "docs/a.py"]);
    assert_eq!(
        files(&project.index_with(IndexOptions { full: true, ..IndexOptions::default() }).view),
        ["a.py", "docs/a.py"]
    );
    assert_eq!(files(&project.view_of("HEAD")), ["a.py", "docs/a.py"], "a new graph inherits them");
    assert_eq!(files(&project.index_ignoring(&["docs/**", "b.py"]).view), ["a.py", "tests/a.py"]);
    assert_eq!(files(&project.index_ignoring(&["./tests", "./a.py"]).view), ["docs/a.py"]);
    project.index_ignoring(&[]);
    assert_eq!(project.files().len(), 4);
}

#[test]
fn a_bad_pattern_is_refused_before_anything_is_stored() {
    let project = Scratch::with(&["a.py"]);
    let options = IndexOptions { ignore: Some(vec!["[z-a]".into()]), ..IndexOptions::default() };
    let error = project.open().index(&options, &Control::default()).unwrap_err().to_string();
    assert!(error.starts_with("\"[z-a]\" is not an ignore pattern"), "{error}");
    assert!(!project.path(".codegraph").exists());
}

#[test]
fn a_folder_inside_a_repository_follows_the_rules_above_it() {
    let repository = Scratch::committed(&["top.py", "app/a.py", "app/tracked_gen.py"]);
    repository.write(".gitignore", "*_gen.py\n/app/out\n");
    let app = repository.beside("shop/app", &["b_gen.py", "out/a.py"]);
    assert_eq!(app.files(), ["a.py", "tracked_gen.py"]);
    assert_eq!(files(&app.view_of("HEAD")), ["a.py", "tracked_gen.py"]);
    settle();
    app.view();
    repository.write(".gitignore", "*\n");
    assert_eq!(app.files().len(), 4, "rules that ignore the whole project do not apply to it");
}

#[test]
fn submodules_are_read_in_the_working_tree_and_in_refs() {
    let project = Scratch::committed(&["a.py"]);
    let library = project.beside("library", &[".ci/run.py", "lib.py"]).in_git();
    project.git(&format!("submodule add {} deps/library", library.url()));
    project.commit();
    let all = ["a.py", "deps/library/.ci/run.py", "deps/library/lib.py"];
    assert_eq!(project.files(), all);
    project.write("deps/library/lib.py", "edited = 1\n");
    let committed = project.view_of("HEAD");
    assert_eq!(files(&committed), all);
    assert_eq!(crate::scratch::text(&committed, "deps/library/lib.py").unwrap(), "origin = \"lib.py\"\n");

    project.git(&format!("clone {} ../bare-of-submodules", project.url()));
    let clone = project.beside("bare-of-submodules", &[]);
    assert_eq!((clone.files(), files(&clone.view_of("HEAD"))), (vec!["a.py".into()], vec!["a.py".into()]));
}

#[test]
fn a_worktree_inside_the_project_is_left_out() {
    let project = Scratch::committed(&["a.py"]);
    project.git("worktree add trees/fix");
    assert_eq!(project.files(), ["a.py"]);
}

#[test]
fn an_oversized_file_costs_only_itself() {
    let project = Scratch::with(&["a.py"]);
    std::fs::File::create(project.path("huge.py")).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
    let view = project.view();
    let huge = view.graph().file("huge.py").unwrap();
    assert_eq!((huge.coverage(), huge.problem()), (Coverage::Skipped, "larger than 64 MiB"));
    assert_eq!(view.graph().file("a.py").unwrap().coverage(), Coverage::Whole);
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_text_are_reported() {
    use std::{ffi::OsStr, fs, os::unix::ffi::OsStrExt};
    let project = Scratch::with(&["sp ace/é.py"]);
    fs::write(project.root.join(OsStr::from_bytes(b"caf\xe9.py")), "").unwrap();
    fs::create_dir(project.root.join(OsStr::from_bytes(b"d\xe9"))).unwrap();
    let view = project.view();
    assert_eq!(files(&view), ["caf\u{fffd}.py", "sp ace/é.py"]);
    assert_eq!(view.graph().file("caf\u{fffd}.py").unwrap().problem(), "its name is not UTF-8");
    assert_eq!(Vec::from_iter(view.unreadable_folders()), ["d\u{fffd}/"]);
}

#[test]
fn a_file_with_no_extension_counts_while_it_has_a_shebang() {
    let project = Scratch::with(&["a.py"]);
    project.write("LICENSE", "Free to use.\n");
    project.write("bin/run", "#!/usr/bin/env python3\ndef main(): ...\n");
    project.write("bin/later", "def main(): ...\n");
    let project = project.in_git();
    project.git("branch first");
    settle();
    let server = project.open();
    server.watch();
    assert_eq!(files(&current(&server)), ["a.py", "bin/run"]);
    project.write("bin/later", "#!/usr/bin/python\ndef main(): ...\n");
    project.write("bin/run", "Retired.\n");
    assert_eq!(files(&current(&server)), ["a.py", "bin/later"]);
    project.write("bin/later", "Retired.\n");
    assert_eq!(project.files(), ["a.py"]);
    assert_eq!(files(&project.view_of("first")), ["a.py", "bin/run"]);
}
