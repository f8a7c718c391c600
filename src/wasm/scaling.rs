//! The collapse by hand.

use super::{from_json, to_json};
use crate::{
    analysis::Scaling,
    error::{Error, Result},
    report::Report,
    row,
    study::collapse::figures::Tables,
};
use wasm_bindgen::prelude::*;

/// `{ figure, misfit }` for a report's scaling table at any p_c and exponents.
#[wasm_bindgen(js_name = collapseByHand)]
pub fn collapse_by_hand(report: &str, p_c: f64, nu: f64, y_exponent: f64) -> Result<String> {
    let report: Report = from_json(report, "a report")?;
    let tables = Tables::read(&report, "")?;
    let tables = tables.ok_or_else(|| Error::refused("This report has no scaling table."))?;
    let (mut figure, misfit) = tables.rescaled(Scaling { p_c, nu, y_exponent });
    figure.source = report.source();
    let figure = serde_json::to_value(figure).expect("a figure is plain data");
    Ok(to_json(&row! { "figure" => figure, "misfit" => misfit }))
}
