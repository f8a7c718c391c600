//! Two-qubit gates drawn uniformly from U(4).

use super::Gate;
use nalgebra::Complex;
use rand::RngExt;

/// Row by row. An index is the bit of the gate's first site plus twice that of its second.
pub type Unitary = [[Complex<f64>; 4]; 4];

impl Gate {
    /// Gram–Schmidt on a complex Gaussian matrix, which is its QR with R's phases divided out.
    pub fn haar(self) -> Unitary {
        let mut rng = self.draw.generator();
        let mut gaussian = || {
            let radius = (-libm::log(1.0 - rng.random::<f64>())).sqrt();
            let (sine, cosine) = libm::sincos(std::f64::consts::TAU * rng.random::<f64>());
            Complex::new(radius * cosine, radius * sine)
        };
        let mut rows: Unitary = std::array::from_fn(|_| std::array::from_fn(|_| gaussian()));
        for index in 0..4 {
            let (earlier, [row, ..]) = rows.split_at_mut(index) else { unreachable!() };
            for basis in earlier {
                let overlap: Complex<f64> =
                    basis.iter().zip(&*row).map(|(left, right)| left.conj() * right).sum();
                row.iter_mut().zip(basis).for_each(|(entry, basis)| *entry -= overlap * *basis);
            }
            let norm = row.iter().map(Complex::norm_sqr).sum::<f64>().sqrt();
            row.iter_mut().for_each(|entry| *entry /= norm);
        }
        rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::circuit::Seed;

    #[test]
    fn gates_are_unitary_with_the_moments_of_the_haar_measure() {
        const DRAWS: u64 = 40_000;
        let (mut second, mut fourth) = (0.0, 0.0);
        for index in 0..DRAWS {
            let gate = Gate { sites: [0, 1], draw: Seed(5).child(index) }.haar();
            let matrix = nalgebra::Matrix4::from(gate);
            assert!((matrix * matrix.adjoint() - nalgebra::Matrix4::identity()).norm() < 1e-9);
            second += matrix.trace().norm_sqr() / DRAWS as f64;
            fourth += matrix.trace().norm_sqr().powi(2) / DRAWS as f64;
        }
        // Four standard errors: the variances are 2 − 1 and 24 − 4.
        assert!((second - 1.0).abs() < 4.0 * (1.0 / DRAWS as f64).sqrt(), "E|tr U|² = {second}");
        assert!((fourth - 2.0).abs() < 4.0 * (20.0 / DRAWS as f64).sqrt(), "E|tr U|⁴ = {fourth}");
    }
}
