//! Projects in memory, written as one text in which `=== path` starts each file.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fmt::Write,
    io,
    sync::Mutex,
};

use bytes::Bytes;
use codegraph_core::{Coverage, Graph, Node, Relation, Resolution};
use codegraph_index::{
    Control,
    build::{Built, Changes, FactCache, FactsKey, Snapshot, Sources, Touched, build},
};

#[derive(Clone, Default, PartialEq)]
pub struct Tree(pub BTreeMap<String, Vec<u8>>);

impl Tree {
    pub fn parse(text: &str) -> Self {
        let files = text.split("=== ").skip(1).map(|file| file.split_once('\n').unwrap());
        Self(files.map(|(path, text)| (path.into(), text.into())).collect())
    }

    pub fn text(&self, path: &str) -> &str {
        str::from_utf8(&self.0[path]).unwrap()
    }

    pub fn write(&mut self, path: &str, content: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), content.into());
    }

    pub fn graph(&self) -> Graph {
        Indexer::default().update(self).snapshot.graph
    }
}

impl Sources for Tree {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.0.get(path).filter(|bytes| *bytes != b"unreadable").cloned().ok_or(io::ErrorKind::PermissionDenied.into())
    }
}

#[derive(Default)]
pub struct Cache(pub Mutex<HashMap<FactsKey, Bytes>>);

impl FactCache for Cache {
    fn get(&self, key: &FactsKey) -> Option<Bytes> {
        self.0.lock().unwrap().get(key).cloned()
    }

    fn put(&self, key: FactsKey, facts: &[u8]) -> io::Result<()> {
        self.0.lock().unwrap().insert(key, Bytes::copy_from_slice(facts));
        Ok(())
    }

    fn flush(&self) -> io::Result<()> {
        Ok(())
    }
}

/// Keeps one snapshot up to date with a changing tree.
#[derive(Default)]
pub struct Indexer {
    pub cache: Cache,
    pub snapshot: Option<Snapshot>,
    indexed: Tree,
}

impl Indexer {
    pub fn with_cache(cache: Cache) -> Self {
        Self { cache, ..Self::default() }
    }

    pub fn update(&mut self, tree: &Tree) -> Built {
        let touched = tree.0.iter().filter(|&(path, bytes)| self.indexed.0.get(path) != Some(bytes));
        let changes = Changes {
            touched: touched.map(|(path, bytes)| Touched { path: path.clone(), size: bytes.len() as u64 }).collect(),
            removed: self.indexed.0.keys().filter(|&path| !tree.0.contains_key(path)).cloned().collect(),
        };
        let built = build(self.snapshot.as_ref(), &changes, tree, &self.cache, &Control::default()).unwrap();
        (self.snapshot, self.indexed) = (Some(built.snapshot.clone()), tree.clone());
        built
    }
}

/// Everything that a query can learn of `graph`.
pub fn dump(graph: &Graph) -> String {
    let mut out = format!("{} nodes, {} edges\n", graph.node_count(), graph.edge_count());
    for file in graph.files() {
        writeln!(
            out,
            "{} {} {} {:?} {}",
            file.path(),
            file.language(),
            file.coverage(),
            file.content(),
            file.problem()
        )
        .unwrap();
        file.unresolved_calls().for_each(|call| writeln!(out, "{call:?}").unwrap());
    }
    for node in graph.nodes() {
        let (lines, texts) = ((node.start_line(), node.end_line()), (node.parameters(), node.signature(), node.doc()));
        writeln!(
            out,
            "{} {node:?} {lines:?} {texts:?} {:?}",
            node.id(),
            [node.is_test(), node.is_public(), node.is_decorated(), node.overrides_library()]
        )
        .unwrap();
    }
    graph.edges().for_each(|(id, edge)| writeln!(out, "{id} {edge:?}").unwrap());
    out
}

