//! Where the curves of two sizes change order. No model of scaling enters here.

use super::{Sample, curves};
use crate::{bisection::bisect, report::Estimate};

/// Curves count as apart when they differ by this many standard errors.
const APART: f64 = 2.0;

/// A fit needs them this far apart on both sides. It may pick among several pairs and places, so at 2 noise
/// alone would pass a few times in a hundred.
const SEEN: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    pub sizes: [f64; 2],
    /// Nothing unless the curves are clearly apart on both sides, in opposite orders.
    pub at: Option<Estimate>,
    /// Whether they change order at all, if only within their errors.
    pub changes_order: bool,
    /// How many standard errors they are apart on the side where that is less.
    strength: f64,
}

impl Crossing {
    /// Where they cross, if beyond doubt when the errors are `noise` times larger.
    pub(super) fn seen(&self, noise: f64) -> Option<f64> {
        Some(self.at?.value).filter(|_| self.strength >= SEEN * noise)
    }
}

/// The most precise of the crossings that are beyond doubt.
pub(super) fn clearest(crossings: &[Crossing]) -> Option<f64> {
    let seen = crossings.iter().filter_map(|pair| pair.seen(1.0).and(pair.at));
    seen.min_by(|left, right| left.error.total_cmp(&right.error)).map(|at| at.value)
}

/// A curve's value and error at `x`, by the cubic through the points around it. Nothing beyond its ends.
pub(super) fn interpolate(curve: &[Sample], x: f64) -> Option<Estimate> {
    let above = curve.partition_point(|sample| sample.x < x);
    if curve.get(above)?.x > x && above == 0 {
        return None;
    }
    let around = &curve[above.saturating_sub(2)..curve.len().min(above + 2)];
    let (mut value, mut variance) = (0.0, 0.0);
    for sample in around {
        let others = around.iter().filter(|other| other.x != sample.x);
        let weight: f64 = others.map(|other| (x - other.x) / (sample.x - other.x)).product();
        value += weight * sample.y;
        variance += (weight * sample.error).powi(2);
    }
    Some(Estimate { value, error: variance.sqrt() })
}

/// Each size with the next, and last the smallest with the largest. Samples are in order of size, then x.
fn pairs(samples: &[Sample]) -> Vec<[&[Sample]; 2]> {
    let curves = curves(samples);
    let mut pairs: Vec<[&[Sample]; 2]> = curves.windows(2).map(|pair| [pair[0], pair[1]]).collect();
    if let [smallest, _, .., largest] = curves[..] {
        pairs.push([smallest, largest]);
    }
    pairs
}

/// One for each of the [`pairs`].
pub(super) fn crossings(samples: &[Sample]) -> Vec<Crossing> {
    let cross = |[small, large]: [&[Sample]; 2]| {
        let gaps = gaps(small, large);
        let changes_order = gaps.iter().any(|gap| gap.y < 0.0) && gaps.iter().any(|gap| gap.y > 0.0);
        let (at, strength) =
            split(&gaps).map_or((None, 0.0), |(index, strength)| (zero(&gaps, index), strength));
        Crossing { sizes: [small[0].size, large[0].size], at, changes_order, strength }
    };
    pairs(samples).into_iter().map(cross).collect()
}

/// The larger size less the smaller, at the points of the one that has fewer where they overlap. At those of the
/// other, neighbouring gaps would share their noise.
fn gaps(small: &[Sample], large: &[Sample]) -> Vec<Sample> {
    let at_points_of = |curve: &[Sample], other: &[Sample], sign: f64| -> Vec<Sample> {
        let gap = |sample: &Sample| {
            let Estimate { value, error } = interpolate(other, sample.x)?;
            Some(Sample { y: sign * (sample.y - value), error: libm::hypot(sample.error, error), ..*sample })
        };
        curve.iter().filter_map(gap).collect()
    };
    let (at_large, at_small) = (at_points_of(large, small, 1.0), at_points_of(small, large, -1.0));
    if (4..at_large.len()).contains(&at_small.len()) { at_small } else { at_large }
}

fn score(gap: &Sample) -> f64 {
    gap.y / gap.error
}

/// The index before which the signs of the gaps differ most clearly from the rest, and the lesser side's score.
fn split(gaps: &[Sample]) -> Option<(usize, f64)> {
    let total: f64 = gaps.iter().map(score).sum();
    let (mut before, mut best, mut greatest) = (0.0, None, 0.0);
    for index in 1..gaps.len() {
        before += score(&gaps[index - 1]);
        let (left, right) =
            (before / (index as f64).sqrt(), (total - before) / ((gaps.len() - index) as f64).sqrt());
        let (contrast, strength) = ((2.0 * before - total).abs(), left.abs().min(right.abs()));
        if left * right < 0.0 && strength >= APART && contrast > greatest {
            (best, greatest) = (Some((index, strength)), contrast);
        }
    }
    best
}

