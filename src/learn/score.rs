//! Scores a decoder on shots that played no part in training, stopping or choosing it.

use super::{Stage, bound::cross_entropy};
use crate::{
    report::Estimate,
    shots::{Axis, Shots, bloch_entropy},
};

/// A Clifford circuit counts as learned from this held-out accuracy on: the paper's 1 − ε.
pub const LEARNED_ACCURACY: f64 = 0.98;

/// The stage to use at `depth`: of those valid by then, the best on validation shots, and the latest of equals.
pub fn best_stage(stages: &[Stage], depth: usize) -> Option<&Stage> {
    let valid = stages.iter().rev().filter(|stage| stage.depth <= depth);
    valid.min_by(|left, right| left.calibration.loss.total_cmp(&right.calibration.loss))
}

/// A stage beside the held-out shots whose records were its task's queries.
#[derive(Clone, Copy)]
pub struct Score<'a> {
    pub stage: &'a Stage,
    pub held_out: &'a [Shots],
}

impl Score<'_> {
    /// The accuracy on each set of held-out shots.
    pub fn accuracies(&self) -> impl Iterator<Item = (Axis, Estimate)> {
        let sets = self.stage.predictions.iter().zip(self.held_out);
        sets.map(|(prediction, shots)| {
            (shots.axis, Estimate::share(prediction.correct(shots) as u64, shots.count() as u64))
        })
    }

    pub fn is_learned(&self) -> bool {
        self.accuracies().any(|(_, accuracy)| accuracy.value >= LEARNED_ACCURACY)
    }

    /// An upper bound on the circuit's S_Q.
    pub fn bound(&self) -> Estimate {
        cross_entropy(&self.stage.calibration, &self.stage.predictions, self.held_out)
    }

    /// Visits the held-out shots by kind: the size of the predicted expectation value before and after
    /// calibration, whether its sign was the outcome, and how many shots were so.
    pub fn for_each_claim(&self, mut visit: impl FnMut([f64; 2], bool, u64)) {
        for (prediction, set) in self.stage.predictions.iter().zip(self.held_out) {
            prediction.for_each_kind(set, |vector, count| {
                let claims =
                    [vector, self.stage.calibration.apply(vector)].map(|vector| vector[set.axis as usize]);
                if claims[0] != 0.0 {
                    visit(claims.map(f64::abs), claims[0] > 0.0, count as u64);
                }
            });
        }
    }

    /// The paper's estimate (Fig. 5): the mean entropy of the predicted states. Overconfidence lowers it.
    pub fn plug_in_entropy(&self) -> f64 {
        let (mut sum, mut shots) = (0.0, 0.0);
        for (prediction, set) in self.stage.predictions.iter().zip(self.held_out) {
            prediction.for_each_kind(set, |vector, count| sum += count * bloch_entropy(vector));
            shots += set.count() as f64;
        }
        sum / shots
    }
}
