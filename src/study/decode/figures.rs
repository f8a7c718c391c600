//! The figures of the decode study.

use super::{ScoreRow, averages::BoundRow};
use crate::{
    circuit::Axis,
    error::Result,
    plot::{Figure, Guide, Point, Scale, Series, Style},
    report::Report,
    study::curves::curve,
};

fn entropy(rows: &[BoundRow]) -> Figure {
    let curve = |(colour, rows): (usize, &[BoundRow])| {
        let BoundRow { width, rate, group, .. } = &rows[0];
        let parts = [
            width.map(|width| format!("L = {width}")),
            rate.map(|rate| format!("p = {rate}")),
            group.0.clone(),
        ];
        let label = Vec::from_iter(parts.into_iter().flatten()).join(", ");
        let mut series =
            curve(label, colour, Style::LinePoints, &Vec::from_iter(rows), &|row| (row.t as f64, row.bound));
        // Half of a Bell pair has exactly one bit.
        series.points.insert(0, Point { x: 0.0, y: 1.0, error: None });
        series
    };
    let scope = if rows.iter().any(|row| row.circuits != 1) {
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
        series: rows.chunk_by(|earlier, later| earlier.t < later.t).enumerate().map(curve).collect(),
        ..Figure::default()
    }
}

/// Nothing for one circuit, whose table says it all.
fn accuracy(scores: &[ScoreRow]) -> Option<Figure> {
    let mut series = Axis::ALL.map(|axis| Series {
        label: format!("along {}", axis.name()),
        colour: axis as usize,
        style: Style::Points,
        points: Vec::new(),
    });
    let mut circuits = 0.0;
    for rows in scores.chunk_by(ScoreRow::is_of_circuit_before) {
        circuits += 1.0;
        for &ScoreRow { axis, accuracy, .. } in rows {
            let x = circuits + 0.15 * (axis as usize as f64 - 1.0);
            let point = accuracy.map(|accuracy| Point { x, y: accuracy.value, error: Some(accuracy.error) });
            series[axis as usize].points.extend(point);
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

pub fn figures(report: &Report) -> Result<Vec<Figure>> {
    let bounds = report.rows::<BoundRow>()?;
    let curve = (!bounds.is_empty()).then(|| entropy(&bounds));
    Ok(curve.into_iter().chain(accuracy(&report.rows()?)).collect())
}
