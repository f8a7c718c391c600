//! The compiled part of the Python package, `entlab._native`. `entlab/_native.pyi` gives its types.

mod background;
mod columns;
mod report;

use background::in_background;
use entlab::{
    error::{Error, ErrorKind},
    formats::File,
    limits::Memory,
    native::{disk, help, read_memory, threads},
    settings::link::{self, Pairs},
    study::{Experiment, own_circuit},
};
use pyo3::{import_exception, prelude::*, pybacked::PyBackedBytes};
use report::Report;
use std::{num::NonZeroUsize, path::PathBuf};

import_exception!(entlab._errors, RefusedError);
import_exception!(entlab._errors, FailedError);

fn exception(error: Error) -> PyErr {
    match error.kind {
        ErrorKind::Refused | ErrorKind::LinkLength => RefusedError::new_err((error.message, error.setting)),
        ErrorKind::Failed | ErrorKind::Stopped => FailedError::new_err(error.message),
    }
}

fn memory_limit(text: Option<&str>) -> PyResult<Memory> {
    text.map_or(Ok(Memory::DEFAULT), read_memory).map_err(exception)
}

/// A settings string or a link, with some of its settings replaced and others added.
#[pyfunction]
fn with_settings(text: &str, changes: Pairs) -> PyResult<String> {
    let mut pairs = link::read(text).map_err(exception)?;
    pairs.retain(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
    Ok(link::write(&[pairs, changes].concat()))
}

/// The study reads `paths` from disk, and `files` as they are given.
#[pyfunction]
fn run(
    settings: String,
    paths: Vec<PathBuf>,
    files: Vec<(String, PyBackedBytes)>,
    threads: Option<NonZeroUsize>,
    memory: Option<&str>,
    display: &Bound<'_, PyAny>,
) -> PyResult<Report> {
    let memory = memory_limit(memory)?;
    let files: Vec<File> = files.into_iter().map(|(name, bytes)| File::new(name, &*bytes)).collect();
    in_background(display, move |watcher| {
        let inputs = disk::inputs(&paths, watcher)?;
        let mut data = disk::read_all(&inputs)?;
        data.extend(files);
        let experiment = Experiment::new(&settings, &data, memory)?;
        drop(data);
        let report = {
            let tally = threads::run_units(&experiment, 0..experiment.units(), threads, watcher)?;
            experiment.report(&*tally, true)?
        };
        Ok(Report::of_run(report, experiment, inputs))
    })
}

/// The number of steps, and each region's entropy after each as `float64`.
#[pyfunction]
fn entropies(
    circuit: String,
    regions: Vec<Vec<usize>>,
    memory: Option<&str>,
    display: &Bound<'_, PyAny>,
) -> PyResult<(usize, Vec<u8>)> {
    let memory = memory_limit(memory)?;
    in_background(display, move |watcher| {
        let mut fits = Ok(());
        let rows = own_circuit::entropies(&circuit, &regions, &mut |step, steps| {
            // At most two copies of the result are held at once.
            let bytes = 2.0 * size_of::<f64>() as f64 * steps as f64 * regions.len() as f64;
            fits = memory.require(bytes, "These entropies", "Ask for fewer regions or steps.");
            watcher.progress(step as u64 - 1, steps as u64);
            fits.is_ok() && watcher.is_wanted()
        });
        let rows = fits.and(rows)?;
        watcher.progress(rows.len() as u64, rows.len() as u64);
        Ok((rows.len(), rows.into_iter().flatten().flat_map(f64::to_ne_bytes).collect()))
    })
}

#[pyfunction]
fn describe(study: Option<&str>) -> PyResult<String> {
    study.map_or_else(|| Ok(help::studies()), help::study).map_err(exception)
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", entlab::report::ENGINE)?;
    module.add_class::<Report>()?;
    module.add_function(wrap_pyfunction!(with_settings, module)?)?;
    module.add_function(wrap_pyfunction!(run, module)?)?;
    module.add_function(wrap_pyfunction!(entropies, module)?)?;
    module.add_function(wrap_pyfunction!(describe, module)?)
}
