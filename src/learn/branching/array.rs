//! The few operations that the network is written in, so that one definition runs both in burn and without it.

use wide::f32x8;

/// A matrix of real numbers.
pub trait Array: Clone {
    fn matmul(self, other: Self) -> Self;
    /// `other` has the same shape, or is one column that is added to every column.
    fn plus(self, other: Self) -> Self;
    /// Entry by entry.
    fn times(self, other: Self) -> Self;
    fn scaled(self, factor: f32) -> Self;
    /// x² − 1, which has mean zero for an input of unit variance.
    fn centred_square(self) -> Self;
    fn relu(self) -> Self;
}

/// A matrix in row-major order.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub columns: usize,
    pub values: Vec<f32>,
}

const LANES: usize = 8;

impl Grid {
    pub fn zeros([rows, columns]: [usize; 2]) -> Self {
        Self { columns, values: vec![0.0; rows * columns] }
    }

    pub fn from_fn(shape: [usize; 2], mut entry: impl FnMut(usize, usize) -> f32) -> Self {
        let mut grid = Self::zeros(shape);
        for (row, values) in grid.values.chunks_mut(shape[1]).enumerate() {
            values.iter_mut().enumerate().for_each(|(column, value)| *value = entry(row, column));
        }
        grid
    }

    pub fn shape(&self) -> [usize; 2] {
        [self.values.len() / self.columns, self.columns]
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.columns..][..self.columns]
    }

    fn map(mut self, change: impl Fn(f32) -> f32) -> Self {
        self.values.iter_mut().for_each(|value| *value = change(*value));
        self
    }

    /// `ROWS` rows from `first` on, times a strip of columns. The sums stay in registers.
    fn times_strip<const ROWS: usize>(&self, first: usize, strip: &[f32x8], sums: &mut [f32x8]) {
        let rows: [_; ROWS] = std::array::from_fn(|row| &self.row(first + row)[..strip.len()]);
        let mut block = [f32x8::ZERO; ROWS];
        for (index, &lanes) in strip.iter().enumerate() {
            for (sum, row) in block.iter_mut().zip(rows) {
                *sum += lanes * f32x8::splat(row[index]);
            }
        }
        sums[first..first + ROWS].copy_from_slice(&block);
    }
}

impl Array for Grid {
    fn matmul(self, other: Self) -> Self {
        let [rows, inner] = self.shape();
        let mut product = Self::zeros([rows, other.columns]);
        let (mut strip, mut sums) = (vec![f32x8::ZERO; inner], vec![f32x8::ZERO; rows]);
        for first in (0..other.columns).step_by(LANES) {
            for (lanes, row) in strip.iter_mut().zip(other.values.chunks(other.columns)) {
                copy_lanes(&row[first..], lanes.as_mut_array());
            }
            (0..rows / 4).for_each(|block| self.times_strip::<4>(4 * block, &strip, &mut sums));
            (rows / 4 * 4..rows).for_each(|row| self.times_strip::<1>(row, &strip, &mut sums));
            for (lanes, row) in sums.iter().zip(product.values.chunks_mut(other.columns)) {
                copy_lanes(lanes.as_array(), &mut row[first..]);
            }
        }
        product
    }

    fn plus(mut self, other: Self) -> Self {
        if other.columns == self.columns {
            self.values.iter_mut().zip(other.values).for_each(|(value, term)| *value += term);
        } else {
            for (row, term) in self.values.chunks_mut(self.columns).zip(other.values) {
                row.iter_mut().for_each(|value| *value += term);
            }
        }
        self
    }

    fn times(mut self, other: Self) -> Self {
        self.values.iter_mut().zip(other.values).for_each(|(value, factor)| *value *= factor);
        self
    }

    fn scaled(self, factor: f32) -> Self {
        self.map(|value| value * factor)
    }

    fn centred_square(self) -> Self {
        self.map(|value| value * value - 1.0)
    }

    fn relu(self) -> Self {
        self.map(|value| if value > 0.0 { value } else { 0.0 })
    }
}

/// Copies a full set of lanes without a call to `memcpy`, or as many as there are.
#[inline(always)]
fn copy_lanes(from: &[f32], to: &mut [f32]) {
    match (from.first_chunk::<LANES>(), to.first_chunk_mut::<LANES>()) {
        (Some(from), Some(to)) => *to = *from,
        _ => to.iter_mut().zip(from).for_each(|(to, from)| *to = *from),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_blocked_product_is_the_plain_one_at_every_remainder() {
        for [rows, inner, columns] in [[1, 1, 1], [4, 3, 8], [7, 5, 19], [9, 16, 7]] {
            let left = Grid::from_fn([rows, inner], |row, column| (3 * row + column) as f32 - 4.0);
            let right = Grid::from_fn([inner, columns], |row, column| ((row * column) % 7) as f32);
            let plain = Grid::from_fn([rows, columns], |row, column| {
                (0..inner).map(|index| left.row(row)[index] * right.row(index)[column]).sum()
            });
            assert_eq!(left.matmul(right), plain);
        }
    }
}
