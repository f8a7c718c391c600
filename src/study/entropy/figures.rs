//! The figures of the entropy study.

use crate::{
    plot::{Figure, Scale, Series, Style},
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

pub fn figures(report: &Report) -> Vec<Figure> {
    let mut entropy = Figure {
        id: "entropy".into(),
        title: "Entropy of the reference qubit".into(),
        caption: format!(
            "S_Q is the share of circuits whose reference is still mixed. Below p ≈ 0.16 it levels off; above, it \
             falls to zero.{}",
            Teacher::caveat(&report.settings)
        ),
        x: Scale::linear("step t"),
        y: Scale::linear("entropy S_Q (bits)").between(0.0, 1.0),
        ..Figure::default()
    };
    for (colour, rows) in report.groups("entropy", &["L", "p"]).iter().enumerate() {
        for (column, style) in [("exact", Style::Line), ("learned", Style::Points)] {
            let label = format!("{}, {column}", curve_label(report, rows[0]));
            entropy.series.push(Series::from_rows(label, colour, style, rows, "t", column));
        }
    }
    entropy.series.retain(|series| !series.points.is_empty());

    let mut times = Figure {
        id: "purification".into(),
        title: "When the reference purifies".into(),
        caption: "The share of circuits that purify at each step. Steps at which none did are left out."
            .into(),
        x: Scale::linear("purification time t_p"),
        y: Scale::log("share of circuits"),
        ..Figure::default()
    };
    for (colour, rows) in report.groups("purification", &["L", "p"]).iter().enumerate() {
        let mut series =
            Series::from_rows(curve_label(report, rows[0]), colour, Style::LinePoints, rows, "t", "share");
        series.points.retain(|point| point.y > 0.0);
        times.series.push(series);
    }
    vec![entropy, times]
}