/// Fails with the lines that differ.
#[track_caller]
pub fn assert_same_lines(actual: &str, expected: &str, context: &str) {
    let only_in = |these: &str, those: &str| {
        let those: BTreeSet<_> = those.lines().collect();
        these.lines().filter(|line| !those.contains(line)).map(|line| format!("\n  {line}")).collect::<String>()
    };
    assert!(
        actual == expected,
        "{context}\nunexpected:{}\nmissing:{}",
        only_in(actual, expected),
        only_in(expected, actual)
    );
}

/// The last two parts of a qualified name; with its parameters, and then its place, as far as it takes to be unique.
fn short_name(graph: &Graph, node: Node<'_>) -> String {
    let names = |node: Node<'_>| {
        let parts: Vec<_> = node.qualified_name().split(['.', ':']).filter(|part| !part.is_empty()).collect();
        let name = parts[parts.len().saturating_sub(2)..].join(".");
        let is_const = node.signature().ends_with(" const");
        let signed = format!("{name}({}){}", node.parameters(), if is_const { "const" } else { "" });
        [name.clone(), signed, format!("{name}@{}", node.path()), format!("{name}@{}", node.name_line())]
    };
    let others: Vec<_> = graph.nodes_named(node.name()).into_iter().filter(|&other| other != node).map(names).collect();
    let unique =
        names(node).into_iter().enumerate().find(|(form, name)| others.iter().all(|other| other[*form] != *name));
    unique.map_or_else(|| format!("{node:?}"), |(_, name)| name)
}

/// What starts a comment in one language or another.
const COMMENTS: [&str; 9] = ["//", "#", " --", " ;", " %", " !", " '", " \"", " (*"];

/// Checks every call of a project against the comments on its lines, so that a false edge fails too.
///
/// `=> A.f; ~B.g; ?h` says that the line calls `A.f` exactly and `B.g` by inference, and has an unresolved call of `h`.
#[track_caller]
pub fn check_calls(project: &str) {
    let tree = Tree::parse(project);
    let (graph, mut actual, mut expected) = (tree.graph(), BTreeSet::new(), BTreeSet::new());
    for file in graph.files().filter(|file| !file.language().is_empty()) {
        assert_eq!(file.coverage(), Coverage::Whole, "{}: {}", file.path(), file.problem());
        actual.extend(file.unresolved_calls().map(|call| format!("{}:{} ?{}\n", file.path(), call.line, call.name)));
        for (line, text) in (1..).zip(tree.text(file.path()).lines()) {
            let targets = COMMENTS
                .iter()
                .find_map(|mark| text.split_once(&format!("{mark} => ")))
                .into_iter()
                .flat_map(|(_, targets)| targets.split("  *)").next().unwrap().split("; "));
            expected.extend(targets.map(|target| format!("{}:{line} {target}\n", file.path())));
        }
    }
    for (_, edge) in graph.edges().filter(|(_, edge)| edge.relation == Relation::Calls) {
        let mark = if edge.resolution == Resolution::Inferred { "~" } else { "" };
        actual.insert(format!("{}:{} {mark}{}\n", edge.source.path(), edge.line, short_name(&graph, edge.target)));
    }
    assert_same_lines(&String::from_iter(actual), &String::from_iter(expected), "calls");
}

/// Checks all edges of one relation, each written as `source -> target`.
#[track_caller]
pub fn check_edges(project: &str, relation: Relation, expected: &[&str]) {
    let graph = Tree::parse(project).graph();
    let name =
        |node: Node<'_>| if node.file().node() == Some(node) { node.path().into() } else { short_name(&graph, node) };
    let edges = graph.edges().filter(|(_, edge)| edge.relation == relation);
    let actual: BTreeSet<_> =
        edges.map(|(_, edge)| format!("{} -> {}\n", name(edge.source), name(edge.target))).collect();
    let expected: BTreeSet<_> = expected.iter().map(|edge| format!("{edge}\n")).collect();
    assert_same_lines(&String::from_iter(actual), &String::from_iter(expected), relation.as_str());
}
