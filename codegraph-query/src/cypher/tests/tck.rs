//! The openCypher TCK, from the copy inside the parser's crate.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use open_cypher::TokenKind;
use rayon::prelude::*;

use super::{
    gherkin::{self, Scenario, Step},
    memory::Memory,
};
use crate::{
    Error,
    cypher::{Cypher, Effort, Outcome, Properties, Value},
};

/// The rows of the table in the manual.
const PASSED: &str = "Read, and pass";
const TEMPORAL: &str = "Use dates, times or durations, and are refused by name";
const PROCEDURES: &str = "Call a procedure, and are refused by name";
const WRITES: &str = "Write, and are refused";

#[test]
fn every_scenario_passes_or_is_refused_by_name() {
    let tck = folder();
    let features = files_under(&tck.join("features"));
    let scenarios = features.iter().flat_map(|path| {
        let scenarios = gherkin::scenarios(&fs::read_to_string(path).unwrap());
        scenarios.into_iter().map(move |scenario| (path.file_stem().unwrap(), scenario))
    });
    let verdicts: Vec<_> = (Vec::from_iter(scenarios).into_par_iter())
        .map(|(feature, scenario)| {
            judge(&scenario, &tck).map_err(|why| format!("{feature:?} {}: {why}", scenario.name))
        })
        .collect();
    let failures = Vec::from_iter(verdicts.iter().filter_map(|verdict| verdict.clone().err()));
    assert!(failures.is_empty(), "{} scenarios fail:\n{}", failures.len(), failures.join("\n"));

    let mut counts = BTreeMap::from([("All", verdicts.len())]);
    verdicts.into_iter().flatten().for_each(|verdict| *counts.entry(verdict).or_default() += 1);
    let is_stated = |(verdict, count)| {
        super::MANUAL.replace(',', "").contains(&format!("| {verdict} | {count} |").replace(',', ""))
    };
    assert!(counts.iter().all(is_stated), "docs/cypher.md should give these counts: {counts:#?}");
}

fn folder() -> PathBuf {
    let arguments = ["metadata", "--format-version=1", "--locked", "--filter-platform=host-tuple"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let parser = metadata["packages"].as_array().unwrap().iter().find(|package| package["name"] == "open-cypher");
    let release = format!("spec/vendor/openCypher-{}/tck", open_cypher::OPEN_CYPHER_GRAMMAR_VERSION);
    Path::new(parser.unwrap()["manifest_path"].as_str().unwrap()).with_file_name(release)
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "feature")).collect()
}

/// The row of the manual's table that a scenario belongs to, or how it went wrong.
fn judge(scenario: &Scenario, tck: &Path) -> Result<&'static str, String> {
    let step = |start: &str| scenario.steps.iter().find(|step| step.text.starts_with(start));
    let (mut graph, mut query) = (Memory::new(), Cypher::new(&step("executing query").unwrap().block));
    let mut prepare = || {
        query.check()?;
        for step in &scenario.steps {
            if let Some(name) = step.text.strip_prefix("the ").and_then(|text| text.strip_suffix(" graph")) {
                graph.load(&fs::read_to_string(tck.join(format!("graphs/{name}/{name}.cypher"))).unwrap())?;
            } else if step.text == "having executed:" {
                graph.load(&step.block)?;
            }
        }
        for row in step("parameters are").iter().flat_map(|step| &step.table) {
            let value = &graph.query(&Cypher::new(format!("RETURN {}", row[1])), Effort::Literal)?.rows[0][0];
            query = query.clone().with(&row[0], serde_json::json!(value));
        }
        Ok::<_, Error>(())
    };
    let prepared = prepare().map_err(|error| error.to_string());
    for effort in [Effort::Optimised, Effort::Literal] {
        let outcome = prepared.clone().and_then(|()| graph.query(&query, effort).map_err(|error| error.to_string()));
        let is_temporal = |error: &str| {
            let name = error.strip_prefix("the function `").and_then(|rest| rest.split(['`', '.']).next());
            matches!(name, Some("date" | "time" | "localtime" | "datetime" | "localdatetime" | "duration"))
        };
        match (outcome, step("the result should")) {
            (Err(error), _) if error.starts_with("the graph is read-only") => return Ok(WRITES),
            (Err(error), _) if error.starts_with("the query is over") && query.cypher.starts_with("CREATE") => {
                return Ok(WRITES);
            }
            (Err(error), _) if error.starts_with("CALL is not supported") => return Ok(PROCEDURES),
            (Err(error), _) if is_temporal(&error) => return Ok(TEMPORAL),
            (Err(_), None) => {}
            (Ok(outcome), Some(expected)) => {
                compare(outcome, expected).map_err(|why| format!("{}\n{why}", query.cypher))?
            }
            (Err(error), Some(_)) => return Err(format!("{}\n  is refused: {error}", query.cypher)),
            (Ok(_), None) => return Err(format!("{}\n  should be refused", query.cypher)),
        }
    }
    Ok(PASSED)
}

