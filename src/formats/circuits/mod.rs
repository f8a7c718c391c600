//! Circuits for other tools. Sites keep their numbers, the reference is qubit L, and it is measured last.

mod qasm;
mod stim;

pub use qasm::qasm;
pub use stim::stim;

use super::{File, shots};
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
fn header(circuit: &Circuit, axis: Axis, comment: &str) -> String {
    let Circuit { width, depth, rate, .. } = *circuit;
    let (site, places) = (circuit.middle(), circuit.places());
    let (axis, bits, names) = (axis.name(), places.len(), shots::place_names(&places, site).join(","));
    format!(
        "{comment} A monitored circuit on a ring of {width} qubits. Qubit {width} is the reference, Bell-paired with qubit {site}.\n\
         {comment} A shot is {bits} bits of record, then the label: the reference's outcome along {axis}. Bit 0 means +1.\n\
         {comment} entlab format=1 L={width} T={depth} p={rate} site={site} axis={axis} label=last bits={bits} places={names}\n"
    )
}
