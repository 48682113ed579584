//! Each language of the outline tier has a sample under `outlines/`. Its comments give its calls, and the lines before
//! its first file give its definitions and other edges. `UPDATE_SAMPLES=1` writes those lines.
#![cfg(feature = "all-languages")]

use std::{collections::BTreeSet, fmt::Write, fs, path::PathBuf, thread};

use codegraph_core::{Coverage, Graph, Label, Relation, Resolution};
use codegraph_index::languages::Language;

use super::{
    fixture::{Indexer, Tree, assert_same_lines, check_calls, dump},
    incremental::check_random_edits,
};

fn sample_path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/it/graph/outlines", &format!("{name}.txt")].iter().collect()
}

pub fn sample(name: &str) -> String {
    fs::read_to_string(sample_path(name)).unwrap()
}

fn outline(graph: &Graph) -> String {
    let mut out = String::new();
    for node in graph.nodes().filter(|node| node.label() != Label::File) {
        let signature = node.signature().split(" => ~").next().unwrap_or_default();
        write!(
            out,
            "{} {} {}-{}: {signature}",
            node.label(),
            node.qualified_name(),
            node.start_line(),
            node.end_line()
        )
        .unwrap();
        out += &if node.doc().is_empty() { "\n".into() } else { format!(" {:?}\n", node.doc()) };
    }
    for (_, edge) in graph.edges().filter(|(_, edge)| !matches!(edge.relation, Relation::Calls | Relation::Defines)) {
        writeln!(out, "{} {} {}", edge.source.qualified_name(), edge.relation, edge.target.qualified_name()).unwrap();
    }
    out
}

fn check_sample(language: &Language) {
    let text = sample(language.name);
    let (expected, project) = text.split_at(text.find("=== ").unwrap());
    let tree = Tree::parse(project);
    let graph = tree.graph();
    match std::env::var_os("UPDATE_SAMPLES") {
        Some(_) => fs::write(sample_path(language.name), outline(&graph) + project).unwrap(),
        None => assert_same_lines(&outline(&graph), expected, language.name),
    }
    check_calls(project);
    assert!(graph.nodes().any(|node| node.label() != Label::File && node.file().language() == language.name));
    let calls = Vec::from_iter(graph.edges().map(|(_, edge)| edge).filter(|edge| edge.relation == Relation::Calls));
    assert_eq!(!calls.is_empty(), language.has_calls_and_imports().0);
    assert!(calls.iter().all(|call| call.resolution == Resolution::Inferred || !language.is_outline()));

    let crlf = Tree(tree.0.keys().map(|path| (path.clone(), tree.text(path).replace('\n', "\r\n").into())).collect());
    assert_same_lines(&outline(&crlf.graph()), &outline(&graph), "with CRLF");
}

#[test]
fn every_language_gives_the_definitions_and_calls_of_its_sample() {
    let languages = Language::all().filter(|it| it.is_outline() || matches!(it.name, "svelte" | "vue"));
    let fails = |language: &&'static Language| {
        let (language, thread) = (*language, thread::Builder::new().name(language.name.into()));
        thread.spawn(|| check_sample(language)).unwrap().join().is_err()
    };
    assert_eq!(Vec::from_iter(languages.filter(fails).map(|language| language.name)), [""; 0]);
}

#[test]
fn random_edits_of_mixed_languages_give_the_graph_of_a_rebuild() {
    let mixes = [
        &["php", "lua", "vue"][..],
        &["swift", "shell", "elixir"],
        &["objc", "matlab", "zig"],
        &["scala", "dart"],
        &["ocaml", "perl", "prolog", "fortran"],
    ];
    for (seed, names) in (0..).zip(mixes) {
        let mut tree = Tree(names.iter().flat_map(|name| Tree::parse(&sample(name)).0).collect());
        tree.write("use.c", "#include \"Store/Cache.h\"\nint main(void) { return KeyFor(0); }\n");
        check_random_edits(&names.join(" "), &tree, seed);
    }
}

#[test]
fn no_call_crosses_languages() {
    check_calls(
        "=== a.php\n<?php rotate_logs(); $a->close_books();\n=== b.lua\nfunction rotate_logs() end\n\
         === c.swift\nclass C { func close_books() {} }\n=== d.py\ndef rotate_logs(): ...\n",
    );
}

#[test]
fn a_file_whose_text_changes_its_language_is_followed() {
    let mut tree = Tree::parse(
        "=== a.c\n#include \"a.h\"\nAPI int go(void) { return stop(); }\n=== a.js\nimport {f} from './tool';\nf();\n",
    );
    let mut indexer = Indexer::default();
    let c = ("#define API static\nstatic int stop(void) {}\n", "#!/usr/bin/env node\nexport function f() {}\n");
    let others = ("@interface A\n@end\n", "#!/bin/sh\nf() { :; }\n");
    for ((header, tool), languages) in [(c, ["c", "javascript"]), (others, ["objc", "shell"]), (c, ["c", "javascript"])]
    {
        tree.write("a.h", header);
        tree.write("tool", tool);
        let graph = indexer.update(&tree).snapshot.graph;
        assert_eq!(["a.h", "tool"].map(|path| graph.file(path).unwrap().language()), languages);
        assert_same_lines(&dump(&graph), &dump(&tree.graph()), tool);
    }
}

#[test]
fn cycles_end_and_limits_are_reported() {
    let mut tree = Tree::parse(
        "=== a.php\n<?php class A extends B { function f() { $this->g(); } } class B extends A {}\n\
         === a.lua\nlocal b = require('b')\nb.f()\nreturn b\n=== b.lua\nreturn require('a')\n\
         === a.swift\ntypealias T = U\ntypealias U = T\nextension T { func f(t: T) { t.g() } }\n",
    );
    tree.write("deep.lua", format!("x = {}1{}\n", "f(".repeat(5000), ")".repeat(5000)));
    tree.write("long.php", format!("<?php function kept() {{ $a{}; }}", "->f()".repeat(5000)));
    tree.write("data.nix", format!("[{}]", "1 ".repeat(1 << 20)));
    let graph = tree.graph();
    let gaps = graph.files().filter(|file| file.coverage() != Coverage::Whole);
    assert_eq!(
        Vec::from_iter(gaps.map(|file| (file.path(), file.coverage()))),
        [("data.nix", Coverage::Skipped), ("deep.lua", Coverage::Skipped), ("long.php", Coverage::Partial)]
    );
    assert_eq!(graph.nodes_named("kept").len(), 1);
}

/// Two crates for one grammar export the same C symbols. The link succeeds, and both names then mean one of them.
#[test]
fn no_grammar_comes_from_both_families_of_crates() {
    let lock = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../Cargo.lock")).unwrap();
    let grammars = |family: &str| {
        let names = lock.lines().filter_map(|line| line.strip_prefix("name = \"")?.strip_suffix('"'));
        BTreeSet::from_iter(names.filter_map(|name| name.strip_prefix(family)))
    };
    let (upstream, arborium) = (grammars("tree-sitter-"), grammars("arborium-"));
    assert!(upstream.contains("c") && arborium.contains("ada"));
    assert_eq!(Vec::from_iter(upstream.intersection(&arborium)), [&""; 0]);
}

#[test]
fn the_feature_for_all_languages_has_them_all() {
    assert!(Language::all().all(|language| language.is_compiled));
    assert!(Language::all().count() >= 60);
}
