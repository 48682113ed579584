//! Files as people save them, and as they stand in the middle of an edit or a merge.
#![cfg(feature = "all-languages")]

use codegraph_core::{Coverage, Graph, Label, Relation};

use super::{
    fixture::{Tree, assert_same_lines, check_edges, dump},
    languages::PROJECTS,
};

type Form<'f> = &'f dyn Fn(&str) -> Vec<u8>;

#[test]
fn files_as_editors_save_them_give_the_same_graph() {
    let utf16 = |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16());
    let forms: [Form<'_>; 7] = [
        &|text| text.replace('\n', "\r\n").into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| format!("\u{feff}{text}").into(),
        &|text| text.trim_end().into(),
        &|text| text.replace(' ', "\u{a0}").into(),
        &|text| utf16(text).into_iter().flat_map(u16::to_le_bytes).collect(),
        &|text| utf16(text).into_iter().flat_map(u16::to_be_bytes).collect(),
    ];
    // A file's own line has the hash of its bytes.
    let symbols = |tree: &Tree| {
        dump(&tree.graph()).lines().filter(|line| !line.contains(" whole [")).collect::<Vec<_>>().join("\n")
    };
    for (name, project) in PROJECTS {
        let clean = Tree::parse(project);
        for (number, form) in forms.iter().enumerate() {
            let saved = Tree(clean.0.keys().map(|path| (path.clone(), form(clean.text(path)))).collect());
            assert_same_lines(&symbols(&saved), &symbols(&clean), &format!("{name}, form {number}"));
        }
    }
}

#[test]
fn extensions_in_upper_case_give_the_same_graph() {
    let edges = |tree: &Tree| {
        let graph = tree.graph();
        let lines =
            graph.edges().map(|(_, it)| format!("{:?} {} {:?} {}", it.source, it.relation, it.target, it.resolution));
        let mut lines = Vec::from_iter(lines.map(|line| line.to_lowercase()));
        lines.sort();
        lines.join("\n")
    };
    for (name, project) in PROJECTS {
        let clean = Tree::parse(project);
        let shout = |path: &String| match path.rsplit_once('.') {
            Some((_, "json" | "toml" | "mod" | "work" | "csproj" | "targets")) | None => path.clone(),
            // The compilation database names files as they are.
            Some((_, "c")) if *name == "c_flags" => path.clone(),
            Some((stem, extension)) => format!("{stem}.{}", extension.to_uppercase()),
        };
        let saved = Tree(clean.0.iter().map(|(path, bytes)| (shout(path), bytes.clone())).collect());
        assert_same_lines(&edges(&saved), &edges(&clean), name);
    }
}

#[test]
fn an_include_may_be_spelt_as_only_a_case_insensitive_disk_allows() {
    let project = "=== main.c\n#include \"Sub/PUMP.h\"\n#include \"gauge.h\"\n#include <string.h>\n\
                   === sub/pump.h\n=== Gauge.h\n=== far/gauge.h\n=== include/String.h\n";
    check_edges(project, Relation::Imports, &["main.c -> far/gauge.h", "main.c -> sub/pump.h"]);
}

/// A file's extension, start, end, and a function `NAME` around `BODY`.
const SHAPES: [[&str; 4]; 13] = [
    ["c", "", "", "int NAME(int a) {\n  BODY\n  return a;\n}\n"],
    ["cpp", "namespace n {\n", "}\n", "int NAME(int a) {\n  BODY\n  return a;\n}\n"],
    ["cs", "class A {\n", "}\n", "  int NAME(int a)\n  {\n    BODY\n    return a;\n  }\n"],
    ["go", "package p\n", "", "func NAME(a int) int {\n\tBODY\n\treturn a\n}\n"],
    ["java", "class A {\n", "}\n", "  int NAME(int a) {\n    BODY\n    return a;\n  }\n"],
    ["js", "", "", "function NAME(a) {\n  BODY\n  return a\n}\n"],
    ["kt", "class A {\n", "}\n", "  fun NAME(a: Int): Int {\n    BODY\n    return a\n  }\n"],
    ["php", "<?php\n", "", "function NAME($a) {\n  BODY\n  return $a;\n}\n"],
    ["py", "", "", "def NAME(a):\n    BODY\n    return a\n"],
    ["rb", "class A\n", "end\n", "  def NAME(a)\n    BODY\n    a\n  end\n"],
    ["rs", "", "", "fn NAME(a: i32) -> i32 {\n    BODY\n    a\n}\n"],
    ["swift", "", "", "func NAME(_ a: Int) -> Int {\n  BODY\n  return a\n}\n"],
    ["ts", "", "", "function NAME(a: number) {\n  BODY\n  return a\n}\n"],
];

