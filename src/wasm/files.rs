//! Files for the page to save and to open.

use super::{DataFile, from_json, to_json};
use crate::{
    error::Result,
    formats::{self, File, saved, table},
    report::{self, Report, Row},
    study::{self, Experiment},
};
use js_sys::{Object, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;

/// `{ name, bytes }`.
fn to_js(file: File) -> JsValue {
    let object = Object::new();
    _ = Reflect::set(&object, &"name".into(), &file.name.into());
    _ = Reflect::set(&object, &"bytes".into(), &Uint8Array::from(&file.bytes[..]));
    object.into()
}

#[wasm_bindgen(js_name = tableCsv)]
pub fn table_csv(rows: &str) -> Result<String> {
    Ok(to_json(&String::from_utf8_lossy(&table::to_csv(&from_json::<Vec<Row>>(rows, "a table")?))))
}

/// The study's own files, such as a circuit for Stim.
#[wasm_bindgen(js_name = studyFiles)]
pub fn study_files(settings: &str) -> Result<Vec<JsValue>> {
    Experiment::new(settings, &[])?.study.files().map(|file| file.map(to_js)).collect()
}

#[cfg(feature = "neural")]
#[wasm_bindgen(js_name = exportEnsemble)]
pub fn export_ensemble(settings: &str) -> Result<JsValue> {
    study::export::ensemble(settings).map(to_js)
}

#[wasm_bindgen(js_name = requireSize)]
pub fn require_size(bytes: f64) -> Result<()> {
    formats::require_size(bytes)
}

/// A saved report, checked as far as drawing it.
#[wasm_bindgen(js_name = openReport)]
pub fn open_report(file: &DataFile) -> Result<String> {
    let file = File::new(file.name(), file.bytes());
    let report: Report = saved::open(&file, "a report saved by entlab", report::FORMAT)?;
    study::parse(&report.link)?;
    study::figures(&report)?;
    Ok(to_json(&report))
}
