//! The REST routes: each reads its fields, asks the SDK, and names the result.

use axum::{
    Router,
    extract::{Path, State},
    http::StatusCode,
    response::Response,
    routing::{MethodRouter, get, post},
};
use codegraph_mcp::Server;
use codegraph_query::{
    Commits, Completions, Entities, Folders, IndexRepo, Info, Paths, Query, Selector, Source, Successors, Tool, Trails,
    is_url,
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::json;

use crate::exchange::{Failure, Input, renamed};

type Outcome = Result<Response, Failure>;

/// The tool behind `chat`. It only reads, but it spends the operator's money.
const ASK: &str = "ask";

/// Declares the fields that routes take beside `repo` and `branch`.
macro_rules! fields {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {$(
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct $name { $($field: $type),* }
    )*};
}

fields! {
    Nothing {}
    Nodes { node_ids: Vec<Selector> }
    Ends { src: Selector, dest: Selector }
    Prefix { prefix: String }
    Message { msg: String }
    Folder { path: String, ignore: Option<Vec<String>> }
    Remote { repo_url: String, ignore: Option<Vec<String>> }
}

pub fn routes(server: Server) -> Router {
    Router::new()
        .route("/api/list_repos", get(list_repos))
        .route(
            "/api/graph_entities",
            get(async |state, input| ask(state, input, "entities", |Nothing {}| Entities).await),
        )
        .route("/api/repo_info", post(repo_info))
        .route("/api/get_neighbors", query("neighbors", |Nodes { node_ids }| Successors(node_ids)))
        .route("/api/find_paths", query("paths", |Ends { src, dest }| Trails(Paths::between(src, dest))))
        .route("/api/auto_complete", query("completions", |Prefix { prefix }| Completions(prefix)))
        .route("/api/list_commits", query("commits", |commits: Commits| commits))
        .route("/api/source", query("result", |source: Source| source))
        .route("/api/folders", query("result", |folders: Folders| folders))
        .route("/api/list_branches", post(list_branches))
        .route("/api/chat", post(chat))
        .route("/api/analyze_folder", post(analyze_folder))
        .route("/api/analyze_repo", post(analyze_repo))
        .route("/api/tools/{name}", post(tool))
        .with_state(server)
}

fn query<F: DeserializeOwned + 'static, Q: Query + Send + 'static>(
    key: &'static str,
    request: fn(F) -> Q,
) -> MethodRouter<Server> {
    post(move |state, input| ask(state, input, key, request))
}

/// Answers the `request` that the fields make, with its `result` under `key`.
async fn ask<F: DeserializeOwned, Q: Query + Send + 'static>(
    State(server): State<Server>,
    input: Input,
    key: &'static str,
    request: fn(F) -> Q,
) -> Outcome {
    let mut input = input.with_repo()?;
    let query = request(input.fields()?);
    input.run(&server, move |work| Ok(renamed(work.project()?.query(&query)?, "result", key))).await
}

async fn list_repos(State(server): State<Server>, mut input: Input) -> Outcome {
    let Nothing {} = input.fields()?;
    // It refreshes no graph, so it must not queue behind one.
    input.target.branch = Some(String::new());
    input.run(&server, |work| Ok(json!({"repositories": work.projects.catalogue()}))).await
}

async fn list_branches(State(server): State<Server>, mut input: Input) -> Outcome {
    let Nothing {} = input.fields()?;
    input.run(&server, |work| Ok(json!(work.project()?.branches()?))).await
}

async fn repo_info(State(server): State<Server>, input: Input) -> Outcome {
    let mut input = input.with_repo()?;
    let Nothing {} = input.fields()?;
    let reply = input.run(&server, |work| {
        let project = work.project()?;
        let graph = project.query(&Info)?;
        let (nodes, edges) = (graph.num_nodes, graph.num_edges);
        let info = json!({"node_count": nodes, "edge_count": edges, "repo_url": project.url(), "commit": graph.commit});
        Ok(json!({"info": info, "branch": graph.branch}))
    });
    reply.await
}

async fn chat(State(server): State<Server>, input: Input) -> Outcome {
    let mut input = input.with_token()?.with_repo()?;
    let Message { msg } = input.fields()?;
    input.arguments.insert("question".into(), msg.into());
    let tool = tool_named(ASK)?;
    input.run(&server, |work| Ok(renamed(work.call(tool)?, "answer", "response"))).await
}

async fn tool(State(server): State<Server>, Path(name): Path<String>, input: Input) -> Outcome {
    let tool = tool_named(&name)?;
    let input = if tool.read_only && name != ASK { input } else { input.with_token()? };
    input.run(&server, |work| work.call(tool)).await
}

fn tool_named(name: &str) -> Result<&'static Tool, Failure> {
    Tool::named(name).ok_or_else(|| Failure::new(StatusCode::NOT_FOUND, format_args!("there is no tool {name:?}")))
}

async fn analyze_folder(State(server): State<Server>, input: Input) -> Outcome {
    let mut input = input.with_token()?;
    match input.fields()? {
        Folder { path, .. } if is_url(&path) => Err(Failure::bad("`path` is a URL; give it to /api/analyze_repo")),
        Folder { path, ignore } => analyze(&server, input, path, ignore).await,
    }
}

async fn analyze_repo(State(server): State<Server>, input: Input) -> Outcome {
    let mut input = input.with_token()?;
    match input.fields()? {
        Remote { repo_url, ignore } if is_url(&repo_url) => analyze(&server, input, repo_url, ignore).await,
        Remote { .. } => Err(Failure::bad("`repo_url` is not a URL; give a folder to /api/analyze_folder")),
    }
}

async fn analyze(server: &Server, mut input: Input, place: String, ignore: Option<Vec<String>>) -> Outcome {
    input.target.project = Some(place.clone());
    let request =
        IndexRepo { path_or_url: Some(place), branch: input.target.branch.clone(), ignore, ..IndexRepo::default() };
    input.run(server, |work| Ok(renamed(request.run(work.projects, work.control)?, "project_name", "project"))).await
}
