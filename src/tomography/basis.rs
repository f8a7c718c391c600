//! What a laboratory sets: a direction for each photon's analyser.

use crate::two_qubit::{Direction, Expectations, product_expectations};

/// The states that the analysers of qubits A and B pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting(pub [Direction; 2]);

impl Setting {
    /// That a pair in this state passes both.
    pub fn chance(&self, state: &Expectations) -> f64 {
        (product_expectations(&self.0).dot(state) / 4.0).max(0.0)
    }

    /// Such as "HV", where both directions have a letter.
    pub fn name(&self) -> Option<String> {
        let letter = |along: &Direction| {
            let axis = along.iamax();
            (along[axis].abs() > 0.9999)
                .then(|| [['D', 'A'], ['L', 'R'], ['H', 'V']][axis][usize::from(along[axis] < 0.0)])
        };
        self.0.iter().map(letter).collect()
    }
}

/// An axis for each qubit, with its four outcomes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Basis(pub [Direction; 2]);

impl Basis {
    /// Each axis is 0, 1 or 2 for X, Y or Z.
    pub fn pauli(axes: [usize; 2]) -> Self {
        Self(axes.map(|axis| Direction::ith(axis, 1.0)))
    }

    /// The first so many of ZZ, XX and YY.
    pub fn usual(count: usize) -> Vec<Self> {
        [2, 0, 1][..count].iter().map(|&axis| Self::pauli([axis; 2])).collect()
    }

    /// ++, +−, −+ and −−.
    pub fn outcomes(&self) -> [Setting; 4] {
        [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
            .map(|[a, b]| Setting([self.0[0] * a, self.0[1] * b]))
    }

    pub fn settings(bases: &[Self]) -> Vec<Setting> {
        bases.iter().flat_map(Self::outcomes).collect()
    }
}

/// The sixteen of James et al., Phys. Rev. A 64, 052312, table I.
pub fn tomography_settings() -> Vec<Setting> {
    let (h, d, l) = (Direction::z(), Direction::x(), Direction::y());
    let (v, r) = (-h, -l);
    let firsts = [h, h, v, v, r, r, d, d, d, d, r, h, v, v, h, r];
    let seconds = [h, v, v, h, h, v, v, h, r, d, d, d, d, l, l, l];
    firsts.into_iter().zip(seconds).map(|(a, b)| Setting([a, b])).collect()
}

/// The fast axes, in degrees from the horizontal, of a quarter-wave plate and then a half-wave plate that send this
/// polarisation through a horizontal polariser. The first lies along the ellipse's long axis, and makes it linear.
pub fn waveplates(along: &Direction) -> [f64; 2] {
    let tilt = libm::atan2(along.x + 0.0, along.z + 0.0) / 2.0;
    let ellipticity = libm::asin(along.y.clamp(-1.0, 1.0)) / 2.0;
    [tilt, (tilt - ellipticity) / 2.0].map(f64::to_degrees)
}
