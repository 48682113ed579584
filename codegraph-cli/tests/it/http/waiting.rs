use std::{io::Write, net::TcpStream};

use serde_json::json;

use super::{Served, TOKEN, each, mcp};
use crate::{
    protocol::block_indexing,
    scratch::{CGRAPH, Scratch},
    server::answer,
};

#[tokio::test]
async fn a_slow_index_holds_up_no_other_project() {
    let scratch = Scratch::new();
    let locks = block_indexing(&scratch);
    let mut command = scratch.command(CGRAPH);
    let served = Served::start(command.args(["serve", "--http", "0", "--wait", "0"]).env("SECRET_TOKEN", TOKEN));
    let client = mcp::connect(&served).await;
    // The work of each call goes on, so the last ones find no thread free for this project.
    for _ in 0..10 {
        assert_eq!(answer(&client, "explore", json!({"project": "shop"})).await["status"], "indexing");
    }
    // These are more than the server has threads.
    let waiting = Vec::from_iter((0..150).map(|_| {
        let mut stream = TcpStream::connect(served.origin.trim_start_matches("http://")).unwrap();
        let head =
            format!("GET /api/graph_entities?repo=shop HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {TOKEN}");
        write!(stream, "{head}\r\n\r\n").map(|()| stream).unwrap()
    }));
    assert_eq!(served.answer("repo_info", json!({"repo": "./movie"})).await["info"]["node_count"], 2);
    assert_eq!(each(&served.answer("list_repos", json!({})).await["repositories"], "/project"), ["movie", "shop"]);
    drop((waiting, locks));
    let late = served.answer("auto_complete", json!({"repo": "shop", "prefix": "late"})).await;
    assert_eq!(each(&late["completions"], "/properties/path"), ["more.py"]);
}
