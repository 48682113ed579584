//! The table of operations that servers offer: JSON arguments in, text and JSON out.

use std::fmt::Display;

use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::{
    Callees, Callers, Control, Dependencies, Error, FileNeighbors, FindSymbol, Impact, IndexRepo, Neighbors, Paths,
    Projects, Query, Search,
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
    schema: fn() -> Arguments,
    call: fn(&Projects, Arguments, &Control) -> Result<Reply, Error>,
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
        schema: schema::<IndexRepo>,
        call: |projects, arguments, control| Reply::new(&parse::<IndexRepo>(arguments)?.run(projects, control)?),
    },
    Tool::query::<Search>("search_code", "Find symbols and files by the words of their names, best first."),
    Tool::query::<FindSymbol>(
        "find_symbol",
        "List the definitions of a name, each with its signature and a selector that names it alone.",
    ),
    Tool::query::<Callers>(
        "get_callers",
        "List the calls of a function, or the constructions of a class, with each line's text. Includes calls through \
         overridden methods (via), and unresolved calls of the same name.",
    ),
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
    ),
    Tool::query::<Paths>(
        "find_path",
        "Find the shortest call chains from one symbol to another, across overrides and callbacks.",
    ),
];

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
        Self { name, description, read_only: true, schema: query_schema::<Q>, call: call_query::<Q> }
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
    pub fn call(&self, projects: &Projects, arguments: Arguments, control: &Control) -> Result<Reply, Error> {
        match (self.call)(projects, arguments, control) {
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

fn call_query<Q: Query + DeserializeOwned>(
    projects: &Projects,
    mut arguments: Arguments,
    control: &Control,
) -> Result<Reply, Error> {
    let target: Target = parse(["project", "branch"].iter().filter_map(|&key| arguments.remove_entry(key)).collect())?;
    let query: Q = parse(arguments)?;
    // Clients run read-only tools unasked, so those must not clone.
    if target.project.as_deref().is_some_and(codegraph_index::is_url) {
        return Err(Error::Invalid("`project` is a name or path; give a URL to `index_repo` first".into()));
    }
    Reply::new(&projects.get(target.project.as_deref(), target.branch.as_deref())?.with_control(control).query(&query)?)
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
