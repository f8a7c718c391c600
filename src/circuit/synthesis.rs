//! Writes a two-qubit Clifford gate with gates that other tools know by name: the fewest on two qubits, which a
//! device does worst, and then the fewest in all.

use super::{Clifford, StimGate};
use std::{collections::BTreeMap, sync::LazyLock};

#[derive(Clone, Copy, Debug)]
pub struct NamedGate {
    pub stim: &'static str,
    pub qasm: &'static str,
    /// Which of the gate's two sites it acts on, control first.
    pub targets: &'static [usize],
    action: Clifford,
}

/// Stim's name, OpenQASM's name and the targets.
const FACTORS: [(&str, &str, &[&[usize]]); 10] = [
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

/// A two-qubit gate costs as much as this many others, which is more than any sequence could save by it.
const TWO_QUBIT_COST: usize = 16;

/// Dijkstra's search from the identity: each gate's cost, what came before its last named factor, and that factor.
static CHEAPEST: LazyLock<BTreeMap<Clifford, (usize, Clifford, NamedGate)>> = LazyLock::new(|| {
    let factors = named_gates();
    let mut cheapest = BTreeMap::from([(Clifford::IDENTITY, (0, Clifford::IDENTITY, factors[0]))]);
    for cost in 0..4 * TWO_QUBIT_COST {
        let frontier =
            Vec::from_iter(cheapest.iter().filter(|(_, own)| own.0 == cost).map(|(&gate, _)| gate));
        for before in frontier {
            for &factor in &factors {
                let found =
                    (cost + if factor.targets.len() == 2 { TWO_QUBIT_COST } else { 1 }, before, factor);
                let best = cheapest.entry(before.then(factor.action)).or_insert(found);
                if found.0 < best.0 {
                    *best = found;
                }
            }
        }
    }
    cheapest
});

impl Clifford {
    /// Named gates that make this one, up to a global phase, in the order they act.
    pub fn decompose(mut self) -> Vec<NamedGate> {
        let mut factors = Vec::new();
        while self != Self::IDENTITY {
            let (_, before, factor) = CHEAPEST[&self];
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
    fn each_gate_has_as_few_two_qubit_factors_as_its_class_allows() {
        let mut classes = [0; 4];
        for gate in (0..Clifford::COUNT).map(Clifford::from_index) {
            classes[gate.decompose().iter().filter(|factor| factor.targets.len() == 2).count()] += 1;
        }
        // Like the identity, CX, iSWAP and SWAP.
        assert_eq!(classes, [576, 5_184, 5_184, 576]);
    }

    #[test]
    fn a_one_qubit_gate_has_factors_on_that_qubit_only() {
        for gate in crate::circuit::STIM_GATES.iter().filter(|gate| gate.qubits == 1) {
            assert!(gate.action.decompose().iter().all(|factor| factor.targets == [0]), "{}", gate.name);
        }
    }
}
