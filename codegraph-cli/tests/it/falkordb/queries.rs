//! The two engines, side by side.

use std::time::Duration;

use codegraph_query::{
    Project, UserFolders,
    cypher::{Budget, Cypher},
    remote::{Remote, RemoteGraph},
};
use serde_json::{Value, json};

use super::{outcome, setting};
use crate::{
    ask::{CALLERS, configure},
    model_server::{ModelServer, Step::Say},
    scratch::Scratch,
};

/// One a line. The benchmark runs them too.
const QUERIES: &str = include_str!("queries.cypher");

const BASE: &str = r#"
from app.disk import Options, flush
class Store:
    """Keeps things in a cache."""
    def __init__(self): self.size = 0
    def save(self, options: Options) -> Options:
        self.get_size()
        self.get_size()
        flush(options)
        return options
    def get_size(self): return self.size
"#;
const DISK: &str = "
class Options: pass
def sync(depth): return sync(depth - 1)
def flush(options: Options): sync(2)
def get_unused(): pass
";

/// A project with more functions than a batch holds, on the server and here.
fn pushed(branch: &str) -> (Scratch, Project, RemoteGraph) {
    let scratch = Scratch::on_branch(branch);
    scratch.write("app/base.py", BASE);
    scratch.write("app/disk.py", DISK);
    for kind in 0..30 {
        let base = if kind < 3 { "base import Store".into() } else { format!("kind{0} import Kind{0}", kind / 3 - 1) };
        let class = format!("class Kind{kind}({}):\n    def save(self, options):\n", base.rsplit(' ').next().unwrap());
        let body = "        super().save(options)\n        return self.get_size()\n";
        let steps =
            (0..70 + kind).map(|step| format!("def step{step}():\n    flush(Kind{kind}())\n    step{}()\n", step / 2));
        let imports = format!("from app.{base}\nfrom app.disk import flush\n");
        scratch.write(&format!("app/kind{kind}.py"), &format!("{imports}{class}{body}{}", String::from_iter(steps)));
    }
    scratch.write("tests/test_store.py", "from app.base import Store\ndef test_save():\n    Store().save(None)\n");
    scratch
        .write("Sink.java", "interface Sink { void put(); }\nenum Mode implements Sink { ON; public void put() {} }\n");
    scratch.commit_all();
    let project = Project::from(UserFolders::under(scratch.home()).open(scratch.root()).unwrap());
    let remote =
        Remote::at(&format!("redis://127.0.0.1:{}", setting("PORT"))).unwrap().with_password(&setting("PASSWORD"));
    assert_eq!(remote.push(&project).unwrap().status, "pushed");
    (scratch, project, remote.graph("shop", branch))
}

/// Gives the number of rows.
#[track_caller]
fn check_same(project: &Project, graph: &RemoteGraph, query: &Cypher) -> usize {
    let query = Cypher { limit: query.limit.or(Some(500)), ..query.clone() };
    let [here, there] = [project.query(&query), graph.query(&query)].map(|table| {
        let table = table.unwrap_or_else(|error| panic!("{}: {error}", query.cypher));
        // As text, so that the order of keys counts too.
        (table.total, table.next_offset, table.about.columns, json!(table.result).to_string())
    });
    assert_eq!(here, there, "{}", query.cypher);
    here.0
}

#[test]
#[ignore = "needs a server"]
fn forty_queries_give_the_same_rows() {
    let (_scratch, project, graph) = pushed("forty");
    let params = json!({
        "class": "Store", "function": "flush", "method": "app.base.Store.save", "target": "app.disk.sync",
        "file": "app/base.py", "folder": "app/", "prefix": "get_", "word": "cache", "names": ["save", "sync"],
    });
    let queries = Vec::from_iter(QUERIES.lines().filter(|line| !line.is_empty() && !line.starts_with("//")));
    assert_eq!(queries.len(), 40);
    for query in queries {
        let query = Cypher { params: params.as_object().cloned(), ..Cypher::new(query) };
        assert!(check_same(&project, &graph, &query) > 0, "no rows: {}", query.cypher);
    }
}

