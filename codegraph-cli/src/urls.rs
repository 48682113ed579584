//! A server's URL may hold a password, so it must not be taken for another argument or be quoted in an error.

use std::ffi::OsString;

use clap::{Parser, error::ContextValue};
use codegraph_query::remote::Remote;

use crate::args::Cli;

/// Parses a command line, or exits with the reason.
pub fn parse(arguments: impl IntoIterator<Item = OsString>) -> Cli {
    let mut joined = Vec::<OsString>::new();
    for argument in arguments {
        // The flag's value is optional, so without `=` the URL would become the query or the question.
        match (joined.last_mut(), argument.to_str()) {
            (Some(flag), Some(url)) if flag == "--remote" && Remote::is_url(url) => flag.push(format!("={url}")),
            _ => joined.push(argument),
        }
    }
    Cli::try_parse_from(joined).unwrap_or_else(|mut error| {
        let urls = error.context().filter(|(_, value)| value.to_string().contains("://"));
        for kind in Vec::from_iter(urls.map(|(kind, _)| kind)) {
            error.insert(kind, ContextValue::String("URL".into()));
        }
        error.exit()
    })
}
