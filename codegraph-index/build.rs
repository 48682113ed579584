//! Derives `ANALYSIS_VERSION` from the code that analyses sources, so that no cached result outlives a change to it.

use std::{
    env, fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::Path,
};

const ANALYSIS: [&str; 9] = [
    "Cargo.toml",
    "src/build",
    "src/extract",
    "src/facts",
    "src/inputs.rs",
    "src/languages",
    "src/link",
    "src/lsp",
    "src/project",
];

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut children = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| hash_tree(child, hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for path in ANALYSIS {
        println!("cargo::rerun-if-changed={path}");
        hash_tree(Path::new(path), &mut hasher)?;
    }
    let mut languages: Vec<_> = env::vars_os()
        .map(|(name, _)| name)
        .filter(|name| name.to_string_lossy().starts_with("CARGO_FEATURE_LANG"))
        .collect();
    languages.sort();
    languages.hash(&mut hasher);
    println!("cargo::rustc-env=ANALYSIS_VERSION={}", hasher.finish());
    Ok(())
}
