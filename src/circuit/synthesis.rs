//! Writes a two-qubit Clifford gate as a shortest sequence of gates that other tools know by name.

use super::{Clifford, StimGate};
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

/// Stim's name, OpenQASM's name and the targets. Of two sequences of one length, that of earlier factors wins.
const FACTORS: [(&str, &str, &[&[usize]]); 11] = [
    ("H", "h", &[&[0], &[1]]),
    ("S", "s", &[&[0], &[1]]),
    ("S_DAG", "sdg", &[&[0], &[1]]),
    ("SQRT_X", "sx", &[&[0], &[1]]),
    ("X", "x", &[&[0], &[1]]),
    ("Y", "y", &[&[0], &[1]]),
    ("Z", "z", &[&[0], &[1]]),
    ("CX", "cx", &[&[0, 1], &[1, 0]]),
    ("CY", "cy", &[&[0, 1], &[1, 0]]),
    ("CZ", "cz", &[&[0, 1]]),
    ("SWAP", "swap", &[&[0, 1]]),
];

fn named_gates() -> Vec<NamedGate> {
    let action = |name| StimGate::named(name).expect("Stim has every factor").action;
    let (swap, mut factors) = (action("SWAP"), Vec::new());
    for (stim, qasm, choices) in FACTORS {
        for &targets in choices {
            let action = if targets[0] == 0 { action(stim) } else { swap.then(action(stim)).then(swap) };
            factors.push(NamedGate { stim, qasm, targets, action });
        }
    }
    factors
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

    #[test]
    fn a_one_qubit_gate_has_factors_on_that_qubit_only() {
        for gate in crate::circuit::STIM_GATES.iter().filter(|gate| gate.qubits == 1) {
            assert!(gate.action.decompose().iter().all(|factor| factor.targets == [0]), "{}", gate.name);
        }
    }
}
