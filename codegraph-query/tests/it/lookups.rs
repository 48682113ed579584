use codegraph_query::{ExportFormat, FindSymbol, IndexOptions, Info, Search};
use serde_json::{Value, json};

use crate::fixture::{Fixture, STORE};

const CONFIG: &str = "
=== config.py
def parseConfigFile(): pass
def parse_config(): pass
def reparse(): pass
class HTTPServer:
    def parse(self): pass
=== tests/test_config.py
def parse_config(): pass
";

fn found(fixture: &Fixture, search: Search) -> Vec<String> {
    fixture.ask(search).result.into_iter().map(|hit| hit.symbol.qualified_name).collect()
}

#[test]
fn search_matches_words_and_puts_production_code_first() {
    let fixture = Fixture::new(CONFIG);
    assert_eq!(found(&fixture, Search::new("parse config file"))[0], "config.parseConfigFile");
    assert_eq!(found(&fixture, Search::new("parse_config"))[..2], ["config.parse_config", "config.parseConfigFile"]);
    assert_eq!(found(&fixture, Search::new("HTTPServer.parse"))[0], "config.HTTPServer.parse");
    assert_eq!(found(&fixture, Search::new("server")), ["config.HTTPServer"]);
    assert_eq!(found(&fixture, Search::new("?!")), [""; 0]);
    assert_eq!(found(&Fixture::new(STORE), Search::new("disk")), ["app.Disk", "src/main/java/app/Disk.java"]);
    let prefix = Search { prefix: Some("PARSEC".into()), ..Search::default() };
    assert_eq!(found(&fixture, prefix), ["config.parseConfigFile"]);
}

#[test]
fn definitions_are_listed_with_the_given_file_first() {
    let fixture = Fixture::new(STORE);
    let puts = fixture.ask(FindSymbol { file: Some("Fake".into()), ..FindSymbol::named("put") }).result;
    assert_eq!(Vec::from_iter(puts.iter().map(|row| &row.selector)), ["FakeSink.put", "Disk.put", "Sink.put"]);
    let save = fixture.ask(FindSymbol::named("save(String)")).result.remove(0);
    assert_eq!((save.symbol.line, save.end_line, save.doc.as_str()), (6, 9, "Saves one text."));
    assert_eq!(save.snippet.lines().nth(1), Some("        sink.put(text);"));
}

#[test]
fn an_export_has_every_node_and_then_every_edge() {
    let fixture = Fixture::new(STORE);
    let mut out = Vec::new();
    fixture.project.scope().unwrap().export(ExportFormat::Jsonl, &mut out).unwrap();
    let rows = Vec::from_iter(str::from_utf8(&out).unwrap().lines().map(|line| line.parse::<Value>().unwrap()));
    let info = fixture.ask(Info);
    let (nodes, edges) = rows.split_at(info.num_nodes);
    assert!(edges.len() == info.num_edges && edges.iter().all(|edge| edge["relation"].is_string()));

    let flush = nodes.iter().find(|node| node["properties"]["qualified_name"] == "app.Disk.flush").unwrap();
    assert_eq!((&flush["labels"], &flush["properties"]["src_start"]), (&json!(["Method", "Function"]), &json!(7)));
    let call = edges.iter().find(|edge| edge["dest_node"] == flush["id"] && edge["relation"] == "CALLS").unwrap();
    assert_eq!(call["properties"], json!({"pos": 6, "resolution": "exact"}));
}

#[test]
fn indexing_reports_what_changed() {
    let fixture = Fixture::new(CONFIG);
    let first = fixture.project.index(&IndexOptions::default()).unwrap();
    assert_eq!(
        (first.mode, first.files_changed_total, first.graph.languages_detected),
        ("full", 2, vec!["python".into()])
    );
    fixture.write("more.py", "x = 1");
    let second = fixture.project.index(&IndexOptions::default()).unwrap();
    assert_eq!((second.mode, second.files_changed), ("incremental", vec!["more.py".into()]));
}

#[test]
fn search_reads_docs_and_paths_and_forgives_a_typo() {
    let fixture = Fixture::new(&format!(
        "{CONFIG}=== boot.py
def start():
    'Parses the configuration files.'
def form(): pass
def from_disk(): pass
def größe(): pass
=== mail/send.py
def run(): pass
=== jobs/queue.py
def run(): pass
"
    ));
    assert!(found(&fixture, Search::new("parse config file"))[..3].contains(&"boot.start".into()));
    assert_eq!(found(&fixture, Search::new("run mail"))[0], "mail.send.run");
    assert_eq!(found(&fixture, Search::new("httpserver"))[0], "config.HTTPServer");
    assert_eq!(found(&fixture, Search::new("parseconfigfiel"))[0], "config.parseConfigFile");
    assert_eq!(found(&fixture, Search::new("form")), ["boot.form"]);
    assert_eq!(found(&fixture, Search::new("größe")), ["boot.größe"]);
    fixture.check(
        Search::new("strat"),
        "
1 result for `strat`  [_default]
Function start  boot.py:1  Parses the configuration files.
Nothing has `strat`, so near spellings count",
    );
}

#[test]
fn search_puts_the_more_used_of_two_equal_names_first() {
    let calls = "import b\ndef f(): b.load()\ndef g(): b.load()\ndef h(): b.load()\n";
    let fixture = Fixture::new(&format!("=== a.py\ndef load(): pass\n=== b.py\ndef load(): pass\n=== c.py\n{calls}"));
    assert_eq!(found(&fixture, Search::new("load")), ["b.load", "a.load"]);
}

#[test]
fn search_takes_any_text() {
    let fixture = Fixture::new("=== a.py\ndef é_Ü2x(): 'ß. ǅ __ A'\nclass HTTP2Server: pass\n");
    let pieces = ["é", "Ü", "_", "2", "x", "HTTP", "Server", " ", ".", "ß", "ing", "ss", "\u{202e}", "日本"];
    let (scope, mut random) = (fixture.project.scope().unwrap(), fastrand::Rng::with_seed(7));
    let mut hits = 0;
    for _ in 0..300 {
        let query = String::from_iter((0..random.usize(1..40)).map(|_| pieces[random.usize(..pieces.len())]));
        hits += scope.query(&Search::new(format!("{query}x"))).unwrap().total;
    }
    assert!(hits > 0);
}

#[test]
fn an_empty_graph_says_why_it_may_be_so() {
    let info = Fixture::new("=== .gitignore\n/*\n=== main.c\nint main(void) {}\n").ask(Info);
    assert_eq!(info.num_files, 0);
    assert!(info.to_string().contains("an ignore rule"), "{info}");
}

#[test]
fn search_finds_a_word_wherever_it_stands_in_a_long_file() {
    let functions = (0..200).map(|n| {
        let (filler, name) = ("z".repeat(n % 67 + 1), ["x_frame", "XFrame", "xf_rame"][n % 3]);
        format!("def {filler}_{n}(): pass\ndef {filler}_{name}_{n}(): pass\n")
    });
    let fixture = Fixture::new(&format!("=== a.py\n{}", String::from_iter(functions)));
    assert_eq!(fixture.ask(Search::new("xframe")).total, 200);
}
