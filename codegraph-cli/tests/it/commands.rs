use std::{io::Read, process::Stdio};

use serde_json::json;

use crate::scratch::{CGRAPH, Scratch, column};

#[test]
fn every_query_answers_with_no_index_made_first() {
    let scratch = Scratch::new();
    for (command, names) in [
        ("callers tax.rate", &["total"][..]),
        ("callees main", &["total"]),
        ("explore total tax.py", &["total", "tax.py"]),
        ("cycles", &[]),
        ("search tot", &["total"]),
        ("search --prefix ma", &["main"]),
        ("symbol rate --limit 1 --offset 1", &["rate"]),
        ("neighbors total --rel calls --rel DEFINES --direction in", &["bill.py", "main"]),
        ("impact tax.py::rate", &["total", "main"]),
        ("impact main --direction OUT --depth 1", &["total"]),
    ] {
        assert_eq!(column(&scratch.json(command), "name"), names, "{command}");
    }
    assert_eq!(scratch.json("paths main tax.rate")["result"][0]["path"][1]["call_line"], 3);
    let info = scratch.json("info");
    assert_eq!((&info["graph_name"], &info["num_nodes"]), (&json!("code:shop:_default"), &json!(7)));
    let lines = scratch.run("export --format jsonl").1.lines().count();
    assert_eq!(Some(lines as u64 - 7), info["num_edges"].as_u64());
    scratch.write("old.py", "def forgotten(): pass\n");
    assert_eq!(column(&scratch.json("dead-code --include-public"), "name"), ["forgotten"]);
}

#[test]
fn a_parameter_of_a_query_is_json_or_else_a_string() {
    let scratch = Scratch::new();
    let answer = scratch.json("query RETURN[$a,$b,$c] --param a=[1] --param b=x=y --param c=\"2\"");
    assert_eq!((&answer["columns"], &answer["result"]), (&json!(["[$a,$b,$c]"]), &json!([[[[1], "x=y", "2"]]])));
    let refusal = "cgraph: the graph is read-only, and CREATE would change it (line 1, column 1)\n";
    assert_eq!(scratch.run("query CREATE()"), (2, String::new(), refusal.into()));
}

#[test]
fn text_is_the_default_and_global_options_go_on_either_side() {
    let scratch = Scratch::new();
    let text = "rate  tax.py:1  [_default]\n1 call from 1 caller in 1 file; none unresolved\nbill.py\n  3 total: return rate()\n";
    assert_eq!(scratch.run("callers tax.rate"), (0, text.into(), String::new()));
    assert_eq!(scratch.run("--json --repo . callers total"), scratch.run("callers total --repo . --json"));
}

#[test]
fn the_exit_code_tells_an_answer_from_a_miss_and_from_an_error() {
    let scratch = Scratch::new();
    for (command, code, said) in [
        ("callers main", 0, "No calls found"),
        ("search zebra", 0, "0 results"),
        ("completions zsh", 0, "#compdef cgraph"),
        ("export total --format mermaid", 0, "flowchart LR"),
        ("export rate", 1, "stars.rate"),
        ("serve --tools most", 2, "not a profile"),
        ("callers rate", 1, "stars.rate"),
        ("callers totl --json", 1, r#""suggestions":["total"]"#),
        ("symbol zebra", 1, "No symbol"),
        ("callers total --branch nope", 2, "`nope` is neither a git ref nor a stored label"),
        ("callers total --repo missing", 2, "`missing`"),
        ("index ./missing", 2, "missing"),
        ("callers ../x.py", 2, "`..` segment"),
        ("neighbors total --rel USES", 2, "not a relation"),
        ("impact total --depth 0", 2, "`depth` must be at least 1"),
        ("export --format xml", 2, "not an export format"),
    ] {
        let (actual, stdout, stderr) = scratch.run(command);
        let (used, unused) = if code == 2 { (stderr, stdout) } else { (stdout, stderr) };
        assert!(actual == code && used.contains(said) && unused.is_empty(), "{command}: {actual} {used} {unused}");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let scratch = Scratch::new();
    scratch.write("many.py", &String::from_iter((0..3000).map(|n| format!("def f{n}(): pass\n"))));
    let mut child =
        scratch.command(CGRAPH).arg("export").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_review_is_a_gate_and_a_comment() {
    let scratch = Scratch::new();
    ["init -q -b main", "add -A", "commit -q -m first"].iter().for_each(|command| scratch.git(command));
    assert_eq!(scratch.run("review --fail-on broken").0, 0);
    scratch.write("tax.py", "def rate(kind='```<b>', *, year):\n    return 0.2\n");
    assert_eq!(scratch.json("review")["broken"][0]["line"], 3);
    assert_eq!(scratch.json("diff main")["result"][0]["change"], "signature");
    let (code, comment, _) = scratch.run("review --fail-on broken --format markdown");
    assert_eq!(code, 1);
    assert!(comment.contains("**Broken calls: 1**\n\n    rate was re-signed, now def rate(kind='```<b>'"), "{comment}");
}