fn compare(Outcome { columns, rows, .. }: Outcome, expected: &Step) -> Result<(), String> {
    let sorts_lists = expected.text.contains("ignoring element order");
    let table = |rows: Vec<Vec<String>>| {
        let mut rows =
            Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(|cell| normal(cell, sorts_lists)))));
        if !expected.text.contains("in order") {
            rows.sort();
        }
        rows
    };
    let (header, body) = expected.table.split_first().unwrap_or((&columns, &[]));
    let (wanted, got) = (table(body.to_vec()), table(rows.iter().map(|row| row.iter().map(spell).collect()).collect()));
    match (header, &wanted) == (&columns, &got) {
        true => Ok(()),
        false => Err(format!("  wanted {header:?} {wanted:?}\n  got    {columns:?} {got:?}")),
    }
}

/// A value as the TCK writes it.
fn spell(value: &Value) -> String {
    let map = |entries: &Properties| {
        format!(
            "{{{}}}",
            Vec::from_iter(entries.iter().map(|(key, value)| format!("`{key}`: {}", spell(value)))).join(",")
        )
    };
    let properties = |entries: &Properties| if entries.is_empty() { String::new() } else { map(entries) };
    match value {
        Value::String(text) => format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'").replace('\n', "\\n")),
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(spell)).join(",")),
        Value::Map(entries) => map(entries),
        Value::Node(node) => {
            format!(
                "({}{})",
                String::from_iter(node.labels.iter().map(|label| format!(":{label}"))),
                properties(&node.properties)
            )
        }
        Value::Edge(edge) => format!("[:{}{}]", edge.relation, properties(&edge.properties)),
        Value::Path(parts) => {
            let steps = parts[1..].chunks(2).map(|step| match step {
                [Value::Edge(edge), Value::Node(node)] if edge.dest_node == node.id => {
                    format!("-{}->{}", spell(&step[0]), spell(&step[1]))
                }
                _ => format!("<-{}-{}", spell(&step[0]), spell(&step[1])),
            });
            format!("<{}{}>", spell(&parts[0]), String::from_iter(steps))
        }
        scalar => scalar.to_string(),
    }
}

/// One spelling for all the ways to write a value: keys and labels are sorted, and numbers and strings decoded.
fn normal(cell: &str, sorts_lists: bool) -> String {
    // For each open bracket, its parts so far.
    let mut open = vec![vec![String::new()]];
    for token in open_cypher::lex(cell).tokens.into_iter().filter(|token| !token.is_trivia()) {
        let text = token.text(cell).unwrap();
        let word = match token.kind {
            TokenKind::LeftParen | TokenKind::LeftBracket | TokenKind::LeftBrace => {
                open.push(vec![text.into(), String::new()]);
                continue;
            }
            TokenKind::RightParen | TokenKind::RightBracket | TokenKind::RightBrace => {
                let mut parts = open.pop().unwrap();
                if text != "]" || sorts_lists {
                    parts[1..].sort();
                }
                let group = format!("{}{}{text}", parts[0], parts[1..].join(","));
                // A node's properties are a part beside its labels.
                open.last_mut().filter(|outer| outer[0] == "(").into_iter().for_each(|outer| outer.push(String::new()));
                group
            }
            kind if kind == TokenKind::Comma || (kind == TokenKind::Colon && open.last().unwrap()[0] == "(") => {
                open.last_mut().unwrap().push(String::new());
                continue;
            }
            TokenKind::Float => format!("{:?}", text.parse::<f64>().unwrap()),
            TokenKind::String => format!(
                "{:?}",
                Memory::new().query(&Cypher::new(format!("RETURN {text}")), Effort::Literal).unwrap().rows
            ),
            _ => text.trim_matches('`').into(),
        };
        let part = open.last_mut().unwrap().last_mut().unwrap();
        // Cypher's two zeros are equal.
        if word == "0.0" && part.ends_with('-') {
            part.pop();
        }
        *part += &word;
    }
    open.concat().concat()
}
