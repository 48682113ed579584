//! What the clients of models and of FalkorDB share.

use std::{env, fmt};

/// A key or password. It has no `Display`, and its `Debug` shows nothing.
#[derive(Clone, Default)]
pub struct Secret(pub String);

impl Secret {
    /// `text` without the secret, which a server may have repeated.
    pub fn hide_in(&self, text: &str) -> String {
        if self.0.is_empty() { text.into() } else { text.replace(&self.0, "***") }
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("***")
    }
}

/// A variable of the environment, unless it is empty.
pub fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// Both clients panic without a process-wide choice of cryptography. One that the program has made stands.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but the provider that has is a long C build")]
pub fn choose_cryptography() {
    _ = rustls::crypto::ring::default_provider().install_default();
}
