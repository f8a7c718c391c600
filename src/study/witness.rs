//! The local bases that prove a source's entanglement with the fewest pairs.

mod figures;
mod planning;
mod tables;

use super::{
    Preset, Study, TallyOf, own_files,
    state::{Evidence, allowance},
};
use crate::{
    circuit::Seed,
    error::Result,
    formats::{Choices, File},
    plot::Figure,
    report::Report,
    settings::{Setting, Settings},
    tomography::Allowance,
    two_qubit::Family,
};
use planning::Planning;
use std::f64::consts::TAU;

const FAMILY: Setting<Family> = Setting {
    label: "Source",
    help: "The source's family, if no file gives its state. General means a random entangled state from the seed.",
    ..super::observables::FAMILY
};

const WEIGHT: Setting<f64> =
    Setting::real("p", "Visibility p", 0.0, 1.0, "The weight of the entangled state. The rest is noise.");

const THETA: Setting<f64> =
    Setting::real("theta", "Angle θ", 0.0, TAU, "In radians, for the GI-Werner and GII-Werner families.");

const PHI: Setting<f64> = Setting::real("phi", "Phase φ", 0.0, TAU, "In radians, for the GII-Werner family.");

const TURN: Setting<f64> = Setting::real(
    "turn",
    "Turn in the fibres (°)",
    0.0,
    180.0,
    "Turns each qubit's Bloch sphere by this angle, about a random axis from the seed, as an optical fibre would.",
);

const BASES: Setting<usize> = Setting::integer(
    "bases",
    "Bases",
    1,
    3,
    "How many local bases to learn. Automatic means two or three, whichever takes fewer pairs. One never suffices.",
);

#[derive(Clone)]
pub struct Witness {
    family: Family,
    /// p, θ and φ.
    parameters: [f64; 3],
    /// In degrees.
    turn: f64,
    bases: Option<usize>,
    allowance: Allowance,
    seed: Seed,
    choices: Choices,
}

impl Study for Witness {
    const NAME: &str = "witness";
    const QUESTION: &str = "Which bases prove that your source is entangled, with the fewest pairs?";
    const PRESETS: &[Preset] = &[
        Preset { label: "A Bell pair, two bases", settings: "p=0.92&bases=2" },
        Preset { label: "Turned by fibres", settings: "turn=70&seed=2" },
        Preset { label: "Barely entangled", settings: "p=0.48" },
        Preset { label: "Unequal amplitudes", settings: "family=g2&p=0.95&theta=0.6" },
        Preset { label: "One basis is not enough", settings: "p=1&bases=1" },
    ];
    const CAN_TRAIN: bool = false;
    const TAKES_DATA: bool = true;
    const NEEDS_DATA: bool = false;

    type Work = Planning;

    fn read(settings: &mut Settings) -> Result<Self> {
        Ok(Self {
            family: settings.one(&FAMILY, "werner")?,
            parameters: [settings.one(&WEIGHT, "0.9")?, settings.one(&THETA, "1")?, settings.one(&PHI, "0")?],
            turn: settings.one(&TURN, "0")?,
            bases: settings.optional(&BASES, "auto")?,
            allowance: allowance(settings)?,
            seed: settings.seed()?,
            choices: own_files::choices(settings)?,
        })
    }

    fn table_cells(&self) -> f64 {
        1_000.0
    }

    fn plan(&self, files: &[File]) -> Result<Planning> {
        Planning::new(self, (!files.is_empty()).then(|| Evidence::read(files, &self.choices)).transpose()?)
    }

    fn report(&self, work: &Planning, tally: &TallyOf<Self>, report: &mut Report) -> Result<()> {
        work.write(tally, report)
    }

    fn figures(&self, report: &Report) -> Result<Vec<Figure>> {
        Ok([figures::power(report)?, figures::mimic(report)?].into_iter().flatten().collect())
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
