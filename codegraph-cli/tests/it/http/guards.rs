use reqwest::Method;
use serde_json::{Value, json};

use super::{Served, TOKEN, assert_refused, committed, reply};
use crate::scratch::{CGRAPH, Scratch};

/// Each route with good fields, and whether it only reads.
fn routes() -> Vec<(&'static str, Value, bool)> {
    vec![
        ("list_repos", json!({}), true),
        ("graph_entities", json!({"repo": "shop"}), true),
        ("repo_info", json!({"repo": "shop"}), true),
        ("get_neighbors", json!({"repo": "shop", "node_ids": ["total"]}), true),
        ("find_paths", json!({"repo": "shop", "src": "main", "dest": "total"}), true),
        ("auto_complete", json!({"repo": "shop", "prefix": "t"}), true),
        ("list_commits", json!({"repo": "shop"}), true),
        ("list_branches", json!({"repo": "shop"}), true),
        ("source", json!({"repo": "shop", "symbol_id": "total"}), true),
        ("folders", json!({"repo": "shop"}), true),
        ("tools/get_callers", json!({"symbol_id": "total"}), true),
        ("chat", json!({"repo": "shop", "msg": "Why?"}), false),
        ("analyze_folder", json!({"path": "."}), false),
        ("analyze_repo", json!({"repo_url": "file:///missing"}), false),
        ("tools/index_repo", json!({}), false),
    ]
}

#[tokio::test]
async fn every_route_needs_the_token_unless_it_only_reads_a_public_server() {
    let scratch = committed();
    for is_public in [false, true] {
        let served = Served::new(&scratch, &[("CODE_GRAPH_PUBLIC", if is_public { "1" } else { "0" })]);
        for ((route, mut fields, only_reads), branch) in
            routes().into_iter().flat_map(|it| [(it.clone(), ""), (it, "old")])
        {
            fields["branch"] = branch.into();
            for request in [served.request(route, &fields), served.request(route, &fields).bearer_auth("test-tokeN")] {
                let (code, body) = reply(request).await;
                assert_eq!(code, if is_public && only_reads { 200 } else { 401 }, "{route}: {body}");
            }
        }
        for path in ["/mcp", "/mcp/", &format!("/mcp?token={TOKEN}")] {
            assert_refused(reply(served.raw(Method::POST, path)).await, 401, "needs the server's token");
        }
        assert_eq!(scratch.root().join(".codegraph").exists(), is_public);
    }
}

#[tokio::test]
async fn the_public_cannot_make_a_new_project() {
    let scratch = committed();
    let served = Served::new(&scratch, &[("CODE_GRAPH_PUBLIC", "1")]);
    for route in ["repo_info", "tools/explore"] {
        assert_refused(reply(served.request(route, &json!({"repo": "./movie"}))).await, 400, "not an indexed project");
    }
    assert!(!scratch.root().join("movie/.codegraph").exists());
}

