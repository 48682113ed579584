//! A scripted language server, which is this test binary run again.

use std::{
    env,
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Write},
    os::unix::net::UnixStream,
    process::{self, Command},
    thread,
};

use serde_json::{Value, json};

use crate::scratch::Scratch;

/// Makes the fake the server for Python, C++ and Java.
///
/// `script` gives, for each called name, a list of `path:line:column` places or the trouble to make when asked.
pub fn install(project: &Scratch, script: Value) {
    install_with(project, script, "");
}

/// `more` holds further keys of its row.
pub fn install_with(project: &Scratch, script: Value, more: &str) {
    // The test runner prints to the standard output, so the protocol gets a descriptor of its own.
    let shell = "exec \"$0\" --ignored --exact lsp::fake::serve --nocapture 3>&1 >/dev/null";
    let command = json!(["/bin/sh", "-c", shell, env::current_exe().unwrap()]);
    let (script, log) = (json!(script.to_string()), json!(project.outside.join("log")));
    let env = format!("env = {{ SCRIPT = {script}, LOG = {log} }}");
    configure(
        project,
        &format!("[fake]\nlanguages = ['python', 'c', 'cpp', 'java']\ncommand = {command}\n{env}\n{more}"),
    );
}

pub fn configure(project: &Scratch, table: &str) {
    project.beside("home/config", &[]).write("lsp.toml", table);
}

/// What the fake did since the last look: `start`, each name that it was asked about, and `exit`.
pub fn take_log(project: &Scratch) -> String {
    let log = fs::read_to_string(project.outside.join("log")).unwrap_or_default();
    _ = fs::remove_file(project.outside.join("log"));
    Vec::from_iter(log.lines()).join(" ")
}

fn log(line: &str) {
    writeln!(File::options().append(true).create(true).open(env::var("LOG").unwrap()).unwrap(), "{line}").unwrap();
}

fn send(message: Value) {
    let body = message.to_string();
    say(&format!("Content-Type: application/json\r\ncontent-length: {}\r\n\r\n{body}", body.len()));
}

fn say(text: &str) {
    File::options().write(true).open("/dev/fd/3").unwrap().write_all(text.as_bytes()).unwrap();
}

fn receive(from: &mut impl BufRead) -> Option<Value> {
    let mut header = from.lines().map(Result::unwrap);
    let length = header.next()?.strip_prefix("Content-Length: ")?.parse().unwrap();
    header.next();
    serde_json::from_reader(from.take(length)).ok()
}

fn progress(kind: &str) {
    send(json!({ "method": "$/progress", "params": { "token": 1, "value": { "kind": kind } } }));
}

#[test]
#[ignore = "other tests run it"]
fn serve() {
    let Ok(script) = env::var("SCRIPT") else { return };
    let (script, mut input) = (serde_json::from_str::<Value>(&script).unwrap(), BufReader::new(io::stdin()));
    let (mut root, mut text, mut is_loading) = (String::new(), String::new(), script["loads"] == true);
    log("start");
    while let Some(Value::Object(message)) = receive(&mut input) {
        let (id, params) = (message.get("id"), message.get("params").unwrap_or_default());
        let reply = |result| send(json!({ "id": id, "result": result }));
        match message.get("method").and_then(Value::as_str) {
            Some("initialize") => {
                root = params["rootUri"].as_str().unwrap().into();
                assert_eq!(&params["initializationOptions"], script.get("options").unwrap_or(&json!({})));
                // Its requests have ids that the client uses too.
                let items = json!({ "items": [{ "section": "a.b" }, { "section": "none" }] });
                send(json!({ "id": id, "method": "workspace/configuration", "params": items }));
                assert_eq!(receive(&mut input).unwrap()["result"], json!([script["setting"], null]));
                send(json!({ "id": "edit", "method": "workspace/applyEdit" }));
                assert!(receive(&mut input).unwrap()["error"].is_object());
                is_loading.then(|| progress("begin"));
                reply(json!({ "capabilities": {} }));
            }
            Some("textDocument/didOpen") => text = params["textDocument"]["text"].as_str().unwrap().into(),
            Some("textDocument/definition") if is_loading => {
                reply(Value::Null);
                is_loading = false;
                progress("end");
            }
            Some("textDocument/definition") => {
                let [line, column] =
                    ["line", "character"].map(|key| params["position"][key].as_u64().unwrap() as usize);
                let rest = Vec::from_iter(text.lines().nth(line).unwrap().encode_utf16().skip(column));
                let rest = String::from_utf16(&rest).unwrap();
                let name = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                log(name);
                match &script[name] {
                    Value::String(trouble) => make(trouble, id),
                    Value::Array(places) => reply(places.iter().map(|place| location(&root, place)).collect()),
                    other => reply(other.clone()),
                }
            }
            Some("shutdown") => reply(Value::Null),
            Some("exit") => return log("exit"),
            _ => {}
        }
    }
}

fn location(root: &str, place: &Value) -> Value {
    let [path, line, column] = Vec::from_iter(place.as_str().unwrap().split(':'))[..] else { panic!("{place}") };
    let start = json!({ "line": line.parse::<u64>().unwrap() - 1, "character": column.parse::<u64>().unwrap() });
    json!({ "uri": format!("{root}/{path}"), "range": { "start": start } })
}

fn make(trouble: &str, id: Option<&Value>) {
    match trouble {
        "refuse" => send(json!({ "id": id, "error": { "code": -32801, "message": "not now" } })),
        "die" => {
            eprintln!("out of memory");
            process::exit(3);
        }
        "babble" => say("Welcome!\n"),
        "garble" => say("Content-Length: 3\r\n\r\n{[}"),
        "flood" => say("Content-Length: 99999999999\r\n\r\n"),
        "chatter" => loop {
            send(json!({ "method": "window/logMessage" }));
        },
        _ => {
            // Whoever listens there sees the end of the stream once both this process and its child are gone.
            let witness = UnixStream::connect(format!("{}.socket", env::var("LOG").unwrap())).unwrap();
            let _child = Command::new("sleep").arg("600").stdin(std::os::fd::OwnedFd::from(witness)).spawn();
            loop {
                thread::park();
            }
        }
    }
}
