//! The figures of the complexity study.

use super::{Complexity, ComplexityRow};
use crate::{
    plot::{Figure, Scale, Series, Style},
    report::Estimate,
    study::curves::{curve, groups, label},
};

type Y = fn(&ComplexityRow) -> Option<Estimate>;

/// The mean, and arrows where there is only a lower limit.
const SHOTS: &[(Y, &str, Style)] = &[
    (|row| row.shots, "", Style::LinePoints),
    (|row| row.shots_at_least.map(Estimate::bare), ", at least", Style::LowerLimits),
];

/// Curves against t_p, or with `by_size` against L, for each value of the other settings.
fn series(
    study: &Complexity,
    rows: &[ComplexityRow],
    by_size: bool,
    kinds: &[(Y, &str, Style)],
) -> Vec<Series> {
    let varies = |own: fn(&ComplexityRow) -> &String| rows.iter().any(|row| own(row) != own(&rows[0]));
    let (decoders_vary, windows_vary) = (varies(|row| &row.decoder), varies(|row| &row.window));
    let name = |row: &ComplexityRow| {
        let [rate, width] = study.ensemble.label_parts(row.width, row.rate);
        let decoder = (decoders_vary, row.decoder.clone());
        let window =
            (windows_vary, if row.window == "cone" { "light cone" } else { "whole record" }.to_owned());
        let time = (study.times.len() > 1, format!("t_p = {}", row.tp));
        label(&if by_size { [time, decoder, rate, window] } else { [decoder, rate, window, width] })
    };
    let x = |row: &ComplexityRow| if by_size { row.width } else { row.tp } as f64;
    let mut series = Vec::new();
    for (colour, rows) in groups(rows, name).iter().enumerate() {
        for &(y, ending, style) in kinds {
            series.push(curve(name(rows[0]) + ending, colour, style, rows, &|row| (x(row), y(row))));
        }
    }
    series.retain(|series| !series.points.is_empty());
    series
}

pub fn figures(study: &Complexity, rows: &[ComplexityRow]) -> Vec<Figure> {
    let has_parity_in = |window: &str| rows.iter().any(|row| row.decoder == "parity" && row.window == window);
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
            study.decodings[0].caveat()
        ),
        x: Scale::linear("purification time t_p"),
        y: Scale::log("shots per axis"),
        series: series(study, rows, false, SHOTS),
        ..Figure::default()
    };
    let mut figures = vec![by_time.clone()];
    if study.ensemble.widths.len() > 2 {
        figures.insert(
            0,
            Figure {
                id: "complexity-by-size".into(),
                title: "Shots needed against size".into(),
                caption: "The light-cone box does not grow with L, so a decoder held to it should give flat lines. On a \
                          small scrambled chain, key measurements often lie outside the box, and no number of shots \
                          is enough: the arrows show that."
                    .into(),
                x: Scale::log("qubits L"),
                series: series(study, rows, true, SHOTS),
                ..by_time.clone()
            },
        );
    }
    if rows.iter().any(|row| row.not_learned > 0) {
        figures.push(Figure {
            id: "complexity-learned".into(),
            title: "Circuits learned within the budget".into(),
            caption: "The rest needed more shots, or have key measurements outside the light-cone box."
                .into(),
            y: Scale::linear("share learned").between(0.0, 1.0),
            series: series(study, rows, false, &[(|row| row.learned_fraction, "", Style::LinePoints)]),
            ..by_time
        });
    }
    figures
}
