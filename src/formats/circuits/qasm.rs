//! Circuits in OpenQASM 3, with the gates of its standard library.

use crate::{
    circuit::{Circuit, Gate, Operation},
    shots::Axis,
};
use std::fmt::Write;

pub fn qasm(circuit: &Circuit, axis: Axis) -> String {
    let mut text = format!("OPENQASM 3.0;\n{}", super::header(circuit, axis, "//"));
    if circuit.noise.is_present() {
        let (readout, depolarize) = (circuit.noise.readout, circuit.noise.depolarize);
        _ = writeln!(
            text,
            "// OpenQASM has no noise: readout={readout} and depolarize={depolarize} are left out."
        );
    }
    let (reference, bits) = (circuit.width, circuit.places().len());
    _ = writeln!(text, "include \"stdgates.inc\";\nqubit[{}] q;", reference + 1);
    if bits > 0 {
        _ = writeln!(text, "bit[{bits}] record;");
    }
    text.push_str("bit[1] label;\n");
    let mut measured = 0;
    for operation in circuit.operations() {
        match operation {
            Operation::Gate(gate) => write_clifford(&mut text, gate),
            Operation::Measure { site, .. } => {
                _ = writeln!(text, "record[{measured}] = measure q[{site}];");
                measured += 1;
            }
            Operation::PairReference { site } => {
                _ = writeln!(text, "h q[{reference}];\ncx q[{reference}], q[{site}];");
            }
            Operation::EndStep(step) => _ = writeln!(text, "// end of step {step}"),
        }
    }
    for rotation in [&["h"][..], &["sdg", "h"], &[]][axis as usize] {
        _ = writeln!(text, "{rotation} q[{reference}];");
    }
    _ = writeln!(text, "label[0] = measure q[{reference}];");
    text
}

fn write_clifford(text: &mut String, gate: Gate) {
    for factor in gate.clifford().decompose() {
        write_gate(text, factor.qasm, factor.targets, gate);
    }
}

fn write_gate(text: &mut String, name: &str, targets: &[usize], gate: Gate) {
    text.push_str(name);
    for (&target, separator) in targets.iter().zip(["", ","]) {
        _ = write!(text, "{separator} q[{}]", gate.sites[target]);
    }
    text.push_str(";\n");
}
