//! History on scripted repositories.

use std::fs;

use codegraph_query::{BlastRadius, CoChanges, Deps, Flow, Hotspots, WhoOwns};

use crate::fixture::Fixture;

const CHAIN: &str = "
=== app/tax.py
def rate():
    return 1
def unused():
    return 2
=== app/bill.py
from app.tax import rate
def total():
    return rate()
=== main.py
from app.bill import total
def main():
    total()
=== schema.sql
create table bills;
";

fn repository() -> Fixture {
    let fixture = Fixture::new(CHAIN);
    fixture.git("init -q -b main");
    fixture.commit("one");
    fixture
}

fn edit(fixture: &Fixture, author: &str, paths: &[&str]) {
    for path in paths {
        let text = fs::read_to_string(fixture.project.root().join(path)).unwrap_or_default();
        fixture.write(path, format!("{text}# {path} {}\n", text.len()));
    }
    fixture.commit(author);
}

fn partners(fixture: &Fixture, entity: &str) -> String {
    let rows = fixture.ask(CoChanges::of(entity)).result;
    Vec::from_iter(rows.iter().map(|row| format!("{} {} {:.2}", row.entity, row.count, row.confidence))).join(", ")
}

fn owners(fixture: &Fixture, entity: &str) -> String {
    let rows = fixture.ask(WhoOwns::of(entity)).result;
    let rows = rows.iter().map(|row| format!("{} {} {:.2}", row.owner, row.lines, row.confidence));
    Vec::from_iter(rows).join(", ").replace("@example.com", "")
}

#[test]
fn the_structural_tables_need_no_git() {
    let fixture = Fixture::new(CHAIN);
    fixture.check(
        BlastRadius::of("app/tax.py"),
        "
ENTITY                                   DEPTH      EDGE
------------------------------------------------------------
app/bill.py                              1          imports
main.py                                  2          imports",
    );
    let radius = |entity| Vec::from_iter(fixture.ask(BlastRadius::of(entity)).result.into_iter().map(|row| row.entity));
    assert_eq!(radius("app/"), ["main.py"]);
    assert!(radius("rate").ends_with(&["main.py::main".into()]) && radius("unused").is_empty());
    let table = |row| format!("ENTITY{:35}KIND\n{}\n{row}", "", "-".repeat(60));
    fixture.check(Deps::of("app/bill.py"), &table(format!("{:41}File", "app/tax.py")));
    fixture.check(Deps::of("total"), &table(format!("{:41}Function", "app/tax.py::rate")));
    let upstream = Deps { direction: Some(Flow::Upstream), ..Deps::of("app/bill.py") };
    fixture.check(upstream, &table(format!("{:41}File", "main.py")));
    let hotspots = fixture.ask(Hotspots::default());
    assert_eq!((&*hotspots.result[0].entity, hotspots.result[0].connections), ("app/bill.py", 2));
    assert_eq!(hotspots.notices, ["No history: the project is not in a git repository"]);
    assert_eq!(fixture.ask(WhoOwns::of("schema.sql")).notices, hotspots.notices);
    for bad in ["", "../x", &"x".repeat(1025)] {
        assert!(matches!(fixture.refusal(CoChanges::of(bad)), codegraph_query::Error::Invalid(_)));
    }
}

#[test]
fn co_change_follows_renames_and_leaves_out_merges_and_sweeps() {
    let fixture = repository();
    edit(&fixture, "one", &["app/tax.py", "schema.sql"]);
    assert_eq!(partners(&fixture, "schema.sql"), "app/tax.py 2 1.00, app/bill.py 1 0.50, main.py 1 0.50");
    fixture.git("checkout -q -b side");
    edit(&fixture, "one", &["app/tax.py", "schema.sql"]);
    fixture.git("checkout -q main");
    fixture.git("mv app/tax.py app/vat.py");
    fixture.commit("one");
    fixture.git("merge -q --no-edit side");
    edit(&fixture, "one", &["app/vat.py", "schema.sql"]);
    (0..50).for_each(|number| fixture.write(&format!("data/{number}.txt"), number.to_string()));
    edit(&fixture, "one", &["main.py", "schema.sql"]);
    edit(&fixture, "one", &["app/tax.py"]);
    assert_eq!(partners(&fixture, "schema.sql"), "app/vat.py 4 1.00, app/bill.py 1 0.25, main.py 1 0.25");
    assert_eq!(partners(&fixture, "rate"), "schema.sql 4 1.00, app/bill.py 1 0.25, main.py 1 0.25");
    assert_eq!(partners(&fixture, "app/"), "schema.sql 4 1.00, main.py 1 0.25");
    assert_eq!(partners(&fixture, "app/tax.py"), "");

    // Rewritten commits no longer count, and a damaged cache is read again.
    fixture.git("reset -q --hard side~1");
    edit(&fixture, "one", &["main.py", "odd \"é\"\n.txt"]);
    assert_eq!(partners(&fixture, "schema.sql"), "app/tax.py 2 1.00, app/bill.py 1 0.50, main.py 1 0.50");
    fixture.write(".codegraph/.cgraph/history.cgraph", "damaged");
    assert_eq!(partners(&fixture, "odd \"é\"\n.txt"), "main.py 1 0.50");
    let ranked = fixture.ask(Hotspots { churn: true, ..Hotspots::default() }).result;
    let ranked = Vec::from_iter(ranked.iter().map(|row| (&*row.entity, row.connections, row.commits)));
    assert_eq!(ranked, [("app/bill.py", 2, 1), ("app/tax.py", 1, 2), ("main.py", 1, 2)]);
}

