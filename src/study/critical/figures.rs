//! The figures of the critical study.

use super::{
    collapse_figures::{collapse, curves, summary},
    maps,
};
use crate::{
    plot::{Figure, Scale},
    report::{Report, Row},
    study::teaching::Teacher,
};

/// The curves as they cross: S_Q itself, or L·λ.
fn crossing(report: &Report) -> Option<Figure> {
    let setting = |name: &str| report.settings.get(name).unwrap_or(&Row::Null);
    let (scaled_time, reading) = (setting("tau").as_f64()?, setting("reading").as_f64()?);
    let mut figure = curves(report)?;
    figure.title = "Where the sizes cross".into();
    figure.x = Scale::linear("measurement rate p");
    if setting("protocol") == "rate" {
        let (exact, learned) = (report.groups("exact_scaling", &["L"]), report.groups("scaling", &["L"]));
        for (series, rows) in figure.series.iter_mut().zip(exact.iter().chain(&learned)) {
            let size = rows[0]["L"].as_f64()?;
            series
                .points
                .iter_mut()
                .for_each(|at| (at.y, at.error) = (at.y * size, at.error.map(|error| error * size)));
        }
        figure.y = Scale::linear("scaled decay rate L λ");
        let unit = if reading == 1.0 { "one step" } else { "two steps" };
        figure.caption = format!(
            "λ is the fall of ln S_Q over one unit of time, here {unit}, at time L/{}. So early, S_Q \
             barely depends on L, and the crossing drifts with the time chosen.",
            (1e3 / scaled_time).round() / 1e3
        );
    } else {
        figure.y = Scale::linear("entropy S_Q (bits)");
        figure.caption = format!(
            "S_Q after {}L steps. Below p_c a larger ring hides the reference better, and above it worse, so the \
             curves cross at p_c.",
            scaled_time * reading
        );
    }
    figure.caption += Teacher::caveat(&report.settings);
    Some(figure)
}

pub fn figures(report: &Report) -> Vec<Figure> {
    let (mut crossing, mut collapse) = (crossing(report), collapse(report));
    if let Some(figure) = collapse.as_mut().or(crossing.as_mut()).filter(|_| report.complete) {
        let unsound = report.table("fit").iter().filter(|fit| fit["status"] != "ok");
        unsound.for_each(|fit| figure.caption += &format!(" {}", summary(fit)));
        for exact in report.table("exact_fit") {
            figure.caption += &format!(" From the exact entropies: {}", summary(exact));
        }
    }
    crossing.into_iter().chain(collapse).chain(maps::figures(report)).collect()
}
