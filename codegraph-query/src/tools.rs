//! The table of operations that servers offer: JSON arguments in, text and JSON out.

use std::{fmt::Display, path::Path, str::FromStr};

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::{
    BlastRadius, Callees, Callers, CheckHealth, CoChanges, Conflicts, Control, Dependencies, Deps, Diff, Error,
    Explore, FileNeighbors, FindSymbol, Hotspots, Impact, IndexRepo, Neighbors, Paths, Projects, Query, Review, Search,
    WhoOwns,
};

/// A JSON object: a tool's arguments, or their schema.
pub type Arguments = Map<String, Value>;

/// An operation under the name by which clients know it.
pub struct Tool {
    /// Its name.
    pub name: &'static str,
    /// What it does and when to use it, for a model.
    pub description: &'static str,
    /// Whether it only answers. Such a tool may still refresh the index.
    pub read_only: bool,
    /// The smallest profile that lists it.
    pub profile: Profile,
    /// Whether it is set up. If not, only the profile `all` lists it.
    is_offered: fn() -> bool,
    schema: fn() -> Arguments,
    call: fn(&Call<'_>, Arguments) -> Result<Reply, Error>,
}

/// Which tools a server lists. A tool that is not listed can still be called.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Profile {
    /// The few that most work needs.
    Lean,
    /// Those for everyday use.
    #[default]
    Default,
    /// Only the five queries of Cartograph, under its names.
    Cartograph,
    /// Every tool.
    All,
}

impl Profile {
    /// Its tools, in a fixed order.
    pub fn tools(self) -> impl Iterator<Item = &'static Tool> {
        TOOLS
            .iter()
            .filter(move |tool| if self == Self::Cartograph { tool.profile == self } else { tool.profile <= self })
            .filter(move |tool| self == Self::All || (tool.is_offered)())
    }

    /// The name by which it is chosen.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Lean => "lean",
            Self::Default => "default",
            Self::Cartograph => "cartograph",
            Self::All => "all",
        }
    }
}

impl FromStr for Profile {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = [Self::Lean, Self::Default, Self::Cartograph, Self::All]
            .into_iter()
            .find(|profile| profile.as_str() == name);
        found.ok_or_else(|| Error::Invalid(format!("{name:?} is not a profile; give lean, default, cartograph or all")))
    }
}

/// What a tool is run with.
pub struct Call<'a> {
    /// Where its project is found.
    pub projects: &'a Projects,
    /// What watches and stops it.
    pub control: &'a Control,
    /// Is given the project's root when the graph starts to be brought up to date, and nothing when that is done.
    pub on_refresh: &'a dyn Fn(Option<&Path>),
}

/// An answer in both of its forms. Each stands alone.
#[derive(Clone, Debug)]
pub struct Reply {
    /// The compact text.
    pub text: String,
    /// The JSON object.
    pub json: Value,
}

