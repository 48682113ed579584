//! The `cgraph` and `cgraph-mcp` programs.
//!
//! Invariant: this crate only translates. It does not know how anything is computed.

mod allocator;
mod args;
mod progress;
mod serve;
mod setup;
mod urls;

use std::{
    cell::Cell,
    ffi::OsString,
    fmt::Display,
    io::{self, BufWriter, Write},
    process::ExitCode,
    time::Duration,
};

use args::{About, Cli, Command, Entity, Gate, Layout, Page, Shared};
use clap::CommandFactory;
use codegraph_query::{
    BlastRadius, Callees, Callers, CoChanges, Conflicts, Cycles, DeadCode, Deps, Diff, Error, Explore, FindSymbol,
    GcOptions, GraphList, Harmless, Hotspots, Impact, IndexRepo, Info, LanguageList, Neighbors, Paths, Profile,
    Project, Projects, Query, Relations, Review, Search, WhoOwns,
    ask::Client,
    cypher::Cypher,
    remote::{Remote, RemoteGraph},
    write_json,
};
use progress::Bar;
use serde::Serialize;
use setup::{Scope, Setup};

/// Runs a command line. The code is 0 for an answer, 1 when no symbol or several match or `--fail-on` is met, and 2
/// for anything else.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    allocator::tune();
    let Cli { command, repo, branch, json, db } = urls::parse(arguments);
    let tools = if db.is_some() { Profile::Cartograph } else { Profile::Default };
    let context = Context { repo, branch, json, tools, has_failed: Cell::default(), bar: Bar::default() };
    let outcome = match context.execute(command) {
        Ok(()) => Ok(context.has_failed.get().into()),
        Err(Error::NoMatch(no_match)) => context.print(&no_match).map(|()| 1),
        Err(error) => Err(error),
    };
    context.bar.clear();
    ExitCode::from(outcome.unwrap_or_else(|error| match error {
        Error::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => context.has_failed.get().into(),
        error => {
            _ = writeln!(io::stderr(), "cgraph: {}", Harmless(error));
            2
        }
    }))
}

/// The options that every command shares.
struct Context {
    repo: Option<String>,
    branch: Option<String>,
    json: bool,
    /// What a server lists unless it is told.
    tools: Profile,
    /// Whether `--fail-on` was met.
    has_failed: Cell<bool>,
    bar: Bar,
}

