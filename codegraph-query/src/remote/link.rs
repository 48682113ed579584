//! One connection, whose errors name the server and never its password.

use std::{collections::HashMap, fmt::Display, time::Duration};

use redis::{
    Cmd, Connection, ErrorKind, FromRedisValue, IntoConnectionInfo, Pipeline, RedisConnectionInfo, RedisError, Value,
    cmd,
};

use super::Remote;
use crate::{Error, net, text::excerpt};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a reply may take, beyond the time that a query is given.
const REPLY_TIMEOUT: Duration = Duration::from_secs(60);
/// How often work is started again because another client changed what it rests on.
pub const ATTEMPTS: usize = 5;

/// The fields of a graph's metadata.
pub type Info = HashMap<String, String>;

pub struct Link<'r> {
    pub remote: &'r Remote,
    connection: Connection,
}

/// The result of a query, as the server sent it.
#[derive(Default)]
pub struct Rows {
    pub header: Vec<(i64, String)>,
    pub rows: Vec<Vec<Value>>,
}

impl Remote {
    pub(super) fn connect(&self) -> Result<Link<'_>, Error> {
        self.control.check()?;
        net::choose_cryptography();
        let mut login = RedisConnectionInfo::default().set_db(self.database).set_skip_set_lib_name();
        if let Some(username) = &self.username {
            login = login.set_username(username);
        }
        if !self.password.0.is_empty() {
            login = login.set_password(&self.password.0);
        }
        let open = || {
            let info = self.address.clone().into_connection_info()?.set_redis_settings(login);
            let connection = redis::Client::open(info)?.get_connection_with_timeout(CONNECT_TIMEOUT)?;
            connection.set_write_timeout(Some(REPLY_TIMEOUT))?;
            connection.set_read_timeout(Some(REPLY_TIMEOUT))?;
            Ok(connection)
        };
        Ok(Link { remote: self, connection: open().map_err(|error| self.explain(&error))? })
    }

    pub(super) fn failure(&self, cause: impl Display) -> Error {
        Error::Remote(format!("FalkorDB at {self}: {}", self.quote(cause)))
    }

    fn quote(&self, text: impl Display) -> String {
        excerpt(&self.password.hide_in(&text.to_string()), "", 500)
    }

    fn explain(&self, error: &RedisError) -> Error {
        match error.code() {
            Some("NOAUTH") => self.failure("it needs a password; set FALKORDB_PASSWORD"),
            _ if error.kind() == ErrorKind::AuthenticationFailed => self.failure("it refused the user or password"),
            _ if error.is_timeout() => self.failure("it did not answer in time"),
            _ if error.is_connection_dropped() && !error.is_connection_refusal() => {
                self.failure(format_args!("the connection was lost ({error}); a server with TLS needs rediss://"))
            }
            _ => match server_message(error) {
                Some(message) if message.contains("unknown command 'GRAPH.") => self.failure("it has no graph module"),
                Some(message) => self.failure(message),
                None => self.failure(error),
            },
        }
    }
}

/// FalkorDB's errors have no code, so the client takes their first word for one.
fn server_message(error: &RedisError) -> Option<String> {
    Some(format!("{} {}", error.code()?, error.detail().unwrap_or_default()))
}

