//! Whether a measured two-qubit state is entangled, and what to measure to prove it.

mod advice;
mod allowance;
mod basis;
mod cone;
mod counts;
mod learning;
mod likelihood;
mod members;
mod power;
mod rounded;
mod verdict;

pub use advice::Advice;
pub use allowance::{Allowance, Drift, DriftSource};
pub use basis::{Basis, Setting, tomography_settings, waveplates};
pub use counts::{Count, Tomography};
pub use learning::learn_bases;
pub use members::Membership;
pub use power::{Power, SURE_ENOUGH, expected_pairs, pairs_needed};
pub use rounded::RoundedMatrix;
pub use verdict::{Fit, THRESHOLD, Witness, p_value};

use crate::two_qubit::DensityMatrix;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Entangled,
    Separable,
    /// The data allow both.
    Undecided,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["entangled", "separable", "undecided"][self as usize]
    }
}

pub struct Assessment {
    /// Where counts leave part of it open, the most mixed of the states that fit best.
    pub state: DensityMatrix,
    pub verdict: Verdict,
    /// Why, in a sentence or two.
    pub reason: String,
    /// Of the partial transpose's smallest eigenvalue, and so of the negativity. NaN if the data do not fix it.
    pub eigenvalue_error: f64,
    /// NaN likewise.
    pub fidelity_error: f64,
}

#[cfg(test)]
mod tests;
