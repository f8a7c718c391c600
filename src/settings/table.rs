//! The settings that several studies share. Links, controls, limits and `--help` all come from these entries.
//! A study's own settings stand in its file.

use super::Setting;
use crate::{
    circuit::{GateSet, Layout, Start},
    learn::{DECODERS, Decoder, DeviceChoice},
    shots::Window,
};

pub const GATES: Setting<GateSet> = Setting::choice(
    "gates",
    "Gates",
    &[
        ("clifford", "Clifford", GateSet::Clifford),
        ("haar", "Haar", GateSet::Haar),
        ("ising", "None (Ising)", GateSet::Ising),
    ],
    "Clifford gates can be simulated on long chains, and entangle in whole bits. Haar gates are fully random. The \
     Ising chain has no gates: in their place it measures XX on each bond with chance 1 − p.",
);

pub const LAYOUT: Setting<Layout> = Setting::choice(
    "layout",
    "Layout",
    &[(Layout::Ring.name(), "Ring", Layout::Ring), (Layout::Line.name(), "Line", Layout::Line)],
    "A ring joins the last qubit to the first. A line has open ends, as most chips do.",
);

pub const WIDTH: Setting<usize> =
    Setting::integer("L", "Qubits", 2, 4_096, "The number of qubits, which must be even on a ring.");

pub const DEPTH: Setting<usize> = Setting::integer(
    "T",
    "Steps",
    1,
    16_384,
    "The number of steps. Each entangles neighbours, then measures.",
);

pub const RATE: Setting<f64> =
    Setting::real("p", "Measurement rate", 0.0, 1.0, "The chance that each qubit is measured in each step.");

pub const CIRCUITS: Setting<u64> = Setting::integer(
    "circuits",
    "Circuits",
    1,
    1_000_000_000,
    "The number of random circuits for each L and p.",
);

/// Up to the largest whole number that JSON carries exactly.
pub const SEED: Setting<u64> =
    Setting::integer("seed", "Seed", 0, (1 << 53) - 1, "The same seed gives the same random draws.");

pub const START: Setting<Start> = Setting::choice(
    "start",
    "Initial state",
    &[("product", "Product", Start::Product), ("scrambled", "Scrambled", Start::Scrambled)],
    "All qubits start in |0⟩. A scrambled start first runs 2L layers of gates without measurements, or joins an \
     Ising chain in one cluster.",
);

pub const READOUT: Setting<f64> =
    Setting::real("readout", "Readout error", 0.0, 0.5, "The chance that each recorded bit is flipped.");

pub const DEPOLARIZE: Setting<f64> = Setting::real(
    "depolarize",
    "Gate error",
    0.0,
    1.0,
    "The chance of a random Pauli error after each gate.",
);

pub const DECODER: Setting<&dyn Decoder> = Setting {
    absent: ("none", "None"),
    ..Setting::choice(
        "decoder",
        "Decoder",
        DECODERS,
        "What learns the reference's state from shots: a search for a parity of the record, the paper's \
         convolutional network, or a small dense network.",
    )
};

pub const SHOTS: Setting<usize> = Setting::integer(
    "shots",
    "Shots per axis",
    1,
    10_000_000,
    "The runs of each circuit that a decoder learns from, validation included. It is scored on further ones.",
);

pub const WINDOW: Setting<Window> = Setting::choice(
    "window",
    "Decoder reads",
    &[
        (Window::Full.name(), "Whole record", Window::Full),
        (Window::Cone.name(), "Light-cone box", Window::Cone),
    ],
    "Every measurement, or only those in the box around the reference's light cone.",
);

/// Whether the decoder takes the paper's shortcut.
pub const AXIS: Setting<bool> = Setting::choice(
    "axis",
    "Axes trained",
    &[("all", "X, Y and Z", false), ("known", "True axis only", true)],
    "An experiment must try all three axes at every step. The paper's shortcut tells the decoder the true axis and \
     the purification time: it trains on that axis from that step on, and skips circuits that stay mixed.",
);

pub const DEVICE: Setting<DeviceChoice> = Setting::choice(
    "device",
    "Train on",
    &[
        ("auto", "Automatic", DeviceChoice::Auto),
        ("cpu", "CPU", DeviceChoice::Cpu),
        ("gpu", "GPU", DeviceChoice::Gpu),
    ],
    "Where networks train.",
);
