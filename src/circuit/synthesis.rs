//! Writes a two-qubit Clifford gate as a shortest sequence of gates that other tools know by name.

use super::Clifford;
use std::{
    collections::{BTreeMap, VecDeque, btree_map::Entry},
    sync::LazyLock,
};

#[derive(Clone, Copy, Debug)]
pub struct NamedGate {
    pub stim: &'static str,
    pub qasm: &'static str,
    /// Which of the gate's two sites it acts on, control first.
    pub targets: &'static [usize],
    action: Clifford,
}

/// Stim's name, OpenQASM's name, the images of X and Z, and their signs.
const ONE_QUBIT: [(&str, &str, [u8; 2], u8); 7] = [
    ("H", "h", [2, 1], 0),
    ("S", "s", [3, 2], 0),
    ("S_DAG", "sdg", [3, 2], 0b01),
    ("SQRT_X", "sx", [1, 3], 0b10),
    ("X", "x", [1, 2], 0b10),
    ("Y", "y", [1, 2], 0b11),
    ("Z", "z", [1, 2], 0b01),
];

const TWO_QUBIT: [(&str, &str, &[usize], [u8; 4]); 6] = [
    ("CX", "cx", &[0, 1], [5, 2, 4, 10]),
    ("CX", "cx", &[1, 0], [1, 10, 5, 8]),
    ("CY", "cy", &[0, 1], [13, 2, 6, 10]),
    ("CY", "cy", &[1, 0], [9, 10, 7, 8]),
    ("CZ", "cz", &[0, 1], [9, 2, 6, 8]),
    ("SWAP", "swap", &[0, 1], [4, 8, 1, 2]),
];

fn named_gates() -> Vec<NamedGate> {
    let gate = |stim, qasm, targets, images, signs| NamedGate {
        stim,
        qasm,
        targets,
        action: Clifford { images, signs },
    };
    let single = ONE_QUBIT.into_iter().flat_map(|(stim, qasm, [x, z], signs)| {
        [
            gate(stim, qasm, &[0], [x, z, 4, 8], signs),
            gate(stim, qasm, &[1], [1, 2, x << 2, z << 2], signs << 2),
        ]
    });
    single
        .chain(TWO_QUBIT.map(|(stim, qasm, targets, images)| gate(stim, qasm, targets, images, 0)))
        .collect()
}

/// A breadth-first search from the identity: each gate's last named factor, and what came before it.
static SHORTEST: LazyLock<BTreeMap<Clifford, (Clifford, NamedGate)>> = LazyLock::new(|| {
    let factors = named_gates();
    let mut shortest = BTreeMap::new();
    let mut frontier = VecDeque::from([Clifford::IDENTITY]);
    while let Some(before) = frontier.pop_front() {
        for &factor in &factors {
            if let Entry::Vacant(entry) = shortest.entry(before.then(factor.action)) {
                frontier.push_back(*entry.key());
                entry.insert((before, factor));
            }
        }
    }
    shortest
});

impl Clifford {
    /// Named gates that make this one, up to a global phase, in the order they act.
    pub fn decompose(mut self) -> Vec<NamedGate> {
        let mut factors = Vec::new();
        while self != Self::IDENTITY {
            let (before, factor) = SHORTEST[&self];
            factors.push(factor);
            self = before;
        }
        factors.reverse();
        factors
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_gate_is_the_product_of_its_factors() {
        for gate in (0..Clifford::COUNT).map(Clifford::from_index) {
            let product =
                gate.decompose().iter().fold(Clifford::IDENTITY, |sum, factor| sum.then(factor.action));
            assert_eq!(product, gate);
        }
    }
}
