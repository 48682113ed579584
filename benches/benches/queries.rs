//! Opening a snapshot, and each query with its text, on a graph of about 100,000 nodes.

use codegraph_query::{
    Callees, Callers, Cycles, DeadCode, Dependencies, Direction, Explore, ExportFormat, FileNeighbors, FindSymbol,
    Impact, Neighbors, Paths, Project, Query, Scope, Search, UserFolders,
};
use criterion::Criterion;

fn query(criterion: &mut Criterion, scope: &Scope, name: &str, query: impl Query) {
    criterion.bench_function(&format!("query/{name}"), |b| b.iter(|| scope.query(&query).unwrap().to_string()));
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let folder = codegraph_benches::generate(2000).unwrap();
    let home = tempfile::TempDir::new().unwrap();
    let open = || Project::from(UserFolders::under(home.path()).open(folder.path()).unwrap());
    let (c, scope) = (&mut criterion, &open().scope().unwrap());

    // A label is read as it is stored, so this is the cost of the snapshot alone.
    open().on_branch(Some("stored")).index(&Default::default()).unwrap();
    c.bench_function("open/snapshot", |b| b.iter(|| open().on_branch(Some("stored")).scope().unwrap()));
    c.bench_function("open/snapshot and check every file", |b| b.iter(|| open().scope().unwrap()));
    let watched = open();
    watched.watch();
    c.bench_function("open/watched", |b| b.iter(|| watched.scope().unwrap()));

    query(c, scope, "search rare word", Search::new("Unit1234"));
    query(c, scope, "search common words", Search::new("parse config"));
    query(c, scope, "search with a typo", Search::new("prase config"));
    query(c, scope, "search prefix", Search { prefix: Some("Unit12".into()), ..Search::default() });
    query(c, scope, "find symbol", FindSymbol::named("Unit700.loadIndex"));
    query(c, scope, "callers", Callers::of("Unit700.loadIndex"));
    query(c, scope, "callers of a hub", Callers::of("Log.note"));
    query(c, scope, "callees", Callees::of("Unit700.loadIndex"));
    query(c, scope, "dependencies", Dependencies::of("Unit700"));
    query(c, scope, "neighbors", Neighbors { direction: Some(Direction::Both), ..Neighbors::of("Unit700.run") });
    query(c, scope, "file neighbors", FileNeighbors::of("Unit700.java"));
    query(c, scope, "impact", Impact::of("Unit700.loadIndex"));
    query(c, scope, "impact to depth 10", Impact { depth: Some(10), ..Impact::of("Unit3.loadIndex") });
    query(c, scope, "paths", Paths::between("Unit1500.run", "Unit92.checkConfig"));
    query(c, scope, "explore", Explore::of(["Unit700.loadIndex", "Unit350.writeIndex"]));
    query(c, scope, "map", Explore::default());
    query(c, scope, "dead code", DeadCode { include_public: true, ..DeadCode::default() });
    query(c, scope, "cycles", Cycles::default());
    c.bench_function("query/miss", |b| b.iter(|| scope.query(&Callers::of("Unit700.laodIndex")).unwrap_err()));
    c.bench_function("query/export", |b| b.iter(|| scope.export(ExportFormat::Jsonl, std::io::sink()).unwrap()));
    criterion.final_summary();
}
