//! Runs blocking work so that a slow graph holds up only the requests for that graph.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use tokio::{
    runtime::{Builder, Handle, Runtime},
    sync::Semaphore,
    task::JoinError,
};

/// How many requests for one graph have a thread at once. The others wait without one.
const WIDTH: usize = 8;
/// The same, for all graphs together.
const TOTAL: usize = 128;
/// With this many lanes, those that are not in use are dropped.
const KEPT: usize = 16;

/// The graph that a request is for, as the request names it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lane {
    /// Its project.
    pub project: Option<String>,
    /// Its branch.
    pub branch: Option<String>,
}

/// The threads of one lane. A pool shared by all would keep growing under load, and the allocator keeps megabytes for
/// each thread.
struct Crew {
    turns: Arc<Semaphore>,
    /// Only its pool for blocking work is used, whose threads end when they are idle.
    threads: Option<Runtime>,
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.threads.take().into_iter().for_each(Runtime::shutdown_background);
    }
}

pub(crate) struct Lanes {
    crews: Mutex<HashMap<Lane, Arc<Crew>>>,
    turns: Arc<Semaphore>,
    /// The lane whose work is on rayon's global pool, while there is any.
    on_global_pool: Mutex<Weak<Lane>>,
}

impl Default for Lanes {
    fn default() -> Self {
        Self { crews: Mutex::default(), turns: Semaphore::new(TOTAL).into(), on_global_pool: Mutex::default() }
    }
}

impl Lanes {
    /// Runs `work` on a thread when its turn comes. Once it has started, dropping the future does not stop it.
    pub async fn run<T: Send + 'static>(
        &self,
        lane: &Lane,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, JoinError> {
        let crew = self.crew_of(lane);
        let turn = (crew.turns.clone().acquire_owned().await, self.turns.clone().acquire_owned().await);
        let claim = self.claim_global_pool(lane);
        let work = move || {
            let _held = (turn, &claim);
            // A pool takes no new work until it runs out of old, such as a long history or the blame of a folder.
            match claim.is_none().then(|| rayon::ThreadPoolBuilder::new().build()) {
                Some(Ok(pool)) => pool.install(work),
                _ => work(),
            }
        };
        let threads = crew.threads.as_ref().map_or_else(Handle::current, |threads| threads.handle().clone());
        threads.spawn_blocking(work).await
    }

    fn crew_of(&self, lane: &Lane) -> Arc<Crew> {
        let mut crews = locked(&self.crews);
        if crews.len() >= KEPT && !crews.contains_key(lane) {
            crews.retain(|_, crew| Arc::strong_count(crew) > 1 || crew.turns.available_permits() < WIDTH);
        }
        let new = || {
            let threads = Builder::new_current_thread().max_blocking_threads(WIDTH).build().ok();
            Arc::new(Crew { turns: Semaphore::new(WIDTH).into(), threads })
        };
        crews.entry(lane.clone()).or_insert_with(new).clone()
    }

    fn claim_global_pool(&self, lane: &Lane) -> Option<Arc<Lane>> {
        let mut holder = locked(&self.on_global_pool);
        let claim = holder.upgrade().unwrap_or_else(|| Arc::new(lane.clone()));
        *holder = Arc::downgrade(&claim);
        Some(claim).filter(|claim| **claim == *lane)
    }
}

/// Each of these values is replaced whole, so a panic cannot leave one half changed.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[tokio::test]
    async fn a_lane_keeps_to_its_own_threads_and_unused_lanes_go() {
        let (lanes, mut threads) = (Lanes::default(), std::collections::HashSet::new());
        for _ in 0..1000 {
            threads.insert(lanes.run(&Lane::default(), || std::thread::current().id()).await.unwrap());
        }
        assert!(threads.len() <= WIDTH);
        for branch in 0..100 {
            lanes.run(&Lane { project: None, branch: Some(branch.to_string()) }, || ()).await.unwrap();
        }
        assert!(locked(&lanes.crews).len() <= KEPT);
    }

    #[tokio::test]
    async fn work_is_cancelled_when_nobody_waits_for_it() {
        let (server, lane) = (crate::Server::new(codegraph_query::Projects::new(None, None)), Lane::default());
        let (sender, receiver) = tokio::sync::oneshot::channel();
        let (release, released) = std::sync::mpsc::channel::<()>();
        let work = server.run(&lane, move |_, control| (sender.send(control.clone()).is_ok(), released.recv()));
        let control = tokio::select! {
            _ = work => unreachable!("the work ends only when it is released"),
            control = receiver => control.unwrap(),
        };
        assert!(control.check().is_err());
        drop(release);
    }

    #[tokio::test]
    async fn work_that_fills_the_global_pool_holds_up_no_other_lane() {
        let (lanes, slow) = (Lanes::default(), Lane { project: Some("slow".into()), branch: None });
        let everyone = Arc::new(Barrier::new(rayon::current_num_threads() + 1));
        let workers = everyone.clone();
        let filling = lanes.run(&slow, move || rayon::broadcast(|_| [workers.wait(), workers.wait()]).len());
        let quick = Lane::default();
        let other = lanes.run(&quick, move || {
            everyone.wait();
            let answer = rayon::join(|| 1, || 2);
            everyone.wait();
            answer
        });
        let (filled, answer) = tokio::join!(biased; filling, other);
        assert_eq!((filled.unwrap(), answer.unwrap()), (rayon::current_num_threads(), (1, 2)));
    }
}
