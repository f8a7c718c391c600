//! Hides each study's types behind the same few objects, so that hosts need not know them.

use super::{Cost, Study, TallyOf, Work};
use crate::{
    error::{Error, Result},
    formats::{File, PlannedFile},
    pace::{Pace, Pending},
    plot::Figure,
    report::{Report, Row, Tally},
    settings::Settings,
};
use std::collections::BTreeSet;

pub fn read<S: Study>(settings: &mut Settings) -> Result<Box<dyn AnyStudy>> {
    Ok(Box::new(S::read(settings)?))
}

/// False only in the page's first download.
pub const HAS_STUDIES: bool = cfg!(any(feature = "studies", not(target_arch = "wasm32")));

/// Refuses a study that this bundle of the page leaves out, which lets the linker drop its code.
#[inline(always)]
fn require_bundled<S: Study>(study: &S) -> Result<()> {
    let is_bundled = const {
        if cfg!(not(target_arch = "wasm32")) {
            true
        } else if cfg!(feature = "neural") {
            S::CAN_TRAIN && (cfg!(feature = "files") || !S::TAKES_DATA)
        } else {
            S::IS_IN_CORE || cfg!(feature = "studies")
        }
    };
    match is_bundled && (HAS_STUDIES || study.fits_core()) {
        true => Ok(()),
        false => Err(Error::failed("This study is in another of the page's bundles.")),
    }
}

pub trait AnyStudy {
    fn fits_core(&self) -> bool;
    fn table_cells(&self) -> f64;
    fn plan(self: Box<Self>, data: &[File]) -> Result<Box<dyn AnyPlan>>;
    fn figures(&self, report: &Report) -> Result<Vec<Figure>>;
}

impl<S: Study> AnyStudy for S {
    fn fits_core(&self) -> bool {
        Study::fits_core(self)
    }

    fn table_cells(&self) -> f64 {
        Study::table_cells(self)
    }

    fn plan(self: Box<Self>, data: &[File]) -> Result<Box<dyn AnyPlan>> {
        require_bundled(&*self)?;
        // The page sends every job with files to a bundle that has the readers.
        if const { S::TAKES_DATA && cfg!(all(target_arch = "wasm32", not(feature = "files"))) } {
            return Err(Error::refused("This study reads your own files. Give them as data."));
        }
        Ok(Box::new(Plan { work: Study::plan(&*self, data)?, study: *self }))
    }

    fn figures(&self, report: &Report) -> Result<Vec<Figure>> {
        require_bundled(self)?;
        Study::figures(self, report)
    }
}

struct Plan<S: Study> {
    study: S,
    work: S::Work,
}

pub trait AnyPlan: Send + Sync {
    fn units(&self) -> u64;
    fn cost(&self) -> Cost;
    fn understood(&self) -> Vec<Row>;
    fn preview(&self) -> Option<String>;
    fn files(&self) -> Box<dyn Iterator<Item = PlannedFile> + '_>;
    /// An empty tally.
    fn tally(&self) -> Box<dyn AnyTally + '_>;
}

impl<S: Study> AnyPlan for Plan<S> {
    fn units(&self) -> u64 {
        self.work.units()
    }

    fn cost(&self) -> Cost {
        self.work.cost()
    }

    fn understood(&self) -> Vec<Row> {
        self.work.understood()
    }

    fn preview(&self) -> Option<String> {
        self.work.preview()
    }

    fn files(&self) -> Box<dyn Iterator<Item = PlannedFile> + '_> {
        // The page asks only `studies` and `files` for these, so its other bundles do without the writers.
        if const { cfg!(all(target_arch = "wasm32", any(not(feature = "studies"), feature = "neural"))) } {
            return Box::new(std::iter::empty());
        }
        Box::new(self.work.files())
    }

    fn tally(&self) -> Box<dyn AnyTally + '_> {
        Box::new(Sum { plan: self, tally: Default::default() })
    }
}

struct Sum<'a, S: Study> {
    plan: &'a Plan<S>,
    /// With the units' notes.
    tally: (TallyOf<S>, BTreeSet<String>),
}

/// The sum of some of an experiment's units.
pub trait AnyTally {
    /// Runs a unit, and adds it.
    fn run_unit<'a>(&'a mut self, unit: u64, pace: &'a Pace) -> Pending<'a, Result<()>>;
    /// Only the same experiment, in the same build, can add it to another.
    fn to_json(&self) -> String;
    fn add_json(&mut self, json: &str) -> Result<()>;
    fn write(&self, report: &mut Report) -> Result<()>;
}

impl<S: Study> AnyTally for Sum<'_, S> {
    fn run_unit<'a>(&'a mut self, unit: u64, pace: &'a Pace) -> Pending<'a, Result<()>> {
        Box::pin(async move {
            let tally = self.plan.work.run_unit(unit, pace).await?;
            self.tally.merge((tally, pace.take_notes()));
            Ok(())
        })
    }

    fn to_json(&self) -> String {
        serde_json::to_string(&self.tally).expect("a tally is plain data")
    }

    fn add_json(&mut self, json: &str) -> Result<()> {
        let damaged = |error| Error::refused(format!("This is not a partial result of this study: {error}."));
        self.tally.merge(serde_json::from_str(json).map_err(damaged)?);
        Ok(())
    }

    fn write(&self, report: &mut Report) -> Result<()> {
        report.notes.extend(self.tally.1.iter().cloned());
        self.plan.study.report(&self.plan.work, &self.tally.0, report)
    }
}
