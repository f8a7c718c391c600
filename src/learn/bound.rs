//! The cross-entropy of predicted states on held-out shots: an upper bound on S_Q for any decoder
//! (Garratt and Altman, arXiv 2305.20092).

use super::{Calibration, Prediction};
use crate::{
    report::Estimate,
    shots::{Shots, bloch_length},
};

/// One shot's estimate of −tr ρ log₂ σ, for σ of Bloch length `length`. `aligned` is the outcome times σ's
/// component along the measured axis, which is one of `axes` equally likely ones.
fn shot_loss(length: f64, aligned: f64, axes: f64) -> f64 {
    if length == 0.0 {
        return 1.0;
    }
    let (up, down) = (libm::log2((1.0 + length) / 2.0), libm::log2((1.0 - length) / 2.0));
    -(up + down) / 2.0 - axes * aligned / length * (up - down) / 2.0
}

/// The bound from one set of shots per axis. The calibration must leave nothing along an axis with no shots.
pub fn cross_entropy(calibration: &Calibration, predictions: &[Prediction], sets: &[Shots]) -> Estimate {
    let axes = sets.len() as f64;
    let (mut value, mut variance) = (0.0, 0.0);
    for (prediction, shots) in predictions.iter().zip(sets) {
        let (mut sum, mut squares, mut worst_miss) = (0.0, 0.0, 0.0_f64);
        prediction.for_each_kind(shots, |vector, count| {
            let vector = calibration.apply(vector);
            let (length, aligned) = (bloch_length(vector), vector[shots.axis as usize]);
            let loss = shot_loss(length, aligned, axes);
            sum += count * loss;
            squares += count * loss * loss;
            worst_miss = worst_miss.max(aligned.abs());
        });
        let count = shots.count() as f64;
        // The error allows for one more miss of the worst kind, so that it stays honest when none was seen.
        let unseen = (shot_loss(worst_miss, -worst_miss, axes) - sum / count) / count;
        value += sum / count / axes;
        variance +=
            ((squares - sum * sum / count).max(0.0) / (count * count) + unseen * unseen) / (axes * axes);
    }
    Estimate { value, error: variance.sqrt() }
}
