//! Cypher on indexed projects.

use std::{thread, time::Duration};

use codegraph_query::{
    Control, Error, ExportFormat, IndexOptions, Label, Relation, Tool,
    cypher::{Budget, Cypher, SCHEMA},
};
use serde_json::{Value, json};

use crate::fixture::{Fixture, STORE};

const RING: &str = "
=== ring.py
def a(): b()
def b():
    a()
    c()
def c(): c()
";

fn rows(fixture: &Fixture, query: &str) -> Value {
    json!(fixture.ask(Cypher { limit: Some(500), ..Cypher::new(query) }).result)
}

#[track_caller]
fn check_refusal(fixture: &Fixture, query: Cypher, expected: &str) {
    let refusal = fixture.refusal(query);
    assert!(matches!(&refusal, Error::Invalid(reason) if reason.contains(expected)), "{refusal}");
}

#[test]
fn a_repeated_variable_is_one_node_and_an_edge_is_used_once() {
    let ring = Fixture::new(RING);
    assert_eq!(rows(&ring, "MATCH (f)-[:CALLS]->(f) RETURN f.name"), json!([["c"]]));
    assert_eq!(rows(&ring, "MATCH (f)-[:CALLS]->()-[:CALLS]->(f) RETURN f.name"), json!([["a"], ["b"]]));
    assert_eq!(
        rows(&ring, "MATCH p = ({name: 'a'})-[:CALLS*]->() RETURN string.join([n IN nodes(p) | n.name])"),
        json!([["ab"], ["aba"], ["abc"], ["abcc"]])
    );
}

#[test]
fn nodes_and_edges_are_those_of_an_export() {
    let store = Fixture::new(STORE);
    store.write(
        "lib.py",
        "class A:\n    def f(self): pass\nclass B(A):\n    def g(self): self.f(); A.f(self)\nB().f()\n",
    );
    let mut export = Vec::new();
    store.project.scope().unwrap().export(ExportFormat::Jsonl, &mut export).unwrap();
    let export = String::from_utf8(export).unwrap();
    assert!(export.contains("receiver"));
    let all = rows(&store, "MATCH (x) RETURN x UNION ALL MATCH ()-[x]->() RETURN x");
    assert_eq!(String::from_iter(all.as_array().unwrap().iter().map(|row| format!("{}\n", row[0]))), export);
}

#[test]
fn every_index_finds_what_a_scan_does() {
    let store = Fixture::new(STORE);
    store.write("ops.cc", "namespace n { struct T { ~T() {} T operator<<(int) {} operator n::T*() {} }; }");
    store.write("a b.test.ts", "export const é = { 'x.y'() {} };");
    for key in ["name", "qualified_name", "path"] {
        for test in ["=", "STARTS WITH", "ENDS WITH", "CONTAINS"] {
            let pairs = |subject: &str| {
                rows(
                    &store,
                    &format!("MATCH (a) WITH a, a.{key} AS x MATCH (b) WHERE {subject} {test} x RETURN a, count(b)"),
                )
            };
            assert_eq!(pairs(&format!("b.{key}")), pairs(&format!("b.{key} + ''")), "{key} {test}");
        }
    }
    assert_eq!(
        rows(&store, "MATCH (a) MATCH (b) WHERE id(b) = id(a) RETURN count(*)"),
        rows(&store, "MATCH (a) RETURN count(*)")
    );
}

#[test]
fn an_updated_graph_gives_the_rows_of_a_rebuilt_one() {
    let store = Fixture::new(STORE);
    let all = || {
        [
            "MATCH (a)-[r]-(b) RETURN id(a), r, id(b)",
            "MATCH (n) WHERE n.name STARTS WITH 'p' RETURN n",
            "MATCH (n:Function) RETURN n ORDER BY n DESC LIMIT 4",
            "MATCH ({name: 'flush'})<-[*]-(n) RETURN collect(DISTINCT n.name)",
            "MATCH p = shortestPath((:File)-[*]-({name: 'put'})) RETURN p",
        ]
        .map(|query| rows(&store, query))
    };
    all();
    store.write(
        "src/main/java/app/Disk.java",
        "package app; class Disk implements Sink { public void put(String s) { flush(); } void flush() {} }",
    );
    store.write("src/main/java/app/Cache.java", "package app; class Cache { void put(Disk disk) { disk.flush(); } }");
    let updated = all();
    assert!(store.project.scope().unwrap().graph().delta().file_count() > 0);
    store.project.index(&IndexOptions { full: true, ..IndexOptions::default() }).unwrap();
    assert_eq!(store.project.scope().unwrap().graph().delta().file_count(), 0);
    assert_eq!(updated, all());
}

