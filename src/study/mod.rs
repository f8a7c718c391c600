//! The studies, and the experiment that a settings string names.

mod bounds;
pub mod cost;
pub mod curves;
pub mod decoding;
mod definition;
mod design;
pub mod ensemble;
mod erased;
mod experiment;
pub mod export;
mod model;
pub mod own_circuit;
mod own_files;
pub mod sweep;

pub mod circuit;
pub mod collapse;
pub mod complexity;
pub mod critical;
pub mod decode;
pub mod editor;
pub mod entanglement;
pub mod entropy;
pub mod learnability;
pub mod observables;
pub mod state;
pub mod transfer;
pub mod witness;

pub use cost::Cost;
pub use definition::{Either, Preset, Study, TallyOf, Work};
pub use erased::AnyTally;
pub use experiment::{Experiment, read};

use crate::{
    error::{Error, Result},
    plot::Figure,
    report::{Report, Row},
    row,
    settings::{Fallback, Field, Settings, link, quoted},
};
use erased::AnyStudy;

pub static STUDIES: &[Definition] = &[
    Definition::of::<circuit::Trajectories>(),
    Definition::of::<entropy::Entropy>(),
    Definition::of::<entanglement::Entanglement>(),
    Definition::of::<complexity::Complexity>(),
    Definition::of::<learnability::Learnability>(),
    Definition::of::<transfer::Transfer>(),
    Definition::of::<critical::Critical>(),
    Definition::of::<observables::Observables>(),
    Definition::of::<witness::Witness>(),
    Definition::of::<decode::Decode>(),
    Definition::of::<collapse::OwnTable>(),
    Definition::of::<state::OwnState>(),
];

/// A [`Study`] as hosts list it.
pub struct Definition {
    pub name: &'static str,
    pub question: &'static str,
    pub presets: &'static [Preset],
    pub takes_data: bool,
    pub needs_data: bool,
    pub reads_circuit: bool,
    pub is_in_core: bool,
    read: fn(&mut Settings) -> Result<Box<dyn AnyStudy>>,
}

impl Definition {
    const fn of<S: Study>() -> Self {
        Self {
            name: S::NAME,
            question: S::QUESTION,
            presets: S::PRESETS,
            takes_data: S::TAKES_DATA,
            needs_data: S::NEEDS_DATA,
            reads_circuit: S::READS_CIRCUIT,
            is_in_core: S::IS_IN_CORE,
            read: erased::read::<S>,
        }
    }

    fn read(&self, settings: &mut Settings) -> Result<Box<dyn AnyStudy>> {
        let study = (self.read)(settings)?;
        settings.require_all_read().map(|()| study)
    }

    /// Its settings, in the order of a link.
    pub fn fields(&self) -> Vec<Field> {
        let mut settings = Settings::new(self.name, Vec::new());
        self.read(&mut settings).expect("a study accepts its own defaults");
        settings.fields
    }

    /// What the page builds its controls from. A default is null where it depends on other settings.
    pub fn describe(&self) -> Row {
        let describe = |field: Field| {
            let mut entry = serde_json::to_value(&field.setting).expect("a setting is plain data");
            entry["range"] = field.setting.range().into();
            entry["list"] = field.is_list.into();
            entry["default"] =
                if let Fallback::Fixed(text) = field.default { text.into() } else { Row::Null };
            entry
        };
        row! {
            "name" => self.name,
            "question" => self.question,
            "takesData" => self.takes_data,
            "needsData" => self.needs_data,
            "settings" => self.fields().into_iter().map(describe).collect::<Vec<_>>(),
            "presets" => serde_json::to_value(self.presets).expect("a preset is plain data"),
        }
    }

    pub fn named(name: &str) -> Result<&'static Self> {
        STUDIES.iter().find(|study| study.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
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

/// The study that a settings string or a whole link names, and the settings that it gives, still unread.
pub(crate) fn parse(text: &str) -> Result<(&'static Definition, Settings)> {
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
    Ok((definition, Settings::new(definition.name, pairs)))
}

/// Every setting of an experiment, with its defaults filled in, and without planning it.
pub fn spell_out(text: &str) -> Result<link::Pairs> {
    let (definition, mut settings) = parse(text)?;
    definition.read(&mut settings).map(|_| settings.pairs())
}

/// Whether the page's first download can run a link, or else refuse it.
pub fn fits_core(text: &str) -> bool {
    let Ok((definition, mut settings)) = parse(text) else { return true };
    definition.is_in_core && definition.read(&mut settings).map_or(true, |study| study.fits_core())
}

/// The figures of a fresh or a saved report.
pub fn figures(report: &Report) -> Result<Vec<Figure>> {
    let (definition, mut settings) = parse(&report.link)?;
    let mut figures = definition.read(&mut settings)?.figures(report)?;
    figures.iter_mut().for_each(|figure| figure.source = report.source());
    Ok(figures)
}

#[cfg(all(test, not(target_arch = "wasm32")))]
pub(crate) fn run_for_test(text: &str, data: &[crate::formats::File]) -> Result<Report> {
    let experiment = Experiment::new(text, data, crate::limits::Memory::DEFAULT)?;
    pollster::block_on(experiment.run(&crate::pace::Pace::unattended()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::Memory;

    fn plan(text: &str) -> Result<Experiment> {
        Experiment::new(text, &[], Memory::DEFAULT)
    }

    #[test]
    fn every_preset_is_a_valid_experiment_whose_link_reads_back() {
        for study in STUDIES.iter().filter(|study| !study.needs_data) {
            for settings in study.presets.iter().map(|preset| preset.settings).chain([""]) {
                let text = format!("study={}&{settings}", study.name);
                let experiment = plan(&text).unwrap_or_else(|error| panic!("{text}: {error}"));
                assert_eq!(plan(&experiment.link()).unwrap().link(), experiment.link());
                assert_eq!(experiment.settings.fields.len(), study.fields().len(), "{text}");
            }
        }
    }

    #[test]
    fn a_refusal_names_the_setting_and_its_range() {
        for (settings, expected) in [
            ("L=7", "L must be an even number on a ring, not 7."),
            ("p=0.1,nan", "p must be a number from 0 to 1, not “nan”."),
            ("T=3,4", "T must be one value here, a whole number from 1 to 16384"),
            ("shots=lots", "shots must be a whole number from 1 to 10000000 or auto"),
            ("decoder=svm", "decoder must be none or parity or cnn or mlp"),
            ("colour=red", "no setting “colour”"),
            ("p=0.1&p=0.2", "“p” is given twice."),
            ("v=2", "v must be 1"),
            ("L=1024&T=4096&decoder=parity", "GB of memory"),
        ] {
            let error = plan(&format!("study=entropy&{settings}")).err().unwrap();
            assert!(error.message.contains(expected), "{settings}: {error}");
        }
    }

    #[test]
    fn large_settings_are_allowed_singly() {
        for study in ["entropy", "circuit"] {
            for settings in ["L=1024", "T=4096", "shots=1e6", "gates=haar&L=22&decoder=none"] {
                plan(&format!("study={study}&{settings}")).unwrap();
            }
        }
        plan("study=entropy&circuits=100000000").unwrap();
        plan("study=entanglement&L=16384&p=0.16").unwrap();
    }
}
