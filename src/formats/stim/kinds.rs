//! What each name in Stim's language stands for.

use crate::circuit::{Axis, ChannelKind, StimGate};

#[derive(Clone, Copy)]
pub enum Kind {
    Annotation(&'static str),
    Tick,
    Gate(&'static StimGate),
    /// Of one Pauli, on each qubit or on each pair.
    Measure {
        axis: Axis,
        qubits: usize,
        resets: bool,
    },
    MeasureProducts,
    /// Adds constants to the record.
    Pad,
    Reset(Axis),
    PhaseProducts {
        is_inverse: bool,
    },
    /// On each qubit or pair. `shares` gives [`crate::circuit::Channel::chances`] from its arguments.
    Noise {
        qubits: usize,
        arguments: usize,
        kind: ChannelKind,
        shares: fn(&[f64]) -> Vec<f64>,
    },
    Correlated(ChannelKind),
    /// A channel that Stim defines to do nothing.
    NoError,
}

const ANNOTATIONS: [&str; 4] = ["DETECTOR", "OBSERVABLE_INCLUDE", "QUBIT_COORDS", "SHIFT_COORDS"];

/// Spreads a chance evenly over some of so many Paulis.
fn even(chance: f64, some: std::ops::Range<usize>, paulis: usize) -> Vec<f64> {
    (0..paulis).map(|pauli| if some.contains(&pauli) { chance / some.len() as f64 } else { 0.0 }).collect()
}

impl Kind {
    /// `name` is in capitals.
    pub fn of(name: &str) -> Option<Self> {
        let noise =
            |qubits, arguments, shares| Self::Noise { qubits, arguments, kind: ChannelKind::Plain, shares };
        let heralded =
            |arguments, shares| Self::Noise { qubits: 1, arguments, kind: ChannelKind::Heralded, shares };
        let but_identity = |chances: &[f64]| [&[0.0], chances].concat();
        Some(match name {
            "TICK" => Self::Tick,
            "MPP" => Self::MeasureProducts,
            "MPAD" => Self::Pad,
            "SPP" | "SPP_DAG" => Self::PhaseProducts { is_inverse: name != "SPP" },
            "X_ERROR" => noise(1, 1, |chances| even(chances[0], 1..2, 4)),
            "Y_ERROR" => noise(1, 1, |chances| even(chances[0], 2..3, 4)),
            "Z_ERROR" => noise(1, 1, |chances| even(chances[0], 3..4, 4)),
            "DEPOLARIZE1" => noise(1, 1, |chances| even(chances[0], 1..4, 4)),
            "DEPOLARIZE2" => noise(2, 1, |chances| even(chances[0], 1..16, 16)),
            "PAULI_CHANNEL_1" => noise(1, 3, but_identity),
            "PAULI_CHANNEL_2" => noise(2, 15, but_identity),
            "HERALDED_ERASE" => heralded(1, |chances| even(chances[0], 0..4, 4)),
            "HERALDED_PAULI_CHANNEL_1" => heralded(4, <[f64]>::to_vec),
            "E" | "CORRELATED_ERROR" => Self::Correlated(ChannelKind::Correlated),
            "ELSE_CORRELATED_ERROR" => Self::Correlated(ChannelKind::Alternative),
            "I_ERROR" | "II_ERROR" => Self::NoError,
            _ => {
                let annotation = ANNOTATIONS.into_iter().find(|&own| own == name).map(Self::Annotation);
                return StimGate::named(name)
                    .map(Self::Gate)
                    .or(annotation)
                    .or_else(|| Self::of_collapse(name));
            }
        })
    }

    /// `M`, `MR` or `R`, and a basis that is Z unless it is named. `M` may name it twice.
    fn of_collapse(name: &str) -> Option<Self> {
        let stem = name.trim_end_matches(['X', 'Y', 'Z']);
        let basis = &name.as_bytes()[stem.len()..];
        let axis = Axis::from_letter(basis.first().map_or('Z', |&letter| letter.into()))?;
        Some(match (stem, basis) {
            ("R", [] | [_]) => Self::Reset(axis),
            ("M" | "MR", [] | [_]) => Self::Measure { axis, qubits: 1, resets: stem == "MR" },
            ("M", [first, second]) if first == second => Self::Measure { axis, qubits: 2, resets: false },
            _ => return None,
        })
    }
}
