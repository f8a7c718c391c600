//! Early stopping. A member that stops leaves the model, and costs nothing more.

use super::{Recipe, Review, Trained, Weights, ensemble, pick};
use burn::tensor::Tensor;

pub(super) struct Standings {
    /// Those still training.
    pub members: Vec<usize>,
    /// The best weights so far of `members`.
    best_weights: Weights,
    stopped: Vec<(Vec<usize>, Weights)>,
    best: Vec<Review>,
    pub latest: Vec<Review>,
    /// The loss to beat by `least_gain`, and the reviews since it was set.
    marks: Vec<(f32, usize)>,
}

impl Standings {
    pub fn new(start: Weights) -> Self {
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
    pub fn update(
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

    pub fn into_trained(self) -> Trained {
        let (members, groups): (Vec<_>, Vec<_>) = self.stopped.into_iter().unzip();
        let mut places = vec![0; self.best.len()];
        members.concat().into_iter().enumerate().for_each(|(place, member)| places[member] = place);
        Trained { weights: pick(&ensemble::join(&groups), &places), reviews: self.best }
    }
}