#[test]
fn forms_that_the_parser_misreads_unaided_mean_what_they_say() {
    let ring = Fixture::new(RING);
    for (query, expected) in [
        ("MATCH (:File|:Class)-[:DEFINES]->(f:Function), (f)-->(f) RETURN f.name", json!([["c"]])),
        ("MATCH (f {name: 'b'}) RETURN COUNT { (f)-->(:Function|Macro)-->(:Function) }", json!([[2]])),
        (
            "MATCH (f) WHERE EXISTS { p = (f)-->(g) WHERE g:Function MATCH (g)-->(g:Function) } RETURN count(f)",
            json!([[3]]),
        ),
        (
            "MATCH p = (:File)-->({name: 'a'}) RETURN [n IN nodes(p) WHERE n:File|Class | n.name]",
            json!([[["ring.py"]]]),
        ),
        ("MATCH (f {name: 'a'}) RETURN length(shortestPath((f:Function)-[*]->(:Function {name: 'c'})))", json!([[2]])),
        (
            "MATCH (case)-[call:CALLS]->(end:Function) WHERE call.pos > 3 AND (end)-->(end) RETURN end.name",
            json!([["c"], ["c"]]),
        ),
        ("MATCH (f) WITH count(*) AS count WHERE 1 * count > 0 RETURN count ORDER BY count LIMIT 1", json!([[4]])),
        ("RETURN {set: 1}.set<-1 // a comment", json!([[false]])),
    ] {
        assert_eq!(rows(&ring, query), expected, "{query}");
    }
    let columns =
        ring.ask(Cypher::new("MATCH (f) RETURN COUNT {(f)-->(:File|Class)}, [x IN [f] WHERE x:File]")).about.columns;
    assert_eq!(columns, ["COUNT {(f)-->(:File|Class)}", "[x IN [f] WHERE x:File]"]);
}

#[test]
fn functions_beyond_the_tck_give_the_usual_values() {
    let ring = Fixture::new(RING);
    for (expression, expected) in [
        ("[indegree(f), outdegree(f, 'CALLS'), indegree(f, ['DEFINES'])]", json!([2, 2, 1])),
        (
            "[hasLabels(f, ['Function']), hasLabels(f, ['Function', 'File']), elementId(f) = toString(id(f))]",
            json!([true, false, true]),
        ),
        (
            "[left('héllo', 2), right('héllo', 4), right('a', 9), substring('héllo', 9), upper('é')]",
            json!(["hé", "éllo", "a", "", "É"]),
        ),
        (
            "[split('ab', ''), split(f.path, '.'), replace('aXa', 'a', 'bb'), 'n' + 1]",
            json!([["a", "b"], ["ring", "py"], "bbXbb", "n1"]),
        ),
        ("[list.sort([2, null, 1]), list.dedup([1, 1.0, 2]), isEmpty({})]", json!([[1, 2, null], [1, 2], true])),
        (
            "[round(2.5), round(1.256, 2), sign(-0.5), toIntegerOrNull([]), toInteger(1e30)]",
            json!([3.0, 1.26, -1, null, null]),
        ),
        ("['Ab' =~ '(?i)a.', 'ab' =~ 'a', 'ab' =~ 'a|ab', 1 =~ 'a']", json!([true, false, true, null])),
        (
            "[9007199254740993 = 9007199254740992.0, 20 IN range(1, 20), 0 IN range(1, 20) + [null]]",
            json!([false, true, null]),
        ),
        ("reduce(sum = 0, x IN [1, 2] | sum + x)", json!(3)),
        ("f {.name, one: 1}", json!({"name": "b", "one": 1})),
        ("COLLECT { MATCH (f)-->(g) RETURN g.name ORDER BY g.name DESC }", json!(["c", "a"])),
        ("COLLECT { UNWIND [2, 4, 6] AS x RETURN [avg(x), stDev(x)] }", json!([[4.0, 2.0]])),
    ] {
        assert_eq!(
            rows(&ring, &format!("MATCH (f {{name: 'b'}}) RETURN {expression}"))[0][0],
            expected,
            "{expression}"
        );
    }
}

