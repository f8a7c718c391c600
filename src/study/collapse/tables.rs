//! The tables of a scaling analysis.

use crate::{
    analysis::{Analysis, Method, Sample},
    report::{Column, Estimate, Extra, Report, Row, Table},
    table,
};
use serde_json::Map;

table! {
    pub struct ScalingRow in "scaling" {
        size as "L": Size,
        rate as "p": f64,
        y: Estimate,
        fitted: bool,
    }

    struct CrossingRow in "crossings" { small as "L_small": f64, large as "L_large": f64, p: Option<Estimate>, }

    pub struct FitRow in "fit" {
        status: String,
        p_c: Fitted,
        nu: Fitted,
        y_exponent: Extra<Fitted>,
        z: Extra<Fitted>,
        chi2_per_dof: Option<f64>,
        misfit: Option<f64>,
        points: Option<usize>,
        segments: Option<usize>,
        method: String,
        quantity: String,
        message: Option<String>,
        source: Extra<String>,
        assumed_z as "z": Extra<Option<Estimate>>,
    }
}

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
    without_smallest: Option<Estimate>,
}

impl Column for Fitted {
    const WIDTH: usize = 5;

    fn write(fitted: Option<&Self>, row: &mut Map<String, Row>, name: &str) {
        let Self { estimate, without_smallest } = fitted.copied().unwrap_or_default();
        let drift = without_smallest.zip(estimate).map(|(rest, all)| rest.value - all.value);
        Column::write(estimate.as_ref(), row, name);
        Column::write(without_smallest.as_ref(), row, &[name, "_without_smallest"].concat());
        Column::write(drift.as_ref(), row, &[name, "_drift"].concat());
    }

    fn read(row: &Row, name: &str) -> Option<Self> {
        let without_smallest = Column::read(row, &[name, "_without_smallest"].concat());
        Some(Self { estimate: Column::read(row, name), without_smallest })
    }
}

impl FitRow {
    /// `quantity` names y in figures.
    pub fn new(analysis: &Analysis, quantity: &str) -> Self {
        let ((status, message), fit) = (analysis.status(), analysis.fit.as_ref());
        let (all, rest) = (analysis.estimates(), analysis.without_smallest());
        let [p_c, nu, exponent] = [0, 1, 2].map(|index| Fitted {
            estimate: all.map(|all| all[index]),
            without_smallest: rest.map(|rest| rest[index]),
        });
        let is_paper = analysis.ansatz.method == Method::Paper;
        Self {
            status: status.into(),
            p_c,
            nu,
            y_exponent: Extra((!is_paper).then_some(exponent)),
            z: Extra(is_paper.then_some(exponent)),
            chi2_per_dof: analysis.reduced_chi_squared().filter(|_| analysis.has_errors),
            misfit: fit.map(|fit| fit.collapse().misfit()),
            points: fit.map(|fit| fit.used.len()),
            segments: fit.map(|fit| fit.segments),
            method: if is_paper { "paper" } else { "weighted" }.into(),
            quantity: quantity.into(),
            message,
            source: Extra(None),
            assumed_z: Extra(None),
        }
    }

    pub fn method(&self) -> Method {
        if self.method == "paper" { Method::Paper } else { Method::Weighted }
    }
}

/// The cells of the three tables, for so many points and sizes.
pub fn cells(points: f64, sizes: usize) -> f64 {
    points * ScalingRow::WIDTH as f64 + (sizes * CrossingRow::WIDTH + FitRow::WIDTH) as f64
}

/// Writes `scaling`, `crossings` and `fit`, each name after `prefix`.
pub fn write(analysis: &Analysis, fit: &FitRow, prefix: &str, report: &mut Report) {
    let stated =
        |estimate: Estimate| if analysis.has_errors { estimate } else { Estimate::bare(estimate.value) };
    // The fitted samples are a subsequence of all.
    let mut used = analysis.fit.as_ref().map_or(&analysis.samples, |fit| &fit.used).iter().peekable();
    for sample @ &Sample { size, x, y, error } in &analysis.samples {
        let (y, fitted) = (stated(Estimate { value: y, error }), used.next_if_eq(&sample).is_some());
        let row = ScalingRow { size: Size(size), rate: x, y, fitted };
        report.push_to(&[prefix, ScalingRow::NAME].concat(), row.to_row());
    }
    for crossing in &analysis.crossings {
        let row =
            CrossingRow { small: crossing.sizes[0], large: crossing.sizes[1], p: crossing.at.map(stated) };
        report.push_to(&[prefix, CrossingRow::NAME].concat(), row.to_row());
    }
    report.push_to(&[prefix, FitRow::NAME].concat(), fit.to_row());
}
