//! Where errors strike.

use crate::circuit::Generator;
use rand::RngExt;

/// Independent trials with a small chance each. It draws the gaps between events, not every trial.
#[derive(Default)]
pub struct RareEvents {
    chance: f64,
    /// −1 / ln(1 − chance).
    scale: f64,
    /// Trials left before the next event.
    gap: u64,
}

impl RareEvents {
    fn draw_gap(&self, rng: &mut Generator) -> u64 {
        (rng.sample::<f64, _>(rand_distr::Exp1) * self.scale) as u64
    }

    /// Runs the next `trials` trials, and visits those that are events.
    #[inline]
    pub fn among(
        &mut self,
        trials: usize,
        chance: f64,
        rng: &mut Generator,
        mut visit: impl FnMut(usize, &mut Generator),
    ) {
        if chance <= 0.0 {
            return;
        }
        // Gaps have no memory, so a new chance may start afresh.
        if chance != self.chance {
            (self.chance, self.scale) = (chance, -1.0 / libm::log1p(-chance));
            self.gap = self.draw_gap(rng);
        }
        while self.gap < trials as u64 {
            visit(self.gap as usize, rng);
            self.gap = (self.gap + 1).saturating_add(self.draw_gap(rng));
        }
        self.gap -= trials as u64;
    }
}
