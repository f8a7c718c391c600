//! What a decoder says of each shot in a set of records.

use crate::shots::{Axis, Key, Records, Shots, bits};

#[derive(Clone, Debug, PartialEq)]
pub enum Prediction {
    /// By axis, the packed outcomes that a key gives; nothing where there is no key.
    Outcomes([Option<Vec<u64>>; 3]),
    /// ⟨X⟩, ⟨Y⟩ and ⟨Z⟩ for each shot, each within ±1, and 0 for an axis that was not trained.
    /// Separately trained axes can give a vector outside the sphere.
    Bloch(Vec<[f32; 3]>),
}

impl Prediction {
    pub fn of_keys(keys: &[Option<Key>; 3], records: &Records) -> Self {
        Self::Outcomes(keys.each_ref().map(|key| key.as_ref().map(|key| records.parity(key))))
    }

    pub fn component(&self, shot: usize, axis: Axis) -> f64 {
        match self {
            Self::Outcomes(outcomes) => {
                outcomes[axis as usize].as_ref().map_or(0.0, |packed| sign(bits::get(packed, shot)))
            }
            Self::Bloch(vectors) => f64::from(vectors[shot][axis as usize]),
        }
    }

    /// How many labels it gets right. With no opinion it guesses +1.
    pub fn correct(&self, shots: &Shots) -> usize {
        match self {
            Self::Outcomes(outcomes) => match &outcomes[shots.axis as usize] {
                Some(packed) => shots.count() - bits::distance(packed, &shots.labels),
                None => shots.count() - bits::count_ones(&shots.labels),
            },
            Self::Bloch(_) => (0..shots.count())
                .filter(|&shot| (self.component(shot, shots.axis) < 0.0) == shots.label(shot))
                .count(),
        }
    }

    /// Visits each kind of shot once: the predicted vector, with its component along the measured axis
    /// multiplied by the outcome, and how many shots are of that kind. Other components may lose their signs.
    pub(super) fn for_each_kind(&self, shots: &Shots, mut visit: impl FnMut([f64; 3], f64)) {
        let measured = shots.axis as usize;
        match self {
            Self::Outcomes(outcomes) => {
                let mut vector = outcomes.each_ref().map(|packed| f64::from(packed.is_some()));
                let correct = self.correct(shots);
                visit(vector, correct as f64);
                vector[measured] *= -1.0;
                visit(vector, (shots.count() - correct) as f64);
            }
            Self::Bloch(vectors) => {
                for (shot, vector) in vectors.iter().enumerate() {
                    let mut vector = vector.map(f64::from);
                    vector[measured] *= sign(shots.label(shot));
                    visit(vector, 1.0);
                }
            }
        }
    }
}

fn sign(bit: bool) -> f64 {
    if bit { -1.0 } else { 1.0 }
}