/// Every tool, in the order in which they are listed.
pub static TOOLS: &[Tool] = &[
    Tool {
        name: "index_repo",
        description: "Index a folder or git URL, and report what changed and what was skipped. The other tools index \
                      and refresh by themselves, so this is for a new project, a label or ignore patterns.",
        read_only: false,
        is_offered: || true,
        schema: schema::<IndexRepo>,
        profile: Profile::Default,
        call: call_index,
    },
    Tool::query::<Search>(
        "search_code",
        "Find symbols and files by the words of their names, docs and paths, best first. A typo is tolerated.",
    )
    .listed_from(Profile::Lean),
    Tool::query::<FindSymbol>(
        "find_symbol",
        "List the definitions of a name, each with its signature and a selector that names it alone.",
    ),
    Tool::query::<Callers>(
        "get_callers",
        "List the calls of a function, or the constructions of a class, with each line's text. Includes calls through \
         overridden methods (via), and unresolved calls of the same name.",
    )
    .listed_from(Profile::Lean),
    Tool::query::<Callees>(
        "get_callees",
        "List what a function calls, with each line's text, and the overrides that those calls may reach (via).",
    ),
    Tool::query::<Dependencies>("get_dependencies", "List what a symbol or file imports, calls and defines."),
    Tool::query::<Neighbors>(
        "get_neighbors",
        "List a symbol's edges of any relation: subclasses (EXTENDS, IN), overrides (OVERRIDES, IN), uses of a type \
         or field (REFERENCES, IN), members (DEFINES, OUT).",
    ),
    Tool::query::<FileNeighbors>(
        "get_file_neighbors",
        "List the files that use a file or that it uses, the most closely tied first.",
    ),
    Tool::query::<Impact>(
        "impact_analysis",
        "List what a change to a function, type, field or file can affect, nearest first, across calls, overrides \
         and references.",
    )
    .listed_from(Profile::Lean),
    Tool::query::<Paths>(
        "find_path",
        "Find the shortest call chains from one symbol to another, across overrides and callbacks.",
    ),
    Tool::query::<Explore>(
        "explore",
        "Start here. Gives the numbered source of the named symbols with their callers, callees and the paths between \
         them; a file's outline; or, with no argument, a map of the project.",
    )
    .listed_from(Profile::Lean),
    Tool::query::<Review>(
        "review_changes",
        "Check the working tree against a base: the calls that are now broken, what is affected, which tests to run, \
         files that usually change too, and likely reviewers. Use it after editing.",
    )
    .listed_from(Profile::Lean),
    #[cfg(feature = "cypher")]
    Tool::query::<crate::cypher::Cypher>("query", crate::cypher::DESCRIPTION),
    #[cfg(feature = "model-client")]
    Tool::query::<crate::ask::Ask>(
        "ask",
        "Answer a question about the code's structure in plain words: another model writes a Cypher query and reads its rows.",
    )
    .offered_if(crate::ask::Client::is_configured),
    Tool::query::<Diff>("diff_branches", "List the symbols and edges that differ between two refs or labels.")
        .listed_from(Profile::All),
    Tool::query::<Conflicts>(
        "find_conflicts",
        "List the calls that one branch adds to what another has removed, renamed or re-signed.",
    )
    .listed_from(Profile::All),
    Tool::query::<CheckHealth>("check_health", "List dead code, or groups of files that import each other.")
        .listed_from(Profile::All),
    Tool::query::<BlastRadius>("blast_radius", BLAST_RADIUS).listed_from(Profile::All),
    Tool::query::<Deps>("dependencies", DEPENDENCIES).listed_from(Profile::All),
    Tool::query::<CoChanges>("co_changes", CO_CHANGES),
    Tool::query::<WhoOwns>("who_owns", WHO_OWNS),
    Tool::query::<Hotspots>("hotspots", HOTSPOTS),
    Tool::query::<BlastRadius>("cartograph_blast_radius", BLAST_RADIUS).listed_from(Profile::Cartograph),
    Tool::query::<Deps>("cartograph_dependencies", DEPENDENCIES).listed_from(Profile::Cartograph),
    Tool::query::<CoChanges>("cartograph_co_changes", CO_CHANGES).listed_from(Profile::Cartograph),
    Tool::query::<WhoOwns>("cartograph_who_owns", WHO_OWNS).listed_from(Profile::Cartograph),
    Tool::query::<Hotspots>("cartograph_hotspots", HOTSPOTS).listed_from(Profile::Cartograph),
];

const BLAST_RADIUS: &str =
    "List the files that depend on a file or folder, or the symbols that depend on a symbol, nearest first.";
const DEPENDENCIES: &str = "List what a file, folder or symbol uses directly, or what uses it.";
const CO_CHANGES: &str = "List the files that most often change in the same commits as a file.";
const WHO_OWNS: &str = "List who wrote some code, by git blame, beside its CODEOWNERS.";
const HOTSPOTS: &str = "List the files that are tied to the most other files.";

