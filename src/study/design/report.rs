//! From confirmed keys to the crossing, or to the reason why it cannot be seen. A rehearsal and a device's shots both
//! end here.

use super::Design;
use crate::{
    analysis::{Analysis, FitStatus, Point},
    circuit::{Brickwork, Start},
    known::{self, Confirmation},
    report::{Estimate, Extra, Mean, Report, Tally},
    study::collapse::tables::{self, FitRow, Fitted},
    table, tally,
};

/// Missed keys move the crossing if they shift p_c by more than this share of its error.
const MOST_SHIFT: f64 = 0.5;

/// If one size misses more of its keys than this, a crossing in the right place would be luck.
const MOST_MISSED: f64 = 0.2;

tally! {
    /// Of the circuits of one L and p.
    pub struct Sums {
        pub circuits: u64,
        pub keys: u64,
        pub confirmed: u64,
        pub shots: u64,
        /// Of the keys that had shots.
        pub accuracy: Mean,
        pub planned_accuracy: Mean,
    }
}

impl Sums {
    /// Adds one key's shots, with the accuracy that the plan's errors would give.
    pub fn add(&mut self, found: Confirmation, planned_accuracy: f64) {
        self.confirmed += u64::from(found.is_confirmed());
        self.shots += found.shots;
        self.accuracy.merge(Mean::of(found.correct as f64 / found.shots as f64));
        self.planned_accuracy.merge(Mean::of(planned_accuracy));
    }
}

table! {
    pub struct KeysRow in "keys" {
        width as "L": usize,
        rate as "p": f64,
        depth as "T": usize,
        circuits: u64,
        keys: u64,
        confirmed: u64,
        missed: u64,
        shots: u64,
        accuracy: Option<Estimate>,
        planned_accuracy: Option<f64>,
    }
}

fn row(template: &Brickwork, sums: &Sums) -> KeysRow {
    let &Sums { circuits, keys, confirmed, shots, .. } = sums;
    let accuracy = sums.accuracy.estimate().map(|mean| {
        // A few keys may agree by chance, so the error is never less than the shot noise.
        let shot_noise = Estimate::share((mean.value * shots as f64) as u64, shots).error;
        Estimate { error: mean.error.max(shot_noise), ..mean }
    });
    let planned_accuracy = sums.planned_accuracy.estimate().map(|mean| mean.value);
    let &Brickwork { width, rate, depth, .. } = template;
    KeysRow {
        width,
        rate,
        depth,
        circuits,
        keys,
        confirmed,
        missed: keys - confirmed,
        shots,
        accuracy,
        planned_accuracy,
    }
}

fn points(rows: &[KeysRow], count: fn(&KeysRow) -> u64) -> Vec<Point> {
    let point = |row: &KeysRow| {
        let Estimate { value, error } = Estimate::share(count(row), row.circuits);
        Point {
            size: row.width as f64,
            x: row.rate,
            y: value,
            error: Some(error),
            samples: Some(row.circuits as f64),
        }
    };
    rows.iter().map(point).collect()
}

/// The size that misses the greatest share of its keys, with how many it misses and how many it has.
fn worst_size(rows: &[KeysRow]) -> (usize, u64, u64) {
    let sizes = rows.chunk_by(|left, right| left.width == right.width).map(|rows| {
        (rows[0].width, rows.iter().map(|row| row.missed).sum(), rows.iter().map(|row| row.keys).sum::<u64>())
    });
    let share = |&(_, missed, keys): &(usize, u64, u64)| missed as f64 / keys.max(1) as f64;
    sizes.max_by(|left, right| share(left).total_cmp(&share(right))).unwrap_or_default()
}

/// The analysis of the keys confirmed, held against that of all keys, and what its message must add.
fn judge(design: &Design, rows: &[KeysRow], noiseless: &Analysis) -> (Analysis, String) {
    let (given, (width, missed, keys)) = (points(rows, |row| row.confirmed), worst_size(rows));
    let p_c = |analysis: &Analysis| Some(analysis.solution.as_ref()?.parameters[0]);
    let withheld = |status| Analysis { crossings: Vec::new(), ..Analysis::unfitted(given.clone(), status) };
    if missed as f64 <= MOST_MISSED * keys as f64 {
        let Some(ideal) = p_c(noiseless) else {
            let advice = match noiseless.status {
                FitStatus::NotScaleFree if design.templates[0].start == Start::Product => {
                    " Set start=scrambled."
                }
                _ => " These circuits would not show it even without noise, so more shots will not help.",
            };
            return (withheld(noiseless.status), advice.into());
        };
        let analysis = Analysis::new(given.clone(), &design.ansatz);
        if p_c(&analysis).is_some_and(|own| (own.value - ideal.value).abs() <= MOST_SHIFT * ideal.error) {
            return (analysis, String::new());
        }
    }
    let advice = format!(" L = {width} missed {missed} of its {keys} keys. Add shots, or use smaller sizes.");
    (withheld(FitStatus::MissedKeys), advice)
}

/// `results` are by ascending index of the design's templates. The tables that begin with `exact_` are of all keys.
pub fn write(design: &Design, results: &[(usize, &Sums)], report: &mut Report) {
    let rows = Vec::from_iter(
        results.iter().filter_map(|&(index, sums)| Some(row(design.templates.get(index)?, sums))),
    );
    let all_keys = points(&rows, |row| row.keys);
    let noiseless = match design.templates[0].start {
        // S_Q then falls as a power of L at p_c.
        Start::Product => Analysis::unfitted(all_keys, FitStatus::NotScaleFree),
        _ => Analysis::new(all_keys, &design.ansatz),
    };
    let (analysis, advice) = judge(design, &rows, &noiseless);
    let fit_of = |analysis: &Analysis, quantity: &str, source: &str| FitRow {
        source: Extra(Some(source.into())),
        y_exponent: Extra(None),
        z: Extra(Some(if analysis.status == FitStatus::Ok {
            Fitted::assumed(1.0)
        } else {
            Fitted::default()
        })),
        ..FitRow::new(analysis, &design.ansatz, quantity)
    };
    let mut fit = fit_of(&analysis, "share of keys confirmed", known::NAME);
    fit.message = fit.message.map(|message| message + &advice);
    tables::write(&analysis, &analysis.points, &fit, "", report);
    tables::write(
        &noiseless,
        &noiseless.points,
        &fit_of(&noiseless, "share purified", "exact"),
        "exact_",
        report,
    );
    if report.complete {
        let sum = |column: fn(&KeysRow) -> u64| rows.iter().map(column).sum::<u64>();
        let seen = if analysis.status == FitStatus::Ok { "can" } else { "cannot" };
        report.notes.push(format!(
            "The crossing {seen} be seen. Of {} circuits, {} have a key, and {} shots confirmed {} of those.",
            sum(|row| row.circuits),
            sum(|row| row.keys),
            sum(|row| row.shots),
            sum(|row| row.confirmed)
        ));
        report.notes.extend(fit.message);
    }
    rows.into_iter().for_each(|row| report.push(row));
}
