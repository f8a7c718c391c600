//! Links for the page, which reads and writes none by itself.

use super::{from_json, to_json};
use crate::{
    error::Result,
    report::Report,
    settings::link::{self, Pairs},
    study,
};
use wasm_bindgen::prelude::*;

fn read_pairs(json: &str) -> Result<Pairs> {
    from_json(json, "a list of settings")
}

/// The pairs of a link. With `as_it_stands`, a wrong length is let pass.
#[wasm_bindgen(js_name = readLink)]
pub fn read_link(text: &str, as_it_stands: bool) -> Result<String> {
    Ok(to_json(&if as_it_stands { link::read_unchecked(text)?.0 } else { link::read(text)? }))
}

#[wasm_bindgen(js_name = isForPage)]
pub fn is_for_page(name: &str) -> String {
    to_json(&link::is_for_page(name))
}

#[wasm_bindgen(js_name = writeLink)]
pub fn write_link(pairs: &str) -> Result<String> {
    Ok(to_json(&link::write(&read_pairs(pairs)?)))
}

/// An experiment's pairs with every default filled in, or null if a setting is refused.
#[wasm_bindgen(js_name = spellOut)]
pub fn spell_out(pairs: &str) -> Result<String> {
    Ok(to_json(&study::spell_out(&link::write(&read_pairs(pairs)?)).ok()))
}

#[wasm_bindgen(js_name = reportSource)]
pub fn report_source(report: &str) -> Result<String> {
    Ok(to_json(&from_json::<Report>(report, "a report")?.source()))
}
