//! The tables of the circuit study.

use super::Findings;
use crate::{
    circuit::{Axis, Brickwork, GateSet, Source},
    report::{Column, Estimate, Extra, Report},
    shots::{Window, bloch_entropy},
    table,
};

table! {
    struct CircuitRow in "circuit" {
        circuit: usize,
        width as "L": usize,
        depth as "T": usize,
        rate as "p": f64,
        site: usize,
        purification_time: Option<usize>,
        axis: Option<Axis>,
        key_flipped: Option<bool>,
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

    struct MeasurementRow in "measurements" { circuit: usize, t: usize, site: usize, key: bool, bond: Extra<bool>, }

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

/// `circuit` is the number of `brickwork` in its run.
pub fn write(circuit: usize, brickwork: &Brickwork, findings: &Findings, report: &mut Report) {
    let (&Brickwork { width, depth, rate, .. }, chain) = (brickwork, brickwork.chain());
    let (purification, key) = findings.key.as_ref().map(|(purification, key)| (purification, key)).unzip();
    let (purification_time, axis) = purification.map(|found| (found.time, found.axis)).unzip();
    let (site, key_flipped) = (chain.origin, key.map(|key| key.flipped));
    report.push(CircuitRow { circuit, width, depth, rate, site, purification_time, axis, key_flipped });

    for t in 1..=depth {
        let [[cone_from, cone_to], [box_from, box_to]] = [chain.cone(t), Window::Cone.offsets(t, &chain)]
            .map(|offsets| [chain.site(*offsets.start()), chain.site(*offsets.end())]);
        let first_gate = brickwork.first_gate(t as isize);
        report.push(StepRow { circuit, t, first_gate, cone_from, cone_to, box_from, box_to });
    }
    for (measurement, place) in brickwork.places().into_iter().enumerate() {
        let key = key.is_some_and(|key| key.measurements.binary_search(&measurement).is_ok());
        let bond = Extra((brickwork.gates == GateSet::Ising).then_some(!place.is_site));
        report.push(MeasurementRow { circuit, t: place.step, site: chain.site(place.offset), key, bond });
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
