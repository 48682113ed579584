//! A bad file is reported, and costs only itself.
#![cfg(all(feature = "lang-cpp", feature = "lang-java", feature = "lang-python"))]

use codegraph_core::{Coverage, Graph};

use super::fixture::{Tree, dump};

fn problem<'g>(graph: &'g Graph, path: &str) -> (Coverage, &'g str) {
    graph.file(path).map(|file| (file.coverage(), file.problem())).unwrap()
}

#[test]
fn broken_binary_and_unreadable_files_are_reported() {
    let mut tree =
        Tree::parse("=== good.py\ndef fine(): ...\n=== half.py\ndef before(): ...\nx = = 1\ndef after(): ...\n");
    tree.write("video.c", *b"\x00\x00\x00\x18ftypmp42");
    tree.write("locked.java", "unreadable");
    let graph = tree.graph();
    assert_eq!(problem(&graph, "good.py"), (Coverage::Whole, ""));
    assert_eq!(problem(&graph, "half.py"), (Coverage::Partial, "the syntax at line 2 was not understood"));
    assert_eq!(problem(&graph, "video.c"), (Coverage::Skipped, "it is binary"));
    assert_eq!(problem(&graph, "locked.java"), (Coverage::Skipped, "permission denied"));
    assert_eq!(
        Vec::from_iter(graph.nodes().map(|node| node.name())),
        ["good.py", "fine", "half.py", "before", "x", "after"]
    );
}

#[test]
fn cycles_of_bases_aliases_imports_and_macros_end() {
    let graph = Tree::parse(
        "=== a.py\nfrom b import *\nfrom b import x\nclass A(B): ...\nA().f(), x.f()\n\
         === b.py\nfrom a import *\nfrom a import x\nclass B(A): ...\n\
         === A.java\nclass A<T extends T> extends B { void g(T t) { f(); t.f(); } }\nclass B extends A<B> {}\n\
         === a.h\n#include \"a.h\"\n#define M static N M\n#define N M\nM int f();\ntypedef U T; typedef T U;\n\
         template <class X> struct S : S<S<X>> { S<X *> operator->(); };\nnamespace p { using namespace p; }\n\
         void g(T t, S<int> s) { t.f(); s->f(); p::f(); }\n",
    )
    .graph();
    assert!(graph.files().all(|file| file.coverage() != Coverage::Skipped));
    assert_eq!(graph.nodes_named("g").len(), 2);
}

#[test]
fn deep_nesting_and_long_chains_are_cut_and_reported() {
    let mut tree = Tree::default();
    tree.write("deep.py", format!("x = {}1{}\ndef kept(): ...\n", "[".repeat(20_000), "]".repeat(20_000)));
    tree.write("Deep.java", format!("class D {{ D f() {{ return this{}; }} void kept() {{}} }}", ".f()".repeat(5000)));
    let doubling: String =
        (1..16).map(|n| format!("#define M{n} static {}\n", format!("M{} ", n - 1).repeat(8))).collect();
    tree.write("bomb.c", format!("void kept(void) {{}}\n#define M0\n{doubling}M15 int x;\n"));
    let graph = tree.graph();
    assert!(graph.files().all(|file| file.coverage() == Coverage::Partial), "{}", dump(&graph));
    assert_eq!(graph.nodes_named("kept").len(), 3);
}

#[cfg(all(feature = "lang-rust", feature = "lang-typescript"))]
#[test]
fn a_manifest_that_cannot_be_read_is_reported() {
    let manifests = "=== Cargo.toml\n[package]\nname =\n=== package.json\n{\nname\n=== compile_commands.json\n[\n{]\n";
    let mut tree = Tree::parse(manifests);
    tree.write("tsconfig.json", "// Nothing yet.\n");
    let graph = tree.graph();
    for path in ["Cargo.toml", "package.json", "compile_commands.json"] {
        assert_eq!(problem(&graph, path), (Coverage::Partial, "the syntax at line 2 was not understood"), "{path}");
    }
    assert_eq!(problem(&graph, "tsconfig.json"), (Coverage::Whole, ""));
}

#[cfg(not(feature = "lang-php"))]
#[test]
fn a_language_that_is_compiled_out_is_reported() {
    let graph = Tree::parse("=== a.php\n<?php\n").graph();
    assert_eq!(problem(&graph, "a.php"), (Coverage::Skipped, "this build of cgraph has no php grammar"));
}
