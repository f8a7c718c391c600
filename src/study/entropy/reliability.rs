//! The calibration plot: how sure the decoder was of held-out shots, against how often it was right.

use crate::{
    learn::Score,
    plot::{Figure, Point, Scale, Series, Style},
    report::{Estimate, Report, Tally},
    row,
};

const BINS: usize = 10;
const KINDS: [&str; 2] = ["raw", "calibrated"];
/// Claims are summed as whole numbers of this part.
const RESOLUTION: f64 = 1e6;

pub fn tally_claims(score: Score, tally: &mut Tally) {
    // By kind and bin: the shots, those predicted rightly, and the sum of the claims.
    let sums = tally.counts_mut("reliability", KINDS.len() * BINS * 3).as_chunks_mut::<3>().0;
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

pub fn report(tally: &Tally, report: &mut Report) {
    for (index, &[shots, right, claimed]) in tally.counts("reliability").as_chunks::<3>().0.iter().enumerate()
    {
        if shots > 0 {
            let claimed = (1.0 + claimed as f64 / RESOLUTION / shots as f64) / 2.0;
            let mut row =
                row! { "prediction" => KINDS[index / BINS], "shots" => shots, "claimed" => claimed };
            Estimate::write(Some(Estimate::share(right, shots)), &mut row, "right");
            report.push("calibration", row);
        }
    }
}

pub fn figure(report: &Report) -> Option<Figure> {
    let diagonal = [0.5, 1.0].map(|x| Point { x, y: x, error: None }).into();
    let mut series =
        vec![Series { label: "honest".into(), colour: 2, style: Style::Dashed, points: diagonal }];
    for (colour, rows) in report.groups("calibration", &["prediction"]).iter().enumerate() {
        let label = if rows[0]["prediction"] == KINDS[0] { "as trained" } else { "after calibration" };
        series.push(Series::from_rows(label.into(), colour, Style::LinePoints, rows, "claimed", "right"));
    }
    (series.len() > 1).then(|| Figure {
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
    })
}
