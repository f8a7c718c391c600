//! The figures of the critical study.

use super::{Critical, Protocol, maps};
use crate::{
    error::Result,
    plot::{Figure, Scale},
    report::Report,
    study::collapse::figures::{Tables, summary},
};

/// The curves as they cross: S_Q itself, or L·λ.
fn crossing(study: &Critical, tables: &Tables) -> Figure {
    let &Critical { protocol, scaled_time, reading, .. } = study;
    let mut figure = tables.curves(i32::from(protocol == Protocol::Rate));
    figure.title = "Where the sizes cross".into();
    figure.x = Scale::linear("measurement rate p");
    if protocol == Protocol::Rate {
        figure.y = Scale::linear("scaled decay rate L λ");
        let unit = if reading == 1 { "one step" } else { "two steps" };
        figure.caption = format!(
            "λ is the fall of ln S_Q over one unit of time, here {unit}, at time L/{}. So early, S_Q \
             barely depends on L, and the crossing drifts with the time chosen.",
            (1e3 / scaled_time).round() / 1e3
        );
    } else {
        figure.y = Scale::linear("entropy S_Q (bits)");
        figure.caption = format!(
            "S_Q after {}L steps. Below p_c a larger {} hides the reference better, and above it worse, so the \
             curves cross at p_c.",
            scaled_time * reading as f64,
            study.ensemble.physics.layout.name()
        );
    }
    figure.caption += study.job.decoding.map_or("", |decoding| decoding.caveat());
    figure
}

pub fn figures(study: &Critical, report: &Report) -> Result<Vec<Figure>> {
    let Some(tables) = Tables::read(report)? else { return Ok(Vec::new()) };
    let (mut crossing, mut collapse) = (crossing(study, &tables), tables.collapse());
    if report.complete {
        let caption = &mut collapse.as_mut().unwrap_or(&mut crossing).caption;
        if tables.fit.status != "ok" {
            *caption += &format!(" {}", summary(&tables.fit));
        }
        for exact in report.rows_in("exact_fit")? {
            *caption += &format!(" From the exact entropies: {}", summary(&exact));
        }
    }
    Ok([crossing].into_iter().chain(collapse).chain(maps::figures(report)?).collect())
}
