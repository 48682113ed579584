//! The commands and their options.

use clap::{Args, Parser, Subcommand};
use codegraph_query::{Direction, ExportFormat, Relations};

const EXAMPLES: &str = "\
A SYMBOL is an id, name, Class.method, ns::Class::method, 'Class.method(String, int)', path, path:line or path::name.

Examples:
  cgraph search parse config
  cgraph callers 'Parser.read(String)'
  cgraph impact src/store.py::load --depth 2
  cgraph paths DB::Put WritableFile::Append --branch v1.23";

/// A code graph for coding agents and people. Every answer reflects the files as they are now.
#[derive(Parser)]
#[command(name = "cgraph", version, propagate_version = true, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// The project [default: the nearest indexed folder or git root]
    #[arg(long, global = true, value_name = "PATH|NAME", help_heading = "Global options")]
    pub repo: Option<String>,
    /// A git ref or stored label [default: the working tree]
    #[arg(long, global = true, value_name = "NAME", help_heading = "Global options")]
    pub branch: Option<String>,
    /// Print JSON instead of text
    #[arg(long, global = true, help_heading = "Global options")]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Index a folder or git URL, and report what changed
    Index {
        /// What to index [default: the project]
        #[arg(value_name = "PATH|URL")]
        place: Option<String>,
        /// Parse every file again
        #[arg(long)]
        full: bool,
        /// Leave out what matches, in gitignore syntax; stays until other patterns are given
        #[arg(long, value_name = "GLOB")]
        ignore: Option<Vec<String>>,
    },
    /// Show a graph's size and languages, and the files that it lacks
    Info,
    /// List the stored graphs of every project, or of --repo
    List,
    /// Find symbols and files by the words of their names
    Search {
        /// Words or identifiers
        #[arg(required_unless_present = "prefix")]
        query: Option<Vec<String>>,
        /// Find the names that start with this instead
        #[arg(long, conflicts_with = "query")]
        prefix: Option<String>,
        #[command(flatten)]
        page: Page,
    },
    /// List the definitions of a name
    Symbol {
        /// A name, or any other way to name a symbol
        name: String,
        /// Put matches whose path holds this text first
        #[arg(long)]
        file: Option<String>,
        #[command(flatten)]
        page: Page,
    },
    /// List the calls of a function, or the constructions of a type
    Callers(About),
    /// List what a function calls
    Callees(About),
    /// List a symbol's edges of any relation
    Neighbors {
        #[command(flatten)]
        about: About,
        /// DEFINES, CALLS, IMPORTS, EXTENDS, IMPLEMENTS, OVERRIDES, REFERENCES, PARAMETERS or RETURNS [default: CALLS]
        #[arg(long, value_name = "RELATION")]
        rel: Option<Vec<Relations>>,
        /// IN, OUT or BOTH [default: OUT]
        #[arg(long)]
        direction: Option<Direction>,
    },
    /// List what a change to a symbol or file can affect, nearest first
    Impact {
        #[command(flatten)]
        about: About,
        /// Most steps, up to 10 [default: 3]
        #[arg(long, value_name = "N")]
        depth: Option<usize>,
        /// IN (what depends on it), OUT (what it depends on) or BOTH [default: IN]
        #[arg(long)]
        direction: Option<Direction>,
    },
    /// Find the shortest call chains from one symbol to another
    Paths {
        /// The symbol where they start
        source: String,
        /// The symbol where they end
        dest: String,
        /// Most paths [default: 10]
        #[arg(long, alias = "limit", value_name = "N")]
        max_paths: Option<usize>,
        /// Paths to skip
        #[arg(long, value_name = "N")]
        offset: Option<usize>,
        /// Also pass through test code
        #[arg(long)]
        include_tests: bool,
    },
    /// Print every node and edge
    Export {
        /// The format
        #[arg(long, default_value = "jsonl")]
        format: ExportFormat,
    },
    /// Drop the graphs of deleted and unused branches, and that of --branch
    Gc {
        /// Drop graphs that were not used for this long [default: 30]
        #[arg(long, value_name = "DAYS")]
        ttl: Option<u32>,
    },
    /// Serve MCP on stdin and stdout
    Serve,
}

#[derive(Args)]
pub struct About {
    /// An id, name, Class.method, 'Class.method(String, int)', path, path:line or path::name
    pub symbol: String,
    #[command(flatten)]
    pub page: Page,
}

#[derive(Args)]
pub struct Page {
    /// Most rows, up to 500
    #[arg(long, value_name = "N")]
    pub limit: Option<usize>,
    /// Rows to skip
    #[arg(long, value_name = "N")]
    pub offset: Option<usize>,
}
