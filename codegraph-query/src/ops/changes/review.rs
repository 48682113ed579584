//! What a reviewer wants to know of a change before it is merged.

use std::collections::{BTreeMap, BTreeSet};

use codegraph_index::{History, languages::Language};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    BrokenCall, ChangeKind, Changed, TestFile,
    broken::{unchecked, uses_in},
    compare::Comparison,
    runners,
    tests_reached::tests_reaching,
};
use crate::{
    Error, Label, Origin, Owner, Query, Relation, Scope, Symbol,
    graph::Node,
    ops::{history::authors, impact::dependents, unresolved},
    paging::Paging,
    text::counted,
};

/// A partner is usual if it shares this many of a file's commits, and half of them.
const USUAL_COMMITS: u32 = 3;
/// How many steps from a change `impacted` goes.
const IMPACT_DEPTH: usize = 2;

/// Asks what the working tree's changes since a base break and affect, and which tests and people they concern.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Review {
    /// A ref or label; the merge base with the default branch by default.
    pub base: Option<String>,
    /// Most rows in each list; by default 50 broken calls and 15 of the rest.
    pub limit: Option<usize>,
    /// Rows to skip in each list.
    pub offset: Option<usize>,
}

/// One page of a review's list. In JSON it is the list alone, and `totals` has its length.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Section<Row> {
    /// The rows of this page.
    pub rows: Vec<Row>,
    /// How many all pages have.
    #[serde(skip)]
    pub total: usize,
}

/// A review. It displays as text, and [`Self::markdown`] suits a pull request.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reviewed {
    /// The state that was compared with.
    pub base: String,
    /// The branch that was read.
    pub branch: String,
    /// The calls whose target is gone or no longer takes them.
    pub broken: Section<BrokenCall>,
    /// Whether any broken call, on any page, is certain.
    pub is_broken: bool,
    /// The symbols that differ.
    pub changed: Section<Changed>,
    /// The production code within two steps of them.
    pub impacted: Section<Affected>,
    /// The test files that reach them.
    pub tests: Section<TestFile>,
    /// Shell commands that run those files.
    pub test_commands: Vec<String>,
    /// The changed functions that no test reaches.
    pub untested: Section<Symbol>,
    /// The files that usually change with the changed ones, and did not.
    pub missing_co_changes: Section<MissingCoChange>,
    /// Who wrote the changed symbols as the base has them.
    pub reviewers: Section<Owner>,
    /// Those whom `CODEOWNERS` names for the changed files.
    pub codeowners: Vec<String>,
    /// The length of each list, over all pages.
    pub totals: BTreeMap<&'static str, usize>,
    /// Whether any list goes on after this page.
    pub truncated: bool,
    /// What may be missing, and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
}

/// A symbol that depends on a changed one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Affected {
    /// The symbol.
    #[serde(flatten)]
    pub symbol: Symbol,
    /// In how many steps.
    pub depth: usize,
}

/// A file that was left alone, though it usually changes with one that was not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MissingCoChange {
    /// Its path.
    pub file: String,
    /// The changed file.
    pub with: String,
    /// How many commits changed both.
    pub count: u32,
    /// How many changed `with`.
    pub commits: u32,
}

/// Cuts lists to a page, and keeps their lengths.
struct Pages {
    paging: Paging,
    totals: BTreeMap<&'static str, usize>,
    truncated: bool,
}

impl Pages {
    fn of<Item, Row>(&mut self, name: &'static str, all: &[Item], row: impl Fn(&Item) -> Row) -> Section<Row> {
        let Paging { offset, limit, is_default } = self.paging;
        let limit = if is_default && name == "broken" { 50 } else { limit };
        self.totals.insert(name, all.len());
        self.truncated |= offset.saturating_add(limit) < all.len();
        Section { rows: all.iter().skip(offset).take(limit).map(row).collect(), total: all.len() }
    }
}

impl Query for Review {
    type Answer = Reviewed;

