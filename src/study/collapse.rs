//! The critical point and exponents of the user's own scaling table.

pub mod figures;
pub mod tables;

use super::{Cost, Study, TallyOf, Work};
use crate::{
    analysis::{Analysis, Ansatz, Sample, Verdict},
    error::{Error, Result},
    formats::{File, scaling},
    limits::LIST_VALUES,
    pace::Pace,
    plot::Figure,
    report::{Column, Report, Row, Table},
    settings::{Setting, Settings},
    table,
};
use figures::{Tables, summary};
use tables::FitRow;

const SIZES: Setting<f64> = Setting {
    absent: ("all", "All"),
    ..Setting::real(
        "sizes",
        "Sizes",
        0.0,
        1e12,
        "The values of L to fit. Small sizes carry corrections to scaling.",
    )
};

const WINDOW_FROM: Setting<f64> = Setting {
    absent: ("none", "No limit"),
    ..Setting::real(
        "from",
        "Window from",
        -1e9,
        1e9,
        "Only points with (p − p_c)·L^{1/ν} inside the window are fitted.",
    )
};

const WINDOW_TO: Setting<f64> = Setting { name: "to", label: "Window to", ..WINDOW_FROM };

const Y_EXPONENT: Setting<f64> = Setting {
    absent: ("fit", "Fit it"),
    ..Setting::real(
        "y_exponent",
        "Exponent of y",
        Ansatz::FREE_EXPONENT[0],
        Ansatz::FREE_EXPONENT[1],
        "The a in y·L^a: 0 where the curves cross as they stand, and β/ν for an order parameter.",
    )
};

pub struct OwnTable {
    /// All, if there are none.
    sizes: Vec<f64>,
    ansatz: Ansatz,
}

pub struct Fitting {
    samples: Vec<Sample>,
    ansatz: Ansatz,
    sizes: Vec<SizeRow>,
    notes: Vec<String>,
}

table! {
    /// What was understood.
    #[derive(Clone, Copy)]
    struct SizeRow in "sizes" { size as "L": f64, points: usize, p_from: f64, p_to: f64, chosen: bool, }
}

fn describe_sizes(samples: &[Sample]) -> Result<Vec<SizeRow>> {
    let mut rows: Vec<SizeRow> = Vec::new();
    for &Sample { size, x, .. } in samples {
        let index = rows.binary_search_by(|row| row.size.total_cmp(&size)).unwrap_or_else(|index| {
            rows.insert(index, SizeRow { size, points: 0, p_from: x, p_to: x, chosen: true });
            index
        });
        let row = &mut rows[index];
        (row.points, row.p_from, row.p_to) = (row.points + 1, row.p_from.min(x), row.p_to.max(x));
        if rows.len() > LIST_VALUES {
            let message =
                format!("The table has more than {LIST_VALUES} values of L. Check which column is L.");
            return Err(Error::refused(message));
        }
    }
    Ok(rows)
}

impl Study for OwnTable {
    const NAME: &str = "collapse";
    const QUESTION: &str = "Do your own curves for several sizes fall onto one, and at which critical point?";
    const TAKES_DATA: bool = true;

    type Work = Fitting;

    fn read(settings: &mut Settings) -> Result<Self> {
        let sizes = settings.optional_list(&SIZES, "all")?.into_iter().flatten().collect();
        let from = settings.optional(&WINDOW_FROM, "none")?.unwrap_or(f64::NEG_INFINITY);
        let to = settings.optional(&WINDOW_TO, "none")?.unwrap_or(f64::INFINITY);
        if from >= to {
            return Err(Error::in_setting("to", format!("to must be above from, which is {from}.")));
        }
        let y_exponent =
            settings.optional(&Y_EXPONENT, "0")?.map_or(Ansatz::FREE_EXPONENT, |fixed| [fixed; 2]);
        Ok(Self { sizes, ansatz: Ansatz { window: [from, to], y_exponent, ..Ansatz::default() } })
    }

    fn table_cells(&self) -> f64 {
        tables::cells(0.0, LIST_VALUES) + (LIST_VALUES * SizeRow::WIDTH) as f64
    }

    fn plan(&self, files: &[File]) -> Result<Fitting> {
        let scaling::Table { mut samples, mut notes } = scaling::read(files)?;
        let mut sizes = describe_sizes(&samples)?;
        if let Some(absent) = self.sizes.iter().find(|&&size| sizes.iter().all(|row| row.size != size)) {
            let present = Vec::from_iter(sizes.iter().map(|row| row.size.to_string())).join(", ");
            return Err(Error::in_setting(
                "sizes",
                format!("sizes lists {absent}, and the table has {present}."),
            ));
        }
        let is_chosen = |size: f64| self.sizes.is_empty() || self.sizes.contains(&size);
        sizes.iter_mut().for_each(|row| row.chosen = is_chosen(row.size));
        samples.retain(|sample| is_chosen(sample.size));
        if samples.iter().all(|sample| sample.error == 0.0) {
            notes.push(
                "The table gives no errors, so the scatter about the master curve stands in for them.".into(),
            );
        }
        Ok(Fitting { samples, ansatz: self.ansatz, sizes, notes })
    }

    fn report(&self, work: &Fitting, fitted: &TallyOf<Self>, report: &mut Report) -> Result<()> {
        let fitted = fitted.clone().unwrap_or_default();
        report.tables = fitted.tables;
        report.notes.extend(work.notes.iter().cloned().chain(fitted.notes));
        work.sizes.iter().for_each(|&row| report.push(row));
        Ok(())
    }

    /// The curves and, if the fit is a result, their collapse. Otherwise the curves' caption says why not.
    fn figures(&self, report: &Report) -> Result<Vec<Figure>> {
        let Some(tables) = Tables::read(report)? else { return Ok(Vec::new()) };
        Ok(match tables.collapse() {
            Some(collapse) => vec![tables.curves(0), collapse],
            None => vec![Figure { caption: summary(&tables.fit), ..tables.curves(0) }],
        })
    }
}

impl Work for Fitting {
    /// Only its tables and notes are filled.
    type Tally = Option<Report>;

    fn units(&self) -> u64 {
        1
    }

    fn cost(&self) -> Cost {
        // The tables are in the tally, in its text, and in the report.
        let points = self.samples.len() as f64;
        let shared_bytes = 3.0 * super::cost::CELL_BYTES * tables::cells(points, 0);
        Cost { seconds: 0.015 + 1.2e-4 * points, shared_bytes, ..Cost::default() }
    }

    fn understood(&self) -> Vec<Row> {
        self.sizes.iter().map(SizeRow::to_row).collect()
    }

    async fn run_unit(&self, _: u64, _: &Pace<'_>) -> Result<Self::Tally> {
        let (analysis, mut fitted) = (Analysis::new(self.samples.clone(), self.ansatz), Report::default());
        let fit = FitRow::new(&analysis, "y");
        tables::write(&analysis, &fit, "", &mut fitted);
        let could_improve = analysis.verdict != Verdict::TooFewPoints && fit.message.is_some();
        fitted.notes.extend(fit.message);
        if could_improve && self.ansatz.y_exponent == [0.0; 2] {
            let advice =
                "If y shrinks or grows with L at p_c, as an order parameter does, set y_exponent=fit.";
            fitted.notes.push(advice.into());
        }
        Ok(Some(fitted))
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
