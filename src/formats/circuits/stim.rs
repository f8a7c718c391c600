//! Clifford circuits in Stim's language, noise included.

use crate::circuit::{Axis, Brickwork, Instruction, Source};
use std::fmt::Write;

pub fn stim(circuit: &Brickwork, axis: Option<Axis>) -> String {
    let mut text = super::header(circuit, axis, "#");
    let (reference, readout) = (circuit.width, circuit.noise.readout);
    let misread = if readout > 0.0 { format!("({readout})") } else { String::new() };
    for site in (0..circuit.width).filter(|_| circuit.starts_mixed()) {
        _ = writeln!(text, "H {site}\nCX {site} {}", circuit.width + site);
    }
    circuit.for_each(|instruction| match instruction {
        Instruction::Clifford(gate, sites) => {
            for factor in gate.decompose() {
                text.push_str(factor.stim);
                factor.targets.iter().for_each(|&target| _ = write!(text, " {}", sites[target]));
                text.push('\n');
            }
        }
        Instruction::Depolarize(chance, [first, second]) => {
            _ = writeln!(text, "DEPOLARIZE2({chance}) {first} {second}")
        }
        Instruction::Measure(&[(site, Axis::Z)]) => _ = writeln!(text, "M{misread} {site}"),
        Instruction::Measure(&[(left, Axis::X), (right, Axis::X)]) => {
            _ = writeln!(text, "MPP{misread} X{left}*X{right}")
        }
        Instruction::PairReference(site) => _ = writeln!(text, "H {reference}\nCX {reference} {site}"),
        Instruction::EndStep => text.push_str("TICK\n"),
        _ => unreachable!("Clifford brickwork has no other instruction"),
    });
    if let Some(axis) = axis {
        _ = writeln!(text, "{}{misread} {reference}", ["MX", "MY", "M"][axis as usize]);
    }
    text
}