/// Follows the gaps near `split` to zero. They bend enough for a straight line to miss by several errors.
fn zero(gaps: &[Sample], split: usize) -> Option<Estimate> {
    let is_apart = |gap: &Sample| score(gap).abs() >= APART;
    let first = gaps[..split].iter().rposition(is_apart).unwrap_or(0);
    let last = gaps[split..].iter().position(is_apart).map_or(gaps.len() - 1, |index| split + index);
    // Two points cannot show a bend, so they get their neighbours. If the parabola then misses the crossing, as
    // it can when that falls on a point, the curves have still changed order: take the points to either side.
    let margin = usize::from(last - first == 1);
    let (near, ends) =
        (&gaps[first.saturating_sub(margin)..gaps.len().min(last + margin + 1)], [first, last]);
    root(near, ends.map(|end| gaps[end].x))
        .or_else(|| root(near, [near[0].x, near[near.len() - 1].x]))
        .or_else(|| root(&ends.map(|end| gaps[end]), ends.map(|end| gaps[end].x)))
}

/// Where the parabola through `gaps` is zero between the two values of x. Its misfit widens the error.
fn root(gaps: &[Sample], [low, high]: [f64; 2]) -> Option<Estimate> {
    let (parabola, step) = (parabola(gaps), 1e-3 * (high - low));
    let is_above = |x| parabola(x).value > 0.0;
    if is_above(low) == is_above(high) {
        return None;
    }
    let [zero, _] = bisect([low, high], 50, &|x| is_above(x) == is_above(low));
    let slope = (parabola(zero + step).value - parabola(zero - step).value) / (2.0 * step);
    let misfit: f64 = gaps.iter().map(|gap| ((gap.y - parabola(gap.x).value) / gap.error).powi(2)).sum();
    let scatter = (misfit / (gaps.len() as f64 - 3.0).max(1.0)).max(1.0).sqrt();
    let error = scatter * parabola(zero).error / slope.abs();
    error.is_finite().then_some(Estimate { value: zero, error })
}

/// The weighted fit, with its error at each x; a line if there are two points. Its three terms are orthogonal
/// under the weights, so their coefficients are independent.
fn parabola(points: &[Sample]) -> impl Fn(f64) -> Estimate {
    let sum = |term: &dyn Fn(&Sample) -> f64| -> f64 {
        points.iter().map(|point| term(point) / point.error.powi(2)).sum()
    };
    let centre = sum(&|point| point.x) / sum(&|_| 1.0);
    let (weight, spread) = (sum(&|_| 1.0), sum(&|point| (point.x - centre).powi(2)));
    let skew = sum(&|point| (point.x - centre).powi(3));
    let terms =
        move |x: f64| [1.0, x - centre, (x - centre) * (x - centre - skew / spread) - spread / weight];
    let norms = [0, 1, 2].map(|term| sum(&|point| terms(point.x)[term].powi(2)));
    let overlaps = [0, 1, 2].map(|term| sum(&|point| terms(point.x)[term] * point.y));
    let used = 0..points.len().min(3);
    move |x| Estimate {
        value: used.clone().map(|term| terms(x)[term] * overlaps[term] / norms[term]).sum(),
        error: used.clone().map(|term| terms(x)[term].powi(2) / norms[term]).sum::<f64>().sqrt(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(offset: f64, error: f64) -> Vec<Sample> {
        let line = |size: f64, shift: f64| {
            (0..9).map(move |index| {
                let x = 0.1 * f64::from(index) + shift;
                Sample { size, x, y: size * (x - 0.37 + offset), error }
            })
        };
        line(2.0, 0.0).chain(line(4.0, 0.03)).collect()
    }

    #[test]
    fn lines_on_different_grids_cross_where_they_meet() {
        let at = crossings(&lines(0.0, 0.01))[0].at.unwrap();
        assert!((at.value - 0.37).abs() < 1e-12 && at.error < 0.01);
    }

    #[test]
    fn curves_that_bend_cross_within_the_error() {
        for meeting in [0.16, 0.164] {
            let sample = |size: f64, x: f64| {
                let y = 1.0 / (1.0 + libm::exp(1.4 + 4.0 * (x - meeting) * libm::pow(size, 0.75)));
                Sample { size, x, y, error: 0.005 }
            };
            let curve = |size| (13..20).map(move |percent| sample(size, f64::from(percent) / 100.0));
            let at = crossings(&curve(16.0).chain(curve(48.0)).collect::<Vec<_>>())[0].at.unwrap();
            assert!((at.value - meeting).abs() < at.error && at.error < 0.002, "{at:?}");
        }
    }

    #[test]
    fn lines_that_stay_apart_or_within_their_errors_do_not_cross() {
        assert_eq!(crossings(&lines(0.5, 0.01))[0].at, None);
        assert_eq!(crossings(&lines(0.0, 3.0))[0].at, None);
    }
}
