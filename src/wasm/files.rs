//! The binding for files.
