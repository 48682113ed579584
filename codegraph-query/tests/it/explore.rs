use codegraph_query::{Error, Explore};

use crate::fixture::{Fixture, STORE};

#[test]
fn symbols_come_with_their_source_neighbours_and_paths() {
    Fixture::new(STORE).check(
        Explore::of(["save(String)", "flush", "put"]),
        r#"
Method Store.save(String)  src/main/java/app/Store.java:6-9  [_default]
Saves one text.
6     public void save(String text) {
7         sink.put(text);
8         sink.put("end");
9     }
Used by:
  src/main/java/app/Store.java:10 Store.save: public void save(List<String> texts, int... flags) { save("many"); }
Uses:
  7 Sink.put  src/main/java/app/Sink.java:3  [1 more site]
  7 Disk.put  src/main/java/app/Disk.java:6  [via Sink.put]  [1 more site]
  7 FakeSink.put  src/test/java/app/FakeSink.java:3  [via Sink.put]  [1 more site]

Method Disk.flush  src/main/java/app/Disk.java:7-7
7     void flush() { written = 1; }
Used by:
  src/main/java/app/Disk.java:6 Disk.put: public void put(String text) { flush(); }
  src/test/java/app/FakeSink.java:3 FakeSink.put: public void put(String text) { new Disk().flush(); }

Path Store.save -> Disk.flush
  Store.save  src/main/java/app/Store.java:7  sink.put(text);
  Disk.put via Sink.put  src/main/java/app/Disk.java:6  public void put(String text) { flush(); }
  Disk.flush  src/main/java/app/Disk.java:7

`put` matches 3 symbols; ask again with one of these  [_default]
  Disk.put  Method src/main/java/app/Disk.java:6
  Sink.put  Method src/main/java/app/Sink.java:3
  FakeSink.put  Method src/test/java/app/FakeSink.java:3"#,
    );
}

#[test]
fn a_file_is_outlined() {
    Fixture::new(STORE).check(Explore::of(["Store.java"]), r#"
File src/main/java/app/Store.java, 12 lines  [_default]
Outline:
  3-12 public class Store
    4 Sink sink
    6-9 public void save(String text)
    10 public void save(List<String> texts, int... flags)
    11 void direct(Disk disk)
Used by:
  src/test/java/app/StoreTest.java:4: void savesMany(Store store, List<String> texts) { store.save(texts, 1); }  [parameters]
Uses:
  4 src/main/java/app/Disk.java
  4 src/main/java/app/Sink.java  [references]"#);
}

#[test]
fn a_project_or_folder_is_mapped() {
    let fixture = Fixture::new(&format!("{STORE}=== tools/run.py\ndef main(): pass\n"));
    fixture.write("tools/blob.py", [0u8; 64]);
    fixture.check(
        Explore::default(),
        r#"
project: 6 files (5 java, 1 python); 0 unresolved calls  [_default]
Entry points: tools/run.py:1
Folders, with files and key symbols:
  src/main/java/app/ 3: Sink, Disk, Store
  tools/ 1: main
Tests: 2 files, mostly in src/test/java/app/
Gaps: tools/blob.py skipped (`cgraph info` says why)"#,
    );
    let folder = fixture.ask(Explore::of(["src/main"])).about.map.unwrap();
    assert_eq!((folder.name.as_str(), folder.folders[0].files, folder.test_files), ("src/main/", 3, 0));
    assert!(Fixture::new("").ask(Explore::default()).to_string().starts_with("project: 0 files;"));
}

#[test]
fn every_budget_is_kept_and_a_cut_is_stated() {
    let fixture = Fixture::new("");
    let body = String::from_iter((0..400).map(|n| format!("    value_{n} = {n}\n")));
    let methods = String::from_iter((0..300).map(|n| format!("    def method_{n}(self): long()\n")));
    fixture.write("big.py", format!("def long():\n{body}class Wide:\n{methods}"));
    for n in 0..60 {
        fixture.write(&format!("part_{n}/code.py"), format!("class SomethingWithALongName{n}:\n    pass\n"));
    }
    let scope = fixture.project.scope().unwrap();
    for symbols in [&["long"][..], &["Wide"], &["big.py"], &["long", "Wide", "big.py", "code.py", "lnog"], &[]] {
        for budget in [None, Some(500), Some(1_500), Some(5_000)] {
            let answer = scope.query(&Explore { budget, ..Explore::of(symbols.iter().copied()) }).unwrap();
            let (text, most) = (answer.to_string(), budget.unwrap_or(if symbols.is_empty() { 2_000 } else { 8_000 }));
            assert!(text.len() <= most && serde_json::to_vec(&answer).unwrap().len() < 16_000, "{symbols:?} {text}");
            assert!(symbols.is_empty() || answer.truncated && text.contains("Cut to fit"));
        }
    }
    let whole = scope.query(&Explore { budget: Some(usize::MAX), ..Explore::of(["long"]) }).unwrap();
    assert_eq!((whole.result[0].source.len(), whole.result[0].callers.len(), whole.truncated), (401, 300, false));
}

#[test]
fn a_bad_request_is_refused() {
    let fixture = Fixture::new(STORE);
    assert!(matches!(fixture.refusal(Explore::of(["put"])), Error::NoMatch(_)));
    fixture.check(Explore::of(["flush"; 11]), "`symbols` takes at most 10");
    fixture.check(Explore { budget: Some(0), ..Explore::default() }, "`budget` must be at least 500");
}
