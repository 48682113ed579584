//! Serving one client over stdin and stdout.

use std::io;

use rmcp::{ServiceExt, service::ServerInitializeError, transport::io::stdio_pipes};

use crate::Server;

/// Serves until stdin closes.
pub fn serve_stdio(server: Server) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        match server.serve(stdio_pipes()).await {
            Ok(service) => service.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    });
    // Snapshots are published atomically, so work that is still under way need not be waited for.
    runtime.shutdown_background();
    outcome
}
