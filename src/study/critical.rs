//! The critical study, which is not built yet.

pub mod collapse_figures;

use super::Definition;
use crate::error::Error;

pub static DEFINITION: Definition = Definition {
    name: "critical",
    question: "",
    fields: &[],
    presets: &[],
    takes_data: true,
    plan: |_, _| Err(Error::refused("The critical study is not built yet.")),
    figures: |_| Vec::new(),
};
