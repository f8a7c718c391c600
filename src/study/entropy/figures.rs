//! The figures of the entropy study.

use super::reliability;
use crate::{
    plot::{Figure, Point, Scale, Series, Style},
    report::{Report, Row},
    study::teaching::Teacher,
};

/// Names a curve by whichever of L and p the report varies.
fn curve_label(report: &Report, row: &Row) -> String {
    let (width, rate) = (format!("L = {}", row["L"]), format!("p = {}", row["p"].as_f64().unwrap_or(0.0)));
    let varies = |name| report.settings.get(name).is_some_and(|value| value.is_array());
    match (varies("L"), varies("p")) {
        (true, true) => format!("{width}, {rate}"),
        (true, false) => width,
        (false, _) => rate,
    }
}

fn has_column(report: &Report, column: &str) -> bool {
    report.table("entropy").first().is_some_and(|row| row[column].is_number())
}

/// S_Q against t, with one series for each L, p and `(column, label, style)`.
fn curves(
    report: &Report,
    id: &str,
    title: &str,
    caption: String,
    columns: &[(&str, &str, Style)],
) -> Figure {
    let mut series = Vec::new();
    for (colour, rows) in report.groups("entropy", &["L", "p"]).iter().enumerate() {
        for &(column, label, style) in columns.iter().filter(|(column, ..)| has_column(report, column)) {
            let mut curve = Series::from_rows(
                format!("{}, {label}", curve_label(report, rows[0])),
                colour,
                style,
                rows,
                "t",
                column,
            );
            if style == Style::Line {
                // Half of a Bell pair has exactly one bit.
                curve.points.insert(0, Point { x: 0.0, y: 1.0, error: None });
            }
            series.push(curve);
        }
    }
    Figure {
        id: id.into(),
        title: title.into(),
        caption: caption + Teacher::caveat(&report.settings),
        x: Scale::linear("step t"),
        y: Scale::linear("entropy S_Q (bits)").between(0.0, 1.05),
        series,
        ..Figure::default()
    }
}

fn entropy(report: &Report) -> Figure {
    let is_noisy = has_column(report, "noiseless");
    let is_bound = has_column(report, "plug_in");
    let mut caption = String::from(
        "S_Q is how uncertain the reference still is, given the outcomes. With rare measurements it levels off; with \
         frequent ones it falls to zero.",
    );
    if is_bound {
        caption += " Markers are an upper bound from held-out shots: a poor decoder raises them, and none can lower them.";
    } else if has_column(report, "learned") {
        caption +=
            " Markers are the share of circuits that the decoder could not predict to 98% on held-out shots.";
    }
    if is_noisy {
        caption += " Lines are the same circuits without noise; the true curve lies between the two.";
    }
    let learned = if is_bound {
        ("bound", "upper bound", Style::Points)
    } else {
        ("learned", "learned", Style::Points)
    };
    let columns = [("exact", "exact", Style::Line), ("noiseless", "without noise", Style::Line), learned];
    curves(report, "entropy", "Entropy of the reference qubit", caption, &columns)
}

fn plug_in(report: &Report) -> Figure {
    let caption = "For comparison only: the entropy of the likeliest state given the decoder's predictions, as in the \
                   paper's Fig. 5. It is no measurement of S_Q, since overconfidence can push it below the truth.";
    let columns = [
        ("exact", "exact", Style::Line),
        ("noiseless", "without noise", Style::Line),
        ("plug_in", "plug-in", Style::Points),
    ];
    curves(report, "plug-in", "The paper's plug-in entropy", caption.into(), &columns)
}

fn purification(report: &Report) -> Figure {
    let curve = |(colour, rows): (usize, &Vec<&Row>)| {
        let mut series =
            Series::from_rows(curve_label(report, rows[0]), colour, Style::LinePoints, rows, "t", "share");
        series.points.retain(|point| point.y > 0.0);
        series
    };
    let without_noise = if has_column(report, "noiseless") { ", without noise" } else { "" };
    Figure {
        id: "purification".into(),
        title: format!("When the reference purifies{without_noise}"),
        caption: "The share of circuits whose reference becomes pure at each step. Near the transition it falls slowly, \
                  like a power of time. Steps at which no circuit purified are left out."
            .into(),
        x: Scale::linear("purification time t_p"),
        y: Scale::log("share of circuits"),
        series: report.groups("purification", &["L", "p"]).iter().enumerate().map(curve).collect(),
        ..Figure::default()
    }
}

pub fn figures(report: &Report) -> Vec<Figure> {
    let mut figures = vec![entropy(report)];
    figures.extend(has_column(report, "plug_in").then(|| plug_in(report)));
    figures.extend(reliability::figure(report));
    figures.extend((!report.table("purification").is_empty()).then(|| purification(report)));
    figures
}
