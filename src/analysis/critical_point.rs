//! A whole scaling analysis, and the rules by which it is a result.

use super::{
    Collapse, Crossing, Fit, FitStatus, Method, Parameter, Point, Sample, Scaling, Solution, Window,
    average::Average,
    crossing::{clearest, crossings},
    curves, distinct, paper,
    weights::weigh,
    window,
};

/// The mean of fewer samples has no error that can be trusted.
const LEAST_SAMPLES: f64 = 5.0;

/// Where curves need not cross, χ² must rise by this much if all sizes have one curve against p: five standard
/// deviations. And by this much if p_c is put at either end of the window: three.
const EVIDENCE_OF_SCALING: f64 = 25.0;
const EVIDENCE_OF_PLACE: f64 = 9.0;

/// A window is too wide if halving it moves a parameter by more than this many of the new errors.
const STABLE: f64 = 2.5;

/// What to fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ansatz {
    pub method: Method,
    /// A range of one value fixes it.
    pub y_exponent: [f64; 2],
    pub window: Window,
    /// Whether a correction to scaling is allowed for in full, even if the data show no sign of one.
    pub expects_correction: bool,
}

impl Default for Ansatz {
    /// For a quantity whose curves cross as they stand.
    fn default() -> Self {
        Self {
            method: Method::Weighted,
            y_exponent: [0.0, 0.0],
            window: Window::AUTOMATIC,
            expects_correction: false,
        }
    }
}

impl Ansatz {
    /// The exponent of y is fitted too.
    pub const FREE_EXPONENT: [f64; 2] = [-6.0, 6.0];

    /// With a power of L in front, a peak's curves may touch and not cross. Subtracted curves meet by design.
    pub fn must_cross(&self) -> bool {
        self.method == Method::Weighted && self.y_exponent == [0.0; 2]
    }
}

#[derive(Clone, Debug)]
pub struct Analysis {
    /// In order of size, then p.
    pub points: Vec<Point>,
    /// Of y·L^a.
    pub crossings: Vec<Crossing>,
    pub status: FitStatus,
    /// The best collapse found, whether or not it is a result.
    pub fit: Option<Fit>,
    /// Only under [`FitStatus::Ok`] and [`FitStatus::PaperMethod`].
    pub solution: Option<Solution>,
    pub without_smallest: Option<Solution>,
}

impl Analysis {
    /// Points are in any order, with one for each size and x.
    pub fn new(points: Vec<Point>, ansatz: &Ansatz) -> Self {
        let mut analysis = Self::unfitted(points, FitStatus::TooFewPoints);
        let [low, high] = ansatz.window.p;
        let mut samples = weigh(&analysis.points);
        samples.retain(|sample| (low..=high).contains(&sample.x));
        if has_few_samples(&analysis.points) {
            analysis.status = FitStatus::TooLittleData;
        } else if let Some(fit) = window::fit_within(&samples, ansatz) {
            analysis.status = match ansatz.method {
                Method::Paper => analysis.fit_as_the_paper(fit),
                _ => analysis.fit(&samples, fit, ansatz),
            };
        }
        if ansatz.method == Method::Subtracted {
            analysis.crossings.clear();
        }
        analysis
    }

    /// For points that are known to give no critical point, for the reason `status`.
    pub fn unfitted(mut points: Vec<Point>, status: FitStatus) -> Self {
        points.sort_unstable_by(Point::order);
        let crossings = crossings(&weigh(&points));
        Self { points, crossings, status, fit: None, solution: None, without_smallest: None }
    }

    /// Whether χ² means anything.
    pub fn has_errors(&self) -> bool {
        self.points.iter().any(|point| point.stated_error().is_some())
    }

    /// The samples that were fitted, less the correction to scaling if there is a result.
    pub fn corrected(&self) -> &[Sample] {
        let fitted = self.fit.as_ref().map_or(&[][..], |fit| &fit.samples);
        self.solution.as_ref().map_or(fitted, |solution| &solution.corrected)
    }

    /// Of those samples, at the result, or else at the best fit.
    pub fn collapse(&self) -> Option<Collapse> {
        let fit = self.fit.as_ref()?;
        let scaling = self.solution.as_ref().map_or(fit.scaling(), Solution::scaling);
        Some(Collapse::new(self.corrected(), scaling, fit.method, fit.segments))
    }

    /// The paper looks for its crossing at z = 1, and accepts one that lies within the errors.
    fn fit_as_the_paper(&mut self, fit: Fit) -> FitStatus {
        self.crossings = crossings(&times_power(&fit.samples, 1.0));
        let fit = self.fit.insert(fit);
        if !self.crossings.iter().any(|pair| pair.changes_order) {
            return FitStatus::NoCrossing;
        }
        if let Some(parameter) = fit.on_edge() {
            return FitStatus::OnEdge(parameter);
        }
        self.solution = Some(paper::bootstrap(fit));
        self.without_smallest = fit.without_smallest().as_ref().map(paper::bootstrap);
        FitStatus::PaperMethod
    }

