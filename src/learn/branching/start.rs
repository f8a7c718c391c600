//! A network before training.

use super::{Design, Example, Head, KernelSource, Network};
use crate::{circuit::Generator, two_qubit::Family};
use nalgebra::{Cholesky, DMatrix, Quaternion, UnitQuaternion, Vector3};
use ndarray::Array2;
use rand::RngExt;
use rand_distr::StandardNormal;

/// Each path's Pauli operators on qubits A and B, with 0 for I: ZZ, XX, YY, the other correlations, and then
/// each qubit alone.
#[rustfmt::skip]
const PAULI_ORDER: [[usize; 2]; 15] = [
    [3, 3], [1, 1], [2, 2], [1, 2], [2, 3], [3, 1], [2, 1], [3, 2], [1, 3],
    [3, 0], [0, 3], [1, 0], [0, 1], [2, 0], [0, 2],
];

/// The states from which the whitening is estimated.
const WHITENING_STATES: usize = 2048;
/// Added to each variance when kernels will move, since a direction that is quiet now need not stay so.
const RIDGE: f64 = 0.02;
/// Taken off each variance, so that a value which the earlier ones predict to within rounding has none left.
const ROUNDING: f64 = 1e-12;

fn normal(generator: &mut Generator) -> f32 {
    generator.sample(StandardNormal)
}

impl Network {
    pub fn start(design: Design, generator: &mut Generator) -> Self {
        let mut network = Self::blank(design);
        let [_, kernels, _] = network.parts_mut();
        for (qubit, kernels) in kernels.iter_mut().enumerate() {
            *kernels = starting_kernels(&design, qubit, generator);
        }
        network.with_new_head(0.0, generator)
    }

    /// The same kernels, and an untrained head for values that carry noise of this variance.
    pub(super) fn with_new_head(&self, noise: f64, generator: &mut Generator) -> Self {
        let (design, mut network) = (self.design, Self::blank(self.design));
        let [_, kernels, layers] = network.parts_mut();
        kernels.clone_from_slice(self.kernels());
        // The output layer stays zero, so that the first verdicts are 50:50.
        let hidden = layers.len() - 2;
        for (depth, layer) in layers[..hidden].chunks_mut(2).enumerate() {
            let input_variance = if design.head == Head::Paper { 0.5 } else { (depth + 1) as f32 };
            let size = 1.0 / (input_variance * layer[0].ncols() as f32).sqrt();
            for value in layer.iter_mut().flatten() {
                *value = size * normal(generator);
            }
        }
        let states = Example::columns(&Example::draw_many(design.family, WHITENING_STATES, generator));
        let ridge = if design.source == KernelSource::Learned { RIDGE } else { 0.0 };
        let layer = whitening(&network.measure(states), ridge + noise);
        network.parts_mut()[0].clone_from_slice(&layer);
        network
    }
}

fn starting_kernels(design: &Design, qubit: usize, generator: &mut Generator) -> Array2<f32> {
    let free = design.free_kernels()[qubit];
    let shape = [design.paths * free, 4];
    // A layer that has the identity already needs only the nine correlations.
    let order = &PAULI_ORDER[..if design.kernels == [1, 1] { 15 } else { 9 }];
    let paulis = Array2::from_shape_fn(shape, |(kernel, pauli)| {
        let first = order[kernel / free % order.len()][qubit];
        let own = if first == 0 { 0 } else { (first - 1 + kernel % free) % 3 + 1 };
        f32::from(u8::from(pauli == own))
    });
    match (design.source, design.family) {
        (KernelSource::Pauli, _) => paulis,
        // General states need every direction, and kernels that start orthogonal are far easier to train.
        (KernelSource::Learned, Family::General) => {
            let turn = Quaternion::from([(); 4].map(|()| normal(generator)));
            let turn = UnitQuaternion::from_quaternion(turn);
            Array2::from_shape_fn(shape, |(kernel, pauli)| {
                let row = paulis.row(kernel);
                let turned = turn * Vector3::new(row[1], row[2], row[3]);
                0.05 * normal(generator) + if pauli == 0 { row[0] } else { turned[pauli - 1] }
            })
        }
        _ => Array2::from_shape_fn(shape, |(_, _)| 0.5 * normal(generator)),
    }
}

/// The matrix and bias that give `values` mean zero and unit covariance: the inverse of the covariance's Cholesky
/// factor. Without it, fixed random observables would lose to learned ones through poor conditioning alone.
fn whitening(values: &Array2<f32>, ridge: f64) -> [Array2<f32>; 2] {
    let (count, states) = values.dim();
    let mut samples = DMatrix::from_fn(states, count, |state, index| f64::from(values[[index, state]]));
    let means = samples.row_mean_tr();
    samples.column_iter_mut().zip(&means).for_each(|(mut sample, mean)| sample.add_scalar_mut(-mean));
    let mut inverse = DMatrix::identity(count, count);
    let covariance = samples.tr_mul(&samples) / states as f64 + &inverse * (ridge - ROUNDING);
    // An infinite pivot gives a row of zeros to a value that tells the head nothing new.
    let factor = Cholesky::new_with_substitute(covariance, f64::INFINITY).expect("no pivot is left negative");
    factor.l_dirty().solve_lower_triangular_mut(&mut inverse);
    let bias = -&inverse * means;
    [
        Array2::from_shape_fn([count, count], |place| inverse[place] as f32),
        Array2::from_shape_fn([count, 1], |place| bias[place] as f32),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        circuit::Seed,
        learn::branching::{design::tests::design, measurement_settings},
        two_qubit::Expectations,
    };
    use ndarray::array;

    #[test]
    fn whitened_values_have_unit_covariance_and_repeats_are_dropped() {
        let mut generator = Seed(1).generator();
        let noise = Array2::from_shape_fn([2, 500], |(_, _)| normal(&mut generator));
        let values = array![[1.0, 0.0], [0.9, 0.1], [0.5, 0.5]].dot(&noise) + array![[1.0], [2.0], [3.0]];
        let [matrix, bias] = whitening(&values, 0.0);
        let white = matrix.dot(&values) + bias;
        for (first, second, expected) in [(0, 0, 1.0), (1, 1, 1.0), (0, 1, 0.0), (2, 2, 0.0)] {
            let moment = white.row(first).dot(&white.row(second)) / 500.0;
            assert!((moment - expected).abs() < 1e-3, "{first}, {second}: {moment}");
        }
    }

    #[test]
    fn the_pauli_kernels_of_each_complete_structure_are_tomography() {
        for (paths, kernels) in [(1, [4, 4]), (3, [3, 3]), (9, [2, 2]), (15, [1, 1])] {
            let design = Design { source: KernelSource::Pauli, ..design(Family::General, paths, kernels) };
            let observables = Network::start(design, &mut Seed(1).generator()).observables();
            let indices = Expectations::from_fn(|index, _| index as f64);
            for index in 1..16 {
                assert!(
                    observables.iter().any(|observable| observable.expectation(&indices) == index as f64)
                );
            }
            assert_eq!(measurement_settings(&observables), 9);
        }
    }
}
