//! A density matrix known to a few digits. A verdict must hold for every matrix that rounds to it, and for the
//! noise that it betrays if it is not quite a state.

use super::{Assessment, Verdict};
use crate::two_qubit::{DensityMatrix, Ket, Operator, bell_ket, eigen, eigenvalues, partial_transpose};

/// What double precision leaves of an exact matrix.
const ARITHMETIC: f64 = 1e-12;

/// How far from a state a measured matrix may be. Linear inversion of the counts in James et al., Phys. Rev. A 64,
/// 052312 gives an eigenvalue near −0.07.
const MOST_NEGATIVE: f64 = 0.08;
const MOST_TRACE_ERROR: f64 = 0.05;
const MOST_ASYMMETRY: f64 = 0.02;

/// The shortfall shows the noise in one direction only, and it may be larger in the one that decides.
const NOISE_PER_SHORTFALL: f64 = 4.0;

/// A zero that is written to two decimals or more may be meant exactly.
const FINE_ROUNDING: f64 = 0.0051;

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

/// A lower bound for every matrix within `slack` of this one. By Gershgorin's theorem, an error becomes positive
/// once each row's sum of errors is added to its diagonal.
fn least_eigenvalue(matrix: &Operator, slack: &Operator) -> f64 {
    let row_sum = |row: usize| (0..4).map(|column| slack[(row, column)].norm_sqr().sqrt()).sum::<f64>();
    eigenvalues(&(matrix - Operator::from_diagonal(&Ket::from_fn(|row, _| row_sum(row).into()))))[0]
        + ARITHMETIC
}

/// The worst way in which a matrix fails to be a state.
struct Shortfall {
    size: f64,
    cause: Option<String>,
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

    /// How far the matrix is from a state, beyond rounding. The error names the condition that fails by too much.
    fn shortfall(&self) -> Result<Shortfall, String> {
        let Self { matrix, slack } = self;
        let mut faults = Vec::new();
        for (row, column) in (0..4).flat_map(|row| (row..4).map(move |column| (row, column))) {
            let gap = matrix[(row, column)] - matrix[(column, row)].conj();
            let allowed = slack[(row, column)] + slack[(column, row)];
            let excess = (gap.re.abs() - allowed.re).max(gap.im.abs() - allowed.im.max(allowed.re));
            let (row, column) = (row + 1, column + 1);
            let cause = if row == column {
                "is not real".into()
            } else {
                format!("is not the conjugate of entry ({column}, {row})")
            };
            faults.push((
                excess,
                MOST_ASYMMETRY,
                format!("it is not Hermitian: entry ({row}, {column}) {cause}"),
            ));
        }
        let trace = matrix.trace().re;
        let excess = (trace - 1.0).abs() - slack.trace().re;
        faults.push((excess, MOST_TRACE_ERROR, format!("its trace is {}, not 1", figure(trace))));
        if let Some(largest) = matrix.iter().map(|entry| entry.norm_sqr().sqrt()).find(|&size| size > 2.0) {
            let cause = format!("an entry has size {}, which forces a negative eigenvalue", figure(largest));
            faults.push((largest, 0.0, format!("it is not positive: {cause}")));
        } else {
            for (value, ket) in eigen(&self.hermitian()) {
                let cause = format!("it is not positive: it has the negative eigenvalue {}", figure(value));
                faults.push((-value - reach(slack, &ket), MOST_NEGATIVE, cause));
            }
        }
        let mut worst = Shortfall { size: 0.0, cause: None };
        for (size, limit, cause) in faults {
            if size > limit {
                return Err(cause);
            } else if size > worst.size + ARITHMETIC {
                worst = Shortfall { size, cause: Some(cause) };
            }
        }
        Ok(worst)
    }

    fn hermitian(&self) -> Operator {
        (self.matrix + self.matrix.adjoint()).scale(0.5)
    }

    /// The error names the condition for a state that fails by more than a measured matrix would.
    pub fn assess(&self) -> Result<Assessment, String> {
        let Shortfall { size, cause } = self.shortfall()?;
        let (hermitian, noise) = (self.hermitian(), NOISE_PER_SHORTFALL * size);
        let (transposed, slack) = (partial_transpose(&hermitian), partial_transpose(&self.slack));
        let (smallest, ket) = eigen(&transposed)[0];
        let rounding = reach(&slack, &ket);
        let doubt = if cause.is_some() { "rounding and noise" } else { "rounding" };
        // Without this, no number of digits would decide a matrix such as diag(½, 0, 0, ½).
        let exact_zeros = slack.zip_map(&transposed, |error, entry| {
            if entry == 0.0.into() && error.re <= FINE_ROUNDING { 0.0.into() } else { error }
        });
        let (verdict, finding) = if smallest + rounding + noise < 0.0 {
            (Verdict::Entangled, format!("which {doubt} cannot lift to zero"))
        } else if least_eigenvalue(&transposed, &slack) >= noise {
            (Verdict::Separable, format!("which {doubt} cannot take below zero"))
        } else if least_eigenvalue(&transposed, &exact_zeros) >= noise {
            (Verdict::Separable, "and rounding cannot take it below zero if the zeros are exact".into())
        } else if cause.is_some() {
            (Verdict::Undecided, "and noise leaves its sign open. Give the counts that it came from".into())
        } else {
            let advice =
                "Exact fractions will decide, and so will more digits unless the state is on the boundary";
            (Verdict::Undecided, format!("and the digits given leave its sign open. {advice}"))
        };
        let state =
            DensityMatrix::nearest(&hermitian.unscale(if size > 0.0 { hermitian.trace().re } else { 1.0 }));
        let mut reason =
            format!("The partial transpose's smallest eigenvalue is {}, {finding}.", figure(smallest));
        if let Some(cause) = cause {
            let distance =
                eigenvalues(&(hermitian - state.matrix())).iter().map(|value| value.abs() / 2.0).sum();
            reason += &format!(
                " The matrix is a little short of being a state, because {cause}. The nearest state is at trace distance \
                 {}, and the verdict allows for noise of {}.",
                figure(distance),
                figure(noise)
            );
        }
        let (eigenvalue_error, fidelity_error) = (rounding + size, reach(&self.slack, &bell_ket()) + size);
        Ok(Assessment { state, verdict, reason, eigenvalue_error, fidelity_error })
    }
}

/// Short, yet not so short that a fault looks like none.
fn figure(value: f64) -> String {
    let distance = (value - value.round()).abs();
    let scale = libm::pow(10.0, (2.0 - libm::log10(distance).floor()).clamp(4.0, 12.0));
    ((value * scale).round() / scale + 0.0).to_string().replace('-', "−")
}
