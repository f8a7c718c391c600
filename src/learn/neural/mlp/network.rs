//! The `mlp` in burn.

use super::{BATCH, Mlp, WIDTH};
use crate::{
    circuit::{Generator, Place},
    learn::{
        Task,
        neural::{
            decoding::Design,
            first_tenth,
            fitting::{Dropout, Network, random_layer},
            training::{Recipe, dense},
        },
        validation_shots,
    },
};
use burn::tensor::{Tensor, activation::relu};
use ndarray::Array2;
use std::{ops::Range, rc::Rc};

const ENOUGH_VALIDATION_SHOTS: usize = 100;

impl Design for Mlp {
    fn name(&self) -> &'static str {
        "mlp"
    }

    fn is_joint(&self) -> bool {
        *self == Self::Joint
    }

    fn goes_on(&self) -> bool {
        true
    }

    fn validation(&self, shots: usize) -> Range<usize> {
        let fifth = validation_shots(shots);
        match self {
            // A tenth of a few hundred shots is too few to tell skill from luck.
            Self::Joint => 0..first_tenth(shots).end.max(fifth.min(ENOUGH_VALIDATION_SHOTS)),
            // Those of `parity` and `linear`, so that `auto` can compare their losses.
            Self::PerAxis => shots - fifth..shots,
        }
    }

    /// The same at every depth and for the whole batch: inputs that a circuit lacks stay at zero.
    fn network(&self, batch: &[Task], _task: &Task, _depth: usize) -> Rc<dyn Network> {
        let bits = |task: &Task| {
            let deepest = task.depths.last().copied().unwrap_or(0);
            task.places().iter().filter(|&&place| task.first_depth(place) <= deepest).count()
        };
        let inputs = batch.iter().map(bits).max().unwrap_or(0).max(1);
        Rc::new(Perceptron::of_decoder(inputs))
    }

    fn input_row(&self, _task: &Task, _depth: usize, rank: usize, _place: Place) -> usize {
        rank
    }

    fn recipe(&self, task: &Task, epoch: usize) -> Recipe {
        let usual = epoch.clamp(10, 200);
        // A few hundred shots are overfitted within ten steps, and the untrained network would win every review.
        let counts = task.training.iter().map(|shots| shots.count());
        let shots = if self.is_joint() { counts.sum() } else { counts.min().unwrap_or(0) };
        let review_every = usual.min(shots.div_ceil(BATCH).max(2));
        Recipe {
            steps: (100 * epoch).max(600),
            rate: |_| 0.02,
            weight_decay: 0.5,
            averaging: usual,
            review_every,
            patience: 4 * usual / review_every,
            least_gain: 0.0003,
            goal: 0.002,
        }
    }
}

/// Dense ReLU layers, whose output is squeezed into the Bloch ball.
pub struct Perceptron {
    /// From the inputs to the outputs.
    pub widths: Vec<usize>,
}

impl Perceptron {
    pub fn of_decoder(inputs: usize) -> Self {
        Self { widths: vec![inputs, WIDTH, WIDTH, 3] }
    }
}

impl Network for Perceptron {
    fn inputs(&self) -> usize {
        self.widths[0]
    }

    fn outputs(&self) -> usize {
        self.widths[self.widths.len() - 1]
    }

    fn batch(&self) -> usize {
        BATCH
    }

    fn multiplications(&self) -> f64 {
        self.widths.windows(2).map(|pair| pair[0] as f64 * pair[1] as f64).sum()
    }

    fn bytes(&self) -> f64 {
        24.0 * (self.multiplications() + (BATCH * self.widths.iter().sum::<usize>()) as f64)
    }

    fn signature(&self) -> Vec<usize> {
        self.widths.clone()
    }

    fn start(&self, rng: &mut Generator) -> Vec<Array2<f32>> {
        let layer = |(index, pair): (usize, &[usize])| {
            let bound = if index == 0 { 0.1 } else { (3.0 / pair[0] as f32).sqrt() };
            random_layer([pair[1], pair[0]], bound, rng)
        };
        self.widths.windows(2).enumerate().flat_map(layer).collect()
    }

    fn forward(&self, weights: &[Tensor<3>], input: Tensor<3>, _dropout: &mut Dropout) -> Tensor<3> {
        let (hidden, last) = weights.split_at(weights.len() - 2);
        let trunk = hidden.chunks(2).fold(input, |values, layer| relu(dense(layer, values)));
        let vector = dense(last, trunk);
        let scale = ((vector.clone() * vector.clone()).sum_dim(1) + 1.0).sqrt();
        vector / scale
    }
}
