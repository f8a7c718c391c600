//! Settings. A study reads each of its own once, as a typed value. That reading is also its only description:
//! links, controls and `--help` all follow from what it asked for.

pub mod link;
mod setting;
pub mod table;

pub use setting::{Description, Kind, Setting, quoted};

use crate::error::{Error, Result};
use serde_json::{Map, Value};

/// What a setting is when a link leaves it out.
#[derive(Clone, Debug, PartialEq)]
pub enum Fallback {
    Fixed(&'static str),
    /// It follows from other settings.
    Derived(String),
}

impl From<&'static str> for Fallback {
    fn from(text: &'static str) -> Self {
        Self::Fixed(text)
    }
}

/// A setting as one study takes it, and its value in one experiment.
#[derive(Clone, Debug)]
pub struct Field {
    pub setting: Description,
    pub default: Fallback,
    pub is_list: bool,
    values: Vec<Value>,
}

/// The text that a link gives, and the fields that have been read from it. A study must read the same settings
/// whatever their values, though it may then set some aside. One that it reads twice is listed where it was read last.
pub struct Settings {
    study: &'static str,
    given: link::Pairs,
    pub fields: Vec<Field>,
}

impl Settings {
    /// `given` holds neither `v` nor `study`.
    pub fn new(study: &'static str, given: link::Pairs) -> Self {
        Self { study, given, fields: Vec::new() }
    }

    fn read(&mut self, setting: Description, default: Fallback, is_list: bool) -> Result<Vec<Value>> {
        let text = match (self.given.iter().find(|(name, _)| name == setting.name), &default) {
            (Some((_, text)), _) | (None, Fallback::Derived(text)) => text,
            (None, Fallback::Fixed(text)) => *text,
        };
        let values = setting.parse(text, is_list)?;
        self.fields.retain(|field| field.setting.name != setting.name);
        self.fields.push(Field { setting, default, is_list, values: values.clone() });
        Ok(values)
    }

    pub fn one<T: Clone>(&mut self, setting: &Setting<T>, default: impl Into<Fallback>) -> Result<T> {
        setting.typed(&self.read(setting.describe(false), default.into(), false)?[0])
    }

    pub fn list<T: Clone>(&mut self, setting: &Setting<T>, default: impl Into<Fallback>) -> Result<Vec<T>> {
        self.read(setting.describe(false), default.into(), true)?
            .iter()
            .map(|value| setting.typed(value))
            .collect()
    }

    /// Also takes the setting's word for no value, such as `auto`.
    pub fn optional<T: Clone>(
        &mut self,
        setting: &Setting<T>,
        default: impl Into<Fallback>,
    ) -> Result<Option<T>> {
        setting.typed_or_absent(&self.read(setting.describe(true), default.into(), false)?[0])
    }

    pub fn optional_list<T: Clone>(
        &mut self,
        setting: &Setting<T>,
        default: impl Into<Fallback>,
    ) -> Result<Vec<Option<T>>> {
        let values = self.read(setting.describe(true), default.into(), true)?;
        values.iter().map(|value| setting.typed_or_absent(value)).collect()
    }

    pub fn seed(&mut self) -> Result<crate::circuit::Seed> {
        Ok(crate::circuit::Seed(self.one(&table::SEED, "1")?).named("entlab"))
    }

    /// Gives a setting that the link leaves out, or gives as `absent`.
    pub fn supply(&mut self, name: &str, absent: &str, text: &str) {
        self.given.retain(|(own, given)| own != name || given != absent);
        if self.given.iter().all(|(own, _)| own != name) {
            self.given.push((name.into(), text.into()));
        }
    }

    /// Leaves settings that were read out of the link and the report. Gives those that were not at their defaults.
    pub fn set_aside(&mut self, names: &[&str]) -> Vec<&'static str> {
        self.given.retain(|(name, _)| !names.contains(&name.as_str()));
        let is_changed = |Field { setting, default, is_list, values }: &Field| {
            let text = match default {
                Fallback::Fixed(text) => *text,
                Fallback::Derived(text) => text,
            };
            setting.parse(text, *is_list).as_ref() != Ok(values)
        };
        let fields = self.fields.extract_if(.., |field| names.contains(&field.setting.name));
        fields.filter(is_changed).map(|field| field.setting.name).collect()
    }

    /// Refuses a setting that was given and not read.
    pub fn require_all_read(&self) -> Result<()> {
        let known: Vec<&str> = self.fields.iter().map(|field| field.setting.name).collect();
        let Some((name, _)) = self.given.iter().find(|(name, _)| !known.contains(&name.as_str())) else {
            return Ok(());
        };
        let message = format!(
            "The {} study has no setting {}. It takes {}.",
            self.study,
            quoted(name),
            known.join(", ")
        );
        Err(Error::in_setting(name, message))
    }

    /// Every setting spelled out, from `v` and `study` on.
    pub fn pairs(&self) -> link::Pairs {
        let text = |value: &Value| match value.as_f64() {
            Some(number) => number.to_string(),
            None => value.as_str().unwrap_or("").to_owned(),
        };
        let own = (self.fields.iter())
            .map(|field| (field.setting.name, field.values.iter().map(text).collect::<Vec<_>>().join(",")));
        let all = [("v", link::VERSION.to_owned()), ("study", self.study.to_owned())].into_iter().chain(own);
        all.map(|(name, value)| (name.to_owned(), value)).collect()
    }

    /// For a report. Several values make an array.
    pub fn to_json(&self) -> Map<String, Value> {
        let mut map = Map::from_iter([("study".to_owned(), self.study.into())]);
        for Field { setting, values, .. } in &self.fields {
            let value = if values.len() == 1 { values[0].clone() } else { values.clone().into() };
            map.insert(setting.name.to_owned(), value);
        }
        map
    }
}
