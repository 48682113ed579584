//! Cypher on a graph that a server holds.

use redis::cmd;

use super::{
    Remote, decode, keys,
    link::{ATTEMPTS, Info, Link, Rows},
    literal,
    rewrite::rewrite,
};
use crate::{
    Error, MAX_LIMIT, Project,
    ask::{self, Asked, Model},
    cypher::{Columns, Cypher, MAX_ROWS, Table},
    paging::Paging,
    text::excerpt,
};

/// Near names cost a pass over all nodes, so few are looked for.
const STRINGS_LOOKED_UP: usize = 3;
const NEAR_NAMES: usize = 5;
/// One typo leaves one half of a name as it is.
const SHARING_A_HALF: &str = "MATCH (n) WITH DISTINCT n.name AS name WHERE abs(size(name) - $size) <= 2 \
    AND (toLower(name) STARTS WITH $head OR toLower(name) ENDS WITH $tail) RETURN name LIMIT 1000";

/// One branch of a project, as it was last pushed.
#[derive(Clone, Debug)]
pub struct RemoteGraph {
    remote: Remote,
    project: String,
    branch: String,
}

impl Remote {
    /// The graph `code:{project}:{branch}`. Nothing is sent yet.
    pub fn graph(&self, project: &str, branch: &str) -> RemoteGraph {
        RemoteGraph { remote: self.clone(), project: project.into(), branch: branch.into() }
    }

    /// The graph of the project at `place`, or around the current folder. `place` may name one that only the server has.
    ///
    /// The branch is by default the one that is checked out, or else the only one that the server has.
    pub fn find(&self, place: Option<&str>, branch: Option<&str>) -> Result<RemoteGraph, Error> {
        let (project, checked_out) = identify(place)?;
        if let Some(branch) = branch.or(checked_out.as_deref()) {
            return Ok(self.graph(&project, branch));
        }
        match &branches(&mut self.connect()?, &project)?[..] {
            [only] => Ok(self.graph(&project, only)),
            known => Err(self.missing(&project, "choose a branch", known)),
        }
    }

    fn missing(&self, project: &str, problem: &str, branches: &[String]) -> Error {
        Error::Remote(match branches {
            [] => format!("FalkorDB at {self} has no project `{project}`; `cgraph push` publishes one"),
            _ => format!("{problem}; FalkorDB at {self} has `{project}` on {}", excerpt(&branches.join(", "), "", 500)),
        })
    }
}

/// The name of the project that `place` means, and its checked-out branch if it is on this machine.
pub(super) fn identify(place: Option<&str>) -> Result<(String, Option<String>), Error> {
    match (place.map_or_else(|| Project::around("."), Project::find), place) {
        (Ok(project), _) => Ok((project.name().into(), project.workspace.checked_out_branch().ok())),
        (Err(_), Some(name)) if !name.contains('/') => Ok((name.into(), None)),
        (Err(error), _) => Err(error),
    }
}

fn branches(link: &mut Link<'_>, project: &str) -> Result<Vec<String>, Error> {
    let graphs = link.graphs()?;
    let parts = graphs.iter().filter_map(|graph| keys::parts(graph));
    Ok(parts.filter(|parts| parts.0 == project).map(|parts| parts.1.into()).collect())
}

impl RemoteGraph {
    /// Runs `query` on the server, with the embedded engine's checks, time budget and most rows.
    pub fn query(&self, query: &Cypher) -> Result<Table, Error> {
        query.check()?;
        let paging = Paging::new(query.limit, MAX_LIMIT, query.offset)?;
        let (mut link, key) = (self.remote.connect()?, keys::info(&self.project, &self.branch));
        for _ in 0..ATTEMPTS {
            let info = link.info(&key)?;
            let table = match self.attempt(&mut link, query, paging, &info) {
                Err(error) if !matches!(error, Error::Invalid(_)) => return Err(error),
                outcome => outcome,
            };
            // The rows, the names that they refer to and the commit must be of one push.
            if link.run::<Option<String>>(cmd("HGET").arg(&key).arg(keys::PUSH))?.as_ref() == info.get(keys::PUSH) {
                return table;
            }
        }
        Err(self.remote.failure("the graph was replaced during each try of the query"))
    }

