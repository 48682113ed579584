//! An updated graph equals a rebuilt one, and costs work in proportion to the change.

use codegraph_index::build::Rewritten;
use fastrand::Rng;

use super::{
    fixture::{Indexer, Tree, assert_same_lines, dump},
    languages::PROJECTS,
};

fn pick<T>(rng: &mut Rng, items: impl IntoIterator<Item = T>) -> Option<T> {
    rng.choice(Vec::from_iter(items))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| word.len() > 2)
}

/// One random change. Whole lines and words move about, so definitions, imports and macros all come and go.
pub fn edit(tree: &mut Tree, original: &Tree, rng: &mut Rng) {
    let (any_path, any_text) = pick(rng, original.0.keys()).map(|path| (path, original.text(path))).unwrap();
    let Some(path) = pick(rng, tree.0.keys().cloned()) else { return tree.write(any_path, any_text) };
    let text = tree.text(&path).to_owned();
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let (line, (word, other)) = (rng.usize(..=lines.len()), (pick(rng, words(&text)), pick(rng, words(any_text))));
    match rng.u8(..12) {
        0 => _ = tree.0.remove(&path),
        1 => {
            let (folder, name) =
                (any_path.rsplit_once('/').map_or("new", |(folder, _)| folder), path.rsplit('/').next().unwrap());
            tree.0.retain(|other, _| *other != path || rng.bool());
            tree.write(&format!("{folder}/{name}"), text);
        }
        2 | 3 => tree.write(any_path, any_text),
        4 => *tree = original.clone(),
        5 => tree.write(&path, if rng.bool() { "unreadable".into() } else { format!("\n{text}") }),
        6 | 7 => tree.write(&path, text.replace(word.unwrap_or("x"), other.unwrap_or("renamed"))),
        8 => {
            let changed =
                lines.get(line).map(|old| old.replacen(pick(rng, words(old)).unwrap_or("x"), other.unwrap_or("y"), 1));
            lines.splice(line..lines.len().min(line + 1), changed.as_deref());
            tree.write(&path, lines.concat());
        }
        9 => {
            lines.insert(line, pick(rng, any_text.split_inclusive('\n')).unwrap_or("\n"));
            tree.write(&path, lines.concat());
        }
        _ => {
            lines.drain(line..lines.len().min(line + 1));
            tree.write(&path, lines.concat());
        }
    }
}

/// Moves the last definition of a project of one file to a second file, so that edits cross files.
pub fn with_users(project: &str) -> Tree {
    let mut tree = Tree::parse(project);
    for (path, bytes) in tree.0.clone() {
        let (text, (stem, extension)) = (String::from_utf8(bytes).unwrap(), path.rsplit_once('.').unwrap());
        let last_definition = text.rfind("\nclass ").max(text.rfind("\ndef ")).filter(|_| tree.0.len() == 1);
        if let Some((head, tail)) = last_definition.map(|start| text.split_at(start)) {
            let imports =
                if extension == "py" { format!("from {stem} import *") } else { "import java.util.*;".into() };
            tree.write(&path, head);
            tree.write(&format!("user.{extension}"), imports + tail);
        }
    }
    tree
}

pub fn check_random_edits(name: &str, original: &Tree, seed: u64) {
    let steps = std::env::var("CGRAPH_TEST_STEPS").map_or(120, |steps| steps.parse().unwrap());
    let (mut tree, mut rng) = (original.clone(), Rng::with_seed(seed));
    let (mut indexer, mut rebuilder) = (Indexer::default(), Indexer::default());
    for step in 0..steps {
        let updated = dump(&indexer.update(&tree).snapshot.graph);
        // Its cache spares the rebuild from parsing again, which is most of this test's time.
        rebuilder = Indexer::with_cache(rebuilder.cache);
        assert_same_lines(&updated, &dump(&rebuilder.update(&tree).snapshot.graph), &format!("{name}, step {step}"));
        (0..rng.u8(1..3)).for_each(|_| edit(&mut tree, original, &mut rng));
    }
}

#[test]
fn random_edits_give_the_graph_of_a_rebuild() {
    (0..).zip(PROJECTS).for_each(|(seed, (name, project))| check_random_edits(name, &with_users(project), seed));
}

#[cfg(feature = "lang-python")]
const SHOP: &str = "=== tax.py
def rate():
    return 1
def levy(): ...
=== bill.py
from tax import rate
def total(): rate()
=== refund.py
import tax, fees
def pay(): tax.levy(), fees.flat()
";

#[cfg(feature = "lang-python")]
#[test]
fn only_files_that_asked_for_what_changed_are_linked_again() {
    let (mut tree, mut indexer) = (Tree::parse(SHOP), Indexer::default());
    indexer.update(&tree);
    let mut work_after = |path: &str, text: &str| {
        tree.write(path, text);
        let built = indexer.update(&tree);
        assert_eq!((built.rewritten, &built.changed[..]), (Rewritten::Delta, &[path.to_owned()][..]));
        (built.parsed, built.linked)
    };
    assert_eq!(
        work_after("tax.py", "\n\ndef rate():\n    print(2)\n    return 1\ndef levy(): ...\n"),
        (1, 1),
        "a body"
    );
    assert_eq!(work_after("tax.py", "def rate(year):\n    return 1\ndef levy(): ...\n"), (1, 2), "a signature");
    assert_eq!(work_after("fees.py", "def flat(): ...\n"), (1, 2), "an import that used to miss");
    assert_eq!(work_after("other.py", "def flat(): ...\n"), (0, 1), "a copy that nothing imports");
}

