//! The critical point and exponents of the user's own scaling table.

pub mod figures;
mod message;
pub mod tables;

use super::{
    Cost, Study, TallyOf, Work,
    own_files::{self, Account},
};
use crate::{
    analysis::{Analysis, Ansatz, FitStatus, Method, Point, Window, allow_for_rounding},
    error::{Error, Result},
    formats::{Choices, File, scaling},
    limits::LIST_VALUES,
    pace::Pace,
    plot::Figure,
    report::{Column, Report, Row, Table},
    settings::{Setting, Settings},
    table,
};
use figures::{Tables, summary};
use tables::{FitRow, Fitted};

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

const P_FROM: Setting<f64> = Setting::real(
    "p_from",
    "Fit p from",
    -1e9,
    1e9,
    "The values of p to fit. With no limit set, the fit takes the widest window in which scaling holds.",
);

const P_TO: Setting<f64> = Setting { name: "p_to", label: "Fit p to", ..P_FROM };

const SCALED_FROM: Setting<f64> = Setting {
    absent: ("none", "No limit"),
    ..Setting::real(
        "from",
        "Scaled p from",
        -1e9,
        1e9,
        "Only points with (p − p_c)·L^{1/ν} inside these limits are fitted.",
    )
};

const SCALED_TO: Setting<f64> = Setting { name: "to", label: "Scaled p to", ..SCALED_FROM };

const SUBTRACT: Setting<Method> = Setting::choice(
    "subtract",
    "Subtract",
    &[("none", "Nothing", Method::Weighted), ("critical", "The value at p_c", Method::Subtracted)],
    "Collapse y(p) − y(p_c), as an entropy needs that grows with ln L at the critical point.",
);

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

fn read_limits(settings: &mut Settings, from: &Setting<f64>, to: &Setting<f64>) -> Result<[f64; 2]> {
    let low = settings.optional(from, from.absent.0)?.unwrap_or(f64::NEG_INFINITY);
    let high = settings.optional(to, to.absent.0)?.unwrap_or(f64::INFINITY);
    if low >= high {
        return Err(Error::in_setting(
            to.name,
            format!("{} must be above {}, which is {low}.", to.name, from.name),
        ));
    }
    Ok([low, high])
}

/// Reads `p_from` and `p_to`.
pub fn read_window(settings: &mut Settings) -> Result<Window> {
    Ok(Window { p: read_limits(settings, &P_FROM, &P_TO)?, ..Window::AUTOMATIC })
}

pub struct OwnTable {
    /// All, if there are none.
    sizes: Vec<f64>,
    ansatz: Ansatz,
    choices: Choices,
}

pub struct Fitting {
    /// In order of size, then p.
    points: Vec<Point>,
    is_bound: bool,
    ansatz: Ansatz,
    sizes: Vec<SizeRow>,
    account: Account,
}

table! {
    /// What was understood.
    #[derive(Clone, Copy)]
    struct SizeRow in "sizes" { size as "L": f64, points: usize, p_from: f64, p_to: f64, chosen: bool, }
}

