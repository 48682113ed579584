//! The little of the Language Server Protocol that it takes to ask for definitions.

use std::{
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::{
    places::uri_of,
    process::{Process, quoted},
    servers::Server,
};
use crate::{Cancelled, Control, user::project_name};

/// How often a wait looks whether it has been cancelled.
const POLL: Duration = Duration::from_millis(20);
/// How long a server has to end by itself.
const GRACE: Duration = Duration::from_secs(2);
/// How many requests may await their replies.
const IN_FLIGHT: usize = 64;
const METHOD_NOT_FOUND: i32 = -32601;

pub(super) enum Failure {
    /// What went wrong, to follow the server's name.
    Server(String),
    Cancelled(Cancelled),
}

/// A request's result, or the message of its error.
pub(super) type Reply = Result<Value, String>;

pub(super) struct Client<'a> {
    process: Process,
    server: &'a Server,
    control: &'a Control,
    folders: Value,
    patience: Duration,
    last_id: u64,
    /// The requests that were sent, each with its reply once that has come.
    replies: FxHashMap<u64, Option<Reply>>,
    /// The tokens of the work that the server says it is doing.
    work: FxHashSet<String>,
    /// Whether it has been at work since this was last cleared.
    was_busy: bool,
    is_ready: bool,
}

impl<'a> Client<'a> {
    pub fn start(
        command: Command,
        server: &'a Server,
        options: Value,
        root: &Path,
        control: &'a Control,
    ) -> Result<Self, Failure> {
        let process = Process::start(command).map_err(|cause| Failure::Server(format!("cannot start: {cause}")))?;
        let uri = (!server.hide_root).then(|| uri_of(root));
        let mut client = Self {
            process,
            server,
            control,
            folders: uri.as_ref().map(|uri| json!([{ "uri": uri, "name": project_name(root) }])).unwrap_or_default(),
            patience: Duration::from_secs(server.timeout.into()),
            last_id: 0,
            replies: FxHashMap::default(),
            work: FxHashSet::default(),
            was_busy: false,
            is_ready: server.ready.is_none(),
        };
        let params = json!({
            "processId": std::process::id(),
            "clientInfo": { "name": "cgraph" },
            "rootUri": uri,
            "workspaceFolders": client.folders,
            "initializationOptions": options,
            "capabilities": {
                "textDocument": { "definition": {} },
                "window": { "workDoneProgress": true },
                "workspace": { "configuration": true, "workspaceFolders": true },
            },
        });
        let id = client.request("initialize", params);
        client.reply(id)?.map_err(|refusal| Failure::Server(format!("refused to start: {refusal}")))?;
        client.notify("initialized", json!({}));
        client.notify("workspace/didChangeConfiguration", json!({ "settings": server.settings }));
        client.wait("was not ready", |client| client.is_ready)?;
        Ok(client)
    }

