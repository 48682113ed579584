//! Who may ask: the checks of `Host`, `Origin` and the token, and the headers that every response carries.

use std::{
    io,
    net::IpAddr,
    sync::{Arc, Mutex, PoisonError},
};

use axum::{
    Json,
    extract::{Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use constant_time_eq::constant_time_eq;
use serde_json::{Value, json};

use crate::{
    exchange::{Caller, Failure},
    explorer,
};

/// The route that trades a ticket for the token.
pub const SIGN_IN: &str = "/api/sign_in";

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

/// Who may use a server. By default, only those who have its generated token.
#[derive(Clone, Default)]
pub struct Access {
    /// The bearer token. Without it, one is generated.
    pub token: Option<String>,
    /// Whether the routes that only read need no token.
    pub is_public: bool,
    /// The names under which it is reached, beside `localhost` and its addresses.
    pub hosts: Vec<String>,
}

pub struct Guard {
    token: String,
    access: Access,
    is_local: bool,
    ticket: Mutex<Option<String>>,
}

impl Guard {
    pub fn new(access: Access, is_local: bool) -> io::Result<Self> {
        let token = access.token.clone().map_or_else(secret, Ok)?;
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(io::Error::other("the token must be ASCII letters, digits and punctuation, with no spaces"));
        }
        Ok(Self { token, access, is_local, ticket: Mutex::default() })
    }

    pub fn generated_token(&self) -> Option<&str> {
        self.access.token.is_none().then_some(&self.token)
    }

    pub fn issue_ticket(&self) -> io::Result<String> {
        let ticket = secret()?;
        *self.ticket.lock().unwrap_or_else(PoisonError::into_inner) = Some(ticket.clone());
        Ok(ticket)
    }

    fn admit(&self, request: &Request) -> Result<Caller, Failure> {
        let (headers, path) = (request.headers(), request.uri().path());
        let host = text(headers, header::HOST).and_then(|host| host.parse::<Authority>().ok());
        let Some(host) = host.filter(|host| self.is_own(host.host())) else {
            let cause = "the Host header does not name this server; ALLOWED_HOSTS adds names";
            return Err(Failure::new(StatusCode::FORBIDDEN, cause));
        };
        if headers.contains_key(header::ORIGIN) {
            let origin = text(headers, header::ORIGIN).and_then(|origin| origin.split_once("://")?.1.parse().ok());
            if !origin.is_some_and(|origin: Authority| origin == host) {
                return Err(Failure::new(StatusCode::FORBIDDEN, "the Origin header names another site"));
            }
        }
        match bearer(headers) {
            Some(token) if is_same(token, &self.token) => Ok(Caller::TokenHolder),
            _ if explorer::has(path) || path == SIGN_IN => Ok(Caller::Public),
            _ if self.access.is_public && path.starts_with("/api/") => Ok(Caller::Public),
            Some(_) => Err(Failure::new(StatusCode::UNAUTHORIZED, "the token is wrong")),
            None => Err(Failure::no_token()),
        }
    }

    /// Another site can make its own name lead here, and its pages could then read the answers. It cannot with an address.
    fn is_own(&self, host: &str) -> bool {
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        let mut names = self.access.hosts.iter().map(String::as_str).chain(["localhost"]);
        address.is_ok_and(|address| address.is_loopback() || !self.is_local)
            || names.any(|name| name.eq_ignore_ascii_case(host))
    }
}

pub async fn check(State(guard): State<Arc<Guard>>, mut request: Request, next: Next) -> Response {
    let mut response = match guard.admit(&request) {
        Ok(caller) => {
            request.extensions_mut().insert(caller);
            next.run(request).await
        }
        Err(failure) => failure.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

pub async fn sign_in(State(guard): State<Arc<Guard>>, headers: HeaderMap) -> Result<Json<Value>, Failure> {
    let mut ticket = guard.ticket.lock().unwrap_or_else(PoisonError::into_inner);
    match ticket.take_if(|ticket| bearer(&headers).is_some_and(|given| is_same(given, ticket))) {
        Some(_) => Ok(Json(json!({"status": "success", "token": guard.token}))),
        None => Err(Failure::new(StatusCode::UNAUTHORIZED, "the ticket is wrong, or has been used")),
    }
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

/// Clients of FalkorDB's code-graph send the token with no scheme.
fn bearer(headers: &HeaderMap) -> Option<&str> {
    let value = text(headers, header::AUTHORIZATION)?;
    let Some((scheme, token)) = value.split_once(' ') else { return Some(value) };
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

fn is_same(given: &str, secret: &str) -> bool {
    constant_time_eq(given.as_bytes(), secret.as_bytes())
}

fn secret() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|cause| io::Error::other(cause.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
