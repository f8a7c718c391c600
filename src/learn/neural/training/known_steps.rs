//! A few steps of a small, fixed training, which a GPU must repeat as the CPU does before it is trusted. A faulty
//! driver or shader can give wrong numbers and no error.

use super::{Objective, Processor, Recipe, Trainer, dense, gather, read, uniform};
use crate::{circuit::Seed, error::Result, pace::Pace};
use burn::tensor::{
    Tensor,
    activation::{relu, sigmoid},
};

const MEMBERS: usize = 2;
const BATCH: usize = 36;
/// Of the first layer's seven outputs. Repeats make the gradient add up, as a convolution's does.
const GATHERED: [usize; 8] = [0, 2, 2, 6, 1, 5, 3, 2];

/// A step moves a weight by about 0.02, and rounding by about a millionth.
const TOLERANCE: f32 = 2e-4;
const RECIPE: Recipe = Recipe { weight_decay: 0.5, averaging: 2, ..Recipe::fixed(3, 3, |_| 0.02) };

/// Learns the sign of the first input, with the operations that the real networks are made of.
struct FirstSign {
    input: Tensor<3>,
    signs: Tensor<3>,
}

impl FirstSign {
    /// `[members, 1, batch]`: the chance given to the right sign.
    fn chances(&self, weights: &[Tensor<3>]) -> Tensor<3> {
        let hidden = relu(dense(weights, self.input.clone())).reshape([MEMBERS, 1, 7, BATCH]);
        let hidden = gather(hidden, &GATHERED).reshape([MEMBERS, GATHERED.len(), BATCH]);
        sigmoid(dense(&weights[2..], hidden) * self.signs.clone())
    }
}

impl Objective for FirstSign {
    fn loss(&mut self, weights: &[Tensor<3>], _: &[usize]) -> Tensor<1> {
        -self.chances(weights).log().sum()
    }

    fn validate(&self, weights: &[Tensor<3>], _: &[usize], _: usize) -> Tensor<2> {
        let chances = self.chances(weights);
        let scores = vec![-chances.clone().log(), chances.greater_elem(0.5).float()];
        Tensor::cat(scores, 1).mean_dim(2).reshape([MEMBERS, 2])
    }
}

/// Each member's last loss and accuracy, and then all the weights.
async fn outcome(processor: &Processor) -> Result<Vec<f32>> {
    let mut generator = Seed(0).generator();
    let mut random = |[rows, columns]: [usize; 2]| {
        processor.tensor(uniform(MEMBERS * rows * columns, 1.0, &mut generator), [MEMBERS, rows, columns])
    };
    let input = random([5, BATCH]);
    let signs = input.clone().narrow(1, 0, 1).greater_elem(0.0).float() * 2.0 - 1.0;
    let start = [[7, 5], [7, 1], [1, GATHERED.len()], [1, 1]].map(random).into();
    let trainer = Trainer { processor, pace: &Pace::unattended() };
    let trained = trainer.train("known steps", &mut FirstSign { input, signs }, start, &RECIPE).await?;
    let weights = trained.weights.into_iter().map(|tensor| tensor.reshape([-1])).collect();
    let scores = trained.reviews.iter().flat_map(|review| [review.loss, review.accuracy]);
    Ok(scores.chain(read(Tensor::<1>::cat(weights, 0)).await?).collect())
}

pub(super) async fn agree_with_cpu(gpu: &Processor) -> bool {
    let (Ok(found), Ok(known)) = (outcome(gpu).await, outcome(&Processor::cpu()).await) else { return false };
    found.iter().zip(known).all(|(found, known)| (found - known).abs() <= TOLERANCE)
}
