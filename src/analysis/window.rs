//! Which samples are fitted. Scaling holds only near p_c and for large sizes, so the widest window that fits is
//! sought.

use super::{
    Ansatz, Fit, Sample, ascending,
    correction::BEND,
    crossing::{clearest, crossings},
    curves, quantile, span,
    weights::by_scatter,
};

/// What the user asks to be fitted. If nothing is limited, the quality of the fit chooses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub p: [f64; 2],
    /// In (p − p_c)·L^(1/ν).
    pub scaled: [f64; 2],
}

impl Window {
    pub const AUTOMATIC: Self = Self { p: UNLIMITED, scaled: UNLIMITED };
}

const UNLIMITED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// Each narrowing keeps at most this share of the samples.
const KEPT: f64 = 0.85;

/// A narrower window would fit anything.
const LEAST_FREEDOM: f64 = 5.0;

/// χ² may lie this many standard deviations above its mean, as it does by chance one time in 40. If it does in
/// every window, the best is still taken below the second limit, which is one time in 1,000.
const GOOD: f64 = 1.96;
const TOLERABLE: f64 = 3.1;

/// One window, with how well the best of the models fits it.
#[derive(Clone)]
pub(super) struct Trial {
    /// Without corrections.
    pub fit: Fit,
    /// χ² per degree of freedom.
    pub reduced_misfit: f64,
    /// By how many standard deviations χ² is too large.
    excess: f64,
}

impl Trial {
    fn new(mut fit: Fit, has_errors: bool) -> Self {
        // Neither may the corrections make up for a stiff master curve, nor the curve for them.
        let corrected = fit.with_terms(fit.terms()).with_enough_segments(has_errors);
        fit.segments = corrected.segments;
        fit = fit.descended().with_enough_segments(has_errors);
        let rivals = [Some(fit.with_terms(fit.terms())), Some(corrected), fit.with_power(&[BEND])];
        let models = rivals.iter().flatten().filter(|rival| rival.degrees_of_freedom() >= 2.0).chain([&fit]);
        // Errors taken from the scatter are themselves uncertain.
        let slack = if has_errors { 1.0 } else { 2.5 };
        let (mut reduced_misfit, mut least) = (f64::INFINITY, f64::INFINITY);
        for model in models {
            reduced_misfit = reduced_misfit.min(model.reduced_misfit());
            least = least.min(excess(model.reduced_misfit() / slack, model.degrees_of_freedom()));
        }
        Self { fit, reduced_misfit, excess: least }
    }

    pub fn fits(&self) -> bool {
        self.excess <= TOLERABLE
    }
}

/// χ² as a Gaussian score (Wilson and Hilferty). Large tables are held no closer than those of 100 points, since
/// stated errors are seldom right to a tenth.
fn excess(reduced_misfit: f64, freedom: f64) -> f64 {
    let variance = 2.0 / (9.0 * freedom.min(100.0));
    (libm::cbrt(reduced_misfit) - 1.0 + variance) / variance.sqrt()
}

/// The best collapse without corrections inside the user's window. Nothing if that holds too few samples.
pub(super) fn fit_within(samples: &[Sample], ansatz: &Ansatz) -> Option<Fit> {
    let mut fit = Fit::search(samples.to_vec(), ansatz)?;
    let [low, high] = ansatz.window.scaled;
    // A scaled window moves with the parameters, so fit and select in turn until the selection settles.
    for _ in 0..8 {
        let pairs = samples.iter().zip(ansatz.method.rescale(samples, fit.scaling()));
        let inside: Vec<Sample> =
            pairs.filter(|(_, point)| (low..=high).contains(&point.x)).map(|(sample, _)| *sample).collect();
        if inside == fit.samples {
            break;
        }
        fit = fit.refit(inside)?;
    }
    Some(fit)
}

/// Until a model fits well, drops the values of p farthest from p_c or else the smallest sizes, whichever helps
/// more. If no window fits, the widest is returned.
pub(super) fn choose(fit: Fit, ansatz: &Ansatz, has_errors: bool) -> Trial {
    let attempt = |samples: Vec<Sample>| {
        let samples = if has_errors { samples } else { by_scatter(samples) };
        let fit = Fit::search(samples, ansatz).filter(|fit| fit.degrees_of_freedom() >= LEAST_FREEDOM)?;
        Some(Trial::new(fit, has_errors))
    };
    let mut current = Trial::new(fit, has_errors);
    let mut best = current.clone();
    while current.excess > GOOD && ansatz.window == Window::AUTOMATIC {
        // A fit to too wide a window is a poor guide to p_c.
        let Fit { samples, .. } = &current.fit;
        let crossing = clearest(&crossings(samples)).filter(|_| ansatz.must_cross());
        let centre = crossing.unwrap_or(current.fit.scaling().p_c);
        let narrower = [nearest(samples, centre, KEPT), largest(samples)].into_iter().filter_map(attempt);
        let Some(next) = narrower.min_by(|left, right| left.excess.total_cmp(&right.excess)) else { break };
        if next.fits() && next.excess < best.excess {
            best = next.clone();
        }
        current = next;
    }
    best
}

/// The same fit on about half its samples, those nearest to `centre`, or on as few more as can be fitted.
pub(super) fn halved(fit: &Fit, centre: f64) -> Option<Fit> {
    let attempt = |kept| {
        fit.refit(nearest(&fit.samples, centre, kept)).filter(|fit| fit.degrees_of_freedom() >= LEAST_FREEDOM)
    };
    [0.55, 0.7, KEPT].into_iter().find_map(attempt)
}

/// Without the samples farthest from `centre`.
fn nearest(samples: &[Sample], centre: f64, kept: f64) -> Vec<Sample> {
    let distances = ascending(samples.iter().map(|sample| (sample.x - centre).abs()).collect());
    let reach = quantile(&distances, kept);
    samples.iter().filter(|sample| (sample.x - centre).abs() < reach).copied().collect()
}

/// Without the smallest sizes. None if fewer than three would remain, since two cannot show a drift.
fn largest(samples: &[Sample]) -> Vec<Sample> {
    let sizes = curves(samples);
    let rest = &sizes[((1.0 - KEPT) * sizes.len() as f64).max(1.0) as usize..];
    if rest.len() < 3 { Vec::new() } else { rest.concat() }
}

impl Fit {
    /// The least and the greatest p that were fitted.
    pub fn window(&self) -> [f64; 2] {
        span(self.samples.iter().map(|sample| sample.x))
    }
}
