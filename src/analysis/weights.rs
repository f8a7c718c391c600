//! The error that each point is fitted with, where a table gives none or gives zero.

use super::{Sample, ascending, curves, quantile, span};

/// One measured point, as it was given. Everything is finite, and the size is positive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub size: f64,
    /// The control parameter p.
    pub x: f64,
    pub y: f64,
    /// One standard error.
    pub error: Option<f64>,
    /// How many samples y is the mean of.
    pub samples: Option<f64>,
}

impl Point {
    /// By size, then x.
    pub fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.size.total_cmp(&other.size).then(self.x.total_cmp(&other.x))
    }

    /// An error of zero says only that every sample came out alike, so it counts as none.
    pub fn stated_error(&self) -> Option<f64> {
        self.error.filter(|&error| error > 0.0)
    }

    /// Whether y could be a count divided by the number of samples, rounded to a few digits.
    fn is_share(&self) -> bool {
        let is_whole = |samples: f64| (self.y * samples - (self.y * samples).round()).abs() <= 1e-3 * samples;
        (0.0..=1.0).contains(&self.y) && self.samples.is_some_and(is_whole)
    }

    /// The binomial error, at Laplace's estimate of the share, which is never 0 or 1.
    fn share_error(&self) -> Option<f64> {
        let samples = self.samples?;
        let share = (self.y * samples + 1.0) / (samples + 2.0);
        Some((share * (1.0 - share) / samples).sqrt())
    }
}

/// Points are in order of size, then x. If none has an error, all are weighted by their numbers of samples, and
/// the scatter sets the scale. Otherwise a point without one gets the binomial error if it is a share of known
/// samples, or else the largest error of its size, or else that size's scatter.
pub(super) fn weigh(points: &[Point]) -> Vec<Sample> {
    let sample = |point: &Point, error| Sample { size: point.size, x: point.x, y: point.y, error };
    let by_count = |point: &Point| sample(point, 1.0 / point.samples.unwrap_or(1.0).max(1.0).sqrt());
    let largest = |points: &[Point]| points.iter().filter_map(Point::stated_error).reduce(f64::max);
    let are_shares = points.iter().all(Point::is_share);
    let Some(largest_of_all) = largest(points) else {
        let relative = |point: &Point| match point.share_error().filter(|_| are_shares) {
            Some(error) => sample(point, error),
            None => by_count(point),
        };
        return by_scatter(points.iter().map(relative).collect());
    };
    // No spline follows a curve more closely than this.
    let ys = ascending(points.iter().map(|point| point.y).collect());
    let floor = 2e-5 * (quantile(&ys, 0.75) - quantile(&ys, 0.25));
    let mut samples = Vec::with_capacity(points.len());
    for curve in points.chunk_by(|left, right| left.size == right.size) {
        let stand_in = largest(curve).unwrap_or_else(|| {
            let unweighted: Vec<Sample> = curve.iter().map(|point| sample(point, 1.0)).collect();
            scatter(&unweighted).max(largest_of_all)
        });
        samples.extend(curve.iter().map(|point| {
            let error = point.stated_error().or(point.share_error().filter(|_| are_shares));
            sample(point, error.unwrap_or(stand_in).max(floor))
        }));
    }
    samples
}

/// Evenly spaced values of p that were written with too few digits, such as 0.213, 0.225, 0.237, 0.25, are each off
/// by up to half a digit. On a steep curve that outweighs the error of y, so it is added to it. Points are in order
/// of size, then x. Returns whether any error changed by over a tenth.
pub fn allow_for_rounding(points: &mut [Point]) -> bool {
    let mut matters = false;
    for curve in points.chunk_by_mut(|left, right| left.size == right.size) {
        let is_unit =
            |unit: &f64| curve.iter().all(|point| (point.x / unit - (point.x / unit).round()).abs() < 1e-6);
        let Some(unit) = [1e-2, 1e-3, 1e-4, 1e-5].into_iter().find(is_unit) else { continue };
        let steps: Vec<f64> = curve.windows(2).map(|pair| ((pair[1].x - pair[0].x) / unit).round()).collect();
        // Grids that people choose have no steps of 12 and 13.
        let uneven =
            steps.windows(2).filter(|pair| (pair[0] - pair[1]).abs() == 1.0 && pair[0].min(pair[1]) >= 6.0);
        if uneven.count() < 2 {
            continue;
        }
        for index in 0..curve.len() {
            let (below, above) = (curve[index.saturating_sub(1)], curve[(index + 1).min(curve.len() - 1)]);
            let from_rounding = (above.y - below.y) / (above.x - below.x) * unit / 12.0_f64.sqrt();
            if let Some(error) = curve[index].stated_error() {
                let widened = libm::hypot(error, from_rounding);
                (curve[index].error, matters) = (Some(widened), matters || widened > 1.1 * error);
            }
        }
    }
    matters
}

/// Scales errors that are only relative to match the scatter.
pub(super) fn by_scatter(mut samples: Vec<Sample>) -> Vec<Sample> {
    let scale = scatter(&samples);
    samples.iter_mut().for_each(|sample| sample.error *= scale);
    samples
}

/// The noise in units of the errors, with no model but that each curve is smooth. A divided difference of order
/// n removes any polynomial of lower degree, so it holds the noise and what is left of the curve: the order that
/// leaves least is the best estimate.
fn scatter(samples: &[Sample]) -> f64 {
    let of_order = |order: usize| {
        let runs = curves(samples).into_iter().flat_map(|curve| curve.windows(order + 1));
        let sizes = ascending(runs.map(|run| divided_difference(run).abs()).collect());
        if sizes.is_empty() || order > 2 && sizes.len() < samples.len() / 3 {
            return None;
        }
        // Sharp bends are not noise. For Gaussian noise this cut lies at four standard deviations.
        let cut = if quantile(&sizes, 0.5) > 0.0 { 6.0 * quantile(&sizes, 0.5) } else { f64::INFINITY };
        let kept = &sizes[..sizes.partition_point(|&size| size <= cut)];
        Some((kept.iter().map(|size| size * size).sum::<f64>() / kept.len() as f64).sqrt())
    };
    // Noiseless curves get a floor that a spline can reach.
    let [low, high] = span(samples.iter().map(|sample| sample.y));
    let floor = 1e-4 * (high - low).max(1e-100) / span(samples.iter().map(|sample| sample.error))[1];
    (2..=6).filter_map(of_order).reduce(f64::min).unwrap_or(0.0).max(floor)
}

/// Divided by its own standard error.
fn divided_difference(run: &[Sample]) -> f64 {
    let (mut sum, mut variance, width) = (0.0, 0.0, run[run.len() - 1].x - run[0].x);
    for sample in run {
        let others = run.iter().filter(|other| other.x != sample.x);
        let weight: f64 = others.map(|other| width / (sample.x - other.x)).product();
        sum += weight * sample.y;
        variance += (weight * sample.error).powi(2);
    }
    sum / variance.sqrt()
}
