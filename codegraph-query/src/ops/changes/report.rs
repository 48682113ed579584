//! A review as text, and as Markdown.

use std::fmt;

use super::{Changed, Reviewed, Section};
use crate::{
    Harmless,
    text::{counted, optional, put},
};

/// A heading of ours, and lines that hold the repository's text.
type Part = (String, Vec<String>);

fn part<Row>(title: &str, section: &Section<Row>, line: impl Fn(&Row) -> String) -> Part {
    let shown = (section.rows.len() < section.total).then(|| format!("{} shown", section.rows.len()));
    let count = if section.total == 0 { "none".into() } else { section.total.to_string() };
    (format!("{title}: {count}{}", optional(", ", shown)), section.rows.iter().map(line).collect())
}

impl Reviewed {
    /// The review as a comment for a pull request. The repository's text stands only in code blocks.
    pub fn markdown(&self) -> String {
        // An indented block has no fence that its text could close.
        let block = |lines: &[String]| String::from_iter(lines.iter().map(|line| format!("    {}\n", Harmless(line))));
        let mut text = format!("## Review\n\n{}", block(&[self.title()]));
        let notes = (!self.notices.is_empty()).then(|| ("Notes".into(), self.notices.clone()));
        for (heading, lines) in self.parts().into_iter().chain(notes) {
            text += &format!("\n**{heading}**\n{}", optional("\n", (!lines.is_empty()).then(|| block(&lines))));
        }
        text
    }

    fn title(&self) -> String {
        let is_commit = self.base.len() >= 40 && self.base.bytes().all(|byte| byte.is_ascii_hexdigit());
        format!("{} against {}", self.branch, if is_commit { &self.base[..10] } else { &self.base })
    }

    fn parts(&self) -> Vec<Part> {
        let mut broken = part("Broken calls", &self.broken, |call| call.cause());
        let mut calls = Vec::from_iter(std::mem::take(&mut broken.1).into_iter().zip(&self.broken.rows));
        calls.sort_by(|a, b| (a.1.inferred, &a.0).cmp(&(b.1.inferred, &b.0)));
        for group in calls.chunk_by(|a, b| a.0 == b.0) {
            broken.1.push(group[0].0.clone());
            broken.1.extend(group.iter().map(|(_, call)| format!("  {}:{}: {}", call.file, call.line, call.text)));
        }
        let mut tests = part("Test files that reach the change", &self.tests, |test| {
            format!(
                "{} ({}){}",
                test.file,
                counted(test.functions, "function"),
                if test.inferred { "  [inferred]" } else { "" }
            )
        });
        tests.1.extend(self.test_commands.iter().map(|command| format!("Run: {command}")));
        let mut reviewers = part("Likely reviewers", &self.reviewers, |row| {
            format!("{} ({})", row.owner, counted(row.lines as usize, "line"))
        });
        reviewers.1.extend((!self.codeowners.is_empty()).then(|| format!("CODEOWNERS: {}", self.codeowners.join(" "))));
        vec![
            broken,
            part("Changed symbols", &self.changed, |Changed { symbol, change, .. }| format!("{change:9} {symbol}")),
            part("Affected", &self.impacted, |row| row.symbol.to_string()),
            tests,
            part("Changed and reached by no test", &self.untested, ToString::to_string),
            part("Usually changed too", &self.missing_co_changes, |row| {
                format!("{}, in {} of the {} commits to {}", row.file, row.count, row.commits, row.with)
            }),
            reviewers,
        ]
    }
}

impl fmt::Display for Reviewed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        put!(f, "Review of {}", self.title())?;
        for (heading, lines) in self.parts() {
            put!(f, "{heading}")?;
            lines.iter().try_for_each(|line| put!(f, "  {line}"))?;
        }
        self.notices.iter().try_for_each(|notice| put!(f, "{notice}"))
    }
}
