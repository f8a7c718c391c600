//! Circuits in OpenQASM 3 or 2, with the gates of their standard libraries.

use super::cartan::Cartan;
use crate::circuit::{Axis, Circuit, Instruction, Product, Source, Unitary, haar_unitary};
use std::fmt::Write;

pub fn qasm(circuit: &Circuit, axis: Option<Axis>) -> String {
    program(circuit, axis, 3)
}

/// For pytket and other tools that read no later version.
pub fn qasm2(circuit: &Circuit, axis: Option<Axis>) -> String {
    program(circuit, axis, 2)
}

fn program(circuit: &Circuit, axis: Option<Axis>, version: u8) -> String {
    let declare = |[old, new]: [&str; 2], name: &str, size: usize| match version {
        2 => format!("{old} {name}[{size}];\n"),
        _ => format!("{new}[{size}] {name};\n"),
    };
    let measure = |qubit: usize, register: &str, bit: usize| match version {
        2 => format!("measure q[{qubit}] -> {register}[{bit}];\n"),
        _ => format!("{register}[{bit}] = measure q[{qubit}];\n"),
    };
    let mut text = format!("OPENQASM {version}.0;\n{}", super::header(circuit, axis, "//"));
    if circuit.is_own() && circuit.is_noisy() {
        text += "// OpenQASM has no noise: the circuit's is left out, and the bit of each herald stays 0.\n";
    } else if circuit.is_noisy() {
        let (readout, depolarize) = (circuit.outline.noise.readout, circuit.outline.noise.depolarize);
        _ = writeln!(
            text,
            "// OpenQASM has no noise: readout={readout} and depolarize={depolarize} are left out."
        );
    }
    let (width, reference, bits) = (circuit.sites(), circuit.reference(), circuit.places().len());
    let partners = if circuit.starts_mixed() { width } else { 0 };
    // A constant 1 in the record is read from a spare qubit.
    let has_spare =
        circuit.operations().iter().any(|own| own.instruction() == Instruction::MeasureNegated(&[]));
    text += if version == 2 { "include \"qelib1.inc\";\n" } else { "include \"stdgates.inc\";\n" };
    text += &declare(
        ["qreg", "qubit"],
        "q",
        width + partners + usize::from(circuit.has_reference() || has_spare),
    );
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
        Instruction::Measure([]) => measured += 1,
        Instruction::Measure(product) | Instruction::MeasureNegated(product) => {
            let first = product.first().map_or(width, |&(site, _)| site);
            let mut gates = gather(product);
            gates.extend((instruction != Instruction::Measure(product)).then_some((["x"; 2], [first; 2])));
            let write = |text: &mut String, name, sites: [usize; 2]| {
                write_gate(text, name, if sites[0] == sites[1] { &[0] } else { &[0, 1] }, sites)
            };
            gates.iter().for_each(|&([name, _], sites)| write(&mut text, name, sites));
            text += &measure(first, "record", measured);
            gates.iter().rev().for_each(|&([_, inverse], sites)| write(&mut text, inverse, sites));
            measured += 1;
        }
        Instruction::Reset(site, axis) => {
            _ = writeln!(text, "reset q[{site}];");
            TO_Z[axis as usize]
                .iter()
                .rev()
                .for_each(|[_, inverse]| write_gate(&mut text, inverse, &[0], [site; 2]));
        }
        Instruction::Feedback { back, pauli: (site, axis) } => {
            _ = writeln!(
                text,
                "if (record[{}]) {{ {} q[{site}]; }}",
                measured - back,
                ["x", "y", "z"][axis as usize]
            )
        }
        Instruction::Noise(channel, _) => measured += usize::from(channel.is_heralded()),
        Instruction::PairReference(site) => {
            _ = writeln!(text, "h q[{reference}];\ncx q[{reference}], q[{site}];")
        }
        Instruction::EndStep => {
            step += 1;
            _ = writeln!(text, "// end of step {step}");
        }
        Instruction::Depolarize(..) | Instruction::Misread(_) => {}
    });
    let Some(axis) = axis else { return text };
    for [rotation, _] in TO_Z[axis as usize] {
        _ = writeln!(text, "{rotation} q[{reference}];");
    }
    text + &measure(reference, "reference", 0)
}

/// For each axis, the gates that turn it into Z, each with its inverse.
const TO_Z: [&[[&str; 2]]; 3] = [&[["h"; 2]], &[["sdg", "s"], ["h"; 2]], &[]];

/// The gates that turn a product into Z on its first site, each with its inverse and its sites.
fn gather(product: &Product) -> Vec<([&'static str; 2], [usize; 2])> {
    // An Ising chain's bond needs fewer.
    if let [(left, Axis::X), (right, Axis::X)] = *product {
        return vec![(["cx"; 2], [left, right]), (["h"; 2], [left; 2])];
    }
    let mut gates = Vec::new();
    for &(site, axis) in product {
        gates.extend(TO_Z[axis as usize].iter().map(|&names| (names, [site; 2])));
        gates.extend((site != product[0].0).then_some((["cx"; 2], [site, product[0].0])));
    }
    gates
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