#[test]
#[ignore = "needs a server"]
fn ids_values_and_pages_are_the_same() {
    let (_scratch, project, graph) = pushed("shapes");
    let values = json!([null, true, -1, 2.0, 1e-7, 1e21, "", {"a b": [[], {}]}]);
    for query in [
        "MATCH (n:Class {name: 'Store'}) RETURN id(n), ID( n ) + 1, keys(n), properties(n), n.id, id(null)",
        "MATCH (:Method {qualified_name: 'app.kind3.Kind3.save'})-[r]->() RETURN r, id(r), keys(r) ORDER BY id(r)",
        "MATCH (n:Constructor) WITH id(n) AS id MATCH (m:Function) WHERE id(m) = id RETURN m, labels(m)",
        "// first\nMATCH (z:Enum)-[r:IMPLEMENTS]->(a) RETURN * // last",
        "RETURN $values AS `the values`, '\\u00e9\\'\"\\t', \"id(n) LIMIT 1\";",
        "UNWIND range(1, 30000) AS n RETURN n",
        "UNWIND range(1, 30000) AS n RETURN n SKIP 5 LIMIT 20000",
        "UNWIND range(1, 30000) AS n RETURN n LIMIT $many",
        "UNWIND range(1, 30000) AS n RETURN n / 15000 AS n UNION RETURN 9 AS n",
        "UNWIND [1, 1, 2] AS n RETURN n LIMIT 2 UNION RETURN 9 AS n",
        "RETURN 1 AS n UNION ALL UNWIND range(1, 30000) AS n RETURN n",
    ] {
        let query = Cypher::new(query).with("values", values.clone()).with("many", 1_u64 << 40);
        for offset in [None, Some(1), Some(25_000)] {
            check_same(&project, &graph, &Cypher { offset, limit: Some(7), ..query.clone() });
        }
    }
}

#[test]
#[ignore = "needs a server"]
fn bad_queries_are_refused() {
    let (_scratch, _, graph) = pushed("refusals");
    let brief = Budget { time: Duration::from_millis(50), ..Budget::default() };
    for (query, cause) in [
        (Cypher::new("MATCH (n) DETACH DELETE n"), "read-only"),
        (Cypher::new("CALL db.labels()"), "CALL is not supported"),
        (Cypher::new(format!("RETURN {}1{}", "[".repeat(99), "]".repeat(99))), "nested more than"),
        (Cypher { budget: brief, ..Cypher::new("MATCH (a), (b), (c) RETURN sum(c.src_end)") }, "time budget"),
        (Cypher::new("RETURN nonesuch(1)"), "FalkorDB refused the query: Unknown function"),
        (Cypher::new("RETURN point({latitude: 1, longitude: 2})"), "FalkorDB's own"),
        (Cypher::new("RETURN $a").with("a", "\0"), "NUL"),
        (Cypher::new("RETURN $a").with("a", json!({"`": 1})), "as a name or key"),
    ] {
        let error = graph.query(&query).unwrap_err().to_string();
        assert!(error.contains(cause), "{}: {error}", query.cypher);
    }
}

#[test]
#[ignore = "needs a server"]
fn a_model_is_asked_about_the_pushed_graph() {
    let scratch = Scratch::on_branch("asked");
    scratch.served(&["push"]);
    scratch.write("bill.py", "");
    let server = ModelServer::start(&[
        Say("RETURN nonesuch()"),
        Say("MATCH (f {name: 'Totl'}) RETURN f"),
        Say(CALLERS),
        Say("main."),
    ]);
    let (code, printed) =
        outcome(configure(&mut scratch.connected(&["ask", "--remote", "Who?", "--json"]), "openai", &server));
    assert_eq!(code, 0, "{printed}");
    assert_eq!(printed.parse::<Value>().unwrap()["context_nodes"][0]["properties"]["name"], "main");
    let requests = server.received();
    assert!(requests[1].body.contains("Unknown function") && requests[2].body.contains("near: total"));
}
