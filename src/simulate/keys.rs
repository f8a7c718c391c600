//! Which bits of a Clifford circuit's record give the reference's state away (Eq. 10).

use super::{Purification, tableau::Tableau};
use crate::{
    circuit::{Axis, Circuit, Instruction, Source},
    shots::{Key, bits},
};
use std::ops::ControlFlow;

/// The unique key among the undetermined measurements, for a circuit that purifies as given.
///
/// # Panics
/// If the circuit has feedback, or the reference depends on a reset. [`purification_and_key`] takes any circuit.
pub fn key_measurements(source: &impl Source, Purification { time, axis }: Purification) -> Key {
    let lanes = source.places().partition_point(|place| place.step <= time);
    find_key(source, time, axis, lanes, &[]).expect("the record fixes the reference")
}

/// When the reference becomes pure for good, and along which axis it ends. There is a key too, unless the
/// reference's sign depends on the outcome of a reset that no measurement reveals. Noise is ignored.
///
/// # Panics
/// Unless the circuit is Clifford, is labelled and starts pure.
pub fn purification_and_key(circuit: &Circuit) -> Option<(Purification, Option<Key>)> {
    let (mut tableau, reference) = (Tableau::new(circuit.sites() + 1, 0), circuit.reference());
    // By the end of each step, how many outcomes were undetermined. For each bit, whether feedback reads it.
    let (mut undetermined, mut count, mut is_read) = (vec![0], 0, Vec::new());
    let (mut time, mut last_touched) = (1, 1);
    circuit.for_each(|instruction| {
        tableau.run(instruction, &mut [], |_| count += 1);
        is_read.extend(instruction.recorded().map(|_| false));
        match instruction {
            Instruction::EndStep => {
                undetermined.push(count);
                if tableau.pure_axis(reference).is_none() {
                    time = undetermined.len();
                }
            }
            Instruction::Feedback { back, .. } => *is_read.iter_mut().nth_back(back - 1).unwrap() = true,
            _ => {}
        }
        if instruction.sites().any(|site| site == reference) {
            last_touched = undetermined.len();
        }
    });
    let axis = tableau.pure_axis(reference)?;
    drop(tableau);
    // Later steps matter only if they reveal a reset's outcome.
    let key_by = |step: usize| find_key(circuit, step, axis, undetermined[step], &is_read);
    Some((Purification { time, axis }, key_by(time.max(last_touched)).or_else(|| key_by(circuit.steps()))))
}

/// Runs so many steps, which have no more undetermined outcomes than `lanes`. Each of those gets a lane: the shot in
/// which it alone is −1. In one lane more, the baseline, none is. `is_read` marks the bits that feedback reads.
fn find_key(source: &impl Source, steps: usize, axis: Axis, lanes: usize, is_read: &[bool]) -> Option<Key> {
    let (baseline, mut outcomes) = (lanes, vec![0; bits::words_for(lanes + 1)]);
    let mut tableau = Tableau::new(source.sites() + 1, outcomes.len());
    // Each lane's bit of the record, and as a mask the lanes of resets, which have none.
    let (mut owners, mut hidden) = (Vec::<Option<usize>>::new(), vec![0; outcomes.len()]);
    // For each bit of the record so far, its outcomes if feedback reads it.
    let (mut kept, mut step, mut has_hidden) = (Vec::<Vec<u64>>::new(), 0, false);
    source.walk_after(0, |instruction| {
        let bit = instruction.recorded().map(|_| kept.len());
        let is_measured = tableau.run(instruction, &mut outcomes, |choices| {
            choices.fill(0);
            bits::flip(choices, owners.len());
            if bit.is_none() {
                bits::flip(&mut hidden, owners.len());
                has_hidden = true;
            }
            owners.push(bit);
        });
        if let Some(bit) = bit {
            if !is_measured {
                outcomes.fill(0);
            }
            // A measurement that depends on a reset's outcome takes over its lane.
            if let Some(lane) = has_hidden.then(|| first_differing(&outcomes, baseline, &hidden)).flatten() {
                bits::flip(&mut hidden, lane);
                bits::flip(&mut outcomes, lane);
                tableau.add_difference([lane, baseline], &outcomes);
                outcomes.fill(0);
                bits::flip(&mut outcomes, lane);
                owners[lane] = Some(bit);
            }
            kept.push(if is_read.get(bit) == Some(&true) { outcomes.clone() } else { Vec::new() });
        }
        match instruction {
            Instruction::Feedback { back, pauli } => tableau.apply_pauli(&[pauli], &kept[kept.len() - back]),
            Instruction::EndStep => step += 1,
            _ => {}
        }
        if step == steps { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    assert!(tableau.peek(&[(source.reference(), axis)], &mut outcomes), "the reference is pure");
    let (mut is_key, flipped) = (vec![0; bits::words_for(kept.len())], bits::get(&outcomes, baseline));
    for lane in (0..owners.len()).filter(|&lane| bits::get(&outcomes, lane) != flipped) {
        bits::flip(&mut is_key, owners[lane]?);
    }
    Some(Key { measurements: bits::ones(&is_key).collect(), flipped })
}

/// The first of some lanes whose outcome is not the baseline's.
fn first_differing(outcomes: &[u64], baseline: usize, lanes: &[u64]) -> Option<usize> {
    let constant = bits::mask(bits::get(outcomes, baseline));
    let differences = outcomes.iter().zip(lanes).map(|(outcomes, lanes)| (outcomes ^ constant) & lanes);
    differences
        .enumerate()
        .find(|&(_, word)| word != 0)
        .map(|(index, word)| 64 * index + word.trailing_zeros() as usize)
}
