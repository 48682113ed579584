use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::scratch::{CGRAPH, Scratch, column};

const CLIENTS: &str = "claude,codex,cursor,vscode,gemini,opencode,windsurf";

fn program() -> String {
    Path::new(CGRAPH).canonicalize().unwrap().to_str().unwrap().into()
}

/// Every file under `folder`, with its bytes.
fn files(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut all = Vec::from_iter(paths.flat_map(|path| match path.is_dir() {
        true => files(&path),
        false => vec![(path.display().to_string(), fs::read(&path).unwrap())],
    }));
    all.sort();
    all
}

#[test]
fn each_client_gets_its_own_file_and_form_and_uninstall_leaves_no_trace() {
    let (scratch, command) = (Scratch::new(), program());
    let everything = || files(scratch.root().parent().unwrap());
    let before = everything();
    assert_eq!(column(&scratch.json(&format!("install --client {CLIENTS}")), "change"), ["created"; 7]);
    let in_editor = json!({"type": "stdio", "command": command, "args": ["serve", "--repo", "${workspaceFolder}"]});
    let pinned = json!({"command": command, "args": ["serve", "--repo", scratch.root().canonicalize().unwrap()]});
    for (path, key, entry) in [
        (".mcp.json", "mcpServers", json!({"type": "stdio", "command": command, "args": ["serve"]})),
        (".cursor/mcp.json", "mcpServers", in_editor.clone()),
        (".vscode/mcp.json", "servers", in_editor),
        (".gemini/settings.json", "mcpServers", json!({"command": command, "args": ["serve"]})),
        ("opencode.json", "mcp", json!({"type": "local", "command": [command, "serve"]})),
        ("../home/.codeium/windsurf/mcp_config.json", "mcpServers", pinned),
    ] {
        assert_eq!(scratch.read(path).parse::<Value>().unwrap(), json!({key: {"cgraph": entry}}), "{path}");
    }
    assert_eq!(
        scratch.read(".codex/config.toml"),
        format!("[mcp_servers.cgraph]\ncommand = {command:?}\nargs = [\"serve\"]\n")
    );
    scratch.json("init-agent");

    let installed = everything();
    assert_eq!(column(&scratch.json(&format!("install --client {CLIENTS}")), "change"), ["unchanged"; 7]);
    assert_eq!(column(&scratch.json("init-agent"), "change"), ["unchanged"]);
    assert_eq!(everything(), installed);
    assert_eq!(column(&scratch.json("uninstall"), "change"), ["removed"; 8]);
    assert!(everything() == before && !scratch.root().join(".cursor").exists());
    assert_eq!(scratch.run("uninstall").1, "Nothing to remove\n");
}

#[test]
fn what_a_file_holds_is_kept_and_comes_back_byte_for_byte() {
    for (command, path, text) in [
        (
            "install --client vscode",
            ".vscode/mcp.json",
            "{\n\t// Ours.\n\t\"servers\": {\n\t\t\"db\": {\"url\": \"x\"}, // Slow.\n\t},\n}\n",
        ),
        ("install --client gemini", ".gemini/settings.json", "\u{feff}{\r\n  \"theme\": \"dark\"\r\n}\r\n"),
        (
            "install --client opencode",
            "opencode.jsonc",
            "{\n  \"mcp\": {\n    \"servers\": {\n      \"db\": {}\n    }\n  }\n}\n",
        ),
        (
            "install --client codex",
            ".codex/config.toml",
            "# Ours.\nmodel = 'm'\n\n[mcp_servers.db]\ncommand = 'db' # Slow.\n\n[tui]\nx = 1\n",
        ),
        ("install --client codex", ".codex/config.toml", "model = 'm'\r\n# The end.\r\n"),
        (
            "install --client codex",
            ".codex/config.toml",
            "[mcp_servers.db]\ncommand = 'db'\n\n[tui]\nx = 1\n# The end.\n",
        ),
        ("install --client codex", ".codex/config.toml", "mcp_servers = { db = { command = 'db' }}\n"),
        ("init-agent", "CLAUDE.md", "# Rules\r\n\r\nBe kind.\r\n"),
        ("init-agent", "AGENTS.md", "No last line break"),
    ] {
        let scratch = Scratch::new();
        scratch.write(path, text);
        assert_eq!(column(&scratch.json(command), "change"), ["updated"], "{text}");
        let merged = scratch.read(path);
        assert!(
            merged.contains("cgraph")
                && text.split([' ', '\r', '\n']).all(|word| merged.contains(word.trim_end_matches('}'))),
            "{merged}"
        );
        assert_eq!(column(&scratch.json(command), "change"), ["unchanged"], "{merged}");
        scratch.json("uninstall");
        assert_eq!(scratch.read(path), text, "{merged}");
    }
}

