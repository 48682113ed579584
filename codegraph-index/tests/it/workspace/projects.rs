//! Finding projects by path, name and URL.

use std::fs;

use codegraph_index::{Control, IndexOptions, Workspace};

use crate::scratch::{Scratch, current, files};

fn index(workspace: &Workspace) -> Vec<String> {
    files(&workspace.index(&IndexOptions::default(), &Control::default()).unwrap().view)
}

#[test]
fn a_path_must_be_a_folder() {
    let project = Scratch::with(&["a.py"]);
    let refusal = |path| project.user.open(project.path(path)).unwrap_err().to_string();
    assert_eq!(refusal("gone"), format!("there is no folder `{}`", project.path("gone").display()));
    assert!(refusal("a.py").ends_with("is a file, and a project is a folder"));
}

#[test]
fn the_project_around_a_folder_is_the_nearest_indexed_one_or_git_root() {
    let project = Scratch::with(&["app/deep/a.py"]);
    let around = || project.user.around(project.path("app/deep")).unwrap().root().to_owned();
    assert_eq!(around(), project.path("app/deep"));
    project.git("init");
    assert_eq!(around(), project.root);
    project.beside("shop/app", &[]).index();
    assert_eq!(around(), project.path("app"));
}

#[test]
fn a_home_folder_is_indexed_only_when_asked() {
    let home = Scratch::with(&[]).beside("home", &["notes/a.py"]).in_git();
    assert!(home.refusal_of(None).contains("never indexed unasked"));
    assert!(!home.path(".codegraph").exists());
    assert_eq!(home.user.around(home.path("notes")).unwrap().root(), home.path("notes"));
    home.index();
    assert_eq!(home.files(), ["notes/a.py"]);
}

#[test]
fn indexed_projects_are_known_by_name() {
    let shop = Scratch::with(&["a.py"]);
    let refusal = |name| shop.user.find(name).unwrap_err().to_string();
    assert_eq!(refusal("shop"), "`shop` is neither a folder nor an indexed project; known projects: none");
    shop.view();
    assert_eq!(shop.user.find("shop").unwrap().root(), shop.root);
    assert!(refusal("shed").ends_with("known projects: shop"));

    let namesake = shop.beside("work/shop", &["b.py"]);
    namesake.index();
    assert!(refusal("shop").starts_with("several projects are named `shop`"));
    assert_eq!(shop.user.find(namesake.root.to_str().unwrap()).unwrap().root(), namesake.root);
    fs::remove_dir_all(&namesake.root).unwrap();
    assert_eq!(Vec::from_iter(shop.user.known_projects().into_iter().map(|known| known.root)), [shop.root.as_path()]);
}

#[test]
fn a_url_is_cloned_and_fetched_by_each_index() {
    let remote = Scratch::committed(&["a.py"]);
    remote.branch_with("fix", &["b.py"]);
    let clone = remote.user.open_url(&remote.url()).unwrap();
    assert_eq!((clone.name(), current(&clone).branch()), ("shop", "main"));
    assert!(clone.root().starts_with(remote.outside.join("home/cache")));
    assert_eq!(clone.url(), Some(remote.url()));
    assert_eq!(files(&clone.view(Some("fix"), &Control::default()).unwrap()), ["a.py", "b.py"]);

    remote.rename("a.py", "c.py");
    remote.commit();
    assert_eq!(files(&current(&clone)), ["a.py"], "a query fetches nothing");
    fs::write(clone.root().join(".git/index.lock"), "left by a killed git").unwrap();
    assert_eq!(index(&remote.user.find("shop").unwrap()), ["c.py"]);

    remote.git("checkout fix");
    remote.git("branch -D main");
    assert_eq!(index(&clone), ["a.py", "b.py"]);
    assert_eq!(current(&clone).branch(), "fix");
    assert!(!remote.path(".codegraph").exists());
}

#[test]
fn a_url_that_cannot_be_cloned_leaves_no_project() {
    let remote = Scratch::with(&["a.py"]);
    let clone = remote.user.open_url(&remote.url()).unwrap();
    let error = clone.view(None, &Control::default()).unwrap_err().to_string();
    assert!(error.starts_with("git clone failed: "), "{error}");
    assert_eq!(remote.user.known_projects(), []);
    remote.git("init -b main");
    assert_eq!(index(&clone), [""; 0]);
    remote.commit();
    assert_eq!(index(&clone), ["a.py"]);
}
