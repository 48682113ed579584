//! Indexing and garbage collection.

use std::{fmt, path::Path};

use codegraph_index::{GcReport, IndexReport};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::info::{LISTED, write_list};
use crate::{
    Control, Error, GcOptions, GraphInfo, IndexOptions, LspReport, Project, Projects, Scope, ServerReport,
    text::{counted, put},
};

/// How many files of each list the text names.
const SHOWN: usize = 10;

impl Project {
    /// Indexes now, and says what changed. `options.branch` defaults to this project's branch.
    pub fn index(&self, options: &IndexOptions) -> Result<Indexed, Error> {
        let options = IndexOptions { branch: options.branch.clone().or(self.branch.clone()), ..options.clone() };
        let report = self.workspace.index(&options, &self.control)?;
        Ok(Indexed::new(&Scope { view: report.view.clone(), project: self.clone() }, report))
    }

    /// Drops the graphs and cached facts that are no longer needed.
    pub fn gc(&self, options: &GcOptions) -> Result<Collected, Error> {
        Ok(self.workspace.gc(options)?.into())
    }
}

/// Asks for a project to be indexed now.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct IndexRepo {
    /// A folder or git URL; the server's project by default.
    pub path_or_url: Option<String>,
    /// A git ref to read without a checkout, or a label to store the working tree under.
    pub branch: Option<String>,
    /// False parses every file again.
    pub incremental: Option<bool>,
    /// Patterns in gitignore syntax. They stay until others are given.
    pub ignore: Option<Vec<String>>,
    /// See [`IndexOptions::lsp`]. It starts programs, so no request that is read from JSON can set it.
    #[serde(skip)]
    pub lsp: bool,
}

impl IndexRepo {
    /// Indexes one of `projects`.
    pub fn run(self, projects: &Projects, control: &Control) -> Result<Indexed, Error> {
        let project = self.project(projects)?.with_control(control);
        let full = self.incremental == Some(false);
        project.index(&IndexOptions { branch: None, full, ignore: self.ignore, lsp: self.lsp })
    }

    pub(crate) fn project(&self, projects: &Projects) -> Result<Project, Error> {
        // A folder here may have the name of a known project elsewhere, and it is the folder that is meant.
        let is_folder = |place: &str| Path::new(place).is_relative() && Path::new(place).is_dir();
        let place = self.path_or_url.clone().map(|place| if is_folder(&place) { format!("./{place}") } else { place });
        projects.get(place.as_deref(), self.branch.as_deref())
    }
}

/// What indexing did. Each list is cut at 100, beside its total.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Indexed {
    /// The graph that it left.
    #[serde(flatten)]
    pub graph: GraphInfo,
    /// `incremental` if it started from a stored graph, otherwise `full`.
    pub mode: &'static str,
    /// How many files had to be parsed.
    pub files_parsed: usize,
    /// The files that are new, gone or different.
    pub files_changed: Vec<String>,
    /// How many those are.
    pub files_changed_total: usize,
    /// The files that moved.
    pub renamed: Vec<Renamed>,
    /// How many those are.
    pub renamed_total: usize,
    /// What the language servers did, if they were to be asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lsp: Option<LspReport>,
}

/// A file that moved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Renamed {
    /// Its old path.
    pub from: String,
    /// Its new path.
    pub to: String,
}

impl Indexed {
    pub(crate) fn new(scope: &Scope, report: IndexReport) -> Self {
        Self {
            graph: GraphInfo::new(scope),
            mode: if report.incremental { "incremental" } else { "full" },
            files_parsed: report.parsed,
            files_changed_total: report.changed.len(),
            files_changed: report.changed.into_iter().take(LISTED).collect(),
            renamed_total: report.renamed.len(),
            renamed: report.renamed.into_iter().take(LISTED).map(|(from, to)| Renamed { from, to }).collect(),
            lsp: report.lsp,
        }
    }
}

impl fmt::Display for Indexed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        put!(f, "Indexed ({}): {} parsed", self.mode, counted(self.files_parsed, "file"))?;
        self.graph.write(f, SHOWN)?;
        if self.mode == "incremental" {
            write_list(f, "Changed", self.files_changed_total, self.files_changed.iter().take(SHOWN).cloned())?;
        }
        let renamed = self.renamed.iter().take(SHOWN).map(|Renamed { from, to }| format!("{from} -> {to}"));
        write_list(f, "Renamed", self.renamed_total, renamed)?;
        self.lsp.iter().try_for_each(|report| write_servers(f, report))
    }
}

fn write_servers(f: &mut fmt::Formatter<'_>, report: &LspReport) -> fmt::Result {
    for ServerReport { name, calls, resolved, external, undecided, note, .. } in &report.servers {
        let unanswered = calls.saturating_sub(resolved + external + undecided);
        if unanswered < *calls {
            let answered = counted(calls - unanswered, "call");
            put!(
                f,
                "{name} answered for {answered}: {resolved} in the project, {external} in libraries, {undecided} undecided"
            )?;
        }
        if let Some(note) = note {
            put!(f, "No answer for {}: {name} {note}", counted(unanswered, "call"))?;
        }
    }
    if report.servers.iter().any(|server| server.undecided > 0 && server.resolved + server.external == 0) {
        put!(f, "A server that decides nothing may lack the project's dependencies; `index --full --lsp` asks again")?;
    }
    if !report.languages_without_server.is_empty() {
        put!(f, "No language server is set for {}; add one to lsp.toml", report.languages_without_server.join(", "))?;
    } else if report.servers.is_empty() {
        put!(f, "There is nothing new to ask a language server")?;
    }
    Ok(())
}

/// What garbage collection dropped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Collected {
    /// The branches whose graphs went.
    pub dropped: Vec<String>,
    /// How many files' cached facts went.
    pub facts_dropped: usize,
    /// How much smaller the store is.
    pub bytes_freed: u64,
}

impl From<GcReport> for Collected {
    fn from(report: GcReport) -> Self {
        Self { dropped: report.dropped, facts_dropped: report.facts_dropped, bytes_freed: report.bytes_freed }
    }
}

impl fmt::Display for Collected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (graphs, files) = (counted(self.dropped.len(), "graph"), counted(self.facts_dropped, "file"));
        put!(f, "Dropped {graphs} and the cached facts of {files}; {:.1} MB freed", self.bytes_freed as f64 / 1e6)?;
        self.dropped.iter().try_for_each(|branch| put!(f, "  {branch}"))
    }
}
