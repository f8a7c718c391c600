//! Tomography by maximum likelihood. The fitted state's negativity is no verdict, since shot noise makes it
//! positive for almost any pure product state. The test is how much worse the best separable state fits.

use super::{
    Assessment, Verdict,
    likelihood::{Likelihood, Optimum},
};
use crate::{
    circuit::Generator,
    report::Estimate,
    two_qubit::{DensityMatrix, Expectations, Ket, eigenvalues},
};
use nalgebra::SMatrix;
use rand::RngExt;
use rand_distr::Poisson;

/// For one setting. Beyond this, double precision cannot follow the shot noise.
pub const MOST_COUNTS: f64 = 1e12;

/// The deviance that the best separable state must lose. Where a separable state has low rank, noise can leave
/// the separable set in two directions, and χ² with two degrees of freedom passes this once in a thousand times.
const THRESHOLD: f64 = 13.8;

/// One setting's result.
#[derive(Clone, Debug)]
pub struct Count {
    /// The state projected on, of any length.
    pub ket: Ket,
    /// For how long it was counted, in any unit.
    pub exposure: f64,
    pub count: f64,
}

pub struct Tomography {
    design: Vec<Expectations>,
    counts: Vec<f64>,
}

pub struct Fit {
    best: Optimum,
    pub state: DensityMatrix,
    /// The deviance that the best separable state loses.
    pub separable_loss: f64,
    /// By what factor the counts' variance exceeds shot noise; 1 unless clearly so.
    pub dispersion: f64,
}

impl Tomography {
    /// The error says why these counts cannot give a state.
    pub fn new(counts: &[Count]) -> Result<Self, String> {
        let longest = counts.iter().map(|count| count.exposure).fold(0.0, f64::max);
        let projectors: Vec<_> =
            counts.iter().map(|count| DensityMatrix::pure(&count.ket).expectations()).collect();
        let rank = rank(&projectors);
        if rank < 16 {
            return Err(format!(
                "its {} settings fix only {rank} of the 16 numbers of a state. A setting is missing, or the file is cut short",
                counts.len()
            ));
        }
        if counts.iter().all(|count| count.count <= 1.0) {
            return Err("no count is above 1. Give counts, not probabilities: the verdict depends on their shot noise".into());
        }
        let design = projectors.iter().zip(counts).map(|(row, count)| row * count.exposure / longest / 4.0);
        Ok(Self { design: design.collect(), counts: counts.iter().map(|count| count.count).collect() })
    }

    pub fn settings(&self) -> usize {
        self.counts.len()
    }

    /// Each setting's count, and the fit's.
    pub fn comparison(&self, fit: &Fit) -> impl Iterator<Item = [f64; 2]> {
        self.counts.iter().zip(&self.design).map(|(&count, row)| [count, row.dot(&fit.best.coefficients)])
    }

    pub fn fit(&self) -> Fit {
        let likelihood = Likelihood { design: &self.design, counts: &self.counts };
        let (best, separable) = (likelihood.maximise(false), likelihood.maximise(true));
        let state = best.state();
        let separable_loss = (separable.deviance - separable.tolerance - best.deviance).max(0.0);
        // A state of rank r, with the brightness, has r(8 − r) parameters.
        let rank = eigenvalues(state.matrix())
            .iter()
            .filter(|&&value| value * best.coefficients[0] > 0.5)
            .count()
            .max(1);
        let freedom = (self.settings() - rank * (8 - rank)).max(1) as f64;
        let deviance = best.deviance - best.tolerance;
        let is_overdispersed = deviance > freedom + 5.0 * (2.0 * freedom).sqrt() + 10.0;
        Fit {
            best,
            state,
            separable_loss,
            dispersion: if is_overdispersed { deviance / freedom } else { 1.0 },
        }
    }

    /// The state fitted to fresh counts that are drawn from the fit.
    pub fn resample(&self, fit: &Fit, rng: &mut Generator) -> DensityMatrix {
        let draw = |[_, mean]: [f64; 2]| Poisson::new(mean).map_or(0.0, |poisson| rng.sample(poisson));
        let counts: Vec<f64> = self.comparison(fit).map(draw).collect();
        Likelihood { design: &self.design, counts: &counts }.maximise(false).state()
    }
}

impl Fit {
    pub fn shows_entanglement(&self) -> bool {
        self.separable_loss > THRESHOLD * self.dispersion
    }

    /// `resampled` gives the errors.
    pub fn assess(&self, resampled: &[DensityMatrix]) -> Assessment {
        let spread = |quantity: fn(&DensityMatrix) -> f64| {
            let shifts = resampled.iter().map(|state| quantity(state) - quantity(&self.state));
            let (sum, squares) =
                shifts.fold((0.0, 0.0), |(sum, squares), shift| (sum + shift, squares + shift * shift));
            let count = resampled.len() as f64;
            Estimate::mean(count, sum, squares).error * (count * self.dispersion).sqrt()
        };
        let (eigenvalue_error, fidelity_error) =
            (spread(DensityMatrix::smallest_transposed_eigenvalue), spread(DensityMatrix::fidelity));
        let clearance = self.state.smallest_transposed_eigenvalue() / eigenvalue_error;
        let (loss, needed) = (self.separable_loss, THRESHOLD * self.dispersion);
        let (verdict, reason) = if self.shows_entanglement() {
            (
                Verdict::Entangled,
                format!(
                    "The best separable state fits worse by χ² = {loss:.1}; noise explains up to {needed:.1}."
                ),
            )
        } else if clearance > THRESHOLD.sqrt() {
            (
                Verdict::Separable,
                format!(
                    "The partial transpose's smallest eigenvalue is {clearance:.1} standard errors above zero."
                ),
            )
        } else {
            let reason = format!(
                "Both separable and entangled states fit these counts: the best separable one loses only χ² = {loss:.1}, and \
                 it takes {needed:.1} to rule it out. More counts may decide, unless the state is on the boundary, as pure \
                 product states are."
            );
            (Verdict::Undecided, reason)
        };
        Assessment { state: self.state, verdict, reason, eigenvalue_error, fidelity_error }
    }
}

/// For rows of length 2. Settings that differ by no more than the rounding of typed kets count as one.
fn rank(rows: &[Expectations]) -> usize {
    let gram: SMatrix<f64, 16, 16> = rows.iter().map(|row| row * row.transpose()).sum();
    gram.col_piv_qr().r().diagonal().iter().filter(|pivot| pivot.abs() > 1e-6).count()
}

#[cfg(test)]
mod tests;
