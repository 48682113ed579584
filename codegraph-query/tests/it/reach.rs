use codegraph_query::{Direction, Impact, Paths};

use crate::fixture::{Fixture, STORE};

fn impacted(fixture: &Fixture, impact: Impact) -> String {
    let rows = fixture.ask(impact).result;
    Vec::from_iter(rows.iter().map(|row| format!("{} {}", row.depth, row.symbol.short_name()))).join(", ")
}

#[test]
fn impact_crosses_dispatch_nearest_first() {
    Fixture::new(STORE).check(
        Impact::of("Disk.flush"),
        "
Disk.flush  src/main/java/app/Disk.java:7  [_default]
Depended on by 5 symbols in 3 files: 2 at depth 1, 2 at depth 2, 1 at depth 3, 1 in tests
Depth 1
src/main/java/app/Disk.java
  6 Disk.put: calls Disk.flush
src/test/java/app/FakeSink.java
  3 FakeSink.put: calls Disk.flush
Depth 2
src/main/java/app/Store.java
  6 Store.save: calls Disk.put via Sink.put
  11 Store.direct: calls Disk.put
Depth 3
src/main/java/app/Store.java
  10 Store.save: calls Store.save",
    );
}

#[test]
fn impact_works_for_fields_types_and_both_directions() {
    let fixture = Fixture::new(STORE);
    let near = |symbol| Impact { depth: Some(1), ..Impact::of(symbol) };
    assert_eq!(impacted(&fixture, near("written")), "1 Disk.flush");
    assert_eq!(impacted(&fixture, near("Sink.put")), "1 Disk.put, 1 Store.save, 1 FakeSink.put");
    assert_eq!(impacted(&fixture, near("Store")), "1 StoreTest.savesMany");
    assert_eq!(impacted(&fixture, near("Store.java")), "1 StoreTest.savesMany");
    let outward = Impact { direction: Some(Direction::Out), ..near("save(String)") };
    assert_eq!(impacted(&fixture, outward), "1 Disk.put, 1 Sink.put, 1 Store.sink");
}

#[test]
fn a_path_crosses_dispatch_and_leaves_tests_out() {
    let fixture = Fixture::new(STORE);
    let paths = Paths::between("Store.java:10", "flush");
    fixture.check(
        paths.clone(),
        r#"
Store.save -> Disk.flush: 1 path (tests left out)  [_default]
Path 1, 3 steps
  Store.save  src/main/java/app/Store.java:10  public void save(List<String> texts, int... flags) { save("many"); }
  Store.save  src/main/java/app/Store.java:7  sink.put(text);
  Disk.put via Sink.put  src/main/java/app/Disk.java:6  public void put(String text) { flush(); }
  Disk.flush  src/main/java/app/Disk.java:7"#,
    );
    let both = fixture.ask(Paths { include_tests: Some(true), ..paths.clone() }).to_string();
    assert!(both.contains("Path 2, 3 steps\n  Store.save > Store.save\n  FakeSink.put via Sink.put  "), "{both}");
    let first = fixture.ask(Paths { include_tests: Some(true), max_paths: Some(1), ..paths.clone() });
    assert_eq!((first.result.len(), first.truncated, first.next_offset), (1, true, Some(1)));
    let rest = fixture.ask(Paths { include_tests: Some(true), offset: Some(1), ..paths });
    assert_eq!((rest.result[0].path[2].symbol.short_name(), rest.truncated), ("FakeSink.put", false));
}

#[test]
fn a_path_may_start_with_dispatch() {
    let fixture = Fixture::new(STORE);
    let lines = |dest| {
        let found = fixture.ask(Paths::between("Sink.put", dest));
        Vec::from_iter(found.result[0].path.iter().map(|hop| hop.call_line))
    };
    assert_eq!(lines("written"), [Some(3), Some(6), Some(7), None]);
    assert_eq!(lines("Disk.put"), [Some(3), None]);
    assert_eq!(fixture.ask(Paths::between("flush", "Sink.put")).total, 0);
}

#[test]
fn a_function_passed_as_a_value_is_a_step() {
    let fixture = Fixture::new(
        "
=== jobs.py
def work(): pass
def job(): work()
def start(pool): pool(job)
",
    );
    assert_eq!(impacted(&fixture, Impact::of("work")), "1 job, 2 start");
    assert_eq!(fixture.ask(Paths::between("start", "work")).result[0].path.len(), 3);
    assert_eq!(
        fixture.ask(codegraph_query::Callers::of("job")).notices,
        ["Not shown: other incoming edges (1 REFERENCES)"]
    );
}

#[test]
fn the_text_of_many_paths_is_brief_unless_they_are_asked_for() {
    let fixture = Fixture::new("");
    let middles = (0..8).map(|n| format!("def middle_{n}(): end('{}')\n", "x".repeat(90)));
    let calls = String::from_iter((0..8).map(|n| format!("    middle_{n}()\n")));
    fixture.write("fan.py", format!("def end(text): pass\n{}def start():\n{calls}", String::from_iter(middles)));
    let brief = fixture.ask(Paths::between("start", "end"));
    let text = brief.to_string();
    assert!(text.len() <= 1200 && text.ends_with("Rows 1-5 of 8; offset 5 gives the next\n"), "{text}");
    assert_eq!(brief.result.len(), 8);
    assert!(
        fixture.ask(Paths { max_paths: Some(10), ..Paths::between("start", "end") }).to_string().contains("Path 8,")
    );
}

#[test]
fn a_call_that_the_language_makes_by_itself_is_owned_up_to() {
    let fixture = Fixture::new(
        "
=== lock.cc
void release() {}
struct Lock { ~Lock() { release(); } };
void work(Lock* lock) { delete lock; }
",
    );
    let notice = ["May be missing: calls of Lock::~Lock that the language makes by itself"];
    assert_eq!(fixture.ask(Impact::of("release")).notices, notice);
    assert_eq!(fixture.ask(codegraph_query::Callers::of("~Lock")).notices, notice);
}