#[test]
fn owners_are_those_of_the_committed_lines() {
    let fixture = repository();
    let edited = "def rate():\n    return 1\ndef unused():\n    return 3\n";
    fixture.write("app/tax.py", edited);
    fixture.commit("twö");
    assert_eq!(owners(&fixture, "app/tax.py"), "one 3 1.00, twö 1 0.33");
    assert_eq!(owners(&fixture, "app"), "one 6 1.00, twö 1 0.17");
    fixture.write("app/tax.py", format!("def new():\n    pass\n{edited}"));
    assert_eq!(owners(&fixture, "rate"), "one 2 1.00");
    assert_eq!(owners(&fixture, "unused"), "one 1 1.00, twö 1 1.00");
    assert!(fixture.ask(WhoOwns::of("new")).to_string().contains("No history: app/tax.py::new is new"));

    fixture.write(".mailmap", "<two@example.com> <twö@example.com>\n");
    assert_eq!(owners(&fixture, "app/tax.py"), "one 3 1.00, two 1 0.33");
    fixture.write(".git-blame-ignore-revs", format!("nonsense\n{} # layout\n", fixture.git("rev-parse HEAD").trim()));
    assert_eq!(owners(&fixture, "app/tax.py"), "one 4 1.00");

    fixture.write(".github/CODEOWNERS", "* @all\n/app/ @money @audit # both\n*/bill.py\n");
    let declared = |entity| fixture.ask(WhoOwns::of(entity)).about.codeowners.join(" ");
    assert_eq!([declared("rate"), declared("main.py"), declared("app/bill.py")], ["@audit @money", "@all", ""]);
    assert_eq!(
        fixture.ask(WhoOwns::of(".mailmap")).notices,
        ["No history: .mailmap is not committed to this repository"]
    );
}

#[test]
fn shallow_and_partial_clones_say_what_they_lack() {
    let origin = repository();
    origin.git("config uploadpack.allowFilter true");
    origin.git("mv app/tax.py app/vat.py");
    edit(&origin, "one", &["app/vat.py", "schema.sql"]);
    edit(&origin, "one", &["app/vat.py", "schema.sql"]);
    let clone = |option| {
        let fixture = Fixture::new("");
        fixture.git(&format!("clone -q {option} file://{} .", origin.project.root().display()));
        fixture
    };
    let shallow = clone("--depth=2");
    assert_eq!(partners(&shallow, "app/vat.py"), "schema.sql 1 1.00");
    assert!(shallow.ask(CoChanges::of("main.py")).notices[0].starts_with("Shallow clone"));
    shallow.git("fetch -q --unshallow");
    assert_eq!(partners(&shallow, "app/vat.py"), partners(&origin, "app/vat.py"));

    let partial = clone("--filter=blob:none");
    assert_eq!(partners(&partial, "app/vat.py"), "schema.sql 2 1.00");
    let notices = partial.ask(WhoOwns::of("app/vat.py")).notices;
    assert!(notices[0].starts_with("Partial clone") && notices[1].starts_with("No blame for 1 file"), "{notices:?}");
}

#[test]
fn a_repository_s_settings_run_no_program() {
    let fixture = repository();
    edit(&fixture, "one", &["main.py"]);
    let program = "touch ran; cat";
    let settings = format!(
        "[diff \"x\"]\ntextconv = \"{program}\"\ncommand = \"{program}\"\n[filter \"x\"]\nclean = \"{program}\"\n\
         [blame]\nignoreRevsFile = missing\n"
    );
    fixture.write(".git/config", settings);
    fixture.write(".gitattributes", "* diff=x filter=x\n");
    fixture.write("main.py", "def main():\n    pass\n");
    assert_eq!(owners(&fixture, "main.py::main"), "one 2 1.00");
    assert!(!fixture.project.root().join("ran").exists());
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_project_does_not_tell_what_exists_there() {
    let (fixture, outside) = (Fixture::new("=== a.py\ndef run(): pass\n"), tempfile::tempdir().unwrap());
    std::fs::write(outside.path().join("there.txt"), "").unwrap();
    std::os::unix::fs::symlink(outside.path(), fixture.project.root().join("link")).unwrap();
    assert!(matches!(fixture.refusal(WhoOwns::of("link/there.txt")), codegraph_query::Error::NoMatch(_)));
}
