//! What a study returns: tables of estimates, and the sums they are made from.

mod estimate;
mod tally;

pub use estimate::Estimate;
pub use tally::Tally;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// The version of the report's layout.
pub const FORMAT: u32 = 1;

/// Partial results of two engine versions are never mixed.
pub const ENGINE: &str = env!("CARGO_PKG_VERSION");

/// A JSON object from column names to numbers, text, booleans or null. NaN becomes null.
pub type Row = Value;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub engine: String,
    /// The settings string that regenerates this report.
    pub link: String,
    pub settings: Map<String, Value>,
    /// False while units are missing, and after Stop.
    pub complete: bool,
    /// Sentences that a reader needs beside the numbers: shortcuts taken, caps applied, the device used.
    pub notes: Vec<String>,
    pub tables: BTreeMap<String, Vec<Row>>,
}

impl Report {
    /// Appends a row to a table, which it starts if need be.
    pub fn push(&mut self, table: &str, row: Row) {
        self.tables.entry(table.to_owned()).or_default().push(row);
    }

    /// The rows of a table; none if it is absent.
    pub fn table(&self, name: &str) -> &[Row] {
        self.tables.get(name).map_or(&[], Vec::as_slice)
    }

    /// A table's rows, grouped by equal values in `columns`, in order of first appearance.
    pub fn groups(&self, table: &str, columns: &[&str]) -> Vec<Vec<&Row>> {
        let mut groups: Vec<Vec<&Row>> = Vec::new();
        for row in self.table(table) {
            let alike =
                |group: &&mut Vec<&Row>| columns.iter().all(|&column| group[0][column] == row[column]);
            match groups.iter_mut().rev().find(alike) {
                Some(group) => group.push(row),
                None => groups.push(vec![row]),
            }
        }
        groups
    }
}

/// Builds a [`Row`]: `row! { "t" => 3, "exact" => 0.5 }`.
#[macro_export]
macro_rules! row {
    ($($column:expr => $value:expr),* $(,)?) => {
        $crate::report::row_of(&mut [$(($column, ::serde_json::Value::from($value))),*])
    };
}

/// Out of line, since `json!` would repeat the map's code in every study and swell the page's download.
#[doc(hidden)]
#[inline(never)]
pub fn row_of(cells: &mut [(&str, Value)]) -> Row {
    Value::Object(cells.iter_mut().map(|(column, value)| ((*column).to_owned(), value.take())).collect())
}
