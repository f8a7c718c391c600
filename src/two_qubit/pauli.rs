//! Hermitian operators as real Pauli coefficients.

use super::{Complex, Operator};
use nalgebra::{Matrix2, SVector, Vector3};
use std::array::from_fn;

/// tr(ρ·σ_a⊗σ_b) at index 4a + b, with σ = I, X, Y, Z. The first is the trace.
pub type Expectations = SVector<f64, 16>;

/// tr(M·σ) for σ = I, X, Y, Z.
#[inline(always)]
fn traces([[m00, m01], [m10, m11]]: [[Complex; 2]; 2]) -> [Complex; 4] {
    let difference = m01 - m10;
    [m00 + m11, m01 + m10, Complex::new(-difference.im, difference.re), m00 - m11]
}

/// c_I·I + c_X·X + c_Y·Y + c_Z·Z.
pub fn pauli_sum([i, x, y, z]: [f64; 4]) -> Matrix2<Complex> {
    Matrix2::new((i + z).into(), Complex::new(x, -y), Complex::new(x, y), (i - z).into())
}

/// Of the Hermitian part of `matrix`.
pub fn expectations(matrix: &Operator) -> Expectations {
    let blocks: [[_; 2]; 2] =
        from_fn(|i| from_fn(|j| traces(from_fn(|k| from_fn(|l| matrix[(2 * i + k, 2 * j + l)])))));
    let by_b: [_; 4] = from_fn(|b| traces(from_fn(|i| from_fn(|j| blocks[i][j][b]))));
    from_fn(|index| by_b[index % 4][index / 4].re).into()
}

/// The Hermitian matrix with these expectations. It need not be a state.
pub fn from_expectations(values: &Expectations) -> Operator {
    let [i, x, y, z] = from_fn(|a| pauli_sum(from_fn(|b| values[4 * a + b] / 4.0)));
    let y = y * Complex::i();
    let blocks = [[i + z, x - y], [x + y, i - z]];
    Operator::from_fn(|row, column| blocks[row / 2][column / 2][(row % 2, column % 2)])
}

/// A unit vector on the Bloch sphere. Light that is H, D or L lies along +Z, +X or +Y.
pub type Direction = Vector3<f64>;

/// Of the pure product state with qubits A and B along these directions.
pub fn product_expectations(directions: &[Direction; 2]) -> Expectations {
    let [a, b] = directions.map(|along| [1.0, along.x, along.y, along.z]);
    Expectations::from_fn(|index, _| a[index / 4] * b[index % 4])
}

/// Such as "XZ", for an index of [`Expectations`].
pub fn pauli_name(index: usize) -> String {
    [index / 4, index % 4].map(|pauli| ["I", "X", "Y", "Z"][pauli]).concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{circuit::Seed, two_qubit::DensityMatrix};

    #[test]
    fn expectations_are_traces_with_the_textbook_matrices_and_invert() {
        let (zero, one, i) = (Complex::from(0.0), Complex::from(1.0), Complex::i());
        let paulis = [
            Matrix2::new(one, zero, zero, one),
            Matrix2::new(zero, one, one, zero),
            Matrix2::new(zero, -i, i, zero),
            Matrix2::new(one, zero, zero, -one),
        ];
        let state = DensityMatrix::random(&mut Seed(1).generator());
        let values = state.expectations();
        for (index, value) in values.iter().enumerate() {
            let trace = (state.matrix() * paulis[index / 4].kronecker(&paulis[index % 4])).trace();
            assert!((trace - value).norm_sqr() < 1e-28, "{index}");
        }
        assert!((from_expectations(&values) - state.matrix()).norm() < 1e-14);
    }
}
