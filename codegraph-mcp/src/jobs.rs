//! The calls that are under way, so that one which waits for indexing can say how far it has come.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicBool, Ordering},
    },
};

use codegraph_query::{Harmless, Phase, Progress, Reply};
use serde_json::json;

use crate::{Lane, lanes::locked};

#[derive(Default)]
pub(crate) struct Jobs(Mutex<Vec<Weak<Job>>>);

#[derive(Default)]
pub(crate) struct Job {
    lane: Lane,
    has_started: AtomicBool,
    /// The root of the project whose graph it is bringing up to date, or waiting for.
    refreshing: Mutex<Option<PathBuf>>,
    progress: Mutex<Option<Progress>>,
}

impl Jobs {
    pub fn start(&self, lane: &Lane) -> Arc<Job> {
        let (job, mut jobs) = (Arc::new(Job { lane: lane.clone(), ..Job::default() }), locked(&self.0));
        jobs.retain(|job| job.strong_count() > 0);
        jobs.push(Arc::downgrade(&job));
        job
    }

    /// The indexing that `job` is doing or waiting for, if any.
    pub fn indexing(&self, job: &Job) -> Option<Indexing> {
        let others = Vec::from_iter(locked(&self.0).iter().filter_map(Weak::upgrade));
        let root = match job.has_started.load(Ordering::Relaxed) {
            true => locked(&job.refreshing).clone()?,
            false => others.iter().filter(|it| it.lane == job.lane).find_map(|it| locked(&it.refreshing).clone())?,
        };
        let same =
            others.iter().map(|other| &**other).filter(|other| locked(&other.refreshing).as_ref() == Some(&root));
        let progress = [job].into_iter().chain(same).find_map(|job| *locked(&job.progress));
        Some(Indexing { root, progress })
    }
}

impl Job {
    pub fn set_refreshing(&self, root: Option<&Path>) {
        self.has_started.store(true, Ordering::Relaxed);
        *locked(&self.refreshing) = root.map(Into::into);
    }

    pub fn report(&self, progress: Progress) {
        // Indexing threads never wait to report: a newer figure follows at once.
        _ = self.progress.try_lock().map(|mut slot| *slot = Some(progress));
    }
}

/// How far the indexing of a project has come. There is no figure while another process does the work.
pub(crate) struct Indexing {
    root: PathBuf,
    progress: Option<Progress>,
}

impl Indexing {
    pub fn message(&self) -> String {
        match self.progress {
            None => "waiting for the files, or for another process that is indexing them".into(),
            Some(Progress { phase, total: 0, .. }) => verb(phase).into(),
            Some(Progress { phase, done, total }) => format!("{}, {done} of {total} files", verb(phase)),
        }
    }

    /// What a call gives in place of its answer. It has no `result`, which could pass for an empty one.
    pub fn reply(&self) -> Reply {
        let text = format!(
            "Still indexing {}: {}. This is not an answer. The work goes on; ask a query again to wait for it.",
            Harmless(self.root.display()),
            self.message()
        );
        let mut json = json!({"status": "indexing", "notices": [text]});
        if let Some(Progress { phase, done, total }) = self.progress {
            (json["phase"], json["files_done"], json["files_total"]) = (verb(phase).into(), done.into(), total.into());
        }
        Reply { text, json }
    }
}

fn verb(phase: Phase) -> &'static str {
    match phase {
        Phase::Discover => "listing",
        Phase::Extract => "parsing",
        Phase::Link => "linking",
        Phase::Ask => "asking",
        Phase::Store => "writing",
    }
}
