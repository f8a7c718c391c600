//! JSON, and what Python prints of a dictionary or a list. A value is a slice of the text, parsed when it is asked for,
//! so that a list of millions of shots takes no memory of its own.

use super::text::{self, joined};
use crate::{
    error::Result,
    formats::{File, saved},
};
use serde::de::IgnoredAny;
use std::borrow::Cow;

/// The text from its first dictionary or list on, if only comments or a code fence come before that.
pub fn start(text: &str) -> Option<&str> {
    let first = text::lines(text).find(|line| line.comment().is_none())?.text;
    let rest = text[first.as_ptr() as usize - text.as_ptr() as usize..].trim_start();
    let rest = rest.strip_prefix("Counter(").unwrap_or(rest);
    // A title may be in brackets too.
    let is_list = rest.strip_prefix('[').is_some_and(|items| !items.starts_with(char::is_alphabetic));
    (is_list || rest.starts_with('{')).then_some(rest)
}

/// Text that is known to be JSON.
pub struct Document<'a>(Cow<'a, str>);

impl<'a> Document<'a> {
    pub fn parse(file: &File, text: &'a str) -> Result<Self> {
        if serde_json::from_str::<IgnoredAny>(text).is_ok() {
            return Ok(Self(text.into()));
        }
        let converted = from_python(text);
        saved::parse::<IgnoredAny>(file, &converted, "JSON, nor a dictionary or list as Python prints it")?;
        Ok(Self(converted.into()))
    }

    pub fn root(&self) -> Json<'_> {
        Json(self.0.trim())
    }

    /// The line on which a value of this document begins.
    pub fn line_of(&self, value: Json) -> usize {
        let offset = value.0.as_ptr() as usize - self.0.as_ptr() as usize;
        1 + self.0[..offset].matches('\n').count()
    }
}

/// Respells Python's quotes, constants and calls such as `np.int64(3)`, and drops comments and code fences.
/// A tuple becomes a list, or as a key, a string.
fn from_python(text: &str) -> String {
    let (mut json, mut rest, mut calls) = (String::with_capacity(text.len()), text, Vec::new());
    while let Some(letter) = rest.chars().next() {
        let mut length = letter.len_utf8();
        match letter {
            '"' | '\'' => {
                let mut is_escaped = false;
                let end = rest[1..].find(|inner| {
                    let is_end = inner == letter && !is_escaped;
                    is_escaped = inner == '\\' && !is_escaped;
                    is_end
                });
                let Some(end) = end else { return json + "\"" };
                let inner = &rest[1..=end];
                json.push('"');
                json += &if letter == '"' {
                    inner.into()
                } else {
                    inner.replace("\\'", "'").replace('"', "\\\"")
                };
                json.push('"');
                length = end + 2;
            }
            '#' | '/' | '`' if letter != '/' || rest.starts_with("//") => {
                length = rest.find('\n').unwrap_or(rest.len())
            }
            '(' => {
                calls.push(Some(json.len()));
                json.push('[');
            }
            ')' | ']' | '}' => {
                let trimmed = json.trim_end().len();
                if json[..trimmed].ends_with(',') {
                    json.remove(trimmed - 1);
                }
                match if letter == ')' { calls.pop() } else { None } {
                    Some(Some(start))
                        if rest[1..].trim_start().starts_with(':') && json.len() - start < 100_000 =>
                    {
                        let key = json.split_off(start.min(json.len())).replace(['[', ',', ' ', '"'], "");
                        // Qiskit's spaces part registers, and a tuple runs from left to right.
                        json += &format!("\"({key})\"");
                    }
                    Some(Some(_)) => json.push(']'),
                    Some(None) => {}
                    None => json.push(letter),
                }
            }
            _ if letter.is_ascii_alphabetic() && !json.ends_with(|last: char| last.is_ascii_digit()) => {
                length = rest
                    .find(|letter: char| !letter.is_ascii_alphanumeric() && !"._".contains(letter))
                    .unwrap_or(rest.len());
                match &rest[..length] {
                    _ if rest[length..].starts_with('(') => {
                        calls.push(None);
                        length += 1;
                    }
                    key if rest[length..].trim_start().starts_with(':') => json += &format!("\"{key}\""),
                    "True" => json += "true",
                    "False" => json += "false",
                    "None" | "nan" | "NaN" => json += "null",
                    word => json += word,
                }
            }
            _ => json.push(letter),
        }
        rest = &rest[length..];
    }
    json
}

