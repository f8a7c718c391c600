//! The `cnn` decoder: the network of the paper's Methods, one for each axis and depth.

#[cfg(feature = "neural")]
mod network;

use super::{can_end_early, distinct_records, example_bytes, over_depths};
use crate::{
    error::Result,
    learn::{Decoded, Decoder, DeviceChoice, Task, TaskCost, TaskSize},
    pace::{Pace, Pending},
};

const KERNELS: [usize; 2] = [4, 3];
const BATCH: usize = 100;

/// Training holds six copies of each weight, so the dense layer then takes 400 MB.
const MOST_DENSE_WEIGHTS: usize = 1 << 24;
const LEAST_HIDDEN: usize = 16;

pub struct Cnn;

/// Two convolutions, 2×2 max pooling, a dense layer and one output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Convolutional {
    /// Rows and columns.
    pub image: [usize; 2],
    pub filters: usize,
    /// Whether zeros around the image keep its size through the convolutions.
    pub padded: bool,
    pub hidden: usize,
}

/// The paper's N_n.
fn papers_width(shots: usize) -> usize {
    512 * (1 + 2 * (shots / 2_000))
}

impl Convolutional {
    /// The paper's network, unless its dense layer would not fit in memory.
    pub fn of_paper(image: [usize; 2], shots: usize) -> Self {
        let shape = Self { image, filters: (image[1] / 2).max(1), padded: true, hidden: papers_width(shots) };
        let widest = (MOST_DENSE_WEIGHTS as f64 / shape.features()) as usize;
        Self { hidden: shape.hidden.min(widest.max(LEAST_HIDDEN)), ..shape }
    }

    /// The image's size after so many convolutions.
    fn convolved(&self, layers: usize) -> [usize; 2] {
        let lost = if self.padded { 0 } else { KERNELS[..layers].iter().map(|kernel| kernel - 1).sum() };
        self.image.map(|side| side - lost)
    }

    /// A single row or column is not pooled.
    fn pooled(&self) -> [usize; 2] {
        let size = self.convolved(2);
        if size.contains(&1) { size } else { size.map(|side| side / 2) }
    }

    /// The dense layer's inputs. Sizes are real numbers here, since planning must not overflow on any setting.
    fn features(&self) -> f64 {
        self.filters as f64 * area(self.pooled())
    }

    fn dense_weights(&self) -> f64 {
        (self.features() + 2.0) * self.hidden as f64
    }

    fn convolution_multiplications(&self) -> f64 {
        let filters = self.filters as f64;
        filters * (16.0 * area(self.convolved(1)) + 9.0 * filters * area(self.convolved(2)))
    }

    /// While it trains.
    fn bytes(&self) -> f64 {
        let per_shot = 24.0 * self.filters as f64 * area(self.image) + 8.0 * self.hidden as f64;
        4.0 * (6.0 * self.dense_weights() + BATCH as f64 * per_shot)
    }
}

fn area([rows, columns]: [usize; 2]) -> f64 {
    rows as f64 * columns as f64
}

impl Decoder for Cnn {
    fn name(&self) -> &'static str {
        "cnn"
    }

    fn decode<'a>(
        &'a self,
        tasks: &'a [Task],
        device: DeviceChoice,
        pace: &'a Pace,
    ) -> Pending<'a, Result<Decoded>> {
        Box::pin(super::decoding::decode(self, device, tasks, pace))
    }

    fn auto_shots(&self, _bits: usize, noiseless_clifford: bool) -> usize {
        if noiseless_clifford { 1_000 } else { 5_000 }
    }

    fn cost(&self, size: TaskSize) -> TaskCost {
        let shape = |share: f64| {
            let rows = libm::ceil(size.image[0] as f64 * share) as usize;
            Convolutional::of_paper([rows.max(1), size.image[1]], size.shots as usize)
        };
        let seconds = over_depths(size, |share| {
            let (shape, records) = (shape(share), distinct_records(size.bits * share, size.shots));
            let multiplications = shape.dense_weights() + 2.0 * shape.convolution_multiplications();
            let step =
                5.5e-4 + 1e-9 * shape.dense_weights() + 5.5e-11 * multiplications * records.min(BATCH as f64);
            let patience = if size.noiseless_clifford { 60.0 } else { 30.0 };
            size.axes as f64 * step * patience * (1.0 + records / BATCH as f64)
        });
        TaskCost {
            seconds,
            bytes: shape(1.0).bytes() + example_bytes(size),
            ends_when_learned: can_end_early(size),
        }
    }

    fn batch(&self, size: TaskSize) -> usize {
        super::batch(size, self.cost(size).bytes, 1.5e5).min(4)
    }

    fn is_neural(&self) -> bool {
        true
    }
}
