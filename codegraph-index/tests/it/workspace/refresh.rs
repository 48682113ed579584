//! Every answer reflects the files as they are, with and without a watcher.

use std::{fs, sync::Arc};

use codegraph_index::{Control, Error, IndexOptions, Phase, View, Workspace};
use rayon::prelude::*;

use crate::scratch::{Scratch, current, files, files_under, settle, text};

/// Runs `check` with a new workspace for each question, then with one that watches.
fn swept_and_watched(paths: &[&str], check: impl Fn(&Scratch, &dyn Fn() -> Arc<View>)) {
    for is_watched in [false, true] {
        let project = Scratch::committed(paths);
        let server = watching(&project);
        let ask = || if is_watched { current(&server) } else { project.view() };
        check(&project, &|| {
            let view = ask();
            // What follows must then be found by its stamp or event, and not because everything is in doubt.
            settle();
            ask();
            ask();
            view
        });
        assert_eq!(server.is_watching(), is_watched && cfg!(target_os = "linux"));
    }
}

fn watching(project: &Scratch) -> Workspace {
    let workspace = project.open();
    workspace.watch();
    workspace
}

#[test]
fn index_reports_what_changed() {
    let project = Scratch::with(&["a.py", "b.py", "c.py"]);
    let first = project.index();
    assert_eq!((first.incremental, first.changed.len(), first.parsed), (false, 3, 3));
    project.write("a.py", "edited = 1\n");
    project.remove("b.py");
    project.add("c.py");
    project.add("d.py");
    let second = project.index();
    assert_eq!(second.changed, ["a.py", "b.py", "d.py"]);
    assert_eq!((second.incremental, second.parsed), (true, 2));
    let full = project.index_with(IndexOptions { full: true, ..IndexOptions::default() });
    assert_eq!((full.incremental, full.parsed), (false, 3));
}

#[test]
fn a_query_with_no_change_writes_nothing_and_an_edit_keeps_the_base() {
    let project = Scratch::committed(&["a.py", "b.py", "c/d.py"]);
    (0..40).for_each(|number| project.add(&format!("more/m{number}.py")));
    project.index();
    settle();
    project.view();
    let (before, base) = (files_under(&project.outside), project.stored_file("main", "working-"));
    project.view();
    assert_eq!(files_under(&project.outside), before);
    project.write("a.py", "edited = 1\n");
    project.view();
    assert_eq!(project.stored_file("main", "working-"), base);
    assert_eq!(project.git("status --porcelain -- .codegraph"), "");
}

#[cfg(unix)]
#[test]
fn an_edit_that_keeps_size_and_mtime_is_seen() {
    swept_and_watched(&["a.py"], |project, ask| {
        let modified = project.path("a.py").metadata().unwrap().modified().unwrap();
        for content in ["x = 1\n", "x = 2\n", "x = 3\n"] {
            project.write("a.py", content);
            fs::File::open(project.path("a.py")).unwrap().set_modified(modified).unwrap();
            assert_eq!(text(&ask(), "a.py").unwrap(), content);
        }
    });
}

#[test]
fn edits_in_quick_succession_are_each_seen() {
    let project = Scratch::with(&["a.py"]);
    let server = watching(&project);
    for number in 100..160 {
        let content = format!("x = {number}\n");
        project.write("a.py", &content);
        let view = if number % 5 == 0 { project.view() } else { current(&server) };
        assert_eq!(text(&view, "a.py"), Some(content));
    }
}

#[test]
fn files_and_folders_come_go_and_move() {
    swept_and_watched(&["a/x.py", "b/y.py"], |project, ask| {
        ask();
        project.write("a/x.py.tmp", "saved = 1\n");
        project.rename("a/x.py.tmp", "a/x.py");
        assert_eq!(text(&ask(), "a/x.py").unwrap(), "saved = 1\n");
        project.add("c/d/e/z.py");
        assert_eq!(files(&ask()), ["a/x.py", "b/y.py", "c/d/e/z.py"]);
        project.add("c/d/e/w.py");
        assert_eq!(files(&ask()), ["a/x.py", "b/y.py", "c/d/e/w.py", "c/d/e/z.py"]);
        project.remove("a");
        project.rename("c", "a");
        assert_eq!(files(&ask()), ["a/d/e/w.py", "a/d/e/z.py", "b/y.py"]);
        project.remove("a/d/e/w.py");
        project.remove("b/y.py");
        project.add("b/y.py/inner.py");
        assert_eq!(files(&ask()), ["a/d/e/z.py", "b/y.py/inner.py"]);
    });
}

#[test]
fn a_change_of_rules_is_seen() {
    swept_and_watched(&["a.py"], |project, ask| {
        project.add("sub/deep/b.py");
        let has_b = || ask().graph().file("sub/deep/b.py").is_some();
        assert!(has_b());
        for rules in [".gitignore", "sub/.gitignore", "sub/.cgraphignore", ".git/info/exclude"] {
            for (content, expected) in [("b.py\n", false), ("c.py\n", true), ("deep\n", false)] {
                project.write(rules, content);
                assert_eq!(has_b(), expected, "{rules}: {content}");
            }
            project.remove(rules);
            assert!(has_b(), "{rules}");
        }
        project.write("sub/pyvenv.cfg", "");
        assert!(!has_b());
        project.git("add -f sub/deep/b.py");
        assert!(has_b());
        project.git("rm --cached sub/deep/b.py");
        assert!(!has_b());
        project.remove("sub/pyvenv.cfg");
        assert!(has_b());
        project.index_ignoring(&["sub"]);
        assert!(!has_b());
    });
}

