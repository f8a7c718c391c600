//! Settings, checked once against the table and then read without further checks.

pub mod link;
mod setting;
pub mod table;

pub use setting::{Kind, Setting, quoted};

use crate::error::{Error, Result};
use serde_json::{Map, Value};

#[derive(Clone, Copy)]
pub enum Fallback {
    Text(&'static str),
    /// From the other settings, except those that are derived later in the list.
    Derived(fn(&Settings) -> String),
}

/// A setting as one study takes it.
#[derive(Clone, Copy)]
pub struct Field {
    pub setting: &'static Setting,
    pub default: Fallback,
    pub is_list: bool,
}

impl Field {
    pub const fn one(setting: &'static Setting, default: &'static str) -> Self {
        Self { setting, default: Fallback::Text(default), is_list: false }
    }

    pub const fn list(setting: &'static Setting, default: &'static str) -> Self {
        Self { is_list: true, ..Self::one(setting, default) }
    }

    pub const fn derived(setting: &'static Setting, default: fn(&Settings) -> String) -> Self {
        Self { setting, default: Fallback::Derived(default), is_list: false }
    }

    pub const fn derived_list(setting: &'static Setting, default: fn(&Settings) -> String) -> Self {
        Self { is_list: true, ..Self::derived(setting, default) }
    }
}

/// A value for each of a study's fields. The getters panic on a setting that the study does not list.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    study: &'static str,
    values: Vec<(&'static str, Vec<Value>)>,
}

impl Settings {
    /// Checks `given`, which holds neither `v` nor `study`, and fills in the defaults.
    pub fn new(study: &'static str, fields: &[Field], given: &[(String, String)]) -> Result<Self> {
        let known: Vec<&str> = fields.iter().map(|field| field.setting.name).collect();
        if let Some((name, _)) = given.iter().find(|(name, _)| !known.contains(&name.as_str())) {
            let message =
                format!("The {study} study has no setting {}. It takes {}.", quoted(name), known.join(", "));
            return Err(Error::in_setting(name, message));
        }
        let mut settings = Self { study, values: Vec::new() };
        let given = |field: &Field| given.iter().find(|(name, _)| name == field.setting.name);
        let is_derived =
            |field: &&Field| given(field).is_none() && matches!(field.default, Fallback::Derived(_));
        for field in fields.iter().filter(|field| !is_derived(field)).chain(fields.iter().filter(is_derived))
        {
            let text = match (given(field), field.default) {
                (Some((_, text)), _) => text.clone(),
                (None, Fallback::Text(text)) => text.to_owned(),
                (None, Fallback::Derived(derive)) => derive(&settings),
            };
            settings.values.push((field.setting.name, field.setting.parse(&text, field.is_list)?));
        }
        settings.values = fields
            .iter()
            .map(|field| (field.setting.name, settings.values(field.setting).to_vec()))
            .collect();
        Ok(settings)
    }

    /// Whether the study has this setting.
    pub fn has(&self, setting: &Setting) -> bool {
        self.values.iter().any(|(name, _)| *name == setting.name)
    }

    fn values(&self, setting: &Setting) -> &[Value] {
        let found = self.values.iter().find(|(name, _)| *name == setting.name);
        &found.unwrap_or_else(|| panic!("{} does not list {}", self.study, setting.name)).1
    }

    /// The numbers of a list, without any words.
    pub fn reals(&self, setting: &Setting) -> Vec<f64> {
        self.values(setting).iter().filter_map(Value::as_f64).collect()
    }

    pub fn integers(&self, setting: &Setting) -> Vec<usize> {
        self.reals(setting).into_iter().map(|value| value as usize).collect()
    }

    pub fn real(&self, setting: &Setting) -> f64 {
        self.reals(setting)[0]
    }

    pub fn integer(&self, setting: &Setting) -> usize {
        self.real(setting) as usize
    }

    /// Nothing where the value is a word, such as `auto`.
    pub fn number(&self, setting: &Setting) -> Option<f64> {
        self.values(setting)[0].as_f64()
    }

    /// The words of a list, without any numbers.
    pub fn words(&self, setting: &Setting) -> Vec<&str> {
        self.values(setting).iter().filter_map(Value::as_str).collect()
    }

    /// A choice or a text; empty where the value is a number.
    pub fn word(&self, setting: &Setting) -> &str {
        self.values(setting)[0].as_str().unwrap_or("")
    }

    pub fn seed(&self) -> crate::circuit::Seed {
        crate::circuit::Seed(self.real(&table::SEED) as u64).named("entlab")
    }

    /// Every setting spelled out, from `v` and `study` on.
    pub fn pairs(&self) -> link::Pairs {
        let text = |value: &Value| match value.as_f64() {
            Some(number) => number.to_string(),
            None => value.as_str().unwrap_or("").to_owned(),
        };
        let own = self
            .values
            .iter()
            .map(|(name, values)| (*name, values.iter().map(text).collect::<Vec<_>>().join(",")));
        let all = [("v", link::VERSION.to_owned()), ("study", self.study.to_owned())].into_iter().chain(own);
        all.map(|(name, value)| (name.to_owned(), value)).collect()
    }

    /// For a report. Several values make an array.
    pub fn to_json(&self) -> Map<String, Value> {
        let mut map = Map::from_iter([("study".to_owned(), self.study.into())]);
        for (name, values) in &self.values {
            map.insert(
                (*name).to_owned(),
                if values.len() == 1 { values[0].clone() } else { values.clone().into() },
            );
        }
        map
    }
}
