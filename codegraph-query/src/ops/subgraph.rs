//! Parts of the graph as whole nodes and edges, in the shapes of an export.

use std::{collections::BTreeSet, fmt};

use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    Error, Hop, MAX_LIMIT, NoMatch, Paths, Query, Relation, Scope, Search, Selector, Symbol,
    export::{EdgeRecord, NodeRecord},
    graph::{Direction::Outgoing, Edge, Node},
    text::put,
};

/// No answer has more edges than this.
const MAX_EDGES: usize = 10 * MAX_LIMIT;
/// No real chain of overrides is longer, and a damaged graph's could go round.
const MAX_OVERRIDES: usize = 64;

/// Asks for the graph's first 500 nodes, and the first 500 edges among them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entities;

/// Asks for the edges that leave up to 500 symbols, and the nodes at which they end.
#[derive(Clone, Debug, Default)]
pub struct Successors(pub Vec<Selector>);

/// Asks for the best 20 nodes whose names start with some text.
#[derive(Clone, Debug, Default)]
pub struct Completions(pub String);

/// Asks for the same paths as [`Paths`], each as its nodes with the edges between them.
///
/// Dispatch is the edge to the declared method, then the `OVERRIDES` edges down to the one that runs, against their way.
#[derive(Clone, Debug, Default)]
pub struct Trails(pub Paths);

/// Nodes and edges.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Subgraph {
    /// The nodes.
    pub nodes: Vec<Value>,
    /// The edges.
    pub edges: Vec<Value>,
}

/// Some nodes and edges, with what the reader should know of them. It displays as one line of JSON and the notices.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Records<T> {
    /// The nodes and edges.
    pub result: T,
    /// Whether there are more.
    pub truncated: bool,
    /// The branch that was read.
    pub branch: String,
    /// The selectors that name no symbol, or several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmatched: Vec<NoMatch>,
    /// What may be missing, and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
}

impl<T> Records<T> {
    fn new(scope: &Scope, result: T, truncated: bool) -> Self {
        let notices = Vec::from_iter(scope.gaps());
        Self { result, truncated, branch: scope.branch().into(), unmatched: Vec::new(), notices }
    }
}

impl Subgraph {
    fn new(nodes: &BTreeSet<Node<'_>>, edges: &[Edge<'_>]) -> Self {
        Self { nodes: nodes.iter().map(|&it| node(it)).collect(), edges: edges.iter().map(|&it| edge(it)).collect() }
    }
}

fn node(node: Node<'_>) -> Value {
    json!(NodeRecord::from(node))
}

fn edge(edge: Edge<'_>) -> Value {
    json!(EdgeRecord::new(edge.id(), edge))
}

impl Query for Entities {
    type Answer = Records<Subgraph>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let graph = scope.graph();
        let nodes = BTreeSet::from_iter(graph.nodes().take(MAX_LIMIT));
        let edges = nodes.iter().flat_map(|node| node.edges(Outgoing)).filter(|edge| nodes.contains(&edge.target));
        let edges = Vec::from_iter(edges.take(MAX_LIMIT));
        let truncated = nodes.len() < graph.node_count() || edges.len() < graph.edge_count();
        Ok(Records::new(scope, Subgraph::new(&nodes, &edges), truncated))
    }
}

impl Query for Successors {
    type Answer = Records<Subgraph>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        if self.0.len() > MAX_LIMIT {
            return Err(Error::Invalid(format!("give at most {MAX_LIMIT} nodes at a time")));
        }
        let (mut starts, mut unmatched) = (BTreeSet::new(), Vec::new());
        for selector in &self.0 {
            scope.control().check()?;
            starts.extend(matched(scope.resolve(selector), &mut unmatched)?);
        }
        let mut all = starts.iter().flat_map(|start| start.edges(Outgoing));
        let edges = Vec::from_iter(all.by_ref().take(MAX_EDGES));
        let subgraph = Subgraph::new(&edges.iter().map(|edge| edge.target).collect(), &edges);
        Ok(Records { unmatched, ..Records::new(scope, subgraph, all.next().is_some()) })
    }
}

