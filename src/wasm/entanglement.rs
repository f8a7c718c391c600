//! One circuit's entanglement, for the page to draw. Each takes settings of the entanglement study.

use super::to_json;
use crate::{
    error::Result,
    study::{self, entanglement::Entanglement},
};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = entanglementPanels)]
pub fn entanglement_panels(settings: &str) -> Result<String> {
    Ok(to_json(&study::read::<Entanglement>(settings)?.0.panels()?))
}

#[wasm_bindgen(js_name = entanglementPicture)]
pub fn entanglement_picture(settings: &str) -> Result<String> {
    Ok(to_json(&study::read::<Entanglement>(settings)?.0.picture()?))
}

#[wasm_bindgen(js_name = stabilizerArcs)]
pub fn stabilizer_arcs(settings: &str, step: usize) -> Result<String> {
    Ok(to_json(&study::read::<Entanglement>(settings)?.0.arcs(step)?))
}
