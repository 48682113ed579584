//! The commands and their options.

use clap::{Args, Parser, Subcommand, ValueEnum};
use codegraph_query::{Direction, ExportFormat, Flow, Profile, Relations};

use crate::setup::{Client, Scope, Syntax};

const EXAMPLES: &str = "\
A SYMBOL is an id, name, Class.method, ns::Class::method, 'Class.method(String, int)', path, path:line or path::name.

Examples:
  cgraph install --client claude
  cgraph explore
  cgraph search parse config
  cgraph callers 'Parser.read(String)'
  cgraph impact src/store.py::load --depth 2
  cgraph paths DB::Put WritableFile::Append --branch v1.23";

/// The examples under a command's help.
macro_rules! examples {
    ($($line:literal),+) => { concat!("Examples:" $(, "\n  cgraph ", $line)+) };
}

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
    /// Accepted from Cartograph's launch line. The file is left alone.
    #[arg(long, global = true, hide = true, value_name = "FILE")]
    pub db: Option<std::path::PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Index a folder or git URL, and report what changed
    #[command(after_help = examples!("index", "index https://example.com/team/app.git --ignore 'docs/'"))]
    Index {
        /// What to index [default: the project]
        #[arg(value_name = "PATH|URL")]
        place: Option<String>,
        /// Parse every file again, and drop what language servers answered
        #[arg(long)]
        full: bool,
        /// Leave out what matches, in gitignore syntax; stays until other patterns are given
        #[arg(long, value_name = "GLOB")]
        ignore: Option<Vec<String>>,
        /// Ask installed language servers about unresolved and inferred calls; they may run the project's build scripts
        #[arg(long)]
        lsp: bool,
    },
    /// Show a graph's size and languages, and the files that it lacks
    #[command(after_help = examples!("info --branch v2.0"))]
    Info,
    /// List the stored graphs of every project, or of --repo
    #[command(after_help = examples!("list --json", "list --remote"))]
    List(Shared),
    /// List the languages, what each gets, and how its files are known
    #[command(after_help = examples!("languages --json"))]
    Languages,
    /// Show symbols with their source and neighbours, a file's outline, or a map of the project
    #[command(after_help = examples!("explore", "explore src/store.py", "explore Store.save Disk.flush --budget 4000"))]
    Explore {
        /// Symbols or files, or one folder [default: the whole project]
        #[arg(value_name = "SYMBOL")]
        symbols: Vec<String>,
        /// Most characters [default: 8000; for a map, 2000]
        #[arg(long, value_name = "N")]
        budget: Option<usize>,
    },
    /// Find symbols and files by the words of their names, docs and paths
    #[command(after_help = examples!("search parse config file", "search --prefix Http"))]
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
    #[command(after_help = examples!("symbol load --file store"))]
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
    #[command(after_help = examples!("callers 'Parser.read(String, Options)'", "callers src/store.py:80 --limit 200"))]
    Callers(About),
    /// List what a function calls
    #[command(after_help = examples!("callees Store.save"))]
    Callees(About),
    /// List a symbol's edges of any relation
    #[command(after_help = examples!("neighbors Sink --rel IMPLEMENTS,EXTENDS --direction IN"))]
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
    #[command(after_help = examples!("impact src/store.py::load --depth 2"))]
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
    #[command(after_help = examples!("paths DB::Put WritableFile::Append"))]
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
    /// Run read-only openCypher on the graph
    #[command(after_help = examples!(
        "query 'MATCH (f:Function)<-[:CALLS]-(c) RETURN f.name, count(c) AS calls ORDER BY calls DESC LIMIT 10'",
        "query 'MATCH (c)-[:EXTENDS*]->({name: $base}) RETURN DISTINCT c' --param base=Model"
    ))]
    Query {
        /// The query
        cypher: String,
        /// A value for $NAME: JSON, or else a string
        #[arg(long, value_name = "NAME=VALUE", value_parser = parameter)]
        param: Vec<(String, serde_json::Value)>,
        #[command(flatten)]
        page: Page,
        #[command(flatten)]
        shared: Shared,
    },
    /// Have the model in MODEL_NAME answer a question, from a query that it writes
    #[command(after_help = examples!("ask 'Which classes extend Store?'"))]
    Ask {
        /// The question
        #[arg(required = true)]
        question: Vec<String>,
        #[command(flatten)]
        shared: Shared,
    },
    /// Report what the working tree's changes break and affect, and which tests to run
    #[command(after_help = examples!("review", "review --base v2.0 --fail-on broken --format markdown"))]
    Review {
        /// The ref or label to compare with [default: the merge base with the default branch]
        #[arg(long, value_name = "REF")]
        base: Option<String>,
        /// Exit with 1 if a call is certainly broken
        #[arg(long, value_name = "WHAT")]
        fail_on: Option<Gate>,
        /// How to write the report
        #[arg(long, default_value = "text", conflicts_with = "json")]
        format: Layout,
        #[command(flatten)]
        page: Page,
    },
    /// List the symbols and edges that differ between two refs or labels
    #[command(after_help = examples!("diff main", "diff v1.0 v2.0"))]
    Diff {
        /// The earlier ref or label
        base: String,
        /// The later one [default: the working tree]
        head: Option<String>,
        #[command(flatten)]
        page: Page,
    },
    /// List the calls that one branch adds to what another has removed, renamed or re-signed
    #[command(after_help = examples!("conflicts main feature/export"))]
    Conflicts {
        /// A branch, tag or commit
        ours: String,
        /// The one to be merged with it
        theirs: String,
        #[command(flatten)]
        page: Page,
    },
    /// List what depends on a file, folder or symbol, as a table
    #[command(after_help = examples!("blast-radius src/store.py --depth 2"))]
    BlastRadius {
        #[command(flatten)]
        about: Entity,
        /// Most steps, up to 10 [default: 3]
        #[arg(long, value_name = "N")]
        depth: Option<usize>,
    },
    /// List what a file, folder or symbol uses directly, or what uses it
    #[command(alias = "dependencies", after_help = examples!("deps src/store.py --direction upstream"))]
    Deps {
        #[command(flatten)]
        about: Entity,
        /// downstream (what it uses) or upstream (what uses it) [default: downstream]
        #[arg(long)]
        direction: Option<Flow>,
    },
    /// List the files that change in the same commits as a file or folder
    #[command(after_help = examples!("co-changes db/schema.sql"))]
    CoChanges(Entity),
    /// List who wrote the lines of a file, folder or symbol
    #[command(after_help = examples!("who-owns src/billing/", "who-owns Store.save"))]
    WhoOwns(Entity),
    /// List the files that are tied to the most others
    #[command(after_help = examples!("hotspots --churn --limit 10"))]
    Hotspots {
        /// Rank by connections times commits
        #[arg(long)]
        churn: bool,
        #[command(flatten)]
        page: Page,
    },
    /// List the functions and classes that nothing uses
    #[command(after_help = examples!("dead-code --include-public"))]
    DeadCode {
        /// Also report public symbols, as suits an application
        #[arg(long)]
        include_public: bool,
        #[command(flatten)]
        page: Page,
    },
    /// List the groups of files that import each other
    #[command(after_help = examples!("cycles --json"))]
    Cycles(Page),
    /// Print the graph, or the part around one symbol
    #[command(after_help = examples!("export > graph.jsonl", "export Store.save --depth 2 --format dot | dot -Tsvg > save.svg"))]
    Export {
        /// The symbol or file to draw around [default: the whole graph]
        symbol: Option<String>,
        /// jsonl, dot, mermaid or graphml
        #[arg(long, default_value = "jsonl")]
        format: ExportFormat,
        /// Most steps from the symbol, up to 10
        #[arg(long, value_name = "N", default_value_t = 1, requires = "symbol")]
        depth: usize,
    },
    /// Publish the graph of a branch's last commit to FalkorDB
    #[command(after_help = examples!("push rediss://graphs.example.com:6379", "push --branch v2.0"))]
    Push {
        /// The server; rediss:// is TLS [default: FALKORDB_HOST]
        url: Option<String>,
    },
    /// Give the branch _default to the code graphs on FalkorDB that have none
    #[command(after_help = examples!("migrate --dry-run"))]
    Migrate {
        /// The server [default: FALKORDB_HOST]
        url: Option<String>,
        /// Only say what would be renamed
        #[arg(long)]
        dry_run: bool,
    },
    /// Drop the graphs of deleted and unused branches, and that of --branch
    #[command(after_help = examples!("gc --ttl 7"))]
    Gc {
        /// Drop graphs that were not used for this long [default: 30]
        #[arg(long, value_name = "DAYS")]
        ttl: Option<u32>,
    },
    /// Open the explorer in a browser
    #[command(after_help = examples!("ui", "ui --port 8080 --no-open"))]
    Ui {
        /// The port, on loopback [default: 7411, or any that is free]
        #[arg(long)]
        port: Option<u16>,
        /// Only print the link
        #[arg(long)]
        no_open: bool,
    },
    /// Serve MCP on stdin and stdout, or MCP, the REST API and the explorer over HTTP
    #[command(after_help = examples!("serve --tools lean", "serve --http 8080"))]
    Serve {
        /// Listen on PORT of loopback, or on HOST:PORT
        #[arg(long, value_name = "ADDR")]
        http: Option<String>,
        /// Which tools are listed: lean, default, cartograph or all [default: default]
        #[arg(long, value_name = "PROFILE")]
        tools: Option<Profile>,
        /// How long a call waits for indexing before it says how far that has come
        #[arg(long, value_name = "SECONDS", default_value_t = codegraph_mcp::PATIENCE.as_secs())]
        wait: u64,
    },
    /// Add the MCP server to a coding agent's settings
    #[command(after_help = examples!("install --client claude,cursor", "install --print --format toml"))]
    Install {
        /// The agents to set up
        #[arg(long, value_delimiter = ',', required_unless_present = "print")]
        client: Vec<Client>,
        /// Whose settings to change
        #[arg(long, default_value = "project")]
        scope: Scope,
        /// Which tools the server lists: lean, default, cartograph or all
        #[arg(long, value_name = "PROFILE")]
        tools: Option<Profile>,
        /// Print the entry and write nothing; with no --client, one for any other agent
        #[arg(long)]
        print: bool,
        /// The syntax of the entry for any other agent
        #[arg(long, default_value = "json", requires = "print", conflicts_with = "client")]
        format: Syntax,
    },
    /// Undo install and init-agent
    #[command(after_help = examples!("uninstall", "uninstall --client codex --scope user"))]
    Uninstall {
        /// Only take the server out of these agents' settings
        #[arg(long, value_delimiter = ',')]
        client: Vec<Client>,
        /// Whose settings to change
        #[arg(long, default_value = "project")]
        scope: Scope,
    },
    /// Add a section on using cgraph to the project's instructions for agents
    #[command(after_help = examples!("init-agent --file CLAUDE.md"))]
    InitAgent {
        /// The file to add it to [default: those that exist, else AGENTS.md]
        #[arg(long, value_parser = crate::setup::GUIDANCE_FILES)]
        file: Option<String>,
    },
    /// Print a shell's completion script
    #[command(after_help = examples!("completions bash > ~/.local/share/bash-completion/completions/cgraph"))]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn parameter(text: &str) -> Result<(String, serde_json::Value), &'static str> {
    let (name, value) = text.split_once('=').ok_or("give NAME=VALUE")?;
    Ok((name.into(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Gate {
    Broken,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Layout {
    Text,
    Markdown,
}

#[derive(Args)]
pub struct About {
    /// An id, name, Class.method, 'Class.method(String, int)', path, path:line or path::name
    pub symbol: String,
    #[command(flatten)]
    pub page: Page,
}

#[derive(Args)]
pub struct Entity {
    /// A file, folder or symbol
    pub entity: String,
    #[command(flatten)]
    pub page: Page,
}

#[derive(Args)]
pub struct Shared {
    /// Read from FalkorDB, at this URL or at FALKORDB_HOST
    #[arg(long, value_name = "URL", require_equals = true)]
    pub remote: Option<Option<String>>,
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