impl Query for Completions {
    type Answer = Records<Vec<Value>>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let hits = scope.query(&Search { prefix: Some(self.0.clone()), limit: Some(20), ..Search::default() })?;
        let nodes = hits.result.iter().map(|hit| node_of(scope, &hit.symbol).map(node));
        Ok(Records::new(scope, nodes.collect::<Result<_, _>>()?, hits.truncated))
    }
}

impl Query for Trails {
    type Answer = Records<Vec<Vec<Value>>>;

    fn answer(&self, scope: &Scope) -> Result<Self::Answer, Error> {
        let mut unmatched = Vec::new();
        let Some(paths) = matched(scope.query(&self.0), &mut unmatched)? else {
            return Ok(Records { unmatched, ..Records::new(scope, Vec::new(), false) });
        };
        let trails = paths.result.iter().map(|path| trail(scope, &path.path)).collect::<Result<_, _>>()?;
        Ok(Records { notices: paths.notices, ..Records::new(scope, trails, paths.truncated) })
    }
}

fn trail(scope: &Scope, hops: &[Hop]) -> Result<Vec<Value>, Error> {
    let nodes = hops.iter().map(|hop| node_of(scope, &hop.symbol)).collect::<Result<Vec<_>, _>>()?;
    let mut trail = Vec::from_iter(nodes.first().copied().map(node));
    for (pair, hop) in nodes.windows(2).zip(hops) {
        let (from, to) = (pair[0], pair[1]);
        let declared = to.overrides(Outgoing);
        let is_use = |edge: &Edge<'_>| {
            matches!(edge.relation, Relation::Calls | Relation::References | Relation::Imports)
                && Some(edge.line) == hop.call_line
                && (edge.target == to || declared.contains(&edge.target))
        };
        let used =
            from.edges(Outgoing).into_iter().filter(is_use).min_by_key(|edge| (edge.target != to, edge.relation));
        trail.extend(used.into_iter().flat_map(|used| [edge(used), node(used.target)]));
        let chain = overrides_between(to, used.map_or(from, |used| used.target));
        trail.extend(chain.into_iter().rev().flat_map(|link| [edge(link), node(link.source)]));
    }
    Ok(trail)
}

/// The `OVERRIDES` edges that lead from `method` up to `declared`.
fn overrides_between<'g>(method: Node<'g>, declared: Node<'g>) -> Vec<Edge<'g>> {
    let up = |from: Node<'g>| {
        let links = from.edges(Outgoing).into_iter().filter(|edge| edge.relation == Relation::Overrides);
        let leads_there =
            |edge: &Edge<'g>| edge.target == declared || edge.target.overrides(Outgoing).contains(&declared);
        links.filter(leads_there).min_by_key(|edge| edge.target != declared).filter(|_| from != declared)
    };
    std::iter::successors(up(method), |link| up(link.target)).take(MAX_OVERRIDES).collect()
}

fn node_of<'g>(scope: &'g Scope, symbol: &Symbol) -> Result<Node<'g>, Error> {
    scope.resolve(&symbol.into())
}

/// A selector that names no symbol, or several, is an ordinary result.
fn matched<T>(outcome: Result<T, Error>, unmatched: &mut Vec<NoMatch>) -> Result<Option<T>, Error> {
    match outcome {
        Err(Error::NoMatch(no_match)) => {
            unmatched.push(*no_match);
            Ok(None)
        }
        other => other.map(Some),
    }
}

impl<T: Serialize> fmt::Display for Records<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        put!(f, "{}", json!(self.result))?;
        self.unmatched.iter().try_for_each(|no_match| no_match.fmt(f))?;
        self.notices.iter().try_for_each(|notice| put!(f, "{notice}"))
    }
}
