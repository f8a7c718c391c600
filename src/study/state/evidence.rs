//! What the user knows of a two-qubit state, and the errors to allow for in counts.

use crate::{
    error::{Error, Result},
    formats::{
        Choices, File,
        state::{self, Measured},
    },
    settings::{Setting, Settings},
    study::{Cost, own_files::Account},
    tomography::{Allowance, Assessment, Tomography},
};

const DRIFT: Setting<f64> = Setting::real(
    "drift",
    "Drift of the source",
    0.0,
    1.0,
    "By what share the source's brightness varies from one count to the next, as a standard deviation. Automatic \
     means 0.05, unless the counts measure it.",
);

const DETECTORS: Setting<f64> = Setting::real(
    "detectors",
    "Unequal detectors",
    0.0,
    0.5,
    "By what share one detector may be weaker than another.",
);

pub fn allowance(settings: &mut Settings) -> Result<Allowance> {
    Ok(Allowance { drift: settings.optional(&DRIFT, "auto")?, detectors: settings.one(&DETECTORS, "0.15")? })
}

pub enum Evidence {
    Matrix(Box<Assessment>),
    Counts(Tomography),
}

impl Evidence {
    pub fn read(files: &[File], choices: &Choices) -> Result<(Self, Account)> {
        let ((name, measured), account) = Account::of(choices, |intake| state::read(files, intake))?;
        let evidence = match measured {
            Measured::Matrix(matrix) => {
                matrix.assess().map(|found| Self::Matrix(Box::new(found))).map_err(|cause| {
                    format!(
                        "this matrix is not a state, even allowing for rounding and noise, because {cause}"
                    )
                })
            }
            Measured::Counts(counts) => Tomography::new(&counts).map(Self::Counts),
        };
        Ok((evidence.map_err(|cause| Error::refused(format!("{name}: {cause}.")))?, account))
    }

    /// Of holding it, and of so many fits to it.
    pub fn cost(&self, fits: usize) -> Cost {
        let Self::Counts(counts) = self else {
            return Cost { seconds: 0.001, ..Cost::default() };
        };
        let settings = counts.settings().len() as f64;
        Cost {
            seconds: fits as f64 * (1.5e-4 + 3e-6 * settings),
            shared_bytes: 3_200.0 * settings,
            remedy: (None, "Give fewer rows."),
            ..Cost::default()
        }
    }
}
