//! The likeliest state for Poisson counts, among all states or among the separable ones.
//!
//! The unknowns are σ = (source brightness)·ρ, as its 16 Pauli coefficients, and a small gain u for each state that
//! an analyser passes. A row with count n expects μ = tr(σP)·exposure + n·(u_A + u_B), and the fit minimises
//!
//! ```text
//! χ² = Σ 2(μ − n − n ln(μ/n))/(1 + drift²·n) + Σ (u/spread)²
//! ```
//!
//! That is convex, and so are both sets of states. So Newton's method with a shrinking barrier finds the one
//! optimum, even where it is a pure state.

use super::cone::Cone;
use crate::two_qubit::{DensityMatrix, Expectations, from_expectations};
use nalgebra::{DMatrix, DVector};
use std::ops::Range;

/// The barrier's last weight. The log-likelihood is then within eight of these of its best.
const LAST_WEIGHT: f64 = 1e-3;

/// Holds the sum of each analyser's gains at zero, since a gain that all share is the source's brightness.
const SUM_STIFFNESS: f64 = 1e3;

/// The share added to the Hessian's diagonal. Directions that no count sees would else be lost in rounding.
const RIDGE: f64 = 1e-13;

#[derive(Clone)]
pub struct Row {
    /// Its expected count per unit of each coefficient.
    pub design: Expectations,
    pub count: f64,
    /// For qubits A and B, which of the gains is its analyser's.
    pub gains: [usize; 2],
}

impl Row {
    /// The share of the count's variance that is shot noise.
    pub fn weight(&self, drift: f64) -> f64 {
        1.0 / (1.0 + drift * drift * self.count)
    }

    /// Twice the log-likelihood lost against a perfect fit: χ² for large counts.
    pub fn deviance(&self, expected: f64) -> f64 {
        let excess = expected - self.count;
        2.0 * (excess - if self.count > 0.0 { self.count * libm::log1p(excess / self.count) } else { 0.0 })
    }
}

#[derive(Clone, Copy)]
pub struct Likelihood<'a> {
    pub rows: &'a [Row],
    /// How many gains each qubit has. Those of A come first.
    pub gains: [usize; 2],
    /// The standard deviations of each row's brightness and of each gain.
    pub drift: f64,
    pub spread: f64,
    /// A cost that is linear in σ. It picks among states that fit equally, and is no part of χ².
    pub preference: Expectations,
}

#[derive(Clone)]
pub struct Optimum {
    pub coefficients: Expectations,
    /// Each row's μ.
    pub expected: Vec<f64>,
    pub deviance: f64,
    /// How far above the true optimum's the deviance may be.
    pub tolerance: f64,
}

impl Optimum {
    pub fn state(&self) -> DensityMatrix {
        DensityMatrix::nearest(&from_expectations(&(self.coefficients / self.coefficients[0])))
    }
}

/// The coefficients, and then any gains.
type Point = DVector<f64>;

fn coefficients(point: &Point) -> Expectations {
    point.fixed_rows::<16>(0).into()
}

