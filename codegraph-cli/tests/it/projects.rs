use serde_json::json;

use crate::scratch::{Scratch, column};

fn repository() -> Scratch {
    let scratch = Scratch::new();
    ["init -b main", "add .", "commit -m first"].into_iter().for_each(|step| scratch.git(step));
    scratch
}

#[test]
fn index_reports_its_mode_and_what_changed() {
    let scratch = repository();
    let first = scratch.json("index .");
    assert_eq!((&first["graph_name"], &first["mode"]), (&json!("code:shop:main"), &json!("full")));
    scratch.git("mv movie/stars.py movie/score.py");
    let second = scratch.json("index");
    assert_eq!(second["mode"], "incremental");
    assert_eq!(second["renamed"], json!([{"from": "movie/stars.py", "to": "movie/score.py"}]));
    let third = scratch.json("index --full --ignore movie");
    assert_eq!((&third["mode"], &third["num_files"]), (&json!("full"), &json!(2)));
}

#[test]
fn refs_and_labels_are_queried_listed_and_collected() {
    let scratch = repository();
    scratch.git("branch old");
    assert_eq!(scratch.json("index --branch custom")["origin"], "label");
    scratch.write("more.py", "from bill import total\ndef again():\n    total()\n");
    assert_eq!(column(&scratch.json("callers total"), "name"), ["main", "again"]);
    for branch in ["old", "custom"] {
        assert_eq!(column(&scratch.json(&format!("callers total --branch {branch}")), "name"), ["main"]);
    }
    assert_eq!(column(&scratch.json("list"), "graph"), ["code:shop:custom", "code:shop:main", "code:shop:old"]);
    scratch.git("branch -D old");
    assert_eq!(scratch.json("gc")["dropped"], json!(["old"]));
    assert_eq!(scratch.json("gc --ttl 0 --branch custom")["dropped"], json!(["custom"]));
}

#[test]
fn a_url_is_cloned_and_then_known_by_its_name() {
    let scratch = repository();
    scratch.git("clone --bare . ../remote.git");
    let url = format!("file://{}", scratch.root().with_file_name("remote.git").display());
    assert_eq!(scratch.json(&format!("index {url}"))["graph_name"], "code:remote:main");
    assert_eq!(column(&scratch.json("callers total --repo remote"), "name"), ["main"]);

    scratch.write("more.py", "x = 1\n");
    ["add more.py", "commit -m second", "push ../remote.git main"].into_iter().for_each(|step| scratch.git(step));
    assert_eq!(scratch.json(&format!("index {url}"))["files_changed"], json!(["more.py"]));
}

#[test]
fn index_means_the_folder_here_and_not_a_known_project_of_its_name() {
    let scratch = Scratch::new();
    assert_eq!(scratch.json("index .")["num_files"], 3);
    scratch.write("shop/inner.py", "x = 1\n");
    assert_eq!(scratch.json("index shop")["num_files"], 1);
}
