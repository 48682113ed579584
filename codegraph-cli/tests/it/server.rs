use std::process::Stdio;

use rmcp::{
    RoleClient, ServiceExt,
    model::{CallToolRequestParams, CallToolResult},
    service::RunningService,
    transport::TokioChildProcess,
};
use serde_json::{Value, json};

use crate::scratch::{CGRAPH, Scratch, column};

pub type Client = RunningService<RoleClient, ()>;

async fn connect(scratch: &Scratch) -> Client {
    let command = tokio::process::Command::from(scratch.command(env!("CARGO_BIN_EXE_cgraph-mcp")));
    ().serve(TokioChildProcess::new(command).unwrap()).await.unwrap()
}

pub async fn call(client: &Client, tool: &'static str, arguments: Value) -> CallToolResult {
    let request = CallToolRequestParams::new(tool).with_arguments(arguments.as_object().unwrap().clone());
    client.call_tool(request).await.unwrap()
}

pub async fn answer(client: &Client, tool: &'static str, arguments: Value) -> Value {
    let result = call(client, tool, arguments).await;
    assert_eq!(result.is_error, Some(false), "{tool}: {result:?}");
    result.structured_content.unwrap()
}

pub fn text(result: &CallToolResult) -> &str {
    &result.content[0].as_text().unwrap().text
}

#[tokio::test]
async fn tools_are_listed_with_flat_schemas_before_any_indexing() {
    let scratch = Scratch::new();
    let tools = connect(&scratch).await.list_all_tools().await.unwrap();
    assert_eq!(tools.len(), codegraph_query::Profile::Default.tools().count());
    let listed = serde_json::to_string(&tools).unwrap();
    assert!(
        listed.len() < 14_000 && ["$ref", "anyOf", "oneOf", "allOf", "null"].iter().all(|word| !listed.contains(word))
    );
    for tool in &tools {
        let is_query = tool.name != "index_repo";
        assert_eq!(tool.annotations.as_ref().unwrap().read_only_hint, Some(is_query));
        assert_eq!(tool.input_schema["properties"].get("project").is_some(), is_query);
    }
    assert!(!scratch.root().join(".codegraph").exists());
}

#[tokio::test]
async fn every_tool_answers() {
    let scratch = Scratch::new();
    scratch.write("old.py", "def forgotten(): pass\n");
    let client = connect(&scratch).await;
    let indexed = answer(&client, "index_repo", json!({"path_or_url": ".", "branch": "custom", "ignore": null})).await;
    assert_eq!(indexed["graph_name"], "code:shop:custom");
    let id = answer(&client, "find_symbol", json!({"name": "total"})).await["result"][0]["symbol_id"].clone();
    let query = json!({"cypher": "MATCH (f)-[:CALLS]->(g) WHERE id(g) = $id RETURN f.name", "params": {"id": id}});
    assert_eq!(answer(&client, "query", query).await["result"], json!([["main"]]));
    for (tool, arguments, field, expected) in [
        ("search_code", json!({"query": "total", "project": "shop", "branch": "custom"}), "name", &["total"][..]),
        ("get_callers", json!({"symbol_id": id}), "name", &["main"]),
        ("get_callees", json!({"symbol_id": id.to_string()}), "file", &["tax.py"]),
        ("get_dependencies", json!({"symbol_id": "bill.py", "rels": ["IMPORTS"]}), "name", &["tax.py"]),
        (
            "get_neighbors",
            json!({"symbol_id": id, "relation": "CALLS", "direction": "BOTH"}),
            "direction",
            &["IN", "OUT"],
        ),
        ("explore", json!({"symbols": [id, "tax.py"], "budget": 900}), "name", &["total", "tax.py"]),
        ("check_health", json!({"check": "dead_code", "include_public": true}), "file", &["old.py"]),
        ("check_health", json!({"check": "cycles"}), "files", &[]),
        ("get_file_neighbors", json!({"file": "tax.py"}), "file", &["bill.py"]),
        ("impact_analysis", json!({"symbol_id": "tax.rate", "depth": 99}), "name", &["total", "main"]),
    ] {
        assert_eq!(column(&answer(&client, tool, arguments).await, field), expected, "{tool}");
    }
    let paths = call(&client, "find_path", json!({"source_id": "main", "dest_id": "tax.rate"})).await;
    assert_eq!(text(&paths), scratch.run("paths main tax.rate").1);
    assert_eq!(paths.structured_content, Some(scratch.json("paths main tax.rate")));
}

#[tokio::test]
async fn a_bad_call_names_its_cause_and_the_server_lives_on() {
    let scratch = Scratch::new();
    let client = connect(&scratch).await;
    for (tool, arguments, cause) in [
        ("get_callers", json!({}), "missing field `symbol_id`"),
        ("get_callers", json!({"symbol": "total"}), "unknown field `symbol`"),
        ("get_callers", json!({"symbol_id": ["total"]}), "symbol_id: invalid type"),
        ("get_callers", json!({"symbol_id": "total", "limit": -1}), "limit: invalid value"),
        ("get_callers", json!({"symbol_id": "total", "branch": "nope"}), "`nope` is neither"),
        ("get_callers", json!({"symbol_id": "total", "project": 3}), "project: invalid type"),
        ("get_neighbors", json!({"symbol_id": "total", "direction": "UP"}), "not a direction"),
        ("search_code", json!({"query": "a", "project": "file:///missing.git"}), "give a URL to `index_repo`"),
        ("search_code", json!({}), "`query` or `prefix`"),
        ("check_health", json!({"check": "style"}), "expected `dead_code` or `cycles`"),
        ("index_repo", json!({"path_or_url": "./missing"}), "missing"),
    ] {
        let result = call(&client, tool, arguments).await;
        assert!(result.is_error == Some(true) && text(&result).contains(cause), "{cause}: {result:?}");
    }
    assert!(client.call_tool(CallToolRequestParams::new("no_such_tool")).await.is_err());
    let ambiguous = answer(&client, "get_callers", json!({"symbol_id": "rate"})).await;
    assert_eq!((&ambiguous["result"], &ambiguous["candidates"][1]["selector"]), (&json!([]), &json!("tax.rate")));
}

#[tokio::test]
async fn the_answer_after_an_edit_reflects_it() {
    let scratch = Scratch::new();
    let client = connect(&scratch).await;
    for name in ["first", "other", "third"] {
        scratch.write("more.py", &format!("from bill import total\ndef {name}():\n    total()\n"));
        assert_eq!(
            column(&answer(&client, "get_callers", json!({"symbol_id": "total"})).await, "name"),
            ["main", name]
        );
    }
}

#[test]
fn the_server_exits_when_stdin_closes() {
    let scratch = Scratch::new();
    let output = scratch.command(CGRAPH).arg("serve").stdin(Stdio::null()).output().unwrap();
    assert_eq!((output.status.code(), output.stdout, output.stderr), (Some(0), Vec::new(), Vec::new()));
}
