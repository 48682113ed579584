//! Repositories given by URL, and their clones in the user's cache.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{Git, Repository};
use crate::{
    Control, Error,
    disk::{self, Lock},
    user::short_hash,
};

/// Checked-out files then hold exactly their blobs, and no filter runs.
const ATTRIBUTES: &str = "* -filter -text -ident -working-tree-encoding\n";

/// Whether `text` is meant as a git URL: `scheme://...` or `user@host:path`.
pub fn is_url(text: &str) -> bool {
    text.split_once(':').is_some_and(|(start, rest)| {
        !start.contains(['/', '\\']) && (start.len() > 1 && rest.starts_with("//") || start.contains('@'))
    })
}

/// A URL that is safe to give to git, and the place of its clone.
#[derive(Debug)]
pub(crate) struct Remote {
    url: String,
    root: PathBuf,
}

impl Remote {
    pub fn new(url: &str, clones: &Path) -> Result<Self, Error> {
        let public = without_credentials(url);
        let name = name_of(url).map_err(|reason| Error::BadUrl { url: public.clone(), reason })?;
        fs::create_dir_all(clones).map_err(Error::io("create", clones))?;
        let clones = dunce::canonicalize(clones).map_err(Error::io("read", clones))?;
        let identity = public.trim_end_matches('/').trim_end_matches(".git");
        Ok(Self { url: url.into(), root: clones.join(short_hash(identity.as_bytes())).join(name) })
    }

    /// The remote whose clone is `root`, if that is one of ours.
    pub fn of_clone(root: &Path, clones: &Path) -> Option<Self> {
        if root.parent()?.parent()? != dunce::canonicalize(clones).ok()? {
            return None;
        }
        Some(Self { url: Repository::at(root)?.configured_url()?, root: root.into() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Clones or fetches, and checks out the remote's default branch. Its other branches become local ones.
    pub fn update(&self, control: &Control) -> Result<(), Error> {
        let folder = self.root.parent().unwrap_or(&self.root);
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        // No repository's name starts with a dot.
        let _lock = Lock::exclusive(&folder.join(".lock"), control)?;
        let updated = if self.root.exists() { self.fetch(control) } else { self.clone_into(folder, control) };
        updated.map_err(|error| match error {
            Error::Git { command, message } => {
                Error::Git { command, message: message.replace(&self.url, &without_credentials(&self.url)) }
            }
            other => other,
        })
    }

    fn clone_into(&self, folder: &Path, control: &Control) -> Result<(), Error> {
        let draft = folder.join(".draft");
        _ = fs::remove_dir_all(&draft);
        let options = ["--quiet", "--bare", "--template=", "--origin=origin", "--", &self.url, ".draft/.git"];
        Git::new("clone", folder, folder).args(options).online(control)?;
        let info = draft.join(".git").join("info");
        let written = disk::make_folder(&info).and_then(|()| fs::write(info.join("attributes"), ATTRIBUTES));
        written.map_err(Error::io("write", &info))?;
        Git::new("config", &draft, &draft).args(["core.bare", "false"]).output()?;
        check_out(&draft)?;
        fs::rename(&draft, &self.root).map_err(Error::io("create", &self.root))
    }

    fn fetch(&self, control: &Control) -> Result<(), Error> {
        // Only a git that was killed leaves its locks, since ours keeps out every other.
        let files = ignore::WalkBuilder::new(self.root.join(".git")).standard_filters(false).build().flatten();
        for lock in files.filter(|file| file.path().extension().is_some_and(|extension| extension == "lock")) {
            _ = fs::remove_file(lock.path());
        }
        let git = |name| Git::new(name, &self.root, &self.root);
        let options = ["--quiet", "--prune", "--update-head-ok", "--no-recurse-submodules", "--", &self.url];
        git("fetch").args(options).args(["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"]).online(control)?;
        let listed = git("ls-remote").args(["--symref", "--", &self.url, "HEAD"]).online(control)?;
        let listed = String::from_utf8_lossy(&listed);
        let default = listed.lines().find_map(|line| line.strip_prefix("ref: ")?.strip_suffix("\tHEAD"));
        if let Some(branch) = default.filter(|branch| branch.starts_with("refs/heads/")) {
            git("symbolic-ref").args(["HEAD", branch]).output()?;
        }
        check_out(&self.root)
    }
}

impl Repository {
    /// The URL of the remote `origin`, with no password or token.
    pub fn url(&self) -> Option<String> {
        self.configured_url().map(|url| without_credentials(&url))
    }

    fn configured_url(&self) -> Option<String> {
        let output = self.git("config").args(["--get", "remote.origin.url"]).output().ok()?;
        Some(String::from_utf8(output).ok()?.trim_end().into())
    }
}

fn check_out(root: &Path) -> Result<(), Error> {
    Git::new("reset", root, root).args(["--quiet", "--hard", "--no-recurse-submodules"]).output().map(drop)
}

/// The repository's name, or why the URL is refused.
fn name_of(url: &str) -> Result<&str, &'static str> {
    if url.len() > 2048 || url.contains(char::is_control) {
        return Err("it is over 2,048 bytes long or holds a control character");
    }
    let (authority, path) = match url.split_once("://") {
        Some(("https" | "ssh" | "file", rest)) => rest.split_once('/').unwrap_or((rest, "")),
        None if is_url(url) && !url.contains("::") => url.split_once(':').unwrap_or_default(),
        _ => return Err("only https, ssh and file URLs are allowed"),
    };
    if authority.split('@').any(|part| part.starts_with('-')) || path.starts_with('-') {
        return Err("a part of it starts with a dash");
    }
    let path = path.trim_end_matches('/').trim_end_matches(".git").trim_end_matches('/');
    let name = path.rsplit(['/', '\\', ':']).next().unwrap_or_default().trim_start_matches('.');
    if name.is_empty() || name.len() > 200 { Err("it does not end in a repository's name") } else { Ok(name) }
}

/// An ssh user is part of the address. An https one is often a token.
fn without_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.into() };
    match rest.split('/').next().and_then(|authority| authority.rsplit_once('@')) {
        Some((user, _)) if scheme != "ssh" || user.contains(':') => format!("{scheme}://{}", &rest[user.len() + 1..]),
        _ => url.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_names_its_repository() {
        for url in ["https://example.invalid/a/shop.git/", "git@example.invalid:shop", "file:///srv/shop/.git"] {
            assert!(is_url(url));
            assert_eq!(name_of(url), Ok("shop"));
        }
    }

    #[test]
    fn paths_are_not_urls() {
        assert!(["shop", "./a@b:c", "C://code", r"C:\code", "/srv/a://b"].iter().all(|path| !is_url(path)));
    }

    #[test]
    fn other_transports_options_and_escapes_are_refused() {
        let urls = [
            "http://h/a",
            "git://h/a",
            "ext::a@b",
            "a@b::c",
            "ssh://-o/a",
            "-o@h:a",
            "u@-o:a",
            "u@h:-a",
            "file:///a/..",
            "https://h",
            "https://h/a\nb",
        ];
        for url in urls {
            assert!(name_of(url).is_err(), "{url}");
        }
    }

    #[test]
    fn credentials_are_left_out() {
        assert_eq!(without_credentials("https://token@h/a@b"), "https://h/a@b");
        assert_eq!(without_credentials("ssh://u:secret@h/a"), "ssh://h/a");
        assert_eq!(without_credentials("ssh://git@h/a"), "ssh://git@h/a");
    }
}