#[derive(Clone, Copy, Debug)]
pub struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    /// The values between the brackets, keys among them.
    fn parts(self, bracket: char) -> impl Iterator<Item = Json<'a>> + Clone {
        let mut rest = self.0.strip_prefix(bracket).unwrap_or_default();
        std::iter::from_fn(move || {
            rest = rest.trim_start_matches([' ', '\n', '\r', '\t', ',', ':']);
            if rest.starts_with([']', '}']) {
                return None;
            }
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
            values.next()?.ok()?;
            let value;
            (value, rest) = rest.split_at(values.byte_offset());
            Some(Json(value))
        })
    }

    /// Nothing unless it is a list.
    pub fn items(self) -> impl Iterator<Item = Json<'a>> + Clone {
        self.parts('[')
    }

    /// Nothing unless it is a dictionary.
    pub fn entries(self) -> impl Iterator<Item = (Cow<'a, str>, Json<'a>)> + Clone {
        let mut parts = self.parts('{');
        std::iter::from_fn(move || Some((parts.next()?.text(), parts.next()?)))
    }

    pub fn get(self, name: &str) -> Option<Json<'a>> {
        self.entries().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    pub fn is_list(self) -> bool {
        self.0.starts_with('[')
    }

    pub fn is_dictionary(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_string(self) -> bool {
        self.0.starts_with('"')
    }

    pub fn is_scalar(self) -> bool {
        !self.is_list() && !self.is_dictionary()
    }

    /// A string's letters, or any other value as it is written.
    pub fn text(self) -> Cow<'a, str> {
        match self.is_string() {
            true if self.0.contains('\\') => {
                serde_json::from_str::<String>(self.0).map_or(self.0.into(), Cow::Owned)
            }
            true => self.0[1..self.0.len() - 1].into(),
            false => self.0.into(),
        }
    }

    pub fn number(self) -> Option<f64> {
        self.0.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// A list of dictionaries, or a dictionary of lists, as the text of a table. Nothing for any other shape.
    pub fn to_table(self) -> Option<String> {
        let cell = |value: Json| match value.0 {
            "null" => String::new(),
            _ if value.is_list() => value.items().map(Json::text).collect::<Vec<_>>().join(" "),
            _ => value.text().into_owned(),
        };
        if let Some(first) = self.items().next().filter(|first| first.is_dictionary()) {
            let names: Vec<_> = first.entries().map(|(name, _)| name).take(1_000).collect();
            let row = |record: Json| {
                let entries: Vec<_> = record.entries().take(1_001).collect();
                let find = |name: &Cow<str>| {
                    entries.iter().find(|(key, _)| key == name).map(|&(_, value)| cell(value))
                };
                let cells = names.iter().map(find).collect::<Option<Vec<_>>>();
                cells.filter(|_| entries.len() == names.len()).map(joined)
            };
            return [Some(joined(&names))].into_iter().chain(self.items().map(row)).collect();
        }
        let (names, mut lists): (Vec<_>, Vec<_>) =
            self.entries().take(1_000).map(|(name, list)| (name, list.items())).unzip();
        let length = lists.first()?.clone().count();
        if length < 2
            || lists.iter().any(|list| list.clone().count() != length)
            || self.entries().nth(1_000).is_some()
        {
            return None;
        }
        let rows = (0..length).map(|_| joined(lists.iter_mut().filter_map(Iterator::next).map(cell)));
        Some([joined(&names)].into_iter().chain(rows).collect())
    }
}
