//! Files for the page to save and to open.

use super::{from_json, to_json};
use crate::{
    error::Result,
    formats::{self, table},
    report::Row,
};
use wasm_bindgen::prelude::*;
#[cfg(feature = "studies")]
use {
    crate::{error::Error, formats::File, limits::Memory, study::Experiment},
    js_sys::Uint8Array,
    serde::Serialize,
};

#[cfg(feature = "studies")]
fn to_js(File { name, bytes }: File) -> JsValue {
    #[derive(Serialize)]
    struct Download {
        name: String,
        #[serde(with = "serde_wasm_bindgen::preserve")]
        bytes: Uint8Array,
    }
    serde_wasm_bindgen::to_value(&Download { name, bytes: bytes[..].into() }).expect("a file is plain data")
}

#[wasm_bindgen(js_name = tableCsv)]
pub fn table_csv(rows: &str) -> Result<String> {
    Ok(to_json(&String::from_utf8_lossy(&table::to_csv(&from_json::<Vec<Row>>(rows, "a table")?))))
}

/// The names of the study's own files, such as a circuit for Stim.
#[cfg(feature = "studies")]
#[wasm_bindgen(js_name = studyFileNames)]
pub fn study_file_names(settings: &str) -> Result<Vec<String>> {
    Ok(Experiment::new(settings, &[], Memory::DEFAULT)?.files().map(|file| file.name).collect())
}

/// One of them. Together they may not fit in memory.
#[cfg(feature = "studies")]
#[wasm_bindgen(js_name = studyFile)]
pub fn study_file(settings: &str, name: &str) -> Result<JsValue> {
    let experiment = Experiment::new(settings, &[], Memory::DEFAULT)?;
    let file = experiment.files().find(|file| file.name == name);
    let file = file.ok_or_else(|| Error::refused(format!("This experiment has no file {name}.")))?;
    experiment.require_room_for(&file)?;
    Ok(to_js(file.make()))
}

#[cfg(feature = "files")]
#[wasm_bindgen(js_name = exportEnsemble)]
pub fn export_ensemble(settings: &str) -> Result<JsValue> {
    crate::study::export::ensemble(settings).map(to_js)
}

#[wasm_bindgen(js_name = requireSize)]
pub fn require_size(bytes: f64) -> Result<()> {
    formats::require_size(bytes)
}

/// A saved report, checked as far as drawing it.
#[cfg(feature = "studies")]
#[wasm_bindgen(js_name = openReport)]
pub fn open_report(file: &super::DataFile) -> Result<String> {
    use crate::{
        report::{self, Report},
        study,
    };
    let file = File::new(file.name(), file.bytes());
    let report: Report = formats::saved::open(&file, "a report saved by entlab", report::FORMAT)?;
    study::figures(&report)?;
    Ok(to_json(&report))
}
