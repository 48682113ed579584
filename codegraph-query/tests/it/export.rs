use codegraph_query::ExportFormat;

use crate::fixture::{Fixture, STORE};

/// The export around `symbol`, with each id replaced by its rank.
fn around(fixture: &Fixture, symbol: &str, depth: usize, format: ExportFormat) -> String {
    let (scope, mut out) = (fixture.project.scope().unwrap(), Vec::new());
    scope.export_around(&symbol.into(), depth, format, &mut out).unwrap();
    let ids = scope.graph().nodes().map(|node| node.id().0).chain(scope.graph().edges().map(|(id, _)| id));
    ids.enumerate()
        .fold(String::from_utf8(out).unwrap(), |text, (rank, id)| text.replace(&id.to_string(), &rank.to_string()))
}

#[test]
fn a_drawing_shows_the_neighbours_and_the_dispatch_that_leads_to_them() {
    let fixture = Fixture::new(STORE);
    assert_eq!(
        around(&fixture, "Disk.put", 1, ExportFormat::Dot),
        r#"digraph code {
  rankdir=LR;
  node [shape=box];
  n5 [label="Disk.put(String)\nsrc/main/java/app/Disk.java:6", style=rounded];
  n6 [label="Disk.flush\nsrc/main/java/app/Disk.java:7", style=rounded];
  n9 [label="Sink.put(String)\nsrc/main/java/app/Sink.java:3", style=rounded];
  n13 [label="Store.save(String)\nsrc/main/java/app/Store.java:6", style=rounded];
  n15 [label="Store.direct(Disk)\nsrc/main/java/app/Store.java:11", style=rounded];
  n5 -> n6;
  n5 -> n9 [label=overrides];
  n13 -> n9;
  n15 -> n5;
}
"#
    );
    assert_eq!(
        around(&fixture, "written", 1, ExportFormat::Mermaid),
        r#"flowchart LR
  n2["Disk.written<br>src/main/java/app/Disk.java#58;3"]
  n6("Disk.flush<br>src/main/java/app/Disk.java#58;7")
  n6 -->|references| n2
"#
    );
    let nodes = |depth| around(&fixture, "written", depth, ExportFormat::GraphMl).matches("<node ").count();
    assert_eq!([1, 2].map(nodes), [2, 4]);
}

#[cfg(unix)]
#[test]
fn names_stay_text_in_every_format() {
    let fixture = Fixture::new("");
    fixture.write("<b>\"]&`\x1b.py", "def odd(text='<&>'): pass");
    let text = |format| around(&fixture, "odd", 1, format);
    assert!(text(ExportFormat::Dot).contains(r#"\n<b>&#34;]&#38;`\\u{1b}.py:1", style=rounded];"#));
    assert!(text(ExportFormat::Mermaid).contains("<br>#60;b#62;#34;#93;#38;#96;#92;u#123;1b#125;.py#58;1\")"));
    assert!(text(ExportFormat::GraphMl).contains(r#"<data key="path">&#60;b&#62;"]&#38;`\u{1b}.py</data>"#));
}
