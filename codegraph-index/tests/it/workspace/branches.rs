//! The working tree, refs, labels and linked worktrees.

use codegraph_index::{Control, Origin};

use crate::scratch::{Scratch, files, files_under, text};

#[test]
fn the_branch_is_the_one_that_head_points_to() {
    let project = Scratch::with(&["a.py"]);
    assert_eq!(project.view().branch(), "_default");
    project.git("init -b unborn");
    let view = project.view_of("unborn");
    assert_eq!((view.branch(), view.origin(), view.commit()), ("unborn", Origin::WorkingTree, None));
    assert_eq!(files(&view), ["a.py"]);
    project.commit();
    assert_eq!(project.view().commit(), Some(project.git("rev-parse HEAD")));
    assert_eq!(project.stored_branches(), ["_default", "unborn"]);
}

#[test]
fn a_ref_is_read_with_no_checkout_and_followed_when_it_moves() {
    let project = Scratch::committed(&["a.py"]);
    project.git("tag -a v1 -m One");
    project.branch_with("fix", &["a.py", "b.py"]);
    project.add("untracked.py");
    let server = project.open();
    let ask = || server.view(Some("fix"), &Control::default()).unwrap();
    let fix = ask();
    assert_eq!((fix.origin(), fix.commit()), (Origin::GitRef, Some(project.git("rev-parse fix"))));
    assert_eq!(files(&fix), ["a.py", "b.py"]);
    assert_eq!(text(&fix, "a.py").unwrap(), "origin = 'a.py on fix'\n");
    for name in ["v1", "fix~1", &project.git("rev-parse --short main")] {
        assert_eq!(files(&project.view_of(name)), ["a.py"]);
    }
    project.git("branch -f fix main");
    assert_eq!(files(&ask()), ["a.py"]);
}

#[test]
fn the_checked_out_branch_has_a_working_and_a_committed_graph() {
    let project = Scratch::committed(&["a.py"]);
    project.add("b.py");
    assert_eq!(files(&project.view_of("main")), ["a.py", "b.py"]);
    assert_eq!(files(&project.open().committed_view("main", &Control::default()).unwrap()), ["a.py"]);
    assert_eq!(project.index().changed, [""; 0]);
    assert_eq!(
        Vec::from_iter(project.open().graphs().unwrap().iter().map(|graph| graph.origin)),
        [Origin::WorkingTree]
    );
}

#[test]
fn a_branch_wins_over_a_tag_of_its_name() {
    let project = Scratch::committed(&["a.py"]);
    project.branch_with("next", &["b.py"]);
    project.git("tag next main");
    assert_eq!(files(&project.view_of("next")), ["a.py", "b.py"]);
}

#[test]
fn a_label_is_read_as_it_was_stored() {
    let project = Scratch::committed(&["a.py", "b.py"]);
    assert_eq!(project.index_as("before").view.origin(), Origin::Label);
    project.write("a.py", "edited = 1\n");
    project.add("c.py");
    let label = project.view_of("before");
    assert_eq!(files(&label), ["a.py", "b.py"]);
    assert_eq!((text(&label, "a.py"), text(&label, "b.py").is_some()), (None, true));
    assert_eq!(project.index_as("before").changed, ["a.py", "c.py"]);

    project.git("branch before");
    assert_eq!(project.view_of("before").origin(), Origin::GitRef);
    project.git("branch -D before");
    assert_eq!(files(&project.view_of("before")).len(), 3, "a ref of the same name hides a label and keeps it");
}

#[test]
fn an_unknown_or_unfit_name_is_refused() {
    let project = Scratch::committed(&["a.py"]);
    project.git("branch fix");
    assert!(project.refusal_of(Some("nope")).contains("`nope` is neither"));
    assert!(!project.path(".codegraph").exists());
    project.index_as("kept");
    let expected = "`nope` is neither a git ref nor a stored label; known branches: main, kept, fix";
    assert_eq!(project.refusal_of(Some("nope")), expected);
    assert_eq!(project.refusal_of(Some("a\nb")), "\"a\\nb\" cannot name a branch: it holds a control character");
    assert!(project.refusal_of(Some("")).ends_with("it is empty"));
    assert!(project.refusal_of(Some(&"x".repeat(2000))).ends_with("over 1,024 bytes long"));
}

