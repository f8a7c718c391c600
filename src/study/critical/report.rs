//! From counts of mixed circuits to the tables of the critical study.

use super::{Critical, maps};
use crate::{
    analysis::{Analysis, Sample},
    report::{Estimate, Report, Tally},
    study::ensemble::Cell,
};

/// λ = ln S_Q(t_d − 1) − ln S_Q(t_d), from the circuits mixed at each time. The paper's error divides by λ, so a
/// rate of zero is as useless as an infinite one.
fn decay_rate(before: u64, after: u64) -> Option<Estimate> {
    let (before, after) = (before as f64, after as f64);
    let rate = Estimate { value: libm::log(before / after), error: (1.0 / after - 1.0 / before).sqrt() };
    (0.0 < after && after < before).then_some(rate)
}

fn samples(study: &Critical, tally: &Tally, source: &str) -> Vec<Sample> {
    let sample = |(cell, Cell { template }): (usize, &Cell)| {
        let key = format!("{cell}/{source}");
        let estimate = match (tally.counts(&key), study.rate_steps) {
            (&[.., before, after], Some(_)) => decay_rate(before, after),
            (&[circuits, mixed], None) => Some(Estimate::share(mixed, circuits)),
            _ => tally.mean(&key, 0).filter(|mean| mean.error.is_finite()),
        }?;
        Some(Sample {
            size: template.width as f64,
            x: template.rate,
            y: estimate.value,
            error: estimate.error,
        })
    };
    study.cells.iter().enumerate().filter_map(sample).collect()
}

/// The tables without a prefix are from learned data if there is a decoder. The exact ones then stand beside them.
pub fn write(study: &Critical, tally: &Tally, report: &mut Report) {
    let sources: &[_] =
        if study.teacher.is_some() { &[("learned", ""), ("exact", "exact_")] } else { &[("exact", "")] };
    for &(source, prefix) in sources {
        let analysis = Analysis::new(samples(study, tally, source), study.ansatz);
        analysis.write(report, prefix, if study.rate_steps.is_some() { "λ" } else { "S_Q" });
        let fit = &mut report.tables.get_mut(&format!("{prefix}fit")).expect("it was just written")[0];
        fit["source"] = source.into();
        if study.rate_steps.is_none() {
            fit.as_object_mut()
                .expect("a row is an object")
                .retain(|column, _| !column.starts_with("y_exponent"));
            // Assumed, and not estimated.
            Estimate::write((fit["status"] == "ok").then_some(Estimate { value: 1.0, error: 0.0 }), fit, "z");
        }
        if !report.complete || !prefix.is_empty() {
            continue;
        }
        report.notes.extend(fit["message"].as_str().map(str::to_owned));
        let missing = study.cells.len() - analysis.samples.len();
        if missing > 0 {
            let cells = study.cells.len();
            report.notes.push(format!(
                "{missing} of {cells} points are left out: they have too few circuits for an estimate."
            ));
        }
        if study.rate_steps.is_some() {
            maps::write(&analysis, report);
        }
    }
    note_missed_circuits(study, tally, report);
}

fn note_missed_circuits(study: &Critical, tally: &Tally, report: &mut Report) {
    let pure = |source: &str| {
        let counts = (0..study.cells.len()).map(|cell| tally.counts(&format!("{cell}/{source}")));
        counts.filter_map(|counts| Some(counts.first()? - counts.last()?)).sum::<u64>()
    };
    let (purified, learned) = (pure("exact"), pure("learned"));
    if study.teacher.is_some() && learned < purified {
        report.notes.push(format!(
            "The decoder missed {} of the {purified} circuits that purified. That biases the learned fit, so \
             compare it with the exact one.",
            purified - learned
        ));
    }
}
