//! What a study returns: tables of estimates, and the sums they are made from.

mod estimate;
mod table;
mod tally;

pub use estimate::Estimate;
pub use table::{Column, Extra, Table};
pub use tally::{Indexed, Mean, Tally, bins};

use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// The version of the report's layout.
pub const FORMAT: u32 = 1;

pub const ENGINE: &str = env!("CARGO_PKG_VERSION");

/// Tells builds apart by their sources. Units and tallies may change with any of them, so partial results of two
/// builds are never mixed.
pub static BUILD: &str = env!("ENTLAB_BUILD");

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
    /// What a figure or a table must say of itself once it is saved apart from its report.
    pub fn source(&self) -> String {
        let settings =
            self.link.split('&').filter(|pair| !pair.starts_with("len=") && !pair.starts_with("v="));
        // A circuit's text would fill the page.
        let settings = settings
            .map(|pair| if pair.starts_with("stim=") && pair.contains('%') { "stim=…" } else { pair });
        let state = if self.complete { "Made" } else { "Unfinished run, made" };
        format!("{state} by entlab with {}", settings.collect::<Vec<_>>().join("; "))
    }

    pub fn push<T: Table>(&mut self, row: T) {
        self.push_to(T::NAME, row.to_row());
    }

    /// Appends a row to a table, which it starts if need be. Two tables of one type need this.
    pub fn push_to(&mut self, table: &str, row: Row) {
        self.tables.entry(table.to_owned()).or_default().push(row);
    }

    /// The rows of a table; none if it is absent.
    pub fn table(&self, name: &str) -> &[Row] {
        self.tables.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn rows<T: Table>(&self) -> Result<Vec<T>> {
        self.rows_in(T::NAME)
    }

    pub fn rows_in<T: Table>(&self, table: &str) -> Result<Vec<T>> {
        let damaged =
            || Error::refused(format!("This report's table {table} was edited: a row lacks a value."));
        self.table(table).iter().map(|row| T::read(row, "").ok_or_else(damaged)).collect()
    }
}

/// Builds a JSON object for a host, where a [`Table`] would be too much: `row! { "t" => 3, "exact" => 0.5 }`.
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
