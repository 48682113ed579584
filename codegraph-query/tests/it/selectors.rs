use codegraph_query::{Callers, Error, Selector};

use crate::fixture::{Fixture, STORE};

const NATIVE: &str = "
=== db/table.cc
namespace db {
struct Slice {};
struct Table {
  Table(int size) {}
  int Get(const Slice& key, int n) { return 0; }
  int Get(Slice* key) { return 0; }
  int Size() { return 0; }
  int Size() const { return 1; }
  int operator()(int n) { return n; }
};
int Open() { return 0; }
}
int Open() { return 1; }
=== a/util.c
static int helper(void) { return 0; }
=== b/util.c
static int helper(void) { return 1; }
=== pkg/[...slug].py
def load(key):
    return key
class Page:
    def __init__(self): pass
    def load(self): pass
";

/// Asserts where each selector's matches are defined.
#[track_caller]
fn check(files: &str, cases: &[(&str, &str)]) {
    let fixture = Fixture::new(files);
    let scope = fixture.project.scope().unwrap();
    for &(selector, expected) in cases {
        let nodes = scope.matches(&selector.into()).unwrap_or_default();
        let places = nodes.iter().map(|node| format!("{}:{}", node.file().node().unwrap().name(), node.name_line()));
        assert_eq!(Vec::from_iter(places).join(" "), expected, "{selector}");
    }
}

#[test]
fn names_may_be_qualified_in_any_spelling() {
    check(
        NATIVE,
        &[
            ("Table", "table.cc:3"),
            ("Table::Table", "table.cc:4"),
            ("db::Table::Get", "table.cc:5 table.cc:6"),
            ("Table<int>.Get", "table.cc:5 table.cc:6"),
            ("able::Get", ""),
            ("Open", "table.cc:11 table.cc:13"),
            ("db::Open", "table.cc:11"),
            ("::Open", "table.cc:13"),
            ("table.Table.operator()", "table.cc:9"),
            ("Table::operator()", "table.cc:9"),
            ("Page#load", "[...slug].py:5"),
        ],
    );
}

#[test]
fn parameters_are_matched_leniently() {
    check(
        NATIVE,
        &[
            ("Get(const Slice&, int)", "table.cc:5"),
            ("Get(db::Slice,int)", "table.cc:5"),
            ("Get(const Slice &key, int n)", "table.cc:5"),
            ("Get(Slice *)", "table.cc:6"),
            ("Get(Slice)", "table.cc:6"),
            ("Get(int)", ""),
            ("Get()", "table.cc:5 table.cc:6"),
            ("Table(int)", "table.cc:4"),
            ("operator()(int)", "table.cc:9"),
        ],
    );
    check(
        STORE,
        &[
            ("Store.save(java.lang.String)", "Store.java:6"),
            ("save(List, int[])", "Store.java:10"),
            ("save(List<String>, int...)", "Store.java:10"),
            ("Disk()", "Disk.java:4"),
        ],
    );
}

#[test]
fn paths_select_files_and_what_is_in_them() {
    check(
        NATIVE,
        &[
            ("./a/util.c", "util.c:1"),
            ("util.c", "util.c:1 util.c:1"),
            ("b/util.c::helper", "util.c:1"),
            ("table.cc::Table::Get(Slice*)", "table.cc:6"),
            ("db/table.cc:8", "table.cc:8"),
            ("pkg/[...slug].py:2", "[...slug].py:1"),
            ("db/table.cc:999", ""),
            ("a/util.c::Open", ""),
        ],
    );
}

#[test]
fn every_candidate_has_a_selector_that_works() {
    let fixture = Fixture::new(&format!("{NATIVE}{STORE}"));
    let scope = fixture.project.scope().unwrap();
    let mut checked = 0;
    for node in scope.graph().nodes() {
        assert_eq!(scope.resolve(&node.id().0.into()).unwrap(), node);
        let Err(Error::NoMatch(no_match)) = scope.resolve(&node.name().into()) else { continue };
        for candidate in no_match.candidates {
            assert_eq!(scope.resolve(&Selector::from(candidate.selector)).unwrap().id().0, candidate.symbol.id);
            checked += 1;
        }
    }
    assert!(checked > 20);
}

#[test]
fn overloads_are_offered_and_never_merged() {
    Fixture::new(STORE).check(
        Callers::of("save"),
        "
`save` matches 2 symbols; ask again with one of these  [_default]
  Store.save(String)  Method src/main/java/app/Store.java:6
  Store.save(List, int...)  Method src/main/java/app/Store.java:10",
    );
}

#[test]
fn a_miss_suggests_near_names() {
    let fixture = Fixture::new(STORE);
    fixture.write("app/bill.py", "bill = 1");
    for (typo, nearest) in [
        ("app.bill", "app/bill.py"),
        ("flsuh", "Disk.flush"),
        ("Store.flush", "Disk.flush"),
        ("FakeSink.putt", "FakeSink.put"),
        ("fakes", "FakeSink"),
        ("app/Stor.java", "src/main/java/app/Store.java"),
    ] {
        let Error::NoMatch(no_match) = fixture.refusal(Callers::of(typo)) else { panic!("{typo}") };
        assert_eq!((no_match.candidates.len(), no_match.suggestions[0].as_str()), (0, nearest), "{typo}");
    }
}

#[test]
fn odd_selectors_are_refused_or_missed_without_a_panic() {
    let fixture = Fixture::new(NATIVE);
    for (selector, cause) in [(" ", "is empty"), (&"é".repeat(1025), "over 1024"), ("a/../b.c", "`..` segment")] {
        assert!(matches!(fixture.refusal(Callers::of(selector)), Error::Invalid(message) if message.contains(cause)));
    }
    for selector in ["(", ")", "()", "::", ":1", "./", "é.é(é", "<>", "99999999999999999999999", "7", "a/util.c::"] {
        assert!(matches!(fixture.refusal(Callers::of(selector)), Error::NoMatch(_)), "{selector}");
    }
}

#[test]
fn a_random_selector_gives_a_node_or_an_error_whose_candidates_work() {
    let fixture = Fixture::new(&format!("{NATIVE}{STORE}"));
    let scope = fixture.project.scope().unwrap();
    let mut pieces =
        vec![".", "::", ":", "(", ")", ", ", "<", ">", "/", "\\", "...", "*", " ", "é", "\0", "6", "int", "List"];
    pieces.extend(scope.graph().nodes().flat_map(|node| [node.name(), node.path()]).step_by(3));
    let mut found = 0;
    for seed in 0..10 * std::env::var("CGRAPH_TEST_STEPS").map_or(120, |steps| steps.parse::<u64>().unwrap()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let text = String::from_iter((0..random.usize(1..7)).map(|_| pieces[random.usize(..pieces.len())]));
        match scope.resolve(&text.as_str().into()) {
            Ok(_) => found += 1,
            Err(Error::NoMatch(no_match)) => no_match.candidates.into_iter().for_each(|candidate| {
                assert_eq!(scope.resolve(&candidate.selector.into()).unwrap().id().0, candidate.symbol.id, "{text}");
            }),
            Err(error) => assert!(matches!(error, Error::Invalid(_)), "{text}: {error}"),
        }
    }
    assert!(found > 20);
}
