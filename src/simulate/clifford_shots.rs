//! Shots of a Clifford circuit, and its key measurements.

use super::{Batch, Purification, Sampled, rare_events::RareEvents, tableau::Tableau};
use crate::{
    circuit::{Axis, Generator, Instruction, Source},
    shots::{Key, Records, bits},
};
use rand::{Rng, RngExt};
use std::ops::ControlFlow;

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
    let (reference, steps) = (source.sites(), source.steps());
    let is_traced = batches.iter().any(|batch| batch.traced > 0);
    let mut tableau = Tableau::new(reference + 1, words);
    let mut outcomes = vec![0; words];
    let mut gate_errors = RareEvents::default();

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
        _ => {
            let choose = |choices: &mut [u64]| match given {
                Some(records) => choices.copy_from_slice(records.column(measurement)),
                None => choices.fill_with(|| rng.next_u64()),
            };
            if tableau.run(instruction, &mut outcomes, choose) {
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

/// The unique key among the undetermined measurements (Eq. 10), for a circuit that purifies as given.
pub fn key_measurements(source: &impl Source, purification: Purification) -> Key {
    // Lane m is the shot in which only measurement m chooses −1, and the last lane that in which none does.
    let baseline = source.places().partition_point(|place| place.step <= purification.time);
    let mut outcomes = vec![0; bits::words_for(baseline + 1)];
    let mut tableau = Tableau::new(source.sites() + 1, outcomes.len());
    let (mut measurement, mut step) = (0, 0);
    source.walk_after(0, |instruction| {
        let choose = |choices: &mut [u64]| {
            choices.fill(0);
            bits::flip(choices, measurement);
        };
        measurement += usize::from(tableau.run(instruction, &mut outcomes, choose));
        step += usize::from(matches!(instruction, Instruction::EndStep));
        if step == purification.time { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert!(tableau.peek(&[(source.sites(), purification.axis)], &mut outcomes), "the reference is pure");
    let flipped = bits::get(&outcomes, baseline);
    Key {
        measurements: (0..baseline).filter(|&lane| bits::get(&outcomes, lane) != flipped).collect(),
        flipped,
    }
}
