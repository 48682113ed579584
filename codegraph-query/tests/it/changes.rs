//! Diffs, reviews and conflicts on scripted repositories.

use std::fs;

use codegraph_query::{ChangeKind, Conflicts, Diff, IndexOptions, Review};

use crate::fixture::{Fixture, STORE};

const SHOP: &str = "
=== pytest.ini
=== tax.py
def rate(kind):
    return 1
def old():
    return 'old'
def floor(value):
    return value // 1
def spare():
    return 4
=== bill.py
import tax
from tax import floor, spare
def total():
    return tax.rate(1) + floor(2)
def extra():
    return tax.old()
=== tests/test_bill.py
from bill import total
def test_total():
    total()
=== tests/test_other.py
def test_other():
    pass
";

fn repository(files: &str) -> Fixture {
    let fixture = Fixture::new(files);
    fixture.git("init -q -b main");
    fixture.commit("one");
    fixture
}

#[track_caller]
fn replace(fixture: &Fixture, path: &str, old: &str, new: &str) {
    let text = fs::read_to_string(fixture.project.root().join(path)).unwrap();
    assert!(text.contains(old));
    fixture.write(path, text.replace(old, new));
}

fn broken(fixture: &Fixture) -> Vec<String> {
    let rows = fixture.ask(Review::default()).broken.rows.into_iter();
    rows.map(|c| format!("{}:{} {} {}{}", c.file, c.line, c.name, c.change, if c.inferred { "?" } else { "" }))
        .collect()
}

#[test]
fn a_diff_tells_each_kind_of_change_and_no_shifted_line() {
    let fixture = repository(SHOP);
    replace(&fixture, "bill.py", "def ", "\n\ndef ");
    fixture.check(Diff::since("main"), "0 symbols changed from main to main");
    fixture.write(
        "tax.py",
        "def rate(kind, year=0):\n    return 1\ndef older():\n    return 'old'\ndef new():\n    pass\n",
    );
    fixture.write("maths.py", "def floor(value):\n    return value // 1\n");
    replace(&fixture, "bill.py", "from tax import floor, spare", "from maths import floor");
    replace(&fixture, "bill.py", "tax.old()", "tax.new()");
    let expected = "
8 symbols changed from main to main: 1 removed, 1 renamed, 1 moved, 1 signature, 2 body, 2 added
bill.py
  1 bill.py: body
  9 extra: body
maths.py
  1 maths.py: added
  1 floor(Any): moved, was floor(Any)  tax.py:5
tax.py
  1 rate(Any, Any): signature, was def rate(kind)
  3 older: renamed, was old
  5 new: added
  7 spare: removed
3 edges changed
  - extra calls old  bill.py:6
  + bill.py imports maths.py  bill.py:2
  + extra calls new  bill.py:10";
    fixture.check(Diff::since("main"), expected);
    fixture.commit("one");
    let between = fixture.ask(Diff { head: Some("main".into()), ..Diff::since("HEAD~1") });
    assert_eq!(between.to_string().trim(), expected.trim().replace("from main", "from HEAD~1"));
}

#[test]
fn a_label_whose_text_is_gone_is_compared_by_shape() {
    let fixture = Fixture::new(SHOP);
    fixture.project.index(&IndexOptions { branch: Some("before".into()), ..IndexOptions::default() }).unwrap();
    replace(&fixture, "bill.py", "tax.old()", "tax.spare()");
    let diff = fixture.ask(Diff::since("before"));
    assert_eq!(
        Vec::from_iter(diff.result.iter().map(|row| (&*row.symbol.name, row.change))),
        [("extra", ChangeKind::Body)]
    );
    assert!(diff.notices[0].starts_with("The indexed text of 1 file is gone"));
    assert_eq!(fixture.refusal(Review::default()).to_string(), "the project is not in a git repository");
}

#[test]
fn a_review_gives_broken_calls_tests_partners_and_reviewers() {
    let fixture = repository(SHOP);
    for round in 0..3 {
        fixture.write("rates.md", round.to_string());
        replace(&fixture, "tax.py", "return 4", "return 44");
        fixture.commit("two");
    }
    fixture.git("checkout -q -b work");
    replace(&fixture, "tax.py", "rate(kind)", "rate(kind, year)");
    fixture.commit("one");
    replace(&fixture, "tax.py", "def old():\n    return 'old'\n", "");
    replace(&fixture, "tax.py", "return 4", "return 5");
    let review = Review { base: Some("main".into()), ..Review::default() };
    fixture.check(
        review.clone(),
        "
Review of work against main
Broken calls: 2
  old was removed
    bill.py:6: return tax.old()
  rate was re-signed, now def rate(kind, year)
    bill.py:4: return tax.rate(1) + floor(2)
Changed symbols: 3
  signature rate(Any, Any)  tax.py:1
  removed   old  tax.py:3
  body      spare  tax.py:5
Affected: 2
  extra  bill.py:5
  total  bill.py:3
Test files that reach the change: 1
  tests/test_bill.py (1 function)
  Run: pytest tests/test_bill.py
Changed and reached by no test: 1
  spare  tax.py:5
Usually changed too: 1
  rates.md, in 3 of the 5 commits to tax.py
Likely reviewers: 2
  one@example.com (5 lines)
  two@example.com (1 line)",
    );
    assert_eq!(fixture.ask(Review::default()).base, fixture.git("rev-parse main").trim());

    fixture.write("rates.md", "edited");
    replace(&fixture, "bill.py", "rate(1)", "rate(1, year=2)");
    replace(&fixture, "bill.py", "return tax.old()", "# tax.old()\n    return 0");
    let mended = fixture.ask(review);
    assert_eq!((mended.broken.total, mended.missing_co_changes.total, mended.is_broken), (0, 0, false));
}

