//! Changes to other programs' files. All are worked out before any is written, and each file is replaced at once.

use std::{
    fmt, fs,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use codegraph_query::{Error, Harmless};
use serde::Serialize;

/// A file's text before and after. `None` is no file.
pub struct Edit {
    path: PathBuf,
    /// Where the path leads, once links are followed.
    real: PathBuf,
    /// The project that it must lie in.
    root: Option<PathBuf>,
    before: Option<String>,
    after: Option<String>,
}

/// What became of each file.
#[derive(Serialize)]
pub struct Report {
    result: Vec<Outcome>,
}

#[derive(Serialize)]
struct Outcome {
    file: String,
    change: &'static str,
}

impl Edit {
    /// `change` sees a missing file as empty, and any file without its byte order mark and with Unix line breaks.
    pub fn plan(
        path: PathBuf,
        root: Option<&Path>,
        change: impl Fn(&str) -> Result<Option<String>, String>,
    ) -> Result<Self, Error> {
        let refusal = |cause: String| Error::Invalid(format!("{} was left as it is: {cause}", path.display()));
        let before = read(&path).map_err(|cause| refusal(cause.to_string()))?;
        let whole = before.as_deref().unwrap_or_default();
        let (mark, text) = whole.split_at(if whole.starts_with('\u{feff}') { 3 } else { 0 });
        let is_crlf = text.contains('\n') && text.matches('\n').count() == text.matches("\r\n").count();
        let text = if is_crlf { text.replace("\r\n", "\n") } else { text.into() };
        let after = match change(&text).map_err(refusal)? {
            Some(same) if same == text => before.clone(),
            after => after.map(|text| format!("{mark}{}", if is_crlf { text.replace('\n', "\r\n") } else { text })),
        };
        let mut edit = Self { real: path.clone(), path: path.clone(), root: root.map(Into::into), before, after };
        if edit.changes_something() {
            edit.real = writable(&path, root).map_err(|cause| refusal(cause.to_string()))?;
        }
        Ok(edit)
    }

    pub fn changes_something(&self) -> bool {
        self.before != self.after
    }

    fn write(&self) -> io::Result<&'static str> {
        let folder = self.real.parent().unwrap_or(&self.real);
        let is_link = self.path.is_symlink();
        let text = match &self.after {
            _ if !self.changes_something() => return Ok("unchanged"),
            Some(text) => text,
            // Removing what a link leads to would break the link.
            None if is_link => {
                if self.before.as_ref().is_some_and(|text| text.trim_end().ends_with('}')) {
                    "{}\n"
                } else {
                    ""
                }
            }
            None => {
                fs::remove_file(&self.real)?;
                if self.root.as_ref().is_some_and(|root| root != folder) {
                    _ = fs::remove_dir(folder);
                }
                return Ok("removed");
            }
        };
        if self.before.is_none() {
            fs::create_dir_all(folder)?;
            return fs::File::create_new(&self.real)?.write_all(text.as_bytes()).map(|()| "created");
        }
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(text.as_bytes())?;
        draft.as_file().set_permissions(self.real.metadata()?.permissions())?;
        draft.persist(&self.real)?;
        Ok("updated")
    }
}

pub fn apply(edits: Vec<Edit>) -> Result<Report, Error> {
    let mut result = Vec::new();
    for (at, edit) in edits.iter().enumerate() {
        // `CLAUDE.md` is often a link to `AGENTS.md`.
        if !edits[..at].iter().any(|earlier| earlier.real == edit.real) {
            let file = edit.path.display().to_string();
            let change = edit.write().map_err(|cause| Error::Invalid(format!("cannot write {file}: {cause}")))?;
            result.push(Outcome { file, change });
        }
    }
    Ok(Report { result })
}

/// The text of a regular file; nothing if there is none.
pub fn read(path: &Path) -> io::Result<Option<String>> {
    match path.metadata() {
        Ok(found) if found.is_file() => fs::read_to_string(path).map(Some),
        Ok(_) => Err(io::Error::other("it is not a regular file")),
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        Err(cause) => Err(cause),
    }
}

/// Where `path` leads. A repository is not trusted, so its links may not lead out of it or into git's own files.
fn writable(path: &Path, root: Option<&Path>) -> io::Result<PathBuf> {
    let there = path.ancestors().find(|part| part.symlink_metadata().is_ok()).unwrap_or(path);
    let mut real = there.canonicalize()?;
    real.extend(path.strip_prefix(there).into_iter().flat_map(Path::components));
    let is_plain = |inside: &Path| inside.iter().all(|part| part != ".." && !part.eq_ignore_ascii_case(".git"));
    if let Some(root) = root.map(Path::canonicalize).transpose()?
        && !real.strip_prefix(root).is_ok_and(is_plain)
    {
        return Err(io::Error::other("it leads out of the project's files"));
    }
    match real.metadata() {
        Ok(found) if found.permissions().readonly() => Err(io::Error::other("it is read-only")),
        _ => Ok(real),
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.result.is_empty() {
            writeln!(f, "Nothing to remove")?;
        }
        self.result.iter().try_for_each(|Outcome { file, change }| writeln!(f, "{change} {}", Harmless(file)))
    }
}
