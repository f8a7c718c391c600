//! Trajectories of any circuit, by state vector.
//!
//! Shots that agree so far share one state. The tree of outcomes and errors is walked depth first, always into
//! the smaller group of shots, so that no more than log₂(shots) states wait at a time.

mod program;
mod state;

use super::{Batch, Sampled};
use crate::{
    circuit::{Circuit, Gate, Generator, Unitary},
    shots::bits,
};
use program::{Instruction, Qubit};
use rand::RngExt;
use state::{Input, State};
use std::ops::Range;

/// The widest ring whose states fit in a worker's memory with room to branch.
pub const WIDEST: usize = 22;

#[derive(Clone, Copy)]
struct ShotId {
    set: u32,
    shot: u32,
}

/// Shots that share a state.
struct Branch {
    state: State,
    /// A stretch of [`Tree::order`].
    shots: Range<usize>,
    /// The next instruction.
    position: usize,
    /// Bit s is the latest outcome at site s.
    outcomes: u32,
    /// Within a `Depolarize` that has struck all these shots: the next Pauli that they may have suffered.
    pauli: Option<u8>,
}

struct Tree<'a> {
    circuit: &'a Circuit,
    sets: Vec<Sampled>,
    order: Vec<ShotId>,
    waiting: Vec<Branch>,
    spare_states: Vec<State>,
    rng: &'a mut Generator,
}

