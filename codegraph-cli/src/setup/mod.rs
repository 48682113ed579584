//! Adding cgraph to the settings and instructions of coding agents, and taking it out again.

mod clients;
mod edit;
mod guidance;
mod json;
mod toml;

use std::{env, path::Path};

use clap::ValueEnum;
pub use clients::{Client, Scope};
use codegraph_query::{Error, Profile};
use edit::Edit;
pub use edit::Report;

/// The name of the entry in a client's list of servers.
const NAME: &str = "cgraph";
pub const GUIDANCE_FILES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];

/// The syntax of an entry for a client that is not known here.
#[derive(Clone, Copy, ValueEnum)]
pub enum Syntax {
    Json,
    Toml,
}

/// How a client starts the server.
struct Launch {
    command: String,
    args: Vec<String>,
}

/// Where the server is set up, and for which project.
pub struct Setup<'a> {
    pub root: &'a Path,
    pub scope: Scope,
}

impl Setup<'_> {
    pub fn install(&self, clients: &[Client], tools: Option<Profile>) -> Result<Report, Error> {
        let edit = |&client: &Client| {
            let launch = self.launch(Some(client), tools)?;
            self.edit(client, |text| client.add(text, &launch).map(Some))
        };
        edit::apply(clients.iter().map(edit).collect::<Result<_, _>>()?)
    }

    /// The entry that `client` would get, or one for any other client.
    pub fn entry(&self, client: Option<Client>, syntax: Syntax, tools: Option<Profile>) -> Result<String, Error> {
        let launch = self.launch(client, tools)?;
        let entry = match (client, syntax) {
            (Some(client), _) => client.add("", &launch),
            (None, Syntax::Json) => json::add("", &["mcpServers"], json::entry(&launch)),
            (None, Syntax::Toml) => Ok(toml::listed(&launch)),
        };
        entry.map_err(Error::Invalid)
    }

    /// With no `clients`, it also takes the guidance out of the project.
    pub fn uninstall(&self, clients: &[Client]) -> Result<Report, Error> {
        let mut edits = Vec::new();
        for &client in if clients.is_empty() { Client::value_variants() } else { clients } {
            // The user's own file may hold the entry of another project.
            let is_shared = clients.is_empty() && self.scope == Scope::Project && !client.has_project_file();
            let mark = if is_shared { serde_json::Value::from(self.root_text()?).to_string() } else { NAME.into() };
            edits.push(
                self.edit(
                    client,
                    |text| if text.contains(&mark) { client.remove(text) } else { Ok(Some(text.into())) },
                )?,
            );
        }
        if clients.is_empty() && self.scope == Scope::Project {
            for name in GUIDANCE_FILES {
                edits.push(Edit::plan(self.root.join(name), Some(self.root), guidance::remove)?);
            }
        }
        edits.retain(Edit::changes_something);
        edit::apply(edits)
    }

    /// Writes the guidance to `file`, or else to each file of instructions that the project has.
    pub fn init_agent(&self, file: Option<&str>) -> Result<Report, Error> {
        let mut files =
            Vec::from_iter(GUIDANCE_FILES.iter().map(|name| self.root.join(name)).filter(|path| path.exists()));
        // Claude Code reads `AGENTS.md` through this import.
        let imports =
            |path: &Path| edit::read(path).is_ok_and(|text| text.is_some_and(|text| text.contains("@AGENTS.md")));
        if matches!(&files[..], [_, claude] if imports(claude)) {
            files.pop();
        }
        if file.is_some() || files.is_empty() {
            files = vec![self.root.join(file.unwrap_or(GUIDANCE_FILES[0]))];
        }
        let edit = |path| Edit::plan(path, Some(self.root), |text| guidance::add(text).map(Some));
        edit::apply(files.into_iter().map(edit).collect::<Result<_, _>>()?)
    }

    fn edit(&self, client: Client, change: impl Fn(&str) -> Result<Option<String>, String>) -> Result<Edit, Error> {
        let inside = Some(self.root).filter(|_| self.scope == Scope::Project && client.has_project_file());
        Edit::plan(client.file(inside)?, inside, change)
    }

    fn launch(&self, client: Option<Client>, tools: Option<Profile>) -> Result<Launch, Error> {
        // A project's files are shared with other people, so they name no folder of this machine if they need not.
        let repo = match client {
            Some(Client::Cursor | Client::Vscode) => Some("${workspaceFolder}"),
            Some(client) if client.has_project_file() => None,
            _ if self.scope == Scope::User => None,
            _ => Some(self.root_text()?),
        };
        let options = [("--repo", repo), ("--tools", tools.map(Profile::as_str))];
        let options = options.into_iter().filter_map(|(option, value)| Some([option, value?])).flatten();
        Ok(Launch { command: program()?, args: ["serve"].into_iter().chain(options).map(Into::into).collect() })
    }

    fn root_text(&self) -> Result<&str, Error> {
        self.root.to_str().ok_or_else(|| Error::Invalid(format!("the path {} is not UTF-8", self.root.display())))
    }
}

/// The program's bare name if `PATH` leads to it, and otherwise its path.
fn program() -> Result<String, Error> {
    let own = env::current_exe().and_then(|path| path.canonicalize());
    let own = own.map_err(|cause| Error::Invalid(format!("cannot find this program's path: {cause}")))?;
    let file_name = format!("{NAME}{}", env::consts::EXE_SUFFIX);
    let folders = env::var_os("PATH").unwrap_or_default();
    match env::split_paths(&folders)
        .filter(|folder| folder.is_absolute())
        .find_map(|folder| folder.join(&file_name).canonicalize().ok())
    {
        Some(first) if first == own => Ok(NAME.into()),
        _ => Ok(own.to_string_lossy().into()),
    }
}
