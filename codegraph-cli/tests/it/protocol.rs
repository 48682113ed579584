//! The server, spoken to line by line.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};

use crate::scratch::{CGRAPH, Scratch, column};

struct Wire(Child, BufReader<ChildStdout>);

impl Wire {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        Self(child, stdout)
    }

    fn greeted(command: &mut Command) -> Self {
        let mut wire = Self::start(command);
        wire.greet("2025-06-18");
        wire
    }

    fn greet(&mut self, revision: &str) -> Value {
        let client = json!({"name": "test", "version": "0"});
        let reply =
            self.ask("initialize", json!({"protocolVersion": revision, "capabilities": {}, "clientInfo": client}));
        self.send(json!({"method": "notifications/initialized"}));
        reply
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        writeln!(self.0.stdin.as_ref().unwrap(), "{message}").unwrap();
    }

    fn receive(&mut self) -> Value {
        (&mut self.1).lines().next().unwrap().unwrap().parse().unwrap()
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"id": 1, "method": method, "params": params}));
        std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == 1).unwrap()["result"].take()
    }

    fn call(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask("tools/call", json!({"name": tool, "arguments": arguments}))
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

fn names(listed: &Value) -> Vec<&str> {
    listed["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect()
}

/// Holds the locks of the indexed project as another writer would, and leaves an edit to be indexed.
pub fn block_indexing(scratch: &Scratch) -> Vec<fs::File> {
    scratch.json("index");
    scratch.write("more.py", "from bill import total\ndef late():\n    total()\n");
    let entries = fs::read_dir(scratch.root().join(".codegraph/_default")).unwrap().map(|entry| entry.unwrap().path());
    let locks = entries.filter(|path| path.file_name().unwrap().to_string_lossy().contains("lock"));
    let locks = Vec::from_iter(locks.map(|path| fs::File::open(path).unwrap()).inspect(|file| file.lock().unwrap()));
    assert!(!locks.is_empty());
    locks
}

#[test]
fn every_revision_of_the_protocol_is_spoken() {
    let scratch = Scratch::new();
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let mut wire = Wire::start(scratch.command(CGRAPH).arg("serve"));
        assert_eq!(wire.greet(revision)["protocolVersion"], revision);
        assert!(wire.call("explore", json!({}))["content"][0]["text"].as_str().unwrap().starts_with("shop: 3 files"));
    }
    // The current one has no handshake.
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": {"name": "test", "version": "0"},
    });
    let mut wire = Wire::start(scratch.command(CGRAPH).arg("serve"));
    assert!(wire.ask("server/discover", json!({"_meta": meta}))["instructions"].is_string());
    let listed = wire.ask("tools/list", json!({"_meta": meta}));
    assert!(names(&listed).contains(&"explore") && listed["ttlMs"].is_u64() && listed["cacheScope"].is_string());
    let called =
        wire.ask("tools/call", json!({"_meta": meta, "name": "get_callers", "arguments": {"symbol_id": "total"}}));
    assert_eq!(column(&called["structuredContent"], "name"), ["main"]);
}

#[test]
fn a_profile_chooses_what_is_listed_and_not_what_can_be_called() {
    let scratch = Scratch::new();
    let mut lean = Wire::greeted(scratch.command(CGRAPH).args(["serve", "--tools", "lean"]));
    assert_eq!(
        names(&lean.ask("tools/list", json!({}))),
        ["search_code", "get_callers", "impact_analysis", "explore", "review_changes"]
    );
    assert_eq!(lean.call("check_health", json!({"check": "cycles"}))["structuredContent"]["total"], 0);
    let all = Wire::greeted(scratch.command(CGRAPH).args(["serve", "--tools", "all"])).ask("tools/list", json!({}));
    assert_eq!(names(&all).len(), codegraph_query::TOOLS.len());
}

#[test]
fn the_launch_line_of_cartograph_lists_its_tools() {
    let scratch = Scratch::new();
    let mut wire = Wire::greeted(scratch.command(CGRAPH).args(["--repo", ".", "--db", "old.db", "serve"]));
    let five = ["blast_radius", "dependencies", "co_changes", "who_owns", "hotspots"];
    assert_eq!(names(&wire.ask("tools/list", json!({}))), five.map(|name| format!("cartograph_{name}")));
    let reply = wire.call("cartograph_dependencies", json!({"entity": "tax.py", "direction": "upstream"}));
    assert_eq!(reply["structuredContent"]["result"], json!([{"entity": "bill.py", "kind": "File"}]));
    assert_eq!(reply["content"][0]["text"], scratch.run("deps tax.py --direction upstream").1);
    assert!(!scratch.root().join("old.db").exists());
}

#[test]
fn a_call_that_cannot_wait_says_so_and_the_indexing_goes_on() {
    let scratch = Scratch::new();
    let locks = block_indexing(&scratch);
    let mut wire = Wire::greeted(scratch.command(CGRAPH).args(["serve", "--wait", "0"]));
    let mut ask = || wire.call("get_callers", json!({"symbol_id": "total"}))["structuredContent"].take();
    for early in [ask(), ask()] {
        assert!(early["status"] == "indexing" && early["result"].is_null(), "{early}");
    }
    drop(locks);
    let answer = std::iter::repeat_with(ask).find(|reply| reply["status"].is_null()).unwrap();
    assert_eq!(column(&answer, "name"), ["main", "late"]);
}

#[test]
fn a_waiting_call_reports_progress_and_can_be_cancelled() {
    let scratch = Scratch::new();
    let locks = block_indexing(&scratch);
    let mut wire = Wire::greeted(scratch.command(CGRAPH).arg("serve"));
    let params = json!({"name": "explore", "arguments": {}, "_meta": {"progressToken": "mine"}});
    wire.send(json!({"id": 7, "method": "tools/call", "params": params}));
    let progress = wire.receive();
    assert_eq!(
        (&progress["method"], &progress["params"]["progressToken"]),
        (&json!("notifications/progress"), &json!("mine"))
    );
    wire.send(json!({"method": "notifications/cancelled", "params": {"requestId": 7}}));
    drop(locks);
    assert_eq!(wire.call("get_callers", json!({"symbol_id": "total"}))["structuredContent"]["total"], 2);
}

#[test]
fn a_confined_server_shows_nothing_outside_its_folder() {
    let (scratch, other) = (Scratch::new(), Scratch::new());
    other.write("../secret/a.py", "def hidden(): pass\n");
    let secret = other.root().with_file_name("secret");
    assert!(scratch.command(CGRAPH).arg("index").arg(&secret).output().unwrap().status.success());
    #[cfg(unix)]
    std::os::unix::fs::symlink(&secret, scratch.root().join("link")).unwrap();

    let mut wire = Wire::greeted(scratch.command(CGRAPH).arg("serve").env("ALLOWED_ANALYSIS_DIR", scratch.root()));
    let path = secret.to_str().unwrap();
    for place in [path, "secret", "unknown", "./link", "..", &format!("file://{path}")] {
        let replies =
            [wire.call("index_repo", json!({"path_or_url": place})), wire.call("explore", json!({"project": place}))];
        assert!(replies.iter().all(|reply| reply["isError"] == true), "{place}");
        assert!(replies[0].to_string().contains("is not a project inside the allowed folder"), "{place}");
    }
    assert_eq!(wire.call("explore", json!({"project": "./movie"}))["isError"], false);
    let missing = scratch.command(CGRAPH).arg("serve").env("ALLOWED_ANALYSIS_DIR", "missing").output().unwrap();
    assert_eq!(missing.status.code(), Some(2));
}
