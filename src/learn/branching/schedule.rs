//! How long a network trains.

use super::{Design, KernelSource};
use crate::two_qubit::Family;

pub(super) const VALIDATION_STATES: usize = 1024;

/// The shots per expectation value that a network goes on to learn for. With more, the noise is too faint to
/// learn from.
pub(super) const TRAINED_SHOTS: [u64; 3] = [10, 100, 1_000];

#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// Networks that train briefly side by side. The best goes on.
    pub starts: usize,
    pub trial_steps: usize,
    pub steps: usize,
    /// States in each step.
    pub batch: usize,
    /// By the end, each training state is the one of so many fresh ones that the network is least sure of.
    pub rivals: usize,
    /// Further steps for each count of shots that it learns for.
    pub shot_steps: usize,
}

impl Schedule {
    pub fn new(design: &Design, full: bool) -> Self {
        let (starts, trial_steps, steps, rivals) = match (design.family, full) {
            (Family::Werner, false) => (4, 100, 600, 8),
            (Family::Werner, true) => (8, 200, 3_000, 24),
            // Most starts settle on an observable that depends on θ in `g1`, or on φ in `g2`.
            (Family::G1, false) => (32, 100, 600, 8),
            (Family::G1, true) => (48, 200, 3_000, 24),
            (Family::G2, false) => (20, 300, 1_200, 8),
            (Family::G2, true) => (32, 400, 5_000, 16),
            (Family::General, false) => (1, 0, 4_000, 5),
            (Family::General, true) => (1, 0, 10_000, 7),
        };
        let starts = if design.source == KernelSource::Learned { starts } else { 1 };
        let shot_steps = if design.family == Family::General { 500 } else { 300 } * if full { 3 } else { 1 };
        Self { starts, trial_steps, steps, batch: 256, rivals, shot_steps }
    }

    /// At most what training holds: each start's weights with their moments, and its layers at a review.
    pub fn bytes(&self, design: &Design) -> f64 {
        let layers = VALIDATION_STATES * (16 + design.widths().iter().sum::<usize>());
        (self.starts * (64 * design.multiplications() + 32 * layers)) as f64
    }

    /// About how long it takes on the CPU of a browser.
    pub fn seconds(&self, design: &Design) -> f64 {
        let training = 0.15e-6 + 0.22e-9 * design.multiplications() as f64;
        let trial = if self.starts > 1 { self.starts * self.trial_steps } else { 0 };
        let per_state = training + (1 + self.rivals) as f64 / 2.0 * design.seconds_per_verdict();
        let for_shots =
            (TRAINED_SHOTS.len() * self.shot_steps) as f64 * (2.0 * training + design.seconds_per_verdict());
        self.batch as f64 * (self.steps as f64 * per_state + trial as f64 * training + for_shots)
    }
}

impl Design {
    /// To draw a state and judge it, in a browser.
    pub fn seconds_per_verdict(&self) -> f64 {
        let drawing = if self.family == Family::General { 0.4e-6 } else { 0.12e-6 };
        drawing + 0.05e-9 * self.multiplications() as f64
    }
}