    /// Has `model` answer `question` from this graph.
    pub fn ask(&self, question: &str, model: &dyn Model) -> Result<Asked, Error> {
        ask::converse(question, model, &self.remote.control, &|query| self.query(query))
    }

    fn attempt(&self, link: &mut Link<'_>, query: &Cypher, paging: Paging, info: &Info) -> Result<Table, Error> {
        let (graph, Paging { offset, limit, .. }) = (keys::graph(&self.project, &self.branch), paging);
        if !link.has_graph(&graph)? {
            let problem = format!("the branch `{}` has not been pushed", self.branch);
            return Err(self.remote.missing(&self.project, &problem, &branches(link, &self.project)?));
        }
        let most = offset.saturating_add(MAX_ROWS).min(i32::MAX as usize);
        let rewritten = rewrite(query, most + 1, info.contains_key(keys::PUSH))?;
        let Rows { header, rows } = link.read(&graph, &rewritten.text, query.budget.time)?;
        let total = rows.len().min(most);
        let end = offset.saturating_add(limit).min(total);

        let mut notices = Vec::new();
        if rows.len() > most {
            notices.push(format!("There are more than {most} rows; count(*) says how many"));
        } else if rows.len() > MAX_LIMIT && result_limit(link) == Some(rows.len()) {
            notices.push(format!("The server cuts a result at {total} rows; count(*) says how many there are"));
        }
        if rows.is_empty() {
            let strings = rewritten.strings.iter().take(STRINGS_LOOKED_UP);
            notices.extend(strings.filter_map(|text| near_names(link, &graph, text)));
        }
        let commit = info.get(keys::COMMIT).map(|commit| format!(", as of commit {commit:.12}"));
        notices.push(format!("From {graph} on {}{}", self.remote, commit.unwrap_or_default()));
        notices.extend(info.get(keys::GAPS).filter(|gaps| !gaps.is_empty()).cloned());

        let columns = rewritten.columns.unwrap_or_else(|| header.into_iter().map(|(_, name)| name).collect());
        Ok(Table {
            about: Columns { columns },
            result: decode::rows(link, &graph, &rows[offset.min(end)..end])?,
            total,
            truncated: end < total,
            next_offset: (end < total).then_some(end),
            branch: self.branch.clone(),
            notices,
            offset,
        })
    }
}

/// The number of rows at which the server cuts a result without saying so, if it tells.
fn result_limit(link: &mut Link<'_>) -> Option<usize> {
    let (_, rows): (String, i64) = link.run(cmd("GRAPH.CONFIG").arg("GET").arg("RESULTSET_SIZE")).ok()?;
    rows.try_into().ok()
}

/// A notice of the names that `text` may have been meant for. It is a hint, so a failure gives none.
fn near_names(link: &mut Link<'_>, graph: &str, text: &str) -> Option<String> {
    let wanted = text.rsplit(['.', ':']).next()?.to_lowercase();
    let (head, tail) = wanted.split_at(wanted.floor_char_boundary(wanted.len() / 2));
    if head.is_empty() || text.contains('/') || text.len() > 200 {
        return None;
    }
    let params = serde_json::json!({"head": head, "tail": tail, "size": wanted.chars().count()});
    let params = params.as_object()?.iter().map(|(name, value)| (name.as_str(), value));
    let names: Vec<String> = link.column(graph, &literal::with_params(SHARING_A_HALF, params).ok()?).ok()?;
    let typos = names.iter().map(|name| (strsim::osa_distance(&name.to_lowercase(), &wanted), name.as_str()));
    let mut near = Vec::from_iter(typos.filter(|&(typos, _)| typos <= (wanted.len() / 3).min(2)));
    near.sort_unstable();
    let near = Vec::from_iter(near.into_iter().take(NEAR_NAMES).map(|(_, name)| name));
    (!near.is_empty() && !near.contains(&text))
        .then(|| format!("No node has the name `{text}`; near: {}", near.join(", ")))
}
