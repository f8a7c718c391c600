//! The two solvers that a collapse needs, both for a handful of unknowns.

use nalgebra::{Cholesky, DMatrix, DVector};
use std::array::from_fn;

/// The normal equations AᵀA·x = Aᵀb, gathered one row of A at a time.
#[derive(Clone)]
pub struct NormalEquations {
    /// AᵀA, of which only the lower triangle is filled.
    matrix: DMatrix<f64>,
    right: DVector<f64>,
}

impl NormalEquations {
    pub fn new(unknowns: usize) -> Self {
        Self { matrix: DMatrix::zeros(unknowns, unknowns), right: DVector::zeros(unknowns) }
    }

    /// A row that is zero but for `entries`, which are columns in ascending order with their values.
    #[inline]
    pub fn add(&mut self, entries: &[(usize, f64)], target: f64) {
        for (index, &(row, entry)) in entries.iter().enumerate() {
            self.right[row] += entry * target;
            for &(column, other) in &entries[..=index] {
                self.matrix[(row, column)] += entry * other;
            }
        }
    }

    /// With the diagonal raised by the share `damping`. An unknown that no row touches is 0.
    pub fn solve(mut self, damping: f64) -> Vec<f64> {
        (0..self.right.len()).for_each(|index| self.matrix[(index, index)] *= 1.0 + damping);
        let factor = Cholesky::new_with_substitute(self.matrix, f64::INFINITY);
        factor.expect("every pivot is positive, or is replaced").solve_mut(&mut self.right);
        self.right.data.into()
    }

    /// The diagonal element of (AᵀA)⁻¹: the variance of that unknown, if each row has unit variance.
    fn variance(mut self, unknown: usize) -> f64 {
        self.right.fill(0.0);
        self.right[unknown] = 1.0;
        Some(self.solve(1e-12)[unknown]).filter(|&variance| variance > 0.0).unwrap_or(f64::INFINITY)
    }
}

pub fn sum_of_squares(residuals: &[f64]) -> f64 {
    residuals.iter().map(|residual| residual * residual).sum()
}

/// A sum of squares to be made least within a box. A parameter whose range is a point stays there.
pub struct Problem<'a, const N: usize> {
    pub residuals: &'a dyn Fn([f64; N]) -> Vec<f64>,
    pub ranges: [[f64; 2]; N],
}

impl<const N: usize> Problem<'_, N> {
    /// The problem to first order about `at`, whose residuals are `current`. With `within_box`, a parameter that
    /// presses on its edge is held.
    fn linearise(&self, at: [f64; N], current: &[f64], within_box: bool) -> NormalEquations {
        let mut slopes = Vec::new();
        for (index, &[low, high]) in self.ranges.iter().enumerate().filter(|(_, [low, high])| low < high) {
            let (mut moved, step) = (at, 1e-7 * (high - low));
            moved[index] += step;
            let mut slope = (self.residuals)(moved);
            slope.iter_mut().zip(current).for_each(|(after, before)| *after = (*after - before) / step);
            let uphill: f64 = slope.iter().zip(current).map(|(slope, residual)| slope * residual).sum();
            if !within_box || at[index] != if uphill > 0.0 { low } else { high } {
                slopes.push((index, slope));
            }
        }
        let (mut equations, mut entries) = (NormalEquations::new(N), Vec::new());
        for (row, residual) in current.iter().enumerate() {
            entries.clear();
            entries.extend(slopes.iter().map(|(index, slope)| (*index, slope[row])));
            equations.add(&entries, -residual);
        }
        equations
    }

    /// Levenberg–Marquardt. Gives the parameters and their sum of squares.
    pub fn minimise(&self, start: [f64; N]) -> ([f64; N], f64) {
        let (mut best, mut current, mut damping) = (start, (self.residuals)(start), 1e-4);
        for _ in 0..60 {
            let (equations, cost) = (self.linearise(best, &current, true), sum_of_squares(&current));
            loop {
                let step = equations.clone().solve(damping);
                let trial = from_fn(|i| (best[i] + step[i]).clamp(self.ranges[i][0], self.ranges[i][1]));
                let tried = (self.residuals)(trial);
                if sum_of_squares(&tried) < cost {
                    (best, current, damping) = (trial, tried, damping / 10.0);
                    break;
                }
                damping = (damping * 10.0).max(1e-3);
                if damping > 1e3 {
                    return (best, cost);
                }
            }
            if cost - sum_of_squares(&current) < 1e-3 * cost / current.len() as f64 {
                break;
            }
        }
        (best, sum_of_squares(&current))
    }

    /// The variance of each parameter at a minimum, from the curvature there. That of a fixed one is 0.
    pub fn variances(&self, at: [f64; N]) -> [f64; N] {
        let equations = self.linearise(at, &(self.residuals)(at), false);
        from_fn(|i| if self.ranges[i][0] < self.ranges[i][1] { equations.clone().variance(i) } else { 0.0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_descends_rosenbrocks_valley_and_respects_the_box() {
        let residuals = &|[x, y, _]: [f64; 3]| vec![10.0 * (y - x * x), 1.0 - x];
        let free = Problem { residuals, ranges: [[-2.0, 2.0], [-2.0, 2.0], [7.0, 7.0]] };
        let ([x, y, fixed], _) = free.minimise([-1.2, 1.0, 7.0]);
        assert!((x - 1.0).abs() < 1e-4 && (y - 1.0).abs() < 1e-4 && fixed == 7.0);
        let ([x, y, _], _) =
            Problem { residuals, ranges: [[-2.0, 0.5], [-2.0, 2.0], [0.0, 0.0]] }.minimise([0.0; 3]);
        assert!(x == 0.5 && (y - 0.25).abs() < 1e-4);
    }

    #[test]
    fn a_straight_line_has_the_textbook_variances_and_an_idle_parameter_no_finite_one() {
        let residuals = &|[height, slope, _]: [f64; 3]| [0.0, 1.0, 2.0].map(|x| height + slope * x).to_vec();
        let [height, slope, idle] = Problem { residuals, ranges: [[-1.0, 1.0]; 3] }.variances([0.0; 3]);
        assert!((height - 5.0 / 6.0).abs() < 1e-6 && (slope - 0.5).abs() < 1e-6 && idle.is_infinite());
    }
}
