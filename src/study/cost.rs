//! What work will take. Bytes are upper bounds, which tests/memory.rs checks. Seconds are fitted to one worker of
//! the machine in docs/performance.md, and only ever shown: no result and no unit depends on them.

use crate::{
    circuit::{Brickwork, GateSet, Source},
    simulate::LONG_CHAIN,
};

/// What one cell of a table takes in all: in the report, as JSON, and in the figures and files made from it.
pub const CELL_BYTES: f64 = 260.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub seconds: f64,
    /// Held by each unit while it runs.
    pub unit_bytes: f64,
    /// Held once for the whole run, such as the user's data.
    pub shared_bytes: f64,
    /// The setting that most drives the memory, if one does, and how to need less.
    pub remedy: (Option<&'static str>, &'static str),
    /// Whether running needs the neural bundle. Planning and reporting never do.
    pub is_neural: bool,
}

impl Cost {
    /// This and then `other`.
    pub fn and(self, other: Self) -> Self {
        Self {
            seconds: self.seconds + other.seconds,
            shared_bytes: self.shared_bytes + other.shared_bytes,
            is_neural: self.is_neural || other.is_neural,
            ..if self.unit_bytes >= other.unit_bytes { self } else { other }
        }
    }

    /// This so many times, one after another.
    pub fn times(self, count: f64) -> Self {
        Self { seconds: self.seconds * count, ..self }
    }

    /// This, while so many more bytes are held.
    pub fn holding(self, bytes: f64) -> Self {
        Self { unit_bytes: self.unit_bytes + bytes, ..self }
    }
}

impl std::iter::Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), Self::and)
    }
}

const LOWER: (Option<&str>, &str) = (None, "Lower L, T or shots.");

/// More than any circuit like this one has, but for one in millions.
pub fn most_measurements(circuit: &Brickwork) -> f64 {
    let mean = circuit.expected_measurements();
    mean + (5.0 * mean.sqrt()).max(6.0 * circuit.rate.ceil())
}

/// The records of so many shots, in up to six sets, with their places.
pub fn record_bytes(circuit: &Brickwork, shots: f64) -> f64 {
    (most_measurements(circuit) + 1.0) * (shots / 8.0 + 112.0)
}

fn stabilizer_bytes(circuit: &Brickwork) -> f64 {
    16.0 * (circuit.width + 1) as f64 * (circuit.width / 64 + 1) as f64
}

fn critical_rate(circuit: &Brickwork) -> f64 {
    if circuit.gates == GateSet::Ising { 0.5 } else { 0.16 }
}

/// Running a Clifford circuit's unsigned stabilizers through so many of its steps.
fn stabilizers(circuit: &Brickwork, steps: f64) -> Cost {
    let (width, blocks) = (circuit.width as f64, (circuit.width / 64 + 1) as f64);
    let (layers, rate) = (
        steps + circuit.scrambling_layers() as f64,
        circuit.expected_measurements() / width / circuit.depth as f64,
    );
    let per_measurement = width * (0.36 + 0.23 * blocks.min(1.0 + layers / 64.0));
    let mut nanoseconds = width * (layers * (5.0 + 0.4 * blocks) + steps * rate * per_measurement);
    let mut unit_bytes = 3.0 * stabilizer_bytes(circuit) * if circuit.starts_mixed() { 4.0 } else { 1.0 };
    if circuit.width >= LONG_CHAIN {
        // Rows stay short, unless the entanglement grows with the length.
        let is_dense = circuit.gates == GateSet::Clifford && circuit.rate < 0.15;
        let long_rows = if is_dense { rate * width * width.min(layers) / 2_000.0 } else { 0.0 };
        nanoseconds = nanoseconds.min(width * layers * (27.0 + 40.0 * rate + long_rows));
        // The tiles, and two copies as strings in lists that double as they grow.
        unit_bytes = (7.0 * stabilizer_bytes(circuit) + 400.0 * width)
            * if circuit.starts_mixed() { 2.0 } else { 1.0 };
    }
    Cost { seconds: 1e-9 * nanoseconds, unit_bytes, remedy: LOWER, ..Cost::default() }
}

/// The qubits in a circuit's whole state. A mixed start doubles them.
pub fn state_qubits(circuit: &Brickwork) -> usize {
    circuit.width * (1 + usize::from(circuit.starts_mixed()))
}

