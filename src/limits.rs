//! Limits on whole experiments, with their reasons. Each setting's own range is in its table entry.

use crate::error::{Error, Result};

/// What one worker may hold. WASM has 4 GiB of addresses, and several workers share a laptop.
pub const WORKER_BYTES: f64 = 1.0e9;

/// Rows in one table. A report is JSON, which a browser must hold several copies of.
pub const TABLE_ROWS: usize = 300_000;

/// Values in one comma list; more curves than this cannot be told apart.
pub const LIST_VALUES: usize = 64;

/// Refuses work that would not fit in a worker, before anything is allocated.
pub fn require_memory(bytes: f64, work: &str, remedy: &str) -> Result<()> {
    if bytes <= WORKER_BYTES {
        return Ok(());
    }
    let (needed, limit) = (bytes / 1e9, WORKER_BYTES / 1e9);
    Err(Error::refused(format!(
        "{work} would need {needed:.1} GB of memory; the limit is {limit} GB. {remedy}"
    )))
}

/// Refuses a report that would be too long to hold.
pub fn require_rows(rows: f64, remedy: &str) -> Result<()> {
    if rows <= TABLE_ROWS as f64 {
        return Ok(());
    }
    Err(Error::refused(format!("The report would have {rows:.0} rows; the limit is {TABLE_ROWS}. {remedy}")))
}
