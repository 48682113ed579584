//! From a branch's name to its folder's.

use crate::{Error, user::short_hash};

const MAX_NAME_BYTES: usize = 1024;
/// Leaves room for a hash within the 143 bytes that the tightest file system allows.
const MAX_FOLDER_BYTES: usize = 100;

/// Refuses what cannot name a branch or label.
pub(crate) fn check_branch_name(name: &str) -> Result<(), Error> {
    let reason = match name {
        "" => "it is empty",
        _ if name.len() > MAX_NAME_BYTES => "it is over 1,024 bytes long",
        _ if name.contains(char::is_control) => "it holds a control character",
        _ => return Ok(()),
    };
    Err(Error::BadBranch { name: name.chars().take(80).collect(), reason })
}

/// One path component of lower-case ASCII that does not start with a dot. Different names stay apart on any disk.
pub(super) fn folder_name(branch: &str) -> String {
    let stem = branch.split('.').next().unwrap_or_default();
    let is_device =
        matches!(stem.trim_end_matches(|c: char| c.is_ascii_digit()), "con" | "prn" | "aux" | "nul" | "com" | "lpt");
    let mut name = String::new();
    for (index, byte) in branch.bytes().enumerate() {
        let is_plain = match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-' => index > 0 || !is_device,
            b'.' => index > 0 && index + 1 < branch.len(),
            _ => false,
        };
        if is_plain { name.push(byte.into()) } else { name += &format!("%{byte:02x}") }
    }
    if name.len() > MAX_FOLDER_BYTES {
        name = format!("{}~{}", &name[..MAX_FOLDER_BYTES], short_hash(branch.as_bytes()));
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_escaped_only_where_a_disk_needs_it() {
        let names = ["main", "_default", "v1.2", "feature/x", "Fix", "..", "nul.txt", "é", "%"];
        let folders = ["main", "_default", "v1.2", "feature%2fx", "%46ix", "%2e%2e", "%6eul.txt", "%c3%a9", "%25"];
        assert_eq!(names.map(folder_name), folders);
    }
}
