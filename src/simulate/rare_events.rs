//! Where errors strike.

use crate::circuit::Generator;
use rand::RngExt;

/// Independent trials with a small chance each. It draws the gaps between events, not every trial.
pub struct RareEvents {
    /// −1 / ln(1 − chance).
    scale: f64,
    /// Trials left before the next event.
    gap: u64,
}

impl RareEvents {
    pub fn new(chance: f64, rng: &mut Generator) -> Self {
        let mut events = Self { scale: -1.0 / libm::log1p(-chance), gap: u64::MAX };
        if chance > 0.0 {
            events.gap = events.draw_gap(rng);
        }
        events
    }

    fn draw_gap(&self, rng: &mut Generator) -> u64 {
        (rng.sample::<f64, _>(rand_distr::Exp1) * self.scale) as u64
    }

    /// Runs the next `trials` trials, and visits those that are events.
    #[inline]
    pub fn among(
        &mut self,
        trials: usize,
        rng: &mut Generator,
        mut visit: impl FnMut(usize, &mut Generator),
    ) {
        while self.gap < trials as u64 {
            visit(self.gap as usize, rng);
            self.gap = (self.gap + 1).saturating_add(self.draw_gap(rng));
        }
        self.gap -= trials as u64;
    }
}
