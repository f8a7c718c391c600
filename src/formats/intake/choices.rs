//! The settings `columns` and `where`.

use super::text::quoted;
use crate::error::{Error, Result};

/// What the user says about the tables.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    /// A role, and the name of the column that has it.
    pub columns: Vec<(String, String)>,
    /// A column's name, and a value that keeps a row. Several values for one column keep the rows of each.
    pub filters: Vec<(String, String)>,
}

impl Choices {
    /// From `role:name,…` and `name:value,…`.
    pub fn parse(columns: &str, filters: &str) -> Result<Self> {
        Ok(Self {
            columns: pairs("columns", columns, "role:name, such as counts:C4,time:exposure")?,
            filters: pairs("where", filters, "name:value, such as r:0.1")?,
        })
    }
}

fn pairs(setting: &str, text: &str, form: &str) -> Result<Vec<(String, String)>> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    for piece in text.split(',').filter(|piece| !piece.trim().is_empty()) {
        match (piece.split_once(':'), pairs.last_mut()) {
            (Some((left, right)), _) => pairs.push((left.trim().into(), right.trim().into())),
            // A name or a decimal may hold a comma of its own.
            (None, Some((_, right))) => *right += &format!(",{}", piece.trim_end()),
            (None, None) => {
                return Err(Error::in_setting(
                    setting,
                    format!("{setting} must be {form}, not {}.", quoted(text)),
                ));
            }
        }
    }
    Ok(pairs)
}
