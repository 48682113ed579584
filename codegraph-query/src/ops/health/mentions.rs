//! A second opinion from the text. Reflection, strings and macros use a symbol in ways that leave no edge, so a symbol
//! is unused only if each place that spells its name is accounted for.

use std::{cell::LazyCell, cmp::Reverse, iter, ops::Range};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sieve::Sieve;
use crate::{
    Label, Relation, Resolution, Scope,
    conventions::{family, has_keyword, is_in_name},
    graph::{Coverage, Direction::Outgoing, File, Node},
};

/// A shorter piece of a name would match by chance.
const MIN_AFFIX: usize = 4;

/// Where more suspects share a name, any use of it casts doubt on all, since each would be held against each.
const MAX_NAMESAKES: usize = 64;

/// Calls that look a symbol up by a name that may be computed. They cast doubt on all that their file defines.
const REFLECTION: [&str; 11] = [
    "MethodByName",
    "findSpecial",
    "findStatic",
    "findVirtual",
    "forName",
    "getDeclaredMethod",
    "getDeclaredMethods",
    "getMethod",
    "getMethods",
    "globals",
    "locals",
];

/// What one file's text says of the suspects.
#[derive(Default)]
struct Evidence<'g> {
    /// Those whose names stand where they are defined. The others were made by a macro, or their text is gone.
    spelt: Vec<Node<'g>>,
    /// Those whose names stand where the graph cannot account for them.
    mentioned: FxHashSet<Node<'g>>,
    doubted_names: FxHashSet<&'g str>,
    /// Pieces from which names are put together, such as `visit_` in `"visit_" + kind`.
    affixes: Vec<String>,
}

/// The `suspects` that none of `files` may use by name.
pub fn unmentioned<'g>(scope: &Scope, files: &[File<'g>], suspects: &[Node<'g>]) -> Vec<Node<'g>> {
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    suspects.iter().for_each(|&node| by_name.entry(node.name()).or_default().push(node));
    let sieve = Sieve::new(by_name.keys().copied().chain(REFLECTION));
    let wanted = files.par_iter().filter(|_| !suspects.is_empty() && !scope.is_cancelled());
    let evidence: Vec<_> = wanted
        .filter_map(|&file| Some(read(file, sieve.lines(&scope.source(file)?, may_be_affix), &by_name)))
        .collect();

    let spelt = FxHashSet::from_iter(evidence.iter().flat_map(|found| &found.spelt));
    let mentioned = FxHashSet::from_iter(evidence.iter().flat_map(|found| &found.mentioned));
    let affixes = FxHashSet::from_iter(evidence.iter().flat_map(|found| &found.affixes).map(String::as_str));
    let doubted_names = FxHashSet::from_iter(evidence.iter().flat_map(|found| &found.doubted_names));
    let is_built = |name: &str| {
        name.match_indices('_').any(|(at, _)| affixes.contains(&name[..=at]) || affixes.contains(&name[at..]))
    };
    let is_unused = |node: &&Node<'g>| {
        spelt.contains(node)
            && !mentioned.contains(node)
            && !doubted_names.contains(&node.name())
            && !is_built(node.name())
    };
    suspects.iter().filter(is_unused).copied().collect()
}

fn read<'g>(file: File<'g>, lines: Vec<(&str, u32)>, suspects: &FxHashMap<&'g str, Vec<Node<'g>>>) -> Evidence<'g> {
    let (mut evidence, mut reflects) = (Evidence::default(), false);
    let mut sweep = LazyCell::new(|| Sweep::new(file));
    for (line, number) in lines.into_iter().filter(|(line, _)| !is_comment(line)) {
        for word in line.split(|c| !is_in_name(c)).filter(|word| !word.is_empty()) {
            let start = word.as_ptr().addr() - line.as_ptr().addr();
            let (before, after) = (&line[..start], &line[start + word.len()..]);
            if is_affix(before, word, after) {
                evidence.affixes.push(word.into());
            }
            reflects |= after.starts_with('(') && REFLECTION.contains(&word);
            let Some((&name, namesakes)) = suspects.get_key_value(word) else { continue };
            let place = Place::new(file, number, sweep.around(number), after.starts_with('('));
            let mut defined =
                place.around.iter().filter(|node| node.name_line() == number && node.name() == word).peekable();
            if defined.peek().is_some() {
                evidence.spelt.extend(defined);
            } else if namesakes.len() > MAX_NAMESAKES {
                evidence.doubted_names.insert(name);
            } else {
                evidence.mentioned.extend(namesakes.iter().filter(|&&suspect| place.may_use(suspect)));
            }
        }
    }
    if reflects {
        evidence.mentioned.extend(&evidence.spelt);
    }
    evidence
}

fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    // Go's directives are written as comments, and give a function to other packages or to C.
    let is_directive = line.starts_with("//go:") || line.starts_with("//export ");
    // JavaScript writes its types in comments, as in `@param {Scene} scene`.
    if is_directive || line.split_once("* @").is_some_and(|(_, tag)| tag.contains('{') && !tag.contains("{@")) {
        return false;
    }
    ["//", "* ", "# "].iter().any(|mark| line.starts_with(mark)) && !line.ends_with('\\')
        || line.strip_prefix("/*").is_some_and(|rest| rest.find("*/").is_none_or(|end| end + 2 == rest.len()))
}

/// A quick test that holds wherever [`is_affix`] does.
#[inline]
fn may_be_affix(text: &[u8], word: Range<usize>) -> bool {
    word.len() >= MIN_AFFIX && text[word.end - 1] == b'_' && text[word.end - 2] != b'_'
        || text[word.start] == b'_' && matches!(text[..word.start].trim_ascii_end(), [.., b'}' | b'#'])
}

/// Whether `word` is joined to something else by formatting, concatenation or token pasting.
fn is_affix(before: &str, word: &str, after: &str) -> bool {
    let is_start = word.ends_with('_')
        && !word.ends_with("__")
        && (after.starts_with(['"', '\'', '%', '{', '$']) || after.trim_start().starts_with("##"));
    let is_end = word.starts_with('_') && (before.ends_with('}') || before.trim_end().ends_with("##"));
    word.len() >= MIN_AFFIX && (is_start || is_end)
}

/// Follows the nodes of a file down its lines.
struct Sweep<'g> {
    /// The last to start comes first.
    ahead: Vec<Node<'g>>,
    open: Vec<Node<'g>>,
}

impl<'g> Sweep<'g> {
    fn new(file: File<'g>) -> Self {
        let mut ahead = Vec::from_iter(file.nodes());
        ahead.sort_by_key(|node| Reverse(node.start_line()));
        Self { ahead, open: Vec::new() }
    }

    /// The nodes that span `line`, which is not above the last one asked for.
    fn around(&mut self, line: u32) -> &[Node<'g>] {
        self.open.extend(iter::from_fn(|| self.ahead.pop_if(|node| node.start_line() <= line)));
        self.open.retain(|node| node.end_line() >= line);
        &self.open
    }
}

/// A line that spells a suspect's name.
struct Place<'s, 'g> {
    file: File<'g>,
    line: u32,
    /// The nodes that span it.
    around: &'s [Node<'g>],
    /// Whether the name has the form of a C prototype there.
    is_prototype: bool,
}

impl<'s, 'g> Place<'s, 'g> {
    fn new(file: File<'g>, line: u32, around: &'s [Node<'g>], has_parameters: bool) -> Self {
        let holds_code = |node: &Node<'_>| {
            node.label().is_function() || matches!(node.label(), Label::Macro | Label::Variable | Label::Field)
        };
        let is_prototype = has_parameters
            && file.coverage() == Coverage::Whole
            && file.node().is_some_and(|node| family(node) == "c")
            && !around.iter().any(holds_code);
        Self { file, line, around, is_prototype }
    }

    /// False if the line lies inside `suspect`, declares it, or certainly uses a namesake.
    fn may_use(&self, suspect: Node<'g>) -> bool {
        let uses_other = |node: &Node<'g>| {
            let mut is_found = false;
            node.visit_edges(
                Outgoing,
                |relation| relation != Relation::Defines,
                |edge| {
                    is_found |= edge.line == self.line
                        && edge.resolution == Resolution::Exact
                        && edge.target.name() == suspect.name()
                        && !may_stand_for(edge.target, suspect)
                },
            );
            is_found
        };
        // A free function that another file declares is offered to whoever includes that file.
        let declares = self.is_prototype && (suspect.label() == Label::Method || suspect.path() == self.file.path());
        !(declares || self.around.iter().any(|node| *node == suspect || uses_other(node)))
    }
}

/// Whether a use that leads to `target` could run `suspect`, which has its name.
fn may_stand_for(target: Node<'_>, suspect: Node<'_>) -> bool {
    // Build conditions choose one of several equal definitions.
    let is_twin = (target.qualified_name(), target.parameters()) == (suspect.qualified_name(), suspect.parameters());
    match family(suspect) {
        // Templates and implicit conversions choose among overloads for each instantiation.
        "c" if suspect.label() == Label::Function && has_keyword(suspect, "static") => target.path() == suspect.path(),
        "c" => target.qualified_name() == suspect.qualified_name(),
        // An object of any class will do where one with this method is expected.
        "python" | "javascript" | "ruby" => {
            is_twin || suspect.label() == Label::Method && target.label() == Label::Method
        }
        _ => is_twin,
    }
}
