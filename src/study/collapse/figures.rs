//! The figures of a scaling analysis, from its tables.

use super::tables::{FitRow, ScalingRow};
use crate::{
    analysis::{Collapse, Method, Sample, Scaling},
    error::Result,
    plot::{Figure, Guide, Point, Scale, Series, Style},
    report::{Estimate, Report},
    study::curves::{curve, groups},
};

/// p_c and the exponents in a sentence, or why there are none.
pub fn summary(fit: &FitRow) -> String {
    let all = [("p_c", Some(fit.p_c)), ("ν", Some(fit.nu)), ("z", fit.z.0), ("a", fit.y_exponent.0)];
    let parts = Vec::from_iter(all.into_iter().filter_map(|(label, fitted)| {
        Some(format!("{label} = {}", fitted?.estimate.filter(|estimate| estimate.error > 0.0)?))
    }));
    let result = if parts.is_empty() { String::new() } else { parts.join(", ") + ". " };
    (result + fit.message.as_deref().unwrap_or("")).trim_end().to_owned()
}

pub struct Tables {
    pub fit: FitRow,
    pub scaling: Vec<ScalingRow>,
    /// Beside learned entropies.
    pub exact: Vec<ScalingRow>,
}

impl Tables {
    /// Nothing before there is a fit.
    pub fn read(report: &Report) -> Result<Option<Self>> {
        let (scaling, exact) = (report.rows()?, report.rows_in("exact_scaling")?);
        Ok(report.rows()?.pop().map(|fit| Self { fit, scaling, exact }))
    }

    /// The same for a size in every figure.
    fn colour(&self, size: f64) -> usize {
        groups(&self.scaling, |row| row.size).iter().position(|rows| rows[0].size.0 == size).unwrap_or(0)
    }

    /// y·L^`power` against p for each size, over the lines of the exact entropies if there are any.
    pub fn curves(&self, power: i32) -> Figure {
        let tables: &[_] = match self.exact.is_empty() {
            true => &[(&self.scaling, "", Style::LinePoints)],
            false => &[(&self.exact, ", exact", Style::Line), (&self.scaling, ", learned", Style::Points)],
        };
        let mut series = Vec::new();
        for &(table, source, style) in tables {
            for rows in groups(table, |row| row.size) {
                let (size, gain) = (rows[0].size.0, rows[0].size.0.powi(power));
                series.push(curve(format!("L = {size}{source}"), self.colour(size), style, &rows, &|row| {
                    (row.rate, Some(Estimate { value: gain * row.y.value, error: gain * row.y.error }))
                }));
            }
        }
        let guide = |p_c: Estimate| Guide { label: "p_c".into(), vertical: true, at: p_c.value };
        Figure {
            id: "curves".into(),
            title: "One curve for each size".into(),
            caption: "The data as given. The upright line, if any, is the fitted p_c.".into(),
            x: Scale::linear("p"),
            y: Scale::linear(&self.fit.quantity),
            series,
            guides: Vec::from_iter(self.fit.p_c.estimate.map(guide)),
            ..Figure::default()
        }
    }

    /// The fitted points rescaled by any p_c and exponents, and their misfit: χ², or the paper's normalised error.
    pub fn rescaled(&self, scaling: Scaling) -> (Figure, Option<f64>) {
        let (method, has_errors) = (self.fit.method(), self.scaling.iter().any(|row| row.y.error > 0.0));
        let samples = Vec::from_iter(self.scaling.iter().filter(|row| row.fitted).map(|row| Sample {
            size: row.size.0,
            x: row.rate,
            y: row.y.value,
            error: if has_errors { row.y.error } else { 1.0 },
        }));
        let segments = self.fit.segments.filter(|segments| (1..samples.len()).contains(segments));
        let collapse = segments.map(|segments| Collapse::new(&samples, scaling, method, segments));
        let mut series = Vec::new();
        for curve in method.rescale(&samples, scaling).chunk_by(|left, right| left.size == right.size) {
            let points =
                curve.iter().map(|at| Point { x: at.x, y: at.y, error: has_errors.then_some(at.error) });
            let (label, colour) = (format!("L = {}", curve[0].size), self.colour(curve[0].size));
            series.push(Series { label, colour, style: Style::LinePoints, points: points.collect() });
        }
        if let (Some(collapse), Some(last)) = (&collapse, series.last()) {
            let points = collapse.outline().map(|[x, y]| Point { x, y, error: None }).collect();
            let (label, colour) = ("master curve".into(), 1 + last.colour);
            series.insert(0, Series { label, colour, style: Style::Dashed, points });
        }
        let (x, power) = match (method, scaling.y_exponent == 0.0) {
            (Method::Paper, _) => ("(p − p_c) L^{z/ν}", "L^z "),
            (_, true) => ("(p − p_c) L^{1/ν}", ""),
            (_, false) => ("(p − p_c) L^{1/ν}", "L^a "),
        };
        let (x, y) = (Scale::linear(x), Scale::linear(&format!("{power}{}", self.fit.quantity)));
        let figure =
            Figure { id: "collapse".into(), title: "The collapse".into(), x, y, series, ..Figure::default() };
        (figure, collapse.map(|collapse| collapse.misfit()))
    }

    /// The collapse at the fitted values. Nothing if the fit is no result.
    pub fn collapse(&self) -> Option<Figure> {
        let fit = &self.fit;
        let exponent = if fit.method() == Method::Paper { fit.z } else { fit.y_exponent };
        let y_exponent = exponent.0.and_then(|fitted| fitted.estimate).map_or(0.0, |estimate| estimate.value);
        let scaling = Scaling { p_c: fit.p_c.estimate?.value, nu: fit.nu.estimate?.value, y_exponent };
        let caption =
            format!("With the right p_c and exponents, every size falls onto one curve. {}", summary(fit));
        Some(Figure { caption, ..self.rescaled(scaling).0 })
    }
}
