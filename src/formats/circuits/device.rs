//! The circuits of a design, which have no reference qubit. A shot is every measurement in order, the label included.

use super::{qasm, qasm2, stim};
use crate::{
    circuit::{Brickwork, Noise},
    formats::{
        File,
        layout::{self, DesignEntry},
    },
};

#[derive(Clone, Copy, PartialEq)]
pub enum DeviceFormat {
    Stim,
    Qasm,
    Qasm2,
}

impl DeviceFormat {
    /// About the size of one circuit's file.
    pub fn bytes(self, template: &Brickwork) -> f64 {
        let per_gate = if self == Self::Stim {
            52.0
        } else if self == Self::Qasm {
            83.0
        } else {
            54.0
        };
        700.0 + per_gate * template.gate_count() + 28.0 * template.expected_measurements()
    }
}

pub fn device_file(entry: &DesignEntry, format: DeviceFormat) -> File {
    let (mut labelled, mark) = (entry.labelled, if format == DeviceFormat::Stim { "#" } else { "//" });
    let header = format!(
        "{mark} A monitored circuit on a {} of {} qubits, to be run {} times. manifest.json has its key.\n{mark} {}\n",
        labelled.circuit.layout.name(),
        labelled.circuit.width,
        entry.shots,
        layout::design_comment()
    );
    let (extension, text) = if format == DeviceFormat::Stim {
        ("stim", header + &stim(&labelled.written(), None))
    } else {
        labelled.circuit.noise = Noise::default();
        let (extension, write) = if format == DeviceFormat::Qasm {
            ("qasm", qasm as fn(&_, _) -> _)
        } else {
            ("qasm2", qasm2 as _)
        };
        let text: String = write(&labelled.written(), None);
        let (version, rest) = text.split_at(text.find('\n').map_or(0, |end| end + 1));
        (
            extension,
            [version, &header, &if format == DeviceFormat::Qasm { with_barriers(rest) } else { rest.into() }]
                .concat(),
        )
    };
    File::new(format!("{}_{}.{extension}", entry.name, labelled.axis.name()), text)
}

/// One random gate in twenty is a swap between one-qubit gates. An optimising compiler would relabel the qubits in its
/// place, and then have to route every later gate. A barrier after each two-qubit gate hides such swaps from it.
fn with_barriers(program: &str) -> String {
    let mut text = String::new();
    for line in program.split_inclusive('\n') {
        text.push_str(line);
        if let Some(("cx" | "cy" | "cz", qubits)) = line.split_once(' ') {
            text.extend(["barrier ", qubits]);
        }
    }
    text
}
