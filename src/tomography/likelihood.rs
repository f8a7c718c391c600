//! The likeliest state for Poisson counts, among all states or among the separable ones.
//!
//! The unknown is σ = (source brightness)·ρ, as its 16 Pauli coefficients, in which the expected counts are linear.
//! Both sets are convex: σ ⪰ 0, and for two qubits σ^Γ ⪰ 0 besides. So Newton's method with a shrinking barrier
//! −w·ln det finds the one optimum, even where it is a pure state.

use crate::two_qubit::{DensityMatrix, Expectations, Operator, eigen, expectations, from_expectations};
use std::array::from_fn;

/// The barrier's last weight. The log-likelihood is then within eight of these of its best.
const LAST_WEIGHT: f64 = 1e-3;

pub struct Likelihood<'a> {
    /// For each setting, its expected count per unit of each coefficient.
    pub design: &'a [Expectations],
    pub counts: &'a [f64],
}

pub struct Optimum {
    pub coefficients: Expectations,
    /// Twice the log-likelihood lost against a perfect fit: χ² for large counts.
    pub deviance: f64,
    /// How far above the true optimum's the deviance may be.
    pub tolerance: f64,
}

impl Optimum {
    pub fn state(&self) -> DensityMatrix {
        DensityMatrix::nearest(&from_expectations(
            &self.coefficients.map(|value| value / self.coefficients[0]),
        ))
    }
}

pub fn dot(left: &Expectations, right: &Expectations) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// Transposing qubit B changes the sign of its Y.
fn sign(index: usize, transposed: bool) -> f64 {
    if transposed && index % 4 == 2 { -1.0 } else { 1.0 }
}

fn operator(coefficients: &Expectations, transposed: bool) -> Operator {
    from_expectations(&from_fn(|index| coefficients[index] * sign(index, transposed)))
}

impl Likelihood<'_> {
    pub fn maximise(&self, separable: bool) -> Optimum {
        let cones: &[bool] = if separable { &[false, true] } else { &[false] };
        let total = self.counts.iter().sum::<f64>().max(1.0);
        let brightness = total / self.design.iter().map(|row| row[0]).sum::<f64>();
        let mut point: Expectations = from_fn(|index| if index == 0 { brightness } else { 0.0 });
        // Below this share of the counts, the barrier is lost in rounding.
        let last_weight = LAST_WEIGHT.max(1e-11 * total);
        let mut weight = total;
        while weight > last_weight {
            weight = last_weight.max(weight / 20.0);
            for _ in 0..50 {
                let Some(next) = self.newton_step(&point, weight, cones) else { break };
                point = next;
            }
        }
        Optimum { coefficients: point, deviance: self.deviance(&point), tolerance: 20.0 * last_weight }
    }

    fn deviance(&self, point: &Expectations) -> f64 {
        let term = |(row, &count): (&Expectations, &f64)| {
            let excess = dot(row, point) - count;
            excess - if count > 0.0 { count * libm::log1p(excess / count) } else { 0.0 }
        };
        2.0 * self.design.iter().zip(self.counts).map(term).sum::<f64>()
    }

    /// NaN outside the cones.
    fn objective(&self, point: &Expectations, weight: f64, cones: &[bool]) -> f64 {
        let eigenvalues =
            cones.iter().flat_map(|&transposed| eigen(&operator(point, transposed)).map(|pair| pair.0));
        self.deviance(point) / 2.0 - weight * eigenvalues.map(libm::log).sum::<f64>()
    }

    /// Nothing once no step gains anything.
    fn newton_step(&self, point: &Expectations, weight: f64, cones: &[bool]) -> Option<Expectations> {
        let (mut descent, mut hessian) = ([0.0; 16], [[0.0; 16]; 16]);
        for (row, &count) in self.design.iter().zip(self.counts) {
            let expected = dot(row, point);
            add(&mut descent, count / expected - 1.0, row);
            (0..16)
                .for_each(|index| add(&mut hessian[index], count / (expected * expected) * row[index], row));
        }
        for &transposed in cones {
            let pairs = eigen(&operator(point, transposed));
            let inverse: Operator =
                pairs.iter().map(|(value, ket)| DensityMatrix::pure(ket).matrix().unscale(*value)).sum();
            let traces = |matrix: &Operator| {
                let traces = expectations(matrix);
                from_fn(|index| traces[index] * sign(index, transposed) / 4.0)
            };
            add(&mut descent, weight, &traces(&inverse));
            for (index, row) in hessian.iter_mut().enumerate() {
                let direction = operator(&from_fn(|other| f64::from(other == index)), transposed);
                add(row, weight, &traces(&(inverse * direction * inverse)));
            }
        }
        let step = solve(hessian, descent)?;
        let gain = dot(&step, &descent);
        if !(gain.is_finite() && gain > 0.02 * weight) {
            return None;
        }
        let here = self.objective(point, weight, cones);
        (0..40).map(|halvings| libm::ldexp(1.0, -halvings)).find_map(|length| {
            let next = from_fn(|index| point[index] + length * step[index]);
            (self.objective(&next, weight, cones) <= here - 0.1 * length * gain).then_some(next)
        })
    }
}

pub fn add(sum: &mut Expectations, factor: f64, term: &Expectations) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += factor * term);
}

/// Elimination, which needs no pivoting for a positive definite matrix. Nothing if rounding made it otherwise.
fn solve(mut matrix: [Expectations; 16], mut target: Expectations) -> Option<Expectations> {
    for pivot in 0..16 {
        let row = Some(matrix[pivot]).filter(|row| row[pivot] > 0.0)?;
        for below in pivot + 1..16 {
            let factor = -matrix[below][pivot] / row[pivot];
            add(&mut matrix[below], factor, &row);
            target[below] += factor * target[pivot];
        }
    }
    let mut solution = [0.0; 16];
    for index in (0..16).rev() {
        solution[index] = (target[index] - dot(&matrix[index], &solution)) / matrix[index][index];
    }
    Some(solution)
}
