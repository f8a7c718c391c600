//! Decoders, which learn the reference's state from shots alone (Eq. 1), and their scores.

mod auto;
mod bound;
pub mod branching;
mod calibration;
mod linear;
pub mod neural;
mod parity;
mod prediction;
mod score;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use auto::Auto;
pub use calibration::Calibration;
pub use linear::Linear;
pub use parity::Parity;
pub use prediction::Prediction;
pub use score::{LEARNED_ACCURACY, Score, best_stage};

use crate::{
    circuit::{Chain, Place, Seed},
    error::Result,
    pace::{Pace, Pending},
    shots::{Key, Records, Shots, Window},
};

/// Decoders that `auto` compares keep the last shot in so many for validation.
const VALIDATION_SHARE: usize = 5;

/// More would not change a calibration or a choice.
const MOST_VALIDATION_SHOTS: usize = 20_000;

fn validation_shots(shots: usize) -> usize {
    (shots / VALIDATION_SHARE).min(MOST_VALIDATION_SHOTS)
}

/// Everything that a decoder is told about one circuit. It holds no gate, no state and no held-out label.
#[derive(Clone, Debug)]
pub struct Task {
    /// One set for each axis given, in random order of shots. Validation shots come out of these.
    pub training: Vec<Shots>,
    /// Records to predict, with the same places as the training shots.
    pub queries: Vec<Records>,
    /// The depths to decode at, ascending. At each, only the window of that depth may be read.
    pub depths: Vec<usize>,
    pub window: Window,
    pub chain: Chain,
    /// Whether a label is known to be either an exact parity of the record or a fair coin, on one axis at most.
    pub noiseless_clifford: bool,
    pub seed: Seed,
}

impl Task {
    pub fn places(&self) -> &[Place] {
        self.training[0].records.places()
    }

    /// The least depth at which a place may be read.
    pub fn first_depth(&self, place: Place) -> usize {
        self.window.first_depth(place, &self.chain)
    }

    /// For each axis, at most so many shots to learn from, and the validation shots.
    fn set_aside_validation(&self, most: usize) -> (Vec<Shots>, Vec<Shots>) {
        let split = |shots: &Shots| {
            let first = shots.count() - validation_shots(shots.count());
            (shots.slice(0..first.min(most)), shots.slice(first..shots.count()))
        };
        self.training.iter().map(split).unzip()
    }

    /// The depths by which the window has grown by a tenth, and the last at which it grows. Training at these alone
    /// takes time in proportion to the record, where training at all would take its square.
    fn spaced_depths(&self) -> Vec<usize> {
        let mut arrivals: Vec<usize> = self.places().iter().map(|&place| self.first_depth(place)).collect();
        arrivals.sort_unstable();
        let bits_at = |depth: usize| arrivals.partition_point(|&first| first <= depth);
        let (all, mut needed) = (bits_at(self.depths[self.depths.len() - 1]), 0);
        let is_due = |&depth: &usize| {
            let bits = bits_at(depth);
            let is_due = bits >= needed;
            if is_due {
                needed = if bits == all { usize::MAX } else { (bits + 1 + bits / 10).min(all) };
            }
            is_due
        };
        self.depths.iter().copied().filter(is_due).collect()
    }
}

/// A decoder trained at one depth. It is valid at every later depth too, so a decoder may leave out the
/// depths at which it has nothing new to say.
#[derive(Clone, Debug)]
pub struct Stage {
    /// The name of the decoder that made it.
    pub decoder: &'static str,
    pub depth: usize,
    /// One for each of the task's queries, before calibration.
    pub predictions: Vec<Prediction>,
    pub calibration: Calibration,
    /// By axis, from a decoder that finds keys.
    pub keys: [Option<Key>; 3],
}

/// What a decoder learned of a batch of tasks.
#[derive(Clone, Debug, Default)]
pub struct Decoded {
    /// For each task, its stages by ascending depth.
    pub stages: Vec<Vec<Stage>>,
    /// Sentences for the report: the device used, or a cap that applied.
    pub notes: Vec<String>,
}

/// The size of one task, known before any shot is drawn.
#[derive(Clone, Copy, Debug)]
pub struct TaskSize {
    /// Measurements in the deepest window.
    pub bits: f64,
    /// The deepest window's rows and columns.
    pub image: [usize; 2],
    pub depths: usize,
    pub axes: usize,
    /// Training shots per axis.
    pub shots: f64,
    pub noiseless_clifford: bool,
}

impl TaskSize {
    /// The most that [`Task::spaced_depths`] can be.
    fn spaced_depths(&self) -> f64 {
        (self.depths as f64).min(self.bits + 1.0).min(12.0 + 10.5 * libm::log(1.0 + self.bits / 10.0))
    }
}

/// What one task takes, about, on one worker of the machine in docs/performance.md.
#[derive(Clone, Copy, Debug)]
pub struct TaskCost {
    pub seconds: f64,
    pub bytes: f64,
    /// Whether `seconds` shrinks when a Clifford circuit is learned before the last depth.
    pub ends_when_learned: bool,
}

pub trait Decoder: Send + Sync {
    /// As written in a link.
    fn name(&self) -> &'static str;

    /// Tasks come in batches so that networks can train as one model.
    fn decode<'a>(
        &'a self,
        tasks: &'a [Task],
        device: DeviceChoice,
        pace: &'a Pace,
    ) -> Pending<'a, Result<Decoded>>;

    /// What `shots=auto` gives per axis, for a window of so many bits.
    fn auto_shots(&self, bits: usize, noiseless_clifford: bool) -> usize;

    fn cost(&self, size: TaskSize) -> TaskCost;

    /// How many tasks of this size it likes to be given at once. That sets the units, so it may not depend on
    /// the seconds of [`Self::cost`].
    fn batch(&self, _size: TaskSize) -> usize {
        1
    }

    /// Whether running it needs the neural bundle. Planning never does.
    fn is_neural(&self) -> bool {
        false
    }

    /// Whether it finds every exact key, given the shots.
    fn finds_keys(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceChoice {
    Auto,
    Cpu,
    Gpu,
}

/// The decoders of simulated circuits: each one's name, and its label on the page.
pub const DECODERS: &[(&str, &str, &dyn Decoder)] =
    &[("parity", "Parity", &Parity), ("cnn", "CNN", &neural::Cnn), ("mlp", "MLP", &neural::Mlp::Joint)];