    fn answer(&self, scope: &Scope) -> Result<Reviewed, Error> {
        let paging = Paging::new(self.limit, 15, self.offset)?;
        let base = self.base.clone().map_or_else(|| scope.project.workspace.default_base(&scope.view), Ok)?;
        let old = scope.committed(&base)?;
        let comparison = Comparison::new(&old, scope)?;
        let (changes, mut notices) = (&comparison.changes, comparison.notices.clone());
        let broken = comparison.broken_calls();
        notices.extend(broken.is_none().then(|| unchecked([&old, scope])).transpose()?);
        let broken = broken.unwrap_or_default();
        let outlined = comparison.breaking().map(|(_, old)| old.file().language());
        let outlined =
            BTreeSet::from_iter(outlined.filter(|&it| Language::named(it).is_some_and(Language::is_outline)));
        if !outlined.is_empty() {
            notices.push(format!("Broken calls are not looked for in {}", Vec::from_iter(outlined).join(", ")));
        }
        let unsure = unresolved::maybe_to(scope, &Vec::from_iter(comparison.breaking().map(|(_, old)| old)));
        let is_listed = |path: &str, line| broken.iter().any(|call| call.line == line && call.file == path);
        let unsure = unsure.iter().filter(|call| !is_listed(call.caller.path(), call.line)).count();
        if unsure > 0 {
            notices.push(format!("{} may be to what was removed or re-signed", counted(unsure, "unresolved call")));
        }

        // A file's own lines are mostly imports, and what those change shows in the edges of its symbols.
        let edited = changes
            .iter()
            .filter_map(|change| change.current())
            .filter(|node| node.label() != Label::File || node.is_test());
        let edited = BTreeSet::from_iter(edited);
        let [lost, gained] =
            comparison.edges().map(|edges| edges.into_iter().filter(|edge| edge.target.label() != Label::File));
        let rebound = lost.filter_map(|edge| comparison.heir(edge.source)).chain(gained.map(|edge| edge.source));
        let rebound = BTreeSet::from_iter(rebound.filter(|node| !edited.contains(node)));
        let mut starts = Vec::from_iter(edited.iter().chain(&rebound).copied());
        starts.sort_by_key(|node| node.is_test());
        let mut impacted = Vec::from_iter(rebound.iter().map(|&node| (1, node)));
        impacted.extend(
            dependents(scope, &starts, IMPACT_DEPTH, &mut notices)?.iter().map(|&(depth, step)| (depth, step.to)),
        );
        impacted.retain(|(_, node)| !node.is_test());
        let (tests, tested) = tests_reaching(scope, &starts, &edited_scripts(&comparison))?;
        let untested =
            Vec::from_iter(edited.iter().filter(|node| node.label().is_function() && !tested.contains(node)));

        let (mut missing, mut reviewers, mut codeowners) = (Vec::new(), Vec::new(), Vec::new());
        if let Some((history, commit)) = scope.history(&mut notices)?.zip(old.view.commit()) {
            let committed = history.changed_since(&commit)?;
            let touched =
                BTreeSet::from_iter(committed.iter().map(String::as_str).chain(comparison.paths.iter().copied()));
            missing = missing_partners(scope, &history, &touched);
            codeowners = history.declared_owners(&Vec::from_iter(touched));
            let mut stretches = BTreeMap::<_, Vec<_>>::new();
            // A label's lines need not be those of its commit.
            let olds = changes.iter().filter_map(|change| change.old).filter(|_| old.view.origin() == Origin::GitRef);
            for node in olds.filter(|node| node.label() != Label::File) {
                stretches.entry(node.path()).or_default().push(node.start_line()..=node.end_line());
            }
            reviewers = authors(scope, &history, &commit, stretches.into_iter().collect(), &mut notices)?;
        }
        notices.extend(scope.gaps());

        let mut pages = Pages { paging, totals: BTreeMap::new(), truncated: false };
        Ok(Reviewed {
            base,
            branch: scope.branch().into(),
            broken: pages.of("broken", &broken, Clone::clone),
            is_broken: broken.iter().any(|call| !call.inferred),
            changed: pages.of("changed", changes, Changed::new),
            impacted: pages.of("impacted", &impacted, |&(depth, node)| Affected { symbol: node.into(), depth }),
            tests: pages.of("tests", &tests, Clone::clone),
            test_commands: runners::commands(scope, &Vec::from_iter(tests.iter().map(|test| &*test.file))),
            untested: pages.of("untested", &untested, |&&node| node.into()),
            missing_co_changes: pages.of("missing_co_changes", &missing, Clone::clone),
            reviewers: pages.of("reviewers", &reviewers, Clone::clone),
            codeowners,
            totals: pages.totals,
            truncated: pages.truncated,
            notices,
        })
    }
}

/// The files that were edited outside any symbol, and that run code there when they are imported.
fn edited_scripts<'g>(comparison: &Comparison<'g>) -> Vec<Node<'g>> {
    let edited = comparison.changes.iter().filter(|it| it.kind == ChangeKind::Body && it.node.label() == Label::File);
    let mut files = Vec::from_iter(edited.map(|change| change.node));
    let paths = files.iter().map(|file| file.path()).collect();
    let sides = [comparison.old, comparison.new].map(|scope| uses_in(scope, &paths));
    files.retain(|file| {
        let mut uses = sides.iter().flatten().filter_map(|side| side.get(file.path())).flat_map(|it| &it.uses);
        uses.any(|at| at.user.label() == Label::File && at.relation != Relation::Imports)
    });
    files
}

fn missing_partners(scope: &Scope, history: &History, touched: &BTreeSet<&str>) -> Vec<MissingCoChange> {
    let is_untouched = |path: &str| {
        !touched.contains(path) && (scope.view.origin() != Origin::WorkingTree || history.is_unedited(path))
    };
    let mut missing = Vec::new();
    for &with in touched {
        let (commits, partners) = history.partners(|path| path == with);
        let usual = partners.iter().take_while(|&&(_, count)| count >= USUAL_COMMITS && 2 * count >= commits);
        let left = usual.filter(|(file, _)| is_untouched(&file.path));
        missing.extend(left.map(|&(file, count)| MissingCoChange {
            file: file.path.clone(),
            with: with.into(),
            count,
            commits,
        }));
    }
    missing.sort_by_key(|row| std::cmp::Reverse(row.count));
    let mut seen = BTreeSet::new();
    missing.retain(|row| seen.insert(row.file.clone()));
    missing
}
