//! The settings that several studies share. Links, controls, limits and `--help` all come from these entries.
//! A study's own settings stand in its file.

use super::{Kind, Setting};

pub const GATES: Setting = Setting::choice(
    "gates",
    "Gates",
    &[("clifford", "Clifford"), ("haar", "Haar")],
    "Clifford gates purify the reference all at once. Haar gates are fully random, and purify it gradually.",
);

pub const WIDTH: Setting = Setting {
    kind: Kind::Integer { min: 2, max: 4_096, step: 2 },
    ..Setting::integer("L", "Qubits", 0, 0, "The number of qubits on the ring.")
};

pub const DEPTH: Setting = Setting::integer(
    "T",
    "Steps",
    1,
    16_384,
    "The number of steps. Each is one layer of gates, then measurements.",
);

pub const RATE: Setting =
    Setting::real("p", "Measurement rate", 0.0, 1.0, "The chance that each qubit is measured in each step.");

pub const CIRCUITS: Setting = Setting::integer(
    "circuits",
    "Circuits",
    1,
    1_000_000_000,
    "The number of random circuits for each L and p.",
);

/// Up to the largest whole number that JSON carries exactly.
pub const SEED: Setting =
    Setting::integer("seed", "Seed", 0, (1 << 53) - 1, "The same seed gives the same random draws.");

pub const START: Setting = Setting::choice(
    "start",
    "Initial state",
    &[("product", "Product"), ("scrambled", "Scrambled")],
    "All qubits start in |0⟩. A scrambled start first runs 2L layers of gates without measurements.",
);

pub const READOUT: Setting =
    Setting::real("readout", "Readout error", 0.0, 0.5, "The chance that each recorded bit is flipped.");

pub const DEPOLARIZE: Setting = Setting::real(
    "depolarize",
    "Gate error",
    0.0,
    1.0,
    "The chance of a random Pauli error after each gate.",
);

pub const DECODER: Setting = Setting::choice(
    "decoder",
    "Decoder",
    &[("none", "None"), ("parity", "Parity"), ("cnn", "CNN"), ("mlp", "MLP")],
    "What learns the reference's state from shots: a search for a parity of the record, the paper's \
     convolutional network, or a small dense network.",
);

pub const SHOTS: Setting = Setting::integer(
    "shots",
    "Shots per axis",
    1,
    10_000_000,
    "The runs of each circuit that a decoder learns from, validation included. It is scored on further ones.",
)
.or_auto();

pub const WINDOW: Setting = Setting::choice(
    "window",
    "Decoder reads",
    &[("full", "Whole record"), ("cone", "Light-cone box")],
    "Every measurement, or only those in the box around the reference's light cone.",
);

pub const AXIS: Setting = Setting::choice(
    "axis",
    "Axes trained",
    &[("all", "X, Y and Z"), ("known", "True axis only")],
    "An experiment must try all three axes. The paper's shortcut trains on the true one and skips circuits \
     that stay mixed.",
);

pub const DEVICE: Setting = Setting::choice(
    "device",
    "Train on",
    &[("auto", "Automatic"), ("cpu", "CPU"), ("gpu", "GPU")],
    "Where networks train.",
);