impl Context {
    fn execute(&self, command: Command) -> Result<(), Error> {
        match command {
            Command::Index { place, full, ignore, lsp } => {
                let request = IndexRepo {
                    path_or_url: place,
                    branch: self.branch.clone(),
                    incremental: Some(!full),
                    ignore,
                    lsp,
                };
                self.print(&request.run(&self.projects(), &self.bar.control())?)
            }
            Command::Info => self.answer(Info),
            Command::List(Shared { remote: Some(url) }) => {
                self.print(&Remote::from_env(url.as_deref())?.graphs(self.repo.as_deref())?)
            }
            Command::List(_) if self.repo.is_some() => self.print(&GraphList::of(&[self.project()?])),
            Command::List(_) => self.print(&GraphList::all()),
            Command::Languages => self.print(&LanguageList::all()),
            Command::Explore { symbols, budget } => self.answer(Explore { budget, ..Explore::of(symbols) }),
            Command::Search { query, prefix, page: Page { limit, offset } } => {
                self.answer(Search { query: query.map(|words| words.join(" ")), prefix, limit, offset })
            }
            Command::Symbol { name, file, page: Page { limit, offset } } => {
                self.answer(FindSymbol { name: name.into(), file, limit, offset })
            }
            Command::Callers(About { symbol, page: Page { limit, offset } }) => {
                self.answer(Callers { limit, offset, ..Callers::of(symbol) })
            }
            Command::Callees(About { symbol, page: Page { limit, offset } }) => {
                self.answer(Callees { limit, offset, ..Callees::of(symbol) })
            }
            Command::Neighbors { about: About { symbol, page: Page { limit, offset } }, rel, direction } => {
                let relation = rel.map(|lists| Relations(lists.into_iter().flat_map(|list| list.0).collect()));
                self.answer(Neighbors { symbol_id: symbol.into(), relation, direction, limit, offset })
            }
            Command::Impact { about: About { symbol, page: Page { limit, offset } }, depth, direction } => {
                self.answer(Impact { symbol_id: symbol.into(), direction, depth, limit, offset })
            }
            Command::Paths { source, dest, max_paths, offset, include_tests } => {
                let include_tests = include_tests.then_some(true);
                self.answer(Paths { max_paths, offset, include_tests, ..Paths::between(source, dest) })
            }
            Command::Query { cypher, param, page: Page { limit, offset }, shared } => {
                let query = Cypher { params: Some(param.into_iter().collect()), limit, offset, ..Cypher::new(cypher) };
                match shared.remote {
                    Some(url) => self.print(&self.remote_graph(url)?.query(&query)?),
                    None => self.answer(query),
                }
            }
            Command::Ask { question, shared } => {
                let (question, model) = (question.join(" "), Client::from_env()?);
                self.print(&match shared.remote {
                    Some(url) => self.remote_graph(url)?.ask(&question, &model),
                    None => self.project()?.scope()?.ask(&question, &model),
                }?)
            }
            Command::Push { url } => self.print(&Remote::from_env(url.as_deref())?.push(&self.project()?)?),
            Command::Migrate { url, dry_run: true } => self.print(&Remote::from_env(url.as_deref())?.plan_migration()?),
            Command::Migrate { url, dry_run: false } => self.print(&Remote::from_env(url.as_deref())?.migrate()?),
            Command::Review { base, fail_on, format, page: Page { limit, offset } } => {
                let review = self.project()?.query(&Review { base, limit, offset })?;
                self.has_failed.set(fail_on == Some(Gate::Broken) && review.is_broken);
                match format {
                    Layout::Text => self.print(&review),
                    Layout::Markdown => self.write(|out| Ok(out.write_all(review.markdown().as_bytes())?)),
                }
            }
            Command::Diff { base, head, page: Page { limit, offset } } => {
                self.answer(Diff { base, head, limit, offset })
            }
            Command::Conflicts { ours, theirs, page: Page { limit, offset } } => {
                self.answer(Conflicts { ours, theirs, limit, offset })
            }
            Command::BlastRadius { about: Entity { entity, page: Page { limit, offset } }, depth } => {
                self.answer(BlastRadius { entity: entity.into(), depth, limit, offset })
            }
            Command::Deps { about: Entity { entity, page: Page { limit, offset } }, direction } => {
                self.answer(Deps { entity: entity.into(), direction, limit, offset })
            }
            Command::CoChanges(Entity { entity, page: Page { limit, offset } }) => {
                self.answer(CoChanges { entity: entity.into(), limit, offset })
            }
            Command::WhoOwns(Entity { entity, page: Page { limit, offset } }) => {
                self.answer(WhoOwns { entity: entity.into(), limit, offset })
            }
            Command::Hotspots { churn, page: Page { limit, offset } } => self.answer(Hotspots { churn, limit, offset }),
            Command::DeadCode { include_public, page: Page { limit, offset } } => {
                self.answer(DeadCode { include_public, limit, offset })
            }
            Command::Cycles(Page { limit, offset }) => self.answer(Cycles { limit, offset }),
            Command::Export { symbol, format, depth } => {
                let scope = self.project()?.scope()?;
                self.write(|out| match symbol {
                    Some(symbol) => scope.export_around(&symbol.into(), depth, format, out),
                    None => scope.export(format, out),
                })
            }
            Command::Gc { ttl } => {
                let ttl = ttl.map_or(GcOptions::default().ttl, |days| Duration::from_hours(24 * u64::from(days)));
                self.print(&self.project()?.gc(&GcOptions { ttl, branches: Vec::from_iter(self.branch.clone()) })?)
            }
            Command::Serve { http, tools, wait } => self.serve(http.as_deref(), tools, wait),
            Command::Ui { port, no_open } => self.ui(port, no_open),
            Command::Install { client, scope, tools, print: true, format } => {
                let clients = client.iter().copied().map(Some).chain(client.is_empty().then_some(None));
                let entries: Result<String, _> =
                    self.set_up(scope, |setup| clients.map(|client| setup.entry(client, format, tools)).collect());
                self.write(|out| Ok(out.write_all(entries?.as_bytes())?))
            }
            Command::Install { client, scope, tools, .. } => {
                self.print(&self.set_up(scope, |setup| setup.install(&client, tools))?)
            }
            Command::Uninstall { client, scope } => self.print(&self.set_up(scope, |setup| setup.uninstall(&client))?),
            Command::InitAgent { file } => {
                self.print(&self.set_up(Scope::Project, |setup| setup.init_agent(file.as_deref()))?)
            }
            Command::Completions { shell } => {
                // The generator panics if it cannot write, as on a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "cgraph", &mut script);
                self.write(|out| Ok(out.write_all(&script)?))
            }
        }
    }

    fn set_up<T>(&self, scope: Scope, work: impl FnOnce(Setup<'_>) -> Result<T, Error>) -> Result<T, Error> {
        work(Setup { root: self.project()?.root(), scope })
    }

    fn projects(&self) -> Projects {
        Projects::new(self.repo.clone(), self.branch.clone())
    }

    fn project(&self) -> Result<Project, Error> {
        Ok(self.projects().get(None, None)?.with_control(&self.bar.control()))
    }

    fn remote_graph(&self, url: Option<String>) -> Result<RemoteGraph, Error> {
        Remote::from_env(url.as_deref())?.find(self.repo.as_deref(), self.branch.as_deref())
    }

    fn answer(&self, query: impl Query) -> Result<(), Error> {
        self.print(&self.project()?.query(&query)?)
    }

    fn print(&self, answer: &(impl Serialize + Display)) -> Result<(), Error> {
        self.write(|out| Ok(if self.json { write_json(out, answer) } else { write!(out, "{answer}") }?))
    }

    fn write(&self, body: impl FnOnce(&mut BufWriter<io::StdoutLock<'_>>) -> Result<(), Error>) -> Result<(), Error> {
        self.bar.clear();
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        body(&mut out)?;
        Ok(out.flush()?)
    }
}
