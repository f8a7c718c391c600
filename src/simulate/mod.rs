//! Runs circuits: exact purification times, and the shots that an experiment would record.

mod clifford_shots;
mod haar;
mod pauli_rows;
mod purification;
mod rare_events;
mod tableau;

pub use clifford_shots::key_measurements;
pub use haar::WIDEST as WIDEST_HAAR;
pub use purification::{Purification, Purifier};

use crate::{
    circuit::{Circuit, Gate, GateSet, Generator, Place},
    shots::{Axis, Shots, bits, bloch_entropy},
};
use rare_events::RareEvents;
use std::sync::Arc;

/// A request for shots that measure the reference along one axis.
#[derive(Clone, Copy, Debug)]
pub struct Batch {
    pub axis: Axis,
    pub count: usize,
    /// For how many of the first shots to follow the reference's state.
    pub traced: usize,
}

impl Batch {
    pub fn new(axis: Axis, count: usize) -> Self {
        Self { axis, count, traced: 0 }
    }
}

#[derive(Clone, Debug)]
pub struct Sampled {
    pub shots: Shots,
    /// For each traced shot, the reference's Bloch vector after each step from 1 to T. Under noise this is its
    /// state given the errors that struck, which no decoder can know.
    pub paths: Vec<[f32; 3]>,
}

impl Sampled {
    fn blank(circuit: &Circuit, batches: &[Batch]) -> Vec<Self> {
        let places: Arc<[Place]> = circuit.places().into();
        let blank = |batch: &Batch| Self {
            shots: Shots::zeros(batch.axis, places.clone(), batch.count),
            paths: vec![[0.0; 3]; batch.traced * circuit.depth],
        };
        batches.iter().map(blank).collect()
    }
}

/// Independent shots of a circuit, with its noise: one set for each batch.
pub fn sample(circuit: &Circuit, batches: &[Batch], rng: &mut Generator) -> Vec<Sampled> {
    let mut sets = match circuit.gates {
        GateSet::Clifford => clifford_shots::sample(circuit, batches, rng),
        GateSet::Haar => haar::sample(circuit, &Gate::haar, batches, rng),
    };
    let mut misreadings = RareEvents::new(circuit.noise.readout, rng);
    for Sampled { shots, .. } in sets.iter_mut().filter(|_| circuit.noise.readout > 0.0) {
        let count = shots.count();
        let mut misread =
            |column: &mut [u64]| misreadings.among(count, rng, |shot, _| bits::flip(column, shot));
        (0..shots.records.places().len())
            .for_each(|measurement| misread(shots.records.column_mut(measurement)));
        misread(&mut shots.labels);
    }
    sets
}

/// The mean entropy after each step from 1 to `depth`, over the [`Sampled::paths`] of noiseless shots.
pub fn mean_entropy(paths: &[[f32; 3]], depth: usize) -> Vec<f64> {
    let mut means = vec![0.0; depth];
    let shots = (paths.len() / depth) as f64;
    for path in paths.chunks_exact(depth) {
        means
            .iter_mut()
            .zip(path)
            .for_each(|(mean, vector)| *mean += bloch_entropy(vector.map(f64::from)) / shots);
    }
    means
}

/// A noiseless Haar circuit's S_Q after each step from 1 to T, as the mean over so many trajectories.
pub fn haar_entropy(circuit: &Circuit, shots: usize, rng: &mut Generator) -> Vec<f64> {
    mean_entropy(
        &sample(circuit, &[Batch { axis: Axis::Z, count: shots, traced: shots }], rng)[0].paths,
        circuit.depth,
    )
}

/// About how long [`sample`] takes in a browser, for so many shots in all.
pub fn sampling_seconds(circuit: &Circuit, shots: f64) -> f64 {
    let simulation = match circuit.gates {
        GateSet::Clifford => clifford_shots::seconds(circuit, shots),
        GateSet::Haar => haar::seconds(circuit, shots),
    };
    simulation + 4e-9 * circuit.noise.readout * shots * circuit.expected_measurements()
}

/// About the memory that [`sample`] takes, the shots included.
pub fn sampling_bytes(circuit: &Circuit, shots: f64) -> f64 {
    let measurements = circuit.expected_measurements();
    let simulator = match circuit.gates {
        GateSet::Clifford => circuit.width as f64 * (shots / 8.0 + circuit.width as f64 / 2.0),
        GateSet::Haar => haar::bytes(circuit, shots),
    };
    simulator + measurements * (shots / 8.0 + 32.0)
}
