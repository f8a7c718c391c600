//! Whether shots confirm a key.

use super::Posterior;
use crate::shots::Shots;

/// The chance of three standard deviations or more, on one side.
const SIGNIFICANCE: f64 = 0.00135;

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Confirmation {
    pub shots: u64,
    /// The labels that were predicted.
    pub correct: u64,
    /// The chance of predicting as many if the labels were shuffled: Fisher's exact test. Unlike a comparison with
    /// fair coins, it is not fooled by a qubit that is stuck or biased.
    pub p_value: f64,
}

impl Confirmation {
    /// The posterior owes nothing to the shots, so all of them can test it.
    pub fn of(posterior: &Posterior, shots: &Shots) -> Self {
        let mut counts = [[0; 2]; 2];
        for (shot, expectation) in posterior.expectations(&shots.records).into_iter().enumerate() {
            counts[usize::from(expectation < 0.0)][usize::from(shots.label(shot))] += 1;
        }
        Self { shots: shots.count() as u64, correct: counts[0][0] + counts[1][1], p_value: fisher(counts) }
    }

    pub fn is_confirmed(&self) -> bool {
        self.p_value <= SIGNIFICANCE
    }
}

/// The chance of a diagonal at least as heavy, among tables with the same sums of rows and columns.
pub(super) fn fisher(counts: [[u64; 2]; 2]) -> f64 {
    let [[a, b], [c, d]] = counts.map(|row| row.map(|count| count as f64));
    let ln_factorials = |counts: &[f64]| counts.iter().map(|count| libm::lgamma(count + 1.0)).sum::<f64>();
    let mut ln_chance =
        ln_factorials(&[a + b, c + d, a + c, b + d]) - ln_factorials(&[a + b + c + d, a, b, c, d]);
    let mut total = libm::exp(ln_chance);
    for moved in (0..counts[0][1].min(counts[1][0])).map(|moved| moved as f64) {
        ln_chance += libm::log((b - moved) * (c - moved) / ((a + moved + 1.0) * (d + moved + 1.0)));
        total += libm::exp(ln_chance);
    }
    total.min(1.0)
}
