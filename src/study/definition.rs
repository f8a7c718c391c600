//! What a study must provide.

use super::cost::Cost;
use crate::{
    error::Result,
    formats::{File, PlannedFile},
    pace::Pace,
    plot::Figure,
    report::{Report, Row, Tally},
    settings::Settings,
};

/// A study is the typed value of its settings. It plans [`Work`], and reports on what that returns.
pub trait Study: Sized + Send + Sync + 'static {
    /// The value of `study` in a link.
    const NAME: &str;
    /// The one question that it answers.
    const QUESTION: &str;
    const PRESETS: &[Preset] = &[];
    /// Whether it reads the user's files.
    const TAKES_DATA: bool = false;
    /// Whether it cannot do without them.
    const NEEDS_DATA: bool = Self::TAKES_DATA;
    /// Whether it reads a circuit from the setting `stim`, which a file may stand for.
    const READS_CIRCUIT: bool = false;
    /// Whether the page's first download holds it. Only the opening screen's studies need to be there.
    const IS_IN_CORE: bool = false;
    /// Whether any of its settings train a network. If none do, the page's bundles with networks leave it out.
    const CAN_TRAIN: bool = true;

    type Work: Work;

    /// Reads its settings, in the order of a link, and refuses any that do not go together.
    fn read(settings: &mut Settings) -> Result<Self>;

    /// For a study in the page's first download, whether these settings need nothing beyond it.
    fn fits_core(&self) -> bool {
        true
    }

    /// At most how many cells these settings put in the report's tables. The host refuses what it could not hold.
    fn table_cells(&self) -> f64;

    /// Divides the work into units, without doing any.
    fn plan(&self, data: &[File]) -> Result<Self::Work>;

    /// Adds tables and notes. Unless `report.complete`, any units may be missing, and this should be quick.
    fn report(&self, work: &Self::Work, tally: &TallyOf<Self>, report: &mut Report) -> Result<()>;

    /// From the report alone, which may be partial or from an earlier release, so that a saved one draws again.
    fn figures(&self, report: &Report) -> Result<Vec<Figure>>;
}

pub type TallyOf<S> = <<S as Study>::Work as Work>::Tally;

#[derive(serde::Serialize)]
pub struct Preset {
    pub label: &'static str,
    /// Settings that differ from the study's defaults.
    pub settings: &'static str,
}

/// Units that can run anywhere and in any order.
#[expect(async_fn_in_trait, reason = "a unit stays on the thread that starts it")]
pub trait Work: Send + Sync + 'static {
    type Tally: Tally;

    /// The count follows from the settings and the data alone, never from the host, `device` or [`Self::cost`].
    fn units(&self) -> u64;

    fn cost(&self) -> Cost;

    /// A pure function of the settings, the data and `unit`.
    async fn run_unit(&self, unit: u64, pace: &Pace<'_>) -> Result<Self::Tally>;

    /// What was read from the user's files, to show before any work.
    fn understood(&self) -> Vec<Row> {
        Vec::new()
    }

    /// The user's tables with the roles of their columns, as JSON for the page.
    fn preview(&self) -> Option<String> {
        None
    }

    /// Files beyond the report, its tables and its figures.
    fn files(&self) -> impl Iterator<Item = PlannedFile> {
        std::iter::empty()
    }
}

/// One piece of work after another.
impl<A: Work, B: Work> Work for (A, B) {
    type Tally = (A::Tally, B::Tally);

    fn units(&self) -> u64 {
        self.0.units() + self.1.units()
    }

    fn cost(&self) -> Cost {
        self.0.cost().and(self.1.cost())
    }

    async fn run_unit(&self, unit: u64, pace: &Pace<'_>) -> Result<Self::Tally> {
        Ok(match unit.checked_sub(self.0.units()) {
            None => (self.0.run_unit(unit, pace).await?, Default::default()),
            Some(unit) => (Default::default(), self.1.run_unit(unit, pace).await?),
        })
    }

    fn files(&self) -> impl Iterator<Item = PlannedFile> {
        self.0.files().chain(self.1.files())
    }
}

impl<W: Work> Work for Vec<W> {
    type Tally = Vec<W::Tally>;

    fn units(&self) -> u64 {
        self.iter().map(W::units).sum()
    }

    fn cost(&self) -> Cost {
        self.iter().map(W::cost).sum()
    }

    async fn run_unit(&self, mut unit: u64, pace: &Pace<'_>) -> Result<Self::Tally> {
        let mut tallies = Vec::new();
        while unit >= self[tallies.len()].units() {
            unit -= self[tallies.len()].units();
            tallies.push(Default::default());
        }
        tallies.push(self[tallies.len()].run_unit(unit, pace).await?);
        Ok(tallies)
    }
}

/// One kind of work or another, as the settings or the data decide.
pub enum Either<A, B> {
    Left(A),
    Right(B),
}

impl<A: Work, B: Work> Work for Either<A, B> {
    /// The other's part stays empty.
    type Tally = (A::Tally, B::Tally);

    fn units(&self) -> u64 {
        match self {
            Self::Left(work) => work.units(),
            Self::Right(work) => work.units(),
        }
    }

    fn cost(&self) -> Cost {
        match self {
            Self::Left(work) => work.cost(),
            Self::Right(work) => work.cost(),
        }
    }

    async fn run_unit(&self, unit: u64, pace: &Pace<'_>) -> Result<Self::Tally> {
        Ok(match self {
            Self::Left(work) => (work.run_unit(unit, pace).await?, Default::default()),
            Self::Right(work) => (Default::default(), work.run_unit(unit, pace).await?),
        })
    }

    fn understood(&self) -> Vec<Row> {
        match self {
            Self::Left(work) => work.understood(),
            Self::Right(work) => work.understood(),
        }
    }

    fn preview(&self) -> Option<String> {
        match self {
            Self::Left(work) => work.preview(),
            Self::Right(work) => work.preview(),
        }
    }
}
