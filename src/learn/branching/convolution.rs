//! The paper's idea, literally: an expectation value as strided convolutions of ρ with transposed observables.
//! The page steps through it, and the network is tested against it.

use super::Factor;
use crate::{
    report::Row,
    two_qubit::{Complex, DensityMatrix, pauli_sum},
};

/// A square complex matrix of any size.
#[derive(Clone, Debug, PartialEq)]
pub struct Square {
    pub size: usize,
    /// Row by row.
    pub entries: Vec<Complex>,
}

impl Square {
    pub fn from_fn(size: usize, entry: &dyn Fn(usize, usize) -> Complex) -> Self {
        Self { size, entries: (0..size * size).map(|index| entry(index / size, index % size)).collect() }
    }

    pub fn at(&self, row: usize, column: usize) -> Complex {
        self.entries[row * self.size + column]
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(self.size, &|row, column| self.at(column, row))
    }

    /// Rows of `[re, im]`.
    pub fn to_json(&self) -> Row {
        let pair = |entry: &Complex| Row::from(vec![entry.re, entry.im]);
        self.entries.chunks(self.size).map(|row| row.iter().map(pair).collect::<Row>()).collect()
    }

    /// The sum of `entry(row, column)` times each of its own entries.
    fn weigh(&self, entry: &dyn Fn(usize, usize) -> Complex) -> Complex {
        let weights = self.entries.iter().enumerate();
        weights.map(|(index, weight)| weight * entry(index / self.size, index % self.size)).sum()
    }

    /// A convolutional layer with no bias or activation, whose stride is the kernel's size.
    pub fn convolve(&self, kernel: &Self) -> Self {
        let stride = kernel.size;
        Self::from_fn(self.size / stride, &|down, across| {
            kernel.weigh(&|row, column| self.at(down * stride + row, across * stride + column))
        })
    }
}

impl From<Factor> for Square {
    fn from(factor: Factor) -> Self {
        Self { size: 2, entries: pauli_sum(factor.0).concat() }
    }
}

impl From<DensityMatrix> for Square {
    fn from(state: DensityMatrix) -> Self {
        Self::from_fn(4, &|row, column| state.matrix()[(row, column)])
    }
}

/// ρ, and then each layer's output, for M = `factors[0]` ⊗ `factors[1]` ⊗ …. The first layer takes the last
/// factor, and the last output is tr(ρM).
pub fn layers(state: &Square, factors: &[Square]) -> Vec<Square> {
    let mut outputs = vec![state.clone()];
    for (layer, factor) in factors.iter().rev().enumerate() {
        outputs.push(outputs[layer].convolve(&factor.transposed()));
    }
    outputs
}

/// Back-propagates the real `error` at the output. Gives the gradient by the entries of each factor's kernel.
pub fn kernel_gradients(state: &Square, factors: &[Square], error: f64) -> Vec<Square> {
    let inputs = layers(state, factors);
    let mut errors = Square { size: 1, entries: vec![error.into()] };
    let mut gradients = Vec::new();
    for (factor, input) in factors.iter().zip(inputs.iter().rev().skip(1)) {
        let (kernel, stride) = (factor.transposed(), factor.size);
        gradients.push(Square::from_fn(stride, &|row, column| {
            errors.weigh(&|down, across| input.at(down * stride + row, across * stride + column))
        }));
        errors = errors.kronecker(&kernel);
    }
    gradients
}

impl Square {
    fn kronecker(&self, other: &Self) -> Self {
        let size = other.size;
        Self::from_fn(self.size * size, &|row, column| {
            self.at(row / size, column / size) * other.at(row % size, column % size)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        circuit::{Generator, Seed},
        learn::branching::{Example, Network, design::tests::design},
        two_qubit::Family,
    };
    use nalgebra::DMatrix;
    use rand::RngExt;

    impl Square {
        pub fn adjoint(&self) -> Self {
            Self::from_fn(self.size, &|row, column| self.at(column, row).conj())
        }

        pub fn distance(&self, other: &Self) -> f64 {
            (self.matrix() - other.matrix()).norm()
        }

        fn matrix(&self) -> DMatrix<Complex> {
            DMatrix::from_row_slice(self.size, self.size, &self.entries)
        }
    }

    /// Positive, with trace 1.
    fn random_state(size: usize, generator: &mut Generator) -> Square {
        let mut number = || generator.random::<f64>() - 0.5;
        let factor = DMatrix::from_fn(size, size, |_, _| Complex::new(number(), number()));
        let product = &factor * factor.adjoint();
        Square::from_fn(size, &|row, column| product[(row, column)] / product.trace())
    }

    fn trace(state: &Square, factors: &[Square]) -> Complex {
        let observable = factors.iter().map(Square::matrix).reduce(|left, right| left.kronecker(&right));
        (state.matrix() * observable.unwrap()).trace()
    }

    #[test]
    fn convolutions_give_the_trace_and_stay_hermitian_for_any_subsystems() {
        let mut generator = Seed(1).generator();
        for sizes in [&[2, 2][..], &[2, 3], &[3, 2], &[2, 2, 2]] {
            let state = random_state(sizes.iter().product(), &mut generator);
            let factors: Vec<_> = sizes.iter().map(|&size| random_state(size, &mut generator)).collect();
            let outputs = layers(&state, &factors);
            assert!((outputs[sizes.len()].at(0, 0) - trace(&state, &factors)).norm_sqr() < 1e-28);
            for matrix in outputs.iter().chain(&kernel_gradients(&state, &factors, -1.3)) {
                assert!(matrix.distance(&matrix.adjoint()) < 1e-14, "{sizes:?}");
            }
        }
    }

    #[test]
    fn the_networks_features_are_the_trace_and_the_convolution() {
        let mut generator = Seed(2).generator();
        for (paths, kernels) in [(3, [1, 1]), (2, [2, 2]), (1, [4, 4]), (2, [1, 3])] {
            let network = Network::start(design(Family::G2, paths, kernels), &mut generator);
            let state = DensityMatrix::random(&mut generator);
            let features = network.measure(Example::columns(&[Example::of(&state)])).values;
            assert_eq!(features.len(), network.design.observables());
            for (feature, observable) in features.into_iter().zip(network.observables()) {
                let (rho, factors) = (state.into(), observable.factors.map(Square::from));
                let direct = observable.expectation(&state.expectations()).into();
                for expected in [trace(&rho, &factors), layers(&rho, &factors)[2].at(0, 0), direct] {
                    assert!((expected - f64::from(feature)).norm_sqr() < 1e-12);
                }
            }
        }
    }
}
