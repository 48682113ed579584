//! Questions in plain words. A model writes Cypher from the schema, and answers from the rows.
//!
//! ```no_run
//! use codegraph_query::{Control, Error, Project, ask::{Model, Prompt}};
//!
//! struct Mine;
//! impl Model for Mine {
//!     fn reply(&self, prompt: &Prompt, _: &Control) -> Result<String, Error> {
//!         Err(Error::Model(format!("send the {} messages to your own client", prompt.messages.len())))
//!     }
//! }
//! println!("{}", Project::from_local_directory(".", None)?.scope()?.ask("What calls load?", &Mine)?.answer);
//! # Ok::<(), Error>(())
//! ```

#[cfg(feature = "model-client")]
mod client;
mod prompts;
#[cfg(feature = "model-client")]
mod settings;

use std::fmt;

#[cfg(feature = "model-client")]
pub use client::Client;
use indexmap::IndexMap;
use serde::Serialize;

use crate::{
    Control, Error, Scope,
    cypher::{Cypher, Node, Table, Value},
    params::trimmed,
    text::{counted, excerpt, put},
};

/// A first query, and two more if that is refused or finds nothing.
const ATTEMPTS: usize = 3;
const MOST_ROWS: usize = 100;
const MOST_NODES: usize = 100;

/// A language model.
pub trait Model {
    /// The text of its next message. A failure is best given as [`Error::Model`]; `control` says when to give up.
    fn reply(&self, prompt: &Prompt, control: &Control) -> Result<String, Error>;
}

/// All that a model is sent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prompt {
    /// Its instructions.
    pub system: String,
    /// The conversation, which starts and ends with the user.
    pub messages: Vec<Message>,
}

/// One turn of a conversation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Message {
    /// What the model was told.
    User(String),
    /// What it replied.
    Assistant(String),
}

/// A question for the model that the environment names. [`Scope::ask`] takes any other.
#[cfg(feature = "model-client")]
#[derive(Clone, Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ask {
    /// A question about the code's structure.
    pub question: String,
}

#[cfg(feature = "model-client")]
impl crate::Query for Ask {
    type Answer = Asked;

    fn answer(&self, scope: &Scope) -> Result<Asked, Error> {
        scope.ask(&self.question, &Client::from_env()?)
    }
}

/// A model's answer, with what it rests on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Asked {
    /// The model's words. When no query found a row, they are ours.
    pub answer: String,
    /// The query that it wrote.
    pub cypher_query: String,
    /// The first hundred distinct nodes in the rows.
    pub context_nodes: Vec<Node>,
    /// The rows that the model was shown.
    #[serde(flatten)]
    pub rows: Table,
}

impl Scope {
    /// Has `model` answer `question`. It is sent the schema and the rows of its query, never the graph.
    pub fn ask(&self, question: &str, model: &dyn Model) -> Result<Asked, Error> {
        converse(question, model, self.control(), &|query| self.query(query))
    }
}

/// Runs a query, and refuses a bad one with [`Error::Invalid`].
type Engine<'e> = &'e dyn Fn(&Cypher) -> Result<Table, Error>;

pub(crate) fn converse(
    question: &str,
    model: &dyn Model,
    control: &Control,
    engine: Engine<'_>,
) -> Result<Asked, Error> {
    let question = trimmed("question", question)?;
    let reply = |prompt: &Prompt| {
        control.check()?;
        model.reply(prompt, control).map(|reply| prompts::without_thoughts(&reply).to_owned())
    };
    let (cypher_query, mut rows) = find_rows(question, &reply, engine)?;
    let answer = if rows.result.is_empty() {
        "The query found no rows. Either the graph has no such thing, or the query missed it.".into()
    } else {
        let (prompt, shown) = prompts::for_answer(question, &cypher_query, &rows)?;
        rows.result.truncate(shown);
        rows.next_offset = None;
        rows.truncated = shown < rows.total;
        if rows.truncated {
            let notice = format!("The model saw {shown} of {}; `query` gives them all", counted(rows.total, "row"));
            rows.notices.insert(0, notice);
        }
        Some(reply(&prompt)?).filter(|answer| !answer.is_empty()).unwrap_or_else(|| "The model said nothing.".into())
    };
    let mut nodes = IndexMap::new();
    rows.result.iter().flatten().for_each(|value| gather(value, &mut nodes));
    let context_nodes = nodes.into_values().take(MOST_NODES).cloned().collect();
    Ok(Asked { answer, cypher_query, context_nodes, rows })
}

/// The first of the model's queries that finds rows, or else the last that ran.
fn find_rows(
    question: &str,
    reply: &dyn Fn(&Prompt) -> Result<String, Error>,
    engine: Engine<'_>,
) -> Result<(String, Table), Error> {
    let (mut prompt, mut empty, mut refusal) = (prompts::for_query(question), None::<(String, Table)>, String::new());
    for _ in 0..ATTEMPTS {
        let cypher = prompts::query_in(&reply(&prompt)?).to_owned();
        // It has been told that this finds nothing, and stands by it.
        if empty.as_ref().is_some_and(|(earlier, _)| *earlier == cypher) {
            break;
        }
        let complaint = match engine(&Cypher { limit: Some(MOST_ROWS), ..Cypher::new(&cypher) }) {
            Ok(rows) if !rows.result.is_empty() => return Ok((cypher, rows)),
            Ok(rows) => prompts::about_no_rows(&empty.insert((cypher.clone(), rows)).1.notices)?,
            Err(Error::Invalid(cause)) => {
                refusal = format!("{cause}, in: {}", excerpt(&cypher, "", 500));
                prompts::about_refusal(&cause)
            }
            Err(error) => return Err(error),
        };
        prompt.messages.extend([prompts::recalled(&cypher), complaint]);
    }
    empty.ok_or_else(|| Error::Model(format!("the model wrote no valid query in {ATTEMPTS} tries; last: {refusal}")))
}

fn gather<'v>(value: &'v Value, nodes: &mut IndexMap<i64, &'v Node>) {
    match value {
        Value::Node(node) => _ = nodes.insert(node.id, node),
        Value::List(items) | Value::Path(items) => items.iter().for_each(|item| gather(item, nodes)),
        Value::Map(entries) => entries.values().for_each(|item| gather(item, nodes)),
        _ => {}
    }
}

impl fmt::Display for Asked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.answer.lines().try_for_each(|line| put!(f, "{line}"))?;
        put!(f, "")?;
        self.cypher_query.lines().try_for_each(|line| put!(f, "  {line}"))?;
        // The rows stand alone here: `ask` has no next page.
        let total = self.rows.result.len();
        Table { total, ..self.rows.clone() }.fmt(f)
    }
}
