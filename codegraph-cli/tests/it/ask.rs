//! `ask`, against a scripted server of each protocol.

use std::process::Command;

use codegraph_query::{Control, Error, IndexError, Project, UserFolders, ask::Client};
use rmcp::{ServiceExt, model::CallToolRequestParams, transport::TokioChildProcess};
use serde_json::{Value, json};

use crate::{
    model_server::{
        ModelServer,
        Step::{self, Answer, Hang, Say},
    },
    scratch::{CGRAPH, Scratch},
};

const KEY: &str = "key-0123456789abcdef";
pub const CALLERS: &str = "MATCH (f)-[:CALLS]->({name: 'total'}) RETURN f";
/// Each provider, with the variable and the header of its key.
const PROVIDERS: [(&str, &str, Option<&str>); 4] = [
    ("openai", "OPENAI_API_KEY", Some("authorization: bearer ")),
    ("anthropic", "ANTHROPIC_API_KEY", Some("x-api-key: ")),
    ("gemini", "GEMINI_API_KEY", Some("x-goog-api-key: ")),
    ("ollama", "OPENAI_API_KEY", None),
];

pub fn configure<'c>(command: &'c mut Command, provider: &str, server: &ModelServer) -> &'c mut Command {
    command.env("MODEL_NAME", format!("{provider}/small")).env("MODEL_BASE_URL", &server.url)
}

/// The exit code, and all that was printed.
fn ask(command: &mut Command) -> (i32, String) {
    let output = command.args(["ask", "Who calls total?", "--json"]).output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(!printed.contains("key-0123"), "{printed}");
    (output.status.code().unwrap(), printed)
}

#[test]
fn each_protocol_carries_the_retries_and_the_answer() {
    let scratch = Scratch::new();
    for (provider, variable, header) in PROVIDERS {
        let server = ModelServer::start(&[
            Say("MATCH (n) DETACH DELETE n"),
            Answer(429, "Retry-After: 0", "{}"),
            Say("MATCH (f)-[:CALLS]->({name: 'totl'}) RETURN f"),
            Say("Here it is:\n```cypher\nMATCH (f)-[:CALLS]->({name: 'total'}) RETURN f\n```"),
            Say("main does."),
        ]);
        let (code, printed) = ask(configure(&mut scratch.command(CGRAPH), provider, &server).env(variable, KEY));
        assert_eq!(code, 0, "{provider}: {printed}");
        let asked: Value = printed.parse().unwrap();
        assert_eq!([&asked["answer"], &asked["cypher_query"]], ["main does.", CALLERS]);
        assert_eq!(asked["context_nodes"][0]["properties"]["qualified_name"], "bill.main");

        let requests = server.received();
        let wanted = ["[:OVERRIDES]", "is read-only", "is read-only", "near: total", "bill.main"];
        assert_eq!(requests.len(), wanted.len());
        for (request, wanted) in requests.iter().zip(wanted) {
            assert!(request.body.contains(wanted) && request.body.contains("Who calls"), "{}", request.body);
            assert!(!request.body.contains("stars") && !request.body.contains(KEY), "{}", request.body);
            match header {
                Some(header) => assert!(request.head.contains(&format!("{header}{KEY}")), "{}", request.head),
                None => assert!(!request.head.contains(KEY)),
            }
        }
    }
}

