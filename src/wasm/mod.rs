//! The binding for web workers. Structured results cross as JSON text, and errors as plain objects.

mod bench;
mod files;
mod observables;
mod plots;
mod scaling;
mod training;

use crate::{
    error::{Error, Result},
    formats::File,
    pace::{Host, Pace, Pending},
    report::{ENGINE, Tally},
    row,
    settings::link,
    study::{self, Experiment},
};
use serde::{Serialize, de::DeserializeOwned};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

#[wasm_bindgen]
extern "C" {
    /// `{ name, bytes }`.
    pub type DataFile;
    #[wasm_bindgen(method, getter)]
    fn name(this: &DataFile) -> String;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &DataFile) -> Vec<u8>;

    pub type WorkerHost;
    #[wasm_bindgen(method, js_name = publish)]
    fn publish_json(this: &WorkerHost, event: &str);
    #[wasm_bindgen(method, js_name = pause)]
    fn pause_promise(this: &WorkerHost) -> js_sys::Promise;
}

impl Host for WorkerHost {
    fn publish(&self, event: &serde_json::Value) {
        self.publish_json(&to_json(event));
    }

    fn pause(&self) -> Pending<'_, bool> {
        Box::pin(async { JsFuture::from(self.pause_promise()).await.is_ok_and(|wanted| wanted.is_truthy()) })
    }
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

#[wasm_bindgen]
pub fn describe() -> String {
    let studies: Vec<_> = study::STUDIES.iter().map(|study| study.describe()).collect();
    to_json(&row! { "engine" => ENGINE, "studies" => studies })
}

/// The pairs of a link. With `as_it_stands`, a wrong length is let pass.
#[wasm_bindgen(js_name = readLink)]
pub fn read_link(text: &str, as_it_stands: bool) -> Result<String> {
    Ok(to_json(&if as_it_stands { link::read_unchecked(text)?.0 } else { link::read(text)? }))
}

#[wasm_bindgen(js_name = writeLink)]
pub fn write_link(pairs: &str) -> Result<String> {
    Ok(to_json(&link::write(&from_json::<link::Pairs>(pairs, "a list of settings")?)))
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
        Ok(Self(Rc::new(Experiment::new(settings, &files)?)))
    }

    pub fn summary(&self) -> String {
        let Experiment { settings, study } = &*self.0;
        to_json(&row! {
            "engine" => ENGINE,
            "link" => self.0.link(),
            "settings" => settings.to_json(),
            "units" => study.units(),
            "seconds" => study.seconds(),
            "neural" => study.is_neural(),
            "understood" => study.understood(),
        })
    }

    /// Resolves to the unit's tally, which only [`Self::merge`] and [`Self::report`] can read.
    #[wasm_bindgen(js_name = runUnit)]
    pub fn run_unit(&self, unit: f64, host: WorkerHost) -> js_sys::Promise {
        let experiment = self.0.clone();
        future_to_promise(async move {
            let tally = experiment.study.run_unit(unit as u64, &Pace::new(&host)).await?;
            Ok(to_json(&to_json(&tally)).into())
        })
    }

    pub fn merge(&self, tallies: Vec<String>) -> Result<String> {
        Ok(to_json(&to_json(&merged(&tallies)?)))
    }

    pub fn report(&self, tallies: Vec<String>, complete: bool) -> Result<String> {
        Ok(to_json(&self.0.report(&merged(&tallies)?, complete)?))
    }
}

fn merged(tallies: &[String]) -> Result<Tally> {
    let mut sum = Tally::default();
    for tally in tallies {
        sum.merge(from_json(tally, "a partial result")?);
    }
    Ok(sum)
}
