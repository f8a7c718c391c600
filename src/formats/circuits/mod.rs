//! Circuits for other tools. Sites keep their numbers, the reference is qubit L, and it is measured last.

mod cartan;
mod qasm;
mod stim;

pub use qasm::{qasm, qasm2};
pub use stim::stim;

use super::{PlannedFile, layout};
use crate::circuit::{Axis, Brickwork, Source};

/// `STEM_X.stim` and `STEM_X.qasm`, and likewise for Y and Z. Without a reference, `STEM.stim` and
/// `STEM.qasm`. Stim has no Haar gates.
pub fn circuit_files(stem: &str, circuit: Brickwork) -> Vec<PlannedFile> {
    let planned = |axis: Option<Axis>,
                   extension: &str,
                   per_gate: f64,
                   write: fn(&Brickwork, Option<Axis>) -> String| {
        let lines = 28.0 * circuit.expected_measurements() + 13.0 * circuit.depth as f64;
        let bytes = 650.0 + per_gate * circuit.gate_count() + lines;
        let content = Box::new(move || write(&circuit, axis).into_bytes());
        // Long numbers and noise lengthen the text, and it is copied as it grows.
        PlannedFile {
            name: format!(
                "{stem}{}.{extension}",
                axis.map_or(String::new(), |axis| format!("_{}", axis.name()))
            ),
            bytes,
            working_bytes: 6.0 * bytes,
            content,
        }
    };
    let mut files = Vec::new();
    for axis in if circuit.has_reference { Axis::ALL.map(Some).to_vec() } else { vec![None] } {
        files.extend(circuit.is_clifford().then(|| planned(axis, "stim", 40.0, stim)));
        files.push(planned(axis, "qasm", if circuit.is_clifford() { 60.0 } else { 460.0 }, qasm));
    }
    files
}

/// Tells people, and the `decode` study, what the bits of a shot are.
fn header(circuit: &Brickwork, axis: Option<Axis>, mark: &str) -> String {
    let Some(axis) = axis else {
        let partners = if circuit.starts_mixed() {
            " Each starts mixed, as half of a Bell pair with a further qubit."
        } else {
            ""
        };
        return format!(
            "{mark} A monitored circuit on a {} of {} qubits.{partners}\n",
            circuit.layout.name(),
            circuit.width
        );
    };
    let (width, site, bits) = (circuit.width, circuit.middle(), circuit.places().len());
    format!(
        "{mark} A monitored circuit on a {} of {width} qubits. Qubit {width} is the reference, Bell-paired with qubit {site}.\n\
         {mark} A shot is {bits} bits of record, then the label: the reference's outcome along {}. Bit 0 means +1.\n\
         {mark} {}\n",
        circuit.layout.name(),
        axis.name(),
        layout::comment(circuit, axis)
    )
}
