//! The generated project that the benchmarks run on.

use std::{fs, io};

use tempfile::TempDir;

/// The allocator of the programs, so that the figures are theirs.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const METHODS: usize = 48;
const VERBS: [&str; 8] = ["parse", "load", "write", "merge", "check", "find", "close", "build"];
const NOUNS: [&str; 6] = ["Config", "Record", "Index", "Buffer", "Header", "Table"];

/// The paths and texts of a Java project with about 50 nodes and 200 edges for each of `classes`.
///
/// Every class implements `Task`, logs through `Log.note`, and calls two classes with lower numbers.
pub fn sources(classes: usize) -> Vec<(String, String)> {
    let shared = [
        ("Task", "public interface Task { int run(int depth); }"),
        ("Log", "public class Log { public static void note(String text) {} }"),
    ];
    let shared = shared.map(|(name, body)| (format!("core/{name}.java"), format!("package core;\n\n{body}\n")));
    shared.into_iter().chain((0..classes).map(|n| (format!("{}/Unit{n}.java", package(n)), class(n)))).collect()
}

/// A temporary folder that holds [`sources`].
pub fn generate(classes: usize) -> io::Result<TempDir> {
    let folder = TempDir::new()?;
    for (path, text) in sources(classes) {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
        fs::write(path, text)?;
    }
    Ok(folder)
}

fn package(class: usize) -> String {
    format!("part{}", class / 50)
}

fn method(number: usize) -> String {
    format!("{}{}", VERBS[number % VERBS.len()], NOUNS[number / VERBS.len() % NOUNS.len()])
}

fn class(number: usize) -> String {
    let [near, far] = [number.saturating_sub(1), number / 2].map(|other| format!("{}.Unit{other}", package(other)));
    let methods = (0..METHODS).map(|own| {
        let (name, next) = (method(own), method(own + 1));
        format!(
            "    /** Step {own} of unit {number}. */\n    public int {name}(int depth) {{\n        \
             int sum = near.{name}(depth - 1);\n        return sum + far.{next}(depth - 1);\n    }}\n"
        )
    });
    format!(
        "package {};\n\nimport core.Log;\nimport core.Task;\n\npublic class Unit{number} implements Task {{\n    \
         private {near} near;\n    private {far} far;\n\n    public int run(int depth) {{\n        \
         Log.note(\"run\");\n        return {}(depth);\n    }}\n\n{}}}\n",
        package(number),
        method(0),
        Vec::from_iter(methods).join("\n"),
    )
}
