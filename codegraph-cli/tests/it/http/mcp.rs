use reqwest::{Method, RequestBuilder};
use rmcp::{
    ServiceExt,
    transport::{StreamableHttpClientTransport, streamable_http_client::StreamableHttpClientTransportConfig},
};
use serde_json::{Value, json};

use super::{Served, TOKEN, committed};
use crate::{
    scratch::{Scratch, column},
    server::{Client, answer, call, text},
};

pub async fn connect(served: &Served) -> Client {
    let config = StreamableHttpClientTransportConfig::with_uri(format!("{}/mcp", served.origin)).auth_header(TOKEN);
    ().serve(StreamableHttpClientTransport::with_client(served.client.clone(), config)).await.unwrap()
}

pub async fn refusal(client: &Client, tool: &'static str, arguments: Value) -> String {
    let result = call(client, tool, arguments).await;
    assert_eq!(result.is_error, Some(true), "{result:?}");
    text(&result).into()
}

fn post(served: &Served, body: String) -> RequestBuilder {
    let request = served.raw(Method::POST, "/mcp").bearer_auth(TOKEN).header("content-type", "application/json");
    request.header("accept", "application/json, text/event-stream").body(body)
}

#[tokio::test]
async fn the_official_client_lists_and_calls_tools() {
    let scratch = committed();
    let served = Served::new(&scratch, &[]);
    let client = connect(&served).await;
    assert_eq!(client.list_all_tools().await.unwrap().len(), codegraph_query::Profile::Default.tools().count());
    assert_eq!(answer(&client, "get_callees", json!({"symbol_id": "total"})).await, scratch.json("callees total"));
    let old = answer(&client, "get_callees", json!({"symbol_id": "total", "project": "shop", "branch": "old"})).await;
    assert_eq!(column(&old, "name"), ["rate"]);
    assert!(refusal(&client, "index_repo", json!({"lsp": true})).await.contains("unknown field `lsp`"));
}

#[tokio::test]
async fn answers_are_event_streams_and_bad_bodies_are_refused() {
    let scratch = Scratch::new();
    let served = Served::new(&scratch, &[]);
    let message = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "explore"}});
    let response = post(&served, message.to_string()).send().await.unwrap();
    assert_eq!(response.headers()["content-type"], "text/event-stream");
    assert!(response.text().await.unwrap().contains("shop: 3 files"));
    for (body, cause) in [("{".into(), "EOF"), (" ".repeat(20 << 20), "too large")] {
        let response = post(&served, body).send().await.unwrap();
        let (status, text) = (response.status(), response.text().await.unwrap());
        assert!(status.is_client_error() && text.contains(cause), "{status} {text}");
    }
}