#[cfg(feature = "lang-c")]
#[test]
fn changed_flags_lead_to_other_headers_and_their_macros() {
    let mut tree = Tree::parse(
        "=== a/names.h\n#define VERB(name) int a_##name(void)\n=== b/names.h\n#define VERB(name) int b_##name(void)\n\
         === go.c\n#include <names.h>\nVERB(go) { return 0; }\n=== other.c\nint other(void) { return 0; }\n",
    );
    let mut indexer = Indexer::default();
    indexer.update(&tree);
    for folder in ["b", "a", "b"] {
        tree.write(
            "compile_commands.json",
            format!(r#"[{{"directory":"/p","file":"go.c","command":"cc -I{folder}"}}]"#),
        );
        let built = indexer.update(&tree);
        assert_eq!((built.snapshot.graph.nodes_named(&format!("{folder}_go")).len(), built.linked), (1, 2));
    }
    tree.0.remove("compile_commands.json");
    assert_same_lines(&dump(&indexer.update(&tree).snapshot.graph), &dump(&tree.graph()), "with no flags");
}

#[cfg(feature = "lang-c")]
#[test]
fn a_changed_macro_reparses_only_the_files_that_spell_it() {
    let mut tree = Tree::parse(
        "=== names.h\n#define VERB(name) int old_##name(void)\n=== a.c\n#include \"names.h\"\nVERB(go) { return 0; }\n\
         === b.c\n#include \"names.h\"\nint other(void) { return 0; }\n",
    );
    let mut indexer = Indexer::default();
    indexer.update(&tree);
    tree.write("names.h", "#define VERB(name) int new_##name(void)\n");
    let built = indexer.update(&tree);
    assert_eq!((built.parsed, &built.changed[..]), (2, &["names.h".to_owned()][..]));
    assert_eq!(
        (built.snapshot.graph.nodes_named("old_go").len(), built.snapshot.graph.nodes_named("new_go").len()),
        (0, 1)
    );
}

#[cfg(feature = "lang-python")]
#[test]
fn a_large_delta_is_folded_into_a_new_base() {
    let (mut tree, mut indexer) = (Tree::parse(SHOP), Indexer::default());
    indexer.update(&tree);
    tree.write("fees.py", format!("from tax import rate\ndef flat(): ...\n{}", "rate()\n".repeat(101_000)));
    tree.0.remove("bill.py");
    assert_eq!(indexer.update(&tree).rewritten, Rewritten::Base);
    tree.write("tax.py", "def levy(): ...\n");
    assert_same_lines(&dump(&indexer.update(&tree).snapshot.graph), &dump(&tree.graph()), "after a fold");
}

#[cfg(feature = "lang-python")]
#[test]
fn lost_facts_are_extracted_again() {
    let (mut tree, mut indexer) = (Tree::parse(SHOP), Indexer::default());
    indexer.update(&tree);
    indexer.cache.0.lock().unwrap().clear();
    tree.write("new.py", "from tax import levy\nlevy()\n");
    let built = indexer.update(&tree);
    assert_eq!(built.changed, ["new.py"]);
    assert_same_lines(&dump(&built.snapshot.graph), &dump(&tree.graph()), "after losing the cache");
}

#[cfg(feature = "lang-python")]
#[test]
fn moved_files_are_reported_even_when_lightly_edited() {
    let (mut tree, mut indexer) = (Tree::parse(SHOP), Indexer::default());
    indexer.update(&tree);
    let (bill, refund) = (tree.0.remove("bill.py").unwrap(), tree.0.remove("refund.py").unwrap());
    tree.0.remove("tax.py");
    tree.write("invoice.py", bill);
    tree.write("pay/back.py", [&refund[..], b"def undo(): pay()\n"].concat());
    tree.write("unrelated.py", "def one(): ...\ndef two(): ...\n");
    let pairs =
        [("bill.py", "invoice.py"), ("refund.py", "pay/back.py")].map(|(from, to)| (from.to_owned(), to.to_owned()));
    assert_eq!(indexer.update(&tree).renamed, pairs);
}

#[test]
fn ids_survive_edits_above_and_around_a_symbol() {
    for (name, project) in PROJECTS {
        let mut tree = Tree::parse(project);
        let ids = |tree: &Tree| {
            Vec::from_iter(tree.graph().nodes().map(|node| (node.id(), node.qualified_name().to_owned())))
        };
        let before = ids(&tree);
        tree.0.values_mut().for_each(|bytes| _ = bytes.splice(..0, *b"\n\n"));
        assert_eq!(ids(&tree), before, "{name}");
        assert!(before.iter().all(|(id, _)| id.0 < 1 << 53));
    }
}

#[cfg(feature = "lang-c")]
#[test]
fn a_new_first_line_of_a_header_links_none_of_its_users_again() {
    let user =
        "=== use.c\n#include \"kit.h\"\nstatic int own(void) { return 1; }\nint use(void) { return own() + kit(); }\n";
    let mut tree = Tree::parse(&format!(
        "=== base.h\n=== kit.h\n#include \"base.h\"\nint kit(void);\nstatic int own(void);\n{user}"
    ));
    let mut indexer = Indexer::default();
    indexer.update(&tree);
    tree.write("kit.h", format!("#define UNUSED(x) (x)\n{}", tree.text("kit.h")));
    assert_eq!(indexer.update(&tree).linked, 1);
}
