//! One setting: its meaning, its range, and how its text is read.

use crate::{
    error::{Error, Result},
    limits::LIST_VALUES,
};
use serde::Serialize;
use serde_json::Value;

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Kind {
    /// From `min` to `max`, in multiples of `step`.
    Integer {
        min: u64,
        max: u64,
        step: u64,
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

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Setting {
    /// As written in a link.
    pub name: &'static str,
    /// As written beside its control.
    pub label: &'static str,
    pub help: &'static str,
    #[serde(flatten)]
    pub kind: Kind,
    /// Words that it accepts, each with its label on the page.
    pub words: &'static [(&'static str, &'static str)],
}

impl Setting {
    pub const fn integer(
        name: &'static str,
        label: &'static str,
        min: u64,
        max: u64,
        help: &'static str,
    ) -> Self {
        Self { name, label, help, kind: Kind::Integer { min, max, step: 1 }, words: &[] }
    }

    pub const fn real(
        name: &'static str,
        label: &'static str,
        min: f64,
        max: f64,
        help: &'static str,
    ) -> Self {
        Self { name, label, help, kind: Kind::Real { min, max }, words: &[] }
    }

    pub const fn choice(
        name: &'static str,
        label: &'static str,
        words: &'static [(&'static str, &'static str)],
        help: &'static str,
    ) -> Self {
        Self { name, label, help, kind: Kind::Choice, words }
    }

    pub const fn text(name: &'static str, label: &'static str, help: &'static str) -> Self {
        Self { name, label, help, kind: Kind::Text, words: &[] }
    }

    /// Also accepts `auto`.
    pub const fn or_auto(self) -> Self {
        Self { words: &[("auto", "Automatic")], ..self }
    }

    /// What it accepts, in words.
    pub fn range(&self) -> String {
        let numbers = match self.kind {
            Kind::Integer { min, max, step: 1 } => Some(format!("a whole number from {min} to {max}")),
            Kind::Integer { min, max, step: 2 } => Some(format!("an even number from {min} to {max}")),
            Kind::Integer { min, max, step } => Some(format!("a multiple of {step} from {min} to {max}")),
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
            Kind::Integer { min, max, step } => {
                let fits = (min as f64..=max as f64).contains(&number) && number % step as f64 == 0.0;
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
