//! The mean of many circuits' bounds on S_Q, step by step.

use super::decoding::Evaluation;
use crate::{
    learn::Score,
    report::{Estimate, Mean, Tally, bins},
};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The steps from 1 to `depth`, cut wherever the decoder has a new stage.
pub fn stretches(evaluation: &Evaluation, depth: usize) -> Vec<Range<usize>> {
    let mut starts: Vec<usize> =
        [1].into_iter().chain(evaluation.stages.iter().map(|stage| stage.depth)).chain([depth + 1]).collect();
    starts.dedup();
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// Adds a tally to each step of a stretch.
pub fn add_over<T: Tally + Copy>(steps: &mut Vec<T>, stretch: Range<usize>, tally: T) {
    bins(steps, stretch.end)[stretch].iter_mut().for_each(|step| step.merge(tally));
}

/// By step, the circuits' bounds and their variances from shot noise.
#[derive(Default, Serialize, Deserialize)]
pub struct Bounds(Vec<(Mean, Mean)>);

impl Tally for Bounds {
    fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
    }
}

impl Bounds {
    /// Adds one circuit's bound over a stretch. Without a score it is 1.
    pub fn add(&mut self, stretch: Range<usize>, score: Option<Score>) {
        let bound = score.map_or(Estimate { value: 1.0, error: 0.0 }, |score| score.bound());
        add_over(&mut self.0, stretch, (Mean::of(bound.value), Mean::of(bound.error * bound.error)));
    }

    pub fn circuits(&self) -> u64 {
        self.0.last().map_or(0, |(bounds, _)| bounds.count())
    }

    /// The mean bound of these very circuits, whose error is shot noise alone.
    pub fn of_circuits(&self, t: usize) -> Option<Estimate> {
        let (bounds, variances) = self.0.get(t)?;
        let error = (variances.estimate()?.value / self.circuits() as f64).sqrt();
        Some(Estimate { error, ..bounds.estimate()? })
    }

    /// The mean bound of their ensemble. Their spread holds the shot noise too, so the error is never less than that.
    pub fn of_ensemble(&self, t: usize) -> Option<Estimate> {
        let (bound, shot_noise) = (of_ensemble(&self.0.get(t)?.0, 1.0)?, self.of_circuits(t)?.error);
        Some(Estimate { error: bound.error.max(shot_noise), ..bound })
    }
}

/// An ensemble's mean of a value that spans `range`. A few circuits may agree by chance, so the error is never less
/// than one more could move it.
pub fn of_ensemble(values: &Mean, range: f64) -> Option<Estimate> {
    let mean = values.estimate()?;
    Some(Estimate { error: mean.error.max(range / 2.0 / (values.count() + 1) as f64), ..mean })
}
