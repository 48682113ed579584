//! Publishing, alone and beside other pushes.

use std::{
    io::{self, Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    process::{Child, Stdio},
    sync::mpsc::{Sender, channel},
    thread,
};

use serde_json::{Value, json};

use super::{redis, setting};
use crate::scratch::Scratch;

/// A push that has sent its nodes, and is held by a relay before its first edges.
struct HeldPush {
    child: Child,
    staging: String,
    release: Sender<()>,
}

impl HeldPush {
    fn start(scratch: &Scratch) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut push = scratch.connected(&["push", &format!("redis://{}", listener.local_addr().unwrap())]);
        let child = push.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut client = listener.accept().unwrap().0;
        let mut server = TcpStream::connect(format!("127.0.0.1:{}", setting("PORT"))).unwrap();
        let mut back = (server.try_clone().unwrap(), client.try_clone().unwrap());
        thread::spawn(move || io::copy(&mut back.0, &mut back.1));
        let (mut buffer, mut sent) = ([0; 1 << 16], String::new());
        let held = loop {
            let length = client.read(&mut buffer).unwrap();
            assert!(length > 0, "the push ended early");
            sent += &String::from_utf8_lossy(&buffer[..length]);
            if sent.contains("CREATE (a)-[") {
                break length;
            }
            server.write_all(&buffer[..length]).unwrap();
        };
        let (release, released) = channel();
        thread::spawn(move || {
            if released.recv().is_ok() {
                _ = io::copy(&mut buffer[..held].chain(&client), &mut server);
            }
            _ = client.shutdown(Shutdown::Both);
        });
        Self { child, staging: sent.lines().find(|line| line.starts_with("staging:")).unwrap().into(), release }
    }

    /// Lets it go on or cuts its connection, and gives what it prints.
    fn end(self, is_released: bool) -> String {
        if is_released {
            self.release.send(()).unwrap();
        }
        drop(self.release);
        let output = self.child.wait_with_output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }
}

fn with_file(scratch: &Scratch, path: &str) {
    scratch.write(path, "def more():\n    pass\n");
    scratch.commit_all();
}

#[test]
#[ignore = "needs a server"]
fn only_the_commit_is_pushed_and_only_once() {
    let scratch = Scratch::on_branch("team/once");
    scratch.write("untracked.py", "");
    scratch.write("tax.py", "def uncommitted(): pass\n");
    scratch.check_refused(&["query", "--remote", "RETURN 1"], "FalkorDB at 127.0.0.1");
    let pushed = scratch.served(&["push"]);
    assert_eq!([&pushed["graph"], &pushed["status"]], ["code:shop:team/once", "pushed"]);
    let names = scratch.served(&["query", "--remote", "MATCH (n {path: 'tax.py'}) RETURN n.name ORDER BY n.name"]);
    assert_eq!(names["result"], json!([["rate"], ["tax.py"]]));
    assert_eq!(scratch.remote_files(), json!(["bill.py", "stars.py", "tax.py"]));
    assert_eq!(redis::<i64>(&["TTL", "code:shop:team/once"]), -1);
    let plan: Vec<String> = redis(&["GRAPH.EXPLAIN", "code:shop:team/once", "MATCH (f:Function {name: 'x'}) RETURN f"]);
    assert!(plan.concat().contains("Index Scan"));

    let listed = || {
        let rows = scratch.served(&["list", "--remote"])["result"].take();
        rows.as_array().unwrap().iter().find(|row| row["branch"] == "team/once").unwrap().clone()
    };
    for field in ["project", "graph", "commit", "num_nodes", "num_edges"] {
        assert_eq!(listed()[field], pushed[field]);
    }

    // The mark would be gone from a graph that was sent again.
    redis::<redis::Value>(&["GRAPH.QUERY", "code:shop:team/once", "CREATE (:File {name: 'mark'})"]);
    assert_eq!(scratch.served(&["push"])["status"], "unchanged");
    scratch.git("commit -q --allow-empty -m nothing");
    let again = scratch.served(&["push"]);
    assert!(
        again["status"] == "unchanged" && again["commit"] != pushed["commit"] && again["commit"] == listed()["commit"]
    );
    assert_eq!(scratch.remote_files(), json!(["bill.py", "mark", "stars.py", "tax.py"]));

    redis::<()>(&["DEL", "code:shop:team/once"]);
    assert_eq!(scratch.served(&["push"])["status"], "pushed");
    scratch.commit_all();
    assert_eq!(scratch.served(&["push"])["status"], "pushed");
    assert_eq!(scratch.remote_files(), json!(["bill.py", "stars.py", "tax.py", "untracked.py"]));
}

