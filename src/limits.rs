//! Limits on whole experiments and on users' files, with their reasons. Each setting's own range is in its table entry.

use crate::error::{Error, Result};

/// Values in one comma list; more curves than this cannot be told apart.
pub const LIST_VALUES: usize = 64;

/// Points in a scaling table. A fit takes seconds at this size, and published collapses have a few hundred.
pub const SCALING_POINTS: usize = 20_000;

/// Columns in a table: more than any spreadsheet has, or the longest record that anyone keeps in columns.
pub const TABLE_COLUMNS: usize = 200_000;

/// A file with a two-qubit state. Thirty-six settings, repeated a hundred times, take a tenth of this.
pub const STATE_BYTES: usize = 2_000_000;

/// Pairs counted in one setting. Beyond this, double precision cannot follow the shot noise.
pub const SETTING_COUNTS: f64 = 1e12;

/// Networks in one run. Each is kept in the report with its weights, which take up to 170 KB.
pub const NETWORKS: usize = 128;

/// Observables of one network. The head's cost grows with their square, and 15 already determine the state.
pub const OBSERVABLES: usize = 128;

/// The bytes that a host lets an experiment hold at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Memory(pub f64);

impl Memory {
    /// For each worker of a browser, where WASM has 4 GiB of addresses and several workers share a laptop. It is
    /// the command line's default too, so that a link runs in both or in neither.
    pub const DEFAULT: Self = Self(1e9);

    /// Refuses work that would not fit, before anything is allocated.
    pub fn require(self, bytes: f64, work: &str, remedy: &str) -> Result<()> {
        if bytes <= self.0 {
            return Ok(());
        }
        let needed = match (bytes / 1e7).ceil() / 100.0 {
            needed @ ..1e6 => needed.to_string(),
            _ => "over a million".to_owned(),
        };
        Err(Error::refused(format!(
            "{work} would need {needed} GB of memory; the limit is {} GB, which the command line's --memory or \
             Python's memory= can raise. {remedy}",
            self.0 / 1e9
        )))
    }
}
