//! The figures of the entropy study.

use super::{Entropy, EntropyRow, PurificationRow, Step, calibration};
use crate::{
    error::Result,
    plot::{Figure, Point, Scale, Style},
    report::{Estimate, Report},
    study::{
        curves::{curve, groups, label},
        model,
    },
};

/// A column of the table, the end of its curves' labels, and their style.
type Kind = (fn(&EntropyRow) -> Option<Estimate>, &'static str, Style);

const EXACT: Kind = (|row| row.exact, "exact", Style::Line);
const NOISELESS: Kind = (|row| row.noiseless.0?, "without noise", Style::Line);
const LEARNED: Kind = (|row| row.learned, "learned", Style::Points);
const BOUND: Kind = (|row| row.bound, "upper bound", Style::Points);
const MODEL: Kind = (|row| row.model.0?, model::LABEL, Style::Points);
const PLUG_IN: Kind = (|row| row.plug_in.0?, "plug-in", Style::Points);

fn has(rows: &[EntropyRow], (column, ..): Kind) -> bool {
    rows.first().and_then(column).is_some()
}

fn curve_label(study: &Entropy, step: Step) -> String {
    let [rate, width] = study.ensemble.label_parts(step.width, step.rate);
    label(&if width.0 { [width, rate] } else { [rate, width] })
}

/// S_Q against t, for each L and p: the simulator's curves, and the decoders'.
fn curves(study: &Entropy, rows: &[EntropyRow], decoded: &[Kind], [id, title, caption]: [&str; 3]) -> Figure {
    let noiseless = if has(rows, EXACT) { (NOISELESS.0, NOISELESS.1, Style::Dashed) } else { NOISELESS };
    let (kinds, mut series) = ([&[EXACT, noiseless], decoded].concat(), Vec::new());
    for (colour, group) in groups(rows, |row| (row.step.width, row.step.rate)).iter().enumerate() {
        for (column, name, style) in kinds.iter().copied().filter(|&kind| has(rows, kind)) {
            let label = format!("{}, {name}", curve_label(study, group[0].step));
            let mut curve = curve(label, colour, style, group, &|row| (row.step.t as f64, column(row)));
            if [Style::Line, Style::Dashed].contains(&style) {
                // Half of a Bell pair has exactly one bit.
                curve.points.insert(0, Point { x: 0.0, y: 1.0, error: None });
            }
            series.push(curve);
        }
    }
    Figure {
        id: id.into(),
        title: title.into(),
        caption: [caption, study.job.decoding.map_or("", |decoding| decoding.caveat())].concat(),
        x: Scale::linear("step t"),
        y: Scale::linear("entropy S_Q (bits)").between(0.0, 1.05),
        series,
        ..Figure::default()
    }
}

fn entropy(study: &Entropy, rows: &[EntropyRow]) -> Figure {
    let (is_noisy, is_bound) = (has(rows, NOISELESS), has(rows, PLUG_IN));
    let mut caption = String::from(
        "S_Q is how uncertain the reference still is, given the outcomes. With rare measurements it levels off; with \
         frequent ones it falls to zero.",
    );
    if is_bound {
        caption += " Markers are an upper bound from held-out shots: a poor decoder raises them, and none can lower them.";
    } else if has(rows, LEARNED) {
        caption +=
            " Markers are the share of circuits that the decoder could not predict to 98% on held-out shots.";
    }
    let mut decoded = Vec::from_iter(has(rows, LEARNED).then_some(if is_bound { BOUND } else { LEARNED }));
    if has(rows, MODEL) && decoded.is_empty() {
        caption += " Markers are an upper bound from held-out shots, by a decoder that is told the circuit and learns nothing.";
        decoded.push(MODEL);
    } else if has(rows, MODEL) {
        caption += " Joined markers are the bound of a decoder that is told the circuit. The gap is the price of learning.";
        decoded[0].1 = LEARNED.1;
        decoded.push((MODEL.0, MODEL.1, Style::LinePoints));
    }
    if is_noisy && has(rows, EXACT) {
        caption += " Under noise the exact curve is the entropy of the recorded label, given the record. Dashes are the same \
                    circuits without noise.";
    } else if is_noisy {
        caption += " Lines are the same circuits without noise; the true curve lies above them, and below any bound.";
    }
    curves(study, rows, &decoded, ["entropy", "Entropy of the reference qubit", &caption])
}

fn plug_in(study: &Entropy, rows: &[EntropyRow]) -> Figure {
    let caption = "For comparison only: the entropy of the likeliest state given the decoder's predictions, as in the \
                   paper's Fig. 5. It is no measurement of S_Q, since overconfidence can push it below the truth.";
    curves(study, rows, &[PLUG_IN], ["plug-in", "The paper's plug-in entropy", caption])
}

fn purification(study: &Entropy, rows: &[PurificationRow]) -> Figure {
    let curve = |(colour, group): (usize, &Vec<&PurificationRow>)| {
        let point =
            |row: &PurificationRow| (row.step.t as f64, Some(row.share).filter(|share| share.value > 0.0));
        curve(curve_label(study, group[0].step), colour, Style::LinePoints, group, &point)
    };
    let without_noise = if study.ensemble.physics.noise.is_present() { ", without noise" } else { "" };
    Figure {
        id: "purification".into(),
        title: format!("When the reference purifies{without_noise}"),
        caption: "The share of circuits whose reference becomes pure at each step. Near the transition it falls slowly, \
                  like a power of time. Steps at which no circuit purified are left out."
            .into(),
        x: Scale::linear("purification time t_p"),
        y: Scale::log("share of circuits"),
        series: groups(rows, |row| (row.step.width, row.step.rate)).iter().enumerate().map(curve).collect(),
        ..Figure::default()
    }
}

pub fn figures(study: &Entropy, report: &Report) -> Result<Vec<Figure>> {
    let (rows, times) = (report.rows()?, report.rows()?);
    let mut figures = vec![entropy(study, &rows)];
    figures.extend(has(&rows, PLUG_IN).then(|| plug_in(study, &rows)));
    figures.extend(calibration::figure(report)?);
    figures.extend((!times.is_empty()).then(|| purification(study, &times)));
    Ok(figures)
}
