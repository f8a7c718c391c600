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

/// Splits the gaps where their signs differ most clearly, and follows a line through those nearby to zero.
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
    let near = &gaps[first..=last];
    let sum =
        |term: &dyn Fn(&Sample) -> f64| near.iter().map(|gap| term(gap) / gap.error.powi(2)).sum::<f64>();
    let weight = sum(&|_| 1.0);
    let (centre, height) = (sum(&|gap| gap.x) / weight, sum(&|gap| gap.y) / weight);
    let spread = sum(&|gap| (gap.x - centre).powi(2));
    let slope = sum(&|gap| (gap.x - centre) * gap.y) / spread;
    let shift = -height / slope;
    let error = (1.0 / weight + shift * shift / spread).sqrt() / slope.abs();
    error.is_finite().then_some(Estimate { value: centre + shift, error })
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
    fn lines_that_stay_apart_or_within_their_errors_do_not_cross() {
        assert_eq!(crossings(&lines(0.5, 0.01))[0].at, None);
        assert_eq!(crossings(&lines(0.0, 3.0))[0].at, None);
    }
}
