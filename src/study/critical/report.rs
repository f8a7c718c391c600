//! From counts of mixed circuits to the tables of the critical study.

use super::{
    Critical, Protocol,
    job::{Readings, Sums},
    maps,
};
use crate::{
    analysis::{Analysis, Ansatz, FitStatus, Point},
    circuit::{Brickwork, Start},
    report::{Estimate, Extra, Report},
    study::{
        collapse::tables::{self, FitRow, Fitted},
        entanglement::job::estimate,
    },
};

/// The tables of the fit of z have this before their names.
pub const LATE_RATES: &str = "rate_";

/// And so have those of a decoder's crossing, where it stands beside that of I3.
pub const LEARNED: &str = "learned_";

/// From a template, its counts of mixed circuits and all its sums.
type Quantity<'a> = dyn Fn(&Brickwork, &[u64], &Sums) -> Option<Estimate> + 'a;

type Results<'a> = [(&'a Brickwork, &'a Sums)];

/// λ = ln S_Q(t − 1) − ln S_Q(t), from the circuits mixed at each time. The paper's error divides by λ, so a
/// rate of zero is as useless as an infinite one.
fn decay_rate(before: u64, after: u64) -> Option<Estimate> {
    let (before, after) = (before as f64, after as f64);
    let rate = Estimate { value: libm::log(before / after), error: (1.0 / after - 1.0 / before).sqrt() };
    (0.0 < after && after < before).then_some(rate)
}

/// The rate per step of an exponential through S_Q at four times, by maximum likelihood.
fn late_rate(counts: &[u64], depth: usize) -> Option<Estimate> {
    let (&[_, first, second, third, last], interval) = (counts, depth as f64 / 4.0) else { return None };
    let Estimate { value, error } = decay_rate(first + second + third, second + third + last)?;
    Some(Estimate { value: value / interval, error: error / interval })
}

/// The exact entropies, or the learned ones.
#[derive(Clone, Copy)]
struct Reading<'a> {
    study: &'a Critical,
    results: &'a Results<'a>,
    is_learned: bool,
    /// The study's own, but for a decoder's crossing beside I3.
    protocol: Protocol,
}

