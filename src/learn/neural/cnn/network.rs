//! The paper's network in burn. Images are `[members, channels, pixels, batch]`, so a convolution is one gather
//! and one product of matrices for the whole ensemble, and every copy moves long runs of numbers.

use super::{BATCH, Cnn, Convolutional, KERNELS, papers_width};
use crate::{
    circuit::{Generator, Place},
    learn::{
        Task,
        neural::{
            decoding::Design,
            fitting::{Dropout, Network, random_layer},
            training::{Recipe, dense, gather},
        },
    },
};
use burn::tensor::{
    Tensor,
    activation::{relu, sigmoid},
};
use ndarray::Array2;
use std::rc::Rc;

impl Design for Cnn {
    fn name(&self) -> &'static str {
        "cnn"
    }

    fn is_joint(&self) -> bool {
        false
    }

    fn network(&self, _batch: &[Task], task: &Task, depth: usize) -> Rc<dyn Network> {
        Rc::new(shape(task, depth))
    }

    fn input_row(&self, task: &Task, depth: usize, _rank: usize, place: Place) -> usize {
        let offsets = task.window.offsets(depth, &task.chain);
        let column = (place.offset - offsets.start()) as usize;
        (place.step - first_step(task)) * offsets.count() + column
    }

    fn recipe(&self, task: &Task, epoch: usize) -> Recipe {
        // A parity shows no sign of being learned for a long time. Other labels do so at once.
        let idle_steps = if task.noiseless_clifford { (20 * epoch).max(150) } else { (4 * epoch).max(50) };
        let review_every = epoch.clamp(10, 200);
        Recipe {
            patience: idle_steps.div_ceil(review_every),
            least_gain: 0.002,
            goal: 0.005,
            ..Recipe::fixed((200 * epoch).max(800), review_every, |_| 0.001)
        }
    }

    fn note(&self, task: &Task, depth: usize) -> Option<String> {
        (shape(task, depth).hidden < papers_width(shots(task))).then(|| {
            "The cnn's dense layer was capped at 17 million weights to fit in memory, which makes it narrower than the paper's.".to_owned()
        })
    }
}

/// A scrambled start has a measurement at step 0.
fn first_step(task: &Task) -> usize {
    usize::from(task.places().iter().all(|place| place.step > 0))
}

fn shots(task: &Task) -> usize {
    task.training.iter().map(|shots| shots.count()).max().unwrap_or(0)
}

fn shape(task: &Task, depth: usize) -> Convolutional {
    let image = [depth + 1 - first_step(task), task.window.offsets(depth, &task.chain).count()];
    Convolutional::of_paper(image.map(|side| side.max(1)), shots(task))
}

impl Network for Convolutional {
    fn inputs(&self) -> usize {
        self.image[0] * self.image[1]
    }

    fn outputs(&self) -> usize {
        1
    }

    fn batch(&self) -> usize {
        BATCH
    }

    fn multiplications(&self) -> f64 {
        self.convolution_multiplications() + self.dense_weights()
    }

    fn bytes(&self) -> f64 {
        self.bytes()
    }

    fn signature(&self) -> Vec<usize> {
        vec![self.image[0], self.image[1], self.hidden]
    }

    /// He-uniform convolutions, and Keras's default of Glorot-uniform dense layers.
    fn start(&self, rng: &mut Generator) -> Vec<Array2<f32>> {
        let (filters, features) = (self.filters, self.features() as usize);
        let [first, second] = KERNELS.map(|kernel| kernel * kernel);
        let layers = [
            ([filters, first], first),
            ([filters, second * filters], second * filters),
            ([self.hidden, features], self.hidden + features),
            ([1, self.hidden], self.hidden + 1),
        ];
        layers
            .into_iter()
            .flat_map(|(shape, fan)| random_layer(shape, (6.0 / fan as f32).sqrt(), rng))
            .collect()
    }

    fn forward(&self, weights: &[Tensor<3>], input: Tensor<3>, dropout: &mut Dropout) -> Tensor<3> {
        let [members, _, batch] = input.dims();
        let image = self.with_border(input.reshape([members, 1, self.inputs() * batch]), batch);
        let first = relu(dense(weights, self.patches(image, 0, &grid(self.convolved(1), 1, [0, 0]))));
        let first = self.with_border(first, batch);
        // Each corner of the pooling windows is convolved by itself, so that pooling needs no strided copies.
        let side = if self.pooled() == self.convolved(2) { 1 } else { 2 };
        let convolve = |corner| {
            weights[2].clone().matmul(self.patches(first.clone(), 1, &grid(self.pooled(), side, corner)))
        };
        let corners = grid([side; 2], 1, [0, 0]).into_iter().map(convolve);
        // A ReLU picks the larger, since its gradient needs no indices.
        let pooled = corners.reduce(|most, next| relu(next - most.clone()) + most);
        // The bias and the ReLU commute with a maximum, and cost a quarter after it.
        let features = relu(pooled.expect("a window has a corner") + weights[3].clone());
        let features = dropout.apply(features.reshape([members, self.features() as usize, batch]));
        let hidden = dropout.apply(relu(dense(&weights[4..], features)));
        sigmoid(dense(&weights[6..], hidden)) * 2.0 - 1.0
    }
}

