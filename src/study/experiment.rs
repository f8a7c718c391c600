//! A study with its settings and data, which a host has agreed to run.

use super::{
    Cost, Study,
    cost::CELL_BYTES,
    erased::{AnyPlan, AnyTally},
    parse,
};
use crate::{
    error::{Error, Result},
    formats::{File, PlannedFile},
    limits::Memory,
    pace::Pace,
    report::{self, Report, Row},
    settings::{Settings, link},
};

/// The share of its bytes that a table's cell takes in each thread's tally.
const TALLY_SHARE: f64 = 0.1;

/// Tables of gates, buffers, and whatever else does not grow with the settings.
const BASE_BYTES: f64 = 8e6;

/// ```
/// use entlab::{limits::Memory, pace::Pace, study::Experiment};
///
/// let experiment = Experiment::new("study=entropy&L=8&T=1&p=1&circuits=50", &[], Memory::DEFAULT)?;
/// let report = pollster::block_on(experiment.run(&Pace::unattended()))?;
/// assert_eq!(report.table("entropy")[0]["exact"], 0.0);
/// # Ok::<(), entlab::error::Error>(())
/// ```
pub struct Experiment {
    pub settings: Settings,
    pub cost: Cost,
    table_bytes: f64,
    memory: Memory,
    plan: Box<dyn AnyPlan>,
}

impl Experiment {
    /// `text` is a settings string or a link. What could not run within `memory` is refused at once.
    pub fn new(text: &str, data: &[File], memory: Memory) -> Result<Self> {
        let (definition, mut settings) = parse(text)?;
        if definition.reads_circuit && !data.is_empty() {
            super::own_circuit::expect_file(&mut settings);
        }
        let study = definition.read(&mut settings)?;
        if !definition.takes_data && !definition.reads_circuit && !data.is_empty() {
            return Err(Error::refused(format!("The {} study reads no data files.", definition.name)));
        }
        let table_bytes = CELL_BYTES * study.table_cells();
        let remedy = "Ask for fewer rows: lower T or circuits, or list fewer values.";
        memory.require(BASE_BYTES + table_bytes, "The report's tables", remedy)?;
        let plan = study.plan(data)?;
        let experiment = Self { settings, cost: plan.cost(), table_bytes, memory, plan };
        let (setting, remedy) = experiment.cost.remedy;
        let fits = memory.require(experiment.bytes(1), "This run", remedy);
        fits.map_err(|error| Error { setting: setting.map(str::to_owned), ..error })?;
        Ok(experiment)
    }

    /// The most that a run holds, on so many threads. The tables are made when the units are done.
    pub fn bytes(&self, threads: usize) -> f64 {
        let running = threads as f64 * (self.cost.unit_bytes + TALLY_SHARE * self.table_bytes);
        BASE_BYTES + self.cost.shared_bytes + running.max(self.table_bytes)
    }

    /// As many of the threads on offer as the memory allows.
    pub fn threads(&self, offered: usize) -> usize {
        (2..=offered).take_while(|&threads| self.bytes(threads) <= self.memory.0).last().unwrap_or(1)
    }

    /// The text after `#` in this experiment's address.
    pub fn link(&self) -> String {
        link::write(&self.settings.pairs())
    }

    pub fn units(&self) -> u64 {
        self.plan.units()
    }

    pub fn understood(&self) -> Vec<Row> {
        self.plan.understood()
    }

    pub fn preview(&self) -> Option<String> {
        self.plan.preview()
    }

    /// The study's own files, to make one at a time, once the report is out of memory.
    pub fn files(&self) -> impl Iterator<Item = PlannedFile> {
        self.plan.files()
    }

    pub fn require_room_for(&self, file: &PlannedFile) -> Result<()> {
        let work = format!("Writing {}", file.name);
        self.memory.require(BASE_BYTES + file.working_bytes, &work, "Lower shots, L or T.")
    }

    /// An empty tally, to run units into.
    pub fn tally(&self) -> Box<dyn AnyTally + '_> {
        self.plan.tally()
    }

    /// `complete` says that the tally holds every unit.
    pub fn report(&self, tally: &dyn AnyTally, complete: bool) -> Result<Report> {
        let (format, engine) = (report::FORMAT, report::ENGINE.to_owned());
        let (link, settings) = (self.link(), self.settings.to_json());
        let mut report = Report { format, engine, link, settings, complete, ..Report::default() };
        tally.write(&mut report)?;
        Ok(report)
    }

    /// Runs every unit on this thread.
    pub async fn run(&self, pace: &Pace<'_>) -> Result<Report> {
        let mut tally = self.tally();
        for unit in 0..self.units() {
            tally.run_unit(unit, pace).await?;
        }
        self.report(&*tally, true)
    }
}

/// The typed settings of a link that must be of the study `S`, and the same spelled out.
pub fn read<S: Study>(text: &str) -> Result<(S, Settings)> {
    let (definition, mut settings) = parse(text)?;
    if definition.name != S::NAME {
        return Err(Error::in_setting("study", format!("study must be {} here.", S::NAME)));
    }
    let study = S::read(&mut settings)?;
    settings.require_all_read()?;
    Ok((study, settings))
}
