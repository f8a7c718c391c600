//! The likeliest state for Poisson counts, among all states or among the separable ones.
//!
//! The unknown is σ = (source brightness)·ρ, as its 16 Pauli coefficients, in which the expected counts are linear.
//! Both sets are convex: σ ⪰ 0, and for two qubits σ^Γ ⪰ 0 besides. So Newton's method with a shrinking barrier
//! −w·ln det finds the one optimum, even where it is a pure state.

use crate::two_qubit::{
    DensityMatrix, Expectations, Operator, eigen, eigenvalues, expectations, from_expectations,
};
use nalgebra::SMatrix;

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
        DensityMatrix::nearest(&from_expectations(&(self.coefficients / self.coefficients[0])))
    }
}

/// Transposing qubit B changes the sign of its Y.
fn in_cone(coefficients: &Expectations, transposed: bool) -> Expectations {
    coefficients
        .map_with_location(|index, _, value| if transposed && index % 4 == 2 { -value } else { value })
}

fn operator(coefficients: &Expectations, transposed: bool) -> Operator {
    from_expectations(&in_cone(coefficients, transposed))
}

impl Likelihood<'_> {
    pub fn maximise(&self, separable: bool) -> Optimum {
        let cones: &[bool] = if separable { &[false, true] } else { &[false] };
        let total = self.counts.iter().sum::<f64>().max(1.0);
        let brightness = total / self.design.iter().map(|row| row[0]).sum::<f64>();
        let mut point = Expectations::ith(0, brightness);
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
            let excess = row.dot(point) - count;
            excess - if count > 0.0 { count * libm::log1p(excess / count) } else { 0.0 }
        };
        2.0 * self.design.iter().zip(self.counts).map(term).sum::<f64>()
    }

    /// NaN outside the cones.
    fn objective(&self, point: &Expectations, weight: f64, cones: &[bool]) -> f64 {
        let spectra = cones.iter().flat_map(|&transposed| eigenvalues(&operator(point, transposed)));
        self.deviance(point) / 2.0 - weight * spectra.map(libm::log).sum::<f64>()
    }

    /// Nothing once no step gains anything.
    fn newton_step(&self, point: &Expectations, weight: f64, cones: &[bool]) -> Option<Expectations> {
        let (mut descent, mut hessian) = (Expectations::zeros(), SMatrix::<f64, 16, 16>::zeros());
        for (row, &count) in self.design.iter().zip(self.counts) {
            let expected = row.dot(point);
            descent += row * (count / expected - 1.0);
            hessian.syger(count / (expected * expected), row, row, 1.0);
        }
        for &transposed in cones {
            let pairs = eigen(&operator(point, transposed));
            let inverse: Operator =
                pairs.iter().map(|(value, ket)| DensityMatrix::pure(ket).matrix().unscale(*value)).sum();
            let traces = |matrix: &Operator| in_cone(&expectations(matrix), transposed) * (weight / 4.0);
            descent += traces(&inverse);
            for (index, mut column) in hessian.column_iter_mut().enumerate() {
                column += traces(&(inverse * operator(&Expectations::ith(index, 1.0), transposed) * inverse));
            }
        }
        // Only the lower triangle is complete, or read. Rounding alone can keep it from being positive definite.
        let step = hessian.cholesky()?.solve(&descent);
        let gain = step.dot(&descent);
        if !(gain.is_finite() && gain > 0.02 * weight) {
            return None;
        }
        let here = self.objective(point, weight, cones);
        (0..40).map(|halvings| libm::ldexp(1.0, -halvings)).find_map(|length| {
            let next = point + step * length;
            (self.objective(&next, weight, cones) <= here - 0.1 * length * gain).then_some(next)
        })
    }
}
