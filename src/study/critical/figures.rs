//! The figures of the critical study.

use super::{
    Critical, Protocol, maps,
    report::{LATE_RATES, LEARNED},
};
use crate::{
    error::Result,
    plot::{Figure, Scale},
    report::Report,
    study::collapse::{
        figures::{Tables, summary},
        tables::{FitRow, Fitted},
    },
};

/// The curves as they cross: S_Q itself, L·λ or I3.
fn crossing(study: &Critical, protocol: Protocol, tables: &Tables) -> Figure {
    let &Critical { scaled_time, reading, .. } = study;
    let mut figure = tables.curves(i32::from(protocol == Protocol::Rate));
    if tables.p_c().is_some() {
        figure.title = "Where the sizes cross".into();
    }
    figure.x = Scale::linear("measurement rate p");
    if protocol == Protocol::Rate {
        figure.y = Scale::linear("scaled decay rate L λ");
        let unit = if reading == 1 { "one step" } else { "two steps" };
        figure.caption = format!(
            "λ is the fall of ln S_Q over one unit of time, here {unit}, at time L/{}. So early, S_Q \
             barely depends on L, and the crossing drifts with the time chosen.",
            (1e3 / scaled_time).round() / 1e3
        );
    } else if protocol == Protocol::Tripartite {
        figure.y = Scale::linear("tripartite information I_3 (bits)");
        figure.caption = format!(
            "What three quarters of the chain share beyond what they share in pairs, after {}L steps. Only at p_c \
             is it the same for every size.",
            scaled_time * reading as f64
        );
        return figure;
    } else {
        figure.y = Scale::linear("entropy S_Q (bits)");
        figure.caption = format!("S_Q after {}L steps.", scaled_time * reading as f64);
        if tables.p_c().is_some() {
            figure.caption += &format!(
                " Below p_c a larger {} hides the reference better, and above it worse, so the curves cross near p_c.",
                study.ensemble.physics.layout.name()
            );
        }
    }
    figure.caption += study.job.decoding.map_or("", |decoding| decoding.caveat());
    figure
}

/// The crossing that a decoder learns, to set beside that of I3.
fn learned(study: &Critical, tables: &Tables, is_complete: bool) -> Figure {
    let mut figure = crossing(study, Protocol::Crossing, tables);
    figure.caption +=
        " These are other circuits, each with a reference qubit whose state a decoder learns from shots.";
    if is_complete {
        figure.caption += &format!(" {}", summary(&tables.fit));
    }
    Figure { id: "learned".into(), title: "What a decoder learns".into(), ..figure }
}

/// The collapse that gives z.
fn late_rates(tables: &Tables) -> Option<Figure> {
    let lead = "S_Q, read at four times, falls at the rate λ. If times scale as L^z, then L^z λ collapses. This fit has \
                a p_c and a ν of its own, and its errors cover noise and finite size.";
    Some(Figure {
        id: "rates".into(),
        title: "How time scales with size".into(),
        caption: format!("{lead} {}", summary(&tables.fit)),
        ..tables.collapse(Fitted::value(tables.fit.z))?
    })
}

pub fn figures(study: &Critical, report: &Report) -> Result<Vec<Figure>> {
    let Some(tables) = Tables::read(report, "")? else { return Ok(Vec::new()) };
    let power = if study.protocol == Protocol::Rate { Fitted::value(tables.fit.z) } else { 0.0 };
    let (mut crossing, mut collapse) = (crossing(study, study.protocol, &tables), tables.collapse(power));
    if report.complete {
        if collapse.is_none() {
            crossing.caption += &format!(" {}", summary(&tables.fit));
        }
        for exact in report.rows_in::<FitRow>("exact_fit")? {
            let (learned, exact) = (summary(&tables.fit), summary(&exact));
            let exact = if exact == learned { "the same." } else { &exact };
            collapse.as_mut().unwrap_or(&mut crossing).caption +=
                &format!(" From the exact entropies: {exact}");
        }
    }
    let rates = Tables::read(report, LATE_RATES)?.and_then(|tables| late_rates(&tables));
    let learned = Tables::read(report, LEARNED)?.map(|tables| learned(study, &tables, report.complete));
    Ok([Some(crossing), learned, collapse, rates, tables.drift()]
        .into_iter()
        .flatten()
        .chain(maps::figures(report)?)
        .collect())
}
