//! Finite-size scaling: from curves for several sizes to a critical point, or to the reason why there is none.
//! docs/fitter.md has the method.

mod average;
mod collapse;
mod correction;
mod critical_point;
mod crossing;
mod fit;
mod least_squares;
mod master_curve;
mod paper;
mod status;
mod weights;
mod window;

pub use average::{Parameter, Solution};
pub use collapse::{Collapse, Method, Sample, Scaling};
pub use critical_point::{Analysis, Ansatz};
pub use crossing::Crossing;
pub use fit::Fit;
pub use status::FitStatus;
pub use weights::{Point, allow_for_rounding};
pub use window::Window;

/// The distinct values, ascending.
fn distinct(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values = ascending(values.collect());
    values.dedup();
    values
}

#[inline(never)]
fn ascending(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// Interpolates in an ascending list; `share` runs from 0 to 1.
fn quantile(ascending: &[f64], share: f64) -> f64 {
    let position = share * (ascending.len() - 1) as f64;
    let below = position as usize;
    let above = (below + 1).min(ascending.len() - 1);
    ascending[below] + (ascending[above] - ascending[below]) * (position - below as f64)
}

/// The least and the greatest.
fn span(values: impl Iterator<Item = f64>) -> [f64; 2] {
    values.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
}

/// The curve of each size, from samples in order of size and then of x.
fn curves(samples: &[Sample]) -> Vec<&[Sample]> {
    samples.chunk_by(|left, right| left.size == right.size).collect()
}

#[cfg(test)]
mod tests;
