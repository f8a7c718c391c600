//! The one error type. Its message is a sentence for the user that names the cause.

use serde::Serialize;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorKind {
    /// The input is wrong or past a limit.
    Refused,
    /// A link is not as long as it says.
    LinkLength,
    /// The user asked to stop.
    Stopped,
    /// The input was fine, but the machine or its GPU let us down.
    Failed,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// The setting to correct, so that the page can point at its control.
    pub setting: Option<String>,
    /// For a refusal of files, what was made of them so far, as JSON for the page.
    pub preview: Option<String>,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), setting: None, preview: None }
    }

    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Refused, message)
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    pub fn stopped() -> Self {
        Self::new(ErrorKind::Stopped, "Stopped.")
    }

    pub fn in_setting(name: &str, message: impl Into<String>) -> Self {
        Self { setting: Some(name.to_owned()), ..Self::refused(message) }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
