//! The figures of a scaling analysis, from its tables.

use super::tables::{CorrectedRow, CrossingRow, FitRow, ScalingRow};
use crate::{
    analysis::{Collapse, Method, Sample, Scaling},
    error::Result,
    plot::{Figure, Guide, Point, Scale, Series, Style},
    report::{Estimate, Report, Table},
    study::curves::{curve, groups},
};

/// p_c and the exponents in a sentence, or why there are none.
pub fn summary(fit: &FitRow) -> String {
    let all = [("p_c", Some(fit.p_c)), ("ν", Some(fit.nu)), ("z", fit.z.0), ("a", fit.y_exponent.0)];
    let parts = Vec::from_iter(all.into_iter().filter_map(|(label, fitted)| {
        Some(format!("{label} = {}", fitted?.estimate.filter(|estimate| estimate.error > 0.0)?))
    }));
    let by = if fit.method() == Method::Paper { "By the paper's method, " } else { "" };
    let result = if parts.is_empty() { String::new() } else { format!("{by}{}. ", parts.join(", ")) };
    (result + fit.message.as_deref().unwrap_or("")).trim_end().to_owned()
}

pub struct Tables {
    pub fit: FitRow,
    scaling: Vec<ScalingRow>,
    corrected: Vec<CorrectedRow>,
    crossings: Vec<CrossingRow>,
    /// Beside learned entropies.
    exact: Vec<ScalingRow>,
}

impl Tables {
    /// Those whose names follow `prefix`. Nothing before there is a fit.
    pub fn read(report: &Report, prefix: &str) -> Result<Option<Self>> {
        let name = |table| [prefix, table].concat();
        let scaling: Vec<ScalingRow> = report.rows_in(&name(ScalingRow::NAME))?;
        let mut corrected = report.rows_in(&name(CorrectedRow::NAME))?;
        if corrected.is_empty() {
            // The first release fitted no correction.
            let fitted = scaling.iter().filter(|row| row.fitted);
            corrected =
                fitted.map(|&ScalingRow { size, rate, y, .. }| CorrectedRow { size, rate, y }).collect();
        }
        let crossings = report.rows_in(&name(CrossingRow::NAME))?;
        let exact = report.rows_in(&["exact_", &name(ScalingRow::NAME)].concat())?;
        let fit = report.rows_in(&name(FitRow::NAME))?.pop();
        Ok(fit.map(|fit| Self { fit, scaling, corrected, crossings, exact }))
    }

    /// Nothing unless the fit gives the critical point.
    pub fn p_c(&self) -> Option<Estimate> {
        self.fit.p_c.estimate.filter(|_| self.fit.method() != Method::Paper)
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
        let upright = |label: &str, at| Guide { label: label.into(), vertical: true, at };
        let mut guides = Vec::from_iter(self.p_c().map(|p_c| upright("p_c", p_c.value)));
        let is_beyond = |row: &ScalingRow| Some(row.rate) < self.fit.p_from || Some(row.rate) > self.fit.p_to;
        if let (Some(from), Some(to), true) =
            (self.fit.p_from, self.fit.p_to, self.scaling.iter().any(is_beyond))
        {
            guides.extend([upright("fit from", from), upright("to", to)]);
        }
        Figure {
            id: "curves".into(),
            title: "One curve for each size".into(),
            caption: "The data as given.".into(),
            x: Scale::linear("p"),
            y: Scale::linear(&self.fit.quantity),
            series,
            guides,
            ..Figure::default()
        }
    }