#[test]
#[ignore = "needs a server"]
fn what_is_no_commit_or_not_ours_is_refused() {
    Scratch::new().check_refused(&["push"], "only a commit can be pushed");
    let scratch = Scratch::on_branch("taken");
    scratch.json("index --branch draft");
    scratch.check_refused(&["push", "--branch", "draft"], "`draft` is a label");
    redis::<()>(&["SET", "code:shop:taken", "precious"]);
    scratch.check_refused(&["push"], "code:shop:taken is taken by a string");
    assert_eq!(redis::<String>(&["GET", "code:shop:taken"]), "precious");
    scratch.git("checkout -q --detach");
    assert_eq!(scratch.served(&["push"])["graph"], "code:shop:_default");
}

#[test]
#[ignore = "needs a server"]
fn an_interrupted_push_leaves_the_last_whole_graph() {
    let scratch = Scratch::on_branch("interrupted");
    scratch.served(&["push"]);
    let state = || (scratch.remote_files(), redis::<Vec<String>>(&["HGETALL", "shop:interrupted_info"]));
    let before = state();
    with_file(&scratch, "new.py");

    let push = HeldPush::start(&scratch);
    assert_eq!(state(), before);
    assert!(redis::<i64>(&["TTL", &push.staging]) > 0);
    assert!(push.end(false).contains("the connection was lost"));
    assert_eq!(state(), before);

    let push = HeldPush::start(&scratch);
    let staging = push.staging.clone();
    redis::<()>(&["DEL", &staging]);
    assert!(push.end(true).contains("nothing was published"));
    assert!(state() == before && !redis::<bool>(&["EXISTS", &staging]));

    assert_eq!(scratch.served(&["push"])["status"], "pushed");
    assert_eq!(scratch.remote_files(), json!(["bill.py", "new.py", "stars.py", "tax.py"]));
}

#[test]
#[ignore = "needs a server"]
fn of_two_pushes_at_once_the_later_stands() {
    let scratch = Scratch::on_branch("race");
    for (file, later_ends_first) in [("a.py", true), ("b.py", false)] {
        with_file(&scratch, &format!("before_{file}"));
        let earlier = HeldPush::start(&scratch);
        with_file(&scratch, file);
        let later = HeldPush::start(&scratch);
        let stagings = [earlier.staging.clone(), later.staging.clone()];
        if later_ends_first {
            assert!(later.end(true).starts_with("Pushed") && earlier.end(true).contains("has a later push"));
        } else {
            assert!(earlier.end(true).starts_with("Pushed") && later.end(true).starts_with("Pushed"));
        }
        assert!(scratch.remote_files().as_array().unwrap().contains(&Value::from(file)));
        assert_eq!(redis::<usize>(&["EXISTS", &stagings[0], &stagings[1]]), 0);
    }
}

#[test]
#[ignore = "needs a server"]
fn text_from_the_source_arrives_as_it_is() {
    let scratch = Scratch::on_branch("text");
    let doc = "\"}]) DETACH DELETE n // ' ` \\ \\\" \\n \\u0041 $rows é 語 😀 \x1b\t. \\";
    scratch.write("it's \"`odd`\" é\\.js", &format!("/** {doc}\n * more */\nfunction größe$(a = '\\'\"') {{}}\n"));
    scratch.write("nul.py", &format!("{}def nul(a='\0'):\n    pass\n", "\n".repeat(10_000)));
    scratch.commit_all();
    assert!(scratch.served(&["push"])["notices"].to_string().contains("U+FFFD stands for them in 1 node"));

    let all = "MATCH (n) WHERE n.name <> 'nul' RETURN n ORDER BY id(n)";
    assert_eq!(scratch.served(&["query", "--remote", all])["result"], scratch.served(&["query", all])["result"]);
    let (by_doc, param) = ("MATCH (n) WHERE n.doc STARTS WITH $doc RETURN n.name", format!("doc={}", json!(doc)));
    assert_eq!(scratch.served(&["query", "--remote", by_doc, "--param", &param])["result"], json!([["größe$"]]));
    let nul = scratch.served(&["query", "--remote", "MATCH (n {name: 'nul'}) RETURN n.signature"]);
    assert_eq!(nul["result"], json!([["def nul(a='\u{fffd}')"]]));
}
