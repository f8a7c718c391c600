//! The tables that score each network. Its kernels and its weights have theirs in `learn::branching`.

use crate::{learn::branching::Design, report::Estimate, table};

table! {
    pub struct ScoreRow in "score" {
        design: Design,
        accuracy: Estimate,
        states: usize,
        network: String,
        values: usize,
        measurement_settings: usize,
        paper: Option<f64>,
    }

    /// A state that the network got wrong.
    pub struct ErrorRow in "errors" {
        design: Design,
        entangled: bool,
        p: Option<f64>,
        theta: Option<f64>,
        phi: Option<f64>,
        eigenvalue: f64,
    }

    /// A bin of p for Werner states, or of the partial transpose's smallest eigenvalue for general ones.
    pub struct MarginRow in "margins" {
        design: Design,
        misjudged: Estimate,
        states: usize,
        p: Option<f64>,
        eigenvalue: Option<f64>,
    }

    pub struct ShotsRow in "shots" {
        design: Design,
        accuracy: Estimate,
        states: usize,
        shots: u64,
        /// The share of separable states called entangled.
        false_entangled: Option<Estimate>,
        /// The same two for the family's simple rule.
        baseline: Option<Estimate>,
        baseline_false_entangled: Option<Estimate>,
    }
}
