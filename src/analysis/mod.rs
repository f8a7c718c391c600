//! Finite-size scaling: crossings, the collapse, and its bootstrap. docs/scaling.md has the method.

mod collapse;
mod critical_point;
mod crossing;
mod fit;
mod least_squares;
mod master_curve;

pub use collapse::{Collapse, Method, Sample, Scaling};
pub use critical_point::Analysis;
pub use crossing::{Crossing, crossings};
pub use fit::{Ansatz, Fit, Verdict};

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
