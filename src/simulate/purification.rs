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
        let (width, blocks) = (circuit.width as f64, (circuit.width / 64 + 1) as f64);
        let steps = circuit.depth as f64 * Self::mixed_share(circuit);
        let layers = steps + circuit.scrambling_layers() as f64;
        let per_measurement = width * (0.36 + 0.23 * blocks.min(1.0 + layers / 64.0));
        1e-9 * width * (layers * (5.0 + 0.4 * blocks) + steps * circuit.rate * per_measurement)
    }

    /// A rough guess, for time estimates only, of the share of its steps that a circuit spends mixed.
    pub fn mixed_share(circuit: &Circuit) -> f64 {
        let (width, excess) = (circuit.width as f64, circuit.rate - 0.16);
        let in_the_bulk = if excess > 0.0 { 2.0 + 0.5 * libm::pow(excess, -1.3) } else { f64::INFINITY };
        let on_the_ring = 8.0 * width * libm::exp((-3.0 * excess * width).clamp(0.0, 30.0));
        let lifetimes = circuit.depth as f64 / in_the_bulk.min(on_the_ring);
        0.7 * -libm::expm1(-lifetimes) / lifetimes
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
