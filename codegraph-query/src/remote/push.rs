//! Publishes the graph of a commit.

use std::{fmt, io::BufWriter};

use redis::{Pipeline, cmd};
use serde::Serialize;

use super::{
    Remote, keys,
    link::{Info, Link},
    load,
};
use crate::{
    Error, ExportFormat, Origin, Project, Scope,
    text::{counted, put},
};

/// What a push did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Pushed {
    /// The server's address.
    pub server: String,
    /// The project's name.
    pub project: String,
    /// The branch.
    pub branch: String,
    /// `code:{project}:{branch}`.
    pub graph: String,
    /// The commit that was read.
    pub commit: String,
    /// `pushed`; `unchanged` if the server had an equal graph; `superseded` if a later push finished first.
    pub status: &'static str,
    /// How many nodes the commit has.
    pub num_nodes: usize,
    /// How many edges it has.
    pub num_edges: usize,
    /// What the graph lacks, and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
}

impl Remote {
    /// Publishes the commit of the project's branch, without uncommitted or untracked files.
    ///
    /// Readers have the last whole graph until this one is whole, however the push ends.
    pub fn push(&self, project: &Project) -> Result<Pushed, Error> {
        let mut link = self.connect()?;
        // Taken before the commit is read, so that of two pushes the later has the newer state.
        let stamp = stamp(&mut link)?;
        let (branch, scope) = committed(project)?;
        let push = Push {
            graph: keys::graph(project.name(), &branch),
            info: keys::info(project.name(), &branch),
            commit: scope.view.commit().unwrap_or_default(),
            digest: digest(&scope)?,
            scope: &scope,
            stamp,
        };
        let status = push.run(&mut link)?;
        let altered = scope.graph().nodes().filter(|&node| load::has_nul(node)).count();
        let altered = (altered > 0).then(|| {
            format!("FalkorDB cannot store NUL characters; U+FFFD stands for them in {}", counted(altered, "node"))
        });
        Ok(Pushed {
            server: self.to_string(),
            project: project.name().into(),
            branch,
            graph: push.graph,
            commit: push.commit,
            status,
            num_nodes: scope.graph().node_count(),
            num_edges: scope.graph().edge_count(),
            notices: scope.gaps().into_iter().chain(altered).collect(),
        })
    }
}

/// The project's branch, with the graph of its commit.
fn committed(project: &Project) -> Result<(String, Scope), Error> {
    let scope = project.scope()?;
    let branch = scope.branch().to_owned();
    let refuse = |reason: &str| Err(Error::Invalid(format!("only a commit can be pushed, and {reason}")));
    match scope.view.origin() {
        Origin::Label => refuse(&format!("`{branch}` is a label")),
        _ if scope.view.commit().is_none() => refuse(&format!("{} has none", project.root().display())),
        _ if branch.contains(':') => refuse("its name must have no colon"),
        Origin::GitRef => Ok((branch, scope)),
        Origin::WorkingTree => {
            let scope = scope.committed(if branch == keys::DEFAULT_BRANCH { "HEAD" } else { &branch })?;
            Ok((branch, scope))
        }
    }
}

/// A commit does not settle its graph: ignore patterns and our own version have a part too.
fn digest(scope: &Scope) -> Result<String, Error> {
    let mut hasher = BufWriter::with_capacity(1 << 16, blake3::Hasher::new());
    scope.export(ExportFormat::Jsonl, &mut hasher)?;
    Ok(hasher.into_inner().map_err(|error| error.into_error())?.finalize().to_string())
}

/// A name that no other push has. Names sort by the server's clock.
fn stamp(link: &mut Link<'_>) -> Result<String, Error> {
    let (seconds, microseconds): (u64, u64) = link.run(&cmd("TIME"))?;
    Ok(format!("{seconds:012}.{microseconds:06}-{:016x}", fastrand::u64(..)))
}

struct Push<'s> {
    scope: &'s Scope,
    graph: String,
    info: String,
    commit: String,
    digest: String,
    stamp: String,
}

impl Push<'_> {
    fn run(&self, link: &mut Link<'_>) -> Result<&'static str, Error> {
        let settled = link.transact(&[&self.graph, &self.info], |link, changes| {
            let info = link.info(&self.info)?;
            let is_there = link.has_graph(&self.graph)?;
            if is_there && self.is_superseded(link, &info)? {
                return Ok(Some("superseded"));
            }
            let is_equal = is_there && info.get(keys::DIGEST) == Some(&self.digest);
            if is_equal {
                self.describe(changes);
            }
            Ok(is_equal.then_some("unchanged"))
        })?;
        if let Some(status) = settled {
            return Ok(status);
        }
        let staging = keys::staging(&self.stamp);
        let status = load::load(link, &staging, self.scope.graph()).and_then(|()| self.publish(link, &staging));
        link.clean_up(cmd("DEL").arg(&staging));
        status
    }

    fn publish(&self, link: &mut Link<'_>, staging: &str) -> Result<&'static str, Error> {
        link.transact(&[&self.graph, &self.info, staging], |link, changes| {
            let graph = self.scope.graph();
            // A staging graph that expired or was evicted has been made anew by the next batch.
            if link.size(staging)? != (graph.node_count(), graph.edge_count()) {
                return Err(link.remote.failure("it lost a part of the graph during the push; nothing was published"));
            }
            let info = link.info(&self.info)?;
            if link.has_graph(&self.graph)? && self.is_superseded(link, &info)? {
                return Ok("superseded");
            }
            changes.rename(staging, &self.graph).persist(&self.graph);
            self.describe(changes);
            Ok("pushed")
        })
    }

    /// Whether the server has the work of a push that began after this one. A stamp from the future is of a clock
    /// that has since been set back.
    fn is_superseded(&self, link: &mut Link<'_>, info: &Info) -> Result<bool, Error> {
        match info.get(keys::PUSH) {
            Some(other) if *other > self.stamp => Ok(*other <= stamp(link)?),
            _ => Ok(false),
        }
    }

    fn describe(&self, changes: &mut Pipeline) {
        let graph = self.scope.graph();
        let fields = [
            (keys::COMMIT, self.commit.clone()),
            ("repo_url", self.scope.project.workspace.url().unwrap_or_default()),
            ("node_count", graph.node_count().to_string()),
            ("edge_count", graph.edge_count().to_string()),
            (keys::GAPS, self.scope.gaps().unwrap_or_default()),
            (keys::DIGEST, self.digest.clone()),
            (keys::PUSH, self.stamp.clone()),
        ];
        changes.cmd("HSET").arg(&self.info).arg(&fields);
    }
}

impl fmt::Display for Pushed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { server, graph, commit, .. } = self;
        let (nodes, edges) = (counted(self.num_nodes, "node"), counted(self.num_edges, "edge"));
        match self.status {
            "pushed" => put!(f, "Pushed {graph} at {commit:.12} to {server}: {nodes}, {edges}"),
            "unchanged" => put!(f, "{graph} on {server} is up to date at {commit:.12}; no graph was sent"),
            _ => put!(f, "{graph} on {server} has a later push; {commit:.12} was not published"),
        }?;
        self.notices.iter().try_for_each(|notice| put!(f, "{notice}"))
    }
}
