//! Runs the `git` binary so that it runs nothing that a repository names.

use std::{
    io::{self, ErrorKind, Read, Seek, Write},
    path::Path,
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use crate::{Control, Error};

/// Git sets these for its hooks. They would point a command at the hook's repository.
const INHERITED: [&str; 9] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_LITERAL_PATHSPECS",
    "GIT_PREFIX",
];

/// One git command, with hooks, the file system monitor, prompts and the network turned off.
///
/// Filters and diff drivers cannot be turned off as a whole, so callers use commands that never start them.
pub(crate) struct Git {
    command: Command,
    name: &'static str,
}

impl Git {
    /// The command `name`, run in `folder`, of the checkout whose top folder is `top`.
    pub fn new(name: &'static str, folder: &Path, top: &Path) -> Self {
        let mut command = Command::new("git");
        command.arg("-C").arg(folder).args(["--no-pager", "--no-replace-objects", "--no-optional-locks"]);
        for setting in ["core.fsmonitor=", "core.hooksPath=/dev/null", "gc.autoDetach=false"] {
            command.args(["-c", setting]);
        }
        for variable in INHERITED {
            command.env_remove(variable);
        }
        command.envs([("GIT_ALLOW_PROTOCOL", "none"), ("GIT_NO_LAZY_FETCH", "1"), ("GIT_TERMINAL_PROMPT", "0")]);
        command.env("GIT_CEILING_DIRECTORIES", top.parent().unwrap_or(top));
        command.arg(name).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self { command, name }
    }

    /// Makes `top` the working tree, whichever the repository's configuration names.
    pub fn checked_out_at(mut self, top: &Path) -> Self {
        self.command.env("GIT_WORK_TREE", top);
        self
    }

    pub fn args<'a>(mut self, args: impl IntoIterator<Item = &'a str>) -> Self {
        self.command.args(args);
        self
    }

    /// Runs to a successful end, and returns what was printed.
    pub fn output(self) -> Result<Vec<u8>, Error> {
        self.output_for(&[])
    }

    /// As [`Self::output`], with `input` to read.
    pub fn output_for(mut self, input: &[u8]) -> Result<Vec<u8>, Error> {
        let mut child = self.command.stdin(Stdio::piped()).spawn().map_err(|cause| self.not_run(cause))?;
        let output = thread::scope(|scope| {
            if let Some(mut stdin) = child.stdin.take().filter(|_| !input.is_empty()) {
                scope.spawn(move || stdin.write_all(input));
            }
            child.wait_with_output()
        });
        let output = output.map_err(|cause| self.not_run(cause))?;
        if output.status.success() { Ok(output.stdout) } else { Err(self.failed(&output.stderr)) }
    }

    /// Starts a command that answers requests.
    pub fn serve(mut self) -> io::Result<Child> {
        self.command.stdin(Stdio::piped()).stderr(Stdio::null()).spawn()
    }

    /// As [`Self::output`], for a command that talks to a remote. It can be cancelled.
    pub fn online(mut self, control: &Control) -> Result<Vec<u8>, Error> {
        // Files, unlike pipes, never fill up while this thread polls.
        let mut run = || -> io::Result<_> {
            let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
            self.command.env("GIT_ALLOW_PROTOCOL", "https:ssh:file");
            let mut child = self.command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
            while child.try_wait()?.is_none() {
                if control.check().is_err() {
                    child.kill()?;
                }
                thread::sleep(Duration::from_millis(2));
            }
            let succeeded = child.wait()?.success();
            let (mut file, mut printed) = (if succeeded { stdout } else { stderr }, Vec::new());
            file.rewind()?;
            file.read_to_end(&mut printed)?;
            Ok((succeeded, printed))
        };
        let (succeeded, printed) = run().map_err(|cause| self.not_run(cause))?;
        control.check()?;
        if succeeded { Ok(printed) } else { Err(self.failed(&printed)) }
    }

    fn not_run(&self, cause: io::Error) -> Error {
        if cause.kind() == ErrorKind::NotFound { Error::NoGit } else { self.failed(cause.to_string().as_bytes()) }
    }

    fn failed(&self, stderr: &[u8]) -> Error {
        // A remote can write to this stream.
        let text = String::from_utf8_lossy(&stderr[..stderr.len().min(1000)]).replace(char::is_control, " ");
        Error::Git { command: self.name, message: text.trim().into() }
    }
}