fn describe_sizes(points: &[Point]) -> Result<Vec<SizeRow>> {
    let mut rows: Vec<SizeRow> = Vec::new();
    for &Point { size, x, .. } in points {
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
    const CAN_TRAIN: bool = false;
    const TAKES_DATA: bool = true;

    type Work = Fitting;

    fn read(settings: &mut Settings) -> Result<Self> {
        let sizes = settings.optional_list(&SIZES, "all")?.into_iter().flatten().collect();
        let window =
            Window { scaled: read_limits(settings, &SCALED_FROM, &SCALED_TO)?, ..read_window(settings)? };
        let y_exponent =
            settings.optional(&Y_EXPONENT, "0")?.map_or(Ansatz::FREE_EXPONENT, |fixed| [fixed; 2]);
        let method = settings.one(&SUBTRACT, "none")?;
        let choices = own_files::choices(settings)?;
        Ok(Self { sizes, choices, ansatz: Ansatz { method, window, y_exponent, ..Ansatz::default() } })
    }

    fn table_cells(&self) -> f64 {
        tables::cells(0.0, LIST_VALUES) + (LIST_VALUES * SizeRow::WIDTH) as f64
    }

    fn plan(&self, files: &[File]) -> Result<Fitting> {
        let (scaling::Table { mut points, is_bound }, account) =
            Account::of(&self.choices, |intake| scaling::read(files, intake))?;
        let mut sizes = describe_sizes(&points)?;
        if let Some(absent) = self.sizes.iter().find(|&&size| sizes.iter().all(|row| row.size != size)) {
            let present = Vec::from_iter(sizes.iter().map(|row| row.size.to_string())).join(", ");
            return Err(Error::in_setting(
                "sizes",
                format!("sizes lists {absent}, and the table has {present}."),
            ));
        }
        let is_chosen = |size: f64| self.sizes.is_empty() || self.sizes.contains(&size);
        sizes.iter_mut().for_each(|row| row.chosen = is_chosen(row.size));
        points.retain(|point| is_chosen(point.size));
        points.sort_unstable_by(Point::order);
        Ok(Fitting { points, is_bound, ansatz: self.ansatz, sizes, account })
    }

    fn report(&self, work: &Fitting, fitted: &TallyOf<Self>, report: &mut Report) -> Result<()> {
        let fitted = fitted.clone().unwrap_or_default();
        report.tables = fitted.tables;
        report.notes.extend(fitted.notes);
        work.account.write(report);
        work.sizes.iter().for_each(|&row| report.push(row));
        Ok(())
    }

    fn figures(&self, report: &Report) -> Result<Vec<Figure>> {
        let Some(tables) = Tables::read(report, "")? else { return Ok(Vec::new()) };
        let (mut curves, collapse) =
            (tables.curves(0), tables.collapse(Fitted::value(tables.fit.y_exponent)));
        if collapse.is_none() {
            curves.caption = summary(&tables.fit);
        }
        Ok([Some(curves), collapse, tables.drift()].into_iter().flatten().collect())
    }
}

impl Fitting {
    /// How errors that the table lacks were supplied.
    fn note_on_errors(&self) -> Option<String> {
        match self.points.iter().filter(|point| point.stated_error().is_none()).count() {
            0 => None,
            all if all == self.points.len() => {
                Some("The table gives no errors, so the scatter of its points stands in for them.".into())
            }
            some => Some(format!(
                "{some} of {} points have no error, or one of zero. Each is given the error that its number of samples \
                 implies, or else the largest of its size.",
                self.points.len()
            )),
        }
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
        let points = self.points.len() as f64;
        let shared_bytes = 3.0 * super::cost::CELL_BYTES * tables::cells(points, 0);
        Cost { seconds: 0.015 + 1.2e-4 * points, shared_bytes, ..Cost::default() }
    }

    fn understood(&self) -> Vec<Row> {
        self.sizes.iter().map(SizeRow::to_row).collect()
    }

    fn preview(&self) -> Option<String> {
        self.account.preview()
    }

    async fn run_unit(&self, _: u64, _: &Pace<'_>) -> Result<Self::Tally> {
        let (mut points, mut fitted) = (self.points.clone(), Report::default());
        fitted.notes.extend(self.note_on_errors());
        if allow_for_rounding(&mut points) {
            let note = "The values of p seem to be rounded, which on curves this steep adds to the errors. Write them \
                        with more digits for a sharper fit.";
            fitted.notes.push(note.into());
        }
        let analysis = match self.is_bound {
            true => Analysis::unfitted(points, FitStatus::Bounds),
            false => Analysis::new(points, &self.ansatz),
        };
        let mut fit = FitRow::new(&analysis, &self.ansatz, "y");
        if let (FitStatus::NoCrossing | FitStatus::PoorFit | FitStatus::NotScaleFree, Some(message)) =
            (analysis.status, fit.message.as_mut().filter(|_| self.ansatz.must_cross()))
        {
            *message += " If y is a power of L at p_c, as an order parameter is, set y_exponent=fit. If it grows with \
                         ln L, as an entropy does, set subtract=critical.";
        }
        tables::write(&analysis, &self.points, &fit, "", &mut fitted);
        fitted.notes.extend(fit.message);
        Ok(Some(fitted))
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
