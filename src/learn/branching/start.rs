//! A network before training.

use super::{Design, Example, Head, Network, Source, array::Grid};
use crate::{circuit::Generator, two_qubit::Family};
use nalgebra::{Quaternion, UnitQuaternion, Vector3};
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
/// A value that the earlier ones predict to within this variance tells the head nothing new.
const LEAST_VARIANCE: f64 = 1e-7;

fn normal(generator: &mut Generator) -> f32 {
    generator.sample(StandardNormal)
}

impl Network {
    pub fn start(design: Design, generator: &mut Generator) -> Self {
        let mut network = Self::blank(design);
        let [_, kernels, layers] = network.parts_mut();
        for (qubit, kernels) in kernels.iter_mut().enumerate() {
            *kernels = starting_kernels(&design, qubit, generator);
        }
        // The output layer stays zero, so that the first verdicts are 50:50.
        let hidden = layers.len() - 2;
        for (depth, layer) in layers[..hidden].chunks_mut(2).enumerate() {
            let input_variance = if design.head == Head::Paper { 0.5 } else { (depth + 1) as f32 };
            let size = 1.0 / (input_variance * layer[0].columns as f32).sqrt();
            for value in layer.iter_mut().flat_map(|array| &mut array.values) {
                *value = size * normal(generator);
            }
        }
        let states = Example::columns(&Example::draw_many(design.family, WHITENING_STATES, generator));
        let ridge = if design.source == Source::Learned { RIDGE } else { 0.0 };
        let layer = whitening(&network.measure(states), ridge);
        network.parts_mut()[0].clone_from_slice(&layer);
        network
    }
}

fn starting_kernels(design: &Design, qubit: usize, generator: &mut Generator) -> Grid {
    let free = design.free_kernels()[qubit];
    let shape = [design.paths * free, 4];
    // A layer that has the identity already needs only the nine correlations.
    let order = &PAULI_ORDER[..if design.kernels == [1, 1] { 15 } else { 9 }];
    let paulis = Grid::from_fn(shape, |kernel, pauli| {
        let first = order[kernel / free % order.len()][qubit];
        let own = if first == 0 { 0 } else { (first - 1 + kernel % free) % 3 + 1 };
        f32::from(u8::from(pauli == own))
    });
    match (design.source, design.family) {
        (Source::Pauli, _) => paulis,
        // General states need every direction, and kernels that start orthogonal are far easier to train.
        (Source::Learned, Family::General) => {
            let turn = Quaternion::from([(); 4].map(|()| normal(generator)));
            let turn = UnitQuaternion::from_quaternion(turn);
            Grid::from_fn(shape, |kernel, pauli| {
                let row = paulis.row(kernel);
                let turned = turn * Vector3::new(row[1], row[2], row[3]);
                0.05 * normal(generator) + if pauli == 0 { row[0] } else { turned[pauli - 1] }
            })
        }
        _ => Grid::from_fn(shape, |_, _| 0.5 * normal(generator)),
    }
}

/// The matrix and bias that give `values` mean zero and unit covariance, by Gram–Schmidt. Without it, fixed random
/// observables would lose to learned ones through poor conditioning alone.
fn whitening(values: &Grid, ridge: f64) -> [Grid; 2] {
    let [count, states] = values.shape();
    let dot = |left: &[f64], right: &[f64]| left.iter().zip(right).map(|(a, b)| a * b).sum::<f64>();
    // Each row is a centred sample, then the ridge's share, whose dot products are the covariance; then the
    // combination of inputs that it is, and that combination's bias.
    let measured = states + count;
    let mut rows: Vec<Vec<f64>> = Vec::new();
    for index in 0..count {
        let sample = values.row(index).iter().map(|&value| f64::from(value));
        let mean = sample.clone().sum::<f64>() / states as f64;
        let mut row: Vec<f64> = sample.map(|value| (value - mean) / (states as f64).sqrt()).collect();
        row.resize(measured + count, 0.0);
        (row[states + index], row[measured + index]) = (ridge.sqrt(), 1.0);
        row.push(-mean);
        for earlier in &rows {
            let overlap = dot(&row[..measured], earlier);
            row.iter_mut().zip(earlier).for_each(|(value, part)| *value -= overlap * part);
        }
        let variance = dot(&row[..measured], &row);
        let scale = if variance > LEAST_VARIANCE { 1.0 / variance.sqrt() } else { 0.0 };
        row.iter_mut().for_each(|value| *value *= scale);
        rows.push(row);
    }
    [(count, measured), (1, measured + count)].map(|(columns, first)| {
        Grid::from_fn([count, columns], |row, column| rows[row][first + column] as f32)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        circuit::Seed,
        learn::branching::{array::Array, design::tests::design, measurement_settings},
    };

    #[test]
    fn whitened_values_have_unit_covariance_and_repeats_are_dropped() {
        let mut generator = Seed(1).generator();
        let noise = Grid::from_fn([2, 500], |_, _| normal(&mut generator));
        let mixing = Grid { columns: 2, values: vec![1.0, 0.0, 0.9, 0.1, 0.5, 0.5] };
        let values = mixing.matmul(noise).plus(Grid { columns: 1, values: vec![1.0, 2.0, 3.0] });
        let [matrix, bias] = whitening(&values, 0.0);
        let white = matrix.matmul(values).plus(bias);
        for (first, second, expected) in [(0, 0, 1.0), (1, 1, 1.0), (0, 1, 0.0), (2, 2, 0.0)] {
            let moment: f32 =
                white.row(first).iter().zip(white.row(second)).map(|(a, b)| a * b / 500.0).sum();
            assert!((moment - expected).abs() < 1e-3, "{first}, {second}: {moment}");
        }
    }

    #[test]
    fn the_pauli_kernels_of_each_complete_structure_are_tomography() {
        for (paths, kernels) in [(1, [4, 4]), (3, [3, 3]), (9, [2, 2]), (15, [1, 1])] {
            let design = Design { source: Source::Pauli, ..design(Family::General, paths, kernels) };
            let observables = Network::start(design, &mut Seed(1).generator()).observables();
            let indices = std::array::from_fn(|index| index as f64);
            for index in 1..16 {
                assert!(
                    observables.iter().any(|observable| observable.expectation(&indices) == index as f64)
                );
            }
            assert_eq!(measurement_settings(&observables), 9);
        }
    }
}
