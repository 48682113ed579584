//! From the locations that a server gives to the nodes of the graph.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use codegraph_core::{Direction, File, Graph, Label, Node, Relation};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::calls::is_in_name;

/// A graph with the text that it was made from.
pub(crate) trait Indexed: Sync {
    fn graph(&self) -> &Graph;
    fn source(&self, file: File<'_>) -> Option<Arc<str>>;
}

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The URI of an absolute path.
pub(super) fn uri_of(path: &Path) -> String {
    let windows = cfg!(windows).then(|| format!("/{}", path.display()).replace('\\', "/"));
    let bytes = windows.as_ref().map_or(path.as_os_str().as_encoded_bytes(), String::as_bytes);
    format!("file://{}", percent_encode(bytes, ESCAPED))
}

fn path_of(escaped: &str) -> Option<PathBuf> {
    let path = percent_decode_str(&escaped[escaped.find('/')?..]).decode_utf8().ok()?;
    Some(path.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(&path).into())
}

/// What a called name stands for.
pub(super) enum Meaning<'g> {
    Ours(Vec<Node<'g>>),
    Library,
    /// The server does not know, or names a variable or an import, which says nothing of what runs.
    Unknown,
}

pub(super) struct Places<'g> {
    root: &'g Path,
    view: &'g dyn Indexed,
    graph: &'g Graph,
    /// Each file that was pointed into, by path.
    texts: FxHashMap<&'g str, Option<Lines>>,
}

struct Lines {
    text: Arc<str>,
    starts: Vec<usize>,
}

impl<'g> Places<'g> {
    pub fn new(root: &'g Path, view: &'g dyn Indexed) -> Self {
        Self { root, view, graph: view.graph(), texts: FxHashMap::default() }
    }

    /// Reads the result of `textDocument/definition` for a call of `name`.
    pub fn meaning(&mut self, reply: &Value, name: &str) -> Meaning<'g> {
        let locations = reply.as_array().map_or(std::slice::from_ref(reply), Vec::as_slice);
        let (mut nodes, mut is_library) = (Vec::new(), !locations.is_empty());
        for location in locations {
            match self.meaning_of_one(location, name).unwrap_or(Meaning::Unknown) {
                Meaning::Ours(found) => nodes.extend(found),
                Meaning::Library => {}
                Meaning::Unknown => is_library = false,
            }
        }
        match nodes.is_empty() {
            false => Meaning::Ours(nodes),
            true if is_library => Meaning::Library,
            true => Meaning::Unknown,
        }
    }

    fn meaning_of_one(&mut self, location: &Value, name: &str) -> Option<Meaning<'g>> {
        let (uri, range) = match location.get("targetUri") {
            Some(uri) => (uri, &location["targetSelectionRange"]),
            None => (&location["uri"], &location["range"]),
        };
        let (line, column) = (range["start"]["line"].as_u64()?, range["start"]["character"].as_u64()?);
        // Other schemes name what lies in archives.
        let ("file", escaped) = uri.as_str()?.split_once(':')? else { return Some(Meaning::Library) };
        let path = dunce::canonicalize(path_of(escaped.strip_prefix("//").unwrap_or(escaped))?).ok()?;
        let inside = path.strip_prefix(self.root).ok().and_then(Path::to_str);
        let file = inside.and_then(|path| self.graph.file(&path.replace(std::path::MAIN_SEPARATOR, "/")));
        let Some(file) = file else { return Some(Meaning::Library) };
        let word = self.word_at(file, usize::try_from(line).ok()?, column)?;
        // In C a call spells its target's name. Another is what encloses code that the server could not parse.
        if word != name && is_c(file) {
            return None;
        }
        let node = definition(self.graph, file, u32::try_from(line).ok()?.checked_add(1)?, word, name)?;
        Some(Meaning::Ours(vec![called(node)?]))
    }

    fn word_at(&mut self, file: File<'g>, line: usize, column: u64) -> Option<String> {
        let Lines { text, starts } = (self.texts.entry(file.path()))
            .or_insert_with(|| {
                let text = self.view.source(file)?;
                let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
                Some(Lines { text, starts })
            })
            .as_ref()?;
        let mut units = 0;
        let rest = text[*starts.get(line)?..].chars().take_while(|&c| c != '\n').skip_while(|c| {
            let is_before = units < column;
            units += c.len_utf16() as u64;
            is_before
        });
        Some(rest.take_while(|&c| is_in_name(c)).collect())
    }
}

/// The node that is declared by `word` on `line`, for a call of `name`.
fn definition<'g>(graph: &'g Graph, file: File<'g>, line: u32, word: String, name: &str) -> Option<Node<'g>> {
    let around = Vec::from_iter(file.nodes().filter(|node| (node.start_line()..=node.end_line()).contains(&line)));
    let named =
        |name: &str| Vec::from_iter(around.iter().copied().filter(|n| n.name_line() == line && n.name() == name));
    // A function expression's own name may differ from that of the property that holds it.
    if let Some(nodes) = [named(&word), named(name)].into_iter().find(|nodes| !nodes.is_empty()) {
        return only(nodes);
    }
    // A prototype or an overload's signature has no node, and stands for the body.
    let is_body = |node: &Node<'g>| node.label().is_function() && node.name() == word;
    let container = *around.last().filter(|node| !node.label().is_function())?;
    let mut bodies = Vec::from_iter(neighbors(container, Relation::Defines).filter(is_body));
    if bodies.is_empty() && !container.label().is_type() && is_c(file) {
        let scope = if container.label() == Label::File { "" } else { container.qualified_name() };
        bodies = graph.nodes_named(&word);
        bodies.retain(|body| {
            let includes = |own| neighbors(own, Relation::Imports).any(|header| Some(header) == file.node());
            body.label() == Label::Function
                && body.qualified_name().strip_suffix(&word).map(|rest| rest.trim_end_matches(':')) == Some(scope)
                && body.file().node().is_some_and(includes)
        });
    }
    only(bodies)
}

/// Where the edge of a call of `node` ends.
fn called(node: Node<'_>) -> Option<Node<'_>> {
    match node.label() {
        Label::Class | Label::Struct => {
            let members = neighbors(node, Relation::Defines);
            let constructors = Vec::from_iter(members.filter(|member| member.label() == Label::Constructor));
            if constructors.is_empty() { Some(node) } else { only(constructors) }
        }
        label => (label.is_function() || label == Label::Macro).then_some(node),
    }
}

fn is_c(file: File<'_>) -> bool {
    matches!(file.language(), "c" | "cpp")
}

fn neighbors(node: Node<'_>, relation: Relation) -> impl Iterator<Item = Node<'_>> {
    node.edges(Direction::Outgoing).into_iter().filter(move |edge| edge.relation == relation).map(|edge| edge.target)
}

fn only(nodes: Vec<Node<'_>>) -> Option<Node<'_>> {
    <[_; 1]>::try_from(nodes).ok().map(|[node]| node)
}
