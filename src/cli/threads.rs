//! Runs units on a pool of threads, with a progress bar where stderr is a terminal.

use entlab::{
    error::{Error, Result},
    pace::Pace,
    study::{AnyTally, Experiment},
};
use indicatif::{ProgressBar, ProgressStyle};
use std::{num::NonZeroUsize, sync::Mutex, time::Duration};

pub fn run_units(
    experiment: &Experiment,
    units: impl Iterator<Item = u64> + Send,
    threads: Option<NonZeroUsize>,
) -> Result<Box<dyn AnyTally + '_>> {
    let offered = threads.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let offered = offered.min(units.size_hint().0.max(1));
    let threads = experiment.threads(offered);
    if threads < offered {
        let needed = (experiment.bytes(offered) / 1e9).ceil();
        eprintln!(
            "entlab: the memory limit allows {threads} of {offered} threads. All of them need --memory {needed}GB."
        );
    }
    let style = ProgressStyle::with_template("{wide_bar} {percent}% · {elapsed} gone · {eta} left")
        .expect("a valid template");
    let bar = ProgressBar::new(units.size_hint().0 as u64).with_style(style);
    bar.enable_steady_tick(Duration::from_millis(200));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    // A failure takes the rest of the units away.
    let units = Mutex::new(Some(units));
    let remaining = || units.lock().expect("taking a unit cannot panic");
    let parts =
        pool.map_err(|error| Error::failed(format!("Cannot start threads: {error}.")))?.broadcast(|_| {
            let (mut tally, pace) = (experiment.tally(), Pace::unattended());
            for unit in std::iter::from_fn(|| remaining().as_mut()?.next()) {
                pollster::block_on(tally.run_unit(unit, &pace)).inspect_err(|_| *remaining() = None)?;
                bar.inc(1);
            }
            Ok(tally.to_json())
        });
    bar.finish_and_clear();
    let mut tally = experiment.tally();
    parts.into_iter().try_for_each(|part: Result<String>| tally.add_json(&part?))?;
    Ok(tally)
}
