//! Density matrices, and the partial-transpose criterion.

use super::{Complex, Direction, Expectations, Ket, Operator, bell_ket, expectations, pauli_sum};
use crate::circuit::Generator;
use rand::RngExt;
use rand_distr::StandardNormal;
use std::array::from_fn;

/// Eigenvalues above minus this are zero to within floating-point rounding.
const ROUNDING: f64 = 1e-12;

/// Transposes qubit B.
pub fn partial_transpose(matrix: &Operator) -> Operator {
    Operator::from_fn(|row, column| matrix[(row & 2 | column & 1, column & 2 | row & 1)])
}

/// The eigenvalues of a finite Hermitian matrix, ascending, each with its unit eigenvector.
pub fn eigen(hermitian: &Operator) -> [(f64, Ket); 4] {
    let found = hermitian.symmetric_eigen();
    let mut pairs = from_fn(|index| (found.eigenvalues[index], found.eigenvectors.column(index).into()));
    // A sorting network, since each general sort adds kilobytes to the page's download.
    for (low, high) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
        if pairs[low].0 > pairs[high].0 {
            pairs.swap(low, high);
        }
    }
    pairs
}

/// The eigenvalues of a finite Hermitian matrix, ascending.
pub fn eigenvalues(hermitian: &Operator) -> [f64; 4] {
    let mut values: [f64; 4] = hermitian.symmetric_eigenvalues().into();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// A density matrix. Every constructor gives a Hermitian, positive matrix of trace 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DensityMatrix(Operator);

impl DensityMatrix {
    pub fn maximally_mixed() -> Self {
        Self(Operator::from_diagonal_element(0.25.into()))
    }

    /// |ψ⟩⟨ψ|, for a ket of any length but zero.
    pub fn pure(ket: &Ket) -> Self {
        let norm: f64 = ket.iter().map(Complex::norm_sqr).sum();
        Self(Operator::from_fn(|row, column| ket[row] * ket[column].conj() / norm))
    }

    /// σσ†/tr(σσ†), for any σ but zero.
    pub fn from_factor(factor: &Operator) -> Self {
        let scale = 1.0 / factor.iter().map(Complex::norm_sqr).sum::<f64>();
        let mut matrix = Operator::zeros();
        for row in 0..4 {
            for column in 0..=row {
                let entry: Complex = (0..4).map(|k| factor[(row, k)] * factor[(column, k)].conj()).sum();
                matrix[(column, row)] = entry.conj() * scale;
                matrix[(row, column)] = entry * scale;
            }
        }
        Self(matrix)
    }

    /// From the Hilbert–Schmidt measure: σ has complex Gaussian entries.
    pub fn random(generator: &mut Generator) -> Self {
        let mut normal = || generator.sample(StandardNormal);
        Self::from_factor(&Operator::from_fn(|_, _| Complex::new(normal(), normal())))
    }

    /// The state closest to a finite matrix in the Frobenius norm. It hides how far from a state the matrix was,
    /// so check users' input first.
    pub fn nearest(matrix: &Operator) -> Self {
        let pairs = eigen(&(matrix + matrix.adjoint()).scale(0.5));
        // Projects the eigenvalues on the simplex: all drop by one shift, and stop at zero.
        let (mut sum, mut shift) = (0.0, f64::NEG_INFINITY);
        for (count, (value, _)) in pairs.iter().rev().enumerate() {
            sum += value;
            shift = shift.max((sum - 1.0) / (count + 1) as f64);
        }
        Self(pairs.iter().map(|(value, ket)| Self::pure(ket).0.scale((value - shift).max(0.0))).sum())
    }

    /// `weight`·self + (1 − `weight`)·other, for a weight from 0 to 1.
    pub fn mixed_with(&self, other: &Self, weight: f64) -> Self {
        Self(self.0.scale(weight) + other.0.scale(1.0 - weight))
    }

    /// With each qubit's Bloch sphere turned about its vector, by as many radians as that is long.
    pub fn turned(&self, turns: [Direction; 2]) -> Self {
        let [on_a, on_b] = turns.map(|turn| {
            let (sin, cos) = libm::sincos(turn.norm() / 2.0);
            let [x, y, z] = (turn.try_normalize(0.0).unwrap_or(turn) * sin).into();
            pauli_sum([cos, 0.0, 0.0, 0.0]) - pauli_sum([0.0, x, y, z]) * Complex::i()
        });
        let unitary = on_a.kronecker(&on_b);
        Self(unitary * self.0 * unitary.adjoint())
    }

    pub fn matrix(&self) -> &Operator {
        &self.0
    }

    pub fn expectations(&self) -> Expectations {
        expectations(&self.0)
    }

    /// tr ρ².
    pub fn purity(&self) -> f64 {
        self.0.norm_squared()
    }

    /// The trace distance.
    pub fn distance(&self, other: &Self) -> f64 {
        eigenvalues(&(self.0 - other.0)).iter().map(|value| value.abs() / 2.0).sum()
    }

    /// ⟨Φ|ρ|Φ⟩.
    pub fn fidelity(&self) -> f64 {
        bell_ket().dotc(&(self.0 * bell_ket())).re
    }

    /// The smallest eigenvalue of the partial transpose. No other can be negative.
    pub fn smallest_transposed_eigenvalue(&self) -> f64 {
        eigenvalues(&partial_transpose(&self.0))[0]
    }

    /// The Pauli expectations of an operator whose mean here is that eigenvalue, and is negative in no separable state.
    pub fn transposed_witness(&self) -> Expectations {
        let (_, ket) = eigen(&partial_transpose(&self.0))[0];
        expectations(&partial_transpose(Self::pure(&ket).matrix()))
    }

    /// The size of the partial transpose's negative eigenvalue: ½ for |Φ⟩, and 0 for a separable state.
    pub fn negativity(&self) -> f64 {
        let smallest = self.smallest_transposed_eigenvalue();
        if smallest < -ROUNDING { -smallest } else { 0.0 }
    }

    /// The Peres–Horodecki criterion, which is exact for two qubits.
    pub fn is_entangled(&self) -> bool {
        self.negativity() > 0.0
    }

    /// det ρ^Γ, negative just for entangled states. It is far cheaper than an eigenvalue, but is lost in
    /// rounding when several eigenvalues are near zero.
    pub fn transposed_determinant(&self) -> f64 {
        let m = partial_transpose(&self.0);
        let minor = |row: usize, [left, right]: [usize; 2]| {
            m[(row, left)] * m[(row + 1, right)] - m[(row, right)] * m[(row + 1, left)]
        };
        // Laplace's expansion along the top two rows; each split is an even permutation. Every training state
        // comes through here, and nalgebra's LU decomposition takes six times as long.
        let splits = [([0, 1], [2, 3]), ([0, 2], [3, 1]), ([0, 3], [1, 2])];
        splits.iter().map(|&(a, b)| (minor(0, a) * minor(2, b) + minor(0, b) * minor(2, a)).re).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{circuit::Seed, report::Estimate};

    #[test]
    fn the_partial_transpose_acts_on_the_second_qubit() {
        let matrix = Operator::from_fn(|row, column| ((4 * row + column) as f64).into());
        let expected = [0, 4, 2, 6, 1, 5, 3, 7, 8, 12, 10, 14, 9, 13, 11, 15].map(|n| f64::from(n).into());
        assert_eq!(partial_transpose(&matrix), Operator::from_row_slice(&expected));
    }

    #[test]
    fn a_bell_pair_and_a_product_state_have_their_known_values() {
        let bell = DensityMatrix::pure(&bell_ket());
        for (value, expected) in [(bell.negativity(), 0.5), (bell.fidelity(), 1.0), (bell.purity(), 1.0)] {
            assert!((value - expected).abs() < 1e-14);
        }
        let product = DensityMatrix::pure(&Ket::from([0.3, 0.4, 0.6, 0.8].map(Complex::from)));
        assert!(!product.is_entangled());
    }

    #[test]
    fn eigenpairs_rebuild_the_matrix_and_multiply_to_the_determinant() {
        let mut generator = Seed(2).generator();
        for _ in 0..500 {
            let state = DensityMatrix::random(&mut generator);
            let transposed = partial_transpose(state.matrix());
            let pairs = eigen(&transposed);
            let rebuilt: Operator =
                pairs.iter().map(|(value, ket)| DensityMatrix::pure(ket).0.scale(*value)).sum();
            assert!((rebuilt - transposed).norm() < 1e-10);
            assert!(pairs.is_sorted_by_key(|pair| pair.0));
            let product: f64 = pairs.iter().map(|pair| pair.0).product();
            assert!((product - state.transposed_determinant()).abs() < 1e-14);
        }
    }

    #[test]
    fn the_nearest_state_keeps_a_state_and_clips_the_rest() {
        let state = DensityMatrix::random(&mut Seed(3).generator());
        assert!((DensityMatrix::nearest(state.matrix()).0 - state.0).norm() < 1e-10);
        let diagonal = |values: [f64; 4]| Operator::from_diagonal(&Ket::from(values.map(Complex::from)));
        let nearest = DensityMatrix::nearest(&diagonal([0.7, 0.5, -0.2, 0.0]));
        assert!((nearest.0 - diagonal([0.6, 0.4, 0.0, 0.0])).norm() < 1e-14);
    }

    #[test]
    fn eight_in_thirty_three_random_states_are_separable() {
        let (mut generator, trials) = (Seed(4).generator(), 100_000);
        let separable =
            (0..trials).filter(|_| DensityMatrix::random(&mut generator).transposed_determinant() >= 0.0);
        let share = Estimate::share(separable.count() as u64, trials);
        assert!((share.value - 8.0 / 33.0).abs() < 4.0 * share.error, "{share:?}");
    }
}