#[tokio::test]
async fn only_a_generated_token_is_printed_and_only_where_no_browser_sends_it() {
    let scratch = Scratch::new();
    let given = Served::new(&scratch, &[]);
    assert_eq!(given.link, format!("{}/", given.origin));
    let [one, other] = [(); 2].map(|()| Served::new(&scratch, &[("SECRET_TOKEN", "")]));
    let token = one.link.split_once("/#token=").unwrap().1;
    assert_eq!(token.len(), 32);
    assert_eq!(reply(one.request("list_repos", &json!({})).bearer_auth(token)).await.0, 200);
    assert_eq!(reply(one.request("list_repos", &json!({})).header("authorization", token)).await.0, 200);
    assert_refused(reply(other.request("list_repos", &json!({})).bearer_auth(token)).await, 401, "wrong");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_browser_is_given_a_ticket_that_works_once() {
    use std::{fs, os::unix::fs::PermissionsExt};

    let scratch = Scratch::new();
    let (programs, pipe) = (scratch.home(), scratch.home().join("opened"));
    fs::create_dir_all(&programs).unwrap();
    fs::write(programs.join("xdg-open"), "#!/bin/sh\nprintf %s \"$1\" > \"$HOME/opened\"\n").unwrap();
    fs::set_permissions(programs.join("xdg-open"), fs::Permissions::from_mode(0o755)).unwrap();
    assert!(scratch.command("mkfifo").arg(&pipe).status().unwrap().success());
    let mut command = scratch.command(CGRAPH);
    let served = Served::start(command.args(["ui", "--port", "0"]).env("PATH", &programs).env("SECRET_TOKEN", TOKEN));
    let opened = fs::read_to_string(pipe).unwrap();
    let ticket = opened.strip_prefix(&format!("{}/#ticket=", served.origin)).unwrap();
    let use_on = async |route, ticket| reply(served.request(route, &json!({})).bearer_auth(ticket)).await;
    assert_refused(use_on("list_repos", ticket).await, 401, "wrong");
    assert_refused(use_on("sign_in", "guess").await, 401, "wrong");
    assert_eq!(use_on("sign_in", ticket).await.1["token"], TOKEN);
    assert_refused(use_on("sign_in", ticket).await, 401, "has been used");
}

#[tokio::test]
async fn other_hosts_and_origins_are_refused_everywhere() {
    let scratch = Scratch::new();
    let served = Served::new(&scratch, &[("ALLOWED_HOSTS", "a.invalid, Graph.invalid")]);
    for (method, path) in
        [(Method::GET, "/"), (Method::GET, "/api/list_repos"), (Method::POST, "/mcp"), (Method::OPTIONS, "/api/chat")]
    {
        let with =
            async |name, value| reply(served.raw(method.clone(), path).bearer_auth(TOKEN).header(name, value)).await;
        for host in ["other.invalid", "localhost.other.invalid", "192.0.2.1", "not a host"] {
            assert_refused(with("host", host).await, 403, "Host");
        }
        for origin in ["http://other.invalid", "http://127.0.0.1", "null"] {
            assert_refused(with("origin", origin).await, 403, "Origin");
        }
    }
    for host in ["localhost:1", "[::1]:1", "graph.invalid"] {
        let page = served.raw(Method::GET, "/").header("host", host).header("origin", format!("http://{host}"));
        let page = page.send().await.unwrap();
        assert_eq!(page.status(), 200, "{host}");
        let policy = page.headers()["content-security-policy"].to_str().unwrap();
        assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"));
        assert_eq!(page.headers()["referrer-policy"], "no-referrer");
        assert!(page.headers().keys().all(|name| !name.as_str().starts_with("access-control")));
    }
}

#[tokio::test]
async fn a_bad_request_names_its_cause() {
    let scratch = Scratch::new();
    let served = Served::new(&scratch, &[]);
    for (route, fields, code, cause) in [
        ("repo_info", json!({}), 400, "missing field `repo`"),
        ("repo_info", json!({"repo": 3}), 400, "`repo` must be a string"),
        ("repo_info", json!(["shop"]), 400, "not a JSON object"),
        ("repo_info", json!({"repo": "shop", "brnach": "old"}), 400, "unknown field `brnach`"),
        ("repo_info", json!({"repo": "shop", "branch": "nope"}), 404, "`nope` is neither"),
        ("repo_info", json!({"repo": "file:///missing"}), 400, "name or path"),
        ("get_neighbors", json!({"repo": "shop", "node_ids": [-1]}), 400, "node_ids[0]"),
        ("get_neighbors", json!({"repo": "shop", "node_ids": vec![1; 501]}), 400, "at most 500"),
        ("auto_complete", json!({"repo": "shop", "prefix": "a".repeat(2000)}), 400, "over 1024"),
        ("auto_complete", json!({"repo": "shop", "prefix": "a".repeat(1 << 20)}), 413, "too large"),
        ("source", json!({"repo": "shop", "symbol_id": "../a.py"}), 400, "`..`"),
        ("folders", json!({"repo": "shop", "folder": "../home"}), 400, "no source file"),
        ("analyze_folder", json!({"path": "file:///missing"}), 400, "is a URL"),
        ("analyze_folder", json!({"path": ".", "lsp": true}), 400, "unknown field `lsp`"),
        ("analyze_repo", json!({"repo_url": "."}), 400, "not a URL"),
        ("tools/index_repo", json!({"lsp": true}), 400, "unknown field `lsp`"),
        ("tools/nope", json!({}), 404, "no tool"),
        ("nope", json!({}), 404, "no such route"),
    ] {
        assert_refused(served.ask(route, fields).await, code, cause);
    }
    let to = |method| served.raw(method, "/api/repo_info").bearer_auth(TOKEN);
    assert_refused(reply(to(Method::GET)).await, 405, "method");
    assert_refused(reply(to(Method::POST).body("{\"repo\":")).await, 400, "EOF");
    assert_refused(reply(to(Method::POST).body("{\"a\":".repeat(10_000))).await, 400, "recursion limit");
}

#[tokio::test]
async fn every_file_of_the_explorer_is_served_without_a_token() {
    let scratch = Scratch::new();
    let served = Served::new(&scratch, &[]);
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../codegraph-web/explorer")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap().replace("index.html", "");
        let text = served.raw(Method::GET, &format!("/{name}")).send().await.unwrap().text().await.unwrap();
        assert_eq!(text == std::fs::read_to_string(&path).unwrap(), name != "types.d.ts", "{name}");
    }
}

#[test]
fn a_server_that_cannot_start_says_why() {
    let scratch = Scratch::new();
    for (address, (name, value), cause) in [
        ("nonsense", ("SECRET_TOKEN", TOKEN), "cannot serve at `nonsense`"),
        ("0", ("SECRET_TOKEN", "two words"), "no spaces"),
        ("0", ("ALLOWED_CLONE_URLS", "a.invalid"), "not the start of a URL"),
    ] {
        let output = scratch.command(CGRAPH).args(["serve", "--http", address]).env(name, value).output().unwrap();
        let error = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && error.contains(cause), "{error}");
    }
}
