//! The best collapse of one set of samples under one model.

use super::{
    Ansatz, Collapse, Method, Sample, Scaling,
    correction::{self, BEND, FACTOR, LN_OMEGA, OFFSET, Parameters, STRETCH, Y_EXPONENT},
    crossing::interpolate,
    curves, distinct,
    least_squares::Problem,
    quantile, span,
};

const NU: [f64; 2] = [0.2, 8.0];

/// Six coefficients. A single cubic is too stiff, and biases ν upward.
const LEAST_SEGMENTS: usize = 3;
const MOST_SEGMENTS: usize = 40;

/// The search for a starting point looks at no more samples than about this.
const SEARCHED: usize = 400;

#[derive(Clone, Debug)]
pub struct Fit {
    /// In order of size, then p.
    pub samples: Vec<Sample>,
    pub method: Method,
    /// Of the master curve.
    pub segments: usize,
    /// χ² with the priors of the corrections, or the paper's normalised error.
    pub misfit: f64,
    pub(super) parameters: Parameters,
    pub(super) ranges: [[f64; 2]; 8],
}

impl Fit {
    /// The best collapse without corrections, wherever it lies. Nothing if the samples are too few to test one.
    pub(super) fn search(samples: Vec<Sample>, ansatz: &Ansatz) -> Option<Self> {
        let mut ranges = [[0.0; 2]; 8];
        ranges[..3].copy_from_slice(&[span(samples.iter().map(|sample| sample.x)), NU, ansatz.y_exponent]);
        let mut fit =
            Self { samples, method: ansatz.method, segments: 1, misfit: 0.0, parameters: [0.0; 8], ranges };
        fit.segments = fit.most_segments()?.min(2 * LEAST_SEGMENTS);
        let curves = curves(&fit.samples);
        let stride = |curve: &[Sample]| fit.samples.len().div_ceil(SEARCHED).min(curve.len().div_ceil(8));
        let thinned = curves.iter().flat_map(|curve| curve.iter().step_by(stride(curve))).copied().collect();
        fit.parameters = Self { samples: thinned, ..fit.clone() }.best_start();
        fit.segments = fit.segments.min(LEAST_SEGMENTS);
        Some(fit.descended()).filter(|fit| fit.misfit.is_finite())
    }

    pub fn scaling(&self) -> Scaling {
        Scaling { p_c: self.parameters[0], nu: self.parameters[1], y_exponent: self.parameters[2] }
    }

    pub(super) fn is_free(&self, parameter: usize) -> bool {
        self.ranges[parameter][0] < self.ranges[parameter][1]
    }

    /// The points less all that is fitted to them. ω is not counted, since its prior stands in for a point.
    pub fn degrees_of_freedom(&self) -> f64 {
        let heights = if self.method == Method::Subtracted { curves(&self.samples).len() - 1 } else { 0 };
        let free = (0..LN_OMEGA).filter(|&parameter| self.is_free(parameter)).count();
        self.samples.len() as f64 - (self.segments + 3 + heights + free) as f64
    }

    pub fn reduced_misfit(&self) -> f64 {
        self.misfit / self.degrees_of_freedom()
    }

    /// The first of p_c, ν and the exponent of y that ended on the edge of its range.
    pub(super) fn on_edge(&self) -> Option<usize> {
        (0..3).find(|&index| {
            let [low, high] = self.ranges[index];
            (self.parameters[index] - low).min(high - self.parameters[index]) < 1e-4 * (high - low)
        })
    }

    /// A curve with two coefficients for each value of p could weave between the sizes, and so fit any ν. Nothing if
    /// no curve can be tested.
    fn most_segments(&self) -> Option<usize> {
        let curves = curves(&self.samples);
        let longest = curves.iter().map(|curve| curve.len()).max()?;
        let spare = (self.degrees_of_freedom() + self.segments as f64 - 1.0) as usize;
        let unwoven = if curves.len() == 2 { longest - 1 } else { (3 * longest / 2).saturating_sub(3) };
        // Through three values of p, a master curve can be drawn for a second, wrong ν.
        let (most, shortest) = if self.method == Method::Paper { (1, 3) } else { (MOST_SEGMENTS, 4) };
        (spare > 0 && curves.len() > 1 && longest >= shortest)
            .then(|| (spare / 2).min(unwoven).clamp(1, most))
    }

    fn residuals(&self, parameters: Parameters) -> Vec<f64> {
        let [p_c, nu, y_exponent, ..] = parameters;
        let samples = correction::remove(&self.samples, &parameters);
        let mut residuals =
            Collapse::new(&samples, Scaling { p_c, nu, y_exponent }, self.method, self.segments).residuals;
        residuals.extend(correction::priors(&parameters));
        residuals
    }

    /// At the nearest minimum.
    pub(super) fn descended(mut self) -> Self {
        let problem = Problem { residuals: &|parameters| self.residuals(parameters), ranges: self.ranges };
        (self.parameters, self.misfit) = problem.minimise(self.parameters);
        self
    }

