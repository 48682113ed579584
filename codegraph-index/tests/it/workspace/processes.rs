//! What takes a process of its own: another environment, another user, limits and death.

use std::{
    env,
    io::{BufRead, BufReader},
    os::unix::{fs::MetadataExt, process::CommandExt},
    path::Path,
    process::{Command, Stdio},
    thread,
};

use codegraph_index::{Control, Workspace};

use crate::scratch::{Scratch, files, files_under};

/// The body of each child: one query on the current folder, with the user's real environment variables.
#[test]
#[ignore = "other tests run it"]
fn child() {
    let Ok(pause) = env::var("PAUSE_AT") else { return };
    let control = Control::observed(move |progress| {
        while format!("{:?}", progress.phase) == pause {
            println!("\npaused");
            thread::park();
        }
    });
    match Workspace::open(".").and_then(|workspace| workspace.view(None, &control)) {
        Ok(view) => println!("\n=> {}: {}", view.branch(), files(&view).join(" ")),
        Err(error) => println!("\n=> {error}"),
    }
}

/// A child that `program`, a copy of this binary, becomes after the shell commands of `prelude`.
fn child_of(program: &Path, project: &Scratch, prelude: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command
        .args(["-c", &format!("{prelude}\nexec \"$0\" --ignored --exact workspace::processes::child --nocapture")])
        .arg(program);
    command.current_dir(&project.root).stdout(Stdio::piped()).env_clear().env("PAUSE_AT", "");
    command.env("HOME", project.outside.join("home")).env("PATH", env::var_os("PATH").unwrap());
    command
}

fn child_in(project: &Scratch, prelude: &str) -> Command {
    child_of(&env::current_exe().unwrap(), project, prelude)
}

fn answer(command: &mut Command) -> String {
    let printed = String::from_utf8(command.output().unwrap().stdout).unwrap();
    printed.lines().find_map(|line| line.strip_prefix("=> ")).unwrap_or("none").into()
}

#[test]
fn a_machine_without_git_works() {
    let project = Scratch::committed(&["a.py"]);
    project.write(".gitignore", "b.py\n");
    project.add("b.py");
    assert_eq!(answer(child_in(&project, "").env("PATH", project.outside.join("home"))), "main: a.py");
}

#[test]
fn the_variables_of_a_git_hook_do_not_redirect_us() {
    let project = Scratch::committed(&[".tools/a.py"]);
    let other = project.beside("other", &[]).in_git();
    let variables = [("GIT_DIR", other.path(".git")), ("GIT_INDEX_FILE", other.path(".git/index"))];
    assert_eq!(answer(child_in(&project, "").envs(variables)), "main: .tools/a.py");
}

#[test]
fn the_users_own_ignore_file_applies() {
    let project = Scratch::committed(&["a.py"]);
    project.add("scratch.py");
    assert_eq!(answer(&mut child_in(&project, "")), "main: a.py scratch.py");
    project.write("../home/.config/git/ignore", "scratch.py\n");
    assert_eq!(answer(&mut child_in(&project, "")), "main: a.py");
}

#[test]
fn automatic_indexing_can_be_turned_off() {
    let project = Scratch::with(&["a.py"]);
    let ask = || answer(child_in(&project, "").env("CODE_GRAPH_AUTO_INDEX", "false"));
    assert!(ask().contains("has no index, and CODE_GRAPH_AUTO_INDEX"));
    project.index();
    project.add("b.py");
    assert_eq!(ask(), "_default: a.py b.py");
}

#[test]
fn a_read_only_checkout_is_stored_in_the_cache() {
    let project = Scratch::committed(&["a.py", "closed/b.py"]);
    project.index();
    project.add("c.py");
    let shell = |line: &str| {
        assert!(Command::new("sh").args(["-c", line]).current_dir(&project.outside).status().unwrap().success())
    };
    shell(&format!(
        "cp '{}' program && chmod -R a+rX,a-w . && chmod a+w home && chmod 0 shop/closed",
        env::current_exe().unwrap().display()
    ));
    let mut command = child_of(&project.outside.join("program"), &project, "");
    if project.root.metadata().unwrap().uid() == 0 {
        // Permissions do not bind root.
        command.uid(65534).gid(65534);
    }
    let answers = [answer(&mut command), answer(&mut command)];
    shell("chmod -R u+rwX .");
    assert_eq!(answers, ["main: a.py c.py"; 2]);
    assert!(project.outside.join("home/.cache/cgraph/stores").is_dir());
}

#[test]
fn a_killed_writer_leaves_the_last_graph_and_no_lock() {
    let project = Scratch::with(&["a.py"]);
    project.index();
    for phase in ["Discover", "Extract", "Store"] {
        let path = format!("{phase}.py");
        project.add(&path);
        let mut writer = child_in(&project, "").env("PAUSE_AT", phase).spawn().unwrap();
        assert!(BufReader::new(writer.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap() == "paused"));
        writer.kill().unwrap();
        writer.wait().unwrap();
        assert_eq!(project.index().changed, [path]);
    }
}

/// A limit on file size stands in for a full disk. Unless its signal is ignored, it kills in the middle of a write.
#[test]
fn a_write_that_fails_or_is_cut_short_leaves_the_last_graph() {
    let project = Scratch::with(&["a.py"]);
    project.index();
    let graphs = project.open().graphs().unwrap();
    (0..50).for_each(|number| project.add(&format!("m{number}.py")));
    for blocks in [0, 1, 2] {
        let refused = answer(&mut child_in(&project, &format!("trap '' XFSZ; ulimit -f {blocks}")));
        assert!(refused.starts_with("cannot write `"), "{refused}");
        assert_eq!(answer(&mut child_in(&project, &format!("ulimit -c 0; ulimit -f {blocks}"))), "none");
        assert_eq!(project.open().graphs().unwrap(), graphs);
    }
    assert_eq!(project.index().changed.len(), 50);
    project.open().gc(&Default::default()).unwrap();
    assert!(!files_under(&project.root).keys().any(|path| path.to_string_lossy().contains("draft-")));
}

#[test]
fn processes_that_start_together_all_answer() {
    let project = Scratch::committed(&["a.py", "b.py"]);
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(answer(&mut child_in(&project, "")), "main: a.py b.py"));
        }
    });
    assert!(!project.outside.join("home/.cache").exists());
    assert_eq!(project.stored_branches(), ["main"]);
}
