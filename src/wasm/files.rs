//! Files for the page to save and to open.

use super::{from_json, to_json};
use crate::{
    error::Result,
    formats::{File, table},
    report::Row,
    study::Experiment,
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