impl Link<'_> {
    pub fn run<T: FromRedisValue>(&mut self, command: &Cmd) -> Result<T, Error> {
        self.remote.control.check()?;
        command.query(&mut self.connection).map_err(|error| self.remote.explain(&error))
    }

    /// Runs a command even after a cancellation. Its failure does not matter.
    pub fn clean_up(&mut self, command: &Cmd) {
        if redis::ConnectionLike::is_open(&self.connection) {
            _ = command.exec(&mut self.connection);
        }
    }

    /// Applies the changes that `plan` asks for at once, provided that none of `keys` changed since it began.
    pub fn transact<T>(
        &mut self,
        keys: &[&str],
        mut plan: impl FnMut(&mut Self, &mut Pipeline) -> Result<T, Error>,
    ) -> Result<T, Error> {
        for _ in 0..ATTEMPTS {
            self.run::<()>(cmd("WATCH").arg(keys))?;
            let mut changes = redis::pipe();
            let outcome = plan(self, changes.atomic())?;
            if changes.is_empty() {
                return self.run::<()>(&cmd("UNWATCH")).map(|()| outcome);
            }
            let applied: Option<Vec<Value>> =
                changes.query(&mut self.connection).map_err(|error| self.remote.explain(&error))?;
            if applied.is_some() {
                return Ok(outcome);
            }
        }
        Err(self.remote.failure(format_args!("other clients keep changing {}", keys.join(" or "))))
    }

    /// Whether `key` exists. It is an error if that is not of the type `wanted`.
    pub fn has(&mut self, key: &str, wanted: &str) -> Result<bool, Error> {
        match self.type_of(key)?.as_str() {
            "none" => Ok(false),
            found if found == wanted => Ok(true),
            found => Err(self.remote.failure(format_args!("the key {key} is taken by a {found}"))),
        }
    }

    pub fn type_of(&mut self, key: &str) -> Result<String, Error> {
        self.run(cmd("TYPE").arg(key))
    }

    pub fn has_graph(&mut self, key: &str) -> Result<bool, Error> {
        self.has(key, "graphdata")
    }

    pub fn info(&mut self, key: &str) -> Result<Info, Error> {
        if self.has(key, "hash")? { self.run(cmd("HGETALL").arg(key)) } else { Ok(Info::new()) }
    }

    /// The names of all graphs, in order.
    pub fn graphs(&mut self) -> Result<Vec<String>, Error> {
        let names: Vec<Vec<u8>> = self.run(&cmd("GRAPH.LIST"))?;
        let mut names = Vec::from_iter(names.into_iter().filter_map(|name| String::from_utf8(name).ok()));
        names.sort_unstable();
        Ok(names)
    }

    /// The first column of a query of ours that only reads.
    pub fn column<T: FromRedisValue>(&mut self, graph: &str, cypher: &str) -> Result<Vec<T>, Error> {
        self.first_column(cmd("GRAPH.RO_QUERY").arg(graph).arg(cypher))
    }

    /// The first column of a query of ours that writes.
    pub fn write(&mut self, graph: &str, cypher: &str) -> Result<Vec<i64>, Error> {
        self.first_column(cmd("GRAPH.QUERY").arg(graph).arg(cypher))
    }

    fn first_column<T: FromRedisValue>(&mut self, command: &Cmd) -> Result<Vec<T>, Error> {
        let Ok([_, rows, _]) = <[Value; 3]>::try_from(self.run::<Vec<Value>>(command)?) else { return Ok(Vec::new()) };
        let cells = self.parse::<Vec<Vec<Value>>>(rows)?.into_iter().filter_map(|row| row.into_iter().next());
        cells.map(|cell| self.parse(cell)).collect()
    }

    /// How many nodes and edges a graph has.
    pub fn size(&mut self, graph: &str) -> Result<(usize, usize), Error> {
        let mut count = |cypher| Ok::<usize, Error>(self.column::<usize>(graph, cypher)?.into_iter().sum());
        Ok((count("MATCH (n) RETURN count(n)")?, count("MATCH ()-[r]->() RETURN count(r)")?))
    }

    /// Runs a query that only reads, for at most `time`. What the server has against it is an [`Error::Invalid`].
    pub fn read(&mut self, graph: &str, cypher: &str, time: Duration) -> Result<Rows, Error> {
        self.remote.control.check()?;
        let mut untimed = cmd("GRAPH.RO_QUERY");
        untimed.arg(graph).arg(cypher).arg("--compact");
        let mut timed = untimed.clone();
        // To the server, zero means no limit.
        timed.arg("TIMEOUT").arg(time.as_millis().clamp(1, i32::MAX as u128) as u64);
        let reply = (self.connection.set_read_timeout(Some(time.saturating_add(REPLY_TIMEOUT))))
            .and_then(|()| timed.query(&mut self.connection))
            .or_else(|error| match error.detail() {
                // The server's own limit is the stricter one.
                Some(detail) if detail.contains("TIMEOUT_MAX") => untimed.query(&mut self.connection),
                _ => Err(error),
            });
        let (header, rows, _): (Value, Value, Value) = reply.map_err(|error| match server_message(&error) {
            Some(message) if message == "Query timed out" => {
                Error::Invalid("the query is past its time budget on the server; narrow it, or add LIMIT".into())
            }
            Some(message) => Error::Invalid(format!("FalkorDB refused the query: {}", self.remote.quote(message))),
            None => self.remote.explain(&error),
        })?;
        let header = self.parse::<Vec<Value>>(header)?.into_iter().map(|column| self.parse(column));
        Ok(Rows { header: header.collect::<Result<_, _>>()?, rows: self.parse(rows)? })
    }

    fn parse<T: FromRedisValue>(&self, value: Value) -> Result<T, Error> {
        T::from_redis_value(value).map_err(|_| self.remote.failure("its reply is malformed"))
    }
}
