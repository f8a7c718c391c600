//! Weights of many networks, stacked along a first dimension.

use crate::circuit::Generator;
use burn::tensor::{Bool, Device, Int, Tensor, TensorData};
use rand::RngExt;

/// Each tensor is `[members, rows, columns]`.
pub type Weights = Vec<Tensor<3>>;

/// Starting weights within ±`bound`. They come from our own generator: burn's is shared between threads.
pub fn uniform(count: usize, bound: f32, rng: &mut Generator) -> Vec<f32> {
    (0..count).map(|_| bound * (2.0 * rng.random::<f32>() - 1.0)).collect()
}

/// `[members, outputs, batch]` from `[members, inputs, batch]`. The batch comes last so that every pass over
/// the data runs along it. `layer` is a matrix `[members, outputs, inputs]` and a bias `[members, outputs, 1]`.
pub fn dense(layer: &[Tensor<3>], input: Tensor<3>) -> Tensor<3> {
    layer[0].clone().matmul(input) + layer[1].clone()
}

fn indices(places: &[usize], device: &Device) -> Tensor<1, Int> {
    Tensor::from_data(
        TensorData::new(places.iter().map(|&place| place as i32).collect(), [places.len()]),
        device,
    )
}

/// The entries at these places along the third dimension.
pub fn gather(values: Tensor<4>, places: &[usize]) -> Tensor<4> {
    let ([members, channels, length, batch], device) = (values.dims(), values.device());
    if device.clone().without_autodiff() != Device::flex() {
        return values.select(2, indices(places, &device));
    }
    // On the CPU, burn's gradient is fast only for the rows of a matrix. A GPU would take those one by one.
    let mut rows = Vec::with_capacity(members * channels * places.len());
    (0..members * channels).for_each(|plane| rows.extend(places.iter().map(|place| plane * length + place)));
    let gathered = values.reshape([members * channels * length, batch]).select(0, indices(&rows, &device));
    gathered.reshape([members, channels, places.len(), batch])
}

/// The members at these places, in this order. With no places there are no tensors either.
pub fn pick(weights: &[Tensor<3>], places: &[usize]) -> Weights {
    let Some(first) = weights.first().filter(|_| !places.is_empty()) else { return Vec::new() };
    if places.iter().copied().eq(0..first.dims()[0]) {
        return weights.to_vec();
    }
    let places = indices(places, &first.device());
    weights.iter().map(|tensor| tensor.clone().select(0, places.clone())).collect()
}

/// One ensemble from several.
pub fn join(groups: &[Weights]) -> Weights {
    let stack = |index: usize| Tensor::cat(groups.iter().map(|group| group[index].clone()).collect(), 0);
    (0..groups[0].len()).map(stack).collect()
}

/// Takes the `chosen` members from `new`.
pub(super) fn replace(old: &mut Weights, new: &[Tensor<3>], chosen: &[bool]) {
    if !chosen.contains(&false) {
        *old = new.to_vec();
    } else if chosen.contains(&true) {
        let mask = TensorData::new(chosen.to_vec(), [chosen.len(), 1, 1]);
        let mask = Tensor::<3, Bool>::from_data(mask, &new[0].device());
        for (old, new) in old.iter_mut().zip(new) {
            *old = old.clone().mask_where(mask.clone().expand(new.dims()), new.clone());
        }
    }
}
