//! The one training loop. It trains an ensemble: every weight tensor is `[members, rows, columns]`, so that a
//! step takes the same number of dispatches for one network as for a thousand.

mod adam;
mod ensemble;
mod processor;

pub use ensemble::{Weights, dense, join, pick, uniform};
pub use processor::{Processor, read};

use crate::{
    error::Result,
    pace::{Pace, Pending},
    row,
};
use adam::Adam;
use burn::tensor::Tensor;
use std::time::Duration;
use web_time::Instant;

const PUBLISH_EVERY: Duration = Duration::from_millis(100);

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
        let (mut step, mut published) = (0, None::<Instant>);
        loop {
            let reviews = self.review(objective, adam.averaged(), &standings.members, step).await?;
            objective.reviewed(adam.averaged(), &reviews).await?;
            if let Some(staying) = standings.update(adam.averaged(), &reviews, recipe, step == recipe.steps) {
                adam.keep(&staying);
            }
            let finished = standings.members.is_empty();
            if finished || published.is_none_or(|time| time.elapsed() >= PUBLISH_EVERY) {
                self.publish(label, &standings, step, recipe.steps);
                published = Some(Instant::now());
            }
            if finished {
                return Ok(standings.into_trained());
            }
            for _ in 0..recipe.review_every.min(recipe.steps - step) {
                let rate = (recipe.rate)(step as f32 / recipe.steps as f32);
                adam.step(rate, &mut |weights| objective.loss(weights, &standings.members));
                step += 1;
                self.pace.breathe().await?;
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
            self.pace.breathe().await?;
            sums = sums + objective.validate(weights, members, part);
        }
        let sums = read(sums).await?;
        Ok(sums.chunks(2).map(|sum| Review { step, loss: sum[0], accuracy: sum[1] }).collect())
    }

    fn publish(&self, label: &str, standings: &Standings, step: usize, steps: usize) {
        let networks = standings.latest.len();
        let mean = |of: fn(&Review) -> f32| standings.latest.iter().map(of).sum::<f32>() / networks as f32;
        self.pace.publish(&row! {
            "kind" => "training",
            "label" => label,
            "device" => self.processor.name(),
            "step" => step,
            "steps" => steps,
            "networks" => networks,
            "training" => standings.members.len(),
            "loss" => mean(|review| review.loss),
            "accuracy" => mean(|review| review.accuracy),
        });
    }
}

/// Early stopping. A member that stops leaves the model, and costs nothing more.
struct Standings {
    members: Vec<usize>,
    /// The best weights so far of `members`.
    best_weights: Weights,
    stopped: Vec<(Vec<usize>, Weights)>,
    best: Vec<Review>,
    latest: Vec<Review>,
    /// The loss to beat by `least_gain`, and the reviews since it was set.
    marks: Vec<(f32, usize)>,
}

impl Standings {
    fn new(start: Weights) -> Self {
        let count = start[0].dims()[0];
        let unseen = vec![Review { step: 0, loss: f32::INFINITY, accuracy: 0.0 }; count];
        Self {
            members: (0..count).collect(),
            best_weights: start,
            stopped: Vec::new(),
            best: unseen.clone(),
            latest: unseen,
            marks: vec![(f32::INFINITY, 0); count],
        }
    }

    /// If any member stops, gives the places in the model of those that stay.
    fn update(
        &mut self,
        weights: &[Tensor<3>],
        reviews: &[Review],
        recipe: &Recipe,
        is_last: bool,
    ) -> Option<Vec<usize>> {
        let (mut improved, mut staying, mut leaving) = (Vec::new(), Vec::new(), Vec::new());
        for (place, (&member, &review)) in self.members.iter().zip(reviews).enumerate() {
            improved.push(review.loss <= self.best[member].loss);
            if improved[place] {
                self.best[member] = review;
            }
            let mark = &mut self.marks[member];
            *mark = if review.loss < mark.0 - recipe.least_gain {
                (review.loss, 0)
            } else {
                (mark.0, mark.1 + 1)
            };
            let stops = is_last || mark.1 >= recipe.patience || review.loss <= recipe.goal;
            self.latest[member] = if stops { self.best[member] } else { review };
            if stops { leaving.push(place) } else { staying.push(place) }
        }
        ensemble::replace(&mut self.best_weights, weights, &improved);
        if leaving.is_empty() {
            return None;
        }
        let named = |places: &[usize]| places.iter().map(|&place| self.members[place]).collect::<Vec<_>>();
        self.stopped.push((named(&leaving), pick(&self.best_weights, &leaving)));
        self.members = named(&staying);
        self.best_weights = pick(&self.best_weights, &staying);
        Some(staying)
    }

    fn into_trained(self) -> Trained {
        let (members, groups): (Vec<_>, Vec<_>) = self.stopped.into_iter().unzip();
        let mut places = vec![0; self.best.len()];
        members.concat().into_iter().enumerate().for_each(|(place, member)| places[member] = place);
        Trained { weights: pick(&ensemble::join(&groups), &places), reviews: self.best }
    }
}
