//! Where the curves of two sizes change order.

use super::Sample;
use crate::report::Estimate;

/// Curves count as apart when they differ by this many standard errors.
const APART: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    pub sizes: [f64; 2],
    /// Nothing unless the curves are clearly apart on both sides, in opposite orders.
    pub at: Option<Estimate>,
    /// Whether they change order at all, if only within their errors.
    pub changes_order: bool,
}

/// The curve of each size, from samples in order of size and then of x.
pub(super) fn curves(samples: &[Sample]) -> Vec<&[Sample]> {
    samples.chunk_by(|left, right| left.size == right.size).collect()
}

/// A curve's value and error at `x`, by straight lines between its points. Nothing beyond its ends.
pub(super) fn interpolate(curve: &[Sample], x: f64) -> Option<Estimate> {
    let index = curve.partition_point(|sample| sample.x < x);
    let above = curve.get(index)?;
    if above.x == x {
        return Some(Estimate { value: above.y, error: above.error });
    }
    let below = curve[..index].last()?;
    let between = |low: f64, high: f64| low + (high - low) * (x - below.x) / (above.x - below.x);
    Some(Estimate { value: between(below.y, above.y), error: between(below.error, above.error) })
}

/// For each size with the next, and last for the smallest with the largest. Samples are in order of size, then x.
pub fn crossings(samples: &[Sample]) -> Vec<Crossing> {
    let curves = curves(samples);
    let mut pairs: Vec<[&[Sample]; 2]> = curves.windows(2).map(|pair| [pair[0], pair[1]]).collect();
    if let [smallest, _, .., largest] = curves[..] {
        pairs.push([smallest, largest]);
    }
    let cross = |[small, large]: [&[Sample]; 2]| {
        let gaps = gaps(small, large);
        let changes_order = gaps.iter().any(|gap| gap.y < 0.0) && gaps.iter().any(|gap| gap.y > 0.0);
        Crossing { sizes: [small[0].size, large[0].size], at: zero(&gaps), changes_order }
    };
    pairs.into_iter().map(cross).collect()
}

fn gaps(small: &[Sample], large: &[Sample]) -> Vec<Sample> {
    let gap = |sample: &Sample| {
        let other = interpolate(small, sample.x)?;
        Some(Sample { y: sample.y - other.value, error: libm::hypot(sample.error, other.error), ..*sample })
    };
    large.iter().filter_map(gap).collect()
}

/// Splits the gaps where their signs differ most clearly, and follows those nearby to zero. They bend enough
/// for a straight line to miss by several errors.
fn zero(gaps: &[Sample]) -> Option<Estimate> {
    let score = |gap: &Sample| gap.y / gap.error;
    let total: f64 = gaps.iter().map(score).sum();
    let (mut before, mut best, mut strongest) = (0.0, None, 0.0);
    for split in 1..gaps.len() {
        before += score(&gaps[split - 1]);
        let (left, right) =
            (before / (split as f64).sqrt(), (total - before) / ((gaps.len() - split) as f64).sqrt());
        let strength = (2.0 * before - total).abs();
        if left * right < 0.0 && left.abs().min(right.abs()) >= APART && strength > strongest {
            (best, strongest) = (Some(split), strength);
        }
    }
    let split = best?;
    let is_apart = |gap: &Sample| score(gap).abs() >= APART;
    let first = gaps[..split].iter().rposition(is_apart).unwrap_or(0);
    let last = gaps[split..].iter().position(is_apart).map_or(gaps.len() - 1, |index| split + index);
    // Two points cannot show a bend, so they get their neighbours.
    let margin = usize::from(last - first == 1);
    let parabola = parabola(&gaps[first.saturating_sub(margin)..gaps.len().min(last + margin + 1)]);
    let is_above = |x| parabola(x).value > 0.0;
    let (mut low, mut high) = (gaps[first].x, gaps[last].x);
    let step = 1e-3 * (high - low);
    if is_above(low) == is_above(high) {
        return None;
    }
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        if is_above(middle) == is_above(low) { low = middle } else { high = middle }
    }
    let slope = (parabola(low + step).value - parabola(low - step).value) / (2.0 * step);
    let error = parabola(low).error / slope.abs();
    error.is_finite().then_some(Estimate { value: low, error })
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
