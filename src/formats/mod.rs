//! Files in and out. docs/formats.md describes each, with an example.

pub mod archive;
pub mod circuits;
pub mod layout;
mod npy;
pub mod saved;
pub mod scaling;
mod sheet;
pub mod shots;
pub mod state;
pub mod table;
mod text;

pub use circuits::circuit_files;

use crate::error::{Error, Result};
use std::fmt::Display;

/// All the files of one study together, unpacked. Each worker of a browser holds a copy.
pub const MOST_BYTES: f64 = 500e6;

/// Refuses files by their size alone, so that they need not be read first.
pub fn require_size(bytes: f64) -> Result<()> {
    if bytes <= MOST_BYTES {
        return Ok(());
    }
    Err(Error::refused(format!(
        "The files hold {:.0} MB; the limit is {:.0} MB. As b8, shots take a sixteenth of their space as CSV.",
        (bytes / 1e6).ceil(),
        MOST_BYTES / 1e6
    )))
}

/// Whether a file found in a folder or an archive is data, and not hidden or a note that travels with it.
pub fn is_data(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let stem = name.split('.').next().unwrap_or_default();
    !["", "readme", "license", "licence"].contains(&stem) && !name.ends_with(".md")
}

/// A file that the user gave, or that the lab writes.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// A file that is made only when it is wanted, so that a host holds one at a time.
pub struct PlannedFile {
    pub name: String,
    /// About its size.
    pub bytes: f64,
    /// The most memory that making it takes.
    pub working_bytes: f64,
    pub content: Box<dyn FnOnce() -> Vec<u8>>,
}

impl PlannedFile {
    pub fn make(self) -> File {
        File::new(self.name, (self.content)())
    }
}

impl File {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }

    fn has_extension(&self, extension: &str) -> bool {
        self.name.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }

    /// `cause` follows the file's name, and ends its own sentence.
    fn refuse(&self, cause: impl Display) -> Error {
        Error::refused(format!("{}: {cause}", self.name))
    }

    fn refuse_line(&self, line: usize, cause: impl Display) -> Error {
        Error::refused(format!("{}, line {line}: {cause}", self.name))
    }

    /// Asks for a setting to say what the file does not.
    fn ask(&self, setting: &str, question: &str) -> Error {
        Error::in_setting(setting, format!("{} {question}", self.name))
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
pub(crate) mod tests;
