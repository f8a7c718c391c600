//! Orders a circuit's operations so that the state vector stays short, and works out where each qubit is.

use super::state::{Matrix, single_precision};
use crate::circuit::{Circuit, Gate, Operation, Unitary};

#[derive(Clone, Copy, Debug)]
pub enum Qubit {
    /// This bit of the vector's index.
    Live(u32),
    /// The latest outcome at this site, or 0 before any.
    Classical { site: usize },
}

pub enum Instruction {
    Gate(Box<Matrix>, [Qubit; 2]),
    Depolarize([u32; 2]),
    Measure { bit: u32, site: usize, measurement: usize },
    PairReference { site: usize },
    EndStep(usize),
}

/// A gate, and the index in the record of the measurement that follows it at each of its sites.
struct Brick {
    gate: Gate,
    measurements: [Option<usize>; 2],
}

#[derive(Default)]
struct Compiler {
    /// The site of each bit of the index.
    live: Vec<usize>,
    program: Vec<Instruction>,
}

impl Compiler {
    fn qubit(&self, site: usize) -> Qubit {
        self.live
            .iter()
            .position(|&live| live == site)
            .map_or(Qubit::Classical { site }, |bit| Qubit::Live(bit as u32))
    }

    fn bit(&mut self, site: usize) -> u32 {
        match self.qubit(site) {
            Qubit::Live(bit) => bit,
            Qubit::Classical { .. } => {
                self.live.push(site);
                self.live.len() as u32 - 1
            }
        }
    }

    fn measure(&mut self, site: usize, measurement: usize) {
        let bit = self.bit(site);
        self.live.remove(bit as usize);
        self.program.push(Instruction::Measure { bit, site, measurement });
    }

    /// Bricks of a layer commute, so those that shrink the vector go first and those that grow it last.
    fn layer(&mut self, mut bricks: Vec<Brick>, is_noisy: bool, unitary: &dyn Fn(Gate) -> Unitary) {
        bricks.sort_by_key(|brick| {
            let woken = brick.gate.sites.iter().filter(|site| !self.live.contains(site)).count();
            woken as isize - brick.measurements.iter().flatten().count() as isize
        });
        for Brick { gate, measurements } in bricks {
            let qubits = gate.sites.map(|site| self.qubit(site));
            self.program.push(Instruction::Gate(Box::new(single_precision(unitary(gate))), qubits));
            let bits = gate.sites.map(|site| self.bit(site));
            if is_noisy {
                self.program.push(Instruction::Depolarize(bits));
            }
            for (site, measurement) in gate.sites.into_iter().zip(measurements) {
                if let Some(measurement) = measurement {
                    self.measure(site, measurement);
                }
            }
        }
    }
}

/// Drops the gates that no later measurement depends on: they change neither the record nor the reference.
fn drop_idle_gates(operations: &mut Vec<Operation>, width: usize) {
    let mut matters = vec![false; width];
    operations.reverse();
    operations.retain(|operation| match *operation {
        Operation::Gate(Gate { sites: [first, second], .. }) => {
            let keep = matters[first] || matters[second];
            (matters[first], matters[second]) = (keep, keep);
            keep
        }
        Operation::Measure { site, .. } => {
            matters[site] = true;
            true
        }
        Operation::PairReference { .. } | Operation::EndStep(_) => true,
    });
    operations.reverse();
}

pub fn compile(circuit: &Circuit, unitary: &dyn Fn(Gate) -> Unitary) -> Vec<Instruction> {
    let mut operations = circuit.operations();
    drop_idle_gates(&mut operations, circuit.width);
    let is_noisy = circuit.noise.depolarize > 0.0;
    let mut compiler = Compiler::default();
    let mut bricks: Vec<Brick> = Vec::new();
    let mut measured = 0;
    for operation in operations {
        let holder = |site| bricks.iter().position(|brick| brick.gate.sites.contains(&site));
        match operation {
            Operation::Gate(gate) => {
                // Scrambling layers have no step's end between them.
                if gate.sites.into_iter().any(|site| holder(site).is_some()) {
                    compiler.layer(std::mem::take(&mut bricks), is_noisy, unitary);
                }
                bricks.push(Brick { gate, measurements: [None; 2] });
            }
            Operation::Measure { site, .. } => {
                match holder(site).map(|index| &mut bricks[index]) {
                    Some(brick) => {
                        brick.measurements[usize::from(brick.gate.sites[1] == site)] = Some(measured)
                    }
                    None => compiler.measure(site, measured),
                }
                measured += 1;
            }
            Operation::PairReference { site } => {
                compiler.layer(std::mem::take(&mut bricks), is_noisy, unitary);
                compiler.program.push(Instruction::PairReference { site });
                compiler.bit(site);
            }
            Operation::EndStep(step) => {
                compiler.layer(std::mem::take(&mut bricks), is_noisy, unitary);
                compiler.program.push(Instruction::EndStep(step));
            }
        }
    }
    compiler.program
}
