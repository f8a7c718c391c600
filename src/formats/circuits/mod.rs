//! Circuits for other tools. Sites keep their numbers, a paired reference is qubit L, and any is measured last.

mod cartan;
mod device;
mod qasm;
mod stim;

pub use device::{DeviceFormat, device_file};
pub use qasm::{qasm, qasm2};
pub use stim::{measurement_name, reset_name, spell_product, stim};

use super::{PlannedFile, layout};
use crate::circuit::{Axis, Circuit, Operation, Source};

/// `STEM_X.stim` and `STEM_X.qasm`, and likewise for Y and Z. Without a reference, `STEM.stim` and
/// `STEM.qasm`. Stim has no Haar gates.
pub fn circuit_files(stem: &str, circuit: impl Into<Circuit>) -> Vec<PlannedFile> {
    let circuit: Circuit = circuit.into();
    let (size, gates) = (circuit.size(), circuit.outline.gate_count().max(length_in_gates(&circuit)));
    let planned =
        |axis: Option<Axis>, extension: &str, per_gate: f64, write: fn(&Circuit, Option<Axis>) -> String| {
            let lines = 28.0 * size.expected_measurements() + 13.0 * size.depth as f64;
            let bytes = 650.0 + per_gate * gates + lines;
            let circuit = circuit.clone();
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
    for axis in if circuit.is_labelled() { Axis::ALL.map(Some).to_vec() } else { vec![None] } {
        files.extend(circuit.is_clifford().then(|| planned(axis, "stim", 45.0, stim)));
        files.push(planned(axis, "qasm", if circuit.is_clifford() { 60.0 } else { 460.0 }, qasm));
    }
    files
}

/// The text of a circuit that is written out, counted in gates. A long product or a channel's arguments take several.
fn length_in_gates(circuit: &Circuit) -> f64 {
    let length = |operation: &Operation| match operation {
        Operation::Plain(_) => 1,
        Operation::Measure { product, .. } => product.len(),
        Operation::Noise(channel, product) => product.len() + channel.name.len() / 40,
    };
    circuit.operations().iter().map(|operation| length(operation) as f64).sum()
}

/// Tells people, and the `decode` study, what the bits of a shot are.
fn header(circuit: &Circuit, axis: Option<Axis>, mark: &str) -> String {
    if circuit.is_own() {
        let reference = circuit.reference();
        let named =
            |_| format!("{mark} Qubit {reference} is the reference. A shot's last bit is its outcome.\n");
        return axis.map(named).unwrap_or_default();
    }
    let outline = &circuit.outline;
    let Some(axis) = axis else {
        let partners = if circuit.starts_mixed() {
            " Each starts mixed, as half of a Bell pair with a further qubit."
        } else {
            ""
        };
        return format!(
            "{mark} A monitored circuit on a {} of {} qubits.{partners}\n",
            outline.layout.name(),
            outline.width
        );
    };
    let (width, site, bits) = (outline.width, outline.middle(), circuit.places().len());
    format!(
        "{mark} A monitored circuit on a {} of {width} qubits. Qubit {width} is the reference, Bell-paired with qubit {site}.\n\
         {mark} A shot is {bits} bits of record, then the label: the reference's outcome along {}. Bit 0 means +1.\n\
         {mark} {}\n",
        outline.layout.name(),
        axis.name(),
        layout::comment(circuit, axis)
    )
}
