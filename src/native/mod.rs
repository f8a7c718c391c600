//! What the command line and Python share: the user's files, threads, the folder of results, and help.

pub mod disk;
pub mod help;
pub mod out;
pub mod threads;

use crate::{
    error::{Error, Result},
    limits::Memory,
};

/// Whoever waits for a run. Any of the run's threads may call it.
pub trait Watcher: Sync {
    /// A sentence about how the run goes, which does not belong in its report.
    fn warn(&self, message: String);

    /// Called with no unit done, and then after each.
    fn progress(&self, done: u64, total: u64);

    /// Asked before each unit and within long ones. Once it is false, the run ends as stopped.
    fn is_wanted(&self) -> bool {
        true
    }

    fn require_wanted(&self) -> Result<()> {
        if self.is_wanted() { Ok(()) } else { Err(Error::stopped()) }
    }
}

/// A size such as `16GB` or `500MB`. A bare number is in gigabytes.
pub fn read_memory(text: &str) -> Result<Memory> {
    let bytes = parse_size::Config::new().with_default_factor(1_000_000_000).parse_size(text);
    bytes.map(|bytes| Memory(bytes as f64)).map_err(|_| {
        let text = crate::settings::quoted(text);
        Error::refused(format!("memory must be a size such as 16GB or 500MB, not {text}."))
    })
}