impl Likelihood<'_> {
    /// The trace of the maximally mixed σ that gives as many counts.
    pub fn brightness(&self) -> f64 {
        let total = self.rows.iter().map(|row| row.count).sum::<f64>().max(1.0);
        total / self.rows.iter().map(|row| row.design[0]).sum::<f64>()
    }

    pub fn maximise(&self, separable: bool) -> Optimum {
        let cones: &[Cone] = if separable { &[Cone::Positive, Cone::Transposed] } else { &[Cone::Positive] };
        let mut point = Point::zeros(16 + if self.spread > 0.0 { self.gains[0] + self.gains[1] } else { 0 });
        point[0] = self.brightness();
        let total = self.rows.iter().map(|row| row.count * row.weight(self.drift)).sum::<f64>().max(1.0);
        // Below this share of the counts, the barrier is lost in rounding.
        let last_weight = LAST_WEIGHT.max(1e-11 * total);
        let mut weight = total;
        while weight > last_weight {
            weight = last_weight.max(weight / 20.0);
            let mut value = self.objective(&point, weight, cones);
            for _ in 0..50 {
                let Some(next) = self.newton_step(&point, value, weight, cones) else { break };
                (point, value) = next;
            }
        }
        Optimum {
            coefficients: coefficients(&point),
            expected: self.expected(&point).collect(),
            deviance: self.deviance(&point),
            tolerance: 20.0 * last_weight,
        }
    }

    fn expected(&self, point: &Point) -> impl Iterator<Item = f64> {
        let state = coefficients(point);
        let gain = |row: &Row| row.gains.iter().filter_map(|gain| point.get(16 + gain)).sum::<f64>();
        self.rows.iter().map(move |row| row.design.dot(&state) + row.count * gain(row))
    }

    /// The places in a point of each analyser's gains, if they are free.
    fn analysers(&self) -> impl Iterator<Item = Range<usize>> {
        let [first, second] = self.gains;
        [16..16 + first, 16 + first..16 + first + second].into_iter().filter(|_| self.spread > 0.0)
    }

    fn deviance(&self, point: &Point) -> f64 {
        let rows = self.rows.iter().zip(self.expected(point));
        let penalty = |places: Range<usize>| {
            let gains = point.rows_range(places);
            (gains.norm_squared() + SUM_STIFFNESS * gains.sum().powi(2)) / self.spread.powi(2)
        };
        rows.map(|(row, expected)| row.weight(self.drift) * row.deviance(expected)).sum::<f64>()
            + self.analysers().map(penalty).sum::<f64>()
    }

    /// Infinite or NaN outside the cones.
    fn objective(&self, point: &Point, weight: f64, cones: &[Cone]) -> f64 {
        let state = coefficients(point);
        let barrier = cones.iter().map(|cone| cone.barrier(&state)).sum::<f64>();
        if barrier.is_finite() {
            self.deviance(point) / 2.0 + self.preference.dot(&state) + weight * barrier
        } else {
            barrier
        }
    }

    /// The gradient of χ²/2, and the lower triangle of its Hessian.
    fn derivatives(&self, point: &Point) -> (Point, DMatrix<f64>) {
        let size = point.len();
        let (mut gradient, mut hessian) = (Point::zeros(size), DMatrix::zeros(size, size));
        for (row, expected) in self.rows.iter().zip(self.expected(point)) {
            let (weight, ratio) =
                (row.weight(self.drift), if row.count > 0.0 { row.count / expected } else { 0.0 });
            let (slope, curvature) =
                (weight * (1.0 - ratio), weight * ratio * ratio / row.count.max(f64::MIN_POSITIVE));
            // The derivatives of μ that are not zero, in order of place. Settings along the axes have only a few.
            let gains = row.gains.iter().map(|gain| (16 + gain, row.count));
            let (mut terms, mut count) = ([(0, 0.0); 18], 0);
            for term in row.design.iter().copied().enumerate().chain(gains) {
                terms[count] = term;
                count += usize::from(term.1 != 0.0 && term.0 < size);
            }
            for (index, &(column, first)) in terms[..count].iter().enumerate() {
                gradient[column] += slope * first;
                let entries = &mut hessian.as_mut_slice()[size * column..][..size];
                terms[index..count]
                    .iter()
                    .for_each(|&(place, second)| entries[place] += curvature * first * second);
            }
        }
        for places in self.analysers() {
            let (sum, precision) = (point.rows_range(places.clone()).sum(), 1.0 / self.spread.powi(2));
            for place in places.clone() {
                gradient[place] += precision * (point[place] + SUM_STIFFNESS * sum);
                hessian[(place, place)] += precision;
                (place..places.end).for_each(|other| hessian[(other, place)] += precision * SUM_STIFFNESS);
            }
        }
        (gradient, hessian)
    }

    /// The next point and its objective, from `value` here; nothing once no step gains anything.
    fn newton_step(&self, point: &Point, value: f64, weight: f64, cones: &[Cone]) -> Option<(Point, f64)> {
        let (mut gradient, mut hessian) = self.derivatives(point);
        let (mut own_gradient, mut own_hessian) =
            (gradient.fixed_rows_mut::<16>(0), hessian.fixed_view_mut::<16, 16>(0, 0));
        own_gradient += self.preference;
        for cone in cones {
            let (slope, curvature) = cone.derivatives(&coefficients(point))?;
            own_gradient += slope * weight;
            own_hessian += curvature * weight;
        }
        (0..point.len()).for_each(|place| hessian[(place, place)] *= 1.0 + RIDGE);
        let step = hessian.cholesky()?.solve(&gradient);
        let gain = step.dot(&gradient);
        if !(gain.is_finite() && gain > 0.02 * weight) {
            return None;
        }
        (0..40).map(|halvings| libm::ldexp(1.0, -halvings)).find_map(|length| {
            let next = point - &step * length;
            let next_value = self.objective(&next, weight, cones);
            (next_value <= value - 0.1 * length * gain).then_some((next, next_value))
        })
    }
}