/// Each call among the functions, by their qualified names.
fn calls(graph: &Graph) -> Vec<String> {
    let calls = graph.edges().map(|(_, edge)| edge).filter(|it| it.relation == Relation::Calls);
    let calls = calls.filter(|edge| edge.source.label() != Label::File && !edge.source.name().starts_with("broken"));
    calls.map(|edge| format!("{} {}", edge.source.qualified_name(), edge.target.qualified_name())).collect()
}

#[test]
fn half_typed_code_and_conflict_markers_keep_the_rest_of_the_file() {
    for [extension, start, end, shape] in SHAPES {
        let function = |name: &str, body: &str| shape.replace("NAME", name).replace("BODY", body);
        let graph_with = |middle: &str| {
            let after = function("third", "first(1);") + &function("fourth", "third(1);");
            Tree(
                [(format!("a.{extension}"), [start, &function("first", ""), middle, &after, end].concat().into())]
                    .into(),
            )
            .graph()
        };
        let (expected, whole) = (calls(&graph_with("")), function("broken", ""));
        let (head, rest) = whole.split_once('\n').unwrap();
        let mut faults = vec![
            function("broken", "first(1, "),
            function("broken", "first(\"ab"),
            function("broken", "first([1, (2"),
            format!("{}(\n", head.split('(').next().unwrap()),
            function("broken", "\n<<<<<<< HEAD\n    first(1);\n=======\n    first(2);\n>>>>>>> other one"),
            format!("<<<<<<< HEAD\n{whole}=======\n{}>>>>>>> other\n", function("broken2", "")),
            format!("<<<<<<< HEAD\n{head}\n||||||| base\n{head}\n=======\n{head}\n>>>>>>> other\n{rest}"),
        ];
        if shape.contains('{') {
            faults.push(function("broken", "if (a) {"));
            faults.push(format!("{}\n", &whole[..=whole.find('{').unwrap()]));
            faults.push(function("broken", "first(1, ") + &function("broken2", "while (a) {"));
        }
        assert_eq!(expected.len(), 2, "{extension}");
        for fault in faults {
            let graph = graph_with(&fault);
            assert_eq!(calls(&graph), expected, "{extension}:\n{fault}");
            assert!(graph.files().all(|file| file.coverage() == Coverage::Partial), "{extension}:\n{fault}");
        }
    }
}

#[test]
fn any_script_may_be_in_names_and_paths_and_latin_1_in_strings() {
    for [extension, start, end, shape] in SHAPES {
        let function = |name: &str, body: &str| shape.replace("NAME", name).replace("BODY", body);
        let text = [start, &function("größe", "print(\"caf@\");"), &function("名前", "größe(1);"), end].concat();
        let bytes = Vec::from_iter(text.bytes().map(|byte| if byte == b'@' { 0xe9 } else { byte }));
        let graph = Tree([(format!("my café/a b.{extension}"), bytes)].into()).graph();
        let calls = graph.edges().filter(|(_, edge)| edge.relation == Relation::Calls);
        assert_eq!(
            Vec::from_iter(calls.map(|(_, it)| (it.source.name(), it.target.name()))),
            [("名前", "größe")],
            "{extension}"
        );
        assert!(graph.files().all(|file| file.coverage() == Coverage::Whole), "{extension}");
    }
}
