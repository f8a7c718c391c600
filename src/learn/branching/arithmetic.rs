//! The few operations that the network is written in, so that one definition runs both in burn and in ndarray.

use ndarray::Array2;
use std::ops::{Add, Mul};

/// Of real matrices. Sums and products are entry by entry.
pub trait Arithmetic: Clone + Add<Output = Self> + Mul<Output = Self> + Mul<f32, Output = Self> {
    fn matmul(self, other: Self) -> Self;
    /// Adds one column to every column.
    fn with_bias(self, bias: &Self) -> Self;
    /// x² − 1, which has mean zero for an input of unit variance.
    fn centred_square(self) -> Self;
    fn relu(self) -> Self;
}

impl Arithmetic for Array2<f32> {
    fn matmul(self, other: Self) -> Self {
        self.dot(&other)
    }

    /// Row by row, since a broadcast sum is not vectorised.
    fn with_bias(mut self, bias: &Self) -> Self {
        self.rows_mut().into_iter().zip(bias).for_each(|(mut row, &term)| row += term);
        self
    }

    fn centred_square(self) -> Self {
        self.mapv_into(|value| value * value - 1.0)
    }

    fn relu(self) -> Self {
        self.mapv_into(|value| if value > 0.0 { value } else { 0.0 })
    }
}
