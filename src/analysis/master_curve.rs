//! The curve that the sizes fall onto: a cubic spline, which with one segment is the paper's cubic polynomial.

use super::{Method, Sample, ascending, curves, least_squares::NormalEquations, quantile};

#[derive(Clone, Debug)]
pub struct MasterCurve {
    /// With each end four times over.
    knots: Vec<f64>,
    /// Those of the B-splines, then the height of each size above the smallest, if sizes have their own.
    coefficients: Vec<f64>,
}

impl MasterCurve {
    /// Least squares through (x, y), which are in order of size. Needs two values of x.
    pub fn fit(points: &[Sample], segments: usize, method: Method) -> Self {
        let xs = ascending(points.iter().map(|point| point.x).collect());
        let (low, high) = (xs[0], xs[xs.len() - 1]);
        // Segments hold equally many points. A little even spacing keeps knots apart where points coincide.
        let knot = |index: usize| {
            let share = index.saturating_sub(3).min(segments) as f64 / segments as f64;
            0.98 * quantile(&xs, share) + 0.02 * (low + (high - low) * share)
        };
        let mut curve = Self { knots: (0..segments + 7).map(knot).collect(), coefficients: Vec::new() };
        let curves = if method == Method::Subtracted { curves(points) } else { vec![points] };
        let mut equations = NormalEquations::new(segments + 2 + curves.len());
        for (index, points) in curves.into_iter().enumerate() {
            for point in points {
                let weight = if method == Method::Paper { 1.0 } else { 1.0 / point.error };
                let (first, basis) = curve.basis(point.x);
                let entries: [_; 5] = std::array::from_fn(|term| match basis.get(term) {
                    Some(value) => (first + term, value * weight),
                    None => (segments + 2 + index, weight),
                });
                equations.add(&entries[..4 + usize::from(index > 0)], point.y * weight);
            }
        }
        curve.coefficients = equations.solve(1e-12);
        curve
    }

    pub fn at(&self, x: f64) -> f64 {
        let (first, basis) = self.basis(x);
        basis.iter().zip(&self.coefficients[first..]).map(|(value, coefficient)| value * coefficient).sum()
    }

    /// Lowers the curve to pass through the origin, and each size's points by their own height at x = 0.
    pub fn subtract_heights(&mut self, points: &mut [Sample]) {
        let (origin, heights) = (self.at(0.0), self.coefficients.split_off(self.knots.len() - 4));
        self.coefficients.iter_mut().for_each(|coefficient| *coefficient -= origin);
        let curves = points.chunk_by_mut(|left, right| left.size == right.size);
        for (curve, height) in curves.zip([0.0].into_iter().chain(heights)) {
            curve.iter_mut().for_each(|point| point.y -= origin + height);
        }
    }

    /// The values of x that it was fitted between.
    pub fn span(&self) -> [f64; 2] {
        [self.knots[0], self.knots[self.knots.len() - 1]]
    }

    /// The four B-splines that are not zero at `x`, by de Boor's recurrence, and the index of the first.
    fn basis(&self, x: f64) -> (usize, [f64; 4]) {
        let first = self.knots[4..self.knots.len() - 4].partition_point(|&knot| knot <= x);
        let mut basis = [1.0, 0.0, 0.0, 0.0];
        for degree in 1..4 {
            let mut carried = 0.0;
            for (index, value) in basis[..degree].iter_mut().enumerate() {
                let (left, right) = (self.knots[first + 4 + index - degree], self.knots[first + 4 + index]);
                let share = *value / (right - left);
                *value = carried + (right - x) * share;
                carried = (x - left) * share;
            }
            basis[degree] = carried;
        }
        (first, basis)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_segments_reproduces_a_cubic() {
        let cubic = |x: f64| 2.0 - x + 0.3 * x * x * x;
        let xs = (0..30).map(|index| (index as f64 - 11.0).powi(3) / 900.0);
        let points: Vec<_> = xs.map(|x| Sample { size: 1.0, x, y: cubic(x), error: 0.1 + x.abs() }).collect();
        for segments in [1, 2, 7] {
            let curve = MasterCurve::fit(&points, segments, Method::Weighted);
            assert!([-1.2, 0.0, 0.4, 6.0].iter().all(|&x| (curve.at(x) - cubic(x)).abs() < 1e-7));
        }
    }
}
