//! Fits an ensemble of networks, each to its own shots, by the likelihood of the reference's outcomes.

use super::{
    examples::{Example, Input, Record},
    training::{Objective, Processor, Trainer, Weights, read, uniform},
};
use crate::{circuit::Generator, error::Result};
use burn::tensor::Tensor;
use ndarray::Array2;
use rand::{RngExt, seq::SliceRandom};
use std::f32::consts::LOG2_E;

/// Keeps a certain prediction's logarithm finite.
const SUREST: f32 = 1.0 - 1e-6;

/// The paper's r_d.
const DROPOUT_RATE: f32 = 0.2;

/// One shape of network. All its tensors have the ensemble's members as their first dimension.
pub trait Network {
    fn inputs(&self) -> usize;

    /// Three for a Bloch vector, or one for the only axis that it is trained on.
    fn outputs(&self) -> usize;

    /// The most records in one step.
    fn batch(&self) -> usize;

    /// For one record and one member.
    fn multiplications(&self) -> f64;

    /// What one member holds while it trains.
    fn bytes(&self) -> f64;

    /// Equal for two networks of one decoder if they can share an ensemble.
    fn signature(&self) -> Vec<usize>;

    /// One member's untrained weights.
    fn start(&self, rng: &mut Generator) -> Vec<Array2<f32>>;

    /// Expected outcomes within ±1, `[members, outputs, batch]`, from `[members, inputs, batch]`.
    fn forward(&self, weights: &[Tensor<3>], input: Tensor<3>, dropout: &mut Dropout) -> Tensor<3>;
}

/// Random weights `[outputs, inputs]` within ±`bound`, and a bias of zero.
pub fn random_layer(shape: [usize; 2], bound: f32, rng: &mut Generator) -> [Array2<f32>; 2] {
    let weights = Array2::from_shape_vec(shape, uniform(shape[0] * shape[1], bound, rng));
    [weights.expect("there is a value for each place"), Array2::zeros([shape[0], 1])]
}

/// An ensemble of one.
pub fn untrained(network: &dyn Network, processor: &Processor, rng: &mut Generator) -> Weights {
    let upload =
        |array: Array2<f32>| processor.tensor(array.flatten().to_vec(), [1, array.nrows(), array.ncols()]);
    network.start(rng).into_iter().map(upload).collect()
}

/// Each mask is a stretch of one long random pattern on the device, so a step draws one number and uploads nothing.
#[derive(Default)]
pub struct Dropout {
    /// Absent outside training, where nothing is dropped.
    source: Option<(Processor, Generator)>,
    pattern: Option<Tensor<1>>,
}

impl Dropout {
    pub fn apply(&mut self, values: Tensor<3>) -> Tensor<3> {
        let Some((processor, rng)) = &mut self.source else { return values };
        let [_, rows, batch] = values.dims();
        let length = rows * batch + (1 << 15);
        let pattern =
            self.pattern.take().filter(|pattern| pattern.dims()[0] >= length).unwrap_or_else(|| {
                let factor =
                    |_| f32::from(u8::from(rng.random::<f32>() >= DROPOUT_RATE)) / (1.0 - DROPOUT_RATE);
                processor.tensor((0..length).map(factor).collect(), [length])
            });
        let start = rng.random_range(0..(pattern.dims()[0] - rows * batch) as u32) as usize;
        values * self.pattern.insert(pattern).clone().narrow(0, start, rows * batch).reshape([1, rows, batch])
    }
}

/// One member's data.
#[derive(Clone)]
pub struct Dataset<'a> {
    pub inputs: Vec<Input>,
    pub training: Vec<Example<'a>>,
    pub validation: Vec<Example<'a>>,
    pub rng: Generator,
}

impl<'a> Dataset<'a> {
    /// The examples of a step, with the factor that makes their loss an estimate of the mean over all shots.
    fn batch(&mut self, step: usize, size: usize) -> (&[Example<'a>], f32) {
        let count = self.training.len();
        let batches = count.div_ceil(size);
        let index = step % batches;
        if index == 0 && batches > 1 {
            self.training.shuffle(&mut self.rng);
        }
        // An epoch's batches are as even as can be.
        let edge = |index: usize| (index as u64 * count as u64 / batches as u64) as usize;
        (&self.training[edge(index)..edge(index + 1)], batches as f32)
    }
}

pub struct Fitting<'a> {
    network: &'a dyn Network,
    processor: &'a Processor,
    pub datasets: Vec<Dataset<'a>>,
    batch: usize,
    step: usize,
    dropout: Dropout,
}

impl<'a> Fitting<'a> {
    /// Every dataset must have a shot to train on.
    pub fn new(
        network: &'a dyn Network,
        processor: &'a Processor,
        datasets: Vec<Dataset<'a>>,
        batch: usize,
    ) -> Self {
        let dropout = Dropout { source: Some((processor.clone(), datasets[0].rng.clone())), pattern: None };
        Self { network, processor, datasets, batch, step: 0, dropout }
    }

    /// The steps in the longest epoch.
    pub fn epoch(&self) -> usize {
        self.datasets.iter().map(|dataset| dataset.training.len().div_ceil(self.batch)).max().unwrap_or(1)
    }

