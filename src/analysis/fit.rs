//! The best collapse, with its bootstrap errors and its drift.

use super::{
    Collapse, Method, Sample, Scaling,
    crossing::{curves, interpolate},
    distinct,
    least_squares::minimise,
    quantile,
};
use crate::{
    circuit::{Generator, Seed},
    report::Estimate,
};
use rand::RngExt;

/// Six coefficients. A single cubic is too stiff, and biases ν upward.
const LEAST_SEGMENTS: usize = 3;
const MOST_SEGMENTS: usize = 40;

/// What to fit. A range of one value fixes its parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ansatz {
    pub method: Method,
    pub nu: [f64; 2],
    pub y_exponent: [f64; 2],
    /// Only points whose scaled p lies in it are fitted.
    pub window: [f64; 2],
}

impl Default for Ansatz {
    /// For a quantity whose curves cross as they stand.
    fn default() -> Self {
        let window = [f64::NEG_INFINITY, f64::INFINITY];
        Self { method: Method::Weighted, nu: [0.2, 8.0], y_exponent: [0.0, 0.0], window }
    }
}

/// Whether a fit is a result, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Sound,
    TooFewPoints,
    NoCrossing,
    /// The index of the parameter: p_c, ν, or the exponent of y.
    OnEdge(usize),
}

#[derive(Clone, Debug)]
pub struct Fit {
    /// p_c, ν and the exponent of y.
    pub parameters: [f64; 3],
    pub ranges: [[f64; 2]; 3],
    pub segments: usize,
    /// The samples inside the window.
    pub used: Vec<Sample>,
    method: Method,
}

impl Ansatz {
    /// The exponent of y is fitted too.
    pub const FREE_EXPONENT: [f64; 2] = [-6.0, 6.0];

    pub(super) fn within_window(&self, samples: &[Sample], scaling: Scaling) -> Vec<Sample> {
        let pairs = samples.iter().zip(self.method.rescale(samples, scaling));
        let inside = pairs.filter(|(_, point)| (self.window[0]..=self.window[1]).contains(&point.x));
        inside.map(|(sample, _)| *sample).collect()
    }

    /// Samples are in order of size, then p. Nothing if they, or those in the window, are too few.
    pub(super) fn fit(&self, samples: &[Sample]) -> Option<Fit> {
        let rates = distinct(samples.iter().map(|sample| sample.x));
        let ranges = [[*rates.first()?, *rates.last()?], self.nu, self.y_exponent];
        let mut fit =
            Fit { parameters: [0.0; 3], ranges, segments: 1, used: samples.to_vec(), method: self.method };
        fit.segments = fit.most_segments()?.min(2 * LEAST_SEGMENTS);
        fit.search(&rates);
        // The window moves with the parameters, so fit and select in turn until the selection settles.
        for _ in 0..8 {
            fit.choose_segments()?;
            let inside = self.within_window(samples, fit.scaling());
            if inside == fit.used {
                return Some(fit);
            }
            fit.used = inside;
        }
        fit.choose_segments()?;
        Some(fit)
    }
}

impl Fit {
    pub fn scaling(&self) -> Scaling {
        self.parameters.into()
    }

    pub fn collapse(&self) -> Collapse {
        self.collapse_at(self.parameters)
    }

    fn collapse_at(&self, parameters: [f64; 3]) -> Collapse {
        Collapse::new(&self.used, parameters.into(), self.method, self.segments)
    }

    pub fn is_free(&self, parameter: usize) -> bool {
        self.ranges[parameter][0] < self.ranges[parameter][1]
    }

    fn free_parameters(&self) -> usize {
        (0..3).filter(|&parameter| self.is_free(parameter)).count()
    }

    pub fn degrees_of_freedom(&self) -> usize {
        self.used.len() - self.segments - 3 - self.free_parameters()
    }

    /// The first parameter that ended on the edge of its range.
    pub fn on_edge(&self) -> Option<usize> {
        (0..3).find(|&index| {
            let [low, high] = self.ranges[index];
            (self.parameters[index] - low).min(high - self.parameters[index]) < 1e-4 * (high - low)
        })
    }

    /// A curve much freer than one size's points could weave between the sizes. Nothing if no curve can be tested.
    fn most_segments(&self) -> Option<usize> {
        let curves = curves(&self.used);
        let spare = self.used.len().checked_sub(self.free_parameters() + 4).filter(|&spare| spare > 0)?;
        let longest = curves.iter().map(|curve| curve.len()).max()?;
        let most = if self.method == Method::Paper { 1 } else { MOST_SEGMENTS };
        (curves.len() > 1 && longest > 2).then(|| (spare / 2).min(longest - 1).clamp(1, most))
    }

