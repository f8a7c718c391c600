//! One setting: its meaning, its range, and how its text is read.

use crate::{
    error::{Error, Result},
    limits::LIST_VALUES,
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Kind {
    Integer {
        min: u64,
        max: u64,
    },
    Real {
        min: f64,
        max: f64,
    },
    /// Only the setting's words.
    Choice,
    /// Free text, such as a column's name. It keeps its case, and is never a list.
    Text,
}

/// A setting whose values have the type `T`.
#[derive(Clone, Copy)]
pub struct Setting<T: 'static> {
    /// As written in a link.
    pub name: &'static str,
    /// As written beside its control.
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    /// Words that it accepts, each with its label on the page and its meaning.
    pub words: &'static [(&'static str, &'static str, T)],
    /// The word and the label for no value, where a study reads it as optional.
    pub absent: (&'static str, &'static str),
    /// The meaning of a number or a text within its range.
    pub meaning: fn(&Value) -> Option<T>,
}

impl<T: DeserializeOwned> Setting<T> {
    pub const fn integer(
        name: &'static str,
        label: &'static str,
        min: u64,
        max: u64,
        help: &'static str,
    ) -> Self {
        Self { kind: Kind::Integer { min, max }, ..Self::text(name, label, help) }
    }

    pub const fn real(
        name: &'static str,
        label: &'static str,
        min: f64,
        max: f64,
        help: &'static str,
    ) -> Self {
        Self { kind: Kind::Real { min, max }, ..Self::text(name, label, help) }
    }

    pub const fn text(name: &'static str, label: &'static str, help: &'static str) -> Self {
        Self {
            kind: Kind::Text,
            meaning: |value| T::deserialize(value).ok(),
            ..Self::choice(name, label, &[], help)
        }
    }
}

impl<T> Setting<T> {
    pub const fn choice(
        name: &'static str,
        label: &'static str,
        words: &'static [(&'static str, &'static str, T)],
        help: &'static str,
    ) -> Self {
        Self {
            name,
            label,
            help,
            kind: Kind::Choice,
            words,
            absent: ("auto", "Automatic"),
            meaning: |_| None,
        }
    }
}

impl<T: Clone> Setting<T> {
    pub(super) fn describe(&self, is_optional: bool) -> Description {
        let mut words = Vec::from_iter(is_optional.then_some(self.absent));
        words.extend(self.words.iter().map(|&(word, label, _)| (word, label)));
        Description { name: self.name, label: self.label, help: self.help, kind: self.kind, words }
    }

    pub(super) fn typed(&self, value: &Value) -> Result<T> {
        let word = self.words.iter().find(|(word, ..)| value == word).map(|(.., meaning)| meaning.clone());
        word.or_else(|| (self.meaning)(value)).ok_or_else(|| meaningless(self.name, value))
    }

    pub(super) fn typed_or_absent(&self, value: &Value) -> Result<Option<T>> {
        (value != self.absent.0).then(|| self.typed(value)).transpose()
    }
}

fn meaningless(name: &str, value: &Value) -> Error {
    Error::in_setting(name, format!("{name} cannot be {value}."))
}

/// A setting without its type, for controls, `--help` and checking text.
#[derive(Clone, Debug, Serialize)]
pub struct Description {
    pub name: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    #[serde(flatten)]
    pub kind: Kind,
    pub words: Vec<(&'static str, &'static str)>,
}

impl Description {
    /// What it accepts, in words.
    pub fn range(&self) -> String {
        let numbers = match self.kind {
            Kind::Integer { min, max } => Some(format!("a whole number from {min} to {max}")),
            Kind::Real { min, max } => Some(format!("a number from {min} to {max}")),
            Kind::Choice => None,
            Kind::Text => Some("any text".to_owned()),
        };
        numbers
            .as_deref()
            .into_iter()
            .chain(self.words.iter().map(|(word, _)| *word))
            .collect::<Vec<_>>()
            .join(" or ")
    }

    pub(super) fn parse(&self, text: &str, is_list: bool) -> Result<Vec<Value>> {
        if matches!(self.kind, Kind::Text) {
            return Ok(vec![text.into()]);
        }
        let name = self.name;
        let items: Vec<&str> = if is_list { text.split(',').collect() } else { vec![text] };
        if items.len() > LIST_VALUES {
            let count = items.len();
            return Err(Error::in_setting(
                name,
                format!("{name} lists {count} values; the limit is {LIST_VALUES}."),
            ));
        }
        let mut values = Vec::new();
        for item in items {
            let value = self.parse_one(item.trim()).ok_or_else(|| {
                let one = if item.contains(',') { "one value here, " } else { "" };
                Error::in_setting(
                    name,
                    format!("{name} must be {one}{}, not {}.", self.range(), quoted(item)),
                )
            })?;
            if values.contains(&value) {
                return Err(Error::in_setting(name, format!("{name} lists {} twice.", quoted(item))));
            }
            values.push(value);
        }
        Ok(values)
    }

    fn parse_one(&self, text: &str) -> Option<Value> {
        if let Some((word, _)) = self.words.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)) {
            return Some((*word).into());
        }
        // Adding zero turns −0 into 0, which would otherwise seed other circuits.
        let number = text.parse::<f64>().ok()? + 0.0;
        match self.kind {
            Kind::Integer { min, max } => {
                let fits = (min as f64..=max as f64).contains(&number) && number.fract() == 0.0;
                fits.then(|| (number as u64).into())
            }
            Kind::Real { min, max } => (min..=max).contains(&number).then(|| number.into()),
            Kind::Choice | Kind::Text => None,
        }
    }
}

/// A user's text for a message, cut to a readable length.
pub fn quoted(text: &str) -> String {
    let shown: String =
        text.chars().take(40).map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
    format!("“{shown}{}”", if text.chars().nth(40).is_some() { "…" } else { "" })
}
