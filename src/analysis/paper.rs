//! Errors for the paper's method. Its misfit is no χ², so its curvature says nothing, and the data are redrawn.

use super::{Fit, Parameter, Solution};
use crate::circuit::{Generator, Seed};
use rand::RngExt;

const RESAMPLES: usize = 200;

/// A parametric bootstrap: refits data redrawn within their errors. It knows nothing of finite-size bias.
pub(super) fn bootstrap(fit: &Fit) -> Solution {
    let (mut rng, mut squares) = (Seed(0).named("bootstrap").generator(), [0.0; 3]);
    for _ in 0..RESAMPLES {
        let mut redrawn = fit.clone();
        redrawn.samples.iter_mut().for_each(|sample| sample.y += sample.error * gaussian(&mut rng));
        let found = redrawn.descended().parameters;
        (0..3).for_each(|index| squares[index] += (found[index] - fit.parameters[index]).powi(2));
    }
    let parameters = std::array::from_fn(|index| {
        let error = (squares[index] / RESAMPLES as f64).sqrt();
        Parameter { value: fit.parameters[index], error, statistical: error }
    });
    Solution { parameters, correction_weight: 0.0, corrected: fit.samples.clone() }
}

/// Box–Muller with `libm`, so that every platform draws the same bits.
pub(super) fn gaussian(rng: &mut Generator) -> f64 {
    let (radius, turn): (f64, f64) = (rng.random(), rng.random());
    (-2.0 * libm::log(1.0 - radius)).sqrt() * libm::cos(std::f64::consts::TAU * turn)
}
