//! Lists the calls of a function: `cargo run --example callers -- FOLDER SYMBOL`.

use std::io::{Write, stdout};

use codegraph_query::{Callers, Harmless, Project};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, folder, symbol] = &Vec::from_iter(std::env::args())[..] else { return Err("give FOLDER SYMBOL".into()) };

    let project = Project::from_local_directory(folder, None)?;
    for caller in project.query(&Callers::of(symbol.as_str()))?.result {
        for site in &caller.sites {
            writeln!(stdout(), "{}:{}: {}", Harmless(&caller.symbol.file), site.line, Harmless(&site.text))?;
        }
    }
    Ok(())
}
