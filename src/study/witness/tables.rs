//! The tables of the witness study. It shares `counts` and `operator` with the state study.

use crate::{report::Estimate, table};

table! {
    pub struct WitnessRow in "witness" {
        bases: Option<usize>,
        /// In all bases together, for a proof in nine runs of ten.
        pairs: Option<Estimate>,
        /// Of the source.
        negativity: f64,
        reason: String,
    }

    /// One qubit's axis, and the fast axes of the plates that pass its + end, in degrees.
    pub struct BasisRow in "bases" {
        basis: usize,
        qubit: String,
        x: f64,
        y: f64,
        z: f64,
        qwp: f64,
        hwp: f64,
    }

    /// A count to make. The state study reads the table once they are filled in.
    pub struct SheetRow in "sheet" {
        qwp_first_a: f64,
        hwp_a: f64,
        qwp_first_b: f64,
        hwp_b: f64,
        counts: Option<u64>,
    }

    pub struct PlanRow in "plans" {
        plan: String,
        settings: usize,
        pairs: Option<Estimate>,
    }

    pub struct PowerRow in "power" {
        plan: String,
        pairs: f64,
        proved: Estimate,
    }
}