#[test]
fn each_protocol_explains_its_failures_without_the_key() {
    let busy = Answer(429, "Retry-After: 0", r#"{"error": {"message": "slow down"}}"#);
    let cases: [(&[Step<'_>], &str); 8] = [
        (&[Answer(401, "X: y", "no such key: key-0123***")], "refused access (401"),
        (&[busy; 3], "rate-limited for 0 s: slow down"),
        (&[Answer(429, "Retry-After: 3600", "")], "rate-limited for 3600 s"),
        (&[Answer(404, "X: y", r#"{"error": "no such model"}"#)], "404 Not Found: no such model"),
        (&[Answer(307, "Location: /elsewhere", "")], "307 Temporary Redirect"),
        (&[Answer(200, "X: y", "<html>")], "its reply is not in the"),
        (&[Say("SELECT 1"); 3], "no valid query in 3 tries; last: `SELECT` is not supported"),
        (&[Say(CALLERS), Answer(500, "X: y", "broken")], "500 Internal Server Error: broken"),
    ];
    let scratch = Scratch::new();
    for (provider, variable, header) in PROVIDERS {
        let echo = header.map(|_| (&[Answer(400, "X: y", "bad key-0123456789abcdef!")][..], "bad ***!"));
        for (script, expected) in cases.into_iter().chain(echo) {
            let server = ModelServer::start(script);
            let (code, printed) = ask(configure(&mut scratch.command(CGRAPH), provider, &server).env(variable, KEY));
            assert!(code == 2 && printed.contains(expected), "{provider}: {printed}");
            assert_eq!(server.received().len(), script.len(), "{provider}: {expected}");
        }
    }
}

#[test]
fn bad_settings_are_explained_and_nothing_is_sent() {
    let (scratch, server) = (Scratch::new(), ModelServer::start(&[]));
    let with_password = server.url.replace("://", &format!("://me:{KEY}@"));
    for (variable, value, expected) in [
        ("MODEL_NAME", "", "Set MODEL_NAME to one of openai/MODEL"),
        ("MODEL_NAME", "", "run it with `query`"),
        ("MODEL_NAME", "small", "MODEL_NAME must be one of"),
        ("MODEL_NAME", "other/small", "MODEL_NAME must be one of"),
        ("MODEL_BASE_URL", &with_password, "with no password"),
        ("MODEL_TIMEOUT", "soon", "MODEL_TIMEOUT is not"),
        ("OPENAI_API_KEY", "key-0123\n456", "that no key has"),
    ] {
        let (code, printed) = ask(configure(&mut scratch.command(CGRAPH), "openai", &server).env(variable, value));
        assert!(code == 2 && printed.contains(expected), "{printed}");
    }
    assert!(server.received().is_empty());
    assert!(Client::new("anthropic/small", None, None).unwrap_err().to_string().contains("set ANTHROPIC_API_KEY"));
    assert!(!format!("{:?}", Client::new("openai/small", Some(&server.url), Some(KEY))).contains(KEY));
}

/// In an async test, so that the client is also called on a thread that drives a runtime.
#[tokio::test]
async fn a_model_that_is_slow_or_down_or_cancelled_ends_the_call() {
    let scratch = Scratch::new();
    let control = Control::default();
    let project =
        Project::from(UserFolders::under(scratch.home()).open(scratch.root()).unwrap()).with_control(&control);
    let client = |url: &str| Client::new("openai/small", Some(url), None).unwrap();
    let failure = |client: Client| project.scope().unwrap().ask("Who?", &client).unwrap_err();

    let slow = client(&ModelServer::start(&[Hang]).url).with_timeout(std::time::Duration::from_millis(50));
    assert!(failure(slow).to_string().contains("did not answer within 50ms"));

    // A port that is ours, on which nothing listens.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let down = failure(client(&format!("http://{}/v1", socket.local_addr().unwrap()))).to_string();
    assert!(down.contains("cannot be reached: Connection refused"), "{down}");

    let ModelServer { url, requests } = ModelServer::start(&[Hang]);
    std::thread::spawn(move || requests.recv().map(|_| control.cancel()));
    assert!(matches!(failure(client(&url)), Error::Index(IndexError::Cancelled(_))));
}

#[tokio::test]
async fn the_tool_is_listed_with_a_model_and_can_always_be_called() {
    let scratch = Scratch::new();
    for has_model in [false, true] {
        let (mut command, server) = (scratch.command(CGRAPH), ModelServer::start(&[Say(CALLERS), Say("main does.")]));
        if has_model {
            configure(&mut command, "anthropic", &server);
        }
        command.arg("serve");
        let client = ().serve(TokioChildProcess::new(tokio::process::Command::from(command)).unwrap()).await.unwrap();
        assert_eq!(client.list_all_tools().await.unwrap().iter().any(|tool| tool.name == "ask"), has_model);
        let arguments = json!({"question": "Who calls total?"}).as_object().unwrap().clone();
        let result = client.call_tool(CallToolRequestParams::new("ask").with_arguments(arguments)).await.unwrap();
        let text = &result.content[0].as_text().unwrap().text;
        assert_eq!(result.is_error == Some(true), !has_model);
        assert!(text.starts_with(if has_model { "main does.\n" } else { "no model is configured" }), "{text}");
        client.cancel().await.unwrap();
    }
}
