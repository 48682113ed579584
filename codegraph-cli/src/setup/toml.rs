//! The entry in a TOML file, whose comments and layout are kept.

use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::{Launch, NAME};

const SERVERS: &str = "mcp_servers";

/// The entry for a client that keeps its servers in a list.
pub fn listed(launch: &Launch) -> String {
    let (command, args) = (value(&launch.command), Array::from_iter(&launch.args));
    format!("[[mcp.servers]]\nname = \"{NAME}\"\ncommand = {command}\nargs = {args}\n")
}

/// Sets the entry's command and arguments. Any other field that it has stays.
pub fn add(text: &str, launch: &Launch) -> Result<String, String> {
    let mut document = parse(text)?;
    // What follows the last table would otherwise move below the new one.
    let closing = document.trailing().as_str().unwrap_or_default().to_owned();
    let servers = document.entry(SERVERS).or_insert_with(|| {
        let mut servers = Table::new();
        servers.set_implicit(true);
        servers.into()
    });
    let is_new_table = servers.as_table().is_some_and(|servers| !servers.contains_key(NAME));
    let mut fresh = Table::new();
    if !closing.is_empty() {
        fresh.decor_mut().set_prefix(format!("{closing}\n"));
    }
    let fresh = if servers.is_inline_table() { value(fresh.into_inline_table()) } else { fresh.into() };
    let servers = servers.as_table_like_mut().ok_or(format!("its `{SERVERS}` is not a table"))?;
    let entry =
        servers.entry(NAME).or_insert(fresh).as_table_like_mut().ok_or(format!("its `{NAME}` is not a table"))?;

    let args = entry.get("args").and_then(Item::as_array);
    let has_args = args
        .is_some_and(|args| args.iter().map(|arg| arg.as_str()).eq(launch.args.iter().map(|arg| Some(arg.as_str()))));
    let has_command = entry.get("command").and_then(Item::as_str) == Some(&launch.command);
    if has_args && has_command {
        return Ok(text.into());
    }
    *entry.entry("command").or_insert(Item::None) = value(&launch.command);
    *entry.entry("args").or_insert(Item::None) = value(Array::from_iter(&launch.args));
    if is_new_table {
        document.set_trailing("");
    }
    Ok(document.to_string())
}

pub fn remove(text: &str) -> Result<Option<String>, String> {
    let mut document = parse(text)?;
    let servers = document.get_mut(SERVERS).and_then(Item::as_table_like_mut);
    let Some(entry) = servers.and_then(|servers| servers.remove(NAME)) else { return Ok(Some(text.into())) };
    // The comments above a table are part of it, and are not ours to drop.
    let above = entry.as_table().and_then(|table| table.decor().prefix()?.as_str()).unwrap_or_default();
    let comments = if above.trim().is_empty() { String::new() } else { format!("{}\n", above.trim_end()) };
    Ok(Some(format!("{document}{comments}")).filter(|text| !text.trim().is_empty()))
}

fn parse(text: &str) -> Result<DocumentMut, String> {
    text.parse().map_err(|cause: toml_edit::TomlError| {
        let line =
            cause.span().and_then(|span| text.get(..span.start)).map_or(1, |before| before.matches('\n').count() + 1);
        format!("it is not valid TOML: {} on line {line}", cause.message().trim_end())
    })
}
