//! Servers that are missing, untrusted or broken.

use std::{
    fs,
    io::Read,
    os::unix::{
        fs::{PermissionsExt, symlink},
        net::UnixListener,
    },
    thread,
};

use codegraph_index::{Control, Error, UserFolders};
use serde_json::json;

use super::{
    UNAIDED, calls,
    fake::{configure, install, install_with, take_log},
    lsp, server, shop,
};
use crate::scratch::Scratch;

/// The note of a run that leaves the graph as it was.
fn note(project: &Scratch) -> String {
    let report = project.index_with(lsp());
    assert_eq!(calls(&report.view), UNAIDED);
    server(&report).note.clone().unwrap()
}

#[test]
fn a_broken_server_costs_a_note() {
    let project = shop();
    for (trouble, expected) in [
        ("die", "ended early, saying: out of memory"),
        ("babble", "printed what is not the protocol: Welcome!"),
        ("garble", "printed what is not the protocol: {[}"),
        ("flood", "sent a message of over 64 MiB"),
    ] {
        install(&project, json!({ "save": trouble }));
        assert_eq!(note(&project), expected);
    }
    install_with(&project, json!({ "save": "chatter" }), "timeout = 1");
    assert_eq!(note(&project), "had not answered after 1 s, its `timeout`");
}

#[test]
fn what_got_no_answer_is_asked_again() {
    let project = shop();
    project.write("later.py", "def last(it): it.eject()\n");
    project.write("app.py", "def main(it):\n    it.save()\n    it.load()\n");
    install(&project, json!({ "save": ["disk.py:2:8"], "load": "refuse", "eject": "die" }));
    assert_eq!(calls(&project.index_with(lsp()).view), "2 Disk.save lsp, 3 Cloud.load inferred, 1 Disk.eject inferred");
    take_log(&project);
    install(&project, json!({ "load": "refuse" }));
    assert_eq!(server(&project.index_with(lsp())).note.as_deref(), Some("refused app.py:3: not now"));
    assert_eq!(take_log(&project), "start load eject exit");
}

#[test]
fn cancelling_ends_a_hung_server_and_its_children() {
    let project = shop();
    install(&project, json!({ "save": "hang" }));
    let (listener, control) = (UnixListener::bind(project.outside.join("log.socket")).unwrap(), Control::default());
    thread::scope(|scope| {
        let run = scope.spawn(|| project.open().index(&lsp(), &control));
        let (mut witness, _) = listener.accept().unwrap();
        assert_eq!(calls(&project.index().view), UNAIDED, "a server holds no lock");
        control.cancel();
        assert!(matches!(run.join().unwrap(), Err(Error::Cancelled(_))));
        assert_eq!(witness.read(&mut [0]).unwrap(), 0);
    });
}

#[test]
fn no_program_or_table_comes_from_the_repository() {
    let repository = shop().in_git();
    repository.write("bin/pyright-langserver", "#!/bin/sh\necho planted\n");
    let (bin, link) = (repository.path("bin"), repository.outside.join("link"));
    fs::set_permissions(bin.join("pyright-langserver"), fs::Permissions::from_mode(0o755)).unwrap();
    symlink(bin.join("pyright-langserver"), &link).unwrap();
    for row in [
        format!("env.PATH = {}", json!(bin)),
        "env.PATH = '.:bin:'".into(),
        format!("command = {}", json!([bin.join("pyright-langserver")])),
        format!("command = {}", json!([link])),
    ] {
        configure(&repository, &format!("[pyright]\n{row}"));
        assert!(note(&repository).starts_with("is not installed"), "{row}");
    }

    repository.write("home/config/lsp.toml", "");
    let workspace = UserFolders::under(repository.path("home")).open(&repository.root).unwrap();
    let refusal = workspace.index(&lsp(), &Control::default()).unwrap_err();
    assert!(refusal.to_string().ends_with("it is in the repository"), "{refusal}");
}

#[test]
fn a_bad_table_is_an_error_and_a_missing_row_a_note() {
    let project = shop();
    for (table, reason) in [("[gopls", "line 1"), ("[gopls]\ncomand = []", "in [gopls]: unknown field `comand`")] {
        configure(&project, table);
        let refusal = project.open().index(&lsp(), &Control::default()).unwrap_err().to_string();
        assert!(refusal.contains("lsp.toml") && refusal.contains(reason), "{refusal}");
    }
    configure(&project, "[pyright]\nlanguages = []");
    assert_eq!(project.index_with(lsp()).lsp.unwrap().languages_without_server, ["python"]);
}
