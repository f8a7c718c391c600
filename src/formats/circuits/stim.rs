//! Clifford circuits in Stim's language, noise included.

use crate::circuit::{Axis, Circuit, Instruction, Product, Source, StimGate};
use std::fmt::Write;

pub fn stim(circuit: &Circuit, axis: Option<Axis>) -> String {
    let mut text = super::header(circuit, axis, "#");
    let (width, reference) = (circuit.sites(), circuit.reference());
    let argument = |chance: f64| if chance > 0.0 { format!("({chance})") } else { String::new() };
    let misread = argument(circuit.readout_error());
    for site in (0..width).filter(|_| circuit.starts_mixed()) {
        _ = writeln!(text, "H {site}\nCX {site} {}", width + site);
    }
    // Where the latest measurement's argument goes, and whether the last site has been named.
    let (mut latest, mut has_last_site) = (0, !circuit.is_own());
    circuit.for_each(|instruction| {
        has_last_site = has_last_site || instruction.sites().any(|site| site + 1 == width);
        let mut line = |name: &str, sites: &mut dyn Iterator<Item = usize>| {
            text.push_str(name);
            sites.for_each(|site| _ = write!(text, " {site}"));
            text.push('\n');
        };
        match instruction {
            // Random gates keep to the few names that every tool knows.
            Instruction::Clifford(gate, sites) => {
                match circuit.brickwork().is_none().then(|| StimGate::of(gate, sites)).flatten() {
                    Some(named) => line(named.name, &mut instruction.sites()),
                    None => gate.decompose().iter().for_each(|factor| {
                        line(factor.stim, &mut factor.targets.iter().map(|&target| sites[target]))
                    }),
                }
            }
            Instruction::Measure(product) | Instruction::MeasureNegated(product) => {
                let (name, is_negated) =
                    (measurement_name(product), instruction != Instruction::Measure(product));
                let sign = if is_negated { "!" } else { "" };
                latest = text.len() + name.len();
                _ = match product {
                    [] => writeln!(text, "{name}{misread} {}", u8::from(is_negated)),
                    [(site, _)] => writeln!(text, "{name}{misread} {sign}{site}"),
                    _ => writeln!(text, "{name}{misread} {sign}{}", spell_product(product, "*")),
                };
            }
            Instruction::Misread(chance) => text.insert_str(latest, &argument(chance)),
            Instruction::Reset(_, axis) => line(reset_name(axis), &mut instruction.sites()),
            Instruction::Feedback { back, pauli: (site, axis) } => {
                _ = writeln!(text, "C{} rec[-{back}] {site}", axis.name())
            }
            Instruction::Depolarize(chance, _) => {
                line(&format!("DEPOLARIZE2({chance})"), &mut instruction.sites())
            }
            Instruction::Noise(channel, product) if channel.is_correlated() => {
                _ = writeln!(text, "{} {}", channel.name, spell_product(product, " "))
            }
            Instruction::Noise(channel, _) => line(&channel.name, &mut instruction.sites()),
            Instruction::PairReference(site) => _ = writeln!(text, "H {reference}\nCX {reference} {site}"),
            Instruction::EndStep => text.push_str("TICK\n"),
            Instruction::Haar(..) => unreachable!("Stim has no Haar gates"),
        }
    });
    if !has_last_site {
        _ = writeln!(text, "QUBIT_COORDS({0}) {0}", width - 1);
    }
    if let Some(axis) = axis {
        let name = measurement_name(&[(reference, axis)]);
        _ = writeln!(text, "{name}{} {reference}", argument(circuit.label_error()));
    }
    text
}

pub fn measurement_name(product: &Product) -> &'static str {
    match *product {
        [] => "MPAD",
        [(_, axis)] => ["MX", "MY", "M"][axis as usize],
        _ => "MPP",
    }
}

pub fn reset_name(axis: Axis) -> &'static str {
    ["RX", "RY", "R"][axis as usize]
}

/// Such as `X0*Z3`.
pub fn spell_product(product: &Product, separator: &str) -> String {
    Vec::from_iter(product.iter().map(|(site, axis)| format!("{}{site}", axis.name()))).join(separator)
}
