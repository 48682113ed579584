//! The exact nodes and edges of one project in several languages.
#![cfg(all(feature = "lang-cpp", feature = "lang-java", feature = "lang-python"))]

use std::{collections::BTreeSet, fmt::Write};

use codegraph_core::{Label, Relation};

use super::fixture::{Tree, assert_same_lines};

#[test]
fn a_project_of_several_languages_has_exactly_these_nodes_and_edges() {
    let (graph, mut actual) = (Tree::parse(include_str!("schema/project.txt")).graph(), String::new());
    for node in graph.nodes() {
        let (name, language, test) = (
            node.qualified_name(),
            node.file().language(),
            if node.is_test() {
                " test"
            } else if node.is_public() {
                " public"
            } else {
                ""
            },
        );
        let place = format!("{}:{}-{}", node.path(), node.start_line(), node.end_line());
        writeln!(actual, "{} {name} {place} {language}{test} {:?} {:?}", node.label(), node.signature(), node.doc())
            .unwrap();
    }
    for (_, edge) in graph.edges() {
        let (source, target) = (edge.source.qualified_name(), edge.target.qualified_name());
        writeln!(actual, "{source} {} {target} at {}, {}", edge.relation, edge.line, edge.resolution).unwrap();
    }
    assert_same_lines(&actual, include_str!("schema/graph.txt"), "the graph");
    assert_eq!(BTreeSet::from_iter(graph.nodes().map(|node| node.label())).len(), Label::ALL.len());
    assert_eq!(BTreeSet::from_iter(graph.edges().map(|(_, edge)| edge.relation)).len(), Relation::ALL.len());
}
