//! Trajectories of circuits with any gates, by state vector.
//!
//! Shots that agree so far share one state. The tree of outcomes and errors is walked depth first, always into
//! the smaller group of shots, so that no more than log₂(shots) states wait at a time.

mod program;
mod pure_state;
mod state;

pub use pure_state::PureState;

use super::{Batch, Sampled};
use crate::{
    circuit::{Generator, Source},
    shots::{Records, bits},
};
use program::{Command, Purpose, Qubit};
use rand::RngExt;
use state::StateVector;
use std::ops::Range;

/// An outcome less likely than this is rounding error, and a record that has it is impossible.
const LEAST_CHANCE: f64 = 1e-10;

#[derive(Clone, Copy)]
struct ShotId {
    set: u32,
    shot: u32,
}

/// Shots that share a state.
struct Branch {
    state: StateVector,
    /// A stretch of [`Tree::order`].
    shots: Range<usize>,
    /// The next command.
    position: usize,
    /// Bit s is the latest outcome at site s.
    outcomes: u64,
    /// Within a `Depolarize` that has struck all these shots: the next Pauli that they may have suffered.
    pauli: Option<u8>,
}

struct Tree<'a> {
    steps: usize,
    /// The records to replay, if outcomes are not drawn.
    given: Option<&'a Records>,
    sets: Vec<Sampled>,
    order: Vec<ShotId>,
    waiting: Vec<Branch>,
    spare_states: Vec<StateVector>,
    rng: &'a mut Generator,
}

