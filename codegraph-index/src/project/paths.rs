//! Paths inside a project. They are text with `/` on every system.

use crate::facts::Name;

/// The last part of a path.
pub(crate) fn file_name(path: &str) -> &str {
    &path[last_slash(path).map_or(0, |slash| slash + 1)..]
}

/// A path without its last part; empty at the root.
pub(crate) fn folder(path: &str) -> &str {
    &path[..last_slash(path).unwrap_or(0)]
}

fn last_slash(path: &str) -> Option<usize> {
    memchr::memrchr(b'/', path.as_bytes())
}

/// `folder`, and each one above it up to the root.
pub(crate) fn folders_up(start: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(start), |&path| (!path.is_empty()).then(|| folder(path)))
}

/// `relative` as seen from `folder`, without `.` and `..`; nothing if it leaves the project.
pub(crate) fn join(folder: &str, relative: &str) -> Option<String> {
    let mut path = String::with_capacity(folder.len() + relative.len() + 16);
    path.push_str(folder);
    for part in relative.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." {
            path.push_str(if path.is_empty() { "" } else { "/" });
            path.push_str(part);
        } else if path.is_empty() {
            return None;
        } else {
            path.truncate(self::folder(&path).len());
        }
    }
    Some(path)
}

/// How many leading folders two files' paths share.
pub(crate) fn shared_folders(first: &str, second: &str) -> usize {
    first.bytes().zip(second.bytes()).take_while(|(a, b)| a == b).filter(|&(byte, _)| byte == b'/').count()
}

/// What follows the last dot of a path's last part.
pub(crate) fn extension(path: &str) -> Option<&str> {
    let dot = memchr::memrchr2(b'.', b'/', path.as_bytes())?;
    path[dot..].strip_prefix('.')
}

/// `path` with its extension in lower case, unless it is so already.
pub(crate) fn plain_path(path: &str) -> Option<String> {
    let extension = extension(path).filter(|extension| extension.bytes().any(|byte| byte.is_ascii_uppercase()))?;
    Some([&path[..path.len() - extension.len()], &extension.to_ascii_lowercase()].concat())
}

pub(super) fn caseless_hash(name: &str) -> u64 {
    let has_capitals = name.bytes().any(|byte| byte.is_ascii_uppercase());
    if has_capitals { Name::new(&name.to_ascii_lowercase()).hash } else { Name::new(name).hash }
}
