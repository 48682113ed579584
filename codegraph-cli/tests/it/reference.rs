//! The reference pages are generated from the program. `UPDATE_DOCS=1 cargo test -p codegraph-cli reference` writes them.

use std::{
    fmt::Write,
    fs,
    path::{Path, PathBuf},
};

use codegraph_query::TOOLS;
use serde_json::Value;

use crate::scratch::Scratch;

const UPDATE: &str = "UPDATE_DOCS=1 cargo test -p codegraph-cli reference";

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(name)
}

fn check_page(name: &str, page: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path(name), page).unwrap();
    }
    let is_current = fs::read_to_string(path(name)).is_ok_and(|stored| stored == page);
    assert!(is_current, "docs/{name} is out of date; run `{UPDATE}`");
}

fn check(name: &str, title: &str, guide: &str, body: &str) {
    check_page(name, &format!("# {title}\n\n`{UPDATE}` generates this page. {guide}\n{body}"));
}

#[test]
fn the_table_of_languages_is_current() {
    const HEADING: &str = "## All languages\n";
    let listed: Value = serde_json::from_str(&Scratch::new().run("languages --json").1).unwrap();
    let mut page = fs::read_to_string(path("languages.md")).unwrap();
    page.truncate(page.find(HEADING).unwrap());
    write!(page, "{HEADING}\n`{UPDATE}` generates this table.\n\n").unwrap();
    page += "| Language | Tier | Gets | Files | Cargo feature |\n|---|---|---|---|---|\n";
    for language in listed["result"].as_array().unwrap() {
        let list = |key: &str| Vec::from_iter(language[key].as_array().unwrap().iter().filter_map(Value::as_str));
        let [name, tier, feature] = ["name", "tier", "feature"].map(|key| language[key].as_str().unwrap());
        let (gets, files) = (list("gets").join(", "), list("files").join("` `"));
        writeln!(page, "| {name} | {tier} | {gets} | `{files}` | `{feature}` |").unwrap();
        assert_eq!(language["is_compiled"], true, "{name}");
    }
    check_page("languages.md", &page);
}

#[test]
fn the_page_of_commands_is_current() {
    let scratch = Scratch::new();
    let top = scratch.run("--help").1;
    let listed = top.lines().skip_while(|line| *line != "Commands:").skip(1);
    let mut body = format!("\n```text\n{top}```\n");
    for command in listed.map_while(|line| line.split_whitespace().next()).filter(|&command| command != "help") {
        let help = scratch.run(&format!("{command} --help")).1;
        assert!(help.contains(&format!("Examples:\n  cgraph {command}")), "{command} has no example");
        let is_own = |line: &&str| !line.trim_start().starts_with("-h,") && !line.trim_start().starts_with("-V,");
        let parts = help.split("\n\n").filter(|part| !part.starts_with("Global options:"));
        let parts = parts.map(|part| Vec::from_iter(part.lines().filter(is_own)).join("\n"));
        let own = Vec::from_iter(parts.filter(|part| part != "Options:")).join("\n\n");
        write!(body, "\n## {command}\n\n```text\n{own}\n```\n").unwrap();
    }
    check("commands.md", "Command reference", "[The command line](cli.md) explains the answers.", &body);
}

#[test]
fn the_page_of_tools_is_current() {
    let mut body = String::new();
    for tool in TOOLS {
        let (schema, profile) = (Value::Object(tool.input_schema()), tool.profile.as_str());
        write!(body, "\n## {}\n\n{} Smallest profile: `{profile}`.\n\n", tool.name, tool.description).unwrap();
        body += "| Parameter | Type | Meaning |\n|---|---|---|\n";
        for (name, property) in schema["properties"].as_object().unwrap() {
            let kinds = property.get("enum").unwrap_or(&property["type"]);
            let kinds = kinds.as_array().map_or(std::slice::from_ref(kinds), Vec::as_slice);
            let kinds = Vec::from_iter(kinds.iter().filter_map(Value::as_str)).join(" or ");
            let is_required = schema["required"].as_array().is_some_and(|all| all.iter().any(|one| one == name));
            let meaning = property["description"].as_str().unwrap().replace('\n', " ");
            writeln!(body, "| `{name}` | {kinds}{} | {meaning} |", if is_required { ", required" } else { "" })
                .unwrap();
        }
    }
    check("tools.md", "Tool reference", "[The MCP server](mcp.md) explains the results.", &body);
}
