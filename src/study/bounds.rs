//! The mean of many circuits' bounds on S_Q, step by step. `cell` numbers an ensemble within its study.

use super::teaching::Exam;
use crate::{
    learn::Score,
    report::{Estimate, Tally},
};
use std::ops::Range;

/// The steps from 1 to `depth`, cut wherever the decoder has a new stage.
pub fn stretches(exam: &Exam, depth: usize) -> Vec<Range<usize>> {
    let mut starts: Vec<usize> =
        [1].into_iter().chain(exam.stages.iter().map(|stage| stage.depth)).chain([depth + 1]).collect();
    starts.dedup();
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Adds one circuit's bound over a stretch. Without a score it is 1.
pub fn observe(tally: &mut Tally, cell: usize, stretch: Range<usize>, score: Option<Score>) {
    let bound = score.map_or(Estimate { value: 1.0, error: 0.0 }, |score| score.bound());
    tally.observe_all(&format!("{cell}/bound"), stretch.clone(), bound.value);
    tally.observe_all(&format!("{cell}/bound variance"), stretch, bound.error * bound.error);
}

pub fn circuits(tally: &Tally, cell: usize) -> u64 {
    tally.observed(&format!("{cell}/bound"), 1)
}

/// The mean bound of these very circuits, whose error is shot noise alone.
pub fn of_circuits(tally: &Tally, cell: usize, t: usize) -> Option<Estimate> {
    let variance = tally.mean(&format!("{cell}/bound variance"), t)?.value / circuits(tally, cell) as f64;
    Some(Estimate { error: variance.sqrt(), ..tally.mean(&format!("{cell}/bound"), t)? })
}

/// The mean bound of their ensemble. Their spread holds the shot noise too, but a few circuits may agree by
/// chance, so the error is never less than the shot noise, nor than one more circuit could move the mean.
pub fn of_ensemble(tally: &Tally, cell: usize, t: usize) -> Option<Estimate> {
    let (bound, shot_noise) = (tally.mean(&format!("{cell}/bound"), t)?, of_circuits(tally, cell, t)?.error);
    let one_more = 0.5 / (circuits(tally, cell) + 1) as f64;
    Some(Estimate { error: bound.error.max(shot_noise).max(one_more), ..bound })
}