impl Reading<'_> {
    fn points(self, quantity: &Quantity) -> Vec<Point> {
        let point = |&(template, sums): &(&Brickwork, &Sums)| {
            let counts = if self.is_learned { &sums.learned } else { &sums.exact };
            let Estimate { value, error } = quantity(template, counts, sums)?;
            let samples =
                Some(counts.first().copied().unwrap_or(sums.haar.count() + sums.regions.circuits()) as f64);
            Some(Point {
                size: template.width as f64,
                x: template.rate,
                y: value,
                error: Some(error),
                samples,
            })
        };
        self.results.iter().filter_map(point).collect()
    }

    /// Whether the decoder missed enough circuits to move a point by more than its error.
    fn is_bound(self) -> bool {
        let is_raised = |(_, sums): &(_, &Sums)| match (&sums.exact[..], sums.learned.last()) {
            (&[all, .., mixed], Some(&unlearned)) => {
                (unlearned as f64 - mixed as f64) / all as f64 > Estimate::share(mixed, all).error
            }
            _ => false,
        };
        self.is_learned && self.results.iter().any(is_raised)
    }

    fn analyse(self, points: Vec<Point>, ansatz: &Ansatz, quantity: &str) -> (Analysis, FitRow) {
        let objection = match (ansatz.must_cross(), self.study.ensemble.start) {
            (true, Start::Product) if self.protocol != Protocol::Tripartite => Some((
                FitStatus::NotScaleFree,
                " From a product start S_Q falls as a power of L there. Set start=scrambled.",
            )),
            _ if self.protocol == Protocol::Crossing && self.is_bound() => {
                Some((FitStatus::Bounds, " The decoder missed circuits that purified."))
            }
            _ => None,
        };
        let analysis = match objection {
            Some((status, _)) => Analysis::unfitted(points, status),
            None => Analysis::new(points, ansatz),
        };
        let mut fit = FitRow::new(&analysis, ansatz, quantity);
        fit.message = fit.message.map(|message| message + objection.map_or("", |(_, cause)| cause));
        fit.source = Extra(Some(if self.is_learned { "learned" } else { "exact" }.into()));
        (analysis, fit)
    }

    /// At late times S_Q falls exponentially, at a rate with L^z λ = f[(p − p_c) L^(1/ν)]. The prefactor of S_Q
    /// drops out, and p_c is fitted afresh, since the crossing's assumes z = 1. Writes that fit, and gives its z.
    fn write_z(self, prefix: &str, report: &mut Report) -> Fitted {
        // A correction in 1/L passes for a change of z, so it is always allowed for.
        let ansatz =
            Ansatz { y_exponent: Ansatz::FREE_EXPONENT, expects_correction: true, ..self.study.ansatz() };
        let points = self.points(&|template, counts, _| late_rate(counts, template.depth));
        let (analysis, mut fit) = self.analyse(points, &ansatz, "λ");
        fit.z = Extra(fit.y_exponent.0.take());
        tables::write(&analysis, &analysis.points, &fit, &[prefix, LATE_RATES].concat(), report);
        fit.z.0.unwrap_or_default()
    }

    fn write(self, prefix: &str, report: &mut Report) -> (Analysis, FitRow) {
        let (protocol, job) = (self.protocol, &self.study.job);
        let points = self.points(&|_, counts, sums| match (counts, protocol) {
            (_, Protocol::Tripartite) => {
                estimate(&sums.regions.by_time.last()?.tripartite).filter(|mean| mean.error.is_finite())
            }
            (&[.., before, after], Protocol::Rate) => decay_rate(before, after),
            (&[circuits, .., mixed], Protocol::Crossing) => Some(Estimate::share(mixed, circuits)),
            _ => sums.haar.estimate().filter(|mean| mean.error.is_finite()),
        });
        let quantity = match protocol {
            Protocol::Crossing => "S_Q",
            Protocol::Rate => "λ",
            Protocol::Tripartite => "I_3",
        };
        let (analysis, mut fit) = self.analyse(points, &self.study.ansatz(), quantity);
        if protocol != Protocol::Rate {
            let fits_z = job.readings == Readings::Quarters;
            let z = if fits_z { self.write_z(prefix, report) } else { Fitted::assumed(1.0) };
            let is_result = analysis.status == FitStatus::Ok;
            if is_result && z.estimate.is_none() {
                let why = "There is no z: the late decay rates do not settle it. Add sizes or circuits.";
                fit.message = Some(fit.message.map_or(why.into(), |message| format!("{message} {why}")));
            }
            (fit.y_exponent, fit.z) =
                (Extra(None), Extra(Some(if is_result { z } else { Fitted::default() })));
        }
        tables::write(&analysis, &analysis.points, &fit, prefix, report);
        (analysis, fit)
    }
}

/// The tables without a prefix are of I3, or else from learned data if there is a decoder. The exact ones then
/// stand beside them.
pub fn write(study: &Critical, results: &Results, report: &mut Report) {
    let (has_decoder, protocol) = (study.job.decoding.is_some(), study.protocol);
    let is_tripartite = protocol == Protocol::Tripartite;
    let own = Reading { study, results, is_learned: has_decoder && !is_tripartite, protocol };
    let (analysis, fit) = own.write("", report);
    match (has_decoder, is_tripartite) {
        (true, true) => {
            _ = Reading { is_learned: true, protocol: Protocol::Crossing, ..own }.write(LEARNED, report)
        }
        (true, false) => _ = Reading { is_learned: false, ..own }.write("exact_", report),
        (false, _) => {}
    }
    if report.complete {
        report.notes.extend(fit.message);
        let (points, missing) = (results.len(), results.len() - analysis.points.len());
        if missing > 0 {
            report.notes.push(format!(
                "{missing} of {points} points are left out: they have too few circuits for an estimate."
            ));
        }
        if let (Protocol::Rate, Some(fit)) = (study.protocol, &analysis.fit) {
            maps::write(fit, report);
        }
    }
    let pure = |counts: &[u64]| counts.first().zip(counts.last()).map_or(0, |(all, mixed)| all - mixed);
    let purified: u64 = results.iter().map(|(_, sums)| pure(&sums.exact)).sum();
    let learned: u64 = results.iter().map(|(_, sums)| pure(&sums.learned)).sum();
    if has_decoder && learned < purified {
        report.notes.push(format!(
            "The decoder missed {} of the {purified} circuits that purified, so the learned entropies lie above \
             the exact ones.",
            purified - learned
        ));
    }
}
