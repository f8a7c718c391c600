//! Errors that cover finite-size bias, by averaging over models.
//!
//! First the fits with every combination of corrections to scaling are averaged with Akaike's weights,
//! exp(−χ²/2 − parameters). Then that average is mixed with the plain fit. At both steps the variance is the mean
//! of the variances plus the variance between the values.

use super::{
    Fit, Sample, Scaling, ascending,
    correction::{self, BEND, LN_OMEGA, Y_EXPONENT},
    curves, quantile, span,
};
use std::array::from_fn;

/// The odds of a correction before χ² is looked at. A few sizes tell one from a shift of p_c only poorly, so always
/// to allow for it would treble the errors of data that have none. The odds therefore fall with the factor by which
/// it raises a variance. They rise with the noise, as a share of the range of y, in which one could hide.
///
/// The numbers are set on synthetic tables: as high as keeps the errors of clean ones under twice their
/// statistical errors.
fn prior_odds(variance_ratio: f64, noise: f64) -> f64 {
    (20.0 * noise.sqrt()).min(3.0) / (variance_ratio + 8.0)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter {
    pub value: f64,
    /// One standard error, of statistics and finite-size bias together. It is 0 for a value that was given.
    pub error: f64,
    /// The part of it that noise causes.
    pub statistical: f64,
}

#[derive(Clone, Debug)]
pub struct Solution {
    /// p_c, ν and the exponent of y.
    pub parameters: [Parameter; 3],
    /// The share of p_c that comes from fits with a correction.
    pub correction_weight: f64,
    /// The fitted samples, which collapse at these parameters once the correction is taken out, as it is here.
    pub corrected: Vec<Sample>,
}

impl Solution {
    pub fn scaling(&self) -> Scaling {
        let [p_c, nu, y_exponent] = self.parameters.map(|parameter| parameter.value);
        Scaling { p_c, nu, y_exponent }
    }
}

/// The mixture of estimates whose weights sum to 1.
fn mix(parts: &[(f64, Parameter)]) -> Parameter {
    let mean = |of: &dyn Fn(&Parameter) -> f64| -> f64 {
        parts.iter().filter(|(weight, _)| *weight > 0.0).map(|(weight, part)| weight * of(part)).sum()
    };
    let value = mean(&|part| part.value);
    let variance = mean(&|part| part.error.powi(2) + (part.value - value).powi(2));
    Parameter { value, error: variance.sqrt(), statistical: mean(&|part| part.statistical) }
}

impl Fit {
    /// By this model alone. More data would hardly fix ω, so what it adds to an error is not statistical.
    pub(super) fn estimates(&self) -> [Parameter; 3] {
        let mut held = self.clone();
        held.ranges[LN_OMEGA] = [self.parameters[LN_OMEGA]; 2];
        let (all, noise) = (self.variances(), held.variances());
        from_fn(|i| Parameter {
            value: self.parameters[i],
            error: all[i].sqrt(),
            statistical: noise[i].sqrt(),
        })
    }
}

pub(super) struct Average {
    pub plain: Fit,
    /// With weights that sum to 1.
    corrected: Vec<(f64, Fit)>,
    /// How much likelier the data are with a correction than without.
    evidence: f64,
}

impl Average {
    /// `plain` has no corrections, and errors that match its scatter.
    pub fn new(plain: Fit) -> Self {
        let (plain, terms) = (plain.clone().descended(), plain.terms());
        let subset = |bits: usize| -> Vec<usize> {
            (0..terms.len()).filter(|index| bits >> index & 1 == 1).map(|index| terms[index]).collect()
        };
        let powers = [&[][..], &[BEND]].into_iter().filter_map(|terms| plain.with_power(terms));
        let fits: Vec<Fit> =
            (1..1 << terms.len()).map(|bits| plain.with_terms(&subset(bits))).chain(powers).collect();
        let least = fits.iter().fold(plain.misfit, |least, fit| fit.misfit.min(least));
        let prior = |fit: &Fit| libm::exp(fit.degrees_of_freedom() - plain.degrees_of_freedom());
        let weight = |fit: &Fit| prior(fit) * libm::exp((least - fit.misfit) / 2.0);
        let total: f64 = fits.iter().map(weight).sum();
        let evidence = total / fits.iter().map(prior).sum::<f64>() / weight(&plain);
        let corrected = fits.into_iter().map(|fit| (weight(&fit) / total, fit));
        Self { corrected: corrected.filter(|(weight, _)| *weight > 1e-6).collect(), evidence, plain }
    }

    pub fn needs_correction(&self) -> bool {
        self.evidence > 10.0
    }

    /// The likeliest fit with a correction if the data need one, and otherwise the plain one.
    pub fn best(&self) -> &Fit {
        let best = self.corrected.iter().max_by(|left, right| left.0.total_cmp(&right.0));
        best.filter(|_| self.needs_correction()).map_or(&self.plain, |(_, fit)| fit)
    }

    /// Whether the data clearly ask for another exponent of y than the one given, and no correction will do.
    pub fn needs_power(&self) -> bool {
        let is_power = |fit: &Fit| fit.is_free(Y_EXPONENT) && !self.plain.is_free(Y_EXPONENT);
        let powers = self.corrected.iter().filter(|(_, fit)| is_power(fit));
        self.evidence > 1e3 && is_power(self.best()) && powers.map(|(weight, _)| weight).sum::<f64>() > 0.8
    }

    /// By the fits with corrections alone.
    pub fn estimates(&self) -> [Parameter; 3] {
        let each = Vec::from_iter(self.corrected.iter().map(|(weight, fit)| (*weight, fit.estimates())));
        from_fn(|index| mix(&Vec::from_iter(each.iter().map(|(weight, all)| (*weight, all[index])))))
    }

    /// The corrections are only the leading ones. What they leave out shows as a change in a narrower window, whose
    /// [`Self::estimates`] therefore count as much as these. If a correction `is_expected`, the plain fit has no say.
    pub fn solution(&self, narrower: Option<[Parameter; 3]>, is_expected: bool) -> Solution {
        let (mut parameters, mut weights, estimates) = (self.plain.estimates(), [0.0; 3], self.estimates());
        let points = self.plain.method.rescale(&self.plain.samples, self.plain.scaling());
        let [low, high] = span(curves(&points).last().into_iter().copied().flatten().map(|point| point.y));
        let noise =
            quantile(&ascending(points.iter().map(|point| point.error).collect()), 0.5) / (high - low);
        for index in (0..3).filter(|&index| self.plain.is_free(index)) {
            let plain = parameters[index];
            let corrected = mix(&[estimates, narrower.unwrap_or(estimates)].map(|all| (0.5, all[index])));
            let odds = self.evidence * prior_odds((corrected.error / plain.error).powi(2), noise);
            let weight = if is_expected { 1.0 } else { 1.0 / (1.0 + 1.0 / odds) };
            (parameters[index], weights[index]) =
                (mix(&[(1.0 - weight, plain), (weight, corrected)]), weight);
        }
        let mut held = self.plain.clone();
        for (index, Parameter { value, .. }) in parameters.into_iter().enumerate() {
            (held.parameters[index], held.ranges[index]) = (value, [value; 2]);
        }
        let held = held.with_terms(held.terms());
        let corrected = correction::remove(&held.samples, &held.parameters);
        Solution { parameters, correction_weight: weights[0], corrected }
    }
}
