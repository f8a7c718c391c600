//! A density matrix known to a few digits. A verdict must hold for every matrix that rounds to it.

use super::{Assessment, Verdict};
use crate::two_qubit::{DensityMatrix, Ket, Operator, bell_ket, eigen, partial_transpose};

/// What double precision leaves of an exact matrix.
const ARITHMETIC: f64 = 1e-12;

#[derive(Clone, Debug)]
pub struct RoundedMatrix {
    matrix: Operator,
    /// How far the real and the imaginary part of each entry may be off.
    slack: Operator,
}

/// The most that errors within `slack` can change ⟨ket|M|ket⟩.
fn reach(slack: &Operator, ket: &Ket) -> f64 {
    let term = |index: usize| {
        let weight = ket[index % 4].conj() * ket[index / 4];
        weight.re.abs() * slack[index].re + weight.im.abs() * slack[index].im
    };
    (0..16).map(term).sum::<f64>() + ARITHMETIC
}

/// No eigenvalue moves by more than the largest sum of a row's errors.
fn reach_of_any(slack: &Operator) -> f64 {
    let row_sum = |row: usize| (0..4).map(|column| slack[(row, column)].norm_sqr().sqrt()).sum::<f64>();
    (0..4).map(row_sum).fold(0.0, f64::max)
}

impl RoundedMatrix {
    /// `rounding` gives the largest error of a real number in it. A matrix with no imaginary part is taken as real.
    pub fn new(matrix: Operator, rounding: &dyn Fn(f64) -> f64) -> Self {
        let is_real = matrix.iter().all(|entry| entry.im == 0.0);
        let slack = Operator::from_fn(|row, column| {
            let entry = matrix[(row, column)];
            let imaginary = if is_real || row == column { 0.0 } else { rounding(entry.im) };
            crate::two_qubit::Complex::new(rounding(entry.re), imaginary)
        });
        Self { matrix, slack }
    }

    /// The error names the condition for a state that fails beyond rounding.
    pub fn assess(&self) -> Result<Assessment, String> {
        let Self { matrix, slack } = self;
        for (row, column) in (0..4).flat_map(|row| (row..4).map(move |column| (row, column))) {
            let gap = matrix[(row, column)] - matrix[(column, row)].conj();
            let allowed = slack[(row, column)] + slack[(column, row)];
            if gap.re.abs() > allowed.re + ARITHMETIC
                || gap.im.abs() > allowed.im.max(allowed.re) + ARITHMETIC
            {
                let (row, column) = (row + 1, column + 1);
                let cause = if row == column {
                    "is not real".into()
                } else {
                    format!("is not the conjugate of entry ({column}, {row})")
                };
                return Err(format!("it is not Hermitian: entry ({row}, {column}) {cause}"));
            }
        }
        let trace = matrix.trace().re;
        if (trace - 1.0).abs() > slack.trace().re + ARITHMETIC {
            return Err(format!("its trace is {}, not 1", figure(trace)));
        }
        if let Some(largest) = matrix.iter().map(|entry| entry.norm_sqr().sqrt()).find(|&size| size > 2.0) {
            return Err(format!(
                "it is not positive: an entry has size {}, which forces a negative eigenvalue",
                figure(largest)
            ));
        }
        let hermitian = (matrix + matrix.adjoint()).scale(0.5);
        if let Some((value, _)) =
            eigen(&hermitian).into_iter().find(|(value, ket)| value + reach(slack, ket) < 0.0)
        {
            return Err(format!("it is not positive: it has the negative eigenvalue {}", figure(value)));
        }

        let (smallest, witness) = eigen(&partial_transpose(&hermitian))[0];
        let transposed_slack = partial_transpose(slack);
        let eigenvalue_error = reach(&transposed_slack, &witness);
        let (verdict, finding) = if smallest + eigenvalue_error < 0.0 {
            (Verdict::Entangled, "which rounding cannot lift to zero")
        } else if smallest + ARITHMETIC >= reach_of_any(&transposed_slack) {
            (Verdict::Separable, "which rounding cannot take below zero")
        } else {
            (
                Verdict::Undecided,
                "and the digits given leave its sign open. Give more digits, or exact fractions",
            )
        };
        let reason =
            format!("The partial transpose's smallest eigenvalue is {}, {finding}.", figure(smallest));
        let fidelity_error = reach(slack, &bell_ket());
        Ok(Assessment {
            state: DensityMatrix::nearest(&hermitian),
            verdict,
            reason,
            eigenvalue_error,
            fidelity_error,
        })
    }
}

/// Short, yet not so short that a fault looks like none.
fn figure(value: f64) -> String {
    let distance = (value - value.round()).abs();
    let scale = libm::pow(10.0, (2.0 - libm::log10(distance).floor()).clamp(4.0, 12.0));
    ((value * scale).round() / scale + 0.0).to_string().replace('-', "−")
}
