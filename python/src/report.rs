//! A report, kept in Rust until Python asks for its parts.

use crate::{
    background::in_background,
    columns::{Column, columns},
    exception,
};
use entlab::{
    formats::{File, saved},
    native::{
        disk::Input,
        out::{self, Folder, json_file},
    },
    plot::{self, Figure, Run},
    report::FORMAT,
    row,
    study::{self, Experiment},
};
use pyo3::prelude::*;
use std::{path::PathBuf, sync::Arc};

#[pyclass(frozen, module = "entlab._native")]
pub struct Report(Arc<Parts>);

struct Parts {
    report: entlab::report::Report,
    /// Only if it has files of its own to save, since it may hold all of the user's shots.
    experiment: Option<Experiment>,
    inputs: Vec<Input>,
}

/// An id, a title, a caption, that caption in runs that are each set in an HTML element or none, and the SVG.
type Drawn = (String, String, String, Vec<(Option<&'static str>, String)>, String);

fn drawn(figure: Figure) -> Drawn {
    let element = |run| match run {
        Run::Plain => None,
        Run::Var => Some("var"),
        Run::Sub => Some("sub"),
        Run::Sup => Some("sup"),
    };
    let runs = plot::runs(&figure.caption).into_iter().map(|(run, text)| (element(run), text)).collect();
    let svg = plot::standalone_svg(&figure);
    (figure.id, figure.title, figure.caption, runs, svg)
}

impl Report {
    pub fn of_run(report: entlab::report::Report, experiment: Experiment, inputs: Vec<Input>) -> Self {
        let experiment = Some(experiment).filter(|experiment| experiment.files().next().is_some());
        Self(Arc::new(Parts { report, experiment, inputs }))
    }
}

#[pymethods]
impl Report {
    /// From the content of a saved one. Refusals call it `name`.
    #[new]
    fn open(py: Python<'_>, name: &str, content: &[u8]) -> PyResult<Self> {
        let open = || saved::open(&File::new(name, content), "a report saved by entlab", FORMAT);
        let report = py.detach(open).map_err(exception)?;
        Ok(Self(Arc::new(Parts { report, experiment: None, inputs: Vec::new() })))
    }

    /// All but its tables, as JSON.
    fn head(&self) -> String {
        let entlab::report::Report { link, settings, complete, notes, .. } = &self.0.report;
        let (settings, notes) = (settings.clone(), notes.clone());
        row! { "link" => link.as_str(), "settings" => settings, "complete" => *complete, "notes" => notes }
            .to_string()
    }

    fn tables(&self, py: Python<'_>) -> Vec<(String, Vec<Column>)> {
        py.detach(|| self.0.report.tables.iter().map(|(name, rows)| (name.clone(), columns(rows))).collect())
    }

    fn figures(&self, py: Python<'_>) -> PyResult<Vec<Drawn>> {
        py.detach(|| Ok(study::figures(&self.0.report)?.into_iter().map(drawn).collect())).map_err(exception)
    }

    fn json(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| json_file(out::REPORT, &self.0.report).bytes)
    }

    /// If it is stopped, the folder keeps what it held.
    fn save(&self, path: PathBuf, display: &Bound<'_, PyAny>) -> PyResult<()> {
        let parts = self.0.clone();
        in_background(display, move |watcher| {
            let Parts { report, experiment, inputs } = &*parts;
            let folder = match experiment {
                Some(experiment) => Folder::for_run(&path, inputs, experiment, watcher),
                None => Folder::create(&path, inputs),
            };
            let own_files = experiment.iter().flat_map(Experiment::files);
            folder?.save(report, json_file(out::REPORT, report), own_files, watcher)
        })
    }
}
