//! Graphs for tests: small ones from a list of edges, and random ones that can be edited.

use std::{collections::BTreeMap, fmt::Write};

use bytes::Bytes;
use codegraph_core::{
    Coverage, Direction, Graph, Label, Layer, Node, NodeData, NodeKey, Relation, Resolution, Segment, column,
};

/// One file of methods, from edges such as `a CALLS b; c OVERRIDES b`. Its nodes are in the order of their names.
pub fn sketch(edges: &str) -> Graph {
    let edges: Vec<Vec<&str>> = edges.split(';').map(|edge| edge.split_whitespace().collect()).collect();
    let mut names: Vec<&str> = edges.iter().flat_map(|edge| [edge[0], edge[2]]).collect();
    names.sort_unstable();
    names.dedup();
    let file = NodeKey::of_file("file");
    let key = |name| file.symbol(names.binary_search(&name).unwrap() as u32);
    let mut segment = Segment::new("file", "c", [0; 16]);
    segment.add_node(NodeData::new(file, Label::File, "file", 1));
    for &name in &names {
        segment.add_node(NodeData::new(key(name), Label::Method, name, 1));
    }
    for (edge, line) in edges.iter().zip(1..) {
        segment.add_edge(key(edge[0]), Relation::from_name(edge[1]).unwrap(), key(edge[2]), line, Resolution::Exact);
    }
    Graph::from_segments(vec![segment])
}

pub fn named<'g>(graph: &'g Graph, name: &str) -> Node<'g> {
    graph.nodes_named(name)[0]
}

pub const NAMES: [&str; 6] = ["load", "Load", "loader", "save", "ünï", "a_name_longer_than_sixteen_bytes"];

/// Files whose edges always have both ends, as a linker leaves them.
pub struct World {
    random: fastrand::Rng,
    files: BTreeMap<String, Source>,
}

#[derive(Default)]
struct Source {
    /// Each symbol's local key and name.
    symbols: Vec<(u32, &'static str)>,
    edges: Vec<(NodeKey, Relation, NodeKey, u32)>,
    is_skipped: bool,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let mut world = Self { random: fastrand::Rng::with_seed(seed), files: BTreeMap::new() };
        (0..12).for_each(|_| drop(world.edit()));
        world
    }

    /// Rewrites or removes one file. Returns the segments that are new, and the paths that are gone.
    pub fn edit(&mut self) -> (Vec<Segment>, Vec<String>) {
        let path = format!("dir/{}.c", self.random.u8(0..8));
        let (mut touched, mut removed) = (Vec::new(), Vec::new());
        if self.random.u8(0..5) == 0 {
            removed.extend(self.files.remove(&path).map(|_| path));
        } else {
            self.rewrite(&path);
            touched.push(path);
        }
        let keys = self.keys();
        for (path, source) in &mut self.files {
            let before = source.edges.len();
            source.edges.retain(|(from, _, to, _)| keys.contains(from) && keys.contains(to));
            if source.edges.len() < before && !touched.contains(path) {
                touched.push(path.clone());
            }
        }
        (touched.iter().map(|path| self.segment(path)).collect(), removed)
    }

    fn rewrite(&mut self, path: &str) {
        let is_skipped = self.random.u8(0..8) == 0;
        let mut symbols = Vec::from_iter((0..5).map(|local| (local, NAMES[self.random.usize(..NAMES.len())])));
        self.random.shuffle(&mut symbols);
        symbols.truncate(self.random.usize(..=5));
        self.files.insert(path.into(), Source { symbols, edges: Vec::new(), is_skipped });
        let keys = self.keys();
        for _ in 0..if is_skipped { 0 } else { 30 } {
            // Few relations and lines, so that two files often find the same edge.
            let [from, to] = [(); 2].map(|()| keys[self.random.usize(..keys.len())]);
            let relation = [Relation::Calls, Relation::Overrides][self.random.usize(..2)];
            self.files.get_mut(path).unwrap().edges.push((from, relation, to, self.random.u32(1..3)));
        }
    }

    fn keys(&self) -> Vec<NodeKey> {
        let indexed = self.files.iter().filter(|(_, source)| !source.is_skipped);
        indexed
            .flat_map(|(path, source)| {
                let file = NodeKey::of_file(path);
                source.symbols.iter().map(move |&(local, _)| file.symbol(local)).chain([file])
            })
            .collect()
    }

    fn segment(&self, path: &str) -> Segment {
        let (source, file) = (&self.files[path], NodeKey::of_file(path));
        let mut segment = Segment::new(path, "c", [source.edges.len() as u8; 16]);
        if source.is_skipped {
            segment.set_problem(Coverage::Skipped, "binary");
            return segment;
        }
        segment.add_node(NodeData::new(file, Label::File, path, 1));
        for (&(local, name), line) in source.symbols.iter().zip(2..) {
            let plain = NodeData::new(file.symbol(local), Label::Method, name, line);
            let caller = segment.add_node(NodeData { qualifier: "ns::", doc: path, ..plain });
            segment.add_unresolved(caller, NAMES[local as usize], line);
        }
        for &(from, relation, to, line) in &source.edges {
            segment.add_edge(from, relation, to, line, Resolution::Exact);
        }
        segment
    }

    pub fn rebuilt(&self) -> Graph {
        Graph::from_segments(self.files.keys().map(|path| self.segment(path)).collect())
    }

    /// Makes one edit, and applies it to `graph`.
    pub fn update(&mut self, graph: &Graph) -> Graph {
        let (fresh, removed) = self.edit();
        graph.updated(fresh, &Vec::from_iter(removed.iter().map(String::as_str)))
    }
}

pub fn encoded(layer: &Layer) -> Vec<u8> {
    let mut bytes = Vec::new();
    column::encode(layer, &mut bytes).unwrap();
    bytes
}

pub fn decoded(bytes: Vec<u8>) -> Option<Layer> {
    column::decode(&Bytes::from(bytes)).ok()
}

/// All that a reader can learn of a graph.
pub fn dump(graph: &Graph) -> String {
    let mut out = format!("{} nodes, {} edges\n", graph.node_count(), graph.edge_count());
    for file in graph.files() {
        let found = graph.file(file.path()).map(|file| file.content());
        let calls = Vec::from_iter(file.unresolved_calls());
        writeln!(out, "{} {} {} {found:?} {calls:?}", file.path(), file.coverage(), file.problem()).unwrap();
    }
    for node in graph.nodes() {
        writeln!(out, "{node:?} {} {} {:?}", node.doc(), node.id(), graph.node_with_id(node.id())).unwrap();
        writeln!(out, "{:?} {:?}", node.edges(Direction::Incoming), node.overrides(Direction::Outgoing)).unwrap();
    }
    graph.edges().for_each(|edge| writeln!(out, "{edge:?}").unwrap());
    for name in NAMES {
        let mut alike = Vec::from_iter(graph.nodes_with_prefix(name));
        alike.sort();
        writeln!(out, "{:?} {alike:?} {:?}", graph.nodes_named(name), graph.unresolved_calls_named(name)).unwrap();
    }
    out
}
