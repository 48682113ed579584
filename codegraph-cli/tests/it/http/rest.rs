use serde_json::{Value, json};

use super::{Served, assert_refused, committed, each};
use crate::scratch::Scratch;

#[tokio::test]
async fn every_read_route_answers_for_the_working_tree_and_for_a_branch() {
    let scratch = committed();
    let served = Served::new(&scratch, &[]);
    for (branch, callees, messages) in
        [(None, &["tip", "rate"][..], &["<b>second</b>", "first"][..]), (Some("old"), &["rate"], &["first"])]
    {
        let ask = async |route, mut fields: Value| {
            fields["repo"] = "shop".into();
            branch.into_iter().for_each(|branch| fields["branch"] = branch.into());
            let answer = served.answer(route, fields).await;
            assert_eq!(answer["branch"], branch.unwrap_or("main"), "{route}");
            answer
        };
        let export = scratch.run(&format!("export --branch {}", branch.unwrap_or("main"))).1;
        let export = Vec::from_iter(export.lines().map(|line| line.parse::<Value>().unwrap()));
        let (nodes, edges): (Vec<_>, Vec<_>) = export.iter().partition(|record| record.get("labels").is_some());

        assert_eq!(ask("graph_entities", json!({})).await["entities"], json!({"nodes": nodes, "edges": edges}));
        let info = &ask("repo_info", json!({})).await["info"];
        let commits = ask("list_commits", json!({})).await["commits"].clone();
        assert_eq!(each(&commits, "/message"), messages);
        assert!(commits[0]["author"] == "test" && commits[0]["date"].as_i64() > Some(1_600_000_000));
        let commit = &commits[0]["hash"];
        assert_eq!(
            *info,
            json!({"node_count": nodes.len(), "edge_count": edges.len(), "repo_url": null, "commit": commit})
        );

        let total = ask("auto_complete", json!({"prefix": "TOT"})).await["completions"][0].clone();
        assert!(export.contains(&total) && total["properties"]["name"] == "total");
        let neighbors = &ask("get_neighbors", json!({"node_ids": [total["id"]]})).await["neighbors"];
        assert_eq!(each(&neighbors["nodes"], "/properties/name"), callees);
        assert_eq!(
            each(&neighbors["edges"], ""),
            Vec::from_iter(edges.into_iter().filter(|edge| edge["src_node"] == total["id"]))
        );

        let paths = ask("find_paths", json!({"src": "main", "dest": "tax.rate"})).await;
        let path = paths["paths"][0].as_array().unwrap();
        assert!(path.len() == 5 && path[2] == total && path.iter().all(|record| export.contains(record)));
        assert!(path[1]["dest_node"] == total["id"] && path[3]["src_node"] == total["id"]);

        let source = ask("source", json!({"symbol_id": total["id"]})).await;
        assert_eq!(each(&source["result"][1]["calls"], "/name"), callees);
        assert_eq!(each(&ask("folders", json!({})).await["result"], "/entity"), ["bill.py", "movie/", "tax.py"]);
        assert_eq!(each(&ask("tools/get_callees", json!({"symbol_id": "total"})).await["result"], "/name"), callees);
    }
    let listed = served.answer("list_repos", json!({"branch": "old"})).await;
    assert_eq!(each(&listed["repositories"], "/graph"), ["code:shop:main", "code:shop:old"]);
    let names = served.answer("list_branches", json!({})).await;
    assert_eq!((&names["current"], &names["branches"]), (&json!("main"), &json!(["main", "old"])));
}

#[tokio::test]
async fn a_branch_may_be_a_commit_and_a_query_parameter() {
    let scratch = committed();
    let served = Served::new(&scratch, &[]);
    let page = served.answer("list_commits", json!({"repo": "shop", "limit": 1, "offset": 1})).await;
    assert_eq!((&page["total"], &page["truncated"]), (&json!(2), &json!(false)));
    let first = page["commits"][0]["hash"].as_str().unwrap();
    let info = served.answer(&format!("repo_info?branch={first}"), json!({"repo": "shop", "branch": null})).await;
    assert_eq!(info["info"]["commit"], first);
}

