//! The tables of the circuit study.

use super::Findings;
use crate::{
    circuit::{Axis, Brickwork, Change, Circuit, Effect, GateSet, Instruction, SlotKind, Source},
    formats::circuits::spell_product,
    report::{Column, Estimate, Extra, Report},
    shots::{Window, bloch_entropy},
    table,
};

table! {
    struct CircuitRow in "circuit" {
        circuit: usize,
        width as "L": usize,
        depth as "T": usize,
        rate as "p": Option<f64>,
        /// The one that is paired with the reference, or in a user's own circuit the reference itself.
        site: usize,
        purification_time: Option<usize>,
        axis: Option<Axis>,
        key_flipped: Option<bool>,
        reference: Extra<usize>,
        noisy: Extra<bool>,
        /// What the edits came to.
        measurements_added: usize,
        measurements_removed: usize,
        measurements_changed: usize,
        gates_changed: usize,
    }

    struct StepRow in "steps" {
        circuit: usize,
        t: usize,
        first_gate: usize,
        cone_from: usize,
        cone_to: usize,
        box_from: usize,
        box_to: usize,
    }

    struct MeasurementRow in "measurements" { circuit: usize, t: usize, site: usize, key: bool, bond: Extra<bool>, pauli: Extra<String>, }

    struct ShotRow in "shots" { circuit: usize, shot: usize, axis: Axis, label: usize, record: String, }

    struct TrajectoryRow in "trajectory" { circuit: usize, shot: usize, t: usize, x: f64, y: f64, z: f64, entropy: f64, }

    struct ScoreRow in "score" { circuit: usize, axis: Axis, accuracy: Estimate, }
}

/// At most how many cells so many circuits like `template` fill, with so many shots shown of each.
pub fn cells(template: &Brickwork, circuits: f64, shots: f64) -> f64 {
    let mean = circuits * template.expected_measurements();
    let (steps, measurements) = (circuits * template.depth as f64, mean + 5.0 * mean.sqrt());
    // A record's characters take a fortieth of a cell each.
    let per_shot =
        circuits * ShotRow::WIDTH as f64 + measurements / 40.0 + steps * TrajectoryRow::WIDTH as f64;
    circuits * (CircuitRow::WIDTH + 3 * ScoreRow::WIDTH) as f64
        + steps * StepRow::WIDTH as f64
        + measurements * MeasurementRow::WIDTH as f64
        + shots * per_shot
}

/// What each bit of the record is of, such as `X0*X1`, `-Z3`, a constant's `+1`, or a herald's channel.
fn observables(source: &Circuit) -> Vec<String> {
    let mut names = Vec::new();
    source.for_each(|instruction| {
        names.extend(match instruction {
            Instruction::Measure([]) => Some("+1".into()),
            Instruction::MeasureNegated([]) => Some("-1".into()),
            Instruction::Measure(product) => Some(spell_product(product, "*")),
            Instruction::MeasureNegated(product) => Some(format!("-{}", spell_product(product, "*"))),
            Instruction::Noise(channel, _) if channel.is_heralded() => Some(channel.name.clone()),
            _ => None,
        })
    });
    names
}

/// `circuit` is the number of `source` in its run.
pub fn write(circuit: usize, source: &Circuit, effect: &Effect, findings: &Findings, report: &mut Report) {
    let (brickwork @ Brickwork { width, depth, rate, .. }, chain) = (source.outline, source.chain());
    let (purification_time, axis) = findings.key.as_ref().map(|(found, _)| (found.time, found.axis)).unzip();
    let key = findings.key.as_ref().and_then(|(_, key)| key.as_ref());
    let count = |is_gate: bool, changes: &[Change]| {
        let of_kind = effect.changes.iter().filter(|(slot, _)| (slot.kind == SlotKind::Gate) == is_gate);
        of_kind.filter(|(_, change)| changes.contains(change)).count()
    };
    report.push(CircuitRow {
        circuit,
        width,
        depth,
        rate: (!source.is_own()).then_some(rate),
        site: chain.origin,
        purification_time,
        axis,
        key_flipped: key.map(|key| key.flipped),
        reference: Extra(source.is_own().then_some(chain.origin)),
        noisy: Extra(source.is_own().then_some(source.is_noisy())),
        measurements_added: count(false, &[Change::Added]),
        measurements_removed: count(false, &[Change::Removed]),
        measurements_changed: count(false, &[Change::Replaced]),
        gates_changed: count(true, &[Change::Removed, Change::Replaced]),
    });

    for t in (1..=depth).filter(|_| !source.is_own()) {
        let [[cone_from, cone_to], [box_from, box_to]] = [chain.cone(t), Window::Cone.offsets(t, &chain)]
            .map(|offsets| [chain.site(*offsets.start()), chain.site(*offsets.end())]);
        let first_gate = brickwork.first_gate(t as isize);
        report.push(StepRow { circuit, t, first_gate, cone_from, cone_to, box_from, box_to });
    }
    let is_written = super::as_brickwork(source).is_none();
    let mut paulis = if is_written { observables(source) } else { Vec::new() }.into_iter();
    for (measurement, place) in source.places().into_iter().enumerate() {
        let key = key.is_some_and(|key| key.measurements.binary_search(&measurement).is_ok());
        let bond = Extra((is_written || brickwork.gates == GateSet::Ising).then_some(!place.is_site));
        let (site, pauli) = (chain.site(place.offset), Extra(paulis.next()));
        report.push(MeasurementRow { circuit, t: place.step, site, key, bond, pauli });
    }
    for (shot, (bits, path)) in findings.shown.iter().enumerate() {
        let mut record = bits.clone();
        let label = usize::from(record.pop() == Some('1'));
        report.push(ShotRow { circuit, shot, axis: Axis::ALL[shot % 3], label, record });
        for (t, vector) in (1..).zip(path) {
            // Six digits are all that single precision has.
            let [x, y, z] = vector.map(|component| (f64::from(component) * 1e6).round() / 1e6 + 0.0);
            report.push(TrajectoryRow { circuit, shot, t, x, y, z, entropy: bloch_entropy([x, y, z]) + 0.0 });
        }
    }
    findings
        .accuracies
        .iter()
        .for_each(|&(axis, accuracy)| report.push(ScoreRow { circuit, axis, accuracy }));
}
