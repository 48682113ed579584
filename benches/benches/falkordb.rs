//! Forty queries on django, in the embedded engine and in FalkorDB. See `docs/falkordb.md`.
//!
//! Our time has the check for changed files, parsing, planning and the answer's JSON. FalkorDB's is one round trip with
//! its plan cached and its indexes built, and the time that it reports itself.

use std::{
    env,
    error::Error,
    hint::black_box,
    process::{Command, ExitCode},
    time::Instant,
};

use codegraph_benches as _;
use codegraph_query::{Project, UserFolders, cypher::Cypher, remote::Remote};
use serde_json::json;

const QUERIES: &str = include_str!("../../codegraph-cli/tests/it/falkordb/queries.cypher");
const RUNS: usize = 21;
/// Our median may be this share of FalkorDB's.
const TARGET: f64 = 0.5;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<ExitCode> {
    let usage = "run: .ci/falkordb cargo bench -p codegraph-benches --bench falkordb -- DJANGO";
    let sources = env::args().skip(1).find(|argument| argument != "--bench").ok_or(usage)?;
    let [password, port] = ["PASSWORD", "PORT"].map(|name| env::var(format!("TEST_FALKORDB_{name}")).or(Err(usage)));
    let url = format!("redis://:{}@127.0.0.1:{}", password?, port?);

    let scratch = tempfile::tempdir()?;
    let commit = "cp -R \"$0\" \"$1\" && cd \"$1\" && git init -q -b main && git add -A && \
        git -c user.name=bench -c user.email=bench@example.com commit -q -m sources";
    let root = scratch.path().join("django");
    if !Command::new("sh").args(["-c", commit, &sources]).arg(&root).status()?.success() {
        return Err("the sources could not be copied and committed".into());
    }
    let project = Project::from(UserFolders::under(scratch.path().join("home")).open(root)?);
    project.watch();
    project.scope()?;
    let (remote, start) = (Remote::at(&url)?, Instant::now());
    let pushed = remote.push(&project)?;
    println!("{} in {:.1?}", pushed.to_string().trim_end(), start.elapsed());

    let params = json!({
        "class": "Field", "function": "reverse", "method": "django.db.models.base.Model.save",
        "target": "django.db.transaction.atomic", "file": "django/db/models/base.py", "folder": "django/db/",
        "prefix": "get_", "word": "cache", "names": ["save", "delete", "clean"],
    });
    let params = params.as_object().cloned();
    let header = String::from_iter(params.iter().flatten().map(|(name, value)| format!("{name}={value} ")));
    let (graph, mut connection) = (remote.graph("django", "main"), redis::Client::open(url)?.get_connection()?);
    let (mut columns, mut differing) = ([const { Vec::new() }; 3], 0);
    println!("{:>9} {:>9} {:>9} {:>6}  (ms)", "cgraph", "FalkorDB", "inside", "rows");
    for text in QUERIES.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
        let query = Cypher { params: params.clone(), limit: Some(500), ..Cypher::new(text) };
        let (here, there) = (project.query(&query)?, graph.query(&query)?);
        let is_same = (here.total, &here.result) == (there.total, &there.result);
        differing += usize::from(!is_same);

        let mut command = redis::cmd("GRAPH.RO_QUERY");
        command.arg(&pushed.graph).arg(format!("CYPHER {header}{text}")).arg("--compact");
        let mut runs = [const { Vec::new() }; 3];
        for _ in 0..RUNS {
            let start = Instant::now();
            black_box(serde_json::to_vec(&project.query(&query)?)?);
            let middle = Instant::now();
            let (_, _, statistics): (redis::Value, redis::Value, Vec<String>) = command.query(&mut connection)?;
            runs[1].push(middle.elapsed().as_secs_f64() * 1e3);
            runs[0].push((middle - start).as_secs_f64() * 1e3);
            let inside = statistics.iter().find_map(|line| line.strip_prefix("Query internal execution time: "));
            runs[2].push(inside.ok_or("no time was reported")?.trim_end_matches(" milliseconds").parse()?);
        }
        let times = runs.map(median);
        let ([ours, theirs, inside], mark) = (times, if is_same { "" } else { "DIFFERENT ROWS " });
        println!("{ours:9.3} {theirs:9.3} {inside:9.3} {:6}  {mark}{text:.90}", here.total);
        columns.iter_mut().zip(times).for_each(|(column, time)| column.push(time));
    }
    let [ours, theirs, inside] = columns.each_ref().map(|column| column.iter().sum::<f64>());
    println!("{ours:9.3} {theirs:9.3} {inside:9.3}         in all");
    let [ours, theirs, inside] = columns.map(median);
    println!(
        "{ours:9.3} {theirs:9.3} {inside:9.3}         median: {:.2} of FalkorDB's; {differing} differ",
        ours / theirs
    );
    Ok(ExitCode::from(u8::from(differing > 0 || ours > theirs * TARGET)))
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[(times.len() - 1) / 2].midpoint(times[times.len() / 2])
}
