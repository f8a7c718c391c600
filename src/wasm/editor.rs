//! One circuit for the page to draw and to edit. A link is of the circuit or the entanglement study.
//! The page calls these on its own thread, in the studies bundle.

use super::to_json;
use crate::{
    circuit::{STIM_GATES, Slot, SlotKind},
    error::Result,
    row,
    study::{editor::Editor, own_circuit::MOST_CHARACTERS},
};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = circuitOperations)]
pub fn circuit_operations(link: &str) -> Result<String> {
    Ok(to_json(&Editor::of(link)?.drawing()?))
}

#[wasm_bindgen(js_name = circuitText)]
pub fn circuit_text(link: &str) -> Result<String> {
    Ok(to_json(&Editor::of(link)?.text()?))
}

#[wasm_bindgen(js_name = editCircuit)]
pub fn edit_circuit(link: &str, slot: &str, content: &str) -> Result<String> {
    Ok(to_json(&Editor::of(link)?.edit(slot, content)?))
}

/// The slot of a place that holds no measurement.
#[wasm_bindgen(js_name = measurementSlot)]
pub fn measurement_slot(step: usize, site: usize, is_bond: bool) -> String {
    let kind = if is_bond { SlotKind::Product } else { SlotKind::Site };
    to_json(&Slot { step, kind, site, ordinal: 1 }.to_string())
}

/// What a slot can hold.
#[wasm_bindgen(js_name = gateNames)]
pub fn gate_names() -> String {
    let names =
        |qubits| Vec::from_iter(STIM_GATES.iter().filter(|gate| gate.qubits == qubits).map(|gate| gate.name));
    to_json(&row! {
        "one" => names(1), "two" => names(2), "bases" => vec!["Z", "X", "Y"], "bond" => "XX",
        "mostCharacters" => MOST_CHARACTERS,
    })
}
