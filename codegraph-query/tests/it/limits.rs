use codegraph_query::{
    Callers, Control, Error, FileNeighbors, Impact, IndexError, IndexOptions, MAX_DEPTH, MAX_LIMIT, Paths, Project,
    Scope, Search, write_json,
};

use crate::fixture::{Fixture, STORE};

const _: fn() = || {
    fn shared<T: Send + Sync>() {}
    shared::<(Project, Scope, Error)>();
};

#[test]
fn a_hub_keeps_to_the_budgets_and_pages_through_every_caller() {
    let fixture = Fixture::new("");
    let call = format!("    hub('{}')\n", "x".repeat(90));
    let callers = (0..700).map(|n| format!("def caller_{n}():\n{}", call.repeat(4)));
    fixture.write("hub.py", format!("def hub(text): pass\n{}", String::from_iter(callers)));
    let scope = fixture.project.scope().unwrap();

    let (mut request, mut names) = (Callers { offset: Some(0), ..Callers::of("hub") }, Vec::new());
    while request.offset.is_some() {
        let page = scope.query(&request).unwrap();
        assert!(page.to_string().len() < 8000 && serde_json::to_vec(&page).unwrap().len() < 16000);
        assert_eq!((page.total, page.about.calls, page.truncated), (700, 2800, page.next_offset.is_some()));
        request.offset = page.next_offset;
        names.extend(page.result.into_iter().map(|row| row.symbol.name));
    }
    assert_eq!(names, Vec::from_iter((0..700).map(|n| format!("caller_{n}"))));

    let page = |limit, offset| scope.query(&Callers { limit: Some(limit), offset: Some(offset), ..Callers::of("hub") });
    assert_eq!(page(usize::MAX, 0).unwrap().result.len(), MAX_LIMIT);
    assert!(page(5, usize::MAX).unwrap().to_string().contains("is past all 700 rows"));
    assert_eq!(page(0, 0).unwrap_err().to_string(), "`limit` must be at least 1");
}

#[test]
fn depth_is_capped() {
    let fixture = Fixture::new("");
    fixture.write("chain.py", String::from_iter((0..20).map(|n| format!("def f{n}(): f{}()\n", (n + 1) % 20))));
    assert_eq!(fixture.ask(Impact { depth: Some(usize::MAX), ..Impact::of("f0") }).total, MAX_DEPTH);
    assert_eq!(fixture.ask(Paths::between("f0", "f19")).result[0].path.len(), 20);
}

#[test]
fn source_text_stays_text() {
    let fixture = Fixture::new("");
    let long = format!("def wide(): x = '{}'; target()", "é".repeat(5000));
    fixture.write("a.py", format!("def target(): pass\r\ndef loud(): target() # \x1b[2J\u{9b}\u{202e}\r\n{long}"));
    let callers = fixture.ask(Callers::of("target"));
    assert!(callers.to_string().contains("target() # \\u{1b}[2J\\u{9b}\\u{202e}\n"));
    let wide = &callers.result[1].sites[0].text;
    assert!(wide.starts_with('…') && wide.ends_with("target()") && wide.len() < 130, "{wide}");

    let mut json = Vec::new();
    write_json(&mut json, &callers).unwrap();
    assert!(str::from_utf8(&json).unwrap().contains(r"\u001b[2J\u009b\u202e"));
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&json).unwrap(), serde_json::to_value(&callers).unwrap());
}

#[test]
fn an_updated_graph_answers_as_a_rebuilt_one() {
    let fixture = Fixture::new(STORE);
    let answers = || {
        [
            fixture.ask(Callers::of("Disk.put")).to_string(),
            fixture.ask(Impact::of("flush")).to_string(),
            fixture.ask(Paths::between("savesMany", "flush")).to_string(),
            fixture.ask(FileNeighbors::of("Sink.java")).to_string(),
            fixture.ask(Search::new("put")).to_string(),
        ]
    };
    let before = answers();
    let cache = "package app;\nclass Cache implements Sink { Disk d; public void put(String t) { d.put(t); } }";
    fixture.write("src/main/java/app/Cache.java", cache);
    let updated = answers();
    assert!(before.iter().zip(&updated).all(|(before, updated)| before != updated));
    fixture.project.index(&IndexOptions { full: true, ..IndexOptions::default() }).unwrap();
    assert_eq!(updated, answers());
}

#[test]
fn a_cancelled_query_fails_and_the_project_lives_on() {
    let (fixture, control) = (Fixture::new(STORE), Control::default());
    control.cancel();
    let outcome = fixture.project.with_control(&control).query(&Callers::of("flush"));
    assert!(matches!(outcome, Err(Error::Index(IndexError::Cancelled(_)))));
    assert_eq!(fixture.ask(Callers::of("flush")).total, 2);
}