#[test]
fn a_call_is_broken_only_if_nothing_takes_it_over() {
    let fixture = repository(SHOP);
    replace(&fixture, "tax.py", "rate(kind)", "rate(kind, year=0)");
    replace(&fixture, "tax.py", "def floor", "def whole");
    replace(&fixture, "bill.py", "floor, spare", "floor");
    assert_eq!(broken(&fixture), ["bill.py:4 floor renamed"]);
    replace(&fixture, "bill.py", "floor(2)", "floor(3)");
    assert_eq!(broken(&fixture), ["bill.py:4 floor renamed"]);
    replace(&fixture, "bill.py", "from tax import", "from math import");
    assert_eq!(broken(&fixture), [""; 0]);

    let overloads = "@overload\ndef rate(kind, year): ...\n@overload\ndef rate(kind): ...\ndef rate(kind, year=1)";
    replace(&fixture, "tax.py", "def rate(kind, year=0)", overloads);
    replace(&fixture, "tax.py", "def old():\n    return 'old'", "old = str");
    assert_eq!(broken(&fixture), [""; 0]);

    let fixture = repository(STORE);
    replace(&fixture, "src/main/java/app/Disk.java", "    public Disk(int size) {}\n", "");
    replace(&fixture, "src/main/java/app/Store.java", "save(String text)", "save(String text, int times)");
    let store = "src/main/java/app/Store.java";
    assert_eq!(broken(&fixture), [format!("{store}:4 Disk removed"), format!("{store}:10 save signature?")]);

    let fixture = repository(
        "=== a.h\nint f(int a);\n=== a.cpp\n#include \"a.h\"\nint f(int a) { return a; }\n=== b.cpp\n#include \"a.h\"\nint g() { return f(1); }\n",
    );
    replace(&fixture, "a.cpp", "int a", "int a, int b");
    replace(&fixture, "a.h", "int a", "int a, int b");
    assert_eq!(broken(&fixture), ["b.cpp:2 f signature"]);
    replace(&fixture, "a.h", "int b", "int b = 0");
    assert_eq!(broken(&fixture), [""; 0]);
    fixture.write("a.h", "");
    fixture.write("a.cpp", "");
    assert_eq!(broken(&fixture), ["b.cpp:2 f removed"]);
    replace(&fixture, "b.cpp", "a.h", "library.h");
    assert_eq!(broken(&fixture), ["b.cpp:2 f removed?"]);
}

#[test]
fn imports_and_references_of_what_is_gone_are_broken_too() {
    let fixture = repository(SHOP);
    replace(&fixture, "tax.py", "def spare():\n    return 4\n", "");
    fixture.write("new.py", "import tax\nfrom math import spare as kept\ntax.spare(), kept()\n");
    assert_eq!(broken(&fixture), ["bill.py:2 spare removed", "new.py:3 spare removed"]);
    fs::remove_file(fixture.project.root().join("new.py")).unwrap();
    fs::remove_file(fixture.project.root().join("tax.py")).unwrap();
    let calls =
        ["bill.py:2 spare removed", "bill.py:4 floor removed", "bill.py:4 rate removed", "bill.py:6 old removed"];
    assert_eq!(broken(&fixture), calls);

    let fixture = repository(
        "=== Box.java\nclass Box { int size; static class Lid {} void put(Box other) {} }\n\
         === Use.java\nclass Use {\n int a(Box box) { return box.size; }\n Box.Lid lid;\n void b(Box box) { box.put(box); }\n}\n",
    );
    fixture.write("Box.java", "class Box { void put(String other) {} }\n");
    assert_eq!(broken(&fixture), ["Use.java:2 size removed", "Use.java:3 Lid removed", "Use.java:4 put signature?"]);
}

