//! The `cnn` and `mlp` decoders, in burn, and the one training loop. Planning needs no burn.

mod cnn;
mod mlp;

#[cfg(feature = "neural")]
pub mod benchmark;
#[cfg(feature = "neural")]
mod decoding;
#[cfg(feature = "neural")]
mod examples;
#[cfg(feature = "neural")]
mod fitting;
#[cfg(all(test, feature = "neural"))]
mod tests;
#[cfg(feature = "neural")]
pub mod training;

pub use cnn::Cnn;
pub use mlp::Mlp;

use super::TaskSize;

/// Validation takes one shot in so many.
const VALIDATION_SHARE: usize = 10;

/// Which of so many shots are for validation, in the paper's way.
#[cfg(feature = "neural")]
fn first_tenth(shots: usize) -> std::ops::Range<usize> {
    0..shots / VALIDATION_SHARE
}

/// A Clifford circuit's key is the same at every later depth, so a network that makes no mistake in this many
/// validation shots is not trained again.
const CONVINCING_SHOTS: usize = 24;

fn can_end_early(size: TaskSize) -> bool {
    size.depths > 1 && size.shots >= (VALIDATION_SHARE * CONVINCING_SHOTS) as f64
}

/// As many tasks as fit in 200 MB, and hold so many shots over all their axes and depths.
fn batch(size: TaskSize, bytes: f64, most_shots: f64) -> usize {
    (most_shots / (size.shots * (size.axes * size.depths) as f64)).min(2e8 / bytes).max(1.0) as usize
}

/// What a task's shots hold in memory while they are sorted into distinct records.
fn example_bytes(size: TaskSize) -> f64 {
    size.axes as f64 * size.shots * (100.0 + size.bits / 8.0)
}

/// About how many different records there are among so many shots.
fn distinct_records(bits: f64, shots: f64) -> f64 {
    // The number of bits varies between circuits, which makes the mean of 2^bits larger.
    shots.min(libm::exp2(1.1 * bits))
}

/// The sum over a task's depths of the seconds of training, given the share of the deepest window reached.
fn over_depths(size: TaskSize, cost: impl Fn(f64) -> f64) -> f64 {
    let samples = size.depths.clamp(1, 16);
    let sum: f64 = (1..=samples).map(|sample| cost(sample as f64 / samples as f64)).sum();
    // A depth that brings no new measurement trains nothing, but even an empty record is trained on once.
    let stages = (-libm::expm1(-size.bits / size.depths as f64) * size.depths as f64).max(1.0);
    let sorting = 1e-7 * size.axes as f64 * size.shots;
    (sum / samples as f64 + sorting) * stages
}

#[cfg(not(feature = "neural"))]
mod decoding {
    use crate::{
        error::{Error, Result},
        learn::{Decoded, Decoder, DeviceChoice, Task},
        pace::Pace,
    };

    pub async fn decode(_: &dyn Decoder, _: DeviceChoice, _: &[Task], _: &Pace<'_>) -> Result<Decoded> {
        let message = "decoder cannot be a network: this entlab was built without them.";
        Err(Error::in_setting("decoder", message))
    }
}
