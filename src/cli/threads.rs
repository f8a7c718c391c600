//! Runs units on a pool of threads, with a progress bar where stderr is a terminal.

use entlab::{
    error::{Error, Result},
    pace::Pace,
    report::Tally,
    study::Study,
};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use std::{num::NonZeroUsize, time::Duration};

pub fn run_units(
    study: &dyn Study,
    units: impl Iterator<Item = u64> + Send,
    threads: Option<NonZeroUsize>,
) -> Result<Tally> {
    let style = ProgressStyle::with_template("{wide_bar} {percent}% · {elapsed} gone · {eta} left")
        .expect("a valid template");
    let bar = ProgressBar::new(units.size_hint().0 as u64).with_style(style);
    bar.enable_steady_tick(Duration::from_millis(200));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZeroUsize::get)).build();
    let merge = |mut sum: Tally, other: Tally| {
        sum.merge(other);
        Ok(sum)
    };
    let tally =
        pool.map_err(|error| Error::failed(format!("Cannot start threads: {error}.")))?.install(|| {
            let tallies =
                units.par_bridge().map(|unit| pollster::block_on(study.run_unit(unit, &Pace::unattended())));
            tallies.inspect(|_| bar.inc(1)).try_reduce(Tally::default, merge)
        });
    bar.finish_and_clear();
    tally
}
