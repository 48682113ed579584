//! The two ends of a REST request: its arguments, and its JSON reply.

use std::fmt::Display;

use axum::{
    Json,
    body::Bytes,
    extract::{FromRequest, Query, Request},
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use codegraph_mcp::{Lane, Server};
use codegraph_query::{Arguments, Call, Control, Error, IndexError, Project, Projects, Tool};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

/// Who a request is from. The guard attaches it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    TokenHolder,
    Public,
}

/// A request's query parameters and body fields, as one object.
pub struct Input {
    pub caller: Caller,
    /// Its `repo` and `branch`.
    pub target: Lane,
    /// The other fields.
    pub arguments: Arguments,
}

impl<S: Sync + Send> FromRequest<S> for Input {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let caller = request.extensions().get().copied().unwrap_or(Caller::Public);
        let Query(mut arguments) = Query::<Arguments>::try_from_uri(request.uri()).map_err(Failure::bad)?;
        let body = Bytes::from_request(request, state).await.map_err(Failure::bad)?;
        if !body.is_empty() {
            let malformed = |cause| Failure::bad(format_args!("the body is not a JSON object: {cause}"));
            let fields = serde_json::from_slice::<Arguments>(&body).map_err(malformed)?;
            arguments.extend(fields.into_iter().filter(|(_, value)| !value.is_null()));
        }
        let mut name = |key| match arguments.remove(key) {
            None => Ok(None),
            Some(Value::String(name)) => Ok(Some(name).filter(|name| !name.is_empty())),
            Some(_) => Err(Failure::bad(format_args!("`{key}` must be a string"))),
        };
        // Tools call it `project`.
        let target = Lane { project: name("repo")?.or(name("project")?), branch: name("branch")? };
        Ok(Self { caller, target, arguments })
    }
}

impl Input {
    pub fn with_repo(self) -> Result<Self, Failure> {
        if self.target.project.is_some() { Ok(self) } else { Err(Failure::bad("missing field `repo`")) }
    }

    pub fn with_token(self) -> Result<Self, Failure> {
        if self.caller == Caller::TokenHolder { Ok(self) } else { Err(Failure::no_token()) }
    }

    /// Takes the fields other than `repo` and `branch`.
    pub fn fields<T: DeserializeOwned>(&mut self) -> Result<T, Failure> {
        let fields = Value::Object(std::mem::take(&mut self.arguments));
        serde_path_to_error::deserialize(fields).map_err(|cause| Failure::bad(format_args!("bad arguments: {cause}")))
    }

    /// Runs `work` off the async thread, and stops it if the client goes. Its object is the reply.
    pub async fn run(
        self,
        server: &Server,
        work: impl FnOnce(Work<'_>) -> Result<Value, Error> + Send + 'static,
    ) -> Result<Response, Failure> {
        let lane = self.target.clone();
        let reply = server.run(&lane, move |projects, control| {
            let mut reply = match work(Work { projects, control, input: self }) {
                Err(Error::NoMatch(no_match)) => json!(no_match),
                other => other?,
            };
            reply["status"] = "success".into();
            Ok(Json(reply).into_response())
        });
        let crashed = |cause| Failure::new(StatusCode::INTERNAL_SERVER_ERROR, format_args!("internal error: {cause}"));
        reply.await.map_err(crashed)?
    }
}

/// A request on its own thread.
pub struct Work<'a> {
    pub projects: &'a Projects,
    pub control: &'a Control,
    pub input: Input,
}

impl Work<'_> {
    /// The project that is to be read.
    pub fn project(&self) -> Result<Project, Error> {
        let (place, branch) = (self.input.target.project.as_deref(), self.input.target.branch.as_deref());
        let project = match self.input.caller {
            Caller::TokenHolder => self.projects.get_to_read(place, branch),
            Caller::Public => self.projects.get_listed(place, branch),
        };
        Ok(project?.with_control(self.control))
    }

    /// The structured result of `tool` for the request's arguments.
    pub fn call(self, tool: &Tool) -> Result<Value, Error> {
        if self.input.caller == Caller::Public {
            self.project()?;
        }
        let Input { target: Lane { project, branch }, mut arguments, .. } = self.input;
        let target = [("project", project), ("branch", branch)];
        arguments.extend(target.into_iter().filter_map(|(key, name)| Some((key.into(), name?.into()))));
        Ok(tool.call(&Call { projects: self.projects, control: self.control, on_refresh: &|_| {} }, arguments)?.json)
    }
}

/// `answer` as an object, with its field `from` under the name `to`.
pub fn renamed(answer: impl Serialize, from: &str, to: &str) -> Value {
    let mut answer = json!(answer);
    if let Some(value) = answer.as_object_mut().and_then(|fields| fields.shift_remove(from)) {
        answer[to] = value;
    }
    answer
}

/// A reply whose `status` is the cause.
pub struct Failure {
    code: StatusCode,
    cause: String,
}

impl Failure {
    pub fn new(code: StatusCode, cause: impl Display) -> Self {
        Self { code, cause: cause.to_string() }
    }

    pub fn bad(cause: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    pub fn no_token() -> Self {
        Self::new(StatusCode::UNAUTHORIZED, "this needs the server's token, as `Authorization: Bearer TOKEN`")
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Index(IndexError::UnknownBranch { .. }) => Self::new(StatusCode::NOT_FOUND, error),
            _ => Self::bad(error),
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let mut response = (self.code, Json(json!({"status": self.cause}))).into_response();
        if self.code == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
