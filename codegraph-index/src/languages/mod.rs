//! The table of languages.

/// Whether the file at `path` can affect a graph. Discovery lists exactly these.
pub fn is_input(path: &str) -> bool {
    name_of(path).is_some()
}

pub(crate) fn name_of(path: &str) -> Option<&'static str> {
    Some(match path.rsplit_once('.')?.1 {
        "c" | "h" => "c",
        "cc" | "cpp" | "hpp" => "cpp",
        "java" => "java",
        "py" => "python",
        _ => return None,
    })
}
