//! The binding for web workers. Structured results cross as JSON text, and errors as plain objects.

mod bench;
mod host;
mod observables;
mod training;

// The page asks the bundles with networks only to plan, run and report, so they leave the rest out.
#[cfg(not(feature = "neural"))]
mod bundles;
#[cfg(all(feature = "studies", not(feature = "neural")))]
mod editor;
#[cfg(all(feature = "studies", not(feature = "neural")))]
mod entanglement;
#[cfg(not(feature = "neural"))]
mod files;
#[cfg(not(feature = "neural"))]
mod links;
#[cfg(not(feature = "neural"))]
mod plots;
#[cfg(all(feature = "studies", not(feature = "neural")))]
mod scaling;

use crate::{
    error::{Error, Result},
    formats::File,
    limits::Memory,
    pace::Pace,
    report::{BUILD, ENGINE},
    row,
    study::{self, AnyTally, Experiment},
};
use host::WorkerHost;
use serde::{Serialize, de::DeserializeOwned};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::AbortSignal;

#[wasm_bindgen]
extern "C" {
    /// `{ name, bytes }`.
    pub type DataFile;
    #[wasm_bindgen(method, getter)]
    fn name(this: &DataFile) -> String;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &DataFile) -> Vec<u8>;
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        serde_wasm_bindgen::to_value(&error).expect("an error is plain data")
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("results are plain data")
}

fn from_json<T: DeserializeOwned>(json: &str, what: &str) -> Result<T> {
    serde_json::from_str(json).map_err(|error| Error::refused(format!("This is not {what}: {error}.")))
}

#[wasm_bindgen(start)]
pub fn start() {
    unsafe extern "C" {
        fn __wasm_call_ctors();
    }
    // SAFETY: runs once, before anything else. Unless it is called here, the linker calls it in every export.
    unsafe { __wasm_call_ctors() };
    console_error_panic_hook::set_once();
}

#[cfg(not(feature = "neural"))]
#[wasm_bindgen]
pub fn describe() -> String {
    let studies: Vec<_> = study::STUDIES.iter().map(|study| study.describe()).collect();
    to_json(&row! { "engine" => ENGINE, "studies" => studies })
}

#[wasm_bindgen]
pub fn figures(report: &str) -> Result<String> {
    Ok(to_json(&study::figures(&from_json(report, "a report")?)?))
}

#[wasm_bindgen]
pub struct Plan(Rc<Experiment>);

#[wasm_bindgen]
impl Plan {
    #[wasm_bindgen(constructor)]
    pub fn new(settings: &str, data: Vec<DataFile>) -> Result<Self> {
        let files: Vec<File> =
            data.iter().map(|file| File { name: file.name(), bytes: file.bytes() }).collect();
        Ok(Self(Rc::new(Experiment::new(settings, &files, Memory::DEFAULT)?)))
    }

    pub fn summary(&self) -> String {
        to_json(&row! {
            "engine" => ENGINE,
            "build" => BUILD,
            "link" => self.0.link(),
            "settings" => self.0.settings.to_json(),
            "units" => self.0.units(),
            "seconds" => self.0.cost.seconds,
            "neural" => self.0.cost.is_neural,
            "understood" => self.0.understood(),
            "preview" => self.0.preview(),
        })
    }

    /// Resolves to the unit's tally, which only [`Self::merge`] and [`Self::report`] can read.
    #[wasm_bindgen(js_name = runUnit)]
    pub fn run_unit(&self, unit: f64, request: u32, stop: AbortSignal) -> js_sys::Promise {
        let (experiment, host) = (self.0.clone(), WorkerHost { request, stop });
        future_to_promise(async move {
            let mut tally = experiment.tally();
            tally.run_unit(unit as u64, &Pace::new(&host)).await?;
            Ok(to_json(&tally.to_json()).into())
        })
    }

    pub fn merge(&self, tallies: Vec<String>) -> Result<String> {
        Ok(to_json(&merged(&self.0, &tallies)?.to_json()))
    }

    pub fn report(&self, tallies: Vec<String>, complete: bool) -> Result<String> {
        Ok(to_json(&self.0.report(&*merged(&self.0, &tallies)?, complete)?))
    }
}

fn merged<'a>(experiment: &'a Experiment, tallies: &[String]) -> Result<Box<dyn AnyTally + 'a>> {
    let mut sum = experiment.tally();
    tallies.iter().try_for_each(|tally| sum.add_json(tally))?;
    Ok(sum)
}