#[test]
fn an_entry_is_updated_in_place_and_keeps_its_other_fields() {
    let scratch = Scratch::new();
    scratch.write(".mcp.json", r#"{"mcpServers": {"cgraph": {"command": "old", "env": {"A": "1"}}}}"#);
    let output = scratch
        .command(CGRAPH)
        .args(["install", "--client", "claude", "--tools", "lean"])
        .env("PATH", Path::new(CGRAPH).parent().unwrap())
        .output();
    assert!(output.unwrap().status.success());
    let entry = json!({"type": "stdio", "command": "cgraph", "args": ["serve", "--tools", "lean"], "env": {"A": "1"}});
    assert_eq!(scratch.read(".mcp.json").parse::<Value>().unwrap()["mcpServers"]["cgraph"], entry);
}

#[test]
fn a_file_that_cannot_be_understood_is_refused_and_nothing_is_written() {
    for (command, path, text, cause) in [
        ("install --client cursor,claude", ".mcp.json", "{\"a\": 1 \"b\": 2}", "not valid JSON"),
        ("install --client claude", ".mcp.json", "[]", "does not hold a JSON object"),
        ("install --client claude", ".mcp.json", "{\"mcpServers\": 1}", "`mcpServers` is not an object"),
        ("install --client claude", ".mcp.json/inside", "", "not a regular file"),
        ("install --client codex", ".codex/config.toml", "a = 1\n[oops", "on line 2"),
        ("install --client codex", ".codex/config.toml", "mcp_servers = 1", "`mcp_servers` is not a table"),
        ("uninstall", ".mcp.json", "{\"cgraph\"", "not valid JSON"),
        ("init-agent", "AGENTS.md", "<!-- cgraph:start -->\nMine.\n", "must have one"),
    ] {
        let scratch = Scratch::new();
        scratch.write(path, text);
        let (before, (code, _, stderr)) = (files(&scratch.root()), scratch.run(command));
        assert!(code == 2 && stderr.contains(cause) && stderr.contains("was left as it is"), "{text}: {stderr}");
        assert_eq!(files(&scratch.root()), before);
    }
}

#[test]
fn printing_writes_nothing() {
    let scratch = Scratch::new();
    let before = files(scratch.root().parent().unwrap());
    assert_eq!(scratch.json("install --print")["mcpServers"]["cgraph"]["args"][1], "--repo");
    assert!(scratch.run("install --print --client codex").1.starts_with("[mcp_servers.cgraph]\n"));
    let listed = format!("[[mcp.servers]]\nname = \"cgraph\"\ncommand = {:?}\nargs = [\"serve\"]\n", program());
    assert_eq!(scratch.run("install --print --format toml --scope user").1, listed);
    assert_eq!(files(scratch.root().parent().unwrap()), before);
}

#[test]
fn the_users_own_files_change_only_when_that_is_asked() {
    let scratch = Scratch::new();
    let before = files(&scratch.root());
    scratch.json(&format!("install --client {CLIENTS} --scope user"));
    assert!(files(&scratch.root()) == before && scratch.home().join(".claude.json").exists());
    scratch.json("uninstall");
    assert_eq!(files(&scratch.home()).len(), 7);
    scratch.json("uninstall --scope user");
    assert_eq!(files(&scratch.home()), []);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_inside_the_project() {
    use std::os::unix::fs::symlink;
    let scratch = Scratch::new();
    scratch.write("AGENTS.md", "Rules.\n");
    symlink("AGENTS.md", scratch.root().join("CLAUDE.md")).unwrap();
    assert_eq!(column(&scratch.json("init-agent"), "change"), ["updated"]);
    assert!(scratch.root().join("CLAUDE.md").is_symlink() && scratch.read("CLAUDE.md").contains("impact_analysis"));

    fs::create_dir(scratch.home()).unwrap();
    symlink(scratch.home(), scratch.root().join(".cursor")).unwrap();
    symlink(scratch.home().join("new"), scratch.root().join(".mcp.json")).unwrap();
    assert!(scratch.run("install --client cursor").2.contains("it leads out of the project's files"));
    assert_eq!((scratch.run("install --client claude").0, files(&scratch.home())), (2, Vec::new()));
}