#[test]
fn arguments_are_counted_as_each_language_does() {
    // `@` stands for the parameters. The first two lists take the call, and the third does not.
    let cases = [
        ("a.py", "class A:\n  def f(@): pass\nA().f(1, b=',')", ["self, a, b", "self, *a, **more", "self, a, c=1"]),
        ("a.py", "class A:\n  def f(@): pass\nA.f(A(), 1)", ["self, a", "self, a, *, b=1", "self, *, a"]),
        ("a.py", "class A:\n  def __init__(@): pass\nA(1)", ["self, a", "self, a, b=1", "self, a, b"]),
        ("A.java", "class A {\n void f(@) {}\n void g() { f(1, 2); } }", ["int a, int b", "int... a", "int a"]),
        ("a.c", "\nint f(@) { return 0; }\nint g() { return f(1, 2); }", ["int a, int b", "int a, ...", "void"]),
        ("a.c", "\n#define F(@) 0\nint g() { return F(1, 2); }", ["a, b", "a, ...", "a"]),
        (
            "lib.rs",
            "struct T;\nimpl T { fn f(@) {} }\nfn g() { T::f(&T, 1) }",
            ["&self, a: u8", "t: &T, a: u8", "&self, a: u8, b: u8"],
        ),
        ("a.rb", "class A\n  def f(@); end\n  def g = f(1, b: 2)\nend", ["a, b:", "a, options = {}", "a, b, c"]),
        (
            "a.kt",
            "class A\nfun A.f(@) {}\nfun g(a: A) { a.f(1) { } }",
            ["n: Int, then: () -> Unit", "n: Int, m: Int = 0, then: () -> Unit", "n: Int, m: Int, then: () -> Unit"],
        ),
        (
            "a.cs",
            "static class X {\n public static void f(@) {}\n static void G(A a) { a.f(n: 1); } }\nclass A {}",
            ["this A a, int n", "this A a, int m = 0, int n = 0", "this A a, int m, int n"],
        ),
        ("a.go", "package a\nfunc f(@) {}\nfunc g() { f(1, 2) }", ["a, b int", "a ...int", "a int"]),
        ("a.ts", "\nfunction f(@) {}\nf(() => {})", ["a: () => void", "a: any, b?: number", "a: any, b: number"]),
    ];
    for (path, text, [first, fitting, unfit]) in cases {
        let fixture = repository(&format!("=== {path}\n{}\n", text.replace('@', first)));
        fixture.write(path, text.replace('@', fitting));
        assert_eq!(broken(&fixture), [""; 0], "{text}");
        fixture.write(path, text.replace('@', unfit));
        let found = broken(&fixture);
        assert!(
            matches!(&found[..], [row] if row.starts_with(&format!("{path}:3 ")) && !row.ends_with('?')),
            "{text}: {found:?}"
        );
    }
}

#[test]
fn a_method_that_a_library_calls_is_reached_through_its_class() {
    let fixture = repository(
        "=== coder.py\nimport json\nclass Coder(json.JSONEncoder):\n    def __init__(self): pass\n    def default(self, o):\n        return 1\n\
         === test_coder.py\nfrom coder import Coder\ndef test_it():\n    Coder()\n",
    );
    replace(&fixture, "coder.py", "return 1", "return 2");
    let tests = fixture.ask(Review::default()).tests.rows;
    assert_eq!(Vec::from_iter(tests.iter().map(|test| (&*test.file, test.inferred))), [("test_coder.py", true)]);
}

#[test]
fn code_that_runs_on_import_reaches_the_tests_of_importers() {
    let fixture = repository(SHOP);
    let tests =
        || Vec::from_iter(fixture.ask(Review::default()).tests.rows.into_iter().map(|it| (it.file, it.inferred)));
    replace(&fixture, "tax.py", "def rate", "import sys\ndef rate");
    assert_eq!(tests(), []);
    replace(&fixture, "tax.py", "def rate", "sys.setrecursionlimit(9)\ndef rate");
    assert_eq!(tests(), [("tests/test_bill.py".into(), true)]);
}

#[test]
fn branches_conflict_where_one_calls_what_the_other_changed() {
    let fixture = repository(SHOP);
    fixture.git("checkout -q -b caller");
    fixture.write("new.py", "import tax\ndef run():\n    tax.spare()\n    tax.rate(1)\n    tax.floor(1)\n");
    fixture.commit("one");
    fixture.git("checkout -q main");
    replace(&fixture, "tax.py", "def spare", "def reserve");
    replace(&fixture, "tax.py", "rate(kind)", "rate(kind, year)");
    replace(&fixture, "tax.py", "floor(value)", "floor(value, step=1)");
    assert_eq!(fixture.ask(Conflicts::between("main", "caller")).total, 0);
    fixture.commit("one");
    let expected = format!(
        "
2 conflicts between main and caller, which parted at {:.10}
caller adds new.py:3: tax.spare()
  but in main spare was renamed, now reserve
caller adds new.py:4: tax.rate(1)
  but in main rate was re-signed, now def rate(kind, year)",
        fixture.git("rev-parse main~1")
    );
    fixture.check(Conflicts::between("main", "caller"), &expected);
    assert_eq!(fixture.ask(Conflicts::between("caller", "main")).total, 2);
    fixture.git("checkout -q --orphan apart");
    fixture.commit("two");
    assert!(fixture.refusal(Conflicts::between("main", "apart")).to_string().contains("share no commit"));
}
