//! The paper's maps of the inverse normalised error (Figs 3c, 3d and 6).

use crate::{
    analysis::{Analysis, Collapse, Method, Scaling},
    plot::{Figure, Heatmap, Scale},
    report::{Report, Row},
    row,
};

/// Where a fitted z may lie.
pub const Z_RANGE: [f64; 2] = [0.5, 1.5];
const NU_RANGE: [f64; 2] = [0.5, 3.0];

/// Fig. 3c, then the six panels of Fig. 6.
const MAPPED_Z: [f64; 7] = [1.0, 0.75, 0.85, 0.95, 1.05, 1.15, 1.25];
const SIDE: usize = 26;

/// The paper's error bars span the values whose inverse error is at least this share of the highest.
const NEAR_PEAK: f64 = 0.9;

/// Every pair of values, with the first changing fastest.
fn grid(across: [f64; 2], up: [f64; 2]) -> impl Iterator<Item = (f64, f64)> {
    let at = |[low, high]: [f64; 2], index| {
        (1e9 * (low + (high - low) * index as f64 / (SIDE - 1) as f64)).round() / 1e9
    };
    (0..SIDE * SIDE).map(move |index| (at(across, index % SIDE), at(up, index / SIDE)))
}

/// Writes `map_pc_nu`, and `map_nu_z` at the p_c that is best for z = 1.
pub fn write(analysis: &Analysis, report: &mut Report) {
    let Some(fit) = &analysis.fit else { return };
    let mut write = |table: &str, p_c: f64, nu: f64, z: f64| {
        let scaling = Scaling { p_c, nu, y_exponent: z };
        let inverse = 1.0 / Collapse::new(&analysis.samples, scaling, Method::Paper, 1).misfit();
        report.push(table, row! { "p_c" => p_c, "nu" => nu, "z" => z, "inverse_error" => inverse });
        inverse
    };
    let (mut best, mut best_p_c) = (0.0, fit.parameters[0]);
    for z in MAPPED_Z {
        for (p_c, nu) in grid(fit.ranges[0], NU_RANGE) {
            let inverse = write("map_pc_nu", p_c, nu, z);
            if z == 1.0 && inverse > best {
                (best, best_p_c) = (inverse, p_c);
            }
        }
    }
    grid(NU_RANGE, Z_RANGE).for_each(|(nu, z)| _ = write("map_nu_z", best_p_c, nu, z));
}

/// `columns` are across, up, and the one held fixed.
fn figure(rows: &[&Row], columns: [(&str, &str); 3]) -> Figure {
    let [(across, across_label), (up, up_label), (fixed, fixed_label)] = columns;
    let values = |column: &str, step, count| {
        rows.iter().step_by(step).take(count).filter_map(|row| row[column].as_f64()).collect()
    };
    let inverse: Vec<Option<f64>> = rows.iter().map(|row| row["inverse_error"].as_f64()).collect();
    let highest = inverse.iter().flatten().fold(0.0, |highest, value| value.max(highest));
    let is_near_peak = |row: &&&Row| row["inverse_error"].as_f64() >= Some(NEAR_PEAK * highest);
    let span = |column: &str| {
        let near = rows.iter().filter(is_near_peak).filter_map(|row| row[column].as_f64());
        let (low, high) = near.fold((f64::MAX, 0.0), |(low, high), value| (value.min(low), value.max(high)));
        format!("from {low:.2} to {high:.2}")
    };
    let held = rows[0][fixed].as_f64().unwrap_or(0.0);
    Figure {
        id: format!("map-{}-{held}", fixed.replace('_', "")),
        title: format!("Quality of the collapse at {fixed_label} = {held}"),
        caption: format!(
            "The inverse of the paper's normalised error peaks at {highest:.2}. It is within a tenth of that for \
             {across_label} {} and {up_label} {}.",
            span(across),
            span(up)
        ),
        x: Scale::linear(across_label),
        y: Scale::linear(up_label),
        heatmap: Some(Heatmap {
            label: "1/ε".into(),
            xs: values(across, 1, SIDE),
            ys: values(up, SIDE, SIDE),
            values: inverse,
        }),
        ..Figure::default()
    }
}

/// Figs 3c and 3d, then Fig. 6.
pub fn figures(report: &Report) -> Vec<Figure> {
    let (p_c, nu, z) = (("p_c", "p_c"), ("nu", "ν"), ("z", "z"));
    let mut figures: Vec<_> =
        report.groups("map_pc_nu", &["z"]).iter().map(|rows| figure(rows, [p_c, nu, z])).collect();
    if let Some(rows) = report.groups("map_nu_z", &[]).first() {
        figures.insert(figures.len().min(1), figure(rows, [nu, z, p_c]));
    }
    figures
}
