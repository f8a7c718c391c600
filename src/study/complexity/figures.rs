//! The figures of the complexity study.

use crate::{
    plot::{Figure, Scale, Series, Style},
    report::{Report, Row},
    study::{learnability::grading::curve_label, teaching::Teacher},
};

/// For each group of rows, the column `y` against `x`, with arrows where it has only a lower limit.
fn series(report: &Report, columns: &[&str], x: &str, y: &str) -> Vec<Series> {
    let mut series = Vec::new();
    for (colour, rows) in report.groups("complexity", columns).iter().enumerate() {
        let label = curve_label(report, rows[0], columns);
        let limits = format!("{label}, at least");
        series.push(Series::from_rows(label, colour, Style::LinePoints, rows, x, y));
        series.push(Series::from_rows(limits, colour, Style::LowerLimits, rows, x, &format!("{y}_at_least")));
    }
    series.retain(|series| !series.points.is_empty());
    series
}

pub fn figures(report: &Report) -> Vec<Figure> {
    let columns = ["decoder", "p", "window", "L"];
    let has_parity_in = |window: &str| {
        report.table("complexity").iter().any(|row| row["decoder"] == "parity" && row["window"] == window)
    };
    let overlap = if has_parity_in("cone") && has_parity_in("full") {
        " Parity tries the nearest measurements first, so its curves for the two windows almost coincide."
    } else {
        ""
    };
    let by_time = Figure {
        id: "complexity".into(),
        title: "Shots needed to learn a circuit".into(),
        caption: format!(
            "The mean shots for 98% accuracy, over the easiest 80% of the circuits, with its standard error. A \
             straight line here is exponential growth, and one that bends over is polynomial. An arrow is a lower \
             limit: fewer than 80% were learned.{overlap}{}",
            Teacher::caveat(&report.settings)
        ),
        x: Scale::linear("purification time t_p"),
        y: Scale::log("shots per axis"),
        series: series(report, &columns, "tp", "shots"),
        ..Figure::default()
    };
    let mut figures = vec![by_time.clone()];
    if report.settings.get("L").and_then(Row::as_array).is_some_and(|sizes| sizes.len() > 2) {
        figures.insert(
            0,
            Figure {
                id: "complexity-by-size".into(),
                title: "Shots needed against size".into(),
                caption: "The light-cone box does not grow with L, so a decoder held to it should give flat lines. On a \
                          small scrambled ring, key measurements often lie outside the box, and no number of shots \
                          is enough: the arrows show that."
                    .into(),
                x: Scale::log("qubits L"),
                series: series(report, &["tp", "decoder", "p", "window"], "L", "shots"),
                ..by_time.clone()
            },
        );
    }
    if report.table("complexity").iter().any(|row| row["not_learned"] != 0) {
        figures.push(Figure {
            id: "complexity-learned".into(),
            title: "Circuits learned within the budget".into(),
            caption: "The rest needed more shots, or have key measurements outside the light-cone box."
                .into(),
            y: Scale::linear("share learned").between(0.0, 1.0),
            series: series(report, &columns, "tp", "learned_fraction"),
            ..by_time
        });
    }
    figures
}
