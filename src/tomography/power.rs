//! How many pairs it takes to prove that a known state is entangled.

use super::{
    Allowance, Setting, THRESHOLD, Tomography,
    verdict::{BestFits, poisson},
};
use crate::{bisection::bisect, circuit::Generator, report::Estimate, two_qubit::DensityMatrix};

/// The share of runs that must end in a proof, and the normal deviate that has this share below it.
pub const SURE_ENOUGH: f64 = 0.9;
const DEVIATE: f64 = 1.2816;

/// Past this many pairs, nothing is called a proof within reach.
pub(super) const MOST_PAIRS: f64 = 1e8;

/// The fewest pairs, up to `most`, at which a growing `chi2` reaches `target`.
pub(super) fn fewest_pairs(target: f64, most: f64, chi2: &dyn Fn(f64) -> f64) -> Option<f64> {
    let is_too_few = |log_pairs| chi2(libm::exp2(log_pairs)) < target;
    (chi2(most) >= target).then(|| libm::exp2(bisect([2.0, libm::log2(most)], 9, &is_too_few)[1]))
}

/// The mean count of a setting, when all of them together count `pairs`.
pub(super) fn means(
    state: &DensityMatrix,
    settings: &[Setting],
    pairs: f64,
) -> impl Fn(&Setting) -> f64 + use<> {
    let state = state.expectations();
    let scale = pairs / settings.iter().map(|setting| setting.chance(&state)).sum::<f64>().max(1e-9);
    move |setting| scale * setting.chance(&state)
}

/// The pairs at which counts with no noise would just be a proof. About half of real runs then are.
pub fn expected_pairs(state: &DensityMatrix, settings: &[Setting], allowance: Allowance) -> Option<f64> {
    fewest_pairs(THRESHOLD, MOST_PAIRS, &|pairs| {
        let counts = Tomography::expected(state, settings, pairs);
        BestFits::new(&counts.likelihood(allowance.expected_drift(), allowance.spread())).chi2()
    })
}

/// Simulated runs of one size.
pub struct Power {
    /// On average, in all settings together.
    pub pairs: f64,
    /// The share that ended in a proof.
    pub proved: Estimate,
    /// How far √χ² is above the threshold's in the run that [`SURE_ENOUGH`] of them beat. √χ² is nearly normal, so
    /// its mean and spread give this with less noise than the share would.
    margin: Estimate,
}

impl Tomography {
    /// Counts with no noise, and `pairs` in all.
    pub fn expected(state: &DensityMatrix, settings: &[Setting], pairs: f64) -> Self {
        Self::from_settings(settings, means(state, settings, pairs))
    }

    /// Poisson counts, with `pairs` in all on average.
    pub fn simulate(
        state: &DensityMatrix,
        settings: &[Setting],
        pairs: f64,
        generator: &mut Generator,
    ) -> Self {
        let mean = means(state, settings, pairs);
        Self::from_settings(settings, |setting| poisson(mean(setting), generator))
    }
}

impl Power {
    /// From each run's [`Fit::chi2`](super::Fit::chi2).
    pub fn new(pairs: f64, chi2s: &[f64]) -> Self {
        let runs = chi2s.len() as f64;
        let root = Estimate::mean(runs, chi2s.iter().map(|chi2| chi2.sqrt()).sum(), chi2s.iter().sum());
        let value = root.value - DEVIATE * root.error * runs.sqrt() - THRESHOLD.sqrt();
        let margin = Estimate { value, error: root.error * (1.0 + DEVIATE * DEVIATE / 2.0).sqrt() };
        let proofs = chi2s.iter().filter(|&&chi2| chi2 > THRESHOLD).count();
        Self { pairs, proved: Estimate::share(proofs as u64, chi2s.len() as u64), margin }
    }

    /// Whether larger runs would tell nothing more.
    pub fn is_ample(&self) -> bool {
        self.margin.value > 0.3
    }
}

/// The pairs at which [`SURE_ENOUGH`] of runs end in a proof, from runs of growing size either side of it.
pub fn pairs_needed(curve: &[Power]) -> Option<Estimate> {
    let short = curve.iter().rposition(|power| power.margin.value < 0.0)?;
    let (low, high) = (&curve[short], curve.get(short + 1)?);
    let slope = (high.pairs - low.pairs) / (high.margin.value - low.margin.value);
    Some(Estimate { value: low.pairs - slope * low.margin.value, error: slope * high.margin.error })
}
