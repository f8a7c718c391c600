//! The backends, which run a [`Source`]: unsigned [`Stabilizers`] for entropies, a tableau for many shots of
//! a Clifford circuit, and a state vector for any other. [`sample`] draws outcomes, and [`replay`] follows given ones.
//!
//! When does a random circuit purify its reference, and which measurements give its state away?
//!
//! ```
//! use entlab::circuit::{Brickwork, Layout, Seed};
//! use entlab::simulate::{Batch, Purifier, key_measurements, sample};
//!
//! let circuit = Brickwork { layout: Layout::Line, ..Brickwork::new(Seed(1), 9, 40, 0.5) };
//! let purification = Purifier::default().purification(&circuit).expect("p = 0.5 purifies early");
//! let key = key_measurements(&circuit, purification);
//! let sets = sample(&circuit, &[Batch::new(purification.axis, 1000)], &mut Seed(2).generator());
//! assert_eq!(sets[0].shots.records.parity(&key), sets[0].shots.labels);
//! ```
//!
//! A circuit of one's own needs no reference. Here a Bell pair is made, and a measurement of ZZ leaves it whole:
//!
//! ```
//! use entlab::circuit::{Axis::Z, Clifford, Instruction::*, Listing, Seed, Source};
//! use entlab::{shots::Records, simulate::{replay, trajectory}};
//!
//! let gate = Clifford(Clifford::BELL, [0, 1]);
//! let steps = [gate, Measure(&[(0, Z), (1, Z)]), EndStep, Measure(&[(0, Z)]), EndStep];
//! let circuit = Listing { sites: 2, instructions: &steps };
//! let mut state = trajectory(&circuit, Seed(1));
//! for (step, entropy) in [(1, 1.0), (2, 0.0)] {
//!     state.run_to(step);
//!     assert_eq!(state.entropies(&[0], &[1]), [entropy]);
//! }
//!
//! // Of two records, the second says that ZZ was −1, which cannot be.
//! let mut records = Records::zeros(circuit.places().into(), 2);
//! records.column_mut(0)[0] = 0b10;
//! assert_eq!(replay(&circuit, &records).is_possible, [true, false]);
//! ```

mod banded;
mod clifford_shots;
mod haar;
mod keys;
mod pauli_rows;
mod rare_events;
mod regions;
mod stabilizers;
mod tableau;

pub use banded::Banded;
pub use haar::PureState;
pub use keys::{key_measurements, purification_and_key};
pub use regions::{Quarters, Trajectory, trajectory};
pub use stabilizers::{Dense, LONG_CHAIN, Narrow, Purification, Purifier, Stabilizers};

use crate::{
    circuit::{Axis, Generator, Place, Seed, Source},
    shots::{Records, Shots, bits, bloch_entropy},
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
    /// For each traced shot, the reference's Bloch vector after each step from 1 to T. This is its state given the
    /// errors that struck and the outcomes of resets, which no decoder can know.
    pub paths: Vec<[f32; 3]>,
}

impl Sampled {
    fn blank(source: &impl Source, batches: &[Batch]) -> Vec<Self> {
        let places: Arc<[Place]> = source.places().into();
        let blank = |batch: &Batch| Self {
            shots: Shots::zeros(batch.axis, places.clone(), batch.count),
            paths: vec![[0.0; 3]; batch.traced * source.steps()],
        };
        batches.iter().map(blank).collect()
    }
}

fn run(
    source: &impl Source,
    batches: &[Batch],
    given: Option<&Records>,
    rng: &mut Generator,
) -> Vec<Sampled> {
    assert!(!source.starts_mixed(), "shots are of circuits that start pure");
    let backend = if source.is_clifford() { clifford_shots::run } else { haar::run };
    backend(source, batches, given, rng)
}

/// Independent shots of a circuit, with its noise: one set for each batch.
pub fn sample(source: &impl Source, batches: &[Batch], rng: &mut Generator) -> Vec<Sampled> {
    let mut sets = run(source, batches, None, rng);
    let (mut misreadings, chance) = (RareEvents::default(), source.readout_error());
    for Sampled { shots, .. } in &mut sets {
        let count = shots.count();
        let mut misread = |column: &mut [u64], chance| {
            misreadings.among(count, chance, rng, |shot, _| bits::flip(column, shot))
        };
        (0..shots.records.places().len())
            .for_each(|measurement| misread(shots.records.column_mut(measurement), chance));
        misread(&mut shots.labels, source.label_error());
    }
    sets
}

pub struct Replayed {
    /// For each shot, the reference's Bloch vector after each step.
    pub paths: Vec<[f32; 3]>,
    /// Whether each record can happen. After an outcome that cannot, its path follows the one that must.
    pub is_possible: Vec<bool>,
    /// The records as they were followed.
    pub records: Records,
}

/// Follows records through a circuit, without its noise. A reset's outcome is not in the record, and is drawn.
///
/// # Panics
/// Unless the records have a bit for each of the circuit's measurements.
pub fn replay(source: &impl Source, records: &Records) -> Replayed {
    assert_eq!(records.places().len(), source.places().len(), "the records are of another circuit");
    let batch = Batch { axis: Axis::Z, count: records.count(), traced: records.count() };
    let Sampled { shots, paths } = run(source, &[batch], Some(records), &mut Seed(0).generator()).remove(0);
    let agrees =
        |shot| (0..records.places().len()).all(|bit| shots.records.bit(shot, bit) == records.bit(shot, bit));
    Replayed { paths, is_possible: (0..records.count()).map(agrees).collect(), records: shots.records }
}

/// The mean entropy after each of the `steps`, over the traced shots of a noiseless circuit.
pub fn mean_entropy(sets: &[Sampled], steps: usize) -> Vec<f64> {
    let paths = sets.iter().flat_map(|set| set.paths.chunks_exact(steps));
    let (mut means, shots) = (vec![0.0; steps], paths.clone().count() as f64);
    for path in paths {
        means
            .iter_mut()
            .zip(path)
            .for_each(|(mean, vector)| *mean += bloch_entropy(vector.map(f64::from)) / shots);
    }
    means
}

/// A noiseless circuit's S_Q after each step, as the mean over so many trajectories.
pub fn reference_entropy(source: &impl Source, shots: usize, rng: &mut Generator) -> Vec<f64> {
    mean_entropy(
        &sample(source, &[Batch { axis: Axis::Z, count: shots, traced: shots }], rng),
        source.steps(),
    )
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
