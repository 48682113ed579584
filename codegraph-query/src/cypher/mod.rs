//! Read-only openCypher on the graph, where it lies.
//!
//! ```no_run
//! use codegraph_query::{Project, cypher::Cypher};
//!
//! let callers = Cypher::new("MATCH (f)-[:CALLS]->({name: $name}) RETURN DISTINCT f.name").with("name", "load");
//! for row in Project::from_local_directory(".", None)?.query(&callers)?.result {
//!     println!("{}", row[0]);
//! }
//! # Ok::<(), codegraph_query::Error>(())
//! ```

// The text goes through `syntax`, `lower` and `optimise` to a `plan`, which `run` executes over any `store`.
mod budget;
mod compare;
mod lower;
mod optimise;
mod output;
mod plan;
mod run;
mod schema;
mod snapshot;
mod store;
mod syntax;
mod table;
#[cfg(test)]
mod tests;
mod value;

pub use budget::Budget;
use budget::{Meter, Run, Stop};
use optimise::Effort;
use output::Copier;
pub use output::{Edge, Node, Properties, Value};
use run::{Machine, until_enough};
pub(crate) use schema::DESCRIPTION;
pub use schema::SCHEMA;
use schemars::JsonSchema;
use serde::Deserialize;
use snapshot::Snapshot;
use store::Store;
use syntax::Source;
pub use table::{Columns, Table};

use crate::{
    Error, MAX_LIMIT, Query, Scope,
    paging::{Paging, sizes},
};

/// Rows are counted up to this many past the offset. Then the query is stopped.
pub const MAX_ROWS: usize = 10_000;
const MAX_UNASKED_BYTES: usize = 100_000;

/// The values of a query's `$names`.
pub type Params = serde_json::Map<String, serde_json::Value>;

/// A query in openCypher. Whatever is wrong with it is an [`Error::Invalid`] that names the cause.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cypher {
    /// The query.
    pub cypher: String,
    /// The values of its $names.
    #[schemars(transform = |schema: &mut schemars::Schema| _ = schema.remove("additionalProperties"))]
    pub params: Option<Params>,
    /// Most rows, up to 500.
    pub limit: Option<usize>,
    /// Rows to skip.
    pub offset: Option<usize>,
    /// What it may spend.
    #[serde(skip)]
    pub budget: Budget,
}

impl Cypher {
    /// This query, with no parameters yet.
    pub fn new(cypher: impl Into<String>) -> Self {
        Self { cypher: cypher.into(), ..Self::default() }
    }

    /// The same, with a value for `$name`.
    pub fn with(mut self, name: &str, value: impl Into<serde_json::Value>) -> Self {
        self.params.get_or_insert_default().insert(name.into(), value.into());
        self
    }

    /// Fails unless the query is well-formed, only reads, and is within the limits on length and nesting.
    ///
    /// It needs no graph, so it can guard a query that another engine will run.
    pub fn check(&self) -> Result<(), Error> {
        Ok(Source::new(&self.cypher)?.parse().map(drop)?)
    }

    /// Runs the query, keeps the rows in `kept`, and counts up to `most_rows`.
    fn run(
        &self,
        machine: &Machine<'_>,
        kept: std::ops::Range<usize>,
        most_rows: usize,
        effort: Effort,
    ) -> Run<Outcome> {
        let source = Source::new(&self.cypher)?;
        let plan = lower::plan(&source, self.params.as_ref().unwrap_or(&Params::new()), machine, most_rows, effort)?;
        let (mut rows, mut count, mut copier) = (Vec::new(), 0, Copier { machine, bytes: 0 });
        until_enough(machine.run(&plan.ops, &mut vec![value::Value::Null; plan.width], &mut |row| {
            if kept.contains(&count) {
                rows.push(plan.columns.iter().map(|&(_, slot)| copier.copy(&row[slot])).collect::<Run<_>>()?);
            }
            count += 1;
            if count < most_rows { Ok(()) } else { Err(Stop::Enough) }
        }))?;
        let columns = plan.columns.into_iter().map(|(name, _)| name).collect();
        Ok(Outcome { columns, rows, count, is_limited: plan.is_limited, unknown: plan.unknown })
    }
}

struct Outcome {
    columns: Vec<String>,
    rows: Vec<Vec<Value>>,
    count: usize,
    is_limited: bool,
    unknown: Vec<plan::Unknown>,
}

impl Query for Cypher {
    type Answer = Table;

    fn answer(&self, scope: &Scope) -> Result<Table, Error> {
        let mut paging = Paging::new(self.limit, MAX_LIMIT, self.offset)?;
        let (store, meter) = (Snapshot(scope.graph()), Meter::new(self.budget, scope.control().clone()));
        let [end, most] = [paging.limit, MAX_ROWS].map(|rows| paging.offset.saturating_add(rows));
        let Outcome { columns, rows, count, is_limited, unknown } =
            self.run(&Machine::new(&store, &meter), paging.offset..end, most.saturating_add(1), Effort::Optimised)?;

        let notices = unknown.iter().filter_map(|name| schema::notice(name, store.vocabulary(), scope, count == 0));
        let mut notices = Vec::from_iter(notices.take(schema::MAX_NOTICES));
        if count > most {
            notices.push(format!("There are more than {most} rows; count(*) says how many"));
        }
        // A query's own LIMIT says how much its writer wants, as `limit` does.
        paging.is_default &= !is_limited;
        let mut rows = rows.into_iter();
        let all = vec![(); count.min(most)];
        let table = paging.answer(scope, Columns { columns }, notices, &all, |()| rows.next().unwrap_or_default());
        // A page can be no shorter than one row, which `collect` can make larger than a reader's whole context.
        match paging.is_default && table.result.len() == 1 && sizes(&table).1 > MAX_UNASKED_BYTES {
            true => Err(Error::Invalid(format!(
                "one row is over {MAX_UNASKED_BYTES} bytes; return less, as with `list[..20]`, or add LIMIT to get it whole"
            ))),
            false => Ok(table),
        }
    }
}
