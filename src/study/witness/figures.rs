//! The figures of the witness study.

use super::tables::PowerRow;
use crate::{
    error::Result,
    plot::{Figure, Guide, Scale, Style},
    report::Report,
    study::{
        curves::{curve, groups},
        state,
    },
    tomography::SURE_ENOUGH,
};

pub fn power(report: &Report) -> Result<Option<Figure>> {
    let rows = report.rows::<PowerRow>()?;
    let series = |(colour, rows): (usize, Vec<&PowerRow>)| {
        curve(rows[0].plan.clone(), colour, Style::LinePoints, &rows, &|row| (row.pairs, Some(row.proved)))
    };
    Ok((!rows.is_empty()).then(|| Figure {
        id: "power".into(),
        title: "The chance of a proof against the pairs counted".into(),
        caption: "Each point is 100 simulated runs, tested as your own counts would be. Further left is better. A plan \
                  that can never give a proof has no curve."
            .into(),
        x: Scale::log("pairs counted in all"),
        y: Scale::linear("share of runs with a proof").between(0.0, 1.05),
        series: groups(&rows, |row| row.plan.clone()).into_iter().enumerate().map(series).collect(),
        guides: vec![Guide { label: "nine in ten".into(), vertical: false, at: SURE_ENOUGH }],
        ..Figure::default()
    }))
}

pub fn mimic(report: &Report) -> Result<Option<Figure>> {
    Ok(state::figures::counts(report)?.map(|figure| Figure {
        title: "The counts to expect, and the best that a separable state can do".into(),
        x: Scale::linear("row of the sheet"),
        ..figure
    }))
}
