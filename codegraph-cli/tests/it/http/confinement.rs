use serde_json::json;

use super::{Served, assert_refused, committed, each, mcp};
use crate::scratch::{CGRAPH, Scratch};

const OUTSIDE: &str = "not a project inside the allowed folder";

#[cfg(unix)]
#[tokio::test]
async fn nothing_outside_the_served_project_is_indexed_or_shown() {
    use std::os::unix::fs::symlink;

    let (scratch, other) = (Scratch::new(), committed());
    let (root, outside) = (scratch.root(), other.root());
    for known in [outside.clone(), outside.join("movie")] {
        assert!(scratch.command(CGRAPH).arg("index").arg(known).output().unwrap().status.success());
    }
    symlink(&outside, root.join("link")).unwrap();
    symlink(outside.join("bill.py"), root.join("linked.py")).unwrap();
    symlink(&outside, root.join("movie.git")).unwrap();
    scratch.write("pointer/.git", &format!("gitdir: {}/.git\n", outside.display()));
    scratch.write("%2e%2e/a.py", "");
    let served = Served::new(&scratch, &[]);
    let client = mcp::connect(&served).await;

    let (root, outside) = (root.display(), outside.display());
    for place in [&outside.to_string(), "..", "./link", "link", "./pointer", "unknown"] {
        assert_refused(served.ask("analyze_folder", json!({"path": place})).await, 400, OUTSIDE);
        for route in ["repo_info", "list_branches", "tools/explore"] {
            assert_refused(served.ask(route, json!({"repo": place, "branch": "old"})).await, 400, OUTSIDE);
        }
        assert!(mcp::refusal(&client, "explore", json!({"project": place})).await.contains(OUTSIDE));
    }
    let inside = ["..", "link", "pointer", "movie", "%2e%2e"].map(|path| format!("file://{root}/{path}"));
    for url in inside.into_iter().chain([format!("file://{outside}"), "https://a.invalid/shop".into()]) {
        assert_refused(served.ask("analyze_repo", json!({"repo_url": url})).await, 400, OUTSIDE);
        assert!(mcp::refusal(&client, "index_repo", json!({"path_or_url": url})).await.contains(OUTSIDE));
    }

    // The projects outside have the names `shop` and `movie` too.
    assert_eq!(
        served.answer("auto_complete", json!({"repo": "shop", "prefix": "tip"})).await["completions"],
        json!([])
    );
    assert_eq!(served.answer("repo_info", json!({"repo": "movie"})).await["info"]["commit"], json!(null));
    let listed = served.answer("list_repos", json!({})).await;
    assert_eq!(each(&listed["repositories"], "/graph"), ["code:movie:_default", "code:shop:_default"]);
}

#[tokio::test]
async fn an_allowed_folder_opens_its_projects_and_their_clones() {
    let (scratch, other) = (Scratch::new(), committed());
    let served = Served::new(&scratch, &[("ALLOWED_ANALYSIS_DIR", other.root().to_str().unwrap())]);
    assert_refused(served.ask("repo_info", json!({"repo": "."})).await, 400, OUTSIDE);
    let url = format!("file://{}", other.root().display());
    served.answer("analyze_repo", json!({"repo_url": url})).await;
    assert_eq!(served.answer("repo_info", json!({"repo": "shop", "branch": "old"})).await["info"]["repo_url"], url);

    let narrower = Served::new(&scratch, &[("ALLOWED_ANALYSIS_DIR", scratch.root().join("movie").to_str().unwrap())]);
    assert_eq!(narrower.answer("list_repos", json!({})).await["repositories"], json!([]));
    assert_refused(narrower.ask("repo_info", json!({"repo": "shop"})).await, 400, OUTSIDE);
}

#[tokio::test]
async fn a_url_is_cloned_only_below_an_allowed_prefix() {
    let (scratch, other) = (Scratch::new(), committed());
    // Git itself turns the URL into a folder, so nothing leaves this machine.
    let folder = other.root().with_file_name("").display().to_string();
    scratch.write("../home/.gitconfig", &format!("[url \"file://{folder}\"]\ninsteadOf = https://a.invalid/team/\n"));
    let served = Served::new(&scratch, &[("ALLOWED_CLONE_URLS", "https://a.invalid/team")]);
    assert_eq!(
        served.answer("analyze_repo", json!({"repo_url": "https://a.invalid/team/shop"})).await["branch"],
        "main"
    );
    assert_refused(
        served.ask("analyze_repo", json!({"repo_url": "https://a.invalid/team/../shop"})).await,
        400,
        OUTSIDE,
    );
}

#[tokio::test]
async fn a_served_subfolder_shows_only_its_own_commits() {
    let scratch = committed();
    let mut command = scratch.command(CGRAPH);
    let served =
        Served::start(command.args(["serve", "--http", ":0", "--repo", "./movie"]).env("SECRET_TOKEN", super::TOKEN));
    assert_eq!(each(&served.answer("list_commits", json!({"repo": "movie"})).await["commits"], "/message"), ["first"]);
    assert_refused(served.ask("repo_info", json!({"repo": "."})).await, 400, OUTSIDE);
}
