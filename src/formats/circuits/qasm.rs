//! Circuits in OpenQASM 3 or 2, with the gates of their standard libraries.

use super::cartan::Cartan;
use crate::circuit::{Axis, Brickwork, Instruction, Source, Unitary, haar_unitary};
use std::fmt::Write;

pub fn qasm(circuit: &Brickwork, axis: Option<Axis>) -> String {
    program(circuit, axis, 3)
}

/// For pytket and other tools that read no later version.
pub fn qasm2(circuit: &Brickwork, axis: Option<Axis>) -> String {
    program(circuit, axis, 2)
}

fn program(circuit: &Brickwork, axis: Option<Axis>, version: u8) -> String {
    let declare = |[old, new]: [&str; 2], name: &str, size: usize| match version {
        2 => format!("{old} {name}[{size}];\n"),
        _ => format!("{new}[{size}] {name};\n"),
    };
    let measure = |qubit: usize, register: &str, bit: usize| match version {
        2 => format!("measure q[{qubit}] -> {register}[{bit}];\n"),
        _ => format!("{register}[{bit}] = measure q[{qubit}];\n"),
    };
    let mut text = format!("OPENQASM {version}.0;\n{}", super::header(circuit, axis, "//"));
    if circuit.noise.is_present() {
        let (readout, depolarize) = (circuit.noise.readout, circuit.noise.depolarize);
        _ = writeln!(
            text,
            "// OpenQASM has no noise: readout={readout} and depolarize={depolarize} are left out."
        );
    }
    let (reference, bits) = (circuit.width, circuit.places().len());
    let partners = if circuit.starts_mixed() { circuit.width } else { 0 };
    text += if version == 2 { "include \"qelib1.inc\";\n" } else { "include \"stdgates.inc\";\n" };
    text += &declare(["qreg", "qubit"], "q", circuit.width + partners + usize::from(axis.is_some()));
    // Some tools sort registers by name, so these are named in the order of measurement.
    if bits > 0 {
        text += &declare(["creg", "bit"], "record", bits);
    }
    text.extend(axis.map(|_| declare(["creg", "bit"], "reference", 1)));
    (0..partners).for_each(|site| _ = writeln!(text, "h q[{site}];\ncx q[{site}], q[{}];", partners + site));
    let (mut measured, mut bricks, mut step) = (0, 0, 0);
    circuit.for_each(|instruction| match instruction {
        Instruction::Haar(seed, sites) => {
            write_unitary(&mut text, bricks, &haar_unitary(seed), sites);
            bricks += 1;
        }
        Instruction::Clifford(gate, sites) => gate
            .decompose()
            .iter()
            .for_each(|factor| write_gate(&mut text, factor.qasm, factor.targets, sites)),
        Instruction::Measure(&[(site, Axis::Z)]) => {
            text += &measure(site, "record", measured);
            measured += 1;
        }
        // CX and H turn XX into the left qubit's Z.
        Instruction::Measure(&[(left, Axis::X), (right, Axis::X)]) => {
            let (cx, h) = (format!("cx q[{left}], q[{right}];"), format!("h q[{left}];"));
            _ = writeln!(text, "{cx}\n{h}\n{}{h}\n{cx}", measure(left, "record", measured));
            measured += 1;
        }
        Instruction::PairReference(site) => {
            _ = writeln!(text, "h q[{reference}];\ncx q[{reference}], q[{site}];")
        }
        Instruction::EndStep => {
            step += 1;
            _ = writeln!(text, "// end of step {step}");
        }
        Instruction::Depolarize(..) => {}
        _ => unreachable!("brickwork has no other instruction"),
    });
    let Some(axis) = axis else { return text };
    for rotation in [&["h"][..], &["sdg", "h"], &[]][axis as usize] {
        _ = writeln!(text, "{rotation} q[{reference}];");
    }
    text + &measure(reference, "reference", 0)
}

/// Three controlled gates, the fewest that a general gate allows. CX turns XX, YY and ZZ into X₀, −X₀Z₁ and Z₁,
/// CZ takes the Z₁ off the second, and CX followed by CZ is CY followed by S.
fn write_unitary(text: &mut String, brick: usize, gate: &Unitary, sites: [usize; 2]) {
    let Cartan { before, interaction: [xx, yy, zz], after } = Cartan::of(gate);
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
    write_gate(text, &format!("g{brick}"), &[0, 1], sites);
}

fn write_gate(text: &mut String, name: &str, targets: &[usize], sites: [usize; 2]) {
    text.push_str(name);
    for (&target, separator) in targets.iter().zip(["", ","]) {
        _ = write!(text, "{separator} q[{}]", sites[target]);
    }
    text.push_str(";\n");
}
