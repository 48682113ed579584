//! A model behind one of the providers' protocols.

use std::{fmt::Display, net::IpAddr, thread, time::Duration};

use genai::{
    ModelIden, ServiceTarget,
    chat::{ChatMessage, ChatRequest},
    resolver::{AuthData, Endpoint},
    webc,
};
use reqwest::{Url, header::RETRY_AFTER, redirect};
use tokio::time::sleep;

use super::{Message, Model, Prompt, settings::Provider};
use crate::{
    Control, Error,
    net::{self, Secret},
    text::{excerpt, optional},
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const CANCELLATION_CHECKED_EVERY: Duration = Duration::from_millis(50);
/// The statuses that ask for a later try. 529 is Anthropic's for an overload.
const BUSY: [u16; 3] = [429, 503, 529];
/// The seconds to wait before each further try, unless the server names them.
const WAITS: [u64; 2] = [1, 3];
const LONGEST_WAIT_SECONDS: u64 = 10;
/// A shorter key is a stand-in for a local server, and may be a word that an answer needs.
const SHORTEST_REAL_KEY: usize = 12;

/// A model on an OpenAI-compatible server, or at Anthropic, Gemini or Ollama.
///
/// It blocks, and may be called from any thread, within an async runtime or not.
#[derive(Clone, Debug)]
pub struct Client {
    pub(super) provider: &'static Provider,
    pub(super) model: String,
    pub(super) base_url: Url,
    pub(super) key: Secret,
    pub(super) timeout: Duration,
}

impl Model for Client {
    fn reply(&self, prompt: &Prompt, control: &Control) -> Result<String, Error> {
        let wait = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            let runtime = runtime.map_err(|error| self.failure(error))?;
            let reply = runtime.block_on(async {
                tokio::select! {
                    biased;
                    error = cancellation(control) => Err(error),
                    reply = self.exchange(prompt) => reply,
                    () = sleep(self.timeout) => Err(self.failure(format_args!(
                        "it did not answer within {:?}; MODEL_TIMEOUT gives it longer", self.timeout
                    ))),
                }
            });
            // Dropping it would wait for a look-up of the host's name that hangs.
            runtime.shutdown_background();
            reply
        };
        // A runtime cannot be started on a thread that is driving another.
        thread::scope(|scope| scope.spawn(wait).join()).unwrap_or_else(|_| Err(self.failure("the client failed")))
    }
}

async fn cancellation(control: &Control) -> Error {
    loop {
        match control.check() {
            Ok(()) => sleep(CANCELLATION_CHECKED_EVERY).await,
            Err(cancelled) => return cancelled.into(),
        }
    }
}

impl Client {
    async fn exchange(&self, prompt: &Prompt) -> Result<String, Error> {
        let http = self.http().map_err(|error| self.failure(root_cause(&error)))?;
        let client = genai::Client::builder().with_reqwest(http).build().map_err(|error| self.explain(&error))?;
        let messages = prompt.messages.iter().map(|message| match message {
            Message::User(text) => ChatMessage::user(text),
            Message::Assistant(text) => ChatMessage::assistant(text),
        });
        let request = ChatRequest::new(messages.collect()).with_system(&prompt.system);
        // A whole target leaves the library nothing to infer from the model's name or from the environment.
        let target = ServiceTarget {
            endpoint: Endpoint::from_owned(self.base_url.as_str()),
            auth: AuthData::from_single(if self.key.0.is_empty() { "none" } else { &self.key.0 }),
            model: ModelIden::new(self.provider.protocol, self.model.clone()),
        };
        let mut waits = WAITS.into_iter();
        loop {
            let error = match client.exec_chat(target.clone(), request.clone(), None).await {
                Ok(reply) if self.key.0.len() < SHORTEST_REAL_KEY => return Ok(reply.texts().concat()),
                Ok(reply) => return Ok(self.key.hide_in(&reply.texts().concat())),
                Err(error) => error,
            };
            let is_busy = error.status().is_some_and(|status| BUSY.contains(&status.as_u16()));
            match waits.next().filter(|_| is_busy).map(|usual| asked_wait(&error).unwrap_or(usual)) {
                Some(seconds @ ..=LONGEST_WAIT_SECONDS) => sleep(Duration::from_secs(seconds)).await,
                _ => return Err(self.explain(&error)),
            }
        }
    }

    fn http(&self) -> reqwest::Result<reqwest::Client> {
        net::choose_cryptography();
        // A redirect would take the key and the prompt to an address that the user never gave.
        let mut http = reqwest::Client::builder().redirect(redirect::Policy::none()).connect_timeout(CONNECT_TIMEOUT);
        let host = self.base_url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        if host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback()) {
            http = http.no_proxy();
        }
        // Loading the system's certificates takes time, and fails where there are none.
        if self.base_url.scheme() == "http" {
            http = http.tls_certs_only([]);
        }
        http.build()
    }

    fn explain(&self, error: &genai::Error) -> Error {
        let unknown = || self.failure(format_args!("its reply is not in the {} protocol", self.provider.name));
        let genai::Error::WebModelCall { webc_error, .. } = error else { return unknown() };
        match webc_error {
            webc::Error::Reqwest(error) => self.failure(format_args!("it cannot be reached: {}", root_cause(error))),
            webc::Error::ResponseFailedStatus { status, body, .. } => match status.as_u16() {
                // Such a body may quote a part of the key.
                401 | 403 => {
                    let advice = optional("; check ", self.provider.key_variables.first());
                    self.failure(format_args!("it refused access ({status}){advice}"))
                }
                429 => {
                    let wait = optional(" for ", asked_wait(error).map(|seconds| format!("{seconds} s")));
                    self.failure(format_args!("it is rate-limited{wait}: {}", complaint(body)))
                }
                _ => self.failure(format_args!("it answered {status}: {}", complaint(body))),
            },
            _ => unknown(),
        }
    }

    fn failure(&self, cause: impl Display) -> Error {
        let (provider, origin) = (self.provider.name, self.base_url.origin().ascii_serialization());
        let cause = excerpt(&self.key.hide_in(&cause.to_string()), "", 400);
        Error::Model(format!("the model {provider}/{} at {origin}: {cause}", self.model))
    }
}

fn asked_wait(error: &genai::Error) -> Option<u64> {
    error.headers()?.get(RETRY_AFTER)?.to_str().ok()?.parse().ok()
}

/// The message in the body of a failure, or else all of it.
fn complaint(body: &str) -> String {
    let json: serde_json::Value = serde_json::from_str(body).unwrap_or_default();
    json["error"]["message"].as_str().or(json["error"].as_str()).unwrap_or(body).into()
}

fn root_cause<'e>(error: &'e (dyn std::error::Error + 'static)) -> &'e dyn std::error::Error {
    error.source().map_or(error, root_cause)
}
