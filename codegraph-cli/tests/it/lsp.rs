use codegraph_query::IndexRepo;
use serde_json::json;

use crate::scratch::Scratch;

#[test]
fn a_missing_server_is_a_note_and_not_a_failure() {
    let scratch = Scratch::new();
    scratch.write("open.py", "def start(job):\n    job.launch()\nclass Job:\n    def launch(self): pass\n");
    let mut command = scratch.command(env!("CARGO_BIN_EXE_cgraph"));
    let output = command.args(["index", ".", "--lsp"]).env("PATH", scratch.home()).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && text.contains("No answer for 1 call: pyright is not installed"), "{text}");
}

#[test]
fn no_remote_request_starts_a_server() {
    let refusal = serde_json::from_value::<IndexRepo>(json!({ "lsp": true })).unwrap_err().to_string();
    assert!(refusal.starts_with("unknown field `lsp`"), "{refusal}");
}
