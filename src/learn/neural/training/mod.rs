//! The one training loop. It trains an ensemble: every weight tensor is `[members, rows, columns]`, so that a
//! step takes the same number of dispatches for one network as for a thousand.

mod adam;
mod ensemble;
#[cfg(feature = "gpu")]
mod gpu;
#[cfg(feature = "gpu")]
mod known_steps;
mod processor;
mod progress;
mod standings;

pub use ensemble::{Weights, dense, gather, join, pick, uniform};
pub use processor::{Processor, read};

use crate::{
    error::Result,
    pace::{Pace, Pending},
};
use adam::Adam;
use burn::tensor::Tensor;
use progress::Progress;
use standings::Standings;

/// What an ensemble learns. `members` names those still training, by their first places in the ensemble,
/// and `weights` holds theirs alone.
pub trait Objective {
    /// The loss on the next batch, whose entries are summed. Each member's share must depend on its own
    /// weights only.
    fn loss(&mut self, weights: &[Tensor<3>], members: &[usize]) -> Tensor<1>;

    /// Validation comes in parts, so that none takes long or needs much memory.
    fn validation_parts(&self) -> usize {
        1
    }

    /// `[members, 2]`: this part's share of each member's validation loss in bits, and of its accuracy.
    fn validate(&self, weights: &[Tensor<3>], members: &[usize], part: usize) -> Tensor<2>;

    /// Called after every review, the last one too, with the weights that were reviewed.
    fn reviewed<'a>(
        &'a mut self,
        _weights: &'a [Tensor<3>],
        _reviews: &'a [Review],
    ) -> Pending<'a, Result<()>> {
        Box::pin(async { Ok(()) })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// The most steps that any member takes.
    pub steps: usize,
    /// The learning rate, from the share of `steps` already taken.
    pub rate: fn(f32) -> f32,
    /// Decoupled from the gradient, as in AdamW.
    pub weight_decay: f32,
    /// Over about how many steps weights are averaged; 1 for no averaging.
    pub averaging: usize,
    /// Steps between validations, which are all that is read back from the device.
    pub review_every: usize,
    /// A member stops after this many reviews in a row that gain less than `least_gain`.
    pub patience: usize,
    pub least_gain: f32,
    /// A member also stops at a validation loss this low.
    pub goal: f32,
}

impl Recipe {
    /// Plain Adam for all of `steps`, with no early stopping.
    pub const fn fixed(steps: usize, review_every: usize, rate: fn(f32) -> f32) -> Self {
        Self {
            steps,
            rate,
            weight_decay: 0.0,
            averaging: 1,
            review_every,
            patience: usize::MAX,
            least_gain: 0.0,
            goal: f32::NEG_INFINITY,
        }
    }
}

/// A factor for the learning rate: a brief warm-up, then half a cosine down to zero.
pub fn warm_cosine(progress: f32) -> f32 {
    (0.02 + progress * 50.0).min(1.0) * (1.0 + libm::cosf(std::f32::consts::PI * progress)) / 2.0
}

/// A member's best review.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Review {
    pub step: usize,
    pub loss: f32,
    pub accuracy: f32,
}

/// Each member as it was at its best review, in the order given.
pub struct Trained {
    pub weights: Weights,
    pub reviews: Vec<Review>,
}

/// Where training runs, and who watches it.
#[derive(Clone, Copy)]
pub struct Trainer<'a> {
    pub processor: &'a Processor,
    pub pace: &'a Pace<'a>,
}

impl Trainer<'_> {
    /// Trains from `start`, and publishes its progress under `label`. Fails on NaN, or if the GPU is lost.
    pub async fn train(
        &self,
        label: &str,
        objective: &mut dyn Objective,
        start: Weights,
        recipe: &Recipe,
    ) -> Result<Trained> {
        let mut standings = Standings::new(start.clone());
        let mut adam = Adam::new(start, recipe, self.processor);
        let (mut step, mut progress) = (0, Progress::new(*self, label, recipe.steps));
        loop {
            let reviews = self.review(objective, adam.averaged(), &standings.members, step).await?;
            objective.reviewed(adam.averaged(), &reviews).await?;
            if let Some(staying) = standings.update(adam.averaged(), &reviews, recipe, step == recipe.steps) {
                adam.keep(&staying);
            }
            progress.record(step, &standings);
            if standings.members.is_empty() {
                progress.publish(step, &standings);
                return Ok(standings.into_trained());
            }
            for _ in 0..recipe.review_every.min(recipe.steps - step) {
                let rate = (recipe.rate)(step as f32 / recipe.steps as f32);
                adam.step(rate, &mut |weights| objective.loss(weights, &standings.members));
                step += 1;
                progress.publish_if_due(step, &standings);
                self.pace.pause_if_due().await?;
            }
        }
    }

    async fn review(
        &self,
        objective: &dyn Objective,
        weights: &[Tensor<3>],
        members: &[usize],
        step: usize,
    ) -> Result<Vec<Review>> {
        let mut sums = objective.validate(weights, members, 0);
        for part in 1..objective.validation_parts() {
            self.pace.pause_if_due().await?;
            sums = sums + objective.validate(weights, members, part);
        }
        let sums = read(sums).await?;
        Ok(sums.chunks(2).map(|sum| Review { step, loss: sum[0], accuracy: sum[1] }).collect())
    }
}
