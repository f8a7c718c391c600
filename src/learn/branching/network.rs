//! The network's one definition. States are columns of 16 Pauli expectations.
//!
//! A kernel is its four real Pauli coefficients, so it is Hermitian whatever training does to it. The paper's two
//! strided convolutions then come to tr(ρ·A⊗B) = Σ A_a B_b ⟨σ_a⊗σ_b⟩; `convolution` has them literally.

use super::{Design, Example, Factor, Head, KernelSource, Observable, arithmetic::Arithmetic};
use ndarray::Array2;
use std::array::from_fn;

/// Places in [`Network::arrays`]. The wiring has three constants for each qubit; the whitening and each dense
/// layer have a matrix and a bias.
const WIRING: usize = 0;
const WHITENING: usize = 6;
const KERNELS: usize = 8;
const LAYERS: usize = 10;

/// The classes touch, so good logits are large. This spares the weights from growing into them.
const GAIN: f32 = 8.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Network<A = Array2<f32>> {
    pub design: Design,
    pub(super) arrays: Vec<A>,
}

fn dense<A: Arithmetic>(layer: &[A], input: A) -> A {
    layer[0].clone().matmul(input).with_bias(&layer[1])
}

impl<A: Arithmetic> Network<A> {
    /// `[observables, 4]`: each observable's factor on qubit A (0) or B (1).
    pub(super) fn factors(&self, qubit: usize) -> A {
        let [choice, identities] = from_fn(|part| self.arrays[WIRING + 3 * qubit + part].clone());
        choice.matmul(self.arrays[KERNELS + qubit].clone()) + identities
    }

    /// `[observables, states]`: the expectation values, which are all that the head sees.
    pub(super) fn measure(&self, states: A) -> A {
        self.means_of(from_fn(|qubit| self.factors(qubit)), states)
    }

    /// The same for any factors of those shapes.
    pub(super) fn means_of(&self, factors: [A; 2], states: A) -> A {
        let [a, b] =
            from_fn(|qubit| factors[qubit].clone().matmul(self.arrays[WIRING + 3 * qubit + 2].clone()));
        (a * b).matmul(states)
    }

    /// `[1, states]`: the log-odds of entanglement.
    pub(super) fn judge(&self, values: A) -> A {
        let (hidden, output) = self.arrays[LAYERS..].split_at(self.arrays.len() - LAYERS - 2);
        let activate = if self.design.head == Head::Square { A::centred_square } else { A::relu };
        let whitened = dense(&self.arrays[WHITENING..], values);
        let last = hidden.chunks(2).fold(whitened, |input, layer| activate(dense(layer, input)));
        dense(output, last) * GAIN
    }

    pub(super) fn forward(&self, states: A) -> A {
        self.judge(self.measure(states))
    }

    /// Where in `arrays` the part that training changes begins.
    pub fn first_trained(&self) -> usize {
        if self.design.source == KernelSource::Learned { KERNELS } else { LAYERS }
    }

    /// Each `[kernels, 4]`, for qubits A and B.
    pub fn kernels(&self) -> &[A] {
        &self.arrays[KERNELS..LAYERS]
    }
}

impl Network {
    /// Wired for `design`, with every weight zero.
    pub(super) fn blank(design: Design) -> Self {
        let (outputs, widths) = (design.outputs(), design.widths());
        let kernels = design.free_kernels().map(|free| free * design.paths);
        let one_if = |condition: bool| f32::from(u8::from(condition));
        let mut arrays = Vec::new();
        for (qubit, &count) in kernels.iter().enumerate() {
            let kernel = |output: usize| outputs[output].kernels[qubit];
            // These pick each output's kernel, or add the identity, and spread its coefficients over 4a + b.
            arrays.extend([
                Array2::from_shape_fn([widths[0], count], |(output, place)| {
                    one_if(kernel(output) == Some(place))
                }),
                Array2::from_shape_fn([widths[0], 4], |(output, pauli)| {
                    one_if(kernel(output).is_none() && pauli == 0)
                }),
                Array2::from_shape_fn([4, 16], |(pauli, pair)| one_if([pair / 4, pair % 4][qubit] == pauli)),
            ]);
        }
        let layer = |inputs, outputs| [[outputs, inputs], [outputs, 1]].map(Array2::zeros);
        arrays.extend(layer(widths[0], widths[0]));
        arrays.extend(kernels.map(|count| Array2::zeros([count, 4])));
        arrays.extend(widths.windows(2).flat_map(|pair| layer(pair[0], pair[1])));
        Self { design, arrays }
    }

