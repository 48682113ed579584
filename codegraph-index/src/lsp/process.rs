//! A server's process, and the framing of the messages to and from it. No call here waits on it without a limit.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::Duration,
};

use serde_json::Value;

const MAX_MESSAGE_BYTES: u64 = 64 << 20;
const MAX_LINE_BYTES: u64 = 1024;
/// How much of what a server says goes into a note.
const QUOTED_CHARS: usize = 200;

/// A running server. Dropping it ends the server, with what that started.
pub(super) struct Process {
    child: Child,
    outgoing: Sender<String>,
    incoming: Receiver<Result<Value, String>>,
    /// Gets the last line of the standard error, once that is closed.
    last_words: Receiver<String>,
    _folder: tempfile::TempDir,
}

impl Process {
    /// Starts `command` in an empty folder, so that no launcher finds a program of the project's.
    pub fn start(mut command: Command) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("cgraph-lsp-").tempdir()?;
        command.current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(target_os = "linux")]
        end_with_this_thread(&mut command);
        let mut child = command.spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((outgoing, to_write), (read, incoming)) = (mpsc::channel::<String>(), mpsc::sync_channel(16));
        let (said, last_words) = mpsc::channel();
        let process = Self { child, outgoing, incoming, last_words, _folder: folder };
        let ((mut stdin, stdout), stderr) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new().spawn(move || to_write.iter().try_for_each(|text| stdin.write_all(text.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            let mut stdout = BufReader::new(stdout);
            while read_message(&mut stdout).is_some_and(|message| read.send(message).is_ok()) {}
        })?;
        thread::Builder::new().spawn(move || {
            let mut stderr = BufReader::new(stderr);
            let lines = std::iter::from_fn(|| read_line(&mut stderr));
            lines.filter(|line| !line.is_empty()).last().map(|line| said.send(line))
        })?;
        Ok(process)
    }

    pub fn send(&self, mut message: Value) {
        if let Some(fields) = message.as_object_mut() {
            fields.retain(|key, value| key != "params" || !value.is_null());
            fields.insert("jsonrpc".into(), "2.0".into());
        }
        let body = message.to_string();
        // That the server is gone shows when its reply is awaited.
        _ = self.outgoing.send(format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    /// The next message if one comes within `patience`, or why none ever will.
    pub fn receive(&self, patience: Duration) -> Result<Option<Value>, String> {
        match self.incoming.recv_timeout(patience) {
            Ok(message) => message.map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(match self.last_words.recv_timeout(Duration::from_secs(1)) {
                Ok(words) => format!("ended early, saying: {}", quoted(&words)),
                Err(_) => "ended early".into(),
            }),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The group's number cannot have been reused, since its leader has not been waited for.
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// In a group of its own a server gets no Ctrl-C, and one that hangs would not notice that its input has closed.
#[cfg(target_os = "linux")]
fn end_with_this_thread(command: &mut Command) {
    use rustix::process::{Signal, set_parent_process_death_signal};
    let arrange = || Ok(set_parent_process_death_signal(Some(Signal::KILL))?);
    #[expect(unsafe_code)]
    // SAFETY: between fork and exec this makes one system call, and neither allocates nor locks.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, arrange)
    };
}

pub(super) fn quoted(text: &str) -> String {
    text.chars().take(QUOTED_CHARS).collect()
}

/// A line, or a piece of a long one. `None` at the end.
fn read_line(from: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    from.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
    Some(String::from_utf8_lossy(&line).trim().into())
}

fn read_message(from: &mut impl BufRead) -> Option<Result<Value, String>> {
    let nonsense = |text: &str| format!("printed what is not the protocol: {}", quoted(text));
    let mut length = None;
    let length = loop {
        let line = read_line(from)?;
        match (line.to_ascii_lowercase().split_once(':'), length) {
            (Some(("content-length", number)), _) if let Ok(number) = number.trim().parse() => length = Some(number),
            (Some(("content-type", _)), _) => {}
            (None, Some(length)) if line.is_empty() => break length,
            _ => return Some(Err(nonsense(&line))),
        }
    };
    if length > MAX_MESSAGE_BYTES {
        return Some(Err(format!("sent a message of over {} MiB", MAX_MESSAGE_BYTES >> 20)));
    }
    let mut body = Vec::new();
    from.take(length).read_to_end(&mut body).ok().filter(|&read| read as u64 == length)?;
    Some(serde_json::from_slice(&body).map_err(|_| nonsense(&String::from_utf8_lossy(&body))))
}
