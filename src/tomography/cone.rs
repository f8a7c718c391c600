//! The barrier −ln det σ, which keeps a fit among the positive matrices, as a function of σ's Pauli coefficients.

use crate::two_qubit::{Complex, Expectations, Operator, expectations, from_expectations};
use nalgebra::SMatrix;

#[derive(Clone, Copy, PartialEq)]
pub enum Cone {
    Positive,
    /// With a positive partial transpose. For two qubits, the states in both cones are the separable ones.
    Transposed,
}

/// Each row of I, X, Y and Z has one entry: its column, and its real and imaginary parts.
const PAULI_ROWS: [[(usize, f64, f64); 2]; 4] = [
    [(0, 1.0, 0.0), (1, 1.0, 0.0)],
    [(1, 1.0, 0.0), (0, 1.0, 0.0)],
    [(1, 0.0, -1.0), (0, 0.0, 1.0)],
    [(0, 1.0, 0.0), (1, -1.0, 0.0)],
];

impl Cone {
    /// Transposing qubit B changes the sign of its Y.
    fn sign(self, pauli: usize) -> f64 {
        if self == Self::Transposed && pauli % 4 == 2 { -1.0 } else { 1.0 }
    }

    fn signed(self, coefficients: &Expectations) -> Expectations {
        coefficients.map_with_location(|pauli, _, value| value * self.sign(pauli))
    }

    /// The inverse and the determinant, by Gauss–Jordan elimination; nothing outside the cone. nalgebra's complex
    /// Cholesky factor would not notice, since it takes roots of negative pivots.
    fn invert(self, coefficients: &Expectations) -> Option<(Operator, f64)> {
        let (mut matrix, mut determinant) = (from_expectations(&self.signed(coefficients)), 1.0);
        for step in 0..4 {
            let pivot = Some(matrix[(step, step)].re).filter(|&pivot| pivot > 0.0)?;
            determinant *= pivot;
            matrix[(step, step)] = 1.0.into();
            (0..4).for_each(|column| matrix[(step, column)] /= pivot);
            for row in (0..4).filter(|&row| row != step) {
                let factor = std::mem::take(&mut matrix[(row, step)]);
                for column in 0..4 {
                    let above = matrix[(step, column)];
                    matrix[(row, column)] -= factor * above;
                }
            }
        }
        Some((matrix, determinant))
    }

    /// Infinite outside the cone.
    pub fn barrier(self, coefficients: &Expectations) -> f64 {
        self.invert(coefficients).map_or(f64::INFINITY, |(_, determinant)| -libm::log(determinant))
    }

    /// The gradient −tr(σ⁻¹P_j)/4, and the lower triangle of the Hessian tr(σ⁻¹P_j σ⁻¹P_k)/16.
    pub fn derivatives(self, coefficients: &Expectations) -> Option<(Expectations, SMatrix<f64, 16, 16>)> {
        let (inverse, _) = self.invert(coefficients)?;
        // Each P_j σ⁻¹ and its adjoint as 32 real numbers, so that the trace of a product is a dot product.
        let [mut products, mut adjoints] = [SMatrix::<f64, 32, 16>::zeros(); 2];
        for pauli in 0..16 {
            for row in 0..4 {
                let (a, b) = (PAULI_ROWS[pauli / 4][row / 2], PAULI_ROWS[pauli % 4][row % 2]);
                let phase = Complex::new(a.1, a.2) * Complex::new(b.1, b.2) * (self.sign(pauli) / 4.0);
                for column in 0..4 {
                    let Complex { re, im } = phase * inverse[(2 * a.0 + b.0, column)];
                    let (place, mirrored) = (4 * row + column, 4 * column + row);
                    (products[(place, pauli)], products[(16 + place, pauli)]) = (re, im);
                    (adjoints[(mirrored, pauli)], adjoints[(16 + mirrored, pauli)]) = (re, -im);
                }
            }
        }
        let entry = |j, k| if j < k { 0.0 } else { products.column(j).dot(&adjoints.column(k)) };
        Some((self.signed(&expectations(&inverse)) / -4.0, SMatrix::from_fn(entry)))
    }
}
