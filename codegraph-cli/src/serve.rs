//! `serve` and `ui`: from their options and the environment to a running server.

use std::{
    env,
    io::{self, Write},
    path::Path,
    time::Duration,
};

use codegraph_mcp::{Server, serve_stdio};
use codegraph_query::{Error, Profile};
use codegraph_web::{Access, HttpServer};

use crate::Context;

/// Where `ui` listens if it can, so that links outlast a restart.
const UI_PORT: u16 = 7411;

impl Context {
    pub(crate) fn serve(&self, address: Option<&str>, tools: Option<Profile>, wait: u64) -> Result<(), Error> {
        let server = self.server(address.is_some())?;
        let server = server.listing(tools.unwrap_or(self.tools)).with_patience(Duration::from_secs(wait));
        match address {
            None => serve_stdio(server).map_err(cannot_serve),
            Some(address) => self.announce(listen(address)?)?.serve(server).map_err(cannot_serve),
        }
    }

    pub(crate) fn ui(&self, port: Option<u16>, no_open: bool) -> Result<(), Error> {
        let server = self.server(true)?;
        let http = match port {
            Some(port) => listen(&port.to_string())?,
            None => listen(&UI_PORT.to_string()).or_else(|_| listen("0"))?,
        };
        // A first index shows its progress here, and a project that cannot be read is an error here.
        self.project()?.scope()?;
        let http = self.announce(http)?;
        if !no_open && open::that_detached(http.one_time_link().map_err(cannot_serve)?).is_err() {
            _ = writeln!(io::stderr(), "cgraph: no browser could be started; open the link in one");
        }
        http.serve(server).map_err(cannot_serve)
    }

    /// Over HTTP a server is always confined. On stdio its client is the user's own program.
    fn server(&self, is_http: bool) -> Result<Server, Error> {
        let folder = env::var_os("ALLOWED_ANALYSIS_DIR").filter(|folder| !folder.is_empty());
        if folder.is_none() && !is_http {
            return Ok(Server::new(self.projects()));
        }
        let urls = list("ALLOWED_CLONE_URLS");
        let urls = Vec::from_iter(urls.iter().map(String::as_str));
        Ok(Server::new(self.projects().confined_to(folder.as_deref().map(Path::new), &urls)?))
    }

    fn announce(&self, http: HttpServer) -> Result<HttpServer, Error> {
        if !http.is_local() {
            _ = writeln!(
                io::stderr(),
                "cgraph: other machines can reach this server, and plain HTTP shows them the token"
            );
        }
        self.write(|out| match self.json {
            true => Ok(codegraph_query::write_json(out, &serde_json::json!({"url": http.link()}))?),
            false => Ok(writeln!(out, "Serving at {}", http.link())?),
        })?;
        Ok(http)
    }
}

fn listen(address: &str) -> Result<HttpServer, Error> {
    let token = env::var_os("SECRET_TOKEN").filter(|token| !token.is_empty());
    let access = Access {
        token: token.map(|token| token.to_string_lossy().into()),
        is_public: env::var("CODE_GRAPH_PUBLIC").is_ok_and(|value| value == "1"),
        hosts: list("ALLOWED_HOSTS"),
    };
    HttpServer::bind(address, access).map_err(|cause| Error::Invalid(format!("cannot serve at `{address}`: {cause}")))
}

/// The items of a variable, between its commas.
fn list(variable: &str) -> Vec<String> {
    let value = env::var(variable).unwrap_or_default();
    value.split(',').map(str::trim).filter(|item| !item.is_empty()).map(Into::into).collect()
}

fn cannot_serve(cause: io::Error) -> Error {
    Error::Invalid(format!("cannot serve: {cause}"))
}
