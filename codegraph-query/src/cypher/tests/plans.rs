//! An optimised plan gives the rows of a literal one, for random queries on random graphs.

use fastrand::Rng;

use super::memory::Memory;
use crate::cypher::{Cypher, Effort, Properties, Value};

fn pick<'t>(rng: &mut Rng, choices: &[&'t str]) -> &'t str {
    choices[rng.usize(..choices.len())]
}

/// A few nodes with loops, parallel edges and namesakes.
fn graph(rng: &mut Rng) -> Memory {
    let (mut graph, nodes) = (Memory::new(), rng.u32(2..6));
    for _ in 0..nodes {
        let name = ("name".into(), Value::String(pick(rng, &["a", "b", "ab", "c"]).into()));
        let size = rng.bool().then(|| ("size".into(), Value::Int(rng.i64(0..3))));
        graph.add_node(["A", "B"].into_iter().filter(|_| rng.bool()), [name].into_iter().chain(size).collect());
    }
    for _ in 0..rng.usize(2..7) {
        let properties = Properties::from([("w".into(), Value::Int(rng.i64(0..2)))]);
        graph.add_edge([rng.u32(..nodes), rng.u32(..nodes)], pick(rng, &["R", "R", "S"]), properties);
    }
    graph
}

/// One `MATCH`, whose nodes it adds to `nodes` and whose paths to `paths`.
fn clause(rng: &mut Rng, nodes: &mut Vec<&str>, paths: &mut Vec<String>) -> String {
    let mut parts = Vec::new();
    for _ in 0..1 + usize::from(rng.usize(..4) == 0) {
        let mut part = String::new();
        for step in 0..rng.usize(2..4) {
            let length = pick(rng, &["", "", "", "*", "*0..2", "*1..3", "*2..3", "*..1", "*0..", "*1..4 {w: 1}"]);
            let (before, after) = [("-", "->"), ("<-", "-"), ("-", "-")][rng.usize(..3)];
            if step > 0 {
                part += &format!("{before}[{}{length}]{after}", pick(rng, &["", ":R", ":S", ":R|S"]));
            }
            nodes.push(pick(rng, &["a", "b", "c", "d"]));
            part += &format!(
                "({}{})",
                nodes[nodes.len() - 1],
                pick(rng, &["", "", "", "", "", ":A", ":A|B", " {name: 'a'}"])
            );
        }
        if rng.usize(..3) == 0 {
            paths.push(format!("p{}", paths.len()));
            part = format!("{} = {part}", paths[paths.len() - 1]);
        }
        parts.push(part);
    }
    let conditions = Vec::from_iter((0..rng.usize(..3)).map(|_| condition(rng, nodes, paths)));
    format!(
        "MATCH {} WHERE true{}",
        parts.join(", "),
        String::from_iter(conditions.iter().map(|one| format!(" AND {one}")))
    )
}

fn condition(rng: &mut Rng, nodes: &[&str], paths: &[String]) -> String {
    let of_nodes = [
        "X.name IN ['a', 'c', null]",
        "X.name STARTS WITH 'a'",
        "(X.name = 'b' OR 'a' = X.name)",
        "(X.name = 'b' OR Z.name = 'a')",
        "X.name = Z.name",
        "X.size <= Z.size",
        "id(X) IN [0, 1.0, 9]",
        "id(X) = id(Z) + 1",
        "X <> Z",
        "X IN [Z]",
        "NOT X:B",
        "(X)-[:R*]->(Z)",
        "(X)-[*1..3]-(Z)",
        "NOT (X)<-[:S]-()",
        "COUNT { (X)-[*1..2]->() } > 1",
    ];
    let of_paths = [
        "all(e IN relationships(P) WHERE e.w = 1)",
        "none(n IN nodes(P) WHERE n.size = 2)",
        "all(n IN nodes(P) WHERE n.name <> 'c' OR n = X)",
        "length(P) > 1",
    ];
    let template = match rng.choice(paths).filter(|_| rng.bool()) {
        Some(path) => pick(rng, &of_paths).replace("(P)", &format!("({path})")),
        None => pick(rng, &of_nodes).into(),
    };
    template.replace('X', pick(rng, nodes)).replace('Z', pick(rng, nodes))
}

fn query(rng: &mut Rng) -> String {
    let (mut nodes, mut paths) = (Vec::new(), Vec::new());
    let mut text = clause(rng, &mut nodes, &mut paths);
    if rng.usize(..3) == 0 {
        text += &format!(" {}{}", pick(rng, &["", "OPTIONAL "]), clause(rng, &mut nodes, &mut paths));
    }
    let ending = pick(
        rng,
        &[
            "RETURN *",
            "RETURN X, Z.name",
            "RETURN DISTINCT X, Z.name",
            "RETURN DISTINCT X",
            "RETURN X.name, count(*)",
            "RETURN X.name, count(DISTINCT Z), max(Z.size)",
            "RETURN id(X) AS x, Z.size AS y ORDER BY y DESC, x SKIP 1 LIMIT 2",
            "WITH X AS x ORDER BY x LIMIT 3 RETURN DISTINCT x",
            "RETURN X AS x UNION MATCH (x:A) RETURN x",
        ],
    );
    format!("{text} {}", ending.replace('X', pick(rng, &nodes)).replace('Z', pick(rng, &nodes)))
}

fn rows(graph: &Memory, query: &str, effort: Effort) -> Vec<String> {
    let outcome = graph.query(&Cypher::new(query), effort).unwrap_or_else(|error| panic!("{query}: {error}"));
    let mut rows = Vec::from_iter(outcome.rows.iter().map(|row| format!("{row:?}")));
    rows.sort();
    rows
}

#[test]
fn optimised_plans_give_the_rows_of_literal_ones() {
    let mut with_rows = 0;
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let (graph, query) = (graph(rng), query(rng));
        let literal = rows(&graph, &query, Effort::Literal);
        assert_eq!(rows(&graph, &query, Effort::Optimised), literal, "seed {seed}: {query}");
        with_rows += usize::from(!literal.is_empty());
    }
    assert!(with_rows > 500, "only {with_rows} queries have rows");
}

#[test]
fn shortest_paths_are_the_shortest_of_all_trails() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let graph = graph(rng);
        let link = pick(rng, &["-[*]->", "<-[:R*0..]-", "-[*]-", "-[*..2]-", "-[* {w: 1}]-"]);
        let ends = pick(rng, &["MATCH (a), (b)", "MATCH (a)", "MATCH (b)"]);
        let condition = pick(rng, &["a <> b", "a <> b AND none(n IN nodes(p) WHERE n.name = 'c')"]);
        let query = |pattern: &str, rest: &str| {
            rows(&graph, &format!("{ends} MATCH p = {pattern} WHERE {condition} {rest}"), Effort::Optimised)
        };
        let pattern = format!("(a){link}(b)");
        let least = "WITH a, b, min(length(p)) AS least, collect(p) AS paths";
        let all = query(&pattern, &format!("{least} UNWIND [p IN paths WHERE length(p) = least] AS p RETURN p"));
        assert_eq!(query(&format!("allShortestPaths({pattern})"), "RETURN p"), all, "seed {seed}");
        let one = format!("shortestPath({pattern})");
        assert_eq!(
            query(&one, "RETURN a, b, length(p)"),
            query(&pattern, "RETURN a, b, min(length(p))"),
            "seed {seed}"
        );
        assert!(query(&one, "RETURN p").iter().all(|path| all.contains(path)), "seed {seed}");
    }
}