    /// The definitions of the names at `positions`: lines from 0, and columns in UTF-16 units.
    pub fn definitions(
        &mut self,
        path: &Path,
        language: &str,
        text: &str,
        positions: &[(u32, u32)],
    ) -> Result<Vec<Reply>, Failure> {
        let language = match path.extension().and_then(|extension| extension.to_str()) {
            Some("jsx" | "tsx") => format!("{language}react"),
            _ => language.into(),
        };
        // These end a line for some servers, and not in the graph.
        let text = text.replace("\r\n", "\n").replace(['\r', '\u{2028}', '\u{2029}'], " ");
        let uri = uri_of(path);
        let document = json!({ "uri": uri, "languageId": language, "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.was_busy = !self.work.is_empty();
        let mut replies = self.pipeline(&uri, positions)?;
        // A server that is loading answers from what it has so far.
        if self.was_busy {
            self.wait("was still loading", |client| client.work.is_empty())?;
            replies = self.pipeline(&uri, positions)?;
        }
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
        Ok(replies)
    }

    /// Lets the server clean up after itself.
    pub fn stop(mut self) {
        self.patience = GRACE;
        let id = self.request("shutdown", Value::Null);
        if self.reply(id).is_ok() {
            self.notify("exit", Value::Null);
            _ = self.wait("did not end", |_| false);
        }
    }

    fn pipeline(&mut self, uri: &str, positions: &[(u32, u32)]) -> Result<Vec<Reply>, Failure> {
        let mut replies = Vec::new();
        for batch in positions.chunks(IN_FLIGHT) {
            let ids = Vec::from_iter(batch.iter().map(|(line, column)| {
                let position = json!({ "line": line, "character": column });
                self.request("textDocument/definition", json!({ "textDocument": { "uri": uri }, "position": position }))
            }));
            for id in ids {
                replies.push(self.reply(id)?);
            }
        }
        Ok(replies)
    }

    fn notify(&self, method: &str, params: Value) {
        self.process.send(json!({ "method": method, "params": params }));
    }

    fn request(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.replies.insert(self.last_id, None);
        self.process.send(json!({ "id": self.last_id, "method": method, "params": params }));
        self.last_id
    }

    fn reply(&mut self, id: u64) -> Result<Reply, Failure> {
        self.wait("had not answered", |client| matches!(client.replies.get(&id), Some(Some(_))))?;
        Ok(self.replies.remove(&id).flatten().unwrap_or(Ok(Value::Null)))
    }

    /// Handles messages until `is_over`. Other talk does not extend the limit.
    fn wait(&mut self, state: &str, is_over: impl Fn(&Self) -> bool) -> Result<(), Failure> {
        let start = Instant::now();
        while !is_over(self) {
            self.control.check().map_err(Failure::Cancelled)?;
            if start.elapsed() > self.patience {
                return Err(Failure::Server(format!("{state} after {} s, its `timeout`", self.patience.as_secs())));
            }
            if let Some(message) = self.process.receive(POLL).map_err(Failure::Server)? {
                self.handle(&message);
            }
        }
        Ok(())
    }

    fn handle(&mut self, message: &Value) {
        let params = &message["params"];
        match (message["method"].as_str(), message.get("id")) {
            (Some(method), Some(id)) => self.process.send(match self.result_for(method, params) {
                Some(result) => json!({ "id": id, "result": result }),
                None => json!({ "id": id, "error": { "code": METHOD_NOT_FOUND, "message": "not supported" } }),
            }),
            (Some("$/progress"), None) => match params["value"]["kind"].as_str() {
                Some("begin") => self.was_busy |= self.work.insert(params["token"].to_string()),
                Some("end") => _ = self.work.remove(&params["token"].to_string()),
                _ => {}
            },
            (Some(_), None) if !self.is_ready => {
                self.is_ready = self.server.ready.as_ref().is_some_and(|sign| params.to_string().contains(sign));
            }
            (None, Some(id)) if let Some(reply) = id.as_u64().and_then(|id| self.replies.get_mut(&id)) => {
                *reply = Some(match &message["error"] {
                    Value::Null => Ok(message["result"].clone()),
                    error => Err(quoted(error["message"].as_str().unwrap_or("no reason given"))),
                });
            }
            _ => {}
        }
    }

    /// What a request from the server gets. It may edit nothing and open nothing.
    fn result_for(&self, method: &str, params: &Value) -> Option<Value> {
        Some(match method {
            "workspace/configuration" => {
                let sections = params["items"].as_array()?.iter().map(|item| item["section"].as_str().unwrap_or(""));
                let setting = |section: &str| {
                    section.split_terminator('.').fold(&self.server.settings, |settings, key| &settings[key]).clone()
                };
                sections.map(setting).collect()
            }
            "workspace/workspaceFolders" => self.folders.clone(),
            "window/workDoneProgress/create" | "window/showMessageRequest" | "client/registerCapability" => Value::Null,
            _ => return None,
        })
    }
}
