//! AdamW with a running average of the weights. burn's own makes a dozen passes over each tensor, which on
//! the CPU take longer than the gradient, and it cannot drop a member from its state.

use super::{Processor, Recipe, Weights, pick};
use burn::tensor::{Tensor, TensorData};

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
/// As in Keras, which the paper used.
const EPSILON: f32 = 1e-7;
/// Keeps the moments of a dead unit from decaying into subnormal numbers, which are very slow.
const FLOOR: f32 = 1e-20;

pub(super) struct Adam {
    weights: Weights,
    means: Weights,
    squares: Weights,
    /// Empty without averaging.
    averages: Weights,
    steps: usize,
    recipe: Recipe,
    on_cpu: bool,
}

impl Adam {
    pub fn new(weights: Weights, recipe: &Recipe, processor: &Processor) -> Self {
        let zeros = || weights.iter().map(Tensor::zeros_like).collect();
        let averages = if recipe.averaging > 1 { weights.clone() } else { Vec::new() };
        let on_cpu = !processor.is_gpu();
        Self { means: zeros(), squares: zeros(), averages, weights, steps: 0, recipe: *recipe, on_cpu }
    }

    pub fn averaged(&self) -> &[Tensor<3>] {
        if self.averages.is_empty() { &self.weights } else { &self.averages }
    }

    pub fn keep(&mut self, places: &[usize]) {
        for tensors in [&mut self.weights, &mut self.means, &mut self.squares, &mut self.averages] {
            *tensors = pick(tensors, places);
        }
    }

    pub fn step(&mut self, rate: f32, loss: &mut dyn FnMut(&[Tensor<3>]) -> Tensor<1>) {
        let gradients = gradients(&self.weights, loss);
        self.steps += 1;
        let unbias = |decay: f32| 1.0 - libm::powf(decay, self.steps as f32);
        let update = Update {
            size: rate * unbias(SQUARE_DECAY).sqrt() / unbias(MEAN_DECAY),
            shrink: 1.0 - rate * self.recipe.weight_decay,
            blend: 1.0 / self.recipe.averaging.min(self.steps) as f32,
        };
        let apply = if self.on_cpu { Update::in_one_pass } else { Update::with_tensors };
        // Each tensor is taken from its list, so that nothing else holds it and it can change in place.
        for gradient in gradients {
            let average = (!self.averages.is_empty()).then(|| self.averages.remove(0));
            let mut lists = [&mut self.weights, &mut self.means, &mut self.squares];
            let (state, average) =
                apply(update, lists.each_mut().map(|list| list.remove(0)), average, gradient);
            lists.into_iter().zip(state).for_each(|(list, tensor)| list.push(tensor));
            self.averages.extend(average);
        }
    }
}

fn gradients(weights: &[Tensor<3>], loss: &mut dyn FnMut(&[Tensor<3>]) -> Tensor<1>) -> Weights {
    let leaves: Weights = weights.iter().map(|tensor| tensor.clone().autodiff().require_grad()).collect();
    let mut gradients = loss(&leaves).backward();
    leaves.iter().map(|leaf| leaf.grad_remove(&mut gradients).expect("the loss uses every weight")).collect()
}

#[derive(Clone, Copy)]
struct Update {
    size: f32,
    shrink: f32,
    blend: f32,
}

/// A weight tensor with its two moments, and its average.
type Updated = ([Tensor<3>; 3], Option<Tensor<3>>);

impl Update {
    fn with_tensors(self, state: [Tensor<3>; 3], average: Option<Tensor<3>>, gradient: Tensor<3>) -> Updated {
        let [weight, mean, square] = state;
        let mean = mean * MEAN_DECAY + gradient.clone() * (1.0 - MEAN_DECAY);
        let square = square * SQUARE_DECAY + gradient.clone() * gradient * (1.0 - SQUARE_DECAY);
        let weight = weight * self.shrink - mean.clone() * self.size / (square.clone().sqrt() + EPSILON);
        let average = average.map(|average| average * (1.0 - self.blend) + weight.clone() * self.blend);
        ([weight, mean, square], average)
    }

    /// On the CPU, a tensor that nothing else holds becomes a slice and a tensor again without a copy.
    fn in_one_pass(self, state: [Tensor<3>; 3], average: Option<Tensor<3>>, gradient: Tensor<3>) -> Updated {
        let device = gradient.device();
        let (mut state, mut average) = (state.map(Tensor::into_data), average.map(Tensor::into_data));
        let [weights, means, squares] = state.each_mut().map(numbers);
        let mut gradients = gradient.into_data();
        let moments = means.iter_mut().zip(squares);
        for ((weight, &mut gradient), (mean, square)) in
            weights.iter_mut().zip(numbers(&mut gradients)).zip(moments)
        {
            *mean = *mean * MEAN_DECAY + gradient * (1.0 - MEAN_DECAY) + FLOOR;
            *square = *square * SQUARE_DECAY + gradient * gradient * (1.0 - SQUARE_DECAY) + FLOOR;
            *weight = *weight * self.shrink - *mean * self.size / (square.sqrt() + EPSILON);
        }
        for (average, weight) in average.as_mut().map(numbers).unwrap_or_default().iter_mut().zip(weights) {
            *average += (*weight - *average) * self.blend;
        }
        let tensor = |data| Tensor::from_data(data, &device);
        (state.map(tensor), average.map(tensor))
    }
}

fn numbers(data: &mut TensorData) -> &mut [f32] {
    data.as_mut_slice().expect("weights are f32")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        circuit::Seed,
        learn::neural::training::{read, uniform},
    };

    const RECIPE: Recipe = Recipe { weight_decay: 0.5, averaging: 4, ..Recipe::fixed(30, 30, |_| 0.02) };

    /// AdamW as Keras defines it, on one weight whose loss is w⁴. Gives the weight and its average.
    fn by_definition(mut weight: f64) -> [f64; 2] {
        let (mut mean, mut square, mut average) = (0.0, 0.0, weight);
        for step in 1..=30 {
            let gradient = 4.0 * weight.powi(3);
            mean = 0.9 * mean + 0.1 * gradient;
            square = 0.999 * square + 0.001 * gradient * gradient;
            let size = 0.02 * (1.0 - 0.999_f64.powi(step)).sqrt() / (1.0 - 0.9_f64.powi(step));
            weight -= 0.02 * 0.5 * weight + size * mean / (square.sqrt() + 1e-7);
            average += (weight - average) / f64::from(step.min(4));
        }
        [weight, average]
    }

    #[test]
    fn both_versions_follow_the_definition() {
        let processor = Processor::cpu();
        // A dead unit, one whose gradient is near epsilon, and ordinary ones.
        let start = [vec![0.0, 0.005], uniform(28, 1.0, &mut Seed(1).generator())].concat();
        for on_cpu in [true, false] {
            let weights = vec![processor.tensor(start.clone(), [2, 3, 5])];
            let mut adam = Adam { on_cpu, ..Adam::new(weights, &RECIPE, &processor) };
            for _ in 0..RECIPE.steps {
                adam.step(0.02, &mut |weights| weights[0].clone().square().square().sum());
            }
            for (place, tensors) in [&adam.weights, &adam.averages].into_iter().enumerate() {
                for (found, &start) in
                    pollster::block_on(read(tensors[0].clone())).unwrap().iter().zip(&start)
                {
                    let expected = by_definition(start.into())[place];
                    assert!((f64::from(*found) - expected).abs() < 2e-5, "{on_cpu}: {found} for {expected}");
                }
            }
        }
    }
}
