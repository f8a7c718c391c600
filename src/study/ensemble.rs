//! Random circuits for each L and p, cut into units of work.

use crate::{
    circuit::{Circuit, GateSet, Noise, Start},
    error::{Error, Result},
    settings::{Field, Settings, table::*},
    simulate::WIDEST_HAAR,
};
use std::ops::Range;

/// The work that a unit aims for: long beside a message between workers, short beside a slider's move.
const UNIT_SECONDS: f64 = 0.008;

/// Noiseless Clifford circuits unless the user says otherwise.
pub const PHYSICS_FIELDS: &[Field] =
    &[Field::one(&GATES, "clifford"), Field::one(&READOUT, "0"), Field::one(&DEPOLARIZE, "0")];

/// The circuits at one L and one p.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    /// All that they share. Its own seed is the parent of theirs.
    pub template: Circuit,
}

impl Cell {
    /// One for each L and p of the settings, by L and then by p. `depth` gives T from L.
    pub fn all(settings: &Settings, depth: impl Fn(usize) -> usize) -> Vec<Self> {
        let gates = if settings.word(&GATES) == "haar" { GateSet::Haar } else { GateSet::Clifford };
        let start = if settings.word(&START) == "scrambled" { Start::Scrambled } else { Start::Product };
        let noise = Noise { readout: settings.real(&READOUT), depolarize: settings.real(&DEPOLARIZE) };
        let mut cells = Vec::new();
        for width in settings.integers(&WIDTH) {
            for rate in settings.reals(&RATE) {
                let seed = settings.seed().child(width as u64).child(rate.to_bits());
                cells.push(Self {
                    template: Circuit { seed, width, depth: depth(width), rate, gates, start, noise },
                });
            }
        }
        cells
    }

    #[inline]
    pub fn circuit(&self, index: u64) -> Circuit {
        Circuit { seed: self.template.seed.child(index), ..self.template }
    }
}

/// Refuses Haar circuits whose state vectors would not fit in a worker.
pub fn require_simulable(cells: &[Cell]) -> Result<()> {
    match cells.iter().find(|cell| cell.template.gates == GateSet::Haar && cell.template.width > WIDEST_HAAR)
    {
        Some(Cell { template: Circuit { width, .. } }) => Err(Error::in_setting(
            "L",
            format!(
                "L must be an even number from 2 to {WIDEST_HAAR} with Haar gates, not {width}: each qubit doubles the memory."
            ),
        )),
        None => Ok(()),
    }
}

/// One default for Clifford gates and another for Haar gates, which cost far more.
pub fn by_gates(settings: &Settings, clifford: &str, haar: &str) -> String {
    if settings.word(&GATES) == "haar" { haar } else { clifford }.to_owned()
}

/// Refuses Haar gates and noise by name, for studies that count circuits as learned or not.
pub fn require_noiseless_clifford(settings: &Settings, what: &str) -> Result<()> {
    let reason = "counts circuits learned to 98%, which means something only for noiseless Clifford circuits";
    if settings.word(&GATES) != "clifford" {
        return Err(Error::in_setting("gates", format!("gates must be clifford: {what} {reason}.")));
    }
    match [&READOUT, &DEPOLARIZE].into_iter().find(|noise| settings.real(noise) > 0.0) {
        Some(noise) => {
            Err(Error::in_setting(noise.name, format!("{} must be 0: {what} {reason}.", noise.name)))
        }
        None => Ok(()),
    }
}

/// Units visit the cells in turn, so that all curves sharpen together.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    cells: u64,
    circuits: u64,
    per_unit: u64,
}

impl Schedule {
    /// `seconds` is what one circuit of the slowest cell takes; `batch` how many the decoder likes at once.
    pub fn new(cells: usize, circuits: u64, seconds: f64, batch: usize) -> Self {
        let per_unit = ((UNIT_SECONDS / seconds) as u64).max(batch as u64).clamp(1, circuits);
        Self { cells: cells as u64, circuits, per_unit }
    }

    pub fn units(&self) -> u64 {
        self.cells * self.circuits.div_ceil(self.per_unit)
    }

    /// A unit's cell, and its circuits there.
    pub fn unit(&self, unit: u64) -> (usize, Range<u64>) {
        let first = unit / self.cells * self.per_unit;
        ((unit % self.cells) as usize, first..self.circuits.min(first + self.per_unit))
    }
}
