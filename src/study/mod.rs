//! The studies, and the experiment that a settings string names.

mod bounds;
mod definition;
pub mod ensemble;
pub mod export;
pub mod teaching;

pub mod circuit;
pub mod collapse;
pub mod complexity;
pub mod critical;
pub mod decode;
pub mod entropy;
pub mod learnability;
pub mod observables;
pub mod state;
pub mod transfer;

pub use definition::{Definition, Preset, Study};

use crate::{
    error::{Error, Result},
    formats::File,
    plot::Figure,
    report::{self, Report, Tally},
    settings::{Settings, link, quoted},
};

#[rustfmt::skip]
pub static STUDIES: &[&Definition] = &[
    &circuit::DEFINITION,
    &entropy::DEFINITION,
    &complexity::DEFINITION,
    &learnability::DEFINITION,
    &transfer::DEFINITION,
    &critical::DEFINITION,
    &observables::DEFINITION,
    &decode::DEFINITION,
    &collapse::DEFINITION,
    &state::DEFINITION,
];

impl Definition {
    pub fn named(name: &str) -> Result<&'static Self> {
        STUDIES.iter().copied().find(|study| study.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = STUDIES.iter().map(|study| study.name).collect::<Vec<_>>().join(", ");
            let given = if name.is_empty() {
                "; it is missing".to_owned()
            } else {
                format!(", not {}", quoted(name))
            };
            Error::in_setting("study", format!("study must be one of {names}{given}."))
        })
    }
}

/// Reads a settings string or a whole link, and fills in the study's defaults.
pub fn parse(text: &str) -> Result<(&'static Definition, Settings)> {
    let mut pairs = link::read(text)?;
    pairs.retain(|(name, _)| !link::is_for_page(name));
    let mut take =
        |name: &str| pairs.iter().position(|(given, _)| given == name).map(|index| pairs.remove(index).1);
    if let Some(version) = take("v").filter(|version| version != link::VERSION) {
        let message = format!(
            "v must be {}, not {}. The link may be from a newer entlab.",
            link::VERSION,
            quoted(&version)
        );
        return Err(Error::in_setting("v", message));
    }
    let definition = Definition::named(&take("study").unwrap_or_default())?;
    Ok((definition, Settings::new(definition.name, &definition.all_fields(), &pairs)?))
}

/// The figures of a fresh or a saved report.
pub fn figures(report: &Report) -> Result<Vec<Figure>> {
    let name = report.settings.get("study").and_then(|study| study.as_str()).unwrap_or("");
    Ok((Definition::named(name)?.figures)(report))
}

/// A study with its settings and data, ready to run.
pub struct Experiment {
    pub settings: Settings,
    pub study: Box<dyn Study>,
}

impl Experiment {
    pub fn new(text: &str, data: &[File]) -> Result<Self> {
        let (definition, settings) = parse(text)?;
        if !definition.takes_data && !data.is_empty() {
            return Err(Error::refused(format!("The {} study reads no data files.", definition.name)));
        }
        Ok(Self { study: (definition.plan)(&settings, data)?, settings })
    }

    /// The text after `#` in this experiment's address.
    pub fn link(&self) -> String {
        link::write(&self.settings.pairs())
    }

    /// `complete` says that the tally holds every unit.
    pub fn report(&self, tally: &Tally, complete: bool) -> Result<Report> {
        let mut report = Report {
            format: report::FORMAT,
            engine: report::ENGINE.to_owned(),
            link: self.link(),
            settings: self.settings.to_json(),
            complete,
            notes: tally.notes().cloned().collect(),
            tables: Default::default(),
        };
        self.study.report(tally, &mut report)?;
        Ok(report)
    }
}

/// Runs every unit on this thread.
#[cfg(all(test, not(target_arch = "wasm32")))]
pub(crate) fn run_for_test(text: &str, data: &[File]) -> Result<Report> {
    let experiment = Experiment::new(text, data)?;
    let mut tally = Tally::default();
    for unit in 0..experiment.study.units() {
        tally.merge(pollster::block_on(experiment.study.run_unit(unit, &crate::pace::Pace::unattended()))?);
    }
    experiment.report(&tally, true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_is_a_valid_experiment_whose_link_reads_back() {
        for study in STUDIES.iter().filter(|study| !study.takes_data) {
            for settings in study.presets.iter().map(|preset| preset.settings).chain([""]) {
                let text = format!("study={}&{settings}", study.name);
                let experiment =
                    Experiment::new(&text, &[]).unwrap_or_else(|error| panic!("{text}: {error}"));
                assert_eq!(parse(&experiment.link()).unwrap().1, experiment.settings);
            }
        }
    }

    #[test]
    fn a_refusal_names_the_setting_and_its_range() {
        for (settings, expected) in [
            ("L=7", "L must be an even number from 2 to 4096, not “7”."),
            ("p=0.1,nan", "p must be a number from 0 to 1, not “nan”."),
            ("T=3,4", "T must be one value here, a whole number from 1 to 16384"),
            ("shots=lots", "shots must be a whole number from 1 to 10000000 or auto"),
            ("decoder=svm", "decoder must be none or parity or cnn or mlp"),
            ("colour=red", "no setting “colour”"),
            ("p=0.1&p=0.2", "“p” is given twice."),
            ("v=2", "v must be 1"),
            ("L=1024&T=4096&decoder=parity", "GB of memory"),
        ] {
            let error = Experiment::new(&format!("study=entropy&{settings}"), &[]).err().unwrap();
            assert!(error.message.contains(expected), "{settings}: {error}");
        }
    }

    #[test]
    fn large_settings_are_allowed_singly() {
        for study in ["entropy", "circuit"] {
            for settings in ["L=1024", "T=4096", "shots=1e6"] {
                Experiment::new(&format!("study={study}&{settings}"), &[]).unwrap();
            }
        }
        Experiment::new("study=entropy&circuits=100000000", &[]).unwrap();
    }
}
