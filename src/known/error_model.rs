//! A Clifford circuit's key and detectors, and which errors flip each.
//!
//! A detector is a parity of the record that is fixed without noise, as in Stim: each determined measurement gives
//! one. The key is the first such parity that holds the label.

use super::{Check, Labelled, Posterior, parity::Parity, posterior::Selection};
use crate::{
    circuit::{Axis, Circuit, Instruction, Noise, Source},
    shots::{Records, Shots, bits},
    simulate::replay,
};

pub struct ErrorModel {
    key: Parity,
    /// By step.
    detectors: Vec<Parity>,
    noise: Noise,
    steps: usize,
}

impl ErrorModel {
    pub fn of(labelled: &Labelled) -> Self {
        // Any chance of an error marks where gates can fail.
        let mut marked = *labelled;
        marked.circuit.noise = Noise { readout: 0.0, depolarize: 1.0 };
        let circuit = marked.written();
        let mut parities = fixed_parities(labelled, &circuit);
        add_gate_errors(&circuit, labelled.label_position(), &mut parities);
        let first = parities.iter().position(|parity| parity.holds(parity.label));
        let key = parities.remove(first.expect("a circuit that purifies has a key"));
        for index in 0..parities.len() {
            let (earlier, later) = parities.split_at_mut(index);
            if later[0].holds(key.label) {
                later[0].add(&key);
            }
            // Short detectors share few errors, so most can be seen to tell nothing of the key.
            later[0].shorten(earlier);
        }
        Self { key, detectors: parities, noise: labelled.circuit.noise, steps: labelled.circuit.depth }
    }

    fn selection(&self, depth: usize) -> Selection<'_> {
        let known = self.detectors.partition_point(|detector| detector.step <= depth);
        Selection::of(&self.key, &self.detectors[..known], self.noise)
    }

    /// What the record up to `depth` says of the label.
    ///
    /// # Panics
    /// Before the purification time, when it says nothing.
    pub fn posterior(&self, depth: usize) -> Posterior {
        assert!(depth >= self.key.step, "the reference is still mixed");
        self.selection(depth).posterior()
    }

    /// The posterior at the purification time, and at each later step that changes it.
    pub fn posteriors(&self) -> impl Iterator<Item = (usize, Posterior)> {
        let mut last = None;
        (self.key.step.max(1)..=self.steps).filter_map(move |depth| {
            let has_news = last.is_none() || self.detectors.iter().any(|detector| detector.step == depth);
            let selection =
                has_news.then(|| self.selection(depth)).filter(|own| last.as_ref() != Some(own))?;
            Some((depth, last.insert(selection).posterior()))
        })
    }

    /// How often the key and each detector failed in some shots.
    pub fn checks(&self, shots: &Shots) -> Vec<Check> {
        let mut key = self.key.clone();
        key.shorten(&self.detectors);
        let zeros = vec![0; shots.labels.len()];
        let check = |parity: &Parity| {
            let expected = if parity.holds(parity.label) { &shots.labels } else { &zeros };
            let failures = bits::distance(&shots.records.parity(&parity.to_key()), expected);
            Check { exposure: parity.exposure(), shots: shots.count(), failures }
        };
        [&key].into_iter().chain(&self.detectors).map(check).collect()
    }
}

/// For each determined measurement, itself with the undetermined ones that it follows from. They have no gates yet.
fn fixed_parities(labelled: &Labelled, circuit: &Circuit) -> Vec<Parity> {
    // Shot m asks for −1 at measurement m alone, and the last shot at none.
    let (places, steps) = (circuit.places(), labelled.circuit.places());
    let (count, label) = (places.len(), steps.len());
    let mut asked = Records::zeros(places.into(), count + 1);
    (0..count).for_each(|position| bits::flip(asked.column_mut(position), position));
    let outcomes = replay(circuit, &asked).records;
    let positions =
        Vec::from_iter((0..label).map(|bit| labelled.position(bit)).chain([labelled.label_position()]));
    let parity = |(own, &position): (usize, &usize)| {
        let flipped = outcomes.bit(count, position);
        let follows = |other: usize| outcomes.bit(other, position) != flipped;
        if follows(position) {
            return None;
        }
        let mut words = vec![0; bits::words_for(4 * count)];
        (0..count)
            .filter(|&bit| bit == own || follows(positions[bit]))
            .for_each(|bit| bits::flip(&mut words, 4 * bit));
        Some(Parity { words, label, flipped, step: steps[own].step })
    };
    positions[..label].iter().enumerate().filter_map(parity).collect()
}

/// Walks the circuit backwards, with a lane for each of 64 parities. Each site has two words: the lanes that an X
/// there would flip, and those that a Z would.
fn add_gate_errors(circuit: &Circuit, label_position: usize, parities: &mut [Parity]) {
    let backwards = || circuit.operations().iter().rev().map(|operation| operation.instruction());
    let errors = backwards().filter(|instruction| matches!(instruction, Instruction::Depolarize(..))).count();
    for parities in parities.chunks_mut(64) {
        let (label, first_word) = (parities[0].label, parities[0].first_gate_word());
        parities
            .iter_mut()
            .for_each(|parity| parity.words.resize(first_word + bits::words_for(4 * errors), 0));
        let mut measured = Vec::from_iter(0..label);
        measured.insert(label_position, label);
        let (mut flips, mut nibble) = (vec![[0u64; 2]; circuit.sites()], 16 * first_word);
        for instruction in backwards() {
            let of_pair = |sites: [usize; 2]| [0, 1, 2, 3].map(|pauli| flips[sites[pauli / 2]][pauli % 2]);
            match instruction {
                Instruction::Clifford(gate, sites) => {
                    let after = of_pair(sites);
                    let [x1, z1, x2, z2] = gate.images.map(|image| {
                        bits::ones(&[image.into()]).fold(0, |lanes, pauli| lanes ^ after[pauli])
                    });
                    // The first site comes last, since a one-qubit gate names it twice.
                    flips[sites[1]] = [x2, z2];
                    flips[sites[0]] = [x1, z1];
                }
                Instruction::Measure(product) => {
                    let bit = measured.pop().expect("each measurement has a bit");
                    let lanes = parities
                        .iter()
                        .rev()
                        .fold(0, |lanes, parity| lanes << 1 | u64::from(parity.holds(bit)));
                    for &(site, axis) in product {
                        flips[site][0] ^= lanes & bits::mask(axis != Axis::X);
                        flips[site][1] ^= lanes & bits::mask(axis != Axis::Z);
                    }
                }
                Instruction::Depolarize(_, sites) => {
                    for (pauli, lanes) in of_pair(sites).into_iter().enumerate() {
                        bits::ones(&[lanes])
                            .for_each(|lane| bits::flip(&mut parities[lane].words, 4 * nibble + pauli));
                    }
                    nibble += 1;
                }
                Instruction::EndStep => {}
                _ => unreachable!("Clifford brickwork has no other instruction"),
            }
        }
    }
}
