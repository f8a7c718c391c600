//! The critical point and exponents of the user's own scaling table.

use super::{Definition, Study, critical::collapse_figures, definition::reading_files};
use crate::{
    analysis::{Analysis, Ansatz, Sample, Verdict},
    error::{Error, Result},
    formats::{File, scaling},
    limits::LIST_VALUES,
    pace::{Pace, Pending},
    report::{Report, Row, Tally},
    row,
    settings::{Field, Setting, Settings},
};

const SIZES: Setting = Setting {
    words: &[("all", "All")],
    ..Setting::real(
        "sizes",
        "Sizes",
        0.0,
        1e12,
        "The values of L to fit. Small sizes carry corrections to scaling.",
    )
};

const WINDOW_FROM: Setting = Setting {
    words: &[("none", "No limit")],
    ..Setting::real(
        "from",
        "Window from",
        -1e9,
        1e9,
        "Only points with (p − p_c)·L^{1/ν} inside the window are fitted.",
    )
};

const WINDOW_TO: Setting = Setting { name: "to", label: "Window to", ..WINDOW_FROM };

const Y_EXPONENT: Setting = Setting {
    words: &[("fit", "Fit it")],
    ..Setting::real(
        "y_exponent",
        "Exponent of y",
        Ansatz::FREE_EXPONENT[0],
        Ansatz::FREE_EXPONENT[1],
        "The a in y·L^a: 0 where the curves cross as they stand, and β/ν for an order parameter.",
    )
};

pub static DEFINITION: Definition = Definition {
    name: "collapse",
    question: "Do your own curves for several sizes fall onto one, and at which critical point?",
    fields: &[&[
        Field::list(&SIZES, "all"),
        Field::one(&WINDOW_FROM, "none"),
        Field::one(&WINDOW_TO, "none"),
        Field::one(&Y_EXPONENT, "0"),
    ]],
    presets: &[],
    takes_data: true,
    plan: reading_files(plan),
    figures: collapse_figures::figures,
};

struct Collapse {
    samples: Vec<Sample>,
    ansatz: Ansatz,
    /// What was understood: a row for each size.
    sizes: Vec<Row>,
    notes: Vec<String>,
}

fn plan(settings: &Settings, files: &[File]) -> Result<Box<dyn Study>> {
    let scaling::Table { mut samples, mut notes } = scaling::read(files)?;
    let mut sizes: Vec<f64> = Vec::new();
    for sample in &samples {
        if let Err(index) = sizes.binary_search_by(|size| size.total_cmp(&sample.size)) {
            sizes.insert(index, sample.size);
        }
        if sizes.len() > LIST_VALUES {
            return Err(Error::refused(format!(
                "The table has more than {LIST_VALUES} values of L. Check which column is L."
            )));
        }
    }
    let chosen =
        Some(settings.reals(&SIZES)).filter(|chosen| !chosen.is_empty()).unwrap_or_else(|| sizes.clone());
    if let Some(absent) = chosen.iter().find(|size| !sizes.contains(size)) {
        let present = sizes.iter().map(f64::to_string).collect::<Vec<_>>().join(", ");
        return Err(Error::in_setting(
            "sizes",
            format!("sizes lists {absent}, and the table has {present}."),
        ));
    }
    let window = [
        settings.number(&WINDOW_FROM).unwrap_or(f64::NEG_INFINITY),
        settings.number(&WINDOW_TO).unwrap_or(f64::INFINITY),
    ];
    if window[0] >= window[1] {
        return Err(Error::in_setting("to", format!("to must be above from, which is {}.", window[0])));
    }
    let describe = |size: &f64| {
        let rates = samples.iter().filter(|sample| sample.size == *size).map(|sample| sample.x);
        let (least, most) = (rates.clone().reduce(f64::min), rates.clone().reduce(f64::max));
        row! { "L" => *size, "points" => rates.count(), "p_from" => least, "p_to" => most, "chosen" => chosen.contains(size) }
    };
    let sizes = sizes.iter().map(describe).collect();
    samples.retain(|sample| chosen.contains(&sample.size));
    if samples.iter().all(|sample| sample.error == 0.0) {
        notes.push(
            "The table gives no errors, so the scatter about the master curve stands in for them.".into(),
        );
    }
    let y_exponent = settings.number(&Y_EXPONENT).map_or(Ansatz::FREE_EXPONENT, |fixed| [fixed; 2]);
    Ok(Box::new(Collapse {
        samples,
        ansatz: Ansatz { window, y_exponent, ..Ansatz::default() },
        sizes,
        notes,
    }))
}

impl Study for Collapse {
    fn units(&self) -> u64 {
        1
    }

    fn seconds(&self) -> f64 {
        0.015 + 1.2e-4 * self.samples.len() as f64
    }

    fn understood(&self) -> &[Row] {
        &self.sizes
    }

    fn run_unit<'a>(&'a self, _: u64, _: &'a Pace) -> Pending<'a, Result<Tally>> {
        Box::pin(async move {
            let (analysis, mut fitted) =
                (Analysis::new(self.samples.clone(), self.ansatz), Report::default());
            analysis.write(&mut fitted, "", "y");
            fitted.notes.extend(fitted.tables["fit"][0]["message"].as_str().map(str::to_owned));
            let could_improve = analysis.verdict != Verdict::TooFewPoints && !fitted.notes.is_empty();
            if could_improve && self.ansatz.y_exponent == [0.0; 2] {
                fitted.notes.push(
                    "If y shrinks or grows with L at p_c, as an order parameter does, set y_exponent=fit."
                        .into(),
                );
            }
            let mut tally = Tally::default();
            tally.set_record("fitted", &fitted);
            Ok(tally)
        })
    }

    fn report(&self, tally: &Tally, report: &mut Report) -> Result<()> {
        let fitted: Report = tally.record("fitted").unwrap_or_default();
        report.tables = fitted.tables;
        report.notes.extend(self.notes.iter().cloned().chain(fitted.notes));
        self.sizes.iter().for_each(|row| report.push("sizes", row.clone()));
        Ok(())
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
