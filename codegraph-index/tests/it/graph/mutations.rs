//! Sample projects of every language, with their text cut up at random. `CGRAPH_TEST_STEPS` makes the run longer.
#![cfg(feature = "all-languages")]

use codegraph_index::languages::Language;
use fastrand::Rng;

use super::{
    fixture::{Indexer, Tree, assert_same_lines, dump},
    languages::PROJECTS,
    outlines::sample,
};

const PIECES: [&str; 32] = [
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "<",
    ">",
    "\"",
    "'",
    "`",
    "\\",
    "\n",
    "\\\n",
    ",",
    ";",
    "::",
    ".",
    "...",
    "é",
    "/*",
    "#",
    " ## ",
    "\n#define ",
    "\n#if 0\n",
    "\n#else\n",
    "\n#endif\n",
    "__VA_ARGS__",
    "${",
    "\"\"\"",
    "\n<<<<<<< a\n",
    "\n=======\n>>>>>>> b\n",
];

fn mutate(text: &mut Vec<u8>, random: &mut Rng) {
    let start = random.usize(..=text.len());
    let (end, other) = (text.len().min(start + random.usize(..40)), random.usize(..=text.len()));
    let (replaced, new) = match random.u8(..8) {
        0 | 1 => (start..end, Vec::new()),
        2 | 3 => (other..other, text[start..end].to_vec()),
        4 => (start..start, vec![random.u8(1..)]),
        _ => (start..start, PIECES[random.usize(..PIECES.len())].into()),
    };
    text.splice(replaced, new);
}

/// Nothing panics, and an update still equals a rebuild.
fn check_mutations(projects: &[String], share: u64) {
    let rounds = std::env::var("CGRAPH_TEST_STEPS").map_or(120, |steps| steps.parse().unwrap()) / share;
    for (seed, project) in (0..rounds).zip(projects.iter().cycle()) {
        let (mut random, mut tree) = (Rng::with_seed(seed), Tree::parse(project));
        let mut indexer = Indexer::default();
        indexer.update(&tree);
        for text in tree.0.values_mut() {
            (0..[0, 1, 2, 12][random.usize(..4)]).for_each(|_| mutate(text, &mut random));
        }
        let updated = indexer.update(&tree).snapshot.graph;
        assert_same_lines(&dump(&updated), &dump(&tree.graph()), &format!("seed {seed}"));
    }
}

fn resolved(is_c: bool) -> Vec<String> {
    let chosen = PROJECTS.iter().filter(|(name, _)| (name.starts_with("c_") || name.starts_with("cpp_")) == is_c);
    chosen.map(|&(_, project)| project.into()).collect()
}

#[test]
fn mutated_macros_and_conditionals() {
    check_mutations(&resolved(true), 1);
}

#[test]
fn mutated_code_and_manifests() {
    check_mutations(&resolved(false), 1);
}

#[test]
fn mutated_outlines() {
    let outlined = Language::all().filter(|language| language.is_outline());
    check_mutations(&Vec::from_iter(outlined.map(|language| sample(language.name))), 2);
}
