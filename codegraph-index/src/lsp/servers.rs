//! The table of servers, and finding their programs outside the repository.

use std::{
    collections::{BTreeMap, BTreeSet},
    env, fs, io,
    path::{Path, PathBuf},
    process::Command,
};

use codegraph_core::{File, Graph};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::Error;

const BUILT_IN: &str = include_str!("servers.toml");

/// A row of the table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Server {
    #[serde(skip)]
    pub name: String,
    languages: Vec<String>,
    command: Vec<String>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    /// Its `initializationOptions`.
    #[serde(default = "empty")]
    options: Value,
    /// What `workspace/configuration` is answered from.
    #[serde(default = "empty")]
    pub settings: Value,
    /// Text in the notification that says that it has loaded.
    pub ready: Option<String>,
    /// The seconds that it has to load, and for each reply.
    #[serde(default = "a_minute")]
    pub timeout: u32,
    /// Whether it is told only of files, and not of the project's folder.
    #[serde(default)]
    pub hide_root: bool,
}

impl Server {
    /// Its `initializationOptions` for the project of `graph`.
    pub fn options(&self, graph: &Graph) -> Value {
        fn fill(value: &mut Value, folders: &impl Fn() -> Value) {
            match value {
                Value::Object(fields) => fields.values_mut().for_each(|field| fill(field, folders)),
                _ if value == "{source_folders}" => *value = folders(),
                _ => {}
            }
        }
        let folders =
            || BTreeSet::from_iter(graph.files().filter(|file| self.serves(file.language())).filter_map(source_folder));
        let mut options = self.options.clone();
        fill(&mut options, &|| folders().into_iter().collect());
        options
    }

    fn serves(&self, language: &str) -> bool {
        self.languages.iter().any(|own| own == language)
    }
}

/// The folder from which the file's package leads to it: `src` for the class `a.b.C` in `src/a/b/C.java`.
fn source_folder(file: File<'_>) -> Option<&str> {
    let package = file.nodes().find(|node| node.label().is_type())?.qualified_name().rsplit('.').skip(1);
    let mut folders = Path::new(file.path()).ancestors().skip(1);
    package.zip(&mut folders).all(|(name, folder)| folder.ends_with(name)).then(|| folders.next()?.to_str())?
}

fn empty() -> Value {
    Map::new().into()
}

fn a_minute() -> u32 {
    60
}

/// The servers that may be run on one repository.
pub(crate) struct Servers {
    /// The user's own rows come last.
    rows: Vec<Server>,
    untrusted: PathBuf,
}

impl Servers {
    /// The built-in table with the user's `file` over it. Nothing under `untrusted`, a canonical path, is used.
    pub fn load(file: Option<&Path>, untrusted: &Path) -> Result<Self, Error> {
        let bad = |reason: String| Error::BadServers { path: file.unwrap_or(Path::new("")).into(), reason };
        let text = match file.map(|file| (file, fs::read_to_string(file))) {
            Some((file, Ok(_))) if !is_outside(file, untrusted) => return Err(bad("it is in the repository".into())),
            Some((_, Ok(text))) => text,
            Some((_, Err(cause))) if cause.kind() != io::ErrorKind::NotFound => return Err(bad(cause.to_string())),
            _ => String::new(),
        };
        Ok(Self { rows: rows(&text).map_err(bad)?, untrusted: untrusted.into() })
    }

    pub(super) fn of_language(&self, language: &str) -> Option<&Server> {
        self.rows.iter().rfind(|server| server.serves(language))
    }

    /// The command that starts `server`, or why there is none.
    pub(super) fn command(&self, server: &Server) -> Result<Command, String> {
        let (program, arguments) = server.command.split_first().ok_or("has an empty `command`")?;
        let is_trusted = |path: &Path| path.is_absolute() && is_outside(path, &self.untrusted);
        let search = server.env.get("PATH").map(Into::into).or_else(|| env::var_os("PATH")).unwrap_or_default();
        // The server gets the same folders, since a script looks its interpreter up in them.
        let folders = Vec::from_iter(env::split_paths(&search).filter(|folder| is_trusted(folder)));
        let places = match Path::new(program).is_absolute() {
            true => vec![program.into()],
            false => Vec::from_iter(folders.iter().map(|folder| folder.join(program))),
        };
        let found = places.into_iter().flat_map(spellings).find(|path| is_program(path) && is_trusted(path));
        let missing = || format!("is not installed: there is no program `{program}` outside the repository");
        let mut command = Command::new(found.ok_or_else(missing)?);
        let search = env::join_paths(folders).map_err(|cause| cause.to_string())?;
        command.args(arguments).envs(&server.env).env("PATH", search);
        Ok(command)
    }
}

fn rows(users: &str) -> Result<Vec<Server>, String> {
    let parse = |text| toml_edit::de::from_str::<Map<String, Value>>(text).map_err(|cause| cause.to_string());
    let mut table = parse(BUILT_IN)?;
    for (name, own) in parse(users)? {
        let mut row = table.shift_remove(&name).unwrap_or_default();
        merge(&mut row, own);
        table.insert(name, row);
    }
    let row = |(name, row)| match Server::deserialize(row) {
        Ok(server) => Ok(Server { name, ..server }),
        Err(cause) => Err(format!("in [{name}]: {cause}")),
    };
    table.into_iter().map(row).collect()
}

fn merge(under: &mut Value, over: Value) {
    match (under, over) {
        (Value::Object(under), Value::Object(over)) => {
            over.into_iter().for_each(|(key, value)| merge(under.entry(key).or_insert(Value::Null), value));
        }
        (under, over) => *under = over,
    }
}

/// Whether `path` exists, and neither it nor a folder on the way to it leads into `folder`.
fn is_outside(path: &Path, folder: &Path) -> bool {
    path.ancestors().all(|part| dunce::canonicalize(part).is_ok_and(|real| !real.starts_with(folder)))
}

fn spellings(path: PathBuf) -> Vec<PathBuf> {
    match cfg!(windows) && path.extension().is_none() {
        true => ["exe", "cmd", "bat"].map(|extension| path.with_extension(extension)).into(),
        false => vec![path],
    }
}

fn is_program(path: &Path) -> bool {
    #[cfg(unix)]
    return path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok();
    #[cfg(not(unix))]
    return path.is_file();
}
