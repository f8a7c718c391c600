//! The families of states in the observables paper.

use super::{Complex, DensityMatrix, Ket, bell_ket};
use crate::circuit::Generator;
use rand::RngExt;
use std::f64::consts::{PI, TAU};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Werner,
    G1,
    G2,
    General,
}

/// A parameter of a family, which is drawn uniformly from 0 to `max`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameter {
    pub name: &'static str,
    pub max: f64,
}

const P: Parameter = Parameter { name: "p", max: 1.0 };

impl Family {
    pub const ALL: [Self; 4] = [Self::Werner, Self::G1, Self::G2, Self::General];

    pub const fn name(self) -> &'static str {
        ["werner", "g1", "g2", "general"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|family| family.name() == name)
    }

    /// Those of p, θ and φ that it has. `general` has none.
    pub fn parameters(self) -> &'static [Parameter] {
        match self {
            Self::Werner => &[P],
            Self::G1 => &[P, Parameter { name: "θ", max: TAU }],
            Self::G2 => &[P, Parameter { name: "θ", max: PI }, Parameter { name: "φ", max: TAU }],
            Self::General => &[],
        }
    }

    /// The member with these p, θ and φ; nothing for `general`.
    pub fn member(self, [p, theta, phi]: [f64; 3]) -> Option<DensityMatrix> {
        let ket = |angle: f64, phase: f64| {
            let ((sin, cos), (im, re)) = (libm::sincos(angle), libm::sincos(phase));
            Ket::new(cos.into(), 0.0.into(), 0.0.into(), Complex::new(re, im) * sin)
        };
        let (pure, noise) = match self {
            Self::Werner => (bell_ket(), DensityMatrix::maximally_mixed()),
            Self::G1 => {
                let pure = ket(theta, 0.0);
                // I/2 ⊗ tr_A|ψ⟩⟨ψ|.
                let amplitudes = Ket::new(pure[0], pure[3], pure[0], pure[3]);
                (pure, DensityMatrix::from_factor(&super::Operator::from_diagonal(&amplitudes)))
            }
            Self::G2 => (ket(theta / 2.0, phi), DensityMatrix::maximally_mixed()),
            Self::General => return None,
        };
        Some(DensityMatrix::pure(&pure).mixed_with(&noise, p))
    }

    /// The member whose parameters are read off a state's expectations, which for a member is itself; nothing for
    /// `general`.
    pub fn lookalike(self, state: &DensityMatrix) -> Option<DensityMatrix> {
        let values = state.expectations();
        let [xx, xy, zi, zz] = [values[5], values[6], values[12], values[15]];
        let p = zz.clamp(0.0, 1.0);
        self.member(if self == Self::G1 {
            // ⟨XX⟩ = p sin 2θ and ⟨IZ⟩ = cos 2θ.
            [p, libm::acos(values[3].clamp(-1.0, 1.0)).copysign(xx) / 2.0, 0.0]
        } else {
            [p, libm::atan2(libm::hypot(xx, xy), zi), libm::atan2(xy, xx)]
        })
    }

    /// The p above which its members at this θ are entangled; nothing for `general`.
    pub fn threshold(self, theta: f64) -> Option<f64> {
        match self {
            Self::Werner | Self::G1 => Some(1.0 / 3.0),
            Self::G2 => Some(1.0 / (1.0 + 2.0 * libm::sin(theta))),
            Self::General => None,
        }
    }

    /// A random member, with its p, θ and φ (zero where it has none). `general` is not balanced here.
    pub fn draw(self, generator: &mut Generator) -> (DensityMatrix, [f64; 3]) {
        let mut values = [0.0; 3];
        for (value, parameter) in values.iter_mut().zip(self.parameters()) {
            *value = parameter.max * generator.random::<f64>();
        }
        (self.member(values).unwrap_or_else(|| DensityMatrix::random(generator)), values)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{circuit::Seed, two_qubit::eigenvalues};

    #[test]
    fn members_are_states_whose_labels_match_the_analytic_thresholds() {
        let mut generator = Seed(5).generator();
        for family in [Family::Werner, Family::G1, Family::G2] {
            for _ in 0..3_000 {
                let (state, [p, theta, _]) = family.draw(&mut generator);
                let values = state.expectations();
                assert!((values[0] - 1.0).abs() < 1e-14 && eigenvalues(state.matrix())[0] > -1e-12);
                assert!((values[15] - p).abs() < 1e-14, "⟨ZZ⟩ = p");
                let entangled = p > family.threshold(theta).unwrap();
                assert_eq!(state.is_entangled(), entangled, "{family:?} at p = {p}, θ = {theta}");
                assert_eq!(state.transposed_determinant() < 0.0, entangled);
            }
        }
    }
}
