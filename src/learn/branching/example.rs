//! Labelled states.

use crate::{
    circuit::Generator,
    two_qubit::{DensityMatrix, Expectations, Family},
};
use ndarray::{Array2, azip};
use rand::RngExt;

/// 8/33 of random states are separable, so keeping this share of the others balances the classes.
const ENTANGLED_KEPT: f64 = 8.0 / 25.0;

#[derive(Clone, Copy, Debug)]
pub struct Example {
    pub expectations: Expectations,
    /// By the partial transpose.
    pub entangled: bool,
    /// Its p, θ and φ, where its family has them.
    pub parameters: [f64; 3],
}

impl Example {
    pub fn of(state: &DensityMatrix) -> Self {
        Self { expectations: state.expectations(), entangled: state.is_entangled(), parameters: [0.0; 3] }
    }

    /// A fresh state. Those of `general` are balanced 1:1 by rejection.
    pub fn draw(family: Family, generator: &mut Generator) -> Self {
        loop {
            let (state, parameters) = family.draw(generator);
            let entangled = state.transposed_determinant() < 0.0;
            if family != Family::General || !entangled || generator.random_bool(ENTANGLED_KEPT) {
                return Self { expectations: state.expectations(), entangled, parameters };
            }
        }
    }

    pub fn draw_many(family: Family, count: usize, generator: &mut Generator) -> Vec<Self> {
        (0..count).map(|_| Self::draw(family, generator)).collect()
    }

    /// tr ρ².
    pub fn purity(&self) -> f64 {
        self.expectations.norm_squared() / 4.0
    }

    /// `[16, examples]`.
    pub(super) fn columns(examples: &[Self]) -> Array2<f32> {
        let mut columns = Array2::zeros([16, examples.len()]);
        for (pauli, mut row) in columns.rows_mut().into_iter().enumerate() {
            azip!((value in &mut row, example in examples) *value = example.expectations[pauli] as f32);
        }
        columns
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{circuit::Seed, report::Estimate};

    #[test]
    fn general_examples_are_balanced() {
        let examples = Example::draw_many(Family::General, 40_000, &mut Seed(1).generator());
        let share =
            Estimate::share(examples.iter().filter(|example| example.entangled).count() as u64, 40_000);
        assert!((share.value - 0.5).abs() < 4.0 * share.error, "{share:?}");
    }
}
