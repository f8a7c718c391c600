//! Circuits in OpenQASM 3, with the gates of its standard library.

use super::cartan::Cartan;
use crate::{
    circuit::{Circuit, Gate, GateSet, Operation},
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
    let (mut measured, mut bricks) = (0, 0);
    for operation in circuit.operations() {
        match operation {
            Operation::Gate(gate) if circuit.gates == GateSet::Haar => {
                write_haar(&mut text, bricks, gate);
                bricks += 1;
            }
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

/// Three controlled gates, the fewest that a general gate allows. CX turns XX, YY and ZZ into X₀, −X₀Z₁ and Z₁,
/// CZ takes the Z₁ off the second, and CX followed by CZ is CY followed by S.
fn write_haar(text: &mut String, brick: usize, gate: Gate) {
    let Cartan { before, interaction: [xx, yy, zz], after } = Cartan::of(&gate.haar());
    let euler = |[theta, phi, lambda]: [f64; 3]| format!("U({theta:.15}, {phi:.15}, {lambda:.15})");
    let rotation = |name: &str, half_angle: f64| format!("{name}({:.15})", 2.0 * half_angle);
    // A definition of its own makes it one instruction, to which users can attach noise.
    _ = write!(text, "gate g{brick} a, b {{");
    for (name, qubits) in [
        (euler(before[0]), "a"),
        (euler(before[1]), "b"),
        ("cy".into(), "a, b"),
        ("s".into(), "a"),
        (rotation("rx", yy), "a"),
        ("cz".into(), "a, b"),
        (rotation("rx", -xx), "a"),
        (rotation("rz", -zz), "b"),
        ("cx".into(), "a, b"),
        (euler(after[0]), "a"),
        (euler(after[1]), "b"),
    ] {
        _ = write!(text, " {name} {qubits};");
    }
    text.push_str(" }\n");
    write_gate(text, &format!("g{brick}"), &[0, 1], gate);
}

fn write_gate(text: &mut String, name: &str, targets: &[usize], gate: Gate) {
    text.push_str(name);
    for (&target, separator) in targets.iter().zip(["", ","]) {
        _ = write!(text, "{separator} q[{}]", gate.sites[target]);
    }
    text.push_str(";\n");
}
