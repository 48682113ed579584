//! Graphs that a team shares on a FalkorDB server.
//!
//! ```no_run
//! use codegraph_query::{Project, cypher::Cypher, remote::Remote};
//!
//! let server = Remote::at("rediss://graphs.example.com:6379")?.with_password("secret");
//! let pushed = server.push(&Project::from_local_directory(".", None)?)?;
//! let graph = server.graph(&pushed.project, &pushed.branch);
//! print!("{}", graph.query(&Cypher::new("MATCH (f:File) RETURN count(f)"))?);
//! # Ok::<(), codegraph_query::Error>(())
//! ```

mod decode;
mod keys;
mod link;
mod list;
mod literal;
mod load;
mod migrate;
mod push;
mod query;
mod rewrite;

use std::fmt;

pub use migrate::{Migration, Move};
pub use push::Pushed;
pub use query::RemoteGraph;
use redis::{ConnectionAddr, IntoConnectionInfo};

use crate::{
    Control, Error,
    net::{Secret, variable},
};

/// The schemes that FalkorDB's own clients use, and Redis's for the same.
const ALIASES: [(&str, &str); 2] = [("falkor", "redis"), ("falkors", "rediss")];
const DEFAULT_PORT: u16 = 6379;

/// A FalkorDB server. Each operation opens a connection of its own. It displays without its credentials.
#[derive(Clone)]
pub struct Remote {
    address: ConnectionAddr,
    database: i64,
    username: Option<String>,
    password: Secret,
    control: Control,
}

impl Remote {
    /// The server at `redis://[user][:password]@host[:port]`, `rediss://...` for TLS, or `unix:///path`.
    pub fn at(url: &str) -> Result<Self, Error> {
        // The URL is not repeated: where a password stands in a malformed one is anyone's guess.
        let malformed = || {
            let form = "give redis://host:port, or rediss://host:port for TLS, with any password percent-encoded";
            Error::Invalid(format!("the FalkorDB URL is malformed; {form}"))
        };
        let (scheme, rest) = url.split_once("://").ok_or_else(malformed)?;
        let scheme = ALIASES.iter().find(|(alias, _)| *alias == scheme).map_or(scheme, |(_, known)| known);
        let url = redis::parse_redis_url(&format!("{scheme}://{rest}")).ok_or_else(malformed)?;
        // After an unescaped `?` or `#` in a password, its start would pass for the host and the port.
        if url.fragment().is_some() || url.has_host() && url.query().is_some() {
            return Err(malformed());
        }
        let info = url.into_connection_info().map_err(|_| malformed())?;
        let login = info.redis_settings();
        Ok(Self {
            address: info.addr().clone(),
            database: login.db(),
            username: login.username().map(Into::into),
            password: Secret(login.password().unwrap_or_default().into()),
            control: Control::default(),
        })
    }

    /// The server at `url`, or else at `FALKORDB_HOST` and `FALKORDB_PORT`. The host may be a URL too.
    ///
    /// `FALKORDB_USERNAME` and `FALKORDB_PASSWORD` give what a URL leaves out.
    pub fn from_env(url: Option<&str>) -> Result<Self, Error> {
        let mut remote = match (url, variable("FALKORDB_HOST"), variable("FALKORDB_PORT")) {
            (Some(url), ..) => Self::at(url)?,
            (None, None, None) => {
                return Err(Error::Invalid("no FalkorDB server is named; give its URL or set FALKORDB_HOST".into()));
            }
            (None, host, port) => Self::at_host(host.as_deref().unwrap_or("localhost"), port.as_deref())?,
        };
        remote.username = remote.username.or_else(|| variable("FALKORDB_USERNAME"));
        if remote.password.0.is_empty() {
            remote.password = Secret(variable("FALKORDB_PASSWORD").unwrap_or_default());
        }
        Ok(remote)
    }

    fn at_host(host: &str, port: Option<&str>) -> Result<Self, Error> {
        let mut remote = Self::at(&match host {
            _ if host.contains("://") => host.into(),
            _ if host.parse::<std::net::Ipv6Addr>().is_ok() => format!("redis://[{host}]"),
            _ => format!("redis://{host}"),
        })?;
        if let Some(port) = port
            && let ConnectionAddr::Tcp(_, own @ DEFAULT_PORT) | ConnectionAddr::TcpTls { port: own @ DEFAULT_PORT, .. } =
                &mut remote.address
        {
            *own = port.parse().map_err(|_| Error::Invalid("FALKORDB_PORT is not a port number".into()))?;
        }
        Ok(remote)
    }

    /// Whether `text` starts as the URL of a server does.
    pub fn is_url(text: &str) -> bool {
        let is_known =
            |scheme| scheme == "unix" || ALIASES.iter().any(|&(one, other)| scheme == one || scheme == other);
        text.split_once("://").is_some_and(|(scheme, _)| is_known(scheme))
    }

    /// The same server, with this password.
    pub fn with_password(self, password: &str) -> Self {
        Self { password: Secret(password.into()), ..self }
    }

    /// The same server, with its work stopped by `control` between one command and the next.
    pub fn with_control(self, control: &Control) -> Self {
        Self { control: control.clone(), ..self }
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.address.fmt(f)
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Remote({self})")
    }
}
