//! The two solvers that a collapse needs, both for a handful of unknowns.

use nalgebra::{Cholesky, DMatrix, DVector};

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

    /// A row that is zero but for `entries`, which begin at column `first`.
    #[inline]
    pub fn add(&mut self, first: usize, entries: &[f64], target: f64) {
        for (row, entry) in entries.iter().enumerate() {
            self.right[first + row] += entry * target;
            for (column, other) in entries[..=row].iter().enumerate() {
                self.matrix[(first + row, first + column)] += entry * other;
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
}

pub fn sum_of_squares(residuals: &[f64]) -> f64 {
    residuals.iter().map(|residual| residual * residual).sum()
}

/// Levenberg–Marquardt within a box. A parameter whose range is a point stays there.
pub fn minimise(
    residuals: &dyn Fn([f64; 3]) -> Vec<f64>,
    start: [f64; 3],
    ranges: [[f64; 2]; 3],
) -> [f64; 3] {
    let (mut best, mut current, mut damping) = (start, residuals(start), 1e-4);
    for _ in 0..60 {
        let slopes = [0, 1, 2].map(|index| {
            let [low, high] = ranges[index];
            if low == high {
                return vec![0.0; current.len()];
            }
            let (mut moved, step) = (best, 1e-7 * (high - low));
            moved[index] += step;
            let slope: Vec<f64> = residuals(moved)
                .iter()
                .zip(&current)
                .map(|(after, before)| (after - before) / step)
                .collect();
            let uphill: f64 = slope.iter().zip(&current).map(|(slope, residual)| slope * residual).sum();
            let pressed_to_edge = best[index] == if uphill > 0.0 { low } else { high };
            if pressed_to_edge { vec![0.0; current.len()] } else { slope }
        });
        let mut equations = NormalEquations::new(3);
        for (row, residual) in current.iter().enumerate() {
            equations.add(0, &slopes.each_ref().map(|slope| slope[row]), -residual);
        }
        let cost = sum_of_squares(&current);
        loop {
            let step = equations.clone().solve(damping);
            let trial = [0, 1, 2].map(|i| (best[i] + step[i]).clamp(ranges[i][0], ranges[i][1]));
            let tried = residuals(trial);
            if sum_of_squares(&tried) < cost {
                (best, current, damping) = (trial, tried, damping / 10.0);
                break;
            }
            damping = (damping * 10.0).max(1e-3);
            if damping > 1e3 {
                return best;
            }
        }
        if cost - sum_of_squares(&current) < 1e-5 * cost / current.len() as f64 {
            break;
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_descends_rosenbrocks_valley_and_respects_the_box() {
        let valley = |[x, y, _]: [f64; 3]| vec![10.0 * (y - x * x), 1.0 - x];
        let [x, y, fixed] = minimise(&valley, [-1.2, 1.0, 7.0], [[-2.0, 2.0], [-2.0, 2.0], [7.0, 7.0]]);
        assert!((x - 1.0).abs() < 1e-4 && (y - 1.0).abs() < 1e-4 && fixed == 7.0);
        let [x, y, _] = minimise(&valley, [0.0; 3], [[-2.0, 0.5], [-2.0, 2.0], [0.0, 0.0]]);
        assert!(x == 0.5 && (y - 0.25).abs() < 1e-4);
    }
}
