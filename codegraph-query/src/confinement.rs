//! Which projects a server's callers may reach.

use std::path::{Path, PathBuf};

use codegraph_index::is_url;

use crate::{Error, Project};

/// A folder, and the URLs that may be cloned beside it.
pub(crate) struct Confinement {
    folder: PathBuf,
    /// Each ends in a separator, so that it cannot match the start of another host's or owner's name.
    url_prefixes: Vec<String>,
}

impl Confinement {
    pub fn new(folder: &Path, url_prefixes: &[&str]) -> Result<Self, Error> {
        let unusable = || Error::Invalid(format!("the allowed folder {} is not a folder", folder.display()));
        let folder = folder.canonicalize().ok().filter(|folder| folder.is_dir()).ok_or_else(unusable)?;
        let prefix = |&prefix: &&str| match is_url(prefix) && !prefix.starts_with("file:") && !prefix.ends_with("//") {
            true => Ok(format!("{prefix}{}", if prefix.ends_with(['/', ':']) { "" } else { "/" })),
            false => Err(Error::Invalid(format!("{prefix:?} is not the start of a URL, such as https://host/team/"))),
        };
        Ok(Self { folder, url_prefixes: url_prefixes.iter().map(prefix).collect::<Result<_, _>>()? })
    }

    /// Whether `project` may be shown and indexed. A clone lies in the user's cache, and stands for its `url`.
    pub fn admits(&self, project: &Project, url: Option<&str>) -> bool {
        // The checkout around the allowed folder is the operator's choice. One inside it can point its `.git` anywhere.
        let keeps_inside = |(top, git): (PathBuf, PathBuf)| self.holds(&git) || self.lies_in(&top);
        url.is_some_and(|url| self.admits_url(url))
            || self.holds(project.root()) && project.workspace.git_folders().is_none_or(keeps_inside)
    }

    pub fn admits_url(&self, url: &str) -> bool {
        if let Some(path) = url.strip_prefix("file://") {
            let path = path.trim_end_matches('/');
            // Git decodes `%`, and tries each of these endings until one is a repository.
            let mut tried = ["/.git", ".git", ".git/.git"].into_iter().map(|end| PathBuf::from([path, end].concat()));
            let is_safe = |place: PathBuf| place.symlink_metadata().is_err() || self.holds(&place);
            return path.starts_with('/') && !path.contains('%') && self.holds(path.as_ref()) && tried.all(is_safe);
        }
        let is_plain = |rest: &str| {
            !rest.contains("..") && rest.chars().all(|c| c.is_ascii_alphanumeric() || "/._-~+".contains(c))
        };
        self.url_prefixes.iter().any(|prefix| url.strip_prefix(prefix).is_some_and(is_plain))
    }

    /// One refusal for every cause, since the cause would tell what lies outside.
    pub fn refusal(&self, place: &str) -> Error {
        let or = if is_url(place) { ", nor a URL that this server may clone" } else { "" };
        Error::Invalid(format!("`{place}` is not a project inside the allowed folder, {}{or}", self.folder.display()))
    }

    /// Whether `path` is a folder inside the allowed one, once links are followed.
    fn holds(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| real.starts_with(&self.folder) && real.is_dir())
    }

    fn lies_in(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| self.folder.starts_with(real))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_admits_only_the_urls_below_it() {
        let folder = tempfile::tempdir().unwrap();
        let allowed = Confinement::new(folder.path(), &["https://a.invalid/team", "git@b.invalid:"]).unwrap();
        for url in ["https://a.invalid/team/shop.git", "git@b.invalid:any/shop"] {
            assert!(allowed.admits_url(url), "{url}");
        }
        for url in [
            "https://a.invalid/teams/shop",
            "https://a.invalid/team/../other/shop",
            "https://a.invalid/team/%2e%2e/shop",
            "https://a.invalid.c.invalid/team/shop",
            "git@b.invalid:x@c.invalid:shop",
        ] {
            assert!(!allowed.admits_url(url), "{url}");
        }
        for prefix in ["a.invalid", "https://", "file:///srv"] {
            assert!(Confinement::new(folder.path(), &[prefix]).is_err(), "{prefix}");
        }
    }
}
