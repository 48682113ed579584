//! Which model is meant, and where it is.

use std::time::Duration;

use genai::adapter::AdapterKind;
use reqwest::Url;

use super::Client;
use crate::{
    Error,
    net::{Secret, variable},
};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Debug)]
pub(super) struct Provider {
    pub name: &'static str,
    pub protocol: AdapterKind,
    base_url: &'static str,
    /// The variables that may hold its key. A provider with none needs none.
    pub key_variables: &'static [&'static str],
}

static PROVIDERS: [Provider; 4] = [
    Provider {
        name: "openai",
        protocol: AdapterKind::OpenAI,
        base_url: "https://api.openai.com/v1/",
        key_variables: &["OPENAI_API_KEY"],
    },
    Provider {
        name: "anthropic",
        protocol: AdapterKind::Anthropic,
        base_url: "https://api.anthropic.com/v1/",
        key_variables: &["ANTHROPIC_API_KEY"],
    },
    Provider {
        name: "gemini",
        protocol: AdapterKind::Gemini,
        base_url: "https://generativelanguage.googleapis.com/v1beta/",
        key_variables: &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    },
    Provider { name: "ollama", protocol: AdapterKind::Ollama, base_url: "http://localhost:11434/", key_variables: &[] },
];

impl Client {
    /// The model `provider/model`, at `base_url` or else at the provider's own address. Nothing is sent yet.
    pub fn new(name: &str, base_url: Option<&str>, key: Option<&str>) -> Result<Self, Error> {
        let (provider, model) = split(name)?;
        let key = key.map(str::trim).filter(|key| !key.is_empty());
        if let (None, None, [variable, ..]) = (key, base_url, provider.key_variables) {
            return Err(Error::Invalid(format!("the model {name} needs a key; set {variable}")));
        }
        if key.is_some_and(|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(Error::Invalid("the model's key has a space or another character that no key has".into()));
        }
        Ok(Self {
            provider,
            model: model.into(),
            base_url: endpoint(provider, base_url.unwrap_or(provider.base_url))?,
            key: Secret(key.unwrap_or_default().into()),
            timeout: DEFAULT_TIMEOUT,
        })
    }

    /// The model that `MODEL_NAME` names, with `MODEL_BASE_URL`, `MODEL_TIMEOUT` and its provider's usual key variable.
    pub fn from_env() -> Result<Self, Error> {
        let Some(name) = variable("MODEL_NAME") else {
            return Err(Error::Invalid(format!(
                "no model is configured, and nothing was sent. Set MODEL_NAME to {}, with that provider's key; or \
                 write the Cypher yourself and run it with `query`",
                forms()
            )));
        };
        let key = split(&name)?.0.key_variables.iter().find_map(|name| variable(name));
        let client = Self::new(&name, variable("MODEL_BASE_URL").as_deref(), key.as_deref())?;
        let Some(seconds) = variable("MODEL_TIMEOUT") else { return Ok(client) };
        let seconds = seconds.parse::<u32>().ok().filter(|&seconds| seconds > 0);
        let seconds = seconds.ok_or_else(|| Error::Invalid("MODEL_TIMEOUT is not a number of seconds".into()))?;
        Ok(client.with_timeout(Duration::from_secs(seconds.into())))
    }

    /// Whether `MODEL_NAME` is set.
    pub fn is_configured() -> bool {
        variable("MODEL_NAME").is_some()
    }

    /// The same, with this long to wait for each reply in place of two minutes.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }
}

fn forms() -> String {
    format!("one of {}", Vec::from_iter(PROVIDERS.iter().map(|provider| format!("{}/MODEL", provider.name))).join(", "))
}

/// The provider is never guessed from a model's name, as a wrong guess would send the question to a stranger.
fn split(name: &str) -> Result<(&'static Provider, &str), Error> {
    let (provider, model) = name.split_once('/').unwrap_or_default();
    let provider = PROVIDERS.iter().find(|known| known.name == provider).filter(|_| !model.is_empty());
    provider.map(|provider| (provider, model)).ok_or_else(|| Error::Invalid(format!("MODEL_NAME must be {}", forms())))
}

/// The URL to which the protocol's own path is added.
fn endpoint(provider: &Provider, base_url: &str) -> Result<Url, Error> {
    let is_plain = |url: &Url| {
        matches!(url.scheme(), "http" | "https") && !base_url.contains('@') && url.query().or(url.fragment()).is_none()
    };
    // The URL is not repeated, as it may hold a key.
    let malformed = || Error::Invalid("MODEL_BASE_URL must be an http or https URL with no password or query".into());
    let mut url = Url::parse(base_url).ok().filter(is_plain).ok_or_else(malformed)?;
    let path = url.path().trim_end_matches('/');
    // Ollama's own protocol lies beside its `/v1`.
    let path = path.strip_suffix("/v1").filter(|_| provider.protocol == AdapterKind::Ollama).unwrap_or(path);
    url.set_path(&format!("{path}/"));
    Ok(url)
}
