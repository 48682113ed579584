//! The commands that run test files, where a manifest at the project's root names the runner.

use std::collections::BTreeSet;

use crate::Scope;

/// A longer list of targets gives way to running everything.
const MAX_TARGETS: usize = 40;

pub(super) fn commands(scope: &Scope, files: &[&str]) -> Vec<String> {
    let says = |manifest: &str, word: &str| {
        scope.project.workspace.read_file(manifest).is_some_and(|text| text.contains(word))
    };
    let ending =
        |ends: &[&str]| Vec::from_iter(files.iter().copied().filter(|path| ends.iter().any(|end| path.ends_with(end))));
    let stem =
        |path: &str| path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default().to_owned();
    let mut commands = Vec::new();
    let mut add = |is_runner: bool, all: &str, lead: &str, separator: &str, targets: BTreeSet<String>| {
        if is_runner && !targets.is_empty() {
            let quoted = Vec::from_iter(targets.iter().map(|target| quoted(target)));
            commands.push(if quoted.len() > MAX_TARGETS {
                all.into()
            } else {
                format!("{lead}{}", quoted.join(separator))
            });
        }
    };
    let as_argument = |path: &str| if path.starts_with(['-', '@']) { format!("./{path}") } else { path.into() };

    let is_pytest = says("pytest.ini", "")
        || ["pyproject.toml", "setup.cfg", "tox.ini"].iter().any(|manifest| says(manifest, "pytest"));
    let python =
        ending(&[".py"]).into_iter().filter(|path| stem(path).starts_with("test") || stem(path).ends_with("_test"));
    add(is_pytest, "pytest", "pytest ", " ", python.map(as_argument).collect());
    let packages = ending(&["_test.go"])
        .into_iter()
        .map(|path| format!("./{}", path.rsplit_once('/').map_or("", |split| split.0)));
    add(says("go.mod", ""), "go test ./...", "go test ", " ", packages.collect());
    let classes =
        BTreeSet::from_iter(ending(&[".java", ".kt"]).into_iter().map(stem).filter(|class| class.contains("Test")));
    add(says("pom.xml", ""), "mvn test", "mvn test -Dtest=", ",", classes.clone());
    add(
        says("build.gradle", "") || says("build.gradle.kts", ""),
        "gradle test",
        "gradle test --tests ",
        " --tests ",
        classes,
    );
    add(
        says(".rspec", ""),
        "bundle exec rspec",
        "bundle exec rspec ",
        " ",
        ending(&["_spec.rb"]).into_iter().map(as_argument).collect(),
    );
    let scripts =
        BTreeSet::from_iter(ending(&[".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx"]).into_iter().map(as_argument));
    let runners = [("vitest", "npx vitest run"), ("jest", "npx jest"), ("mocha", "npx mocha")];
    if let Some((_, run)) = runners.iter().find(|(name, _)| says("package.json", &format!("\"{name}\""))) {
        add(true, run, &format!("{run} "), " ", scripts);
    }
    commands.extend((!ending(&[".rs"]).is_empty() && says("Cargo.toml", "")).then(|| "cargo test --workspace".into()));
    commands
}

/// `word` as a POSIX shell reads it back.
fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
