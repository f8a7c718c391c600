//! Which of the page's bundles a link needs.

use super::to_json;
use crate::{
    learn::DECODERS,
    study::{self, Study, observables::Observables},
};
use wasm_bindgen::prelude::*;

/// The bundle in which to plan and draw what a link names, without files. Any can refuse a bad link.
#[wasm_bindgen(js_name = bundleFor)]
pub fn bundle_for(link: &str) -> String {
    to_json(&match study::parse(link) {
        // Its plan is with the readers, even when it has no file to read.
        Ok((study, _)) if study.takes_data && !study.needs_data => "files",
        Ok(_) if study::fits_core(link) => "core",
        // The run needs it anyway, which saves fetching `studies`.
        Ok((study, _)) if study.name == Observables::NAME || !study.needs_data && names_a_network(link) => {
            "neural"
        }
        Ok(_) => "studies",
        Err(_) => "core",
    })
}

fn names_a_network(link: &str) -> bool {
    let is_network =
        |value: &str| DECODERS.iter().any(|&(name, _, decoder)| name == value && decoder.is_neural());
    let pairs = study::spell_out(link).unwrap_or_default();
    pairs.iter().any(|(name, value)| name == "decoder" && value.split(',').any(is_network))
}
