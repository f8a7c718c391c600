//! The test of counts against all separable states. The fitted state's negativity is no verdict, since shot noise
//! makes it positive for almost any pure product state. The test is how much worse the best separable state fits.

use super::{
    Allowance, Assessment, Drift, Tomography, Verdict,
    likelihood::{Likelihood, Optimum},
};
use crate::{
    circuit::Generator,
    report::Estimate,
    two_qubit::{DensityMatrix, Expectations, bell_ket},
};
use rand::RngExt;
use rand_distr::{Poisson, StandardNormal};

/// The χ² that the best separable state must lose, for a p-value of 0.001.
pub const THRESHOLD: f64 = 13.8155;

/// That of χ² with two degrees of freedom. Where a separable state has low rank, noise can leave the separable set
/// in two directions. Elsewhere it has one, and the true chance is smaller.
pub fn p_value(chi2: f64) -> f64 {
    libm::exp(-chi2 / 2.0).max(1e-300)
}

pub(super) fn poisson(mean: f64, generator: &mut Generator) -> f64 {
    Poisson::new(mean).map_or(0.0, |poisson| generator.sample(poisson))
}

/// The best state, and the best separable one.
pub(super) struct BestFits {
    pub best: Optimum,
    pub separable: Optimum,
}

impl BestFits {
    pub fn new(likelihood: &Likelihood) -> Self {
        let best = likelihood.maximise(false);
        let separable = if best.state().is_entangled() { likelihood.maximise(true) } else { best.clone() };
        Self { best, separable }
    }

    pub fn chi2(&self) -> f64 {
        (self.separable.deviance - self.separable.tolerance - self.best.deviance).max(0.0)
    }
}

pub struct Fit<'a> {
    pub counts: &'a Tomography,
    pub allowance: Allowance,
    pub drift: Drift,
    /// The best state under shot noise alone.
    pub(super) plain: Optimum,
    pub(super) best_fits: BestFits,
}

/// An operator W, made of the measured settings, with tr(Wσ) ≥ 0 for every separable state σ.
pub struct Witness {
    /// W = Σ coefficient·P over the Pauli products, scaled so that that of II is 1.
    pub coefficients: Expectations,
    /// W = Σ weight·|setting⟩⟨setting|.
    pub weights: Vec<f64>,
    /// tr(Wρ) for the best state.
    pub value: f64,
}

impl Tomography {
    pub fn fit(&self, allowance: Allowance) -> Fit<'_> {
        let plain = self.likelihood(0.0, 0.0).maximise(false);
        let drift = allowance.drift_of(self, &plain);
        let best_fits = BestFits::new(&self.likelihood(drift.size, allowance.spread()));
        Fit { counts: self, allowance, drift, plain, best_fits }
    }
}

impl Fit<'_> {
    /// Where the counts leave part of it open, the most mixed of those that fit best.
    pub fn state(&self) -> DensityMatrix {
        self.plain.state()
    }

    /// The χ² that the best separable state loses against the best state.
    pub fn chi2(&self) -> f64 {
        self.best_fits.chi2()
    }

    /// The same with no allowance.
    pub fn shot_noise_chi2(&self) -> f64 {
        BestFits::new(&self.counts.likelihood(0.0, 0.0)).chi2()
    }

    pub fn shows_entanglement(&self) -> bool {
        self.chi2() > THRESHOLD
    }

    /// Each setting's count, the best state's and the best separable state's.
    pub fn comparison(&self) -> impl Iterator<Item = [f64; 3]> {
        let fits = self.plain.expected.iter().zip(&self.best_fits.separable.expected);
        self.counts.rows.iter().zip(fits).map(|(row, (&best, &separable))| [row.count, best, separable])
    }

    /// The gradient of χ² at the best separable state. No separable state lies downhill, so it is a witness.
    pub fn witness(&self) -> Option<Witness> {
        if !self.shows_entanglement() {
            return None;
        }
        let Tomography { rows, tallies, .. } = self.counts;
        let slopes = rows.iter().zip(&self.best_fits.separable.expected).map(|(row, expected)| {
            row.weight(self.drift.size) * if row.count > 0.0 { 1.0 - row.count / expected } else { 1.0 }
        });
        let gradient: Expectations =
            rows.iter().zip(slopes.clone()).map(|(row, slope)| row.design * slope).sum();
        let weights =
            tallies.iter().zip(slopes).map(|(tally, slope)| slope * tally.exposure / gradient[0]).collect();
        let coefficients = gradient / gradient[0];
        Some(Witness { coefficients, weights, value: coefficients.dot(&self.state().expectations()) })
    }

    /// The state fitted to fresh counts, which are drawn from the fit with the drift and detectors allowed for.
    pub fn resample(&self, generator: &mut Generator) -> DensityMatrix {
        let normal = |generator: &mut Generator| generator.sample::<f64, _>(StandardNormal);
        let gains: Vec<f64> =
            (0..self.counts.gain_count()).map(|_| self.allowance.spread() * normal(generator)).collect();
        let mut rows = self.counts.rows.clone();
        for (row, expected) in rows.iter_mut().zip(&self.plain.expected) {
            let gain = gains[row.gains[0]] + gains[row.gains[1]] + self.drift.size * normal(generator);
            row.count = poisson(expected * libm::exp(gain), generator);
        }
        Likelihood { rows: &rows, ..self.counts.likelihood(0.0, 0.0) }.maximise(false).state()
    }

    /// The scatter about the fit, and not about the mean, since noise also biases a fit near the edge.
    pub fn error_of(&self, quantity: &dyn Fn(&DensityMatrix) -> f64, resampled: &[DensityMatrix]) -> f64 {
        let own = quantity(&self.state());
        (resampled.iter().map(|other| (quantity(other) - own).powi(2)).sum::<f64>() / resampled.len() as f64)
            .sqrt()
    }

    /// `resampled` gives the errors.
    pub fn assess(&self, resampled: &[DensityMatrix]) -> Assessment {
        let state = self.state();
        let spread = |is_fixed: bool, quantity: fn(&DensityMatrix) -> f64| {
            if is_fixed { self.error_of(&quantity, resampled) } else { f64::NAN }
        };
        let eigenvalue_error =
            spread(self.counts.is_complete(), DensityMatrix::smallest_transposed_eigenvalue);
        let bell = DensityMatrix::pure(&bell_ket()).expectations();
        let fidelity_error = spread(self.counts.fixes(&bell, 1e-3), DensityMatrix::fidelity);
        let smallest = Estimate { value: state.smallest_transposed_eigenvalue(), error: eigenvalue_error };
        let (chi2, clearance) = (self.chi2(), smallest.value / smallest.error);
        let (verdict, reason) = if self.shows_entanglement() {
            let reason = format!(
                "The best separable state fits worse by χ² = {chi2:.1}; noise explains up to {THRESHOLD:.1}."
            );
            (Verdict::Entangled, reason)
        } else if clearance > THRESHOLD.sqrt() {
            let reason = format!(
                "The partial transpose's smallest eigenvalue is {clearance:.1} standard errors above zero."
            );
            (Verdict::Separable, reason)
        } else if self.counts.bases == 1 {
            let reason = "One basis can never prove entanglement: a mixture of its four product states gives any counts.";
            (Verdict::Undecided, reason.into())
        } else {
            let reason = format!(
                "A separable state fits these counts: the best one loses only χ² = {chi2:.1}, and it takes {THRESHOLD:.1} \
                 to rule it out. That does not show that the state is separable."
            );
            (Verdict::Undecided, reason)
        };
        Assessment { state, verdict, reason, eigenvalue_error, fidelity_error }
    }
}