/// Following one circuit's whole state, and reading its regions' entropies so many times.
pub fn regions(circuit: &Brickwork, readings: f64) -> Cost {
    let remedy = (Some("L"), "Lower L.");
    if circuit.is_clifford() {
        let cost = stabilizers(circuit, circuit.depth as f64).holding(200.0 * circuit.width as f64);
        return Cost { seconds: cost.seconds + 2e-7 * readings * circuit.width as f64, remedy, ..cost };
    }
    // A measured qubit takes no room until a gate reaches it.
    let amplitudes = libm::exp2(state_qubits(circuit) as f64);
    let live = amplitudes * libm::pow(1.0 - circuit.rate / 2.0, circuit.width as f64);
    let nanoseconds = circuit.gate_count() * (900.0 + live) + readings * (5e3 + 3.0 * live * live.sqrt());
    let program = program_bytes(circuit) + 8.0 * (state_qubits(circuit) * circuit.depth) as f64;
    Cost { seconds: 1e-9 * nanoseconds, unit_bytes: 64.0 * amplitudes + program, remedy, ..Cost::default() }
}

fn program_bytes(circuit: &Brickwork) -> f64 {
    450.0 * (circuit.gate_count() + most_measurements(circuit) + circuit.depth as f64)
}

/// A rough guess of the share of its steps that a Clifford circuit spends mixed.
pub fn mixed_share(circuit: &Brickwork) -> f64 {
    let (width, excess) = (circuit.width as f64, circuit.rate - critical_rate(circuit));
    let in_the_bulk = if excess > 0.0 { 2.0 + 0.5 * libm::pow(excess, -1.3) } else { f64::INFINITY };
    let on_the_ring = 8.0 * width * libm::exp((-3.0 * excess * width).clamp(0.0, 30.0));
    let lifetimes = circuit.depth as f64 / in_the_bulk.min(on_the_ring);
    0.7 * -libm::expm1(-lifetimes) / lifetimes
}

/// Finding one Clifford circuit's purification time.
pub fn purification(circuit: &Brickwork) -> Cost {
    stabilizers(circuit, circuit.depth as f64 * mixed_share(circuit))
}

/// Drawing so many shots of one circuit, and following the reference's state through `traced` of them.
pub fn sampling(circuit: &Brickwork, shots: f64, traced: f64) -> Cost {
    let mut cost = match circuit.gates {
        GateSet::Clifford | GateSet::Ising => tableau(circuit, shots),
        GateSet::Haar => state_vector(circuit, shots),
    };
    cost.seconds += 4e-9 * circuit.noise.readout * shots * circuit.expected_measurements();
    cost.holding(record_bytes(circuit, shots) + 12.0 * traced * circuit.depth as f64)
}

/// Running a Clifford circuit in so many lanes.
pub fn tableau(circuit: &Brickwork, lanes: f64) -> Cost {
    let width = circuit.width as f64;
    let spread = width.min(2.0 * (circuit.depth + circuit.scrambling_layers()) as f64);
    let per_gate = 28.0 + width / 40.0 + circuit.noise.depolarize * lanes * (12.0 + spread);
    let per_measurement = 2.0 * width * (1.0 + spread / 64.0) + lanes / 64.0 * (1.3 + spread / 50.0);
    let seconds =
        1e-9 * (circuit.gate_count() * per_gate + circuit.expected_measurements() * per_measurement);
    let unit_bytes = 2.0 * stabilizer_bytes(circuit) + (width + 2.0) * (lanes / 8.0 + 48.0);
    Cost { seconds, unit_bytes, remedy: LOWER, ..Cost::default() }
}

fn state_vector(circuit: &Brickwork, shots: f64) -> Cost {
    let (width, layers) = (circuit.width as f64, circuit.depth + circuit.scrambling_layers());
    let (mut branches, mut nanoseconds) = (1.0_f64, 0.0);
    for layer in 0..layers {
        let measurements = if layer < circuit.scrambling_layers() { 0.0 } else { circuit.rate * width };
        let per_layer = width / 2.0 * (60.0 + libm::exp2(width - 0.93 * measurements));
        // A site is measured with chance p, which doubles the branches: a factor 1 + p on average.
        let growth = libm::pow(1.0 + circuit.rate, measurements / circuit.rate.max(1e-9));
        nanoseconds += branches * per_layer + shots * (2.0 + 6.0 * measurements) + 280.0 * width;
        branches = (branches * growth + shots * circuit.noise.depolarize * width / 2.0).min(shots);
    }
    let forks = if circuit.noise.depolarize > 0.0 { f64::INFINITY } else { most_measurements(circuit) + 4.0 };
    let states = 16.0 * libm::exp2(width) * (3.0 + libm::log2(shots).min(forks));
    let program = program_bytes(circuit);
    let remedy = match states > program + record_bytes(circuit, shots) {
        true => (Some("L"), "Lower L: with Haar gates, each qubit doubles the memory."),
        false => LOWER,
    };
    Cost {
        seconds: 1e-9 * nanoseconds,
        unit_bytes: states + program + 24.0 * shots,
        remedy,
        ..Cost::default()
    }
}
