//! Shots of a Clifford circuit, and its key measurements.

use super::{Batch, Purification, Sampled, rare_events::RareEvents, tableau::Tableau};
use crate::{
    circuit::{Circuit, Clifford, Generator, Operation},
    shots::{Axis, Key, bits},
};
use rand::{Rng, RngExt};

/// All batches come from a single pass over the circuit.
pub fn sample(circuit: &Circuit, batches: &[Batch], rng: &mut Generator) -> Vec<Sampled> {
    let mut sets = Sampled::blank(circuit, batches);
    // Each set has whole words of lanes to itself, from its first word on.
    let (mut first_words, mut words) = (Vec::new(), 0);
    for set in &sets {
        first_words.push(words);
        words += set.shots.labels.len();
    }
    let reference = circuit.width;
    let is_traced = batches.iter().any(|batch| batch.traced > 0);
    let mut tableau = Tableau::new(circuit.width + 1, words);
    let mut outcomes = vec![0; words];
    let mut gate_errors = RareEvents::new(circuit.noise.depolarize, rng);

    let mut measurement = 0;
    circuit.for_each(|operation| match operation {
        Operation::Gate(gate) => {
            tableau.apply(gate.clifford(), gate.sites);
            gate_errors.among(64 * words, rng, |lane, rng| {
                tableau.apply_error(rng.random_range(1..16), gate.sites, lane)
            });
        }
        Operation::PairReference { site } => tableau.apply(Clifford::BELL, [reference, site]),
        Operation::Measure { site, .. } => {
            tableau.measure(site, &mut outcomes, |coins| coins.fill_with(|| rng.next_u64()));
            for ((set, batch), &first) in sets.iter_mut().zip(batches).zip(&first_words) {
                copy_lanes(set.shots.records.column_mut(measurement), &outcomes[first..], batch.count);
            }
            measurement += 1;
        }
        Operation::EndStep(step) if is_traced => {
            let Some(axis) = Axis::ALL.into_iter().find(|&axis| tableau.peek(reference, axis, &mut outcomes))
            else {
                return;
            };
            for (set, &first) in sets.iter_mut().zip(&first_words) {
                for (shot, path) in set.paths.chunks_exact_mut(circuit.depth).enumerate() {
                    path[step - 1][axis as usize] =
                        if bits::get(&outcomes[first..], shot) { -1.0 } else { 1.0 };
                }
            }
        }
        Operation::EndStep(_) => {}
    });

    for ((set, batch), &first) in sets.iter_mut().zip(batches).zip(&first_words) {
        if !tableau.peek(reference, batch.axis, &mut outcomes) {
            outcomes[first..][..set.shots.labels.len()].fill_with(|| rng.next_u64());
        }
        copy_lanes(&mut set.shots.labels, &outcomes[first..], batch.count);
    }
    sets
}

#[inline]
fn copy_lanes(column: &mut [u64], lanes: &[u64], count: usize) {
    column.copy_from_slice(&lanes[..column.len()]);
    bits::trim(column, count);
}

/// About how long a browser takes over so many shots.
pub fn seconds(circuit: &Circuit, shots: f64) -> f64 {
    let width = circuit.width as f64;
    let spread = width.min(2.0 * (circuit.depth + circuit.scrambling_layers()) as f64);
    let per_gate = 28.0 + width / 40.0 + circuit.noise.depolarize * shots * (12.0 + spread);
    let per_measurement = 2.0 * width * (1.0 + spread / 64.0) + shots / 64.0 * (1.3 + spread / 50.0);
    1e-9 * (circuit.gate_count() * per_gate + circuit.expected_measurements() * per_measurement)
}

/// The unique key among the undetermined measurements (Eq. 10), for a circuit that purifies as given.
pub fn key_measurements(circuit: &Circuit, purification: Purification) -> Key {
    let circuit = Circuit { depth: purification.time, ..*circuit };
    // Lane m is the shot in which only measurement m chooses −1, and the last lane that in which none does.
    let baseline = circuit.places().len();
    let mut outcomes = vec![0; bits::words_for(baseline + 1)];
    let mut tableau = Tableau::new(circuit.width + 1, outcomes.len());
    let mut measurement = 0;
    circuit.for_each(|operation| match operation {
        Operation::Gate(gate) => tableau.apply(gate.clifford(), gate.sites),
        Operation::PairReference { site } => tableau.apply(Clifford::BELL, [circuit.width, site]),
        Operation::Measure { site, .. } => {
            tableau.measure(site, &mut outcomes, |choices| {
                choices.fill(0);
                bits::flip(choices, measurement);
            });
            measurement += 1;
        }
        Operation::EndStep(_) => {}
    });
    assert!(tableau.peek(circuit.width, purification.axis, &mut outcomes), "the reference is pure");
    let flipped = bits::get(&outcomes, baseline);
    Key {
        measurements: (0..baseline).filter(|&lane| bits::get(&outcomes, lane) != flipped).collect(),
        flipped,
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use crate::{
        circuit::{Seed, Start},
        simulate::Purifier,
    };
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn the_key_gives_the_label_on_the_purified_axis_only(
            seed: u64, half_width in 1..80usize, rate in 0.1..0.6, scrambled: bool,
        ) {
            let start = if scrambled { Start::Scrambled } else { Start::Product };
            let circuit = Circuit { start, ..Circuit::new(Seed(seed), 2 * half_width, 12, rate) };
            let sets = sample(&circuit, &Axis::ALL.map(|axis| Batch::new(axis, 100)), &mut Seed(seed).generator());
            if let Some(purification) = Purifier::default().purification(&circuit) {
                let key = key_measurements(&circuit, purification);
                for Sampled { shots: set, .. } in &sets {
                    prop_assert_eq!(set.records.parity(&key) == set.labels, set.axis == purification.axis);
                }
                let last = circuit.places()[*key.measurements.last().unwrap()];
                prop_assert_eq!(last.step, purification.time);
            }
        }
    }
}
