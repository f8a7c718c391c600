//! A device's errors, from how often its keys and detectors fail.
//!
//! A parity that a misread bits and b gates could flip has the mean sign exp(−a·u − b·v). Circuits differ in a and b,
//! which tells u from v.

use crate::report::Estimate;
use nalgebra::{Matrix2, Vector2};

/// The errors come from the scatter between circuits, and fewer than this cannot show it.
const LEAST_CIRCUITS: usize = 10;

/// Parities that hold by fewer standard errors than this, in all, may be chance, which fits any large error.
const LEAST_SIGNAL: f64 = 10.0;

/// One parity's failures.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Check {
    /// How many misread bits, and how many faulty gates, could each flip it.
    pub exposure: [usize; 2],
    pub shots: usize,
    pub failures: usize,
}

impl Check {
    fn mean_sign(&self) -> f64 {
        1.0 - 2.0 * self.failures as f64 / self.shots as f64
    }
}

/// The uniform `readout` and `depolarize` that explain the failures best.
#[derive(Clone, Copy, Debug)]
pub struct ErrorRates {
    pub readout: Estimate,
    /// Nothing for circuits without gates.
    pub depolarize: Option<Estimate>,
}

impl ErrorRates {
    /// From each circuit's checks. Nothing if they are too few, or fail as often as not.
    pub fn fit(circuits: &[&[Check]]) -> Option<Self> {
        let checks = || circuits.iter().copied().flatten();
        let signal: f64 = checks().map(|check| check.mean_sign() * (check.shots as f64).sqrt()).sum();
        // A parity that is stuck counts as one observation, however many shots it has.
        let signs: f64 =
            circuits.iter().flat_map(|checks| checks.first()).map(|key| key.mean_sign().signum()).sum();
        let is_chance = signal < LEAST_SIGNAL * (checks().count() as f64).sqrt()
            || signs < 3.0 * (circuits.len() as f64).sqrt();
        if circuits.len() < LEAST_CIRCUITS || is_chance {
            return None;
        }
        let has_gates = checks().any(|check| check.exposure[1] > 0);
        // Fisher scoring, as if the parities were independent.
        let (mut decays, mut covariance) = (Vector2::repeat(1e-3), Matrix2::zeros());
        for _ in 0..40 {
            let mut information = Matrix2::new(0.0, 0.0, 0.0, f64::from(!has_gates));
            let (mut score, mut scatter) = (Vector2::zeros(), Matrix2::zeros());
            for &checks in circuits {
                let mut own = Vector2::zeros();
                for check in checks {
                    let (exposure, shots) =
                        (Vector2::from(check.exposure.map(|count| count as f64)), check.shots as f64);
                    let mean = libm::exp(-exposure.dot(&decays));
                    // The last term keeps a parity that cannot fail from having all the weight.
                    let (slope, weight) = (-mean * exposure, shots / (1.0 - mean * mean + 1.0 / shots));
                    own += weight * (check.mean_sign() - mean) * slope;
                    information += weight * slope * slope.transpose();
                }
                score += own;
                scatter += own * own.transpose();
            }
            let inverse = information.try_inverse()?;
            decays = (decays + inverse * score).zip_map(&decays, |next: f64, last| next.max(last / 4.0));
            // One circuit's parities share errors, so the variance is that between circuits.
            covariance = (inverse * scatter * inverse).sup(&inverse);
        }
        let rate = |index: usize, scale: f64| {
            let contrast = libm::exp(-decays[index]);
            Estimate {
                value: scale * (1.0 - contrast),
                error: scale * contrast * covariance[(index, index)].sqrt(),
            }
        };
        Some(Self { readout: rate(0, 0.5), depolarize: has_gates.then(|| rate(1, 15.0 / 16.0)) })
    }
}
