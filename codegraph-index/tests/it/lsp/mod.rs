//! The language-server pass.

mod answers;
mod failures;
mod fake;

use codegraph_core::{Direction, Relation};
use codegraph_index::{IndexOptions, IndexReport, ServerReport, View};

use crate::scratch::Scratch;

/// `save` is unresolved, `load` and `eject` are inferred, and `Disk` is exact.
const APP: &str = "from disk import Disk
def main(store):
    print('é😀', store.save())
    store.load()
    store.eject()
    Disk()
";
const DISK: &str = "class Disk:\n    def save(self): pass\n    def eject(self): pass\n";
const CLOUD: &str = "class Cloud:\n    def save(self): pass\n    def load(self): pass\n";
const UNAIDED: &str = "4 Cloud.load inferred, 5 Disk.eject inferred, 6 Disk exact, 3 save?";

fn shop() -> Scratch {
    let project = Scratch::with(&[]).beside("a shop #1 é%41", &[]);
    for (path, text) in [("app.py", APP), ("disk.py", DISK), ("cloud é.py", CLOUD), ("../library.py", "")] {
        project.write(path, text);
    }
    project
}

fn lsp() -> IndexOptions {
    IndexOptions { lsp: true, ..IndexOptions::default() }
}

fn server(report: &IndexReport) -> &ServerReport {
    &report.lsp.as_ref().unwrap().servers[0]
}

/// Every call, once the graph is seen to tell the same from each side.
fn calls(view: &View) -> String {
    let graph = view.graph();
    let mut edges = Vec::from_iter(graph.edges().map(|(_, edge)| edge));
    let mut incoming = Vec::from_iter(graph.nodes().flat_map(|node| node.edges_unordered(Direction::Incoming)));
    incoming.sort();
    edges.sort();
    assert_eq!((&incoming, graph.edge_count()), (&edges, edges.len()));
    let open = Vec::from_iter(graph.files().flat_map(|file| file.unresolved_calls()));
    assert_eq!(graph.unresolved_calls_named("save").len(), open.iter().filter(|call| call.name == "save").count());

    edges.retain(|edge| edge.relation == Relation::Calls);
    edges.sort_by_key(|edge| (edge.source, edge.line));
    let edges = edges.iter().map(|edge| {
        let parts = Vec::from_iter(edge.target.qualified_name().split('.'));
        let name = parts[usize::from(parts.len() > 1)..].join(".");
        format!("{} {name} {}", edge.line, edge.resolution)
    });
    Vec::from_iter(edges.chain(open.iter().map(|call| format!("{} {}?", call.line, call.name)))).join(", ")
}

#[test]
#[ignore = "needs pyright-langserver on the PATH; .ci/run installs it"]
fn real_pyright_follows_types_that_the_linker_does_not() {
    let project = shop();
    let app = "import sched
from disk import Disk
def open_one(kind): return kind()
def same(value): return value
def main():
    print('é😀', open_one(Disk).save())
    same(sched.scheduler()).enterabs(0, 0, print)
class Clock:
    def enterabs(self, time, priority, action): pass
";
    project.write("app.py", app);
    let exact = "6 open_one exact, 6 Disk exact, 7 same exact";
    let without_exact =
        |view: &View| calls(view).split(", ").filter(|call| !exact.contains(call)).collect::<Vec<_>>().join(", ");
    assert_eq!(without_exact(&project.view()), "7 Clock.enterabs inferred, 6 save?");
    let report = project.index_with(lsp());
    assert_eq!(server(&report).note, None);
    assert_eq!(without_exact(&project.view()), "6 Disk.save lsp");
}
