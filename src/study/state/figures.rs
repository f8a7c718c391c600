//! The figures about one measured state.

use super::tables::{CountRow, SpectrumRow};
use crate::{
    error::Result,
    plot::{Figure, Guide, Scale, Style},
    report::{Estimate, Report},
    study::curves::curve,
};

/// More would hide each other.
const MOST_DRAWN: usize = 200;

pub fn counts(report: &Report) -> Result<Option<Figure>> {
    let rows = report.rows::<CountRow>()?;
    let rows = Vec::from_iter(rows.iter().filter(|row| row.separable.is_some()));
    let own =
        |row: &CountRow| (row.setting as f64, Some(Estimate { value: row.count, error: row.count.sqrt() }));
    let mimic = |row: &CountRow| (row.setting as f64, row.separable.map(Estimate::bare));
    Ok((1..=MOST_DRAWN).contains(&rows.len()).then(|| Figure {
        id: "counts".into(),
        title: "The counts, and the best that a separable state can do".into(),
        caption:
            "Entanglement is proved when even the best separable state misses the counts by more than noise, \
                  drift and unequal detectors explain. The bars show shot noise alone."
                .into(),
        x: Scale::linear("setting, in order"),
        y: Scale::linear("pairs counted"),
        series: vec![
            curve("counts".into(), 0, Style::Points, &rows, &own),
            curve("best separable state".into(), 1, Style::Points, &rows, &mimic),
        ],
        ..Figure::default()
    }))
}

pub fn spectrum(report: &Report) -> Result<Option<Figure>> {
    let spectrum = report.rows::<SpectrumRow>()?;
    let series = |label: &str, colour, value: fn(&SpectrumRow) -> Estimate| {
        let point = |row: &SpectrumRow| (row.rank as f64, Some(value(row)));
        curve(label.into(), colour, Style::LinePoints, &Vec::from_iter(&spectrum), &point)
    };
    let own = series("ρ", 0, |row| Estimate::bare(row.state));
    Ok((!spectrum.is_empty()).then(|| Figure {
        id: "spectrum".into(),
        title: "Eigenvalues before and after the partial transpose".into(),
        caption: "Two qubits are entangled exactly when the partial transpose has a negative eigenvalue, and its size \
                  is the negativity. The bar is one standard error for counts, and the reach of rounding for a matrix."
            .into(),
        x: Scale::linear("eigenvalue, from the smallest"),
        y: Scale::linear("value"),
        series: vec![own, series("partial transpose of ρ", 1, |row| row.transposed)],
        guides: vec![Guide { label: String::new(), vertical: false, at: 0.0 }],
        ..Figure::default()
    }))
}
