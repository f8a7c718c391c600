//! Versioned JSON files that the lab wrote, and opens again.

use super::File;
use crate::error::{Error, Result};
use serde::{Deserialize, de::DeserializeOwned};

#[derive(Deserialize)]
struct Envelope {
    format: Option<u32>,
}

/// `what` names the kind of file, with its article. The version is checked first, since a newer layout may
/// differ in any other way.
pub fn open<T: DeserializeOwned>(file: &File, what: &str, format: u32) -> Result<T> {
    let text = String::from_utf8_lossy(&file.bytes);
    let text = text.trim_start_matches('\u{feff}');
    let refuse = |cause: String| Error::refused(format!("{} is not {what}: {cause}.", file.name));
    let explain = |error: serde_json::Error| {
        refuse(if error.is_eof() {
            format!("it is cut short at line {}", error.line())
        } else {
            error.to_string()
        })
    };
    match serde_json::from_str::<Envelope>(text).map_err(explain)?.format {
        Some(found) if found == format => serde_json::from_str(text).map_err(explain),
        Some(found) => Err(Error::refused(format!(
            "{} has format {found}, and this entlab reads format {format}. Open it in the version that wrote it.",
            file.name
        ))),
        None => Err(refuse("it states no format".into())),
    }
}
