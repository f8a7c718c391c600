//! The paper's idea, literally: an expectation value as strided convolutions of ρ with transposed observables.
//! The page steps through it, and the network is tested against it.

use crate::{report::Row, two_qubit::Complex};
use nalgebra::{DMatrix, SMatrix};

/// A complex matrix of any size.
pub type Square = DMatrix<Complex>;

pub fn dynamic<const SIZE: usize>(matrix: &SMatrix<Complex, SIZE, SIZE>) -> Square {
    Square::from_column_slice(SIZE, SIZE, matrix.as_slice())
}

/// Rows of `[re, im]`.
pub fn to_json(matrix: &Square) -> Row {
    matrix.row_iter().map(|row| row.iter().map(|entry| vec![entry.re, entry.im]).collect::<Row>()).collect()
}

/// A convolutional layer with no bias or activation, whose stride is the kernel's size.
fn convolve(input: &Square, kernel: &Square) -> Square {
    let (stride, size) = (kernel.nrows(), input.nrows() / kernel.nrows());
    Square::from_fn(size, size, |down, across| {
        input.view((down * stride, across * stride), kernel.shape()).dot(kernel)
    })
}

/// ρ, and then each layer's output, for M = `factors[0]` ⊗ `factors[1]` ⊗ …. The first layer takes the last
/// factor, and the last output is tr(ρM).
pub fn layers(state: &Square, factors: &[Square]) -> Vec<Square> {
    let mut outputs = vec![state.clone()];
    for (layer, factor) in factors.iter().rev().enumerate() {
        outputs.push(convolve(&outputs[layer], &factor.transpose()));
    }
    outputs
}

/// Back-propagates the real `error` at the output. Gives the gradient by the entries of each factor's kernel.
pub fn kernel_gradients(state: &Square, factors: &[Square], error: f64) -> Vec<Square> {
    let inputs = layers(state, factors);
    let mut errors = Square::from_element(1, 1, error.into());
    let mut gradients = Vec::new();
    for (factor, input) in factors.iter().zip(inputs.iter().rev().skip(1)) {
        let stride = factor.nrows();
        let met_by = |entry| input.view_with_steps(entry, errors.shape(), (stride - 1, stride - 1));
        gradients.push(Square::from_fn(stride, stride, |row, column| met_by((row, column)).dot(&errors)));
        errors = errors.kronecker(&factor.transpose());
    }
    gradients
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        circuit::{Generator, Seed},
        learn::branching::{Example, Factor, Network, design::tests::design},
        two_qubit::{DensityMatrix, Family},
    };
    use rand::RngExt;

    /// Positive, with trace 1.
    fn random_state(size: usize, generator: &mut Generator) -> Square {
        let mut number = || generator.random::<f64>() - 0.5;
        let factor = DMatrix::from_fn(size, size, |_, _| Complex::new(number(), number()));
        let product = &factor * factor.adjoint();
        &product / product.trace()
    }

    fn trace(state: &Square, factors: &[Square]) -> Complex {
        let observable = factors.iter().cloned().reduce(|left, right| left.kronecker(&right));
        (state * observable.unwrap()).trace()
    }

    #[test]
    fn convolutions_give_the_trace_and_stay_hermitian_for_any_subsystems() {
        let mut generator = Seed(1).generator();
        for sizes in [&[2, 2][..], &[2, 3], &[3, 2], &[2, 2, 2]] {
            let state = random_state(sizes.iter().product(), &mut generator);
            let factors: Vec<_> = sizes.iter().map(|&size| random_state(size, &mut generator)).collect();
            let outputs = layers(&state, &factors);
            assert!((outputs[sizes.len()][0] - trace(&state, &factors)).norm_sqr() < 1e-28);
            for matrix in outputs.iter().chain(&kernel_gradients(&state, &factors, -1.3)) {
                assert!((matrix - matrix.adjoint()).norm() < 1e-14, "{sizes:?}");
            }
        }
    }

    #[test]
    fn the_networks_features_are_the_trace_and_the_convolution() {
        let mut generator = Seed(2).generator();
        for (paths, kernels) in [(3, [1, 1]), (2, [2, 2]), (1, [4, 4]), (2, [1, 3])] {
            let network = Network::start(design(Family::G2, paths, kernels), &mut generator);
            let state = DensityMatrix::random(&mut generator);
            let features = network.measure(Example::columns(&[Example::of(&state)]));
            assert_eq!(features.len(), network.design.observables());
            for (feature, observable) in features.into_iter().zip(network.observables()) {
                let (rho, factors) = (dynamic(state.matrix()), observable.factors.map(Factor::matrix));
                let direct = observable.expectation(&state.expectations()).into();
                for expected in [trace(&rho, &factors), layers(&rho, &factors)[2][0], direct] {
                    assert!((expected - f64::from(feature)).norm_sqr() < 1e-12);
                }
            }
        }
    }
}
