//! A small project and a home folder of its own.

use std::{
    fs,
    path::PathBuf,
    process::{Command, Output},
};

use serde_json::Value;
use tempfile::TempDir;

pub const CGRAPH: &str = env!("CARGO_BIN_EXE_cgraph");

pub struct Scratch(TempDir);

impl Scratch {
    /// The project `shop`, in which `main` calls `total`, which calls `tax.rate`.
    pub fn new() -> Self {
        let scratch = Self(TempDir::new().unwrap());
        scratch.write("tax.py", "def rate():\n    return 0.2\n");
        scratch.write("movie/stars.py", "def rate():\n    return 5\n");
        scratch.write("bill.py", "from tax import rate\ndef total():\n    return rate()\ndef main():\n    total()\n");
        scratch
    }

    pub fn root(&self) -> PathBuf {
        self.0.path().join("shop")
    }

    pub fn home(&self) -> PathBuf {
        self.0.path().join("home")
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root().join(path)).unwrap()
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// `program`, to be run in the project with nothing of this user's in reach.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root()).env_clear().env("HOME", self.home());
        command.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command
    }

    /// The exit code, stdout and stderr of `cgraph` with `arguments`, which are split at spaces.
    pub fn run(&self, arguments: &str) -> (i32, String, String) {
        let Output { status, stdout, stderr } = self.command(CGRAPH).args(arguments.split(' ')).output().unwrap();
        (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        let (code, stdout, stderr) = self.run(&format!("{arguments} --json"));
        assert_eq!((code, stderr.as_str()), (0, ""), "{arguments}: {stdout}");
        stdout.parse().unwrap()
    }

    pub fn git(&self, arguments: &str) {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
        let output = self.command("git").args(identity).args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "git {arguments}: {output:?}");
    }
}

/// One field of each row of an answer.
pub fn column<'a>(answer: &'a Value, field: &str) -> Vec<&'a str> {
    answer["result"].as_array().unwrap().iter().map(|row| row[field].as_str().unwrap()).collect()
}
