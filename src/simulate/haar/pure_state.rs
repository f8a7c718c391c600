//! One trajectory's whole state vector, and the entropies of its regions.

use super::{
    program::{self, Command, Program, Purpose, Qubit},
    state::StateVector,
};
use crate::{
    circuit::{Generator, Seed, Source},
    simulate::Trajectory,
};
use nalgebra::DMatrix;
use rand::RngExt;

pub struct PureState {
    program: Program,
    position: usize,
    step: usize,
    state: StateVector,
    spare: StateVector,
    /// Bit s is the latest outcome at site s.
    outcomes: u64,
    /// Every outcome so far, by its place in the record.
    pub record: Vec<bool>,
    rng: Generator,
}

impl PureState {
    /// # Panics
    /// If the circuit has a reference.
    pub fn new(source: &impl Source, outcomes: Seed) -> Self {
        assert!(!source.has_reference());
        let (program, record) =
            (program::compile(source, Purpose::WholeState), vec![false; source.places().len()]);
        let (state, spare, rng) = (StateVector::new(), StateVector::default(), outcomes.generator());
        Self { program, position: 0, step: 0, state, spare, outcomes: 0, record, rng }
    }

    /// From the eigenvalues of the reduced state of the region or of the rest, whichever has fewer live qubits.
    fn entropy(&self, region: &[usize]) -> f64 {
        let live = &self.program.live[self.step];
        let (inside, outside): (Vec<_>, Vec<_>) =
            (0..live.len()).partition(|&bit| region.contains(&live[bit]));
        // Each value of a side's qubits, as bits of the vector's index.
        let indices = |bits: &[usize]| {
            bits.iter().fold(vec![0], |low: Vec<usize>, bit| {
                low.iter().copied().chain(low.iter().map(|index| index | 1 << bit)).collect()
            })
        };
        let (few, many) = if inside.len() < outside.len() { (inside, outside) } else { (outside, inside) };
        if few.is_empty() {
            return 0.0;
        }
        let reduced = self.state.reduced(&indices(&few), &indices(&many));
        // On a matrix of low rank the solver's remainders shrink until they underflow. Adding 1 keeps them in range.
        let side = 1 << few.len();
        let shifted = DMatrix::from_vec(side, side, reduced) + DMatrix::identity(side, side);
        let weights = shifted.symmetric_eigenvalues().add_scalar(-1.0);
        let total = weights.sum();
        assert!((total - 1.0).abs() < 0.01, "a state's eigenvalues sum to {total}");
        let shares = weights.iter().map(|&weight| weight / total).filter(|&share| share > 0.0);
        shares.map(|share| -share * libm::log2(share)).sum()
    }
}

impl Trajectory for PureState {
    fn run_to(&mut self, step: usize) {
        while let Some(command) = self.program.commands.get(self.position).filter(|_| self.step < step) {
            self.position += 1;
            match *command {
                Command::Gate(ref matrix, qubits) => {
                    self.state.apply(matrix, qubits.map(|qubit| qubit.input(self.outcomes)))
                }
                Command::Measure { qubit, site, measurement } => {
                    if let Qubit::Live(bit) = qubit {
                        let weights = self.state.weights(bit);
                        let value = self.rng.random::<f64>() * (weights[0] + weights[1]) < weights[1];
                        self.state.project(bit, value, weights[usize::from(value)], &mut self.spare);
                        std::mem::swap(&mut self.state, &mut self.spare);
                        self.outcomes = self.outcomes & !(1 << site) | u64::from(value) << site;
                    }
                    self.record[measurement] = self.outcomes >> site & 1 == 1;
                }
                Command::EndStep(_) => self.step += 1,
                Command::Depolarize(..) | Command::PairReference { .. } => {}
            }
        }
    }

    fn entropies(&mut self, region: &[usize], sizes: &[usize]) -> Vec<f64> {
        sizes.iter().map(|&size| self.entropy(&region[..size])).collect()
    }
}
