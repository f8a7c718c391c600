//! Corrections to scaling, as changes to the data that would leave a pure collapse.
//!
//! With u = p − p_c and r = (L₀/L)^ω, where L₀ is the smallest size, the full model is
//!
//! ```text
//! y·L^a = (1 + factor·r) · f[(u + bend·u²)(1 + stretch·r)·L^(1/ν)] + offset·r
//! ```
//!
//! `bend` is in units of half the range of p, and `offset` of half the range of y.

use super::{Sample, span};

/// p_c, ν, the exponent of y, the four amplitudes, and ln ω.
pub(super) type Parameters = [f64; 8];

pub(super) const Y_EXPONENT: usize = 2;
pub(super) const FACTOR: usize = 3;
pub(super) const OFFSET: usize = 4;
pub(super) const STRETCH: usize = 5;
pub(super) const BEND: usize = 6;
pub(super) const LN_OMEGA: usize = 7;

/// For each parameter from `FACTOR` on, a range that keeps the change monotonic, and the width of a Gaussian
/// prior about 0. Three or four sizes cannot fix them all, and a term as large as the data is no correction.
const LIMITS: [([f64; 2], f64); 5] =
    [([-0.9, 3.0], 0.3), ([-3.0, 3.0], 0.3), ([-0.9, 3.0], 0.3), ([-0.5, 0.5], 0.3), ([-1.5, 1.5], 0.5)];

/// Lets `terms` vary, with ω if one of them needs it.
pub(super) fn free(ranges: &mut [[f64; 2]; 8], terms: &[usize]) {
    let omega = terms.iter().any(|&term| term != BEND).then_some(&LN_OMEGA);
    terms.iter().chain(omega).for_each(|&term| ranges[term] = LIMITS[term - FACTOR].0);
}

/// The priors, as further residuals.
pub(super) fn priors(parameters: &Parameters) -> impl Iterator<Item = f64> {
    parameters[FACTOR..].iter().zip(LIMITS).map(|(value, (_, width))| value / width)
}

/// The samples, which are in order of size, with the correction taken out.
pub(super) fn remove(samples: &[Sample], parameters: &Parameters) -> Vec<Sample> {
    let &[p_c, _, y_exponent, factor, offset, stretch, bend, ln_omega] = parameters;
    let mut samples = samples.to_vec();
    if [factor, offset, stretch, bend] == [0.0; 4] {
        return samples;
    }
    let half = |[low, high]: [f64; 2]| (high - low) / 2.0;
    let (smallest, omega) = (samples[0].size, libm::exp(ln_omega));
    let bend = bend / half(span(samples.iter().map(|sample| sample.x)));
    let gain = |size: f64| if y_exponent == 0.0 { 1.0 } else { libm::pow(size / smallest, y_exponent) };
    let ends = samples.chunk_by(|left, right| left.size == right.size).flat_map(|curve| {
        let gain = gain(curve[0].size);
        span(curve.iter().map(|sample| sample.y * gain))
    });
    let offset = offset * half(span(ends));
    for curve in samples.chunk_by_mut(|left, right| left.size == right.size) {
        let r = libm::pow(smallest / curve[0].size, omega);
        let (offset, shrink) = (offset * r / gain(curve[0].size), 1.0 / (1.0 + factor * r));
        for sample in curve {
            let u = sample.x - p_c;
            sample.x = p_c + (u + bend * u * u) * (1.0 + stretch * r);
            (sample.y, sample.error) = ((sample.y - offset) * shrink, sample.error * shrink);
        }
    }
    samples
}
