//! Files in and out.

/// A file that the user gave, or that the lab writes.
#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}
