//! What a study must provide.

use crate::{
    error::{Error, Result},
    formats::File,
    pace::{Pace, Pending},
    plot::Figure,
    report::{Report, Row, Tally},
    settings::{Fallback, Field, Settings},
};

pub type Plan = fn(&Settings, &[File]) -> Result<Box<dyn Study>>;

/// The plan of a study that reads files. The page's first bundle leaves it out, and all the readers with it, to stay
/// small. The page sends every job with files to the other bundle.
pub const fn reading_files(plan: Plan) -> Plan {
    if cfg!(all(target_arch = "wasm32", not(feature = "neural"))) {
        |_, _| Err(Error::refused("This study reads your own files. Give them as data."))
    } else {
        plan
    }
}

pub struct Definition {
    /// The value of `study` in a link.
    pub name: &'static str,
    /// The one question that it answers.
    pub question: &'static str,
    /// Its settings, in the order of a link, as groups so that studies can share some.
    pub fields: &'static [&'static [Field]],
    pub presets: &'static [Preset],
    /// Whether it reads the user's files.
    pub takes_data: bool,
    /// Refuses what it cannot do, before any large allocation, and divides the rest into units.
    pub plan: Plan,
    /// From the report alone, which may be partial, so that a saved report draws again.
    pub figures: fn(&Report) -> Vec<Figure>,
}

#[derive(serde::Serialize)]
pub struct Preset {
    pub label: &'static str,
    /// Settings that differ from the study's defaults.
    pub settings: &'static str,
}

/// A planned study.
pub trait Study: Send + Sync {
    /// The count depends on the settings alone, and not on the machine or on `device`.
    fn units(&self) -> u64;

    /// About how long all units take on one worker of a browser.
    fn seconds(&self) -> f64;

    /// Whether running a unit needs the neural bundle. Planning and reporting never do.
    fn is_neural(&self) -> bool {
        false
    }

    /// What was read from the user's files, to show before any work.
    fn understood(&self) -> &[Row] {
        &[]
    }

    /// A pure function of the settings, the data and `unit`.
    fn run_unit<'a>(&'a self, unit: u64, pace: &'a Pace) -> Pending<'a, Result<Tally>>;

    /// Adds tables and notes. Unless `report.complete`, any units may be missing, and this should be quick.
    fn report(&self, tally: &Tally, report: &mut Report) -> Result<()>;

    /// Files beyond the report, its tables and its figures, made one at a time.
    fn files(&self) -> Box<dyn Iterator<Item = Result<File>> + '_> {
        Box::new(std::iter::empty())
    }
}

impl Definition {
    pub fn all_fields(&self) -> Vec<Field> {
        self.fields.concat()
    }

    /// What the page builds its controls from. A default is null where it depends on other settings.
    pub fn describe(&self) -> serde_json::Value {
        let describe = |field: &Field| {
            let mut entry = serde_json::to_value(field.setting).expect("a setting is plain data");
            entry["range"] = field.setting.range().into();
            entry["list"] = field.is_list.into();
            entry["default"] =
                if let Fallback::Text(text) = field.default { text.into() } else { serde_json::Value::Null };
            entry
        };
        crate::row! {
            "name" => self.name,
            "question" => self.question,
            "takesData" => self.takes_data,
            "settings" => self.all_fields().iter().map(describe).collect::<Vec<_>>(),
            "presets" => serde_json::to_value(self.presets).expect("a preset is plain data"),
        }
    }
}
