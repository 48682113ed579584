//! The latest commits, with who made them and why.

use super::Repository;
use crate::Error;

/// A commit as people know it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoggedCommit {
    /// Its id.
    pub id: String,
    /// When it was written, in seconds since 1970.
    pub time: i64,
    /// Its author's name, after `.mailmap`.
    pub author: String,
    /// Its whole message.
    pub message: String,
}

impl Repository {
    /// How many commits lead to `tip`, and `count` of them after the `skip` newest. Below the top of a checkout, only
    /// those that changed this folder count.
    pub fn messages(&self, tip: &str, skip: usize, count: usize) -> Result<(usize, Vec<LoggedCommit>), Error> {
        let list = |options: &[&str]| {
            let range = [tip, "--"].into_iter().chain((self.folder != self.top).then_some("."));
            let output = self.git("rev-list").args(options.iter().copied().chain(range)).output()?;
            Ok::<_, Error>(String::from_utf8_lossy(&output).into_owned())
        };
        let total = list(&["--count"])?.trim().parse().unwrap_or(0);
        let (skip, count) = (format!("--skip={}", skip.min(total)), format!("--max-count={count}"));
        // Git writes a line of its own before each commit, which makes a fifth field.
        let output = list(&["--encoding=UTF-8", "--format=%x00%H%x00%at%x00%aN%x00%B%x00", &skip, &count])?;
        let fields = Vec::from_iter(output.split('\0'));
        let commits = fields.as_chunks().0.iter().map(|&[_, id, time, author, message]| LoggedCommit {
            id: id.into(),
            time: time.parse().unwrap_or(0),
            author: author.into(),
            message: message.trim_end().into(),
        });
        Ok((total, commits.collect()))
    }

    /// The short names of the `most` newest tags.
    pub fn tags(&self, most: usize) -> Result<Vec<String>, Error> {
        let options = ["--format=%(refname:lstrip=2)", "--sort=-creatordate", &format!("--count={most}"), "refs/tags"];
        let output = self.git("for-each-ref").args(options).output()?;
        Ok(String::from_utf8_lossy(&output).lines().map(Into::into).collect())
    }
}
