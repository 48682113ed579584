//! The operations. Each file holds a request, its answer and that answer's text.

mod call_sites;
mod calls;
mod catalogue;
mod changes;
mod commits;
mod explore;
mod file_neighbors;
mod find;
mod health;
mod history;
mod impact;
mod index;
mod info;
mod languages;
mod links;
mod list;
mod neighbors;
mod paths;
mod search;
mod source;
mod subgraph;
mod unresolved;

pub use calls::{CallSummary, Callees, Callers};
pub use catalogue::OfferedGraph;
pub use changes::{
    Affected, BrokenCall, ChangeKind, Changed, Conflict, Conflicts, Diff, DiffSummary, EdgeChange, MissingCoChange,
    Review, Reviewed, Section, Sides, TestFile,
};
pub use commits::{Branches, Commit, Commits};
pub use explore::{Explore, Explored, Folder, Map, Member, Portrait, Tie};
pub use file_neighbors::{FileLink, FileNeighbors};
pub use find::{Definition, FindSymbol};
pub(crate) use health::CheckHealth;
pub use health::{Cycles, DeadCode, DeadCodeSummary, Import, ImportCycle, Unused};
pub use history::{
    BlastRadius, CoChange, CoChanges, Dependency, Dependent, Deps, Flow, Folders, Hotspot, Hotspots, Owner, Ownership,
    Ranking, Region, Topic, WhoOwns,
};
pub use impact::{Impact, ImpactSummary, Impacted};
pub use index::{Collected, IndexRepo, Indexed, Renamed};
pub use info::{FileProblem, GraphInfo, Info};
pub use languages::{LanguageList, ListedLanguage};
pub use links::{Link, Site, Subject};
pub use list::{GraphList, ListedGraph};
pub use neighbors::{Dependencies, Neighbors};
pub use paths::{Hop, Path, PathEnds, Paths};
pub use search::{Hit, Search, Searched};
pub use source::{Called, Declaration, Source, SourceLine};
pub use subgraph::{Completions, Entities, Records, Subgraph, Successors, Trails};
pub use unresolved::Unresolved;
