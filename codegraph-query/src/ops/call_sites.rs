//! The text of a list of callers, in layouts that take ever less room.

use std::fmt::{self, Write as _};

use crate::{
    Link,
    text::{common_folder, excerpt, optional, put},
};

/// How much of a line the last layout keeps.
const CUT_WIDTH: usize = 60;

/// Each layout also does what those before it do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layout {
    Plain,
    /// Names a folder once, and leaves out the names that the heading or the file imply.
    Dense,
    /// Starts each line at the call.
    FromCall,
    /// Cuts long calls short.
    Cut,
}

impl Layout {
    pub const ALL: [Self; 4] = [Self::Plain, Self::Dense, Self::FromCall, Self::Cut];

    /// Writes `rows`, whose sites spell the name `called`.
    pub fn write(self, f: &mut String, rows: &[Link], called: &str) -> fmt::Result {
        let mut rows = Vec::from_iter(rows);
        let is_apart = |row: &Link| self > Self::Plain && row.symbol.is_test;
        rows.sort_by_key(|row| is_apart(row));
        for group in rows.chunk_by(|a, b| is_apart(a) == is_apart(b)) {
            let files = Vec::from_iter(group.chunk_by(|a, b| (&a.via, &a.symbol.file) == (&b.via, &b.symbol.file)));
            let folder = common_folder(group.iter().map(|row| row.symbol.file.as_str()));
            let is_worth_it = self > Self::Plain && (files.len() - 1) * folder.len() > 16;
            let (folder, indent) = if is_worth_it { (folder, " ") } else { ("", "") };
            if is_worth_it {
                put!(f, "In {folder}")?;
            }
            for file in files {
                let (path, via) = (&file[0].symbol.file[folder.len()..], file[0].via.as_deref());
                let class = |via| Some(str::strip_suffix(via, called)?.trim_end_matches(['.', ':']));
                let class = via.and_then(class).filter(|class| self > Self::Plain && !class.is_empty());
                put!(f, "{indent}{path}{}", optional("  via ", class.or(via)))?;
                file.iter().flat_map(|row| self.lines(row, called)).try_for_each(|line| put!(f, "{line}"))?;
            }
        }
        Ok(())
    }

    fn lines(self, row: &Link, called: &str) -> Vec<String> {
        let (name, short) = (&row.symbol.name, row.symbol.short_name());
        let class = short.strip_suffix(name.as_str()).map(|class| class.trim_end_matches(['.', ':']));
        let is_implied =
            self > Self::Plain && row.symbol.file.rsplit('/').next().and_then(|file| file.split('.').next()) == class;
        let mut shortened = row.clone();
        for site in shortened.sites.iter_mut().filter(|_| self >= Self::FromCall) {
            let before = &site.text[..site.text.find(&format!("{called}(")).or(site.text.find(called)).unwrap_or(0)];
            if let Some(space) = before.rfind(' ').filter(|&space| space > 4) {
                site.text.replace_range(..=space, "…");
            }
            if self == Self::Cut {
                site.text = excerpt(&site.text, called, CUT_WIDTH);
            }
        }
        shortened.site_lines(&format!("{}: ", if is_implied { name } else { short }))
    }
}
