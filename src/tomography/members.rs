//! Whether counts could come from a family of states, and from which side of its boundary.

use super::{Fit, allowance::chi_squared_quantile};
use crate::two_qubit::{DensityMatrix, Family};

/// No source is exactly of a family, however many pairs show it.
const LEAST_DRIFT: f64 = 0.01;

/// The first search tries so many values of each parameter.
const GRID: usize = 8;

pub struct Membership {
    /// Whether some member fits about as well as any state.
    pub fits: bool,
    /// The member that fits best.
    pub member: DensityMatrix,
    /// The χ² that the best member on the other side of the boundary loses against it.
    pub margin: f64,
}

/// The least `cost` of `size` numbers from 0 to 1, and where it is: a grid, and then a compass search.
fn minimise(size: usize, cost: &dyn Fn([f64; 3]) -> f64) -> (f64, [f64; 3]) {
    let lower = |best: (f64, [f64; 3]), place: [f64; 3]| {
        Some((cost(place), place)).filter(|next| next.0 < best.0).unwrap_or(best)
    };
    let node = |index: usize| {
        [1, GRID, GRID * GRID].map(|stride| ((index / stride % GRID) as f64 + 0.5) / GRID as f64)
    };
    let mut best = (0..GRID.pow(size as u32)).map(node).fold((f64::INFINITY, [0.5; 3]), lower);
    let mut step = 1.0 / GRID as f64;
    for _ in 0..300 {
        let (before, centre) = best;
        let neighbour = |index: usize| {
            let mut place = centre;
            place[index / 2] += [step, -step][index % 2];
            // The last is a phase.
            [place[0].clamp(0.0, 1.0), place[1].clamp(0.0, 1.0), place[2]]
        };
        best = (0..2 * size).map(neighbour).fold(best, lower);
        step *= if best.0 < before { 1.0 } else { 0.5 };
        if step < 1e-6 {
            break;
        }
    }
    best
}

impl Fit<'_> {
    /// Nothing for `general`, which has every state.
    pub fn membership(&self, family: Family) -> Option<Membership> {
        family.threshold(0.0)?;
        let (rows, drift) = (&self.counts.rows, self.drift.size.max(LEAST_DRIFT));
        let deviance = |state: &DensityMatrix| {
            let state = state.expectations();
            let terms = rows.iter().map(|row| (row, row.weight(drift), row.design.dot(&state).max(1e-15)));
            let brightness = terms.clone().map(|(row, weight, _)| weight * row.count).sum::<f64>()
                / terms.clone().map(|(_, weight, chance)| weight * chance).sum::<f64>();
            terms.map(|(row, weight, chance)| weight * row.deviance(brightness * chance)).sum::<f64>()
        };
        let ranges = family.parameters();
        // The first number runs from the boundary to `end`, which is p = 0 or 1.
        let member = |end: f64, place: [f64; 3]| {
            let [theta, phi] =
                [1, 2].map(|index| ranges.get(index).map_or(0.0, |range| range.max * place[index]));
            let boundary = family.threshold(theta).unwrap_or(0.0);
            let p = boundary + place[0] * (end - boundary);
            family.member([p, theta, phi]).unwrap_or_else(DensityMatrix::maximally_mixed)
        };
        let [separable, entangled] = [0.0, 1.0].map(|end| {
            let (least, place) = minimise(ranges.len(), &|place| deviance(&member(end, place)));
            (least, member(end, place))
        });
        let (least, member) = if entangled.0 < separable.0 { entangled } else { separable };
        let of_any_state = self.counts.likelihood(drift, 0.0).maximise(false).deviance;
        let fits = least - of_any_state < chi_squared_quantile(self.counts.rank() as f64, 3.09);
        Some(Membership { fits, member, margin: (entangled.0 - separable.0).abs() })
    }
}
