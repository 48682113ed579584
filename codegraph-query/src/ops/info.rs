//! What a graph holds, and what it lacks.

use std::{collections::BTreeMap, fmt};

use serde::Serialize;

use crate::{
    Error, Origin, Query, Scope,
    graph::Coverage,
    text::{counted, optional, put},
};

/// A summary's lists are cut at this length.
pub(super) const LISTED: usize = 100;

/// Asks for a summary of the graph.
#[derive(Clone, Copy, Debug, Default)]
pub struct Info;

/// A summary of one graph. Each list is cut at 100, beside its total.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GraphInfo {
    /// The project's name.
    pub project_name: String,
    /// The branch or label.
    pub branch: String,
    /// `code:{project}:{branch}`.
    pub graph_name: String,
    /// The project's folder.
    pub root: String,
    /// What was read: `working_tree`, `git_ref` or `label`.
    pub origin: &'static str,
    /// The commit that was read or is checked out.
    pub commit: Option<String>,
    /// How many files were indexed.
    pub num_files: usize,
    /// How many nodes there are.
    pub num_nodes: usize,
    /// How many edges there are.
    pub num_edges: usize,
    /// How many calls have no known target.
    pub num_unresolved_calls: usize,
    /// How many of the edges language servers gave, if any of their answers are kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub num_lsp_edges: Option<usize>,
    /// The languages of the indexed files, sorted.
    pub languages_detected: Vec<String>,
    /// The files that are not in the graph, and the folders that could not be read.
    pub skipped: Vec<FileProblem>,
    /// How many those are.
    pub skipped_total: usize,
    /// The files of which a part could not be parsed or analysed.
    pub partial: Vec<FileProblem>,
    /// How many those are.
    pub partial_total: usize,
}

/// A file that is not wholly in the graph.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FileProblem {
    /// Its path.
    pub file: String,
    /// Why.
    pub reason: String,
}

impl Query for Info {
    type Answer = GraphInfo;

    fn answer(&self, scope: &Scope) -> Result<GraphInfo, Error> {
        Ok(GraphInfo::new(scope))
    }
}

pub(super) fn graph_name(project: &str, branch: &str) -> String {
    format!("code:{project}:{branch}")
}

pub(super) fn origin_name(origin: Origin) -> &'static str {
    match origin {
        Origin::WorkingTree => "working_tree",
        Origin::GitRef => "git_ref",
        Origin::Label => "label",
    }
}

impl GraphInfo {
    pub(super) fn new(scope: &Scope) -> Self {
        let graph = scope.graph();
        let problems = |coverage| {
            let files = || scope.problems().filter(move |problem| problem.0 == coverage);
            let listed =
                files().take(LISTED).map(|(_, file, reason)| FileProblem { file: file.into(), reason: reason.into() });
            (listed.collect(), files().count())
        };
        let ((skipped, skipped_total), (partial, partial_total)) =
            (problems(Coverage::Skipped), problems(Coverage::Partial));
        let mut languages = BTreeMap::<_, usize>::new();
        for file in graph.files().filter(|file| file.node().is_some()) {
            *languages.entry(file.language()).or_default() += 1;
        }
        Self {
            project_name: scope.project.name().into(),
            branch: scope.branch().into(),
            graph_name: graph_name(scope.project.name(), scope.branch()),
            root: scope.project.root().display().to_string(),
            origin: origin_name(scope.view.origin()),
            commit: scope.view.commit(),
            num_files: languages.values().sum(),
            num_nodes: graph.node_count(),
            num_edges: graph.edge_count(),
            num_unresolved_calls: graph.files().map(|file| file.unresolved_calls().len()).sum(),
            num_lsp_edges: graph.amendments().map(codegraph_core::Amendments::added),
            languages_detected: languages.into_keys().map(Into::into).collect(),
            skipped,
            skipped_total,
            partial,
            partial_total,
        }
    }

    /// Writes the summary with the first `shown` files of each list.
    pub(super) fn write(&self, f: &mut fmt::Formatter<'_>, shown: usize) -> fmt::Result {
        let commit = optional(" at ", self.commit.as_deref().map(|commit| commit.get(..12).unwrap_or(commit)));
        put!(f, "{}  {} ({}{commit})", self.graph_name, self.root, self.origin.replace('_', " "))?;
        put!(
            f,
            "{}{}; {}, {}, {}",
            counted(self.num_files, "file"),
            optional(" in ", (self.num_files > 0).then(|| self.languages_detected.join(", "))),
            counted(self.num_nodes, "node"),
            counted(self.num_edges, "edge"),
            counted(self.num_unresolved_calls, "unresolved call"),
        )?;
        if let Some(edges) = self.num_lsp_edges {
            put!(f, "With answers of language servers ({}); `cgraph index --full` drops them", counted(edges, "edge"))?;
        }
        if self.num_files == 0 && self.skipped_total == 0 {
            put!(f, "No file is in a supported language, or an ignore rule such as a .gitignore's covers them all")?;
        }
        let lists =
            [("Skipped", &self.skipped, self.skipped_total), ("Partly parsed", &self.partial, self.partial_total)];
        for (state, files, total) in lists {
            write_list(
                f,
                state,
                total,
                files.iter().take(shown).map(|file| format!("{}: {}", file.file, file.reason)),
            )?;
        }
        Ok(())
    }
}

/// Writes `lines`, the first of `total` about files, under a heading.
pub(super) fn write_list(
    f: &mut fmt::Formatter<'_>,
    heading: &str,
    total: usize,
    mut lines: impl ExactSizeIterator<Item = String>,
) -> fmt::Result {
    if total > 0 {
        let part = (1..total).contains(&lines.len()).then(|| lines.len());
        put!(f, "{heading}: {}{}", counted(total, "file"), optional(", the first ", part))?;
    }
    lines.try_for_each(|line| put!(f, "  {line}"))
}

impl fmt::Display for GraphInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, LISTED)
    }
}
