//! Trees and blobs.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    process::{Child, ChildStdout},
    sync::{Mutex, PoisonError},
};

use sha1::{Digest, Sha1};

use super::Repository;
use crate::{Error, disk};

/// A regular file or a submodule in a commit.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TreeEntry {
    pub path: String,
    /// The id of the file's blob, or of the submodule's commit.
    pub object: String,
    pub is_submodule: bool,
}

impl Repository {
    /// What `commit` holds under this folder, symlinks aside.
    pub fn tree(&self, commit: &str) -> Result<Vec<TreeEntry>, Error> {
        Ok(parse_tree(&self.git("ls-tree").args(["-r", "-z", commit]).output()?))
    }
}

pub(super) fn parse_tree(output: &[u8]) -> Vec<TreeEntry> {
    let parse = |record: &str| {
        let (about, path) = record.split_once('\t')?;
        let (mode, object) = (about.split(' ').next()?, about.rsplit(' ').next()?);
        // Git does not check the names in a tree that it only lists.
        let is_plain = path.split('/').all(|part| !matches!(part, "" | "." | ".." | ".git"));
        let is_submodule = mode == "160000";
        (is_plain && is_object_id(object) && (is_submodule || mode.starts_with("100"))).then(|| TreeEntry {
            path: path.into(),
            object: object.into(),
            is_submodule,
        })
    };
    String::from_utf8_lossy(output).split('\0').filter_map(parse).collect()
}

pub(crate) fn is_object_id(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether `bytes` are the blob with this id. Always false in a SHA-256 repository.
pub(crate) fn is_blob(bytes: &[u8], object: &str) -> bool {
    let digest = Sha1::new().chain_update(format!("blob {}\0", bytes.len())).chain_update(bytes).finalize();
    object.len() == 40
        && digest.iter().enumerate().all(|(index, &byte)| {
            object.get(2 * index..2 * index + 2).and_then(|pair| u8::from_str_radix(pair, 16).ok()) == Some(byte)
        })
}

/// Reads blobs through `git cat-file`, with one process for each thread that asks at the same time.
#[derive(Debug)]
pub(crate) struct Blobs {
    repository: Repository,
    idle: Mutex<Vec<Reader>>,
}

impl Blobs {
    pub fn of(repository: Repository) -> Self {
        Self { repository, idle: Mutex::default() }
    }

    pub fn read(&self, object: &str) -> io::Result<Vec<u8>> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let reader = idle().pop();
        let mut reader = reader.map_or_else(|| Reader::start(&self.repository), Ok)?;
        // After an error the process may be in the middle of an answer, so it is not kept.
        let bytes = reader.read(object)?;
        idle().push(reader);
        bytes.ok_or_else(|| io::Error::other("its content is not in this clone"))
    }
}

#[derive(Debug)]
struct Reader {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Reader {
    fn start(repository: &Repository) -> io::Result<Self> {
        let mut child = repository.git("cat-file").args(["--batch=%(objectsize)"]).serve()?;
        let answers = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { child, answers })
    }

    fn read(&mut self, object: &str) -> io::Result<Option<Vec<u8>>> {
        self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(format!("{object}\n").as_bytes())?;
        let mut header = String::new();
        if self.answers.read_line(&mut header)? == 0 {
            return Err(io::Error::other("git cannot read its content"));
        }
        let Ok(size) = header.trim_end().parse() else { return Ok(None) };
        disk::check_size(size)?;
        let mut bytes = vec![0; size as usize + "\n".len()];
        self.answers.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(Some(bytes))
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EMPTY: &str = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

    #[test]
    fn a_tree_gives_only_plain_files_and_submodules() {
        let records =
            ["100644 blob ID\ta\tb.c", "120000 blob ID\tlink.c", "160000 commit ID\tsub", "100644 blob ID\t../up.c"];
        let output = records.join("\0").replace("ID", EMPTY);
        let entry = |path: &str, is_submodule| TreeEntry { path: path.into(), object: EMPTY.into(), is_submodule };
        assert_eq!(parse_tree(output.as_bytes()), [entry("a\tb.c", false), entry("sub", true)]);
        for cut in 0..output.len() {
            assert!(parse_tree(&output.as_bytes()[cut..]).iter().all(|entry| entry.object == EMPTY));
        }
    }

    #[test]
    fn a_blob_is_known_by_its_id() {
        assert!(is_blob(b"", EMPTY));
        assert!(!is_blob(b"\n", EMPTY));
    }
}
