//! What a reader needs of some symbols, a file or a project, in one answer of a given size.

mod map;
mod outline;
mod portrait;

use std::fmt;

pub use map::{Folder, Map};
pub use outline::Member;
pub use portrait::{Portrait, Tie};
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Answer, Error, NoMatch, Path, Paths, Query, Scope, Selector,
    graph::Node,
    ops::links::encloses,
    paging::{JSON_BUDGET, Paging, TEXT_BUDGET, sizes},
    text::put,
};

const MAX_SYMBOLS: usize = 10;
const BUDGETS: std::ops::RangeInclusive<usize> = 500..=100_000;
const MAP_BUDGET: usize = 2_000;
/// Paths are sought between each two of this many symbols.
const JOINED: usize = 5;

/// Asks for the source of some symbols with their callers, callees and the paths between them; for the outline of a
/// file; or for a map of a folder or of the whole project.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Explore {
    /// Up to 10 names, ids or files, or one folder. Leave it out for a map of the project.
    pub symbols: Option<Vec<Selector>>,
    /// Most characters; 8000 by default, 2000 for a map.
    pub budget: Option<usize>,
}

impl Explore {
    /// Asks about `symbols`, with the default budget. `Explore::default()` asks for the map.
    pub fn of(symbols: impl IntoIterator<Item = impl Into<Selector>>) -> Self {
        Self { symbols: Some(symbols.into_iter().map(Into::into).collect()), budget: None }
    }
}

/// What stands beside the portraits of the symbols.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explored {
    /// The map, when no symbol was named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<Map>,
    /// The shortest path from each symbol to each other one that it leads to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<Path>,
    /// The selectors that name no symbol, or several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unmatched: Vec<NoMatch>,
}

type Exploration = Answer<Portrait, Explored>;

impl Query for Explore {
    type Answer = Exploration;

    fn answer(&self, scope: &Scope) -> Result<Exploration, Error> {
        let selectors = self.symbols.as_deref().unwrap_or_default();
        if selectors.len() > MAX_SYMBOLS {
            return Err(Error::Invalid(format!("`symbols` takes at most {MAX_SYMBOLS}")));
        }
        if self.budget.is_some_and(|budget| budget < *BUDGETS.start()) {
            return Err(Error::Invalid(format!("`budget` must be at least {}", BUDGETS.start())));
        }
        let folder = match selectors {
            [] => Some(String::new()),
            [only] => scope.folder(only),
            _ => None,
        };
        let budget = self.budget.unwrap_or(if folder.is_some() { MAP_BUDGET } else { TEXT_BUDGET }).min(*BUDGETS.end());
        match folder {
            Some(folder) => {
                let (survey, frame) = (map::Survey::new(scope, &folder)?, frame(scope, Explored::default(), &[]));
                let with = |detail| {
                    let about = Explored { map: Some(survey.map(detail)), ..Explored::default() };
                    Answer { about, ..frame.clone() }
                };
                Ok(largest(budget, budget / 80, with))
            }
            None => {
                let whole = gather(scope, selectors, budget)?;
                Ok(largest(budget, budget / 4, |detail| whole.cut_to(detail)))
            }
        }
    }
}

fn frame(scope: &Scope, about: Explored, portraits: &[Portrait]) -> Exploration {
    Paging { offset: 0, limit: MAX_SYMBOLS, is_default: false }.answer(
        scope,
        about,
        Vec::new(),
        portraits,
        Clone::clone,
    )
}

/// All that could be shown of `selectors` within `budget`.
fn gather(scope: &Scope, selectors: &[Selector], budget: usize) -> Result<Exploration, Error> {
    let (mut nodes, mut unmatched) = (Vec::<Node<'_>>::new(), Vec::new());
    for selector in selectors {
        match scope.resolve(selector) {
            Ok(node) if nodes.contains(&node) => {}
            Ok(node) => nodes.push(node),
            Err(Error::NoMatch(no_match)) if selectors.len() > 1 => unmatched.push(no_match.without_notices()),
            Err(error) => return Err(error),
        }
    }
    let (joined, mut paths) = (&nodes[..nodes.len().min(JOINED)], Vec::new());
    for &source in joined {
        for &dest in joined.iter().filter(|&&dest| !encloses(source, dest) && !encloses(dest, source)) {
            let request = Paths { max_paths: Some(1), ..Paths::between(source.id().0, dest.id().0) };
            paths.extend(scope.query(&request)?.result);
        }
    }
    paths.sort_by_key(|path| path.path.len());
    let portraits = Vec::from_iter(nodes.iter().map(|&node| Portrait::new(scope, node, budget)));
    let mut answer = frame(scope, Explored { map: None, paths, unmatched }, &portraits);
    if nodes.len() > JOINED {
        answer.notices.insert(0, format!("Paths were sought only between the first {JOINED} symbols"));
    }
    Ok(answer)
}

/// The answer `with` the most detail, up to `most`, that keeps within the budget in text and in JSON.
fn largest(budget: usize, most: usize, with: impl Fn(usize) -> Exploration) -> Exploration {
    let fits = |answer: &Exploration| {
        let (text, json) = sizes(answer);
        text <= budget && json <= budget.max(TEXT_BUDGET) * JSON_BUDGET / TEXT_BUDGET
    };
    // An answer that is whole needs no word of what was cut, so it may fit when a smaller one does not.
    let whole = with(most);
    if fits(&whole) {
        return whole;
    }
    let details = Vec::from_iter(1..most);
    let mut answer = with(details.partition_point(|&detail| fits(&with(detail))));
    while !fits(&answer) && answer.result.len() + answer.about.unmatched.len() > 1 {
        if answer.about.unmatched.pop().is_none() {
            answer.result.pop();
        }
        answer.truncated = true;
    }
    answer
}

impl Exploration {
    /// A copy that shows `detail` lines of each symbol, and its other parts in proportion.
    fn cut_to(&self, detail: usize) -> Self {
        let Explored { paths, unmatched, .. } = &self.about;
        let mut cut = Answer {
            about: Explored {
                map: None,
                paths: paths.iter().take(detail.div_ceil(5)).cloned().collect(),
                unmatched: unmatched.iter().map(|no_match| no_match.cut_to(detail.div_ceil(3))).collect(),
            },
            result: self.result.iter().map(|portrait| portrait.cut_to(detail)).collect(),
            branch: self.branch.clone(),
            notices: self.notices.clone(),
            ..*self
        };
        cut.truncated = cut.about != self.about || cut.result.iter().any(Portrait::is_cut);
        cut
    }
}

impl fmt::Display for Exploration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Explored { map, paths, unmatched } = &self.about;
        map.iter().try_for_each(|map| map.write(f, &self.branch))?;
        for (number, portrait) in self.result.iter().enumerate() {
            f.write_str(if number == 0 { "" } else { "\n" })?;
            portrait.write(f, (number == 0).then_some(&self.branch))?;
        }
        let mut shown = FxHashSet::default();
        for path in paths {
            if let [first, .., last] = &path.path[..] {
                writeln!(f)?;
                put!(f, "Path {} -> {}", first.symbol.short_name(), last.symbol.short_name())?;
            }
            path.write(f, &mut shown)?;
        }
        unmatched.iter().try_for_each(|no_match| write!(f, "\n{no_match}"))?;
        if self.truncated {
            put!(f, "Cut to fit; a larger `budget` or fewer symbols show more")?;
        }
        self.notices.iter().try_for_each(|notice| put!(f, "{notice}"))
    }
}