    fn fit(&mut self, samples: &[Sample], fit: Fit, ansatz: &Ansatz) -> FitStatus {
        let trial = window::choose(fit, ansatz, self.has_errors());
        let mut fit = self.fit.insert(trial.fit.clone()).clone();
        self.crossings = crossings(&times_power(samples, fit.scaling().y_exponent));
        if !trial.fits() {
            let is_unseen = ansatz.must_cross() && clearest(&self.crossings).is_none();
            return if is_unseen { FitStatus::NoCrossing } else { FitStatus::PoorFit };
        }

        // Scatter beyond the stated errors widens them. Where none were stated, it is the best measure of them.
        let noise = trial.reduced_misfit.max(if self.has_errors() { 1.0 } else { 1e-4 }).sqrt();
        fit.samples.iter_mut().for_each(|sample| sample.error *= noise);
        let (average, narrower) = stable_average(fit, ansatz);
        let (best, fit) = (average.best(), &average.plain);
        // Two sizes cannot show that they need no correction.
        let is_expected = ansatz.expects_correction || curves(&fit.samples).len() == 2;
        let solution = average.solution(narrower, is_expected);
        self.fit = Some(Fit { misfit: best.misfit * noise * noise, ..best.clone() });
        let Scaling { p_c, y_exponent, .. } = solution.scaling();
        self.crossings = crossings(&times_power(samples, y_exponent));

        let [low, high] = fit.window();
        let is_settled = |[p_c, nu, _]: [Parameter; 3]| {
            2.0 * p_c.error < (p_c.value - low).min(high - p_c.value) && 2.0 * nu.error < nu.value
        };
        let has_transition = if ansatz.must_cross() {
            let near = 2.0 * solution.parameters[0].error + (high - low) / 4.0;
            // Far outside the window the curves may cross again, and hide this crossing.
            let inside = crossings(&fit.samples).into_iter().filter_map(|pair| pair.seen(1.0));
            let anywhere = self.crossings.iter().filter_map(|pair| pair.seen(noise));
            anywhere.chain(inside).any(|at| (at - p_c).abs() <= near)
        } else {
            fit.misfit_at(1, 1e9) - best.misfit >= EVIDENCE_OF_SCALING && holds_p_c(best)
        };
        if average.needs_power() && is_settled(best.estimates()) && holds_p_c(best) {
            FitStatus::NotScaleFree
        } else if !has_transition {
            FitStatus::NoCrossing
        } else if let Some(parameter) = best.on_edge() {
            FitStatus::OnEdge(parameter)
        } else if !is_settled(solution.parameters) {
            FitStatus::TooLittleData
        } else {
            self.without_smallest =
                fit.without_smallest().map(|rest| Average::new(rest).solution(None, is_expected));
            self.solution = Some(solution);
            FitStatus::Ok
        }
    }
}

/// Whether most points are means of very few samples. A table that does not say shows it by how few values y takes.
fn has_few_samples(points: &[Point]) -> bool {
    let few = points.iter().filter(|point| point.samples.is_some_and(|samples| samples < LEAST_SAMPLES));
    let outcomes = distinct(points.iter().map(|point| point.y)).len();
    2 * few.count() > points.len() || (2..=3).contains(&outcomes) && points.len() >= 8
}

/// Whether the data put p_c inside the window, with two values of p to either side, and not beyond it.
fn holds_p_c(fit: &Fit) -> bool {
    let rates = distinct(fit.samples.iter().map(|sample| sample.x));
    let below = rates.partition_point(|&rate| rate < fit.scaling().p_c);
    below.min(rates.len() - below) >= 2
        && fit.window().iter().all(|&end| fit.misfit_at(0, end) - fit.misfit >= EVIDENCE_OF_PLACE)
}

/// A model with corrections can fit a wide window well and still be wrong, so unless the user chose the window it
/// is halved until that changes nothing. Also gives the estimates from the last half.
fn stable_average(fit: Fit, ansatz: &Ansatz) -> (Average, Option<[Parameter; 3]>) {
    let mut average = Average::new(fit);
    let mut estimates = average.estimates();
    while average.needs_correction()
        && let Some(half) = window::halved(&average.plain, estimates[0].value).map(Average::new)
    {
        let narrower = half.estimates();
        let moves = |i: usize| {
            half.plain.is_free(i)
                && (narrower[i].value - estimates[i].value).abs() > STABLE * narrower[i].error
        };
        if ansatz.window != Window::AUTOMATIC || !(0..3).any(moves) {
            return (average, Some(narrower));
        }
        (average, estimates) = (half, narrower);
    }
    (average, None)
}

/// y·L^a against p.
fn times_power(samples: &[Sample], y_exponent: f64) -> Vec<Sample> {
    Method::Weighted.rescale(samples, Scaling { p_c: 0.0, nu: f64::INFINITY, y_exponent })
}
