//! The figures of a scaling analysis, from the tables that [`crate::analysis::Analysis`] writes.

use crate::{
    analysis::{Scaling, read_collapse},
    plot::{Figure, Guide, Point, Scale, Series, Style},
    report::{Report, Row},
};

/// A value with its error, both to the error's second digit.
pub fn with_error(row: &Row, name: &str) -> Option<String> {
    let (value, error) = (row[name].as_f64()?, row[format!("{name}_err")].as_f64()?);
    if error <= 0.0 {
        return Some(value.to_string());
    }
    let digits = (1.0 - libm::log10(error).floor()).clamp(0.0, 12.0) as usize;
    Some(format!("{value:.digits$} ± {error:.digits$}"))
}

/// p_c and the exponents in a sentence, or why there are none.
pub fn summary(fit: &Row) -> String {
    let names = [("p_c", "p_c"), ("nu", "ν"), ("z", "z"), ("y_exponent", "a")];
    let fitted = names.iter().filter(|(name, _)| fit[format!("{name}_err")].as_f64() > Some(0.0));
    let parts: Vec<String> =
        fitted.filter_map(|(name, label)| Some(format!("{label} = {}", with_error(fit, name)?))).collect();
    let result = if parts.is_empty() { String::new() } else { parts.join(", ") + ". " };
    (result + fit["message"].as_str().unwrap_or("")).trim_end().to_owned()
}

fn size_label(size: f64) -> String {
    format!("L = {size}")
}

fn quantity(fit: &Row) -> &str {
    fit["quantity"].as_str().unwrap_or("y")
}

/// The colour of each size, which is the same in every figure.
fn colours(report: &Report) -> impl Fn(f64) -> usize {
    let mut sizes: Vec<f64> = report.table("scaling").iter().filter_map(|row| row["L"].as_f64()).collect();
    sizes.dedup();
    move |size| sizes.iter().position(|&other| other == size).unwrap_or(0)
}

/// y against p for each size, over the lines of an `exact_scaling` table if there is one.
pub fn curves(report: &Report) -> Option<Figure> {
    let fit = report.table("fit").first()?;
    let mut figure = Figure {
        id: "curves".into(),
        title: "One curve for each size".into(),
        caption: "The data as given. The upright line, if any, is the fitted p_c.".into(),
        x: Scale::linear("p"),
        y: Scale::linear(quantity(fit)),
        guides: Vec::from_iter(fit["p_c"].as_f64().map(|at| Guide {
            label: "p_c".into(),
            vertical: true,
            at,
        })),
        ..Figure::default()
    };
    let colour = colours(report);
    let tables: &[_] = if report.table("exact_scaling").is_empty() {
        &[("scaling", "", Style::LinePoints)]
    } else {
        &[("exact_scaling", ", exact", Style::Line), ("scaling", ", learned", Style::Points)]
    };
    for &(table, source, style) in tables {
        for rows in report.groups(table, &["L"]) {
            let size = rows[0]["L"].as_f64()?;
            figure.series.push(Series::from_rows(
                size_label(size) + source,
                colour(size),
                style,
                &rows,
                "p",
                "y",
            ));
        }
    }
    Some(figure)
}

/// The data rescaled by any p_c and exponents, and their misfit: χ², or the paper's normalised error.
pub fn rescaled(report: &Report, scaling: Scaling) -> Option<(Figure, Option<f64>)> {
    let (fit, (points, collapse)) = (report.table("fit").first()?, read_collapse(report, scaling)?);
    let (x, power) = match (fit["method"] == "paper", scaling.y_exponent == 0.0) {
        (true, _) => ("(p − p_c) L^{z/ν}", "L^z "),
        (false, true) => ("(p − p_c) L^{1/ν}", ""),
        (false, false) => ("(p − p_c) L^{1/ν}", "L^a "),
    };
    let mut figure = Figure {
        id: "collapse".into(),
        title: "The collapse".into(),
        x: Scale::linear(x),
        y: Scale::linear(&format!("{power}{}", quantity(fit))),
        ..Figure::default()
    };
    let (colour, curves) = (colours(report), points.chunk_by(|left, right| left.size == right.size));
    let has_errors = report.table("scaling").first()?["y_err"].is_number();
    for curve in curves {
        let points = curve.iter().map(|at| Point { x: at.x, y: at.y, error: has_errors.then_some(at.error) });
        let (size, points) = (curve[0].size, points.collect());
        figure.series.push(Series {
            label: size_label(size),
            colour: colour(size),
            style: Style::LinePoints,
            points,
        });
    }
    if let Some(collapse) = &collapse {
        let points = collapse.outline().map(|[x, y]| Point { x, y, error: None }).collect();
        let colour = 1 + figure.series.last()?.colour;
        figure
            .series
            .insert(0, Series { label: "master curve".into(), colour, style: Style::Dashed, points });
    }
    Some((figure, collapse.map(|collapse| collapse.misfit())))
}

/// The collapse at the fitted values. Nothing if the fit is no result.
pub fn collapse(report: &Report) -> Option<Figure> {
    let fit = report.table("fit").first()?;
    let y_exponent = fit[if fit["method"] == "paper" { "z" } else { "y_exponent" }].as_f64().unwrap_or(0.0);
    let (figure, _) =
        rescaled(report, Scaling { p_c: fit["p_c"].as_f64()?, nu: fit["nu"].as_f64()?, y_exponent })?;
    let caption =
        format!("With the right p_c and exponents, every size falls onto one curve. {}", summary(fit));
    Some(Figure { caption, ..figure })
}

/// The curves and, if the fit is a result, their collapse. Otherwise the curves' caption says why not.
pub fn figures(report: &Report) -> Vec<Figure> {
    let mut figures: Vec<Figure> = [curves(report), collapse(report)].into_iter().flatten().collect();
    if let ([curves], Some(fit)) = (&mut figures[..], report.table("fit").first()) {
        curves.caption = summary(fit);
    }
    figures
}
