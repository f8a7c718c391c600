//! The `mlp` decoder: a small network on the measured bits alone. Each depth starts
//! from the network of the depth before.

#[cfg(feature = "neural")]
mod network;

#[cfg(feature = "neural")]
pub(super) use network::Perceptron;

use super::{can_end_early, distinct_records, example_bytes, over_depths};
use crate::{
    error::Result,
    learn::{Decoded, Decoder, DeviceChoice, Task, TaskCost, TaskSize},
    pace::{Pace, Pending},
};

const WIDTH: usize = 64;
const BATCH: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mlp {
    /// One network for all three axes.
    Joint,
    /// For a user's shots. A simulator that is given one seed for every axis repeats its records and labels across
    /// them, so a joint network would learn on one axis what is held out on another.
    PerAxis,
}

impl Decoder for Mlp {
    fn name(&self) -> &'static str {
        "mlp"
    }

    fn decode<'a>(
        &'a self,
        tasks: &'a [Task],
        device: DeviceChoice,
        pace: &'a Pace,
    ) -> Pending<'a, Result<Decoded>> {
        Box::pin(super::decoding::decode(self, device, tasks, pace))
    }

    fn auto_shots(&self, _bits: usize, _noiseless_clifford: bool) -> usize {
        5_000
    }

    fn cost(&self, size: TaskSize) -> TaskCost {
        let weights = WIDTH as f64 * (size.bits + WIDTH as f64);
        let networks = if *self == Self::Joint { 1.0 } else { size.axes as f64 };
        let seconds = over_depths(size, |share| {
            let records = distinct_records(size.bits * share, size.axes as f64 * size.shots / networks);
            let step = 9e-5 + networks * (2e-7 + 1.1e-10 * weights) * records.min(BATCH as f64);
            step * (40.0 + 4.5 * records / BATCH as f64)
        });
        TaskCost {
            seconds,
            bytes: networks * (24.0 * weights + 16.0 * size.bits * BATCH as f64) + example_bytes(size),
            ends_when_learned: can_end_early(size),
        }
    }

    fn batch(&self, size: TaskSize) -> usize {
        super::batch(size, self.cost(size).bytes, 6e6).min(10)
    }

    fn is_neural(&self) -> bool {
        true
    }
}
