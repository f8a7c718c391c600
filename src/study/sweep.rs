//! Does one job on many random circuits of each of some templates.

use super::{Cost, Work};
use crate::{
    circuit::{Brickwork, GateSet},
    error::Result,
    formats::PlannedFile,
    pace::Pace,
    report::{Indexed, Tally},
};

/// A batch holds about this many sites times layers of the plainest work. That takes some milliseconds: long
/// beside a message between workers, and short beside a slider's move.
const BATCH_SIZE: f64 = (1 << 21) as f64;

/// And no more circuits than this, whose descriptions it holds in memory.
const MOST_IN_BATCH: usize = 8_192;

/// A long run has up to 64 batches in each unit, so long as each template keeps this many units.
const AMPLE_UNITS: u64 = 512;

#[expect(async_fn_in_trait, reason = "a unit stays on the thread that starts it")]
pub trait Job: Send + Sync + 'static {
    /// Of the circuits of one template.
    type Tally: Tally;

    /// The time for one circuit, and the memory for a batch.
    fn cost(&self, template: &Brickwork) -> Cost;

    /// How many circuits to take at once. See [`batch`].
    fn batch(&self, template: &Brickwork) -> usize;

    /// Adds some circuits of one template, and at least one, to its tally.
    async fn run(&self, circuits: &[Brickwork], tally: &mut Self::Tally, pace: &Pace<'_>) -> Result<()>;

    /// Any files about a template.
    fn files(&self, _template: &Brickwork) -> Vec<PlannedFile> {
        Vec::new()
    }
}

/// The batch for a job that simulates each circuit with so many trajectories, and does `repeats` times the work of
/// finding a purification time. These are fixed counts, so that no refitted time estimate moves a unit.
pub fn batch(template: &Brickwork, trajectories: f64, repeats: f64) -> usize {
    let per_site = match template.gates {
        GateSet::Clifford => 1.0 + (template.width / 128) as f64,
        GateSet::Ising => 4.0 + (template.width / 32) as f64,
        GateSet::Haar => 128.0 + libm::exp2(template.width as f64) * trajectories / 32.0,
    };
    (BATCH_SIZE / (2.0 * template.gate_count() * (per_site + repeats))) as usize
}

/// Units visit the templates in turn, so that all curves sharpen together.
pub struct Sweep<J> {
    pub job: J,
    pub templates: Vec<Brickwork>,
    circuits: u64,
    batch: u64,
    per_unit: u64,
}

impl<J: Job> Sweep<J> {
    /// `circuits` is the number for each template.
    pub fn new(job: J, templates: Vec<Brickwork>, circuits: u64) -> Self {
        let batch =
            templates.iter().map(|template| job.batch(template)).fold(MOST_IN_BATCH, usize::min).max(1)
                as u64;
        let per_unit = batch * (circuits / batch / AMPLE_UNITS).clamp(1, 64);
        Self { job, templates, circuits, batch, per_unit }
    }

    /// Each template that has a result so far, with that result.
    pub fn results<'a>(
        &'a self,
        tally: &'a Indexed<J::Tally>,
    ) -> impl Iterator<Item = (&'a Brickwork, &'a J::Tally)> {
        tally.iter().filter_map(|(index, tally)| Some((self.templates.get(index)?, tally)))
    }
}

impl<J: Job> Work for Sweep<J> {
    type Tally = Indexed<J::Tally>;

    fn units(&self) -> u64 {
        self.templates.len() as u64 * self.circuits.div_ceil(self.per_unit)
    }

    fn cost(&self) -> Cost {
        let each = self.templates.iter().map(|template| self.job.cost(template));
        each.sum::<Cost>().times(self.circuits as f64)
    }

    async fn run_unit(&self, unit: u64, pace: &Pace<'_>) -> Result<Self::Tally> {
        let (round, index) =
            (unit / self.templates.len() as u64, (unit % self.templates.len() as u64) as usize);
        let (mut tally, end) = (J::Tally::default(), self.circuits.min((round + 1) * self.per_unit));
        for first in (round * self.per_unit..end).step_by(self.batch as usize) {
            let members =
                (first..end.min(first + self.batch)).map(|member| self.templates[index].member(member));
            self.job.run(&Vec::from_iter(members), &mut tally, pace).await?;
            pace.pause_if_due().await?;
        }
        Ok(Indexed::one(index, tally))
    }

    fn files(&self) -> impl Iterator<Item = PlannedFile> {
        self.templates.iter().flat_map(|template| self.job.files(template))
    }
}