impl Tree<'_> {
    /// Tosses a coin for each shot, and returns the stretches of those that missed and those that hit.
    fn toss(&mut self, shots: Range<usize>, chance: f64) -> [Range<usize>; 2] {
        self.divide(shots, |_, rng| rng.random::<f64>() < chance)
    }

    fn divide(
        &mut self,
        shots: Range<usize>,
        hits: impl Fn(ShotId, &mut Generator) -> bool,
    ) -> [Range<usize>; 2] {
        let mut boundary = shots.start;
        for index in shots.clone() {
            let missed = !hits(self.order[index], self.rng);
            // Either way the swap keeps both stretches whole, and it needs no branch.
            self.order.swap(index, boundary);
            boundary += usize::from(missed);
        }
        [shots.start..boundary, boundary..shots.end]
    }

    fn blank_state(&mut self) -> StateVector {
        self.spare_states.pop().unwrap_or_default()
    }

    /// Goes on with the smaller of two branches, and leaves the other waiting.
    fn fork(&mut self, branch: &mut Branch, mut other: Branch) {
        if other.shots.len() < branch.shots.len() {
            std::mem::swap(branch, &mut other);
        }
        self.waiting.push(other);
    }

    fn record_ones(&mut self, shots: Range<usize>, measurement: usize) {
        for id in &self.order[shots] {
            bits::flip(self.sets[id.set as usize].shots.records.column_mut(measurement), id.shot as usize);
        }
    }

    fn measure(&mut self, branch: &mut Branch, bit: u32, site: usize, measurement: usize) {
        let weights = branch.state.weights(bit);
        let chance = weights[1] / (weights[0] + weights[1]);
        let groups = match self.given {
            None => self.toss(branch.shots.clone(), chance),
            Some(records) => self.divide(branch.shots.clone(), |id, _| {
                chance > 1.0 - LEAST_CHANCE
                    || chance > LEAST_CHANCE && records.bit(id.shot as usize, measurement)
            }),
        };
        self.record_ones(groups[1].clone(), measurement);
        let mut child = |value: usize| {
            let mut state = self.blank_state();
            branch.state.project(bit, value == 1, weights[value], &mut state);
            let outcomes = branch.outcomes & !(1 << site) | (value as u64) << site;
            Branch { state, shots: groups[value].clone(), outcomes, ..*branch }
        };
        let first = child(usize::from(groups[0].is_empty()));
        let second = groups.iter().all(|group| !group.is_empty()).then(|| child(1));
        self.spare_states.push(std::mem::replace(branch, first).state);
        if let Some(second) = second {
            self.fork(branch, second);
        }
    }

    /// Decides one thing: whether an error struck, or else whether it was the next of the 15 Paulis.
    fn depolarize(&mut self, branch: &mut Branch, chance: f64, qubits: [u32; 2]) {
        let pauli = branch.pauli;
        let chance = pauli.map_or(chance, |pauli| 1.0 / f64::from(16 - pauli));
        let [missed, hit] = self.toss(branch.shots.clone(), chance);
        let settle = |branch: &mut Branch, is_hit: bool| {
            if let (true, Some(pauli)) = (is_hit, pauli) {
                branch.state.apply_pauli(pauli, qubits[0]);
                branch.state.apply_pauli(pauli >> 2, qubits[1]);
            }
            branch.pauli = match pauli {
                None => is_hit.then_some(1),
                Some(pauli) => (!is_hit).then_some(pauli + 1),
            };
            branch.position -= usize::from(branch.pauli.is_some());
        };
        if hit.is_empty() || missed.is_empty() {
            return settle(branch, missed.is_empty());
        }
        let mut struck = Branch { state: self.blank_state(), shots: hit, ..*branch };
        struck.state.copy_from(&branch.state);
        branch.shots = missed;
        settle(&mut struck, true);
        settle(branch, false);
        self.fork(branch, struck);
    }

    /// `step` counts from 0.
    fn trace(&mut self, branch: &Branch, step: usize) {
        let mut bloch = None;
        for id in &self.order[branch.shots.clone()] {
            let paths = &mut self.sets[id.set as usize].paths;
            if (id.shot as usize) < paths.len() / self.steps {
                paths[id.shot as usize * self.steps + step] =
                    *bloch.get_or_insert_with(|| branch.state.bloch());
            }
        }
    }

    fn follow(&mut self, mut branch: Branch, program: &[Command]) {
        while let Some(command) = program.get(branch.position) {
            branch.position += 1;
            let outcome = |site: usize| branch.outcomes >> site & 1 == 1;
            match *command {
                Command::Gate(ref matrix, qubits) => {
                    branch.state.apply(matrix, qubits.map(|qubit| qubit.input(branch.outcomes)))
                }
                Command::Depolarize(chance, qubits) => self.depolarize(&mut branch, chance, qubits),
                Command::Measure { qubit: Qubit::Live(bit), site, measurement } => {
                    self.measure(&mut branch, bit, site, measurement)
                }
                Command::Measure { site, measurement, .. } if outcome(site) => {
                    self.record_ones(branch.shots.clone(), measurement)
                }
                Command::Measure { .. } => {}
                Command::PairReference { site } => branch.state.pair_reference(outcome(site)),
                Command::EndStep(step) => self.trace(&branch, step),
            }
        }
        let bloch = branch.state.bloch();
        for id in &self.order[branch.shots] {
            let shots = &mut self.sets[id.set as usize].shots;
            if 2.0 * self.rng.random::<f32>() >= 1.0 + bloch[shots.axis as usize] {
                bits::flip(&mut shots.labels, id.shot as usize);
            }
        }
        self.spare_states.push(branch.state);
    }
}

pub fn run(
    source: &impl Source,
    batches: &[Batch],
    given: Option<&Records>,
    rng: &mut Generator,
) -> Vec<Sampled> {
    let mut program =
        program::compile(source, if given.is_none() { Purpose::Shots } else { Purpose::Replay }).commands;
    if batches.iter().all(|batch| batch.traced == 0) {
        program.retain(|command| !matches!(command, Command::EndStep(_)));
    }
    let order: Vec<ShotId> = (0..)
        .zip(batches)
        .flat_map(|(set, batch)| (0..batch.count as u32).map(move |shot| ShotId { set, shot }))
        .collect();
    let root =
        Branch { state: StateVector::new(), shots: 0..order.len(), position: 0, outcomes: 0, pauli: None };
    let (steps, sets) = (source.steps(), Sampled::blank(source, batches));
    let mut tree = Tree { steps, given, sets, order, waiting: vec![root], spare_states: Vec::new(), rng };
    while let Some(branch) = tree.waiting.pop() {
        tree.follow(branch, &program);
    }
    tree.sets
}