    /// What each member expects of each of its `records`, by output.
    pub async fn predict(
        &self,
        weights: &[Tensor<3>],
        records: &[&[Record<'_>]],
        trainer: Trainer<'_>,
    ) -> Result<Vec<Vec<[f32; 3]>>> {
        let most = records.iter().map(|records| records.len()).max().unwrap_or(0);
        let mut parts = Vec::new();
        for start in (0..most.max(1)).step_by(self.batch) {
            let mut sheet =
                Sheet::new(self.network, records.iter().map(|all| part_of(all, start, self.batch).len()));
            for (member, (dataset, records)) in self.datasets.iter().zip(records).enumerate() {
                for (column, &record) in part_of(records, start, self.batch).iter().enumerate() {
                    sheet.write_record(member, column, record, &dataset.inputs);
                }
            }
            parts.push(self.network.forward(
                weights,
                sheet.upload_input(self.processor),
                &mut Dropout::default(),
            ));
            trainer.pace.pause_if_due().await?;
        }
        let (values, outputs) = (read(Tensor::cat(parts, 2)).await?, self.network.outputs());
        let vectors = |(values, records): (&[f32], &&[Record])| {
            let vector = |index: usize| std::array::from_fn(|axis| values[axis % outputs * most + index]);
            (0..records.len()).map(vector).collect()
        };
        Ok(values.chunks(outputs * most.max(1)).zip(records).map(vectors).collect())
    }
}

impl Objective for Fitting<'_> {
    fn loss(&mut self, weights: &[Tensor<3>], members: &[usize]) -> Tensor<1> {
        let even = |count: usize| count.div_ceil(count.div_ceil(self.batch));
        let mut sheet = Sheet::new(
            self.network,
            members.iter().map(|&member| even(self.datasets[member].training.len())),
        );
        for (place, &member) in members.iter().enumerate() {
            let dataset = &mut self.datasets[member];
            let inputs = std::mem::take(&mut dataset.inputs);
            let (examples, factor) = dataset.batch(self.step, self.batch);
            sheet.write_examples(place, examples, &inputs, factor);
            dataset.inputs = inputs;
        }
        self.step += 1;
        let expected = self.network.forward(weights, sheet.upload_input(self.processor), &mut self.dropout);
        surprise(chances(expected), sheet.upload_shares(self.processor)).sum()
    }

    fn validation_parts(&self) -> usize {
        self.datasets.iter().map(|dataset| dataset.validation.len().div_ceil(self.batch)).max().unwrap_or(1)
    }

    fn validate(&self, weights: &[Tensor<3>], members: &[usize], part: usize) -> Tensor<2> {
        let examples =
            |member: usize| part_of(&self.datasets[member].validation, part * self.batch, self.batch);
        let mut sheet = Sheet::new(self.network, members.iter().map(|&member| examples(member).len()));
        for (place, &member) in members.iter().enumerate() {
            sheet.write_examples(place, examples(member), &self.datasets[member].inputs, 1.0);
        }
        let input = sheet.upload_input(self.processor);
        let chances = chances(self.network.forward(weights, input, &mut Dropout::default()));
        let shares = sheet.upload_shares(self.processor);
        let right = chances.clone().greater_elem(0.5).float() * shares.clone();
        let total = |tensor: Tensor<3>| tensor.flatten::<2>(1, 2).sum_dim(1);
        Tensor::cat(vec![total(surprise(chances, shares)), total(right)], 1)
    }
}

fn part_of<T>(all: &[T], start: usize, length: usize) -> &[T] {
    &all[start.min(all.len())..all.len().min(start + length)]
}

/// `[members, 2 × outputs, batch]`: the chances of +1 and then of −1.
fn chances(expected: Tensor<3>) -> Tensor<3> {
    let half = expected * (SUREST / 2.0);
    Tensor::cat(vec![half.clone(), -half], 1) + 0.5
}

/// The terms of the cross-entropy, in bits.
fn surprise(chances: Tensor<3>, shares: Tensor<3>) -> Tensor<3> {
    chances.log() * (shares * -LOG2_E)
}

/// A batch for the whole ensemble, on its way to the device. Columns that a member leaves empty weigh nothing.
struct Sheet {
    members: usize,
    inputs: usize,
    outputs: usize,
    columns: usize,
    input: Vec<f32>,
    shares: Vec<f32>,
}

impl Sheet {
    fn new(network: &dyn Network, lengths: impl ExactSizeIterator<Item = usize>) -> Self {
        let (members, inputs, outputs) = (lengths.len(), network.inputs(), network.outputs());
        let columns = lengths.max().unwrap_or(0).max(1);
        let zeros = |rows: usize| vec![0.0; members * rows * columns];
        Self { members, inputs, outputs, columns, input: zeros(inputs), shares: zeros(2 * outputs) }
    }

    fn write_record(&mut self, member: usize, column: usize, record: Record, inputs: &[Input]) {
        record.write(inputs, &mut self.input[member * self.inputs * self.columns + column..], self.columns);
    }

    fn write_examples(&mut self, member: usize, examples: &[Example], inputs: &[Input], factor: f32) {
        for (column, example) in examples.iter().enumerate() {
            self.write_record(member, column, example.record, inputs);
            for (outcome, shares) in example.shares.iter().enumerate() {
                for (axis, share) in shares.iter().enumerate() {
                    let row = (2 * member + outcome) * self.outputs + axis.min(self.outputs - 1);
                    self.shares[row * self.columns + column] += factor * share;
                }
            }
        }
    }

    fn upload_input(&mut self, processor: &Processor) -> Tensor<3> {
        processor.tensor(std::mem::take(&mut self.input), [self.members, self.inputs, self.columns])
    }

    fn upload_shares(self, processor: &Processor) -> Tensor<3> {
        processor.tensor(self.shares, [self.members, 2 * self.outputs, self.columns])
    }
}
