//! Files that would crash, hang or exhaust a careless indexer, with the process held to caps on memory and time.

use std::{fs, os::unix::fs::symlink};

use serde_json::Value;

use crate::scratch::{CGRAPH, Scratch, column};

/// The kernel ends the process past 1.5 GiB of data, a third of which is its two threads' untouched stacks, or past
/// two minutes of processor time. That is a guard against a hang, and no measure of speed.
fn capped(scratch: &Scratch, arguments: &str) -> Value {
    let script = format!("ulimit -d 1572864 && ulimit -t 120 && exec \"$0\" {arguments} --json");
    let mut command = scratch.command("sh");
    let output = command
        .env("RAYON_NUM_THREADS", "2")
        .env("MIMALLOC_ARENA_RESERVE", "64MiB")
        .args(["-c", &script, CGRAPH])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn hostile_files_cost_only_themselves_and_the_same_on_every_run() {
    let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(1));
    let nested = |open: &str, close: &str| format!("x = {}1{};\n", open.repeat(100_000), close.repeat(100_000));
    for extension in ["c", "cpp", "cs", "go", "java", "kt", "php", "py", "rb", "rs", "sh", "ts"] {
        scratch.write(&format!("nested.{extension}"), &nested("(", ")"));
    }
    let marks = b"(){}[]<>;,.=+-*/&|!?:'\"`#@ abc\n\\";
    let junk = String::from_iter((0..50_000).map(|_| char::from(marks[random.usize(..marks.len())])));
    let bundle = (0..5000).map(|n| format!("function f{n}(a){{return a?f{}(a-1):[a,{{b:a}}]}};", n / 2));
    let skipped = [
        ("open_strings.kt", "\"${".repeat(3000)),
        ("open_strings.pl", "\"${".repeat(3000)),
        (
            "recovery.go",
            ["package p\nx = ", &"=".repeat(3000), "[ ", &"/*".repeat(3000), &"{-".repeat(3000), &"(*".repeat(3000)]
                .concat(),
        ),
        ("rescanned.cs", format!("A{}{} x;", "<A".repeat(30_000), ">".repeat(30_000))),
        ("video.ts", "G\0\u{11}\u{10}".repeat(100_000)),
    ];
    skipped.iter().for_each(|(path, text)| scratch.write(path, text));
    scratch.write("junk.ts", &junk);
    scratch.write("bundle.min.js", &String::from_iter(bundle));
    fs::File::create(scratch.root().join("sparse.c")).unwrap().set_len(8 << 30).unwrap();
    symlink("loop.py", scratch.root().join("loop.py")).unwrap();
    assert!(scratch.command("mkfifo").arg("pipe.py").status().unwrap().success());

    let report = capped(&scratch, "index");
    let listed = Vec::from_iter(report["skipped"].as_array().unwrap().iter().map(|row| row["file"].as_str().unwrap()));
    for path in skipped.map(|(path, _)| path).into_iter().chain(["sparse.c"]) {
        assert!(listed.contains(&path), "{path} is not among {listed:?}");
    }
    assert_eq!(capped(&scratch, "index --full"), report);
    assert_eq!(column(&capped(&scratch, "callers tax.py::rate"), "name"), ["total"]);
    assert_eq!(column(&capped(&scratch, "callers f2000"), "name"), ["f4000", "f4001"]);
}

#[test]
fn an_amalgamated_source_is_ordinary() {
    let scratch = Scratch::new();
    let comment = "** A line of the kind of comment that makes up most of such a file.\n".repeat(27);
    let function =
        |n: usize| format!("/*\n{comment}*/\nstatic int step{n}(int a) {{ return step{}(a) + 1; }}\n", n / 2);
    scratch.write("all.c", &String::from_iter((0..5600).map(function)));
    assert!(fs::metadata(scratch.root().join("all.c")).unwrap().len() > 10 << 20);
    assert_eq!(column(&capped(&scratch, "callers step2000"), "name"), ["step4000", "step4001"]);
}