    /// The whitening, the kernels, and the dense layers.
    pub(super) fn parts_mut(&mut self) -> [&mut [Array2<f32>]; 3] {
        let (front, layers) = self.arrays.split_at_mut(LAYERS);
        let (whitening, kernels) = front[WHITENING..].split_at_mut(KERNELS - WHITENING);
        [whitening, kernels, layers]
    }

    /// Every number that the design does not fix.
    pub(super) fn weights_mut(&mut self) -> Vec<&mut f32> {
        self.arrays[WHITENING..].iter_mut().flatten().collect()
    }

    /// The same function, with the squares of each kernel's coefficients summing to 1. The head takes up the scales.
    pub fn normalised(mut self) -> Self {
        let outputs = self.design.outputs();
        let [whitening, kernels, _] = self.parts_mut();
        for (qubit, kernels) in kernels.iter_mut().enumerate() {
            for (place, mut kernel) in kernels.rows_mut().into_iter().enumerate() {
                let size = kernel.dot(&kernel).sqrt().max(f32::MIN_POSITIVE);
                kernel /= size;
                for (mut weights, output) in whitening[0].columns_mut().into_iter().zip(&outputs) {
                    if output.kernels[qubit] == Some(place) {
                        weights *= size;
                    }
                }
            }
        }
        self
    }

    pub fn observables(&self) -> Vec<Observable> {
        let factors = [0, 1].map(|qubit| self.factors(qubit));
        let factor = |all: &Array2<f32>, row: usize| Factor(from_fn(|pauli| all[[row, pauli]].into()));
        let outputs = self.design.outputs().into_iter().enumerate();
        outputs
            .map(|(row, output)| Observable {
                path: output.path,
                kernels: output.kernels,
                factors: factors.each_ref().map(|all| factor(all, row)),
            })
            .collect()
    }

    /// The log-odds that each state is entangled. There must be at least one.
    pub fn logits(&self, examples: &[Example]) -> Vec<f32> {
        self.forward(Example::columns(examples)).row(0).to_vec()
    }

    /// The same from measured values, `[observables, states]`.
    pub fn logits_of_values(&self, values: Array2<f32>) -> Vec<f32> {
        self.judge(values).row(0).to_vec()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{circuit::Seed, learn::branching::design::tests::design, two_qubit::Family};

    #[test]
    fn normalising_gives_unit_kernels_and_keeps_every_verdict() {
        let mut generator = Seed(1).generator();
        let mut network = Network::start(design(Family::G2, 2, [3, 2]), &mut generator);
        network.weights_mut().into_iter().for_each(|weight| *weight += 0.05);
        let examples = Example::draw_many(Family::General, 20, &mut generator);
        let normalised = network.clone().normalised();
        for (before, after) in network.logits(&examples).iter().zip(normalised.logits(&examples)) {
            assert!((before - after).abs() < 1e-3 * (1.0 + before.abs()), "{before} and {after}");
        }
        for Factor(coefficients) in normalised.observables().iter().flat_map(|observable| observable.factors)
        {
            assert!((coefficients.iter().map(|value| value * value).sum::<f64>() - 1.0).abs() < 1e-6);
        }
    }

    #[test]
    fn the_summary_lists_each_kernel_once_and_names_every_product() {
        let network = Network::start(design(Family::G2, 11, [3, 2]), &mut Seed(1).generator());
        let summary = Observable::summary(&network.observables());
        assert_eq!([0, 1].map(|qubit| summary["factors"][qubit].as_array().unwrap().len()), [11, 22]);
        assert_eq!(
            summary["products"].as_array().unwrap()[50..],
            ["A₁₁⊗B₂₁", "A₁₁⊗B₂₂", "A₁₁⊗I", "I⊗B₂₁", "I⊗B₂₂"]
        );
    }
}
