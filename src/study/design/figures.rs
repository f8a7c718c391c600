//! The figures of a design, rehearsed or run.

use super::report::KeysRow;
use crate::{
    error::Result,
    plot::{Figure, Guide, Scale, Series, Style},
    report::{Estimate, Report},
    study::{
        collapse::{
            figures::{Tables, summary},
            tables::FitRow,
        },
        curves::{curve, groups},
        model::LABEL,
    },
};

/// A column, the end of its curves' labels, and their style.
type Kind = (fn(&KeysRow) -> Option<Estimate>, &'static str, Style);

/// Curves against p for each size, in the colours that the collapse gives them.
fn against_rate(rows: &[KeysRow], kinds: &[Kind], [id, title, y]: [&str; 3], caption: String) -> Figure {
    let mut sorted = Vec::from_iter(rows);
    sorted.sort_by(|left, right| left.width.cmp(&right.width).then(left.rate.total_cmp(&right.rate)));
    let mut series = Vec::<Series>::new();
    for &(column, name, style) in kinds {
        for (colour, rows) in groups(&sorted, |row| row.width).iter().enumerate() {
            series.push(curve(format!("L = {}{name}", rows[0].width), colour, style, rows, &|row| {
                (row.rate, column(row))
            }));
        }
    }
    let (x, y) = (Scale::linear("measurement rate p"), Scale::linear(y));
    Figure { id: id.into(), title: title.into(), caption, x, y, series, ..Figure::default() }
}

fn crossing(rows: &[KeysRow], tables: &Tables, verdict: &str) -> Figure {
    let kinds: [Kind; 2] = [
        (|row| Some(Estimate::bare(row.keys as f64 / row.circuits as f64)), ", without noise", Style::Line),
        (|row| Some(Estimate::share(row.confirmed, row.circuits)), ", confirmed", Style::Points),
    ];
    let caption = format!(
        "Markers are the share of circuits whose key, computed {LABEL}, the shots confirm at 3σ after {}L steps. Lines \
         are the share of the same circuits that have a key, which is 1 − S_Q without noise.{verdict}",
        rows[0].depth as f64 / rows[0].width as f64
    );
    let figure = against_rate(
        rows,
        &kinds,
        ["curves", &format!("Keys confirmed, {LABEL}"), "share of circuits"],
        caption,
    );
    let guides =
        Vec::from_iter(tables.p_c().map(|p_c| Guide { label: "p_c".into(), vertical: true, at: p_c.value }));
    Figure { guides, ..figure }
}

fn missed(rows: &[KeysRow]) -> Figure {
    let kind: Kind =
        (|row| (row.keys > 0).then(|| Estimate::share(row.missed, row.keys)), "", Style::LinePoints);
    let caption = "Keys that the shots did not confirm. Each looks like a circuit that stays mixed. Large sizes suffer the \
                   most errors, so misses move the crossing to higher p.";
    let figure = against_rate(rows, &[kind], ["missed", "Keys missed", "share of keys"], caption.into());
    let highest =
        figure.series.iter().flat_map(|series| &series.points).map(|at| at.y + at.error.unwrap_or(0.0));
    Figure { y: figure.y.clone().between(0.0, 1.05 * highest.fold(0.1, f64::max)), ..figure }
}

fn accuracy(rows: &[KeysRow]) -> Figure {
    let kinds: [Kind; 2] = [
        (|row| row.planned_accuracy.map(Estimate::bare), ", planned", Style::Line),
        (|row| row.accuracy, ", in the shots", Style::Points),
    ];
    let caption = "The share of labels that each key predicts, averaged over the keys. Lines are what the plan's errors \
                   give for the same circuits. A device that is worse than its plan lies below them, and 0.5 is guessing.";
    against_rate(rows, &kinds, ["accuracy", "How often the keys hold", "accuracy"], caption.into())
}

/// None if the report is not of a design.
pub fn figures(report: &Report) -> Result<Vec<Figure>> {
    let rows = report.rows::<KeysRow>()?;
    // The table `scaling` of other shots has other columns.
    let tables = if rows.is_empty() { None } else { Tables::read(report, "")? };
    let Some(tables) = tables else { return Ok(Vec::new()) };
    let mut verdict = String::new();
    if report.complete {
        verdict = format!(" {}", summary(&tables.fit));
        for exact in report.rows_in::<FitRow>("exact_fit")? {
            verdict.extend(
                exact.p_c.estimate.map(|p_c| format!(" Without noise these circuits give p_c = {p_c}.")),
            );
        }
    }
    let collapse =
        tables.collapse(0.0).map(|figure| Figure { title: format!("The collapse, {LABEL}"), ..figure });
    let figures =
        [Some(crossing(&rows, &tables, &verdict)), Some(missed(&rows)), collapse, Some(accuracy(&rows))];
    Ok(figures.into_iter().flatten().collect())
}