    fn descend(&self, start: [f64; 3]) -> [f64; 3] {
        minimise(&|parameters| self.collapse_at(parameters).residuals, start, self.ranges)
    }

    /// Descends from the best grid point in each quarter of the values of p.
    fn search(&mut self, rates: &[f64]) {
        let [_, [least_nu, most_nu], [low, high]] = self.ranges;
        let curves = curves(&self.used);
        let (small, large) = (curves[0], curves[curves.len() - 1]);
        // At p_c, y is a pure power of L.
        let power = |p_c| {
            let ratio = interpolate(small, p_c)?.value / interpolate(large, p_c)?.value;
            Some(libm::log(ratio) / libm::log(large[0].size / small[0].size))
                .filter(|power| power.is_finite())
        };
        let best_of = |candidates: &mut dyn Iterator<Item = [f64; 3]>| {
            let scored =
                candidates.map(|parameters| (self.collapse_at(parameters).misfit().abs(), parameters));
            scored.min_by(|left, right| left.0.total_cmp(&right.0)).expect("the grid is not empty").1
        };
        let descend_in = |quarter: u32| {
            let mut grid = (0..80).map(|index| {
                let p_c = quantile(rates, (f64::from(8 * quarter + index / 10) + 0.5) / 32.0);
                let nu = least_nu * libm::pow(most_nu / least_nu, (f64::from(index % 10) + 0.5) / 10.0);
                [p_c, nu, power(p_c).unwrap_or(0.0).clamp(low, high)]
            });
            self.descend(best_of(&mut grid))
        };
        self.parameters = best_of(&mut (0..4).map(descend_in));
    }

    /// Adds segments to the master curve for as long as each lowers χ² by clearly more than chance would.
    fn choose_segments(&mut self) -> Option<()> {
        let most = self.most_segments()?;
        self.segments = most.min(LEAST_SEGMENTS);
        self.parameters = self.descend(self.parameters);
        let mut freer = self.clone();
        while freer.segments < most {
            freer.segments = (freer.segments * 3).div_ceil(2).min(most);
            freer.parameters = freer.descend(freer.parameters);
            let misfit = freer.collapse().misfit();
            // Data that lie closer than their errors do so by luck, and must not buy the curve more freedom.
            let scatter = (misfit / freer.degrees_of_freedom() as f64).max(1.0);
            let by_chance = (freer.segments - self.segments) as f64 * scatter;
            if self.collapse().misfit() - misfit > 4.0 * by_chance {
                self.clone_from(&freer);
            }
        }
        Some(())
    }

    /// A parametric bootstrap: refits data redrawn within `noise` times their errors.
    pub(super) fn bootstrap(&self, noise: f64) -> [Estimate; 3] {
        let resamples = (400_000 / self.used.len()).clamp(50, 200);
        let mut rng = Seed(0).named("bootstrap").generator();
        let (mut redrawn, mut squares) = (self.clone(), [0.0; 3]);
        for _ in 0..resamples {
            for (sample, original) in redrawn.used.iter_mut().zip(&self.used) {
                sample.y = original.y + noise * original.error * gaussian(&mut rng);
            }
            let found = redrawn.descend(self.parameters);
            (0..3).for_each(|index| squares[index] += (found[index] - self.parameters[index]).powi(2));
        }
        [0, 1, 2]
            .map(|i| Estimate { value: self.parameters[i], error: (squares[i] / resamples as f64).sqrt() })
    }

    /// The same fit without the smallest size. Nothing if the rest give none.
    pub(super) fn without_smallest(&self) -> Option<Self> {
        let mut rest = self.clone();
        rest.used.retain(|sample| sample.size > self.used[0].size);
        rest.segments = rest.most_segments()?.min(self.segments);
        rest.parameters = rest.descend(self.parameters);
        rest.on_edge().is_none().then_some(rest)
    }
}

/// Box–Muller with `libm`, so that every platform draws the same bits.
pub(super) fn gaussian(rng: &mut Generator) -> f64 {
    let (radius, turn): (f64, f64) = (rng.random(), rng.random());
    (-2.0 * libm::log(1.0 - radius)).sqrt() * libm::cos(std::f64::consts::TAU * turn)
}
