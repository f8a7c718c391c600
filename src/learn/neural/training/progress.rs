//! The learning curve, as live news for whoever watches. Each event is whole, so a watcher may skip any.

use super::{Review, Standings, Trainer};
use crate::row;
use std::time::Duration;
use web_time::Instant;

const PUBLISH_EVERY: Duration = Duration::from_millis(100);

/// A longer curve is thinned.
const MOST_POINTS: usize = 100;

pub(super) struct Progress<'a> {
    trainer: Trainer<'a>,
    label: &'a str,
    steps: usize,
    /// The mean over all members at each review.
    curve: Vec<Review>,
    published: Instant,
}

impl<'a> Progress<'a> {
    pub fn new(trainer: Trainer<'a>, label: &'a str, steps: usize) -> Self {
        Self { trainer, label, steps, curve: Vec::new(), published: Instant::now() }
    }

    pub fn record(&mut self, step: usize, Standings { latest, .. }: &Standings) {
        let mean = |of: fn(&Review) -> f32| latest.iter().map(of).sum::<f32>() / latest.len() as f32;
        self.curve.push(Review { step, loss: mean(|one| one.loss), accuracy: mean(|one| one.accuracy) });
    }

    pub fn publish_if_due(&mut self, step: usize, standings: &Standings) {
        if self.published.elapsed() >= PUBLISH_EVERY {
            self.publish(step, standings);
        }
    }

    pub fn publish(&mut self, step: usize, standings: &Standings) {
        let Some(last) = self.curve.last() else { return };
        let shown = self.curve.iter().rev().step_by(self.curve.len().div_ceil(MOST_POINTS)).rev();
        let curve: Vec<_> = shown.map(|point| [point.step as f32, point.loss, point.accuracy]).collect();
        self.trainer.pace.publish(&row! {
            "kind" => "training",
            "label" => self.label,
            "device" => self.trainer.processor.name(),
            "step" => step,
            "steps" => self.steps,
            "networks" => standings.latest.len(),
            "training" => standings.members.len(),
            "loss" => last.loss,
            "accuracy" => last.accuracy,
            "curve" => curve,
        });
        self.published = Instant::now();
    }
}