#[test]
fn the_text_is_a_table_in_which_source_stays_text() {
    let fixture = Fixture::new("=== a.py\ndef f():\n    \"\"\"One\x1b[2J\n    two\"\"\"\n    g()\ndef g(): pass\n");
    fixture.check(
        Cypher::new("MATCH (f:Function) RETURN f.name AS `a\u{7}`, f.doc, [f.name, null, 1.0]"),
        r#"
2 rows  [_default]
a\u{7}  f.doc              [f.name, null, 1.0]
f       One\u{1b}[2J\ntwo  ["f", null, 1.0]
g       ""                 ["g", null, 1.0]"#,
    );
    fixture.check(
        Cypher::new("MATCH p = ()<-[:CALLS]-()<--() RETURN p"),
        "1 row  [_default]\np\n(Function a.g a.py:5)<-[CALLS line 4]-(Function a.f a.py:1)<-[DEFINES line 1]-(File a.py)",
    );
}

#[test]
fn a_name_that_the_graph_lacks_gets_near_ones() {
    let store = Fixture::new(STORE);
    assert_eq!(store.ask(Cypher::new("MATCH (n {id: 1}) RETURN n")).notices, ["`id` is not a property; write id(x)"]);
    store.check(
        Cypher::new("MATCH (f:method)-[r:CALL]->({name: 'flus'}) RETURN f.nam, r.line"),
        "
0 rows  [_default]
No node has the label `method`; the nearest is `Method`
No edge has the relation `CALL`; the nearest is `CALLS`
No node has the name `flus`; near: flush
No node has the property `nam`; the nearest is `name`
No edge has the property `line`; there are pos, resolution, dispatch, receiver",
    );
}

#[test]
fn rows_come_in_pages_and_limit_ends_the_work() {
    let ring = Fixture::new(RING);
    let page = ring.ask(
        Cypher { limit: Some(2), offset: Some(1), ..Cypher::new("UNWIND range(1, $n) AS i RETURN i") }.with("n", 5),
    );
    let expected = json!({"columns": ["i"], "result": [[2], [3]], "total": 5, "truncated": true, "next_offset": 3, "branch": "_default"});
    assert_eq!(json!(page), expected);

    let endless = "WITH range(1, 999) AS l UNWIND l AS a UNWIND l AS b UNWIND l AS c UNWIND l AS d RETURN 'some forty characters, more or less' AS x";
    let capped = ring.ask(Cypher::new(endless));
    assert!(capped.truncated && capped.total == 10_000 && capped.to_string().len() < 8_000, "{capped}");
    assert_eq!(capped.notices, ["There are more than 10000 rows; count(*) says how many"]);
    let limited = ring.ask(Cypher::new(format!("{endless} LIMIT 400")));
    assert_eq!((limited.result.len(), limited.truncated), (400, false));
}

#[test]
fn a_dense_graph_is_searched_once_where_paths_do_not_count() {
    let calls = String::from_iter((0..30).map(|callee| format!("f{callee}(); ")));
    let dense =
        Fixture::new(&format!("=== a.py\n{}", String::from_iter((0..30).map(|f| format!("def f{f}(): {calls}\n")))));
    let within = |query: &str| Cypher { budget: Budget { steps: 200_000, ..Budget::default() }, ..Cypher::new(query) };
    for (query, expected) in [
        ("MATCH p = (a)-[r:CALLS*]->({name: 'f1'}) RETURN count(DISTINCT a)", 30),
        ("MATCH (a) WHERE (a)-[:CALLS*]->(a) RETURN count(a)", 30),
        ("MATCH p = ({name: 'f1'})-[:CALLS*]->({name: 'f2'}) RETURN length(p) LIMIT 1", 1),
    ] {
        assert_eq!(json!(dense.ask(within(query)).result), json!([[expected]]), "{query}");
    }
    check_refusal(&dense, within("MATCH ({name: 'f1'})-[*]->() RETURN count(*)"), "past its budget of 200000 steps");
}

#[test]
fn a_refusal_names_its_cause_and_place() {
    let ring = Fixture::new(RING);
    for (query, expected) in [
        ("MATCH (n)\n  DETACH DELETE n", "the graph is read-only, and DETACH would change it (line 2, column 3)"),
        ("MATCH (n) WHERE EXISTS { MATCH (n) SET n.x = 1 } RETURN n", "read-only, and SET"),
        ("MATCH (n) FOREACH (x IN [1] | SET n.x = x)", "read-only, and FOREACH"),
        ("CREATE INDEX FOR (n:File) ON (n.name)", "read-only, and CREATE"),
        ("CALL db.labels()", "CALL is not supported (line 1, column 1)"),
        ("MATCH (é) CALL { RETURN 1 AS x } RETURN x", "`CALL {` is not supported (line 1, column 11)"),
        ("LOAD CSV FROM 'a.csv' AS line RETURN line", "`LOAD CSV` is not supported"),
        ("RETURN 1; MATCH (n) DELETE n", "only one statement can be run (line 1, column 9)"),
        ("MATCH (n RETURN n", "syntax error: unclosed delimiter `(` (line 1, column 7)"),
        (" // nothing", "the query is empty"),
    ] {
        check_refusal(&ring, Cypher::new(query), expected);
        assert!(Cypher::new(query).check().unwrap_err().to_string().contains(expected), "{query}");
    }
    for (query, expected) in [
        (
            "MATCH (n) RETURN COUNT { (n)-->(:File) }, date()",
            "the function `date` is not supported (line 1, column 43)",
        ),
        ("RETURN toLowr('A')", "the nearest is `toLower`"),
        ("MATCH ((a)-->(b)){1,2} RETURN a", "a parenthesised or quantified path is not supported (line 1, column 7)"),
        ("MATCH (n)", "the query must end with RETURN"),
        ("RETURN $x", "the parameter `$x` was not given"),
        ("RETURN 9223372036854775807 + 1", "past the range of 64 bits"),
        ("RETURN 1 / 0", "division by zero"),
        ("RETURN 'a' =~ 'a)|(b'", "bad regular expression: unopened group (line 1, column 15)"),
        ("RETURN 'a' =~ '((a{99}){99}){99}'", "exceeds size limit"),
    ] {
        check_refusal(&ring, Cypher::new(query), expected);
    }
    Cypher::new("MATCH (set {name: 'CREATE'}) RETURN set.delete").check().unwrap();
}

#[test]
fn a_blow_up_is_refused() {
    let ring = Fixture::new(RING);
    let budget = Budget { steps: 1_000_000, memory: 1 << 20, ..Budget::default() };
    let product = "WITH range(1, 999) AS l UNWIND l AS a UNWIND l AS b UNWIND l AS c";
    for (query, expected) in [
        ("RETURN range(-9223372036854775808, 9223372036854775807)", "memory budget of 1 MiB"),
        ("RETURN reduce(s = 'x', i IN range(1, 99) | s + s)", "memory"),
        ("RETURN reduce(s = 'xx', i IN range(1, 99) | replace(s, 'x', s))", "memory"),
        ("RETURN reduce(l = [1], i IN range(1, 99) | l + l)", "memory"),
        ("RETURN reduce(l = [1], i IN range(1, 60) | [l, l])", "memory"),
        ("RETURN reduce(l = [], i IN range(1, 99) | {l: l})", "nested more than 64 deep"),
        (&format!("{product} RETURN collect(c)"), "memory"),
        (&format!("{product} RETURN c ORDER BY c"), "memory"),
        (&format!("{product} RETURN count(DISTINCT [b, c])"), "memory"),
        (&format!("{product} RETURN b, c, count(*)"), "memory"),
        (&format!("{product} RETURN count(*)"), "budget of 1000000 steps"),
        (&format!("RETURN {}1{}", "0 < (".repeat(30), ") < 2".repeat(30)), "steps"),
    ] {
        check_refusal(&ring, Cypher { budget, ..Cypher::new(query) }, expected);
    }
    let wide = "WITH reduce(s = 'x', i IN range(1, 20) | s + s) AS s UNWIND range(1, 99) AS i RETURN s";
    check_refusal(&ring, Cypher::new(wide), "the answer is over 16 MiB");
    check_refusal(&ring, Cypher::new("RETURN range(1, 30000)"), "one row is over 100000 bytes");
    assert_eq!(ring.ask(Cypher::new("RETURN range(1, 30000) LIMIT 1")).total, 1);
    let budget = Budget { time: Duration::ZERO, ..budget };
    check_refusal(&ring, Cypher { budget, ..Cypher::new("RETURN 1") }, "time budget");
}

#[test]
fn a_running_query_is_cancelled() {
    let (ring, control) = (Fixture::new(RING), Control::default());
    let scope = ring.project.with_control(&control).scope().unwrap();
    control.cancel();
    // `answer` skips the check that `Scope::query` makes first.
    let outcome = codegraph_query::Query::answer(&Cypher::new("MATCH (n) RETURN n"), &scope);
    assert_eq!(outcome.unwrap_err().to_string(), "cancelled");
}

#[test]
fn nesting_of_any_kind_is_answered_or_refused_on_a_small_stack() {
    let ring = Fixture::new(RING);
    let shapes = [
        ("RETURN ", "[", "1", "]"),
        ("RETURN ", "(", "1", ")"),
        ("RETURN ", "{a:", "1", "}"),
        ("RETURN ", "-", "pi()", ""),
        ("RETURN ", "NOT ", "true", ""),
        ("RETURN ", "", "1", "+1"),
        ("RETURN ", "", "true", " OR false"),
        ("RETURN ", "", "null", ".a"),
        ("RETURN ", "abs(", "1", ")"),
        ("RETURN ", "CASE WHEN true THEN ", "1", " END"),
        ("RETURN ", "[x IN [1] | ", "1", "]"),
        ("MATCH (a:File) RETURN ", "[(a)-->({name: 'a'}) WHERE ", "true", " | 1] <> []"),
        ("MATCH (a:File) RETURN ", "[(a)-->() WHERE ", "+", " | | | 1]"),
        ("MATCH (a:File) RETURN ", "EXISTS { MATCH (a) WHERE ", "true", " }"),
        ("MATCH (a:File) RETURN ", "COUNT { RETURN ", "1", " AS x ORDER BY x }"),
        ("", "MATCH (a {name: 'c'})-[*]->() ", "RETURN 1", ""),
        ("", "OPTIONAL MATCH (a {name: 'c'})-->() ", "RETURN 1", ""),
        ("", "MATCH (:File) ", "RETURN 1", ""),
        ("", "WITH count(*) AS x ORDER BY x ", "RETURN 1", ""),
        ("", "RETURN 1 AS x UNION ", "RETURN 1 AS x", ""),
        ("MATCH (:File)", "-[*0]-()", " RETURN 1", ""),
    ];
    let check = move || {
        for (start, open, middle, close) in shapes {
            for depth in [3, 31, 49, 63, 98, 190, 990, 1990, 50_000] {
                let query = format!("{start}{}{middle}{}", open.repeat(depth), close.repeat(depth));
                match ring.project.query(&Cypher::new(&query)) {
                    Ok(_) => assert!(depth < 1990, "{open}"),
                    Err(error) => assert!(depth > 3 || middle == "+", "{query}: {error}"),
                }
            }
        }
        let deep = (0..100).fold(json!(1), |inner, _| json!([inner]));
        check_refusal(&ring, Cypher::new("RETURN $x").with("x", deep), "nested more than 64 deep");
    };
    thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn the_manual_and_the_schemas_are_true() {
    let (store, manual) = (Fixture::new(STORE), include_str!("../../../docs/cypher.md"));
    let blocks = |kind: &str| Vec::from_iter(manual.split(kind).skip(1).map(|rest| rest.split("```").next().unwrap()));
    let first = blocks("```bash")[0].split('\'').nth(1).unwrap();
    store.check(Cypher::new(first).with("name", "flush"), blocks("```text")[0]);
    assert!(blocks("```cypher").len() > 5);
    for example in blocks("```cypher") {
        let answer = store.ask(Cypher::new(example));
        assert!(answer.total > 0 && answer.notices.is_empty(), "{example}\n{answer}");
    }

    let keys = rows(&store, "MATCH (n)-[r]->() UNWIND keys(n) + keys(r) AS key RETURN DISTINCT key");
    let keys = keys.as_array().unwrap().iter().map(|row| row[0].as_str().unwrap());
    let (labels, relations) =
        (Label::ALL.iter().map(|label| label.as_str()), Relation::ALL.iter().map(|relation| relation.as_str()));
    for name in keys.chain(labels).chain(relations) {
        assert!(
            [manual, SCHEMA, Tool::named("query").unwrap().description].iter().all(|text| text.contains(name)),
            "{name}"
        );
    }
}
