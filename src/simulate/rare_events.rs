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
    /// Runs the next `trials` trials, and visits those that are events.
    #[inline(always)]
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
            self.gap = draw_gap(self.scale, rng);
        }
        let (mut gap, scale) = (self.gap, self.scale);
        while gap < trials as u64 {
            visit(gap as usize, rng);
            gap = (gap + 1).saturating_add(draw_gap(scale, rng));
        }
        self.gap = gap - trials as u64;
    }
}

#[inline(always)]
fn draw_gap(scale: f64, rng: &mut Generator) -> u64 {
    (rng.sample::<f64, _>(rand_distr::Exp1) * scale) as u64
}
