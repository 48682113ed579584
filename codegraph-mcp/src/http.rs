//! Serving any number of clients over Streamable HTTP.

use std::sync::Arc;

use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
};

use crate::Server;

/// MCP as a tower service. It admits everyone, so whoever mounts it must check `Host`, `Origin` and the token.
pub type HttpService = StreamableHttpService<Server, NeverSessionManager>;

/// A service that answers with event streams.
pub fn http_service(server: Server) -> HttpService {
    // No tool needs a session. Without one nothing is kept for a client, and a call ends with its connection.
    let config = StreamableHttpServerConfig::default().with_legacy_session_mode(false).disable_allowed_hosts();
    StreamableHttpService::new(move || Ok(server.clone()), Arc::default(), config)
}
