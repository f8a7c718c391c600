//! Versioned JSON files that the lab wrote, and opens again.

use super::File;
use crate::error::Result;
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::borrow::Cow;

pub fn json(file: &File) -> Result<Value> {
    parse(file, &text(file), "JSON")
}

/// The lab writes UTF-8, and the page's first bundle has no room for other encodings.
pub(super) fn text(file: &File) -> Cow<'_, str> {
    String::from_utf8_lossy(file.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&file.bytes))
}

pub(super) fn parse<T: DeserializeOwned>(file: &File, text: &str, what: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| match error.is_eof() {
        true => file.refuse_line(error.line(), "the file is cut short."),
        false => file.refuse(format!("this is not {what}: {error}.")),
    })
}

/// `what` names the kind of file, with its article. The version is checked first, since a newer layout may
/// differ in any other way.
pub fn open<T: DeserializeOwned>(file: &File, what: &str, format: u32) -> Result<T> {
    let text = text(file);
    let found = parse::<Value>(file, &text, what)?["format"].as_u64();
    require_format(
        file,
        found.ok_or_else(|| file.refuse(format!("this is not {what}: it states no format.")))?,
        format,
    )?;
    parse(file, &text, what)
}

pub(super) fn require_format(file: &File, found: u64, format: u32) -> Result<()> {
    if found == u64::from(format) {
        return Ok(());
    }
    Err(file.refuse(format!(
        "it has format {found}, and this entlab reads format {format}. Use the version that wrote it."
    )))
}