impl Convolutional {
    /// `[members, channels, pixels, batch]`. With padding, one last pixel of zeros stands for the whole border.
    fn with_border(&self, image: Tensor<3>, batch: usize) -> Tensor<4> {
        let [members, channels, length] = image.dims();
        let image = image.reshape([members, channels, length / batch, batch]);
        if !self.padded {
            return image;
        }
        let border = Tensor::zeros([members, channels, 1, batch], &image.device());
        Tensor::cat(vec![image, border], 2)
    }

    /// `[members, channels × kernel², positions × batch]`: what a layer's kernel sees at each position.
    fn patches(&self, image: Tensor<4>, layer: usize, positions: &[[usize; 2]]) -> Tensor<3> {
        let ([rows, columns], kernel) = (self.convolved(layer), KERNELS[layer]);
        // As in Keras, an odd margin has its larger half after the image.
        let margin = if self.padded { (kernel - 1) / 2 } else { 0 };
        let mut pixels = Vec::with_capacity(kernel * kernel * positions.len());
        for shift in grid([kernel; 2], 1, [0, 0]) {
            pixels.extend(positions.iter().map(|position| {
                let [row, column] = [0, 1].map(|axis| (position[axis] + shift[axis]).wrapping_sub(margin));
                if row < rows && column < columns { row * columns + column } else { rows * columns }
            }));
        }
        let [members, channels, _, batch] = image.dims();
        gather(image, &pixels).reshape([members, channels * kernel * kernel, positions.len() * batch])
    }
}

/// So many rows and columns of positions, row by row.
fn grid([rows, columns]: [usize; 2], stride: usize, [top, left]: [usize; 2]) -> Vec<[usize; 2]> {
    let row = |row| (0..columns).map(move |column| [top + stride * row, left + stride * column]);
    (0..rows).flat_map(row).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        circuit::Seed,
        learn::neural::{
            fitting::untrained,
            training::{Processor, read, uniform},
        },
    };
    use burn::tensor::{
        module::{conv2d, max_pool2d},
        ops::{ConvOptions, MaxPoolOptions},
    };

    /// One network, in burn's own layers, on `[batch, channels, rows, columns]`.
    fn layered(shape: Convolutional, weights: &[Tensor<3>], input: Tensor<3>) -> Tensor<3> {
        let batch = input.dims()[2];
        let mut image = input.swap_dims(0, 2).reshape([batch, 1, shape.image[0], shape.image[1]]);
        for (layer, kernel) in weights.chunks(2).zip(KERNELS) {
            if shape.padded {
                image = image.pad([((kernel - 1) / 2, kernel / 2); 2], 0.0);
            }
            let kernels = layer[0].clone().reshape([shape.filters, image.dims()[1], kernel, kernel]);
            let options = ConvOptions::new([1, 1], [0, 0], [1, 1], 1);
            image = relu(conv2d(image, kernels, Some(layer[1].clone().reshape([-1])), options));
        }
        if shape.image[0] > 1 {
            image = max_pool2d(image, MaxPoolOptions::new([2, 2]));
        }
        let features = image.reshape([1, batch, shape.features() as usize]).swap_dims(1, 2);
        sigmoid(dense(&weights[6..], relu(dense(&weights[4..], features)))) * 2.0 - 1.0
    }

    #[test]
    fn the_network_equals_burns_convolutions_and_pooling() {
        let (processor, mut rng) = (Processor::cpu(), Seed(1).generator());
        for (image, padded) in [([1, 4], true), ([3, 8], true), ([6, 14], true), ([10, 9], false)] {
            let shape = Convolutional { image, filters: 3, padded, hidden: 8 };
            // The jitter makes the biases count.
            let mut weights = untrained(&shape, &processor, &mut rng);
            for tensor in &mut weights {
                let jitter = uniform(tensor.dims().iter().product(), 0.1, &mut rng);
                *tensor = tensor.clone() + processor.tensor(jitter, tensor.dims());
            }
            let input = processor.tensor(uniform(5 * shape.inputs(), 1.0, &mut rng), [1, shape.inputs(), 5]);
            let ours = shape.forward(&weights, input.clone(), &mut Dropout::default());
            let differences = pollster::block_on(read(ours - layered(shape, &weights, input))).unwrap();
            assert!(
                differences.iter().all(|difference| difference.abs() < 1e-5),
                "{image:?}: {differences:?}"
            );
        }
    }
}
