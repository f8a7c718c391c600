//! The training benchmarks, in the bundles that have networks.

#![cfg(feature = "neural")]

use super::to_json;
use crate::{
    error::{Error, Result},
    learn::{
        DeviceChoice,
        neural::{
            benchmark::{WORKLOADS, Workload},
            training::{Processor, Trainer},
        },
    },
    pace::Pace,
    row,
    shots::Shots,
    study::{
        self, Work,
        circuit::Trajectories,
        decoding::{Evaluation, Trial},
    },
};
use wasm_bindgen::prelude::*;
use web_time::Instant;

#[wasm_bindgen(js_name = trainingWorkloads)]
pub fn training_workloads() -> String {
    to_json(&WORKLOADS.map(|work| work.describe()))
}

#[wasm_bindgen(js_name = trainingSpeed)]
pub async fn training_speed(workload: String, on_gpu: bool, seconds: f64) -> Result<String> {
    let processor = Processor::open(if on_gpu { DeviceChoice::Gpu } else { DeviceChoice::Cpu }, 0.0).await?;
    if on_gpu && !processor.is_gpu() {
        return Err(Error::refused(processor.note()));
    }
    let trainer = Trainer { processor: &processor, pace: &Pace::unattended() };
    let speed = Workload::named(&workload)?.samples_per_second(seconds, trainer).await?;
    Ok(to_json(&row! { "device" => processor.name(), "samplesPerSecond" => speed }))
}

/// Times a decoder at the last depth of the circuits that `study=circuit` settings name. Gives each circuit's
/// shots and held-out loss too, so that a peer can do the same work.
#[wasm_bindgen(js_name = timeDecoding)]
pub async fn time_decoding(text: String) -> Result<String> {
    let (study, _) = study::read::<Trajectories>(&text)?;
    let (decoding, shots) = (study.decoding.expect("the benchmark names a decoder"), study.shots);
    let circuits: Vec<_> = (0..study.units()).map(|number| study.circuit(number)).collect();
    let (mut seconds, mut rows) = (0.0, Vec::new());
    for batch in circuits.chunks(decoding.decoder.batch(decoding.size(&circuits[0], 1, shots))) {
        let trials: Vec<Trial> =
            batch.iter().filter_map(|circuit| decoding.trial(circuit, vec![circuit.depth], shots)).collect();
        let training: Vec<_> = trials.iter().map(|trial| as_numbers(&trial.task.training)).collect();
        let started = Instant::now();
        let evaluations = decoding.train(trials, &Pace::unattended()).await?;
        seconds += started.elapsed().as_secs_f64();
        rows.extend(evaluations.iter().zip(training).map(|(evaluation, training)| {
            row! { "training" => training, "heldOut" => as_numbers(&evaluation.held_out), "loss" => loss(evaluation) }
        }));
    }
    Ok(to_json(&row! { "seconds" => seconds, "circuits" => rows }))
}

/// By axis, each shot as a number: its label is the lowest bit, and its record the rest.
fn as_numbers(sets: &[Shots]) -> Vec<Vec<u64>> {
    let number = |set: &Shots, shot| {
        let record = (0..set.records.places().len()).map(|measurement| set.records.bit(shot, measurement));
        record.chain([set.label(shot)]).fold(0, |number, bit| 2 * number + u64::from(bit))
    };
    sets.iter().map(|set| (0..set.count()).map(|shot| number(set, shot)).collect()).collect()
}

/// The cross-entropy of the held-out outcomes in bits, before calibration.
fn loss(evaluation: &Evaluation) -> f64 {
    let mut surprises = Vec::new();
    for (prediction, set) in evaluation.stages[0].predictions.iter().zip(&evaluation.held_out) {
        surprises.extend((0..set.count()).map(|shot| {
            let expected = prediction.component(shot, set.axis);
            1.0 - libm::log2(if set.label(shot) { 1.0 - expected } else { 1.0 + expected })
        }));
    }
    surprises.iter().sum::<f64>() / surprises.len() as f64
}
