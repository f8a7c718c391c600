//! Files in and out. docs/formats.md describes each, with an example.

pub mod archive;
pub mod circuits;
mod intake;
pub mod layout;
pub mod saved;
pub mod scaling;
pub mod shots;
pub mod state;
pub mod stim;
pub mod table;

pub use circuits::circuit_files;
pub use intake::{Choices, Intake, Preview, PreviewColumn, listed, text::plural};

use crate::error::{Error, Result};
use intake::{Unread, text};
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

/// Whether a path within a folder or an archive is one that the system or a tool keeps out of the user's sight.
pub fn is_hidden(path: &str) -> bool {
    let is_hidden = |part: &str| {
        part.starts_with('.') && part != "." && part != ".."
            || part.starts_with("~$")
            || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&part)
    };
    path.split('/').any(is_hidden)
}

/// A file that the user gave, or that the lab writes.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    /// With the folders below the one given, set off by `/`.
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

    fn base_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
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

    fn stray(&self, cause: impl Display) -> Unread {
        Unread::Stray(self.refuse(cause))
    }

    /// Asks for a setting to say what the file does not.
    fn ask(&self, setting: &str, question: &str) -> Error {
        Error::in_setting(setting, format!("{} {question}", self.name))
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
pub(crate) mod tests;
