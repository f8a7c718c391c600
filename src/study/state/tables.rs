//! The tables about one measured state.

use crate::{report::Estimate, table, tomography::Witness, two_qubit::pauli_name};

table! {
    pub struct StateRow in "state" {
        verdict: String,
        /// Where the data fix them.
        negativity: Option<Estimate>,
        fidelity: Option<Estimate>,
        source: String,
        reason: String,
        test: Option<TestColumns>,
    }

    /// What only counts have.
    pub struct TestColumns in "state" {
        p_value: f64,
        chi2: f64,
        chi2_shot_noise: f64,
        /// The expectation value of the operator in the table `operator`.
        witness: Option<Estimate>,
        drift: f64,
        drift_source: String,
        detectors: f64,
        allowed: String,
        next_basis: Option<String>,
        next_pairs: Option<f64>,
        advice: Option<String>,
    }

    pub struct EntryRow in "matrix" {
        row: String,
        column: String,
        real: f64,
        imaginary: f64,
    }

    pub struct SpectrumRow in "spectrum" {
        rank: usize,
        state: f64,
        transposed: Estimate,
    }

    pub struct CountRow in "counts" {
        setting: usize,
        name: Option<String>,
        count: f64,
        fitted: f64,
        /// The best separable state's.
        separable: Option<f64>,
        /// In the witness.
        weight: Option<f64>,
    }

    /// A term of the witness.
    pub struct OperatorRow in "operator" {
        pauli: String,
        coefficient: f64,
    }

    pub struct NetworkRow in "network" {
        network: String,
        family: String,
        /// Its estimate, which holds only within the family.
        verdict: Option<String>,
        probability: Option<f64>,
        /// Why it gives no answer.
        unfamiliar: Option<String>,
    }
}

impl OperatorRow {
    /// Without the terms that only rounding leaves.
    pub fn all(witness: &Witness) -> impl Iterator<Item = Self> {
        let terms =
            witness.coefficients.iter().enumerate().filter(|(_, coefficient)| coefficient.abs() > 1e-9);
        terms.map(|(index, &coefficient)| Self { pauli: pauli_name(index), coefficient })
    }
}

impl CountRow {
    pub fn all(fit: &crate::tomography::Fit) -> impl Iterator<Item = Self> {
        let witness = fit.witness();
        let rows = fit.counts.settings().zip(fit.comparison()).enumerate();
        rows.map(move |(index, (setting, [count, fitted, separable]))| {
            let weight = witness.as_ref().map(|witness| witness.weights[index]);
            Self {
                setting: index + 1,
                name: setting.name(),
                count,
                fitted,
                separable: Some(separable),
                weight,
            }
        })
    }
}
