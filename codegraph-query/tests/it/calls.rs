use codegraph_query::{Callees, Callers, Dependencies, Direction, FileNeighbors, Neighbors};

use crate::fixture::{Fixture, STORE};

/// A call that could be to either of two methods.
const SHAPES: &str = "
=== shapes.py
class Circle:
    def measure_area(self): pass
class Square:
    def measure_area(self): pass
def total(shape):
    return shape.measure_area()
";

#[test]
fn callers_include_those_of_overridden_methods() {
    Fixture::new(STORE).check(
        Callers::of("Disk.put"),
        r#"
Disk.put(String)  src/main/java/app/Disk.java:6  [_default]
3 calls from 2 callers in 1 file; none unresolved
src/main/java/app/Store.java
  11 Store.direct: void direct(Disk disk) { disk.put("x"); }
src/main/java/app/Store.java  via Sink.put
  7 Store.save: sink.put(text);
  8 sink.put("end");"#,
    );
}

#[test]
fn other_overloads_are_counted_apart() {
    Fixture::new(STORE).check(
        Callers::of("save(String)"),
        r#"
Store.save(String)  src/main/java/app/Store.java:6  [_default]
1 call from 1 caller in 1 file; none unresolved
src/main/java/app/Store.java
  10 Store.save: public void save(List<String> texts, int... flags) { save("many"); }
Not shown: 1 call to 1 other overload"#,
    );
}

#[test]
fn the_callers_of_a_class_are_those_of_its_constructors() {
    let callers = Fixture::new(STORE).ask(Callers::of("Disk")).result;
    let rows = Vec::from_iter(callers.iter().map(|row| (row.symbol.short_name(), row.sites[0].line)));
    assert_eq!(rows, [("Store", 4), ("FakeSink.put", 3)]);
}

#[test]
fn callees_include_the_overrides_that_may_run() {
    Fixture::new(STORE).check(
        Callees::of("save(String)"),
        r#"
Store.save(String)  src/main/java/app/Store.java:6  [_default]
2 calls to 3 callees in 3 files; none unresolved
Sink.put(String)  src/main/java/app/Sink.java:3
  7 sink.put(text);
  8 sink.put("end");
Disk.put(String)  src/main/java/app/Disk.java:6  via Sink.put
FakeSink.put(String)  src/test/java/app/FakeSink.java:3  via Sink.put"#,
    );
}

#[test]
fn an_empty_answer_states_what_it_could_not_see() {
    let fixture = Fixture::new(SHAPES);
    fixture.write("blob.py", [0u8; 64]);
    fixture.check(
        Callers::of("Circle.measure_area"),
        "
Circle.measure_area  shapes.py:2  [_default]
No calls found; 1 unresolved
Unresolved calls of this name, which may be to it:
  shapes.py:6 return shape.measure_area()
Gaps: blob.py skipped (`cgraph info` says why)",
    );
    assert_eq!(fixture.ask(Callees::of("total")).about.unresolved[0].name, "measure_area");
    assert!(fixture.refusal(Callers::of("blob.py")).to_string().contains("blob.py was skipped: "));
}

#[test]
fn an_inferred_call_is_marked() {
    let fixture = Fixture::new(
        "
=== shapes.py
class Circle:
    def measure_area(self): pass
def total(shape):
    return shape.measure_area()
",
    );
    let callers = fixture.ask(Callers::of("measure_area"));
    assert!(callers.result[0].sites[0].inferred);
    assert!(callers.to_string().contains("4 total: return shape.measure_area()  [inferred]"));
}

#[test]
fn neighbors_follow_the_relations_that_are_asked_for() {
    let fixture = Fixture::new(STORE);
    let relation = "overrides,CALLS".parse().ok();
    fixture.check(
        Neighbors { relation, direction: Some(Direction::Both), ..Neighbors::of("Disk.put") },
        r#"
Disk.put(String)  src/main/java/app/Disk.java:6  [_default]
3 neighbors
<- CALLS Store.direct(Disk)  src/main/java/app/Store.java:11
  11 void direct(Disk disk) { disk.put("x"); }
-> CALLS Disk.flush  src/main/java/app/Disk.java:7
  6 public void put(String text) { flush(); }
-> OVERRIDES Sink.put(String)  src/main/java/app/Sink.java:3
  6 public void put(String text) { flush(); }"#,
    );
}

