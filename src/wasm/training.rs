//! The training benchmark, in the neural bundle.

#![cfg(feature = "neural")]

use super::to_json;
use crate::{
    error::Result,
    learn::{DeviceChoice, neural::benchmark},
    pace::Pace,
};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = trainingWorkloads)]
pub fn training_workloads() -> String {
    to_json(&benchmark::workloads())
}

#[wasm_bindgen(js_name = trainingSpeed)]
pub async fn training_speed(workload: String, on_gpu: bool, seconds: f64) -> Result<String> {
    let device = if on_gpu { DeviceChoice::Gpu } else { DeviceChoice::Cpu };
    Ok(to_json(&benchmark::measure(&workload, device, seconds, &Pace::unattended()).await?))
}