#[tokio::test]
async fn folders_and_repositories_are_indexed_with_and_without_a_branch() {
    let scratch = committed();
    let served = Served::new(&scratch, &[]);
    let unindexed = served.answer("list_repos", json!({})).await;
    assert_eq!(unindexed["repositories"], json!([{"project": "shop", "branch": "main", "graph": "code:shop:main"}]));
    let url = format!("file://{}", scratch.root().display());
    for (route, fields, expected) in [
        ("analyze_folder", json!({"path": scratch.root()}), json!(["shop", "main", 3])),
        ("analyze_folder", json!({"path": ".", "branch": "draft", "ignore": ["movie/"]}), json!(["shop", "draft", 2])),
        ("analyze_folder", json!({"path": "movie"}), json!(["movie", "main", 1])),
        ("analyze_repo", json!({"repo_url": url}), json!(["shop", "main", 3])),
        ("analyze_repo", json!({"repo_url": url, "branch": "old", "ignore": ["tax.py"]}), json!(["shop", "old", 2])),
    ] {
        let indexed = served.answer(route, fields).await;
        assert_eq!(json!([indexed["project"], indexed["branch"], indexed["num_files"]]), expected);
    }
    assert_eq!(served.answer("list_branches", json!({"repo": "shop"})).await["labels"], json!(["draft"]));
}

#[tokio::test]
async fn a_path_through_dispatch_has_the_edges_that_the_graph_has() {
    let scratch = Scratch::new();
    let classes =
        "class A:\n    def go(self): pass\nclass B(A):\n    def go(self): pass\nclass C(B):\n    def go(self): pass\n";
    scratch.write("kinds.py", &format!("{classes}def start(a: A):\n    a.go()\n"));
    let served = Served::new(&scratch, &[]);
    let steps = ["kinds.start", "CALLS", "kinds.A.go", "OVERRIDES", "kinds.B.go", "OVERRIDES", "kinds.C.go"];
    for (src, expected) in [("start", &steps[..]), ("A.go", &steps[2..])] {
        let paths = served.answer("find_paths", json!({"repo": "shop", "src": src, "dest": "C.go"})).await;
        let path = paths["paths"][0].as_array().unwrap().iter();
        let names = path.map(|it| it.get("relation").unwrap_or(&it["properties"]["qualified_name"]));
        assert_eq!(Vec::from_iter(names), expected);
    }
}

#[tokio::test]
async fn answers_are_fresh_cut_at_their_limits_and_say_what_did_not_match() {
    let scratch = Scratch::new();
    let served = Served::new(&scratch, &[]);
    let missed = served.answer("get_neighbors", json!({"repo": "shop", "node_ids": ["late", "rate"]})).await;
    assert_eq!(each(&missed["unmatched"], "/candidates_total"), [0, 2]);
    let none = served.answer("find_paths", json!({"repo": "shop", "src": 1, "dest": 2})).await;
    assert_eq!((&none["paths"], &none["unmatched"][0]["selector"]), (&json!([]), &json!("1")));
    let history = served.answer("list_commits", json!({"repo": "shop"})).await;
    assert!(history["commits"] == json!([]) && history["notices"][0].as_str().unwrap().starts_with("No history"));

    scratch.write("deep/er/many.py", &String::from_iter((0..600).map(|n| format!("def late{n}(x): x.late0()\n"))));
    let entities = served.answer("graph_entities", json!({"repo": "shop"})).await;
    assert_eq!((each(&entities["entities"]["nodes"], "").len(), &entities["truncated"]), (500, &json!(true)));
    let rest = served.answer("source", json!({"repo": "shop", "symbol_id": "many.py", "offset": 500})).await;
    assert_eq!((&rest["result"][0]["line"], &rest["members_total"]), (&json!(501), &json!(600)));
    let map = served.answer("folders", json!({"repo": "shop"})).await;
    let longest = &map["result"][0];
    assert_eq!(
        json!([longest["entity"], longest["parts"][0]["entity"], longest["lines"]]),
        json!(["deep/er/", "deep/er/many.py", 600])
    );
    assert_eq!(served.answer("folders", json!({"repo": "shop", "folder": "deep/er/"})).await["total"], 1);
}

#[tokio::test]
async fn chat_says_why_it_cannot_answer() {
    let scratch = committed();
    let served = Served::new(&scratch, &[]);
    for branch in [None, Some("old")] {
        let reply = served.ask("chat", json!({"repo": "shop", "msg": "Who calls total?", "branch": branch})).await;
        assert_refused(reply, 400, "MODEL_NAME");
    }
}
