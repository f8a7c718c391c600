//! Files in and out. docs/formats.md describes each, with an example.

pub mod circuits;
pub mod saved;
pub mod shots;
pub mod table;

pub use circuits::circuit_files;

/// A file that the user gave, or that the lab writes.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }
}
