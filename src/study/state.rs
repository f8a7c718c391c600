//! Whether the user's own two-qubit state is entangled.

mod evidence;
pub(super) mod figures;
mod findings;
mod network;
pub(super) mod tables;

pub(super) use evidence::{Evidence, allowance};

use super::{
    Cost, Study, TallyOf, Work,
    own_files::{self, Account},
};
use crate::{
    circuit::Seed,
    error::Result,
    formats::{Choices, File, saved},
    learn::branching::Model,
    pace::Pace,
    plot::Figure,
    report::Report,
    settings::Settings,
    tomography::Allowance,
};

pub struct OwnState {
    allowance: Allowance,
    seed: Seed,
    choices: Choices,
}

pub struct Measurement {
    account: Account,
    evidence: Evidence,
    /// A network from the observables study, to give its estimate too.
    model: Option<Model>,
    allowance: Allowance,
    seed: Seed,
}

impl Study for OwnState {
    const NAME: &str = "state";
    const QUESTION: &str = "Is your own two-qubit state entangled?";
    const CAN_TRAIN: bool = false;
    const TAKES_DATA: bool = true;

    type Work = Measurement;

    fn read(settings: &mut Settings) -> Result<Self> {
        Ok(Self {
            allowance: allowance(settings)?,
            seed: settings.seed()?,
            choices: own_files::choices(settings)?,
        })
    }

    /// The counts' own table grows with the data, and is in the work's cost.
    fn table_cells(&self) -> f64 {
        200.0
    }

    fn plan(&self, files: &[File]) -> Result<Measurement> {
        let (mut model, mut states, mut networks) = (None, Vec::new(), Vec::new());
        for file in files {
            match saved::json(file).ok().filter(Model::is_model) {
                Some(json) => {
                    model = Some(Model::from_json(&json)?);
                    networks.push(&file.name);
                }
                None => states.push(file.clone()),
            }
        }
        let (evidence, mut account) = Evidence::read(&states, &self.choices)?;
        if let [_, .., last] = networks[..] {
            account.note(format!("Of {} networks, only the last, {last}, was used.", networks.len()));
        }
        Ok(Measurement { account, evidence, model, allowance: self.allowance, seed: self.seed })
    }

    fn report(&self, work: &Measurement, tally: &TallyOf<Self>, report: &mut Report) -> Result<()> {
        let found = tally.clone().unwrap_or_default();
        (report.tables, report.notes) = (found.tables, found.notes);
        work.account.write(report);
        Ok(())
    }

    fn figures(&self, report: &Report) -> Result<Vec<Figure>> {
        Ok([figures::counts(report)?, figures::spectrum(report)?].into_iter().flatten().collect())
    }
}

impl Work for Measurement {
    /// The one unit's finished rows and notes.
    type Tally = Option<Report>;

    fn units(&self) -> u64 {
        1
    }

    fn cost(&self) -> Cost {
        self.evidence.cost(2 * findings::RESAMPLES)
    }

    fn preview(&self) -> Option<String> {
        self.account.preview()
    }

    async fn run_unit(&self, _: u64, pace: &Pace<'_>) -> Result<Self::Tally> {
        Ok(Some(match &self.evidence {
            Evidence::Matrix(assessment) => self.of_matrix(assessment),
            Evidence::Counts(counts) => self.of_counts(counts, pace).await?,
        }))
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
