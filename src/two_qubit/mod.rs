//! Two-qubit states: families, the partial transpose and entanglement.
//!
//! The basis is |00⟩, |01⟩, |10⟩, |11⟩, with qubit A first.

mod density_matrix;
mod family;
mod pauli;

pub use density_matrix::{DensityMatrix, eigen, eigenvalues, partial_transpose};
pub use family::{Family, Parameter};
pub use pauli::{
    Direction, Expectations, expectations, from_expectations, pauli_name, pauli_sum, product_expectations,
};

pub type Complex = nalgebra::Complex<f64>;

/// An operator on both qubits.
pub type Operator = nalgebra::Matrix4<Complex>;

/// Amplitudes of both qubits.
pub type Ket = nalgebra::Vector4<Complex>;

/// |Φ⟩ = (|00⟩ + |11⟩)/√2.
pub fn bell_ket() -> Ket {
    Ket::from([1.0, 0.0, 0.0, 1.0].map(|amplitude| (amplitude * std::f64::consts::FRAC_1_SQRT_2).into()))
}
