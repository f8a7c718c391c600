//! From counts of mixed circuits to the tables of the critical study.

use super::{Critical, Protocol, job::Sums, maps};
use crate::{
    analysis::{Analysis, Sample},
    circuit::Brickwork,
    report::{Estimate, Extra, Report},
    study::collapse::tables::{self, FitRow},
};

/// λ = ln S_Q(t_d − 1) − ln S_Q(t_d), from the circuits mixed at each time. The paper's error divides by λ, so a
/// rate of zero is as useless as an infinite one.
fn decay_rate(before: u64, after: u64) -> Option<Estimate> {
    let (before, after) = (before as f64, after as f64);
    let rate = Estimate { value: libm::log(before / after), error: (1.0 / after - 1.0 / before).sqrt() };
    (0.0 < after && after < before).then_some(rate)
}

fn sample(protocol: Protocol, template: &Brickwork, sums: &Sums, is_learned: bool) -> Option<Sample> {
    let Estimate { value, error } =
        match (&if is_learned { &sums.learned } else { &sums.exact }[..], protocol) {
            (&[.., before, after], Protocol::Rate) => decay_rate(before, after),
            (&[circuits, mixed], Protocol::Crossing) => Some(Estimate::share(mixed, circuits)),
            _ => sums.haar.estimate().filter(|mean| mean.error.is_finite()),
        }?;
    Some(Sample { size: template.width as f64, x: template.rate, y: value, error })
}

/// The tables without a prefix are from learned data if there is a decoder. The exact ones then stand beside them.
pub fn write(study: &Critical, results: &[(&Brickwork, &Sums)], report: &mut Report) {
    let (has_decoder, is_rate) = (study.job.decoding.is_some(), study.protocol == Protocol::Rate);
    let sources: &[_] = if has_decoder { &[(true, ""), (false, "exact_")] } else { &[(false, "")] };
    for &(is_learned, prefix) in sources {
        let samples =
            results.iter().filter_map(|(template, sums)| sample(study.protocol, template, sums, is_learned));
        let analysis = Analysis::new(samples.collect(), study.ansatz());
        let mut fit = FitRow::new(&analysis, if is_rate { "λ" } else { "S_Q" });
        fit.source = Extra(Some(if is_learned { "learned" } else { "exact" }.into()));
        if !is_rate {
            let assumed = fit.p_c.estimate.map(|_| Estimate { value: 1.0, error: 0.0 });
            (fit.y_exponent, fit.assumed_z) = (Extra(None), Extra(Some(assumed)));
        }
        tables::write(&analysis, &fit, prefix, report);
        if !report.complete || !prefix.is_empty() {
            continue;
        }
        report.notes.extend(fit.message);
        let (points, missing) = (results.len(), results.len() - analysis.samples.len());
        if missing > 0 {
            report.notes.push(format!(
                "{missing} of {points} points are left out: they have too few circuits for an estimate."
            ));
        }
        if is_rate {
            maps::write(&analysis, report);
        }
    }
    let pure = |counts: &[u64]| counts.first().zip(counts.last()).map_or(0, |(all, mixed)| all - mixed);
    let purified: u64 = results.iter().map(|(_, sums)| pure(&sums.exact)).sum();
    let learned: u64 = results.iter().map(|(_, sums)| pure(&sums.learned)).sum();
    if has_decoder && learned < purified {
        report.notes.push(format!(
            "The decoder missed {} of the {purified} circuits that purified. That biases the learned fit, so \
             compare it with the exact one.",
            purified - learned
        ));
    }
}
