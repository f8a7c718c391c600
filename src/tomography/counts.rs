//! Counts of any product settings, complete or not, and what they fix.

use super::{
    Setting,
    likelihood::{Likelihood, Row},
};
use crate::two_qubit::{DensityMatrix, Direction, Expectations, Ket, product_expectations};
use nalgebra::SMatrix;
use std::collections::BTreeMap;

/// Directions are told apart on a grid with so many steps to the unit: the first on which an analyser has at most
/// [`MOST_GAINS`] of them, or else the last, which has 26 places.
const GRIDS: [f64; 4] = [100.0, 4.0, 2.0, 1.0];
const MOST_GAINS: usize = 16;

/// One setting's result.
#[derive(Clone, Debug)]
pub struct Count {
    /// The product state projected on, of any length.
    pub ket: Ket,
    /// For how long it was counted, in any unit.
    pub exposure: f64,
    pub count: f64,
}

/// The same, by directions.
#[derive(Clone, Copy)]
pub(super) struct Tallied {
    pub setting: Setting,
    pub exposure: f64,
    pub count: f64,
}

pub struct Tomography {
    pub(super) tallies: Vec<Tallied>,
    pub(super) rows: Vec<Row>,
    gains: [usize; 2],
    /// How many bases there are, if the settings make up whole ones, and else 0.
    pub(super) bases: usize,
    /// Orthonormal, and spanning the operators that were measured.
    span: Vec<Expectations>,
}

fn on_grid(along: &Direction, steps: f64) -> [i32; 3] {
    along.map(|part| (part * steps).round() as i32).into()
}

/// Numbers the keys as they first appear, and says how many differ.
fn numbered<K: Ord>(keys: impl Iterator<Item = K>) -> (Vec<usize>, usize) {
    let mut known = BTreeMap::new();
    let number = |key| {
        let next = known.len();
        *known.entry(key).or_insert(next)
    };
    (keys.map(number).collect(), known.len())
}

/// If the settings make up whole bases, gives each the brightness that its four outcomes show, and says how many
/// there are. Their totals tell nothing of the state, and may differ for any reason.
fn equalise_bases(tallies: &mut [Tallied]) -> usize {
    let sides = |tally: &Tallied| {
        let ends = |along: Direction| (on_grid(&along, GRIDS[0]), on_grid(&-along, GRIDS[0]));
        tally.setting.0.map(ends).map(|(own, opposite)| (own.max(opposite), usize::from(own < opposite)))
    };
    let (bases, count) = numbered(tallies.iter().map(|tally| sides(tally).map(|(axis, _)| axis)));
    let mut sums = vec![[(0.0, 0.0); 4]; count];
    for (tally, &basis) in tallies.iter().zip(&bases) {
        let [(_, a), (_, b)] = sides(tally);
        let (counts, exposure) = &mut sums[basis][2 * a + b];
        (*counts, *exposure) = (*counts + tally.count, *exposure + tally.exposure);
    }
    if sums.iter().flatten().any(|&(_, exposure)| exposure == 0.0)
        || tallies.iter().all(|tally| tally.count == 0.0)
    {
        return 0;
    }
    for (tally, basis) in tallies.iter_mut().zip(bases) {
        tally.exposure *= sums[basis].iter().map(|(counts, exposure)| counts / exposure).sum::<f64>();
    }
    count
}

/// Settings that differ by no more than the rounding of typed kets count as one.
fn span(tallies: &[Tallied]) -> Vec<Expectations> {
    let counted = tallies.iter().filter(|tally| tally.exposure > 0.0);
    let projectors = counted.map(|tally| product_expectations(&tally.setting.0));
    let factors = projectors.map(|row| row * row.transpose()).sum::<SMatrix<f64, 16, 16>>().col_piv_qr();
    let rank = factors.r().diagonal().iter().filter(|pivot| pivot.abs() > 1e-6).count();
    factors.q().column_iter().take(rank).map(Expectations::from).collect()
}

impl Tomography {
    /// The error says why these counts cannot be tested.
    pub fn new(counts: &[Count]) -> Result<Self, String> {
        if counts.iter().all(|count| count.count <= 1.0) {
            return Err("no count is above 1. Give counts, not probabilities: the verdict depends on their shot noise".into());
        }
        let tallied = |&Count { ref ket, exposure, count }: &Count| {
            let values = DensityMatrix::pure(ket).expectations();
            let along = |stride: usize| Direction::from_fn(|axis, _| values[stride * (axis + 1)]);
            Tallied { setting: Setting([along(4), along(1)]), exposure, count }
        };
        Ok(Self::of(counts.iter().map(tallied).collect()))
    }

    /// Of settings that were each counted for the same time.
    pub fn from_settings(settings: &[Setting], mut count: impl FnMut(&Setting) -> f64) -> Self {
        Self::of(
            settings
                .iter()
                .map(|&setting| Tallied { setting, exposure: 1.0, count: count(&setting) })
                .collect(),
        )
    }

    pub(super) fn of(mut tallies: Vec<Tallied>) -> Self {
        let bases = equalise_bases(&mut tallies);
        let longest = tallies.iter().map(|tally| tally.exposure).fold(0.0, f64::max);
        tallies.iter_mut().for_each(|tally| tally.exposure /= longest);
        let [(of_a, on_a), (of_b, on_b)] = [0, 1].map(|qubit| {
            let on = |steps| numbered(tallies.iter().map(|tally| on_grid(&tally.setting.0[qubit], steps)));
            GRIDS.into_iter().map(on).find(|(_, count)| *count <= MOST_GAINS).unwrap_or_else(|| on(GRIDS[3]))
        });
        let row = |(index, tally): (usize, &Tallied)| Row {
            design: product_expectations(&tally.setting.0) * (tally.exposure / 4.0),
            count: tally.count,
            gains: [of_a[index], on_a + of_b[index]],
        };
        let rows = tallies.iter().enumerate().map(row).collect();
        Self { rows, gains: [on_a, on_b], bases, span: span(&tallies), tallies }
    }

    pub fn settings(&self) -> impl ExactSizeIterator<Item = Setting> {
        self.tallies.iter().map(|tally| tally.setting)
    }

    /// How many of the 16 numbers of a state and its brightness the settings fix.
    pub fn rank(&self) -> usize {
        self.span.len()
    }

    pub fn is_complete(&self) -> bool {
        self.rank() == 16
    }

    /// Whether the settings measure this operator, but for the share `tolerance` of its Pauli coefficients' length.
    pub fn fixes(&self, operator: &Expectations, tolerance: f64) -> bool {
        let is_spanned = |own: &Expectations| {
            let seen: f64 = self.span.iter().map(|direction| direction.dot(own).powi(2)).sum();
            seen >= (1.0 - tolerance * tolerance) * own.norm_squared()
        };
        // Counts give an expectation value only if they also give the number of pairs.
        is_spanned(operator) && is_spanned(&Expectations::ith(0, 1.0))
    }

    pub(super) fn gain_count(&self) -> usize {
        self.gains[0] + self.gains[1]
    }

    pub(super) fn likelihood(&self, drift: f64, spread: f64) -> Likelihood<'_> {
        let mut likelihood = Likelihood {
            rows: &self.rows,
            gains: self.gains,
            drift,
            spread,
            preference: Expectations::zeros(),
        };
        // Light that no setting passes could else grow without end.
        if !self.is_complete() {
            likelihood.preference[0] = 1e-4 / likelihood.brightness();
        }
        likelihood
    }
}
