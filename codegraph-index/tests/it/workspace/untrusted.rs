//! A repository that someone else prepared cannot make us read, write or run anything outside it.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    process::Command,
};

use crate::scratch::{Scratch, files, files_under, text};

#[test]
fn symlinks_and_fifos_are_not_read() {
    let project = Scratch::with(&["a.py", "sub/secret.py"]);
    let other = project.beside("other", &["secret.py"]);
    symlink(other.path("secret.py"), project.path("link.py")).unwrap();
    symlink(&other.root, project.path("linked")).unwrap();
    symlink(".", project.path("loop")).unwrap();
    let project = project.in_git();
    assert!(
        Command::new("mkfifo")
            .arg(project.path("pipe.py"))
            .arg(project.path(".cgraphignore"))
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(project.files(), ["a.py", "sub/secret.py"]);
    assert_eq!(files(&project.view_of("HEAD")), ["a.py", "sub/secret.py"]);

    let label = project.index_as("kept").view;
    fs::rename(project.path("sub"), other.path("sub")).unwrap();
    symlink(other.path("sub"), project.path("sub")).unwrap();
    assert_eq!(text(&label, "sub/secret.py"), None);
}

#[test]
fn a_symlink_in_the_store_is_not_written_through() {
    let places = [
        ".codegraph",
        ".codegraph/.cgraph",
        ".codegraph/.cgraph/lock.cgraph",
        ".codegraph/_default",
        ".codegraph/_default/lock.cgraph",
    ];
    for (place, target) in places.into_iter().flat_map(|place| [(place, ""), (place, "missing")]) {
        let project = Scratch::with(&["a.py"]);
        let other = project.beside("other", &[]);
        fs::create_dir_all(project.path(place).parent().unwrap()).unwrap();
        symlink(other.path(target), project.path(place)).unwrap();
        assert_eq!(project.files(), ["a.py"]);
        assert!(project.index().incremental, "{place}");
        assert_eq!(fs::read_dir(&other.root).unwrap().count(), 0, "{place}");
    }
}

#[test]
fn a_committed_store_is_neither_read_nor_written() {
    let author = Scratch::committed(&["a.py"]);
    author.git("clone . ../early");
    let early = author.beside("early", &[]);
    early.index();
    author.index();
    author.index_as("planted");
    author.git("add -f .codegraph");
    author.commit();
    author.git("clone . ../late");
    early.git("pull");

    for clone in [early, author.beside("late", &[])] {
        let before = files_under(&clone.path(".codegraph"));
        assert!(!clone.index().incremental);
        assert!(clone.refusal_of(Some("planted")).contains("neither a git ref nor a stored label"));
        assert!(clone.open().store_folder().unwrap().starts_with(clone.outside.join("home/cache")));
        assert_eq!(files_under(&clone.path(".codegraph")), before);
    }
}

#[test]
fn a_false_worktree_does_not_write_into_the_repository_that_it_names() {
    let victim = Scratch::committed(&["a.py"]);
    victim.git("worktree add ../real");
    let claimant = victim.beside("claimant", &["b.py"]);
    claimant.write(".git", fs::read(victim.outside.join("real/.git")).unwrap());
    assert_eq!(claimant.files(), ["b.py"]);
    assert!(!victim.path(".codegraph").exists());
}

#[test]
fn no_program_that_the_repository_names_is_run() {
    let project = Scratch::committed(&["a.py", ".hidden/b.py"]);
    project.write(".gitattributes", "* filter=own diff=own\n");
    project.branch_with("fix", &["a.py"]);
    let (program, witness) = (project.outside.join("program"), project.outside.join("ran"));
    fs::write(&program, format!("#!/bin/sh\ntouch {}\n", witness.display())).unwrap();
    fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
    for hook in ["post-index-change", "reference-transaction"] {
        fs::create_dir_all(project.path(".git/hooks")).unwrap();
        symlink(&program, project.path(".git/hooks").join(hook)).unwrap();
    }
    for key in
        ["core.fsmonitor", "core.pager", "filter.own.clean", "filter.own.smudge", "diff.own.textconv", "diff.external"]
    {
        project.git(&format!("config {key} {}", program.display()));
    }
    assert_eq!(project.files(), [".hidden/b.py", "a.py"]);
    assert!(project.view().commit().is_some() && text(&project.view_of("fix"), "a.py").is_some());
    project.open().gc(&Default::default()).unwrap();
    assert!(!witness.exists());
    project.git("status");
    assert!(witness.exists(), "git itself would have run it");
}
