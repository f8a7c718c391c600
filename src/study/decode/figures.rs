//! The figures of the decode study.

use crate::{
    plot::{Figure, Guide, Point, Scale, Series, Style},
    report::{Report, Row},
    shots::Axis,
};

fn entropy(report: &Report) -> Figure {
    let curve = |(colour, rows): (usize, &Vec<&Row>)| {
        let label = match rows[0]["p"].as_f64() {
            Some(rate) => format!("L = {}, p = {rate}", rows[0]["L"]),
            None => String::new(),
        };
        let mut series = Series::from_rows(label, colour, Style::LinePoints, rows, "t", "bound");
        // Half of a Bell pair has exactly one bit.
        series.points.insert(0, Point { x: 0.0, y: 1.0, error: None });
        series
    };
    let is_average = report.table("entropy").iter().any(|row| row["circuits"] != 1);
    let scope = if is_average {
        "Each circuit was decoded alone, and this is their mean."
    } else {
        "It is of one circuit."
    };
    Figure {
        id: "entropy".into(),
        title: "Upper bound on the entropy of the reference".into(),
        caption: format!(
            "The true S_Q lies on or below this curve, which comes from shots that the decoder never saw. {scope}"
        ),
        x: Scale::linear("step t"),
        y: Scale::linear("bound on S_Q (bits)").between(0.0, 1.05),
        series: report.groups("entropy", &["L", "p"]).iter().enumerate().map(curve).collect(),
        ..Figure::default()
    }
}

/// Nothing for one circuit, whose table says it all.
fn accuracy(report: &Report) -> Option<Figure> {
    let mut series = Axis::ALL.map(|axis| Series {
        label: format!("along {}", axis.name()),
        colour: axis as usize,
        style: Style::Points,
        points: Vec::new(),
    });
    let mut circuits = 0.0;
    for rows in report.table("score").chunk_by(|left, right| left["circuit"] == right["circuit"]) {
        circuits += 1.0;
        for row in rows {
            let axis = Axis::ALL.iter().position(|axis| row["axis"] == axis.name())?;
            let x = circuits + 0.15 * (axis as f64 - 1.0);
            series[axis].points.push(Point {
                x,
                y: row["accuracy"].as_f64()?,
                error: row["accuracy_err"].as_f64(),
            });
        }
    }
    (circuits > 1.0).then(|| Figure {
        id: "accuracy".into(),
        title: "How well each circuit was decoded".into(),
        caption: "The share of held-out labels predicted from the whole record. A purified reference stands out along \
                  its axis, and a mixed one stays at guessing."
            .into(),
        x: Scale::linear("circuit, in the order of the scores").between(0.5, circuits + 0.5),
        y: Scale::linear("accuracy"),
        series: series.into_iter().filter(|series| !series.points.is_empty()).collect(),
        guides: vec![Guide { label: "guessing".into(), vertical: false, at: 0.5 }],
        ..Figure::default()
    })
}

pub fn figures(report: &Report) -> Vec<Figure> {
    let curve = (!report.table("entropy").is_empty()).then(|| entropy(report));
    curve.into_iter().chain(accuracy(report)).collect()
}
