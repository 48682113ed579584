//! The HTTP server of cgraph: MCP at `/mcp`, the REST API under `/api`, and the explorer at `/`.
//!
//! Invariant: this crate only translates. It does not know how anything is computed, nor which projects may be shown.

mod body;
mod exchange;
mod explorer;
mod guard;
mod rest;

use std::{
    io,
    net::{Ipv4Addr, SocketAddr, TcpListener},
    sync::Arc,
};

use axum::{Router, http::StatusCode, middleware, routing::post, serve::ListenerExt};
use codegraph_mcp::Server;
use exchange::Failure;
pub use guard::Access;
use guard::Guard;

/// A server that has its port, and does not answer yet.
pub struct HttpServer {
    listener: TcpListener,
    address: SocketAddr,
    guard: Arc<Guard>,
}

impl HttpServer {
    /// Listens on `HOST:PORT`, or on loopback for `PORT` and `:PORT`. Port 0 is any that is free.
    pub fn bind(address: &str, mut access: Access) -> io::Result<Self> {
        let listener = match address.trim_start_matches(':').parse::<u16>() {
            Ok(port) => TcpListener::bind((Ipv4Addr::LOCALHOST, port))?,
            Err(_) => {
                access.hosts.extend(address.rsplit_once(':').map(|(host, _)| host.into()));
                TcpListener::bind(address)?
            }
        };
        let address = listener.local_addr()?;
        Ok(Self { listener, address, guard: Arc::new(Guard::new(access, address.ip().is_loopback())?) })
    }

    /// Whether only this machine can reach it.
    pub fn is_local(&self) -> bool {
        self.address.ip().is_loopback()
    }

    /// The explorer's address. It holds the token if that was generated, in the part that browsers never send.
    pub fn link(&self) -> String {
        self.guard.generated_token().map_or_else(|| self.page(), |token| format!("{}#token={token}", self.page()))
    }

    /// An address that signs one browser in, once. It can stand on a command line, which other users can read.
    pub fn one_time_link(&self) -> io::Result<String> {
        Ok(format!("{}#ticket={}", self.page(), self.guard.issue_ticket()?))
    }

    fn page(&self) -> String {
        match self.address.ip().is_unspecified() {
            true => format!("http://localhost:{}/", self.address.port()),
            false => format!("http://{}/", self.address),
        }
    }

    /// Answers for the projects of `server` until the process ends. They should be confined.
    pub fn serve(self, server: Server) -> io::Result<()> {
        let routes = rest::routes(server.clone())
            .merge(explorer::routes())
            .route(guard::SIGN_IN, post(guard::sign_in).with_state(self.guard.clone()))
            .route_service("/mcp", codegraph_mcp::http_service(server))
            .fallback(async || Failure::new(StatusCode::NOT_FOUND, "there is no such route"))
            .method_not_allowed_fallback(async || Failure::new(StatusCode::METHOD_NOT_ALLOWED, "wrong method"))
            .layer(middleware::from_fn(body::receive));
        // The guard stands before the router, so that no path and no method can go round it.
        let guarded =
            Router::new().fallback_service(routes).layer(middleware::from_fn_with_state(self.guard, guard::check));

        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            self.listener.set_nonblocking(true)?;
            // An event stream is written in small pieces, which must not wait for each other's acknowledgement.
            let listener =
                tokio::net::TcpListener::from_std(self.listener)?.tap_io(|stream| _ = stream.set_nodelay(true));
            axum::serve(listener, guarded).await
        })
    }
}
