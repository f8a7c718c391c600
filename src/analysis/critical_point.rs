//! A whole scaling analysis, and whether it is a result.

use super::{Ansatz, Crossing, Fit, Method, Sample, Scaling, Verdict, crossings};
use crate::report::Estimate;

/// Beyond this χ² per degree of freedom, with room for chance, the scaling form does not describe the data.
const POOR_FIT: f64 = 2.0;

pub struct Analysis {
    /// In order of size, then p.
    pub samples: Vec<Sample>,
    pub crossings: Vec<Crossing>,
    /// The best collapse found, which is a result only under a sound verdict.
    pub fit: Option<Fit>,
    pub verdict: Verdict,
    pub ansatz: Ansatz,
    pub has_errors: bool,
}

impl Analysis {
    /// Samples are finite, in any order. An error of 0 is unknown: it becomes the least of the others, and if
    /// there are none, the scatter about the master curve stands in.
    pub fn new(mut samples: Vec<Sample>, ansatz: Ansatz) -> Self {
        samples.sort_unstable_by(|left, right| {
            left.size.total_cmp(&right.size).then(left.x.total_cmp(&right.x))
        });
        let least_error =
            samples.iter().map(|sample| sample.error).filter(|&error| error > 0.0).reduce(f64::min);
        let stand_in =
            least_error.unwrap_or_else(|| 1e-6 * samples.iter().fold(1e-100, |most, s| s.y.abs().max(most)));
        samples.iter_mut().for_each(|sample| sample.error = sample.error.max(stand_in));
        let fit = ansatz.fit(&samples).filter(|fit| fit.collapse().misfit().is_finite());
        // The paper looks for its crossing at z = 1.
        let y_exponent = match (ansatz.method, &fit) {
            (Method::Paper, _) => 1.0,
            (_, Some(fit)) => fit.parameters[2],
            (_, None) => 0.0,
        };
        let scaling = Scaling { p_c: 0.0, nu: f64::INFINITY, y_exponent };
        let crossings = crossings(&ansatz.method.rescale(&samples, scaling));
        // With a power of L in front, a peak's curves may touch and not cross.
        let must_cross = ansatz.method == Method::Paper || ansatz.y_exponent == [0.0; 2];
        // The paper accepts an approximate crossing.
        let crosses = |crossing: &Crossing| {
            crossing.at.is_some() || ansatz.method == Method::Paper && crossing.changes_order
        };
        let verdict = match &fit {
            None => Verdict::TooFewPoints,
            Some(_) if must_cross && !crossings.iter().any(crosses) => Verdict::NoCrossing,
            Some(fit) => fit.on_edge().map_or(Verdict::Sound, Verdict::OnEdge),
        };
        Self { samples, crossings, fit, verdict, ansatz, has_errors: least_error.is_some() }
    }

    fn result(&self) -> Option<&Fit> {
        self.fit.as_ref().filter(|_| self.verdict == Verdict::Sound)
    }

    /// χ² per degree of freedom.
    pub fn reduced_chi_squared(&self) -> Option<f64> {
        let fit = self.fit.as_ref().filter(|_| self.ansatz.method == Method::Weighted)?;
        Some(fit.collapse().misfit() / fit.degrees_of_freedom() as f64)
    }

    /// p_c, ν and the exponent of y.
    pub fn estimates(&self) -> Option<[Estimate; 3]> {
        self.result().map(|fit| self.with_errors(fit))
    }

    pub fn without_smallest(&self) -> Option<[Estimate; 3]> {
        self.result().and_then(Fit::without_smallest).map(|fit| self.with_errors(&fit))
    }

    /// Scatter beyond the samples' stated errors widens those of the parameters.
    fn with_errors(&self, fit: &Fit) -> [Estimate; 3] {
        let scatter = self.reduced_chi_squared().map_or(1.0, f64::sqrt);
        fit.bootstrap(if self.has_errors { scatter.max(1.0) } else { scatter })
    }

    /// The value of the `status` column, and a sentence unless all is well.
    pub fn status(&self) -> (&'static str, Option<String>) {
        let Some(fit) = &self.fit else {
            let advice = "There is no fit: it needs at least two sizes, three values of p and eight points, \
                          inside the window if there is one.";
            return ("too-few-points", Some(advice.into()));
        };
        match self.verdict {
            Verdict::OnEdge(index) => {
                let last = if self.ansatz.method == Method::Paper { "z" } else { "the exponent of y" };
                let (name, [low, high]) = (["p_c", "ν", last][index], fit.ranges[index]);
                let message = format!(
                    "The fit is no result: {name} ended on the edge of its range, {low} to {high}. The data do \
                     not settle it."
                );
                ("on-edge", Some(message))
            }
            Verdict::NoCrossing => {
                let message = "There is no fit: the curves do not cross by more than their errors. Try a wider \
                               range of p, or more data.";
                ("no-crossing", Some(message.into()))
            }
            _ if self.ansatz.method == Method::Paper
                && self.crossings.iter().all(|pair| pair.at.is_none()) =>
            {
                ("ok", Some("The curves change order only within their errors, so the fit is weak.".into()))
            }
            _ => {
                let limit = POOR_FIT + 3.0 * (2.0 / fit.degrees_of_freedom() as f64).sqrt();
                let poor = self.reduced_chi_squared().filter(|&chi| self.has_errors && chi > limit);
                let warn = |chi| {
                    format!(
                        "The collapse is poor: χ² per degree of freedom is {chi:.1}, and the errors are widened to \
                         match. Leave out the smallest sizes, or the values of p far from p_c."
                    )
                };
                ("ok", poor.map(warn))
            }
        }
    }
}

#[cfg(test)]
mod tests;