/// The arguments that every query takes beside its own.
#[derive(Deserialize, JsonSchema)]
struct Target {
    /// A project's name or path; the server's by default.
    project: Option<String>,
    /// A git ref or label; the working tree by default.
    branch: Option<String>,
}

impl Tool {
    const fn query<Q: Query + DeserializeOwned + JsonSchema>(name: &'static str, description: &'static str) -> Self {
        Self {
            name,
            description,
            read_only: true,
            profile: Profile::Default,
            is_offered: || true,
            schema: query_schema::<Q>,
            call: call_query::<Q>,
        }
    }

    const fn listed_from(self, profile: Profile) -> Self {
        Self { profile, ..self }
    }

    #[cfg(feature = "model-client")]
    const fn offered_if(self, is_offered: fn() -> bool) -> Self {
        Self { is_offered, ..self }
    }

    /// The tool with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| tool.name == name)
    }

    /// The JSON schema of its arguments: one object, with no references or combinators.
    pub fn input_schema(&self) -> Arguments {
        (self.schema)()
    }

    /// Runs it. A selector that names no symbol, or several, gives an ordinary reply.
    pub fn call(&self, call: &Call<'_>, arguments: Arguments) -> Result<Reply, Error> {
        match (self.call)(call, arguments) {
            Err(Error::NoMatch(no_match)) => Reply::new(&no_match),
            other => other,
        }
    }
}

impl Reply {
    fn new(answer: &(impl Serialize + Display)) -> Result<Self, Error> {
        Ok(Self { text: answer.to_string(), json: serde_json::to_value(answer).map_err(std::io::Error::from)? })
    }
}

fn call_index(call: &Call<'_>, arguments: Arguments) -> Result<Reply, Error> {
    let request: IndexRepo = parse(arguments)?;
    (call.on_refresh)(Some(request.project(call.projects)?.root()));
    Reply::new(&request.run(call.projects, call.control)?)
}

fn call_query<Q: Query + DeserializeOwned>(call: &Call<'_>, mut arguments: Arguments) -> Result<Reply, Error> {
    let target: Target = parse(["project", "branch"].iter().filter_map(|&key| arguments.remove_entry(key)).collect())?;
    let query: Q = parse(arguments)?;
    // Clients run read-only tools unasked, so those must not clone.
    let project =
        call.projects.get_to_read(target.project.as_deref(), target.branch.as_deref())?.with_control(call.control);
    (call.on_refresh)(Some(project.root()));
    let scope = project.scope()?;
    (call.on_refresh)(None);
    Reply::new(&scope.query(&query)?)
}

fn parse<T: DeserializeOwned>(arguments: Arguments) -> Result<T, Error> {
    serde_path_to_error::deserialize(Value::Object(arguments))
        .map_err(|error| Error::Invalid(format!("bad arguments: {error}")))
}

fn query_schema<Q: JsonSchema>() -> Arguments {
    let mut own = schema::<Q>();
    if let (Some(Value::Object(own)), Some(Value::Object(shared))) =
        (own.get_mut("properties"), schema::<Target>().remove("properties"))
    {
        own.extend(shared);
    }
    own
}

/// The schema of `T`, without what costs a model's attention or trips a strict client.
fn schema<T: JsonSchema>() -> Arguments {
    let generator = SchemaSettings::default().with(|settings| settings.inline_subschemas = true).into_generator();
    let Value::Object(mut schema) = generator.into_root_schema_for::<T>().to_value() else { return Arguments::new() };
    schema.retain(|key, _| matches!(key.as_str(), "type" | "properties" | "required"));
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut);
    for property in properties.filter_map(Value::as_object_mut) {
        property.retain(|key, _| !matches!(key.as_str(), "format" | "minimum"));
        // An optional argument is left out, so `null` need not be offered.
        for key in ["type", "enum"] {
            if let Some(Value::Array(choices)) = property.get_mut(key) {
                choices.retain(|choice| !choice.is_null() && choice != "null");
                if let ("type", [only]) = (key, &choices[..]) {
                    property[key] = only.clone();
                }
            }
        }
    }
    schema
}