#[test]
fn a_switch_of_branch_is_seen() {
    swept_and_watched(&["a.py"], |project, ask| {
        project.branch_with("fix", &["b.py"]);
        for (step, branch, count) in
            [("main", "main", 1), ("fix", "fix", 2), ("--detach", "_default", 2), ("main", "main", 1)]
        {
            project.git(&format!("checkout {step}"));
            let view = ask();
            assert_eq!((view.branch(), files(&view).len()), (branch, count));
        }
    });
}

#[test]
fn the_store_or_the_project_can_go_under_a_server() {
    swept_and_watched(&["a.py"], |project, ask| {
        ask();
        project.git("clean -fdx");
        project.add("b.py");
        assert_eq!(files(&ask()), ["a.py", "b.py"]);
        fs::rename(&project.root, project.outside.join("moved")).unwrap();
        project.add("c.py");
        assert_eq!(files(&ask()), ["c.py"]);
    });
}

#[test]
fn a_cancelled_refresh_loses_no_change() {
    let project = Scratch::with(&["a.py"]);
    let (server, cancelled) = (watching(&project), Control::default());
    current(&server);
    settle();
    current(&server);
    cancelled.cancel();
    project.add("b.py");
    assert!(matches!(server.view(None, &cancelled), Err(Error::Cancelled(_))));
    assert_eq!(files(&current(&server)), ["a.py", "b.py"]);
}

#[test]
fn many_workspaces_and_threads_all_get_their_own_edit() {
    let project = Scratch::committed(&["a.py"]);
    let server = watching(&project);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(6).build().unwrap();
    pool.install(|| {
        (0..48).into_par_iter().for_each(|number| {
            let path = format!("d{}/f{number}.py", number % 5);
            project.add(&path);
            if number % 8 == 0 {
                project.open().gc(&Default::default()).unwrap();
            }
            let view = if number % 2 == 0 { current(&server) } else { project.view() };
            assert_eq!(text(&view, &path).unwrap(), format!("origin = {path:?}\n"));
        });
    });
    assert_eq!(project.files().len(), 49);
}

#[test]
fn random_changes_to_the_tree_give_the_files_of_a_fresh_walk() {
    let project = Scratch::committed(&["a/x.py", "a/b/y.py"]);
    let server = watching(&project);
    let mut random = fastrand::Rng::with_seed(7);
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let folders = ["", "a/", "a/b/", "a.b/", "c/", "c/b/", "c/.d/"];
    for step in 0..80 {
        let (folder, name) = (pick(&folders), pick(&["x.py", "y.py"]));
        let rule = format!("{folder}{}", pick(&[".gitignore", ".cgraphignore", "CACHEDIR.TAG"]));
        match pick(&["write", "write", "write", "delete", "rule", "unrule", "move", "track"]) {
            "write" => project.write(&format!("{folder}{name}"), format!("x = {step}\n")),
            "delete" => _ = fs::remove_file(project.path(folder).join(name)),
            "rule" => project.write(&rule, pick(&["x.py", "b/", "!y.py", "/y.py", "*.py\n!x.py"])),
            "unrule" => _ = fs::remove_file(project.path(&rule)),
            "move" => _ = fs::rename(project.path(pick(&folders[1..])), project.path(pick(&folders[1..]))),
            _ => _ = project.git("add -f -A -- . :!.codegraph"),
        }
        settle();
        let view = if step % 7 == 0 { project.view() } else { current(&server) };
        let fresh = project
            .index_with(IndexOptions { branch: Some("fresh".into()), full: true, ..IndexOptions::default() })
            .view;
        let contents =
            |view: &View| Vec::from_iter(view.graph().files().map(|file| (file.path().to_owned(), file.content())));
        assert_eq!(contents(&view), contents(&fresh), "step {step}");
    }
}

/// C files are read twice, and these go between the two.
#[test]
fn files_that_vanish_during_a_run_cost_only_themselves() {
    let project = Scratch::with(&["a.py", "gone/b.c", "gone/c.c"]);
    let (workspace, folder) = (project.open(), project.path("gone"));
    let control = Control::observed(move |progress| {
        if progress.phase == Phase::Extract && progress.done == 3 {
            _ = fs::remove_dir_all(&folder);
        }
    });
    let view = workspace.view(None, &control).unwrap();
    assert_eq!(Vec::from_iter(view.graph().nodes().map(|node| node.path()).take(1)), ["a.py"]);
    assert!(view.graph().files().skip(1).all(|file| file.node().is_none() && !file.problem().is_empty()));
    assert_eq!(Vec::from_iter(current(&workspace).graph().files().map(|file| file.path())), ["a.py"]);
}
