//! Users' files, through the library's front door: a reader gives the right result or a question, and never a wrong one.

#![cfg(not(target_arch = "wasm32"))]

mod circuits;
mod fuzz;
mod scaling;
mod shots;
mod shuffled_columns;
mod states;

use entlab::{error::Result, formats::File, limits::Memory, pace::Pace, report::Report, study::Experiment};
use std::path::Path;

/// A file in tests/cases, or all those in and below a folder there.
fn case(name: &str) -> Vec<File> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name);
    let Ok(entries) = path.read_dir() else {
        return vec![File::new(name.rsplit('/').next().unwrap(), std::fs::read(path).unwrap())];
    };
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names.iter().flat_map(|inner| case(&format!("{name}/{inner}"))).collect()
}

fn file(name: &str, text: impl AsRef<str>) -> Vec<File> {
    vec![File::new(name, text.as_ref())]
}

fn run(settings: &str, files: &[File]) -> Result<Report> {
    pollster::block_on(Experiment::new(settings, files, Memory::DEFAULT)?.run(&Pace::unattended()))
}

/// The setting that a refusal asks for.
#[track_caller]
fn question(settings: &str, files: &[File]) -> String {
    let error = run(settings, files).map(|report| report.notes).expect_err("a question");
    error.setting.clone().unwrap_or_else(|| panic!("no setting is named: {error}"))
}

#[track_caller]
fn number(report: &Report, table: &str, column: &str) -> f64 {
    report
        .table(table)
        .last()
        .and_then(|row| row[column].as_f64())
        .unwrap_or_else(|| panic!("no {column}: {report:?}"))
}
