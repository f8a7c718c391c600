//! The calibration plot: how sure the decoder was of held-out shots, against how often it was right.

use crate::{
    error::Result,
    learn::Score,
    plot::{Figure, Point, Scale, Series, Style},
    report::{Estimate, Report, Tally, bins},
    study::curves::{curve, groups},
    table,
};

const BINS: usize = 10;
const KINDS: [&str; 2] = ["raw", "calibrated"];
/// Claims are summed as whole numbers of this part.
const RESOLUTION: f64 = 1e6;

/// By kind and bin: the shots, those predicted rightly, and the sum of the claims.
pub type Claims = Vec<u64>;

table! {
    struct CalibrationRow in "calibration" { prediction: String, shots: u64, claimed: f64, right: Estimate, }
}

pub fn add(score: Score, claims: &mut Claims) {
    let sums = bins(claims, KINDS.len() * BINS * 3).as_chunks_mut::<3>().0;
    score.for_each_claim(|claims, was_right, shots| {
        for (kind, claim) in claims.into_iter().enumerate() {
            let [count, right, claimed] =
                &mut sums[kind * BINS + ((claim * BINS as f64) as usize).min(BINS - 1)];
            *count += shots;
            *right += shots * u64::from(was_right);
            *claimed += shots * (claim * RESOLUTION) as u64;
        }
    });
}

pub fn report<'a>(parts: impl Iterator<Item = &'a Claims>, report: &mut Report) {
    let mut claims = Claims::new();
    parts.for_each(|part| claims.merge(part.clone()));
    for (index, &[shots, right, claimed]) in claims.as_chunks::<3>().0.iter().enumerate() {
        if shots > 0 {
            let claimed = (1.0 + claimed as f64 / RESOLUTION / shots as f64) / 2.0;
            let (prediction, right) = (KINDS[index / BINS].into(), Estimate::share(right, shots));
            report.push(CalibrationRow { prediction, shots, claimed, right });
        }
    }
}

pub fn figure(report: &Report) -> Result<Option<Figure>> {
    let diagonal = [0.5, 1.0].map(|x| Point { x, y: x, error: None }).into();
    let mut series =
        vec![Series { label: "honest".into(), colour: 2, style: Style::Dashed, points: diagonal }];
    for (colour, rows) in
        groups(&report.rows::<CalibrationRow>()?, |row| row.prediction == KINDS[0]).iter().enumerate()
    {
        let label = if rows[0].prediction == KINDS[0] { "as trained" } else { "after calibration" };
        series.push(curve(label.into(), colour, Style::LinePoints, rows, &|row| {
            (row.claimed, Some(row.right))
        }));
    }
    Ok((series.len() > 1).then(|| Figure {
        id: "calibration".into(),
        title: "Is the decoder as good as it claims?".into(),
        caption: "Held-out shots of all circuits at the last step, grouped by the decoder's confidence. Points below the \
                  diagonal are overconfidence, which the plug-in entropy mistakes for purity. The bound uses the \
                  calibrated predictions."
            .into(),
        x: Scale::linear("claimed chance of being right").between(0.5, 1.0),
        y: Scale::linear("share that was right"),
        series,
        ..Figure::default()
    }))
}
