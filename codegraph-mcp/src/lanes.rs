//! Runs blocking work so that a slow graph holds up only the requests for that graph.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
};

use tokio::{sync::Semaphore, task::JoinError};

use crate::jobs::locked;

/// How many requests for one graph have a thread at once. The others wait without one.
const WIDTH: usize = 8;

/// The graph that a request is for, as the request names it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lane {
    /// Its project.
    pub project: Option<String>,
    /// Its branch.
    pub branch: Option<String>,
}

#[derive(Default)]
pub(crate) struct Lanes {
    turns: Mutex<HashMap<Lane, Weak<Semaphore>>>,
    /// The lane whose work is on rayon's global pool, while there is any.
    on_global_pool: Mutex<Weak<Lane>>,
}

impl Lanes {
    /// Runs `work` on a thread when its turn comes. Once it has started, dropping the future does not stop it.
    pub async fn run<T: Send + 'static>(
        &self,
        lane: &Lane,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, JoinError> {
        let turn = self.turns_of(lane).acquire_owned().await;
        let claim = self.claim_global_pool(lane);
        let work = move || {
            let _held = (turn, &claim);
            // A pool takes no new work until it runs out of old, which on a large index is minutes.
            match claim.is_none().then(|| rayon::ThreadPoolBuilder::new().build()) {
                Some(Ok(pool)) => pool.install(work),
                _ => work(),
            }
        };
        tokio::task::spawn_blocking(work).await
    }

    fn turns_of(&self, lane: &Lane) -> Arc<Semaphore> {
        let mut lanes = locked(&self.turns);
        lanes.get(lane).and_then(Weak::upgrade).unwrap_or_else(|| {
            let turns = Arc::new(Semaphore::new(WIDTH));
            lanes.retain(|_, turns| turns.strong_count() > 0);
            lanes.insert(lane.clone(), Arc::downgrade(&turns));
            turns
        })
    }

    fn claim_global_pool(&self, lane: &Lane) -> Option<Arc<Lane>> {
        let mut holder = locked(&self.on_global_pool);
        let claim = holder.upgrade().unwrap_or_else(|| Arc::new(lane.clone()));
        *holder = Arc::downgrade(&claim);
        Some(claim).filter(|claim| **claim == *lane)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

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
