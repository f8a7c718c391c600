//! Two-qubit gates drawn uniformly from U(4).

use super::Seed;
use nalgebra::{Complex, Matrix4};
use rand::RngExt;

/// An index is the bit of the gate's first site plus twice that of its second.
pub type Unitary = Matrix4<Complex<f64>>;

/// A complex Gaussian matrix with each column made orthonormal to those before: the Q of its QR, with R's phases
/// divided out. nalgebra's own `qr` takes several times as long in WASM. Released links fix the transposition.
pub fn haar_unitary(seed: Seed) -> Unitary {
    let mut rng = seed.generator();
    let gaussians = std::iter::repeat_with(|| {
        let radius = (-libm::log(1.0 - rng.random::<f64>())).sqrt();
        let (sine, cosine) = libm::sincos(std::f64::consts::TAU * rng.random::<f64>());
        Complex::new(radius * cosine, radius * sine)
    });
    let mut matrix = Unitary::from_iterator(gaussians);
    for index in 0..4 {
        let (earlier, mut column) = matrix.columns_range_pair_mut(..index, index);
        for basis in earlier.column_iter() {
            column -= basis * basis.dotc(&column);
        }
        column.unscale_mut(column.norm_squared().sqrt());
    }
    matrix.transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gates_are_unitary_with_the_moments_of_the_haar_measure() {
        const DRAWS: u64 = 40_000;
        let (mut second, mut fourth) = (0.0, 0.0);
        for index in 0..DRAWS {
            let matrix = haar_unitary(Seed(5).child(index));
            assert!((matrix * matrix.adjoint() - Unitary::identity()).norm() < 1e-9);
            second += matrix.trace().norm_sqr() / DRAWS as f64;
            fourth += matrix.trace().norm_sqr().powi(2) / DRAWS as f64;
        }
        // Four standard errors: the variances are 2 − 1 and 24 − 4.
        assert!((second - 1.0).abs() < 4.0 * (1.0 / DRAWS as f64).sqrt(), "E|tr U|² = {second}");
        assert!((fourth - 2.0).abs() < 4.0 * (20.0 / DRAWS as f64).sqrt(), "E|tr U|⁴ = {fourth}");
    }
}
