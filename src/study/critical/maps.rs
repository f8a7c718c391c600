//! The paper's maps of the inverse normalised error (Figs 3c, 3d and 6).

use crate::{
    analysis::{Collapse, Fit, Method, Scaling},
    error::Result,
    plot::{Figure, Heatmap, Scale},
    report::{Column, Report, Table},
    study::curves::groups,
    table,
};

/// Where a fitted z may lie.
pub const Z_RANGE: [f64; 2] = [0.5, 1.5];
const NU_RANGE: [f64; 2] = [0.5, 3.0];

/// Fig. 3c, then the six panels of Fig. 6.
const MAPPED_Z: [f64; 7] = [1.0, 0.75, 0.85, 0.95, 1.05, 1.15, 1.25];
const SIDE: usize = 26;

/// The paper's error bars span the values whose inverse error is at least this share of the highest.
const NEAR_PEAK: f64 = 0.9;

pub const CELLS: usize = (MAPPED_Z.len() + 1) * SIDE * SIDE * MapRow::WIDTH;

table! {
    struct MapRow in "map_pc_nu" { p_c: f64, nu: f64, z: f64, inverse_error: Option<f64>, }
}

/// A column of a map, and its label.
type Coordinate = (fn(&MapRow) -> f64, &'static str);

/// Every pair of values, with the first changing fastest.
fn grid(across: [f64; 2], up: [f64; 2]) -> impl Iterator<Item = (f64, f64)> {
    let at = |[low, high]: [f64; 2], index| {
        (1e9 * (low + (high - low) * index as f64 / (SIDE - 1) as f64)).round() / 1e9
    };
    (0..SIDE * SIDE).map(move |index| (at(across, index % SIDE), at(up, index / SIDE)))
}

/// Writes `map_pc_nu`, and `map_nu_z` at the p_c that is best for z = 1.
pub fn write(fit: &Fit, report: &mut Report) {
    let mut write = |table: &str, p_c: f64, nu: f64, z: f64| {
        let scaling = Scaling { p_c, nu, y_exponent: z };
        let inverse = 1.0 / Collapse::new(&fit.samples, scaling, Method::Paper, 1).misfit();
        report.push_to(table, MapRow { p_c, nu, z, inverse_error: Some(inverse) }.to_row());
        inverse
    };
    let (mut best, mut best_p_c) = (0.0, fit.scaling().p_c);
    for z in MAPPED_Z {
        for (p_c, nu) in grid(fit.window(), NU_RANGE) {
            let inverse = write("map_pc_nu", p_c, nu, z);
            if z == 1.0 && inverse > best {
                (best, best_p_c) = (inverse, p_c);
            }
        }
    }
    grid(NU_RANGE, Z_RANGE).for_each(|(nu, z)| _ = write("map_nu_z", best_p_c, nu, z));
}

/// `columns` are across, up, and the one held fixed.
fn figure(rows: &[&MapRow], name: &str, columns: [Coordinate; 3]) -> Figure {
    let [(across, across_label), (up, up_label), (fixed, fixed_label)] = columns;
    let values = |column: fn(&MapRow) -> f64, step| {
        rows.iter().step_by(step).take(SIDE).map(|row| column(row)).collect()
    };
    let inverse = Vec::from_iter(rows.iter().map(|row| row.inverse_error));
    let highest = inverse.iter().flatten().fold(0.0, |highest, value| value.max(highest));
    let span = |column: fn(&MapRow) -> f64| {
        let near =
            rows.iter().filter(|row| row.inverse_error >= Some(NEAR_PEAK * highest)).map(|row| column(row));
        let (low, high) = near.fold((f64::MAX, 0.0), |(low, high), value| (value.min(low), value.max(high)));
        format!("from {low:.2} to {high:.2}")
    };
    let held = fixed(rows[0]);
    Figure {
        id: format!("map-{name}-{held}"),
        title: format!("Quality of the paper's collapse at {fixed_label} = {held}"),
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
            xs: values(across, 1),
            ys: values(up, SIDE),
            values: inverse,
        }),
        ..Figure::default()
    }
}

/// Figs 3c and 3d, then Fig. 6.
pub fn figures(report: &Report) -> Result<Vec<Figure>> {
    let [p_c, nu, z]: [Coordinate; 3] = [(|row| row.p_c, "p_c"), (|row| row.nu, "ν"), (|row| row.z, "z")];
    let (at_each_z, at_best_p_c) = (report.rows()?, report.rows_in("map_nu_z")?);
    let mut figures =
        Vec::from_iter(groups(&at_each_z, z.0).iter().map(|rows| figure(rows, "z", [p_c, nu, z])));
    if !at_best_p_c.is_empty() {
        figures.insert(figures.len().min(1), figure(&Vec::from_iter(&at_best_p_c), "pc", [nu, z, p_c]));
    }
    Ok(figures)
}
