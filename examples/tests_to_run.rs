//! Lists the test files that can reach a symbol or file: `cargo run --example tests_to_run -- FOLDER SYMBOL`.

use std::{
    collections::BTreeSet,
    io::{Write, stdout},
};

use codegraph_query::{Harmless, Impact, MAX_DEPTH, MAX_LIMIT, Project};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, folder, symbol] = &Vec::from_iter(std::env::args())[..] else { return Err("give FOLDER SYMBOL".into()) };

    // One scope serves every page, so an edit meanwhile cannot shift the rows.
    let scope = Project::from_local_directory(folder, None)?.scope()?;
    let mut request = Impact { depth: Some(MAX_DEPTH), limit: Some(MAX_LIMIT), ..Impact::of(symbol.as_str()) };
    let mut files = BTreeSet::new();
    loop {
        let page = scope.query(&request)?;
        files.extend(page.result.into_iter().filter(|row| row.symbol.is_test).map(|row| row.symbol.file));
        request.offset = page.next_offset;
        if request.offset.is_none() {
            break;
        }
    }
    files.iter().try_for_each(|file| writeln!(stdout(), "{}", Harmless(file)))?;
    Ok(())
}
