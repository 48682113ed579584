//! The HTTP server, on a port of loopback.

mod chat;
mod confinement;
mod guards;
mod mcp;
mod rest;
mod waiting;

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use reqwest::{Client, Method, RequestBuilder};
use serde_json::Value;

use crate::scratch::{CGRAPH, Scratch};

const TOKEN: &str = "test-token";

struct Served {
    process: Child,
    /// What it printed.
    link: String,
    /// `http://127.0.0.1:PORT`.
    origin: String,
    client: Client,
}

impl Served {
    /// A server of the project with the token [`TOKEN`], unless `variables` say otherwise.
    fn new(scratch: &Scratch, variables: &[(&str, &str)]) -> Self {
        let mut command = scratch.command(CGRAPH);
        Self::start(command.args(["serve", "--http", "0"]).env("SECRET_TOKEN", TOKEN).envs(variables.iter().copied()))
    }

    fn start(command: &mut Command) -> Self {
        let (mut process, mut line) = (command.stdout(Stdio::piped()).spawn().unwrap(), String::new());
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let link = line.trim_end().strip_prefix("Serving at ").unwrap_or_default().to_owned();
        let origin = link.rsplit_once('/').unwrap_or_default().0.into();
        #[allow(deprecated, reason = "`reqwest` needs some cryptography, and this is what the program is built with")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let served = Self { process, link, origin, client: Client::builder().no_proxy().build().unwrap() };
        assert!(served.origin.starts_with("http://127.0.0.1:"), "{line}");
        served
    }

    /// A request with no token. The routes that take no body get `fields` as their query.
    fn request(&self, route: &str, fields: &Value) -> RequestBuilder {
        let url = format!("{}/api/{route}", self.origin);
        if !matches!(route, "list_repos" | "graph_entities") {
            return self.client.post(url).json(fields);
        }
        let pairs = fields.as_object().unwrap().iter().map(|(key, value)| format!("{key}={}", value.as_str().unwrap()));
        self.client.get(format!("{url}?{}", Vec::from_iter(pairs).join("&")))
    }

    fn raw(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.origin))
    }

    async fn ask(&self, route: &str, fields: Value) -> (u16, Value) {
        reply(self.request(route, &fields).bearer_auth(TOKEN)).await
    }

    async fn answer(&self, route: &str, fields: Value) -> Value {
        let (code, body) = self.ask(route, fields).await;
        assert_eq!((code, body["status"].as_str()), (200, Some("success")), "{route}: {body}");
        body
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

async fn reply(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

#[track_caller]
fn assert_refused((code, body): (u16, Value), expected: u16, cause: &str) {
    assert!(code == expected && body["status"].as_str().unwrap().contains(cause), "{cause}: {code} {body}");
}

/// The value at `pointer` in each item of a list.
fn each<'a>(list: &'a Value, pointer: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).unwrap()).collect()
}

/// `shop` in git. On `main`, and not on `old`, `total` also calls `tip`.
fn committed() -> Scratch {
    let scratch = Scratch::new();
    ["init -q -b main", "add -A", "commit -q -m first", "branch old"].iter().for_each(|command| scratch.git(command));
    let bill =
        "from tax import rate\ndef total():\n    return rate() + tip()\ndef main():\n    total()\ndef tip(): pass\n";
    scratch.write("bill.py", bill);
    scratch.git("commit -q -a -m <b>second</b>");
    scratch
}