#[test]
fn names_stay_apart_and_inside_the_store() {
    let project = Scratch::committed(&[]);
    let (long, longer) = ("é".repeat(400), "é".repeat(401));
    let mut names = [
        "feature/x",
        "Feature/X",
        "feature%2fx",
        "größe",
        "..",
        "../../up",
        "/abs",
        ".cgraph",
        "--output=x",
        "-h",
        &long,
        &longer,
    ];
    let outside = || {
        let is_ours = |path: &std::path::Path| {
            path.starts_with(project.path(".codegraph")) || path.starts_with(project.outside.join("home"))
        };
        Vec::from_iter(files_under(&project.outside).into_keys().filter(|path| !is_ours(path)))
    };
    project.write("a.py", "");
    let before = outside();
    let contents = names.map(|name| {
        project.write("a.py", format!("label = {name:?}\n"));
        project.index_as(name).view.graph().file("a.py").unwrap().content()
    });
    assert_eq!(names.map(|name| project.view_of(name).graph().file("a.py").unwrap().content()), contents);
    assert_eq!(outside(), before);
    names.sort_unstable();
    assert_eq!(project.stored_branches(), names);
}

fn indexed_with_a_branch() -> Scratch {
    let paths = Vec::from_iter((0..40).map(|number| format!("m{number}.py")));
    let project = Scratch::committed(&Vec::from_iter(paths.iter().map(String::as_str)));
    project.branch_with("fix", &["m1.py", "new.py"]);
    project.index();
    project
}

#[test]
fn a_new_branch_starts_from_the_nearest_graph() {
    let project = indexed_with_a_branch();
    let far = Vec::from_iter((0..30).map(|number| format!("m{number}.py")));
    project.branch_with("far", &Vec::from_iter(far.iter().map(String::as_str)));
    project.index_as("far");
    let report = project.index_as("fix");
    assert_eq!((report.incremental, report.parsed), (true, 2));
    assert_eq!(report.changed, ["m1.py", "new.py"]);
    project.git("checkout fix");
    assert_eq!(project.index().parsed, 0);
}

#[test]
fn a_linked_worktree_starts_from_the_main_checkout() {
    let project = indexed_with_a_branch();
    project.git("worktree add ../second fix");
    let second = project.beside("second", &[]);
    let report = second.index();
    assert_eq!((report.view.branch(), report.parsed), ("fix", 2));
    assert_eq!(project.files().len(), 40);
    let has_facts = |path: &std::path::PathBuf| path.file_name().unwrap().to_string_lossy().starts_with("facts-");
    assert!(!files_under(&second.root).keys().any(has_facts));
    project.remove(".codegraph");
    second.write("m2.py", "edited = 1\n");
    assert_eq!(second.files().len(), 41);
}

#[test]
fn worktrees_of_a_bare_repository_start_from_each_other() {
    let project = indexed_with_a_branch();
    project.git("clone --bare . ../bare.git");
    project.git("-C ../bare.git worktree add ../one main");
    project.git("-C ../bare.git worktree add ../two fix");
    assert_eq!(project.beside("one", &[]).index().parsed, 40);
    assert_eq!(project.beside("two", &[]).index().parsed, 2);
}

#[test]
fn a_shallow_clone_works() {
    let project = indexed_with_a_branch();
    project.git(&format!("clone --depth 1 --branch fix {} ../shallow", project.url()));
    let shallow = project.beside("shallow", &[]);
    assert_eq!((shallow.files().len(), files(&shallow.view_of("HEAD")).len()), (41, 41));
    assert!(shallow.refusal_of(Some("HEAD~1")).contains("neither a git ref"));
}

#[test]
fn a_partial_clone_fetches_nothing() {
    let project = indexed_with_a_branch();
    project.git("config uploadpack.allowFilter true");
    project.git(&format!("clone --filter=blob:none {} ../partial", project.url()));
    let view = project.beside("partial", &[]).view_of("origin/fix");
    let skipped = view.graph().files().filter(|file| file.node().is_none()).map(|file| file.path());
    assert_eq!(Vec::from_iter(skipped), ["m1.py", "new.py"]);
}

#[test]
fn sha256_repositories_work() {
    let project = Scratch::with(&["a.py"]);
    project.git("init -b main --object-format=sha256");
    project.commit();
    assert_eq!(text(&project.view_of("HEAD"), "a.py").unwrap(), "origin = \"a.py\"\n");
}
