//! Questions about two or three states of a project: what differs, what that breaks, and what clashes.

mod broken;
mod compare;
mod conflicts;
mod diff;
mod report;
mod review;
mod runners;
mod tests_reached;

pub use broken::BrokenCall;
pub use compare::ChangeKind;
pub use conflicts::{Conflict, Conflicts, Sides};
pub use diff::{Changed, Diff, DiffSummary, EdgeChange};
pub use review::{Affected, MissingCoChange, Review, Reviewed, Section};
pub use tests_reached::TestFile;
