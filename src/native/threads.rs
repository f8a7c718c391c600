//! Runs units on a pool of threads.

use super::Watcher;
use crate::{
    error::{Error, Result},
    pace::{Host, Pace, Pending},
    study::{AnyTally, Experiment},
};
use std::{num::NonZeroUsize, sync::Mutex};

/// The units that no thread has taken, and how the others have gone.
struct Queue<'a, Units> {
    units: Mutex<Units>,
    done: Mutex<u64>,
    /// The first, after which every thread stops.
    failure: Mutex<Option<Error>>,
    total: u64,
    watcher: &'a dyn Watcher,
}

fn locked<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().expect("nothing panics with the queue in hand")
}

impl<Units> Queue<'_, Units> {
    fn is_wanted(&self) -> bool {
        self.watcher.is_wanted() && locked(&self.failure).is_none()
    }
}

impl<Units> Host for Queue<'_, Units> {
    fn publish(&self, _: &serde_json::Value) {}

    fn pause(&self) -> Pending<'_, bool> {
        Box::pin(async { self.is_wanted() })
    }
}

impl<Units: Iterator<Item = u64>> Queue<'_, Units> {
    /// One thread's share, as its tally.
    fn work(&self, experiment: &Experiment) -> Result<String> {
        let (mut tally, pace) = (experiment.tally(), Pace::new(self));
        for unit in std::iter::from_fn(|| locked(&self.units).next()) {
            if !self.is_wanted() {
                return Err(Error::stopped());
            }
            pollster::block_on(tally.run_unit(unit, &pace))?;
            let mut done = locked(&self.done);
            *done += 1;
            self.watcher.progress(*done, self.total);
        }
        Ok(tally.to_json())
    }
}

/// Without a number of `threads`, it takes all cores. Either way it takes only as many as the memory allows.
pub fn run_units<'a>(
    experiment: &'a Experiment,
    units: impl Iterator<Item = u64> + Send,
    threads: Option<NonZeroUsize>,
    watcher: &dyn Watcher,
) -> Result<Box<dyn AnyTally + 'a>> {
    let total = units.size_hint().0;
    let offered = threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let offered = offered.min(total.max(1));
    let threads = experiment.threads(offered);
    if threads < offered {
        let needed = (experiment.bytes(offered) / 1e9).ceil();
        watcher.warn(format!(
            "The memory limit allows {threads} of {offered} threads. To use them all, raise it to {needed}GB."
        ));
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| Error::failed(format!("Cannot start threads: {error}.")))?;
    let total = total as u64;
    let queue = Queue { units: units.into(), done: 0.into(), failure: None.into(), total, watcher };
    watcher.progress(0, total);
    let parts = pool.broadcast(|_| {
        queue.work(experiment).map_err(|error| _ = locked(&queue.failure).get_or_insert(error))
    });
    if let Some(failure) = locked(&queue.failure).take() {
        return Err(failure);
    }
    let mut tally = experiment.tally();
    parts.into_iter().flatten().try_for_each(|part| tally.add_json(&part))?;
    Ok(tally)
}
