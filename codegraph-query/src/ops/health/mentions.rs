//! A second opinion from the text. Reflection, strings and macros use a symbol in ways that leave no edge, so a symbol
//! is unused only if each place that spells its name is accounted for.

use std::cell::LazyCell;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Label, Relation, Resolution, Scope,
    conventions::{family, has_keyword, is_in_name},
    graph::{Coverage, Direction::Outgoing, File, Node},
};

/// A shorter piece of a name would match by chance.
const MIN_AFFIX: usize = 4;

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
    /// Pieces from which names are put together, such as `visit_` in `"visit_" + kind`.
    affixes: Vec<String>,
}

/// The `suspects` that none of `files` may use by name.
pub fn unmentioned<'g>(scope: &Scope, files: &[File<'g>], suspects: &[Node<'g>]) -> Vec<Node<'g>> {
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    suspects.iter().for_each(|&node| by_name.entry(node.name()).or_default().push(node));
    let wanted = files.par_iter().filter(|_| !suspects.is_empty() && !scope.is_cancelled());
    let evidence: Vec<_> = wanted.filter_map(|&file| Some(read(file, &scope.source(file)?, &by_name))).collect();

    let spelt = FxHashSet::from_iter(evidence.iter().flat_map(|found| &found.spelt));
    let mentioned = FxHashSet::from_iter(evidence.iter().flat_map(|found| &found.mentioned));
    let affixes = FxHashSet::from_iter(evidence.iter().flat_map(|found| &found.affixes).map(String::as_str));
    let is_built = |name: &str| {
        name.match_indices('_').any(|(at, _)| affixes.contains(&name[..=at]) || affixes.contains(&name[at..]))
    };
    let is_unused = |node: &&Node<'g>| spelt.contains(node) && !mentioned.contains(node) && !is_built(node.name());
    suspects.iter().filter(is_unused).copied().collect()
}

fn read<'g>(file: File<'g>, text: &str, suspects: &FxHashMap<&'g str, Vec<Node<'g>>>) -> Evidence<'g> {
    let (mut evidence, mut reflects) = (Evidence::default(), false);
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| !is_comment(line)) {
        for word in line.split(|c| !is_in_name(c)).filter(|word| !word.is_empty()) {
            let start = word.as_ptr().addr() - line.as_ptr().addr();
            let (before, after) = (&line[..start], &line[start + word.len()..]);
            if is_affix(before, word, after) {
                evidence.affixes.push(word.into());
            }
            reflects |= after.starts_with('(') && REFLECTION.contains(&word);
            let Some(nodes) = suspects.get(word) else { continue };
            let place = LazyCell::new(|| Place::new(file, number, after.starts_with('(')));
            for &node in nodes {
                if node.name_line() == number && node.path() == file.path() {
                    evidence.spelt.push(node);
                } else if !evidence.mentioned.contains(&node) && place.may_use(node) {
                    evidence.mentioned.insert(node);
                }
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
    if line.starts_with("//go:") || line.starts_with("//export ") {
        return false;
    }
    ["//", "* ", "# "].iter().any(|mark| line.starts_with(mark)) && !line.ends_with('\\')
        || line.strip_prefix("/*").is_some_and(|rest| rest.find("*/").is_none_or(|end| end + 2 == rest.len()))
}

/// Whether `word` is joined to something else by formatting, concatenation or token pasting.
fn is_affix(before: &str, word: &str, after: &str) -> bool {
    let is_start = word.ends_with('_')
        && !word.ends_with("__")
        && (after.starts_with(['"', '\'', '%', '{', '$']) || after.trim_start().starts_with("##"));
    let is_end = word.starts_with('_') && (before.ends_with('}') || before.trim_end().ends_with("##"));
    word.len() >= MIN_AFFIX && (is_start || is_end)
}

/// A line that spells a suspect's name.
struct Place<'g> {
    file: File<'g>,
    line: u32,
    /// The nodes that span it.
    around: Vec<Node<'g>>,
    /// Whether the name has the form of a C prototype there.
    is_prototype: bool,
}

impl<'g> Place<'g> {
    fn new(file: File<'g>, line: u32, has_parameters: bool) -> Self {
        let around = Vec::from_iter(file.nodes().filter(|node| (node.start_line()..=node.end_line()).contains(&line)));
        let holds_code = |node: &Node<'_>| {
            node.label().is_function() || matches!(node.label(), Label::Macro | Label::Variable | Label::Field)
        };
        let is_prototype = has_parameters
            && file.coverage() == Coverage::Whole
            && file.node().is_some_and(|node| family(node) == "c")
            && !around.iter().any(holds_code);
        Self { file, line, around, is_prototype }
    }

    /// False if the line lies inside `suspect`, declares it, or defines or certainly uses a namesake.
    fn may_use(&self, suspect: Node<'g>) -> bool {
        let defines = |node: &Node<'g>| node.name_line() == self.line && node.name() == suspect.name();
        let uses_other = |node: &Node<'g>| {
            node.edges_unordered(Outgoing).any(|edge| {
                edge.line == self.line
                    && edge.relation != Relation::Defines
                    && edge.resolution == Resolution::Exact
                    && edge.target.name() == suspect.name()
                    && !may_stand_for(edge.target, suspect)
            })
        };
        // A free function that another file declares is offered to whoever includes that file.
        let declares = self.is_prototype && (suspect.label() == Label::Method || suspect.path() == self.file.path());
        !(declares || self.around.iter().any(|node| *node == suspect || defines(node) || uses_other(node)))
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
