//! The MCP server of cgraph: the tools of [`codegraph_query::TOOLS`], over stdio or HTTP.
//!
//! Invariant: this crate only translates. It does not know how anything is computed.

mod call;
#[cfg(feature = "http")]
mod http;
mod jobs;
mod lanes;
mod stdio;

use std::{sync::Arc, time::Duration};

use call::CancelOnDrop;
use codegraph_query::{Control, Profile, Projects, Tool};
#[cfg(feature = "http")]
pub use http::{HttpService, http_service};
use jobs::Jobs;
pub use lanes::Lane;
use lanes::Lanes;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        self, CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult, PaginatedRequestParams,
        ServerCapabilities, ServerConfig, ToolAnnotations,
    },
    service::RequestContext,
};
pub use stdio::serve_stdio;
use tokio::task::JoinError;

const INSTRUCTIONS: &str = "cgraph answers from a graph of the code that is refreshed before every answer. Start with \
    `explore`. Name a symbol as `name`, `Class.method`, `Class.method(String, int)`, `path::name` or `path:line`; an \
    ambiguous name returns selectors to ask again with. `via` marks dispatch through an overridden method and \
    `[inferred]` a likely target. Unresolved calls and skipped files are always stated.";

/// How long a call waits for indexing by default. Clients commonly give up after a minute, and some sooner.
pub const PATIENCE: Duration = Duration::from_secs(20);

/// An MCP service for any of rmcp's transports. Clones share their open projects.
#[derive(Clone)]
pub struct Server {
    projects: Arc<Projects>,
    jobs: Arc<Jobs>,
    lanes: Arc<Lanes>,
    profile: Profile,
    patience: Duration,
}

impl Server {
    /// A server that opens and indexes nothing until a tool is called.
    pub fn new(projects: Projects) -> Self {
        Self {
            projects: Arc::new(projects.watched()),
            jobs: Arc::default(),
            lanes: Arc::default(),
            profile: Profile::default(),
            patience: PATIENCE,
        }
    }

    /// Lists the tools of `profile`. The others can still be called.
    pub fn listing(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    /// Lets a call wait this long for indexing. It then says how far that has come, and the work goes on.
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Runs other `work` on its projects, taking turns with the tool calls of `lane`. Dropping the future cancels it.
    pub async fn run<T: Send + 'static>(
        &self,
        lane: &Lane,
        work: impl FnOnce(&Projects, &Control) -> T + Send + 'static,
    ) -> Result<T, JoinError> {
        let (projects, control) = (self.projects.clone(), Control::default());
        let _guard = CancelOnDrop(Some(control.clone()));
        self.lanes.run(lane, move || work(&projects, &control)).await
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("cgraph", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.profile.tools().map(describe).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown = || ErrorData::invalid_params(format!("there is no tool {:?}", request.name), None);
        let tool = Tool::named(&request.name).ok_or_else(unknown)?;
        Ok(call::run(self, tool, request.arguments.unwrap_or_default(), context).await.into())
    }
}

fn describe(tool: &Tool) -> model::Tool {
    let hints = match tool.read_only {
        true => ToolAnnotations::new().read_only(true),
        false => ToolAnnotations::new().read_only(false).destructive(false).idempotent(true),
    };
    model::Tool::new(tool.name, tool.description, tool.input_schema()).with_annotations(hints)
}
