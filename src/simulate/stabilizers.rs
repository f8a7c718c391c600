//! Stabilizers without their signs. Entropies need no signs, and so no outcomes.

use super::pauli_rows::PauliRows;
use crate::circuit::{Axis, Clifford, Instruction, Source};
use std::ops::ControlFlow;

/// The state of a Clifford circuit at the end of a step, for a probe to read. With `NARROW` it has at most 64
/// qubits, and runs faster.
#[derive(Default)]
pub struct Stabilizers<const NARROW: bool = false> {
    rows: PauliRows<NARROW>,
    reference: usize,
}

impl<const NARROW: bool> Stabilizers<NARROW> {
    /// Runs a circuit without its noise, until `probe` breaks at the end of a step.
    ///
    /// # Panics
    /// Unless the circuit [is Clifford](Source::is_clifford).
    pub fn run<B>(
        &mut self,
        source: &impl Source,
        mut probe: impl FnMut(&Self) -> ControlFlow<B>,
    ) -> Option<B> {
        assert!(source.is_clifford() && (!NARROW || source.sites() < 64));
        self.reference = source.sites();
        self.rows.reset(source.sites() + 1, Axis::Z);
        source.walk(
            #[inline(always)]
            |instruction| {
                match instruction {
                    Instruction::Clifford(gate, sites) => self.rows.apply(gate, sites),
                    Instruction::Measure(product) => self.rows.project(product),
                    Instruction::Reset(site) => self.rows.project(&[(site, Axis::Z)]),
                    Instruction::PairReference(site) => {
                        self.rows.apply(Clifford::BELL, [self.reference, site])
                    }
                    Instruction::Haar(..) | Instruction::Depolarize(..) => {}
                    Instruction::EndStep => return probe(self),
                }
                ControlFlow::Continue(())
            },
        )
    }

    /// The axis along which a qubit is pure, if it is. A Pauli that commutes with every stabilizer is one.
    #[inline(always)]
    pub fn pure_axis(&self, qubit: usize) -> Option<Axis> {
        Axis::ALL.into_iter().find(|&axis| self.rows.first_anticommuting(&[(qubit, axis)]).is_none())
    }

    /// The entropy of some qubits in bits: the rank of the stabilizers cut to them, less their number.
    pub fn entropy(&self, region: &[usize]) -> usize {
        self.rows.rank(region) - region.len()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Purification {
    /// t_p, the first step after which the reference is pure.
    pub time: usize,
    pub axis: Axis,
}

/// Finds when Clifford circuits purify their reference, and keeps its memory from one to the next.
#[derive(Default)]
pub struct Purifier {
    narrow: Stabilizers<true>,
    wide: Stabilizers,
}

impl Purifier {
    /// Nothing if the reference is still mixed after the last step. Noise is ignored.
    pub fn purification(&mut self, source: &impl Source) -> Option<Purification> {
        if source.sites() < 64 { purify(&mut self.narrow, source) } else { purify(&mut self.wide, source) }
    }
}

fn purify<const NARROW: bool>(state: &mut Stabilizers<NARROW>, source: &impl Source) -> Option<Purification> {
    let mut time = 0;
    state.run(
        source,
        #[inline(always)]
        |state| {
            time += 1;
            match state.pure_axis(state.reference) {
                Some(axis) => ControlFlow::Break(Purification { time, axis }),
                None => ControlFlow::Continue(()),
            }
        },
    )
}
