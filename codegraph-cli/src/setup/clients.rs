//! Where each client keeps its MCP servers, and in what form.

use std::{
    env,
    path::{Path, PathBuf},
};

use clap::ValueEnum;
use codegraph_query::Error;
use etcetera::{BaseStrategy, base_strategy};
use jsonc_parser::cst::CstInputValue;

use super::{Launch, json, toml};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Client {
    Claude,
    Codex,
    Cursor,
    #[value(alias = "copilot")]
    Vscode,
    Gemini,
    Opencode,
    Windsurf,
}

/// Whose settings are meant: the project's, or the user's for every project.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Scope {
    Project,
    User,
}

impl Client {
    pub(super) fn has_project_file(self) -> bool {
        self != Self::Windsurf
    }

    /// Its file in the project at `root`, or else the user's.
    pub(super) fn file(self, root: Option<&Path>) -> Result<PathBuf, Error> {
        let no_home = |_| Error::Invalid("cannot find the home folder".into());
        let set = |variable| env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from);
        let base = || root.map_or_else(|| etcetera::home_dir().map_err(no_home), |root| Ok(root.to_owned()));
        let file = match (self, root) {
            (Self::Claude, Some(root)) => root.join(".mcp.json"),
            (Self::Claude, None) => set("CLAUDE_CONFIG_DIR").map_or_else(base, Ok)?.join(".claude.json"),
            (Self::Codex, None) if let Some(folder) = set("CODEX_HOME") => folder.join("config.toml"),
            (Self::Codex, _) => base()?.join(".codex/config.toml"),
            (Self::Cursor, _) => base()?.join(".cursor/mcp.json"),
            (Self::Vscode, Some(root)) => root.join(".vscode/mcp.json"),
            (Self::Vscode, None) if cfg!(target_os = "macos") => {
                base()?.join("Library/Application Support/Code/User/mcp.json")
            }
            (Self::Vscode, None) => {
                etcetera::choose_base_strategy().map_err(no_home)?.config_dir().join("Code/User/mcp.json")
            }
            (Self::Gemini, _) => base()?.join(".gemini/settings.json"),
            (Self::Opencode, Some(root)) => root.join("opencode.json"),
            (Self::Opencode, None) => {
                base_strategy::Xdg::new().map_err(no_home)?.config_dir().join("opencode/opencode.json")
            }
            (Self::Windsurf, _) => base()?.join(".codeium/windsurf/mcp_config.json"),
        };
        let commented = file.with_extension("jsonc");
        Ok(if self == Self::Opencode && commented.exists() { commented } else { file })
    }

    /// `text` with the entry.
    pub(super) fn add(self, text: &str, launch: &Launch) -> Result<String, String> {
        let typed = |kind: &str, fields: json::Fields| [vec![("type", kind.into())], fields].concat();
        let fields = match self {
            Self::Codex => return toml::add(text, launch),
            Self::Claude | Self::Cursor | Self::Vscode => typed("stdio", json::entry(launch)),
            Self::Gemini | Self::Windsurf => json::entry(launch),
            Self::Opencode => {
                let words = [&launch.command].into_iter().chain(&launch.args);
                typed("local", vec![("command", CstInputValue::Array(words.map(Into::into).collect()))])
            }
        };
        json::add(text, self.keys(text), fields)
    }

    /// `text` without the entry; nothing if that was all that it held.
    pub(super) fn remove(self, text: &str) -> Result<Option<String>, String> {
        if self == Self::Codex { toml::remove(text) } else { json::remove(text, self.keys(text)) }
    }

    /// The keys that lead to the servers in a JSON file.
    fn keys(self, text: &str) -> &'static [&'static str] {
        match self {
            Self::Vscode => &["servers"],
            // opencode 2 has a form of its own, and also reads that of opencode 1.
            Self::Opencode if json::has_object(text, &["mcp", "servers"]) => &["mcp", "servers"],
            Self::Opencode => &["mcp"],
            _ => &["mcpServers"],
        }
    }
}
