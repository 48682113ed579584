//! Sharing graphs through FalkorDB. `.ci/falkordb` starts a server and runs the tests that are ignored.

mod connections;
mod migrate;
mod push;
mod queries;

use std::{env, process::Command};

use redis::FromRedisValue;
use serde_json::Value;

use crate::scratch::{CGRAPH, Scratch};

fn setting(name: &str) -> String {
    env::var(format!("TEST_FALKORDB_{name}")).expect("this test is run by .ci/falkordb")
}

/// Sends a command with no part of the product in between.
#[track_caller]
fn redis<T: FromRedisValue>(command: &[&str]) -> T {
    let url = format!("redis://:{}@127.0.0.1:{}", setting("PASSWORD"), setting("PORT"));
    let mut connection = redis::Client::open(url).unwrap().get_connection().unwrap();
    redis::cmd(command[0]).arg(&command[1..]).query(&mut connection).unwrap()
}

/// What a run printed, which must not hold a password, and its exit code.
#[track_caller]
fn outcome(command: &mut Command) -> (i32, String) {
    let output = command.output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    let password = env::var("TEST_FALKORDB_PASSWORD");
    assert!(!printed.contains("hunter2") && !password.is_ok_and(|password| printed.contains(&password)), "{printed}");
    (output.status.code().unwrap(), printed)
}

impl Scratch {
    /// The usual project, committed on a branch that no other test pushes.
    fn on_branch(branch: &str) -> Self {
        let scratch = Self::new();
        scratch.git(&format!("init -q -b {branch}"));
        scratch.commit_all();
        scratch
    }

    fn commit_all(&self) {
        self.git("add -A");
        self.git("commit -q -m edit");
    }

    /// `cgraph`, with the server in its variables.
    fn connected(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(CGRAPH);
        command.env("FALKORDB_HOST", "127.0.0.1").env("FALKORDB_PORT", setting("PORT"));
        command.env("FALKORDB_PASSWORD", setting("PASSWORD")).args(arguments);
        command
    }

    #[track_caller]
    fn served(&self, arguments: &[&str]) -> Value {
        let (code, printed) = outcome(self.connected(arguments).arg("--json"));
        assert_eq!(code, 0, "{arguments:?}: {printed}");
        printed.parse().unwrap()
    }

    #[track_caller]
    fn check_refused(&self, arguments: &[&str], cause: &str) {
        let (code, printed) = outcome(&mut self.connected(arguments));
        assert!(code == 2 && printed.contains(cause), "{arguments:?}: {printed}");
    }

    fn remote_files(&self) -> Value {
        let files = "MATCH (f:File) WITH f ORDER BY f.name RETURN collect(f.name)";
        self.served(&["query", "--remote", files])["result"][0][0].take()
    }
}