#[test]
fn files_are_tied_by_the_edges_of_their_symbols() {
    let fixture = Fixture::new(
        "
=== tax.py
def rate(): pass
=== bill.py
from tax import rate
def total():
    rate()
    rate()
=== main.py
import bill
",
    );
    fixture.check(
        FileNeighbors::of("bill.py"),
        "
bill.py  [_default]
Edges with 2 files (in: from that file; out: to it)
tax.py  0 in, 3 out: 2 CALLS, 1 IMPORTS
main.py  1 in, 0 out: 1 IMPORTS",
    );
    fixture.check(
        Dependencies::of("bill.py"),
        "
bill.py  [_default]
2 neighbors
-> DEFINES total  bill.py:2
-> IMPORTS tax.py
  1 from tax import rate",
    );
}

#[test]
fn unresolved_calls_count_only_in_a_language_that_could_make_them() {
    let fixture = Fixture::new(SHAPES);
    fixture.write("area.c", "int measure_area(void) { return 1; }");
    let unresolved = |symbol| fixture.ask(Callers::of(symbol)).about.unresolved_total;
    assert_eq!((unresolved("Circle.measure_area"), unresolved("area.c::measure_area")), (1, 0));
}

#[test]
fn a_test_body_goes_by_its_suite() {
    let fixture = Fixture::new("=== sum_test.cc\nint sum();\nTEST(Sums, Empty) { sum(); }\nvoid helper() { sum(); }\n");
    let callers = fixture.ask(Callers::of("sum")).result;
    assert_eq!(Vec::from_iter(callers.iter().map(|row| row.symbol.short_name())), ["Sums::Empty", "helper"]);
}

#[test]
fn callers_in_deep_folders_are_written_densely() {
    let (fixture, folder) = (Fixture::new(""), "modules/storage/src/main/java/org/example/products/storage/engine");
    fixture.write(&format!("{folder}/Pool.java"), "class Pool { static int take(int count) { return count; } }");
    for name in ["Compactor", "Flusher", "Reader", "Writer"] {
        let body = "final int numberOfBuffersThatWereTakenFromTheSharedPool = Pool.take(4);";
        fixture.write(
            &format!("{folder}/{name}.java"),
            format!("class {name} {{ void reserveBuffers() {{\n{body}\n}} }}"),
        );
    }
    let site = "  2 reserveBuffers: final int numberOfBuffersThatWereTakenFromTheSharedPool = Pool.take(4);";
    fixture.check(
        Callers::of("take"),
        &format!(
            "
Pool.take(int)  {folder}/Pool.java:1  [_default]
4 calls from 4 callers in 4 files; none unresolved
In {folder}/
 Compactor.java\n{site}\n Flusher.java\n{site}\n Reader.java\n{site}\n Writer.java\n{site}"
        ),
    );
}

#[test]
fn an_override_of_a_library_method_says_that_calls_may_be_missing() {
    let fixture = Fixture::new(
        "
=== Jobs.java
interface Own { void step(); }
class Job extends outside.Task implements Own {
    @Override public void perform() {}
    @Override public void step() {}
}
class Late extends Job { public void perform() {} }
=== view.cc
struct View : outside::Widget { void paint() override {} void own() {} };
=== tag.rs
struct Tag;
impl outside::Show for Tag { fn show(&self) {} }
impl Tag { fn plain(&self) {} }
",
    );
    let has_notice = |name: &&str| fixture.ask(Callers::of(*name)).to_string().contains("through the library method");
    let asked = ["Job.perform", "Job.step", "Late.perform", "paint", "own", "show", "plain"];
    assert_eq!(Vec::from_iter(asked.into_iter().filter(has_notice)), ["Job.perform", "Late.perform", "paint", "show"]);
}
