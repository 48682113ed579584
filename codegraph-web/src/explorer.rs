//! The explorer's files, which are part of the program. They hold nothing of any project, so they need no token.

use axum::{Router, http::header::CONTENT_TYPE, routing::get};

macro_rules! files {
    ($($name:literal),+ $(,)?) => { &[$((concat!("/", $name), include_str!(concat!("../explorer/", $name)))),+] };
}

const PAGE: &str = include_str!("../explorer/index.html");
const FILES: &[(&str, &str)] = files![
    "api.js",
    "colours.js",
    "diff.js",
    "dom.js",
    "icon.svg",
    "impact.js",
    "lines.js",
    "main.js",
    "map.js",
    "parts.css",
    "parts.js",
    "paths.js",
    "place.js",
    "search.js",
    "shell.css",
    "source.js",
    "symbol.css",
    "symbol.js",
    "treemap.js",
    "views.css",
    "wing.js",
    "wires.js"
];

pub fn has(path: &str) -> bool {
    path == "/" || FILES.iter().any(|&(own, _)| own == path)
}

pub fn routes() -> Router {
    FILES.iter().chain(&[("/", PAGE)]).fold(Router::new(), |routes, &(path, text)| {
        let kind = match path.rsplit('.').next() {
            Some("js") => "text/javascript; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/html; charset=utf-8",
        };
        routes.route(path, get(async move || ([(CONTENT_TYPE, kind)], text)))
    })
}
