//! Clifford circuits in Stim's language, noise included.

use crate::{
    circuit::{Circuit, Operation},
    shots::Axis,
};
use std::fmt::Write;

pub fn stim(circuit: &Circuit, axis: Axis) -> String {
    let mut text = super::header(circuit, axis, "#");
    let (reference, noise) = (circuit.width, circuit.noise);
    let misread = if noise.readout > 0.0 { format!("({})", noise.readout) } else { String::new() };
    for operation in circuit.operations() {
        match operation {
            Operation::Gate(gate) => {
                for factor in gate.clifford().decompose() {
                    text.push_str(factor.stim);
                    factor.targets.iter().for_each(|&target| _ = write!(text, " {}", gate.sites[target]));
                    text.push('\n');
                }
                if noise.depolarize > 0.0 {
                    let [first, second] = gate.sites;
                    _ = writeln!(text, "DEPOLARIZE2({}) {first} {second}", noise.depolarize);
                }
            }
            Operation::Measure { site, .. } => _ = writeln!(text, "M{misread} {site}"),
            Operation::PairReference { site } => _ = writeln!(text, "H {reference}\nCX {reference} {site}"),
            Operation::EndStep(_) => text.push_str("TICK\n"),
        }
    }
    _ = writeln!(text, "{}{misread} {reference}", ["MX", "MY", "M"][axis as usize]);
    text
}
