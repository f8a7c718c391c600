//! Limits on whole experiments, with their reasons. Each setting's own range is in its table entry.

use crate::error::{Error, Result};

/// Values in one comma list; more curves than this cannot be told apart.
pub const LIST_VALUES: usize = 64;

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
            "{work} would need {needed} GB of memory; the limit is {} GB, which the command line's --memory can \
             raise. {remedy}",
            self.0 / 1e9
        )))
    }
}
