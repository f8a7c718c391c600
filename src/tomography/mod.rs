//! Whether a measured two-qubit state is entangled, allowing for shot noise or for rounding.

mod counts;
mod likelihood;
mod rounded;

pub use counts::{Count, Fit, MOST_COUNTS, Tomography};
pub use rounded::RoundedMatrix;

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
    pub state: DensityMatrix,
    pub verdict: Verdict,
    /// Why, in a sentence.
    pub reason: String,
    /// Of the partial transpose's smallest eigenvalue, and so of the negativity.
    pub eigenvalue_error: f64,
    pub fidelity_error: f64,
}
