//! Errors beyond shot noise: a source whose brightness drifts between settings, and unequal detectors.

use super::{Tomography, likelihood::Optimum};
use crate::{bisection::bisect, two_qubit::eigenvalues};

/// Where the counts cannot measure the drift.
const ASSUMED_DRIFT: f64 = 0.05;

/// It takes so many spare counts to measure the drift, each of at least so many pairs.
const LEAST_SPARE: usize = 4;
const LEAST_COUNT: f64 = 5.0;

/// What to allow for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowance {
    /// The standard deviation of each setting's brightness, as a share; nothing to leave it to the counts.
    pub drift: Option<f64>,
    /// The share by which one detector may be weaker than another.
    pub detectors: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DriftSource {
    Given,
    /// The counts cannot show that it is less.
    Assumed,
    /// An upper limit, from how well the counts agree with each other.
    Measured,
    /// No state fits the counts with less.
    Raised,
}

impl DriftSource {
    pub fn name(self) -> &'static str {
        ["given", "assumed", "measured", "raised"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Drift {
    pub size: f64,
    pub source: DriftSource,
}

/// The value of χ² that lies so many standard deviations of a normal variable up, after Wilson and Hilferty.
pub(super) fn chi_squared_quantile(freedom: f64, deviations: f64) -> f64 {
    let variance = 2.0 / (9.0 * freedom);
    freedom * (1.0 - variance + deviations * variance.sqrt()).powi(3)
}

impl Allowance {
    pub const DEFAULT: Self = Self { drift: None, detectors: 0.15 };
    pub const SHOT_NOISE: Self = Self { drift: Some(0.0), detectors: 0.0 };

    /// The standard deviation of each gain. A weak detector puts its two gains one of these either side of zero.
    pub(super) fn spread(&self) -> f64 {
        self.detectors / 2.0
    }

    /// Before there are counts to measure it.
    pub(super) fn expected_drift(&self) -> f64 {
        self.drift.unwrap_or(ASSUMED_DRIFT)
    }

    /// `plain` is the best state under shot noise alone.
    pub(super) fn drift_of(&self, counts: &Tomography, plain: &Optimum) -> Drift {
        let rows = counts.rows.iter().zip(&plain.expected);
        let misfits: Vec<_> = rows.map(|(row, &expected)| (row, row.deviance(expected))).collect();
        let scatter =
            |drift: f64| misfits.iter().map(|(row, misfit)| row.weight(drift) * misfit).sum::<f64>();
        let drift_for =
            |target: f64| bisect([0.0, 4.0], 24, &|drift| scatter(drift) > target + plain.tolerance)[0];
        let free_rows = counts.rows.len() - counts.bases.saturating_sub(1);
        let faint = counts.rows.iter().filter(|row| row.count < LEAST_COUNT).count();
        let spare = free_rows.saturating_sub(counts.rank() + faint);
        let source = if self.drift.is_some() { DriftSource::Given } else { DriftSource::Assumed };
        let mut drift = Drift { size: self.expected_drift(), source };
        if self.drift.is_none() && spare >= LEAST_SPARE {
            // With more drift than this, the counts would scatter so little only once in ten times.
            let size = drift_for(chi_squared_quantile(spare as f64, -1.28));
            if size < drift.size {
                drift = Drift { size, source: DriftSource::Measured };
            }
        }
        // A state of rank r, with the brightness, has r(8 − r) parameters.
        let pairs = eigenvalues(plain.state().matrix()).map(|value| value * plain.coefficients[0]);
        let rank = pairs.iter().filter(|&&pairs| pairs > 0.5).count().max(1);
        let freedom = free_rows.saturating_sub(counts.rank().min(rank * (8 - rank))).max(1) as f64;
        if scatter(drift.size) - plain.tolerance > freedom + 5.0 * (2.0 * freedom).sqrt() + 10.0 {
            drift = Drift { size: drift_for(freedom), source: DriftSource::Raised };
        }
        drift
    }
}