    /// Those of p_c, ν and the exponent of y.
    pub(super) fn variances(&self) -> [f64; 3] {
        let problem = Problem { residuals: &|parameters| self.residuals(parameters), ranges: self.ranges };
        let [p_c, nu, y_exponent, ..] = problem.variances(self.parameters);
        [p_c, nu, y_exponent]
    }

    /// Descends from the best grid point in each quarter of the values of p.
    fn best_start(&self) -> Parameters {
        let (rates, curves) = (distinct(self.samples.iter().map(|sample| sample.x)), curves(&self.samples));
        let ([low, high], small, large) = (self.ranges[Y_EXPONENT], curves[0], curves[curves.len() - 1]);
        // At p_c, y is a pure power of L, unless its value there is subtracted.
        let power = |p_c| {
            let ratio = interpolate(small, p_c)?.value / interpolate(large, p_c)?.value;
            Some(libm::log(ratio) / libm::log(large[0].size / small[0].size))
                .filter(|power| power.is_finite() && self.method != Method::Subtracted)
        };
        let problem = Problem { residuals: &|parameters| self.residuals(parameters), ranges: self.ranges };
        let best_of = |candidates: &mut dyn Iterator<Item = (Parameters, f64)>| {
            let best = candidates.min_by(|left, right| left.1.abs().total_cmp(&right.1.abs()));
            best.expect("the grid is not empty").0
        };
        let descend_in = |quarter: u32| {
            let mut grid = (0..80).map(|index| {
                let mut parameters = [0.0; 8];
                let p_c = quantile(&rates, (f64::from(8 * quarter + index / 10) + 0.5) / 32.0);
                let nu = NU[0] * libm::pow(NU[1] / NU[0], (f64::from(index % 10) + 0.5) / 10.0);
                parameters[..3].copy_from_slice(&[p_c, nu, power(p_c).unwrap_or(0.0).clamp(low, high)]);
                (parameters, self.residuals(parameters).iter().map(|residual| residual * residual).sum())
            });
            problem.minimise(best_of(&mut grid))
        };
        best_of(&mut (0..4).map(descend_in))
    }

    /// The corrections that this method can tell from its own freedom.
    pub(super) fn terms(&self) -> &'static [usize] {
        if self.method == Method::Subtracted {
            &[FACTOR, STRETCH, BEND]
        } else {
            &[FACTOR, OFFSET, STRETCH, BEND]
        }
    }

    /// This fit, which has no corrections, with those given.
    pub(super) fn with_terms(&self, terms: &[usize]) -> Self {
        let mut fit = self.clone();
        correction::free(&mut fit.ranges, terms);
        fit.descended()
    }

    /// The same with the exponent of y set free: the rival in which y is not scale-free at p_c.
    pub(super) fn with_power(&self, terms: &[usize]) -> Option<Self> {
        let mut fit = self.clone();
        fit.ranges[Y_EXPONENT] = Ansatz::FREE_EXPONENT;
        (!self.is_free(Y_EXPONENT)).then(|| fit.with_terms(terms))
    }

    /// The least χ² with one parameter held at `value`.
    pub(super) fn misfit_at(&self, parameter: usize, value: f64) -> f64 {
        let mut fit = self.clone();
        // In steps, to follow the valley.
        for share in [0.25, 0.5, 0.75, 1.0] {
            let held = self.parameters[parameter] + share * (value - self.parameters[parameter]);
            (fit.parameters[parameter], fit.ranges[parameter]) = (held, [held; 2]);
            fit = fit.descended();
        }
        fit.misfit
    }

    /// Adds segments to the master curve for as long as each lowers χ² by clearly more than chance would.
    pub(super) fn with_enough_segments(mut self, has_errors: bool) -> Self {
        let (most, mut freer, mut failures) = (self.most_segments().unwrap_or(1), self.clone(), 0);
        while freer.segments < most && failures < 2 {
            freer.segments = (freer.segments * 3).div_ceil(2).min(most);
            freer = freer.descended();
            // Data that lie closer than their errors do so by luck, and must not buy the curve more freedom.
            let scatter = freer.reduced_misfit().max(if has_errors { 1.0 } else { 1e-4 });
            let by_chance = (freer.segments - self.segments) as f64 * scatter;
            failures += 1;
            if self.misfit - freer.misfit > 4.0 * by_chance {
                (self, failures) = (freer.clone(), 0);
            }
        }
        self
    }

    /// The same fit to some of its samples. Nothing if they are too few.
    pub(super) fn refit(&self, samples: Vec<Sample>) -> Option<Self> {
        let mut fit = Self { samples, ..self.clone() };
        fit.segments = fit.most_segments()?.min(self.segments);
        Some(fit.descended())
    }

    /// Nothing if the other sizes give no fit.
    pub(super) fn without_smallest(&self) -> Option<Self> {
        let rest = self.samples.iter().filter(|sample| sample.size > self.samples[0].size);
        self.refit(rest.copied().collect()).filter(|fit| fit.on_edge().is_none())
    }
}
