//! The tables of a scaling analysis.

use super::message::message;
use crate::{
    analysis::{Analysis, Ansatz, Method, Parameter, Point, Sample, Solution},
    report::{Column, Estimate, Extra, Report, Row, Table},
    table,
};
use serde_json::Map;

table! {
    /// The points as they were given.
    pub struct ScalingRow in "scaling" { size as "L": Size, rate as "p": f64, y: Estimate, fitted: bool, }

    /// The points that were fitted, with the errors that they were fitted with, less any correction to scaling.
    pub struct CorrectedRow in "corrected" { size as "L": Size, rate as "p": f64, y: Estimate, }

    pub struct CrossingRow in "crossings" { small as "L_small": f64, large as "L_large": f64, p: Option<Estimate>, }

    pub struct FitRow in "fit" {
        status: String,
        p_c: Fitted,
        nu: Fitted,
        y_exponent: Extra<Fitted>,
        z: Extra<Fitted>,
        chi2_per_dof: Option<f64>,
        misfit: Option<f64>,
        points: Option<usize>,
        p_from: Option<f64>,
        p_to: Option<f64>,
        smallest as "L_from": Option<Size>,
        correction_weight: Option<f64>,
        segments: Option<usize>,
        method: String,
        quantity: String,
        message: Option<String>,
        source: Extra<String>,
    }
}

const METHODS: [(Method, &str); 3] =
    [(Method::Weighted, "weighted"), (Method::Subtracted, "subtracted"), (Method::Paper, "paper")];

/// L, which in a user's table need not be whole.
#[derive(Clone, Copy, PartialEq)]
pub struct Size(pub f64);

impl Column for Size {
    fn write(size: Option<&Self>, row: &mut Map<String, Row>, name: &str) {
        match size {
            Some(&Self(size)) if size.fract() == 0.0 => u64::write(Some(&(size as u64)), row, name),
            _ => f64::write(size.map(|size| &size.0), row, name),
        }
    }

    fn read(row: &Row, name: &str) -> Option<Self> {
        f64::read(row, name).map(Self)
    }
}

/// One parameter of a fit.
#[derive(Clone, Copy, Default)]
pub struct Fitted {
    pub estimate: Option<Estimate>,
    statistical: Option<f64>,
    without_smallest: Option<Estimate>,
}

impl Fitted {
    /// Of an exponent that a fit may lack.
    pub fn value(fitted: Extra<Self>) -> f64 {
        fitted.0.and_then(|fitted| fitted.estimate).map_or(0.0, |estimate| estimate.value)
    }

    pub fn assumed(value: f64) -> Self {
        Self {
            estimate: Some(Estimate { value, error: 0.0 }),
            statistical: Some(0.0),
            without_smallest: None,
        }
    }
}

impl Column for Fitted {
    const WIDTH: usize = 6;

    fn write(fitted: Option<&Self>, row: &mut Map<String, Row>, name: &str) {
        let Self { estimate, statistical, without_smallest } = fitted.copied().unwrap_or_default();
        let drift = without_smallest.zip(estimate).map(|(rest, all)| rest.value - all.value);
        Column::write(estimate.as_ref(), row, name);
        Column::write(statistical.as_ref(), row, &[name, "_stat"].concat());
        Column::write(without_smallest.as_ref(), row, &[name, "_without_smallest"].concat());
        Column::write(drift.as_ref(), row, &[name, "_drift"].concat());
    }

    fn read(row: &Row, name: &str) -> Option<Self> {
        Some(Self {
            estimate: Column::read(row, name),
            statistical: Column::read(row, &[name, "_stat"].concat()),
            without_smallest: Column::read(row, &[name, "_without_smallest"].concat()),
        })
    }
}

impl FitRow {
    /// `quantity` names y in figures.
    pub fn new(analysis: &Analysis, ansatz: &Ansatz, quantity: &str) -> Self {
        let Analysis { fit, solution, without_smallest, .. } = analysis;
        let [p_c, nu, exponent] = [0, 1, 2].map(|index| {
            let parameter = |solution: &Option<Solution>| Some(solution.as_ref()?.parameters[index]);
            let estimate = |Parameter { value, error, .. }| Estimate { value, error };
            Fitted {
                estimate: parameter(solution).map(estimate),
                statistical: parameter(solution).map(|parameter| parameter.statistical),
                without_smallest: parameter(without_smallest).map(estimate),
            }
        });
        let (fit, is_paper) = (fit.as_ref(), ansatz.method == Method::Paper);
        Self {
            status: analysis.status.word().into(),
            p_c,
            nu,
            y_exponent: Extra((!is_paper).then_some(exponent)),
            z: Extra(is_paper.then_some(exponent)),
            chi2_per_dof: fit.filter(|_| analysis.has_errors() && !is_paper).map(|fit| fit.reduced_misfit()),
            misfit: analysis.collapse().map(|collapse| collapse.misfit()),
            points: fit.map(|fit| fit.samples.len()),
            p_from: fit.map(|fit| fit.window()[0]),
            p_to: fit.map(|fit| fit.window()[1]),
            smallest: fit.map(|fit| Size(fit.samples[0].size)),
            correction_weight: solution.as_ref().map(|solution| solution.correction_weight),
            segments: fit.map(|fit| fit.segments),
            method: METHODS
                .iter()
                .filter(|(method, _)| *method == ansatz.method)
                .map(|(_, name)| *name)
                .collect(),
            quantity: quantity.into(),
            message: message(analysis, ansatz),
            source: Extra(None),
        }
    }

    pub fn method(&self) -> Method {
        METHODS.iter().find(|(_, name)| *name == self.method).map_or(Method::Weighted, |(method, _)| *method)
    }
}

/// The cells of the four tables, for so many points and sizes.
pub fn cells(points: f64, sizes: usize) -> f64 {
    points * (ScalingRow::WIDTH + CorrectedRow::WIDTH) as f64
        + (sizes * CrossingRow::WIDTH + FitRow::WIDTH) as f64
}

/// Writes `scaling`, `corrected`, `crossings` and `fit`, each name after `prefix`. `given` are the analysis's points
/// as the user knows them, in the same order.
pub fn write(analysis: &Analysis, given: &[Point], fit: &FitRow, prefix: &str, report: &mut Report) {
    let mut push = |table: &str, row| report.push_to(&[prefix, table].concat(), row);
    // The fitted samples are a subsequence of all.
    let mut used = analysis.fit.iter().flat_map(|fit| &fit.samples).peekable();
    for &Point { size, x, y, error, .. } in given {
        let fitted = used.next_if(|sample| (sample.size, sample.x) == (size, x)).is_some();
        let y = Estimate { value: y, error: error.unwrap_or(f64::NAN) };
        push(ScalingRow::NAME, ScalingRow { size: Size(size), rate: x, y, fitted }.to_row());
    }
    for &Sample { size, x, y, error } in analysis.corrected() {
        let row = CorrectedRow { size: Size(size), rate: x, y: Estimate { value: y, error } };
        push(CorrectedRow::NAME, row.to_row());
    }
    for crossing in &analysis.crossings {
        let row = CrossingRow { small: crossing.sizes[0], large: crossing.sizes[1], p: crossing.at };
        push(CrossingRow::NAME, row.to_row());
    }
    push(FitRow::NAME, fit.to_row());
}