impl Tree<'_> {
    /// Tosses a coin for each shot, and returns the stretches of those that missed and those that hit.
    fn toss(&mut self, shots: Range<usize>, chance: f64) -> [Range<usize>; 2] {
        let mut boundary = shots.start;
        for index in shots.clone() {
            let missed = self.rng.random::<f64>() >= chance;
            // Either way the swap keeps both stretches whole, and it needs no branch.
            self.order.swap(index, boundary);
            boundary += usize::from(missed);
        }
        [shots.start..boundary, boundary..shots.end]
    }

    fn blank_state(&mut self) -> State {
        self.spare_states.pop().unwrap_or_default()
    }

    /// Goes on with the smaller of two branches, and leaves the other waiting.
    fn fork(&mut self, branch: &mut Branch, mut other: Branch) {
        if other.shots.len() < branch.shots.len() {
            std::mem::swap(branch, &mut other);
        }
        self.waiting.push(other);
    }

    fn measure(&mut self, branch: &mut Branch, bit: u32, site: usize, measurement: usize) {
        let weights = branch.state.weights(bit);
        let groups = self.toss(branch.shots.clone(), weights[1] / (weights[0] + weights[1]));
        for id in &self.order[groups[1].clone()] {
            bits::flip(self.sets[id.set as usize].shots.records.column_mut(measurement), id.shot as usize);
        }
        let mut child = |value: usize| {
            let mut state = self.blank_state();
            branch.state.project(bit, value == 1, weights[value], &mut state);
            let outcomes = branch.outcomes & !(1 << site) | (value as u32) << site;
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
    fn depolarize(&mut self, branch: &mut Branch, qubits: [u32; 2]) {
        let pauli = branch.pauli;
        let chance = pauli.map_or(self.circuit.noise.depolarize, |pauli| 1.0 / f64::from(16 - pauli));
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

    fn end_step(&mut self, branch: &Branch, step: usize) {
        let depth = self.circuit.depth;
        let mut bloch = None;
        for id in &self.order[branch.shots.clone()] {
            let Sampled { shots, paths } = &mut self.sets[id.set as usize];
            let mut bloch = || *bloch.get_or_insert_with(|| branch.state.bloch());
            if (id.shot as usize) < paths.len() / depth {
                paths[id.shot as usize * depth + step - 1] = bloch();
            }
            if step == depth && 2.0 * self.rng.random::<f32>() >= 1.0 + bloch()[shots.axis as usize] {
                bits::flip(&mut shots.labels, id.shot as usize);
            }
        }
    }

    fn follow(&mut self, mut branch: Branch, program: &[Instruction]) {
        while let Some(instruction) = program.get(branch.position) {
            branch.position += 1;
            let outcome = |site: usize| branch.outcomes >> site & 1 == 1;
            match *instruction {
                Instruction::Gate(ref matrix, qubits) => {
                    let inputs = qubits.map(|qubit| match qubit {
                        Qubit::Live(bit) => Input::Live(bit),
                        Qubit::Classical { site } => Input::Classical(outcome(site)),
                    });
                    branch.state.apply(matrix, inputs);
                }
                Instruction::Depolarize(qubits) => self.depolarize(&mut branch, qubits),
                Instruction::Measure { bit, site, measurement } => {
                    self.measure(&mut branch, bit, site, measurement)
                }
                Instruction::PairReference { site } => branch.state.pair_reference(outcome(site)),
                Instruction::EndStep(step) => self.end_step(&branch, step),
            }
        }
        self.spare_states.push(branch.state);
    }
}

/// `unitary` says what each of the circuit's gates is.
pub fn sample(
    circuit: &Circuit,
    unitary: &dyn Fn(Gate) -> Unitary,
    batches: &[Batch],
    rng: &mut Generator,
) -> Vec<Sampled> {
    let program = program::compile(circuit, unitary);
    let order: Vec<ShotId> = (0..)
        .zip(batches)
        .flat_map(|(set, batch)| (0..batch.count as u32).map(move |shot| ShotId { set, shot }))
        .collect();
    let root = Branch { state: State::new(), shots: 0..order.len(), position: 0, outcomes: 0, pauli: None };
    let sets = Sampled::blank(circuit, batches);
    let mut tree = Tree { circuit, sets, order, waiting: vec![root], spare_states: Vec::new(), rng };
    while let Some(branch) = tree.waiting.pop() {
        tree.follow(branch, &program);
    }
    tree.sets
}

/// About how long a browser takes over so many shots.
pub fn seconds(circuit: &Circuit, shots: f64) -> f64 {
    let (width, layers) = (circuit.width as f64, circuit.depth + circuit.scrambling_layers());
    let (mut branches, mut total) = (1.0_f64, 0.0);
    for layer in 0..layers {
        let measurements = if layer < circuit.scrambling_layers() { 0.0 } else { circuit.rate * width };
        let per_layer = width / 2.0 * (60.0 + libm::exp2(width - 0.93 * measurements));
        // A site is measured with chance p, which doubles the branches: a factor 1 + p on average.
        let growth = libm::pow(1.0 + circuit.rate, measurements / circuit.rate.max(1e-9));
        total += branches * per_layer + shots * (2.0 + 6.0 * measurements) + 280.0 * width;
        branches = (branches * growth + shots * circuit.noise.depolarize * width / 2.0).min(shots);
    }
    1e-9 * total
}

/// The most that the waiting states take.
pub fn bytes(circuit: &Circuit, shots: f64) -> f64 {
    let branches =
        if circuit.noise.depolarize > 0.0 { 64.0 } else { 2.0 * circuit.expected_measurements() + 4.0 };
    16.0 * libm::exp2(circuit.width as f64) * (3.0 + libm::log2(shots).min(branches))
        + 8.0 * shots
        + 250.0 * circuit.gate_count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        circuit::{Seed, Start},
        shots::Axis,
        simulate::{Purifier, key_measurements},
    };
    use nalgebra::{Complex, Matrix2, Matrix4};

    /// The textbook matrix of a Clifford gate, from its named factors.
    fn clifford_matrix(gate: Gate) -> Unitary {
        let (one, i, zero) = (Complex::new(1.0, 0.0), Complex::i(), Complex::new(0.0, 0.0));
        let single = |name: &str| match name {
            "h" => Matrix2::new(one, one, one, -one) * Complex::from(0.5_f64.sqrt()),
            "s" => Matrix2::new(one, zero, zero, i),
            "sdg" => Matrix2::new(one, zero, zero, -i),
            "sx" => Matrix2::new(one + i, one - i, one - i, one + i) * Complex::from(0.5),
            "x" | "cx" => Matrix2::new(zero, one, one, zero),
            "y" | "cy" => Matrix2::new(zero, -i, i, zero),
            _ => Matrix2::new(one, zero, zero, -one),
        };
        let mut product = Matrix4::identity();
        for factor in gate.clifford().decompose() {
            let target = factor.targets[factor.targets.len() - 1];
            product = Matrix4::from_fn(|row, column| {
                let (bit, other) =
                    (|index: usize| index >> target & 1, |index: usize| index >> (1 - target) & 1);
                match factor.qasm {
                    "swap" => Complex::from(f64::from(row == [0, 2, 1, 3][column])),
                    _ if other(row) != other(column) => zero,
                    _ if factor.targets.len() == 2 && other(row) == 0 => {
                        Complex::from(f64::from(row == column))
                    }
                    name => single(name)[(bit(row), bit(column))],
                }
            }) * product;
        }
        product.transpose().into()
    }

    #[test]
    fn with_clifford_gates_it_matches_the_stabilizer_simulator() {
        let mut purified = 0;
        for index in 0..120 {
            let start = if index % 3 == 0 { Start::Scrambled } else { Start::Product };
            let circuit = Circuit {
                start,
                ..Circuit::new(Seed(9).child(index), 2 + 2 * (index as usize % 4), 7, 0.25)
            };
            let batches = Axis::ALL.map(|axis| Batch { axis, count: 64, traced: 64 });
            let sets = sample(&circuit, &clifford_matrix, &batches, &mut Seed(index).generator());
            let purification = Purifier::default().purification(&circuit);
            let key = purification.map(|purification| key_measurements(&circuit, purification));
            for Sampled { shots, paths } in &sets {
                let outcomes = key.as_ref().map(|key| shots.records.parity(key));
                for (entry, vector) in paths.iter().enumerate() {
                    let mut expected = [0.0; 3];
                    if let Some(found) = purification.filter(|found| found.time <= entry % 7 + 1) {
                        expected[found.axis as usize] =
                            if bits::get(outcomes.as_ref().unwrap(), entry / 7) { -1.0 } else { 1.0 };
                    }
                    assert!(vector.iter().zip(expected).all(|(got, expected)| (got - expected).abs() < 1e-4));
                }
                let is_determined = purification.is_some_and(|found| found.axis == shots.axis);
                assert_eq!(outcomes.as_ref() == Some(&shots.labels), is_determined);
            }
            purified += u32::from(purification.is_some());
        }
        assert!((30..115).contains(&purified));
    }
}