    /// The fitted points rescaled by any p_c and exponents, and their misfit: χ², or the paper's normalised error.
    pub fn rescaled(&self, scaling: Scaling) -> (Figure, Option<f64>) {
        let (method, has_errors) = (self.fit.method(), self.scaling.iter().any(|row| row.y.error > 0.0));
        let samples = Vec::from_iter(self.corrected.iter().map(|&CorrectedRow { size, rate, y }| Sample {
            size: size.0,
            x: rate,
            y: y.value,
            error: if y.error > 0.0 { y.error } else { 1.0 },
        }));
        let segments = self.fit.segments.filter(|segments| (1..samples.len()).contains(segments));
        let collapse = segments.map(|segments| Collapse::new(&samples, scaling, method, segments));
        let mut series = Vec::new();
        let points = collapse
            .as_ref()
            .map_or_else(|| method.rescale(&samples, scaling), |collapse| collapse.points.clone());
        for curve in points.chunk_by(|left, right| left.size == right.size) {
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
        let x = if method == Method::Paper { "(p − p_c) L^{z/ν}" } else { "(p − p_c) L^{1/ν}" };
        let y = match (&self.fit.quantity, method, scaling.y_exponent == 0.0) {
            (y, Method::Subtracted, true) => format!("{y} − {y}(p_c)"),
            (y, Method::Subtracted, false) => format!("L^a [{y} − {y}(p_c)]"),
            (y, _, true) => y.clone(),
            (y, _, false) => format!("L^{} {y}", if self.fit.y_exponent.0.is_some() { 'a' } else { 'z' }),
        };
        let (x, y) = (Scale::linear(x), Scale::linear(&y));
        let figure =
            Figure { id: "collapse".into(), title: "The collapse".into(), x, y, series, ..Figure::default() };
        (figure, collapse.map(|collapse| collapse.misfit()))
    }

    /// The collapse at the fitted values, with `y_exponent` as the power of L. Nothing if there are none.
    pub fn collapse(&self, y_exponent: f64) -> Option<Figure> {
        let fit = &self.fit;
        let scaling = Scaling { p_c: fit.p_c.estimate?.value, nu: fit.nu.estimate?.value, y_exponent };
        let (title, lead) = match (fit.method(), fit.correction_weight) {
            (Method::Paper, _) => {
                ("The collapse, by the paper's method", "The sizes are fitted by one cubic.")
            }
            (_, None) => {
                ("The collapse", "With the right p_c and exponents, every size falls onto one curve.")
            }
            (_, Some(_)) => (
                "The collapse",
                "With the right p_c and exponents, and a fitted correction for small sizes taken out, every size falls \
                 onto one curve. Errors cover noise and finite size.",
            ),
        };
        Some(Figure {
            title: title.into(),
            caption: format!("{lead} {}", summary(fit)),
            ..self.rescaled(scaling).0
        })
    }

    /// Where each size crosses the next, against 1/L. Nothing unless that shows a trend, or leads to a result.
    pub fn drift(&self) -> Option<Figure> {
        // The last of three or more sizes' rows is of the smallest with the largest.
        let successive = &self.crossings[..self.crossings.len() - usize::from(self.crossings.len() > 1)];
        let points = Vec::from_iter(successive.iter().filter_map(|row| {
            Some(Point {
                x: 1.0 / (row.small * row.large).sqrt(),
                y: row.p?.value,
                error: Some(row.p?.error),
            })
        }));
        let result = self.p_c().zip(self.fit.nu.estimate);
        if points.len() < if result.is_some() { 1 } else { 2 } || self.fit.method() == Method::Paper {
            return None;
        }
        let series =
            |label: &str, colour, style, points| Series { label: label.into(), colour, style, points };
        let mut caption = "Where each size crosses the next, at the geometric mean of the two. ".to_owned();
        let mut all = Vec::new();
        if let Some((p_c, nu)) = result {
            // A correction in 1/L moves a crossing by this power of 1/L.
            let shape = |x: f64| libm::pow(x, 1.0 + 1.0 / nu.value);
            let sum = |term: &dyn Fn(&Point) -> f64| -> f64 {
                let weight = |point: &Point| {
                    point.error.filter(|error| *error > 0.0).map_or(1.0, |error| error.powi(-2))
                };
                points.iter().map(|point| weight(point) * shape(point.x) * term(point)).sum()
            };
            let amplitude = sum(&|point| point.y - p_c.value) / sum(&|point| shape(point.x));
            let xs = (0..=40).map(|step| points[0].x * f64::from(step) / 40.0);
            let line = xs.map(|x| Point { x, y: p_c.value + amplitude * shape(x), error: None });
            all.push(series("extrapolation", 0, Style::Dashed, line.collect()));
            let limit = Point { x: 0.0, y: p_c.value, error: Some(p_c.error) };
            all.push(series("fitted p_c", 1, Style::Points, vec![limit]));
            caption += "A correction to scaling moves these crossings, less and less as L grows. The dashed line is \
                        the drift that one in 1/L would give, on its way to the fitted p_c.";
        } else {
            caption += "They are not extrapolated, since the fit is no result.";
        }
        all.insert(0, series("crossings", 0, Style::Points, points));
        let (x, y) = (Scale::linear("1/L"), Scale::linear("p at the crossing"));
        let (id, title) = ("drift".into(), "How the crossing moves with size".into());
        Some(Figure { id, title, caption, x, y, series: all, ..Figure::default() })
    }
}
