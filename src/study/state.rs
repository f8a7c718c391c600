//! The state study, which is not built yet.

use super::Definition;
use crate::error::Error;

pub static DEFINITION: Definition = Definition {
    name: "state",
    question: "",
    fields: &[],
    presets: &[],
    takes_data: true,
    plan: |_, _| Err(Error::refused("The state study is not built yet.")),
    figures: |_| Vec::new(),
};
