//! The paper's network in burn. Images are `[members, channels, rows, columns, batch]`, so a convolution is
//! one product of matrices for the whole ensemble, and every copy moves long runs of numbers.

use super::{BATCH, Cnn, Convolutional, KERNELS, papers_width};
use crate::{
    circuit::{Generator, Place},
    learn::{
        Task,
        neural::{
            decoding::Design,
            fitting::{Dropout, Matrix, Network},
            training::{Recipe, dense},
        },
    },
};
use burn::tensor::{
    Slice, Tensor,
    activation::{relu, sigmoid},
};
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
        let offsets = task.window.offsets(depth, &task.ring);
        let column = (place.offset - offsets.start()) as usize;
        (place.step - first_step(task)) * offsets.count() + column
    }

    fn recipe(&self, epoch: usize) -> Recipe {
        let review_every = epoch.clamp(10, 200);
        Recipe {
            patience: (20 * epoch).max(150).div_ceil(review_every),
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
    let image = [depth + 1 - first_step(task), task.window.offsets(depth, &task.ring).count()];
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
    fn start(&self, rng: &mut Generator) -> Vec<Matrix> {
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
            .flat_map(|(shape, fan)| Matrix::layer(shape, (6.0 / fan as f32).sqrt(), rng))
            .collect()
    }

    fn forward(&self, weights: &[Tensor<3>], input: Tensor<3>, dropout: &mut Dropout) -> Tensor<3> {
        let [members, _, batch] = input.dims();
        let as_image = |tensor: Tensor<3>, layers: usize| {
            let ([rows, columns], channels) = (self.convolved(layers), tensor.dims()[1]);
            tensor.reshape([members, channels, rows, columns, batch])
        };
        let image = as_image(input.reshape([members, 1, self.inputs() * batch]), 0);
        let first = relu(dense(weights, patches(image, KERNELS[0], self.padded)));
        let second = weights[2].clone().matmul(patches(as_image(first, 1), KERNELS[1], self.padded));
        // The bias and the ReLU commute with a maximum, and cost a quarter after it.
        let mut pooled = as_image(second, 2);
        if self.pooled() != self.convolved(2) {
            pooled = larger_of_pairs(larger_of_pairs(pooled, 2), 3);
        }
        let features = relu(pooled.flatten::<3>(2, 4) + weights[3].clone());
        let features = dropout.apply(features.reshape([members, self.features() as usize, batch]));
        let hidden = dropout.apply(relu(dense(&weights[4..], features)));
        sigmoid(dense(&weights[6..], hidden)) * 2.0 - 1.0
    }
}

/// `[members, kernel² × channels, positions × batch]`: what the kernel sees at each position.
fn patches(mut image: Tensor<5>, kernel: usize, padded: bool) -> Tensor<3> {
    let [members, channels, rows, columns, batch] = image.dims();
    let margin = kernel - 1;
    if padded {
        // As in Keras, an odd margin has its larger half after the image.
        let within = |side: usize| margin / 2..margin / 2 + side;
        let zeros =
            Tensor::zeros([members, channels, rows + margin, columns + margin, batch], &image.device());
        image = zeros.slice_assign([0..members, 0..channels, within(rows), within(columns), 0..batch], image);
    }
    let shifts = |image: Tensor<5>, axis: usize| {
        let length = image.dims()[axis] - margin;
        Tensor::cat((0..kernel).map(|shift| image.clone().narrow(axis, shift, length)).collect(), 1)
    };
    shifts(shifts(image, 3), 2).flatten(2, 4)
}

/// Max pooling along one axis. A ReLU picks the larger, since its gradient needs no indices.
fn larger_of_pairs(image: Tensor<5>, axis: usize) -> Tensor<5> {
    let end = (image.dims()[axis] / 2 * 2) as isize;
    let [even, odd] = [0, 1].map(|start| image.clone().slice_dim(axis, Slice::new(start, Some(end), 2)));
    relu(odd - even.clone()) + even
}
