//! Circuits for other tools. Sites keep their numbers, the reference is qubit L, and it is measured last.

mod cartan;
mod qasm;
mod stim;

pub use qasm::qasm;
pub use stim::stim;

use super::{File, layout, shots};
use crate::{
    circuit::{Circuit, GateSet},
    shots::{Axis, Shots},
};

/// `STEM_X.stim` and `STEM_X.qasm`, likewise for Y and Z, and `STEM_shots.csv` unless `sets` is empty.
/// Stim has no Haar gates.
pub fn circuit_files(stem: &str, circuit: &Circuit, sets: &[Shots]) -> Vec<File> {
    let mut files = Vec::new();
    for axis in Axis::ALL {
        let name = format!("{stem}_{}", axis.name());
        if circuit.gates == GateSet::Clifford {
            files.push(File::new(format!("{name}.stim"), stim(circuit, axis)));
        }
        files.push(File::new(format!("{name}.qasm"), qasm(circuit, axis)));
    }
    if !sets.is_empty() {
        files.push(File::new(format!("{stem}_shots.csv"), shots::write_csv(sets, circuit.middle())));
    }
    files
}

/// Tells people, and the `decode` study, what the bits of a shot are.
fn header(circuit: &Circuit, axis: Axis, mark: &str) -> String {
    let (width, site, bits) = (circuit.width, circuit.middle(), circuit.places().len());
    format!(
        "{mark} A monitored circuit on a ring of {width} qubits. Qubit {width} is the reference, Bell-paired with qubit {site}.\n\
         {mark} A shot is {bits} bits of record, then the label: the reference's outcome along {}. Bit 0 means +1.\n\
         {mark} {}\n",
        axis.name(),
        layout::comment(circuit, axis)
    )
}
