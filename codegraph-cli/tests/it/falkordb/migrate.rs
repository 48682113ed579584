//! Graphs from before branches.

use serde_json::json;

use super::redis;
use crate::scratch::Scratch;

#[test]
#[ignore = "needs a server"]
fn only_code_graphs_are_renamed_and_nothing_is_overwritten() {
    for graph in ["code:old", "old", "bare", "tagged", "code:twice", "code:twice:_default", "code:stale"] {
        let code = format!("CREATE (:File {{path: 'a.py'}})-[:DEFINES]->(:Function {{name: '{graph}'}})");
        redis::<redis::Value>(&["GRAPH.QUERY", graph, &code]);
    }
    for graph in ["code:postal", "office"] {
        redis::<redis::Value>(&["GRAPH.QUERY", graph, "CREATE (:File {path: 'a.doc'})-[:DEFINES]->(:Policy)"]);
    }
    for info in ["old_info", "{tagged}_info", "twice_info", "office_info", "stale:_default_info"] {
        redis::<()>(&["HSET", info, "commit", info]);
    }
    let scratch = Scratch::new();
    let renamed = [
        ("code:old", "code:old:_default"),
        ("old_info", "old:_default_info"),
        ("bare", "code:bare:_default"),
        ("tagged", "code:tagged:_default"),
        ("{tagged}_info", "{tagged}:_default_info"),
    ];
    let notices = [
        "Left code:postal alone: it is not a code graph",
        "Left code:stale alone: stale:_default_info is taken",
        "Left code:twice alone: code:twice:_default is taken",
        "Left office alone: it is not a code graph",
        "Left old alone: code:old:_default is taken",
    ];
    let moves = renamed.map(|(from, to)| json!({"from": from, "to": to}));
    for (arguments, dry_run) in [(&["migrate", "--dry-run"][..], true), (&["migrate"], false)] {
        assert_eq!(scratch.served(arguments), json!({"dry_run": dry_run, "renamed": moves, "notices": notices}));
        for (from, to) in renamed {
            assert_eq!([from, to].map(|key| redis::<bool>(&["EXISTS", key])), [dry_run, !dry_run]);
        }
    }
    assert_eq!(scratch.served(&["migrate"]), json!({"dry_run": false, "renamed": [], "notices": notices}));
    assert_eq!(redis::<usize>(&["EXISTS", "twice_info", "office_info", "office", "old"]), 4);

    // They can be asked by name, with the server's own ids.
    for (project, name) in [("old", "code:old"), ("twice", "code:twice:_default")] {
        let query = ["query", "--remote", "--repo", project, "MATCH (f:Function) RETURN f, id(f)"];
        let node = json!({"id": 1, "labels": ["Function"], "properties": {"name": name}});
        assert_eq!(scratch.served(&query)["result"], json!([[node, 1]]));
    }
    assert_eq!(scratch.served(&["list", "--remote", "--repo", "old"])["result"][0]["commit"], "old_info");
}
