//! Shots of a Clifford circuit.

use super::{Batch, Sampled, rare_events::RareEvents, tableau::Tableau};
use crate::{
    circuit::{Axis, Channel, ChannelKind, Generator, Instruction, Product, Source},
    shots::{Records, bits},
};
use rand::{Rng, RngExt};

/// All batches come from a single pass over the circuit.
pub fn run(
    source: &impl Source,
    batches: &[Batch],
    given: Option<&Records>,
    rng: &mut Generator,
) -> Vec<Sampled> {
    let mut sets = Sampled::blank(source, batches);
    // Each set has whole words of lanes to itself, from its first word on.
    let (mut first_words, mut words) = (Vec::new(), 0);
    for set in &sets {
        first_words.push(words);
        words += set.shots.labels.len();
    }
    let (reference, steps) = (source.reference(), source.steps());
    let is_traced = batches.iter().any(|batch| batch.traced > 0);
    let mut tableau = Tableau::new(source.sites() + 1, words);
    let mut outcomes = vec![0; words];
    let (mut gate_errors, mut channels) = (RareEvents::default(), Channels::default());

    let (mut measurement, mut step) = (0, 0);
    source.for_each(|instruction| match instruction {
        Instruction::Depolarize(chance, sites) if given.is_none() => {
            gate_errors.among(64 * words, chance, rng, |lane, rng| {
                tableau.apply_error(rng.random_range(1..16), sites, lane)
            })
        }
        Instruction::EndStep if is_traced => {
            step += 1;
            let is_definite = |&axis: &Axis| tableau.peek(&[(reference, axis)], &mut outcomes);
            let Some(axis) = Axis::ALL.into_iter().find(is_definite) else { return };
            for (set, &first) in sets.iter_mut().zip(&first_words) {
                for (shot, path) in set.paths.chunks_exact_mut(steps).enumerate() {
                    path[step - 1][axis as usize] =
                        if bits::get(&outcomes[first..], shot) { -1.0 } else { 1.0 };
                }
            }
        }
        Instruction::Misread(chance) if given.is_none() => {
            for Sampled { shots, .. } in &mut sets {
                let (count, column) = (shots.count(), shots.records.column_mut(measurement - 1));
                channels.events.among(count, chance, rng, |shot, _| bits::flip(column, shot));
            }
        }
        Instruction::Feedback { back, pauli } => {
            for (set, &first) in sets.iter().zip(&first_words) {
                let column = set.shots.records.column(measurement - back);
                outcomes[first..][..column.len()].copy_from_slice(column);
            }
            tableau.apply_pauli(&[pauli], &outcomes);
        }
        _ => {
            if let Instruction::Noise(channel, product) = instruction {
                outcomes.fill(0);
                if given.is_none() {
                    channels.strike(channel, product, &mut tableau, &mut outcomes, rng);
                }
            }
            let is_recorded = instruction.recorded().is_some();
            tableau.run(instruction, &mut outcomes, |choices| match given {
                Some(records) if is_recorded => choices.copy_from_slice(records.column(measurement)),
                _ => choices.fill_with(|| rng.next_u64()),
            });
            if is_recorded {
                for ((set, batch), &first) in sets.iter_mut().zip(batches).zip(&first_words) {
                    copy_lanes(set.shots.records.column_mut(measurement), &outcomes[first..], batch.count);
                }
                measurement += 1;
            }
        }
    });

    for ((set, batch), &first) in sets.iter_mut().zip(batches).zip(&first_words) {
        if !tableau.peek(&[(reference, batch.axis)], &mut outcomes) {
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

/// Draws the errors of noise channels.
#[derive(Default)]
struct Channels {
    events: RareEvents,
    /// The lanes in which the latest correlated error struck, or an alternative to it.
    correlated: Vec<u64>,
}

impl Channels {
    /// Marks the lanes that it strikes in `struck`, which is blank.
    #[inline(never)]
    fn strike(
        &mut self,
        channel: &Channel,
        product: &Product,
        tableau: &mut Tableau,
        struck: &mut [u64],
        rng: &mut Generator,
    ) {
        let total = channel.chances.iter().sum::<f64>().min(1.0);
        if channel.kind == ChannelKind::Correlated {
            self.correlated.clear();
        }
        self.correlated.resize(struck.len(), 0);
        self.events.among(64 * struck.len(), total, rng, |lane, rng| {
            if channel.kind == ChannelKind::Alternative && bits::get(&self.correlated, lane) {
                return;
            }
            bits::flip(struck, lane);
            if !channel.is_correlated() {
                let mut rest = total * rng.random::<f64>();
                let is_drawn = |&chance: &f64| {
                    rest -= chance;
                    rest < 0.0
                };
                let pauli = channel.chances.iter().position(is_drawn).unwrap_or(0);
                // The last site's Pauli is the low digit.
                let sites = [product[product.len() - 1].0, product[0].0];
                tableau.apply_error(NIBBLES[pauli % 4] | NIBBLES[pauli / 4] << 2, sites, lane);
            }
        });
        if channel.is_correlated() {
            bits::xor(&mut self.correlated, struck);
            tableau.apply_pauli(product, struck);
        }
    }
}

/// I, X, Y and Z, as the tableau takes them.
const NIBBLES: [u8; 4] = [0, 1, 3, 2];
