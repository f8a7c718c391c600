//! What the benchmarks and the page's time estimates measure, and no study exposes alone.

use crate::{
    error::Result,
    shots::Axis,
    simulate::{Batch, sample},
    study::{self, Work, circuit::Trajectories},
};
use wasm_bindgen::prelude::*;
use web_time::Instant;

/// The seconds taken to draw Z-axis shots of the circuits that `study=circuit` settings name.
#[wasm_bindgen(js_name = timeSampling)]
pub fn time_sampling(text: &str) -> Result<f64> {
    let (study, _) = study::read::<Trajectories>(text)?;
    let started = Instant::now();
    for circuit in (0..study.units()).map(|number| study.circuit(number)) {
        std::hint::black_box(sample(
            &circuit,
            &[Batch::new(Axis::Z, study.drawn_shots())],
            &mut circuit.seed.generator(),
        ));
    }
    Ok(started.elapsed().as_secs_f64())
}

/// WASM memory never shrinks, so this is the worker's peak.
#[wasm_bindgen(js_name = peakBytes)]
pub fn peak_bytes() -> f64 {
    std::arch::wasm32::memory_size(0) as f64 * 65_536.0
}
