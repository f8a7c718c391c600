//! When a Clifford circuit purifies its reference. This needs no signs and no outcomes.

use super::pauli_rows::PauliRows;
use crate::{
    circuit::{Circuit, Clifford, Operation},
    shots::Axis,
};
use std::ops::ControlFlow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Purification {
    /// t_p, the first step after which the reference is pure.
    pub time: usize,
    pub axis: Axis,
}

/// Keeps its memory from one circuit to the next.
#[derive(Default)]
pub struct Purifier {
    narrow: PauliRows<true>,
    wide: PauliRows<false>,
}

impl Purifier {
    /// Nothing if the reference is still mixed at the circuit's full depth. Noise is ignored.
    pub fn purification(&mut self, circuit: &Circuit) -> Option<Purification> {
        if circuit.width < 64 { run(&mut self.narrow, circuit) } else { run(&mut self.wide, circuit) }
    }

    /// About how long one circuit takes in a browser.
    pub fn seconds(circuit: &Circuit) -> f64 {
        let blocks = (circuit.width / 64 + 1) as f64;
        let mixing = (circuit.depth + circuit.scrambling_layers()) as f64 / 64.0;
        let per_measurement = circuit.width as f64 * blocks.min(1.0 + mixing);
        1e-9 * (circuit.gate_count() * (6.0 + 4.0 * blocks)
            + 0.8 * circuit.expected_measurements() * per_measurement)
    }
}

fn run<const ONE_BLOCK: bool>(
    stabilizers: &mut PauliRows<ONE_BLOCK>,
    circuit: &Circuit,
) -> Option<Purification> {
    let reference = circuit.width;
    stabilizers.reset(circuit.width + 1, Axis::Z);
    circuit.walk(
        #[inline(always)]
        |operation| {
            match operation {
                Operation::Gate(gate) => stabilizers.apply(gate.clifford(), gate.sites),
                Operation::Measure { site, .. } => stabilizers.project(site),
                Operation::PairReference { site } => stabilizers.apply(Clifford::BELL, [reference, site]),
                Operation::EndStep(time) => {
                    // A Pauli that commutes with every stabilizer of a pure state is one of them.
                    let is_stabilizer =
                        |&axis: &Axis| stabilizers.first_anticommuting(reference, axis).is_none();
                    if let Some(axis) = Axis::ALL.into_iter().find(is_stabilizer) {
                        return ControlFlow::Break(Purification { time, axis });
                    }
                }
            }
            ControlFlow::Continue(())
        },
    )
}
