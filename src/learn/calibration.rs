//! Shrinks a decoder's Bloch vectors to the confidence that its validation shots support.

use super::{Prediction, bound::cross_entropy};
use crate::shots::{Axis, Shots, binary_entropy, bloch_length};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    /// A factor for each axis.
    pub scale: [f64; 3],
    /// The longest vector allowed. It is below 1, or a single miss would make the bound infinite.
    pub limit: f64,
    /// The bound on the validation shots, by which stages are compared.
    pub loss: f64,
}

impl Calibration {
    /// Trusts nothing, and so gives the bound S_Q ≤ 1.
    pub const IGNORANT: Self = Self { scale: [0.0; 3], limit: 0.0, loss: 1.0 };

    /// For a key that passed `checks` shots which did not shape it, and failed none.
    pub fn of_exact_key(axis: Axis, checks: usize) -> Self {
        let limit = longest(checks);
        let mut scale = [0.0; 3];
        scale[axis as usize] = limit;
        Self { scale, limit, loss: binary_entropy((1.0 + limit) / 2.0) }
    }

    /// Fits predictions for the validation shots, one set per axis.
    pub fn fit(predictions: &[Prediction], validation: &[Shots]) -> Self {
        let fewest = validation.iter().map(Shots::count).min().unwrap_or(0);
        if fewest == 0 {
            return Self::IGNORANT;
        }
        let mut fitted = Self { limit: longest(fewest), ..Self::IGNORANT };
        for (prediction, shots) in predictions.iter().zip(validation) {
            fitted.scale[shots.axis as usize] = likeliest_scale(prediction, shots, fitted.limit);
        }
        // Each axis is now right alone, but near the sphere's surface their errors add up.
        let mut best = Self::IGNORANT;
        for margin in [1.0, 3.0, 9.0, 27.0] {
            let limit = (1.0 - margin * (1.0 - fitted.limit)).max(0.0);
            let candidate = Self { limit, ..fitted };
            let loss = cross_entropy(&candidate, predictions, validation).value;
            if loss < best.loss {
                best = Self { loss, ..candidate };
            }
        }
        best
    }

    pub fn apply(&self, vector: [f64; 3]) -> [f64; 3] {
        let scaled: [f64; 3] = std::array::from_fn(|axis| vector[axis] * self.scale[axis]);
        let length = bloch_length(scaled);
        if length > self.limit { scaled.map(|component| component * self.limit / length) } else { scaled }
    }
}

/// Laplace's rule of succession, as a Bloch length.
fn longest(checks: usize) -> f64 {
    1.0 - 2.0 / (checks as f64 + 2.0)
}

/// The s in [0, 1] that maximises Σ ln(1 + s·m·r), or 0 if the axis shows no clear skill.
fn likeliest_scale(prediction: &Prediction, shots: &Shots, limit: f64) -> f64 {
    let mut kinds = Vec::new();
    prediction.for_each_kind(shots, |vector, count| {
        kinds.push((vector[shots.axis as usize].clamp(-limit, limit), count))
    });
    let total =
        |term: &dyn Fn(f64) -> f64| kinds.iter().map(|&(aligned, count)| count * term(aligned)).sum::<f64>();
    // Under pure guessing the first sum is within two of its standard deviations 19 times in 20.
    if total(&|aligned| aligned) <= 2.0 * total(&|aligned| aligned * aligned).sqrt() {
        return 0.0;
    }
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..14 {
        let scale = (low + high) / 2.0;
        if total(&|aligned| aligned / (1.0 + scale * aligned)) > 0.0 { low = scale } else { high = scale }
    }
    high
}
