//! Products of Paulis, which in Stim's language may name a qubit more than once.

use super::line::Target;
use crate::circuit::{Axis, Clifford, Instruction, Product, StimGate};

/// Multiplies Paulis one by one, in a time that does not depend on how many qubits they span.
#[derive(Default)]
pub struct Multiplier {
    /// By site, 0 for the identity and 1, 2 and 3 for X, Y and Z.
    paulis: Vec<u8>,
}

impl Multiplier {
    /// The product, and its phase as a power of i. Nothing if a target is not a Pauli.
    pub fn product(&mut self, factors: &[Target]) -> Option<(Vec<(usize, Axis)>, u8)> {
        let (mut sites, mut phase) = (Vec::new(), 0);
        for &factor in factors.iter().filter(|&&factor| factor != Target::Times) {
            let Target::Pauli { site, axis, is_negated } = factor else { return None };
            self.paulis.resize(self.paulis.len().max(site + 1), 0);
            let (left, right) = (self.paulis[site], axis as u8 + 1);
            // XY = iZ, and YX = −iZ.
            let turn = if left == 0 { 0 } else { [0, 1, 3][usize::from(3 + right - left) % 3] };
            phase = (phase + turn + 2 * u8::from(is_negated)) % 4;
            self.paulis[site] ^= right;
            sites.push(site);
        }
        let take = |site: usize| {
            Some((site, Axis::ALL[usize::from(std::mem::take(&mut self.paulis[site]).checked_sub(1)?)]))
        };
        Some((sites.into_iter().filter_map(take).collect(), phase))
    }
}

/// The gates that multiply a product's −1 eigenspace by i, or by −i.
pub fn phase_gates(product: &Product, is_inverse: bool) -> Vec<Instruction<'static>> {
    let Some(&(first, _)) = product.first() else { return Vec::new() };
    let phase = StimGate::named(if is_inverse { "S_DAG" } else { "S" }).map(|gate| (gate.action, [first; 2]));
    let gather = Clifford::gathering(product);
    let gates = gather.clone().chain(phase).chain(gather.rev());
    gates.map(|(gate, sites)| Instruction::Clifford(gate, sites)).collect()
}
