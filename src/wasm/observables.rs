//! The binding for observables. It needs no burn, but would make the first bundle larger.
#![cfg(feature = "neural")]

use super::{from_json, to_json};
use crate::{error::Result, learn::branching::Model, study::observables::probe};
use wasm_bindgen::prelude::*;

fn read_model(json: &str) -> Result<Model> {
    Model::from_json(&from_json(json, "a saved network")?)
}

/// Takes a saved model, or a report that holds some.
#[wasm_bindgen(js_name = inspectModel)]
pub fn inspect_model(model: &str) -> Result<String> {
    Ok(to_json(&probe::inspect(&read_model(model)?)))
}

#[wasm_bindgen(js_name = probeState)]
pub fn probe_state(request: &str, model: Option<String>) -> Result<String> {
    let model = model.as_deref().map(read_model).transpose()?;
    Ok(to_json(&probe::probe(model.as_ref(), &from_json(request, "a state")?)?))
}
