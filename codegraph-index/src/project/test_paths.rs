//! What a file's path says about it.

use super::{file_name, folder};

const TEST_FOLDERS: [&str; 7] = ["test", "tests", "__tests__", "testdata", "unittests", "testFixtures", "androidTest"];

/// Whether the usual layouts and runners take the file at `path` for test code.
pub(crate) fn is_test_path(path: &str) -> bool {
    let name = file_name(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    // Under Maven's `src/main`, `test` is just a package's name.
    let (folders, is_main) = path.split_once("src/main/").map_or((folder(path), false), |(above, _)| (above, true));
    folders.split('/').any(|part| TEST_FOLDERS.iter().any(|it| it.eq_ignore_ascii_case(part)))
        || folders.split('/').any(|part| ["Test", "Tests"].iter().any(|end| part.ends_with(end)))
        || matches!(stem, "conftest" | "test" | "tests" | "testutil" | "testutils")
        || name.ends_with(".rb") && (stem.ends_with("_spec") || folders.split('/').any(|part| part == "spec"))
        || stem.starts_with("test_")
        || ["_test", "_tests", "_unittest", "-test", ".test", ".spec"].iter().any(|end| stem.ends_with(end))
        || !is_main && ["Test", "Tests"].iter().any(|end| stem.ends_with(end))
}

#[cfg(test)]
mod tests {
    use super::is_test_path;

    #[test]
    fn tells_tests_from_production_code() {
        for path in [
            "tests/a.py",
            "a/test_b.py",
            "db/log_test.cc",
            "spec/support/a.rb",
            "src/test/java/A.java",
            "lib/ATest.java",
            "Shop.Tests/Fakes.cs",
            "src/jvmTest/kotlin/Fakes.kt",
        ] {
            assert!(is_test_path(path), "{path}");
        }
        for path in ["a/contest.py", "latest/a.c", "src/main/java/org/test/A.java", "src/main/java/TTest.java"] {
            assert!(!is_test_path(path), "{path}");
        }
    }
}
